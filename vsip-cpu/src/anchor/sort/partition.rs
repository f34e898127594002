//! Copies words so that those below a pivot come first.

use super::keys::Word;
use crate::level::Level;

/// Takes a target, a source, a length and a pivot, and gives the number of words below the pivot.
///
/// Its safety condition is that both sides have that length, and do not overlap.
pub type Partition<W> = unsafe fn(*mut W, *const W, usize, W) -> usize;

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn for_level<W: Word>(level: Level) -> Partition<W> {
    #[cfg(target_arch = "x86_64")]
    if size_of::<W>() <= size_of::<u64>() && level.has_avx512() {
        return avx512::by_vectors;
    }
    one_by_one
}

unsafe fn one_by_one<W: Word>(target: *mut W, source: *const W, len: usize, pivot: W) -> usize {
    let mut below = 0;
    for done in 0..len {
        // SAFETY: both ends of the gap between the two sides are in the target. Writing to both saves
        // a branch.
        unsafe {
            let word = *source.add(done);
            target.add(below).write(word);
            target.add(below + (len - 1 - done)).write(word);
            below += usize::from(word < pivot);
        }
    }
    below
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;
    use std::mem::transmute_copy;

    use super::Word;
    use crate::LINE;

    /// For words of 4 or 8 bytes.
    #[target_feature(enable = "avx512f,popcnt")]
    pub unsafe fn by_vectors<W: Word>(
        target: *mut W,
        source: *const W,
        len: usize,
        pivot: W,
    ) -> usize {
        let lanes = LINE / size_of::<W>();
        // SAFETY: the gap is as long as what is still to be read.
        unsafe {
            let (mut gap, whole) = ([target, target.add(len)], len - len % lanes);
            split(&mut gap, source.add(whole), len - whole, pivot);
            for done in (0..whole).step_by(lanes) {
                split(&mut gap, source.add(done), lanes, pivot);
            }
            gap[0].offset_from_unsigned(target)
        }
    }

    /// Moves up to a vector of words to the two ends of a gap that has room for them.
    #[inline(always)]
    unsafe fn split<W: Word>(
        [front, back]: &mut [*mut W; 2],
        source: *const W,
        len: usize,
        pivot: W,
    ) {
        let first = |words: usize| ((1_u32 << (words * size_of::<W>() / 4)) - 1) as u16;
        // SAFETY: the caller has AVX-512, and the masks keep to `len` words.
        unsafe {
            let words = _mm512_maskz_loadu_epi32(first(len), source.cast());
            let present = ((1_u32 << len) - 1) as u16;
            let (below, low, high) = if size_of::<W>() == 4 {
                let below = _mm512_mask_cmplt_epu32_mask(
                    present,
                    words,
                    _mm512_set1_epi32(transmute_copy(&pivot)),
                );
                let low = _mm512_mask_compress_epi32(words, below, words);
                (below.count_ones(), low, _mm512_mask_compress_epi32(words, !below, words))
            } else {
                let below = _mm512_mask_cmplt_epu64_mask(
                    present as u8,
                    words,
                    _mm512_set1_epi64(transmute_copy(&pivot)),
                );
                let low = _mm512_mask_compress_epi64(words, below, words);
                (below.count_ones(), low, _mm512_mask_compress_epi64(words, !below, words))
            };
            let (below, above) = (below as usize, len - below as usize);
            _mm512_mask_storeu_epi32(front.cast(), first(len), low);
            (*front, *back) = (front.add(below), back.sub(above));
            _mm512_mask_storeu_epi32(back.cast(), first(above), high);
        }
    }
}
