//! A short FIR filter as a phase: `fir_phase.cuh`, which explains the terms.

use vsip_core::kernel::Phase;
use vsip_core::primitive::{Fir, Primitive};

use crate::kernel_key::TemplateArgument::{self, Count, Type};
use crate::primitive::{affordable_lanes, even_share, fir};

/// The most that shared memory moves at once.
const CHUNK_BYTES: usize = 16;
/// The width of shared memory's banks.
const BANKS_BYTES: usize = 128;
/// The most that a window's sums may take, and that a round's samples should.
const MAX_WINDOW_BYTES: usize = 96;
const ROUND_BYTES: usize = 26 << 10;
/// From this depth, a window of one chunk would wait for shared memory.
const DEEP: usize = 8;
/// The registers that a thread has to spare, of those that every phase is allowed.
const UNUSED_REGISTERS: usize = 16;

pub struct FilterPhase {
    pub arguments: Vec<TemplateArgument>,
    pub bytes: usize,
    pub registers: usize,
}

/// What a block has of a filter's signal.
pub enum Share {
    /// So many tiles, each with so many whole channels.
    Tiles { slots: usize, channels: usize },
    /// Up to so many outputs of one channel.
    Outputs(usize),
}

pub fn filter_of(phase: &Phase) -> Option<&Fir> {
    match &phase.steps.first()?.primitives[0] {
        Primitive::Fir(fir) => Some(fir),
        _ => None,
    }
}

impl FilterPhase {
    /// `None` if it decimates so much that few threads would have an output.
    pub fn new(phase: &Phase, fir: &Fir, share: Share, threads: usize) -> Option<Self> {
        let Fir { tap_count, decimation, .. } = *fir;
        let [sample, tap, sum] = [fir.sample_type, fir.tap_type, fir.output_type()];
        let (chunk, depth) = (CHUNK_BYTES / sample.size(), tap_count.div_ceil(decimation));
        let lead = (depth - 1).next_multiple_of(chunk);
        let (stretches, [channels, len, outputs]) = match share {
            Share::Tiles { slots, channels } => {
                (slots * channels, [channels, fir.len, fir.outputs()])
            }
            Share::Outputs(outputs) => (1, [1, 0, outputs]),
        };
        let rows = stretches * (lead + outputs) - lead;

        // An odd number of chunks spreads a warp's windows over the banks.
        let most_rows = (ROUND_BYTES / sample.size()) / decimation;
        let windows = [1, 3, 5].map(|chunks| chunks * chunk).into_iter();
        let mut windows = windows.filter(|window| window * sum.size() <= MAX_WINDOW_BYTES);
        let is_enough = |&window: &usize| {
            window * threads >= rows.min(most_rows) && (window > chunk || depth < DEEP)
        };
        let window = windows.clone().find(is_enough).or(windows.next_back())?;
        let most = threads.min(most_rows / window);
        let round = window * even_share(rows.div_ceil(window), (most >= 8).then_some(most)?);

        // The planes start in different banks.
        let skew = (BANKS_BYTES / decimation.next_power_of_two()).max(CHUNK_BYTES) % BANKS_BYTES;
        let plane_bytes = ((round + lead) * sample.size()).next_multiple_of(BANKS_BYTES) + skew;
        let taps_bytes = decimation.min(tap_count) * depth.next_multiple_of(4) * tap.size();
        let bytes = (decimation * plane_bytes).max(round * sum.size()) + taps_bytes;

        let (prologue, slices) = (&phase.steps[0].prologue, fir::slices(tap_count, decimation));
        let samples = ((round + lead) * decimation).div_ceil(threads);
        // A block should wait for memory as seldom as it can.
        let runs = [
            even_share(samples, (2 * affordable_lanes(prologue)).min(16)),
            even_share((round / threads).max(1), affordable_lanes(&phase.epilogue).min(6)),
        ];
        let sizes = [tap_count, decimation, slices, window, round, plane_bytes / sample.size()];
        let counts = sizes.into_iter().chain([channels, len, outputs, bytes]).chain(runs);
        let sets = if slices > 1 || sum.size() == 4 { 2 } else { 1 };
        let held = sets * window * sum.size() + (window + chunk) * sample.size();
        Some(Self {
            arguments: [sample, tap, sum].map(Type).into_iter().chain(counts.map(Count)).collect(),
            bytes,
            registers: (held / 4).saturating_sub(UNUSED_REGISTERS),
        })
    }
}
