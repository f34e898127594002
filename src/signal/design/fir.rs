//! The design of FIR filters.

use vsip_core::operations::signal;

use super::{FirBand, FirKind, Magnitude, vector};
use crate::signal::{Band, Window};
use crate::{ComplexPart, Device, Float, Result, Vector};

/// The `len` taps of a linear-phase filter, as SciPy's `firwin` gives them: the gain is a half at each
/// edge, and 1 in the first pass band (at 0, at half the sample rate, or else in the band's middle).
///
/// A filter that passes half the sample rate needs an odd length.
///
/// ```
/// use vsip::signal::{Band, Fir, Window, firwin};
/// let taps = firwin::<f32>(161, Band::LowPass(120e3), Window::Kaiser(7.0), 2.4e6)?;
/// assert!((taps.sum().get()? - 1.0).abs() < 1e-6);
/// let channel = Fir::decimating(&taps, 10)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn firwin<T: Float>(
    len: usize,
    band: Band,
    window: Window,
    sample_rate: f64,
) -> Result<Vector<T>> {
    let (device, cpu) = (Device::default(), Device::cpu());
    signal::firwin(
        &device.context,
        &cpu.context,
        T::DTYPE,
        len,
        band,
        window.function(),
        sample_rate,
    )
    .map(Vector::wrap)
}

/// The length and the window for [`firwin`] that keep its errors about `attenuation` decibels down, from 8 to 300,
/// outside a transition of this `width` about each edge. They are Kaiser's estimates.
///
/// ```
/// use vsip::signal::{Band, firwin, kaiserord};
/// let (len, window) = kaiserord(65.0, 24.0, 1e3)?;
/// assert_eq!(firwin::<f32>(len, Band::LowPass(175.0), window, 1e3)?.len(), 167);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn kaiserord(attenuation: f64, width: f64, sample_rate: f64) -> Result<(usize, Window)> {
    signal::kaiserord(attenuation, width, sample_rate)
        .map(|(len, beta)| (len, Window::Kaiser(beta)))
}

/// The `len` taps, at most 2^24, of a linear-phase filter whose gain follows straight lines between `points` of
/// frequency and gain. They run from 0 to half the sample rate, and a frequency that is given twice makes a step.
///
/// ```
/// use vsip::signal::{FirKind, Window, firwin2};
/// let points = [(0.0, 1.0), (6e3, 1.0), (12e3, 0.25), (12e3, 0.0), (24e3, 0.0)];
/// let taps = firwin2::<f32>(101, &points, FirKind::Symmetric, Window::Hamming, 48e3)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn firwin2<T: Float>(
    len: usize,
    points: &[(f64, f64)],
    kind: FirKind,
    window: Window,
    sample_rate: f64,
) -> Result<Vector<T>> {
    vector(&signal::firwin2(
        &Device::cpu().context,
        len,
        points,
        kind,
        window.function(),
        sample_rate,
    )?)
}

/// The `len` taps, at most 8,193, with the least peak of weighted error over `bands`: the equiripple filter of Parks
/// and McClellan. The bands rise, and have gaps between them, in which the gain is free.
///
/// The error is measured on a grid of 16 points a coefficient, as in SciPy. A differentiator's is divided by the
/// frequency where its gain is not 0. It is an error if the result is not equiripple to 1% on that grid, which happens
/// when far more taps are asked for than the gaps need.
///
/// ```
/// use vsip::signal::{FirBand, FirKind, remez};
/// let bands = [FirBand::flat(0.0, 8e3, 1.0), FirBand::flat(10e3, 24e3, 0.0).weighted(10.0)];
/// let taps = remez::<f32>(73, &bands, FirKind::Symmetric, 48e3)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn remez<T: Float>(
    len: usize,
    bands: &[FirBand],
    kind: FirKind,
    sample_rate: f64,
) -> Result<Vector<T>> {
    vector(&signal::remez(len, bands, kind, sample_rate)?)
}

/// The `len` symmetric taps, at most 4,097, with the least integral of the weighted square of the error over `bands`.
/// The bands rise, and may touch.
///
/// ```
/// use vsip::signal::{FirBand, firls};
/// let bands = [FirBand::sloped(0.0, 8e3, 1.0, 1.2), FirBand::flat(10e3, 24e3, 0.0)];
/// let taps = firls::<f32>(73, &bands, 48e3)?;
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn firls<T: Float>(len: usize, bands: &[FirBand], sample_rate: f64) -> Result<Vector<T>> {
    vector(&signal::firls(len, bands, sample_rate)?)
}

/// The taps with the least delay that have the gain of `taps`, or its square root. There may be up to 65,536. It uses
/// the real cepstrum, so it is approximate where the gain has nulls.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Magnitude, minimum_phase};
/// let taps = minimum_phase(&Vector::from([1.0_f64, 2.0]), Magnitude::Same)?;
/// assert!((taps.get(0)? - 2.0).abs() < 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn minimum_phase<T: ComplexPart>(taps: &Vector<T>, magnitude: Magnitude) -> Result<Vector<T>> {
    let values = signal::read_real(&taps.node, "taps")?;
    let values = signal::minimum_phase(&Device::cpu().context, values, magnitude)?;
    signal::real_node(taps.node.context(), T::DTYPE, &[values.len()], &values).map(Vector::wrap)
}

/// `len` taps, at most 2^24, of a root-raised-cosine pulse about their middle. They have unit energy, as those of MATLAB's
/// `rcosdesign` do. `roll_off` is from 0 to 1, and a symbol need not be a whole number of samples.
///
/// ```
/// let pulse = vsip::signal::root_raised_cosine::<f32>(8 * 4 + 1, 4.0, 0.35)?;   // 8 symbols long
/// assert!((pulse.square().sum().get()? - 1.0).abs() < 1e-6);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn root_raised_cosine<T: Float>(
    len: usize,
    samples_per_symbol: f64,
    roll_off: f64,
) -> Result<Vector<T>> {
    vector(&signal::root_raised_cosine(len, samples_per_symbol, roll_off)?)
}

/// Savitzky-Golay taps, which fit a polynomial of `degree` to `len` samples `spacing` apart, and give its `derivative`
/// at `position`. That counts from the earliest sample, and is the middle for `None`.
///
/// The taps are for a convolution, so the first multiplies the latest sample. `len` is at most 2^18, and `degree` 64.
///
/// ```
/// let slope = vsip::signal::savgol_coeffs::<f32>(3, 1, 1, 1.0, None)?;
/// assert_eq!(slope.to_vec()?, [0.5, 0.0, -0.5]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn savgol_coeffs<T: Float>(
    len: usize,
    degree: usize,
    derivative: usize,
    spacing: f64,
    position: Option<f64>,
) -> Result<Vector<T>> {
    vector(&signal::savitzky_golay(len, degree, derivative, spacing, position)?)
}
