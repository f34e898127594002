//! Builds elementwise nodes.

use super::expressions::{number, select, unary, with_number};
use crate::graph::{Kind, Node, Operands, Overlap};
use crate::layout::broadcast_shapes;
use crate::op::{Op, Role};
use crate::{DType, Error, ErrorKind, Literal, Result, Shape, fail};

/// An operand of an elementwise operation.
pub enum Argument {
    /// An array.
    Node(Node),
    /// One number, which is on no device.
    Scalar(Literal),
}

impl Argument {
    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        match self {
            Self::Node(node) => node.dtype(),
            Self::Scalar(scalar) => scalar.dtype(),
        }
    }

    /// A node for it. A number goes to the device of `beside`.
    pub fn into_node(self, beside: &Node) -> Node {
        match self {
            Self::Node(node) => node,
            Self::Scalar(scalar) => beside.scalar(scalar),
        }
    }
}

impl Node {
    /// Applies a row of the table to operands of its types, broadcast together.
    pub fn apply(op: Op, operands: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut operands: Operands = operands.into_iter().collect();
        let (row, types) = (op.row(), operands.iter().map(Self::dtype));
        let on = (operands.len() == row.operands.len()).then(|| op.type_of(types.clone()));
        let fits = |&on: &DType| {
            op.arm(on).is_some()
                && row.operands.iter().map(|(_, role)| role.of(on)).eq(types.clone())
        };
        let on = on.filter(fits).ok_or_else(|| mistyped(op, types))?;
        if let Some(part) = operands[0].part_as_given(op) {
            return Ok(part.with_overlap(operands[0].overlap()));
        }
        if operands.len() == 1 {
            return Ok(operands.swap_remove(0).map(Kind::Apply(op), row.result.of(on), None));
        }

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
        let overlap = Overlap::shared_by(&operands);
        Ok(Self::pending(Kind::Apply(op), row.result.of(on), shape, operands)?
            .with_overlap(overlap))
    }

    /// [`apply`](Self::apply) on this node and further operands, which are cast to its type.
    pub fn apply_with(
        &self,
        op: Op,
        others: impl AsRef<[Argument]> + IntoIterator<Item = Argument>,
    ) -> Result<Self> {
        if let [Argument::Scalar(scalar)] = *others.as_ref()
            && (op, scalar.dtype()) == (Op::Pow, self.dtype())
            && let Some(power) = self.common_power(scalar)?
        {
            return Ok(power);
        }
        let others = others.into_iter().map(|other| other.into_node(self).cast(self.dtype()));
        Self::apply(op, [self.clone()].into_iter().chain(others))
    }

    /// The commonest powers of real floats have operations of their own, which are exact and much quicker.
    fn common_power(&self, exponent: Literal) -> Result<Option<Self>> {
        let is = |value: f64| {
            self.dtype().is_float() && exponent == Literal::from_f64(value, self.dtype())
        };
        if is(2.0) || is(-1.0) {
            return unary(if is(2.0) { Op::Square } else { Op::Recip }, self).map(Some);
        }
        // Unlike a root, the power of -0 and of -∞ is positive.
        let root = || {
            let is_lowest = with_number(Op::Eq, self, f64::NEG_INFINITY)?;
            select(
                &is_lowest,
                &number(f64::INFINITY, self),
                &unary(Op::Abs, &unary(Op::Sqrt, self)?)?,
            )
        };
        is(0.5).then(root).transpose()
    }

    /// If `op` extracts one part of a pending complex pair, returns that part's original operand.
    /// Replacing both parts of an array in turn then releases the old value.
    fn part_as_given(&self, op: Op) -> Option<Self> {
        let position = [Op::Re, Op::Im].iter().position(|&part| part == op)?;
        let pair = matches!(self.kind(), Kind::Apply(Op::MakeComplex)).then(|| self.operands())?;
        pair.get(position).filter(|part| part.shape() == self.shape()).cloned()
    }

    /// Like [`apply`](Self::apply) on two operands, of which at least one is a node. One may be real
    /// and the other complex: the real one is not widened, which would cost time and turn infinities
    /// into NaN.
    #[inline(always)]
    pub fn binary(op: Op, left: Argument, right: Argument) -> Result<Self> {
        let on = left.dtype();
        let is_pair = matches!(op.row().operands, [(_, Role::Same), (_, Role::Same)]);
        if on != right.dtype() || !is_pair || op.arm(on).is_none() {
            return Self::mixed(op, left, right);
        }
        match (left, right) {
            (Argument::Node(node), Argument::Scalar(scalar)) => {
                Ok(node.with_scalar(op, on, scalar, false))
            }
            (Argument::Scalar(scalar), Argument::Node(node)) => {
                Ok(node.with_scalar(op, on, scalar, true))
            }
            (Argument::Node(left), Argument::Node(right)) => left.with_node(op, on, right),
            (left, right) => Self::mixed(op, left, right),
        }
    }

    fn mixed(op: Op, left: Argument, right: Argument) -> Result<Self> {
        let (left, right) = match (left, right) {
            (Argument::Node(left), right) => (left.clone(), right.into_node(&left)),
            (left, Argument::Node(right)) => (left.into_node(&right), right),
            _ => fail!(InvalidArgument, "`{}` needs an array, and not only numbers", op.row().name),
        };
        if left.dtype() == right.dtype() || left.dtype().real() != right.dtype().real() {
            return Self::apply(op, [left, right]);
        }
        match (op, left.dtype().is_complex()) {
            (Op::Add, true) => Self::apply(Op::AddReal, [left, right]),
            (Op::Add, false) => Self::apply(Op::AddReal, [right, left]),
            (Op::Sub, true) => Self::apply(Op::SubReal, [left, right]),
            (Op::Sub, false) => Self::apply(Op::RealSub, [left, right]),
            (Op::Mul, true) => Self::apply(Op::MulReal, [left, right]),
            (Op::Mul, false) => Self::apply(Op::MulReal, [right, left]),
            (Op::Div, true) => Self::apply(Op::DivReal, [left, right]),
            _ => {
                let dtype = left.dtype().complex();
                Self::apply(op, [left.cast(dtype), right.cast(dtype)])
            }
        }
    }

    fn with_scalar(self, op: Op, on: DType, scalar: Literal, scalar_first: bool) -> Self {
        let kind = Kind::ApplyScalar { op, scalar, scalar_first };
        self.map(kind, op.row().result.of(on), None)
    }

    fn with_node(self, op: Op, on: DType, other: Self) -> Result<Self> {
        if !self.shape().iter().eq(other.shape()) || self.context() != other.context() {
            return Self::apply(op, [self, other]);
        }
        Ok(self.map(Kind::Apply(op), op.row().result.of(on), Some(other)))
    }

    /// Converts to any type, except from a complex one to a real one.
    pub fn try_cast(&self, dtype: DType) -> Result<Self> {
        if self.dtype().is_complex() && !dtype.is_complex() {
            fail!(InvalidArgument, "a cast from {} to {dtype} would drop a part", self.dtype());
        }
        Ok(self.cast(dtype))
    }

    /// [`try_cast`](Self::try_cast), for a caller that knows the types.
    pub fn cast(&self, dtype: DType) -> Self {
        assert!(dtype.is_complex() || !self.dtype().is_complex(), "a cast would drop a part");
        if dtype == self.dtype() {
            return self.clone();
        }
        self.clone().map(Kind::Cast, dtype, None)
    }
}

#[cold]
fn mistyped(op: Op, types: impl Iterator<Item = DType>) -> Error {
    let types = types.map(|dtype| dtype.to_string()).collect::<Vec<_>>().join(", ");
    Error::new(ErrorKind::InvalidArgument, format!("`{}` does not take ({types})", op.row().name))
}
