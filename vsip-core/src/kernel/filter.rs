//! The anchors that filter. Each reads the one result of an input stage that has no stores, and which it
//! may run any number of times for a flat index.

use crate::DType;
use crate::layout::Edge;

/// `y[c, j] = sum over k of taps[k] * x[c, phase + j * decimation - k]`, where `x` is the input stage
/// over `[channels, len]` and `y` is [`Source::Anchor`](super::Source::Anchor) 0 over `[channels, outputs]`.
///
/// The order of summation depends only on the tap count, the decimation and the types, so a stream has
/// the same bits however it is cut into blocks. A sample reaches only the outputs in that sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// For a convolution with zeros beyond its ends, the samples between them, which come first. The zeros are no
    /// terms, even with a tap that is not finite. Skipping them may change the order of summation. The decimation is 1.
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
    /// Outputs per channel.
    pub fn outputs(&self) -> usize {
        (self.len - self.phase).div_ceil(self.decimation)
    }

    /// The type of the outputs: complex if the samples or the taps are.
    pub fn output_type(&self) -> DType {
        if self.tap_type.is_complex() { self.tap_type } else { self.sample_type }
    }
}

/// A polyphase filter. With `t = phase + j * down`, `y[c, j]` is the sum over `m` of
/// `branches[t % up, m] * x[c, t / up + 1 - depth + m]`, where `x` is the input stage over
/// `[channels, len]` and `y` is [`Source::Anchor`](super::Source::Anchor) 0 over `[channels, outputs]`.
///
/// The order of summation depends only on the depth and the types. `t` is below `len * up`, which is
/// at most 2^62 and need not fit the index type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The branches after this many start with a 0 that is no tap, and that a NaN must not pass through.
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

/// A cascade of second-order sections along the rows of `[channels, len]`, which is the shape of both
/// stages. A section turns `x` into `y` in transposed direct form II:
///
/// ```text
/// y = b0 x + s0;    s0 = b1 x - a1 y + s1;    s1 = b2 x - a2 y
/// ```
///
/// All of it is in `f64`, and only the last section's output is rounded to the sample type. The parts
/// of a complex sample are filtered apart. A sample reaches no earlier output and no other channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Iir {
    /// The number of independent signals.
    pub channels: usize,
    /// Samples per channel.
    pub len: usize,
    /// From 1 to [`MOST_SECTIONS`](Self::MOST_SECTIONS).
    pub sections: usize,
    /// The type of the input and the output: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The buffer of `b0, b1, b2, a1, a2` for each section, as `f64`.
    pub coefficients: usize,
    /// A buffer of [`LEAPS`](Self::LEAPS) row-major square matrices of `f64`, of side `2 * sections`.
    /// Matrix `k` times a state is that state after `2^k` zero samples, which lets the pieces of one
    /// signal be filtered side by side. They are block lower triangular, and each 2 x 2 block on the
    /// diagonal does the same for its section alone.
    pub leaps: usize,
    /// The buffer of the state before the first sample: `[channels, sections, 2]` of `f64`, or of `c64`
    /// for complex samples. Without it the state is 0.
    pub state: Option<usize>,
    /// The buffer to fill with the state after the last sample.
    pub next_state: Option<usize>,
}

impl Iir {
    /// Longer cascades are cut into several anchors.
    pub const MOST_SECTIONS: usize = 8;
    /// Enough for the longest array.
    pub const LEAPS: usize = crate::layout::MAX_LEN.ilog2() as usize + 1;
}

/// `y[b, i, j] = sum over p, q of taps[p, q] * x[b, i + p - rows.before, j + q - columns.before]`, where
/// `x` is the input stage over `[batch, rows.len, columns.len]`, extended by each axis's edge, and `y`
/// is [`Source::Anchor`](super::Source::Anchor) 0 over `[batch, rows.outputs, columns.outputs]`.
///
/// The order of summation depends only on the taps' shape and the types. A sample reaches only the
/// outputs in that sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Correlation {
    /// The number of independent images.
    pub batch: usize,
    /// The slower axis.
    pub rows: Sweep,
    /// The faster axis.
    pub columns: Sweep,
    /// The type of the input: `f32`, `f64`, `c32` or `c64`.
    pub sample_type: DType,
    /// The type of the taps: real or complex, of the samples' precision.
    pub tap_type: DType,
    /// The buffer of the taps, dense.
    pub taps: usize,
}

impl Correlation {
    /// The type of the outputs: complex if the samples or the taps are.
    pub fn output_type(&self) -> DType {
        if self.tap_type.is_complex() { self.tap_type } else { self.sample_type }
    }
}

/// How a correlation's taps move along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sweep {
    /// The number of samples.
    pub len: usize,
    /// The number of taps, which may be more.
    pub taps: usize,
    /// How far before the first sample the taps start, below `taps`.
    pub before: usize,
    /// The number of places that they take.
    pub outputs: usize,
    /// What lies beyond the ends. A constant edge is 0.
    pub edge: Edge,
}
