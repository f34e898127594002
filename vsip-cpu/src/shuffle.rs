//! Moves between the lanes of SIMD vectors.

/// All methods must be `#[inline(always)]`. Their safety condition is that the processor has the
/// vector's instruction set.
pub trait Shuffle: Copy {
    /// The lanes of the two in turn.
    unsafe fn interleave(pair: [Self; 2]) -> [Self; 2];
    /// The even lanes of the two, and their odd lanes.
    unsafe fn deinterleave(pair: [Self; 2]) -> [Self; 2];
    unsafe fn reversed(self) -> Self;
}

impl<T: Copy, const N: usize> Shuffle for [T; N] {
    #[inline(always)]
    unsafe fn interleave(pair: [Self; 2]) -> [Self; 2] {
        [0, N].map(|first| std::array::from_fn(|k| pair[(first + k) % 2][(first + k) / 2]))
    }
    #[inline(always)]
    unsafe fn deinterleave(pair: [Self; 2]) -> [Self; 2] {
        [0, 1].map(|first| std::array::from_fn(|k| pair.as_flattened()[first + 2 * k]))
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

    /// AVX2 shuffles within each half of a vector, and exchanges halves separately.
    macro_rules! avx2 {
        ($vector:ident: $halves:ident $low:ident $high:ident, $evens:expr, $odds:expr, $reverse:expr) => {
            impl Shuffle for $vector {
                #[inline(always)]
                unsafe fn interleave([a, b]: [Self; 2]) -> [Self; 2] {
                    // SAFETY: the caller promises the instruction set.
                    unsafe {
                        let (low, high) = ($low(a, b), $high(a, b));
                        [$halves::<0x20>(low, high), $halves::<0x31>(low, high)]
                    }
                }
                #[inline(always)]
                unsafe fn deinterleave([a, b]: [Self; 2]) -> [Self; 2] {
                    // SAFETY: as above.
                    unsafe {
                        let (low, high) = ($halves::<0x20>(a, b), $halves::<0x31>(a, b));
                        [$evens(low, high), $odds(low, high)]
                    }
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
        ($vector:ident, $table:ty, $lanes:literal, $pick:ident) => {
            impl Shuffle for $vector {
                #[inline(always)]
                unsafe fn interleave([a, b]: [Self; 2]) -> [Self; 2] {
                    [
                        avx512!(@ $pick(a, b), $table, |k| k % 2 * $lanes + k / 2),
                        avx512!(@ $pick(a, b), $table, |k| k % 2 * $lanes + ($lanes + k) / 2),
                    ]
                }
                #[inline(always)]
                unsafe fn deinterleave([a, b]: [Self; 2]) -> [Self; 2] {
                    [
                        avx512!(@ $pick(a, b), $table, |k| 2 * k),
                        avx512!(@ $pick(a, b), $table, |k| 2 * k + 1),
                    ]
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

    avx512!(__m512, [u32; 16], 16, _mm512_permutex2var_ps);
    avx512!(__m512d, [u64; 8], 8, _mm512_permutex2var_pd);
}
