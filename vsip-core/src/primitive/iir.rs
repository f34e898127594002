//! The recursive filter.

use std::fmt;

use super::{Declaration, Declare, Elements, Numbers, Operand, State, Tile};
use crate::DType;

/// A cascade of second-order sections along the rows of `[channels, len]`.
/// A section turns `x` into `y` in transposed direct form II:
///
/// ```text
/// y = b0 x + s0;    s0 = b1 x - a1 y + s1;    s1 = b2 x - a2 y
/// ```
///
/// All of it is in `f64`, and only the last section's output is rounded to the sample type. The parts
/// of a complex sample are filtered apart. A sample reaches no earlier output and no other channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Iir {
    /// The number of independent signals.
    pub channels: usize,
    /// Samples per channel.
    pub len: usize,
    /// From 1 to [`MAX_SECTIONS`](Self::MAX_SECTIONS).
    pub sections: usize,
    /// The type of the input and the output: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The buffer of `b0, b1, b2, a1, a2` for each section, as `f64`.
    pub coefficients: usize,
    /// The buffer of [`STATE_POWER_COUNT`](Self::STATE_POWER_COUNT) powers of the state matrix:
    /// row-major square matrices of `f64`, of side `2 * sections`. Matrix `k` advances a state by
    /// `2^k` zero samples, which lets the pieces of one signal be filtered in parallel. They are
    /// block lower triangular, and each 2 x 2 diagonal block is the same power for its section
    /// alone.
    pub state_powers: usize,
    /// The buffer of the state before the first sample: `[channels, sections, 2]` of `f64`, or of `c64`
    /// for complex samples. Without it the state is 0.
    pub state: Option<usize>,
    /// The buffer to fill with the state after the last sample.
    pub next_state: Option<usize>,
}

impl Iir {
    /// Longer cascades are cut into several filters.
    pub const MAX_SECTIONS: usize = 8;
    /// The number of powers of the state matrix, which is enough for the longest array.
    pub const STATE_POWER_COUNT: usize = crate::layout::MAX_LEN.ilog2() as usize + 1;

    /// The type of the state of a filter of `samples`.
    pub fn state_type(samples: DType) -> DType {
        if samples.is_complex() { DType::C64 } else { DType::F64 }
    }
}

impl Declare for Iir {
    fn declare(&self) -> Declaration {
        let (len, order) = (self.channels * self.len, 2 * self.sections);
        let state = Elements::new(Self::state_type(self.sample_type), self.channels * order);
        let required = [
            Operand::fused(self.sample_type, len),
            Operand::whole(self.coefficients, DType::F64, 5 * self.sections),
            Operand::whole(self.state_powers, DType::F64, Self::STATE_POWER_COUNT * order * order),
        ];
        Declaration {
            operands: required.into_iter().chain(Operand::optional(self.state, state)).collect(),
            result: Elements::new(self.sample_type, len),
            states: self
                .next_state
                .map(|buffer| State { buffer, elements: state, forgets: false })
                .into_iter()
                .collect(),
            reports: Vec::new(),
            tile: Tile::Batch(self.channels),
            cost: 20 * self.sections,
            gives_estimates: false,
        }
    }

    fn renumber(&mut self, Numbers { buffer: number, .. }: Numbers<'_>) {
        let always = [&mut self.coefficients, &mut self.state_powers];
        for buffer in always.into_iter().chain(&mut self.state).chain(&mut self.next_state) {
            *buffer = number(*buffer);
        }
    }
}

impl fmt::Display for Iir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "iir of {} sections over [{}, {}]", self.sections, self.channels, self.len)
    }
}
