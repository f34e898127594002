use vsip_core::kernel::{Histogram, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Histogram, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
