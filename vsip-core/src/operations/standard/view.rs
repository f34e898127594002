//! A place in an array, which is read and written as the array is at that time.

use crate::graph::Node;
use crate::layout::{Layout, element_count};
use crate::op::Op;
use crate::operations::expressions::unary;
use crate::{Result, Strides, fail};

/// Some elements of a base, which it does not hold. So the base can be written in place, and all its views see that.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    /// Where they are.
    pub layout: Layout,
    /// [`Op::Re`] or [`Op::Im`], if it has only one part of each.
    pub part: Option<Op>,
}

impl View {
    /// Whether its elements lie one after another, in row-major order.
    pub fn is_contiguous(&self) -> bool {
        self.part.is_none() && self.layout.is_contiguous()
    }

    /// Its elements as they are now.
    pub fn read(&self, base: &Node) -> Result<Node> {
        let elements = match self.layout.element_count() {
            0 => Node::constant(
                base.context(),
                crate::Literal::zero(base.dtype()),
                &self.layout.shape,
            )?,
            _ if self.layout.shape() == base.shape() && self.layout.is_contiguous() => base.clone(),
            _ => base.region(self.layout.clone())?,
        };
        match self.part {
            Some(part) => unary(part, &elements),
            None => Ok(elements),
        }
    }

    /// Replaces its elements by `value`, which has their type and broadcasts to their shape.
    pub fn write(&self, base: &mut Node, value: Node) -> Result<()> {
        if self.layout.element_count() == 0 {
            return Layout::dense(value.shape()).broadcast(&self.layout.shape).map(drop);
        }
        let value = self.completed(value, || base.region(self.layout.clone()))?;
        base.write_strided(self.layout.clone(), value)
    }

    /// Whole elements to write: `value`, with the other part from the `old` ones if it is only one part.
    pub(super) fn completed(
        &self,
        value: Node,
        old: impl FnOnce() -> Result<Node>,
    ) -> Result<Node> {
        match self.part {
            None => Ok(value),
            Some(Op::Re) => Node::apply(Op::MakeComplex, [value, unary(Op::Im, &old()?)?]),
            Some(_) => Node::apply(Op::MakeComplex, [unary(Op::Re, &old()?)?, value]),
        }
    }
}

impl Layout {
    /// The step of each axis, in elements.
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// Any layout that starts at the same element, and lies within a base of `len`.
    pub fn restrided(&self, len: usize, shape: &[usize], strides: &[isize]) -> Result<Self> {
        Self::within(len, self.offset.unsigned_abs(), shape, strides)
    }

    /// The same elements in `shape`, unless an axis of that would have no one stride.
    pub fn regrouped(&self, shape: &[usize]) -> Result<Option<Self>> {
        let len = element_count(shape)?;
        if len != self.element_count() {
            fail!(Shape, "shape {:?} cannot be reshaped to {shape:?}", self.shape);
        }
        if len == 0 {
            return Ok(Some(Self::dense(shape)));
        }
        // From the last axis back, each takes its elements from what is left of one run.
        let (mut runs, mut strides) = (self.runs(), Strides::from_elem(1, shape.len()));
        for (&len, stride) in shape.iter().zip(&mut strides).rev().filter(|(len, _)| **len > 1) {
            let Some((left, step)) = runs.pop().filter(|run| run.0.is_multiple_of(len)) else {
                return Ok(None);
            };
            *stride = step;
            runs.extend((left > len).then_some((left / len, step * len as isize)));
        }
        Ok(Some(Self { shape: shape.into(), strides, offset: self.offset }))
    }
}
