//! Maximum-length sequences, the output of a linear feedback shift register.

use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{binary, flatten, slice, unary, with_number};
use crate::operations::gf2::Modulus;
use crate::operations::recurrence::check_not_tracing;
use crate::{Context, DType, Result, fail};

/// For each size of register from 2 bits, taps that give the longest period. SciPy uses the same.
#[rustfmt::skip]
const TAPS: [&[u32]; 31] = [
    &[1], &[2], &[3], &[3], &[5], &[6], &[1, 6, 7], &[5], &[7], &[9], &[4, 10, 11], &[8, 11, 12], &[2, 12, 13], &[14],
    &[4, 13, 15], &[14], &[11], &[14, 17, 18], &[17], &[19], &[21], &[18], &[17, 22, 23], &[22], &[20, 24, 25],
    &[22, 25, 26], &[25], &[27], &[7, 28, 29], &[28], &[10, 30, 31],
];
/// The host's work and memory grow as the root of a block's length.
const MAX_BLOCK: usize = 1 << 40;

/// Gives, block by block, the bits with `s[n + bits] = s[n] ^ s[n + tap] ^ ..`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaxLenSequence {
    feedback: Modulus,
    /// The next bits of the sequence, from the lowest up.
    state: u64,
}

impl MaxLenSequence {
    /// With the usual taps for a register of 2 to 32 `bits`, which starts as all ones.
    pub fn new(bits: u32) -> Result<Self> {
        match bits.checked_sub(2).and_then(|index| TAPS.get(index as usize)) {
            Some(taps) => Self::with_taps(bits, taps),
            None => fail!(
                InvalidArgument,
                "taps are known for registers of 2 to 32 bits, not {bits}: give your own"
            ),
        }
    }

    /// With these `taps`, each from 1 to `bits - 1`, for a register of 2 to 64 `bits`.
    pub fn with_taps(bits: u32, taps: &[u32]) -> Result<Self> {
        if !(2..=u64::BITS).contains(&bits) {
            fail!(InvalidArgument, "a shift register has from 2 to 64 bits, not {bits}");
        }
        if taps.is_empty() || taps.iter().any(|tap| !(1..bits).contains(tap)) {
            fail!(
                InvalidArgument,
                "a register of {bits} bits needs taps from 1 to {}, not {taps:?}",
                bits - 1
            );
        }
        let feedback =
            Modulus { degree: bits, terms: taps.iter().fold(1, |terms, tap| terms | 1 << tap) };
        Ok(Self { feedback, state: feedback.mask() })
    }

    /// The register: the next bits of the sequence, from the lowest up.
    pub fn state(&self) -> u64 {
        self.state
    }

    /// Replaces the register.
    pub fn set_state(&mut self, state: u64) -> Result<()> {
        if !(1..=self.period()).contains(&state) {
            fail!(
                InvalidArgument,
                "the register's state must be from 1 to {:#x}, not {state:#x}",
                self.period()
            );
        }
        self.state = state;
        Ok(())
    }

    /// `2^bits - 1`, which is the period if the taps are those of a primitive polynomial.
    pub fn period(&self) -> u64 {
        self.feedback.mask()
    }

    /// Passes over `count` bits without making them.
    pub fn skip(&mut self, count: u64) {
        self.state = self.advanced(self.state, self.feedback.power_of_x(count));
    }

    /// The bit `n` places on is the parity of those in the state that `x^n` selects. `power` is that remainder.
    fn advanced(&self, state: u64, power: u64) -> u64 {
        let bits = (0..self.feedback.degree).zip(self.feedback.shifts(power));
        bits.fold(0, |next, (bit, mask)| next | u64::from((state & mask).count_ones() & 1) << bit)
    }

    /// The next `len` bits, as `bool`.
    pub fn next_block(&mut self, context: &Context, len: usize) -> Result<Node> {
        check_not_tracing("a `MaxLenSequence`")?;
        if len > MAX_BLOCK {
            fail!(InvalidArgument, "a block of a sequence has at most 2^40 bits, not {len}");
        }
        // Each row has a state and each column a mask. A state costs the host more, so rows are long.
        let columns = (len * self.feedback.degree as usize).isqrt().next_power_of_two();
        let (rows, stride) = (len.div_ceil(columns), self.feedback.power_of_x(columns as u64));
        let states =
            std::iter::successors(Some(self.state), |&state| Some(self.advanced(state, stride)));
        let upload = |shape: &[usize], words: Vec<u64>| match self.feedback.degree {
            ..=32 => {
                Node::from_vec(context, shape, words.iter().map(|&word| word as u32).collect())
            }
            _ => Node::from_vec(context, shape, words),
        };
        let states = upload(&[rows, 1], states.take(rows).collect())?;
        let masks = upload(&[columns], self.feedback.shifts(1).take(columns).collect())?;
        let ones = unary(Op::CountOnes, &binary(Op::And, &states, &masks)?)?;
        let bits =
            slice(&flatten(&with_number(Op::And, &ones, 1.0)?.cast(DType::Bool))?, 0, 0..len)?;
        self.skip(len as u64);
        Ok(bits)
    }
}
