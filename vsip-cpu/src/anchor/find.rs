use vsip_core::kernel::{Find, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Find, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
