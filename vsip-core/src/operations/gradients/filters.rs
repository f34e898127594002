//! The adjoints of FIR filters, resamplers and 2-D correlations.

use super::{Gradients, flip, gathers, sum, views};
use crate::graph::{Entry, Node};
use crate::layout::{Edge, Layout, Split};
use crate::op::Op;
use crate::operations::expressions::{
    add, conj, flatten, gather_in_range, mul, ramp, slice, unary, with_index, zero_pad,
};
use crate::operations::transforms::{along, next_fast_len};
use crate::operations::{Border, Filter, Method, Mode};
use crate::primitive::{Correlation, CorrelationAxis, Fir, Resample, Transform};
use crate::{DType, Literal, Result};

/// With more products than this for each sample, the taps' gradient is a correlation by FFTs.
const MAX_DIRECT_PRODUCTS: usize = 64;
/// The most samples that every lag takes before the next ones, so that they stay in cache.
const MAX_PIECE: usize = 4096;

/// A filter's operands that hold samples: the block, and any history of `kept` before it.
struct Samples<'a> {
    entry: &'a Entry,
    history: Option<usize>,
    channels: usize,
    kept: usize,
    len: usize,
}

impl Samples<'_> {
    /// The conjugate of both, as `[channels, kept + len]`.
    fn conjugated(&self) -> Result<Node> {
        let part =
            |operand: usize, len| self.entry.operands[operand].reshape(&[self.channels, len]);
        let block = part(0, self.len)?;
        conj(&match self.history {
            Some(history) => Node::concatenate(1, &[part(history, self.kept)?, block]),
            None => zero_pad(&block, 1, (self.kept, 0)),
        }?)
    }

    /// The gradients of the block and the history, from that of the two `together`, and of the `taps`. Any further
    /// operands are tables that only speed the same sum up.
    fn gradients(
        &self,
        together: impl FnOnce() -> Result<Node>,
        taps: impl FnOnce() -> Result<Node>,
    ) -> Result<Gradients> {
        let mut gradients = vec![None; self.entry.operands.len()];
        if self.history.into_iter().chain([0]).any(|operand| self.entry.needs(operand)) {
            let together = together()?;
            gradients[0] = Some(slice(&together, 1, self.kept..self.kept + self.len)?);
            if let Some(history) = self.history {
                gradients[history] = Some(slice(&together, 1, 0..self.kept)?);
            }
        }
        gradients[1] = self.entry.needs(1).then(taps).transpose()?;
        Ok(gradients)
    }

    /// The adjoint of resampling by `up / down`, which is resampling by `down / up` with the `matched` taps.
    fn resampled_back(
        &self,
        g: &Node,
        matched: &Node,
        [up, down, phase]: [usize; 3],
    ) -> Result<Node> {
        let total = self.kept + self.len;
        let filter = Filter::resampling(&zero_pad(matched, 0, (phase, 0))?, down, up)?;
        let missing = (total * up).div_ceil(down).saturating_sub(g.shape()[1]);
        slice(&filter.starting_at(up - 1).apply(&zero_pad(g, 1, (0, missing))?)?, 1, 0..total)
    }
}

fn full(g: &Node) -> Border {
    Border { mode: Mode::Full, edge: Edge::Constant, fill: Literal::zero(g.dtype()) }
}

pub(super) fn fir(entry: &Entry, fir: Fir, g: &Node) -> Result<Gradients> {
    let Fir { channels, len, tap_count, decimation, phase, .. } = fir;
    let (kept, outputs) = (tap_count - 1, fir.outputs());
    let samples = Samples { entry, history: fir.history.map(|_| 2), channels, kept, len };
    let g = g.reshape(&[channels, outputs])?;
    let together = || {
        let matched = conj(&flip(&entry.operands[1], 0)?)?;
        if decimation > 1 && outputs > 1 && Filter::check_factors(decimation, 1).is_ok() {
            return samples.resampled_back(&g, &matched, [1, decimation, phase]);
        }
        let convolved =
            undecimated(&g, decimation)?.convolve(&matched, full(&g), Method::Fastest)?;
        zero_pad(&convolved, 1, (phase, kept + len - phase - convolved.shape()[1]))
    };
    let taps = || {
        let signal = slice(&samples.conjugated()?, 1, phase..kept + len)?;
        let lags = match tap_count / decimation <= MAX_DIRECT_PRODUCTS {
            true => lags_directly(&signal, &g, tap_count, decimation)?,
            false => slice(&lags_by_fft(&signal, &undecimated(&g, decimation)?)?, 0, 0..tap_count)?,
        };
        flip(&lags, 0)
    };
    samples.gradients(together, taps)
}

/// With zeros between the elements of each row.
fn undecimated(rows: &Node, decimation: usize) -> Result<Node> {
    let [channels, count] = [0, 1].map(|axis| rows.shape()[axis]);
    if count == 1 {
        return Ok(rows.clone());
    }
    let spread = zero_pad(&rows.reshape(&[channels, count, 1])?, 2, (0, decimation - 1))?;
    slice(&spread.reshape(&[channels, count * decimation])?, 1, 0..(count - 1) * decimation + 1)
}

/// The sum of `long[c, n * hop + lag] * short[c, n]` for the first `count` lags.
fn lags_directly(long: &Node, short: &Node, count: usize, hop: usize) -> Result<Node> {
    let [channels, len] = [0, 1].map(|axis| short.shape()[axis]);
    let pieces = len.div_ceil(MAX_PIECE);
    let piece = len.div_ceil(pieces);
    let missing = pieces * piece - len;
    let short = zero_pad(short, 1, (0, missing))?.reshape(&[channels, pieces, 1, piece])?;
    let windows = zero_pad(long, 1, (0, missing * hop))?.view(|layout| {
        layout.frames(1, count, hop)?.frames(1, piece, piece)?.permute(&[0, 1, 3, 2])
    })?;
    sum(&sum(&mul(&windows, &short)?, 3)?.reshape(&[channels * pieces, count])?, 0)
}

/// The sum of `long[c, n + lag] * short[c, n]` for each lag. Those that reach past the end wrap round.
fn lags_by_fft(long: &Node, short: &Node) -> Result<Node> {
    let len = Some(2 * next_fast_len(long.shape()[1].div_ceil(2))?);
    let (forward, inverse) = match long.dtype().is_complex() || short.dtype().is_complex() {
        true => (Transform::Forward, Transform::Inverse),
        false => (Transform::RealForward, Transform::RealInverse),
    };
    let matched = unary(Op::Conj, &along(&conj(short)?, forward, 1, len)?)?;
    along(&sum(&mul(&along(long, forward, 1, len)?, &matched)?, 0)?, inverse, 0, len)
}

pub(super) fn resample(entry: &Entry, resample: Resample, g: &Node) -> Result<Gradients> {
    let Resample { channels, len, outputs, up, down, depth, .. } = resample;
    let samples =
        Samples { entry, history: resample.history.map(|_| 3), channels, kept: depth - 1, len };
    let phase: usize = entry.operands[2].kind().scalar().expect("it is uniform").get();
    let g = g.reshape(&[channels, outputs])?;
    let together = || {
        let matched = flip(&entry.operands[1], 0)?.transposes()?;
        samples.resampled_back(&g, &conj(&flatten(&matched)?)?, [up, down, phase])
    };
    let branches = || {
        let times = Node::ramp(g.context(), Literal::new(phase), Literal::new(down), outputs)?;
        let starts = with_index(Op::Div, &times, up)?.reshape(&[outputs, 1])?;
        let windows = gather_in_range(
            &samples.conjugated()?,
            1,
            &add(&starts, &ramp(&g, DType::U64, depth)?)?,
        )?;
        // Outputs that are `up` apart have the same branch.
        let (terms, period) =
            (mul(&windows, &g.reshape(&[channels, outputs, 1])?)?, up.min(outputs));
        let terms = zero_pad(&terms, 1, (0, outputs.next_multiple_of(period) - outputs))?;
        let sums = sum(&terms.reshape(&[terms.len() / (period * depth), period, depth])?, 0)?;
        let branches = with_index(Op::Rem, &slice(&times, 0, 0..period)?, up)?;
        gathers::scatter_add(&sums, &branches, Split { outer: 1, len: up, inner: depth })
    };
    samples.gradients(together, branches)
}

pub(super) fn correlation(entry: &Entry, correlation: Correlation, g: &Node) -> Result<Gradients> {
    let Correlation { batch, rows, columns, .. } = correlation;
    let reach = |axis: CorrelationAxis| axis.outputs + axis.taps - 1;
    let g = g.reshape(&[batch, rows.outputs, columns.outputs])?;
    entry.each(|operand| {
        if operand == 0 {
            let padded = g.convolve_2d(&conj(&entry.operands[1])?, [full(&g); 2])?;
            let split = Split { outer: batch * reach(rows), len: columns.len, inner: 1 };
            let padded = views::pad(&padded, split, columns.before, columns.edge)?;
            let split = Split { outer: batch, len: rows.len, inner: columns.len };
            return views::pad(&padded, split, rows.before, rows.edge);
        }
        let mut images = conj(&entry.operands[0])?.reshape(&[batch, rows.len, columns.len])?;
        for (axis, along) in [(1, rows), (2, columns)] {
            let widths = (along.before, reach(along) - along.before - along.len);
            images = images.pad(axis, widths, along.edge, Literal::zero(images.dtype()))?;
        }
        // Every tap takes a row before the next, while that is in cache.
        let windows = |layout: Layout| {
            layout.frames(2, columns.taps, 1)?.frames(1, rows.taps, 1)?.permute(&[0, 1, 2, 4, 3])
        };
        let terms = mul(
            &images.view(windows)?,
            &g.reshape(&[batch, rows.outputs, 1, 1, columns.outputs])?,
        )?;
        sum(&sum(&terms, 4)?.reshape(&[batch * rows.outputs, rows.taps * columns.taps])?, 0)
    })
}
