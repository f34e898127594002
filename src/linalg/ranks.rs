//! The ranks of operands and results, which the compiler works out.

use ndarray::{DimMax, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, Ix5, Ix6, IxDyn};

use crate::HasAxes;

/// The ranks that hold matrices: two axes or more.
#[diagnostic::on_unimplemented(message = "a matrix needs two axes")]
pub trait HasMatrices: HasAxes {}

impl HasMatrices for Ix2 {}
impl HasMatrices for Ix3 {}
impl HasMatrices for Ix4 {}
impl HasMatrices for Ix5 {}
impl HasMatrices for Ix6 {}
impl HasMatrices for IxDyn {}

/// The rank of a product, or of a solution, with an operand of the rank `E` on the right.
#[diagnostic::on_unimplemented(message = "a scalar has no matrix product")]
pub trait ProductRank<E>: Dimension {
    /// The greater of the two, less an axis for each vector.
    type Output: Dimension;
}

impl ProductRank<Ix1> for Ix1 {
    type Output = Ix0;
}

impl<E: HasMatrices> ProductRank<E> for Ix1 {
    type Output = E::Smaller;
}

impl<D: HasMatrices> ProductRank<Ix1> for D {
    type Output = D::Smaller;
}

impl<D: HasMatrices + DimMax<E>, E: HasMatrices> ProductRank<E> for D {
    type Output = <D as DimMax<E>>::Output;
}
