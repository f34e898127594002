use vsip_core::kernel::{Iir, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Iir, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
