//! The analytic signal.

use super::frequencies::one_sided_gain;
use crate::Result;
use crate::graph::Node;
use crate::operations::expressions::{last_axis, mul, zero_pad};
use crate::operations::transforms::over_last_axes;
use crate::operations::types::Class;
use crate::primitive::Transform;

/// The analytic signal along the last axis: its real part is `signal`, and its imaginary part the Hilbert transform.
pub fn hilbert(signal: &Node) -> Result<Node> {
    Class::ComplexPart.check(signal.dtype(), "the samples of a Hilbert transform")?;
    let spectrum = over_last_axes(signal, Transform::Forward, 1)?;
    let len = signal.shape()[last_axis(signal)];
    let gain = one_sided_gain(signal.context(), signal.dtype(), len, 1.0)?;
    let gain = zero_pad(&gain, 0, (0, len - gain.len()))?;
    over_last_axes(&mul(&spectrum, &gain)?, Transform::Inverse, 1)
}
