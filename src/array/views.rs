//! Strided views. They copy nothing: the kernel that reads one does the index arithmetic.

use ndarray::{Axis, Dimension, IntoDimension, IxDyn, Slice, SliceArg, SliceInfoElem};
use num_complex::Complex;
use vsip_core::layout::Layout;
use vsip_core::operations::rearrange::{as_complex, as_interleaved};
use vsip_core::operations::slicing::{self, Subscript};

use super::{Array, HasAxes, Matrix, Vector};
use crate::{ComplexPart, Element, Result, or_panic};

/// ndarray's range of an axis as the untyped one.
#[inline]
pub fn to_slice(Slice { start, end, step }: Slice) -> slicing::Slice {
    slicing::Slice { start, end, step }
}

/// Applies what `s![]` makes.
pub fn slice_all(layout: Layout, parts: &[SliceInfoElem]) -> Result<Layout> {
    let subscript = |part: &SliceInfoElem| match *part {
        SliceInfoElem::Slice { start, end, step } => {
            Subscript::Slice(slicing::Slice { start, end, step })
        }
        SliceInfoElem::Index(index) => Subscript::Index(index),
        SliceInfoElem::NewAxis => Subscript::NewAxis,
    };
    slicing::select(layout, parts.iter().map(subscript))
}

impl<T: Element, D: Dimension> Array<T, D> {
    fn view<E: Dimension>(&self, select: impl Fn(Layout) -> Result<Layout>) -> Result<Array<T, E>> {
        Ok(Array::wrap(self.node.view(select)?).viewing(self))
    }

    /// The part that ndarray's [`s!`](crate::s) picks, with its steps, negative indices and new axes.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let m = Matrix::from([[1, 2, 3], [4, 5, 6]]);
    /// assert_eq!(m.slice(s![-1, ..;-2]).to_vec()?, [6, 4]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn slice<I: SliceArg<D>>(&self, info: I) -> Array<T, I::OutDim> {
        or_panic(self.try_slice(info))
    }

    /// [`slice`](Self::slice), returning the error.
    pub fn try_slice<I: SliceArg<D>>(&self, info: I) -> Result<Array<T, I::OutDim>> {
        self.view(|layout| slice_all(layout, info.as_ref()))
    }

    /// A range of one axis, as in `slice_axis(Axis(1), 2..)`.
    #[track_caller]
    pub fn slice_axis(&self, axis: Axis, range: impl Into<Slice>) -> Self {
        or_panic(self.try_slice_axis(axis, range))
    }

    /// [`slice_axis`](Self::slice_axis), returning the error.
    pub fn try_slice_axis(&self, axis: Axis, range: impl Into<Slice>) -> Result<Self> {
        let range = to_slice(range.into());
        self.view(|layout| range.apply(layout, axis.0))
    }

    /// Adds an axis of length 1.
    #[track_caller]
    pub fn insert_axis(&self, axis: Axis) -> Array<T, D::Larger> {
        or_panic(self.try_insert_axis(axis))
    }

    /// [`insert_axis`](Self::insert_axis), returning the error.
    pub fn try_insert_axis(&self, axis: Axis) -> Result<Array<T, D::Larger>> {
        self.view(|layout| layout.insert_axis(axis.0))
    }

    /// The same elements, in row-major order, in another shape of as many.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let m = Vector::ramp(0, 1, 6).reshape((2, 3));
    /// assert_eq!(m.t().to_vec()?, [0, 3, 1, 4, 2, 5]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn reshape<E: IntoDimension>(&self, shape: E) -> Array<T, E::Dim> {
        or_panic(self.try_reshape(shape))
    }

    /// [`reshape`](Self::reshape), returning the error.
    pub fn try_reshape<E: IntoDimension>(&self, shape: E) -> Result<Array<T, E::Dim>> {
        Ok(Array::wrap(self.node.reshape(shape.into_dimension().slice())?).viewing(self))
    }

    /// All the elements, in row-major order.
    pub fn flatten(&self) -> Vector<T> {
        self.reshape(self.len())
    }

    /// The same array, with its rank known only at run time. [`into_dimensionality`](Self::into_dimensionality)
    /// goes back.
    pub fn into_dyn(self) -> Array<T, IxDyn> {
        self.with_rank()
    }

    /// Repeats along new leading axes and along axes of length 1.
    #[track_caller]
    pub fn broadcast<E: IntoDimension>(&self, shape: E) -> Array<T, E::Dim> {
        or_panic(self.try_broadcast(shape))
    }

    /// [`broadcast`](Self::broadcast), returning the error.
    pub fn try_broadcast<E: IntoDimension>(&self, shape: E) -> Result<Array<T, E::Dim>> {
        let shape = shape.into_dimension();
        self.view(|layout| layout.broadcast(shape.slice()))
    }

    /// Makes axis `order[k]` the `k`th.
    #[doc(alias = "permuted_axes")]
    #[track_caller]
    pub fn permute(&self, order: impl IntoDimension<Dim = D>) -> Self {
        or_panic(self.try_permute(order))
    }

    /// [`permute`](Self::permute), returning the error.
    pub fn try_permute(&self, order: impl IntoDimension<Dim = D>) -> Result<Self> {
        let order = order.into_dimension();
        self.view(|layout| layout.permute(order.slice()))
    }

    /// Any regular pattern of the row-major elements: index `[i, j, ..]` is the element at
    /// `offset + i * strides[0] + j * strides[1] + ..`. Strides may be negative or zero, and every element
    /// must lie within the array.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let toeplitz = Vector::from([1, 2, 3, 4]).strided(2, (2, 3), &[1, -1]);
    /// assert_eq!(toeplitz, Matrix::from([[3, 2, 1], [4, 3, 2]]));
    /// ```
    #[doc(alias = "as_strided")]
    #[track_caller]
    pub fn strided<E: IntoDimension>(
        &self,
        offset: usize,
        shape: E,
        strides: &[isize],
    ) -> Array<T, E::Dim> {
        or_panic(self.try_strided(offset, shape, strides))
    }

    /// [`strided`](Self::strided), returning the error.
    pub fn try_strided<E: IntoDimension>(
        &self,
        offset: usize,
        shape: E,
        strides: &[isize],
    ) -> Result<Array<T, E::Dim>> {
        let region = Layout::within(self.len(), offset, shape.into_dimension().slice(), strides)?;
        Ok(Array::wrap(self.node.region(region)?).viewing(self))
    }

    /// The transpose: the axes in reverse order.
    #[doc(alias = "transpose")]
    pub fn t(&self) -> Self {
        let order: vsip_core::Shape = (0..self.ndim()).rev().collect();
        or_panic(self.view(|layout| layout.permute(&order)))
    }
}

impl<T: Element, D: HasAxes> Array<T, D> {
    /// The part at one index along `axis`, without that axis.
    #[track_caller]
    pub fn index_axis(&self, axis: Axis, index: usize) -> Array<T, D::Smaller> {
        or_panic(self.try_index_axis(axis, index))
    }

    /// [`index_axis`](Self::index_axis), returning the error.
    pub fn try_index_axis(&self, axis: Axis, index: usize) -> Result<Array<T, D::Smaller>> {
        self.view(|layout| layout.index(axis.0, index))
    }

    /// Splits the last axis into frames of `len` elements that start every `hop`, and so may overlap.
    /// Elements that do not fill a last frame are left out.
    ///
    /// Extremes, sums, variances, medians and columns of [`sorted`](Self::sorted) frames slide along the
    /// signal, so a long frame costs little more than a short one, and no frames are stored.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let frames = Vector::ramp(0, 1, 6).frames(3, 2);
    /// assert_eq!(frames, Matrix::from([[0, 1, 2], [2, 3, 4]]));
    /// assert_eq!(frames.max_axis(Axis(1)).to_vec()?, [2, 4]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "windows")]
    #[track_caller]
    pub fn frames(&self, len: usize, hop: usize) -> Array<T, D::Larger> {
        or_panic(self.try_frames(len, hop))
    }

    /// [`frames`](Self::frames), returning the error.
    pub fn try_frames(&self, len: usize, hop: usize) -> Result<Array<T, D::Larger>> {
        self.view(|layout| layout.frames(self.last_axis().0, len, hop))
    }
}

impl<T: Element> Matrix<T> {
    /// One row.
    #[track_caller]
    pub fn row(&self, index: usize) -> Vector<T> {
        or_panic(self.try_row(index))
    }

    /// [`row`](Self::row), returning the error.
    pub fn try_row(&self, index: usize) -> Result<Vector<T>> {
        self.try_index_axis(Axis(0), index)
    }

    /// One column.
    #[track_caller]
    pub fn column(&self, index: usize) -> Vector<T> {
        or_panic(self.try_column(index))
    }

    /// [`column`](Self::column), returning the error.
    pub fn try_column(&self, index: usize) -> Result<Vector<T>> {
        self.try_index_axis(Axis(1), index)
    }

    /// The main diagonal. Slice first for another.
    #[doc(alias = "diag")]
    pub fn diagonal(&self) -> Vector<T> {
        or_panic(self.view(|layout| Ok(layout.diagonal())))
    }
}

impl<F: ComplexPart, D: HasAxes> Array<F, D>
where
    Complex<F>: Element,
{
    /// Reads the last axis as pairs of a real and an imaginary part, which halves its length.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let iq = Vector::from([1.0_f32, 2.0, 3.0, 4.0]).as_complex();
    /// assert_eq!(iq.to_vec()?, [Complex::new(1.0, 2.0), Complex::new(3.0, 4.0)]);
    /// assert_eq!(iq.as_interleaved().to_vec()?, [1.0, 2.0, 3.0, 4.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn as_complex(&self) -> Array<Complex<F>, D> {
        or_panic(self.try_as_complex())
    }

    /// [`as_complex`](Self::as_complex), returning the error.
    pub fn try_as_complex(&self) -> Result<Array<Complex<F>, D>> {
        Ok(Array::wrap(as_complex(&self.node)?).viewing(self))
    }
}

impl<F: ComplexPart, D: HasAxes> Array<Complex<F>, D>
where
    Complex<F>: Element,
{
    /// The real and imaginary parts in turn, which doubles the length of the last axis.
    #[track_caller]
    pub fn as_interleaved(&self) -> Array<F, D> {
        or_panic(self.try_as_interleaved())
    }

    /// [`as_interleaved`](Self::as_interleaved), returning the error.
    pub fn try_as_interleaved(&self) -> Result<Array<F, D>> {
        Ok(Array::wrap(as_interleaved(&self.node)?).viewing(self))
    }
}
