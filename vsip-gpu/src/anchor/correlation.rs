use vsip_core::kernel::{Correlation, Stage};

use super::{Limits, Schedule};

pub fn schedule(_: &Correlation, _input: &Stage, _output: &Stage, _: Limits) -> Schedule {
    todo!()
}
