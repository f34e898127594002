//! Block searches. A task takes blocks in order, and goes through the shifts of each a tile at a
//! time.

mod tile;
mod words;

use std::fmt;
use std::ops::Range;

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Search, SearchAxis};
use vsip_core::{DType, Result};

use super::stages::Stages;
use crate::level::{Compiled, Level};
use crate::parallel;
use crate::program::{Reader, Writer};
use crate::scratch::Scratch;
use tile::{COLUMNS, ROWS, Sums, Tile, Workspace};
use words::WORD;

/// The columns of the image that are read at once, which spares a read for each row of each block.
const BAND: usize = 512;
/// The outputs that are gathered for the epilogue, unless a few rows of shifts are more.
const GATHERED: usize = 8192;

pub struct Searcher {
    search: Search,
    stages: Stages,
    sum: Compiled<Tile>,
}

impl Searcher {
    pub fn new(search: Search, prologue: &Stage, epilogue: &Stage, level: Level) -> Self {
        let stages = Stages::new((prologue, DType::U8), (epilogue, search.output_type()), level);
        Self { search, stages, sum: level.compile::<Sums>() }
    }

    /// # Safety
    /// As for `launch`, and no other thread has these blocks.
    unsafe fn run(&self, arguments: &Arguments<'_>, blocks: Range<usize>) {
        let (Self { search, stages, .. }, columns) = (self, self.search.columns);
        let each = if search.keeps_best { 1 } else { search.rows.shifts * columns.shifts };
        let band_bytes = search.rows.side * 2 * BAND;
        let (workspace, band) = (Scratch::new(size_of::<Workspace>()), Scratch::new(band_bytes));
        // SAFETY: zeros make a workspace, and the writer is given each block's outputs in turn.
        unsafe {
            workspace.at(0).write_bytes(0, size_of::<Workspace>());
            let (outputs, capacity) =
                ((1, stages.output_size), GATHERED.max(WORD * columns.shifts));
            let mut task = Task {
                searcher: self,
                arguments,
                workspace: workspace.at(0).cast(),
                band: band.at(0),
                held: (0, 0..0),
                reader: Reader::new(&stages.prologue, arguments, stages.input_size, false),
                writer: Writer::new(
                    &stages.epilogue,
                    arguments,
                    outputs,
                    capacity,
                    blocks.start * each,
                ),
                tile_rows: if search.keeps_best {
                    ROWS
                } else {
                    ROWS.min(capacity / columns.shifts)
                },
            };
            blocks.for_each(|block| task.search(block));
            task.writer.flush();
        }
    }
}

impl Launcher for Searcher {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Search { rows, columns, .. } = self.search;
        let work = (rows.shifts * columns.shifts + 16) * rows.side * columns.side / 4;
        // SAFETY: each task has its own blocks.
        parallel::for_each_range(rows.blocks * columns.blocks, work, |blocks| unsafe {
            self.run(arguments, blocks);
        });
        Ok(())
    }
}

impl fmt::Display for Searcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stages.list(f, format_args!("packed sums in tiles of {ROWS} x {COLUMNS} shifts"))
    }
}

struct Task<'a> {
    searcher: &'a Searcher,
    arguments: &'a Arguments<'a>,
    workspace: *mut Workspace,
    band: *mut u8,
    /// The first row and the columns of the image that the band holds.
    held: (usize, Range<usize>),
    reader: Reader<'a>,
    writer: Writer<'a>,
    tile_rows: usize,
}

impl Task<'_> {
    /// Loads a block into the workspace, and returns whether any sample in its words is to be left
    /// out of the sums.
    unsafe fn load_block(&mut self, top: usize, left: usize) -> bool {
        let Search { rows, columns, is_masked, .. } = self.searcher.search;
        let (height, width) = (rows.side.min(rows.len - top), columns.side.min(columns.len - left));
        // Each row of the band has its samples, and then its mask.
        let at = |y: usize, x: usize| self.band.wrapping_add(y * 2 * BAND + x);
        // SAFETY: these rows and columns are in the image, and the band has room for them.
        unsafe {
            if self.held.0 != top || left + width > self.held.1.end {
                self.held = (top, left..columns.len.min(left + BAND));
                for y in 0..height {
                    let targets = &[(at(y, 0), 1), (at(y, BAND), 1)][..1 + usize::from(is_masked)];
                    self.reader.read_each(
                        (top + y) * columns.len + left,
                        self.held.1.len(),
                        targets,
                    );
                }
            }
            let (workspace, mut counted) = (&mut *self.workspace, 0);
            workspace.samples[..rows.side].fill(Default::default());
            workspace.masks[..rows.side].fill(Default::default());
            for (y, (samples, masks)) in
                (0..height).zip(workspace.samples.iter_mut().zip(&mut workspace.masks))
            {
                let source = at(y, left - self.held.1.start);
                if !is_masked {
                    source.copy_to_nonoverlapping(samples.as_mut_ptr(), width);
                    masks[..width].fill(u8::MAX);
                    counted += width;
                    continue;
                }
                for x in 0..width {
                    masks[x] = source.add(BAND + x).read().wrapping_neg();
                    samples[x] = source.add(x).read() & masks[x];
                    counted += usize::from(masks[x] != 0);
                }
            }
            counted < rows.side * columns.side.next_multiple_of(WORD)
        }
    }

    unsafe fn search(&mut self, block: usize) {
        let (search, buffers) = (&self.searcher.search, self.arguments.buffers);
        let Search { rows, columns, .. } = *search;
        let starts = [block / columns.blocks * rows.step, block % columns.blocks * columns.step];
        // SAFETY: the block is in the grid, for which there are guesses, and it has its own
        // outputs.
        unsafe {
            let is_masked = self.load_block(starts[0], starts[1]);
            let origin = |axis: usize, dim: SearchAxis| {
                let guess =
                    |guesses: [usize; 2]| *(buffers[guesses[axis]] as *const i32).add(block);
                starts[axis] as isize
                    + dim.first as isize
                    + search.guesses.map_or(0, guess) as isize
            };
            let (top, left) = (origin(0, rows), origin(1, columns));
            (*self.workspace).best = u64::MAX;
            for row in (0..rows.shifts).step_by(self.tile_rows) {
                let height = self.tile_rows.min(rows.shifts - row);
                let position =
                    (!search.keeps_best).then(|| self.writer.reserve(height * columns.shifts));
                for column in (0..columns.shifts).step_by(COLUMNS) {
                    let width = COLUMNS.min(columns.shifts - column);
                    (self.searcher.sum)(&Tile {
                        search,
                        workspace: self.workspace,
                        reference: buffers[search.reference] as *const u8,
                        corner: [top + row as isize, left + column as isize],
                        first: [rows.first + row as i32, columns.first + column as i32],
                        counts: [height, width],
                        is_masked,
                    });
                    let Some(position) = position else { continue };
                    for (y, sums) in (&(*self.workspace).sums)[..height].iter().enumerate() {
                        let target =
                            self.writer.target(0, position + y * columns.shifts + column, 4);
                        sums.as_ptr().copy_to_nonoverlapping(target.cast(), width);
                    }
                }
            }
            if search.keeps_best {
                let position = self.writer.reserve(1);
                self.writer.target(0, position, 8).cast::<u64>().write((*self.workspace).best);
            }
        }
    }
}
