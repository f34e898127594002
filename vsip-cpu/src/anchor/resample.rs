use vsip_core::kernel::{Resample, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Resample, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
