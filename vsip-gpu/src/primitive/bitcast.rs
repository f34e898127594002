//! Bytes as words, or words as bytes: `bitcast.cuh`.

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::Bitcast;

use super::{Schedule, Scratch, THREADS, affordable_lanes, index_type, runs_in_flight};
use crate::kernel_key::Skeleton;
use crate::kernel_key::TemplateArgument::{Count, Type};
use crate::parameters::Parameters;

pub fn schedule(bitcast: &Bitcast, prologue: &Stage, epilogue: &Stage) -> Schedule {
    let (Bitcast { words, from, to }, [inputs, outputs]) = (*bitcast, bitcast.per_word());
    let runs = runs_in_flight(prologue, inputs).min(affordable_lanes(epilogue) / outputs).max(1);
    let mut geometry = Parameters::new(index_type(prologue, words * size_of::<u64>()));
    geometry.indices([words]);
    Schedule {
        skeleton: Skeleton {
            header: "bitcast.cuh",
            entries: &["bitcast"],
            threads: THREADS,
            tuning: None,
            arguments: vec![Type(from), Type(to), Count(runs)],
        },
        geometry,
        blocks: smallvec![words.div_ceil(THREADS * runs)],
        scratch: Scratch::NONE,
    }
}
