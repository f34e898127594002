//! Running sums, sorting, medians, and the places of a mask.

use ndarray::{Axis, Dimension};

use super::{Array, HasAxes, Matrix, Scalar, Vector};
use crate::{Number, Real, Result, or_panic};

/// An operation along the last axis and along any, with the `try_` forms.
macro_rules! along_an_axis {
    (
        $(#[doc = $doc:literal])+
        impl[$class:ident] $last:ident / $try_last:ident, $along:ident / $try_along:ident -> $Out:ty = $build:ident
    ) => {
        impl<T: $class, D: HasAxes> Array<T, D> {
            $(#[doc = $doc])+
            #[track_caller]
            pub fn $last(&self) -> Array<$Out, D> {
                or_panic(self.$try_last())
            }

            #[doc = concat!("[`", stringify!($last), "`](Self::", stringify!($last), "), returning the error.")]
            pub fn $try_last(&self) -> Result<Array<$Out, D>> {
                self.$try_along(self.last_axis())
            }

            #[doc = concat!("[`", stringify!($last), "`](Self::", stringify!($last), ") along `axis`.")]
            #[track_caller]
            pub fn $along(&self, axis: Axis) -> Array<$Out, D> {
                or_panic(self.$try_along(axis))
            }

            #[doc = concat!("[`", stringify!($along), "`](Self::", stringify!($along), "), returning the error.")]
            pub fn $try_along(&self, axis: Axis) -> Result<Array<$Out, D>> {
                self.node.$build(axis.0).map(Array::wrap)
            }
        }
    };
}

along_an_axis! {
    /// The running sums along the last axis. Floats are added in `f64` and each sum is rounded once.
    /// Integers wrap, so [`cast`](Self::cast) narrow ones first.
    ///
    /// A difference of two rounded sums loses a weak signal that follows a strong one. For the sums over
    /// a moving window, [`convolve`](Self::convolve) with ones.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::from([1, 2, 3]).cumsum().to_vec()?, [1, 3, 6]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    impl[Number] cumsum / try_cumsum, cumsum_axis / try_cumsum_axis -> T = cumulative_sum
}
along_an_axis! {
    /// The last axis in ascending order, with -0 before +0 and NaNs last. It must be shorter than 2^32.
    /// For descending order, reverse the result, which costs nothing.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([3, 1, 2, 1]);
    /// assert_eq!(x.sorted().slice(s![..;-1]).to_vec()?, [3, 2, 1, 1]);
    /// assert_eq!(x.argsort().to_vec()?, [1, 3, 2, 0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    impl[Real] sorted / try_sorted, sorted_axis / try_sorted_axis -> T = sorted
}
along_an_axis! {
    /// The positions along the last axis that would put it in [`sorted`](Self::sorted) order. Equal
    /// elements keep their order, and so do zeros of either sign and NaNs.
    impl[Real] argsort / try_argsort, argsort_axis / try_argsort_axis -> usize = sorting_places
}

impl<T: Real, D: Dimension> Array<T, D> {
    /// The middle element in sorted order, or NaN if there is one. Of an even number it is the mean of
    /// the middle two, rounded down for integers. Having no elements is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([1.0_f32, 90.0, 2.0, 3.0]);
    /// assert_eq!(x.median().get()?, 2.5);
    /// assert_eq!(x.frames(3, 1).median_axis(Axis(1)).to_vec()?, [2.0, 3.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn median(&self) -> Scalar<T> {
        or_panic(self.try_median())
    }

    /// [`median`](Self::median), returning the error.
    pub fn try_median(&self) -> Result<Scalar<T>> {
        self.flatten().try_median_axis(Axis(0))
    }
}

impl<T: Real, D: HasAxes> Array<T, D> {
    /// [`median`](Self::median) along one axis, which it removes.
    #[track_caller]
    pub fn median_axis(&self, axis: Axis) -> Array<T, D::Smaller> {
        or_panic(self.try_median_axis(axis))
    }

    /// [`median_axis`](Self::median_axis), returning the error.
    pub fn try_median_axis(&self, axis: Axis) -> Result<Array<T, D::Smaller>> {
        self.node.median(axis.0).map(Array::wrap)
    }
}

impl<D: Dimension> Array<bool, D> {
    /// The row-major positions of the true elements, ascending. The length depends on the data, so the
    /// mask is evaluated and counted at once.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Matrix::from([[5, 0], [7, 9]]);
    /// let found = x.gt(6).positions()?;
    /// assert_eq!(x.flatten().gather(Axis(0), &found).to_vec()?, [7, 9]);
    /// assert_eq!(x.gt(6).argwhere()?, Matrix::from([[1, 0], [1, 1]]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "flatnonzero", alias = "nonzero", alias = "indexbool")]
    pub fn positions(&self) -> Result<Vector<usize>> {
        self.node.true_places().map(Array::wrap)
    }

    /// Like [`positions`](Self::positions), with a row for each that holds its index along every axis.
    pub fn argwhere(&self) -> Result<Matrix<usize>> {
        let positions = self.positions()?.insert_axis(Axis(1));
        let shape = self.shape();
        let steps: Vec<usize> =
            (1..=shape.len()).map(|axis| shape[axis..].iter().product()).collect();
        let (steps, lens) = self.device().scope(|| (Vector::from(steps), Vector::from(shape)));
        positions.try_div(steps)?.try_rem(lens)
    }
}
