//! Histograms. Finding a value's bin is an ordinary expression, fused into the kernel that counts.

use std::ops::RangeInclusive;

use ndarray::{Axis, Dimension};
use vsip_core::operations::histogram::{self, bincount, histogram, histogram_2d};

use super::{Array, HasAxes, Matrix, Vector};
use crate::{Device, Integer, Real, Result, or_panic};

/// Bins of equal width, as NumPy's `histogram` makes them. Each holds its lower edge, and the last also
/// its upper one. Values outside them, and NaN, are not counted.
#[derive(Clone, Copy, PartialEq)]
pub struct Bins(histogram::Bins);

debug_as_inner!(Bins);

impl Bins {
    /// From 1 to 2^30 bins over `range`. They are checked where they are used.
    pub fn new(count: usize, range: RangeInclusive<f64>) -> Self {
        Self(histogram::Bins { count, low: *range.start(), high: *range.end() })
    }

    /// The edges, one more than the bins, on the default device.
    pub fn edges(&self) -> Result<Vector<f64>> {
        self.0.edges(&Device::default().context).map(Array::wrap)
    }
}

impl<T: Real, D: Dimension> Array<T, D> {
    /// How many elements fall in each bin. As in NumPy, the edges are rounded to `f32` for `f32` values.
    /// So they are for `f16`, and all other values are compared in `f64`.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([0.0_f32, 0.4, 0.5, 1.0, 7.0, f32::NAN]);
    /// assert_eq!(x.histogram(Bins::new(2, 0.0..=1.0)).to_vec()?, [2, 2]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn histogram(&self, bins: Bins) -> Vector<usize> {
        or_panic(self.try_histogram(bins))
    }

    /// [`histogram`](Self::histogram), returning the error.
    pub fn try_histogram(&self, bins: Bins) -> Result<Vector<usize>> {
        histogram(&self.node, bins.0, None).map(Array::wrap)
    }

    /// How many pairs of an element and its partner in `other`, broadcast together, fall in each cell.
    /// This array picks the row. There are at most 2^30 cells.
    #[track_caller]
    pub fn histogram_2d<U: Real, E: Dimension>(
        &self,
        other: &Array<U, E>,
        rows: Bins,
        columns: Bins,
    ) -> Matrix<usize> {
        or_panic(self.try_histogram_2d(other, rows, columns))
    }

    /// [`histogram_2d`](Self::histogram_2d), returning the error.
    pub fn try_histogram_2d<U: Real, E: Dimension>(
        &self,
        other: &Array<U, E>,
        rows: Bins,
        columns: Bins,
    ) -> Result<Matrix<usize>> {
        histogram_2d([&self.node, &other.node], [rows.0, columns.0], None).map(Array::wrap)
    }
}

impl<T: Real, D: HasAxes> Array<T, D> {
    /// A [`histogram`](Self::histogram) of each lane along `axis`, which the bins replace.
    #[track_caller]
    pub fn histogram_axis(&self, axis: Axis, bins: Bins) -> Array<usize, D> {
        or_panic(self.try_histogram_axis(axis, bins))
    }

    /// [`histogram_axis`](Self::histogram_axis), returning the error.
    pub fn try_histogram_axis(&self, axis: Axis, bins: Bins) -> Result<Array<usize, D>> {
        histogram(&self.node, bins.0, Some(axis.0)).map(Array::wrap)
    }

    /// A [`histogram_2d`](Self::histogram_2d) of each lane along `axis` of the shape that both arrays
    /// broadcast to. The rows and the columns replace it.
    #[track_caller]
    pub fn histogram_2d_axis<U: Real>(
        &self,
        axis: Axis,
        other: &Array<U, D>,
        rows: Bins,
        columns: Bins,
    ) -> Array<usize, D::Larger> {
        or_panic(self.try_histogram_2d_axis(axis, other, rows, columns))
    }

    /// [`histogram_2d_axis`](Self::histogram_2d_axis), returning the error.
    pub fn try_histogram_2d_axis<U: Real>(
        &self,
        axis: Axis,
        other: &Array<U, D>,
        rows: Bins,
        columns: Bins,
    ) -> Result<Array<usize, D::Larger>> {
        histogram_2d([&self.node, &other.node], [rows.0, columns.0], Some(axis.0)).map(Array::wrap)
    }
}

impl<T: Integer, D: Dimension> Array<T, D> {
    /// How often each of `0..bins` occurs, for 1 to 2^30 bins. Other values are not counted. It is the
    /// quickest histogram, since the values are their own bins.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let luma = Matrix::from([[0_u8, 100], [130, 70]]);
    /// assert_eq!((luma >> 6).bincount(4).to_vec()?, [1, 2, 1, 0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn bincount(&self, bins: usize) -> Vector<usize> {
        or_panic(self.try_bincount(bins))
    }

    /// [`bincount`](Self::bincount), returning the error.
    pub fn try_bincount(&self, bins: usize) -> Result<Vector<usize>> {
        bincount(&self.node, bins, None).map(Array::wrap)
    }
}

impl<T: Integer, D: HasAxes> Array<T, D> {
    /// A [`bincount`](Self::bincount) of each lane along `axis`, which the bins replace.
    #[track_caller]
    pub fn bincount_axis(&self, axis: Axis, bins: usize) -> Array<usize, D> {
        or_panic(self.try_bincount_axis(axis, bins))
    }

    /// [`bincount_axis`](Self::bincount_axis), returning the error.
    pub fn try_bincount_axis(&self, axis: Axis, bins: usize) -> Result<Array<usize, D>> {
        bincount(&self.node, bins, Some(axis.0)).map(Array::wrap)
    }
}
