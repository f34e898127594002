//! `vsip denoise` with no options.

use vsip::ndarray::Array3;
use vsip_denoise::{Image, Pass};

use crate::shell::Shell;

#[test]
fn the_built_in_weights_clean_hdr_and_ldr_images() -> vsip::Result<()> {
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(1));
    let clean = Array3::from_shape_fn((32, 32, 3), |(_, x, k)| 0.15 + 0.005 * (x + 5 * k) as f32);
    let noisy = &clean * Array3::from_shape_simple_fn((32, 32, 1), || 0.4 + 1.2 * random.f32());
    let error = |pixels: &Array3<f32>| (pixels - &clean).pow2().sum();
    for kind in ["exr", "png"] {
        Image::new(noisy.clone()).write(shell.path(&format!("in.{kind}")))?;
        shell.run(&format!("denoise in.{kind} out.{kind}")).succeeds();
        let result = Image::read(shell.path(&format!("out.{kind}")), Pass::Color, None)?;
        assert!(error(&result.pixels) < error(&noisy) / 4.0, "{kind}");
    }
    Ok(())
}
