use vsip_core::kernel::{Find, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Find, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
