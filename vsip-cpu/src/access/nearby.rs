//! Gathers whose neighbouring indices lie close together and mostly in order, as those of searches
//! and interpolation do. A vector of them is a shuffle of two loads.

use crate::level::Level;

/// Copies the elements of the source, which comes second, at some offsets to a dense target. The
/// source must have those and all between them, and the target must have room elsewhere.
pub type Nearby = unsafe fn(*mut u8, *const u8, &[i32]);

/// The routine for elements of `size` bytes, if the level has one.
pub fn nearby(size: usize, level: Level) -> Option<Nearby> {
    match size {
        #[cfg(target_arch = "x86_64")]
        4 if level.has_avx512() => Some(avx512::gather::<u32, 16>),
        #[cfg(target_arch = "x86_64")]
        8 if level.has_avx512() => Some(avx512::gather::<u64, 8>),
        _ => None,
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;

    use crate::access::copy;

    /// After a vector of scattered offsets, this many more are taken singly with no test.
    const UNTESTED: usize = 7;

    /// `N` elements fill a vector.
    #[target_feature(enable = "avx512f")]
    pub unsafe fn gather<E, const N: usize>(
        mut target: *mut u8,
        source: *const u8,
        mut offsets: &[i32],
    ) {
        while !offsets.is_empty() {
            // SAFETY: each way copies the elements at the first `len` offsets.
            unsafe {
                let len = match offsets
                    .first_chunk::<N>()
                    .and_then(|own| shuffled(source.cast::<E>(), own))
                {
                    Some(elements) => {
                        _mm512_storeu_si512(target.cast(), elements);
                        N
                    }
                    None => {
                        let scattered = &offsets[..offsets.len().min((1 + UNTESTED) * N)];
                        copy::gather::<E>(target, source, widened(scattered));
                        scattered.len()
                    }
                };
                (target, offsets) = (target.add(len * size_of::<E>()), &offsets[len..]);
            }
        }
    }

    /// A closure within `gather` would have its instruction set, and so be called for each element.
    fn widened(offsets: &[i32]) -> impl Iterator<Item = isize> {
        offsets.iter().map(|&offset| offset as isize)
    }

    /// The elements, if the first and the last are less than two vectors apart, with the rest between them.
    #[inline(always)]
    unsafe fn shuffled<E, const N: usize>(source: *const E, offsets: &[i32; N]) -> Option<__m512i> {
        let (low, span) = (offsets[0].min(offsets[N - 1]), offsets[0].abs_diff(offsets[N - 1]));
        let lanes = (u32::MAX >> (32 - N)) as u16;
        // SAFETY: the caller has AVX-512, and the masks keep to the offsets and to the elements from the
        // first to the last.
        unsafe {
            let all = _mm512_maskz_loadu_epi32(lanes, offsets.as_ptr());
            let picks = _mm512_sub_epi32(all, _mm512_set1_epi32(low));
            let outside =
                _mm512_mask_cmpgt_epu32_mask(lanes, picks, _mm512_set1_epi32(span as i32));
            if span as usize >= 2 * N || outside != 0 {
                return None;
            }
            let words = u32::MAX >> (32 - (span as usize + 1) * size_of::<E>() / 4);
            let first = source.wrapping_offset(low as isize);
            let front = _mm512_maskz_loadu_epi32(words as u16, first.cast());
            let back = _mm512_maskz_loadu_epi32((words >> 16) as u16, first.wrapping_add(N).cast());
            Some(if N == 16 {
                _mm512_permutex2var_epi32(front, picks, back)
            } else {
                let picks = _mm512_cvtepu32_epi64(_mm512_castsi512_si256(picks));
                _mm512_permutex2var_epi64(front, picks, back)
            })
        }
    }
}
