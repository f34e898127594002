//! Transforms and spectral estimates.

use pyo3::prelude::*;
use vsip_core::Complex;
use vsip_core::layout::element_count;
use vsip_core::operations::signal::{
    self, Average, DctType, LombScargle, MelScale, Norm, Scaling, Trend, TrigTransform,
};
use vsip_core::operations::{standard, transforms};
use vsip_core::primitive::Transform;

use crate::array::Array;
use crate::call::{build, compute, detached};
use crate::device::Place;
use crate::dtype::Type;
use crate::error::guarded;
use crate::names::Named;
use crate::operand::Value;

crate::exports!(transform, next_fast_len, trig_transform, czt, zoom_fft, lomb_scargle, mel_filters; Stft);

#[pyfunction]
fn transform(
    py: Python,
    x: &Array,
    kind: Named<Transform>,
    axis: isize,
    len: Option<usize>,
    norm: Option<Named<Norm>>,
) -> PyResult<Array> {
    let (axis, norm) = (x.axis(axis)?, norm.map_or(Norm::Backward, |norm| norm.0));
    compute(py, [x], |[x]| standard::transform(&x, kind.0, axis, len, norm))
}

#[pyfunction]
fn next_fast_len(len: usize, is_real: bool) -> PyResult<usize> {
    let primes: &[usize] = if is_real { &[3, 5] } else { &[3, 5, 7, 11] };
    guarded(|| Ok(transforms::next_smooth_len(element_count(&[len])?, primes)))
}

#[pyfunction]
fn trig_transform(
    py: Python,
    x: &Array,
    axes: Vec<usize>,
    kind: Named<DctType>,
    norm: Named<Norm>,
    is_sine: bool,
    is_inverse: bool,
) -> PyResult<Array> {
    let forward = TrigTransform { is_sine, kind: kind.0, norm: norm.0 };
    compute(py, [x], |[x]| if is_inverse { forward.inverse() } else { forward }.apply(&x, &axes))
}

#[pyfunction]
fn czt(
    py: Python,
    x: &Array,
    axis: usize,
    count: usize,
    ratio: Complex<f64>,
    start: Complex<f64>,
) -> PyResult<Array> {
    compute(py, [x], |[x]| signal::czt(&x, axis, count, ratio, start))
}

#[pyfunction]
fn zoom_fft(
    py: Python,
    x: &Array,
    axis: usize,
    count: usize,
    band: (f64, f64),
    rate: f64,
) -> PyResult<Array> {
    compute(py, [x], |[x]| signal::zoom_fft(&x, axis, count, band.0..band.1, rate))
}

/// `result` is "power", "normalize" or "amplitude".
#[pyfunction]
fn lomb_scargle(
    py: Python,
    times: Value,
    samples: Value,
    frequencies: Value,
    weights: Option<Value>,
    has_floating_mean: bool,
    result: &str,
) -> PyResult<Array> {
    build(py, || {
        let mut fit = LombScargle::new(&times.0, &frequencies.0)?;
        if let Some(weights) = weights {
            fit = fit.with_weights(&weights.0)?;
        }
        let fit = if has_floating_mean { fit.with_floating_mean() } else { fit };
        match result {
            "power" => fit.power(&samples.0),
            "normalize" => fit.normalized(&samples.0),
            "amplitude" => fit.amplitudes(&samples.0),
            _ => vsip_core::fail!(
                InvalidArgument,
                "normalize must be 'power', 'normalize' or 'amplitude', not '{result}'"
            ),
        }
    })
}

#[pyfunction]
fn mel_filters(
    count: usize,
    fft_len: usize,
    band: (f64, f64),
    scale: Named<MelScale>,
    rate: f64,
    dtype: Type,
    device: Place,
) -> PyResult<Array> {
    guarded(|| {
        signal::mel_filters(&device.0, dtype.0, count, fft_len, band.0..band.1, scale.0, rate)
    })
    .map(Array::new)
}

/// Cuts the last axis into `[frames, bins]`.
#[pyclass(frozen, module = "vsip._core")]
struct Stft(signal::Stft);

#[pymethods]
impl Stft {
    #[new]
    fn new(
        py: Python,
        window: Value,
        hop: usize,
        fft_len: usize,
        trend: Option<Named<Trend>>,
    ) -> PyResult<Self> {
        let stft =
            detached(py, || signal::Stft::new(&window.0, hop)?.unpadded().with_fft_len(fft_len))?;
        Ok(Self(match trend {
            Some(trend) => stft.detrended(trend.0),
            None => stft,
        }))
    }

    /// One-sided if `x` is real.
    fn forward(&self, py: Python, x: &Array) -> PyResult<Array> {
        compute(py, [x], |[x]| {
            if x.dtype().is_complex() { self.0.forward(&x) } else { self.0.forward_real(&x) }
        })
    }

    fn inverse(&self, py: Python, spectra: &Array, is_real: bool) -> PyResult<Array> {
        compute(
            py,
            [spectra],
            |[z]| if is_real { self.0.inverse_real(&z) } else { self.0.inverse(&z) },
        )
    }

    fn spectrogram(
        &self,
        py: Python,
        x: &Array,
        rate: f64,
        scaling: Named<Scaling>,
    ) -> PyResult<Array> {
        compute(py, [x], |[x]| self.0.clone().with_scaling(scaling.0).spectrogram(&x, rate))
    }

    /// The cross spectrum, or without `y` the power spectrum.
    fn welch(
        &self,
        py: Python,
        x: &Array,
        y: Option<&Array>,
        rate: f64,
        scaling: Named<Scaling>,
        average: Named<Average>,
    ) -> PyResult<Array> {
        let stft = self.0.clone().with_scaling(scaling.0).with_average(average.0);
        match y {
            Some(y) => compute(py, [x, y], |[x, y]| stft.csd(&x, &y, rate)),
            None => compute(py, [x], |[x]| stft.welch(&x, rate)),
        }
    }

    fn coherence(&self, py: Python, x: &Array, y: &Array) -> PyResult<Array> {
        compute(py, [x, y], |[x, y]| self.0.coherence(&x, &y))
    }
}
