//! Random arrays that are a function of a seed and a position.

use std::f64::consts::TAU;

use crate::graph::Node;
use crate::layout::element_count;
use crate::op::Op;
use crate::operations::expressions::{mul, unary, with_literal, with_number};
use crate::operations::recurrence::check_not_tracing;
use crate::operations::types::Class;
use crate::{Context, DType, Literal, Result};

/// A stream of random arrays, from Philox4x32-10. Each is an expression that reads no memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random {
    seed: u64,
    /// The 64-bit words drawn so far.
    position: u64,
}

impl Random {
    /// The start of the stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed, position: 0 }
    }

    /// `f32` or `f64` values from 0 up to but not including 1.
    pub fn uniform(&mut self, context: &Context, dtype: DType, shape: &[usize]) -> Result<Node> {
        Class::ComplexPart.check(dtype, "uniform random values")?;
        let words = self.draw(context, element_count(shape)?, 1)?;
        let bits = if dtype == DType::F32 { f32::MANTISSA_DIGITS } else { f64::MANTISSA_DIGITS };
        fraction(&words[0], bits, dtype)?.reshape(shape)
    }

    /// Gaussian values with mean 0 and variance 1, by the Box-Muller method. Complex ones are circular.
    pub fn normal(&mut self, context: &Context, dtype: DType, shape: &[usize]) -> Result<Node> {
        Class::Sample.check(dtype, "normal random values")?;
        let (len, real) = (element_count(shape)?, dtype.real());
        // Small floats are fine-grained, so every bit of a chance carries the tail further. None is 0.
        let (chance, turn) = if real == DType::F32 {
            let words = self.draw(context, len, 1)?;
            let high = with_word(Op::Or, &words[0], 1 << 24)?;
            let low = with_word(Op::Shl, &words[0], 40)?;
            (fraction(&high, 40, real)?, fraction(&low, 24, real)?)
        } else {
            let words = self.draw(context, len, 2)?;
            (fraction(&with_word(Op::Or, &words[0], 1)?, 64, real)?, fraction(&words[1], 64, real)?)
        };
        let angle = with_number(Op::Mul, &turn, TAU)?;
        let scale = if dtype.is_complex() { -1.0 } else { -2.0 };
        let radius = unary(Op::Sqrt, &with_number(Op::Mul, &unary(Op::Ln, &chance)?, scale)?)?;
        let values = match dtype.is_complex() {
            true => Node::apply(Op::Polar, [radius, angle])?,
            false => mul(&radius, &unary(Op::Cos, &angle)?)?,
        };
        values.reshape(shape)
    }

    /// `count` words for each of `len` elements.
    fn draw(&mut self, context: &Context, len: usize, count: u64) -> Result<Vec<Node>> {
        check_not_tracing("a `Random`")?;
        let first = Node::ramp(context, Literal::new(self.position), Literal::new(count), len)?;
        self.position = self.position.wrapping_add(count * len as u64);
        let key = first.scalar(Literal::new(self.seed));
        let word = |offset| {
            let counters =
                if offset == 0 { first.clone() } else { with_word(Op::Add, &first, offset)? };
            Node::apply(Op::Philox, [counters, key.clone()])
        };
        (0..count).map(word).collect()
    }
}

/// The leading `bits` of each word, as a binary fraction.
fn fraction(words: &Node, bits: u32, dtype: DType) -> Result<Node> {
    let leading = with_word(Op::Shr, words, u64::from(64 - bits))?;
    with_number(Op::Mul, &leading.cast(dtype), 0.5_f64.powi(bits as i32))
}

fn with_word(op: Op, words: &Node, word: u64) -> Result<Node> {
    with_literal(op, words, Literal::new(word))
}
