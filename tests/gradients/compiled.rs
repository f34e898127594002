//! Backward passes as CUDA.

use vsip::conformance::{compile_gradient, compile_only_device, runner, strategy};

#[test]
#[ignore = "needs NVRTC"]
fn gradients_of_random_graphs_compile() {
    let device = compile_only_device(90).unwrap();
    let outcome =
        runner(1, 40).run(&strategy::graph(10), |graph| Ok(compile_gradient(&device, &graph)?));
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(device.stats().compiles > 30);
}

#[cfg(feature = "linalg")]
#[test]
#[ignore = "needs NVRTC"]
fn the_gradients_of_f16_layers_are_all_on_tensor_cores() {
    use crate::layers::{layer, operands};

    let device = compile_only_device(90).unwrap();
    for (channels, pools, parts) in [([0, 16, 32], true, 1), ([32, 16, 16], false, 2)] {
        let at = device.scope(|| operands([16, 16], channels));
        let gradients = vsip::grad(&at, |at| Ok(layer::<vsip::f16>(at, pools)?.sum())).unwrap();
        let plans = vsip::explain(&[&gradients]).to_string();
        let count = |words: &str| plans.lines().filter(|line| line.contains(words)).count();
        assert_eq!(
            [count("other f16 channels"), count("weight gradient over")],
            [parts; 2],
            "{plans}"
        );
        vsip::eval(&[&gradients]).unwrap();
    }
}

#[test]
#[ignore = "needs NVRTC"]
fn the_gradient_of_a_long_f32_chain_compiles() {
    use vsip::prelude::*;
    use vsip::signal::{Iir, Resampler};

    let device = compile_only_device(90).unwrap();
    let at = device.scope(|| {
        (Vector::<f32>::ones(1 << 18), Vector::<f32>::ones(200), Vector::<f32>::ones(1 << 16))
    });
    let sections = device.scope(|| Matrix::from([[0.2, 0.4, 0.2, 1.0, -0.4, 0.2]]));
    let mut iir = Iir::new(&sections).unwrap();
    let gradients = vsip::grad(&at, |(x, taps, positions)| {
        let resampled =
            Resampler::new(&taps.slice(s![..24]), 3, 2)?.apply(&Fir::new(taps)?.apply(x));
        Ok(iir
            .apply(&resampled)
            .interpolate(&positions.cast::<f64>())
            .frames(256, 64)
            .rfft()
            .norm()
            .max())
    });
    let before = device.stats().compiles;
    vsip::eval(&[&gradients.unwrap()]).unwrap();
    assert!(device.stats().compiles > before + 10);
}
