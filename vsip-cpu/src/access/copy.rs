//! Copies between a buffer in any layout and a dense strip.

use std::marker::PhantomData;
use std::ptr;

use super::match_size;
use super::squares::{BySquares, by_squares};
use super::tile::Tile;
use super::walk::{Run, Spacing, Strip, Walk};
use crate::level::{Compiled, Level, Routine};

/// Copy routines for elements of one size.
#[derive(Clone, Copy)]
pub struct Mover {
    size: usize,
    pack: Compiled<Packing>,
    by_squares: Option<BySquares>,
}

/// A copy of `len` elements, `stride` apart at the source, to a contiguous target.
#[derive(Clone, Copy)]
struct Packing {
    target: *mut u8,
    source: *const u8,
    stride: isize,
    len: usize,
}

impl Mover {
    pub fn new(size: usize, level: Level) -> Self {
        let pack = match_size!(size, E => level.compile::<Pack<E>>());
        Self { size, pack, by_squares: by_squares(size, level) }
    }

    /// Bytes per element.
    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// The address `elements` away from `base`.
    #[inline]
    pub fn offset(&self, base: *const u8, elements: isize) -> *mut u8 {
        base.wrapping_offset(elements * self.size as isize).cast_mut()
    }

    /// Copies `len` elements that are `stride` apart to a contiguous target.
    ///
    /// # Safety
    /// The source has those elements, and the target has room for them elsewhere.
    #[inline]
    pub unsafe fn pack(&self, target: *mut u8, source: *const u8, stride: isize, len: usize) {
        // SAFETY: the caller's promise is the routine's.
        unsafe { (self.pack)(&Packing { target, source, stride, len }) }
    }

    /// Copies a rectangle.
    ///
    /// # Safety
    /// Both sides have all its elements, and they do not overlap.
    pub unsafe fn copy_tile(&self, tile: Tile) {
        let Tile {
            target_strides: [target_row, target_column], source_strides: [row, column], ..
        } = tile;
        // SAFETY: each way copies the whole rectangle and nothing else.
        unsafe {
            if target_column == 1 && tile.rows < 4 {
                for number in 0..tile.rows as isize {
                    let target = self.offset(tile.target, number * target_row);
                    self.pack(target, self.offset(tile.source, number * row), column, tile.columns);
                }
            } else {
                match_size!(self.size, E => tile.copy::<E>(self.by_squares));
            }
        }
    }

    /// Fills `target` with a strip of the buffer.
    ///
    /// # Safety
    /// The walk stays inside the buffer, and the target has room for the strip elsewhere.
    pub unsafe fn load(&self, target: *mut u8, buffer: *const u8, walk: &Walk, strip: Strip) {
        if let Some((offset, source_strides)) = transposed_tile(walk, strip) {
            let (source, Strip { rows, columns, .. }) = (self.offset(buffer, offset), strip);
            let target_strides = [columns as isize, 1];
            let tile = Tile { target, target_strides, source, source_strides, rows, columns };
            // SAFETY: the tile is the strip.
            return unsafe { self.copy_tile(tile) };
        }
        // SAFETY: each run is part of the strip.
        walk.for_each_run(strip, |run| unsafe { self.load_run(target, buffer, run) });
    }

    /// Reads one run of a strip from the buffer.
    ///
    /// # Safety
    /// The run stays inside the buffer, and the target has room for the strip elsewhere.
    #[inline]
    pub unsafe fn load_run(&self, target: *mut u8, buffer: *const u8, run: Run<'_>) {
        let target = self.offset(target, run.position as isize);
        let source = self.offset(buffer, run.offset);
        // SAFETY: each arm reads the run and nothing else.
        unsafe {
            match run.spacing {
                Spacing::Stride(stride) => self.pack(target, source, stride, run.len),
                Spacing::Table(offsets) => match_size!(self.size, E => {
                    gather::<E>(target, source, offsets.iter().copied());
                }),
            }
        }
    }

    /// Writes a strip to the buffer.
    ///
    /// # Safety
    /// The walk stays inside the buffer, and the source holds the strip elsewhere.
    pub unsafe fn store(&self, source: *const u8, buffer: *mut u8, walk: &Walk, strip: Strip) {
        if let Some((offset, target_strides)) = transposed_tile(walk, strip) {
            let (target, Strip { rows, columns, .. }) = (self.offset(buffer, offset), strip);
            let source_strides = [columns as isize, 1];
            let tile = Tile { target, target_strides, source, source_strides, rows, columns };
            // SAFETY: the tile is the strip.
            return unsafe { self.copy_tile(tile) };
        }
        // SAFETY: each run is part of the strip.
        walk.for_each_run(strip, |run| unsafe { self.store_run(source, buffer, run) });
    }

    /// Writes one run of a strip to the buffer.
    ///
    /// # Safety
    /// The run stays inside the buffer, and the source holds the strip elsewhere.
    #[inline]
    pub unsafe fn store_run(&self, source: *const u8, buffer: *mut u8, run: Run<'_>) {
        let source = self.offset(source, run.position as isize);
        let (target, last) = (self.offset(buffer, run.offset), run.len as isize - 1);
        // SAFETY: each arm writes the run and nothing else.
        unsafe {
            match run.spacing {
                Spacing::Stride(1) => self.pack(target, source, 1, run.len),
                Spacing::Stride(-1) => {
                    self.pack(self.offset(target, -last), self.offset(source, last), -1, run.len);
                }
                Spacing::Stride(stride) => match_size!(self.size, E => {
                    let moves = (0..run.len).map(|index| (index, index as isize * stride));
                    scatter::<E>(target, source, moves);
                }),
                Spacing::Table(offsets) => match_size!(self.size, E => {
                    scatter::<E>(target, source, offsets.iter().copied().enumerate());
                }),
            }
        }
    }
}

/// The strip as a tile, if its columns are closer to contiguous than its rows.
fn transposed_tile(walk: &Walk, strip: Strip) -> Option<(isize, [isize; 2])> {
    let is_turned = |[row, column]: [isize; 2]| (1..column.abs()).contains(&row.abs());
    walk.tile(strip).filter(|&(_, strides)| strip.columns > 1 && is_turned(strides))
}

struct Pack<E>(PhantomData<E>);

impl<E: Copy> Routine for Pack<E> {
    type Arguments = Packing;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Packing { target, source, stride, len }: Packing) {
        // SAFETY: every arm reads the `len` elements at this stride and writes as many.
        unsafe {
            // A constant stride becomes vector loads and shuffles.
            match stride {
                0 => {
                    let value = source.cast::<E>().read_unaligned();
                    for index in 0..len {
                        target.cast::<E>().add(index).write_unaligned(value);
                    }
                }
                1 => ptr::copy_nonoverlapping(source, target, len * size_of::<E>()),
                -1 => pack_evenly::<E>(target, source, -1, len),
                2 => pack_evenly::<E>(target, source, 2, len),
                3 => pack_evenly::<E>(target, source, 3, len),
                4 => pack_evenly::<E>(target, source, 4, len),
                _ => gather::<E>(target, source, (0..len as isize).map(|index| index * stride)),
            }
        }
    }
}

#[inline(always)]
unsafe fn pack_evenly<E>(target: *mut u8, source: *const u8, stride: isize, len: usize) {
    for index in 0..len {
        // SAFETY: the caller promises these elements.
        unsafe {
            let value = source.cast::<E>().offset(index as isize * stride).read_unaligned();
            target.cast::<E>().add(index).write_unaligned(value);
        }
    }
}

/// Copies the elements at `offsets` to a contiguous target. This is scalar code, because gather
/// instructions are slower than single loads on many processors.
///
/// # Safety
/// The source has those elements, and the target has room for them elsewhere.
#[inline(never)]
pub unsafe fn gather<E>(target: *mut u8, source: *const u8, offsets: impl Iterator<Item = isize>) {
    for (index, offset) in offsets.enumerate() {
        // SAFETY: the caller promises these elements. `source` itself may lie outside the buffer.
        unsafe {
            let value = source.cast::<E>().wrapping_offset(offset).read_unaligned();
            target.cast::<E>().add(index).write_unaligned(value);
        }
    }
}

/// Copies each element from its index in the source to its offset in the target.
///
/// # Safety
/// Both sides have those elements, and they do not overlap.
pub unsafe fn scatter<E>(
    target: *mut u8,
    source: *const u8,
    moves: impl Iterator<Item = (usize, isize)>,
) {
    for (index, offset) in moves {
        // SAFETY: the caller promises these elements. `target` itself may lie outside the buffer.
        unsafe {
            let value = source.cast::<E>().add(index).read_unaligned();
            target.cast::<E>().wrapping_offset(offset).write_unaligned(value);
        }
    }
}
