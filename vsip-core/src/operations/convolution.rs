//! Convolution and correlation, in one and two dimensions.

use smallvec::smallvec;

use super::Method;
use super::expressions::conj;
use super::fir::{DIRECT_TILE, Filtering};
use super::shapes;
use super::types::{Class, check_rank, promote};
use crate::graph::Node;
use crate::layout::{Edge, element_count};
use crate::primitive::{Correlation, CorrelationAxis};
use crate::{Context, Literal, Result, Shape};

/// Which outputs of a convolution are kept, for `n` samples and `m` taps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// All `n + m - 1` at which the taps meet a sample.
    Full,
    /// The middle `n` of those, from number `(m - 1) / 2` on.
    Same,
    /// The `n - m + 1` at which all the taps meet samples.
    Valid,
}

/// What a convolution does at the ends of one axis.
#[derive(Clone, Copy, Debug)]
pub struct Border {
    /// The outputs that are kept.
    pub mode: Mode,
    /// What lies beyond the ends.
    pub edge: Edge,
    /// The value of a constant edge.
    pub fill: Literal,
}

impl Node {
    /// Convolves the last axis with a vector of the same precision.
    pub fn convolve(&self, taps: &Self, border: Border, method: Method) -> Result<Self> {
        let [dim] = self.dims(taps, [border])?;
        let axis = self.shape().len() - 1;
        if border.is_zero() && self.len() == dim.len && dim.taps > dim.len + DIRECT_TILE {
            return self.convolve_as_taps(taps, dim, method);
        }
        // A filter at rest supplies the zeros before the start.
        let skipped = if border.is_zero() { dim.before } else { 0 };
        let widths = (dim.before - skipped, after(dim));
        let padded = self.pad(axis, widths, border.edge, border.fill)?;
        let signal_len = border.is_zero().then_some(dim.len);
        let filtering =
            Filtering { decimation: 1, phase: dim.taps - 1 - skipped, signal_len, method };
        filtering.node(&padded, taps, None)
    }

    /// Swaps the roles of the operands, since convolution commutes. Overlap-save frames are as long
    /// as the taps, so a single short signal is better used as the taps.
    fn convolve_as_taps(&self, long: &Self, dim: CorrelationAxis, method: Method) -> Result<Self> {
        let first = dim.taps - 1 - dim.before;
        let (start, end) = (first.saturating_sub(dim.len - 1), first + dim.outputs);
        let met = long.view(|layout| layout.slice(0, start, end.min(dim.taps), 1))?;
        let zero = Literal::zero(long.dtype());
        let padded = met.pad(0, (0, end.saturating_sub(dim.taps)), Edge::Constant, zero)?;
        let (phase, signal_len) = (first - start, Some(met.len()));
        let filtering = Filtering { decimation: 1, phase, signal_len, method };
        let batch = &self.shape()[..self.shape().len() - 1];
        filtering
            .node(&padded, &self.reshape(&[dim.len])?, None)?
            .reshape(&[batch, &[dim.outputs]].concat())
    }

    /// Convolves the last two axes with a matrix of the same precision, as accurately as the direct sum.
    pub fn convolve_2d(&self, taps: &Self, borders: [Border; 2]) -> Result<Self> {
        let (mut dims, mut samples) = (self.dims(taps, borders)?, self.clone());
        // The kernel can only pad with zeros. Where two constants meet in a corner, the columns'
        // constant wins.
        if borders.iter().any(|border| border.edge == Edge::Constant && !border.is_zero()) {
            for ((axis, dim), border) in (self.shape().len() - 2..).zip(&mut dims).zip(borders) {
                samples = samples.pad(axis, (dim.before, after(*dim)), border.edge, border.fill)?;
                *dim = CorrelationAxis { len: samples.shape()[axis], before: 0, ..*dim };
            }
        }
        let ([rows, columns], batch) = (dims, &self.shape()[..self.shape().len() - 2]);
        let shape: Shape = batch.iter().copied().chain([rows.outputs, columns.outputs]).collect();
        let correlation = Correlation {
            batch: batch.iter().product(),
            rows,
            columns,
            sample_type: self.dtype(),
            tap_type: taps.dtype(),
            taps: 0,
        };
        Self::primitive(correlation, shape, smallvec![samples, taps.reversed()?])
    }

    /// The same elements, backwards along every axis.
    pub fn reversed(&self) -> Result<Self> {
        self.view(|layout| {
            let mut axes = self.shape().iter().enumerate();
            axes.try_fold(layout, |layout, (axis, &len)| layout.slice(axis, 0, len, -1))
        })
    }

    fn dims<const N: usize>(
        &self,
        taps: &Self,
        borders: [Border; N],
    ) -> Result<[CorrelationAxis; N]> {
        Class::Sample.check(self.dtype(), "the samples of a convolution")?;
        promote(self.dtype(), taps.dtype())?;
        self.check_device(taps)?;
        let kept =
            shapes::convolved(self.shape(), taps.shape(), borders.map(|border| border.mode))?;
        let lens = &self.shape()[self.shape().len() - N..];
        Ok(std::array::from_fn(|axis| {
            let shapes::Outputs { len: outputs, before } = kept[axis];
            CorrelationAxis {
                len: lens[axis],
                taps: taps.shape()[axis],
                before,
                outputs,
                edge: borders[axis].edge,
            }
        }))
    }
}

impl Border {
    fn is_zero(&self) -> bool {
        self.edge == Edge::Constant && self.fill == Literal::zero(self.fill.dtype())
    }
}

/// How far past the last sample the taps reach.
fn after(dim: CorrelationAxis) -> usize {
    dim.outputs + dim.taps - 1 - dim.before - dim.len
}

/// Slides a vector along the last axis.
pub fn correlate(signal: &Node, template: &Node, border: Border, method: Method) -> Result<Node> {
    signal.convolve(&matched_taps(signal, template, 1)?, border, method)
}

/// For each output of [`correlate`], the index in the signal that the template starts at, as `i64`.
pub fn correlation_lags(
    context: &Context,
    len: usize,
    template: usize,
    mode: Mode,
) -> Result<Node> {
    let [outputs] =
        shapes::convolved(&[element_count(&[len])?], &[element_count(&[template])?], [mode])?;
    Node::ramp(context, Literal::new(-(outputs.before as i64)), Literal::new(1_i64), outputs.len)
}

/// Slides a matrix over the last two axes.
pub fn correlate_2d(signal: &Node, template: &Node, borders: [Border; 2]) -> Result<Node> {
    signal.convolve_2d(&matched_taps(signal, template, 2)?, borders)
}

/// The taps whose convolution with `signal` is its correlation with a `template` of this `rank`.
fn matched_taps(signal: &Node, template: &Node, rank: usize) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples of a correlation")?;
    promote(signal.dtype(), template.dtype())?;
    check_rank(template.shape(), rank)?;
    conj(&template.reversed()?)
}
