//! Kernels of several phases. A thread takes a group of tiles through all of them, with the locals
//! in its cache.

use std::fmt;
use std::ops::Range;

use smallvec::SmallVec;
use vsip_core::backend::{Address, Arguments, Launcher};
use vsip_core::kernel::{self, Kernel, Tiling};
use vsip_core::primitive::{Fft, Primitive, Reduce, Tile};
use vsip_core::{DType, Result};

use super::fft::{Fourier, Plans};
use super::map::Map;
use super::reduce::Reduction;
use crate::level::Level;
use crate::scratch::Scratch;
use crate::{LINE, parallel};

/// The size of a group's locals. That repays setting up each phase, and fits any second-level cache.
const GROUP_BYTES: usize = 64 << 10;
/// The most that the locals of one tile, or the data of one transform in it, may take.
const MAX_TILE_BYTES: usize = 512 << 10;
/// Tiles must keep this many threads busy, if the phases apart would.
const THREADS: usize = 16;

pub struct Tiled {
    tiles: usize,
    /// The tiles in a group.
    group_len: usize,
    /// The size of one tile of each local.
    local_bytes: Vec<usize>,
    /// Each with the rows, or for a map the elements, that it has in a tile.
    phases: Vec<(Phase, usize)>,
    /// A last phase that folds the tiles.
    fold: Option<Reduction>,
}

enum Phase {
    Map(Map),
    Single(Fourier<f32>),
    Double(Fourier<f64>),
    Reduction(Box<Reduction>),
}

/// A phase with the tables that it holds for a launch.
enum Ready<'a> {
    Map(&'a Map),
    Single(&'a Fourier<f32>, Plans<f32>),
    Double(&'a Fourier<f64>, Plans<f64>),
    Reduction(&'a Reduction),
}

/// As [`Backend::accepts`](vsip_core::backend::Backend::accepts).
pub fn accepts(kernel: &Kernel, tiling: &Tiling) -> bool {
    let local_bytes: usize = tiling.locals.iter().map(|local| local.len * local.dtype.size()).sum();
    let fits = |phase: &kernel::Phase| match phase.tile() {
        Some(Tile::Lines(split, dtype)) => split.len * split.inner * dtype.size() <= MAX_TILE_BYTES,
        _ => true,
    };
    let work = kernel.stages().map(|stage| stage.element_count()).fold(0, usize::saturating_add);
    let tasks = kernel.folded_tiles().map_or(tiling.tiles, Reduction::tasks_across_tiles);
    local_bytes <= MAX_TILE_BYTES
        && kernel.phases.iter().all(fits)
        && tasks >= parallel::worthwhile_tasks(work.saturating_mul(8)).clamp(1, THREADS)
}

impl Tiled {
    pub fn new(kernel: &Kernel, &Tiling { tiles, ref locals }: &Tiling, level: Level) -> Self {
        let local_bytes: Vec<_> =
            locals.iter().map(|local| local.len * local.dtype.size()).collect();
        let compile = |kernel::Phase { steps, epilogue }: &kernel::Phase| {
            let Some(step) = steps.first() else {
                return (
                    Phase::Map(Map::in_order(epilogue, level)),
                    epilogue.element_count() / tiles,
                );
            };
            match step.primitives[0] {
                Primitive::Fft(Fft { split, dtype, .. }) => {
                    let chain = Fft::chain(steps);
                    let phase = match dtype {
                        DType::C32 => Phase::Single(Fourier::new(split, &chain, epilogue, level)),
                        _ => Phase::Double(Fourier::new(split, &chain, epilogue, level)),
                    };
                    (phase, split.outer / tiles)
                }
                Primitive::Reduce(Reduce { split, .. }) => {
                    let reducers = Reduce::reducers(step);
                    let reduction =
                        Reduction::in_order(split, &reducers, &step.prologue, epilogue, level);
                    (Phase::Reduction(Box::new(reduction)), split.outer / tiles)
                }
                _ => unreachable!("the others have private tiles"),
            }
        };
        let mut phases: Vec<_> = kernel.phases.iter().map(compile).collect();
        let fold = match phases.pop_if(|_| kernel.folded_tiles().is_some()) {
            Some((Phase::Reduction(reduction), _)) => Some(*reduction),
            _ => None,
        };
        let group_len = (GROUP_BYTES / local_bytes.iter().sum::<usize>()).clamp(1, tiles);
        let group_len = group_len.next_multiple_of(fold.as_ref().map_or(1, Reduction::lanes));
        Self { tiles, group_len, local_bytes, phases, fold }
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
            (working_bytes, work) = (working_bytes.max(bytes), work + share * work_each);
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
        let locals = self.kernel.local_bytes.iter().map(|&bytes| self.room_for(bytes));
        let bytes = self.working_bytes + locals.sum::<usize>();
        let memory = Scratch::new(bytes);
        // SAFETY: it has that many bytes. Transforms take them as slices, which must be initialised.
        unsafe { memory.at(0).write_bytes(0, bytes) };
        Worker { run: self, memory, buffers: self.arguments.buffers.into() }
    }

    fn room_for(&self, tile_bytes: usize) -> usize {
        (tile_bytes * self.kernel.group_len).next_multiple_of(LINE)
    }
}

impl Worker<'_> {
    /// Runs the phases on `tiles`, and gives the arguments with which a stage finds their locals.
    ///
    /// # Safety
    /// The launch's arguments are as `Launcher::launch` requires, the tiles are no more than a
    /// group, and no other thread has them.
    pub unsafe fn run(&mut self, tiles: Range<usize>) -> Arguments<'_> {
        let Self { run, memory, buffers } = self;
        buffers.truncate(run.arguments.buffers.len());
        let mut offset = run.working_bytes;
        for &bytes in &run.kernel.local_bytes {
            // Stages index a local as if it were whole, so its address lies before the group's part.
            buffers.push((memory.at(offset) as Address).wrapping_sub(tiles.start * bytes));
            offset += run.room_for(bytes);
        }
        let arguments = Arguments { buffers, ..*run.arguments };
        for (phase, (_, share)) in run.phases.iter().zip(&run.kernel.phases) {
            let own = tiles.start * share..tiles.end * share;
            // SAFETY: a phase reaches only its own tiles of a local, which are in place and which
            // earlier phases have filled. The working memory is enough for each phase.
            unsafe {
                match phase {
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
        if let Some(fold) = &self.fold {
            // SAFETY: the caller's promise is the function's.
            unsafe { fold.run_across_tiles(&run) };
            return Ok(());
        }
        parallel::for_each_range(self.tiles, run.work, |tiles| {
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
        writeln!(f, "in groups of {} tiles", self.group_len)?;
        self.phases.iter().try_for_each(|(phase, _)| match phase {
            Phase::Map(map) => map.fmt(f),
            Phase::Single(fourier) => fourier.fmt(f),
            Phase::Double(fourier) => fourier.fmt(f),
            Phase::Reduction(reduction) => reduction.fmt(f),
        })?;
        self.fold.iter().try_for_each(|fold| fold.fmt(f))
    }
}
