//! Quantiles, and the greatest few elements.

use ndarray::{Axis, Dimension};
use vsip_core::operations::selection;

use super::{Array, HasAxes, Scalar};
use crate::{Float, Real, Result, or_panic};

impl<T: Float, D: Dimension> Array<T, D> {
    /// The value below which this `fraction` of the elements lie, or NaN if there is one. It is on the line between
    /// the two nearest in order, as by default in NumPy. Having no elements is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::from([40.0_f32, 10.0, 20.0]).quantile(0.75).get()?, 30.0);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "percentile")]
    #[track_caller]
    pub fn quantile(&self, fraction: f64) -> Scalar<T> {
        or_panic(self.try_quantile(fraction))
    }

    /// [`quantile`](Self::quantile), returning the error.
    pub fn try_quantile(&self, fraction: f64) -> Result<Scalar<T>> {
        selection::quantile(&self.node, fraction, None).map(Array::wrap)
    }
}

impl<T: Float, D: HasAxes> Array<T, D> {
    /// [`quantile`](Self::quantile) along one axis, which it removes. Over [`frames`](Self::frames) it slides.
    #[track_caller]
    pub fn quantile_axis(&self, axis: Axis, fraction: f64) -> Array<T, D::Smaller> {
        or_panic(self.try_quantile_axis(axis, fraction))
    }

    /// [`quantile_axis`](Self::quantile_axis), returning the error.
    pub fn try_quantile_axis(&self, axis: Axis, fraction: f64) -> Result<Array<T, D::Smaller>> {
        selection::quantile(&self.node, fraction, Some(axis.0)).map(Array::wrap)
    }
}

impl<T: Real, D: HasAxes> Array<T, D> {
    /// The `count` greatest elements along the last axis, from the greatest down, and their positions. NaNs come
    /// first, and equal elements keep their order. A few of many take about one pass.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let (values, positions) = Vector::from([3, 9, 1, 9, 4]).top_k(3);
    /// assert_eq!((values.to_vec()?, positions.to_vec()?), (vec![9, 9, 4], vec![1, 3, 4]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "topk", alias = "maxk", alias = "argpartition")]
    #[track_caller]
    pub fn top_k(&self, count: usize) -> (Self, Array<usize, D>) {
        or_panic(self.try_top_k(count))
    }

    /// [`top_k`](Self::top_k), returning the error.
    pub fn try_top_k(&self, count: usize) -> Result<(Self, Array<usize, D>)> {
        self.try_top_k_axis(self.last_axis(), count)
    }

    /// [`top_k`](Self::top_k) along `axis`.
    #[track_caller]
    pub fn top_k_axis(&self, axis: Axis, count: usize) -> (Self, Array<usize, D>) {
        or_panic(self.try_top_k_axis(axis, count))
    }

    /// [`top_k_axis`](Self::top_k_axis), returning the error.
    pub fn try_top_k_axis(&self, axis: Axis, count: usize) -> Result<(Self, Array<usize, D>)> {
        let [values, positions] = selection::top_k(&self.node, count, axis.0)?;
        Ok((Self::wrap(values), Array::wrap(positions)))
    }
}
