use std::fmt::Debug;

use vsip_core::Complex;
use vsip_core::primitive::{Fir, Primitive};

use super::*;
use crate::math::Float;

/// Samples and taps are given as their parts.
struct Problem<T> {
    fir: Fir,
    samples: Vec<T>,
    taps: Vec<T>,
    history: Vec<T>,
}

pub fn parts(dtype: DType) -> usize {
    1 + usize::from(dtype.is_complex())
}

/// The parts of `len` random numbers.
pub fn draw<T: Float>(len: usize, dtype: DType, seed: u64) -> Vec<T> {
    noise(len * parts(dtype), seed).into_iter().map(T::of).collect()
}

pub fn numbers<T: Float>(reals: &[T], dtype: DType) -> Vec<Complex<f64>> {
    let number = |x: &[T]| Complex::new(x[0].widen(), x.get(1).map_or(0.0, |im| im.widen()));
    reals.chunks(parts(dtype)).map(number).collect()
}

/// Compares sums of so many terms, given as their parts. Those that are not finite only have to be
/// so.
pub fn assert_near<T: Float>(
    sums: &[T],
    expected: &[Complex<f64>],
    terms: usize,
    case: impl Debug,
) {
    let actual = numbers(sums, if sums.len() > expected.len() { DType::C64 } else { DType::F64 });
    assert_eq!(actual.len(), expected.len());
    let tolerance = 2.0 * terms as f64 / T::ROUNDER.widen();
    for (position, (actual, expected)) in actual.iter().zip(expected).enumerate() {
        let agrees = (actual - expected).norm() <= tolerance;
        assert!(agrees || !(expected.is_finite() || actual.is_finite()), "{position} {case:?}");
    }
}

impl<T: Float + Default> Problem<T> {
    fn new([sample_type, tap_type]: [DType; 2], sizes: [usize; 4]) -> Self {
        let [channels, len, tap_count, decimation] = sizes;
        let (phase, history, next_history) = (decimation.min(len) / 2, Some(2), Some(3));
        let fir = Fir {
            signal_len: None,
            channels,
            len,
            tap_count,
            decimation,
            phase,
            sample_type,
            tap_type,
            taps: 1,
            history,
            next_history,
        };
        let (samples, taps) = (draw(channels * len, sample_type, 1), draw(tap_count, tap_type, 2));
        Self { fir, samples, taps, history: draw(channels * (tap_count - 1), sample_type, 3) }
    }

    /// The outputs and the next history.
    fn run(&self, machine: Machine) -> (Vec<T>, Vec<T>) {
        let fir = self.fir;
        let (sample, output, count) =
            (fir.sample_type, fir.output_type(), fir.channels * fir.outputs());
        let kernel = Kernel::new(
            vec![Step::new(
                Builder::reading(sample, 0, fir.channels * fir.len, 1),
                Primitive::Fir(fir),
            )],
            Builder::writing(&[output], 4, count),
            vec![sample, fir.tap_type, sample, sample, output],
            Vec::new(),
        );
        let mut outputs = vec![T::default(); count * parts(output)];
        let mut next = vec![T::default(); self.history.len()];
        let [samples, taps, history] = [&self.samples, &self.taps, &self.history].map(|x| read(x));
        let buffers = [samples, taps, history, written(&mut next), written(&mut outputs)];
        // SAFETY: the buffers have the lengths that the primitive describes.
        unsafe { machine.launch(&kernel, &buffers, &[]) };
        (outputs, next)
    }

    fn check(&self, machine: Machine) {
        let (fir, (outputs, next)) = (self.fir, self.run(machine));
        let [samples, history, next] =
            [&self.samples, &self.history, &next].map(|x| numbers(x, fir.sample_type));
        let (taps, kept) = (numbers(&self.taps, fir.tap_type), fir.tap_count - 1);
        let mut expected = Vec::new();
        for channel in 0..fir.channels {
            let x = [&history[channel * kept..][..kept], &samples[channel * fir.len..][..fir.len]]
                .concat();
            assert!(next[channel * kept..][..kept] == x[fir.len..], "{fir:?} {machine:?}");
            for j in 0..fir.outputs() {
                let window = x[fir.phase + j * fir.decimation..][..fir.tap_count].iter().rev();
                expected.push(window.zip(&taps).map(|(x, tap)| x * tap).sum());
            }
        }
        assert_near(&outputs, &expected, fir.tap_count, (fir, machine));
    }
}

pub fn type_pairs(real: DType) -> [[DType; 2]; 4] {
    let complex = real.complex();
    [[real, real], [real, complex], [complex, real], [complex, complex]]
}

fn check_sizes<T: Float + Default>(real: DType) {
    let sizes = [
        [1, 1, 1, 1],
        [1, 5000, 17, 1],
        [1, 3000, 128, 1],
        [1, 3000, 290, 3],
        [2, 4500, 33, 2],
        [1, 3000, 2, 3],
        [1, 9000, 41, 4],
        [2, 5000, 48, 5],
        [1, 9000, 7, 4099],
        [300, 6, 9, 1],
        [301, 50, 20, 3],
        [40, 21, 2, 4],
        [300, 9, 4, 8],
        [1, 3, 70_000, 1],
        [2, 9, 5, usize::MAX],
    ];
    for (types, sizes) in type_pairs(real).into_iter().flat_map(|t| sizes.map(|s| (t, s))) {
        let mut problem = Problem::<T>::new(types, sizes);
        if problem.samples.len() > 777 {
            // It must reach only the outputs whose sums it is in.
            problem.samples[777] = T::of(f64::INFINITY);
        }
        machines().for_each(|machine| problem.check(machine));
        problem.fir.phase = problem.fir.len * 2 / 3;
        machines().for_each(|machine| problem.check(machine));
    }
}

#[test]
fn f32_filters_match_direct_sums() {
    check_sizes::<f32>(DType::F32);
}

#[test]
fn f64_filters_match_direct_sums() {
    check_sizes::<f64>(DType::F64);
}

#[test]
fn cutting_a_stream_keeps_its_bits() {
    for (types, decimation) in
        type_pairs(DType::F32).into_iter().flat_map(|t| [1, 3, 10].map(|d| (t, d)))
    {
        let whole = Problem::<f32>::new(types, [1, 120_000, 75, decimation]);
        let expected = whole.run(Machine { level: Level::best(), threads: 3 }).0;
        let (mut history, mut outputs) = (whole.history.clone(), Vec::new());
        for block in whole.samples.chunks(990 * parts(types[0])) {
            let fir = Fir { len: block.len() / parts(types[0]), ..whole.fir };
            let part = Problem { fir, samples: block.to_vec(), taps: whole.taps.clone(), history };
            let (made, next) = part.run(Machine { level: Level::best(), threads: 1 });
            outputs.extend(made);
            history = next;
        }
        assert!(outputs == expected, "{:?}", whole.fir);
    }
}
