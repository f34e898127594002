//! The type in which unlike operands meet.

use crate::graph::Node;
use crate::op::Op;
use crate::operations::Argument;
use crate::operations::expressions::with_number;
use crate::{Complex, Context, DType, Literal, Result, fail, match_class};

impl DType {
    /// What NumPy calls it.
    pub fn numpy_name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::I8 => "int8",
            Self::I16 => "int16",
            Self::I32 => "int32",
            Self::I64 => "int64",
            Self::U8 => "uint8",
            Self::U16 => "uint16",
            Self::U32 => "uint32",
            Self::U64 => "uint64",
            Self::F16 => "float16",
            Self::F32 => "float32",
            Self::F64 => "float64",
            Self::C32 => "complex64",
            Self::C64 => "complex128",
        }
    }

    /// Whether it holds every value of `other`. As in NumPy, `f64` is taken to hold all integers.
    fn holds(self, other: Self) -> bool {
        let (size, other_size) = (self.real().size(), other.real().size());
        let is_signed = |dtype: Self| dtype != dtype.unsigned();
        match (self.is_integer(), other.is_integer()) {
            _ if self == Self::Bool || other == Self::Bool => other == Self::Bool,
            (true, true) if is_signed(self) == is_signed(other) => size >= other_size,
            (true, true) => is_signed(self) && size > other_size,
            (true, false) => false,
            (false, true) => size > other_size || size == 8,
            (false, false) => size >= other_size && (self.is_complex() || !other.is_complex()),
        }
    }
}

/// The smallest type that holds the values of both.
#[inline]
pub fn result_type(left: DType, right: DType) -> DType {
    use DType::*;
    if left == right {
        return left;
    }
    let by_size = [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, C32];
    by_size.into_iter().find(|dtype| dtype.holds(left) && dtype.holds(right)).unwrap_or(C64)
}

/// One of Python's own numbers. It has a kind, and takes its size from the array beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Integer(i128),
    /// A `float`.
    Real(f64),
    /// A `complex`.
    Complex(Complex<f64>),
}

impl Number {
    /// The type in which it meets an array of `dtype`.
    #[inline]
    pub fn beside(self, dtype: DType) -> DType {
        let is_inexact = dtype.real().is_float();
        match self {
            Self::Integer(_) if dtype == DType::Bool => DType::I64,
            Self::Real(_) if !is_inexact => DType::F64,
            Self::Complex(_) if !is_inexact => DType::C64,
            Self::Complex(_) => dtype.complex(),
            _ => dtype,
        }
    }

    /// Its value in `dtype`. An integer must be in range, and a float is rounded towards zero for an integer type.
    #[inline]
    pub fn literal(self, dtype: DType) -> Result<Literal> {
        let name = dtype.numpy_name();
        Ok(match self {
            Self::Bool(value) => Literal::from_f64(value.into(), dtype),
            Self::Integer(value) if dtype.is_integer() => {
                let literal =
                    match_class!(int, dtype, T => T::try_from(value).ok().map(Literal::new));
                let Some(Some(literal)) = literal else {
                    fail!(Overflow, "the integer {value} is out of range for {name}")
                };
                literal
            }
            Self::Integer(value) => Literal::from_f64(value as f64, dtype),
            Self::Real(value) if dtype.is_integer() && value.is_nan() => {
                fail!(InvalidArgument, "{name} cannot hold NaN")
            }
            Self::Real(value) if dtype.is_integer() => {
                Self::Integer(value as i128).literal(dtype)?
            }
            Self::Real(value) => Literal::from_f64(value, dtype),
            Self::Complex(value) => match dtype {
                DType::C64 => Literal::new(value),
                DType::C32 => Literal::new(Complex::new(value.re as f32, value.im as f32)),
                DType::Bool => Literal::new(value != Complex::ZERO),
                _ => fail!(Type, "{name} cannot hold the complex number {value}"),
            },
        })
    }
}

/// An operand whose type is yet to be promoted.
pub enum Operand {
    /// An array.
    Node(Node),
    /// A number, which is on no device.
    Number(Number),
}

impl Operand {
    /// The type in which the two meet.
    #[inline]
    pub(super) fn common_type(&self, other: &Self) -> DType {
        match (self, other) {
            (Self::Node(left), Self::Node(right)) => result_type(left.dtype(), right.dtype()),
            (Self::Node(node), Self::Number(number)) | (Self::Number(number), Self::Node(node)) => {
                number.beside(node.dtype())
            }
            (Self::Number(left), Self::Number(right)) => right.beside(left.beside(DType::Bool)),
        }
    }

    #[inline]
    pub(super) fn is_complex(&self) -> bool {
        match self {
            Self::Node(node) => node.dtype().is_complex(),
            Self::Number(number) => matches!(number, Number::Complex(_)),
        }
    }

    /// The same value in `dtype`.
    #[inline]
    pub(super) fn to(self, dtype: DType) -> Result<Argument> {
        match self {
            Self::Node(node) if node.dtype() == dtype => Ok(Argument::Node(node)),
            Self::Node(node) => convert(&node, dtype).map(Argument::Node),
            Self::Number(number) => number.literal(dtype).map(Argument::Scalar),
        }
    }

    /// The same value as a node of `dtype`. A number goes to `context`.
    pub fn into_node(self, context: &Context, dtype: DType) -> Result<Node> {
        match self.to(dtype)? {
            Argument::Node(node) => Ok(node),
            Argument::Scalar(scalar) => Node::constant(context, scalar, &[]),
        }
    }
}

/// A cast in which any number but 0 is true, and which refuses to drop an imaginary part.
pub fn convert(node: &Node, dtype: DType) -> Result<Node> {
    match dtype {
        _ if dtype.is_complex() || !node.dtype().is_complex() => Ok(node.cast(dtype)),
        DType::Bool => with_number(Op::Ne, node, 0.0),
        _ => {
            let (from, to) = (node.dtype().numpy_name(), dtype.numpy_name());
            fail!(
                Type,
                "a cast from {from} to {to} would drop the imaginary part: take `real` first"
            )
        }
    }
}
