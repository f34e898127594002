//! A part of an array, borrowed for writing.

use std::marker::PhantomData;

use ndarray::{Dimension, Ix1, SliceArg};
use vsip_core::graph::Node;
use vsip_core::layout::Layout;

use super::views::slice_all;
use super::{Array, Matrix, Operand};
use crate::private::Private;
use crate::{Element, Result, or_panic};

/// A part of an array with the rank `D`, through which [`assign`](Self::assign) and compound operators
/// change that array.
///
/// ```
/// # use vsip::prelude::*;
/// let mut m = Matrix::<i32>::zeros((2, 2));
/// m.row_mut(0).assign(5);
/// let mut column = m.slice_mut(s![.., 1]);
/// column += Vector::from([1, 2]);
/// assert_eq!(m, Matrix::from([[5, 6], [0, 2]]));
/// ```
#[must_use = "it changes nothing until it is assigned to"]
pub struct PartMut<'a, T, D> {
    whole: &'a mut Node,
    /// Where it lies among the row-major elements of the whole.
    region: Layout,
    marker: PhantomData<fn() -> (T, D)>,
}

impl<T: Element, D> std::fmt::Debug for PartMut<'_, T, D> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "PartMut({} {:?} of {:?})", T::DTYPE, self.region.shape(), self.whole.shape())
    }
}

impl<T: Element, D: Dimension> PartMut<'_, T, D> {
    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.region.shape()
    }

    /// Its present value, which later writes do not change.
    pub fn to_array(&self) -> Array<T, D> {
        Array::wrap(or_panic(self.whole.region(self.region.clone())))
    }

    /// Replaces it by `value`, as [`assign_slice`](Array::assign_slice) does.
    #[track_caller]
    pub fn assign(&mut self, value: impl Operand<T, D, Elem = T, Dim = D>) {
        or_panic(self.try_assign(value))
    }

    /// [`assign`](Self::assign), returning the error.
    pub fn try_assign(&mut self, value: impl Operand<T, D, Elem = T, Dim = D>) -> Result<()> {
        let value = value.into_argument(Private).into_node(self.whole).cast(T::DTYPE);
        self.whole.write(|_| Ok(self.region.clone()), value)
    }
}

impl<T: Element, D: Dimension> Array<T, D> {
    fn part_mut<E>(
        &mut self,
        select: impl FnOnce(Layout) -> Result<Layout>,
    ) -> Result<PartMut<'_, T, E>> {
        let region = select(Layout::dense(self.shape()))?;
        Ok(PartMut { whole: self.node_mut()?, region, marker: PhantomData })
    }

    /// The part that [`slice`](Self::slice) would pick, for writing.
    #[track_caller]
    pub fn slice_mut<I: SliceArg<D>>(&mut self, info: I) -> PartMut<'_, T, I::OutDim> {
        or_panic(self.try_slice_mut(info))
    }

    /// [`slice_mut`](Self::slice_mut), returning the error.
    pub fn try_slice_mut<I: SliceArg<D>>(&mut self, info: I) -> Result<PartMut<'_, T, I::OutDim>> {
        self.part_mut(|layout| slice_all(layout, info.as_ref()))
    }
}

impl<T: Element> Matrix<T> {
    /// One row, for writing. [`try_slice_mut`](Self::try_slice_mut) returns the error.
    #[track_caller]
    pub fn row_mut(&mut self, index: usize) -> PartMut<'_, T, Ix1> {
        or_panic(self.part_mut(|layout| layout.index(0, index)))
    }

    /// One column, for writing. [`try_slice_mut`](Self::try_slice_mut) returns the error.
    #[track_caller]
    pub fn column_mut(&mut self, index: usize) -> PartMut<'_, T, Ix1> {
        or_panic(self.part_mut(|layout| layout.index(1, index)))
    }

    /// The main diagonal, for writing.
    #[track_caller]
    pub fn diagonal_mut(&mut self) -> PartMut<'_, T, Ix1> {
        or_panic(self.part_mut(|layout| Ok(layout.diagonal())))
    }
}
