use vsip_core::kernel::{Resample, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Resample, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
