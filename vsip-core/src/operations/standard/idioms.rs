//! Recognises how NumPy's users spell two rows of the table. Each row has the same bits as its spelling, in less time.

use crate::graph::{Kind, Node};
use crate::op::Op;
use crate::operations::expressions::with_number;
use crate::{Complex, Result, match_class};

/// The `z` of `z.real * z.real + z.imag * z.imag`, from those two terms. They may be written as squares.
#[inline]
pub(super) fn power_of(left: &Node, right: &Node) -> Option<Node> {
    let (z, other) = (squared_part(left, Op::Re)?, squared_part(right, Op::Im)?);
    (z.id() == other.id()).then_some(z)
}

#[inline]
fn squared_part(node: &Node, part: Op) -> Option<Node> {
    let Kind::Apply(Op::Mul | Op::Square) = node.kind() else { return None };
    let whole =
        |factor: &Node| (*factor.kind() == Kind::Apply(part)).then(|| factor.operands().pop())?;
    let factors = node.operands();
    let (first, last) = (whole(factors.first()?)?, whole(factors.last()?)?);
    (first.id() == last.id()).then_some(first)
}

/// The imaginary part of a pending product of an imaginary number and a real array, as in `exp(1j * x)`.
pub(super) fn phases(z: &Node) -> Result<Option<Node>> {
    let (Kind::Apply(Op::MulReal), [factor, x]) = (z.kind(), &z.operands()[..]) else {
        return Ok(None);
    };
    let (Kind::Constant(factor), true) = (factor.kind(), factor.is_pending()) else {
        return Ok(None);
    };
    let parts = match_class!(float, z.dtype().real(), T => {
        let factor = factor.get::<Complex<T>>();
        [factor.re, factor.im].map(f64::from)
    });
    match parts {
        Some([0.0, 1.0]) if x.shape() == z.shape() => Ok(Some(x.clone())),
        Some([0.0, rate]) if x.shape() == z.shape() => with_number(Op::Mul, x, rate).map(Some),
        _ => Ok(None),
    }
}
