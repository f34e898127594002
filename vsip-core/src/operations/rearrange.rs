//! Stacks arrays, and converts between complex numbers and pairs of real ones.

use super::expressions::{last_axis, select, unary};
use super::types::{Class, check_type};
use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::{DType, Literal, Result, Shape, fail};

/// Joins `parts` of one shape and type along a new `axis`.
pub fn stack(axis: usize, parts: &[Node]) -> Result<Node> {
    let layer = |part: &Node| {
        check_type(part.dtype(), parts[0].dtype(), "the arrays to stack")?;
        let (first, shape) = (parts[0].shape(), part.shape());
        if shape != first {
            fail!(Shape, "shapes {first:?} and {shape:?} cannot be stacked");
        }
        part.view(|layout| layout.insert_axis(axis))
    };
    Node::concatenate(axis, &parts.iter().map(layer).collect::<Result<Vec<_>>>()?)
}

/// Reads the last axis as pairs of a real and an imaginary part, which halves its length.
pub fn as_complex(node: &Node) -> Result<Node> {
    Class::ComplexPart.check(node.dtype(), "the parts of complex numbers")?;
    let (axis, shape) = (last_axis(node), node.shape());
    check_axis(shape, axis)?;
    if !shape[axis].is_multiple_of(2) {
        fail!(Shape, "the last axis of shape {shape:?} is not a whole number of pairs");
    }
    let part = |first: usize| {
        node.view(|layout| layout.slice(axis, first.min(shape[axis]), shape[axis], 2))
    };
    Node::apply(Op::MakeComplex, [part(0)?, part(1)?])
}

/// The real and imaginary parts in turn, which doubles the length of the last axis.
pub fn as_interleaved(node: &Node) -> Result<Node> {
    check_type(node.dtype(), node.dtype().complex(), "numbers to interleave")?;
    let (axis, mut shape) = (last_axis(node), Shape::from_slice(node.shape()));
    check_axis(&shape, axis)?;
    shape[axis] *= 2;
    // Repeating each element and picking a part computes it once, where joining the parts would compute it twice.
    let paired = [node.shape(), &[2]].concat();
    let twice = node.view(|layout| layout.insert_axis(axis + 1)?.broadcast(&paired))?;
    let is_imaginary =
        Node::ramp(node.context(), Literal::new(0_u8), Literal::new(1_u8), 2)?.cast(DType::Bool);
    let (re, im) = (unary(Op::Re, &twice)?, unary(Op::Im, &twice)?);
    select(&is_imaginary, &im, &re)?.reshape(&shape)
}
