//! `vsip denoise` on whole renders and sequences, and `vsip train`.

mod built_in;
mod openexr;
#[path = "../command/linked/seeded.rs"]
mod seeded;
mod sequences;
#[allow(dead_code, reason = "the other tests of the command use the rest")]
#[path = "../command/shell.rs"]
mod shell;
mod train;

use vsip::ndarray::Array3;
use vsip_denoise::Image;

use shell::Shell;

fn image(width: usize, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::new(Array3::from_shape_simple_fn((18, width, 3), || random.f32()))
}

/// With a folder `w` of slim networks.
fn studio() -> Shell {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("w")).unwrap();
    for (name, inputs) in [("hdr", 3), ("hdr_alb_nrm", 9)] {
        shell.put(&format!("w/rt_{name}.tza"), seeded::file(&seeded::slim(inputs, seeded::BASE)));
    }
    shell
}
