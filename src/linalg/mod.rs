//! Linear algebra on the matrices in an array's last two axes. The axes before those are a batch, and
//! batches broadcast as in NumPy.
//!
//! Products are lazy. A factorisation runs at once, so that it can report a bad matrix, and then solves
//! lazily, as often as needed:
//!
//! ```
//! use vsip::prelude::*;
//!
//! let a = Matrix::from([[2.0_f64, 0.0], [1.0, 1.0], [0.0, 2.0]]);
//! let gram = a.adjoint().matmul(&a);
//! let x = gram.cholesky()?.solve(Vector::from([7.0, 11.0]));
//! approx::assert_relative_eq!(x, Vector::from([1.0, 2.0]), epsilon = 1e-12);
//! # Ok::<(), vsip::Error>(())
//! ```
//!
//! The operations are methods of [`Array`](crate::Array), and this module has the types that they give.

mod cholesky;
mod lu;
mod methods;
mod parts;
mod product;
mod qr;
mod ranks;
mod spectrum;
mod toeplitz;
mod triangular;

pub use cholesky::Cholesky;
pub use lu::{Lu, Solutions};
pub use qr::Qr;
pub use ranks::{HasMatrices, ProductRank};
pub use spectrum::{Eigh, Svd};
pub use triangular::Triangular;
pub use vsip_core::operations::linalg::{Extent, Form, Triangle};
