//! Blocked transposition for the loads and stores of primitives, which visit elements in a fixed
//! order and so cannot work tile by tile.
//!
//! A *panel* is a buffer of several lines. A load transposes those lines into it at once, and
//! serves the following strips from there. A store collects strips in it, and transposes them
//! together.

use super::{Mover, Strip, Tile, Walk};
use crate::LINE;

/// The size limit of a panel. With long lines it exceeds the L2 cache, but that costs less than the
/// short reads of a panel with fewer lines.
const MAX_BYTES: usize = 8 << 20;

/// The longest contiguous read from the buffer. A longer one would not use its page any better.
const DEPTH_BYTES: usize = 256;

const HAS_LINES: &str = "a walk with a panel has several lines";

/// The shape of a panel.
pub struct Panel {
    mover: Mover,
    rows: usize,
    columns: usize,
    /// Elements from one row to the next.
    pitch: usize,
}

/// The part of the walk that a load's panel holds, kept in the first line of its memory.
#[derive(Clone, Copy)]
struct Held {
    first_line: usize,
    first_position: usize,
    rows: usize,
    columns: usize,
}

/// The range of flat indices that a store's panel holds, and the lines that it has room for. All
/// zeros means empty, as for [`Held`].
#[derive(Clone, Copy)]
struct Collected {
    start: usize,
    end: usize,
    first_line: usize,
    rows: usize,
}

impl Panel {
    /// A panel of at most `width` columns, if the walk is transposed and enough of its lines fit.
    pub fn new(walk: &Walk, width: usize, mover: Mover) -> Option<Self> {
        let [row_stride, stride] = walk.line_strides()?;
        let size = mover.size();
        let columns = width.min(walk.line_len());
        // An odd number of cache lines spreads a column over the sets of the cache.
        let pitch = ((columns * size).div_ceil(LINE) | 1) * LINE / size;
        let deepest = (MAX_BYTES / (columns * size)).clamp(1, DEPTH_BYTES / size);
        // A power of two takes whole cache lines, and whole squares of a tile.
        let rows = (1 << deepest.ilog2()).min(walk.lines_left(0));
        (is_transposed(row_stride, stride, size) && rows >= 4).then_some(Self {
            mover,
            rows,
            columns,
            pitch,
        })
    }

    /// The memory that it needs, a multiple of the cache line.
    pub fn bytes(&self) -> usize {
        LINE + self.rows * self.pitch * self.mover.size()
    }

    /// Marks a panel's memory as holding nothing.
    ///
    /// # Safety
    /// `memory` has the panel's bytes, and is aligned to a cache line.
    pub unsafe fn clear(memory: *mut u8) {
        // SAFETY: the first line is for the record.
        unsafe { memory.write_bytes(0, LINE) }
    }

    /// Gives the address of the strip's elements: in the panel if they lie side by side there, or
    /// else `target`, which it fills.
    ///
    /// # Safety
    /// As for [`Mover::load`], with a strip that is not a tile. `memory` has been cleared, and used
    /// since only with this buffer and the walk that the panel was made for.
    pub unsafe fn load(
        &self,
        memory: *mut u8,
        target: *mut u8,
        buffer: *const u8,
        walk: &Walk,
        strip: Strip,
    ) -> *mut u8 {
        let (mover, mut done) = (&self.mover, 0);
        // SAFETY: only what the record lists is read from the panel, and only the strip is written.
        unsafe {
            let (held, elements) = (&mut *memory.cast::<Held>(), memory.add(LINE));
            while done < strip.columns {
                let (line, position) = walk.locate(strip.start + done);
                if line.wrapping_sub(held.first_line) >= held.rows
                    || position.wrapping_sub(held.first_position) >= held.columns
                {
                    *held = self.refill(elements, buffer, walk, line, position);
                }
                let (row, column) = (line - held.first_line, position - held.first_position);
                let source = mover.offset(elements, (row * self.pitch + column) as isize);
                let len = (held.columns - column).min(strip.columns - done);
                if len == strip.columns {
                    return source;
                }
                mover.pack(mover.offset(target, done as isize), source, 1, len);
                done += len;
            }
        }
        target
    }

    /// Takes a strip, which reaches the buffer by the next [`flush`](Self::flush).
    ///
    /// # Safety
    /// As for [`Mover::store`] and [`load`](Self::load). The panel is as wide as the walk's lines.
    pub unsafe fn store(
        &self,
        memory: *mut u8,
        source: *const u8,
        buffer: *mut u8,
        walk: &Walk,
        strip: Strip,
    ) {
        let (mover, held, mut done) = (&self.mover, memory.cast::<Collected>(), 0);
        // SAFETY: each piece is part of the strip, and of a line that the panel has room for.
        unsafe {
            while done < strip.columns {
                let start = strip.start + done;
                let (line, position) = walk.locate(start);
                if start != (*held).end || line - (*held).first_line >= (*held).rows {
                    self.flush(memory, buffer, walk);
                    let rows = self.rows.min(walk.lines_left(line));
                    *held = Collected { start, end: start, first_line: line, rows };
                }
                let len = (self.columns - position).min(strip.columns - done);
                let offset = (line - (*held).first_line) * self.pitch + position;
                let target = mover.offset(memory.add(LINE), offset as isize);
                mover.pack(target, mover.offset(source, done as isize), 1, len);
                (*held).end += len;
                done += len;
            }
        }
    }

    /// Writes what has been stored to the buffer.
    ///
    /// # Safety
    /// As for [`store`](Self::store).
    pub unsafe fn flush(&self, memory: *mut u8, buffer: *mut u8, walk: &Walk) {
        // SAFETY: each rectangle is whole lines or part of one, among those that the record lists.
        unsafe {
            let held = &mut *memory.cast::<Collected>();
            while held.start < held.end {
                let ((line, position), left) = (walk.locate(held.start), held.end - held.start);
                let columns = left.min(self.columns - position);
                let rows = if position == 0 { left / columns } else { 1 };
                let offset = (line - held.first_line) * self.pitch + position;
                self.mover.copy_tile(Tile {
                    target: self.mover.offset(buffer, walk.offset_at(line, position)),
                    target_strides: walk.line_strides().expect(HAS_LINES),
                    source: self.mover.offset(memory.add(LINE), offset as isize),
                    source_strides: [self.pitch as isize, 1],
                    rows,
                    columns,
                });
                held.start += rows * columns;
            }
        }
    }

    unsafe fn refill(
        &self,
        target: *mut u8,
        buffer: *const u8,
        walk: &Walk,
        first_line: usize,
        position: usize,
    ) -> Held {
        let first_position = position - position % self.columns;
        let rows = self.rows.min(walk.lines_left(first_line));
        let columns = self.columns.min(walk.line_len() - first_position);
        let source = self.mover.offset(buffer, walk.offset_at(first_line, first_position));
        let source_strides = walk.line_strides().expect(HAS_LINES);
        let target_strides = [self.pitch as isize, 1];
        let tile = Tile { target, target_strides, source, source_strides, rows, columns };
        // SAFETY: the rectangle is part of the walk, and no larger than the panel.
        unsafe { self.mover.copy_tile(tile) };
        Held { first_line, first_position, rows, columns }
    }
}

/// Whether elements of `size` bytes share cache lines down a column, but hardly along a row.
pub fn is_transposed(row_stride: isize, column_stride: isize, size: usize) -> bool {
    (1..LINE / 2).contains(&(row_stride.unsigned_abs() * size))
        && column_stride.unsigned_abs() * size >= LINE / 2
}
