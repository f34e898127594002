//! The short-time Fourier transform, its inverse, and the power estimates made from it.

use std::fmt;
use std::marker::PhantomData;

use ndarray::DimMax;
use vsip_core::operations::signal;

use super::{Average, Scaling, Trend};
use crate::{Array, Axis, ComplexPart, HasAxes, Promote, Result, Sample, Vector};

/// A window and a hop, which cut the last axis of a signal into `[frames, bins]`.
///
/// [`forward`](Self::forward) pads the ends with zeros, as SciPy's `stft` does, so that [`inverse`](Self::inverse) gives
/// back every sample. Frame `k` is then centred on sample `k * hop`. The centre of a lopsided window, such as one with
/// zeros after it, is where half of its energy has passed. Power estimates take only the frames that lie
/// within the signal. Nothing is [detrended](Self::detrended) unless you ask. Padding, framing and windowing are fused into the transform's kernel.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Stft, Window};
/// let stft = Stft::new(&Window::Hann.periodic::<f32>(64)?, 32)?;
/// let tone = Vector::ramp(0.0_f32, std::f32::consts::TAU / 8.0, 1024).sin();
/// let again = stft.inverse_real(&stft.forward_real(&tone)?)?;
/// assert!((again - &tone).abs().max().get()? < 1e-5);
/// assert_eq!(stft.spectrogram(&tone, 8000.0)?.shape(), [31, 33]);
/// assert_eq!(stft.welch(&tone, 8000.0)?.argmax().get()?, 64 / 8);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Stft<F: ComplexPart>(signal::Stft, PhantomData<F>);

impl<F: ComplexPart> Stft<F> {
    /// Frames of the window's length, every `hop` samples. It reads the window.
    pub fn new(window: &Vector<F>, hop: usize) -> Result<Self> {
        Ok(Self(signal::Stft::new(&window.node, hop)?, PhantomData))
    }

    /// The same with no padding, as for the blocks of a stream. The first frame starts at the first sample, and
    /// samples that do not fill a last one are left out. The inverse then loses the samples at each end where the
    /// window is about 0, and near them it magnifies any change to the spectra.
    #[must_use]
    pub fn unpadded(self) -> Self {
        Self(self.0.unpadded(), PhantomData)
    }

    /// The same, with `trend` taken out of each frame before the window. SciPy's estimates take out
    /// [`Trend::Constant`] by default. The inverse does not put it back.
    #[must_use]
    pub fn detrended(self, trend: Trend) -> Self {
        Self(self.0.detrended(trend), PhantomData)
    }

    /// The same, with zeros after each windowed frame up to `len`, which is SciPy's `nfft`.
    pub fn with_fft_len(self, len: usize) -> Result<Self> {
        Ok(Self(self.0.with_fft_len(len)?, PhantomData))
    }

    /// The same, with power estimates in another unit than a density.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self(self.0.with_scaling(scaling), PhantomData)
    }

    /// The same, with another average than the mean in [`welch`](Self::welch) and [`csd`](Self::csd).
    #[must_use]
    pub fn with_average(self, average: Average) -> Self {
        Self(self.0.with_average(average), PhantomData)
    }

    /// The unscaled [`fft`](Array::fft) of each windowed frame.
    pub fn forward<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
    ) -> Result<Array<T::Complex, D::Larger>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        self.0.forward(&signal.node).map(Array::wrap)
    }

    /// The unscaled [`rfft`](Array::rfft) of each windowed frame.
    pub fn forward_real<D: HasAxes>(
        &self,
        signal: &Array<F, D>,
    ) -> Result<Array<F::Complex, D::Larger>> {
        self.0.forward_real(&signal.node).map(Array::wrap)
    }

    /// The signal whose [`forward`](Self::forward) transform is nearest to `spectra`: the windowed frames are
    /// overlapped and added, and divided by the window's squares added likewise.
    ///
    /// It starts at the signal's first sample, and runs on to the centre of the last frame, which is less than a hop
    /// past the signal's end. It is an error if the window and the hop leave some samples with almost no weight.
    pub fn inverse<D: HasAxes>(
        &self,
        spectra: &Array<F::Complex, D>,
    ) -> Result<Array<F::Complex, D::Smaller>>
    where
        F::Complex: Promote<F, Output = F::Complex>,
    {
        self.0.inverse(&spectra.node).map(Array::wrap)
    }

    /// The like of [`inverse`](Self::inverse), for [`forward_real`](Self::forward_real).
    pub fn inverse_real<D: HasAxes>(
        &self,
        spectra: &Array<F::Complex, D>,
    ) -> Result<Array<F, D::Smaller>> {
        self.0.inverse_real(&spectra.node).map(Array::wrap)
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
        self.0.spectrogram(&signal.node, sample_rate).map(Array::wrap)
    }

    /// Welch's estimate of the power spectral density: the average of the [`spectrogram`](Self::spectrogram)'s frames.
    pub fn welch<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
        sample_rate: f64,
    ) -> Result<Array<F, D>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        self.0.welch(&signal.node, sample_rate).map(Array::wrap)
    }

    /// The cross spectral density: [`welch`](Self::welch) with the conjugate of the spectrum of `x` times that of `y`.
    /// They have one length, and their channels broadcast.
    pub fn csd<T, D, E>(
        &self,
        x: &Array<T, D>,
        y: &Array<T, E>,
        sample_rate: f64,
    ) -> Result<Array<T::Complex, <D as DimMax<E>>::Output>>
    where
        T: Sample + Promote<F, Output = T>,
        D: HasAxes + DimMax<E>,
        E: HasAxes,
    {
        self.0.csd(&x.node, &y.node, sample_rate).map(Array::wrap)
    }

    /// The magnitude-squared coherence, from 0 to 1: the share of the power of `y` that a filter on `x` explains.
    /// It always takes means, and is NaN where either has no power.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::signal::{Random, Stft, Window};
    /// let x: Vector<f32> = Random::new(1).normal(2048);
    /// let stft = Stft::new(&Window::Hann.periodic::<f32>(64)?, 32)?;
    /// assert!(stft.coherence(&x, &(&x * -3.0))?.min().get()? > 0.999);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn coherence<T, D, E>(
        &self,
        x: &Array<T, D>,
        y: &Array<T, E>,
    ) -> Result<Array<F, <D as DimMax<E>>::Output>>
    where
        T: Sample + Promote<F, Output = T>,
        D: HasAxes + DimMax<E>,
        E: HasAxes,
    {
        self.0.coherence(&x.node, &y.node).map(Array::wrap)
    }
}

/// The power spectral density of all of `axis`, less its mean and with no window, as SciPy's `periodogram` by default.
/// That of a real signal is one-sided. For other choices, take [`Stft::welch`] with a window as long as the signal.
pub fn periodogram<T: Sample, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    sample_rate: f64,
) -> Result<Array<T::Real, D>> {
    signal::periodogram(&signal.node, axis.0, sample_rate).map(Array::wrap)
}

impl<F: ComplexPart> fmt::Debug for Stft<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
