//! Signal-processing arrays that run as fused CUDA kernels, or on a SIMD CPU backend with the same
//! results.
//!
//! Operators only build a graph. Reading a result runs it, in as few kernels as it allows:
//!
//! ```
//! use vsip::prelude::*;
//!
//! let b = Vector::from(vec![1.0_f32, 2.0, 3.0, 4.0]);
//! let c = Vector::full(4, 0.5_f32);
//! let a = &b * 2.0 + &c;
//! assert_eq!(a.to_vec()?, [2.5, 4.5, 6.5, 8.5]);
//!
//! // The filter, the square and the comparison are one kernel, and the count is another.
//! let mut fir = Fir::new(&Vector::from(vec![0.5_f32, 0.5]))?;
//! let loud = fir.apply(&a).square().gt(25.0).count();
//! assert_eq!(loud.get()?, 2);
//! # Ok::<(), vsip::Error>(())
//! ```
//!
//! [`Array`] has the operations, and [`Device`] says where they run. A [`Recurrence`] is a loop with feedback. [`signal`] has filters, windows and
//! oscillators, [`linalg`] factorisations, [`image`] block matching, [`layers`] the convolutions of neural
//! networks, and [`stream`] the tools for endless input. [`interop`] and [`custom`] are for living with other CUDA code.
//!
//! # Features
//!
//! | Feature | Default | Gives |
//! |---|---|---|
//! | `jit` | yes | Machine code for a [`Recurrence`] of a few lanes on the CPU, by Cranelift. Without it an interpreter gives the same bits, more slowly |
//! | `linalg` | yes | Matrix products and factorisations. It brings in faer, which is a good part of a clean build |
//! | `conformance` | no | Strategies and a scalar reference, to test a device or your own array functions |

#![cfg_attr(not(feature = "linalg"), allow(rustdoc::broken_intra_doc_links))]

/// Gives a type that only wraps its untyped namesake the `Debug` of that.
macro_rules! debug_as_inner {
    ($name:ident) => {
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

mod array;
mod device;
mod element;
mod gradients;
mod together;

#[doc(hidden)]
pub mod bridge;
#[cfg(feature = "conformance")]
pub mod conformance;
pub mod custom;
pub mod image;
pub mod interop;
pub mod layers;
#[cfg(feature = "linalg")]
pub mod linalg;
pub mod recurrence;
pub mod signal;
pub mod stream;

pub use array::{
    Array, Bins, Ends, HasAxes, Interpolation, Matrix, Operand, Pad, PartMut, Scalar, Tensor,
    Value, Vector, concatenate, stack, try_concatenate, try_stack,
};
pub use device::{Device, DeviceBuilder, Stats};
pub use element::{
    Bits, CastTo, ComplexPart, Field, Float, Integer, Number, Promote, Real, Sample,
};
pub use gradients::{grad, value_and_grad, vjp};
pub use recurrence::{Recurrence, Step};
pub use together::{AnyArray, Arrays, eval, explain};
#[doc(hidden)]
pub use vsip_core::op_table as __op_table;
pub use vsip_core::operations::Mode;
pub use vsip_core::operations::bits::BitOrder;
pub use vsip_core::operations::crc::Crc;
pub use vsip_core::operations::interpolate_along::InterpolationKernel;
pub use vsip_core::run::Explanation;
pub use vsip_core::{DType, Element, Error, ErrorKind, Result, fail};

pub use approx;
pub use half::f16;
pub use ndarray::{self, Axis, Dimension, Ix0, Ix1, Ix2, Ix3, Ix4, IxDyn, NewAxis, s};
pub use num_complex::Complex;

/// What most programs need: `use vsip::prelude::*`.
pub mod prelude {
    pub use crate::signal::Fir;
    pub use crate::{
        Array, Axis, Bins, Complex, Device, Matrix, Mode, NewAxis, Pad, Recurrence, Scalar, Tensor,
        Vector, concatenate, f16, s, stack,
    };
}

mod private {
    /// An argument that other crates cannot make, so that they cannot call the methods of sealed traits.
    pub struct Private;
}

/// Unwraps the outcome of a `try_` form, blaming the caller's line.
#[inline]
#[track_caller]
fn or_panic<T>(outcome: Result<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExample;

#[cfg(doctest)]
#[doc = include_str!("../docs/numpy.md")]
struct NumpyExample;

#[cfg(doctest)]
#[doc = include_str!("../docs/feedback.md")]
struct FeedbackExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/filtering.md")]
struct FilteringExamples;

#[cfg(all(doctest, feature = "linalg"))]
#[doc = include_str!("../docs/spectra.md")]
struct SpectraExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/filter-design.md")]
struct FilterDesignExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/peaks.md")]
struct PeaksExamples;

#[cfg(doctest)]
#[doc = include_str!("../docs/gradients.md")]
struct GradientsExamples;
