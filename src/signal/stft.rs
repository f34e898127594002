//! The short-time Fourier transform, its inverse, and the power estimates made from it.

use ndarray::{Axis, Dimension, IxDyn};
use vsip_core::fail;

use super::band::check_sample_rate;
use super::{number, one_sided_gain};
use crate::{Array, ComplexPart, HasAxes, Pad, Promote, Result, Sample, Vector};

/// A window and a hop, which cut the last axis of a signal into `[frames, bins]`.
///
/// The first frame starts at the first sample, and samples that do not fill a last one are left out: pad the
/// signal to have it otherwise. Nothing is detrended. Framing and windowing are fused into the transform's kernel.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Stft, Window};
/// let stft = Stft::new(&Window::Hann.periodic::<f32>(64)?, 32)?;
/// let tone = Vector::ramp(0.0_f32, std::f32::consts::TAU / 8.0, 1024).sin();
/// assert_eq!(stft.spectrogram(&tone, 8000.0)?.shape(), [31, 33]);
/// assert_eq!(stft.welch(&tone, 8000.0)?.argmax().get()?, 64 / 8);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Stft<F: ComplexPart> {
    window: Vector<F>,
    hop: usize,
    /// The sum of the window's squares.
    energy: f64,
}

impl<F: ComplexPart> Stft<F> {
    /// Frames of the window's length, every `hop` samples. It evaluates the window.
    pub fn new(window: &Vector<F>, hop: usize) -> Result<Self> {
        if window.is_empty() || hop == 0 {
            fail!(
                InvalidArgument,
                "frames need a length and a hop above 0, not {} and {hop}",
                window.len()
            );
        }
        window.eval()?;
        let energy = window.cast::<f64>().square().sum().get()?;
        Ok(Self { window: window.clone(), hop, energy })
    }

    /// The unscaled [`fft`](Array::fft) of each windowed frame.
    pub fn forward<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
    ) -> Result<Array<T::Complex, D::Larger>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        self.windowed(signal)?.try_fft()?.into_dimensionality()
    }

    /// The unscaled [`rfft`](Array::rfft) of each windowed frame.
    pub fn forward_real<D: HasAxes>(
        &self,
        signal: &Array<F, D>,
    ) -> Result<Array<F::Complex, D::Larger>> {
        self.windowed(signal)?.try_rfft()?.into_dimensionality()
    }

    /// The signal whose [`forward`](Self::forward) transform is nearest to `spectra`: the windowed frames are
    /// overlapped and added, and divided by the window's squares added likewise, wherever those exceed 1e-10.
    pub fn inverse<D: HasAxes>(
        &self,
        spectra: &Array<F::Complex, D>,
    ) -> Result<Array<F::Complex, D::Smaller>>
    where
        F::Complex: Promote<F, Output = F::Complex>,
    {
        self.check_spectra(spectra.shape(), self.window.len())?;
        self.resynthesise(spectra.try_ifft()?.into_dyn())?.into_dimensionality()
    }

    /// The like of [`inverse`](Self::inverse), for [`forward_real`](Self::forward_real).
    pub fn inverse_real<D: HasAxes>(
        &self,
        spectra: &Array<F::Complex, D>,
    ) -> Result<Array<F, D::Smaller>> {
        self.check_spectra(spectra.shape(), self.window.len() / 2 + 1)?;
        let frames = Array::<F, IxDyn>::wrap(spectra.try_irfft(self.window.len())?.node);
        self.resynthesise(frames)?.into_dimensionality()
    }

    /// The power spectral density of each frame, per unit of `sample_rate`. As in SciPy, a real signal has
    /// `n / 2 + 1` bins that hold the power of both sides, and a complex one has all `n`.
    pub fn spectrogram<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
        sample_rate: f64,
    ) -> Result<Array<F, D::Larger>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        check_sample_rate(sample_rate)?;
        let (frames, scale) = (self.windowed(signal)?, 1.0 / (sample_rate * self.energy));
        if T::DTYPE.is_complex() {
            let power = Array::<F, IxDyn>::wrap(frames.try_fft()?.norm_sqr().node);
            return (power * number::<F>(scale)).into_dimensionality();
        }
        let power = Array::<F, IxDyn>::wrap(
            Array::<F, IxDyn>::wrap(frames.node).try_rfft()?.norm_sqr().node,
        );
        (power * one_sided_gain::<F>(self.window.len(), scale, &signal.device()))
            .into_dimensionality()
    }

    /// Welch's estimate of the power spectral density: the mean of the [`spectrogram`](Self::spectrogram)'s frames.
    pub fn welch<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
        sample_rate: f64,
    ) -> Result<Array<F, D>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        let (densities, frames) =
            (self.spectrogram(signal, sample_rate)?.into_dyn(), signal.ndim() - 1);
        if densities.shape()[frames] == 0 {
            fail!(
                Shape,
                "shape {:?} is too short for one frame of {}",
                signal.shape(),
                self.window.len()
            );
        }
        densities.mean_axis(Axis(frames)).into_dimensionality()
    }

    fn windowed<T, D: Dimension>(&self, signal: &Array<T, D>) -> Result<Array<T, IxDyn>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        signal.clone().into_dyn().try_frames(self.window.len(), self.hop)?.try_mul(&self.window)
    }

    fn check_spectra(&self, shape: &[usize], bins: usize) -> Result<()> {
        if !matches!(shape, &[.., 1..=usize::MAX, last] if last == bins) {
            fail!(Shape, "shape {shape:?} does not end in one or more frames of {bins} bins");
        }
        Ok(())
    }

    fn resynthesise<T>(&self, frames: Array<T, IxDyn>) -> Result<Array<T, IxDyn>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        let squares = self.window.square().broadcast(&frames.shape()[frames.ndim() - 2..]);
        let weights = overlap_add(&squares, self.hop)?;
        let divisors = weights.gt(number::<F>(1e-10)).select(&weights, number::<F>(1.0));
        overlap_add(&frames.try_mul(&self.window)?, self.hop)?.try_div(divisors)
    }
}

/// Adds the frames of `[.., count, len]`, each `hop` later than the one before.
fn overlap_add<T: Sample>(frames: &Array<T, IxDyn>, hop: usize) -> Result<Array<T, IxDyn>> {
    let &[ref batch @ .., count, len] = frames.shape() else {
        unreachable!("frames have two axes")
    };
    // The gap after a lone frame is no part of the result, however long it is.
    let hop = if count == 1 { len } else { hop };
    let (axis, zeros, layers) = (batch.len(), Pad::Constant(T::default()), len.div_ceil(hop));
    let shape = |inner: &[usize]| [batch, inner].concat();
    // Layer `k` has piece `k` of every frame, end to end, and belongs `k` hops late.
    let pieces = frames.try_pad(Axis(axis + 1), (0, layers * hop - len), zeros)?;
    let order: Vec<usize> = (0..axis).chain([axis + 1, axis, axis + 2]).collect();
    let stacked = pieces
        .reshape(shape(&[count, layers, hop]))
        .permute(order)
        .reshape(shape(&[layers, count * hop]));
    // Rows that are read one hop short each start one hop later than the last.
    let padded = stacked.try_pad(Axis(axis + 1), (0, layers * hop), zeros)?;
    let row = (count + layers - 1) * hop;
    let skewed =
        padded.reshape(shape(&[layers * (row + hop)])).slice_axis(Axis(axis), ..layers * row);
    let total = skewed.reshape(shape(&[layers, row])).sum_axis(Axis(axis));
    Ok(total.slice_axis(Axis(axis), ..(count - 1) * hop + len))
}
