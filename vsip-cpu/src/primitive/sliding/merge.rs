//! The one SIMD loop of a sliding fold, which merges two runs of partial results.

use std::array;
use std::marker::PhantomData;

use vsip_core::primitive::Fold;
use vsip_core::{DType, match_class};

use crate::level::{Compiled, Level, Routine, keep_passes_apart};
use crate::{LINE, math};

/// Partial results side by side, each of the same number of terms. Those of a deviation are means,
/// and have their squared deviations one plane further on.
#[derive(Clone, Copy)]
pub struct Partials {
    pub first: *mut u8,
    pub terms: usize,
}

impl Partials {
    pub fn skip(self, bytes: usize) -> Self {
        Self { first: self.first.wrapping_add(bytes), ..self }
    }
}

/// It takes whole cache lines in order, so `bytes` is rounded up. The target may be either source,
/// and may lie before one that it overlaps.
#[derive(Clone, Copy)]
pub struct Merge {
    pub target: *mut u8,
    pub sources: [Partials; 2],
    pub bytes: usize,
    /// The bytes in a plane.
    pub plane: usize,
}

pub fn compile(fold: Fold, dtype: DType, level: Level) -> Compiled<Merge> {
    let merge = match fold {
        Fold::Min => match_class!(real, dtype, T => level.compile::<Each<T, Least>>()),
        Fold::Max => match_class!(real, dtype, T => level.compile::<Each<T, Greatest>>()),
        Fold::Sum => {
            match_class!([U64: u64, F64: f64], dtype, T => level.compile::<Each<T, Sum>>())
        }
        _ => (dtype == DType::F64).then(|| level.compile::<Chan>()),
    };
    merge.expect("the graph casts to a type that the fold takes")
}

trait Operator<T> {
    fn apply(x: T, y: T) -> T;
}

struct Least;
struct Greatest;
struct Sum;

macro_rules! operators {
    ($($operator:ident $function:path: $($type:ty),+;)+) => {$($(
        impl Operator<$type> for $operator {
            #[inline(always)]
            fn apply(x: $type, y: $type) -> $type {
                $function(x, y)
            }
        }
    )+)+};
}

operators! {
    Least Ord::min: i8, i16, i32, i64, u8, u16, u32, u64;
    Least math::minimum: f32, f64;
    Greatest Ord::max: i8, i16, i32, i64, u8, u16, u32, u64;
    Greatest math::maximum: f32, f64;
    Sum u64::wrapping_add: u64;
    Sum std::ops::Add::add: f64;
}

struct Each<T, O>(PhantomData<(T, O)>);

impl<T: Copy, O: Operator<T>> Routine for Each<T, O> {
    type Arguments = Merge;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Merge { target, sources, bytes, .. }: Merge) {
        for done in (0..bytes).step_by(LINE) {
            keep_passes_apart();
            // SAFETY: all three have whole lines, and `[u64; 8]` is aligned for any element.
            unsafe {
                // Copies, so that the compiler need not fear the overlap.
                let [mut x, y] =
                    sources.map(|x| x.first.add(done).cast::<[u64; 8]>().read_unaligned());
                let (ours, theirs) = (x.as_mut_ptr().cast::<T>(), y.as_ptr().cast::<T>());
                for lane in 0..LINE / size_of::<T>() {
                    *ours.add(lane) = O::apply(*ours.add(lane), *theirs.add(lane));
                }
                target.add(done).cast::<[u64; 8]>().write_unaligned(x);
            }
        }
    }
}

/// Chan's merge of means and squared deviations.
struct Chan;

impl Routine for Chan {
    type Arguments = Merge;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Merge { target, sources, bytes, plane }: Merge) {
        type Line = [f64; LINE / size_of::<f64>()];
        let [ours, theirs] = sources.map(|source| source.terms as f64);
        let share = theirs / (ours + theirs);
        for done in (0..bytes).step_by(LINE) {
            keep_passes_apart();
            // SAFETY: all three have whole lines in both planes.
            unsafe {
                let read = |at: usize| sources.map(|x| x.first.add(at).cast::<Line>().read());
                let ([x, y], [a, b]) = (read(done), read(done + plane));
                let gaps: Line = array::from_fn(|i| y[i] - x[i]);
                let means: Line = array::from_fn(|i| x[i] + gaps[i] * share);
                let squares: Line =
                    array::from_fn(|i| a[i] + b[i] + gaps[i] * gaps[i] * (ours * share));
                target.add(done).cast::<Line>().write(means);
                target.add(done + plane).cast::<Line>().write(squares);
            }
        }
    }
}
