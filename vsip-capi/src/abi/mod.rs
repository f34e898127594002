//! What crosses the boundary, and how it is checked on the way.

mod call;
mod callback;
pub mod enums;
mod handle;
mod item;
mod pointer;

use vsip::Result;

pub use call::{Call, guard};
pub use callback::Callback;
pub use handle::{
    Const, Mut, New, Object, Owned, Shared, Tagged, forget_destroyed, live_objects, tag,
};
pub use item::{Item, MatrixIndex, TensorIndex};
pub use pointer::{In, Nullable, Out};

use crate::memory::Site;

/// A count of elements.
pub type Length = usize;
/// A place in a view.
pub type Index = usize;
/// A place in a block.
pub type Offset = usize;
/// A step through a block, in elements.
pub type Stride = isize;

/// A type with a spelling in the header.
pub trait Named {
    fn c_name() -> String;
}

/// The type of a parameter. `label` is the parameter's name, for messages.
pub trait Argument: Named + Sized {
    /// What C passes.
    type C: Copy;

    /// Tells `call` of the data that it stands for, before any is read.
    ///
    /// # Safety
    /// As for [`from_c`](Self::from_c).
    #[inline]
    unsafe fn survey(_value: Self::C, _label: &'static str, _call: &mut Call) -> Result<()> {
        Ok(())
    }

    /// Checks and converts it, for a call that runs at `site`.
    ///
    /// # Safety
    /// A pointer is null or readable, and if it is to an object, no other thread destroys or changes that
    /// during the call. The result is not kept beyond the call.
    unsafe fn from_c(value: Self::C, label: &'static str, site: Site) -> Result<Self>;
}

/// The type of a result.
pub trait Output: Named {
    /// What C receives.
    type C;

    /// What C receives if memory runs out, where the standard has a way to say so.
    const OUT_OF_MEMORY: Option<Self::C> = None;

    fn into_c(self) -> Self::C;
}

/// A type that C lays out as Rust does. One that C passes in has no invalid values.
pub trait Plain: Named + Copy {}

impl<P: Plain> Argument for P {
    type C = Self;

    #[inline]
    unsafe fn from_c(value: Self, _: &'static str, _: Site) -> Result<Self> {
        Ok(value)
    }
}

impl<P: Plain> Output for P {
    type C = Self;

    #[inline]
    fn into_c(self) -> Self {
        self
    }
}

/// Gives types their spellings.
macro_rules! named {
    ($($type:ty: $name:expr;)+) => {$(
        impl $crate::abi::Named for $type {
            fn c_name() -> String {
                $name.into()
            }
        }
    )+};
}
pub(crate) use named;

named! {
    (): "void";
    std::ffi::c_void: "void";
    Stride: "vsip_stride";
}

impl Plain for () {}
impl Plain for Stride {}
