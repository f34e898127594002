//! Designs filters, and converts between their forms. Coefficients come and go as lists.

use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::operations::signal::{
    self, Band, BesselNorm, CombKind, FirBand, FirKind, IirFamily, Magnitude, Specification,
    WindowFunction, Zpk,
};
use vsip_core::{Complex, DType, Result, fail};

use crate::array::Array;
use crate::call::{build, detached};
use crate::device::{Place, cpu};
use crate::names::Named;

crate::exports!(
    analog_filter, to_band, bilinear, least_order, resonator, iircomb, firwin, firwin2, firls, remez, kaiserord,
    minimum_phase, savitzky_golay, root_raised_cosine; TransferFunction
);

type Numbers = Vec<Complex<f64>>;

/// Zeros, poles and gain.
type Roots = (Numbers, Numbers, f64);

fn to_zpk((zeros, poles, gain): Roots) -> Zpk {
    Zpk { zeros, poles, gain }
}

fn from_zpk(zpk: Zpk) -> Roots {
    (zpk.zeros, zpk.poles, zpk.gain)
}

fn band(name: &str, edges: &[f64]) -> Result<Band> {
    match (name, edges) {
        ("lowpass", &[edge]) => Ok(Band::LowPass(edge)),
        ("highpass", &[edge]) => Ok(Band::HighPass(edge)),
        ("bandpass", &[low, high]) => Ok(Band::BandPass(low, high)),
        ("bandstop", &[low, high]) => Ok(Band::BandStop(low, high)),
        _ => fail!(InvalidArgument, "a {name} filter cannot have {} edges", edges.len()),
    }
}

/// The low-pass prototype of a family.
#[pyfunction]
fn analog_filter(
    py: Python,
    order: usize,
    family: &str,
    ripple: f64,
    attenuation: f64,
    norm: Named<BesselNorm>,
) -> PyResult<Roots> {
    detached(py, || {
        let family = match family {
            "butter" => IirFamily::Butterworth,
            "cheby1" => IirFamily::Chebyshev1 { ripple },
            "cheby2" => IirFamily::Chebyshev2 { attenuation },
            "ellip" => IirFamily::Elliptic { ripple, attenuation },
            "bessel" => IirFamily::Bessel(norm.0),
            _ => fail!(InvalidArgument, "'{family}' is not a family of filters"),
        };
        Zpk::analog(order, Band::LowPass(1.0), family).map(from_zpk)
    })
}

#[pyfunction]
fn to_band(py: Python, roots: Roots, name: &str, edges: Vec<f64>) -> PyResult<Roots> {
    detached(py, || to_zpk(roots).to_band(band(name, &edges)?).map(from_zpk))
}

#[pyfunction]
fn bilinear(py: Python, roots: Roots, rate: f64) -> PyResult<Roots> {
    detached(py, || to_zpk(roots).bilinear(rate).map(from_zpk))
}

/// The order, the kind of band and its edges. An analogue filter has no `rate`.
#[pyfunction]
fn least_order(
    py: Python,
    family: &str,
    pass: Vec<f64>,
    stop: Vec<f64>,
    ripple: f64,
    attenuation: f64,
    rate: Option<f64>,
) -> PyResult<(usize, &'static str, Vec<f64>)> {
    detached(py, || {
        let wanted = match rate {
            Some(rate) => Specification::new(&pass, &stop, ripple, attenuation, rate)?,
            None => Specification::analog(&pass, &stop, ripple, attenuation)?,
        };
        let (order, band, _) = match family {
            "butter" => wanted.butterworth(),
            "cheby1" => wanted.chebyshev1(),
            "cheby2" => wanted.chebyshev2(),
            "ellip" => wanted.elliptic(),
            _ => fail!(InvalidArgument, "the family '{family}' has no rule for its order"),
        }?;
        Ok(match band {
            Band::LowPass(edge) => (order, "lowpass", vec![edge]),
            Band::HighPass(edge) => (order, "highpass", vec![edge]),
            Band::BandPass(low, high) => (order, "bandpass", vec![low, high]),
            Band::BandStop(low, high) => (order, "bandstop", vec![low, high]),
        })
    })
}

/// One section.
#[pyfunction]
fn resonator(
    py: Python,
    frequency: f64,
    quality: f64,
    rate: f64,
    is_peak: bool,
) -> PyResult<Vec<f64>> {
    let design = if is_peak { signal::iirpeak } else { signal::iirnotch };
    detached(py, || design(&cpu(), DType::F64, frequency, quality, rate)?.to_vec())
}

#[pyfunction]
fn iircomb(
    py: Python,
    frequency: f64,
    quality: f64,
    kind: Named<CombKind>,
    rate: f64,
) -> PyResult<[Vec<f64>; 2]> {
    detached(py, || signal::iircomb(frequency, quality, kind.0, rate))
}

/// The pass `bands` are in cycles a sample.
#[pyfunction]
fn firwin(
    py: Python,
    window: Vec<f64>,
    bands: Vec<(f64, f64)>,
    is_scaled: bool,
) -> PyResult<Vec<f64>> {
    detached(py, || signal::windowed_bands(window, &bands, is_scaled))
}

/// The taps before any window.
#[pyfunction]
fn firwin2(
    py: Python,
    len: usize,
    points: Vec<(f64, f64)>,
    kind: Named<FirKind>,
    rate: f64,
) -> PyResult<Vec<f64>> {
    detached(py, || {
        signal::firwin2(&cpu(), len, &points, kind.0, WindowFunction::Rectangular, rate)
    })
}

/// From rows of two edges, the gains there, and a weight.
fn fir_bands(rows: Vec<[f64; 5]>) -> Vec<FirBand> {
    let band = |[low, high, first, last, weight]: [f64; 5]| {
        FirBand::sloped(low, high, first, last).weighted(weight)
    };
    rows.into_iter().map(band).collect()
}

#[pyfunction]
fn firls(py: Python, len: usize, bands: Vec<[f64; 5]>, rate: f64) -> PyResult<Vec<f64>> {
    detached(py, || signal::firls(len, &fir_bands(bands), rate))
}

#[pyfunction]
fn remez(
    py: Python,
    len: usize,
    bands: Vec<[f64; 5]>,
    kind: Named<FirKind>,
    rate: f64,
) -> PyResult<Vec<f64>> {
    detached(py, || signal::remez(len, &fir_bands(bands), kind.0, rate))
}

#[pyfunction]
fn kaiserord(py: Python, attenuation: f64, width: f64, rate: f64) -> PyResult<(usize, f64)> {
    detached(py, || signal::kaiserord(attenuation, width, rate))
}

#[pyfunction]
fn minimum_phase(py: Python, taps: Vec<f64>, is_half: bool) -> PyResult<Vec<f64>> {
    let magnitude = if is_half { Magnitude::SquareRoot } else { Magnitude::Same };
    detached(py, || signal::minimum_phase(&cpu(), taps, magnitude))
}

#[pyfunction]
fn savitzky_golay(
    py: Python,
    len: usize,
    degree: usize,
    derivative: usize,
    spacing: f64,
    position: Option<f64>,
) -> PyResult<Vec<f64>> {
    detached(py, || signal::savitzky_golay(len, degree, derivative, spacing, position))
}

#[pyfunction]
fn root_raised_cosine(
    py: Python,
    len: usize,
    samples_per_symbol: f64,
    roll_off: f64,
) -> PyResult<Vec<f64>> {
    detached(py, || signal::root_raised_cosine(len, samples_per_symbol, roll_off))
}

#[pyclass(frozen, module = "vsip._core")]
struct TransferFunction(signal::TransferFunction);

#[pymethods]
impl TransferFunction {
    #[new]
    fn new(
        py: Python,
        numerator: Numbers,
        denominator: Numbers,
        is_analog: bool,
    ) -> PyResult<Self> {
        detached(py, || signal::TransferFunction::new(numerator, denominator, is_analog)).map(Self)
    }

    #[staticmethod]
    fn from_roots(py: Python, roots: Roots, is_analog: bool) -> PyResult<Self> {
        detached(py, || signal::TransferFunction::from_zpk(&to_zpk(roots), is_analog)).map(Self)
    }

    #[staticmethod]
    fn from_sections(py: Python, sections: crate::operand::Value) -> PyResult<Self> {
        detached(py, || signal::TransferFunction::from_sections(&sections.0)).map(Self)
    }

    fn coefficients(&self, py: Python) -> PyResult<[Vec<f64>; 2]> {
        detached(py, || self.0.coefficients())
    }

    fn roots(&self, py: Python) -> PyResult<Roots> {
        detached(py, || self.0.zpk().map(from_zpk))
    }

    fn sections(&self, py: Python) -> PyResult<Vec<[f64; 6]>> {
        detached(py, || self.0.sections())
    }

    fn response(
        &self,
        py: Python,
        frequencies: Vec<f64>,
        rate: Option<f64>,
        device: Place,
    ) -> PyResult<Array> {
        build(py, || {
            Node::from_vec(&device.0, &[frequencies.len()], self.0.response(&frequencies, rate)?)
        })
    }

    fn group_delay(
        &self,
        py: Python,
        frequencies: Vec<f64>,
        rate: f64,
        device: Place,
    ) -> PyResult<Array> {
        build(py, || {
            Node::from_vec(&device.0, &[frequencies.len()], self.0.group_delay(&frequencies, rate)?)
        })
    }
}
