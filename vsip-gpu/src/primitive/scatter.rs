//! Scatters: `scatter.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Scatter;

use super::{Schedule, Scratch, THREADS, affordable_lanes, index_type};
use crate::blueprint::Skeleton;
use crate::blueprint::TemplateArgument::{Count, Type};
use crate::parameters::Parameters;

pub fn schedule(scatter: &Scatter, output: &Stage) -> Schedule {
    let Scatter { target, split: Split { outer, len, inner }, count } = *scatter;
    let dtype = output.program.instructions[output.program.results[0]].dtype;
    let (values, runs) = (output.element_count(), affordable_lanes(output).min(4));
    let index_type = index_type(output, outer * len * inner);

    let mut geometry = Parameters::new(index_type);
    geometry.buffer(Some(target)).scratch().indices([len, values]).divisors([count, inner]);
    let place_blocks = count.div_ceil(THREADS);
    Schedule {
        skeleton: Skeleton {
            header: "scatter.cuh",
            entries: &["scatter_clear", "scatter_elect", "scatter_write"],
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(dtype), Count(runs)],
        },
        geometry,
        blocks: smallvec![place_blocks, place_blocks, values.div_ceil(THREADS * runs)],
        scratch: Scratch::Bytes(len * index_type.size()),
    }
}
