//! Elementwise functions of one array.

use super::formula::formula;
use super::{complex, convert, functions, idioms, result_type};
use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{unary, with_number};
use crate::{DType, Literal, Result};

functions! {
    /// An elementwise function of one array.
    Unary {
        Abs "abs" Acos "acos" Acosh "acosh" Angle "angle" Asin "asin" Asinh "asinh" Atan "atan" Atanh "atanh"
        BitwiseInvert "bitwise_invert" Ceil "ceil" Conj "conj" Cos "cos" Cosh "cosh" Erf "erf" Exp "exp"
        Exp2 "exp2" Expm1 "expm1" Floor "floor" IsFinite "isfinite" IsInf "isinf" IsNan "isnan" Log "log"
        Log1p "log1p" Log2 "log2" Log10 "log10" LogicalNot "logical_not" Negative "negative"
        Positive "positive" Reciprocal "reciprocal" Round "round" Sign "sign" Signbit "signbit" Sin "sin"
        Sinc "sinc" Sinh "sinh" Sqrt "sqrt" Square "square" Tan "tan" Tanh "tanh" Trunc "trunc"
    }
}

impl Unary {
    /// Applies it. A function of floats takes integers in the smallest float type that holds them.
    pub fn apply(self, x: &Node) -> Result<Node> {
        let dtype = x.dtype();
        let is_exact = !dtype.real().is_float();
        let everywhere = |value: bool| Node::constant(x.context(), Literal::new(value), x.shape());
        match self {
            Self::LogicalNot => unary(Op::Not, &convert(x, DType::Bool)?),
            Self::BitwiseInvert => self.row(Op::Not, x),
            Self::Negative => self.row(Op::Neg, x),
            Self::Positive => Ok(x.clone()),
            Self::Abs | Self::Square if dtype == DType::Bool => Ok(x.clone()),
            Self::Abs => self.row(Op::Abs, x),
            Self::Square => self.row(Op::Square, x),
            // Adding 0 takes the sign off a zero.
            Self::Sign if dtype.is_float() => with_number(Op::Add, &unary(Op::Sign, x)?, 0.0),
            Self::Sign if !dtype.is_complex() => self.row(Op::Sign, x),
            Self::Ceil | Self::Conj | Self::Floor | Self::Round | Self::Trunc if is_exact => {
                Ok(x.clone())
            }
            Self::IsFinite | Self::IsInf | Self::IsNan if is_exact => {
                everywhere(self == Self::IsFinite)
            }
            _ if dtype.is_complex() => self.of_complex(x),
            _ => self.of_floats(&x.cast(result_type(dtype, DType::F16))),
        }
    }

    fn row(self, op: Op, x: &Node) -> Result<Node> {
        if op.arm(x.dtype()).is_some() { unary(op, x) } else { self.refuse(x.dtype()) }
    }

    fn of_floats(self, x: &Node) -> Result<Node> {
        let op = match self {
            Self::Acos => Op::Acos,
            Self::Acosh => Op::Acosh,
            Self::Angle => Op::Arg,
            Self::Asin => Op::Asin,
            Self::Asinh => Op::Asinh,
            Self::Atan => Op::Atan,
            Self::Atanh => Op::Atanh,
            Self::Ceil => Op::Ceil,
            Self::Conj => Op::Conj,
            Self::Cos => Op::Cos,
            Self::Cosh => Op::Cosh,
            Self::Erf => Op::Erf,
            Self::Exp => Op::Exp,
            Self::Exp2 => Op::Exp2,
            Self::Expm1 => Op::ExpM1,
            Self::Floor => Op::Floor,
            Self::IsFinite => Op::IsFinite,
            Self::IsInf => return formula([x], |[x]| x.is_infinite()),
            Self::IsNan => Op::IsNan,
            Self::Log => Op::Ln,
            Self::Log1p => Op::Ln1p,
            Self::Log2 => Op::Log2,
            Self::Log10 => Op::Log10,
            Self::Reciprocal => Op::Recip,
            Self::Round => Op::RoundTiesEven,
            Self::Signbit => return formula([x], |[x]| x.is_sign_negative()),
            Self::Sin => Op::Sin,
            Self::Sinc => Op::Sinc,
            Self::Sinh => Op::Sinh,
            Self::Sqrt => Op::Sqrt,
            Self::Tan => Op::Tan,
            Self::Tanh => Op::Tanh,
            Self::Trunc => Op::Trunc,
            _ => return self.refuse(x.dtype()),
        };
        self.row(op, x)
    }

    /// What has no formula here is the table's row for floats, if that takes complex numbers too.
    fn of_complex(self, z: &Node) -> Result<Node> {
        match self {
            Self::Acos => formula([z], |[z]| complex::acos(z)),
            Self::Acosh => formula([z], |[z]| complex::acosh(z)),
            Self::Asin => formula([z], |[z]| complex::asin(z)),
            Self::Asinh => formula([z], |[z]| complex::turned(z, complex::asin)),
            Self::Atan => formula([z], |[z]| complex::turned(z, complex::atanh)),
            Self::Atanh => formula([z], |[z]| complex::atanh(z)),
            Self::Cos => formula([z], |[z]| complex::cos(z)),
            Self::Cosh => formula([z], |[z]| complex::cosh(z)),
            Self::Exp => match idioms::phases(z)? {
                Some(phases) => unary(Op::Expj, &phases),
                None => formula([z], |[z]| complex::exp(z)),
            },
            Self::Expm1 => formula([z], |[z]| complex::exp_m1(z)),
            Self::IsInf => formula([z], |[z]| z.re().is_infinite().or(z.im().is_infinite())),
            Self::Log1p => formula([z], |[z]| complex::ln_1p(z)),
            Self::Log2 => formula([z], |[z]| complex::log2(z)),
            Self::Round => formula([z], |[z]| complex::round(z)),
            Self::Sign => formula([z], |[z]| complex::sign(z)),
            Self::Signbit => self.refuse(z.dtype()),
            Self::Sin => formula([z], |[z]| complex::turned(z, complex::sinh)),
            Self::Sinh => formula([z], |[z]| complex::sinh(z)),
            Self::Sqrt => formula([z], |[z]| complex::sqrt(z)),
            Self::Tan => formula([z], |[z]| complex::turned(z, complex::tanh)),
            Self::Tanh => formula([z], |[z]| complex::tanh(z)),
            _ => self.of_floats(z),
        }
    }
}
