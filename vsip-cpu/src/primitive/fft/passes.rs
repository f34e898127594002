//! The passes of a decimation in frequency. Between them the data is *work*: an array of [`Points`], in
//! which each lane is a transform of its own.

use super::butterflies::{Points, unrolled};
use crate::LINE;
use crate::access::prefetch;
use crate::level::keep_passes_apart;
use crate::math::Float;
use crate::shuffle::pair_in_lane;
use crate::vector::{Vector, VectorRoutine};

/// What a pass works on. Distances in the work count [`Points`], and the others count complex numbers.
#[derive(Clone, Copy)]
pub struct Pass<T> {
    pub work: *mut u8,
    /// The source of a first pass, or the target of a last one.
    pub signal: *mut [T; 2],
    pub twiddles: *const T,
    /// The number of butterflies.
    pub count: usize,
    /// In the signal, from one butterfly to the next.
    pub step: usize,
    /// Memory that is wanted soon. `Spread` and `Finish` prefetch as much of it as they read.
    pub upcoming: Option<*const u8>,
    pub multiplier: Multiplier<T>,
}

/// What a last pass multiplies its results by.
#[derive(Clone, Copy)]
pub struct Multiplier<T> {
    /// For an inverse transform.
    pub scale: T,
    /// For a forward transform of a row. They are laid out as the signal is.
    pub weights: Option<*const [T; 2]>,
}

impl<T: Float> Multiplier<T> {
    pub fn one() -> Self {
        Self { scale: T::of(1.0), weights: None }
    }

    /// For the signal from element `skipped` on.
    pub fn skipping(self, skipped: usize) -> Self {
        Self { weights: self.weights.map(|first| first.wrapping_add(skipped)), ..self }
    }
}

/// Prefetches the share of element `number` of the work.
#[inline(always)]
fn prefetch_share<V>(upcoming: Option<*const u8>, number: usize) {
    let Some(upcoming) = upcoming else { return };
    for line in 0..2 * size_of::<V>() / LINE {
        prefetch(upcoming.wrapping_add(2 * size_of::<V>() * number + line * LINE));
    }
}

/// With narrower vectors rustfft is as quick: on a row, and on columns that have to be transposed for it.
pub const ROW_VECTOR_BYTES: usize = 64;
pub const COLUMN_VECTOR_BYTES: usize = 32;

/// AVX-512 has twice the registers.
pub const fn largest_radix(vector_bytes: usize) -> usize {
    vector_bytes / 4
}

/// Whether a plan can have this pass. Building the others would double the time that it takes.
const fn is_used<V>(radix: usize) -> bool {
    size_of::<V>() >= COLUMN_VECTOR_BYTES && radix <= largest_radix(size_of::<V>())
}

/// Starts the transform of one row. Its radix is the number of lanes, and a transposition gives each output
/// of a butterfly its own lane. Each butterfly has `RADIX - 1` twiddles, which are [`Points`].
pub struct Spread<const RADIX: usize, const IS_INVERSE: bool>;

impl<T: Float, const RADIX: usize, const IS_INVERSE: bool> VectorRoutine<T>
    for Spread<RADIX, IS_INVERSE>
{
    type Arguments = Pass<T>;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(pass: Pass<T>) {
        if const { V::LANES != RADIX || size_of::<V>() != ROW_VECTOR_BYTES } {
            unreachable!();
        }
        let (work, twiddles) =
            (pass.work.cast::<Points<T, V>>(), pass.twiddles.cast::<Points<T, V>>());
        // SAFETY: the row, the work and the twiddles have this many butterflies.
        unsafe {
            for butterfly in 0..pass.count {
                let mut x = Points::<T, V>::zeros();
                unrolled!(k in ..RADIX => {
                    let source = pass.signal.add((butterfly + k * pass.count) * RADIX);
                    x[k] = Points::load(source).swapped_if(IS_INVERSE);
                });
                Points::butterfly::<RADIX>(&mut x);
                let outputs = x;
                unrolled!(lane in ..RADIX => if lane > 0 {
                    let k = pair_in_lane::<T>(RADIX, lane);
                    x[lane] = outputs[k].times(*twiddles.add(butterfly * (RADIX - 1) + k - 1));
                });
                Points::transpose::<RADIX>(&mut x);
                unrolled!(k in ..RADIX => {
                    *work.add(butterfly * RADIX + pair_in_lane::<T>(RADIX, k)) = x[k];
                    prefetch_share::<V>(pass.upcoming, butterfly * RADIX + k);
                });
            }
        }
    }
}

/// Starts the transforms of neighbouring columns, by copying `count` rows of them.
pub struct Gather<const IS_INVERSE: bool>;

impl<T: Float, const IS_INVERSE: bool> VectorRoutine<T> for Gather<IS_INVERSE> {
    type Arguments = Pass<T>;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(pass: Pass<T>) {
        for row in 0..pass.count {
            // SAFETY: the signal and the work have this row.
            unsafe {
                let points = Points::<T, V>::load(pass.signal.add(row * pass.step));
                *pass.work.cast::<Points<T, V>>().add(row) = points.swapped_if(IS_INVERSE);
            }
            keep_passes_apart();
        }
    }
}

/// Turns a block of the work into `RADIX` shorter ones, in place. Each butterfly has `RADIX - 1` twiddles,
/// which all the lanes share.
pub struct Divide<const RADIX: usize>;

impl<T: Float, const RADIX: usize> VectorRoutine<T> for Divide<RADIX> {
    type Arguments = Pass<T>;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(pass: Pass<T>) {
        if const { !is_used::<V>(RADIX) } {
            unreachable!();
        }
        let (work, twiddles) = (pass.work.cast::<Points<T, V>>(), pass.twiddles.cast::<[T; 2]>());
        // SAFETY: the block and the twiddles have this many butterflies.
        unsafe {
            for butterfly in 0..pass.count {
                let (first, mut x) = (work.add(butterfly), Points::<T, V>::zeros());
                unrolled!(k in ..RADIX => x[k] = *first.add(k * pass.count));
                Points::butterfly::<RADIX>(&mut x);
                unrolled!(k in ..RADIX => {
                    if k > 0 {
                        x[k] = x[k].times(Points::splat(*twiddles.add(butterfly * (RADIX - 1) + k - 1)));
                    }
                    *first.add(k * pass.count) = x[k];
                });
                keep_passes_apart();
            }
        }
    }
}

/// Transforms consecutive blocks of `RADIX`, and interleaves their results in the signal.
pub struct Finish<const RADIX: usize, const IS_INVERSE: bool, const IS_WEIGHTED: bool>;

impl<T: Float, const RADIX: usize, const IS_INVERSE: bool, const IS_WEIGHTED: bool> VectorRoutine<T>
    for Finish<RADIX, IS_INVERSE, IS_WEIGHTED>
{
    type Arguments = Pass<T>;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(pass: Pass<T>) {
        if const { !is_used::<V>(RADIX) || (IS_WEIGHTED && size_of::<V>() != ROW_VECTOR_BYTES) } {
            unreachable!();
        }
        let weights = pass.multiplier.weights.unwrap_or_default();
        let (work, spacing) = (pass.work.cast::<Points<T, V>>(), pass.count * pass.step);
        // SAFETY: the work has these blocks, and the signal has room for their results. A weighted pass has a
        // weight for each.
        unsafe {
            for butterfly in 0..pass.count {
                let mut x = Points::<T, V>::zeros();
                unrolled!(k in ..RADIX => x[k] = *work.add(butterfly * RADIX + k));
                Points::butterfly::<RADIX>(&mut x);
                unrolled!(k in ..RADIX => {
                    let offset = butterfly * pass.step + k * spacing;
                    let result = if IS_INVERSE {
                        x[k].swapped_if(true).times_real(pass.multiplier.scale)
                    } else if IS_WEIGHTED {
                        x[k].times_unfused(Points::load(weights.add(offset)))
                    } else {
                        x[k]
                    };
                    result.store(pass.signal.add(offset));
                    prefetch_share::<V>(pass.upcoming, butterfly * RADIX + k);
                });
                keep_passes_apart();
            }
        }
    }
}
