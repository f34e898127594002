//! The radar of `examples/sar.cpp` gives the same image as its twin in Rust.

// Its `main` and its measurements are not needed here.
#[allow(dead_code)]
#[path = "../../../examples/sar.rs"]
mod example;

use libtest_mimic::Trial;
use vsip::prelude::*;

use crate::build::{Placement, Program, in_crate, succeed};

pub fn trials() -> Vec<Trial> {
    vec![crate::trial("sar::both_languages_give_one_image", || compare_images().unwrap())]
}

fn compare_images() -> vsip::Result<()> {
    let expected = example::RangeDoppler::new()?.focus(&example::echoes()).evaluated()?;
    let peak = expected.norm().max().get()?;
    let program = Program::compile(&in_crate("examples/sar.cpp"), "f");
    for placement in [Placement::Usual, Placement::Split(0)] {
        let file = tempfile::NamedTempFile::new().unwrap();
        succeed(program.command(&[], placement).arg(file.path()));
        let bytes = std::fs::read(file.path()).unwrap();
        let parts: Vec<_> =
            bytes.as_chunks().0.iter().map(|&part| f32::from_ne_bytes(part)).collect();
        let pixels = parts.as_chunks().0.iter().map(|&[re, im]| Complex::new(re, im)).collect();
        let image = Matrix::from_shape_vec(expected.dim(), pixels)?;
        let error = (image - &expected).norm().max().get()? / peak;
        assert!(error < 1e-6, "{placement:?}: a pixel differs by {error:e} of the peak");
    }
    Ok(())
}
