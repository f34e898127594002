use vsip_core::kernel::{Sort, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Sort, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
