use vsip_core::kernel::{Sort, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Sort, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
