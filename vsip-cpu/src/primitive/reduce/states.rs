//! Rows of running states, and the SIMD loops that fold into them.

use std::marker::PhantomData;

use vsip_core::primitive::{Fold, Reducer};
use vsip_core::{Complex, DType, match_class};

use super::fold::{
    Deviation, Extreme, Folding, Greatest, Least, Plain, Position, Product, ScaledProduct, Sum,
    Widened, Xor,
};
use crate::level::{Compiled, Level, Routine};

/// A row of states, with each of their fields in an array of its own so that loops vectorise.
#[derive(Clone, Copy)]
pub struct States {
    pub first: *mut u8,
    /// The number of states that there is room for, a multiple of 64.
    pub capacity: usize,
}

/// A tuple of fields.
pub trait State: Copy {
    /// The sum of the fields' sizes.
    const BYTES: usize;

    /// # Safety
    /// That state has been written.
    unsafe fn read(states: States, column: usize) -> Self;

    /// # Safety
    /// The column is within the capacity.
    unsafe fn write(self, states: States, column: usize);
}

/// The address of one field of a state, given the bytes of the fields before it, which it adds to.
#[inline(always)]
fn next_field<F>(states: States, column: usize, before: &mut usize) -> *mut F {
    let array = states.first.wrapping_add(*before * states.capacity);
    *before += size_of::<F>();
    array.cast::<F>().wrapping_add(column)
}

macro_rules! state {
    ($($field:ident $number:tt),+) => {
        impl<$($field: Copy),+> State for ($($field,)+) {
            const BYTES: usize = 0 $(+ size_of::<$field>())+;

            #[inline(always)]
            unsafe fn read(states: States, column: usize) -> Self {
                let mut before = 0;
                // SAFETY: the caller promises that these fields were written.
                unsafe { ($(*next_field::<$field>(states, column, &mut before),)+) }
            }

            #[inline(always)]
            unsafe fn write(self, states: States, column: usize) {
                let mut before = 0;
                // SAFETY: the caller promises room for these fields.
                unsafe { $(*next_field::<$field>(states, column, &mut before) = self.$number;)+ }
            }
        }
    };
}

state!(A 0);
state!(A 0, B 1);
state!(A 0, B 1, C 2, D 3);

/// `len` elements in rows of `width`, each to be folded into the state of its column.
/// The last row may be incomplete.
#[derive(Clone, Copy)]
pub struct Rows {
    pub states: States,
    pub values: *const u8,
    pub len: usize,
    pub width: usize,
    /// The number of rows that the states already hold. With none they need not be initialised.
    pub rows_before: usize,
    /// The distance along the axis from one row to the next.
    pub spacing: usize,
}

/// Joins the `width` states of `others` from column `skipped` on to the first `width` of `states`.
#[derive(Clone, Copy)]
pub struct Merge {
    pub states: States,
    pub others: States,
    pub skipped: usize,
    pub width: usize,
    /// How much further along the axis the others start.
    pub distance: usize,
}

/// The loops of one reducer.
#[derive(Clone, Copy)]
pub struct Folder {
    pub input_size: usize,
    pub state_size: usize,
    pub output_size: usize,
    pub accumulate: Compiled<Rows>,
    pub merge: Compiled<Merge>,
    /// Writes the results of so many states to a dense target.
    pub finish: unsafe fn(States, usize, *mut u8),
}

impl Folder {
    pub fn new(Reducer { fold, dtype }: Reducer, level: Level) -> Self {
        // A `bool` is a byte that is ordered in the same way.
        let dtype = if dtype == DType::Bool { DType::U8 } else { dtype };
        let folder = match fold {
            Fold::Sum => {
                match_class!([U64: u64, F64: f64], dtype, T => Self::of::<Plain<Sum, T>>(level))
            }
            Fold::Product if dtype == DType::U64 => Some(Self::of::<Plain<Product, u64>>(level)),
            Fold::Product => {
                match_class!([F64: f64, C64: Complex<f64>], dtype, T => Self::of::<ScaledProduct<T>>(level))
            }
            Fold::Xor => match_class!(unsigned, dtype, T => Self::of::<Plain<Xor, T>>(level)),
            Fold::Min => match_class!(real, dtype, T => Self::of::<Plain<Least, T>>(level)),
            Fold::Max => match_class!(real, dtype, T => Self::of::<Plain<Greatest, T>>(level)),
            Fold::ArgMin => match_class!(real, dtype, T => Self::of::<Extreme<T, false>>(level)),
            Fold::ArgMax => match_class!(real, dtype, T => Self::of::<Extreme<T, true>>(level)),
            Fold::Deviation => (dtype == DType::F64).then(|| Self::of::<Deviation>(level)),
        };
        folder.expect("the graph casts to a type that the fold takes")
    }

    /// Loops that take the elements before they are cast from `narrow`, for the common cases.
    pub fn widening(Reducer { fold, dtype }: Reducer, narrow: DType, level: Level) -> Option<Self> {
        use DType::{Bool, F32, F64, U8, U64};
        Some(match (fold, narrow, dtype) {
            (Fold::Sum, F32, F64) => Self::of::<Widened<f32, Plain<Sum, f64>>>(level),
            (Fold::Sum, Bool | U8, U64) => Self::of::<Widened<u8, Plain<Sum, u64>>>(level),
            (Fold::Deviation, F32, F64) => Self::of::<Widened<f32, Deviation>>(level),
            _ => return None,
        })
    }

    fn of<F: Folding>(level: Level) -> Self {
        Self {
            input_size: size_of::<F::Input>(),
            state_size: F::State::BYTES,
            output_size: size_of::<F::Output>(),
            accumulate: level.compile::<Accumulate<F>>(),
            merge: level.compile::<Join<F>>(),
            finish: finish::<F>,
        }
    }
}

struct Accumulate<F>(PhantomData<F>);

impl<F: Folding> Routine for Accumulate<F> {
    type Arguments = Rows;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(rows: Rows) {
        let Rows { states, values, len, width, rows_before: mut row, spacing } = rows;
        let mut done = 0;
        // Several rows to a pass would save loads of the states, but defeat the prefetcher.
        while done < len {
            let columns = width.min(len - done);
            let position =
                Position { index: (row * spacing) as u64, weight: 1.0 / (row + 1) as f64 };
            // SAFETY: this row is within the `len` values, and the first row started every state
            // that a later one reads.
            unsafe {
                let values = values.cast::<F::Input>().add(done);
                if row == 0 {
                    for column in 0..columns {
                        F::start(*values.add(column)).write(states, column);
                    }
                } else {
                    for column in 0..columns {
                        let state = F::State::read(states, column);
                        F::add(state, *values.add(column), position).write(states, column);
                    }
                }
            }
            done += columns;
            row += 1;
        }
    }
}

struct Join<F>(PhantomData<F>);

impl<F: Folding> Routine for Join<F> {
    type Arguments = Merge;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(merge: Merge) {
        let Merge { states, others, skipped, width, distance } = merge;
        for column in 0..width {
            // SAFETY: both rows hold these states.
            unsafe {
                let other = F::State::read(others, skipped + column);
                F::merge(F::State::read(states, column), other, distance as u64)
                    .write(states, column);
            }
        }
    }
}

unsafe fn finish<F: Folding>(states: States, len: usize, target: *mut u8) {
    for column in 0..len {
        // SAFETY: the row holds `len` states, and the target has room for their results.
        unsafe {
            target.cast::<F::Output>().add(column).write(F::finish(F::State::read(states, column)))
        };
    }
}
