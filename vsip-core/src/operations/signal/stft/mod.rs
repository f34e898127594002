//! The short-time Fourier transform and its inverse.

mod power;

use std::fmt;
use std::sync::Arc;

use super::coefficients;
use super::detrend::{Trend, detrend};
use crate::graph::Node;
use crate::layout::Layout;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{
    add, div, flatten, gather_in_range, last_axis, mul, number, ramp, select, slice, unary,
    with_number, zero_pad,
};
use crate::operations::reduce::SHORT_AXIS;
use crate::operations::types::{Class, check_rank, check_type, promote};
use crate::operations::{shapes, transforms};
use crate::primitive::Transform;
use crate::{DType, Result, fail};

pub use power::{Average, Scaling, periodogram};

/// The most overlapping frames that are added by one expression.
const MAX_UNROLLED_LAYERS: usize = 8;

/// A window and a hop, which cut the last axis of a signal into `[frames, bins]`. Signals have the window's precision.
#[derive(Clone)]
pub struct Stft {
    window: Node,
    /// The window times `scale`, a power of two that brings its peak near 1, so that its squares stay in range.
    unit: Node,
    scale: f64,
    /// The squares of `unit`.
    squares: Arc<[f64]>,
    /// As [`hop_weights`], unless the frames leave gaps.
    hop_weights: Option<Node>,
    /// The index in a frame of the sample that it is centred on.
    centre: usize,
    hop: usize,
    is_padded: bool,
    /// The sum of `unit`.
    sum: f64,
    fft_len: usize,
    trend: Option<Trend>,
    scaling: Scaling,
    average: Average,
}

impl Stft {
    /// Frames of the window's length, every `hop` samples. It reads the window, a vector of `f32` or `f64`.
    pub fn new(window: &Node, hop: usize) -> Result<Self> {
        Class::ComplexPart.check(window.dtype(), "a window")?;
        check_rank(window.shape(), 1)?;
        if window.is_empty() || hop == 0 {
            fail!(
                InvalidArgument,
                "frames need a length and a hop above 0, not {} and {hop}",
                window.len()
            );
        }
        let mut values = coefficients::read(window, "a window")?;
        crate::run::evaluate(&[window])?;
        let peak = values.iter().fold(0.0, |peak: f64, value| peak.max(value.abs()));
        if peak == 0.0 || !values.iter().all(|value| value.is_finite()) {
            fail!(InvalidArgument, "a window must be finite, and not all zeros");
        }
        let limit = if window.dtype() == DType::F32 { 120.0 } else { 1000.0 };
        let scale = 2_f64.powi(-peak.log2().round().clamp(-limit, limit) as i32);
        values.iter_mut().for_each(|value| *value *= scale);
        let unit =
            coefficients::to_node(window.context(), window.dtype(), window.shape(), &values)?;
        let squares: Arc<[f64]> = values.iter().map(|value| value * value).collect();
        let centre = centre(&squares);
        let hop_weights = (hop <= window.len()).then(|| hop_weights(&squares, hop)).map(|table| {
            coefficients::to_node(
                window.context(),
                window.dtype(),
                &[table.len() / hop, hop],
                &table,
            )
        });
        let (window, hop_weights) = (window.clone(), hop_weights.transpose()?);
        Ok(Self {
            fft_len: window.len(),
            window,
            unit,
            scale,
            squares,
            hop_weights,
            centre,
            hop,
            is_padded: true,
            sum: values.iter().sum(),
            trend: None,
            scaling: Scaling::Density,
            average: Average::Mean,
        })
    }

    /// The same with no padding: the first frame starts at the first sample.
    #[must_use]
    pub fn unpadded(self) -> Self {
        Self { is_padded: false, ..self }
    }

    /// The same, with `trend` taken out of each frame before the window.
    #[must_use]
    pub fn detrended(self, trend: Trend) -> Self {
        Self { trend: Some(trend), ..self }
    }

    /// The same, with zeros after each windowed frame up to `len`.
    pub fn with_fft_len(self, len: usize) -> Result<Self> {
        shapes::transformed(self.window.shape(), Transform::Forward, 0, Some(len))?;
        if len < self.window.len() {
            fail!(
                InvalidArgument,
                "a transform of {len} is shorter than the window of {}",
                self.window.len()
            );
        }
        Ok(Self { fft_len: len, ..self })
    }

    /// The unscaled transform of each windowed frame.
    pub fn forward(&self, signal: &Node) -> Result<Node> {
        self.spectra(&self.padded(signal)?, &self.window, Transform::Forward)
    }

    /// The unscaled real transform of each windowed frame.
    pub fn forward_real(&self, signal: &Node) -> Result<Node> {
        self.spectra(&self.padded(signal)?, &self.window, Transform::RealForward)
    }

    /// The signal whose [`forward`](Self::forward) transform is nearest to `spectra`.
    pub fn inverse(&self, spectra: &Node) -> Result<Node> {
        self.resynthesise(spectra, Transform::Inverse)
    }

    /// The signal whose [`forward_real`](Self::forward_real) transform is nearest to `spectra`.
    pub fn inverse_real(&self, spectra: &Node) -> Result<Node> {
        self.resynthesise(spectra, Transform::RealInverse)
    }

    /// With zeros that fill the first frame and the last.
    fn padded(&self, signal: &Node) -> Result<Node> {
        let frame = self.window.len();
        let Some(&len) = signal.shape().last().filter(|_| self.is_padded) else {
            return Ok(signal.clone());
        };
        let last_start =
            len.saturating_sub(frame % 2).checked_next_multiple_of(self.hop).unwrap_or(usize::MAX);
        let after = last_start.saturating_add(frame) - self.centre - len;
        zero_pad(signal, last_axis(signal), (self.centre, after))
    }

    fn spectra(&self, signal: &Node, window: &Node, transform: Transform) -> Result<Node> {
        promote(signal.dtype(), window.dtype())?;
        let axis = last_axis(signal);
        let frames = signal.view(|layout| layout.frames(axis, window.len(), self.hop))?;
        let frames =
            self.trend.map_or(Ok(frames.clone()), |trend| detrend(&frames, axis + 1, trend))?;
        transforms::along(&mul(&frames, window)?, transform, axis + 1, Some(self.fft_len))
    }

    /// Fails if the frames give some sample so little weight that rounding would swamp it.
    fn check_coverage(&self) -> Result<()> {
        let (squares, hop, centre) = (&self.squares, self.hop, self.centre);
        let at = |index: Option<usize>| {
            index.and_then(|index| squares.get(index)).copied().unwrap_or(0.0)
        };
        // With padding, the samples at the ends can count only on the frames that are centred on either side.
        let weight = |index: usize| match self.is_padded {
            true => at(Some(centre + index)) + at((centre + index).checked_sub(hop)),
            false => squares.iter().skip(index).step_by(hop).sum(),
        };
        // Errors grow by the root of this.
        let share = if self.window.dtype() == DType::F32 { 1e-4 } else { 1e-10 };
        let min_weight = share * squares.iter().copied().fold(0.0, f64::max);
        if hop > squares.len() || (0..hop).any(|index| weight(index) <= min_weight) {
            fail!(
                InvalidArgument,
                "this window of {} with a hop of {hop} cannot be inverted, since it gives some samples almost \
                 no weight: take a shorter hop",
                squares.len()
            );
        }
        Ok(())
    }

    /// Overlaps and adds the windowed `inverse` transforms, and divides by the window's squares added likewise.
    fn resynthesise(&self, spectra: &Node, inverse: Transform) -> Result<Node> {
        check_type(spectra.dtype(), self.window.dtype().complex(), "the spectra of this window")?;
        let (frame, shape) = (self.window.len(), spectra.shape());
        let bins = inverse.input_len(self.fft_len);
        let count = match *shape {
            [.., count, last] if count > 0 && last == bins => count,
            _ => fail!(Shape, "shape {shape:?} does not end in one or more frames of {bins} bins"),
        };
        let frames = transforms::along(spectra, inverse, last_axis(spectra), Some(self.fft_len))?;
        let frames = slice(&frames, last_axis(spectra), 0..frame)?;
        // A lone frame with no padding is all ends, and has no neighbour to leave a gap to.
        if self.is_padded || count > 1 {
            self.check_coverage()?;
        }
        let weights = self.weights(count)?;
        let sums =
            overlap_add(&mul(&frames, &with_number(Op::Mul, &self.unit, self.scale)?)?, self.hop)?;
        if !self.is_padded {
            // Only the ends can have so little weight.
            let has_weight = with_number(Op::Gt, &weights, 1e-10)?;
            return div(&sums, &select(&has_weight, &weights, &number(1.0, &weights))?);
        }
        let axis = last_axis(&sums);
        let len = sums.shape()[axis] - frame + frame % 2;
        slice(&div(&sums, &weights)?, axis, self.centre..self.centre + len)
    }

    /// The window's squares, overlapped and added for `count` frames.
    fn weights(&self, count: usize) -> Result<Node> {
        let (frame, hop) = (self.window.len(), self.hop);
        let layers = frame.div_ceil(hop);
        let Some(table) = self.hop_weights.as_ref().filter(|_| count >= layers) else {
            let squares = unary(Op::Square, &self.unit)?;
            return overlap_add(&squares.view(|layout| layout.broadcast(&[count, frame]))?, hop);
        };
        let index_type = if count < 1 << 30 { DType::I32 } else { DType::I64 };
        let hops = ramp(table, index_type, count + layers - 1)?;
        let (last_frame, steady) = ((count - 1) as f64, (layers - 1) as f64);
        let late = with_number(Op::Maximum, &with_number(Op::Sub, &hops, last_frame)?, 0.0)?;
        let kind = add(&with_number(Op::Minimum, &hops, steady)?, &late)?;
        slice(&flatten(&gather_in_range(table, 0, &kind)?)?, 0, 0..(count - 1) * hop + frame)
    }
}

impl fmt::Debug for Stft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stft")
            .field("len", &self.window.len())
            .field("hop", &self.hop)
            .field("centre", &self.centre)
            .field("is_padded", &self.is_padded)
            .field("fft_len", &self.fft_len)
            .field("trend", &self.trend)
            .field("scaling", &self.scaling)
            .field("average", &self.average)
            .finish_non_exhaustive()
    }
}

/// The middle of a window with these `squares`, unless one side of that has under a quarter of the energy. The
/// samples at one end of a signal would then have little weight, so it is the median.
fn centre(squares: &[f64]) -> usize {
    let (total, middle) = (squares.iter().sum::<f64>(), squares.len() / 2);
    let sides = [&squares[..=middle], &squares[middle..]];
    if sides.iter().all(|side| side.iter().sum::<f64>() >= total / 4.0) {
        return middle;
    }
    let mut so_far = 0.0;
    let is_past_half = |square: &f64| {
        so_far += square;
        so_far >= total / 2.0
    };
    squares.iter().position(is_past_half).unwrap_or(middle)
}

/// The `squares` overlapped and added, for just enough frames that one hop has all its layers. With
/// more frames that hop repeats.
fn hop_weights(squares: &[f64], hop: usize) -> Vec<f64> {
    let mut early = squares.to_vec();
    early.resize(squares.len().next_multiple_of(hop), 0.0);
    let mut late = early.clone();
    for index in hop..early.len() {
        early[index] += early[index - hop];
    }
    for index in (hop..late.len()).rev() {
        late[index - hop] += late[index];
    }
    [&early, &late[hop..]].concat()
}

/// Adds the frames of `[.., count, len]`, each `hop` later than the one before.
fn overlap_add(frames: &Node, hop: usize) -> Result<Node> {
    let &[ref batch @ .., count, len] = frames.shape() else {
        unreachable!("frames have two axes")
    };
    // The gap after a lone frame is no part of the result, however long it is.
    let hop = if count == 1 { len } else { hop };
    let (axis, layers) = (batch.len(), len.div_ceil(hop));
    if count < layers {
        // In rows that are a hop shorter than the padded frames, each frame starts a hop later.
        let total = (count - 1) * hop + len;
        let padded = zero_pad(frames, axis + 1, (0, total + hop - len))?;
        let joined = padded.reshape(&[batch, &[count * (total + hop)]].concat())?;
        let rows =
            slice(&joined, axis, 0..count * total)?.reshape(&[batch, &[count, total]].concat())?;
        return rows.reduce(Reduction::Sum, Some(axis));
    }
    // Piece `k` of a frame belongs `k` hops late, so each hop of the result is a diagonal of pieces.
    let pieces = zero_pad(frames, axis + 1, (0, layers * hop - len))?;
    let padded = zero_pad(&pieces, axis, (layers - 1, layers - 1))?;
    let (signals, hops, row) = (batch.iter().product(), count + layers - 1, layers * hop);
    let strides = [padded.shape()[axis] * row, row, row - hop, 1].map(usize::cast_signed);
    let diagonals =
        Layout::within(padded.len(), row - hop, &[signals, hops, layers, hop], &strides)?;
    let pieces = padded.region(diagonals)?;
    // Short sums are unrolled, and so fuse with the views and the division after them.
    let group = if layers <= MAX_UNROLLED_LAYERS { SHORT_AXIS } else { layers };
    let sum = |first: usize| {
        slice(&pieces, 2, first..layers.min(first + group))?.reduce(Reduction::Sum, Some(2))
    };
    let mut later = (group..layers).step_by(group);
    let total = later.try_fold(sum(0)?, |total, first| add(&total, &sum(first)?))?;
    let total = total.reshape(&[batch, &[hops * hop]].concat())?;
    slice(&total, axis, 0..(count - 1) * hop + len)
}
