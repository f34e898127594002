//! The rules of Python's array API standard, and NumPy's where it leaves a choice. Types are promoted, integers divide
//! downwards, indices may count from the end, and a view can be written through.

mod binary;
mod complex;
mod formula;
mod fourier;
mod idioms;
mod indexing;
mod promotion;
mod statistics;
mod unary;
mod view;

pub use binary::{Binary, choose};
pub use fourier::transform;
pub use indexing::{Index, Selection};
pub use promotion::{Number, Operand, convert, result_type};
pub use statistics::reduce;
pub use unary::Unary;
pub use view::View;

/// Declares an enum of functions, with the name that each has in Python.
macro_rules! functions {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $(#[doc = concat!("`", $text, "`.")] $variant,)+
        }

        impl $name {
            /// The function with this name.
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)+
                    _ => None,
                }
            }

            #[cold]
            fn refuse<X>(self, dtype: $crate::DType) -> $crate::Result<X> {
                let name = match self {
                    $(Self::$variant => $text,)+
                };
                $crate::fail!(Type, "`{name}` does not take {}", dtype.numpy_name())
            }
        }
    };
}

use functions;
