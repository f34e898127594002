//! Transforms by cuFFT, with a launch for each stage: `fft_staging.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::{Fft, Split, Stage};

use super::{stages, transposed_bytes};
use crate::anchor::{Schedule, Scratch, THREADS, affordable_lanes, index_type};
use crate::blueprint::Skeleton;
use crate::blueprint::TemplateArgument::{Count, Kind, Type};
use crate::engine::Batch;
use crate::parameters::Parameters;

/// The lines that a warp takes if they lie side by side.
const STRIDED_GROUP: usize = 8;

pub fn schedule(fft: &Fft, input: &Stage, output: &Stage) -> Schedule {
    let Split { outer, len, inner } = fft.split;
    let (first, last, lines) = (fft.first, fft.last(), outer * inner);
    let group = if inner > 1 || transposed_bytes(output).is_some() { STRIDED_GROUP } else { 1 };
    let grouped_lines = lines.next_multiple_of(group);
    let lanes = stages(fft, input, output).map(affordable_lanes).fold(4, usize::min);
    let blocks_for = |stage: &Stage| {
        (stage.element_count() / lines).saturating_mul(grouped_lines).div_ceil(THREADS * lanes)
    };

    let mut geometry = Parameters::new(index_type(input, grouped_lines.saturating_mul(len)));
    geometry.scratch().indices([lines, len]).divisors([inner]);
    geometry.divisors([first.input_len(len), first.output_len(len), last.output_len(len)]);
    let real = fft.dtype.real();
    Schedule {
        skeleton: Skeleton {
            header: "fft_staging.cuh",
            entries: match fft.then {
                Some(_) => &["fft_input", "fft_middle", "fft_output"],
                None => &["fft_input", "fft_output"],
            },
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(real), Count(group), Count(lanes), Kind(first), Kind(last)],
            given: smallvec![last.output_type(fft.dtype)],
        },
        geometry,
        blocks: stages(fft, input, output).map(blocks_for).collect(),
        scratch: Scratch::Lines(Batch { dtype: fft.dtype, len, lines }),
    }
}
