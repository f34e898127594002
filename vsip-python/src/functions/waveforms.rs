//! Windows, waveforms and sequences.

use pyo3::prelude::*;
use vsip_core::operations::signal::{self, Chirp, MaxLenSequence, Sweep, WindowFunction};
use vsip_core::{DType, Result, fail};

use crate::array::Array;
use crate::call::{build, compute, detached};
use crate::device::{Place, cpu};
use crate::dtype::Type;
use crate::error::guarded;
use crate::names::Named;

crate::exports!(window, dpss, chirp, square, sawtooth, max_len_sequence; Oscillator);

fn window_function(name: &str, parameters: &[f64]) -> Result<WindowFunction> {
    use WindowFunction::*;
    Ok(match (name, parameters) {
        ("barthann", []) => BartlettHann,
        ("bartlett", []) => Bartlett,
        ("blackman", []) => Blackman,
        ("blackmanharris", []) => BlackmanHarris,
        ("bohman", []) => Bohman,
        ("boxcar", []) => Rectangular,
        ("chebwin", &[decibels]) => Chebyshev(decibels),
        ("cosine", []) => Cosine,
        ("dpss", &[half_bandwidth]) => Dpss(half_bandwidth),
        ("exponential", &[decay]) => Exponential { centre: None, decay },
        ("exponential", &[decay, centre]) => Exponential { centre: Some(centre), decay },
        ("flattop", []) => FlatTop,
        ("gaussian", &[deviation]) => Gaussian(deviation),
        ("general_gaussian", &[power, deviation]) => GeneralGaussian { power, deviation },
        ("general_hamming", &[constant]) => GeneralHamming(constant),
        ("hamming", []) => Hamming,
        ("hann", []) => Hann,
        ("kaiser", &[beta]) => Kaiser(beta),
        ("kaiser_bessel_derived", &[beta]) => KaiserBesselDerived(beta),
        ("lanczos", []) => Lanczos,
        ("nuttall", []) => Nuttall,
        ("parzen", []) => Parzen,
        ("taylor", &[lobes, attenuation]) => Taylor { lobes: lobes as usize, attenuation },
        ("triang", []) => Triangular,
        ("tukey", &[share]) => Tukey(share),
        _ => {
            fail!(InvalidArgument, "there is no window '{name}' with the parameters {parameters:?}")
        }
    })
}

#[pyfunction]
fn window(
    py: Python,
    name: &str,
    parameters: Vec<f64>,
    len: usize,
    is_symmetric: bool,
    device: Place,
) -> PyResult<Array> {
    let values = if is_symmetric { WindowFunction::symmetric } else { WindowFunction::periodic };
    build(py, || values(window_function(name, &parameters)?, &device.0, &cpu(), DType::F64, len))
}

/// The sequences one after another, and their concentrations.
#[pyfunction]
fn dpss(
    py: Python,
    len: usize,
    half_bandwidth: f64,
    count: usize,
) -> PyResult<(Vec<f64>, Vec<f64>)> {
    detached(py, || signal::dpss(&cpu(), len, half_bandwidth, count))
}

/// `course` is the frequency at 0, that at a later time, and that time.
#[pyfunction]
fn chirp(
    py: Python,
    times: &Array,
    sweep: Named<Sweep>,
    course: [f64; 3],
    phase: f64,
    is_complex: bool,
) -> PyResult<Array> {
    compute(py, [times], |[times]| {
        let chirp = Chirp::new(sweep.0, course[0], course[1], course[2])?.with_phase(phase)?;
        if is_complex { chirp.complex_at(&times) } else { chirp.at(&times) }
    })
}

#[pyfunction]
fn square(py: Python, phases: &Array, duty: f64) -> PyResult<Array> {
    compute(py, [phases], |[phases]| signal::square(&phases, duty))
}

#[pyfunction]
fn sawtooth(py: Python, phases: &Array, width: f64) -> PyResult<Array> {
    compute(py, [phases], |[phases]| signal::sawtooth(&phases, width))
}

/// The bits, and the register after them.
#[pyfunction]
fn max_len_sequence(
    bits: u32,
    taps: Option<Vec<u32>>,
    state: Option<u64>,
    len: usize,
    device: Place,
) -> PyResult<(Array, u64)> {
    guarded(|| {
        let mut sequence = taps.map_or_else(
            || MaxLenSequence::new(bits),
            |taps| MaxLenSequence::with_taps(bits, &taps),
        )?;
        state.map(|state| sequence.set_state(state)).transpose()?;
        Ok((Array::new(sequence.next_block(&device.0, len)?), sequence.state()))
    })
}

#[pyclass(module = "vsip._core")]
struct Oscillator(signal::Oscillator);

#[pymethods]
impl Oscillator {
    #[new]
    fn new(frequency: f64, rate: f64) -> PyResult<Self> {
        guarded(|| signal::Oscillator::new(frequency, rate)).map(Self)
    }

    fn retune(&mut self, frequency: f64, rate: f64) -> PyResult<()> {
        guarded(|| self.0.retune(frequency, rate))
    }

    fn next_block(&mut self, len: usize, dtype: Type, device: Place) -> PyResult<Array> {
        guarded(|| self.0.next_block(&device.0, dtype.0.real(), len)).map(Array::new)
    }
}
