//! What a step may do, beyond the elementwise operations and views that the conformance suite draws.

use vsip::ErrorKind;
use vsip::prelude::*;

use crate::{Outcome, noise, rows, zero};

#[test]
fn a_ring_buffer_is_written_and_read_at_indices_of_the_state() -> Outcome {
    // Unrolled, and too wide for that.
    for (lanes, delay) in [(1, 5), (20, 5), (2, 100), (2, 9000)] {
        let start = (Vector::<f32>::zeros(delay), Scalar::new(0_u32));
        let mut line = Recurrence::new(start, zero(), |(mut ring, head), x| {
            let oldest = ring.gather(Axis(0), &head);
            ring.scatter(Axis(0), &head, x);
            ((ring, (head + 1) % delay as u32), oldest)
        })?;
        let x = rows(lanes, delay + 20, 1);
        assert_eq!(
            line.apply(&x),
            x.slice(s![.., ..20]).pad(Axis(1), (delay, 0), Pad::Constant(0.0))
        );
    }
    Ok(())
}

#[test]
fn a_bad_index_fails_the_outputs_and_the_state() -> Outcome {
    for (lanes, width) in [(1, 1), (40, 1), (2, 9000)] {
        let table = Vector::from([1.0_f32, 2.0, 3.0]);
        let sums = Recurrence::new(Vector::<f32>::zeros(width), Scalar::new(0), |total, index| {
            let total = total + table.gather(Axis(0), &index);
            (total.clone(), total.max())
        })?;
        let mut indices = Vector::from([2, 0, 1]).broadcast((lanes, 3)).to_owned();
        assert_eq!(sums.clone().apply(&indices).to_vec()?, [3.0, 4.0, 6.0].repeat(lanes));
        indices.set((lanes - 1, 1), -4);
        let mut sums = sums;
        let error = sums.apply(&indices).to_vec().unwrap_err();
        assert!(
            error.kind() == ErrorKind::Index && error.to_string().contains("index -4"),
            "{error}"
        );
        assert_eq!(sums.get(|total| total)?.to_vec().unwrap_err(), error);
    }
    Ok(())
}

#[test]
fn a_captured_array_keeps_the_value_that_it_had() -> Outcome {
    let mut wave = Vector::from(noise(64, 1)).fft().re();
    let expected = wave.interpolate(&Vector::ramp(0.0_f32, 0.75, 80)).to_vec()?;
    let mut player =
        Recurrence::new(zero(), zero(), |time, speed| (&time + speed, wave.interpolate(&time)))?;
    wave.slice_mut(s![..9]).assign(0.0);
    assert_eq!(player.apply(Vector::full(80, 0.75_f32)).to_vec()?, expected);
    Ok(())
}

#[test]
fn wide_sums_of_a_state_too_large_for_the_chip_are_exact() -> Outcome {
    for width in [40_usize, 300, 5000, 70_000] {
        let start = Vector::ramp(0_u64, 1, width).broadcast((2, width));
        let mut sums = Recurrence::new(start, Scalar::new(0_u64), |state, x| {
            let state = state.roll(Axis(1), 1) + x;
            (state.clone(), (state.sum_axis(Axis(1)), state.row(0).argmin()))
        })?;
        let (totals, least) = sums.apply(Matrix::from([[1_u64, 2], [5, 5]]));
        let expected = [1, 1, 3, 3, 5, 5, 10, 10]
            .map(|added| (width * (width - 1) / 2 + added * width) as u64);
        assert_eq!((totals.to_vec()?, least.to_vec()?), (expected.to_vec(), vec![1, 2, 1, 2]));
    }
    Ok(())
}

#[test]
fn a_product_overflows_only_if_its_result_does() -> Outcome {
    for half in [2, 600] {
        let factors =
            Vector::ramp(0, 1, 2 * half).lt(half).select(2.0_f64.powi(700), 2.0_f64.powi(-700));
        let mut products =
            Recurrence::new((), Scalar::new(0.0_f64), |(), sign| ((), (factors * sign).product()))?;
        assert_eq!(
            products.apply(Vector::from([-1.0, 0.0, 1e90])).to_vec()?,
            [1.0, 0.0, f64::INFINITY]
        );
    }
    Ok(())
}

#[cfg(feature = "linalg")]
#[test]
fn solves_pivot_and_products_undo_them() -> Outcome {
    type C = Complex<f64>;
    for order in [1, 2, 3, 8] {
        let complex =
            |len: usize, seed| Vector::from(noise(2 * len, seed)).as_complex().cast::<C>();
        let mut matrices = complex(20 * order * order, 1).reshape((20, order, order));
        if order > 1 {
            matrices.slice_mut(s![.., 0, 0]).assign(C::new(0.0, 0.0));
        }
        let answers = complex(20 * order, 2).reshape((20, order));
        let sample = (Matrix::<C>::zeros((order, order)), Vector::<C>::zeros(order));
        let mut solver = Recurrence::new((), sample, |(), (matrix, answer)| {
            let side = matrix.matmul(answer);
            Ok(((), (matrix.solve(&side)?, matrix.inverse()?.matmul(&side), side)))
        })?;
        let (solved, inverted, sides) = solver.apply((&matrices, &answers));
        let expected = (&matrices * answers.insert_axis(Axis(1))).sum_axis(Axis(2));
        assert!((sides - expected).norm().max().get()? < 1e-14);
        for found in [solved, inverted] {
            assert!((found - &answers).norm().max().get()? < 1e-12);
        }
    }
    Ok(())
}

#[cfg(feature = "linalg")]
#[test]
fn a_singular_matrix_spoils_only_its_own_lane() -> Outcome {
    let mut inverter = Recurrence::new((), Matrix::<f32>::zeros((2, 2)), |(), matrix| {
        Ok(((), matrix.inverse()?))
    })?;
    let matrices = Vector::from([1.0_f32, 2.0, 2.0, 4.0, 0.0, 2.0, 4.0, 0.0]).reshape((2, 2, 2));
    let inverses = inverter.apply(matrices).to_vec()?;
    assert!(inverses[..4].iter().all(|x| !x.is_finite()) && inverses[4..] == [0.0, 0.25, 0.5, 0.0]);
    Ok(())
}

#[test]
fn the_extremes_of_a_wide_step_keep_nans_and_the_signs_of_zeros() -> Outcome {
    let (inf, nan) = (f32::INFINITY, f32::NAN);
    // Most elements, the odd one, the least and the greatest.
    let cases = [
        [-2.0, -3.0, -3.0, -2.0],
        [2.0, -inf, -inf, 2.0],
        [1.0, inf, 1.0, inf],
        [0.0, -0.0, -0.0, 0.0],
        [-0.0, 0.0, -0.0, 0.0],
        [inf, -nan, nan, nan],
        [-inf, nan, nan, nan],
    ];
    let bits = |x: f32| (!x.is_nan()).then(|| x.to_bits());
    for (width, is_least) in [(70, true), (70, false), (900, true), (900, false)] {
        let element = |(k, case): (usize, [f32; 4])| {
            (0..width).map(move |place| case[usize::from(place == width - 1 - 9 * k)])
        };
        let x = Vector::from(cases.into_iter().enumerate().flat_map(element).collect::<Vec<_>>());
        let mut finder = Recurrence::new(zero(), Vector::<f32>::zeros(width), |_, x| {
            let extreme = if is_least { x.min() } else { x.max() };
            (extreme.clone(), extreme)
        })?;
        let found = finder.apply(x.reshape((cases.len(), width))).to_vec()?;
        let expected = cases.map(|case| bits(case[if is_least { 2 } else { 3 }]));
        assert_eq!(found.into_iter().map(bits).collect::<Vec<_>>(), expected);
    }
    Ok(())
}
