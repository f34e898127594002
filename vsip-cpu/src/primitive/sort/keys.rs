//! Converts elements to unsigned words with the same order, and back. For an argsort the index goes
//! in the low bits, which makes all words distinct and so makes any sort stable.

use std::marker::PhantomData;

use crate::level::Routine;

/// What is sorted.
pub trait Word: Copy + Ord + Send + Sync + 'static {
    const MAX: Self;

    /// The next greater word, if there is one.
    fn next(self) -> Option<Self>;

    fn widen(self) -> u128;

    /// The low bits of `wide`.
    fn narrow(wide: u128) -> Self;
}

macro_rules! words {
    ($($word:ty),+) => {$(
        impl Word for $word {
            const MAX: Self = Self::MAX;

            fn next(self) -> Option<Self> {
                self.checked_add(1)
            }
            #[inline(always)]
            fn widen(self) -> u128 {
                self.into()
            }
            #[inline(always)]
            fn narrow(wide: u128) -> Self {
                wide as Self
            }
        }
    )+};
}

words!(u32, u64, u128);

/// An element. All methods must be `#[inline(always)]`.
pub trait Key: Copy {
    type Word: Word;
    /// A word twice as wide, with the index in its low half.
    type Indexed: Word;

    fn word(self) -> Self::Word;
    fn from_word(word: Self::Word) -> Self;
    fn indexed(self, position: u32) -> Self::Indexed;
    fn position(indexed: Self::Indexed) -> u32;
}

macro_rules! keys {
    ($($($key:ty),+: $word:ty, $indexed:ty, |$x:ident| $to:expr, |$w:ident| $from:expr;)+) => {$($(
        impl Key for $key {
            type Word = $word;
            type Indexed = $indexed;

            #[inline(always)]
            fn word(self) -> $word {
                let $x = self;
                $to
            }
            #[inline(always)]
            fn from_word($w: $word) -> Self {
                $from
            }
            #[inline(always)]
            fn indexed(self, position: u32) -> $indexed {
                <$indexed>::from(self.word()) << <$word>::BITS | <$indexed>::from(position)
            }
            #[inline(always)]
            fn position(indexed: $indexed) -> u32 {
                indexed as u32
            }
        }
    )+)+};
}

// A float's bits count away from zero, so those of a negative one are inverted. The greatest word
// stands for every NaN, and turns back into one.
keys! {
    u8, u16, u32, i8, i16, i32: u32, u64, |x| x.abs_diff(Self::MIN) as _, |w| Self::MIN.wrapping_add(w as _);
    u64, i64: u64, u128, |x| x.abs_diff(Self::MIN), |w| Self::MIN.wrapping_add(w as _);
    f32: u32, u64,
        |x| if x.is_nan() { !0 } else { x.to_bits() ^ if x.is_sign_negative() { !0 } else { 1 << 31 } },
        |w| Self::from_bits(w ^ if w >> 31 == 0 { !0 } else { 1 << 31 });
    f64: u64, u128,
        |x| if x.is_nan() { !0 } else { x.to_bits() ^ if x.is_sign_negative() { !0 } else { 1 << 63 } },
        |w| Self::from_bits(w ^ if w >> 63 == 0 { !0 } else { 1 << 63 });
}

/// `len` items to convert, in rows of `row_len`. The first is at `position` in its row.
#[derive(Clone, Copy)]
pub struct Conversion {
    pub target: *mut u8,
    pub source: *const u8,
    pub len: usize,
    pub position: usize,
    pub row_len: usize,
}

impl Conversion {
    /// # Safety
    /// The source has `len` of `X`, and the target has room for as many of `Y` elsewhere.
    #[inline(always)]
    unsafe fn each<X, Y>(self, indices: std::ops::Range<usize>, convert: impl Fn(X, usize) -> Y) {
        for index in indices {
            // SAFETY: the caller promises these elements.
            unsafe {
                self.target
                    .cast::<Y>()
                    .add(index)
                    .write(convert(self.source.cast::<X>().add(index).read(), index))
            };
        }
    }
}

/// From elements to words, with or without their indices.
pub struct Encode<T, const INDEXED: bool>(PhantomData<T>);

impl<T: Key, const INDEXED: bool> Routine for Encode<T, INDEXED> {
    type Arguments = Conversion;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(conversion: Conversion) {
        let (Conversion { len, mut position, row_len, .. }, mut done) = (conversion, 0);
        // SAFETY: the caller's promise is the function's.
        unsafe {
            if !INDEXED {
                return conversion.each(0..len, |x: T, _| x.word());
            }
            while done < len {
                let end = len.min(done + row_len - position);
                conversion
                    .each(done..end, |x: T, index| x.indexed((position + index - done) as u32));
                (done, position) = (end, 0);
            }
        }
    }
}

/// From words to their indices, or to their elements.
pub struct Decode<T, const INDEXED: bool>(PhantomData<T>);

impl<T: Key, const INDEXED: bool> Routine for Decode<T, INDEXED> {
    type Arguments = Conversion;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(conversion: Conversion) {
        // SAFETY: the caller's promise is the function's.
        unsafe {
            if INDEXED {
                conversion.each(0..conversion.len, |word, _| T::position(word));
            } else {
                conversion.each(0..conversion.len, |word, _| T::from_word(word));
            }
        }
    }
}
