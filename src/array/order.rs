//! Running sums, sorting, searching, medians, and the places of a mask.

use ndarray::{Axis, Dimension, Slice, s};
use vsip_core::check::Requirement;

use super::{Array, HasAxes, Matrix, Pad, Scalar, Vector};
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
    /// a moving window, [`convolve`](Self::convolve) with ones.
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
        argsort_descending_axis / try_argsort_descending_axis -> usize = |this, axis| {
            let backwards = Slice::new(0, None, -1);
            let from_the_end = this.try_slice_axis(axis, backwards)?.try_argsort_axis(axis)?;
            let last = this.shape()[axis.0].saturating_sub(1);
            Ok(last - from_the_end.slice_axis(axis, backwards))
        }
}

impl<T: Real> Vector<T> {
    /// For each of `values`, how many elements of this ascending vector do not exceed it: the last place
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
        self.search_checked(values, false)
    }

    /// The same, where equal neighbours are an error too if `is_strict`.
    pub(super) fn search_checked<E: Dimension>(
        &self,
        values: &Array<T, E>,
        is_strict: bool,
    ) -> Result<Array<usize, E>> {
        let values = values.clone().into_dyn();
        let mut passed = self.checked_zero(is_strict)?.broadcast(values.shape());
        // The answer is from `passed` to `passed + undecided`.
        let mut undecided = self.len();
        while undecided > 0 {
            let step = undecided.div_ceil(2);
            let probe = self.try_gather_with(Axis(0), &(&passed + (step - 1)), Pad::Edge)?;
            passed = values.lt(probe).select(&passed, &passed + step);
            undecided -= step;
        }
        passed.into_dimensionality()
    }

    /// 0, from a check that the elements ascend, which whatever is made from it then depends on.
    fn checked_zero(&self, is_strict: bool) -> Result<Scalar<usize>> {
        let zero = self.device().scope(|| Scalar::new(0));
        if self.len() < 2 {
            return Ok(zero);
        }
        let (earlier, later) = (self.slice(s![..-1]), self.slice(s![1..]));
        let is_in_order = if is_strict { earlier.lt(later) } else { earlier.le(later) };
        let positions = self.device().scope(|| Vector::ramp(1, 1, self.len() - 1));
        let last_fault = is_in_order.select(zero, positions).max();
        last_fault.node.checked(Requirement::Ascending { is_strict }).map(Array::wrap)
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
        self.node.true_indices().map(Array::wrap)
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
