//! Power and cross spectra, from the frames that lie within a signal.

use super::Stft;
use crate::graph::Node;
use crate::layout::{broadcast_shapes, check_axis};
use crate::op::Op;
use crate::operations::expressions::{conj, div, last_axis, mul, unary};
use crate::operations::signal::axes::{scaled, weighted};
use crate::operations::signal::band::check_sample_rate;
use crate::operations::signal::detrend::{Trend, detrend};
use crate::operations::signal::frequencies::one_sided_gain;
use crate::operations::types::check_type;
use crate::operations::{Reduction, transforms};
use crate::primitive::Transform;
use crate::{Result, fail};

/// The unit of a power estimate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scaling {
    /// Power per unit of the sample rate, as for noise.
    #[default]
    Density,
    /// Power, so that a tone's peak is its mean square.
    Spectrum,
}

/// How the estimates of the frames become one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Average {
    /// Their mean.
    #[default]
    Mean,
    /// Their median, corrected for its bias on Gaussian noise. It ignores bursts.
    Median,
}

impl Stft {
    /// The same, with power estimates in this unit.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// The same, with frames averaged in this way.
    #[must_use]
    pub fn with_average(self, average: Average) -> Self {
        Self { average, ..self }
    }

    /// The power of each frame that lies within the signal. That of a real signal is one-sided.
    pub fn spectrogram(&self, signal: &Node, sample_rate: f64) -> Result<Node> {
        let powers = unary(Op::NormSqr, &self.unit_spectra(signal)?)?;
        self.in_units(&powers, signal, sample_rate)
    }

    /// The average of the [`spectrogram`](Self::spectrogram)'s frames.
    pub fn welch(&self, signal: &Node, sample_rate: f64) -> Result<Node> {
        self.averaged(&self.spectrogram(signal, sample_rate)?, signal, self.average)
    }

    /// Like [`welch`](Self::welch), for the conjugate of the spectrum of `x` times that of `y`.
    pub fn csd(&self, x: &Node, y: &Node, sample_rate: f64) -> Result<Node> {
        let [of_x, of_y] = self.both_spectra(x, y)?;
        let products = self.in_units(&mul(&conj(&of_x)?, &of_y)?, x, sample_rate)?;
        self.averaged(&products, x, self.average)
    }

    /// The magnitude-squared coherence. It takes means, since only those keep it within 1.
    pub fn coherence(&self, x: &Node, y: &Node) -> Result<Node> {
        let [of_x, of_y] = self.both_spectra(x, y)?;
        let mean = |frames: Node| self.averaged(&frames, x, Average::Mean);
        let cross = unary(Op::Norm, &mean(mul(&conj(&of_x)?, &of_y)?)?)?;
        // The square of a power might leave the range of `f32`.
        let share = |spectra: &Node| div(&cross, &mean(unary(Op::NormSqr, spectra)?)?);
        mul(&share(&of_x)?, &share(&of_y)?)
    }

    fn unit_spectra(&self, signal: &Node) -> Result<Node> {
        self.spectra(signal, &self.unit, transform_for(signal))
    }

    fn both_spectra(&self, x: &Node, y: &Node) -> Result<[Node; 2]> {
        check_type(y.dtype(), x.dtype(), "the second signal")?;
        let (left, right) = (x.shape(), y.shape());
        if left.last() != right.last() || broadcast_shapes(left, right).is_err() {
            fail!(
                Shape,
                "shapes {left:?} and {right:?} need one length, and channels that broadcast"
            );
        }
        Ok([self.unit_spectra(x)?, self.unit_spectra(y)?])
    }

    fn in_units(&self, products: &Node, signal: &Node, sample_rate: f64) -> Result<Node> {
        check_sample_rate(sample_rate)?;
        let scale = match self.scaling {
            Scaling::Density => 1.0 / (sample_rate * self.squares.iter().sum::<f64>()),
            Scaling::Spectrum if self.sum == 0.0 => {
                fail!(InvalidArgument, "a window that sums to 0 has no `Scaling::Spectrum`")
            }
            Scaling::Spectrum => self.sum.powi(-2),
        };
        with_gain(products, last_axis(products), signal, self.fft_len, scale)
    }

    fn averaged(&self, frames: &Node, signal: &Node, average: Average) -> Result<Node> {
        let axis = last_axis(frames) - 1;
        let (count, len) = (frames.shape()[axis], self.window.len());
        if count == 0 {
            fail!(Shape, "shape {:?} is too short for one frame of {len}", signal.shape());
        }
        if average == Average::Mean {
            return frames.reduce(Reduction::Mean, Some(axis));
        }
        let part = |op: Op| unary(op, frames)?.median(axis);
        let medians = match frames.dtype().is_complex() {
            true => Node::apply(Op::MakeComplex, [part(Op::Re)?, part(Op::Im)?])?,
            false => frames.median(axis)?,
        };
        scaled(&medians, 1.0 / median_bias(count))
    }
}

/// The power spectral density of all of `axis`, less its mean and with no window.
pub fn periodogram(signal: &Node, axis: usize, sample_rate: f64) -> Result<Node> {
    check_sample_rate(sample_rate)?;
    check_axis(signal.shape(), axis)?;
    if signal.shape()[axis] == 0 {
        fail!(Shape, "a periodogram needs at least one sample");
    }
    let (len, centred) = (signal.shape()[axis], detrend(signal, axis, Trend::Constant)?);
    let powers =
        unary(Op::NormSqr, &transforms::along(&centred, transform_for(signal), axis, None)?)?;
    with_gain(&powers, axis, signal, len, 1.0 / (sample_rate * len as f64))
}

fn transform_for(signal: &Node) -> Transform {
    if signal.dtype().is_complex() { Transform::Forward } else { Transform::RealForward }
}

/// Scales the bins of transforms of `len`. Those of a real `signal` also get the power of their mirror images.
fn with_gain(bins: &Node, axis: usize, signal: &Node, len: usize, scale: f64) -> Result<Node> {
    match signal.dtype().is_complex() {
        true => scaled(bins, scale),
        false => {
            weighted(bins, axis, &one_sided_gain(signal.context(), signal.dtype(), len, scale)?)
        }
    }
}

/// The expected median of `count` exponential variables of mean 1, or of one fewer if that is even.
fn median_bias(count: usize) -> f64 {
    let odd = count - 1 + count % 2;
    // Past this many terms, the sum's asymptotic form is exact to rounding.
    if odd > 1 << 14 {
        let next = (odd + 1) as f64;
        return std::f64::consts::LN_2 + 0.5 / next + 0.25 / (next * next);
    }
    (odd.div_ceil(2)..=odd).map(|rank| 1.0 / rank as f64).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_bias_of_many_frames_is_the_alternating_harmonic_sum() {
        let sum: f64 = (1..=20_001).rev().map(|k| f64::from(k % 2 * 2 - 1) / f64::from(k)).sum();
        assert!((super::median_bias(20_001) - sum).abs() < 1e-14);
    }
}
