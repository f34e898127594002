//! Builds gathers, and brings computed indices within their axis: by a check, or by a rule.

use smallvec::smallvec;

use super::Argument;
use super::types::{Class, check_type};
use crate::check::Requirement;
use crate::graph::{Kind, Node};
use crate::layout::{Edge, Split, check_axis};
use crate::op::Op;
use crate::{DType, Literal, Result, Shape, fail};

impl Node {
    /// Replaces `axis` by the axes of the integer `indices`, and reads there. An index that is out
    /// of range fails the reads that depend on it.
    pub fn gather(&self, axis: usize, indices: &Self) -> Result<Self> {
        self.gather_within(axis, indices, |len| indices.checked_index(axis, len))
    }

    /// Like [`gather`](Self::gather), with the axis extended indefinitely as by [`pad`](Self::pad).
    pub fn gather_with(
        &self,
        axis: usize,
        indices: &Self,
        edge: Edge,
        fill: Literal,
    ) -> Result<Self> {
        check_type(fill.dtype(), self.dtype(), "the value beyond the ends")?;
        if edge != Edge::Constant {
            return self.gather_within(axis, indices, |len| indices.confined(len, edge));
        }
        let shape = self.shape_indexed_by(axis, indices)?;
        if self.is_empty() {
            return Self::constant(self.context(), fill, &shape);
        }
        let found =
            self.gather_within(axis, indices, |len| indices.confined(len, Edge::Nearest))?;
        let end = Argument::Scalar(Literal::new(self.shape()[axis]));
        let is_inside = Self::binary(Op::Lt, Argument::Node(indices.cast(DType::U64)), end)?;
        let mut lined_up = Shape::from_slice(indices.shape());
        lined_up.resize(shape.len() - axis, 1);
        Self::apply(Op::Select, [is_inside.reshape(&lined_up)?, found, self.scalar(fill)])
    }

    /// A gather at `indices` that lie within the axis whatever any data may be. Kernels rely on that to stay
    /// in bounds.
    pub(super) fn gather_unchecked(&self, axis: usize, indices: &Self) -> Result<Self> {
        self.gather_within(axis, indices, |_| Ok(indices.clone()))
    }

    /// `confine` returns `indices` limited to an axis of the given length. Kernels rely on that to
    /// stay in bounds.
    fn gather_within(
        &self,
        axis: usize,
        indices: &Self,
        confine: impl FnOnce(usize) -> Result<Self>,
    ) -> Result<Self> {
        let shape = self.shape_indexed_by(axis, indices)?;
        if shape.contains(&0) {
            return Self::constant(self.context(), Literal::zero(self.dtype()), &shape);
        }
        let kind = Kind::Gather { split: Split::around(self.shape(), axis) };
        let indices = confine(self.indexable_len(axis)?)?;
        Self::pending(kind, self.dtype(), shape, smallvec![self.clone(), indices])
    }

    /// This node's shape with that of `indices` instead of `axis`.
    pub(super) fn shape_indexed_by(&self, axis: usize, indices: &Self) -> Result<Shape> {
        Class::Integer.check(indices.dtype(), "indices")?;
        self.check_device(indices)?;
        check_axis(self.shape(), axis)?;
        let parts = [&self.shape()[..axis], indices.shape(), &self.shape()[axis + 1..]];
        Ok(parts.into_iter().flatten().copied().collect())
    }

    pub(super) fn indexable_len(&self, axis: usize) -> Result<usize> {
        match self.shape()[axis] {
            0 => fail!(Index, "every index is outside axis {axis} of shape {:?}", self.shape()),
            len => Ok(len),
        }
    }

    /// These integers as indices into an axis of `len`. They are bounds-checked, unless every value
    /// of their type is in range.
    pub(super) fn checked_index(&self, axis: usize, len: usize) -> Result<Self> {
        let dtype = self.dtype();
        if dtype == dtype.unsigned() && len.ilog2() as usize >= 8 * dtype.size() {
            return Ok(self.clone());
        }
        self.cast(DType::U64).checked(Requirement::Index { axis, len })
    }

    /// The same `u64` values, checked against `requirement`. A value that fails it fails the reads
    /// that depend on it.
    pub fn checked(&self, requirement: Requirement) -> Result<Self> {
        assert!(self.dtype() == DType::U64 && requirement.bound() > 0);
        let shape = self.shape().into();
        Self::pending(Kind::Check(requirement), DType::U64, shape, smallvec![self.clone()])
    }

    /// Maps these integers to indices within an axis of `len`, by the rule of `edge`.
    pub(super) fn confined(&self, len: usize, edge: Edge) -> Result<Self> {
        // A GPU works twice as fast on 32 bits, and divides far faster.
        let is_narrow = self.dtype().size() <= 4 && len < 1 << 30;
        let signed = if is_narrow { DType::I32 } else { DType::I64 };
        let is_signed = self.dtype() != self.dtype().unsigned();
        let indices = self.cast(if is_signed { signed } else { signed.unsigned() });
        let number = |value: usize| match indices.dtype() {
            DType::I32 => Literal::new(value as i32),
            DType::U32 => Literal::new(value as u32),
            DType::I64 => Literal::new(value as i64),
            _ => Literal::new(value),
        };
        let with = |op: Op, node: &Self, value: usize| {
            Self::binary(op, Argument::Node(node.clone()), Argument::Scalar(number(value)))
        };
        let reflected = |period: usize, turn: usize| {
            let near = with(Op::RemEuclid, &indices, period.max(1))?;
            let far = Self::binary(
                Op::Sub,
                Argument::Scalar(number(turn)),
                Argument::Node(near.clone()),
            )?;
            Self::apply(Op::Minimum, [near, far])
        };
        match edge {
            Edge::Constant | Edge::Nearest if is_signed => {
                with(Op::Minimum, &with(Op::Maximum, &indices, 0)?, len - 1)
            }
            Edge::Constant | Edge::Nearest => with(Op::Minimum, &indices, len - 1),
            Edge::Wrap => with(Op::RemEuclid, &indices, len),
            Edge::Mirror => reflected(2 * len - 2, 2 * len - 2),
            Edge::Symmetric => reflected(2 * len, 2 * len - 1),
        }
    }
}
