//! Builds elementwise nodes.

use smallvec::smallvec;

use super::{Kind, Node, Operands};
use crate::layout::broadcast_shapes;
use crate::op::Op;
use crate::{DType, Result, Shape};

impl Node {
    /// Applies a row of the table to operands of its types, broadcast together.
    #[inline]
    pub fn apply(op: Op, operands: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut operands: Operands = operands.into_iter().collect();
        let (row, on) = (op.row(), op.type_of(operands.iter().map(Self::dtype)));
        let expected = row.operands.iter().map(|(_, role)| role.of(on));
        assert!(expected.eq(operands.iter().map(Self::dtype)), "mistyped operands of {}", row.name);

        let mut shape = Shape::from_slice(operands[0].shape());
        for operand in &operands[1..] {
            if !operand.shape().is_empty() && !operand.shape().iter().eq(&shape) {
                shape = broadcast_shapes(&shape, operand.shape())?;
            }
        }
        let len = crate::layout::element_count(&shape)?;
        for operand in &mut operands {
            if operand.len() != len && operand.len() != 1 {
                *operand = operand.view(|layout| layout.broadcast(&shape))?;
            }
        }
        Self::pending(Kind::Apply(op), row.result.of(on), shape, operands)
    }

    /// Like [`apply`](Self::apply) on two operands, but one may be real and the other complex. The
    /// real one is then not widened, which would cost time and turn infinities into NaN.
    #[inline]
    pub fn arithmetic(op: Op, left: Self, right: Self) -> Result<Self> {
        match (op, left.dtype().is_complex(), right.dtype().is_complex()) {
            (_, false, false) | (_, true, true) => Self::apply(op, [left, right]),
            (Op::Add, true, false) => Self::apply(Op::AddReal, [left, right]),
            (Op::Add, false, true) => Self::apply(Op::AddReal, [right, left]),
            (Op::Sub, true, false) => Self::apply(Op::SubReal, [left, right]),
            (Op::Sub, false, true) => Self::apply(Op::RealSub, [left, right]),
            (Op::Mul, true, false) => Self::apply(Op::MulReal, [left, right]),
            (Op::Mul, false, true) => Self::apply(Op::MulReal, [right, left]),
            (Op::Div, true, false) => Self::apply(Op::DivReal, [left, right]),
            _ => {
                let dtype = left.dtype().complex();
                Self::apply(op, [left.cast(dtype), right.cast(dtype)])
            }
        }
    }

    /// Converts to any type, except from a complex one to a real one.
    pub fn cast(&self, dtype: DType) -> Self {
        assert!(dtype.is_complex() || !self.dtype().is_complex(), "a cast would drop a part");
        if dtype == self.dtype() {
            return self.clone();
        }
        Self::pending(Kind::Cast, dtype, self.shape().into(), smallvec![self.clone()])
            .expect("one operand of a valid shape passes every check")
    }
}
