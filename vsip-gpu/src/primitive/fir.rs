//! FIR filters: `fir.cuh`, which explains the terms.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Fir;

use super::{Schedule, Scratch, THREADS, affordable_lanes, even_share, index_type};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Flag, Type};
use crate::parameters::Parameters;

/// The most taps in a round, as in `fir.cuh`.
const ROUND_TAPS: usize = 512;
/// More slices would leave a block so few outputs that its tile is mostly overlap.
const MAX_SLICES: usize = 16;

/// The buffers of the `kept` samples of each channel before and after a block of `len`.
pub struct History {
    pub before: Option<usize>,
    pub after: Option<usize>,
    pub channels: usize,
    pub len: usize,
    pub kept: usize,
}

impl History {
    /// Appends the struct of this name, and adds the blocks that it needs to the filter's own.
    pub fn append_to(&self, geometry: &mut Parameters, blocks: usize, threads: usize) -> usize {
        let Self { before, after, channels, len, kept } = *self;
        let (before, after) = if kept == 0 { (None, None) } else { (before, after) };
        geometry.buffer(before).buffer(after).indices([blocks, channels, len]);
        geometry.divisors([kept.max(1)]).end_struct();
        blocks + after.map_or(0, |_| (channels * kept).div_ceil(threads))
    }
}

/// The outputs that a launch sums.
#[derive(Clone, Copy)]
pub enum Wanted {
    All,
    /// Only the history is kept.
    None,
    /// Those whose bits are set, at this offset in the scratch memory, with so many words for each
    /// channel.
    Doubted {
        offset: usize,
        words: usize,
    },
}

/// The threads that share the phases of an output.
pub fn slices(tap_count: usize, decimation: usize) -> usize {
    even_share(decimation.min(tap_count), MAX_SLICES)
}

pub fn schedule(fir: &Fir, wanted: Wanted, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Fir { channels, len, tap_count, .. } = *fir;
    let outputs = fir.outputs();
    // Beyond both the block and the taps all decimations act alike, and this one fits an index.
    let decimation = fir.decimation.min(len.max(tap_count).max(2));

    // The order of summation, which must not depend on the block.
    let phases = decimation.min(tap_count);
    let slices = slices(tap_count, decimation);
    let taps_per_phase = tap_count.div_ceil(decimation);
    let depth = taps_per_phase.min(ROUND_TAPS / slices);

    // The tile, which stays within the 48 KB of shared memory that every GPU gives a block.
    let (window, chunk) = match (fir.output_type().size(), decimation) {
        (4, 1) => (12, 4),
        (8, 1) => (10, 2),
        (4, _) => (15, 1),
        (8, _) => (7, 1),
        _ => (5, 1),
    };
    // Small blocks wait less at barriers, but slices need a large one to have enough outputs.
    let threads = if decimation == 1 { THREADS / 2 } else { THREADS };
    let block_teams = threads / slices;
    let teams = outputs.div_ceil(window).min(block_teams);
    let segment_len = teams * window;
    let rows = segment_len + depth.next_multiple_of(chunk);
    let channels_that_fit = (threads * window + ROUND_TAPS) / (rows * slices);
    let block_channels = channels.min(block_teams / teams).min(channels_that_fit);

    let segments = outputs.div_ceil(segment_len);
    let filter_blocks = match wanted {
        Wanted::None => 0,
        _ => channels.div_ceil(block_channels) * segments,
    };

    let mut geometry = Parameters::new(index_type(prologue, channels * tap_count));
    let (before, after) = (fir.history, fir.next_history);
    let history = History { before, after, channels, len, kept: tap_count - 1 };
    let blocks = history.append_to(&mut geometry, filter_blocks, threads);
    geometry.buffer(Some(fir.taps));
    match wanted {
        Wanted::Doubted { offset, words } => geometry.scratch_at(offset).indices([words]),
        _ => geometry.buffer(None).indices([0]),
    };
    geometry
        .indices([fir.signal_len.unwrap_or(0)])
        .indices([channels, len, outputs, tap_count, decimation, fir.phase])
        .indices([phases, taps_per_phase, depth, block_channels])
        .divisors([slices, segments, teams, rows, segment_len]);
    let arguments = vec![
        Type(fir.sample_type),
        Type(fir.tap_type),
        Type(fir.output_type()),
        Count(window),
        Count(chunk),
        Flag(fir.decimation > 1),
        Flag(block_channels == 1 && slices == decimation),
        // Enough to load a tile in one go, so that a block waits for memory only once.
        Count(affordable_lanes(prologue).min(window + THREADS / threads)),
        Count(affordable_lanes(epilogue).min(4)),
    ];
    Schedule {
        skeleton: Skeleton {
            header: "fir.cuh",
            entries: &["fir"],
            threads,
            tuning: None,
            arguments,
        },
        geometry,
        blocks: smallvec![blocks],
        scratch: Scratch::NONE,
    }
}
