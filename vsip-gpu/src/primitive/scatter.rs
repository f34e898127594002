//! Scatters: `scatter.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::layout::Split;
use vsip_core::primitive::Scatter;

use super::{Schedule, Scratch, THREADS, affordable_lanes, index_type};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::parameters::Parameters;

pub fn schedule(scatter: &Scatter, epilogue: &Stage) -> Schedule {
    let Scatter { target, split: Split { outer, len, inner }, count } = *scatter;
    let dtype = epilogue.program.instructions[epilogue.program.results[0]].dtype;
    let (values, runs) = (epilogue.element_count(), affordable_lanes(epilogue).min(4));
    let index_type = index_type(epilogue, outer * len * inner);

    let mut geometry = Parameters::new(index_type);
    geometry.buffer(Some(target)).scratch().indices([len, values]).divisors([count, inner]);
    let index_blocks = count.div_ceil(THREADS);
    Schedule {
        skeleton: Skeleton {
            header: "scatter.cuh",
            entries: &["scatter_clear", "scatter_elect", "scatter_write"],
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(dtype), Count(runs)],
        },
        geometry,
        blocks: smallvec![index_blocks, index_blocks, values.div_ceil(THREADS * runs)],
        scratch: Scratch::Bytes(len * index_type.size()),
    }
}
