//! rustfft is the reference. The lengths that it also computes for us are held to another in `vsip`'s tests.

use rustfft::FftPlanner;
use vsip_core::layout::Split;
use vsip_core::primitive::Transform::{self, Forward, Inverse, RealForward, RealInverse};
use vsip_core::primitive::{Fft, Primitive};
use vsip_core::{Complex, Element};

use super::fir::{draw, numbers};
use super::scan::outputs;
use super::*;
use crate::math::Float;

type Wide = Complex<f64>;

fn expected_line(transform: Transform, len: usize, mut line: Vec<Wide>) -> Vec<Wide> {
    for k in line.len()..len {
        line.push(line[len - k].conj());
    }
    match transform {
        Forward | RealForward => FftPlanner::new().plan_fft_forward(len).process(&mut line),
        Inverse | RealInverse => FftPlanner::new().plan_fft_inverse(len).process(&mut line),
    }
    if transform == RealInverse {
        line.iter_mut().for_each(|sample| sample.im = 0.0);
    }
    line.truncate(transform.output_len(len));
    line
}

/// The lines along the middle axis.
fn lines(block: &[Wide], Split { outer, inner, .. }: Split) -> impl Iterator<Item = Vec<Wide>> {
    block.chunks(block.len() / outer).flat_map(move |matrix| {
        (0..inner).map(move |column| matrix[column..].iter().step_by(inner).copied().collect())
    })
}

fn run<T: Float + Element>(machine: Machine, fft: Fft, x: &[Wide]) -> Vec<Wide>
where
    Complex<T>: Element,
{
    let Fft { split: Split { outer, len, inner }, transform, .. } = fft;
    let (primitive, count) = (Primitive::Fft(fft), outer * transform.output_len(len) * inner);
    let reals: Vec<T> = x.iter().map(|z| T::of(z.re)).collect();
    let pairs: Vec<Complex<T>> = x.iter().map(|z| Complex::new(T::of(z.re), T::of(z.im))).collect();
    let y: Vec<Complex<T>> = match transform {
        Forward | Inverse => outputs(machine, primitive, &pairs, count),
        RealForward => outputs(machine, primitive, &reals, count),
        RealInverse => return numbers::<T>(&outputs(machine, primitive, &pairs, count), T::DTYPE),
    };
    y.iter().map(|z| Wide::new(z.re.widen(), z.im.widen())).collect()
}

fn check<T: Float + Element>(split: Split, bound: f64)
where
    Complex<T>: Element,
{
    let (Split { outer, len, inner }, dtype) = (split, Complex::<T>::DTYPE);
    for transform in [Forward, Inverse, RealForward, RealInverse] {
        let (input, count) = (transform.input_type(dtype), transform.input_len(len));
        let x = numbers(&draw::<T>(outer * count * inner, input, len as u64), input);
        let expected: Vec<Vec<Wide>> =
            lines(&x, split).map(|line| expected_line(transform, len, line)).collect();
        for machine in machines() {
            let y = run::<T>(machine, Fft { split, dtype, transform }, &x);
            for (line, expected) in lines(&y, split).zip(&expected) {
                let error: f64 = line.iter().zip(expected).map(|(a, e)| (a - e).norm_sqr()).sum();
                let error = (error / expected.iter().map(Wide::norm_sqr).sum::<f64>()).sqrt();
                assert!(error < bound, "{error:e} {transform:?} {dtype} {split:?} {machine:?}");
            }
        }
    }
}

fn check_both_precisions([outer, len, inner]: [usize; 3]) {
    check::<f32>(Split { outer, len, inner }, 1e-6);
    check::<f64>(Split { outer, len, inner }, 1e-14);
}

#[test]
fn rows_take_every_radix_in_every_pass() {
    let powers = (1..=17).map(|power| 1 << power);
    let smooth = [3, 5, 6, 9, 15, 25, 45, 96].map(|factor| 256 * factor);
    let others = [3, 30, 34, 62, 66, 67, 192, 320, 1000, 1001, 1792, 2018];
    powers.chain(smooth).chain(others).for_each(|len| check_both_precisions([3, len, 1]));
}

#[test]
fn columns_may_be_fewer_than_the_lanes_or_leave_some_over() {
    for len in [2, 3, 4, 5, 7, 8, 12, 16, 30, 32, 64, 75, 256, 360] {
        for inner in [2, 3, 5, 8, 9, 15, 16, 17, 37] {
            check_both_precisions([2, len, inner]);
        }
    }
}

#[test]
fn the_last_band_of_columns_may_be_narrow() {
    for shape in [[1, 4096, 17], [2, 2048, 35], [1, 1000, 50], [1, 64, 1030], [700, 6, 9]] {
        check_both_precisions(shape);
    }
}
