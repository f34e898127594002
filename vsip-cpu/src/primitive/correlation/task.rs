//! One thread's share of a correlation's launch.

use std::ops::Range;
use std::ptr;

use vsip_core::backend::Arguments;
use vsip_core::layout::Edge;
use vsip_core::primitive::Correlation;

use super::Correlator;
use super::sums::Block;
use crate::LINE;
use crate::access::Tile;
use crate::program::{Frame, Reader};

/// Correlates some of the blocks of the images in `batch`, which are numbered down each band in turn.
///
/// # Safety
/// As for `launch`; no other thread has these blocks, or the layout's memory at `memory`.
pub unsafe fn run(
    correlator: &Correlator,
    arguments: &Arguments<'_>,
    batch: Range<usize>,
    blocks: Range<usize>,
    memory: *mut u8,
) {
    let (Correlator { correlation, blocking, layout, .. }, first_block) =
        (correlator, blocks.start);
    // SAFETY: the blocks lie in the output, and each finds the ring as the one above left it.
    unsafe {
        let mut task = Task::new(correlator, arguments, memory);
        // If the sums are the final outputs and the epilogue would only copy them, they are written
        // straight to its buffer.
        let buffer = task
            .frame
            .plain_elements()
            .filter(|_| blocking.images == 1 && correlator.parts.tap == 1);
        for block in blocks {
            let (images, rows, columns) = blocking.block(correlation, batch.len(), block);
            let images = batch.start + images.start..batch.start + images.end;
            if blocking.images > 1 {
                task.interleave(&images);
            }
            let overlap = correlation.rows.taps - 1;
            let held = if block == first_block || rows.start == 0 { 0 } else { overlap };
            for row in rows.start + held..rows.end + overlap {
                task.fill_row(images.start, row, &columns);
            }
            let (height, width) = (correlation.rows.outputs, correlation.columns.outputs);
            let first = (images.start * height + rows.start) * width + columns.start;
            if let Some(buffer) = buffer.filter(|_| columns.len() * task.cell >= LINE) {
                task.sum(
                    &rows,
                    columns.len(),
                    [buffer.wrapping_add(first * task.cell); 2],
                    width * task.cell,
                );
            } else {
                task.sum(
                    &rows,
                    columns.len(),
                    layout.sums.map(|sums| task.at(sums)),
                    layout.sum_pitch,
                );
                task.store(first, [images.len(), rows.len(), columns.len()]);
            }
        }
    }
}

pub struct Task<'a> {
    correlator: &'a Correlator,
    memory: *mut u8,
    taps: *const u8,
    /// The bytes of one sample of each image in a block.
    cell: usize,
    reader: Reader<'a>,
    frame: Frame<'a>,
}

impl<'a> Task<'a> {
    /// # Safety
    /// As for [`run`].
    pub unsafe fn new(
        correlator: &'a Correlator,
        arguments: &'a Arguments<'a>,
        memory: *mut u8,
    ) -> Self {
        let Correlator { correlation, blocking, layout, prologue, epilogue, samples, .. } =
            correlator;
        let across = blocking.counts(correlation)[1];
        let reads_ahead =
            !correlator.is_phase && across == 1 && correlation.columns.len < prologue.strip_len;
        // SAFETY: the caller's promise is the functions', and the memory has the ring.
        unsafe {
            // Whole vectors are read past the end of a row.
            memory.add(layout.ring).write_bytes(0, layout.ring_rows * layout.ring_pitch);
            Self {
                correlator,
                memory,
                taps: arguments.buffers[correlation.taps] as *const u8,
                cell: blocking.images * samples.size(),
                reader: Reader::new(prologue, arguments, samples.size(), reads_ahead),
                frame: Frame::new(epilogue, arguments),
            }
        }
    }

    fn at(&self, offset: usize) -> *mut u8 {
        self.memory.wrapping_add(offset)
    }

    /// Lays these images side by side, with zeros for any that the block lacks.
    unsafe fn interleave(&mut self, images: &Range<usize>) {
        let Correlator { correlation, blocking, layout, samples, .. } = self.correlator;
        let (area, source) =
            (correlation.rows.len * correlation.columns.len, self.at(layout.packed));
        let missing = (blocking.images - images.len()) * area * samples.size();
        // SAFETY: both parts of the memory have room for a block's images.
        unsafe {
            self.reader.read(images.start * area, images.len() * area, source);
            source.add(area * self.cell - missing).write_bytes(0, missing);
            samples.copy_tile(Tile {
                target: self.at(layout.interleaved),
                target_strides: [1, blocking.images as isize],
                source,
                source_strides: [area as isize, 1],
                rows: blocking.images,
                columns: area,
            });
        }
    }

    /// Copies `len` cells, from a flat index in the block's images on.
    #[inline]
    unsafe fn read(&mut self, image: usize, start: usize, len: usize, target: *mut u8) {
        let Correlator { correlation: Correlation { rows, columns, .. }, blocking, layout, .. } =
            self.correlator;
        // SAFETY: the caller promises these cells, and room for them.
        unsafe {
            if blocking.images > 1 {
                let source = self.at(layout.interleaved + start * self.cell);
                ptr::copy_nonoverlapping(source, target, len * self.cell);
            } else {
                self.reader.read(image * rows.len * columns.len + start, len, target);
            }
        }
    }

    /// Puts into the ring what these outputs need of a row, which is counted from where the taps
    /// start.
    pub unsafe fn fill_row(&mut self, image: usize, row: usize, outputs: &Range<usize>) {
        let Correlator { correlation: Correlation { rows, columns, .. }, layout, .. } =
            self.correlator;
        let (cell, width) = (self.cell, outputs.len() + columns.taps - 1);
        let target = self.at(layout.ring + row % layout.ring_rows * layout.ring_pitch);
        let left = outputs.start as isize - columns.before as isize;
        let cell_at = |column: isize| target.wrapping_offset((column - left) * cell as isize);
        let right = left + width as isize;
        let inside = 0.clamp(left, right)..(columns.len as isize).clamp(left, right);
        // SAFETY: a row of the ring has room for `width` cells, and edges lead into the image.
        unsafe {
            let Some(row) = rows.edge.source_of(row as isize - rows.before as isize, rows.len)
            else {
                return target.write_bytes(0, width * cell);
            };
            let first = row * columns.len;
            self.read(image, first + left.max(0) as usize, inside.len(), cell_at(inside.start));
            // Where every row has the same columns, the ring's first zeros are still there.
            if columns.edge == Edge::Constant && outputs.len() == columns.outputs {
                return;
            }
            if columns.edge == Edge::Constant {
                target.write_bytes(0, (left..inside.start).len() * cell);
                return cell_at(inside.end).write_bytes(0, (inside.end..right).len() * cell);
            }
            for column in (left..inside.start).chain(inside.end..right) {
                match columns.edge.source_of(column, columns.len) {
                    None => cell_at(column).write_bytes(0, cell),
                    Some(source) if inside.contains(&(source as isize)) => {
                        ptr::copy_nonoverlapping(cell_at(source as isize), cell_at(column), cell);
                    }
                    Some(source) => self.read(image, first + source, 1, cell_at(column)),
                }
            }
        }
    }

    /// Makes the sums of these rows, `pitch` bytes apart, for each part of the taps.
    pub unsafe fn sum(
        &self,
        rows: &Range<usize>,
        columns: usize,
        sums: [*mut u8; 2],
        pitch: usize,
    ) {
        let Correlator { correlation, layout, parts, .. } = self.correlator;
        let reals = |bytes: usize| bytes / parts.real_size;
        // SAFETY: the ring has been filled for these rows, and the caller has room for their sums.
        unsafe {
            for (part, &sums) in sums[..parts.tap].iter().enumerate() {
                (self.correlator.sum)(&Block {
                    sums,
                    sum_pitch: reals(pitch),
                    rows: rows.len(),
                    width: reals(columns * self.cell),
                    ring: self.at(layout.ring),
                    ring_pitch: reals(layout.ring_pitch),
                    ring_rows: layout.ring_rows,
                    top: rows.start % layout.ring_rows,
                    cell: reals(self.cell),
                    taps: self.taps.add(part * parts.real_size),
                    tap_pitch: parts.tap,
                    tap_rows: correlation.rows.taps,
                    tap_columns: correlation.columns.taps,
                });
            }
        }
    }

    /// Runs the epilogue on the sums of a block, from flat index `first` on.
    pub unsafe fn store(&mut self, first: usize, [images, rows, columns]: [usize; 3]) {
        let Correlator { correlation, blocking, layout, samples, outputs, parts, .. } =
            self.correlator;
        let (pitch, target) = (layout.sum_pitch / samples.size(), self.at(layout.packed));
        let sums = layout.sums.map(|offset| self.at(offset).cast_const());
        // SAFETY: the sums have been made, and their outputs belong to this task.
        unsafe {
            let source = parts.outputs(sums, rows * pitch, self.at(layout.combined));
            if !blocking.has_short_rows(correlation) {
                for row in 0..rows {
                    let source = outputs.offset(source, (row * pitch) as isize);
                    self.frame.run_all(
                        first + row * correlation.columns.outputs,
                        columns,
                        source,
                        0,
                    );
                }
                return;
            }
            let (source_strides, rows, columns) = match blocking.images {
                1 => ([pitch as isize, 1], rows, columns),
                lanes => ([1, lanes as isize], images, rows * columns),
            };
            let target_strides = [columns as isize, 1];
            outputs.copy_tile(Tile {
                target,
                target_strides,
                source,
                source_strides,
                rows,
                columns,
            });
            self.frame.run_all(first, rows * columns, target, 0);
        }
    }
}
