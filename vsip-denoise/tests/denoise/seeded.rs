// Networks of the published shapes with seeded weights, and their files.

use vsip::f16;
use vsip::ndarray::{Array1, Array4};

#[allow(dead_code, reason = "only the direct sums read it all")]
pub struct Layer {
    pub name: String,
    pub taps: Array4<f32>,
    pub bias: Array1<f32>,
    pub pools: bool,
    pub upsamples: bool,
}

/// The outputs of each layer.
#[allow(dead_code, reason = "not every user needs it")]
pub const SMALL: &[usize] = &[32, 32, 32, 32, 32, 32, 32, 64, 64, 64, 64, 64, 32, 32, 32, 3];
pub const BASE: &[usize] = &[32, 32, 48, 64, 80, 96, 96, 112, 112, 96, 96, 64, 64, 64, 32, 3];
#[allow(dead_code, reason = "not every user needs it")]
pub const LARGE: &[usize] =
    &[64, 64, 96, 96, 128, 128, 192, 192, 256, 256, 192, 192, 128, 128, 96, 96, 64, 64, 3];

/// The base graph for 16 numbers of `outputs`, and the large one for 19.
pub fn layers(inputs: usize, outputs: &[usize]) -> Vec<Layer> {
    let (encoder, last) = match outputs.len() {
        16 => ("0 1* 2* 3* 4*", "0"),
        _ => ("1a 1b* 2a 2b* 3a 3b* 4a 4b*", "1c"),
    };
    let encoder = encoder.split(' ').chain(["5a", "5b"]).map(|name| ("enc", name));
    let decoder = "4a 4b 3a 3b 2a 2b 1a 1b".split(' ').chain([last]).map(|name| ("dec", name));
    let (mut random, mut channels, mut skips) = (fastrand::Rng::with_seed(1), inputs, vec![inputs]);
    let layer = |((side, name), &outputs): ((&str, &str), &usize)| {
        let (pools, upsamples) = (name.ends_with('*'), side == "dec" && name.ends_with('a'));
        channels += skips.pop_if(|_| upsamples).unwrap_or(0);
        // Mostly positive weights of sum 1 keep every feature alive, and the results among the levels of pictures.
        let scale = 1.0 / (9 * channels) as f32;
        let mut noise = |scale: f32| f32::from(f16::from_f32(scale * (8.0 * random.f32() - 3.0)));
        let taps = Array4::from_shape_simple_fn((outputs, channels, 3, 3), || noise(scale));
        let bias = Array1::from_shape_simple_fn(outputs, || noise(0.002));
        channels = outputs;
        skips.extend((pools && skips.len() < 4).then_some(outputs));
        Layer {
            name: format!("{side}_conv{}", name.trim_end_matches('*')),
            taps,
            bias,
            pools,
            upsamples,
        }
    };
    encoder.chain(decoder).zip(outputs).map(layer).collect()
}

/// With a few channels in each layer.
#[allow(dead_code, reason = "not every user needs it")]
pub fn slim(inputs: usize, shape: &[usize]) -> Vec<Layer> {
    layers(inputs, &shape.iter().map(|&outputs| 3 + outputs / 32).collect::<Vec<_>>())
}

/// A .tza file.
pub fn file(layers: &[Layer]) -> Vec<u8> {
    let (mut bytes, mut table) = (vec![0; 12], Vec::from((2 * layers.len() as u32).to_le_bytes()));
    for Layer { name, taps, bias, .. } in layers {
        for (part, layout, tensor) in
            [("weight", "oihw", taps.view().into_dyn()), ("bias", "x", bias.view().into_dyn())]
        {
            let name = format!("{name}.{part}");
            table.extend((name.len() as u16).to_le_bytes().into_iter().chain(name.bytes()));
            table.push(tensor.ndim() as u8);
            table.extend(tensor.shape().iter().flat_map(|&len| (len as u32).to_le_bytes()));
            table.extend(layout.bytes().chain(*b"h").chain((bytes.len() as u64).to_le_bytes()));
            bytes.extend(tensor.iter().flat_map(|&x| f16::from_f32(x).to_le_bytes()));
        }
    }
    let start = (bytes.len() as u64).to_le_bytes();
    bytes.splice(..12, [0xd7, 0x41, 2, 0].into_iter().chain(start));
    [bytes, table].concat()
}
