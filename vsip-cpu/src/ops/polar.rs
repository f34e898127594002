//! The magnitude or the angle of complex numbers in one loop, with no strips of their parts.

use std::marker::PhantomData;

use vsip_core::{Complex, DType, match_class};

use super::elementwise::{self, Body, Elementwise, Partial};
use crate::level::Level;
use crate::math;

#[derive(Clone, Copy)]
pub enum Polar {
    Magnitude,
    Angle,
}

struct Form<T, const IS_ANGLE: bool>(PhantomData<T>);

macro_rules! forms {
    ($($T:ty),+) => {$(
        impl<const IS_ANGLE: bool> Elementwise for Form<$T, IS_ANGLE> {
            type Inputs = (Complex<$T>,);
            type Output = $T;
            const TAKES_SCALARS: bool = false;

            #[inline(always)]
            fn apply((z,): Self::Inputs) -> $T {
                if IS_ANGLE { math::atan2(z.im, z.re) } else { math::hypot(z.re, z.im) }
            }
        }

        impl<const IS_ANGLE: bool> Partial for Form<$T, IS_ANGLE> {
            #[inline(always)]
            fn is_nan(output: $T) -> bool {
                output.is_nan()
            }

            fn apply_slowly((z,): Self::Inputs) -> $T {
                if IS_ANGLE { libm::Libm::<$T>::atan2(z.im, z.re) } else { libm::Libm::<$T>::hypot(z.re, z.im) }
            }
        }
    )+};
}

forms!(f32, f64);

impl Polar {
    /// Its name in listings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Magnitude => "norm",
            Self::Angle => "arg",
        }
    }

    /// Its loop for results of `f32` or `f64`.
    pub fn body(self, real: DType, level: Level) -> Body {
        match_class!(float, real, T => match self {
            Self::Magnitude => elementwise::completed::<Form<T, false>>(level),
            Self::Angle => elementwise::completed::<Form<T, true>>(level),
        })
        .expect("the parts are floats")
    }
}
