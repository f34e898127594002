//! The types in which files store samples.

use std::{fmt, slice};

use vsip::{Element, Result};

use crate::support::reserve;

/// An element type, as a value. `C32` is a pair of `f32`, and `C64` a pair of `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum SampleType {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
    C32,
    C64,
}

impl SampleType {
    /// Every type.
    pub const ALL: &[Self] = {
        use SampleType::*;
        &[Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64, C32, C64]
    };

    /// The value that stands for `T`.
    pub fn of<T: Element>() -> Self {
        let kind = match T::DTYPE {
            tag if tag.is_complex() => 'c',
            tag if tag.is_float() => 'f',
            tag if !tag.is_integer() => 'b',
            tag if tag.unsigned() == tag => 'u',
            _ => 'i',
        };
        Self::from_code(kind, size_of::<T>()).expect("every element type has a code")
    }

    /// Bytes per element.
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    /// The type of each part of a complex type. Any other type is its own.
    pub fn part(self) -> Self {
        match self {
            Self::C32 => Self::F32,
            Self::C64 => Self::F64,
            other => other,
        }
    }

    /// NumPy's letter for the kind of number.
    pub(crate) fn kind(self) -> char {
        match self {
            Self::Bool => 'b',
            Self::I8 | Self::I16 | Self::I32 | Self::I64 => 'i',
            Self::U8 | Self::U16 | Self::U32 | Self::U64 => 'u',
            Self::F16 | Self::F32 | Self::F64 => 'f',
            Self::C32 | Self::C64 => 'c',
        }
    }

    pub(crate) fn from_code(kind: char, size: usize) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| (known.kind(), known.size()) == (kind, size))
    }
}

/// The name in Rust.
impl fmt::Display for SampleType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            'b' => f.write_str("bool"),
            'c' => write!(f, "Complex<{}>", self.part()),
            kind => write!(f, "{kind}{}", 8 * self.size()),
        }
    }
}

pub(crate) fn bytes_of<T: Element>(elements: &[T]) -> &[u8] {
    // SAFETY: elements have no padding, so all their bytes are initialised.
    unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

/// Lets `fill` write the bytes of `elements`. For `bool`, any byte but 0 is true.
pub(crate) fn fill_as_bytes<T: Element, R>(
    elements: &mut [T],
    fill: impl FnOnce(&mut [u8]) -> Result<R>,
) -> Result<R> {
    // SAFETY: elements have no padding, and any bytes make a valid one, except for `bool`, to which only
    // 0 and 1 are written below.
    let bytes: &mut [u8] =
        unsafe { slice::from_raw_parts_mut(elements.as_mut_ptr().cast(), size_of_val(elements)) };
    if SampleType::of::<T>() != SampleType::Bool {
        return fill(bytes);
    }
    let mut unchecked = Vec::new();
    reserve(&mut unchecked, bytes.len(), "an array of bool")?;
    unchecked.extend_from_slice(bytes);
    let outcome = fill(&mut unchecked);
    bytes.iter_mut().zip(unchecked).for_each(|(byte, value)| *byte = u8::from(value != 0));
    outcome
}
