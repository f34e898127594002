//! Turns a function of single elements into loops over strips.

use std::marker::PhantomData;

use crate::level::{Compiled, Level, Routine};

/// The strips of one step. The target overlaps no source.
#[derive(Clone, Copy)]
pub struct Operands {
    /// Room for `len` results.
    pub target: *mut u8,
    /// `len` elements for each operand, or one if the loop takes it as a scalar.
    pub sources: [*const u8; 3],
    /// At least 1.
    pub len: usize,
}

/// Bit `k` is set if operand `k` has one value throughout the launch.
pub type Uniformity = u8;

/// The loop of a step.
#[derive(Clone, Copy)]
pub struct Body {
    pub run: Compiled<Operands>,
    /// The operands that the loop takes as scalars. Other uniform operands must be broadcast to a
    /// strip.
    pub scalars: Uniformity,
}

/// The operands of one element, as a tuple.
pub trait Inputs: Copy {
    const COUNT: usize;

    /// Element `index` of each source, except for the `SCALARS`, which come from `first`.
    ///
    /// # Safety
    /// The sources that are read hold that element.
    unsafe fn read<const SCALARS: Uniformity>(
        sources: [*const u8; 3],
        index: usize,
        first: Option<Self>,
    ) -> Self;
}

macro_rules! inputs {
    ($count:literal: $($type:ident $position:tt),+) => {
        impl<$($type: Copy),+> Inputs for ($($type,)+) {
            const COUNT: usize = $count;

            #[inline(always)]
            unsafe fn read<const SCALARS: Uniformity>(
                sources: [*const u8; 3],
                index: usize,
                first: Option<Self>,
            ) -> Self {
                ($(match first {
                    Some(first) if SCALARS & (1 << $position) != 0 => first.$position,
                    // SAFETY: the caller promises this element.
                    _ => unsafe { *sources[$position].cast::<$type>().add(index) },
                },)+)
            }
        }
    };
}

inputs!(1: X 0);
inputs!(2: X 0, Y 1);
inputs!(3: X 0, Y 1, Z 2);

/// A function of single elements.
pub trait Elementwise {
    type Inputs: Inputs;
    type Output: Copy;
    /// Whether it is common enough to be built for each pattern of scalar operands.
    const TAKES_SCALARS: bool;

    /// Must be `#[inline(always)]`.
    fn apply(inputs: Self::Inputs) -> Self::Output;
}

/// The loop of `E` that takes as many of the `uniform` operands as scalars as it can.
pub fn body<E: Elementwise>(level: Level, uniform: Uniformity) -> Body {
    macro_rules! forms {
        ($($scalars:literal)+) => {$(
            // The constant test keeps the forms that cannot be used from being built.
            if const { E::TAKES_SCALARS && $scalars < (1 << E::Inputs::COUNT) - 1 } {
                if uniform == $scalars {
                    return form::<E, $scalars>(level);
                }
            }
        )+};
    }
    forms!(1 2 3 4 5 6);
    form::<E, 0>(level)
}

/// The loop of `E` that takes just these operands as scalars.
pub fn form<E: Elementwise, const SCALARS: Uniformity>(level: Level) -> Body {
    Body { run: level.compile::<Each<E, SCALARS>>(), scalars: SCALARS }
}

struct Each<E, const SCALARS: Uniformity>(PhantomData<E>);

impl<E: Elementwise, const SCALARS: Uniformity> Routine for Each<E, SCALARS> {
    type Arguments = Operands;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Operands { target, sources, len }: Operands) {
        // SAFETY: each source has a first element, and all but the scalars have `len`, as does the
        // target.
        unsafe {
            let first = Some(E::Inputs::read::<0>(sources, 0, None));
            let mut index = 0;
            // Iterators would double the time that it takes to build a thousand of these loops.
            while index < len {
                let inputs = E::Inputs::read::<SCALARS>(sources, index, first);
                *target.cast::<E::Output>().add(index) = E::apply(inputs);
                index += 1;
            }
        }
    }
}

/// A function whose `apply` gives NaN for the arguments that it does not cover.
pub trait Partial: Elementwise {
    fn is_nan(output: Self::Output) -> bool;
    /// The value for any arguments.
    fn apply_slowly(inputs: Self::Inputs) -> Self::Output;
}

/// The loop of `P`, followed by a pass over the elements that it did not cover.
pub fn completed<P: Partial>(level: Level) -> Body {
    Body { run: level.compile::<Completed<P>>(), scalars: 0 }
}

struct Completed<P>(PhantomData<P>);

impl<P: Partial> Completed<P> {
    /// It takes no struct, which the quick loop would have to copy first, and stall on.
    #[cold]
    #[inline(never)]
    unsafe fn complete(target: *mut u8, x: *const u8, y: *const u8, z: *const u8, len: usize) {
        for index in 0..len {
            // SAFETY: the sources have `len` elements, and the first pass wrote as many results.
            unsafe {
                let output = target.cast::<P::Output>().add(index);
                if P::is_nan(*output) {
                    *output = P::apply_slowly(P::Inputs::read::<0>([x, y, z], index, None));
                }
            }
        }
    }
}

impl<P: Partial> Routine for Completed<P> {
    type Arguments = Operands;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(
        Operands { target, sources: [x, y, z], len }: Operands,
    ) {
        let mut any_nan = false;
        // SAFETY: the sources and the target have `len` elements.
        unsafe {
            for index in 0..len {
                let output = P::apply(P::Inputs::read::<0>([x, y, z], index, None));
                *target.cast::<P::Output>().add(index) = output;
                any_nan |= P::is_nan(output);
            }
            if any_nan {
                Self::complete(target, x, y, z, len);
            }
        }
    }
}
