//! Bicubic interpolation: `bicubic.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Bicubic;

use super::{Schedule, Scratch, THREADS, affordable_lanes, index_type};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::parameters::Parameters;

pub fn schedule(bicubic: &Bicubic, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let Bicubic { batch, height, width, count, sample_type, images, .. } = *bicubic;
    // Each run has sixteen loads in flight already.
    let runs = affordable_lanes(prologue).min(affordable_lanes(epilogue)).min(2);
    let mut geometry = Parameters::new(index_type(prologue, batch * height * width));
    geometry.buffer(Some(images)).indices([height, width, batch * count]).divisors([count]);
    Schedule {
        skeleton: Skeleton {
            header: "bicubic.cuh",
            entries: &["bicubic"],
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(sample_type), Count(runs)],
        },
        geometry,
        blocks: smallvec![(batch * count).div_ceil(THREADS * runs)],
        scratch: Scratch::NONE,
    }
}
