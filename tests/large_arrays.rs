//! Arrays large enough for the paths that small ones never take, beside plain loops.

use std::f64::consts::TAU;

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use vsip::bridge;
use vsip::ndarray::{Array2, Array3};
use vsip::prelude::*;
use vsip_core::operations::signal::Channelizer;

type Outcome = vsip::Result<()>;

fn noise(shape: (usize, usize), seed: u64) -> Array2<f32> {
    let mut random = SmallRng::seed_from_u64(seed);
    Array2::from_shape_simple_fn(shape, || random.random::<f32>() - 0.5)
}

#[test]
fn rolls_in_two_dimensions_wrap_in_every_plane() -> Outcome {
    for shape @ (_, rows, columns) in [(1, 256, 256), (3, 70, 61), (2, 1500, 3), (1, 20, 2100)] {
        let x = Array3::from_shape_fn(shape, |(p, i, j)| (p * 31 + i * i + j * 7) as u8);
        let ours = Tensor::from(&x);
        for (down, across) in [(1, 1), (2, 0), (0, 2), (rows - 9, columns / 2)] {
            let rolled = ours.roll(Axis(1), down as isize).roll(Axis(2), across as isize);
            let expected = x.indexed_iter().map(|((p, i, j), own)| {
                own.wrapping_add(x[(p, (i + rows - down) % rows, (j + columns - across) % columns)])
            });
            assert!(
                (&ours + rolled).to_vec()?.into_iter().eq(expected),
                "{shape:?} {down} {across}"
            );
        }
    }
    Ok(())
}

#[test]
fn pads_and_joins_of_short_rows_take_each_element_from_its_place() -> Outcome {
    for shape @ (rows, columns) in [(2000, 4), (300, 40)] {
        let (x, y) = (noise(shape, 1), noise(shape, 2));
        let (left, right) = (Matrix::from(&x), Matrix::from(&y));
        let padded =
            left.pad(Axis(0), (3, 2), Pad::Mirror).pad(Axis(1), (1, 2), Pad::Constant(7.0));
        let expected = Array2::from_shape_fn((rows + 5, columns + 3), |(i, j)| {
            let row = i.abs_diff(3).min(2 * rows + 1 - i);
            *x.get((row, j.wrapping_sub(1))).unwrap_or(&7.0)
        });
        assert!(padded.to_vec()?.iter().eq(&expected));
        let joined = concatenate(Axis(1), &[&left, &(&right * 2.0), &left.slice(s![.., ..1])]);
        let expected = vsip::ndarray::concatenate![Axis(1), x, &y * 2.0, x.slice(s![.., ..1])];
        assert!(joined.to_vec()?.iter().eq(&expected));
        let stacked = stack(Axis(2), &[&left, &right, &-&left]);
        assert!(stacked.to_vec()?.iter().eq(&vsip::ndarray::stack![Axis(2), x, y, -&x]));
    }
    Ok(())
}

#[test]
fn ascending_and_random_values_are_found_among_many_edges() -> Outcome {
    let mut edges = Vec::from_iter(noise((1, 3001), 3));
    edges.sort_by(f32::total_cmp);
    let mut values = Vec::from_iter(noise((1, 20_000), 4) * 1.1);
    values[..15_000].sort_by(f32::total_cmp);
    let expected = values.iter().map(|value| edges.partition_point(|edge| edge <= value));
    assert!(
        Vector::from(&edges)
            .search_sorted(&Vector::from(&values))
            .to_vec()?
            .into_iter()
            .eq(expected)
    );
    Ok(())
}

#[test]
fn a_large_kernel_gives_the_same_bits_fused_stored_and_in_a_batch() -> Outcome {
    let taps = Matrix::from(&noise((60, 60), 5));
    let images = Matrix::from(&noise((4 * 130, 130), 6)).reshape((4, 130, 130));
    let smooth = || images.convolve_2d(&taps, Mode::Same, Mode::Same);
    let stored = smooth().evaluated()?;
    let peaks = |y: Tensor<f32>| y.max_axis(Axis(2)).to_vec();
    assert_eq!(peaks(smooth())?, peaks(stored.clone())?);
    let alone = images.index_axis(Axis(0), 2).convolve_2d(&taps, Mode::Same, Mode::Same);
    assert!(alone == stored.index_axis(Axis(0), 2));
    Ok(())
}

#[test]
fn a_large_kernel_keeps_each_output_within_the_bound_of_its_own_terms() -> Outcome {
    let (mut x, taps) = (noise((400, 330), 9), noise((51, 60), 10));
    x[(390, 20)] = 1e20;
    let y = Matrix::from(&x).correlate_2d(&Matrix::from(&taps), Mode::Valid, Mode::Valid);
    for (window, found) in x.windows(taps.dim()).into_iter().zip(y.to_vec()?).step_by(101) {
        let terms = || window.iter().zip(&taps).map(|(&x, &tap)| f64::from(x) * f64::from(tap));
        let bound =
            taps.len() as f64 * f64::from(f32::EPSILON) * terms().map(f64::abs).sum::<f64>();
        assert!((f64::from(found) - terms().sum::<f64>()).abs() <= bound);
    }
    Ok(())
}

#[test]
fn a_channelizer_with_long_branches_mixes_filters_and_decimates() -> Outcome {
    let x = noise((2, 500), 7).mapv(f64::from);
    for (channels, decimation, count) in
        [(4, 4, 128), (4, 4, 131), (4, 2, 150), (6, 4, 200), (3, 7, 100), (1, 1, 40)]
    {
        let taps = Vec::from_iter(noise((1, count), 8).mapv(f64::from));
        let mut bank = Channelizer::new(bridge::node(&Vector::from(&taps)), channels, decimation)?;
        let mut rows = [Vec::new(), Vec::new()];
        for ends in [0, 0, 1, 2, 9, 245, 500].windows(2) {
            let block = Matrix::from(&x).slice(s![.., ends[0]..ends[1]]);
            let steps = bank.apply(bridge::node(&block))?.to_vec::<Complex<f64>>()?;
            let (first, second) = steps.split_at(steps.len() / 2);
            rows[0].extend_from_slice(first);
            rows[1].extend_from_slice(second);
        }
        for (signal, found) in x.rows().into_iter().zip(rows) {
            assert_eq!(found.len(), signal.len().div_ceil(decimation) * channels);
            for (index, found) in found.into_iter().enumerate() {
                let (now, k) = (index / channels * decimation, index % channels);
                let term = |(tap, n): (&f64, usize)| {
                    let turns = (k * n % channels) as f64 / channels as f64;
                    Complex::from_polar(tap * signal[n], -TAU * turns)
                };
                let expected: Complex<f64> = taps.iter().zip((0..=now).rev()).map(term).sum();
                assert!((found - expected).norm() < 1e-12, "{channels} {decimation} {index}");
            }
        }
    }
    Ok(())
}
