//! Running sums, sorts, medians and the places of a mask.

use vsip::prelude::*;

use crate::{Outcome, alone, assert_matches_scipy, assert_refused, noise, signals};

#[test]
fn small_cases_match_numpy() -> Outcome {
    let x = signals().0;
    let image = x.flatten().slice(s![..20]).reshape((4, 5));
    assert_matches_scipy("cumsum", &image.cumsum_axis(Axis(0)).to_vec()?, 1e-12);
    assert_matches_scipy("sort", &image.sorted_axis(Axis(0)).to_vec()?, 1e-12);
    assert_matches_scipy("argsort", &(&x * 2.0).round_ties_even().argsort().cast().to_vec()?, 0.0);
    let medians =
        [image.median_axis(Axis(0)), image.median_axis(Axis(1)), image.median().flatten()];
    assert_matches_scipy("median", &concatenate(Axis(0), &medians).to_vec()?, 1e-12);
    let mask = x.slice(s![.., ..20]).reshape((2, 4, 5)).gt(0.7);
    assert_matches_scipy("argwhere", &mask.argwhere()?.cast().to_vec()?, 0.0);
    Ok(())
}

#[test]
fn running_sums_are_rounded_once_along_any_axis() -> Outcome {
    // Multiples of 2^-20, whose sums are exact in `f64` and soon inexact in `f32`.
    let terms: Vec<f32> =
        noise(1_200_000, 1).iter().map(|x| (x.abs() * 1e6).round() / 1_048_576.0).collect();
    for shape in [(1, 1_200_000), (400_000, 3), (1000, 1200)] {
        let plain = ndarray::Array2::from_shape_vec(shape, terms.clone()).unwrap();
        for axis in [Axis(0), Axis(1)] {
            let mut exact = plain.mapv(f64::from);
            exact.accumulate_axis_inplace(axis, |earlier, sum| *sum += earlier);
            assert!(
                Matrix::from(&plain).cumsum_axis(axis).to_ndarray()?
                    == exact.mapv(|sum| sum as f32),
                "{shape:?} {axis:?}"
            );
        }
    }
    Ok(())
}

#[test]
fn sorts_of_any_length_match_the_standard_library() -> Outcome {
    for (rows, len) in
        [(20_000, 2), (5000, 9), (300, 33), (40, 1000), (5, 4097), (2, 70_001), (1, 600_000)]
    {
        // Few enough values that many are equal.
        let values: Vec<f32> =
            noise(rows * len, 1).iter().map(|x| (x * len as f32 / 3.0).round() + 0.0).collect();
        let mut places = Vec::new();
        for row in values.chunks(len) {
            let start = places.len();
            places.extend(0..len);
            places[start..].sort_by(|&a, &b| row[a].total_cmp(&row[b]));
        }
        let sorted: Vec<f32> =
            places.iter().enumerate().map(|(at, place)| values[at / len * len + place]).collect();
        let x = Vector::from(values).reshape((rows, len));
        assert!(
            x.argsort().to_vec()? == places && x.sorted().to_vec()? == sorted,
            "{rows} x {len}"
        );
    }
    Ok(())
}

#[test]
fn nans_go_last_and_make_the_median_nan() -> Outcome {
    let x = Vector::from([f32::NAN, 0.0, f32::INFINITY, -f32::NAN, -0.0, -1.0]);
    assert_eq!(format!("{:?}", x.sorted().to_vec()?), "[-1.0, -0.0, 0.0, inf, NaN, NaN]");
    assert_eq!(x.argsort().to_vec()?, [5, 1, 4, 2, 0, 3]);
    assert!(x.median().get()?.is_nan() && x.slice(s![..3]).median().get()?.is_nan());
    Ok(())
}

#[test]
fn the_mean_of_the_middle_two_does_not_overflow() -> Outcome {
    assert_eq!(Vector::from([255_u8, 252]).median().get()?, 253);
    assert_eq!(Vector::from([i64::MIN, i64::MIN + 3]).median().get()?, i64::MIN + 1);
    assert_eq!(Vector::from([f32::MAX, f32::MAX]).median().get()?, f32::MAX);
    Ok(())
}

#[test]
fn positions_come_in_order_from_masks_of_any_density() -> Outcome {
    let values = noise(1_000_003, 1);
    let x = Vector::from(&values[..]);
    for threshold in [-2.0, 0.0, 0.999, 2.0] {
        let exact: Vec<usize> = (0..values.len()).filter(|&at| values[at] > threshold).collect();
        assert!(x.gt(threshold).positions()?.to_vec()? == exact, "{threshold}");
    }
    assert_eq!(x.gt(2.0).reshape((1, x.len())).argwhere()?.shape(), [0, 2]);
    assert_eq!(Scalar::new(true).argwhere()?.shape(), [1, 0]);
    assert_eq!(Matrix::full((0, 3), true).argwhere()?.shape(), [0, 2]);
    Ok(())
}

#[test]
fn a_mask_is_computed_once_by_the_kernel_that_counts_it() -> Outcome {
    alone(|device| {
        let found = Vector::from(noise(10_000, 1)).sin().gt(0.5).positions()?;
        assert_eq!((device.stats().launches, found.explain().kernel_count()), (1, 1));
        assert!(found.explain().plans().all(|plan| !plan.contains("sin")));
        Ok(())
    })
}

#[test]
fn the_input_and_the_output_are_fused() {
    let x = Vector::from(noise(64 * 64, 1)).reshape((64, 64));
    assert_eq!((x.square().cumsum_axis(Axis(0)) / 64.0).explain().kernel_count(), 1);
    assert_eq!(x.abs().sorted().slice(s![.., 32..;-1]).sqrt().explain().kernel_count(), 1);
    assert_eq!(x.abs().argsort_axis(Axis(0)).explain().kernel_count(), 1);
}

#[test]
fn bad_shapes_are_named() {
    assert_refused(Vector::<f32>::zeros(0).try_median(), "no median");
    assert_refused(Vector::<u8>::zeros(1 << 32).try_sorted(), "4294967296");
    assert!(
        Vector::<u8>::zeros(3)
            .try_cumsum_axis(Axis(1))
            .unwrap_err()
            .to_string()
            .contains("no axis 1")
    );
    assert_eq!(Matrix::<f32>::zeros((2, 0)).argsort().shape(), [2, 0]);
}

#[test]
fn a_descending_order_is_stable_along_any_axis() -> Outcome {
    let mut values: Vec<f32> = noise(600, 4).iter().map(|x| (x * 4.0).round()).collect();
    (values[7], values[9], values[67]) = (f32::NAN, f32::NAN, f32::NAN);
    let plain = ndarray::Array2::from_shape_vec((10, 60), values).unwrap();
    for axis in [Axis(0), Axis(1)] {
        let order = Matrix::from(&plain).argsort_descending_axis(axis).to_ndarray()?;
        for (line, order) in plain.lanes(axis).into_iter().zip(order.lanes(axis)) {
            let mut expected = Vec::from_iter(0..line.len());
            // Adding 0 makes the two zeros equal.
            expected.sort_by(|&a, &b| (line[b] + 0.0).total_cmp(&(line[a] + 0.0)));
            assert_eq!(order.to_vec(), expected);
        }
    }
    assert!(Vector::<i32>::zeros(0).argsort_descending().to_vec()?.is_empty());
    assert!(Matrix::from(&plain).try_argsort_descending_axis(Axis(2)).is_err());
    Ok(())
}

#[test]
fn a_search_counts_the_elements_that_are_not_greater() -> Outcome {
    let values = Vec::from_iter(-12..12);
    for len in [0, 1, 2, 3, 7, 8, 9, 1000] {
        let mut edges = Vec::from_iter(noise(len, 5).iter().map(|x| (x * 10.0) as i32));
        edges.sort();
        let places = Vector::from(&edges).search_sorted(&Vector::from(&values).reshape((4, 6)));
        let expected = values.iter().map(|value| edges.partition_point(|edge| edge <= value));
        assert_eq!((places.shape(), places.to_vec()?), (&[4, 6][..], expected.collect()));
    }
    let extremes = Vector::from([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0]);
    assert_eq!(Vector::from([0.0_f32, 1.0]).search_sorted(&extremes).to_vec()?, [2, 2, 0, 1]);
    Ok(())
}

#[test]
fn medians_of_long_rows_and_columns_match_a_sort() -> Outcome {
    let mut random = noise(1 << 20, 3).into_iter().map(f32::abs);
    for (rows, len) in [(5, 4097), (5, 6000), (2, 100_000)] {
        // The halves differ in their first digit, so the two middle elements do too.
        let value = |(_, k): (usize, usize)| {
            (random.next().unwrap() + 0.1) * if k % 2 == 0 { 3.0 } else { -0.5 }
        };
        let mut x = vsip::ndarray::Array2::from_shape_fn((rows, len), value);
        x[(1, len - 2)] = f32::NAN;
        let median = |row: vsip::ndarray::ArrayView1<'_, f32>| {
            let mut sorted = row.to_vec();
            sorted.sort_by(f32::total_cmp);
            (!sorted[len - 1].is_nan()).then(|| (sorted[(len - 1) / 2] + sorted[len / 2]) / 2.0)
        };
        let expected: Vec<_> = x.rows().into_iter().map(median).collect();
        let x = Matrix::from(&x);
        for medians in [x.median_axis(Axis(1)), x.t().evaluated()?.median_axis(Axis(0))] {
            let found =
                medians.to_vec()?.into_iter().map(|median| (!median.is_nan()).then_some(median));
            assert_eq!(found.collect::<Vec<_>>(), expected, "{len}");
        }
    }
    Ok(())
}
