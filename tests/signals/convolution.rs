//! Convolution and correlation.

use rayon::prelude::*;
use vsip::prelude::*;

use crate::{Outcome, assert_matches_scipy, assert_refused, check, noise, signals, taps};

const MODES: [(&str, Mode); 3] =
    [("full", Mode::Full), ("same", Mode::Same), ("valid", Mode::Valid)];

#[test]
fn one_dimension_matches_scipy() -> Outcome {
    let ((x, z), (real, complex)) = (signals(), taps());
    let z = z.slice(s![.., ..9]);
    for ((name, mode), count) in MODES.into_iter().flat_map(|mode| [(mode, 4), (mode, 5)]) {
        let taps = complex.slice(s![..count]);
        check(&format!("convolve/{name}/{count}"), z.convolve(&taps, mode));
        check(&format!("convolve/{name}/{count}"), z.fft_convolve(&taps, mode));
        check(&format!("correlate/{name}/{count}"), z.correlate(&taps, mode));
        check(&format!("correlate/{name}/{count}"), z.fft_correlate(&taps, mode));
    }
    let short = x.row(0).slice(s![..4]).convolve(&real.slice(s![..10]), Mode::Same);
    assert_matches_scipy("convolve/same/long", &short.to_vec()?, 1e-12);
    Ok(())
}

#[test]
fn two_dimensions_match_scipy() -> Outcome {
    let (image, (real, complex)) = (signals().0.flatten().slice(s![..20]).reshape((4, 5)), taps());
    for (name, mode) in MODES {
        for (rule, pad) in
            [("fill", Pad::Constant(2.0)), ("wrap", Pad::Wrap), ("symm", Pad::Symmetric)]
        {
            let result =
                image.convolve_2d(&real.slice(s![..6]).reshape((2, 3)), (mode, pad), (mode, pad));
            assert_matches_scipy(&format!("convolve2d/{name}/{rule}"), &result.to_vec()?, 1e-12);
        }
        let template = complex.slice(s![..6]).reshape((2, 3));
        check(&format!("correlate2d/{name}"), image.correlate_2d(&template, mode, mode));
    }
    let rules = [
        ("nearest", Pad::Edge),
        ("mirror", Pad::Mirror),
        ("reflect", Pad::Symmetric),
        ("wrap", Pad::Wrap),
    ];
    for (name, pad) in rules {
        let ends = (Mode::Same, pad);
        let result = image.correlate_2d(&real.slice(s![..9]).reshape((3, 3)), ends, ends);
        assert_matches_scipy(&format!("ndimage/{name}"), &result.to_vec()?, 1e-12);
    }
    Ok(())
}

/// Small integers, whose sums are exact in any order.
fn integers(shape: (usize, usize), seed: u64) -> ndarray::Array2<f32> {
    let values = noise(shape.0 * shape.1, seed).iter().map(|value| (value * 9.0).round()).collect();
    ndarray::Array2::from_shape_vec(shape, values).unwrap()
}

#[test]
fn every_shape_to_20_by_20_matches_the_direct_sum() -> Outcome {
    let plain = integers((45, 150), 1);
    let image = Matrix::from(&plain).evaluated()?;
    (0..400).into_par_iter().try_for_each(|case| {
        let (rows, columns) = (1 + case / 20, 1 + case % 20);
        let taps = integers((rows, columns), case as u64);
        let flipped = taps.slice(s![..;-1, ..;-1]);
        let sums =
            plain.windows((rows, columns)).into_iter().map(|window| (&window * &flipped).sum());
        let result = image.convolve_2d(&Matrix::from(&taps), Mode::Valid, Mode::Valid);
        assert_eq!(result.dim(), (46 - rows, 151 - columns));
        assert_eq!(result.to_vec()?, sums.collect::<Vec<_>>(), "{rows} x {columns}");
        Ok(())
    })
}

#[test]
fn window_sums_just_after_an_80_db_target_are_the_direct_sums() -> Outcome {
    let mut power: Vec<f32> = noise(20 * 1000, 1).iter().map(|value| 1.0 + value).collect();
    power[10 * 1000 + 300] = 1e8;
    let plain = ndarray::Array2::from_shape_vec((20, 1000), power).unwrap();
    let map = Matrix::from(&plain);
    let cases = [
        ((1, 16), map.convolve(&Vector::<f32>::ones(16), Mode::Valid)),
        ((1, 256), map.convolve(&Vector::<f32>::ones(256), Mode::Valid)),
        ((9, 21), map.convolve_2d(&Matrix::<f32>::ones((9, 21)), Mode::Valid, Mode::Valid)),
    ];
    for (shape, sums) in cases {
        for (window, sum) in plain.windows(shape).into_iter().zip(sums.to_vec()?) {
            let exact: f64 = window.iter().copied().map(f64::from).sum();
            approx::assert_relative_eq!(f64::from(sum), exact, max_relative = 1e-5);
        }
    }
    Ok(())
}

#[test]
fn the_input_and_the_output_are_fused() -> Outcome {
    let z =
        Vector::from(noise(2 * 3 * 64 * 64, 1)).as_complex().reshape((3, 64, 64)).evaluated()?;
    let (line, ring) = (Vector::from(noise(9, 2)), Vector::from(noise(15, 3)).reshape((3, 5)));
    let power = || z.norm_sqr();
    let (line, ring) = (line.slice(s![..;-1]).evaluated()?, ring.evaluated()?);
    let cases = [
        power().convolve(&line, (Mode::Same, Pad::Mirror)),
        power().correlate(&line, Mode::Same),
        power().convolve_2d(&ring, (Mode::Same, Pad::Wrap), Mode::Same),
        power().correlate_2d(&ring, Mode::Same, (Mode::Same, Pad::Constant(1.0))),
    ];
    for noise in cases {
        let detections = power().gt(noise * 3.0);
        // Taps that have to be reversed take a small kernel of their own.
        let large = detections
            .explain()
            .plans()
            .filter(|plan| plan.contains("norm_sqr") || plan.contains("re("))
            .count();
        assert_eq!(large, 1, "{}", detections.explain());
    }
    Ok(())
}

#[test]
fn bad_shapes_are_named() {
    let (x, image) = (Vector::<f32>::ones(3), Matrix::<f32>::ones((3, 9)));
    assert_refused(x.try_convolve(&Vector::<f32>::ones(0), Mode::Full), "at least one tap");
    assert_refused(
        x.try_correlate(&Vector::<f32>::ones(4), Mode::Valid),
        "[4] have no valid place in shape [3]",
    );
    assert_refused(Vector::<f32>::ones(0).try_convolve(&x, Mode::Full), "shape [0] has no samples");
    assert_refused(
        image.try_convolve_2d(&Matrix::<f32>::ones((4, 2)), Mode::Valid, Mode::Full),
        "[4, 2]",
    );
    assert_refused(x.clone().into_dyn().try_convolve_2d(&image, Mode::Full, Mode::Full), "2-D");
    assert_eq!(Matrix::<f32>::ones((0, 5)).fft_convolve(&x, Mode::Full).shape(), [0, 7]);
}

/// The second operand may be a recording too.
#[test]
fn a_bad_tap_reaches_only_the_outputs_where_it_meets_a_sample() -> Outcome {
    for (len, count, bad) in [(3, 5, 2), (500, 500, 499), (4000, 4000, 0), (20_000, 3000, 1700)] {
        let (x, mut taps) = (Matrix::<f32>::ones((3, len)), Vector::<f32>::ones(count));
        taps.set(bad, f32::INFINITY);
        let exact = Vector::from_iter((0..len + count - 1).map(|n| match n.checked_sub(bad) {
            Some(sample) if sample < len => f32::INFINITY,
            _ => ((n + 1).min(count) - (n + 1).saturating_sub(len)) as f32,
        }));
        assert_eq!(x.convolve(&taps, Mode::Full), exact.broadcast((3, exact.len())));
        let (z, middle) = (x.row(0).cast::<Complex<f32>>(), (count - 1) / 2);
        assert_eq!(z.convolve(&taps, Mode::Same).re(), exact.slice(s![middle..middle + len]));
    }
    Ok(())
}
