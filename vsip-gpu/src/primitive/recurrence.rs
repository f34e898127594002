//! Loops with feedback: `recurrence.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::{Body, Role, Stage};
use vsip_core::primitive::{LoopBuffers, Recurrence};

use super::{Limits, Schedule, Scratch, THREADS, WARP, index_type, map};
use crate::kernel_key::TemplateArgument::{self, Count, Flag};
use crate::kernel_key::{LoopBody, Skeleton, Tuning};
use crate::parameters::Parameters;

/// The most elements of a variable or a stage in a step that one thread runs, and in one that a warp does.
const MAX_THREAD_WIDTH: usize = 48;
const MAX_WARP_WIDTH: usize = 512;
/// The most steps in a lone thread's batch, which is unrolled, and the most instructions in them.
const MAX_UNROLLED_STEPS: usize = 8;
const MAX_UNROLLED_WORK: usize = 512;
/// For each member of a team, the most bytes of inputs and outputs in a batch.
const MAX_BATCH_BYTES: usize = 128;
/// A longer batch would leave many steps of a short block to run singly.
const MAX_BATCH: usize = 32;
/// Each variable of a frame is aligned to this.
const ALIGNMENT: usize = 16;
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
    let in_frame = || body.variables.iter().filter(|own| !own.role.is_shared());
    let widest = body
        .stages()
        .map(Stage::element_count)
        .chain(in_frame().map(|own| own.elements.len))
        .fold(1, usize::max);
    // The order of a fold follows the team, so that depends on the body alone.
    let team = match widest {
        width if width <= MAX_THREAD_WIDTH => 1,
        width if width <= MAX_WARP_WIDTH => WARP,
        _ => THREADS,
    };
    let own = LoopBody { body: recurrence.body.0.clone(), team, batch: batch(body, team) };
    let frame_bytes: usize = in_frame()
        .map(|it| (own.room(it) * it.elements.dtype.size()).next_multiple_of(ALIGNMENT))
        .sum();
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
    Schedule {
        skeleton: Skeleton {
            header: "recurrence.cuh",
            entries: &["recurrence"],
            threads,
            tuning: Some(Tuning { shared_bytes, resident_blocks: 1, inlines_routines: true }),
            arguments: vec![
                Count(team),
                Count(map::vector_width(prologue)),
                Count(map::vector_width(epilogue)),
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

/// The steps whose inputs and outputs move together: a power of two, so that they make whole vectors.
fn batch(body: &Body, team: usize) -> usize {
    let is_linked = body.all(Role::State).chain(body.all(Role::Parameter)).next().is_some();
    if body.cursor.is_some() || !is_linked {
        return 1;
    }
    let streamed = body.variables.iter().filter(|own| own.role.is_streamed());
    let bytes: usize = streamed.map(|own| own.elements.len * own.elements.dtype.size()).sum();
    let most = match team {
        1 => (MAX_UNROLLED_WORK / body.work().max(1)).min(MAX_UNROLLED_STEPS),
        _ => MAX_BATCH,
    };
    1 << (team * MAX_BATCH_BYTES / bytes).min(most).max(1).ilog2()
}
