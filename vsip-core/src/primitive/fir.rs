//! The FIR filter, by the direct sum.

use std::fmt;

use super::{Declaration, Declare, Elements, Numbers, Operand, State, Stretch, Tile};
use crate::DType;

/// `y[c, j] = sum over k of taps[k] * x[c, phase + j * decimation - k]`, where `x` is the fused operand
/// over `[channels, len]` and `y` is the result over `[channels, outputs]`.
///
/// The order of summation depends only on the tap count, the decimation and the types, so a stream has
/// the same bits however it is cut into blocks. A sample reaches only the outputs in that sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fir {
    /// The number of independent signals.
    pub channels: usize,
    /// Input samples per channel.
    pub len: usize,
    /// The number of taps, at least 1.
    pub tap_count: usize,
    /// Input samples per output, at least 1.
    pub decimation: usize,
    /// The input sample of the first output, below `len`.
    pub phase: usize,
    /// For a zero-padded convolution, the number of real samples, which come before the padding.
    /// The padding is left out of the sums, even where a tap is not finite, and that may change the
    /// order of summation. The decimation must be 1.
    pub signal_len: Option<usize>,
    /// The type of the input and the history: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The type of the taps: real or complex, of the samples' precision.
    pub tap_type: DType,
    /// The buffer of the taps, dense.
    pub taps: usize,
    /// The buffer of `x[c, 1 - tap_count..0]`, dense. Without it those samples are 0.
    pub history: Option<usize>,
    /// The buffer to fill with `x[c, len + 1 - tap_count..len]`, dense.
    pub next_history: Option<usize>,
}

impl Fir {
    /// The most taps that a GPU holds at once, whatever the decimation.
    const MAX_HELD_TAPS: usize = 480;
    /// With more taps for each sample, a filter is bound by its arithmetic.
    const MAX_SHARING_DEPTH: usize = 128;

    /// Whether it can gain from sharing a kernel with other primitives.
    pub fn is_short(&self) -> bool {
        self.tap_count <= Self::MAX_HELD_TAPS
            && self.tap_count.div_ceil(self.decimation) <= Self::MAX_SHARING_DEPTH
    }

    /// Outputs per channel.
    pub fn outputs(&self) -> usize {
        (self.len - self.phase).div_ceil(self.decimation)
    }

    /// The type of the outputs: complex if the samples or the taps are.
    pub fn output_type(&self) -> DType {
        if self.tap_type.is_complex() { self.tap_type } else { self.sample_type }
    }
}

impl Declare for Fir {
    fn declare(&self) -> Declaration {
        let history = Elements::new(self.sample_type, self.channels * (self.tap_count - 1));
        let required = [
            Operand::fused(self.sample_type, self.channels * self.len),
            Operand::whole(self.taps, self.tap_type, self.tap_count),
        ];
        let forgets = self.len + 1 >= self.tap_count;
        let stretch = Stretch {
            channels: self.channels,
            outputs: self.outputs(),
            step: self.decimation,
            reach: [self.phase as isize + 1 - self.tap_count as isize, self.phase as isize],
        };
        Declaration {
            operands: required
                .into_iter()
                .chain(Operand::optional(self.history, history))
                .collect(),
            result: Elements::new(self.output_type(), self.channels * self.outputs()),
            states: self
                .next_history
                .map(|buffer| State { buffer, elements: history, forgets })
                .into_iter()
                .collect(),
            reports: Vec::new(),
            tile: if self.is_short() { Tile::Stretch(stretch) } else { Tile::Private },
            cost: self.tap_count,
            gives_estimates: false,
        }
    }

    fn renumber(&mut self, Numbers { buffer: number, .. }: Numbers<'_>) {
        self.taps = number(self.taps);
        (self.history, self.next_history) =
            (self.history.map(number), self.next_history.map(number));
    }
}

impl fmt::Display for Fir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { tap_count, tap_type, channels, len, decimation, .. } = self;
        write!(
            f,
            "fir of {tap_count} {tap_type} taps over [{channels}, {len}], decimating by {decimation}"
        )
    }
}
