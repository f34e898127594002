//! FFTs by cuFFT, with a launch for each prologue and for the epilogue: `fft_staging.cuh`.

use vsip_core::kernel::Stage;
use vsip_core::layout::Split;

use super::{Chain, transposed_bytes};
use crate::engine::Batch;
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Kind, Type};
use crate::parameters::Parameters;
use crate::primitive::{Schedule, Scratch, THREADS, affordable_lanes, index_type};

/// The lines that a warp takes if they lie side by side.
const STRIDED_GROUP: usize = 8;

pub fn schedule(fft: &Chain<'_>) -> Schedule {
    let (prologue, epilogue) = (fft.links[0].0, fft.epilogue);
    let Split { outer, len, inner } = fft.split;
    let (first, last, lines) = (fft.links[0].1, fft.links[fft.links.len() - 1].1, outer * inner);
    let group = if inner > 1 || transposed_bytes(epilogue).is_some() { STRIDED_GROUP } else { 1 };
    let grouped_lines = lines.next_multiple_of(group);
    let lanes = fft.stages().map(affordable_lanes).fold(4, usize::min);
    let blocks_for = |stage: &Stage| {
        (stage.element_count() / lines).saturating_mul(grouped_lines).div_ceil(THREADS * lanes)
    };

    let mut geometry = Parameters::new(index_type(prologue, grouped_lines.saturating_mul(len)));
    geometry.scratch().indices([lines, len]).divisors([inner]);
    geometry.divisors([first.input_len(len), first.output_len(len), last.output_len(len)]);
    let real = fft.dtype.real();
    Schedule {
        skeleton: Skeleton {
            header: "fft_staging.cuh",
            entries: match fft.links.len() {
                1 => &["fft_prologue", "fft_epilogue"],
                _ => &["fft_prologue", "fft_second_prologue", "fft_epilogue"],
            },
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(real), Count(group), Count(lanes), Kind(first), Kind(last)],
        },
        geometry,
        blocks: fft.stages().map(blocks_for).collect(),
        scratch: Scratch::Lines(Batch { dtype: fft.dtype, len, lines }),
    }
}
