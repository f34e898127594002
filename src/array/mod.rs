//! The typed handle on a graph node. Each submodule adds one family of methods.

mod bits;
mod compare;
mod construct;
mod convolve;
mod differences;
mod elementwise;
mod fourier;
mod histogram;
mod indexing;
mod interpolate;
mod operand;
mod operators;
mod order;
mod origin;
mod part;
mod print;
mod read;
mod reduce;
mod selection;
mod views;
mod write;

use std::marker::PhantomData;

use ndarray::{Axis, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn, RemoveAxis};
use vsip_core::graph::Node;
use vsip_core::operations::types::check_rank;

pub use convolve::Ends;
pub use histogram::Bins;
pub use indexing::{Pad, concatenate, stack, try_concatenate, try_stack};
pub(crate) use interpolate::Sampled;
pub use operand::{Operand, Value};
pub use part::PartMut;
pub use views::{slice_all, to_slice};
pub use vsip_core::operations::uneven::Interpolation;

use crate::{Device, Element, Explanation, Result};

/// A lazy array of `T` with the rank `D`, on one [`Device`].
///
/// - **It is a value.** `clone` takes constant time, and a write never changes another array or an
///   expression that was built earlier. So a write to a view, such as `m.row(0)`, is refused.
/// - **It is lazy.** Operations build a graph, which runs when a result is read or [`eval`](Self::eval)
///   is called. No program needs `eval` to stay correct or within memory.
/// - **Errors come early.** The compiler checks element types and ranks. A method that can be given a
///   bad shape, axis or device panics at the caller's line, and has a `try_` form that returns the
///   error. What touches a device returns a `Result`.
///
/// Operands broadcast as in ndarray, and real ones mix with complex ones of the same precision.
///
/// ```
/// # use vsip::prelude::*;
/// let m = Matrix::from([[1.0_f32, 2.0, 3.0], [4.0, 5.0, 6.0]]);
/// let centred = &m - m.mean_axis(Axis(0));
/// let mut copy = centred.clone();
/// copy.row_mut(0).assign(0.0);
/// assert_eq!(centred.abs().sum().get()?, 9.0);
/// assert_eq!(copy.to_vec()?, [0.0, 0.0, 0.0, 1.5, 1.5, 1.5]);
/// assert!(m.try_reshape((4, 2)).is_err());
/// # Ok::<(), vsip::Error>(())
/// ```
#[must_use = "arrays are lazy, and do nothing unless they are read"]
pub struct Array<T, D> {
    pub(crate) node: Node,
    origin: origin::Origin,
    marker: PhantomData<fn() -> (T, D)>,
}

/// An array with no axes: one lazy number.
pub type Scalar<T> = Array<T, Ix0>;
/// An array with one axis.
pub type Vector<T> = Array<T, Ix1>;
/// An array with two axes.
pub type Matrix<T> = Array<T, Ix2>;
/// An array with three axes.
pub type Tensor<T> = Array<T, Ix3>;

/// Every rank but that of a [`Scalar`].
#[diagnostic::on_unimplemented(message = "a scalar has no axes")]
pub trait HasAxes: RemoveAxis {}

impl HasAxes for Ix1 {}
impl HasAxes for Ix2 {}
impl HasAxes for Ix3 {}
impl HasAxes for Ix4 {}
impl HasAxes for Ix5 {}
impl HasAxes for Ix6 {}
impl HasAxes for IxDyn {}

impl<T, D> Clone for Array<T, D> {
    #[inline]
    fn clone(&self) -> Self {
        Self { node: self.node.clone(), origin: Default::default(), marker: PhantomData }
    }
}

impl<T: Element, D: Dimension> Array<T, D> {
    #[inline]
    pub(crate) fn wrap(node: Node) -> Self {
        debug_assert!(node.dtype() == T::DTYPE && D::NDIM.is_none_or(|n| n == node.shape().len()));
        Self { node, origin: Default::default(), marker: PhantomData }
    }

    /// The same array, and the same view if it is one, with a rank that fits.
    fn with_rank<E>(self) -> Array<T, E> {
        Array { node: self.node, origin: self.origin, marker: PhantomData }
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.node.shape()
    }

    /// The shape as a tuple, as in `let (rows, columns) = m.dim()`.
    pub fn dim(&self) -> D::Pattern {
        self.raw_dim().into_pattern()
    }

    /// The shape in the form that constructors take.
    pub fn raw_dim(&self) -> D {
        let mut dim = D::zeros(self.ndim());
        dim.slice_mut().copy_from_slice(self.shape());
        dim
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.node.len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.node.is_empty()
    }

    /// The device that it is on.
    pub fn device(&self) -> Device {
        Device { context: self.node.context().clone() }
    }

    /// The same value on `device`. It is copied when first used there.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let (x, other) = (Vector::from([1, 2]), Device::builder("cpu").open()?);
    /// let y = x.to_device(&other) + 1;
    /// assert_eq!((y.device(), y.to_vec()?), (other, vec![2, 3]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn to_device(&self, device: &Device) -> Self {
        Self::wrap(self.node.transfer(&device.context))
    }

    /// Computes it now, and keeps the result on the device. A GPU may still be at work when this
    /// returns: see [`Device::synchronize`]. After an error the array can be evaluated again.
    #[inline]
    pub fn eval(&self) -> Result<()> {
        vsip_core::run::evaluate(&[&self.node])
    }

    /// [`eval`](Self::eval), for use at the end of an expression.
    pub fn evaluated(self) -> Result<Self> {
        self.eval().map(|()| self)
    }

    /// The kernels that [`eval`](Self::eval) would run, with their plans and code. Nothing is compiled
    /// or run.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from(vec![1.0_f32; 256]);
    /// let explanation = (x.fft() * 2.0).ifft().explain();
    /// assert_eq!(explanation.kernel_count(), 1);
    /// println!("{explanation}");
    /// ```
    pub fn explain(&self) -> Explanation {
        vsip_core::run::explain([&self.node])
    }

    /// Whether all that is left to compute is elementwise, so that a slice costs only its own elements. A slice of a
    /// lazy FFT, filter or reduction costs the whole. It is a hint about speed, and no value depends on it.
    #[doc(hidden)]
    pub fn is_elementwise(&self) -> bool {
        vsip_core::run::is_elementwise(&self.node)
    }

    /// The same array with the rank `E`, which must be its own or `IxDyn`.
    pub fn into_dimensionality<E: Dimension>(self) -> Result<Array<T, E>> {
        E::NDIM.map_or(Ok(()), |rank| check_rank(self.shape(), rank))?;
        Ok(self.with_rank())
    }

    /// The last axis. With no axes it is one that does not exist, which every use reports.
    pub(crate) fn last_axis(&self) -> Axis {
        Axis(self.ndim().saturating_sub(1))
    }
}
