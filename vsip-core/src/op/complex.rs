//! The complex formulas that are too long for a row of the table.

use super::Term;

/// Defines them as functions of a complex type and a real one, which have the table's rows as methods and may
/// borrow for `'a`.
#[macro_export]
macro_rules! complex_formulas {
    ($Complex:ty, $Real:ty) => {
        /// Exchanges the parts, which turns each circular function into its hyperbolic twin.
        #[inline]
        pub fn swap<'a>(z: $Complex) -> $Complex {
            z.im().complex(z.re())
        }

        /// Scales the divisor first, so that its squared magnitude cannot overflow or vanish. A divisor of zero gives
        /// infinities, and an infinite one zeros.
        #[inline]
        pub fn divide<'a>(x: $Complex, y: $Complex) -> $Complex {
            let size = y.re().abs().maximum(y.im().abs());
            let has_direction = size.gt(size.constant(0.0)).and(size.is_finite());
            let scaled = y.div_real(size);
            let turned = x * scaled.conj().mul_real(scaled.norm_sqr().recip());
            has_direction.select(turned, x).div_real(size)
        }

        /// Finds the larger part first, where nothing cancels, and the other from `im = 2 a b`.
        #[inline]
        pub fn sqrt<'a>(z: $Complex) -> $Complex {
            let (re, im) = (z.re(), z.im());
            let (zero, half) = (re.constant(0.0), re.constant(0.5));
            let larger = (re.abs() * half + z.norm() * half).sqrt();
            let smaller = larger.eq(zero).select(zero, im.abs() * half / larger);
            let left = re.lt(zero);
            let rise = left.select(larger, smaller);
            // The reciprocal tells -0 from +0, which picks the side of the cut.
            let below = im.lt(zero).or(im.recip().lt(zero));
            left.select(smaller, larger).complex(below.select(-rise, rise))
        }

        /// `exp(y ln x)`, but 1 for a zero exponent. A zero base gives 0 if the exponent's real part is positive, and
        /// otherwise what dividing by zero does.
        #[inline]
        pub fn pow<'a>(x: $Complex, y: $Complex) -> $Complex {
            /// `ln |z|`, with all its digits even where `|z|` rounds to 1, since a large power magnifies them.
            fn ln_of_norm<'a>(z: $Complex) -> $Real {
                let (re, im) = (z.re().abs(), z.im().abs());
                let (half, one) = (re.constant(0.5), re.constant(1.0));
                let [(larger, larger_error), (smaller, smaller_error)] =
                    [re.maximum(im), re.minimum(im)].map(|x| (x * x, x.mul_add(x, -(x * x))));
                // The 1 is taken off in two parts, so that each difference is exact where the sum cancels.
                let first = larger.lt(half).select(half, one);
                let excess =
                    ((larger - first) + (smaller - (one - first))) + (larger_error + smaller_error);
                excess.abs().lt(half).select(excess.ln_1p() * half, z.norm().ln())
            }

            let (zero, real) = (x.constant(0.0), |value| x.re().constant(value));
            let of_zero =
                y.re().gt(real(0.0)).select(zero, real(f64::INFINITY).complex(real(f64::NAN)));
            let ln = ln_of_norm(x).complex(x.arg());
            y.eq(zero).select(x.constant(1.0), x.eq(zero).select(of_zero, (y * ln).exp()))
        }

        /// `(sinh a cosh a + j sin b cos b) / (sinh² a + cos² b)`, whose divisor cannot cancel.
        #[inline]
        pub fn tanh<'a>(z: $Complex) -> $Complex {
            // Beyond 20 the result is ±1 to double precision, and the squares would soon overflow.
            let limit = z.re().constant(20.0);
            let (a, b) = (z.re().clamp(-limit, limit), z.im());
            let numerator = (a.sinh() * a.cosh()).complex(b.sin() * b.cos());
            numerator.div_real(a.sinh().square() + b.cos().square())
        }
    };
}

complex_formulas!(Term<'a>, Term<'a>);
