//! What the templates of VSIPL++ call, as `include/vsip/impl/library.hpp` declares it.
//!
//! The templates know every type and have checked every shape, so all here is untyped. A [`Value`] is a lazy array
//! or a number, a block is [`Storage`](crate::memory::Storage), and a filter is that of the C interface.

mod block;
mod failure;
mod filter;
mod linalg;
mod signal;
mod value;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use vsip::{Array, DType, Dimension, Element, IxDyn, Result, bridge};
use vsip_core::graph::Node;
use vsip_core::operations::Argument;

use crate::memory::{Layout, Site};
use crate::misuse;

/// A lazy array or a number, which never changes.
pub struct Value(Argument);

/// A result for C++ to own, or null after a failure.
type Made<X = Value> = Option<Box<X>>;

fn made(node: Node) -> Result<Made> {
    Ok(Some(Box::new(Value(Argument::Node(node)))))
}

fn made_from<T, D>(array: Array<T, D>) -> Result<Made> {
    made(bridge::node(&array).clone())
}

impl Value {
    fn node(&self) -> &Node {
        match &self.0 {
            Argument::Node(node) => node,
            Argument::Scalar(_) => unreachable!("the templates pass a number only beside an array"),
        }
    }

    fn array<T: Element, D: Dimension>(&self) -> Result<Array<T, D>> {
        bridge::array(self.node().clone())
    }

    fn site(&self) -> Site {
        Site::of_node(self.node())
    }
}

/// The position of an element type in [`DType::ALL`].
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Type(u32);

impl Type {
    fn get(self) -> DType {
        DType::ALL[self.0 as usize]
    }
}

/// Evaluates an expression with `T` naming the Rust type of a `DType`, which must be in the class.
macro_rules! with_type {
    ($($class:ident)|+, $dtype:expr, $T:ident => $body:expr) => {
        vsip_core::match_class!($($class)|+, $dtype, $T => $body).ok_or_else(|| $crate::cxx::unsupported($dtype))?
    };
}
use with_type;

fn unsupported(dtype: DType) -> vsip::Error {
    misuse(format_args!("this operation does not take elements of type {dtype}"))
}

/// Some elements of a block or of a value, or only their shape.
#[repr(C)]
pub struct Region {
    rank: usize,
    offset: usize,
    lengths: [usize; 3],
    strides: [isize; 3],
}

impl Region {
    fn shape(&self) -> &[usize] {
        &self.lengths[..self.rank]
    }

    /// Fails unless it lies within `len` elements.
    fn within(&self, len: usize) -> Result<Layout> {
        let axes: [_; 3] = std::array::from_fn(|axis| (self.strides[axis], self.lengths[axis]));
        let layout = Layout::new(self.offset, &axes[..self.rank]);
        layout.check(len).map(|()| layout)
    }
}

fn site(is_far: bool) -> Site {
    if is_far { Site::Far } else { Site::Near }
}

type AnyArray<T> = Array<T, IxDyn>;

/// Exports each function with `vsip_cxx_` before its name. After a failure, which `vsip_cxx_failure` then describes,
/// it returns null, false or 0.
macro_rules! exports {
    ($($(#[$attribute:meta])* fn $name:ident($($parameter:ident: $Type:ty),* $(,)?) -> $Output:ty $body:block)+) => {$(
        $(#[$attribute])*
        #[unsafe(export_name = concat!("vsip_cxx_", stringify!($name)))]
        unsafe extern "C" fn $name($($parameter: $Type),*) -> $Output {
            $crate::cxx::failure::guard(move || $body)
        }
    )+};
}
use exports;

/// The `vsipl` objects that exist.
static USERS: AtomicUsize = AtomicUsize::new(0);

exports! {
    fn start() -> () {
        USERS.fetch_add(1, Relaxed);
        Ok(())
    }

    fn finish() -> () {
        if USERS.fetch_sub(1, Relaxed) == 1 {
            Site::devices().for_each(|device| device.release_idle_memory());
        }
        Ok(())
    }
}
