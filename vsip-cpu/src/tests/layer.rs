//! The library's tests hold the best level to plain loops. This holds the others to the best.

use vsip_core::primitive::{Channels, Layer, Primitive};

use super::*;

/// Sixteenths, whose sums are exact whether or not multiplication and addition are fused.
fn sixteenths(len: usize, seed: u64) -> Vec<f32> {
    noise(len, seed).iter().map(|x| (x * 16.0).round() as f32 / 16.0).collect()
}

#[test]
fn layers_agree() {
    let (batch, height, width, dtype) = (2, 18, 54, DType::F32);
    for (coarse, fine, outputs, pools) in [(0, 19, 3, true), (0, 32, 40, false), (20, 5, 33, false)]
    {
        let channels = Channels { coarse, fine, outputs };
        let (weights, bias, coarse) = (1, 2, (coarse > 0).then_some(3));
        let layer = Layer { batch, height, width, channels, pools, dtype, weights, bias, coarse };
        let (pixels, (rows, columns)) = (batch * height * width, layer.output_size());
        let lens = [pixels * fine, channels.list_start(channels.groups(), 0), 64, pixels * 5];
        let inputs = lens.map(|len| sixteenths(len, len as u64));
        let len = batch * rows * columns * outputs;
        let kernel = Kernel::new(
            vec![Step::new(Builder::reading(dtype, 0, lens[0], 1), Primitive::Layer(layer))],
            Builder::writing(&[dtype], 4, len),
            vec![dtype; 5],
            Vec::new(),
        );
        let mut results = machines().map(|machine| {
            let mut sums = vec![f32::NAN; len];
            let buffers: Vec<_> =
                inputs.iter().map(|x| read(x)).chain([written(&mut sums)]).collect();
            // SAFETY: both stages are dense, and each input is as long as the layer needs.
            unsafe { machine.launch(&kernel, &buffers, &[]) };
            (machine, sums)
        });
        let (_, best) = results.next().unwrap();
        results.for_each(|(machine, sums)| assert!(sums == best, "{layer} {machine:?}"));
    }
}
