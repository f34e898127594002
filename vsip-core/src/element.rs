//! Element types, as run-time tags and as Rust types.

use std::fmt;

use half::f16;
use num_complex::Complex;

/// An element type as a value, which [`Element::DTYPE`] gives. `C32` is a pair of `f32`, `C64` a pair of `f64`, and
/// `usize` is `U64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    /// `bool`.
    Bool,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `u8`.
    U8,
    /// `u16`.
    U16,
    /// `u32`.
    U32,
    /// `u64`.
    U64,
    /// `f16`.
    F16,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `Complex<f32>`.
    C32,
    /// `Complex<f64>`.
    C64,
}

impl DType {
    /// Every element type.
    pub const ALL: [Self; 14] = {
        use DType::*;
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, C32, C64]
    };

    /// Bytes per element.
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    /// The type of each part of a complex type; any other type is its own.
    pub const fn real(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            other => other,
        }
    }

    /// `C64` for `F64` and itself, and `C32` for any other type.
    pub const fn complex(self) -> Self {
        match self {
            Self::F64 | Self::C64 => Self::C64,
            _ => Self::C32,
        }
    }

    /// The unsigned type as wide as this signed integer; any other type is its own.
    pub const fn unsigned(self) -> Self {
        match self {
            Self::I8 => Self::U8,
            Self::I16 => Self::U16,
            Self::I32 => Self::U32,
            Self::I64 => Self::U64,
            other => other,
        }
    }

    /// The type of a sum or a product of many: the 64-bit integer of its signedness, or else itself.
    pub const fn summed(self) -> Self {
        match self {
            Self::I8 | Self::I16 | Self::I32 => Self::I64,
            Self::U8 | Self::U16 | Self::U32 => Self::U64,
            other => other,
        }
    }

    /// Whether this is a signed or unsigned integer.
    pub const fn is_integer(self) -> bool {
        matches!(self.unsigned(), Self::U8 | Self::U16 | Self::U32 | Self::U64)
    }

    /// Whether this is `f16`, `f32` or `f64`.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Whether this is a complex type.
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }
}

/// `f32`, `c32` and so on. With `{:#}` a complex type is spelled as in Rust.
impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.alternate() && self.is_complex() {
            return write!(f, "Complex<{}>", self.real());
        }
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A type that arrays can hold: `bool`, 8- to 64-bit integers, `usize`, `f16`, `f32`, `f64`, and
/// `Complex` of `f32` and `f64`.
///
/// The trait is sealed: buffers rely on these types having no padding and on zero bytes being zero.
#[diagnostic::on_unimplemented(message = "arrays cannot hold `{Self}`")]
pub trait Element:
    sealed::Sealed + Copy + Default + PartialEq + fmt::Debug + fmt::Display + Send + Sync + 'static
{
    /// The run-time tag.
    const DTYPE: DType;
    /// The type of each part of a complex type; any other type is its own.
    type Real: Element<Real = Self::Real>;
}

macro_rules! elements {
    ($($type:ty: $tag:ident, $real:ty;)+) => {$(
        impl sealed::Sealed for $type {}
        impl Element for $type {
            const DTYPE: DType = DType::$tag;
            type Real = $real;
        }
    )+};
}

elements! {
    bool: Bool, bool;
    i8: I8, i8; i16: I16, i16; i32: I32, i32; i64: I64, i64;
    u8: U8, u8; u16: U16, u16; u32: U32, u32; u64: U64, u64; usize: U64, usize;
    f16: F16, f16; f32: F32, f32; f64: F64, f64;
    Complex<f32>: C32, f32; Complex<f64>: C64, f64;
}

const _: () = assert!(size_of::<usize>() == 8, "vsip needs a 64-bit target");

/// Evaluates `$body` with `$T` naming the Rust type of `$dtype`, if that is in the class, and gives
/// `None` otherwise.
///
/// The classes are `bool`, `signed`, `unsigned`, `u64`, `int`, `float` (`f32` and `f64`), `complex`, `real`
/// (`int` and `float`), `ordered` (`real` and `bool`), `native` (all but `f16`) and `any`.
#[macro_export]
macro_rules! match_class {
    (bool, $($rest:tt)+) => { $crate::match_class!([Bool: bool], $($rest)+) };
    (signed, $($rest:tt)+) => { $crate::match_class!([I8: i8, I16: i16, I32: i32, I64: i64], $($rest)+) };
    (unsigned, $($rest:tt)+) => { $crate::match_class!([U8: u8, U16: u16, U32: u32, U64: u64], $($rest)+) };
    (u64, $($rest:tt)+) => { $crate::match_class!([U64: u64], $($rest)+) };
    (float, $($rest:tt)+) => { $crate::match_class!([F32: f32, F64: f64], $($rest)+) };
    (half, $($rest:tt)+) => { $crate::match_class!([F16: $crate::f16], $($rest)+) };
    (complex, $($rest:tt)+) => {
        $crate::match_class!([C32: $crate::Complex<f32>, C64: $crate::Complex<f64>], $($rest)+)
    };
    (int, $($rest:tt)+) => { $crate::match_class!(signed | unsigned, $($rest)+) };
    (real, $($rest:tt)+) => { $crate::match_class!(int | float, $($rest)+) };
    (ordered, $($rest:tt)+) => { $crate::match_class!(bool | real, $($rest)+) };
    (native, $($rest:tt)+) => { $crate::match_class!(ordered | complex, $($rest)+) };
    (any, $($rest:tt)+) => { $crate::match_class!(native | half, $($rest)+) };
    ($first:ident | $second:ident, $($rest:tt)+) => {
        match $crate::match_class!($first, $($rest)+) {
            None => $crate::match_class!($second, $($rest)+),
            found => found,
        }
    };
    ([$($tag:ident: $type:ty),+], $dtype:expr, $T:ident => $body:expr) => {
        match $dtype {
            $($crate::DType::$tag => {
                #[allow(dead_code)]
                type $T = $type;
                Some($body)
            })+
            _ => None,
        }
    };
}
