//! The polyphase channelizer.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::operations::expressions::{add, last_axis, mul, slice, unary, zero_pad};
use crate::operations::types::{Class, check_rank, promote};
use crate::primitive::Transform;
use crate::{Literal, Result, fail};

/// Splits the last axis into `[steps, channels]`. Channel `k` is the band at `k / channels` cycles per sample, moved
/// to zero, filtered by `taps` and decimated.
pub fn channelize(signal: &Node, taps: &Node, channels: usize) -> Result<Node> {
    Class::Sample.check(promote(signal.dtype(), taps.dtype())?, "the samples of a channelizer")?;
    check_rank(taps.shape(), 1)?;
    if taps.is_empty() || !(1..=1 << 30).contains(&channels) {
        fail!(
            InvalidArgument,
            "a channelizer needs taps and from 1 to 2^30 channels, not {} and {channels}",
            taps.len()
        );
    }
    let (last, span) = (last_axis(signal), taps.len().next_multiple_of(channels));
    check_axis(signal.shape(), last)?;
    // With the taps backwards, both they and the samples are read in the order of memory.
    let (missing, taps) = (span - taps.len(), taps.reversed()?);
    if !signal.is_empty() {
        crate::run::evaluate(&[&taps])?;
    }
    let spans = zero_pad(signal, last, (span - 1, 0))?
        .view(|layout| layout.frames(last, span, channels))?;
    let axis = last + 1;
    let product = |branches: Range<usize>| {
        let own = slice(&taps, 0, branches.start - missing..branches.end - missing)?;
        mul(&slice(&spans, axis, branches)?, &own)
    };
    // A missing tap is no term, even for a sample that is not finite.
    let mut sums = zero_pad(&product(missing..channels)?, axis, (missing, 0))?;
    for first in (channels..span).step_by(channels) {
        sums = add(&sums, &product(first..first + channels)?)?;
    }
    // Branch `j` has the delays that are `-1 - j` round the channels: a forward transform, one sample late.
    let spectra = sums.transform(Transform::Forward, axis, channels)?;
    let [start, step] = [0.0, -TAU / channels as f64].map(Literal::new);
    let phases = Node::ramp(signal.context(), start, step, channels)?;
    mul(&spectra, &unary(Op::Expj, &phases)?.cast(spectra.dtype()))
}
