//! Interpolation, which is gathers and arithmetic, and so fuses like any expression.

use ndarray::{Axis, DimAdd, DimMax, Dimension};
use vsip_core::operations::interpolate;
use vsip_core::operations::interpolate_along::{InterpolationKernel, interpolate_along_axis};
use vsip_core::operations::uneven::{self, Interpolation};

use super::indexing::Indexed;
use super::{Array, HasAxes, Vector};
use crate::{Float, Result, Sample, or_panic};

/// The rank `D` with its last two axes replaced by those that `E` and `F` broadcast to.
pub(crate) type Sampled<D, E, F> = Indexed<<D as Dimension>::Smaller, <E as DimMax<F>>::Output>;

impl<T: Sample, D: HasAxes> Array<T, D> {
    /// The values at fractional `positions` along the last axis, which their axes replace. Beyond
    /// either end the end's value holds, and a NaN position gives NaN.
    ///
    /// The positions may be of any float type. `f32` ones are refused along more than 65,537 samples, where they
    /// cannot resolve 1/256 of a sample: compute them in `f64`.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let table = Vector::from([10.0_f32, 20.0, 40.0]);
    /// assert_eq!(table.interpolate(&Vector::from([0.5, 1.25, 7.0])).to_vec()?, [15.0, 25.0, 40.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn interpolate<P: Float, E: Dimension>(
        &self,
        positions: &Array<P, E>,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_interpolate(positions))
    }

    /// [`interpolate`](Self::interpolate), returning the error.
    pub fn try_interpolate<P: Float, E: Dimension>(
        &self,
        positions: &Array<P, E>,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        interpolate::linear(&self.node, &positions.node).map(Array::wrap)
    }

    /// The values along `axis` at fractional `positions` for each lane, such as each row of a matrix. The positions
    /// have as many axes, and the others broadcast. A position or a tap of the `kernel` beyond either end is moved to
    /// that end. Positions are otherwise as for [`interpolate`](Self::interpolate).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::InterpolationKernel::Cubic;
    ///
    /// let rows = Matrix::from([[0.0_f32, 1.0, 4.0, 9.0], [0.0, 2.0, 4.0, 6.0]]);
    /// let positions = Matrix::from([[1.5_f32], [1.25]]);
    /// assert_eq!(rows.interpolate_along_axis(Axis(1), &positions, Cubic).to_vec()?, [2.25, 2.5]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn interpolate_along_axis<P: Float>(
        &self,
        axis: Axis,
        positions: &Array<P, D>,
        kernel: InterpolationKernel,
    ) -> Self {
        or_panic(self.try_interpolate_along_axis(axis, positions, kernel))
    }

    /// [`interpolate_along_axis`](Self::interpolate_along_axis), returning the error.
    pub fn try_interpolate_along_axis<P: Float>(
        &self,
        axis: Axis,
        positions: &Array<P, D>,
        kernel: InterpolationKernel,
    ) -> Result<Self> {
        interpolate_along_axis(&self.node, axis.0, &positions.node, kernel).map(Self::wrap)
    }

    /// Bilinear [`interpolate`](Self::interpolate) in the last two axes, at `rows` and `columns` broadcast
    /// together.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let image = Matrix::from([[0.0_f32, 2.0], [4.0, 6.0]]);
    /// let grid = Vector::ramp(0.0, 0.5, 3);
    /// let doubled = image.interpolate_2d(&grid.insert_axis(Axis(1)), &grid);
    /// assert_eq!(doubled.row(1).to_vec()?, [2.0, 3.0, 4.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn interpolate_2d<P: Float, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Array<T, Sampled<D, E, F>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        or_panic(self.try_interpolate_2d(rows, columns))
    }

    /// [`interpolate_2d`](Self::interpolate_2d), returning the error.
    pub fn try_interpolate_2d<P: Float, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Result<Array<T, Sampled<D, E, F>>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        interpolate::bilinear(&self.node, &rows.node, &columns.node).map(Array::wrap)
    }

    /// The values `at` some coordinates, of a curve through the samples in the last axis, which lie at
    /// `places`. The axes of `at` replace the last. Beyond either end the end's value holds, and a NaN
    /// coordinate gives NaN.
    ///
    /// If the places descend anywhere or have a NaN, reading the result is an error. Two equal places make a step,
    /// but are an error for a spline. The coordinates may be of any float type, and must be `f64` for more than
    /// 65,537 samples.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::Interpolation::{Linear, Nearest};
    ///
    /// let (hertz, gain) = (Vector::from([0.0_f32, 100.0, 500.0]), Vector::from([1.0_f32, 3.0, 7.0]));
    /// let at = Vector::from([25.0, 400.0, 900.0]);
    /// assert_eq!(gain.interpolate_uneven(&hertz, &at, Linear).to_vec()?, [1.5, 6.0, 7.0]);
    /// assert_eq!(gain.interpolate_uneven(&hertz, &at, Nearest).to_vec()?, [1.0, 7.0, 7.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "interp", alias = "interp1", alias = "spline")]
    #[track_caller]
    pub fn interpolate_uneven<P: Float, E: Dimension>(
        &self,
        places: &Vector<P>,
        at: &Array<P, E>,
        curve: Interpolation,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_interpolate_uneven(places, at, curve))
    }

    /// [`interpolate_uneven`](Self::interpolate_uneven), returning the error.
    pub fn try_interpolate_uneven<P: Float, E: Dimension>(
        &self,
        places: &Vector<P>,
        at: &Array<P, E>,
        curve: Interpolation,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        uneven::interpolate(&self.node, &places.node, &at.node, curve).map(Array::wrap)
    }
}
