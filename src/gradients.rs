//! Gradients, by reverse-mode differentiation.

use ndarray::Dimension;
use vsip_core::Literal;
use vsip_core::graph::Node;
use vsip_core::operations::gradients;

use crate::together::{arrays_of, nodes_of};
use crate::{Array, Arrays, Element, Float, Result, Scalar, fail};

/// The value of a real `loss` at some arrays, and its gradient by each of them. `at` is an array of floats or complex
/// numbers, or a tuple or a `Vec` of them, and is evaluated first.
///
/// Both results are lazy, and share their work if they are [evaluated together](crate::eval). Only what the closure computes
/// from its argument is differentiated, and what it captures is constant. The gradient by a complex array is `∂/∂re + j ∂/∂im`.
///
/// ```
/// # use vsip::prelude::*;
/// let at = (Vector::from([1.0_f32, 2.0]), Vector::from([3.0_f32, 4.0]));
/// let (loss, (by_x, by_y)) = vsip::value_and_grad(&at, |(x, y)| Ok((x.square() * y).sum()))?;
/// assert_eq!((loss.get()?, by_x.to_vec()?, by_y.to_vec()?), (19.0, vec![6.0, 16.0], vec![1.0, 4.0]));
/// # Ok::<(), vsip::Error>(())
/// ```
///
/// It is an error if the gradient meets an operation with no derivative, or if the closure reads floats that depend on its
/// argument and does not [`detach`](Array::detach) them.
#[doc(alias = "backward", alias = "autodiff")]
pub fn value_and_grad<A: Arrays, T: Float>(
    at: &A,
    loss: impl FnOnce(&A) -> Result<Scalar<T>>,
) -> Result<(Scalar<T>, A)> {
    let Some(first) = nodes_of(&[at]).first().copied() else {
        fail!(InvalidArgument, "a gradient needs at least one array to vary");
    };
    vjp(at, &Array::wrap(first.scalar(Literal::from_f64(1.0, T::DTYPE))), loss)
}

/// The gradient alone, of [`value_and_grad`].
pub fn grad<A: Arrays, T: Float>(at: &A, loss: impl FnOnce(&A) -> Result<Scalar<T>>) -> Result<A> {
    value_and_grad(at, loss).map(|(_, gradient)| gradient)
}

/// The results of `function`, and the product of `cotangents` with its Jacobian: the gradient of a loss whose gradient by
/// the results is `cotangents`. For a linear function that is its adjoint. The rules are those of [`value_and_grad`].
///
/// ```
/// # use vsip::prelude::*;
/// let (x, ones) = (Vector::<f32>::zeros(4), Matrix::ones((3, 2)));
/// let (_, overlaps) = vsip::vjp(&x, &ones, |x| Ok(x.frames(2, 1)))?;
/// assert_eq!(overlaps.to_vec()?, [1.0, 2.0, 2.0, 1.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn vjp<A: Arrays, R: Arrays>(
    at: &A,
    cotangents: &R,
    function: impl FnOnce(&A) -> Result<R>,
) -> Result<(R, A)> {
    let mut results = None;
    let untyped = |variables: Vec<Node>| {
        let results = results.insert(function(&arrays_of(at, variables))?);
        Ok(nodes_of(&[results]).into_iter().cloned().collect())
    };
    let (_, gradients) = gradients::vjp(&nodes_of(&[at]), &nodes_of(&[cotangents]), untyped)?;
    Ok((results.expect("the function has been called"), arrays_of(at, gradients)))
}

impl<T: Element, D: Dimension> Array<T, D> {
    /// The same value, which a [gradient](value_and_grad) takes for a constant. It is lazy, and may be read on the host.
    #[doc(alias = "stop_gradient")]
    pub fn detach(&self) -> Self {
        Self::wrap(self.node.detach())
    }
}
