use vsip_core::kernel::{Histogram, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Histogram, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
