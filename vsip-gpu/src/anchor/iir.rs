use vsip_core::kernel::{Iir, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Iir, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
