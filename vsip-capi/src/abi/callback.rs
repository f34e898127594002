//! Functions of the program's, which the library calls.

use vsip::{Device, Result};

use super::{Argument, Named, Output};
use crate::memory::Site;

/// A C function of the tuple `A`, which returns an `R`.
pub struct Callback<A: Parameters, R: Argument>(A::Function<R::C>);

/// The types of a function's parameters.
pub trait Parameters {
    type Function<R>: Copy;

    fn c_names() -> Vec<String>;

    /// # Safety
    /// The function has this type.
    unsafe fn pass_to<R>(self, function: Self::Function<R>) -> R;
}

macro_rules! parameters {
    ($($T:ident $position:tt),+) => {
        impl<$($T: Output),+> Parameters for ($($T,)+) {
            type Function<R> = unsafe extern "C" fn($($T::C),+) -> R;

            fn c_names() -> Vec<String> {
                vec![$($T::c_name()),+]
            }

            unsafe fn pass_to<R>(self, function: Self::Function<R>) -> R {
                // SAFETY: the caller's promise is the same.
                unsafe { function($(self.$position.into_c()),+) }
            }
        }
    };
}

parameters!(A 0);
parameters!(A 0, B 1);
parameters!(A 0, B 1, C 2);

impl<A: Parameters, R: Argument> Callback<A, R> {
    /// Gives `caller` a way to call it.
    pub fn with<X>(&self, caller: impl FnOnce(&dyn Fn(A) -> Result<R>) -> X) -> X {
        // SAFETY: the program passed it as a function of this type, and it returns a scalar or nothing.
        let call =
            |arguments: A| unsafe { R::from_c(arguments.pass_to(self.0), "result", Site::Near) };
        // It may call the library, whose calls expect to start with the CPU as the default.
        Device::cpu().scope(|| caller(&call))
    }
}

impl<A: Parameters, R: Argument> Named for Callback<A, R> {
    fn c_name() -> String {
        format!("{} (*)({})", R::c_name(), A::c_names().join(", "))
    }
}

impl<A: Parameters, R: Argument> Argument for Callback<A, R> {
    type C = Option<A::Function<R::C>>;

    unsafe fn from_c(value: Self::C, label: &'static str, _: Site) -> Result<Self> {
        value.map(Self).ok_or_else(|| crate::misuse(format_args!("`{label}` is NULL")))
    }
}
