//! Moving extremes, sums and variances.

use rayon::prelude::*;
use vsip::prelude::*;

use super::{Case, case, is_same, rows};
use crate::Outcome;

const LAST: Axis = Axis(3);

pub const CASES: [Case; 26] = [
    rows(1, 3000, 3, 1),
    rows(2, 3001, 4, 3),
    rows(1, 9000, 5, 1),
    rows(700, 21, 8, 1),
    rows(3, 5001, 9, 1),
    rows(1, 30_000, 64, 1),
    rows(5, 4099, 101, 1),
    rows(2, 9000, 511, 1),
    rows(3, 9001, 512, 1),
    rows(1, 40_000, 521, 1),
    rows(2, 50_001, 1027, 1),
    rows(1, 200_000, 70_001, 1),
    rows(2, 9000, 101, 2),
    rows(1, 30_000, 100, 25),
    rows(3, 20_000, 1000, 7),
    rows(1, 9000, 20, 19),
    case([2, 300, 37], [7, 1], [1, 1]),
    case([3, 2000, 3], [40, 1], [1, 1]),
    case([1, 400, 700], [33, 1], [1, 1]),
    case([2, 500, 20], [200, 1], [1, 1]),
    case([2, 3000, 70], [777, 1], [1, 1]),
    case([1, 900, 9], [50, 1], [6, 1]),
    case([2, 60, 70], [3, 3], [2, 2]),
    case([2, 90, 130], [15, 9], [1, 1]),
    case([1, 200, 150], [21, 30], [4, 3]),
    case([1, 64, 150], [8, 11], [8, 1]),
];

fn extreme(window: Vec<f32>, sign: f32) -> f32 {
    let has_nan = window.iter().any(|x| x.is_nan());
    let extreme = window.into_iter().max_by(|a, b| (a * sign).total_cmp(&(b * sign)));
    if has_nan { f32::NAN } else { extreme.unwrap() }
}

#[test]
fn extremes_are_exact_and_keep_nan_and_the_sign_of_zero() -> Outcome {
    CASES.par_iter().try_for_each(|case| {
        // Zeros are the extremes of these.
        let x: Vec<f32> =
            case.awkward_signal().iter().map(|&x| if x > 0.0 { -x } else { x }).collect();
        case.check(&x, case.frames(&x).max_axis(LAST), |y, w| is_same(y, extreme(w, 1.0)))?;
        let x = case.awkward_signal();
        case.check(&x, case.frames(&x).min_axis(LAST), |y, w| is_same(y, extreme(w, -1.0)))
    })
}

#[test]
fn sums_are_those_of_their_own_windows() -> Outcome {
    CASES.par_iter().try_for_each(|case| {
        // Sums of these are exact in `f64`, unless a huge one has been added and taken away.
        let mut x = case.awkward_signal();
        x.iter_mut().for_each(|x| *x = (*x * 1e6).round() / 1024.0);
        let middle = x.len() / 3;
        x[middle] = 1e30;
        case.check(&x, case.frames(&x).sum_axis(LAST), |y, window| {
            let sum = window.into_iter().map(f64::from).sum::<f64>() as f32;
            y == sum || (y.is_nan() && sum.is_nan())
        })
    })
}

#[test]
fn a_large_mean_does_a_variance_no_harm() -> Outcome {
    CASES.par_iter().try_for_each(|case| {
        let x: Vec<f64> = case.awkward_signal().into_iter().map(|x| f64::from(x) + 1e7).collect();
        case.check(&x, case.frames(&x).variance_axis(LAST, 1), |y, window| {
            let count = window.len() as f64;
            let mean = window.iter().map(|x| x - 1e7).sum::<f64>() / count;
            let squares = window.iter().map(|x| (x - 1e7 - mean).powi(2)).sum::<f64>();
            let variance = squares / (count - 1.0);
            (y - variance).abs() < 1e-7 || (y.is_nan() && variance.is_nan())
        })
    })
}

#[test]
fn other_types_slide_too() -> Outcome {
    [CASES[0], CASES[6], CASES[10], CASES[14], CASES[23]].par_iter().try_for_each(|case| {
        let x = case.signal(|x| (x * 128.0) as i8);
        case.check(&x, case.frames(&x).min_axis(LAST), |y, w| Some(y) == w.into_iter().min())?;
        case.check(&x, case.frames(&x).sum_axis(LAST), |y, w| {
            y == w.into_iter().map(i64::from).sum()
        })?;
        let x = case.signal(|x| u64::from(x.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        case.check(&x, case.frames(&x).max_axis(LAST), |y, w| Some(y) == w.into_iter().max())?;

        let x = case.signal(|x| x.abs() < 1.0 / case.area() as f32);
        let frames = case.frames(&x);
        case.check(&x, frames.any_axis(LAST), |y, w| y == w.contains(&true))?;
        case.check(&x, (!&frames).all_axis(LAST), |y, w| y != w.contains(&true))?;
        case.check(&x, frames.count_axis(LAST), |y, w| y == w.into_iter().filter(|&x| x).count())?;

        let x = case.signal(|x| Complex::new(x, x * x));
        case.check(&x, case.frames(&x).mean_axis(LAST), |y, w| {
            (y - w.iter().sum::<Complex<f32>>() / w.len() as f32).norm() < 1e-5
        })
    })
}
