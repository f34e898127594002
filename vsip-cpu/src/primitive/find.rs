//! The indices of a mask's true elements, by reduce-then-scan. The carry between pieces is the
//! number found so far.

use std::ops::Range;
use std::{fmt, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::Find;
use vsip_core::{DType, Result};

use super::Listed;
use super::reduce_then_scan::{self, Decomposition, Records, ReduceThenScan};
use super::stages::Stages;
use crate::level::{Compiled, Level, Routine};
use crate::scratch::Scratch;

const PIECE: usize = 1 << 16;

/// The most elements that are searched at once, and the fewest indices that are worth writing out.
const CHUNK: usize = 1024;

/// The elements whose bits fill a word. Listing them may write this many indices.
const BLOCK: usize = 64;

/// Up to this many true elements in a block are found one by one.
const FEW: usize = 4;

pub fn compile(find: &Find, prologue: &Stage, epilogue: &Stage, level: Level) -> Box<dyn Listed> {
    let stages =
        Stages::new((prologue, DType::Bool), (epilogue, DType::U64), level).read_in_order();
    Box::new(Search { find: *find, stages, list: level.compile::<List>() })
}

struct Search {
    find: Find,
    stages: Stages,
    list: Compiled<Chunk>,
}

impl Search {
    fn elements(&self, pieces: Range<usize>) -> Range<usize> {
        pieces.start * PIECE..self.find.len.min(pieces.end * PIECE)
    }
}

impl ReduceThenScan for Search {
    fn decomposition(&self) -> Decomposition {
        let Find { len, count } = self.find;
        let pieces = len.div_ceil(PIECE);
        let piece_work =
            PIECE * self.stages.prologue.work / 4 + count / pieces * 2 * self.stages.epilogue.work;
        Decomposition { lines: 1, pieces, piece_work, record_bytes: size_of::<usize>() }
    }

    unsafe fn summarise(&self, arguments: &Arguments<'_>, pieces: Range<usize>, records: Records) {
        // SAFETY: the strips are of `bool`, and a record holds a count.
        unsafe {
            let mut runner = self.stages.open(arguments);
            for piece in pieces {
                let (elements, mut count) = (self.elements(piece..piece + 1), 0);
                runner.scan(elements.start, elements.len(), |mask, _, len| {
                    count += count_true(slice::from_raw_parts(mask, len));
                });
                records.of::<usize>(piece).write(count);
            }
        }
    }

    unsafe fn join(&self, _: &Arguments<'_>, pieces: Range<usize>, records: Records) {
        let mut before = 0;
        for piece in pieces {
            // SAFETY: each record holds a count.
            before += unsafe { records.of::<usize>(piece).replace(before) };
        }
    }

    unsafe fn finish(
        &self,
        arguments: &Arguments<'_>,
        pieces: Range<usize>,
        records: Option<Records>,
    ) {
        let memory = Scratch::new((2 * CHUNK + BLOCK) * size_of::<usize>() + CHUNK);
        let (spare, indices) = (memory.at(0), memory.at(CHUNK).cast::<usize>());
        // SAFETY: fewer than a chunk of indices are pending before each chunk, and the counts of
        // the pieces before say where these belong.
        unsafe {
            let mut runner = self.stages.open(arguments);
            let mut written = records.map_or(0, |records| *records.of::<usize>(pieces.start));
            let (elements, mut pending) = (self.elements(pieces), 0);
            for start in elements.clone().step_by(CHUNK) {
                let len = CHUNK.min(elements.end - start);
                let mask = runner.view(start, len, spare);
                (self.list)(&Chunk { mask, start, len, indices, count: &raw mut pending });
                if pending >= CHUNK || start + len == elements.end {
                    assert!(written + pending <= self.find.count, "a mask was miscounted");
                    runner.write(written, pending, indices.cast());
                    (written, pending) = (written + pending, 0);
                }
            }
        }
    }
}

impl Launcher for Search {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        // SAFETY: the caller's promise is the function's.
        unsafe { reduce_then_scan::launch(self, arguments) }
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("find the true elements"))
    }
}

fn count_true(mask: &[u8]) -> usize {
    // Sums that fit a byte fill the most lanes.
    let (runs, rest) = mask.as_chunks::<128>();
    let count = |run: &[u8]| usize::from(run.iter().fold(0, |sum: u8, &x| sum.wrapping_add(x)));
    runs.iter().map(|run| count(run)).sum::<usize>() + count(rest)
}

/// `len` elements of a mask from flat index `start`. Their indices are appended after the `count`
/// already found. The list has room for one block more than will be found.
#[derive(Clone, Copy)]
struct Chunk {
    mask: *const u8,
    start: usize,
    len: usize,
    indices: *mut usize,
    count: *mut usize,
}

/// The positions of the set bits of each byte.
static SET_BITS: [[u8; 8]; 256] = {
    let (mut table, mut entry) = ([[0; 8]; 256], 0);
    while entry < 256 * 8 {
        let (byte, bit) = (entry / 8, entry % 8);
        table[byte][(byte as u32 & ((1 << bit) - 1)).count_ones() as usize] = bit as u8;
        entry += 1;
    }
    table
};

struct List;

impl List {
    /// Writes the indices of a block's true elements, followed by unspecified values, and returns
    /// their number. Writing extra values avoids branches that a random mask would make
    /// unpredictable.
    #[inline(always)]
    unsafe fn block(block: &[u8; BLOCK], start: usize, indices: *mut usize) -> usize {
        let mut bits = Self::bits(block);
        let count = bits.count_ones() as usize;
        // SAFETY: no more indices are written than the block has elements.
        unsafe {
            if count > FEW {
                let mut next = indices;
                for (number, byte) in bits.to_le_bytes().into_iter().enumerate() {
                    let set = SET_BITS[usize::from(byte)];
                    next.cast::<[usize; 8]>()
                        .write(set.map(|bit| start + 8 * number + usize::from(bit)));
                    next = next.add(byte.count_ones() as usize);
                }
            } else if count > 0 {
                for number in 0..FEW {
                    indices.add(number).write(start + bits.trailing_zeros() as usize);
                    bits &= bits.wrapping_sub(1);
                }
            }
        }
        count
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn bits(block: &[u8; BLOCK]) -> u64 {
        use std::arch::x86_64::{_mm_loadu_si128, _mm_movemask_epi8, _mm_slli_epi64};

        block.as_chunks::<16>().0.iter().rev().fold(0, |bits, run| {
            // SAFETY: every x86-64 processor has SSE2, and the run fills a vector.
            let own = unsafe {
                _mm_movemask_epi8(_mm_slli_epi64::<7>(_mm_loadu_si128(run.as_ptr().cast())))
            };
            bits << 16 | own as u64
        })
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn bits(block: &[u8; BLOCK]) -> u64 {
        // The product has the low bit of each byte in its top byte.
        let gather = |run| u64::from_le_bytes(run).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        block.as_chunks::<8>().0.iter().rev().fold(0, |bits, &run| bits << 8 | gather(run))
    }
}

impl Routine for List {
    type Arguments = Chunk;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Chunk { mask, start, len, indices, count }: Chunk) {
        // SAFETY: the mask has these elements, and the indices have room to spare.
        unsafe {
            let ((blocks, rest), mut found) =
                (slice::from_raw_parts(mask, len).as_chunks(), *count);
            for (number, block) in blocks.iter().enumerate() {
                found += Self::block(block, start + number * BLOCK, indices.add(found));
            }
            for (index, &is_true) in (start + len - rest.len()..).zip(rest) {
                indices.add(found).write(index);
                found += usize::from(is_true);
            }
            *count = found;
        }
    }
}
