use vsip_core::primitive::{Primitive, Resample};

use super::fir::{assert_near, draw, numbers, parts, type_pairs};
use super::*;
use crate::math::Float;

fn primitive([sample_type, tap_type]: [DType; 2], sizes: [usize; 5], phase: usize) -> Resample {
    let [channels, len, up, down, depth] = sizes;
    let (outputs, history, next_history) = ((len * up - phase).div_ceil(down), Some(2), Some(3));
    Resample {
        channels,
        len,
        outputs,
        up,
        down,
        depth,
        full_branches: up,
        phase: 0,
        sample_type,
        tap_type,
        branches: 1,
        history,
        next_history,
    }
}

/// The outputs and the next history, from the samples, the branches and the history.
fn run<T: Float>(
    resample: Resample,
    phase: usize,
    inputs: [&[T]; 3],
    machine: Machine,
) -> [Vec<T>; 2] {
    let (sample, output) = (resample.sample_type, resample.output_type());
    let count = resample.channels * resample.outputs;
    let kernel = Kernel::new(
        vec![Step::new(
            Builder::reading(sample, 0, resample.channels * resample.len, 1),
            Primitive::Resample(resample),
        )],
        Builder::writing(&[output], 4, count),
        vec![sample, resample.tap_type, sample, sample, output],
        vec![DType::U64],
    );
    let [mut outputs, mut next] =
        [count * parts(output), inputs[2].len()].map(|len| vec![T::NAN; len]);
    let [samples, branches, history] = inputs.map(read);
    let buffers = [samples, branches, history, written(&mut next), written(&mut outputs)];
    // SAFETY: the buffers have the lengths that the primitive describes.
    unsafe { machine.launch(&kernel, &buffers, &[Literal::new(phase)]) };
    [outputs, next]
}

fn check<T: Float>(types: [DType; 2], sizes: [usize; 5]) {
    let [channels, len, up, down, depth] = sizes;
    let (phase, kept) = (down.min(len * up) * 2 / 3, depth - 1);
    let resample = primitive(types, sizes, phase);
    let (branches, history) =
        (draw::<T>(up * depth, types[1], 2), draw(channels * kept, types[0], 3));
    let mut samples = draw(channels * len, types[0], 1);
    if let Some(sample) = samples.get_mut(777) {
        // It must reach only the outputs whose sums it is in.
        *sample = T::of(f64::INFINITY);
    }
    let (new, old) = (numbers(&samples, types[0]), numbers(&history, types[0]));
    let (taps, mut expected, mut last) = (numbers(&branches, types[1]), Vec::new(), Vec::new());
    for channel in 0..channels {
        let x = [&old[channel * kept..][..kept], &new[channel * len..][..len]].concat();
        for t in (phase..len * up).step_by(down) {
            expected.push((0..depth).map(|m| taps[t % up * depth + m] * x[t / up + m]).sum());
        }
        last.extend_from_slice(&x[len..]);
    }
    for machine in machines() {
        let [outputs, next] = run(resample, phase, [&samples, &branches, &history], machine);
        assert!(numbers(&next, types[0]) == last, "{resample:?} {machine:?}");
        assert_near(&outputs, &expected, depth, (resample, machine));
    }
}

#[test]
fn resamplers_match_direct_sums() {
    let sizes = [
        [1, 1, 2, 1, 1],
        [1, 40_000, 2, 1, 9],
        [2, 5001, 3, 2, 16],
        [1, 9000, 160, 147, 8],
        [1, 6554, 147, 800, 96],
        [1, 300, 147, 800, 5],
        [1, 5000, 4099, 4099, 1],
        [2, 3000, 5003, 4999, 3],
        [1, 30_000, 2, 9001, 4],
        [1, 9000, 70_001, 69_999, 2],
        [1, 150_000, 2, 70_001, 3],
        [3, 5, 1000, 3, 2],
        [301, 7, 3, 2, 12],
        [5, 90, 60, 59, 4],
        [1, 3, 2, 1, 20_000],
    ];
    for sizes in sizes {
        type_pairs(DType::F32).into_iter().for_each(|types| check::<f32>(types, sizes));
        type_pairs(DType::F64).into_iter().for_each(|types| check::<f64>(types, sizes));
    }
}

#[test]
fn cutting_a_resampled_stream_keeps_its_bits() {
    let (len, up, down, depth, machine) = (50_000, 7, 5, 19, machines().next().unwrap());
    for types in type_pairs(DType::F32) {
        let (samples, branches) = (draw::<f32>(len, types[0], 1), draw(up * depth, types[1], 2));
        let outputs = [len, 1234, 3].map(|block_len| {
            let (mut history, mut phase, mut outputs) =
                (draw(depth - 1, types[0], 3), 0, Vec::new());
            for block in samples.chunks(block_len * parts(types[0])).take(100) {
                let len = block.len() / parts(types[0]);
                let resample = primitive(types, [1, len, up, down, depth], phase);
                let [made, next] = run(resample, phase, [block, &branches, &history], machine);
                (history, phase) = (next, phase + resample.outputs * down - len * up);
                outputs.extend(made);
            }
            outputs
        });
        assert!(outputs[0] == outputs[1] && outputs[0].starts_with(&outputs[2]), "{types:?}");
    }
}
