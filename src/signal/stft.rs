//! The short-time Fourier transform, its inverse, and the power estimates made from it.

use std::sync::Arc;

use ndarray::{Axis, Dimension, IxDyn};
use vsip_core::fail;
use vsip_core::memory::collect;

use super::band::check_sample_rate;
use super::{number, one_sided_gain, rounded, widened};
use crate::{Array, ComplexPart, DType, HasAxes, Pad, Promote, Result, Sample, Vector};

/// A window and a hop, which cut the last axis of a signal into `[frames, bins]`.
///
/// [`forward`](Self::forward) pads the ends with zeros, as SciPy's `stft` does, so that [`inverse`](Self::inverse) gives
/// back every sample. Frame `k` is then centred on sample `k * hop`. The centre of a lopsided window, such as one with
/// zeros after it, is where half of its energy has passed. Power estimates take only the frames that lie
/// within the signal. Nothing is detrended. Padding, framing and windowing are fused into the transform's kernel.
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
#[derive(Clone, Debug)]
pub struct Stft<F: ComplexPart> {
    window: Vector<F>,
    /// The window times `scale`, a power of two that brings its peak near 1, so that its squares stay in range.
    unit: Vector<F>,
    scale: f64,
    /// The squares of `unit`.
    squares: Arc<[f64]>,
    /// The place in a frame of the sample that it is centred on.
    centre: usize,
    hop: usize,
    is_padded: bool,
}

impl<F: ComplexPart> Stft<F> {
    /// Frames of the window's length, every `hop` samples. It reads the window.
    pub fn new(window: &Vector<F>, hop: usize) -> Result<Self> {
        if window.is_empty() || hop == 0 {
            fail!(
                InvalidArgument,
                "frames need a length and a hop above 0, not {} and {hop}",
                window.len()
            );
        }
        window.eval()?;
        let mut values = collect(window.to_vec()?.into_iter().map(widened))?;
        let peak = values.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
        if peak == 0.0 || !values.iter().all(|value| value.is_finite()) {
            fail!(InvalidArgument, "a window must be finite, and not all zeros");
        }
        let limit = if F::DTYPE == DType::F32 { 120.0 } else { 1000.0 };
        let scale = 2_f64.powi(-peak.log2().round().clamp(-limit, limit) as i32);
        values.iter_mut().for_each(|value| *value *= scale);
        let unit = rounded(&values).map(|values| window.device().scope(|| Vector::from(values)))?;
        let squares: Arc<[f64]> = values.iter().map(|value| value * value).collect();
        let centre = centre(&squares);
        Ok(Self { window: window.clone(), unit, scale, squares, centre, hop, is_padded: true })
    }

    /// The same with no padding, as for the blocks of a stream. The first frame starts at the first sample, and
    /// samples that do not fill a last one are left out. The inverse then loses the samples at each end where the
    /// window is about 0, and near them it magnifies any change to the spectra.
    #[must_use]
    pub fn unpadded(self) -> Self {
        Self { is_padded: false, ..self }
    }

    /// The unscaled [`fft`](Array::fft) of each windowed frame.
    pub fn forward<T, D: HasAxes>(
        &self,
        signal: &Array<T, D>,
    ) -> Result<Array<T::Complex, D::Larger>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        self.windowed(&self.padded(signal)?, &self.window)?.try_fft()?.into_dimensionality()
    }

    /// The unscaled [`rfft`](Array::rfft) of each windowed frame.
    pub fn forward_real<D: HasAxes>(
        &self,
        signal: &Array<F, D>,
    ) -> Result<Array<F::Complex, D::Larger>> {
        self.windowed(&self.padded(signal)?, &self.window)?.try_rfft()?.into_dimensionality()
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
        let (frames, scale) = (
            self.windowed(signal, &self.unit)?,
            1.0 / (sample_rate * self.squares.iter().sum::<f64>()),
        );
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

    /// With zeros that fill the first frame and the last.
    fn padded<T: Sample, D: HasAxes>(&self, signal: &Array<T, D>) -> Result<Array<T, D>> {
        let (frame, axis) = (self.window.len(), signal.last_axis());
        let Some(&len) = signal.shape().last().filter(|_| self.is_padded) else {
            return Ok(signal.clone());
        };
        let last_start =
            len.saturating_sub(frame % 2).checked_next_multiple_of(self.hop).unwrap_or(usize::MAX);
        let after = last_start.saturating_add(frame) - self.centre - len;
        signal.try_pad(axis, (self.centre, after), Pad::Constant(T::default()))
    }

    fn windowed<T, D: Dimension>(
        &self,
        signal: &Array<T, D>,
        window: &Vector<F>,
    ) -> Result<Array<T, IxDyn>>
    where
        T: Sample + Promote<F, Output = T>,
    {
        signal.clone().into_dyn().try_frames(window.len(), self.hop)?.try_mul(window)
    }

    /// Fails if the frames give some sample so little weight that rounding would swamp it.
    fn check_coverage(&self) -> Result<()> {
        let (squares, hop, centre) = (&self.squares, self.hop, self.centre);
        let at = |place: Option<usize>| {
            place.and_then(|place| squares.get(place)).copied().unwrap_or(0.0)
        };
        // With padding, the samples at the ends can count only on the frames that are centred on either side.
        let weight = |place: usize| match self.is_padded {
            true => at(Some(centre + place)) + at((centre + place).checked_sub(hop)),
            false => squares.iter().skip(place).step_by(hop).sum(),
        };
        // Errors grow by the root of this.
        let share = if F::DTYPE == DType::F32 { 1e-4 } else { 1e-10 };
        let least = share * squares.iter().copied().fold(0.0, f64::max);
        if hop > squares.len() || (0..hop).any(|place| weight(place) <= least) {
            fail!(
                InvalidArgument,
                "this window of {} with a hop of {hop} cannot be inverted, since it gives some samples almost \
                 no weight: take a shorter hop",
                squares.len()
            );
        }
        Ok(())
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
        // A lone frame with no padding is all ends, and has no neighbour to leave a gap to.
        if self.is_padded || frames.shape()[frames.ndim() - 2] > 1 {
            self.check_coverage()?;
        }
        let squares = self.unit.square().broadcast(&frames.shape()[frames.ndim() - 2..]);
        let weights = overlap_add(&squares, self.hop)?;
        let sums = overlap_add(&frames.try_mul(&self.unit * number::<F>(self.scale))?, self.hop)?;
        if !self.is_padded {
            // Only the ends can have so little weight.
            return sums.try_div(weights.gt(number::<F>(1e-10)).select(&weights, number::<F>(1.0)));
        }
        let (frame, axis) = (self.window.len(), sums.last_axis());
        let len = sums.shape()[axis.0] - frame + frame % 2;
        Ok(sums.try_div(weights)?.slice_axis(axis, self.centre..self.centre + len))
    }
}

/// The middle of a window with these `squares`, unless one side of that has under a quarter of the energy. The
/// samples at one end of a signal would then have little weight, so it is the median.
fn centre(squares: &[f64]) -> usize {
    let (total, middle) = (squares.iter().sum::<f64>(), squares.len() / 2);
    let sides = [&squares[..=middle], &squares[middle..]];
    if sides.iter().all(|side| side.iter().sum::<f64>() >= total / 4.0) {
        return middle;
    }
    let mut so_far = 0.0;
    let is_past_half = |square: &f64| {
        so_far += square;
        so_far >= total / 2.0
    };
    squares.iter().position(is_past_half).unwrap_or(middle)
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
