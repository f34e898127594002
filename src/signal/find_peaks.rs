//! Finds peaks and relative extrema.

use std::convert::identity;
use std::ops::RangeBounds;

use vsip_core::operations::peaks::{self, Conditions, Limits};

use super::Peaks;
use crate::{Array, Axis, Dimension, HasAxes, Pad, Real, Result};

/// Finds the local maxima that meet some conditions, as SciPy's `find_peaks` does.
///
/// A local maximum is above both its neighbours. Of a flat top it is the middle sample, or the earlier of the middle
/// two. Conditions are tried in the order of the methods here, however they are given.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::FindPeaks;
///
/// let x = Vector::from([0.0_f32, 5.0, 4.0, 4.5, 0.0, 3.0, 3.0, 3.0, 0.0]);
/// let peaks = FindPeaks::new().height(1.0..).prominence(2.0..).find(&x)?;
/// assert_eq!(peaks.indices().to_vec()?, [1, 6]);
/// assert_eq!(peaks.prominences()?.to_vec()?, [5.0, 3.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[doc(alias = "find_peaks", alias = "findpeaks")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct FindPeaks {
    conditions: Conditions,
    axis: Option<Axis>,
}

impl FindPeaks {
    /// With no conditions, along the last axis.
    pub fn new() -> Self {
        Self::default()
    }

    /// Searches along `axis`.
    pub fn axis(self, axis: Axis) -> Self {
        Self { axis: Some(axis), ..self }
    }

    /// Limits the number of equal samples at a peak's top.
    pub fn plateau_size(mut self, range: impl RangeBounds<usize>) -> Self {
        self.conditions.plateau_size = Limits::new(range, |size| size as f64);
        self
    }

    /// Limits a peak's sample.
    pub fn height(mut self, range: impl RangeBounds<f64>) -> Self {
        self.conditions.height = Limits::new(range, identity);
        self
    }

    /// Limits how far a peak is above each of its two neighbours.
    pub fn threshold(mut self, range: impl RangeBounds<f64>) -> Self {
        self.conditions.threshold = Limits::new(range, identity);
        self
    }

    /// Keeps peaks at least this many `samples` apart. From the highest down, each that remains removes those that
    /// are nearer. Of two equal ones, the later goes first.
    pub fn distance(mut self, samples: usize) -> Self {
        self.conditions.distance = samples;
        self
    }

    /// Limits a peak's [prominence](Peaks::prominences).
    pub fn prominence(mut self, range: impl RangeBounds<f64>) -> Self {
        self.conditions.prominence = Limits::new(range, identity);
        self
    }

    /// Limits a peak's [width](Peaks::widths), in samples.
    pub fn width(mut self, range: impl RangeBounds<f64>) -> Self {
        self.conditions.width = Limits::new(range, identity);
        self
    }

    /// Measures that width at this `share` of the prominence below the top, and not at half.
    #[doc(alias = "rel_height")]
    pub fn relative_height(mut self, share: f64) -> Self {
        self.conditions.relative_height = share;
        self
    }

    /// Seeks a peak's bases only within `len / 2` samples of it.
    #[doc(alias = "wlen")]
    pub fn window(mut self, len: usize) -> Self {
        self.conditions.window = len;
        self
    }

    /// The peaks of each lane of `signal`. Their number depends on the data, so this runs at once.
    pub fn find<T: Real, D: HasAxes>(&self, signal: &Array<T, D>) -> Result<Peaks<T>> {
        self.conditions.find(&signal.node, self.axis_of(signal), None).map(Peaks::wrap)
    }

    /// Like [`find`](Self::find), only where `mask` is true. That is tried along with the height, so
    /// `signal.ge(&floor)` gives each sample a least height of its own. The mask broadcasts to the signal.
    pub fn find_where<T: Real, D: HasAxes, E: Dimension>(
        &self,
        signal: &Array<T, D>,
        mask: &Array<bool, E>,
    ) -> Result<Peaks<T>> {
        self.conditions.find(&signal.node, self.axis_of(signal), Some(&mask.node)).map(Peaks::wrap)
    }

    fn axis_of<T: Real, D: HasAxes>(&self, signal: &Array<T, D>) -> usize {
        self.axis.unwrap_or(signal.last_axis()).0
    }
}

/// A lazy mask of the samples that are greater than the `order` samples on each side along `axis`, which `ends`
/// extends. With [`Pad::Edge`] neither end is one. The cost does not grow with the order.
///
/// ```
/// # use vsip::prelude::*;
/// let x = Vector::from([0, 3, 1, 2, 0, 0, 1, 0]);
/// assert_eq!(vsip::signal::relative_maxima(&x, Axis(0), 2, Pad::Edge)?.positions()?.to_vec()?, [1, 6]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[doc(alias = "argrelmax", alias = "argrelextrema")]
pub fn relative_maxima<T: Real, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    order: usize,
    ends: Pad<T>,
) -> Result<Array<bool, D>> {
    peaks::relative_maxima(&signal.node, axis.0, order, ends.into_parts()).map(Array::wrap)
}

/// Like [`relative_maxima`], of the samples that are less.
#[doc(alias = "argrelmin")]
pub fn relative_minima<T: Real, D: HasAxes>(
    signal: &Array<T, D>,
    axis: Axis,
    order: usize,
    ends: Pad<T>,
) -> Result<Array<bool, D>> {
    peaks::relative_minima(&signal.node, axis.0, order, ends.into_parts()).map(Array::wrap)
}
