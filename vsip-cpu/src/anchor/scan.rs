use vsip_core::kernel::{Scan, Stage};

use super::Listed;
use crate::level::Level;

pub fn compile(_: &Scan, _input: &Stage, _output: &Stage, _: Level) -> Box<dyn Listed> {
    todo!()
}
