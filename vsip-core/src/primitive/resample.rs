//! The polyphase resampler.

use std::fmt;

use super::{Declaration, Declare, Elements, Numbers, Operand, State, Tile};
use crate::DType;

/// A polyphase filter. With `t = phase + j * down`, `y[c, j]` is the sum over `m` of
/// `branches[t % up, m] * x[c, t / up + 1 - depth + m]`, where `x` is the fused operand over
/// `[channels, len]` and `y` is the result over `[channels, outputs]`.
///
/// The order of summation depends only on the depth and the types. `t` is below `len * up`, which is
/// at most 2^62 and need not fit the index type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Resample {
    /// The number of independent signals.
    pub channels: usize,
    /// Input samples per channel.
    pub len: usize,
    /// Outputs per channel.
    pub outputs: usize,
    /// The number of branches, from 2 to 2^24.
    pub up: usize,
    /// From 1 to 2^24.
    pub down: usize,
    /// The taps in each branch, at least 1.
    pub depth: usize,
    /// The number of branches that have all `depth` taps. The others start with a padding zero,
    /// which must not multiply a NaN into the output.
    pub full_branches: usize,
    /// The scalar argument, a `u64` below `down`. It changes with every block, and the plan need not.
    pub phase: usize,
    /// The type of the input and the history: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The type of the branches: real or complex, of the samples' precision.
    pub tap_type: DType,
    /// The buffer of the branches, dense.
    pub branches: usize,
    /// The buffer of `x[c, 1 - depth..0]`, dense. Without it those samples are 0.
    pub history: Option<usize>,
    /// The buffer to fill with `x[c, len + 1 - depth..len]`, dense.
    pub next_history: Option<usize>,
}

impl Resample {
    /// The type of the outputs: complex if the samples or the taps are.
    pub fn output_type(&self) -> DType {
        if self.tap_type.is_complex() { self.tap_type } else { self.sample_type }
    }
}

impl Declare for Resample {
    fn declare(&self) -> Declaration {
        let history = Elements::new(self.sample_type, self.channels * (self.depth - 1));
        let required = [
            Operand::fused(self.sample_type, self.channels * self.len),
            Operand::whole(self.branches, self.tap_type, self.up * self.depth),
            Operand::uniform(self.phase, DType::U64),
        ];
        let forgets = self.len + 1 >= self.depth;
        Declaration {
            operands: required
                .into_iter()
                .chain(Operand::optional(self.history, history))
                .collect(),
            result: Elements::new(self.output_type(), self.channels * self.outputs),
            states: self
                .next_history
                .map(|buffer| State { buffer, elements: history, forgets })
                .into_iter()
                .collect(),
            reports: Vec::new(),
            tile: Tile::Batch(self.channels),
            cost: self.depth,
            gives_estimates: false,
        }
    }

    fn renumber(&mut self, Numbers { buffer, scalar }: Numbers<'_>) {
        (self.branches, self.phase) = (buffer(self.branches), scalar(self.phase));
        (self.history, self.next_history) =
            (self.history.map(buffer), self.next_history.map(buffer));
    }
}

impl fmt::Display for Resample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { channels, len, up, down, depth, tap_type, .. } = self;
        write!(
            f,
            "resample [{channels}, {len}] by {up}/{down}, with {depth} {tap_type} taps a branch"
        )
    }
}
