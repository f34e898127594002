//! Order statistics of windows. A task converts a tile of the signal to the keys of a sort, and one of
//! four methods selects from them. All give the same result, so the cheapest is taken.

mod bitset;
mod histogram;
mod lanes;
mod partitions;
mod tile;

use std::ops::Range;
use std::{array, fmt, slice};

use vsip_core::backend::{Arguments, Launcher};
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Rank, Sort};
use vsip_core::{Result, match_class};

use super::batch::Batch;
use super::grid::Grid;
use super::sort;
use super::sort::keys::{Conversion, Decode, Encode, Key, Word};
use super::stages::{StageRunner, Stages};
use crate::level::{Compiled, Level};
use crate::{LINE, parallel};
pub(super) use tile::Selection;
use tile::Tile;

/// The keys in a tile, unless windows are large.
const TILE_KEYS: usize = 1 << 14;
/// Starting the prologue on a part of a row costs as much as this many elements.
const ROW_COST: usize = 32;

/// A way to select from each window of a tile.
trait Method<W>: fmt::Display + Send + Sync {
    /// Roughly the cycles for each window.
    fn cost(&self) -> usize;

    /// The working memory that it needs.
    fn bytes(&self) -> usize;

    /// # Safety
    /// The tile is no larger than it was made for, and `memory` has so many initialised bytes, aligned
    /// to a cache line.
    unsafe fn select(&self, tile: &mut Tile<'_, W>, memory: *mut u8);
}

pub fn compile(
    rank: &Rank,
    is_phase: bool,
    prologue: &Stage,
    epilogue: &Stage,
    level: Level,
) -> Box<dyn Batch> {
    if let Some([rows, len]) = rank.long_rows() {
        let sort = Sort { rows, len, dtype: rank.dtype, gives_indices: false };
        return sort::compile(
            &sort,
            Some(Selection::new(rank)),
            is_phase,
            prologue,
            epilogue,
            level,
        );
    }
    let stages = || Stages::new((prologue, rank.dtype), (epilogue, rank.dtype), level);
    match_class!(real, rank.dtype, T => {
        let conversions = [level.compile::<Encode<T, false>>(), level.compile::<Decode<T, false>>()];
        Selector::<<T as Key>::Word>::boxed(*rank, stages(), conversions, level)
    })
    .expect("only real numbers have an order")
}

/// As [`batch::lanes`](super::batch::lanes).
pub fn lanes(rank: &Rank) -> usize {
    match rank.axes[2].count {
        1 => sort::lanes(rank.area()),
        _ => tile(rank)[rank.batch_axis()],
    }
}

/// Room for many windows side by side, but for no more than a thread's share of a small signal.
fn tile(rank: &Rank) -> [usize; 3] {
    let (area, len) = (rank.area(), rank.lens().iter().product::<usize>());
    let roomy = (64 * area).clamp(TILE_KEYS, 16 * TILE_KEYS).min((len / 32).max(TILE_KEYS / 4));
    rank.tile(roomy.max(4 * area), ROW_COST)
}

struct Selector<W> {
    rank: Rank,
    stages: Stages,
    encode: Compiled<Conversion>,
    decode: Compiled<Conversion>,
    grid: Grid,
    method: Box<dyn Method<W>>,
}

impl<W: Word + Key> Selector<W> {
    fn boxed(
        rank: Rank,
        stages: Stages,
        [encode, decode]: [Compiled<Conversion>; 2],
        level: Level,
    ) -> Box<dyn Batch> {
        let (tile, selection) = (tile(&rank), Selection::new(&rank));
        let methods: [Option<Box<dyn Method<W>>>; 4] = [
            (rank.dtype.size() == 1).then(|| Box::new(histogram::ByHistogram(selection)) as _),
            lanes::InLanes::new(selection, tile, level).map(|method| Box::new(method) as _),
            Some(Box::new(bitset::ByBitset::new(selection, tile, level))),
            Some(Box::new(partitions::ByPartitions::new(selection, level))),
        ];
        let method = methods.into_iter().flatten().min_by_key(|method| method.cost());
        let grid = Grid { shape: rank.axes.map(|axis| axis.count), tile };
        let method = method.expect("some take any window");
        Box::new(Self { rank, stages, encode, decode, grid, method })
    }
}

impl<W: Word> Selector<W> {
    fn spans(&self, counts: [usize; 3]) -> [usize; 3] {
        array::from_fn(|axis| self.rank.axes[axis].span(counts[axis]))
    }

    /// # Safety
    /// The first two parts of `memory` have room for the keys and the results of a tile, and the last
    /// is the method's. All are initialised. Nothing else writes these results.
    unsafe fn run(
        &self,
        runner: &mut StageRunner<'_>,
        windows: [Range<usize>; 3],
        [keys, results, spare]: [*mut u8; 3],
    ) {
        let counts = windows.each_ref().map(Range::len);
        let (spans, origin) = (self.spans(counts), windows.map(|range| range.start));
        let corner = array::from_fn(|axis| origin[axis] * self.rank.axes[axis].hop);
        let conversion = |target: *mut u8, source: *const u8, len: usize| Conversion {
            target,
            source,
            len,
            position: 0,
            row_len: len,
        };
        // SAFETY: the runs fill the tile, and the results, which are no more than the keys, are decoded
        // over them.
        unsafe {
            for_each_run(self.rank.lens(), corner, spans, |start, len, offset| {
                runner.scan(start, len, |source, done, len| {
                    let target = keys.add((offset + done) * size_of::<W>());
                    (self.encode)(&conversion(target, source, len));
                });
            });
            let (len, count) = (spans.iter().product(), counts.iter().product());
            let mut tile = Tile::new(
                &self.rank,
                counts,
                slice::from_raw_parts(keys.cast(), len),
                slice::from_raw_parts_mut(results.cast(), count),
            );
            self.method.select(&mut tile, spare);
            (self.decode)(&conversion(keys, results, count));
            for_each_run(self.grid.shape, origin, counts, |start, len, offset| {
                runner.write(start, len, keys.add(offset * self.stages.output_size));
            });
        }
    }
}

/// Calls `visit` with the flat index in `shape`, the length and the index in `part` of each
/// contiguous run of a part that starts at `corner`.
fn for_each_run(
    shape: [usize; 3],
    corner: [usize; 3],
    part: [usize; 3],
    mut visit: impl FnMut(usize, usize, usize),
) {
    let together = match [part[1] == shape[1], part[2] == shape[2]] {
        [true, true] => part[0] * part[1],
        [false, true] => part[1],
        _ => 1,
    };
    for line in (0..part[0] * part[1]).step_by(together) {
        let row = (corner[0] + line / part[1]) * shape[1] + corner[1] + line % part[1];
        visit(row * shape[2] + corner[2], together * part[2], line * part[2]);
    }
}

impl<W: Word> Selector<W> {
    /// The keys of a tile, and its results.
    fn tile_lens(&self) -> [usize; 2] {
        [self.spans(self.grid.tile), self.grid.tile].map(|part| part.iter().product())
    }

    /// Where the keys, the results and the method's memory start.
    fn offsets(&self) -> [usize; 3] {
        let [keys, results] =
            self.tile_lens().map(|len| (len * size_of::<W>()).next_multiple_of(LINE));
        [0, keys, keys + results]
    }

    fn tile_work(&self) -> usize {
        let [keys, results] = self.tile_lens();
        // A cycle does about eight additions.
        keys * self.stages.work() + 8 * results * self.method.cost()
    }

    /// # Safety
    /// As for [`Batch::run_problems`].
    unsafe fn run_tiles(
        &self,
        arguments: &Arguments<'_>,
        tiles: impl Iterator<Item = [Range<usize>; 3]>,
        memory: *mut u8,
    ) {
        // SAFETY: the caller's promise is the functions'.
        unsafe {
            let (mut runner, parts) =
                (self.stages.open(arguments), self.offsets().map(|at| memory.add(at)));
            tiles.for_each(|tile| self.run(&mut runner, tile, parts));
        }
    }
}

impl<W: Word> Launcher for Selector<W> {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let (count, memory) = (self.grid.count(), (arguments.pool, self.task_bytes()));
        // SAFETY: each task has its own tiles and its own memory.
        parallel::for_each_range_with_memory(
            count,
            self.tile_work(),
            memory,
            |tiles, memory| unsafe {
                memory.write_bytes(0, self.task_bytes());
                self.run_tiles(arguments, tiles.map(|number| self.grid.ranges(number)), memory);
            },
        )
    }
}

impl<W: Word> Batch for Selector<W> {
    fn task_bytes(&self) -> usize {
        self.offsets()[2] + self.method.bytes()
    }

    fn problem_work(&self) -> usize {
        self.tile_work().saturating_mul(self.grid.count()) / self.grid.shape[self.rank.batch_axis()]
    }

    unsafe fn run_problems(
        &self,
        arguments: &Arguments<'_>,
        signals: Range<usize>,
        memory: *mut u8,
    ) {
        // SAFETY: the caller's promise is the function's.
        unsafe {
            self.run_tiles(arguments, self.grid.within(self.rank.batch_axis(), signals), memory)
        }
    }
}

impl<W> fmt::Display for Selector<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { grid: Grid { tile, .. }, method, .. } = self;
        self.stages.list(f, format_args!("select from tiles of {tile:?} windows, by {method}"))
    }
}
