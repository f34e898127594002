//! What a peak must meet, and the order in which that is tried.

use std::ops::{Bound, RangeBounds};

use super::distance::are_kept;
use super::maxima::local_maxima;
use super::measures::check_relative_height;
use super::{Peaks, Signal, check_window};
use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{binary, flatten, gather_in_range, with_number};
use crate::operations::take::with_axis_last;
use crate::operations::types::check_type;
use crate::{DType, Literal, Result, fail};

/// The range that a measure must be in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits([Bound<f64>; 2]);

impl Limits {
    /// No limits.
    pub const NONE: Self = Self([Bound::Unbounded; 2]);

    /// The ends of `range`, each converted by `to_f64`.
    pub fn new<X: Copy>(range: impl RangeBounds<X>, to_f64: impl Fn(X) -> f64) -> Self {
        Self([range.start_bound(), range.end_bound()].map(|end| end.map(|&end| to_f64(end))))
    }

    fn check(self, name: &str) -> Result<()> {
        let is_nan = |end| matches!(end, Bound::Included(x) | Bound::Excluded(x) if f64::is_nan(x));
        if self.0.into_iter().any(is_nan) {
            fail!(InvalidArgument, "a limit on the {name} of peaks is NaN");
        }
        Ok(())
    }

    pub(super) fn contains(self, value: f64) -> bool {
        (self.0[0], self.0[1]).contains(&value)
    }

    /// `mask`, where the `values` are within these limits too.
    pub(super) fn narrow(self, mask: Node, values: &Node) -> Result<Node> {
        let comparisons = [[Op::Ge, Op::Gt], [Op::Le, Op::Lt]];
        self.0.into_iter().zip(comparisons).try_fold(mask, |mask, (end, [closed, open])| {
            let (op, limit) = match end {
                Bound::Included(limit) => (closed, limit),
                Bound::Excluded(limit) => (open, limit),
                Bound::Unbounded => return Ok(mask),
            };
            binary(Op::And, &mask, &with_number(op, &values.cast(DType::F64), limit)?)
        })
    }

    /// The `peaks` whose measures are all within these limits. Without limits nothing is measured.
    fn filter<const N: usize>(
        self,
        peaks: Peaks,
        measure: impl FnOnce(&Peaks) -> Result<[Node; N]>,
    ) -> Result<Peaks> {
        if self == Self::NONE {
            return Ok(peaks);
        }
        let all = peaks.at.scalar(Literal::new(true));
        let mask = measure(&peaks)?
            .into_iter()
            .try_fold(all, |mask, values| self.narrow(mask, &values))?;
        peaks.filtered(&mask)
    }
}

/// What a local maximum must meet to be a peak. They are tried in the order of these fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conditions {
    /// On the number of equal samples at its top.
    pub plateau_size: Limits,
    /// On its sample.
    pub height: Limits,
    /// On how far it is above each of its two neighbours.
    pub threshold: Limits,
    /// The least number of samples from one peak to the next. Higher peaks are kept first.
    pub distance: usize,
    /// On its prominence.
    pub prominence: Limits,
    /// On its width.
    pub width: Limits,
    /// The share of its prominence, down from the top, at which that width is measured.
    pub relative_height: f64,
    /// The length of the window round it in which its bases are sought.
    pub window: usize,
}

/// Every local maximum meets these.
impl Default for Conditions {
    fn default() -> Self {
        Self {
            plateau_size: Limits::NONE,
            height: Limits::NONE,
            threshold: Limits::NONE,
            distance: 1,
            prominence: Limits::NONE,
            width: Limits::NONE,
            relative_height: 0.5,
            window: usize::MAX,
        }
    }
}

impl Conditions {
    fn check(&self) -> Result<()> {
        self.height.check("height")?;
        self.threshold.check("threshold")?;
        self.prominence.check("prominence")?;
        self.width.check("width")?;
        if self.distance == 0 {
            fail!(InvalidArgument, "the distance between peaks must be at least 1");
        }
        check_relative_height(self.relative_height)?;
        check_window(self.window)
    }

    /// The peaks along `axis`, in order of lane and then of index. If there is a `mask`, which broadcasts to the
    /// signal, it must be true at a peak. That is tried along with the height. It evaluates the signal.
    pub fn find(&self, signal: &Node, axis: usize, mask: Option<&Node>) -> Result<Peaks> {
        self.check()?;
        let flat_mask = |mask: &Node| {
            check_type(mask.dtype(), DType::Bool, "a mask")?;
            signal.check_device(mask)?;
            flatten(&with_axis_last(&mask.view(|layout| layout.broadcast(signal.shape()))?, axis)?)
        };
        let (mask, signal) = (mask.map(flat_mask).transpose()?, Signal::new(signal, axis)?);
        let maxima = local_maxima(&signal, self.height, self.plateau_size)?;
        let mut peaks = Peaks::of(signal, &maxima)?.with_window(self.window)?;
        if let Some(mask) = mask {
            let is_allowed = gather_in_range(&mask, 0, &peaks.at)?;
            peaks = peaks.filtered(&is_allowed)?;
        }
        peaks = self.threshold.filter(peaks, Peaks::thresholds)?;
        // Two maxima have a lower sample between them.
        if self.distance > 2 && peaks.count() > 1 {
            let is_kept = are_kept(&peaks, self.distance)?;
            peaks = peaks.filtered(&is_kept)?;
        }
        peaks = self.prominence.filter(peaks, |peaks| Ok([peaks.prominences()?]))?;
        self.width.filter(peaks, |peaks| {
            let [widths, ..] = peaks.widths(self.relative_height)?;
            Ok([widths])
        })
    }
}
