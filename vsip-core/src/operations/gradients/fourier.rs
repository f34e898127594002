//! The adjoint of a Fourier transform, which is the opposite transform.

use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{mul, number, ramp, select, with_index};
use crate::primitive::{Fft, Transform};
use crate::{DType, Literal, Result};

pub(super) fn transform(fft: Fft, g: &Node) -> Result<Node> {
    let (split, len) = (fft.split, fft.split.len);
    let g = g.reshape(&[split.outer, fft.transform.output_len(len), split.inner])?;
    // All but the real bins of a half spectrum stand for two of the whole.
    let weighted = |bins: &Node, weight: f64| {
        let doubled = with_index(Op::Mul, &ramp(bins, DType::U64, len / 2 + 1)?, 2)?;
        let at_end = |end| with_index(Op::Eq, &doubled, end);
        let is_real =
            Node::apply(Op::Or, [at_end(0)?, at_end(len)?])?.reshape(&[len / 2 + 1, 1])?;
        let one = bins.scalar(Literal::from_f64(1.0, fft.dtype.real()));
        mul(bins, &select(&is_real, &one, &number(weight, &one))?)
    };
    match fft.transform {
        Transform::Forward => g.transform(Transform::Inverse, 1, len),
        Transform::Inverse => g.transform(Transform::Forward, 1, len),
        Transform::RealForward => weighted(&g, 0.5)?.transform(Transform::RealInverse, 1, len),
        Transform::RealInverse => weighted(&g.transform(Transform::RealForward, 1, len)?, 2.0),
    }
}
