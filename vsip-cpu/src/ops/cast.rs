//! Conversions between element types, and spreading a scalar over a strip.

use std::marker::PhantomData;
use std::slice;

use half::f16;
use half::slice::HalfFloatSliceExt;
use vsip_core::{DType, match_class};

use super::elementwise::{self, Body, Elementwise, Operands};
use crate::level::Level;

macro_rules! conversion {
    ($level:expr, |$x:ident: $from:ty| -> $to:ty $value:block) => {{
        struct Conversion;

        impl Elementwise for Conversion {
            type Inputs = ($from,);
            type Output = $to;
            const TAKES_SCALARS: bool = false;

            #[inline(always)]
            fn apply(($x,): ($from,)) -> $to $value
        }

        elementwise::form::<Conversion, 0>($level)
    }};
}

/// The loop that converts as `as` does.
pub fn cast(from: DType, to: DType, level: Level) -> Body {
    let body = match (from, to) {
        (DType::F16, DType::F32) => Some(Body { run: widen_halves, scalars: 0 }),
        (DType::F32, DType::F16) => Some(Body { run: narrow_to_halves, scalars: 0 }),
        (DType::Bool, _) => return cast(DType::U8, to, level),
        (_, DType::Bool) => match_class!(unsigned | float, from.unsigned(), X => {
            conversion!(level, |x: X| -> bool { x != X::default() })
        }),
        (_, DType::F32 | DType::F64) => match_class!(real, from, X => {
            match_class!(float, to, Y => conversion!(level, |x: X| -> Y { x as Y }))
        })
        .flatten(),
        (DType::F32 | DType::F64, _) => saturating_cast(from, to, level),
        // The sign of the target changes no bits.
        _ => match_class!(int, from, X => {
            match_class!(unsigned, to.unsigned(), Y => conversion!(level, |x: X| -> Y { x as Y }))
        })
        .flatten(),
    };
    body.expect("the planner expands other casts")
}

/// `as` does the same, but the compiler does not vectorise it.
fn saturating_cast(from: DType, to: DType, level: Level) -> Option<Body> {
    match_class!(float, from, X => match_class!(int, to, Y => conversion!(level, |x: X| -> Y {
        // `MIN` is exact as a float, and `MAX` is exact or rounds up.
        let (low, high) = (Y::MIN as X, Y::MAX as X);
        let raised = if x < low { low } else { x };
        let inside = if raised < high { raised } else { 0.0 };
        // SAFETY: the value is not NaN, and it is at least `MIN` and less than `MAX + 1`.
        let converted: Y = unsafe { inside.to_int_unchecked() };
        if x >= high { Y::MAX } else { converted }
    })))
    .flatten()
}

/// The one source and the target as slices, the latter zeroed because a slice must be initialised.
unsafe fn slices<'a, X, Y>(operands: &Operands) -> (&'a [X], &'a mut [Y]) {
    let &Operands { target, sources, len } = operands;
    // SAFETY: both have `len` elements and do not overlap, and zero bytes are a float.
    unsafe {
        target.cast::<Y>().write_bytes(0, len);
        (
            slice::from_raw_parts(sources[0].cast(), len),
            slice::from_raw_parts_mut(target.cast(), len),
        )
    }
}

unsafe fn widen_halves(operands: &Operands) {
    // SAFETY: these are the types of the step.
    let (source, target) = unsafe { slices::<f16, f32>(operands) };
    source.convert_to_f32_slice(target);
}

unsafe fn narrow_to_halves(operands: &Operands) {
    // SAFETY: these are the types of the step.
    let (source, target) = unsafe { slices::<f32, f16>(operands) };
    target.convert_from_f32_slice(source);
}

struct Identity<T>(PhantomData<T>);

impl<T: Copy> Elementwise for Identity<T> {
    type Inputs = (T,);
    type Output = T;
    const TAKES_SCALARS: bool = false;

    #[inline(always)]
    fn apply((x,): (T,)) -> T {
        x
    }
}

/// The loop that repeats its scalar operand.
pub fn fill(dtype: DType, level: Level) -> Body {
    match_class!(any, dtype, T => elementwise::form::<Identity<T>, 1>(level))
        .expect("every type is in the class")
}
