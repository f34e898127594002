//! A value whose type is known only at run time.

use std::fmt;

use crate::{Complex, DType, Element, f16, match_class};

/// One value of any element type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Literal {
    words: [u64; 2],
    dtype: DType,
}

impl Literal {
    /// Wraps `value`.
    #[inline]
    pub fn new<T: Element>(value: T) -> Self {
        let mut words = [0_u64; 2];
        // SAFETY: an element is at most 16 bytes, aligned to at most 8, and has no padding.
        unsafe { words.as_mut_ptr().cast::<T>().write(value) };
        Self { words, dtype: T::DTYPE }
    }

    /// Zero, or `false`.
    pub const fn zero(dtype: DType) -> Self {
        Self { words: [0; 2], dtype }
    }

    /// `value` in any type, converted as by `as`.
    pub fn from_f64(value: f64, dtype: DType) -> Self {
        match dtype {
            DType::Bool => Self::new(value != 0.0),
            DType::F16 => Self::new(f16::from_f64(value)),
            DType::C32 => Self::new(Complex::from(value as f32)),
            DType::C64 => Self::new(Complex::from(value)),
            _ => match_class!(real, dtype, T => Self::new(value as T)).expect("the rest are real"),
        }
    }

    /// The type of the value.
    #[inline]
    pub const fn dtype(&self) -> DType {
        self.dtype
    }

    /// The value. Panics if it is not a `T`.
    #[inline]
    pub fn get<T: Element>(&self) -> T {
        assert!(self.dtype == T::DTYPE, "a literal was read as the wrong type");
        // SAFETY: the words hold a value with this tag, and types that share a tag share a layout.
        unsafe { self.words.as_ptr().cast::<T>().read() }
    }

    /// The value's bytes, as they lie in memory.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: all 16 bytes of the words are initialised, and no element is larger.
        unsafe { std::slice::from_raw_parts(self.words.as_ptr().cast(), self.dtype.size()) }
    }
}

impl fmt::Debug for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match_class!(any, self.dtype, T => self.get::<T>().to_string());
        write!(f, "{}_{}", text.unwrap_or_default(), self.dtype)
    }
}
