//! Moves the words that are below a pivot to the front.

use super::keys::Word;
use crate::level::Level;

/// Gives the number of words below the pivot. Its safety condition is that the processor has its level.
pub type Partition<W> = unsafe fn(&mut [W], W) -> usize;

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn for_level<W: Word>(level: Level) -> Partition<W> {
    #[cfg(target_arch = "x86_64")]
    if size_of::<W>() <= size_of::<u64>() && level.has_avx512() {
        return avx512::by_vectors;
    }
    one_by_one
}

fn one_by_one<W: Word>(words: &mut [W], pivot: W) -> usize {
    let mut below = 0;
    for index in 0..words.len() {
        // Swapping every word saves an unpredictable branch.
        let is_below = words[index] < pivot;
        words.swap(below, index);
        below += usize::from(is_below);
    }
    below
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::*;
    use std::mem::{MaybeUninit, transmute_copy};

    use super::Word;
    use crate::LINE;

    /// The vectors that are read at once.
    const BLOCK: usize = 4;

    /// How far ahead to fetch, in bytes. The processor cannot foresee which end is read next.
    const AHEAD: isize = 4096;

    /// For words of 4 or 8 bytes. Setting some words aside opens a gap at each end, which is filled as
    /// the words next to it are read.
    #[target_feature(enable = "avx512f,popcnt")]
    pub fn by_vectors<W: Word>(words: &mut [W], pivot: W) -> usize {
        let (lanes, len) = (LINE / size_of::<W>(), words.len());
        let block = BLOCK * lanes;
        if len < 2 * block {
            return super::one_by_one(words, pivot);
        }
        let mut aside = MaybeUninit::<[[__m512i; BLOCK]; 3]>::uninit();
        let (first, aside, rest) =
            (words.as_mut_ptr(), aside.as_mut_ptr().cast::<W>(), len % block);
        // SAFETY: the gaps add up to two blocks or more, so reading a block next to the smaller leaves
        // room for it in both. In the end they are one, as long as what was set aside.
        unsafe {
            let (mut ends, mut unread) =
                ([first, first.add(len)], [first.add(block + rest), first.add(len - block)]);
            aside.copy_from_nonoverlapping(unread[1], block);
            aside.add(block).copy_from_nonoverlapping(first, 2 * block);
            while unread[0] < unread[1] {
                let is_front = unread[0].offset_from(ends[0]) <= ends[1].offset_from(unread[1]);
                let source = if is_front { unread[0] } else { unread[1].sub(block) };
                unread =
                    if is_front { [source.add(block), unread[1]] } else { [unread[0], source] };
                let ahead = source.wrapping_byte_offset(if is_front { AHEAD } else { -AHEAD });
                for line in 0..BLOCK {
                    _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_add(line * lanes).cast());
                }
                for vector in source.cast::<[__m512i; BLOCK]>().read_unaligned() {
                    split(&mut ends, vector, lanes, pivot);
                }
            }
            let (vectors, whole) = (aside.cast::<__m512i>(), 2 * BLOCK + rest / lanes);
            split(&mut ends, *vectors.add(whole), rest % lanes, pivot);
            for vector in 0..whole {
                split(&mut ends, *vectors.add(vector), lanes, pivot);
            }
            ends[0].offset_from_unsigned(first)
        }
    }

    /// Puts the first `len` words of a vector after the front or before the back.
    ///
    /// # Safety
    /// The processor has AVX-512, and both ends have room for the whole vector.
    #[inline(always)]
    unsafe fn split<W: Word>(
        [front, back]: &mut [*mut W; 2],
        words: __m512i,
        len: usize,
        pivot: W,
    ) {
        let first = |lanes: usize| ((1_u32 << lanes) - 1) as u16;
        // SAFETY: the caller promises the room, and each arm has the pivot's size.
        unsafe {
            let (below, low, high) = if size_of::<W>() == 4 {
                let pivot = _mm512_set1_epi32(transmute_copy(&pivot));
                let below = _mm512_mask_cmplt_epu32_mask(first(len), words, pivot);
                let low = _mm512_mask_compress_epi32(words, below, words);
                (below.count_ones(), low, _mm512_mask_compress_epi32(words, !below, words))
            } else {
                let pivot = _mm512_set1_epi64(transmute_copy(&pivot));
                let below = _mm512_mask_cmplt_epu64_mask(first(len) as u8, words, pivot);
                let low = _mm512_mask_compress_epi64(words, below, words);
                (below.count_ones(), low, _mm512_mask_compress_epi64(words, !below, words))
            };
            let (below, above) = (below as usize, len - below as usize);
            _mm512_storeu_si512(front.cast(), low);
            (*front, *back) = (front.add(below), back.sub(above));
            _mm512_mask_storeu_epi32(back.cast(), first(above * size_of::<W>() / 4), high);
        }
    }
}
