//! The scalar types of C VSIPL, and the array elements that hold them.

use std::ffi::{c_int, c_long};

use vsip::{Complex, Element, Result};

use super::{Argument, Index, Named, Output, Plain, named};
use crate::memory::Site;

const _: () = assert!(size_of::<c_long>() == 8, "the header takes `long` to have 64 bits");

/// `vsip_scalar_mi`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct MatrixIndex {
    pub row: Index,
    pub column: Index,
}

impl MatrixIndex {
    /// From its two coordinates.
    pub fn of(steps: &[usize]) -> Self {
        Self { row: steps[0], column: steps[1] }
    }
}

/// `vsip_scalar_ti`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct TensorIndex {
    pub z: Index,
    pub y: Index,
    pub x: Index,
}

impl TensorIndex {
    /// A block keeps this many bits of each coordinate. Its two parts hold `z` and `x`, each below one half of `y`.
    pub const BITS: usize = 35;
    /// The bits of `y` that lie above `z`.
    pub const LOW_BITS: usize = 18;

    fn packed(self) -> Complex<f64> {
        let [z, y, x] = [self.z, self.y, self.x].map(|step| step.min((1 << Self::BITS) - 1));
        let [low, high] = [y % (1 << Self::LOW_BITS), y >> Self::LOW_BITS];
        Complex::new((z | low << Self::BITS) as f64, (x | high << Self::BITS) as f64)
    }

    fn unpacked(pair: Complex<f64>) -> Self {
        let [re, im] = [pair.re, pair.im].map(|part| part as usize);
        let y = re >> Self::BITS | (im >> Self::BITS) << Self::LOW_BITS;
        Self { z: re % (1 << Self::BITS), y, x: im % (1 << Self::BITS) }
    }
}

/// A type that blocks hold.
pub trait Item: Copy + Send + Sync + 'static {
    /// What an array has in its place. Pairs of integers are held as `Complex<f64>`, which is exact to 2^53.
    type Element: Element;
    /// What the program's arrays have in its place.
    type User: Named + Copy + 'static;
    /// The type that pointers to those arrays are declared with.
    type Word: Named + Copy + 'static;

    fn to_element(self) -> Self::Element;
    fn from_element(element: Self::Element) -> Self;
    fn to_user(self) -> Self::User;
    fn from_user(user: Self::User) -> Self;
}

/// Implements [`Item`] for types that C lays out as Rust does.
macro_rules! items {
    ($($type:ty, $name:literal, $Word:ty $(, held as $Element:ty: $to:expr, $from:expr)?;)+) => {$(
        items!(@one $type, $name, $Word $(, $Element, $to, $from)?);
    )+};
    (@one $type:ty, $name:literal, $Word:ty) => {
        items!(@one $type, $name, $Word, $type, std::convert::identity, std::convert::identity);
    };
    (@one $type:ty, $name:literal, $Word:ty, $Element:ty, $to:expr, $from:expr) => {
        named!($type: $name;);

        impl Plain for $type {}

        impl Item for $type {
            type Element = $Element;
            type User = Self;
            type Word = $Word;

            #[inline]
            fn to_element(self) -> $Element {
                $to(self)
            }

            #[inline]
            fn from_element(element: $Element) -> Self {
                $from(element)
            }

            fn to_user(self) -> Self {
                self
            }

            fn from_user(user: Self) -> Self {
                user
            }
        }
    };
}

items! {
    f32, "vsip_scalar_f", f32;
    f64, "vsip_scalar_d", f64;
    i32, "vsip_scalar_i", i32;
    i64, "vsip_scalar_li", i64;
    i16, "vsip_scalar_si", i16;
    u8, "vsip_scalar_uc", u8;
    usize, "vsip_scalar_vi", usize;
    Complex<f32>, "vsip_cscalar_f", f32;
    Complex<f64>, "vsip_cscalar_d", f64;
    Complex<i32>, "vsip_cscalar_i", i32, held as Complex<f64>:
        |pair: Self| Complex::new(pair.re.into(), pair.im.into()),
        |pair: Complex<f64>| Self::new(pair.re as i32, pair.im as i32);
    MatrixIndex, "vsip_scalar_mi", usize, held as Complex<f64>:
        |index: Self| Complex::new(index.row as f64, index.column as f64),
        |pair: Complex<f64>| Self { row: pair.re as usize, column: pair.im as usize };
    TensorIndex, "vsip_scalar_ti", usize, held as Complex<f64>: Self::packed, Self::unpacked;
}

/// `vsip_scalar_bl` as C has it: anything but 0 is true.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Truth(c_int);

named! {
    bool: "vsip_scalar_bl";
    Truth: "vsip_scalar_bl";
}

impl Item for bool {
    type Element = Self;
    type User = Truth;
    type Word = Truth;

    #[inline]
    fn to_element(self) -> Self {
        self
    }

    #[inline]
    fn from_element(element: Self) -> Self {
        element
    }

    #[inline]
    fn to_user(self) -> Truth {
        Truth(self.into())
    }

    #[inline]
    fn from_user(user: Truth) -> Self {
        user.0 != 0
    }
}

impl Argument for bool {
    type C = Truth;

    #[inline]
    unsafe fn from_c(value: Truth, _: &'static str, _: Site) -> Result<Self> {
        Ok(Self::from_user(value))
    }
}

impl Output for bool {
    type C = Truth;

    #[inline]
    fn into_c(self) -> Truth {
        self.to_user()
    }
}
