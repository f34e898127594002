//! The same loops for one lane, as they would be written without a library.

use std::array::from_fn;
use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::hint::black_box;

use super::C;
use super::gps::{BLOCK, CHIPS};

pub fn pll(samples: &[C]) -> Vec<C> {
    let (mut phase, mut rate) = (0.0_f32, 0.0);
    let step = |x: &C| {
        let y = x * C::cis(-phase);
        let error = y.re * y.im;
        rate += error * 0.001;
        phase = phase + rate + error * 0.05;
        y
    };
    samples.iter().map(step).collect()
}

pub fn qpsk(samples: &[C]) -> Vec<C> {
    let (mut cursor, mut fraction, mut last, mut phase, mut rate) =
        (0, 0.0_f32, C::ZERO, 0.0_f32, 0.0);
    let (mut weights, mut line) =
        (from_fn::<C, 7, _>(|k| C::from(f32::from(k == 3))), [C::ZERO; 7]);
    let mut symbols = Vec::with_capacity(samples.len() / 3);
    while let Some(window) = samples.get(cursor..cursor + 4) {
        let [between, sample] = [0, 2].map(|k| window[k] + (window[k + 1] - window[k]) * fraction);
        let time = fraction + 4.0 + ((last - sample) * between.conj()).re * 0.05;
        (cursor, fraction, last) = (cursor + time as usize, time - time as usize as f32, sample);
        line = from_fn(|k| if k == 0 { sample } else { line[k - 1] });
        let turn = C::cis(-phase);
        let symbol = weights.iter().zip(&line).map(|(w, x)| w * x).sum::<C>() * turn;
        let decision = C::new(FRAC_1_SQRT_2.copysign(symbol.re), FRAC_1_SQRT_2.copysign(symbol.im));
        let error = (symbol * decision.conj()).im;
        rate += error * 2e-4;
        phase += rate + error * 0.03;
        if phase.abs() > TAU {
            phase -= TAU.copysign(phase);
        }
        let change = (decision - symbol) * 0.003 * turn.conj();
        weights.iter_mut().zip(&line).for_each(|(w, x)| *w += change * x.conj());
        symbols.push(symbol);
    }
    symbols
}

pub fn viterbi(soft: &[f32], polynomials: [u32; 2]) -> Vec<u8> {
    let words: [usize; 128] = from_fn(|register| {
        let [a, b] = polynomials.map(|taps| (register as u32 & taps).count_ones() as usize & 1);
        a + 2 * b
    });
    let mut metrics: [f32; 64] = from_fn(|state| if state == 0 { 0.0 } else { f32::NEG_INFINITY });
    let forward = |&[a, b]: &[f32; 2]| {
        let fits = [a + b, b - a, a - b, -a - b].map(|fit| fit - metrics[0]);
        let (mut next, mut choices) = ([0.0; 64], [false; 64]);
        for state in 0..64 {
            let [low, high] =
                [state, state + 64].map(|way| metrics[way >> 1] + fits[words[way] & 3]);
            (next[state], choices[state]) = (if high > low { high } else { low }, high > low);
        }
        metrics = next;
        choices
    };
    let choices: Vec<[bool; 64]> = soft.as_chunks().0.iter().map(forward).collect();
    let (mut state, mut bits) = (0, vec![0; choices.len()]);
    for (bit, choices) in bits.iter_mut().zip(&choices).rev() {
        (*bit, state) = (state as u8 & 1, (state >> 1) + 32 * usize::from(choices[state]));
    }
    bits
}

type Small<const R: usize, const K: usize> = [[f32; K]; R];

fn product<const R: usize, const K: usize, const N: usize>(
    a: Small<R, K>,
    b: Small<K, N>,
) -> Small<R, N> {
    from_fn(|i| from_fn(|j| (0..K).map(|k| a[i][k] * b[k][j]).sum()))
}

fn transposed<const R: usize, const K: usize>(a: Small<R, K>) -> Small<K, R> {
    from_fn(|i| from_fn(|j| a[j][i]))
}

/// `a + b * scale`.
fn plus<const R: usize, const K: usize>(a: Small<R, K>, b: Small<R, K>, scale: f32) -> Small<R, K> {
    from_fn(|i| from_fn(|j| a[i][j] + b[i][j] * scale))
}

/// Like the library's filter, it takes its model at run time.
pub fn kalman(seen: &[f32]) -> Vec<[f32; 4]> {
    let identity: Small<4, 4> = from_fn(|i| from_fn(|j| f32::from(i == j)));
    let transition: Small<4, 4> =
        black_box(from_fn(|i| from_fn(|j| f32::from(i == j || i + 2 == j))));
    let observation: Small<2, 4> = black_box([identity[0], identity[1]]);
    let (mut mean, mut covariance) = ([[0.0]; 4], plus([[0.0; 4]; 4], identity, 100.0));
    let step = |z: &[f32; 2]| {
        mean = product(transition, mean);
        covariance =
            plus(product(product(transition, covariance), transposed(transition)), identity, 0.01);
        let seen = product(observation, covariance);
        let [[a, b], [c, d]] =
            plus(product(seen, transposed(observation)), [[1.0, 0.0], [0.0, 1.0]], 1.0);
        let inverse = [[d, -b], [-c, a]].map(|row| row.map(|x| x / (a * d - b * c)));
        let gain = transposed(product(inverse, seen));
        mean =
            plus(mean, product(gain, plus(z.map(|z| [z]), product(observation, mean), -1.0)), 1.0);
        covariance = plus(covariance, product(gain, seen), -1.0);
        covariance = from_fn(|i| from_fn(|j| (covariance[i][j] + covariance[j][i]) * 0.5));
        mean.map(|[x]| x)
    };
    seen.as_chunks().0.iter().map(step).collect()
}

pub fn gps(samples: &[C], code: &[f32], doppler: f32, mut chip: f32) -> Vec<f32> {
    let code: Vec<f32> = code.iter().copied().cycle().skip(CHIPS - 1).take(2 * CHIPS + 2).collect();
    let (mut phase, mut frequency, mut integral) = (0.0_f32, doppler, doppler);
    let step = |block: &[C]| {
        let mut sums = [C::ZERO; 3];
        for (n, x) in (0_u16..).map(f32::from).zip(block) {
            let wiped = x * C::cis((phase + frequency * n * (1e-3 / BLOCK as f32)) * -TAU);
            for (sum, lead) in sums.iter_mut().zip([1.5, 1.0, 0.5]) {
                *sum +=
                    wiped * code[(chip + lead + n * (CHIPS as f32 / BLOCK as f32)) as i32 as usize];
            }
        }
        let [early, _, late] = sums.map(C::norm);
        let error = (sums[1].im / sums[1].re).atan() / TAU;
        (phase, integral) = ((phase + frequency * 1e-3).rem_euclid(1.0), integral + error * 2.2);
        frequency = integral + error * 67.0;
        chip = (chip + frequency / 1540e3 + (early - late) / (early + late) * 0.02)
            .rem_euclid(CHIPS as f32);
        frequency
    };
    samples.chunks(BLOCK).map(step).collect()
}
