//! Window functions.

use std::f64::consts::PI;

use num_complex::Complex64;

use super::coefficients::to_node;
use crate::graph::Node;
use crate::memory::room_for;
use crate::operations::expressions::{div, slice};
use crate::operations::{Reduction, transforms};
use crate::primitive::Transform;
use crate::{Context, DType, Result, fail};

/// The longest window, since windows are computed on the host.
const MAX_LEN: usize = 1 << 28;
/// The longest Chebyshev window, whose rounding error grows as the square of its length.
const MAX_CHEBYSHEV_LEN: usize = 1 << 16;

/// A window function, as SciPy defines it. Values are computed on the host in `f64` and rounded once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WindowFunction {
    /// All ones.
    Rectangular,
    /// A raised cosine that reaches 0.
    Hann,
    /// A raised cosine that ends at 0.08.
    Hamming,
    /// Three cosine terms: 0.42, 0.5 and 0.08.
    Blackman,
    /// Kaiser's window with this β, from 0 (rectangular) to 700.
    Kaiser(f64),
    /// Dolph-Chebyshev, with every side lobe this many decibels down, from 1 to 300. At most 65,536 long.
    Chebyshev(f64),
}

impl WindowFunction {
    /// `len` values of the float type `dtype` that read the same from either end. A Chebyshev window needs a
    /// transform, which runs on `cpu` so that every device gets the same values.
    pub fn symmetric(
        self,
        context: &Context,
        cpu: &Context,
        dtype: DType,
        len: usize,
    ) -> Result<Node> {
        self.check(len)?;
        to_node(context, dtype, &[len], &self.values(cpu, len)?)
    }

    /// The [`symmetric`](Self::symmetric) window that is one longer, without its last value.
    pub fn periodic(
        self,
        context: &Context,
        cpu: &Context,
        dtype: DType,
        len: usize,
    ) -> Result<Node> {
        self.check(len)?;
        let whole = self.values(cpu, if len > 1 { len + 1 } else { len })?;
        to_node(context, dtype, &[len], &whole[..len])
    }

    pub(super) fn check(self, len: usize) -> Result<()> {
        match self {
            Self::Kaiser(beta) if !(0.0..=700.0).contains(&beta) => {
                fail!(InvalidArgument, "a Kaiser window's beta must be from 0 to 700, not {beta}")
            }
            Self::Chebyshev(decibels) if !(1.0..=300.0).contains(&decibels) => {
                fail!(
                    InvalidArgument,
                    "a Chebyshev window's attenuation must be from 1 to 300 dB, not {decibels}"
                )
            }
            Self::Chebyshev(_) if len > MAX_CHEBYSHEV_LEN => {
                fail!(
                    InvalidArgument,
                    "a Chebyshev window has at most {MAX_CHEBYSHEV_LEN} values, not {len}"
                )
            }
            _ if len > MAX_LEN => {
                fail!(InvalidArgument, "a window has at most 2^28 values, not {len}")
            }
            _ => Ok(()),
        }
    }

    /// The symmetric window. Its first half is mirrored, so that it is symmetric to the last bit.
    pub(super) fn values(self, cpu: &Context, len: usize) -> Result<Vec<f64>> {
        if len < 2 {
            return Ok(vec![1.0; len]);
        }
        // From -1 at the start to 0 in the middle.
        let positions = (0..len.div_ceil(2)).map(|n| 2.0 * n as f64 / (len - 1) as f64 - 1.0);
        let cosines =
            |[a, b, c]: [f64; 3]| move |x: f64| a + b * (PI * x).cos() + c * (2.0 * PI * x).cos();
        let mut values = room_for(len)?;
        match self {
            Self::Rectangular => values.extend(positions.map(|_| 1.0)),
            Self::Hann => values.extend(positions.map(cosines([0.5, 0.5, 0.0]))),
            Self::Hamming => values.extend(positions.map(cosines([0.54, 0.46, 0.0]))),
            Self::Blackman => values.extend(positions.map(cosines([0.42, 0.5, 0.08]))),
            Self::Kaiser(beta) => {
                let peak = bessel_i0(beta);
                values.extend(positions.map(|x| bessel_i0(beta * (1.0 - x * x).sqrt()) / peak))
            }
            Self::Chebyshev(decibels) => values.extend(chebyshev_half(cpu, len, decibels)?),
        }
        values.extend_from_within(..len / 2);
        values[len.div_ceil(2)..].reverse();
        Ok(values)
    }
}

/// The modified Bessel function of order 0, by its power series, whose terms are all positive.
fn bessel_i0(x: f64) -> f64 {
    let (mut sum, mut term, mut k) = (1.0, 1.0, 0.0);
    while term > sum * f64::EPSILON {
        k += 1.0;
        term *= (x / (2.0 * k)).powi(2);
        sum += term;
    }
    sum
}

/// The inverse transform of a spectrum that is a Chebyshev polynomial, with a peak of 1.
fn chebyshev_half(cpu: &Context, len: usize, decibels: f64) -> Result<Vec<f64>> {
    let order = (len - 1) as f64;
    let scale = (10_f64.powf(decibels / 20.0).acosh() / order).cosh();
    let polynomial =
        |x: f64| if x > 1.0 { (order * x.acosh()).cosh() } else { (order * x.acos()).cos() };
    // The other bins mirror these, and an even length has nothing in the middle one.
    let bin = |k: usize| {
        let (angle, sign) =
            (PI * k as f64 / len as f64, if k.is_multiple_of(2) { 1.0 } else { -1.0 });
        // The phase moves the peak to the middle of the window.
        Complex64::from_polar(sign * polynomial(scale * angle.cos()), angle)
    };
    let spectrum: Vec<Complex64> = (0..len.div_ceil(2)).map(bin).collect();
    let spectrum = Node::from_vec(cpu, &[spectrum.len()], spectrum)?;
    let whole = transforms::along(&spectrum, Transform::RealInverse, 0, Some(len))?;
    let half = slice(&whole, 0, 0..len.div_ceil(2))?;
    div(&half, &half.reduce(Reduction::Max, None)?)?.to_vec()
}
