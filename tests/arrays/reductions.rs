//! Reductions: their meaning, their accuracy and their extremes.

use approx::assert_relative_eq;
use vsip::prelude::*;
use vsip::{ErrorKind, ndarray};

use crate::{Outcome, random};

#[test]
fn each_reduction_whole_and_along_an_axis() -> Outcome {
    let m = Matrix::from([[1.0_f32, 5.0, 3.0], [4.0, 2.0, 6.0]]);
    let whole = [m.sum(), m.product(), m.mean(), m.variance(1), m.min(), m.max(), m.sad(3.0)];
    assert_eq!(stack(Axis(0), &whole).to_vec()?, [21.0, 720.0, 3.5, 3.5, 1.0, 6.0, 9.0]);
    assert_eq!((m.argmin().get()?, m.t().argmax().get()?), (0, 5));
    assert_eq!(m.product_axis(Axis(0)).to_vec()?, [4.0, 10.0, 18.0]);
    assert_eq!(m.mean_axis(Axis(1)).to_vec()?, [3.0, 4.0]);
    assert_eq!(m.variance_axis(Axis(0), 0).to_vec()?, [2.25; 3]);
    assert_eq!(
        (m.min_axis(Axis(1)).to_vec()?, m.max_axis(Axis(1)).to_vec()?),
        (vec![1.0, 2.0], vec![5.0, 6.0])
    );
    assert_eq!(
        (m.argmin_axis(Axis(0)).to_vec()?, m.argmax_axis(Axis(1)).to_vec()?),
        (vec![0, 1, 0], vec![1, 2])
    );
    assert_eq!(m.dot_axis(Axis(1), m.row(0)).to_vec()?, [35.0, 32.0]);

    let mask = m.gt(2.5);
    assert_eq!((mask.any().get()?, mask.all().get()?, mask.count().get()?), (true, false, 4));
    assert_eq!(mask.all_axis(Axis(0)).to_vec()?, [false, false, true]);
    assert_eq!(m.gt(5.5).any_axis(Axis(1)).to_vec()?, [false, true]);
    assert_eq!(mask.count_axis(Axis(0)).to_vec()?, [1, 1, 2]);
    Ok(())
}

#[test]
fn complex_numbers_reduce() -> Outcome {
    let z = Vector::from([Complex::new(1.0_f32, 2.0), Complex::new(3.0, -2.0)]);
    assert_eq!(
        (z.mean().get()?, z.product().get()?),
        (Complex::new(2.0, 0.0), Complex::new(7.0, 4.0))
    );
    assert_eq!(z.variance(0).get()?, 5.0);
    assert_eq!(z.dot(z.conj()).get()?, Complex::new(18.0, 0.0));
    assert_eq!(Vector::from([2.0_f32, 1.0]).dot(&z).get()?, Complex::new(5.0, 2.0));
    Ok(())
}

#[test]
fn f32_sums_are_within_a_millionth_at_any_length() -> Outcome {
    let host = random(1 << 24, 1);
    let stored = Vector::from(&host[..]);
    for len in [1, 2, 31, 1000, 65_537, 1_000_003, 1 << 24] {
        let exact: f64 = host[..len].iter().copied().map(f64::from).sum();
        assert_relative_eq!(
            f64::from(stored.slice(s![..len]).sum().get()?),
            exact,
            max_relative = 1e-6
        );
    }
    let tenths = Vector::full(1 << 28, 0.1_f32).sum().get()?;
    assert_relative_eq!(
        f64::from(tenths),
        f64::from(0.1_f32) * f64::from(1 << 28),
        max_relative = 1e-6
    );
    Ok(())
}

#[test]
fn f32_sums_are_within_a_millionth_along_any_axis() -> Outcome {
    for shape in [(300_001, 2, 3), (3, 200_003, 2), (2, 3, 300_001), (67, 130, 259)] {
        let host =
            ndarray::Array::from_shape_vec(shape, random(shape.0 * shape.1 * shape.2, 2)).unwrap();
        let (tensor, wide) = (Tensor::from(&host), host.mapv(f64::from));
        for axis in (0..3).map(Axis) {
            let exact = Matrix::from(wide.sum_axis(axis));
            assert_relative_eq!(tensor.sum_axis(axis).cast::<f64>(), exact, max_relative = 1e-6);
        }
    }
    Ok(())
}

#[test]
fn a_large_mean_does_not_spoil_the_variance() -> Outcome {
    // Consecutive integers have the variance (n^2 - 1) / 12.
    let n = 100_001;
    let variance = Vector::ramp(1e12_f64, 1.0, n).variance(0).get()?;
    assert_relative_eq!(variance, (n * n - 1) as f64 / 12.0, max_relative = 1e-9);
    Ok(())
}

#[test]
fn a_nan_wins_wherever_it_is() -> Outcome {
    for len in [4, 1000, 300_000] {
        for place in [0, 1, 2, len / 2 + 1, len - 1] {
            let mut host = random(len, 3);
            (host[place], host[len - 1]) = (f32::NAN, f32::NAN);
            let x = Vector::from(host);
            assert!(x.max().get()?.is_nan() && x.min().get()?.is_nan());
            assert_eq!((x.argmax().get()?, x.argmin().get()?), (place, place));
        }
    }
    Ok(())
}

#[test]
fn the_first_of_equal_extremes_is_found() -> Outcome {
    let x = Vector::ramp(0_u32, 1, 1_000_000) % 1000;
    assert_eq!((x.argmax().get()?, x.slice(s![1..]).argmin().get()?), (999, 999));
    Ok(())
}

#[test]
fn a_sum_runs_past_32_bits() -> Outcome {
    assert_eq!(Vector::<u64>::ones((1 << 32) + 3).sum().get()?, 4_294_967_299);
    Ok(())
}

#[test]
fn millions_of_short_rows_exceed_no_grid() -> Outcome {
    let ones = Matrix::<f32>::ones((3_000_000, 2)).evaluated()?;
    assert_eq!(ones.sum_axis(Axis(1)).to_vec()?, vec![2.0; 3_000_000]);
    assert_eq!(ones.t().sum_axis(Axis(0)).to_vec()?, vec![2.0; 3_000_000]);
    Ok(())
}

#[test]
fn nothing_reduces_to_the_identity_or_an_error() -> Outcome {
    let empty = Vector::<f32>::from(vec![]);
    let result = &empty * 2.0 + &empty;
    assert_eq!(
        (result.to_vec()?, result.sum().get()?, result.product().get()?),
        (vec![], 0.0, 1.0)
    );
    assert!(
        empty.mean().get()?.is_nan() && empty.gt(0.0).all().get()? && !empty.gt(0.0).any().get()?
    );
    assert_eq!(Matrix::<f32>::zeros((0, 3)).sum_axis(Axis(0)).to_vec()?, [0.0; 3]);
    assert_eq!(Matrix::<f32>::zeros((0, 3)).max_axis(Axis(1)).shape(), [0]);
    assert_eq!(empty.try_max().unwrap_err().kind(), ErrorKind::Shape);
    assert_eq!(
        empty.try_argmin().unwrap_err().to_string(),
        "there is no argmin of no elements (shape [0])"
    );
    Ok(())
}

#[test]
fn absolute_differences_do_not_wrap() -> Outcome {
    let slid =
        Vector::from([5_u8, 1, 4, 2, 8]).frames(2, 1).sad_axis(Axis(1), Vector::from([4, 2]));
    assert_eq!(slid.to_vec()?, [2, 5, 0, 8]);
    assert_eq!(Vector::full(1000, i8::MIN).sad(i8::MAX).get()?, 255_000);
    Ok(())
}

#[test]
fn integers_are_summed_in_64_bits() -> Outcome {
    let (bytes, shorts, ones) =
        (Vector::full(1000, 200_u8), Vector::full(1000, -1000_i16), Vector::<i8>::ones(1023));
    assert_eq!((bytes.sum().get()?, shorts.sum().get()?), (200_000_u64, -1_000_000_i64));
    assert_eq!((ones.dot(&ones).get()?, shorts.dot(&shorts).get()?), (1023, 1_000_000_000));
    assert_eq!(bytes.slice(s![..3]).cumsum().to_vec()?, [200, 400, 600]);
    assert_eq!(shorts.slice(s![..5]).product().get()?, -1_000_000_000_000_000);
    assert_eq!(bytes.reshape((500, 2)).dot_axis(Axis(1), 255).get(0)?, 102_000);
    assert_eq!(Matrix::full((3, 2), i32::MAX).sum_axis(Axis(0)).get(1)?, 3 * i64::from(i32::MAX));
    Ok(())
}

#[test]
fn only_the_result_of_a_product_can_overflow() -> Outcome {
    let big = 2_f64.powi(600);
    for len in [4, 256, 100_000] {
        let [alternating, halves] =
            [|k, _| k % 2 == 0, |k, len| k < len / 2].map(|is_big: fn(usize, usize) -> bool| {
                Vector::from_iter((0..len).map(|k| if is_big(k, len) { big } else { 1.0 / big }))
            });
        assert_eq!((alternating.product().get()?, halves.product().get()?), (1.0, 1.0));
        assert_eq!((&halves * Complex::I).product().get()?, Complex::ONE);
        assert_eq!(
            stack(Axis(1), &[&alternating, &halves]).product_axis(Axis(0)).to_vec()?,
            [1.0, 1.0]
        );
        let mut all_big = Vector::full(len, big);
        assert_eq!(
            (all_big.product().get()?, all_big.recip().product().get()?),
            (f64::INFINITY, 0.0)
        );
        all_big.set(len - 1, 0.0);
        assert_eq!(all_big.product().get()?, 0.0);
    }
    let least = f64::from_bits(1);
    assert_eq!(
        Vector::from([least, least, big, big, big]).product().get()?,
        2_f64.powi(1800 - 2148)
    );
    Ok(())
}

#[test]
fn any_and_all_find_a_lone_element_anywhere_and_still_check_indices() -> Outcome {
    const LEN: i32 = 300_007;
    let places = Vector::ramp(0, 1, LEN as usize).evaluated()?;
    for place in [0, 127, 40_000, 150_100, LEN - 1, LEN] {
        assert_eq!(places.eq(place).any().get()?, place < LEN);
        assert_eq!(places.ne(place).all().get()?, place == LEN);
    }
    let too_short = Vector::full(LEN as usize - 1, true).evaluated()?;
    let error = too_short.gather(Axis(0), &places).any().get().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Index);
    Ok(())
}

#[test]
fn exact_reductions_of_a_transposed_part_see_only_that_part() -> Outcome {
    let cube = Vector::ramp(0_i32, 1, 60).reshape((3, 4, 5)).evaluated()?;
    let part = cube.slice(s![1.., ..;-2, 1..3]).permute((2, 0, 1));
    assert_eq!((part.min().get()?, part.max().get()?, part.sum().get()?), (26, 57, 332));
    Ok(())
}

#[test]
fn many_folds_of_gathers_and_of_pairs_are_those_of_plain_loops() -> Outcome {
    let (rows, terms, columns) = (21, 5, 333);
    let table = Vector::ramp(0_i32, 3, 2000).square().evaluated()?;
    let starts = Vector::ramp(0, 11, rows * terms).reshape((rows, terms, 1));
    let sums = table.gather(Axis(0), &(starts + Vector::ramp(0, 1, columns))).sum_axis(Axis(1));
    let term = |row, k, column| (3 * (11 * (row * terms + k) + column) as i64).pow(2);
    let plain = |(row, column)| (0..terms).map(|k| term(row, k, column)).sum::<i64>();
    assert_eq!(sums, Matrix::from_shape_fn((rows, columns), plain)?);

    // So many points each have a thread of their own on a GPU, which takes the levels in runs.
    let points = (Vector::ramp(0_i32, 37, 150_001) % 1000).evaluated()?.insert_axis(Axis(1));
    for count in [7, 16, 35] {
        let levels = Vector::ramp(990, -28, count).evaluated()?;
        let nearest = (&points - &levels).abs().argmin_axis(Axis(1)).to_vec()?;
        let plain = |point: i32| {
            (0..count).min_by_key(|&k| (point * 37 % 1000 - 990 + 28 * k as i32).abs())
        };
        assert!(nearest.into_iter().map(Some).eq((0..150_001).map(plain)), "{count}");
    }
    Ok(())
}
