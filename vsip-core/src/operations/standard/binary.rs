//! Elementwise functions of two operands, of which one may be a number.

use super::formula::formula;
use super::{Number, Operand, convert, functions, idioms, result_type};
use crate::graph::Node;
use crate::op::{Op, Term};
use crate::operations::Argument;
use crate::operations::arithmetic::powi;
use crate::operations::expressions::{select, unary};
use crate::{DType, Result, fail};

/// The greatest whole power of a complex number that is taken by multiplying, as in NumPy.
const MAX_MULTIPLIED_POWER: i128 = 100;

functions! {
    /// An elementwise function of two operands.
    Binary {
        Add "add" Atan2 "atan2" BitwiseAnd "bitwise_and" BitwiseLeftShift "bitwise_left_shift"
        BitwiseOr "bitwise_or" BitwiseRightShift "bitwise_right_shift" BitwiseXor "bitwise_xor"
        Copysign "copysign" Divide "divide" Equal "equal" FloorDivide "floor_divide" Fmod "fmod"
        Greater "greater" GreaterEqual "greater_equal" Hypot "hypot" Less "less" LessEqual "less_equal"
        LogAddExp "logaddexp" LogicalAnd "logical_and" LogicalOr "logical_or" LogicalXor "logical_xor"
        Maximum "maximum" Minimum "minimum" Multiply "multiply" NextAfter "nextafter" NotEqual "not_equal"
        Pow "pow" Remainder "remainder" Subtract "subtract"
    }
}

impl Binary {
    /// Applies it, in the type that both are promoted to.
    pub fn apply(self, left: Operand, right: Operand) -> Result<Node> {
        let dtype = self.working_type(&left, &right);
        let Some(op) = self.row(dtype) else { return self.composite(left, right, dtype) };
        if op.arm(dtype).is_none() {
            return self.refuse(dtype);
        }
        if let (Op::Add, Operand::Node(left), Operand::Node(right)) = (op, &left, &right)
            && let Some(z) = idioms::power_of(left, right)
        {
            return unary(Op::NormSqr, &z);
        }
        // These have rows for a complex operand beside a real one.
        let is_mixed = dtype.is_complex() && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div);
        let promoted = |operand: Operand| {
            let stays_real = is_mixed && !operand.is_complex();
            operand.to(if stays_real { dtype.real() } else { dtype })
        };
        Node::binary(op, promoted(left)?, promoted(right)?)
    }

    /// For an augmented assignment, whose result has the shape and the type of `target`. It may be narrowed, but
    /// only within its kind.
    pub fn update(self, target: &Node, right: Operand) -> Result<Node> {
        let result = self.apply(Operand::Node(target.clone()), right)?;
        let kind = |dtype: DType| {
            (dtype.is_complex(), dtype.is_float(), dtype != dtype.unsigned(), dtype.is_integer())
        };
        if kind(result.dtype()) > kind(target.dtype()) {
            let [from, to] = [&result, target].map(|node| node.dtype().numpy_name());
            fail!(Type, "a result of {from} cannot be stored in place in an array of {to}");
        }
        if result.shape() != target.shape() {
            fail!(
                Shape,
                "a result of shape {:?} cannot be stored in place in shape {:?}",
                result.shape(),
                target.shape()
            );
        }
        Ok(result.cast(target.dtype()))
    }

    #[inline]
    fn working_type(self, left: &Operand, right: &Operand) -> DType {
        use Binary::*;
        let dtype = left.common_type(right);
        let is_out_of_range = |operand: &Operand| matches!(operand, Operand::Number(number) if number.literal(dtype).is_err());
        match self {
            LogicalAnd | LogicalOr | LogicalXor => DType::Bool,
            _ if dtype.real().is_float() => dtype,
            Divide => DType::F64,
            Atan2 | Copysign | Hypot | LogAddExp | NextAfter => result_type(dtype, DType::F16),
            Equal | Greater | GreaterEqual | Less | LessEqual | NotEqual
                if is_out_of_range(left) || is_out_of_range(right) =>
            {
                DType::F64
            }
            BitwiseLeftShift | BitwiseRightShift | FloorDivide | Fmod | Greater | GreaterEqual
            | Less | LessEqual | Pow | Remainder => match dtype {
                DType::Bool => DType::I8,
                _ => dtype,
            },
            _ => dtype,
        }
    }

    /// The row of the table that computes it, if one does.
    #[inline]
    fn row(self, dtype: DType) -> Option<Op> {
        use Binary::*;
        Some(match self {
            Add | Maximum if dtype == DType::Bool => Op::Or,
            Multiply | Minimum if dtype == DType::Bool => Op::And,
            Add => Op::Add,
            Atan2 => Op::Atan2,
            BitwiseAnd | LogicalAnd => Op::And,
            BitwiseLeftShift => Op::Shl,
            BitwiseOr | LogicalOr => Op::Or,
            BitwiseRightShift => Op::Shr,
            BitwiseXor | LogicalXor => Op::Xor,
            Divide => Op::Div,
            Equal => Op::Eq,
            Fmod => Op::Rem,
            Greater => Op::Gt,
            GreaterEqual => Op::Ge,
            Hypot => Op::Hypot,
            Less => Op::Lt,
            LessEqual => Op::Le,
            Maximum => Op::Maximum,
            Minimum => Op::Minimum,
            Multiply => Op::Mul,
            NotEqual => Op::Ne,
            Subtract => Op::Sub,
            Copysign | FloorDivide | LogAddExp | NextAfter | Pow | Remainder => return None,
        })
    }

    fn composite(self, left: Operand, right: Operand, dtype: DType) -> Result<Node> {
        if self == Self::Pow {
            return power(left, right, dtype);
        }
        if dtype.is_complex() {
            return self.refuse(dtype);
        }
        let [x, y] = nodes(left.to(dtype)?, right.to(dtype)?)?;
        formula([&x, &y], |[x, y]| match self {
            Self::Copysign => x.copysign(y),
            Self::FloorDivide => floor_divide(x, y),
            Self::LogAddExp => log_add_exp(x, y),
            Self::NextAfter => next_after(x, y),
            _ => remainder(x, y),
        })
    }
}

/// `yes` where `condition` is not 0, and `no` elsewhere.
pub fn choose(condition: &Node, yes: Operand, no: Operand) -> Result<Node> {
    let dtype = yes.common_type(&no);
    let (yes, no) = (yes.to(dtype)?.into_node(condition), no.to(dtype)?.into_node(condition));
    select(&convert(condition, DType::Bool)?, &yes, &no)
}

fn nodes(left: Argument, right: Argument) -> Result<[Node; 2]> {
    match (left, right) {
        (Argument::Node(left), right) => Ok([left.clone(), right.into_node(&left)]),
        (left, Argument::Node(right)) => Ok([left.into_node(&right), right]),
        _ => fail!(Type, "one operand must be an array"),
    }
}

fn power(base: Operand, exponent: Operand, dtype: DType) -> Result<Node> {
    let whole = match exponent {
        Operand::Number(Number::Integer(whole)) if !dtype.is_float() => Some(whole),
        _ => None,
    };
    if dtype.is_integer() && whole.is_some_and(i128::is_negative) {
        fail!(
            InvalidArgument,
            "integers cannot be raised to a negative power: cast them to floats"
        );
    }
    match (base.to(dtype)?, exponent.to(dtype)?, whole) {
        (Argument::Node(base), _, Some(whole @ 0..=MAX_MULTIPLIED_POWER)) => {
            powi(&base, whole as u32)
        }
        (Argument::Node(base), exponent, _) if !dtype.is_integer() => {
            base.apply_with(Op::Pow, [exponent])
        }
        (base, exponent, _) => {
            let [x, y] = nodes(base, exponent)?;
            match dtype.is_integer() {
                true => formula([&x, &y], |[x, y]| integer_power(x, y)),
                false => Node::apply(Op::Pow, [x, y]),
            }
        }
    }
}

/// By repeated squaring. A negative power is rounded towards zero.
fn integer_power<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let (zero, one) = (x.constant(0.0), x.constant(1.0));
    let (mut product, mut square, mut bits) = (one, x, y);
    for _ in 0..8 * x.dtype.size() {
        product = bits.and(one).eq(one).select(product * square, product);
        (square, bits) = (square * square, bits.shr(one));
    }
    y.lt(zero).and(x.abs().ne(one)).select(zero, product)
}

/// Whether `x / y` is negative and not whole, so that rounding it down is not rounding it towards zero.
fn rounds_away<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let zero = x.constant(0.0);
    (x % y).ne(zero).and((x % y).lt(zero).xor(y.lt(zero)))
}

fn remainder<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let rest = rounds_away(x, y).select(x % y + y, x % y);
    if x.dtype.is_integer() { rest } else { rest.is(0.0).select(rest.copysign(y), rest) }
}

fn floor_divide<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let step = rounds_away(x, y).select(x.constant(1.0), x.constant(0.0));
    if x.dtype.is_integer() {
        return x / y - step;
    }
    // This agrees with the remainder, where `floor(x / y)` may have been rounded up to a whole number first.
    let whole = (((x - x % y) / y).round() - step).copysign(x / y);
    whole.is_finite().and(y.is_finite()).select(whole, x / y)
}

fn log_add_exp<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    // Equal infinities are no distance apart.
    let distance = x.eq(y).select(x.constant(0.0), (x - y).abs());
    x.maximum(y) + (-distance).exp().ln_1p()
}

/// Rump, Zimmermann, Boldo and Melquiond's successor, which adds just over half a unit in the last place.
fn next_after<'a>(x: Term<'a>, y: Term<'a>) -> Term<'a> {
    let (digits, least_normal, greatest) = match x.dtype {
        DType::F16 => (11, 2_f64.powi(-14), 65504.0),
        DType::F32 => (24, f32::MIN_POSITIVE.into(), f32::MAX.into()),
        _ => (53, f64::MIN_POSITIVE, f64::MAX),
    };
    let (number, unit) = (|value| x.constant(value), 0.5_f64.powi(digits));
    let is_below = |limit| x.abs().lt(number(limit));
    let step = |from: Term<'a>, size: Term<'a>| x.lt(y).select(from + size, from - size);
    // Small numbers are scaled up, or the step would be rounded.
    let scale = is_below(least_normal / unit).select(number(1.0 / unit), number(1.0));
    let usual = step(x * scale, (x * scale).abs() * number(unit * (1.0 + 2.0 * unit))) / scale;
    let tiny = step(x, number(2.0 * unit * least_normal));
    let tiny = tiny.is(0.0).select(tiny.copysign(x), tiny);
    let finite = is_below(2.0 * least_normal).select(tiny, usual);
    let next = x.is_infinite().select(number(greatest).copysign(x), finite);
    x.eq(y).or(y.is_nan()).select(y, next)
}
