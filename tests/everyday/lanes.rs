use std::f64::consts::PI;

use rand::Rng;
use vsip::InterpolationKernel::{self, Cubic, Linear, Sinc};
use vsip::prelude::*;

use crate::{Outcome, assert_close, assert_refused, generator, noise, scipy};

#[test]
fn take_along_axis_matches_a_plain_loop() -> Outcome {
    let (mut random, shape) = (generator(1), [3, 4, 5]);
    let x = Tensor::from_shape_vec(shape, noise(60, 1))?;
    let plain = x.to_ndarray()?;
    for axis in 0..3 {
        let (mut taken, len) = (shape, shape[axis] as i32);
        taken[axis] = 7;
        let mut given = taken;
        given[(axis + 1) % 3] = 1;
        let indices = Tensor::from_shape_fn(given, |_| random.random_range(-9..9_i32))?;
        let all = indices.to_ndarray()?.broadcast(taken).unwrap().to_owned();
        let expected = |rule: &dyn Fn(i32) -> usize| {
            Tensor::from_shape_fn(taken, |(i, j, k)| {
                let mut at = [i, j, k];
                at[axis] = rule(all[at]);
                plain.get(at).copied().unwrap_or(9.0)
            })
        };
        let wrapped = expected(&|index| index.rem_euclid(len) as usize)?;
        assert_eq!(x.take_along_axis(Axis(axis), &indices.rem_euclid(len)), wrapped);
        assert_eq!(x.take_along_axis_with(Axis(axis), &indices, Pad::Wrap), wrapped);
        let filled = x.take_along_axis_with(Axis(axis), &indices, Pad::Constant(9.0));
        assert_eq!(filled.explain().kernel_count(), 1);
        assert_eq!(filled, expected(&|index| index as usize)?);
    }
    assert_refused(
        x.take_along_axis(Axis(1), &Tensor::full((3, 1, 5), 4)).to_vec(),
        "index 4 is outside axis 1",
    );
    assert_refused(x.try_take_along_axis(Axis(1), &Tensor::full((2, 1, 5), 0)), "must broadcast");
    assert_eq!(x.take_along_axis(Axis(0), &Tensor::full((0, 4, 1), 0)).shape(), [0, 4, 5]);
    Ok(())
}

fn plain_weight(kernel: InterpolationKernel, distance: f64) -> f64 {
    match (kernel, distance.abs()) {
        (_, 0.0) => 1.0,
        (Linear, d @ ..1.0) => 1.0 - d,
        (Cubic, d @ ..1.0) => (1.5 * d - 2.5) * d * d + 1.0,
        (Cubic, d @ ..2.0) => ((-0.5 * d + 2.5) * d - 4.0) * d + 2.0,
        (Sinc(taps), d) if 2.0 * d < taps as f64 => {
            (PI * d).sin() / (PI * d) * (PI * d / taps as f64).cos().powi(2)
        }
        _ => 0.0,
    }
}

#[test]
fn interpolation_matches_each_kernels_definition() -> Outcome {
    let (len, samples) = (40, noise(120, 2));
    let mut at: Vec<f64> = noise(90, 3).iter().map(|x| 20.0 + 23.0 * x).collect();
    at[..4].copy_from_slice(&[7.0, 8_f64.next_down(), 1e-30, f64::NAN]);
    let (rows, positions) = (
        Matrix::from_shape_vec((3, len), samples.clone())?,
        Matrix::from_shape_vec((3, 30), at.clone())?,
    );
    for kernel in [Linear, Cubic, Sinc(2), Sinc(8), Sinc(18), Sinc(64)] {
        let value = |(index, position): (usize, &f64)| {
            let weight =
                |tap: i32| plain_weight(kernel, position.clamp(0.0, 39.0) - f64::from(tap));
            let term =
                |tap: i32| weight(tap) * samples[index / 30 * len + tap.clamp(0, 39) as usize];
            (-40..80).map(term).sum::<f64>() / (-40..80).map(weight).sum::<f64>()
        };
        let expected: Vec<f64> = at.iter().enumerate().map(value).collect();
        assert_close(&rows.interpolate_along_axis(Axis(1), &positions, kernel), &expected, 1e-13);
        let columns = rows.t().cast::<Complex<f32>>();
        assert_close(
            &columns.interpolate_along_axis(Axis(0), &positions.t(), kernel).t().re(),
            &expected,
            2e-6,
        );
    }
    assert_refused(
        rows.try_interpolate_along_axis(Axis(1), &positions, Sinc(7)),
        "even number of taps",
    );
    Ok(())
}

#[test]
fn interpolation_is_one_kernel() -> Outcome {
    for lanes in [4, 4096] {
        let rows = Matrix::from_shape_vec((lanes, 1024), vec![1.0_f32; lanes * 1024])?;
        for kernel in [Linear, Cubic, Sinc(8), Sinc(16)] {
            let values = rows.interpolate_along_axis(Axis(1), &(&rows * 0.5), kernel);
            assert_eq!(values.explain().kernel_count(), 1, "{kernel:?} of {lanes}");
        }
    }
    Ok(())
}

#[test]
fn quantiles_match_numpy() -> Outcome {
    let [x, fractions, expected] = scipy("quantile").remove(0);
    let x = Vector::from(x);
    let columns = stack(Axis(1), &[&x, &(&x * 2.0), &x.gt(0.0).select(&x, f64::NAN)]);
    for (fraction, expected) in fractions.into_iter().zip(expected) {
        assert_close(&x.quantile(fraction), &[expected], 1e-14);
        assert_close(
            &columns.quantile_axis(Axis(0), fraction),
            &[expected, 2.0 * expected, f64::NAN],
            1e-14,
        );
    }
    let tied = Vector::from([2.0, f32::INFINITY, 2.0, 1.0, 4.0]);
    for (fraction, expected) in [(0.375, 2.0), (0.625, 3.0), (0.75, 4.0), (0.875, f64::INFINITY)] {
        assert_close(&tied.quantile(fraction), &[expected], 0.0);
    }
    assert_refused(x.try_quantile(50.0), "from 0 to 1");
    assert_refused(Vector::<f32>::zeros(0).try_quantile(0.5), "no elements");
    Ok(())
}

#[test]
fn quantiles_of_long_rows_and_of_frames_match_a_sort() {
    let x = noise(3000, 4);
    for width in [9, 3000] {
        let of_window = |window: &[f64]| {
            let (mut sorted, position) = (window.to_vec(), 0.3 * (width - 1) as f64);
            sorted.sort_by(f64::total_cmp);
            let [lower, upper] = [0, 1].map(|step| sorted[position as usize + step]);
            lower + position.fract() * (upper - lower)
        };
        let expected: Vec<f64> = x.windows(width).map(of_window).collect();
        assert_close(
            &Vector::from(x.clone()).frames(width, 1).quantile_axis(Axis(1), 0.3),
            &expected,
            1e-15,
        );
    }
}

#[test]
fn top_k_matches_a_stable_sort() -> Outcome {
    let mut random = generator(5);
    for (len, count, levels) in
        [(5, 5, 3), (9, 0, 9), (300, 1, 9), (130, 2, 1), (1001, 7, 400), (20_011, 3, 9000)]
    {
        let sample = |_| match random.random_range(0..levels) {
            0 => f32::NEG_INFINITY,
            8999 => f32::NAN,
            level => level as f32,
        };
        let x: Vec<f32> = (0..2 * len).map(sample).collect();
        let best = |row: &[f32]| {
            let mut order: Vec<usize> = (0..len).collect();
            order.sort_by(|&a, &b| row[b].total_cmp(&row[a]));
            order[..count].iter().map(|&at| (f64::from(row[at]), at)).collect::<Vec<_>>()
        };
        let (values, positions): (Vec<_>, Vec<_>) = x.chunks(len).flat_map(best).unzip();
        let rows = Matrix::from_shape_vec((2, len), x)?;
        assert_close(&rows.top_k(count).0, &values, 0.0);
        assert_eq!(rows.top_k(count).1.to_vec()?, positions);
        assert_eq!(rows.t().top_k_axis(Axis(0), count).1.t().to_vec()?, positions);
    }
    assert_eq!(Vector::full(200, i8::MIN).top_k(2).1.to_vec()?, [0, 1]);
    assert_refused(Vector::from([1, 2]).try_top_k(3), "fewer than 3");
    Ok(())
}
