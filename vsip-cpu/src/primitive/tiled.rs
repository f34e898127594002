//! Kernels of several phases. A thread takes a group of tiles through all of them, or a segment of
//! one, with the locals in its cache. Each segment computes its own halos.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;
use vsip_core::backend::{Address, Arguments, Launcher};
use vsip_core::kernel::{self, FoldedTiles, Kernel, Segments, Tiling, Window};
use vsip_core::primitive::{Fft, Primitive, Reduce, Tile};
use vsip_core::{DType, Result};

use super::batch::{self, Batch};
use super::correlation;
use super::fft::{Fourier, Plans};
use super::fir::Filter;
use super::map::Map;
use super::reduce::Reduction;
use crate::level::Level;
use crate::scratch::Scratch;
use crate::{LINE, parallel};

/// The size of a group's locals. That repays setting up each phase, and fits any second-level cache.
const GROUP_BYTES: usize = 64 << 10;
/// The most that the locals of one tile, or the data of one transform in it, may take.
const MAX_TILE_BYTES: usize = 512 << 10;
/// A segment has at least this many times the rows of its halo.
const MIN_HALOS: usize = 8;
/// Smaller locals stay in cache anyway, so they are not cut into segments.
const MIN_SEGMENTED_BYTES: usize = 1 << 20;
/// Tiles must keep this many threads busy, if the phases apart would.
const THREADS: usize = 16;

pub struct Tiled {
    tiling: Tiling,
    /// The tiles in a group, or the periods in a segment.
    group_len: usize,
    /// For each local: the size of a tile or of a row, and the room for a group.
    local_bytes: Vec<[usize; 2]>,
    /// Each with the rows that it has in a tile.
    phases: Vec<(Phase, usize)>,
    /// A last phase that folds the tiles.
    fold: Option<(Reduction, FoldedTiles)>,
}

enum Phase {
    Map(Box<Map>),
    Single(Box<Fourier<f32>>),
    Double(Box<Fourier<f64>>),
    Reduction(Box<Reduction>),
    Filter(Box<Filter>),
    Batch(Box<dyn Batch>),
}

/// A phase with the tables that it holds for a launch.
enum Ready<'a> {
    Map(&'a Map),
    Single(&'a Fourier<f32>, Plans<f32>),
    Double(&'a Fourier<f64>, Plans<f64>),
    Reduction(&'a Reduction),
    Filter(&'a Filter),
    Batch(&'a dyn Batch),
}

/// As [`Backend::accepts`](vsip_core::backend::Backend::accepts).
pub fn accepts(kernel: &Kernel, tiling: &Tiling, level: Level) -> bool {
    let fits = |phase: &kernel::Phase| match phase.tile() {
        Some(Tile::Lines(split, dtype)) => split.len * split.inner * dtype.size() <= MAX_TILE_BYTES,
        // A phase would take the direct sum, which rounds differently.
        Some(Tile::Batch(_)) => !matches!(&phase.steps[0].primitives[0],
            Primitive::Correlation(own) if correlation::frame_shape(own, level).is_some()),
        _ => true,
    };
    let work = kernel.stages().map(|stage| stage.element_count()).fold(0, usize::saturating_add);
    let (held, tasks) = match &tiling.segments {
        Some(_) if tiling.tiles * tile_bytes(tiling) < MIN_SEGMENTED_BYTES => return false,
        Some(segments) => {
            let periods = segment_len(tiling);
            let held = local_bytes(tiling, periods).map(|[_, room]| room).sum();
            (held, tiling.tiles * segments.periods.div_ceil(periods))
        }
        None => {
            let least = least_group(kernel, tiling);
            let tasks = kernel.folded_tiles().map_or(tiling.tiles, Reduction::tasks_across_tiles);
            (least * tile_bytes(tiling), tasks.min(tiling.tiles / least))
        }
    };
    held <= MAX_TILE_BYTES
        && kernel.phases.iter().all(fits)
        && tasks >= parallel::worthwhile_tasks(work.saturating_mul(8)).clamp(1, THREADS)
}

fn tile_bytes(tiling: &Tiling) -> usize {
    tiling.locals.iter().map(|local| local.len * local.dtype.size()).sum()
}

/// The tiles that fill the SIMD lanes of every batch.
fn least_group(kernel: &Kernel, tiling: &Tiling) -> usize {
    let least = kernel.phases.iter().filter_map(|phase| {
        let Tile::Batch(problems) = phase.tile()? else { return None };
        Some(batch::lanes(&phase.steps[0].primitives[0]).div_ceil(problems / tiling.tiles))
    });
    least.fold(1, usize::max).min(tiling.tiles)
}

/// In periods.
fn segment_len(tiling: &Tiling) -> usize {
    let windows = tiling.segments.iter().flat_map(|segments| &segments.windows);
    let least = windows.map(|window| (MIN_HALOS * window.overlap()).div_ceil(window.rate));
    least.fold((GROUP_BYTES / tiling.period_bytes().sum::<usize>()).max(1), usize::max)
}

/// As the field of [`Tiled`].
fn local_bytes(tiling: &Tiling, group_len: usize) -> impl Iterator<Item = [usize; 2]> {
    tiling.locals.iter().enumerate().map(move |(number, local)| {
        let (len, count) = match tiling.local_window(number) {
            Some((window, row_len)) => (row_len, group_len * window.rate + window.overlap()),
            None => (local.len, group_len),
        };
        let bytes = len * local.dtype.size();
        [bytes, (bytes * count).next_multiple_of(LINE)]
    })
}

impl Tiled {
    pub fn new(kernel: &Kernel, tiling: &Tiling, level: Level) -> Self {
        let tiles = tiling.tiles;
        let compile = |phase @ kernel::Phase { steps, epilogue }: &kernel::Phase| {
            let Some(step) = steps.first() else {
                return (
                    Phase::Map(Box::new(Map::in_order(epilogue, level))),
                    epilogue.element_count() / tiles,
                );
            };
            match step.primitives[0] {
                Primitive::Fft(Fft { split, dtype, .. }) => {
                    let chain = Fft::chain(steps);
                    let phase = match dtype {
                        DType::C32 => {
                            Phase::Single(Box::new(Fourier::new(split, &chain, epilogue, level)))
                        }
                        _ => Phase::Double(Box::new(Fourier::new(split, &chain, epilogue, level))),
                    };
                    (phase, split.outer / tiles)
                }
                Primitive::Reduce(Reduce { split, .. }) => {
                    let reducers = Reduce::reducers(step);
                    let reduction =
                        Reduction::in_order(split, &reducers, &step.prologue, epilogue, level);
                    (Phase::Reduction(Box::new(reduction)), split.outer / tiles)
                }
                Primitive::Fir(fir) => {
                    let filter = Filter::as_phase(fir, &step.prologue, epilogue, level);
                    (Phase::Filter(Box::new(filter)), fir.channels / tiles * fir.outputs())
                }
                _ => {
                    let Some(Tile::Batch(problems)) = phase.tile() else {
                        unreachable!("the others have private tiles")
                    };
                    (Phase::Batch(batch::compile(step, epilogue, true, level)), problems / tiles)
                }
            }
        };
        let mut phases: Vec<_> = kernel.phases.iter().map(compile).collect();
        let fold = match phases.pop_if(|_| kernel.folded_tiles().is_some()) {
            Some((Phase::Reduction(reduction), _)) => Some(*reduction).zip(kernel.folded_tiles()),
            _ => None,
        };
        let group_len = match tiling.segments {
            Some(_) => segment_len(tiling),
            None => (GROUP_BYTES / tile_bytes(tiling))
                .clamp(1, tiles)
                .next_multiple_of(least_group(kernel, tiling)),
        };
        let group_len = group_len.next_multiple_of(fold.as_ref().map_or(1, |fold| fold.0.lanes()));
        let local_bytes = local_bytes(tiling, group_len).collect();
        Self { tiling: tiling.clone(), group_len, local_bytes, phases, fold }
    }
}

/// One launch.
pub struct Run<'a> {
    kernel: &'a Tiled,
    arguments: &'a Arguments<'a>,
    phases: Vec<Ready<'a>>,
    /// The working memory of the phase that needs most.
    working_bytes: usize,
    /// That of one tile, in additions.
    pub work: usize,
}

/// One thread's locals and working memory.
pub struct Worker<'a> {
    run: &'a Run<'a>,
    memory: Scratch,
    buffers: SmallVec<[Address; 16]>,
}

impl<'a> Run<'a> {
    fn new(kernel: &'a Tiled, arguments: &'a Arguments<'a>) -> Result<Self> {
        let (mut phases, mut working_bytes, mut work) = (Vec::new(), 0, 0);
        for (phase, share) in &kernel.phases {
            let (ready, bytes, work_each) = match phase {
                Phase::Map(map) => (Ready::Map(map), 0, map.element_work()),
                Phase::Reduction(reduction) => {
                    (Ready::Reduction(reduction), 0, reduction.group_work())
                }
                Phase::Filter(filter) => {
                    (Ready::Filter(filter), filter.task_bytes(), filter.output_work())
                }
                Phase::Batch(batch) => {
                    (Ready::Batch(&**batch), batch.task_bytes(), batch.problem_work())
                }
                Phase::Single(fourier) => {
                    let plans = fourier.plans(arguments.pool)?;
                    let bytes = fourier.task_bytes(&plans);
                    (Ready::Single(fourier, plans), bytes, fourier.row_work())
                }
                Phase::Double(fourier) => {
                    let plans = fourier.plans(arguments.pool)?;
                    let bytes = fourier.task_bytes(&plans);
                    (Ready::Double(fourier, plans), bytes, fourier.row_work())
                }
            };
            phases.push(ready);
            (working_bytes, work) =
                (working_bytes.max(bytes.next_multiple_of(LINE)), work + share * work_each);
        }
        Ok(Self { kernel, arguments, phases, working_bytes, work })
    }

    pub fn arguments(&self) -> &'a Arguments<'a> {
        self.arguments
    }

    pub fn group_len(&self) -> usize {
        self.kernel.group_len
    }

    pub fn worker(&self) -> Worker<'_> {
        let locals = self.kernel.local_bytes.iter().map(|[_, room]| room);
        let bytes = self.working_bytes + locals.sum::<usize>();
        let memory = Scratch::new(bytes);
        // SAFETY: it has that many bytes. Transforms take them as slices, which must be initialised.
        unsafe { memory.at(0).write_bytes(0, bytes) };
        Worker { run: self, memory, buffers: self.arguments.buffers.into() }
    }
}

impl Worker<'_> {
    /// Runs the phases on `tiles`, and gives the arguments with which a stage finds their locals.
    ///
    /// # Safety
    /// The launch's arguments are as `Launcher::launch` requires, the tiles are no more than a
    /// group, and no other thread has them.
    pub unsafe fn run(&mut self, tiles: Range<usize>) -> Arguments<'_> {
        let (phases, first) = (&self.run.kernel.phases, tiles.start);
        let rows =
            |phase: usize| (tiles.start * phases[phase].1..tiles.end * phases[phase].1, true);
        // SAFETY: the caller's promise is the function's.
        unsafe { self.run_rows(rows, |_| first) }
    }

    /// # Safety
    /// As for [`run`](Self::run), with one segment of a tile.
    unsafe fn run_segment(&mut self, segments: &Segments, tile: usize, periods: Range<usize>) {
        let rows = |phase: usize| {
            let window @ Window { rows, .. } = segments.windows[phase];
            let own = window.range(&periods);
            (tile * rows + own.start..tile * rows + own.end, window.finishes(&periods))
        };
        // SAFETY: the caller's promise is the function's, and only locals get the rows of a halo.
        unsafe { self.run_rows(rows, |local| rows(segments.producers[local]).0.start) };
    }

    /// `rows` gives those of a phase, and whether it then saves its state. `first` gives the tile or
    /// the row at which a local starts.
    ///
    /// # Safety
    /// They are those of a group or of a segment, which no other thread has.
    unsafe fn run_rows(
        &mut self,
        rows: impl Fn(usize) -> (Range<usize>, bool),
        first: impl Fn(usize) -> usize,
    ) -> Arguments<'_> {
        let Self { run, memory, buffers } = self;
        buffers.truncate(run.arguments.buffers.len());
        let mut offset = run.working_bytes;
        for (local, &[bytes, room]) in run.kernel.local_bytes.iter().enumerate() {
            // Stages index a local as if it were whole, so its address lies before the part that exists.
            buffers.push((memory.at(offset) as Address).wrapping_sub(first(local) * bytes));
            offset += room;
        }
        let arguments = Arguments { buffers, ..*run.arguments };
        for (number, phase) in run.phases.iter().enumerate() {
            let (own, finishes) = rows(number);
            // SAFETY: a phase reaches only the part of a local that is in place, which earlier phases
            // have filled. The working memory is enough for each phase.
            unsafe {
                match phase {
                    _ if own.is_empty() => {}
                    Ready::Filter(filter) => {
                        filter.run_range(&arguments, own, finishes, memory.at(0))
                    }
                    Ready::Batch(batch) => batch.run_problems(&arguments, own, memory.at(0)),
                    Ready::Map(map) => map.run_range(&arguments, own),
                    Ready::Single(fft, plans) => fft.run_rows(&arguments, plans, own, memory.at(0)),
                    Ready::Double(fft, plans) => fft.run_rows(&arguments, plans, own, memory.at(0)),
                    Ready::Reduction(reduction) => reduction.run_groups(&arguments, own),
                }
            }
        }
        arguments
    }
}

impl Launcher for Tiled {
    unsafe fn launch(&self, arguments: &Arguments<'_>) -> Result<()> {
        let run = Run::new(self, arguments)?;
        if let Some((fold, tiles)) = &self.fold {
            // SAFETY: the caller's promise is the function's.
            unsafe { fold.run_across_tiles(&run, *tiles) };
            return Ok(());
        }
        if let Some(segments) = &self.tiling.segments {
            let (len, along) = (self.group_len, segments.periods.div_ceil(self.group_len));
            parallel::for_each_range(self.tiling.tiles * along, run.work / along, |numbers| {
                let mut worker = run.worker();
                for (tile, first) in numbers.map(|number| (number / along, number % along * len)) {
                    // SAFETY: the ranges of the tasks are disjoint.
                    unsafe { worker.run_segment(segments, tile, first..first + len) };
                }
            });
            return Ok(());
        }
        parallel::for_each_range(self.tiling.tiles, run.work, |tiles| {
            let mut worker = run.worker();
            for first in tiles.clone().step_by(self.group_len) {
                // SAFETY: the ranges of the tasks are disjoint.
                unsafe { worker.run(first..tiles.end.min(first + self.group_len)) };
            }
        });
        Ok(())
    }
}

impl fmt::Display for Tiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pieces = if self.tiling.segments.is_some() { "periods" } else { "tiles" };
        writeln!(f, "in groups of {} {pieces}", self.group_len)?;
        self.phases.iter().try_for_each(|(phase, _)| match phase {
            Phase::Map(map) => map.fmt(f),
            Phase::Single(fourier) => fourier.fmt(f),
            Phase::Double(fourier) => fourier.fmt(f),
            Phase::Reduction(reduction) => reduction.fmt(f),
            Phase::Filter(filter) => filter.fmt(f),
            Phase::Batch(batch) => batch.fmt(f),
        })?;
        self.fold.iter().try_for_each(|(fold, _)| fold.fmt(f))
    }
}
