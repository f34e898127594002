//! Polyphase filters: `resample.cuh`, which explains the terms.

use num_integer::gcd;
use smallvec::smallvec;
use vsip_core::DType;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Resample;

use super::fir::History;
use super::{Schedule, Scratch, Share, THREADS, WARP, affordable_lanes, index_type};
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The most taps in a round, as in `resample.cuh`.
const ROUND_TAPS: usize = 512;
/// With fewer taps than this, a thread would spend its time on adding up the team's sums.
const MIN_TAPS_PER_SLICE: usize = 12;
/// The room for both tiles.
const SHARED_BYTES: usize = 40 << 10;
/// That of a phase, which leaves some for the others.
const PHASE_BYTES: usize = 24 << 10;
/// As many as every GPU has.
const RESIDENT_THREADS: usize = 1024;
/// The most that a thread's sums may take.
const SUMS_BYTES: usize = 64;
/// Odd numbers, which spread the windows of neighbouring teams over the banks.
const COPIES: [usize; 4] = [15, 7, 3, 1];
/// With more samples than this in a period of the branches, copies have few in common.
const LONGEST_SHARED_PERIOD: usize = 3;
/// A small job is spread over this many blocks, since its latency counts.
const MIN_BLOCKS: usize = 256;

/// The threads that share an output. That fixes the order of summation, so it must not depend on the block.
fn slices(depth: usize) -> usize {
    1 << (depth / MIN_TAPS_PER_SLICE).clamp(1, WARP).ilog2()
}

/// How well a phase's outputs fill its threads, each of which wants several copies.
pub fn busy_share(resample: &Resample, Share { problems, threads }: Share) -> f64 {
    let copies = problems * resample.outputs * slices(resample.depth) / threads;
    (copies as f64 / COPIES[1] as f64).min(1.0)
}

pub fn schedule(
    resample: &Resample,
    share: Option<Share>,
    prologue: &Stage,
    epilogue: &Stage,
) -> Schedule {
    let Resample { channels, len, outputs, up, down, depth, .. } = *resample;
    let (channels, threads, most_bytes, least_blocks) = match share {
        Some(Share { problems, threads }) => (problems, threads, PHASE_BYTES, 1),
        None => (channels, THREADS, SHARED_BYTES, MIN_BLOCKS),
    };
    let (sample_bytes, sum_bytes) = (resample.sample_type.size(), resample.output_type().size());
    let slices = slices(depth);

    let round_taps = depth.min(ROUND_TAPS);
    let tile_len = |outputs: usize| ((outputs - 1) * down).div_ceil(up) + round_taps;
    let bytes = |outputs: usize| tile_len(outputs) * sample_bytes + outputs * sum_bytes;
    // The sums start on a multiple of their size.
    let room = most_bytes - sum_bytes;
    let that_fit =
        (room - (round_taps + 1) * sample_bytes) * up / (down * sample_bytes + up * sum_bytes);
    let per_block = (channels * outputs / least_blocks).max(threads / slices);
    // The last bound keeps upsampled distances within an index.
    let longest = that_fit.min(per_block).min((1 << 30) / down).max(1);

    let common = gcd(up, down);
    let (period, period_samples) = (up / common, down / common);
    let shares_samples = period_samples <= LONGEST_SHARED_PERIOD;
    let spacing =
        if shares_samples { period * slices } else { (WARP / slices).next_multiple_of(period) };
    let suits = |&copies: &usize| {
        let keeps_threads_busy = copies * threads / slices <= 2 * longest;
        let fits = copies * sum_bytes <= SUMS_BYTES && copies * spacing <= longest.min(outputs);
        fits && keeps_threads_busy
    };
    let copies = COPIES.into_iter().find(suits).unwrap_or(1);
    let spacing = if copies == 1 { 1 } else { spacing };
    let advance = spacing * down / up;

    let groups = (longest / (copies * spacing)).min(outputs.div_ceil(copies * spacing));
    let segment_len = groups * copies * spacing;
    let block_channels =
        channels.min(room / bytes(segment_len)).min(per_block / segment_len).max(1);
    let samples_bytes = block_channels * tile_len(segment_len) * sample_bytes;
    let (sums_start, segments) =
        (samples_bytes.next_multiple_of(sum_bytes), outputs.div_ceil(segment_len));

    let mut geometry =
        Parameters::named("ResampleGeometry", index_type(prologue, channels.max(up) * depth));
    let (before, after) = (resample.history, resample.next_history);
    let history = History { before, after, channels, len, kept: depth - 1 };
    let filter_blocks = channels.div_ceil(block_channels) * segments;
    let blocks = history.append_to(&mut geometry, filter_blocks, threads);
    geometry
        .buffer(Some(resample.branches))
        .scalar(resample.phase, DType::U64)
        .indices([
            channels,
            len,
            outputs,
            down,
            depth,
            resample.full_branches,
            block_channels,
            advance,
        ])
        .indices([sums_start])
        .divisors([up, spacing, segments])
        .divisors([groups * spacing, tile_len(segment_len), segment_len]);
    let arguments = vec![
        Type(resample.sample_type),
        Type(resample.tap_type),
        Type(resample.output_type()),
        Count(slices),
        Count(copies),
        Count(if shares_samples && copies > 1 { advance } else { 0 }),
        Count(affordable_lanes(prologue).min(8)),
        Count(affordable_lanes(epilogue).min(4)),
    ];
    Schedule {
        skeleton: Skeleton {
            header: "resample.cuh",
            entries: &["resample"],
            threads,
            tuning: Some(Tuning {
                // Alone it is the same for blocks of any length, so that they share a module.
                shared_bytes: share.map_or(SHARED_BYTES, |_| {
                    sums_start + block_channels * segment_len * sum_bytes
                }),
                resident_blocks: RESIDENT_THREADS / threads,
                inlines_routines: false,
            }),
            arguments,
        },
        geometry,
        blocks: smallvec![blocks],
        scratch: Scratch::NONE,
    }
}
