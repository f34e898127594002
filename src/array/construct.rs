//! Makes arrays, on the [default device](Device::default).

use ndarray::{ArrayBase, Data, Dimension, IntoDimension};
use vsip_core::Literal;
use vsip_core::graph::Node;
use vsip_core::layout::element_count;
use vsip_core::memory::{collect, room_for};
use vsip_core::operations::linspace::linspace;

use super::{Array, Matrix, Scalar, Vector};
use crate::{Device, Element, Float, Number, Result, or_panic};

impl<T: Element, D: Dimension> Array<T, D> {
    /// `value` everywhere. It takes no memory. Panics past 2^58 elements.
    #[track_caller]
    pub fn full(shape: impl IntoDimension<Dim = D>, value: T) -> Self {
        or_panic(Self::try_full(shape, value))
    }

    /// [`full`](Self::full), returning the error.
    pub fn try_full(shape: impl IntoDimension<Dim = D>, value: T) -> Result<Self> {
        let (device, shape) = (Device::default(), shape.into_dimension());
        Node::constant(&device.context, Literal::new(value), shape.slice()).map(Self::wrap)
    }

    /// Zero, or `false`, everywhere. [`try_full`](Self::try_full) returns the error.
    #[track_caller]
    pub fn zeros(shape: impl IntoDimension<Dim = D>) -> Self {
        Self::full(shape, T::default())
    }

    /// One, or `true`, everywhere. [`try_full`](Self::try_full) returns the error.
    #[track_caller]
    pub fn ones(shape: impl IntoDimension<Dim = D>) -> Self {
        Self::full(shape, Literal::from_f64(1.0, T::DTYPE).get())
    }

    /// Takes over `elements`, in row-major order. The CPU uses them in place, and a GPU copies them when
    /// they are first used.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Matrix::from_shape_vec((2, 2), vec![1, 2, 3, 4])?.get((1, 0))?, 3);
    /// assert!(Matrix::from_shape_vec((2, 2), vec![1, 2, 3]).is_err());
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn from_shape_vec(shape: impl IntoDimension<Dim = D>, elements: Vec<T>) -> Result<Self> {
        let (device, shape) = (Device::default(), shape.into_dimension());
        Node::from_vec(&device.context, shape.slice(), elements).map(Self::wrap)
    }

    /// Copies `elements`, in row-major order, straight to the device.
    pub fn from_shape_slice(shape: impl IntoDimension<Dim = D>, elements: &[T]) -> Result<Self> {
        let (device, shape) = (Device::default(), shape.into_dimension());
        Node::from_slice(&device.context, shape.slice(), elements).map(Self::wrap)
    }

    /// Copies the elements of an ndarray, whatever their order in memory. `From` does the same, and panics where the
    /// host has no room.
    pub fn from_ndarray(array: &ArrayBase<impl Data<Elem = T>, D>) -> Result<Self> {
        let elements = match array.as_slice() {
            Some(elements) => collect(elements.iter().copied()),
            None => collect(array.iter().copied()),
        };
        Self::from_shape_vec(array.raw_dim(), elements?)
    }

    /// Memory that holds no values yet, which spares a pass where an array is filled part by part.
    ///
    /// # Safety
    /// No element is read, by the host or by an expression that is evaluated, before it has been written.
    /// Taking a slice of the array reads them all: use [`as_mut_ptr`](Self::as_mut_ptr) to fill it.
    pub unsafe fn uninit(shape: impl IntoDimension<Dim = D>) -> Result<Self> {
        let (device, shape) = (Device::default(), shape.into_dimension());
        // SAFETY: the caller's promise is the same.
        unsafe { Node::uninit(&device.context, T::DTYPE, shape.slice()) }.map(Self::wrap)
    }

    /// Calls `element` on the host for each index, in row-major order.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let m = Matrix::from_shape_fn((2, 3), |(row, column)| 10 * row + column)?;
    /// assert_eq!(m.to_vec()?, [0, 1, 2, 10, 11, 12]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn from_shape_fn(
        shape: impl IntoDimension<Dim = D>,
        element: impl FnMut(D::Pattern) -> T,
    ) -> Result<Self> {
        let shape = shape.into_dimension();
        let mut elements = room_for(element_count(shape.slice())?)?;
        elements.extend(ndarray::indices(shape.clone()).into_iter().map(element));
        Self::from_shape_vec(shape, elements)
    }
}

impl<T: Number> Vector<T> {
    /// `start + step * index` for `len` indices, in `T`'s arithmetic (`f32`'s, for `f16`). It takes no
    /// memory. Panics past 2^58 elements.
    #[track_caller]
    pub fn ramp(start: T, step: T, len: usize) -> Self {
        or_panic(Self::try_ramp(start, step, len))
    }

    /// [`ramp`](Self::ramp), returning the error.
    pub fn try_ramp(start: T, step: T, len: usize) -> Result<Self> {
        let (start, step) = (Literal::new(start), Literal::new(step));
        Node::ramp(&Device::default().context, start, step, len).map(Self::wrap)
    }
}

impl<T: Float> Vector<T> {
    /// `len` evenly spaced numbers from `start` to `end`, both included. They are computed in `f64`, and take no
    /// memory. Panics unless the ends are finite.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// assert_eq!(Vector::<f32>::linspace(0.0, 1.0, 5).to_vec()?, [0.0, 0.25, 0.5, 0.75, 1.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn linspace(start: f64, end: f64, len: usize) -> Self {
        or_panic(Self::try_linspace(start, end, len))
    }

    /// [`linspace`](Self::linspace), returning the error.
    pub fn try_linspace(start: f64, end: f64, len: usize) -> Result<Self> {
        linspace(&Device::default().context, T::DTYPE, start, end, len).map(Self::wrap)
    }
}

impl<T: Element> Scalar<T> {
    /// One value, with no axes.
    pub fn new(value: T) -> Self {
        Self::full((), value)
    }
}

/// No elements; or for a scalar, zero.
impl<T: Element, D: Dimension> Default for Array<T, D> {
    fn default() -> Self {
        Self::zeros(D::default())
    }
}

impl<T: Element> From<Vec<T>> for Vector<T> {
    fn from(elements: Vec<T>) -> Self {
        or_panic(Self::from_shape_vec(elements.len(), elements))
    }
}

impl<T: Element> From<&[T]> for Vector<T> {
    fn from(elements: &[T]) -> Self {
        or_panic(collect(elements.iter().copied())).into()
    }
}

impl<T: Element> From<&Vec<T>> for Vector<T> {
    fn from(elements: &Vec<T>) -> Self {
        elements[..].into()
    }
}

impl<T: Element, const N: usize> From<&[T; N]> for Vector<T> {
    fn from(elements: &[T; N]) -> Self {
        elements.to_vec().into()
    }
}

impl<T: Element, const N: usize> From<[T; N]> for Vector<T> {
    fn from(elements: [T; N]) -> Self {
        elements.to_vec().into()
    }
}

impl<T: Element> FromIterator<T> for Vector<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Self {
        Vec::from_iter(elements).into()
    }
}

impl<T: Element, const ROWS: usize, const COLUMNS: usize> From<[[T; COLUMNS]; ROWS]> for Matrix<T> {
    fn from(rows: [[T; COLUMNS]; ROWS]) -> Self {
        or_panic(Self::from_shape_vec((ROWS, COLUMNS), rows.as_flattened().to_vec()))
    }
}

/// Copies the elements, whatever their order in memory.
impl<T: Element, S: Data<Elem = T>, D: Dimension> From<&ArrayBase<S, D>> for Array<T, D> {
    fn from(array: &ArrayBase<S, D>) -> Self {
        or_panic(Self::from_ndarray(array))
    }
}

/// Copies the elements, whatever their order in memory.
impl<T: Element, D: Dimension> From<ndarray::ArrayView<'_, T, D>> for Array<T, D> {
    fn from(view: ndarray::ArrayView<'_, T, D>) -> Self {
        Self::from(&view)
    }
}

/// Takes over the elements if they are in row-major order, and copies them otherwise.
impl<T: Element, D: Dimension> From<ndarray::Array<T, D>> for Array<T, D> {
    fn from(array: ndarray::Array<T, D>) -> Self {
        if !array.is_standard_layout() {
            return Self::from(&array);
        }
        let shape = array.raw_dim();
        // An array that was sliced in place still owns what it left out.
        let (mut elements, first) = array.into_raw_vec_and_offset();
        elements.drain(..first.unwrap_or(0));
        elements.truncate(shape.size());
        or_panic(Self::from_shape_vec(shape, elements))
    }
}
