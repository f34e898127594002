//! A list of peaks, and their measures.

use std::fmt;
use std::marker::PhantomData;

use vsip_core::operations::peaks;

use crate::{Integer, Real, Result, Vector, or_panic};

/// The peaks that [`FindPeaks`](super::FindPeaks) found, in order of lane and then of index. A *lane* is the samples
/// along the axis, at one index of the others.
///
/// Each method gives a vector with an element for each peak. Those that return a `Result` run at once, each time that
/// they are called. It keeps the signal alive.
#[derive(Clone)]
pub struct Peaks<T> {
    peaks: peaks::Peaks,
    marker: PhantomData<Vector<T>>,
}

/// Where a signal crosses a height on each side of its peaks, from [`Peaks::widths`].
#[derive(Clone, Debug)]
pub struct Widths {
    /// From `left` to `right`, in samples.
    pub widths: Vector<f64>,
    /// The height at which each is measured.
    pub heights: Vector<f64>,
    /// The fractional index of the crossing before the peak.
    pub left: Vector<f64>,
    /// That of the crossing after it.
    pub right: Vector<f64>,
}

impl<T: Real> Peaks<T> {
    pub(super) fn wrap(peaks: peaks::Peaks) -> Self {
        Self { peaks, marker: PhantomData }
    }

    /// The samples of `signal` at `indices`, to be measured. One that is no peak has a prominence and a width of 0.
    pub fn new<I: Integer>(signal: &Vector<T>, indices: &Vector<I>) -> Result<Self> {
        peaks::Peaks::new(&signal.node, &indices.node).map(Self::wrap)
    }

    /// The same peaks, whose bases are sought only within `len / 2` samples of each.
    pub fn with_window(self, len: usize) -> Result<Self> {
        self.peaks.with_window(len).map(Self::wrap)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.peaks.count()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The index along the lane.
    pub fn indices(&self) -> Vector<usize> {
        Vector::wrap(or_panic(self.peaks.indices()))
    }

    /// The number of the lane, in the row-major order of the other axes. For the rows of a matrix it is the row.
    pub fn lanes(&self) -> Vector<usize> {
        Vector::wrap(or_panic(self.peaks.lanes()))
    }

    /// The sample.
    pub fn heights(&self) -> Vector<T> {
        Vector::wrap(or_panic(self.peaks.heights()))
    }

    /// How far it is above the sample on its left, and above that on its right.
    pub fn thresholds(&self) -> Result<[Vector<f64>; 2]> {
        Ok(self.peaks.thresholds()?.map(Vector::wrap))
    }

    /// The first and the last index of its flat top.
    pub fn plateau_edges(&self) -> Result<[Vector<usize>; 2]> {
        Ok(self.peaks.plateau_edges()?.map(Vector::wrap))
    }

    /// How far it is above the higher of its two [`bases`](Self::bases).
    #[doc(alias = "peak_prominences")]
    pub fn prominences(&self) -> Result<Vector<f64>> {
        self.peaks.prominences().map(Vector::wrap)
    }

    /// The index of its left base, and of its right base. A base is the lowest sample on one side, before a higher
    /// sample than the peak, a NaN, or the end of the lane or the window. Of equal ones it is the nearest.
    pub fn bases(&self) -> Result<[Vector<usize>; 2]> {
        Ok(self.peaks.bases()?.map(Vector::wrap))
    }

    /// Its width at this share of its prominence below its top: 0.5 for half, and 1 for the higher base. Crossings
    /// are interpolated linearly, and lie no further out than the bases.
    #[doc(alias = "peak_widths")]
    pub fn widths(&self, relative_height: f64) -> Result<Widths> {
        let [widths, heights, left, right] = self.peaks.widths(relative_height)?.map(Vector::wrap);
        Ok(Widths { widths, heights, left, right })
    }
}

impl<T> fmt::Debug for Peaks<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peaks").field("len", &self.peaks.count()).finish_non_exhaustive()
    }
}
