//! Finds peaks, and measures them.
//!
//! The lanes of a signal are laid end to end, so a peak is one flat index, and a batch is one list of them.

mod conditions;
mod distance;
mod maxima;
mod measures;
mod pyramid;
mod relative;

pub use conditions::{Conditions, Limits};
pub use relative::{relative_maxima, relative_minima};

use super::expressions::{flatten, gather_in_range, sub, with_number};
use super::take::{index_type, with_axis_last};
use super::types::{Class, check_rank};
use crate::graph::Node;
use crate::op::Op;
use crate::run::evaluate;
use crate::{DType, Result, fail};

/// Some samples of a signal.
#[derive(Clone)]
pub struct Peaks {
    signal: Signal,
    /// Flat indices into it.
    at: Node,
    /// How far from a peak its bases may be.
    reach: usize,
}

impl Peaks {
    /// The samples of a vector at these `indices`, whether they are peaks or not.
    pub fn new(signal: &Node, indices: &Node) -> Result<Self> {
        check_rank(signal.shape(), 1)?;
        check_rank(indices.shape(), 1)?;
        signal.check_device(indices)?;
        super::searching::check_indices(signal.shape(), 0, indices)?;
        Self::of(Signal::new(signal, 0)?, indices)
    }

    fn of(signal: Signal, at: &Node) -> Result<Self> {
        let at = at.cast(index_type(signal.samples.len()));
        evaluate(&[&at])?;
        Ok(Self { reach: signal.lane_len, signal, at })
    }

    /// The same peaks, whose bases are sought in a window of `len` samples round each.
    pub fn with_window(self, len: usize) -> Result<Self> {
        check_window(len)?;
        Ok(Self { reach: self.signal.lane_len.min(len / 2), ..self })
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.at.len()
    }

    /// The `u64` index of each along its lane.
    pub fn indices(&self) -> Result<Node> {
        self.along_lane(&self.at)
    }

    /// The `u64` number of each one's lane, in the row-major order of the other axes.
    pub fn lanes(&self) -> Result<Node> {
        Ok(with_number(Op::Div, &self.at, self.signal.lane_len as f64)?.cast(DType::U64))
    }

    /// The sample at each.
    pub fn heights(&self) -> Result<Node> {
        self.signal.at(&self.at)
    }

    /// The flat index of the first sample in each one's lane.
    fn lane_starts(&self) -> Result<Node> {
        sub(&self.at, &with_number(Op::Rem, &self.at, self.signal.lane_len as f64)?)
    }

    /// A flat index for each peak, as a `u64` index along its lane.
    fn along_lane(&self, flat: &Node) -> Result<Node> {
        Ok(sub(flat, &self.lane_starts()?)?.cast(DType::U64))
    }

    /// Those for which `mask` is true.
    fn filtered(self, mask: &Node) -> Result<Self> {
        let at = gather_in_range(&self.at, 0, &mask.true_indices()?)?;
        evaluate(&[&at])?;
        Ok(Self { at, ..self })
    }
}

fn check_window(len: usize) -> Result<()> {
    if len < 2 {
        fail!(InvalidArgument, "the window round a peak must have at least 2 samples, not {len}");
    }
    Ok(())
}

/// The lanes of an array, stored end to end.
#[derive(Clone)]
struct Signal {
    samples: Node,
    lane_len: usize,
}

impl Signal {
    fn new(array: &Node, axis: usize) -> Result<Self> {
        Class::Real.check(array.dtype(), "a signal with peaks")?;
        let samples = flatten(&with_axis_last(array, axis)?)?;
        evaluate(&[&samples.dense_input().0])?;
        Ok(Self { samples, lane_len: array.shape()[axis] })
    }

    fn at(&self, flat: &Node) -> Result<Node> {
        gather_in_range(&self.samples, 0, flat)
    }

    /// A matrix with a row for each lane.
    fn rows(&self) -> Result<Node> {
        self.samples.reshape(&[self.samples.len() / self.lane_len.max(1), self.lane_len])
    }
}
