use vsip_core::kernel::{Scan, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Scan, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
