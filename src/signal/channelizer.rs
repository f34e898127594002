//! The polyphase channelizer.

use std::f64::consts::TAU;
use std::ops::Range;

use ndarray::{IxDyn, s};
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::layout::check_axis;
use vsip_core::op::Op;
use vsip_core::primitive::Transform;

use crate::{Array, HasAxes, Pad, Promote, Result, Sample, Vector};

/// Splits the last axis into `[steps, channels]`, with one step for every `channels` samples. Channel `k` is the
/// band at `k / channels` cycles per sample, moved to zero, filtered by `taps` and decimated:
/// `y[t, k]` is the sum over `n` of `taps[n] * x[t * channels - n] * exp(2πj k n / channels)`.
///
/// Samples before the first are 0. The branches' sums are fused into the transform's kernel.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Band, Oscillator, Window, channelize, firwin};
/// let taps = firwin::<f32>(8 * 16, Band::LowPass(0.5 / 16.0), Window::Kaiser(8.0), 1.0)?;
/// let tone = Oscillator::new(3.0, 16.0)?.next_block::<f32>(1600);
/// let channels = channelize(&tone, &taps, 16)?;
/// assert_eq!(channels.row(99).norm().argmax().get()?, 3);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn channelize<S, T, D>(
    signal: &Array<S, D>,
    taps: &Vector<T>,
    channels: usize,
) -> Result<Array<S::Complex, D::Larger>>
where
    S: Sample + Promote<T, Output: Sample>,
    T: Sample,
    D: HasAxes,
{
    if taps.is_empty() || !(1..=1 << 30).contains(&channels) {
        fail!(
            InvalidArgument,
            "a channelizer needs taps and from 1 to 2^30 channels, not {} and {channels}",
            taps.len()
        );
    }
    let (last, span) = (signal.last_axis(), taps.len().next_multiple_of(channels));
    check_axis(signal.shape(), last.0)?;
    // With the taps backwards, both they and the samples are read in the order of memory.
    let (missing, taps) = (span - taps.len(), taps.slice(s![..;-1]));
    let taps = if signal.is_empty() { taps } else { taps.evaluated()? };
    let padded = signal.try_pad(last, (span - 1, 0), Pad::Constant(S::default()))?.into_dyn();
    let spans = padded.try_frames(span, channels)?;
    let axis = spans.last_axis();
    let product = |branches: Range<usize>| -> Result<Array<S::Output, IxDyn>> {
        let own = taps.slice(s![branches.start - missing..branches.end - missing]);
        spans.slice_axis(axis, branches).try_mul(own)
    };
    // A missing tap is no term, even for a sample that is not finite.
    let oldest = product(missing..channels)?.try_pad(
        axis,
        (missing, 0),
        Pad::Constant(Default::default()),
    )?;
    let mut later =
        (channels..span).step_by(channels).map(|first| product(first..first + channels));
    let sums = later.try_fold(oldest, |sum, term| term.map(|term| sum + term))?;
    // Branch `j` has the delays that are `-1 - j` round the channels: a forward transform, one sample late.
    let spectra = sums.node.transform(Transform::Forward, axis.0, channels)?;
    let turns = signal.device().scope(|| Vector::ramp(0.0, -TAU / channels as f64, channels));
    Node::apply(Op::Mul, [spectra, turns.expj().node.cast(S::DTYPE.complex())]).map(Array::wrap)
}
