//! A complex oscillator whose phase does not drift.

use std::f64::consts::TAU;

use super::band::check_sample_rate;
use crate::graph::Node;
use crate::memory::collect;
use crate::op::Op;
use crate::operations::expressions::{add, mul, ramp, unary, with_number};
use crate::operations::recurrence::check_not_tracing;
use crate::operations::types::Class;
use crate::{Context, DType, Literal, Result, fail};

/// Gives `exp(2πj · frequency · n / sample_rate)` block by block. The phase is kept in integers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Oscillator {
    /// In 2^-128 of a turn, as is the step.
    phase: u128,
    step: u128,
}

impl Oscillator {
    /// An oscillator at phase 0. The frequency may be negative, or beyond the sample rate.
    pub fn new(frequency: f64, sample_rate: f64) -> Result<Self> {
        Ok(Self { phase: 0, step: step(frequency, sample_rate)? })
    }

    /// Changes the frequency, with no jump in phase.
    pub fn retune(&mut self, frequency: f64, sample_rate: f64) -> Result<()> {
        self.step = step(frequency, sample_rate)?;
        Ok(())
    }

    /// Passes over `samples` without making them.
    pub fn skip(&mut self, samples: u64) {
        self.phase = self.phase.wrapping_add(self.step.wrapping_mul(samples.into()));
    }

    /// The next `len` complex samples, whose parts have the type `part`.
    pub fn next_block(&mut self, context: &Context, part: DType, len: usize) -> Result<Node> {
        let [phase, step] = [self.phase, self.step].map(|turn| Literal::new(rounded(turn)));
        let block = samples(&Node::ramp(context, phase, step, len)?, part)?;
        self.skip(len as u64);
        Ok(block)
    }

    /// The next block of each oscillator, as the rows of a matrix.
    pub fn next_blocks(
        bank: &mut [Self],
        context: &Context,
        part: DType,
        len: usize,
    ) -> Result<Node> {
        let column = |turn: fn(&Self) -> u128| {
            let turns = collect(bank.iter().map(|oscillator| rounded(turn(oscillator))))?;
            Node::from_vec(context, &[bank.len(), 1], turns)
        };
        let (phases, steps) = (column(|own| own.phase)?, column(|own| own.step)?);
        let blocks = samples(&add(&mul(&steps, &ramp(&steps, DType::I64, len)?)?, &phases)?, part)?;
        bank.iter_mut().for_each(|oscillator| oscillator.skip(len as u64));
        Ok(blocks)
    }
}

/// In 2^-64 of a turn. As signed integers the phases wrap from π to -π, where the sine and cosine are most accurate.
fn rounded(turn: u128) -> i64 {
    (turn.wrapping_add(1 << 63) >> 64) as i64
}

fn samples(phases: &Node, part: DType) -> Result<Node> {
    check_not_tracing("an `Oscillator`")?;
    Class::ComplexPart.check(part, "the parts of an oscillator's samples")?;
    unary(Op::Expj, &with_number(Op::Mul, &phases.cast(part), TAU / 2_f64.powi(64))?)
}

/// The fraction of `frequency / sample_rate` to 128 bits, by long division, in which every step is exact.
fn step(frequency: f64, sample_rate: f64) -> Result<u128> {
    check_sample_rate(sample_rate)?;
    if !frequency.is_finite() {
        fail!(InvalidArgument, "the frequency must be a finite number, not {frequency}");
    }
    let (mut remainder, mut turns) = (frequency.abs() % sample_rate, 0_u128);
    for _ in 0..u128::BITS {
        let carries = remainder >= sample_rate / 2.0;
        remainder = 2.0 * if carries { remainder - sample_rate / 2.0 } else { remainder };
        turns = turns << 1 | u128::from(carries);
    }
    Ok(if frequency < 0.0 { turns.wrapping_neg() } else { turns })
}
