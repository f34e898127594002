//! Elementwise kernels. They have only an epilogue, so they can visit strips in any order.

use std::fmt;
use std::ops::Range;

use vsip_core::Result;
use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::{Source, Stage};
use vsip_core::layout::Split;

use crate::access::{SHORT_AXIS, Strip, is_transposed};
use crate::level::Level;
use crate::program::{Frame, PrimitiveOutputs, Program, Rectangles, Traversal};
use crate::{LINE, parallel};

/// Rows at least this long are not shared by a strip, so that they can be used in place.
const LONG_ROW: usize = 256;

/// The fewest rows of a tile: a cache line of `f32` in the transposed buffer.
const MIN_TILE_ROWS: usize = 16;

pub struct Map {
    program: Program,
    order: Order,
    /// A quicker way through most rows, for a stage with breakpoints in each.
    rectangles: Option<Box<Rectangles>>,
}

enum Order {
    /// Flat order, with no strip crossing a multiple of `row_len`.
    Rows {
        row_len: usize,
    },
    Tiles(Tiling),
}

/// Rectangles over the last axis and one other, which use whole cache lines of a transposed buffer.
struct Tiling {
    /// The stage around the other axis.
    split: Split,
    row_len: usize,
    rows: usize,
    columns: usize,
}

impl Map {
    pub fn new(stage: &Stage, level: Level) -> Self {
        let tile_axis = tile_axis(stage);
        let rectangles =
            tile_axis.is_none().then(|| Rectangles::new(stage, level)).flatten().map(Box::new);
        Self { rectangles, ..Self::with_tiles(stage, tile_axis, level) }
    }

    /// One that can [run a range](Self::run_range) of its flat indices.
    pub fn in_order(stage: &Stage, level: Level) -> Self {
        Self::with_tiles(stage, None, level)
    }

    fn with_tiles(stage: &Stage, tile_axis: Option<usize>, level: Level) -> Self {
        let program = Program::for_traversal(
            stage,
            tile_axis.map_or(Traversal::Flat, Traversal::Tiles),
            level,
        );
        let row_len = stage.shape[stage.shape.len() - 1];
        let order = match tile_axis {
            Some(axis) => {
                let split = Split::around(&stage.shape, axis);
                // Nearly square tiles have the longest runs on both sides.
                let side = 1 << ((program.strip_len / 2).max(1).ilog2() / 2);
                let rows = split.len.min(MIN_TILE_ROWS.max(side));
                let columns = row_len.min(program.strip_len / rows);
                Order::Tiles(Tiling { split, row_len, rows, columns })
            }
            None if row_len >= LONG_ROW => Order::Rows { row_len },
            None => Order::Rows { row_len: program.element_count },
        };
        Self { program, order, rectangles: None }
    }

    /// In additions.
    pub fn element_work(&self) -> usize {
        self.program.work
    }

    /// # Safety
    /// As for `launch`; no other thread has these flat indices.
    #[inline]
    pub unsafe fn run_range(&self, arguments: &Arguments<'_>, range: Range<usize>) {
        let Order::Rows { row_len } = self.order else { unreachable!("tiles have no flat order") };
        // SAFETY: the strips lie in the range, and the stage reads no primitive.
        unsafe {
            let mut frame = Frame::new(&self.program, arguments);
            let mut start = range.start;
            let mut row_end =
                if start < row_len { row_len } else { (start / row_len + 1) * row_len };
            while start < range.end {
                let len = self.program.strip_len.min(row_end.min(range.end) - start);
                frame.run(Strip::flat(start, len), PrimitiveOutputs::NONE);
                start += len;
                if start == row_end {
                    row_end += row_len;
                }
            }
        }
    }
}

/// The axis along which some buffer is close to contiguous, though its last axis is far from it.
fn tile_axis(stage: &Stage) -> Option<usize> {
    let (last, program) = (stage.shape.len() - 1, &stage.program);
    if stage.shape[last] < SHORT_AXIS {
        return None;
    }
    let loads = program.instructions.iter().filter_map(|instruction| match instruction.source {
        Source::Load { access, displacement: None, .. } => Some((access, instruction.dtype)),
        _ => None,
    });
    let stores =
        program.stores.iter().map(|store| (store.access, program.instructions[store.value].dtype));
    loads.chain(stores).find_map(|(access, dtype)| {
        let strides = &stage.accesses[access].strides;
        let moving = (0..last).filter(|&axis| stage.shape[axis] > 1 && strides[axis] != 0);
        let nearest = moving.min_by_key(|&axis| strides[axis].unsigned_abs())?;
        is_transposed(strides[nearest], strides[last], dtype.size()).then_some(nearest)
    })
}

impl Tiling {
    /// The number of tiles along the last axis, along the tile axis, and in all the other axes.
    fn counts(&self) -> [usize; 3] {
        let Split { outer, len, inner } = self.split;
        [
            self.row_len.div_ceil(self.columns),
            len.div_ceil(self.rows),
            outer * (inner / self.row_len),
        ]
    }

    fn tile(&self, number: usize) -> Strip {
        let (Split { len, inner, .. }, [across, down, _]) = (self.split, self.counts());
        let (column, row) = (number % across * self.columns, number / across % down * self.rows);
        let (plane, between) = (number / across / down, inner / self.row_len);
        Strip {
            start: (plane / between * len + row) * inner + plane % between * self.row_len + column,
            columns: self.columns.min(self.row_len - column),
            rows: self.rows.min(len - row),
        }
    }
}

impl Launcher for Map {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let Program { element_count, work, .. } = self.program;
        if let Some(rectangles) = &self.rectangles {
            let row_len = rectangles.row_len();
            // SAFETY: the rows of the tasks are disjoint, and each is run in one of the two ways.
            parallel::for_each_range(element_count / row_len, work * row_len, |rows| unsafe {
                rectangles.run(arguments, rows, |range| self.run_range(arguments, range));
            });
            return Ok(());
        }
        match &self.order {
            // Tasks start at multiples of a line of elements, which keeps their vectors aligned.
            Order::Rows { .. } => {
                parallel::for_each_range(element_count.div_ceil(LINE), work * LINE, |lines| {
                    let range = lines.start * LINE..element_count.min(lines.end * LINE);
                    // SAFETY: the ranges of the tasks are disjoint.
                    unsafe { self.run_range(arguments, range) };
                });
            }
            Order::Tiles(tiling) => {
                let tiles = tiling.counts().iter().product();
                // SAFETY: tiles are disjoint, lie in the stage and fit a strip.
                parallel::for_each_range(
                    tiles,
                    work * tiling.rows * tiling.columns,
                    |tiles| unsafe {
                        let mut frame = Frame::new(&self.program, arguments);
                        tiles.for_each(|number| {
                            frame.run(tiling.tile(number), PrimitiveOutputs::NONE)
                        });
                    },
                );
            }
        }
        Ok(())
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.order {
            Order::Rows { .. } if self.rectangles.is_some() => writeln!(f, "map in rectangles"),
            Order::Rows { .. } => writeln!(f, "map"),
            Order::Tiles(Tiling { rows, columns, .. }) => {
                writeln!(f, "map in tiles of {rows} x {columns}")
            }
        }?;
        self.program.fmt(f)
    }
}
