//! Running sums, sorting, searching, medians, and the positions of a mask.

use ndarray::{Axis, Dimension};
use vsip_core::operations::searching;

use super::{Array, HasAxes, Matrix, Scalar, Vector};
use crate::{Number, Real, Result, or_panic};

/// An operation along the last axis and along any, with the `try_` forms.
macro_rules! along_an_axis {
    (
        $(#[doc = $doc:literal])+
        impl[$class:ident] $last:ident / $try_last:ident, $along:ident / $try_along:ident -> $Out:ty =
            |$this:ident, $axis:ident| $body:expr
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
                let ($this, $axis) = (self, axis);
                $body
            }
        }
    };
}

along_an_axis! {
    /// The running sums along the last axis. Floats are added in `f64` and each sum is rounded once.
    /// Integers are added in 64 bits, and give an `i64` or a `u64`.
    ///
    /// A difference of two rounded sums loses a weak signal that follows a strong one. For the sums over
    /// a moving window, sum its [`frames`](Self::frames).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::from([1_i8, 100, 100]).cumsum().to_vec()?, [1, 101, 201]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    impl[Number] cumsum / try_cumsum, cumsum_axis / try_cumsum_axis -> T::Sum =
        |this, axis| this.node.cumulative_sum(axis.0).map(Array::wrap)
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
    impl[Real] sorted / try_sorted, sorted_axis / try_sorted_axis -> T =
        |this, axis| this.node.sorted(axis.0).map(Array::wrap)
}
along_an_axis! {
    /// The positions along the last axis that would put it in [`sorted`](Self::sorted) order. Equal
    /// elements keep their order, and so do zeros of either sign and NaNs.
    impl[Real] argsort / try_argsort, argsort_axis / try_argsort_axis -> usize =
        |this, axis| this.node.sorting_indices(axis.0).map(Array::wrap)
}
along_an_axis! {
    /// The positions along the last axis that would put it in descending order, with NaNs first. Equal
    /// elements keep their order, which they do not in a reversed [`argsort`](Self::argsort).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([1, -3, 2, 3]);
    /// let by_magnitude = x.abs().argsort_descending();
    /// assert_eq!(x.gather(Axis(0), &by_magnitude).to_vec()?, [-3, 3, 2, 1]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    impl[Real] argsort_descending / try_argsort_descending,
        argsort_descending_axis / try_argsort_descending_axis -> usize =
        |this, axis| searching::argsort_descending(&this.node, axis.0).map(Array::wrap)
}

impl<T: Real> Vector<T> {
    /// For each of `values`, how many elements of this ascending vector do not exceed it: the last index
    /// where it could be inserted, as in NumPy's `searchsorted` with `side="right"`. A NaN among `values` goes
    /// to the end. If the vector descends anywhere or has a NaN, reading the result is an error.
    ///
    /// It is a binary search of gathers, and fuses like any expression. The check is a small kernel of its own.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let edges = Vector::from([1, 10, 100]);
    /// assert_eq!(edges.search_sorted(&Vector::from([0, 10, 99])).to_vec()?, [0, 2, 2]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "searchsorted", alias = "digitize", alias = "upper_bound")]
    #[track_caller]
    pub fn search_sorted<E: Dimension>(&self, values: &Array<T, E>) -> Array<usize, E> {
        or_panic(self.try_search_sorted(values))
    }

    /// [`search_sorted`](Self::search_sorted), returning the error.
    pub fn try_search_sorted<E: Dimension>(&self, values: &Array<T, E>) -> Result<Array<usize, E>> {
        searching::search_sorted(&self.node, &values.node).map(Array::wrap)
    }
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
        searching::median(&self.node).map(Array::wrap)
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
        self.node.true_indices().map(Array::wrap)
    }

    /// Like [`positions`](Self::positions), with a row for each that holds its index along every axis.
    pub fn argwhere(&self) -> Result<Matrix<usize>> {
        searching::argwhere(&self.node).map(Array::wrap)
    }
}
