//! Loops with feedback: `recurrence.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::{Role, Stage, Variable};
use vsip_core::primitive::{LoopBuffers, Recurrence};

use super::course::{Course, later_axes};
use super::fft::MAX_THREADS;
use super::{Limits, Schedule, Scratch, THREADS, WARP, cost, index_type, map};
use crate::kernel_key::TemplateArgument::{self, Count, Flag};
use crate::kernel_key::{LoopBody, Skeleton, Tuning};
use crate::parameters::Parameters;

/// The most elements of a variable or a stage in a step that one thread runs, and in one that a warp does.
const MAX_THREAD_WIDTH: usize = 48;
const MAX_WARP_WIDTH: usize = 512;
/// The most instructions in a step that one thread runs, all of which are unrolled.
const MAX_THREAD_WORK: usize = 1 << 15;
/// The most instructions in the code that a lone thread unrolls for a batch.
const MAX_UNROLLED_WORK: usize = 1024;
/// For each member of a team, the most bytes in the slots of a batch. Those of a loop that sets its own
/// pace are not in registers, and it passes over some.
const MAX_BATCH_BYTES: usize = 128;
const MAX_PACED_BYTES: usize = 256;
/// A longer batch would hide no more latency.
const MAX_BATCH: usize = 32;
/// Left for the static shared memory of folds.
const FOLD_BYTES: usize = 8 << 10;

pub fn schedule(
    recurrence: &Recurrence,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let Recurrence { lanes, samples, is_interleaved, .. } = *recurrence;
    let (body, buffers) = (&*recurrence.body, LoopBuffers::of(&recurrence.body));
    let in_frame = body.variables.iter().filter(|own| !own.role.is_shared());
    let widest = body
        .stages()
        .map(Stage::element_count)
        .chain(in_frame.map(|own| own.elements.len))
        .fold(1, usize::max);
    // The order of a fold follows the team, so that depends on the body alone.
    let team = match widest {
        width if width <= MAX_THREAD_WIDTH && body.work() <= MAX_THREAD_WORK => 1,
        width if width <= MAX_WARP_WIDTH => WARP,
        _ => THREADS,
    };
    let own = LoopBody { body: recurrence.body.0.clone(), team, batch: 1 };
    let own = LoopBody { batch: batch(&own, prologue, epilogue), ..own };
    let frame_bytes = own.frame_bytes(|_, _| true);
    let is_on_chip = team == 1 || frame_bytes + FOLD_BYTES <= limits.shared_bytes;
    let threads = match team {
        // Small blocks spread a few lanes over all the multiprocessors.
        1 if lanes < limits.multiprocessors * THREADS => WARP,
        1 => THREADS,
        _ => team,
    };
    let blocks = match is_on_chip {
        true => lanes.div_ceil(threads / team).min(if team == 1 { usize::MAX } else { 1 << 20 }),
        false => lanes.min(2 * limits.multiprocessors),
    };

    let longest = recurrence.streams().map(|own| own.len).fold(widest, usize::max);
    let mut geometry = Parameters::new(index_type(prologue, lanes.saturating_mul(longest)));
    geometry.scratch().indices([lanes, samples, recurrence.capacity()]);
    (0..buffers.count).for_each(|buffer| _ = geometry.buffer(Some(buffer)));
    let shared_bytes = if team > 1 && is_on_chip { frame_bytes } else { 0 };
    // A lone thread needs registers for its frame, and a team other teams to run while it waits.
    let resident_blocks = match team {
        1 => 1,
        _ => (MAX_THREADS / team).min(limits.shared_bytes / shared_bytes.max(1)),
    };
    let inner = if is_interleaved { lanes } else { 1 };
    let axes = later_axes(prologue, recurrence.input_len(), inner);
    Schedule {
        skeleton: Skeleton {
            header: "recurrence.cuh",
            entries: &["recurrence"],
            threads,
            tuning: Some(Tuning { shared_bytes, resident_blocks, inlines_routines: true }),
            arguments: vec![
                Count(team),
                Count(map::vector_width(prologue)),
                Count(map::vector_width(epilogue)),
                TemplateArgument::Course(Course::of(axes, inner)),
                Flag(is_interleaved),
                Flag(is_on_chip),
                TemplateArgument::Body(own),
            ],
        },
        geometry,
        blocks: smallvec![blocks],
        scratch: Scratch::Bytes(if is_on_chip { 0 } else { blocks * frame_bytes }),
    }
}

/// The slots of a frame: a power of two, so that they make whole vectors.
fn batch(own: &LoopBody, prologue: &Stage, epilogue: &Stage) -> usize {
    let LoopBody { body, team, .. } = own;
    let slot = |it: &Variable| own.slot_spacing(it) * it.elements.dtype.size();
    let (bytes, reading) =
        (body.variables.iter().map(slot).sum::<usize>(), cost(prologue) * body.pitch);
    let (room, work, least) = match body.cursor {
        Some(cursor) => (MAX_PACED_BYTES, reading, 2 * cursor.min_advance),
        None => (MAX_BATCH_BYTES, reading + body.work() + cost(epilogue), 2),
    };
    let unrolled = if *team == 1 { MAX_UNROLLED_WORK / work.max(1) } else { usize::MAX };
    let most = (team * room / bytes).min(unrolled).min(MAX_BATCH);
    let is_linked = body.all(Role::State).chain(body.all(Role::Parameter)).next().is_some();
    if most >= least && (is_linked || body.cursor.is_some()) { 1 << most.ilog2() } else { 1 }
}
