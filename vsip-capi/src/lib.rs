//! The C VSIPL and VSIPL++ interfaces of vsip. Programs use them through the headers in `include/`: see `docs/porting.md`.
//!
//! A call reads its views as lazy arrays, builds an expression, and leaves that in the output's block. The
//! work is done when the program reads a result. Only small calls on the CPU are computed at once.
//!
//! - `functions/` declares each family once, with the attributes of `vsip-capi-macros`.
//! - `abi/` checks and converts what crosses the boundary.
//! - `block.rs` and `view.rs` are the standard's two kinds of object for data.
//! - `memory/` makes values behave as memory that views share, and places it on a device.
//! - `at_once/` computes the small calls.
//! - `cxx/` is what the templates of VSIPL++ call.
//! - `header/` writes `vsip.h` from the declarations.

mod abi;
mod at_once;
mod block;
mod cxx;
mod functions;
#[cfg(feature = "header")]
pub mod header;
mod memory;
mod view;

/// What the declaration of a family needs.
mod prelude {
    pub(crate) use std::ffi::c_int;

    pub(crate) use vsip::{Array, Axis, Complex, Ix1, Ix2, Ix3, Matrix, Result, Vector};
    pub(crate) use vsip_capi_macros::{elementwise, family, object, structure};

    pub(crate) use crate::abi::enums::*;
    pub(crate) use crate::abi::{
        Callback, Const, In, Index, Item, Length, MatrixIndex, Mut, New, Offset, Out, Owned,
        Stride, TensorIndex,
    };
    pub(crate) use crate::at_once::{self, Value, value};
    pub(crate) use crate::require;
    pub(crate) use crate::view::{Descriptor, View, ViewMut};
}

/// Returns a misuse with a formatted cause, unless a condition holds.
macro_rules! require {
    ($condition:expr, $($cause:tt)+) => {
        if !$condition {
            return Err($crate::misuse(format_args!($($cause)+)));
        }
    };
}
pub(crate) use require;

/// An error that ends the program, with the function's name before `cause`.
#[cold]
fn misuse(cause: std::fmt::Arguments<'_>) -> vsip::Error {
    vsip::Error::new(vsip::ErrorKind::InvalidArgument, cause.to_string())
}
