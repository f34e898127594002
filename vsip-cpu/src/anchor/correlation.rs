use vsip_core::kernel::{Correlation, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Correlation, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
