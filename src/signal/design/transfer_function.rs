//! Transfer functions: conversions among a filter's forms, and its response.

use vsip_core::graph::Node;
use vsip_core::operations::signal::{self, read_complex, read_real};

use super::{Zpk, matrix, vector};
use crate::{
    Array, Complex, ComplexPart, Dimension, Element, Float, Matrix, Result, Sample, Vector,
};

/// A digital filter's transfer function, which converts among its forms and gives its response. It lives on the host,
/// and keeps the form that it was given, so the response of sections is as accurate as they are.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Band, TransferFunction, butterworth};
/// let filter = TransferFunction::from_sections(&butterworth::<f64>(4, Band::LowPass(1e3), 48e3)?)?;
/// let power = filter.response(&Vector::from([0.0_f64, 1e3]), 48e3)?.norm_sqr();
/// assert!((power.get(1)? - 0.5).abs() < 1e-12);
///
/// let (b, a) = filter.coefficients::<f64>()?;
/// assert_eq!((b.len(), a.len()), (5, 5));
/// assert!(filter.zpk()?.poles.iter().all(|pole| pole.norm() < 1.0));
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TransferFunction(signal::TransferFunction);

impl TransferFunction {
    /// `(b[0] + b[1] / z + …) / (a[0] + a[1] / z + …)`, with real or complex coefficients. `a[0]` is not 0.
    pub fn new<S: Sample>(b: &Vector<S>, a: &Vector<S>) -> Result<Self> {
        ratio(b, a, false).map(Self)
    }

    /// A FIR filter.
    pub fn from_taps<S: Sample>(taps: &Vector<S>) -> Result<Self> {
        signal::TransferFunction::new(read_complex(&taps.node, "taps")?, vec![Complex::ONE], false)
            .map(Self)
    }

    /// A cascade of 1 to 1,024 rows of `b0, b1, b2, a0, a1, a2`.
    pub fn from_sections<F: ComplexPart>(sections: &Matrix<F>) -> Result<Self> {
        signal::TransferFunction::from_sections(&sections.node).map(Self)
    }

    /// A filter with up to 4,096 zeros and as many poles. Each pole beyond the number of zeros delays it by a sample.
    /// With more zeros than poles, it gets poles at 0 to make it causal.
    pub fn from_zpk(zpk: &Zpk) -> Result<Self> {
        signal::TransferFunction::from_zpk(zpk, false).map(Self)
    }

    /// `(b, a)`, with `a[0] = 1` and no trailing zeros. They must be real. Rounding them spoils a narrow filter of a
    /// high order even in `f64`, so prefer [`sections`](Self::sections).
    pub fn coefficients<T: Float>(&self) -> Result<(Vector<T>, Vector<T>)> {
        coefficients(&self.0)
    }

    /// Second-order sections, for an [`Iir`](crate::signal::Iir). The filter must be real. Unless it was made from sections,
    /// each pair of poles gets its nearest zeros, the sharpest pair comes last, and the first section has the gain.
    pub fn sections<T: Float>(&self) -> Result<Matrix<T>> {
        matrix(self.0.sections()?.as_flattened(), 6)
    }

    /// Its zeros and poles in no set order, with those at 0, and its gain. The limit of [`roots`] applies.
    pub fn zpk(&self) -> Result<Zpk> {
        self.0.zpk()
    }

    /// The complex gain at each of `frequencies`, which are in the units of the sample rate. It takes time in
    /// proportion to the frequencies times the coefficients.
    pub fn response<F: ComplexPart, D: Dimension>(
        &self,
        frequencies: &Array<F, D>,
        sample_rate: f64,
    ) -> Result<Array<Complex<f64>, D>> {
        at_each(frequencies, |frequencies| self.0.response(frequencies, Some(sample_rate)))
    }

    /// The group delay at each of `frequencies`, in samples. That of linear-phase taps is exact even at their nulls, as is
    /// that of a section's zeros on the unit circle. At any other null it is meaningless, and may be NaN.
    pub fn group_delay<F: ComplexPart, D: Dimension>(
        &self,
        frequencies: &Array<F, D>,
        sample_rate: f64,
    ) -> Result<Array<f64, D>> {
        at_each(frequencies, |frequencies| self.0.group_delay(frequencies, sample_rate))
    }
}

/// An analogue filter's transfer function, in `s`. [`Zpk`] designs such filters, and moves them to other bands.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::AnalogTransferFunction;
/// // 75 µs de-emphasis
/// let analog = AnalogTransferFunction::new(&Vector::from([1.0_f64]), &Vector::from([75e-6, 1.0]))?;
/// let mut filter = vsip::signal::Iir::new(&analog.bilinear(48e3)?.sections::<f64>()?)?;
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct AnalogTransferFunction(signal::TransferFunction);

impl AnalogTransferFunction {
    /// The ratio of two polynomials, each with its highest power first.
    pub fn new<S: Sample>(b: &Vector<S>, a: &Vector<S>) -> Result<Self> {
        ratio(b, a, true).map(Self)
    }

    /// A filter with up to 4,096 zeros and as many poles.
    pub fn from_zpk(zpk: &Zpk) -> Result<Self> {
        signal::TransferFunction::from_zpk(zpk, true).map(Self)
    }

    /// `(b, a)`, with `a[0] = 1` and no leading zeros. They must be real.
    pub fn coefficients<T: Float>(&self) -> Result<(Vector<T>, Vector<T>)> {
        coefficients(&self.0)
    }

    /// Its zeros and poles in no set order, and its gain. The limit of [`roots`] applies.
    pub fn zpk(&self) -> Result<Zpk> {
        self.0.zpk()
    }

    /// The complex gain at each of `frequencies`, which are in radians a second.
    pub fn response<F: ComplexPart, D: Dimension>(
        &self,
        frequencies: &Array<F, D>,
    ) -> Result<Array<Complex<f64>, D>> {
        at_each(frequencies, |frequencies| self.0.response(frequencies, None))
    }

    /// The digital filter that [`Zpk::bilinear`] makes of it.
    pub fn bilinear(&self, sample_rate: f64) -> Result<TransferFunction> {
        TransferFunction::from_zpk(&self.zpk()?.bilinear(sample_rate)?)
    }
}

/// The roots of the polynomial whose leading coefficient comes first, in no set order, as NumPy's `roots` finds them.
///
/// Leading zeros are ignored. The degree is at most 1,024, not counting roots at 0, and the time grows as its cube. With
/// real coefficients, each root is exactly real or one of an exactly conjugate pair.
///
/// ```
/// # use vsip::prelude::*;
/// let roots = vsip::signal::roots(&Vector::from([1.0_f64, -3.0, 2.0]))?;
/// assert_eq!(roots.re().sorted().to_vec()?, [1.0, 2.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn roots<S: Sample>(coefficients: &Vector<S>) -> Result<Vector<Complex<f64>>> {
    let roots = signal::roots(&read_complex(&coefficients.node, "coefficients")?)?;
    Node::from_vec(coefficients.node.context(), &[roots.len()], roots).map(Vector::wrap)
}

fn ratio<S: Sample>(
    b: &Vector<S>,
    a: &Vector<S>,
    is_analog: bool,
) -> Result<signal::TransferFunction> {
    let (b, a) = (read_complex(&b.node, "a numerator")?, read_complex(&a.node, "a denominator")?);
    signal::TransferFunction::new(b, a, is_analog)
}

fn coefficients<T: Float>(function: &signal::TransferFunction) -> Result<(Vector<T>, Vector<T>)> {
    let [b, a] = function.coefficients()?;
    Ok((vector(&b)?, vector(&a)?))
}

/// What `function` gives for the frequencies, in their shape and on their device.
fn at_each<F: ComplexPart, D: Dimension, T: Element>(
    frequencies: &Array<F, D>,
    function: impl FnOnce(&[f64]) -> Result<Vec<T>>,
) -> Result<Array<T, D>> {
    let node = &frequencies.node;
    let values = function(&read_real(node, "frequencies")?)?;
    Node::from_vec(node.context(), node.shape(), values).map(Array::wrap)
}
