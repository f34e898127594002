//! For each primitive, which skeleton runs it and how the work is shared among blocks and threads.

mod bicubic;
mod bitcast;
mod contiguous;
mod correlation;
mod course;
mod fft;
mod find;
mod fir;
mod histogram;
mod iir;
mod layer;
mod map;
mod overlap_save;
mod radix;
mod rank;
mod recurrence;
mod reduce;
mod resample;
mod scan;
mod scatter;
mod search;
mod sliding;
mod sort;
#[cfg(test)]
mod tests;
mod tiled;
mod weight_gradient;

use smallvec::SmallVec;
use vsip_core::DType;
use vsip_core::backend::FilterCosts;
use vsip_core::kernel::{Kernel, Phase, Source, Stage, Step};
use vsip_core::primitive::{Primitive, Reduce};

pub use course::Course;
pub use fft::{Passes, fft_limits};
pub use tiled::accepts;

use crate::kernel_key::Skeleton;
use crate::parameters::Parameters;

/// The default size of a block.
const THREADS: usize = 256;
/// A memory sector: the smallest transfer between memory and the caches.
const SECTOR_BYTES: usize = 32;
/// The threads in a warp.
const WARP: usize = 32;
/// As [`Properties::busy_lanes`](vsip_core::backend::Properties::busy_lanes).
pub const BUSY_LANES: usize = 2048;
/// Of a multiprocessor.
const REGISTERS: usize = 1 << 16;
/// Of a multiprocessor on `sm_75`.
const MAX_RESIDENT_BLOCKS: usize = 16;
/// The registers that a thread needs besides its data.
const SPARE_REGISTERS: usize = 40;
/// A smaller allowance, used where otherwise not even one block would fit.
const MIN_SPARE_REGISTERS: usize = 32;

/// What a schedule must know of the device.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most shared memory that a block can ask for.
    pub shared_bytes: usize,
    pub multiprocessors: usize,
    /// The most blocks in a cluster.
    pub cluster: usize,
}

impl Limits {
    /// Those of a large GPU of `architecture`, such as 75 for `sm_75`.
    pub fn of_architecture(architecture: u32) -> Self {
        let shared_kibibytes = match architecture {
            70 | 72 => 96,
            75 => 64,
            80 | 87 => 163,
            90..120 => 227,
            _ => 99,
        };
        let cluster = if (90..120).contains(&architecture) { 8 } else { 1 };
        Self { shared_bytes: shared_kibibytes << 10, multiprocessors: 100, cluster }
    }

    /// How many blocks a multiprocessor has room for, if each thread holds data in `registers` and
    /// must spill none.
    fn resident_blocks(self, threads: usize, registers: usize, shared_bytes: usize) -> usize {
        let threads = threads.next_multiple_of(WARP);
        let with_spare = |spare: usize| REGISTERS / (threads * (registers + spare));
        let by_registers = with_spare(SPARE_REGISTERS).max(with_spare(MIN_SPARE_REGISTERS).min(1));
        let by_threads = (fft::MAX_THREADS / threads).min(by_registers).min(MAX_RESIDENT_BLOCKS);
        by_threads.min(self.shared_bytes / shared_bytes.max(1))
    }

    /// As measured on an H100. A launch takes about as long on any GPU, while the sums that fit in
    /// it grow with its size.
    pub fn filter_costs(self) -> FilterCosts {
        let launch = 8e5 * self.multiprocessors as f64;
        let [min_outputs, min_points] = [3500, 10_000].map(|each| each * self.multiprocessors);
        FilterCosts { point: 380.0, launch, min_outputs, min_points }
    }
}

pub struct Schedule {
    pub skeleton: Skeleton,
    /// The fields of the skeleton's `Geometry`.
    pub geometry: Parameters,
    /// The number of blocks for each launch, which is skipped if it has none. The launches take the
    /// entry points in order, and any further ones repeat the last.
    pub blocks: SmallVec<[usize; 3]>,
    pub scratch: Scratch,
}

/// The part of a [batch](vsip_core::primitive::Tile::Batch) that one block has, when its skeleton runs as a
/// phase. The order of the arithmetic stays that of the whole.
#[derive(Clone, Copy)]
struct Share {
    problems: usize,
    /// A power of two. A skeleton that cannot work with so many chooses its own.
    threads: usize,
}

/// Memory that the launches of one kernel share.
#[derive(Clone, Copy)]
pub enum Scratch {
    Bytes(usize),
}

impl Scratch {
    const NONE: Self = Self::Bytes(0);

    pub fn bytes(self) -> usize {
        let Self::Bytes(bytes) = self;
        bytes
    }
}

/// What runs `kernel`, in order. The schedules share one piece of scratch memory.
pub fn schedules(kernel: &Kernel, limits: Limits) -> Vec<Schedule> {
    if let Some(tiling) = &kernel.tiling {
        return tiled::schedules(kernel, tiling, limits);
    }
    let (phase, epilogue) = (&kernel.phases[0], &kernel.phases[0].epilogue);
    let Some(step) = phase.steps.first() else { return vec![map::schedule(epilogue)] };
    let prologue = &step.prologue;
    let schedule = match &step.primitives[0] {
        Primitive::OverlapSave(save) => {
            return overlap_save::schedules(save, prologue, epilogue, limits);
        }
        Primitive::Reduce(Reduce { split, .. }) => {
            reduce::schedule(*split, &Reduce::reducers(step), prologue, epilogue, limits)
        }
        Primitive::Search(search) => search::schedule(search, prologue, epilogue),
        Primitive::Bitcast(bitcast) => bitcast::schedule(bitcast, prologue, epilogue),
        Primitive::Bicubic(bicubic) => bicubic::schedule(bicubic, prologue, epilogue),
        Primitive::Layer(layer) => layer::schedule(layer, prologue, epilogue),
        Primitive::WeightGradient(own) => weight_gradient::schedule(own, prologue),
        Primitive::Fir(fir) => fir::schedule(fir, fir::Wanted::All, prologue, epilogue),
        Primitive::Fft(_) => {
            fft::schedule(&fft::Chain::of(phase).expect("it is a transform"), limits)
        }
        Primitive::Histogram(histogram) => {
            histogram::schedule(histogram, prologue, epilogue, limits)
        }
        Primitive::Recurrence(own) => recurrence::schedule(own, prologue, epilogue, limits),
        Primitive::Find(find) => find::schedule(find, prologue, epilogue),
        Primitive::Scatter(scatter) => scatter::schedule(scatter, epilogue),
        Primitive::Correlation(own) => correlation::schedule(own, prologue, epilogue),
        Primitive::Iir(_)
        | Primitive::Rank(_)
        | Primitive::Resample(_)
        | Primitive::Scan(_)
        | Primitive::Sliding(_)
        | Primitive::Sort(_) => schedule_batch(phase, None, limits),
    };
    vec![schedule]
}

/// For a phase whose tile is a batch: all of it, or a block's `share`.
fn schedule_batch(phase: &Phase, share: Option<Share>, limits: Limits) -> Schedule {
    let (Step { prologue, primitives }, epilogue) = (&phase.steps[0], &phase.epilogue);
    match &primitives[0] {
        Primitive::Iir(own) => iir::schedule(own, share, prologue, epilogue),
        Primitive::Rank(own) => rank::schedule(own, share, prologue, epilogue, limits),
        Primitive::Resample(own) => resample::schedule(own, share, prologue, epilogue),
        Primitive::Scan(own) => scan::schedule(own, share, prologue, epilogue),
        Primitive::Sliding(own) => sliding::schedule(own, share, prologue, epilogue, limits),
        Primitive::Sort(own) => sort::schedule(own, share, prologue, epilogue, limits),
        _ => unreachable!("no other runs as a phase"),
    }
}

/// The index type of `stage`, widened if the primitive has `reach` elements of its own to address.
fn index_type(stage: &Stage, reach: usize) -> DType {
    if reach < 1 << 30 { stage.program.index_type } else { DType::I64 }
}

/// The size of the fewest equal parts of `total` that are no larger than `most`.
fn even_share(total: usize, most: usize) -> usize {
    total.div_ceil(total.div_ceil(most))
}

/// How many flat indices a thread may work on at once: a power of two, from 1 to 16.
///
/// Each needs an unrolled copy of the program. The copies hide memory latency, at a cost in
/// registers and compile time. An expensive program hides that latency anyway, so it gets fewer.
fn affordable_lanes(stage: &Stage) -> usize {
    affordable_lanes_up_to(stage, 16)
}

fn affordable_lanes_up_to(stage: &Stage, most: usize) -> usize {
    const BUDGET: usize = 256;
    1 << (BUDGET / cost(stage).max(1)).clamp(1, most).ilog2()
}

/// Roughly the instructions in one copy of a stage's program.
fn cost(stage: &Stage) -> usize {
    let cost = |source: &Source| match source {
        Source::Apply { op, .. } => op.row().cost as usize,
        Source::Load { .. } | Source::Index(_) => 4,
        Source::Check { .. } => 2,
        Source::Cast(_) => 1,
        Source::Scalar(_) | Source::Primitive(_) => 0,
    };
    let program = &stage.program;
    let total: usize = program.instructions.iter().map(|step| cost(&step.source)).sum();
    total + 4 * program.stores.len()
}

/// How many runs of `width` a thread should work on at once to keep the memory busy.
fn runs_in_flight(stage: &Stage, width: usize) -> usize {
    const BYTES_IN_FLIGHT: usize = 32;
    let loaded: usize = (stage.program.instructions.iter())
        .filter(|step| match step.source {
            Source::Load { access, displacement, .. } => {
                displacement.is_some() || stage.accesses[access].strides.last() != Some(&0)
            }
            _ => false,
        })
        .map(|step| step.dtype.size())
        .sum();
    // A stage that loads nothing still gains from a few runs, which share the thread's set-up.
    let loaded = if loaded == 0 { 4 } else { loaded };
    let wanted = BYTES_IN_FLIGHT.div_ceil(width * loaded).next_power_of_two();
    wanted.min(affordable_lanes(stage) / width).clamp(1, 8)
}
