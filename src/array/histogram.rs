//! Histograms. Finding a value's bin is an ordinary expression, fused into the kernel that counts.

use std::ops::RangeInclusive;

use ndarray::{Axis, Dimension, Ix2, IxDyn};
use vsip_core::graph::Node;
use vsip_core::layout::{broadcast_shapes, check_axis};
use vsip_core::{DType, fail};

use super::{Array, HasAxes, Matrix, Vector};
use crate::{Integer, Real, Result, or_panic};

/// Bins of equal width, as NumPy's `histogram` makes them. Each holds its lower edge, and the last also
/// its upper one. Values outside them, and NaN, are not counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    count: usize,
    low: f64,
    high: f64,
}

impl Bins {
    /// From 1 to 2^30 bins over `range`. They are checked where they are used.
    pub fn new(count: usize, range: RangeInclusive<f64>) -> Self {
        Self { count, low: *range.start(), high: *range.end() }
    }

    /// The edges, one more than the bins, on the default device.
    pub fn edges(&self) -> Result<Vector<f64>> {
        self.check(DType::F64)?;
        let lower = Vector::try_ramp(self.low, self.width(), self.count)?;
        lower.try_pad(Axis(0), (0, 1), super::Pad::Constant(self.high))
    }

    fn width(&self) -> f64 {
        (self.high - self.low) / self.count as f64
    }

    /// Fails unless the edges are distinct in `precision`, which is `f32` or `f64`.
    fn check(&self, precision: DType) -> Result<()> {
        let Self { count, low, high } = *self;
        Node::check_bins(count)?;
        let (slack, greatest) = match precision {
            DType::F32 => (f32::EPSILON.into(), f32::MAX.into()),
            _ => (4.0 * f64::EPSILON, f64::MAX),
        };
        let reach = low.abs().max(high.abs());
        if !(self.width().is_normal() && self.width() > slack * reach && reach <= greatest) {
            fail!(
                InvalidArgument,
                "the range {low:?}..={high:?} cannot be cut into {count} bins of {precision}"
            );
        }
        Ok(())
    }

    /// The bin of each value, or `u32::MAX` for none.
    fn of(&self, values: &Node) -> Result<Array<u32, IxDyn>> {
        let is_narrow = matches!(values.dtype(), DType::F16 | DType::F32);
        let precision = if is_narrow { DType::F32 } else { DType::F64 };
        self.check(precision)?;
        let wide = |node: &Node| Array::<f64, IxDyn>::wrap(node.cast(DType::F64));
        let [low, high] =
            [self.low, self.high].map(|end| if is_narrow { f64::from(end as f32) } else { end });
        // Within rounding of an edge the quotient may fall either way, so the edge itself decides.
        let x = wide(values);
        let nearest = ((&x - self.low) * self.width().recip()).round_ties_even();
        let is_below = x.lt(wide(&(&nearest * self.width() + self.low).node.cast(precision)));
        let bin = is_below
            .select(&nearest - 1.0, &nearest)
            .minimum(self.count as f64 - 1.0)
            .cast::<u32>();
        Ok((x.ge(low) & x.le(high)).select(bin, u32::MAX))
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
        bins.of(&self.node)?.try_bincount(bins.count)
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
        let counts = cells([&self.node, &other.node], [rows, columns])?
            .try_bincount(rows.count * columns.count)?;
        counts.try_reshape(Ix2(rows.count, columns.count))
    }
}

/// The row-major cell of each pair, or `u32::MAX` for none.
fn cells([first, second]: [&Node; 2], [rows, columns]: [Bins; 2]) -> Result<Array<u32, IxDyn>> {
    broadcast_shapes(first.shape(), second.shape())?;
    let (row, column) = (rows.of(first)?, columns.of(second)?);
    Node::check_bins(rows.count * columns.count)?;
    let is_outside = row.try_maximum(&column)?.eq(u32::MAX);
    Ok(is_outside.select(u32::MAX, row * columns.count as u32 + column))
}

impl<T: Real, D: HasAxes> Array<T, D> {
    /// A [`histogram`](Self::histogram) of each lane along `axis`, which the bins replace.
    #[track_caller]
    pub fn histogram_axis(&self, axis: Axis, bins: Bins) -> Array<usize, D> {
        or_panic(self.try_histogram_axis(axis, bins))
    }

    /// [`histogram_axis`](Self::histogram_axis), returning the error.
    pub fn try_histogram_axis(&self, axis: Axis, bins: Bins) -> Result<Array<usize, D>> {
        bins.of(&self.node)?.node.count_values(axis.0, bins.count).map(Array::wrap)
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
        let cells = cells([&self.node, &other.node], [rows, columns])?;
        check_axis(cells.shape(), axis.0)?;
        let shape =
            [&cells.shape()[..axis.0], &[rows.count, columns.count], &cells.shape()[axis.0 + 1..]]
                .concat();
        cells
            .node
            .count_values(axis.0, rows.count * columns.count)?
            .reshape(&shape)
            .map(Array::wrap)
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
        self.flatten().try_bincount_axis(Axis(0), bins)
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
        self.node.count_values(axis.0, bins).map(Array::wrap)
    }
}
