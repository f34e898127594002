//! Checks of element types, ranks and devices. In Rust the compiler has checked the first two, but not in Python.

use crate::graph::Node;
use crate::{DType, Result, fail};

/// A set of element types. Each has the name of its trait in `vsip`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Everything but `bool`.
    Number,
    /// Integers and floats.
    Real,
    /// Signed and unsigned integers.
    Integer,
    /// Floats and complex numbers.
    Field,
    /// `f16`, `f32` and `f64`.
    Float,
    /// `f32` and `f64`.
    ComplexPart,
    /// `f32`, `f64` and their complex forms.
    Sample,
}

impl Class {
    /// Whether `dtype` is one of these.
    #[inline]
    pub fn contains(self, dtype: DType) -> bool {
        match self {
            Self::Number => dtype != DType::Bool,
            Self::Real => dtype.is_integer() || dtype.is_float(),
            Self::Integer => dtype.is_integer(),
            Self::Field => dtype.real().is_float(),
            Self::Float => dtype.is_float(),
            Self::ComplexPart => matches!(dtype, DType::F32 | DType::F64),
            Self::Sample => matches!(dtype.real(), DType::F32 | DType::F64),
        }
    }

    /// Fails unless `dtype` is one of these. `what` names the argument, as in "a window".
    #[inline]
    pub fn check(self, dtype: DType, what: &str) -> Result<()> {
        if !self.contains(dtype) {
            fail!(InvalidArgument, "{what} must be {}, not {dtype}", self.description());
        }
        Ok(())
    }

    fn description(self) -> &'static str {
        match self {
            Self::Number => "numbers",
            Self::Real => "integers or real floats",
            Self::Integer => "integers",
            Self::Field => "floats or complex numbers",
            Self::Float => "f16, f32 or f64",
            Self::ComplexPart => "f32 or f64",
            Self::Sample => "f32, f64 or complex",
        }
    }
}

/// Fails unless `dtype` is the `expected` one. `what` names the argument.
pub fn check_type(dtype: DType, expected: DType, what: &str) -> Result<()> {
    if dtype != expected {
        fail!(InvalidArgument, "{what} must be {expected}, not {dtype}");
    }
    Ok(())
}

/// The type of arithmetic between two types. They must be equal, or a float and its complex form.
#[inline]
pub fn promote(left: DType, right: DType) -> Result<DType> {
    if left.real() != right.real() {
        fail!(InvalidArgument, "{left} and {right} do not mix: convert one of them with `cast`");
    }
    Ok(if left.is_complex() { left } else { right })
}

/// Fails unless `shape` has `rank` axes.
#[inline]
pub fn check_rank(shape: &[usize], rank: usize) -> Result<()> {
    if shape.len() != rank {
        fail!(Shape, "shape {shape:?} does not have {rank} axes");
    }
    Ok(())
}

/// Fails unless both are on one device.
pub fn check_device(left: &Node, right: &Node) -> Result<()> {
    left.check_device(right)
}
