//! Medians and other ranks, of windows and of rows.

use rayon::prelude::*;
use vsip::prelude::*;

use super::{Case, case, is_same, rows};
use crate::Outcome;

const LAST: Axis = Axis(3);

pub const CASES: [Case; 28] = [
    rows(1, 9000, 2, 1),
    rows(3, 5001, 5, 1),
    rows(1, 20_000, 33, 1),
    rows(300, 41, 20, 1),
    rows(2, 9000, 101, 1),
    rows(2, 9000, 31, 7),
    rows(2, 30_001, 201, 1),
    rows(1, 40_000, 1000, 1),
    rows(2, 30_000, 600, 9),
    rows(1, 30_000, 500, 250),
    rows(1, 70_000, 6001, 1),
    rows(2, 130_000, 20_000, 3),
    // Rows and columns that do not overlap.
    rows(3001, 9, 9, 9),
    rows(77, 64, 64, 64),
    rows(50, 130, 130, 130),
    rows(9, 1025, 1025, 1025),
    rows(3, 4096, 4096, 4096),
    case([900, 6, 3], [6, 1], [6, 1]),
    case([1, 300, 70], [300, 1], [1, 1]),
    case([2, 300, 37], [17, 1], [1, 1]),
    case([2, 2000, 5], [301, 1], [1, 1]),
    case([2, 70, 131], [3, 3], [1, 1]),
    case([1, 150, 140], [5, 5], [1, 1]),
    case([1, 90, 100], [8, 3], [1, 2]),
    case([40, 12, 13], [4, 4], [2, 1]),
    case([2, 150, 170], [15, 15], [1, 1]),
    case([1, 130, 90], [20, 12], [2, 3]),
    case([1, 150, 160], [45, 50], [1, 1]),
];

/// With NaNs last.
fn sorted(mut window: Vec<f32>) -> Vec<f32> {
    window.iter_mut().filter(|x| x.is_nan()).for_each(|x| *x = f32::NAN.abs());
    window.sort_unstable_by(f32::total_cmp);
    window
}

fn middle<T: Copy + Ord>(mut window: Vec<T>) -> [T; 2] {
    window.sort_unstable();
    [window[(window.len() - 1) / 2], window[window.len() / 2]]
}

#[test]
fn medians_of_floats_match_a_sort() -> Outcome {
    CASES.par_iter().try_for_each(|case| {
        let x = case.awkward_signal();
        case.check(&x, case.frames(&x).median_axis(LAST), |y, window| {
            let (len, window) = (window.len(), sorted(window));
            let median = window[(len - 1) / 2].midpoint(window[len / 2]);
            is_same(y, if window[len - 1].is_nan() { f32::NAN } else { median })
        })
    })
}

#[test]
fn any_rank_matches_a_sort() -> Outcome {
    CASES.par_iter().enumerate().try_for_each(|(number, case)| {
        let x = case.awkward_signal();
        let rank = [0, case.area() / 4, case.area() - 1, case.area() * 2 / 3][number % 4];
        let results = case.frames(&x).cast::<f64>().sorted().index_axis(LAST, rank);
        case.check(&x, results, |y, window| is_same(y, sorted(window)[rank]))
    })
}

#[test]
fn medians_of_integers_are_rounded_down_and_do_not_overflow() -> Outcome {
    CASES.par_iter().enumerate().try_for_each(|(number, case)| {
        macro_rules! check {
            ($convert:expr) => {{
                let x = case.signal($convert);
                case.check(&x, case.frames(&x).median_axis(LAST), |y, window| {
                    i128::from(y) == middle(window).map(i128::from).iter().sum::<i128>() >> 1
                })
            }};
        }
        // The casts saturate, so many elements are the greatest of their type.
        match number % 3 {
            0 => check!(|x| (x * 200.0 + 250.0) as u8),
            1 => check!(|x| (f64::from(x) * 1e19) as i64),
            _ => check!(|x| ((f64::from(x) + 1.0) * 4.3e9) as u32),
        }?;
        // The median of an odd number of these jumps between the two values at every step.
        let place = std::cell::Cell::new(0_i16);
        check!(|_| place.replace(-1 - place.get()))
    })
}

#[test]
fn the_mean_of_the_middle_two_is_that_of_a_sorted_row() -> Outcome {
    let tiny = f64::from_bits(1);
    let x = Vector::from([f64::MAX, f64::MAX, -f64::MAX, tiny, tiny, -0.0, -0.0, f64::INFINITY]);
    let expected = [f64::MAX, 0.0, -f64::MAX / 2.0, tiny, 0.0, -0.0, f64::INFINITY];
    let medians = x.frames(2, 1).median_axis(Axis(1)).to_vec()?;
    assert!(medians.iter().zip(expected).all(|(&y, x)| is_same(y, x)), "{medians:?}");
    Ok(())
}
