//! The partition step of quicksort, which moves the words below a pivot to the front.

use super::keys::Word;
use crate::level::Level;

/// Gives the number of words below the pivot. Its safety condition is that the processor has its
/// level.
pub type Partition<W> = unsafe fn(&mut [W], W) -> usize;

#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn for_level<W: Word>(level: Level) -> Partition<W> {
    #[cfg(target_arch = "x86_64")]
    if size_of::<W>() <= size_of::<u64>() && level.has_avx512() {
        return x86::by_avx512;
    }
    #[cfg(target_arch = "x86_64")]
    if size_of::<W>() == size_of::<u32>() && level.has_avx2() {
        return x86::by_avx2;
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
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::{MaybeUninit, transmute_copy};

    use super::Word;
    use crate::LINE;

    /// The vectors that are read at once.
    const BLOCK: usize = 4;

    /// How far ahead to fetch, in bytes. The processor cannot foresee which end is read next.
    const AHEAD: isize = 4096;

    /// For words of 4 bytes.
    #[target_feature(enable = "avx2,popcnt")]
    pub fn by_avx2<W: Word>(words: &mut [W], pivot: W) -> usize {
        // SAFETY: this function has the instructions.
        unsafe { by_vectors::<W, __m256i>(words, pivot) }
    }

    /// For words of 4 or 8 bytes.
    #[target_feature(enable = "avx512f,popcnt")]
    pub fn by_avx512<W: Word>(words: &mut [W], pivot: W) -> usize {
        // SAFETY: this function has the instructions.
        unsafe { by_vectors::<W, __m512i>(words, pivot) }
    }

    /// An in-place SIMD partition. Setting some words aside opens a gap at each end, which is
    /// filled as the words next to it are read.
    ///
    /// # Safety
    /// The processor has the vector's instructions, and they suit the words.
    #[inline(always)]
    unsafe fn by_vectors<W: Word, V: Vector>(words: &mut [W], pivot: W) -> usize {
        let (lanes, len) = (size_of::<V>() / size_of::<W>(), words.len());
        let block = BLOCK * lanes;
        if len < 2 * block {
            return super::one_by_one(words, pivot);
        }
        let mut aside = MaybeUninit::<[[V; BLOCK]; 3]>::uninit();
        let (first, aside, rest) =
            (words.as_mut_ptr(), aside.as_mut_ptr().cast::<W>(), len % block);
        // SAFETY: the gaps add up to two blocks or more, so reading a block next to the smaller
        // leaves room for it in both. In the end they are one, as long as what was set aside.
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
                for byte in (0..BLOCK * size_of::<V>()).step_by(LINE) {
                    _mm_prefetch::<_MM_HINT_T0>(ahead.wrapping_byte_add(byte).cast());
                }
                for vector in source.cast::<[V; BLOCK]>().read_unaligned() {
                    vector.split(&mut ends, pivot);
                }
            }
            let whole = 2 * BLOCK + rest / lanes;
            for position in whole * lanes..2 * block + rest {
                let word = *aside.add(position);
                (*ends[0], *ends[1].sub(1)) = (word, word);
                advance(&mut ends, usize::from(word < pivot), 1);
            }
            for vector in 0..whole {
                aside.cast::<V>().add(vector).read().split(&mut ends, pivot);
            }
            ends[0].offset_from_unsigned(first)
        }
    }

    /// Moves the ends past `len` words, of which so many were `below` the pivot.
    #[inline(always)]
    fn advance<W>([front, back]: &mut [*mut W; 2], below: usize, len: usize) {
        (*front, *back) = (front.wrapping_add(below), back.wrapping_sub(len - below));
    }

    trait Vector: Copy {
        /// Puts each word after the front or before the back.
        ///
        /// # Safety
        /// As for `by_vectors`. Both ends have room for the whole vector: the same room, or rooms
        /// that are apart.
        unsafe fn split<W: Word>(self, ends: &mut [*mut W; 2], pivot: W);
    }

    /// For each set of eight lanes, the order that puts those first.
    static ORDERS: [[u8; 8]; 256] = {
        let (mut orders, mut set) = ([[0; 8]; 256], 0);
        while set < 256 {
            let (mut next, mut lane) = ([(set as u8).count_ones() as usize, 0], 0);
            while lane < 8 {
                orders[set][next[set >> lane & 1]] = lane as u8;
                next[set >> lane & 1] += 1;
                lane += 1;
            }
            set += 1;
        }
        orders
    };

    impl Vector for __m256i {
        #[inline(always)]
        unsafe fn split<W: Word>(self, ends: &mut [*mut W; 2], pivot: W) {
            // SAFETY: the caller promises the room, and words of 4 bytes.
            unsafe {
                let greater = _mm256_max_epu32(self, _mm256_set1_epi32(transmute_copy(&pivot)));
                let not_below = _mm256_castsi256_ps(_mm256_cmpeq_epi32(greater, self));
                let below = !_mm256_movemask_ps(not_below) as u8;
                let order = _mm_loadl_epi64(ORDERS[usize::from(below)].as_ptr().cast());
                let parted = _mm256_permutevar8x32_epi32(self, _mm256_cvtepu8_epi32(order));
                _mm256_storeu_si256(ends[0].cast(), parted);
                _mm256_storeu_si256(ends[1].sub(8).cast(), parted);
                advance(ends, below.count_ones() as usize, 8);
            }
        }
    }

    impl Vector for __m512i {
        #[inline(always)]
        unsafe fn split<W: Word>(self, ends: &mut [*mut W; 2], pivot: W) {
            // SAFETY: the caller promises the room, and each arm has the pivot's size.
            unsafe {
                let (below, low, high) = if size_of::<W>() == 4 {
                    let pivot = _mm512_set1_epi32(transmute_copy(&pivot));
                    let below = _mm512_cmplt_epu32_mask(self, pivot);
                    let low = _mm512_mask_compress_epi32(self, below, self);
                    (below.count_ones(), low, _mm512_mask_compress_epi32(self, !below, self))
                } else {
                    let pivot = _mm512_set1_epi64(transmute_copy(&pivot));
                    let below = _mm512_cmplt_epu64_mask(self, pivot);
                    let low = _mm512_mask_compress_epi64(self, below, self);
                    (below.count_ones(), low, _mm512_mask_compress_epi64(self, !below, self))
                };
                let (below, lanes) = (below as usize, LINE / size_of::<W>());
                _mm512_storeu_si512(ends[0].cast(), low);
                advance(ends, below, lanes);
                let above = ((1_u32 << ((lanes - below) * size_of::<W>() / 4)) - 1) as u16;
                _mm512_mask_storeu_epi32(ends[1].cast(), above, high);
            }
        }
    }
}
