use vsip_core::primitive::{Iir, Primitive};

use super::*;
use crate::math::Float;

type Section = [f64; 5];

fn resonator(radius: f64, angle: f64) -> Section {
    [0.5, 0.3, -0.2, -2.0 * radius * angle.cos(), radius * radius]
}

fn step(sections: &[Section], state: &mut [f64], x: f64) -> f64 {
    sections.iter().zip(state.chunks_mut(2)).fold(x, |x, ([b0, b1, b2, a1, a2], s)| {
        let y = b0 * x + s[0];
        (s[0], s[1]) = (b1 * x - a1 * y + s[1], b2 * x - a2 * y);
        y
    })
}

/// The matrices for up to 2^15 zeros, by filtering that many. Two poles close to each other would
/// need the extra precision that the graph makes them with.
fn state_powers(sections: &[Section]) -> Vec<f64> {
    let order = 2 * sections.len();
    let mut state_powers = vec![f64::NAN; Iir::STATE_POWER_COUNT * order * order];
    for column in 0..order {
        let mut state: Vec<f64> = (0..order).map(|row| f64::from(row == column)).collect();
        for zeros in 1..=1_usize << 15 {
            step(sections, &mut state, 0.0);
            for row in (0..order).filter(|_| zeros.is_power_of_two()) {
                state_powers[(zeros.ilog2() as usize * order + row) * order + column] = state[row];
            }
        }
    }
    state_powers
}

/// Samples and states are given as their parts.
struct Problem<T> {
    iir: Iir,
    sections: Vec<Section>,
    state_powers: Vec<f64>,
    samples: Vec<T>,
    state: Vec<f64>,
}

impl<T: Float + Default> Problem<T> {
    fn new(sample_type: DType, sections: &[Section], [channels, len]: [usize; 2]) -> Self {
        let (state, next_state) = ((len % 3 > 0).then_some(3), Some(4));
        let iir = Iir {
            channels,
            len,
            sections: sections.len(),
            sample_type,
            coefficients: 1,
            state_powers: 2,
            state,
            next_state,
        };
        let signals = channels * sample_type.size() / size_of::<T>();
        let samples = noise(signals * len, 1).into_iter().map(T::of).collect();
        let scale = f64::from(state.is_some());
        let state = noise(signals * 2 * sections.len(), 2).into_iter().map(|x| x * scale).collect();
        Self {
            iir,
            sections: sections.to_vec(),
            state_powers: state_powers(sections),
            samples,
            state,
        }
    }

    /// The outputs and the next state.
    fn run(&self, machine: Machine) -> [Vec<f64>; 2] {
        let (dtype, count) = (self.iir.sample_type, self.iir.channels * self.iir.len);
        let wide = if dtype.is_complex() { DType::C64 } else { DType::F64 };
        let kernel = Kernel::new(
            vec![Step::new(Builder::reading(dtype, 0, count, 1), Primitive::Iir(self.iir))],
            Builder::writing(&[dtype], 5, count),
            vec![dtype, DType::F64, DType::F64, wide, wide, dtype],
            Vec::new(),
        );
        let (mut y, mut next) =
            (vec![T::default(); self.samples.len()], vec![0.0; self.state.len()]);
        let inputs = [
            read(&self.samples),
            read(&self.sections),
            read(&self.state_powers),
            read(&self.state),
        ];
        let buffers = [&inputs[..], &[written(&mut next), written(&mut y)]].concat();
        // SAFETY: the buffers have the lengths that the primitive describes.
        unsafe { machine.launch(&kernel, &buffers, &[]) };
        [y.into_iter().map(T::widen).collect(), next]
    }

    fn expected(&self) -> [Vec<f64>; 2] {
        let (len, order) = (self.iir.len, 2 * self.sections.len());
        let parts = self.iir.sample_type.size() / size_of::<T>();
        let (mut y, mut next) = (vec![0.0; self.samples.len()], self.state.clone());
        for signal in 0..self.iir.channels * parts {
            let positions =
                |len| (0..len).map(move |k| (signal / parts * len + k) * parts + signal % parts);
            let mut state: Vec<f64> = positions(order).map(|k| self.state[k]).collect();
            positions(len)
                .for_each(|k| y[k] = step(&self.sections, &mut state, self.samples[k].widen()));
            positions(order).zip(state).for_each(|(k, number)| next[k] = number);
        }
        [y, next]
    }

    /// Errors are measured against the largest number. Outputs may also be rounded to `T`.
    fn check(&self, tolerance: f64) {
        let (iir, results) = (self.iir, self.run(machines().next().unwrap()));
        let roundings = [1.0 / T::ROUNDER.widen(), 0.0];
        for ((actual, expected), rounding) in results.iter().zip(self.expected()).zip(roundings) {
            let bound =
                (tolerance + rounding) * expected.iter().fold(0.0, |most, x| x.abs().max(most));
            for (k, (a, e)) in actual.iter().zip(expected).enumerate() {
                assert!(
                    (a - e).abs() <= bound || a.is_nan() && e.is_nan(),
                    "{a} {e} at {k} of {iir:?}"
                );
            }
        }
        for machine in machines().skip(1) {
            let (again, same) =
                (self.run(machine), |(a, b): (&f64, &f64)| a == b || a.is_nan() && b.is_nan());
            assert!(
                again.iter().flatten().zip(results.iter().flatten()).all(same),
                "{iir:?} {machine:?}"
            );
        }
    }
}

#[test]
fn cascades_match_a_plain_loop() {
    let sections: Vec<_> =
        (1..=8).map(|k| resonator(1.0 - 0.1 / f64::from(k * k), 0.35 * f64::from(k))).collect();
    let pieces =
        [[1, 17], [3, 513], [1, 6554], [1, 8192], [1, 8193], [1, 150_001], [2, 70_000], [17, 8200]];
    let channels = [[1, 1], [2, 16], [10_001, 2], [17, 256], [33, 257], [257, 700]];
    for (sizes, count) in pieces.into_iter().chain(channels).zip([1, 3, 8].into_iter().cycle()) {
        for dtype in [DType::F32, DType::C32] {
            Problem::<f32>::new(dtype, &sections[8 - count..], sizes).check(1e-11);
        }
        for dtype in [DType::F64, DType::C64] {
            Problem::<f64>::new(dtype, &sections[8 - count..], sizes).check(1e-11);
        }
    }
}

#[test]
fn poles_near_and_on_the_unit_circle_keep_their_state() {
    let integrator = [1.0, 0.0, 0.0, -1.0, 0.0];
    for section in [integrator, resonator(1.0, 0.3), resonator(1.0 - 1e-6, 0.1)] {
        Problem::<f64>::new(DType::F64, &[section], [1, 200_000]).check(1e-9);
    }
}

#[test]
fn a_nan_reaches_only_the_later_outputs_of_its_own_signal() {
    for sizes in [[2, 100_000], [40, 5000]] {
        let mut problem = Problem::<f32>::new(DType::C32, &[resonator(0.5, 1.0); 2], sizes);
        problem.samples[123_457] = f32::NAN;
        problem.check(1e-11);
    }
}

#[test]
fn a_decay_ends_at_zero_and_not_among_the_subnormal_numbers() {
    for sizes in [[1, 20_000], [16, 8000]] {
        let mut problem = Problem::<f64>::new(DType::F64, &[resonator(0.9, 0.1)], sizes);
        problem.samples.fill(0.0);
        let [y, next] = problem.run(machines().next().unwrap());
        assert!(
            y[0] != 0.0 && !y.iter().any(|y| y.is_subnormal()) && next.iter().all(|&x| x == 0.0)
        );
    }
}
