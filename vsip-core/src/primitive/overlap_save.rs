//! FIR filtering by overlap-save, and the guard that keeps it as accurate as the direct sum.

use std::fmt;

use super::{Declaration, Declare, Fir, Operand, Tile};
use crate::DType;

/// A [`Fir`] computed by FFTs of overlapping frames.
///
/// Here outputs are counted before decimation, starting at the filter's phase. Frame `i` of a
/// channel produces [`hop`](Self::hop) outputs from `i * hop` on, and its samples start `overlap`
/// before that. If samples and taps are both real, two adjacent frames share one FFT as its real
/// and imaginary parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OverlapSave {
    /// The filter.
    pub fir: Fir,
    /// The length of a frame: a power of two, of at least 2,048.
    pub frame_len: usize,
    /// A multiple of [`Guard::SEGMENT`], from the taps less one to half a frame.
    pub overlap: usize,
    /// The buffer of the taps' transform, divided by its length.
    pub spectrum: usize,
    /// With a guard, the epilogue may run on an estimate before it runs on the direct sum.
    pub guard: Option<Guard>,
}

impl OverlapSave {
    /// The outputs of a frame.
    pub fn hop(&self) -> usize {
        self.frame_len - self.overlap
    }

    /// The frames in a transform.
    pub fn frames_together(&self) -> usize {
        if self.fir.output_type().is_complex() { 1 } else { 2 }
    }

    /// The outputs of a channel, before decimation.
    pub fn undecimated_len(&self) -> usize {
        (self.fir.outputs() - 1) * self.fir.decimation + 1
    }

    /// The transforms of a channel.
    pub fn transforms(&self) -> usize {
        self.undecimated_len().div_ceil(self.hop() * self.frames_together())
    }
}

/// Finds the outputs for which overlap-save may be less accurate than the direct sum, so that they
/// can be recomputed by the direct sum.
///
/// With `m` taps and unit roundoff `u`, the direct sum's error is within `4 m u S`, where `S` is
/// the sum of the magnitudes of the output's terms. An FFT's error is instead spread over all of
/// its outputs. It stays under about `13 u (gain * X + Y)`, where `X` and `Y` are the largest input
/// and output magnitudes. So an output is accepted if `S` exceeds the *threshold*
/// `MARGIN * (gain * X + Y) / m`. Computing `S` would cost as much as the direct sum, so three
/// lower bounds on it are tried in turn:
///
/// 1. the magnitude of the output;
/// 2. the terms of a few large taps, the *probes*;
/// 3. the sum of each segment of samples, times the smallest tap that can multiply it. The table of
///    those taps is the *envelope*.
///
/// To allow for underflow, the smallest normal number times the frame's length is first added to
/// each of `gain`, `X` and `Y`. A frame of zeros is accepted. No output is accepted if the
/// threshold is not finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Guard {
    /// The buffer of one real number: the L2 norm of the taps, or an eighth of their peak response if that is more.
    pub gain: usize,
    /// The buffer of [`PROBES`](Self::PROBES) of `u64`. Probe `p` is tap `rows[p] * PROBES + p`.
    pub rows: usize,
    /// The buffer of the magnitudes of those taps.
    pub weights: usize,
    /// The buffer of `tap_count / SEGMENT - 1` real numbers. Number `b - 1` is the least magnitude among the taps by
    /// which a segment of samples reaches the segment of outputs that is `b` later.
    pub envelope: usize,
}

impl Guard {
    /// The number of outputs that are accepted or recomputed together.
    pub const SEGMENT: usize = 32;
    /// The number of probes.
    pub const PROBES: usize = 8;
    /// The safety factor in the threshold. It keeps the error within 0.4 of the direct sum's bound.
    pub const MARGIN: f64 = 8.0;
    /// More taps than this count as this many, so that no output may lose its leading bits.
    pub const MAX_COUNTED_TAPS: usize = 1 << 20;
}

impl Declare for OverlapSave {
    fn declare(&self) -> Declaration {
        let (direct, real) = (self.fir.declare(), self.fir.tap_type.real());
        let mut operands = direct.operands;
        operands.push(Operand::whole(self.spectrum, real.complex(), self.frame_len));
        if let Some(Guard { gain, rows, weights, envelope }) = self.guard {
            operands.extend([
                Operand::whole(gain, real, 1),
                Operand::whole(rows, DType::U64, Guard::PROBES),
                Operand::whole(weights, real, Guard::PROBES),
                Operand::whole(envelope, real, self.fir.tap_count / Guard::SEGMENT - 1),
            ]);
        }
        let cost = 12 * self.frame_len.ilog2() as usize;
        Declaration {
            operands,
            cost,
            tile: Tile::Private,
            gives_estimates: self.guard.is_some(),
            ..direct
        }
    }
}

impl fmt::Display for OverlapSave {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let guarded = if self.guard.is_some() { "guarded " } else { "" };
        write!(f, "{}, by {guarded}ffts of {}", self.fir, self.frame_len)
    }
}
