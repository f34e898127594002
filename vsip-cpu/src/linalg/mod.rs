//! Linear algebra.

use vsip_core::Result;
use vsip_core::backend::Launcher;
use vsip_core::linalg::Linalg;

pub fn prepare(linalg: &Linalg) -> Result<Box<dyn Launcher>> {
    match *linalg {}
}
