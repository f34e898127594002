//! Vectors of 8-byte words, which is what the packed SAD instructions sum over.

/// The bytes in a word.
pub const WORD: usize = 8;

/// A SIMD vector of 8-byte words. All methods must be `#[inline(always)]`. They are safe if the
/// processor has the vector's instruction set, and pointers are valid for the bytes that they
/// touch. Alignment is not required.
pub trait Words: Copy {
    const LANES: usize = size_of::<Self>() / WORD;

    unsafe fn splat(word: u64) -> Self;
    /// The words that start at each of the first `LANES` bytes. It may read sixteen.
    unsafe fn sliding(bytes: *const u8) -> Self;
    unsafe fn masked(self, mask: Self) -> Self;
    /// Adds to each lane the absolute differences of its eight pairs of bytes.
    unsafe fn plus_differences(self, left: Self, right: Self) -> Self;
    /// Stores the low half of each lane.
    unsafe fn store_narrow(self, target: *mut u32);
}

#[cfg(not(target_arch = "x86_64"))]
pub use {Portable as Medium, Portable as Narrow, Portable as Wide};

#[cfg(target_arch = "x86_64")]
pub use std::arch::x86_64::{__m128i as Narrow, __m256i as Medium, __m512i as Wide};

/// For processors whose compiler must find the instruction itself.
#[cfg(any(test, not(target_arch = "x86_64")))]
#[derive(Clone, Copy)]
pub struct Portable([u64; 2]);

#[cfg(any(test, not(target_arch = "x86_64")))]
impl Words for Portable {
    #[inline(always)]
    unsafe fn splat(word: u64) -> Self {
        Self([word; 2])
    }
    #[inline(always)]
    unsafe fn sliding(bytes: *const u8) -> Self {
        // SAFETY: the caller promises sixteen bytes.
        Self([0, 1].map(|lane| unsafe { bytes.add(lane).cast::<u64>().read_unaligned() }))
    }
    #[inline(always)]
    unsafe fn masked(self, mask: Self) -> Self {
        Self([0, 1].map(|lane| self.0[lane] & mask.0[lane]))
    }
    #[inline(always)]
    unsafe fn plus_differences(self, left: Self, right: Self) -> Self {
        Self([0, 1].map(|lane| {
            let pairs = left.0[lane].to_ne_bytes().into_iter().zip(right.0[lane].to_ne_bytes());
            self.0[lane] + u64::from(pairs.map(|(a, b)| u32::from(a.abs_diff(b))).sum::<u32>())
        }))
    }
    #[inline(always)]
    unsafe fn store_narrow(self, target: *mut u32) {
        // SAFETY: the caller promises room for both lanes.
        unsafe { target.cast::<[u32; 2]>().write_unaligned(self.0.map(|sum| sum as u32)) }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{WORD, Words};

    /// The shuffle that makes sliding words of sixteen bytes.
    const SLIDE: [u8; 64] = {
        let (mut indices, mut byte) = ([0; 64], 0);
        while byte < 64 {
            indices[byte] = (byte / WORD + byte % WORD) as u8;
            byte += 1;
        }
        indices
    };

    macro_rules! words {
        ($(
            $vector:ident: $splat:ident $and:ident $add:ident $sad:ident,
            |$bytes:ident| $sliding:expr, |$sums:ident, $target:ident| $store:expr;
        )+) => {$(
            impl Words for $vector {
                words!(@ splat(word: u64) -> Self = $splat(word as i64));
                words!(@ sliding($bytes: *const u8) -> Self = $sliding);
                words!(@ masked(self: Self, mask: Self) -> Self = $and(self, mask));
                words!(@ plus_differences(self: Self, left: Self, right: Self) -> Self = $add(self, $sad(left, right)));
                words!(@ store_narrow(self: Self, $target: *mut u32) -> () = { let $sums = self; $store });
            }
        )+};
        (@ $method:ident($($operand:ident: $type:ty),+) -> $result:ty = $body:expr) => {
            #[inline(always)]
            unsafe fn $method($($operand: $type),+) -> $result {
                // SAFETY: the caller promises the instruction set, and the memory.
                unsafe { $body }
            }
        };
    }

    words! {
        __m128i: _mm_set1_epi64x _mm_and_si128 _mm_add_epi64 _mm_sad_epu8,
        |bytes| _mm_unpacklo_epi64(_mm_loadl_epi64(bytes.cast()), _mm_loadl_epi64(bytes.add(1).cast())),
        |sums, target| _mm_storel_epi64(target.cast(), _mm_shuffle_epi32::<0b1000>(sums));

        __m256i: _mm256_set1_epi64x _mm256_and_si256 _mm256_add_epi64 _mm256_sad_epu8,
        |bytes| _mm256_shuffle_epi8(
            _mm256_broadcastsi128_si256(_mm_loadu_si128(bytes.cast())),
            _mm256_loadu_si256(SLIDE.as_ptr().cast()),
        ),
        |sums, target| {
            let low_halves = _mm256_permutevar8x32_epi32(sums, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
            _mm_storeu_si128(target.cast(), _mm256_castsi256_si128(low_halves))
        };

        __m512i: _mm512_set1_epi64 _mm512_and_si512 _mm512_add_epi64 _mm512_sad_epu8,
        |bytes| _mm512_shuffle_epi8(
            _mm512_broadcast_i32x4(_mm_loadu_si128(bytes.cast())),
            _mm512_loadu_si512(SLIDE.as_ptr().cast()),
        ),
        |sums, target| _mm256_storeu_si256(target.cast(), _mm512_cvtepi64_epi32(sums));
    }
}

#[cfg(test)]
mod tests {
    use super::{Narrow, Portable, Words};

    #[test]
    fn portable_words_match_the_processors() {
        fn sums<V: Words>() -> [u32; 2] {
            let (bytes, mut sums): ([u8; 16], _) =
                (std::array::from_fn(|i| (i * 77) as u8), [0; 2]);
            // SAFETY: both vectors have two lanes, and need no more than the baseline.
            unsafe {
                let counted = V::sliding(bytes.as_ptr()).masked(V::splat(0xffff_00ff_ffff_ff00));
                let total = V::splat(5).plus_differences(counted, V::splat(0x8001_00fe_4080_c000));
                total.store_narrow(sums.as_mut_ptr());
            }
            sums
        }
        assert_eq!(sums::<Portable>(), sums::<Narrow>());
    }
}
