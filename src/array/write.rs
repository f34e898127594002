//! Writes. Each acts as if its right side was computed first, changes no other array, and costs the
//! part written. If the device fails, the next read of the array reports it.

use ndarray::{Axis, DimAdd, Dimension, IntoDimension, Ix0, SliceArg};
use vsip_core::layout::Layout;
use vsip_core::operations::searching::check_indices;

use super::indexing::Indexed;
use super::views::slice_all;
use super::{Array, HasAxes, Operand, Pad};
use crate::{Element, Integer, Result, or_panic};

impl<T: Element, D: Dimension> Array<T, D> {
    /// Replaces every element by `value`, an array or a single element, broadcast to this shape.
    ///
    /// A view is refused, since `m.row(0).assign(1.0)` could not change `m`. Use [`row_mut`](Self::row_mut),
    /// [`slice_mut`](Self::slice_mut) or [`assign_slice`](Self::assign_slice) for that, and
    /// [`to_owned`](Self::to_owned) to change only the view.
    #[doc(alias = "fill")]
    #[track_caller]
    pub fn assign(&mut self, value: impl Operand<T, D, Elem = T, Dim = D>) {
        or_panic(self.try_assign(value))
    }

    /// [`assign`](Self::assign), returning the error.
    pub fn try_assign(&mut self, value: impl Operand<T, D, Elem = T, Dim = D>) -> Result<()> {
        let value = self.node_like(value);
        self.node_mut()?.write(Ok, value)
    }

    /// Replaces the part that [`slice`](Self::slice) would pick by `value`, broadcast to its shape.
    ///
    /// The write is in place, unless a clone or a large pending expression shares the array beyond this
    /// statement. The right side may read the array itself:
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let mut m = Matrix::<i32>::ones((3, 2));
    /// for row in 1..3 {
    ///     m.assign_slice(s![row, ..], m.row(row - 1) * 2);
    /// }
    /// assert_eq!(m.to_vec()?, [1, 1, 2, 2, 4, 4]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn assign_slice<I: SliceArg<D>>(
        &mut self,
        info: I,
        value: impl Operand<T, I::OutDim, Elem = T, Dim = I::OutDim>,
    ) {
        or_panic(self.try_assign_slice(info, value))
    }

    /// [`assign_slice`](Self::assign_slice), returning the error.
    pub fn try_assign_slice<I: SliceArg<D>>(
        &mut self,
        info: I,
        value: impl Operand<T, I::OutDim, Elem = T, Dim = I::OutDim>,
    ) -> Result<()> {
        let value = self.node_like(value);
        self.node_mut()?.write(|layout| slice_all(layout, info.as_ref()), value)
    }

    /// Replaces the elements that [`strided`](Self::strided) would pick for the shape of `value`. Where it
    /// would pick one twice, the last value wins.
    #[track_caller]
    pub fn assign_strided<E: Dimension>(
        &mut self,
        offset: usize,
        strides: &[isize],
        value: Array<T, E>,
    ) {
        or_panic(self.try_assign_strided(offset, strides, value))
    }

    /// [`assign_strided`](Self::assign_strided), returning the error.
    pub fn try_assign_strided<E: Dimension>(
        &mut self,
        offset: usize,
        strides: &[isize],
        value: Array<T, E>,
    ) -> Result<()> {
        let region = Layout::within(self.len(), offset, value.shape(), strides)?;
        self.node_mut()?.write_strided(region, value.node)
    }

    /// [`try_assign_strided`](Self::try_assign_strided), for a front end whose temporaries are parts of one array. The
    /// write waits, and [`strided`](Self::strided) gives `value` itself back, so that a chain through it fuses.
    #[doc(hidden)]
    pub fn try_assign_strided_lazily<E: Dimension>(
        &mut self,
        offset: usize,
        strides: &[isize],
        value: Array<T, E>,
    ) -> Result<()> {
        let region = Layout::within(self.len(), offset, value.shape(), strides)?;
        self.node_mut()?.write_lazily(region, value.node)
    }

    /// Evaluates an array on the CPU, and gives its row-major elements to write. Clones and pending
    /// expressions keep the old value, which may take a copy. On a GPU it is an error.
    #[inline]
    pub fn as_slice_mut(&mut self) -> Result<&mut [T]> {
        self.node_mut()?.host_slice_mut()
    }

    /// Like [`as_slice_mut`](Self::as_slice_mut), as a pointer, which may also be to [`uninit`](Self::uninit)
    /// memory. It is valid until the array is next used.
    pub fn as_mut_ptr(&mut self) -> Result<*mut T> {
        self.node_mut()?.host_pointer_mut()
    }
}

impl<T: Element, D: HasAxes> Array<T, D> {
    /// Replaces one element, by a value or by a lazy [`Scalar`](crate::Scalar).
    #[track_caller]
    pub fn set(
        &mut self,
        index: impl IntoDimension<Dim = D>,
        value: impl Operand<T, Ix0, Elem = T, Dim = Ix0>,
    ) {
        or_panic(self.try_set(index, value))
    }

    /// [`set`](Self::set), returning the error.
    pub fn try_set(
        &mut self,
        index: impl IntoDimension<Dim = D>,
        value: impl Operand<T, Ix0, Elem = T, Dim = Ix0>,
    ) -> Result<()> {
        let value = self.node_like(value);
        self.node_mut()?.write(|layout| layout.element(index.into_dimension().slice()), value)
    }

    /// Writes `values`, broadcast to the shape that [`gather`](Self::gather) would give, at `indices`
    /// along `axis`. Of equal indices the last wins.
    ///
    /// After an index that is out of range, every read of this array is an error.
    /// [`checked_scatter`](Self::checked_scatter) keeps the array instead, and [`scatter_with`](Self::scatter_with)
    /// gives such indices a meaning.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let mut v = Vector::<i32>::zeros(3);
    /// v.scatter(Axis(0), &Vector::from([2, 2]), Vector::from([5, 7]));
    /// assert_eq!(v.to_vec()?, [0, 0, 7]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "put")]
    #[track_caller]
    pub fn scatter<I: Integer, E: Dimension>(
        &mut self,
        axis: Axis,
        indices: &Array<I, E>,
        values: impl Operand<T, Indexed<D, E>, Elem = T, Dim = Indexed<D, E>>,
    ) where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_scatter(axis, indices, values))
    }

    /// [`scatter`](Self::scatter), returning the error.
    pub fn try_scatter<I: Integer, E: Dimension>(
        &mut self,
        axis: Axis,
        indices: &Array<I, E>,
        values: impl Operand<T, Indexed<D, E>, Elem = T, Dim = Indexed<D, E>>,
    ) -> Result<()>
    where
        D::Smaller: DimAdd<E>,
    {
        let values = self.node_like(values);
        self.node_mut()?.scatter(axis.0, &indices.node, values)
    }

    /// Like [`scatter`](Self::scatter), to the elements that [`gather_with`](Self::gather_with) would read. With
    /// `Pad::Constant`, whose value plays no part, what is out of range is dropped.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let mut v = Vector::<i32>::zeros(3);
    /// v.scatter_with(Axis(0), &Vector::from([0, 9]), 5, Pad::Constant(0));
    /// v.scatter_with(Axis(0), &Vector::from([-1]), 7, Pad::Wrap);
    /// assert_eq!(v.to_vec()?, [5, 0, 7]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn scatter_with<I: Integer, E: Dimension>(
        &mut self,
        axis: Axis,
        indices: &Array<I, E>,
        values: impl Operand<T, Indexed<D, E>, Elem = T, Dim = Indexed<D, E>>,
        rule: Pad<T>,
    ) where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_scatter_with(axis, indices, values, rule))
    }

    /// [`scatter_with`](Self::scatter_with), returning the error.
    pub fn try_scatter_with<I: Integer, E: Dimension>(
        &mut self,
        axis: Axis,
        indices: &Array<I, E>,
        values: impl Operand<T, Indexed<D, E>, Elem = T, Dim = Indexed<D, E>>,
        rule: Pad<T>,
    ) -> Result<()>
    where
        D::Smaller: DimAdd<E>,
    {
        let values = self.node_like(values);
        self.node_mut()?.scatter_with(axis.0, &indices.node, values, rule.into_parts().0)
    }

    /// Like [`scatter`](Self::scatter), but evaluates the indices first. If one is out of range it names
    /// the first such, and writes nothing.
    pub fn checked_scatter<I: Integer, E: Dimension>(
        &mut self,
        axis: Axis,
        indices: &Array<I, E>,
        values: impl Operand<T, Indexed<D, E>, Elem = T, Dim = Indexed<D, E>>,
    ) -> Result<()>
    where
        D::Smaller: DimAdd<E>,
    {
        check_indices(self.shape(), axis.0, &indices.node)?;
        self.try_scatter(axis, indices, values)
    }
}
