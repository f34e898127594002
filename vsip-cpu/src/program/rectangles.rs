//! Loop partitioning over the last two axes of an elementwise kernel.
//!
//! A pad, a roll or a join along the last axis has breakpoints in every row, and to find them for
//! each would cost more than it saves. But they are in the same columns for many rows. So a band of
//! rows is cut into partitions once, and each is run in tiles.

use std::ops::Range;

use vsip_core::backend::Arguments;
use vsip_core::kernel::{Source, Stage};

use super::partition::{LoopPartition, PARTITION_COST, Shortcut};
use super::{Action, Frame, PrimitiveOutputs, Program, Traversal};
use crate::access::Strip;
use crate::level::Level;

/// A smaller plane could not repay the partitions of its edges.
const MIN_PLANE: usize = 16 * PARTITION_COST;
/// In longer rows, a few breakpoints cost nothing much.
const MAX_ROW_LEN: usize = 64 * PARTITION_COST;
/// The most partitions across a band.
const MAX_PARTITIONS: usize = 32;

/// A narrower partition is run one column at a time.
const MIN_TILE_WIDTH: usize = 8;
/// A wider one is run one row at a time, which uses the buffers in place.
const MAX_TILE_WIDTH: usize = 512;

/// The partitions take turns on this many elements, which stay in the L2 cache, or on this many rows.
const BLOCK: (usize, usize) = (1 << 15, 16);

pub struct Rectangles {
    program: Program,
    /// The lengths of the last two axes.
    height: usize,
    row_len: usize,
}

impl Rectangles {
    /// `None` if the stage has no breakpoints, or too few rows to share them.
    pub fn new(stage: &Stage, level: Level) -> Option<Self> {
        let &[.., height, row_len] = &stage.shape[..] else { return None };
        let mut instructions = stage.program.instructions.iter();
        let suits = height * row_len >= MIN_PLANE
            && height >= BLOCK.1
            && row_len <= MAX_ROW_LEN
            && instructions.any(|instruction| matches!(instruction.source, Source::Index(_)));
        let traversal = Traversal::Partitions(stage.shape.len() - 2);
        let program = suits.then(|| Program::for_traversal(stage, traversal, level))?;
        program.partitioner.is_some().then_some(Self { program, height, row_len })
    }

    pub fn row_len(&self) -> usize {
        self.row_len
    }

    /// Runs `rows`, counted through all the planes. Those whose partitions are too small go to
    /// `run_flat`, as ranges of flat indices.
    ///
    /// # Safety
    /// As for [`Frame::new`]. The stage reads no primitive, and no other thread has these rows.
    pub unsafe fn run(
        &self,
        arguments: &Arguments<'_>,
        rows: Range<usize>,
        run_flat: impl Fn(Range<usize>),
    ) {
        let (mut partitions, mut row, mut skipped) = (Vec::new(), rows.start, 1);
        // SAFETY: each band lies in one plane, and in the caller's rows.
        unsafe {
            let mut frame = Frame::new(&self.program, arguments);
            while row < rows.end {
                let most = (rows.end - row).min(self.height - row % self.height);
                if let Some((count, height)) = self.find_band(&frame, row, most, &mut partitions) {
                    self.run_band(&mut frame, &partitions[..count], height);
                    (row, skipped) = (row + height, 1);
                } else {
                    // Doubling keeps the searches few where none succeeds.
                    let end = rows.end.min(row + skipped);
                    run_flat(row * self.row_len..end * self.row_len);
                    (row, skipped) = (end, 2 * skipped);
                }
            }
        }
    }

    /// Finds the partitions across `row`. Gives their number, and how many of up to `height` rows they
    /// all cover, if that repays them.
    unsafe fn find_band(
        &self,
        frame: &Frame<'_>,
        row: usize,
        mut height: usize,
        partitions: &mut Vec<LoopPartition>,
    ) -> Option<(usize, usize)> {
        let partitioner = self.program.partitioner.as_ref()?;
        let (mut start, end) = (row * self.row_len, (row + 1) * self.row_len);
        for count in 1..=MAX_PARTITIONS {
            partitions.resize_with(partitions.len().max(count), LoopPartition::default);
            let (partition, rest) =
                (&mut partitions[count - 1], Strip { start, columns: end - start, rows: height });
            // SAFETY: the frame has set the uniform values.
            unsafe { partition.renew(&self.program, partitioner, frame.slot(0), rest) }?;
            (start, height) = (partition.range.end, partition.rows);
            if count * PARTITION_COST > height * self.row_len {
                break;
            }
            if start == end {
                return Some((count, height));
            }
        }
        None
    }

    /// Whether each load and store goes evenly through all of a partition, as for a shift of whole pixels.
    fn is_one_run(&self, partition: &LoopPartition) -> bool {
        let tile = Strip { start: partition.range.start, columns: partition.range.len(), rows: 2 };
        partition.steps.iter().map(|&number| &self.program.steps[number]).all(|step| {
            let walk = match step.action {
                Action::Index { walk, .. } => walk,
                Action::Load { location, .. }
                | Action::Gather { location, .. }
                | Action::Store { location, .. } => location.walk,
                _ => return true,
            };
            let slopes = match step.shortcut {
                Some((Shortcut::Load { displacement }, _)) => {
                    partition.displacement(displacement, [0; 2]).1
                }
                _ => [0; 2],
            };
            let strides = self.program.walks[walk].corner(tile).1;
            tile.even_stride([0, 1].map(|axis| strides[axis] + slopes[axis])).is_some()
        })
    }

    unsafe fn run_band(&self, frame: &mut Frame<'_>, partitions: &[LoopPartition], height: usize) {
        let strip_len = self.program.strip_len;
        let block = (BLOCK.0 / self.row_len).clamp(BLOCK.1, strip_len);
        for top in (0..height).step_by(block) {
            let bottom = height.min(top + block);
            for partition in partitions {
                let width = partition.range.len();
                let is_cut = width < MIN_TILE_WIDTH && !self.is_one_run(partition);
                let columns = if is_cut { 1 } else { width.min(strip_len) };
                let rows = if columns > MAX_TILE_WIDTH { 1 } else { strip_len / columns };
                for row in (top..bottom).step_by(rows) {
                    for column in (0..width).step_by(columns) {
                        let strip = Strip {
                            start: partition.range.start + row * self.row_len + column,
                            columns: columns.min(width - column),
                            rows: rows.min(bottom - row),
                        };
                        let none = PrimitiveOutputs::NONE;
                        // SAFETY: the tile lies in the partition, and fits a strip.
                        unsafe { frame.execute_partition(partition, [row, column], strip, none) };
                    }
                }
            }
        }
    }
}
