//! Moves between the lanes of SIMD vectors.

/// A *block* is 16 bytes of a vector. Shuffles within blocks, or of whole blocks, are quicker than others.
const BLOCK: usize = 16;

/// The lanes of `T` in a block of `V`.
pub const fn block_lanes<T, V>() -> usize {
    (if size_of::<V>() < BLOCK { size_of::<V>() } else { BLOCK }) / size_of::<T>()
}

/// Which pair of two vectors [`deinterleave_in_blocks`](Shuffle::deinterleave_in_blocks) puts in `lane`.
#[inline(always)]
pub const fn pair_in_lane<T>(lanes: usize, lane: usize) -> usize {
    let half = BLOCK / size_of::<T>() / 2;
    if lanes <= 2 * half {
        return lane;
    }
    lane / half % 2 * (lanes / 2) + lane / (2 * half) * half + lane % half
}

/// All methods must be `#[inline(always)]`. Their safety condition is that the processor has the
/// vector's instruction set.
pub trait Shuffle: Copy {
    /// The lanes of the two in turn.
    unsafe fn interleave(pair: [Self; 2]) -> [Self; 2];
    /// Likewise for each block, as if it were a vector.
    unsafe fn interleave_in_blocks(pair: [Self; 2]) -> [Self; 2];
    /// Undoes that.
    unsafe fn deinterleave_in_blocks(pair: [Self; 2]) -> [Self; 2];
    /// The even blocks of the two, and their odd blocks.
    unsafe fn deinterleave_blocks(pair: [Self; 2]) -> [Self; 2];
    /// The second half of the first, and then the first half of the second.
    unsafe fn middle(pair: [Self; 2]) -> Self;
    unsafe fn reversed(self) -> Self;
}

/// An array is one block.
impl<T: Copy, const N: usize> Shuffle for [T; N] {
    #[inline(always)]
    unsafe fn interleave(pair: [Self; 2]) -> [Self; 2] {
        [0, N].map(|first| std::array::from_fn(|k| pair[(first + k) % 2][(first + k) / 2]))
    }
    #[inline(always)]
    unsafe fn interleave_in_blocks(pair: [Self; 2]) -> [Self; 2] {
        // SAFETY: arrays need no instruction set.
        unsafe { Self::interleave(pair) }
    }
    #[inline(always)]
    unsafe fn deinterleave_in_blocks(pair: [Self; 2]) -> [Self; 2] {
        [0, 1].map(|first| std::array::from_fn(|k| pair.as_flattened()[first + 2 * k]))
    }
    #[inline(always)]
    unsafe fn deinterleave_blocks(pair: [Self; 2]) -> [Self; 2] {
        pair
    }
    #[inline(always)]
    unsafe fn middle(pair: [Self; 2]) -> Self {
        std::array::from_fn(|k| pair.as_flattened()[N / 2 + k])
    }
    #[inline(always)]
    unsafe fn reversed(self) -> Self {
        std::array::from_fn(|k| self[N - 1 - k])
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::Shuffle;

    /// A method that is one instruction for each result.
    macro_rules! pairwise {
        ($method:ident, $first:expr, $second:expr) => {
            #[inline(always)]
            unsafe fn $method([a, b]: [Self; 2]) -> [Self; 2] {
                // SAFETY: the caller promises the instruction set.
                unsafe { [$first(a, b), $second(a, b)] }
            }
        };
    }

    /// AVX2 shuffles within each half of a vector, and exchanges halves separately.
    macro_rules! avx2 {
        ($vector:ident: $halves:ident $low:ident $high:ident, $evens:expr, $odds:expr, $reverse:expr) => {
            impl Shuffle for $vector {
                #[inline(always)]
                unsafe fn interleave(pair: [Self; 2]) -> [Self; 2] {
                    // SAFETY: the caller promises the instruction set.
                    unsafe { Self::deinterleave_blocks(Self::interleave_in_blocks(pair)) }
                }
                pairwise!(interleave_in_blocks, $low, $high);
                pairwise!(deinterleave_in_blocks, $evens, $odds);
                pairwise!(deinterleave_blocks, $halves::<0x20>, $halves::<0x31>);
                #[inline(always)]
                unsafe fn middle([a, b]: [Self; 2]) -> Self {
                    // SAFETY: as above.
                    unsafe { $halves::<0x21>(a, b) }
                }
                #[inline(always)]
                unsafe fn reversed(self) -> Self {
                    // SAFETY: as above.
                    unsafe { $reverse($halves::<0x01>(self, self)) }
                }
            }
        };
    }

    avx2!(__m256: _mm256_permute2f128_ps _mm256_unpacklo_ps _mm256_unpackhi_ps,
        _mm256_shuffle_ps::<0x88>, _mm256_shuffle_ps::<0xDD>, _mm256_permute_ps::<0x1B>);
    avx2!(__m256d: _mm256_permute2f128_pd _mm256_unpacklo_pd _mm256_unpackhi_pd,
        _mm256_unpacklo_pd, _mm256_unpackhi_pd, _mm256_permute_pd::<0x5>);

    /// AVX-512 picks each lane from two vectors, by a table of indices.
    macro_rules! avx512 {
        ($vector:ident, $table:ty, $lanes:literal, $pick:ident $blocks:ident $low:ident $high:ident, $evens:expr, $odds:expr) => {
            impl Shuffle for $vector {
                #[inline(always)]
                unsafe fn interleave([a, b]: [Self; 2]) -> [Self; 2] {
                    [
                        avx512!(@ $pick(a, b), $table, |k| k % 2 * $lanes + k / 2),
                        avx512!(@ $pick(a, b), $table, |k| k % 2 * $lanes + ($lanes + k) / 2),
                    ]
                }
                pairwise!(interleave_in_blocks, $low, $high);
                pairwise!(deinterleave_in_blocks, $evens, $odds);
                pairwise!(deinterleave_blocks, $blocks::<0x88>, $blocks::<0xDD>);
                #[inline(always)]
                unsafe fn middle([a, b]: [Self; 2]) -> Self {
                    // SAFETY: the caller promises the instruction set.
                    unsafe { $blocks::<0x4E>(a, b) }
                }
                #[inline(always)]
                unsafe fn reversed(self) -> Self {
                    avx512!(@ $pick(self, self), $table, |k| $lanes - 1 - k)
                }
            }
        };
        (@ $pick:ident($a:expr, $b:expr), $table:ty, |$k:ident| $source:expr) => {{
            const TABLE: $table = {
                let (mut table, mut $k): ($table, usize) = ([0; _], 0);
                while $k < table.len() {
                    table[$k] = $source as _;
                    $k += 1;
                }
                table
            };
            // SAFETY: the caller promises the instruction set, and any bits are a vector of integers.
            unsafe { $pick($a, transmute::<$table, __m512i>(TABLE), $b) }
        }};
    }

    avx512!(__m512, [u32; 16], 16, _mm512_permutex2var_ps _mm512_shuffle_f32x4 _mm512_unpacklo_ps _mm512_unpackhi_ps,
        _mm512_shuffle_ps::<0x88>, _mm512_shuffle_ps::<0xDD>);
    avx512!(__m512d, [u64; 8], 8, _mm512_permutex2var_pd _mm512_shuffle_f64x2 _mm512_unpacklo_pd _mm512_unpackhi_pd,
        _mm512_unpacklo_pd, _mm512_unpackhi_pd);
}
