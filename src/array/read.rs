//! Brings elements to the host. Each of these evaluates what it needs, and waits for it.

use ndarray::{Dimension, IntoDimension};

use super::{Array, HasAxes, Scalar};
use crate::{Element, Result};

impl<T: Element, D: Dimension> Array<T, D> {
    /// The elements in row-major order.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.node.to_vec()
    }

    /// Fills `target`, which has as many elements, in row-major order.
    pub fn copy_to_slice(&self, target: &mut [T]) -> Result<()> {
        self.node.copy_to(target)
    }

    /// The row-major elements of an array on the CPU, with no copy. On a GPU it is an error.
    #[inline]
    pub fn as_slice(&self) -> Result<&[T]> {
        self.node.host_slice()
    }

    /// The elements as an ndarray of the same shape.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let host = vsip::ndarray::array![[1, 2], [3, 4]];
    /// assert_eq!((Matrix::from(&host) * 2).to_ndarray()?, host * 2);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn to_ndarray(&self) -> Result<ndarray::Array<T, D>> {
        let array = ndarray::Array::from_shape_vec(self.raw_dim(), self.to_vec()?);
        Ok(array.expect("the elements fill their own shape"))
    }
}

impl<T: Element> Scalar<T> {
    /// The value.
    pub fn get(&self) -> Result<T> {
        self.eval()?;
        self.node.element(&[])
    }
}

impl<T: Element, D: HasAxes> Array<T, D> {
    /// One element, as in `v.get(3)` or `m.get((1, 2))`. On a GPU each call is a trip to the device, so
    /// prefer [`to_vec`](Self::to_vec) for many.
    pub fn get(&self, index: impl IntoDimension<Dim = D>) -> Result<T> {
        self.node.element(index.into_dimension().slice())
    }
}
