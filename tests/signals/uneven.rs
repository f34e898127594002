//! Interpolation between samples at uneven places, against plain loops in `f64`.

use vsip::Interpolation::{self, Linear, NaturalSpline, Nearest};
use vsip::prelude::*;

use crate::{Outcome, assert_refused, noise};

const CURVES: [Interpolation; 3] = [Nearest, Linear, NaturalSpline];

/// Places whose gaps differ by as much as a factor of 20, samples, and coordinates that pass both ends.
fn inputs(len: usize) -> [Vec<f32>; 3] {
    let mut end = 0.0;
    let places = Vec::from_iter(noise(len, 1).iter().map(|gap| {
        end += gap + 1.1;
        end
    }));
    let at = noise(300, 3).iter().map(|x| (x * 0.6 + 0.5) * end).chain(places.clone()).collect();
    [places, noise(len, 2), at]
}

/// The second derivatives of the natural spline, by Gaussian elimination.
fn curvatures(x: &[f64], y: &[f64]) -> Vec<f64> {
    let (mut upper, mut solution) = (vec![0.0; x.len()], vec![0.0; x.len()]);
    for i in 1..x.len() - 1 {
        let (before, after) = (x[i] - x[i - 1], x[i + 1] - x[i]);
        let side = 6.0 * ((y[i + 1] - y[i]) / after - (y[i] - y[i - 1]) / before);
        let pivot = 2.0 * (before + after) - before * upper[i - 1];
        (upper[i], solution[i]) = (after / pivot, (side - before * solution[i - 1]) / pivot);
    }
    for i in (1..x.len() - 1).rev() {
        solution[i] -= upper[i] * solution[i + 1];
    }
    solution
}

fn plain(curve: Interpolation, inputs: &[Vec<f32>; 3]) -> Vec<f64> {
    let [x, y, at] =
        inputs.each_ref().map(|list| Vec::from_iter(list.iter().map(|&v| f64::from(v))));
    let bends = curvatures(&x, &y);
    let value = |at: f64| {
        let i = match x.iter().position(|&place| place > at) {
            None => return y[y.len() - 1],
            Some(0) => return y[0],
            Some(above) => above - 1,
        };
        let width = x[i + 1] - x[i];
        let (a, b) = ((x[i + 1] - at) / width, (at - x[i]) / width);
        let line = a * y[i] + b * y[i + 1];
        let bend = (a.powi(3) - a) * bends[i] + (b.powi(3) - b) * bends[i + 1];
        match curve {
            Nearest => y[i + usize::from(b >= a)],
            Linear => line,
            _ => line + bend * width * width / 6.0,
        }
    };
    at.into_iter().map(value).collect()
}

#[track_caller]
fn assert_within(actual: &[f64], exact: &[f64], epsilon: f64) {
    let limit = 16.0 * epsilon * exact.iter().fold(1.0, |most, value| value.abs().max(most));
    assert_eq!(actual.len(), exact.len());
    for (index, (actual, exact)) in actual.iter().zip(exact).enumerate() {
        assert!((actual - exact).abs() <= limit, "{actual} at {index} is not {exact}");
    }
}

#[test]
fn every_curve_matches_plain_loops() -> Outcome {
    for len in [1, 2, 3, 4, 5, 64, 65, 1000] {
        let inputs = inputs(len);
        let [x, y, at] = inputs.each_ref().map(Vector::from);
        for curve in CURVES {
            let exact = plain(curve, &inputs);
            let single = y.interpolate_uneven(&x, &at, curve);
            assert_within(&single.cast().to_vec()?, &exact, f32::EPSILON.into());
            assert_eq!(single.to_vec()?[300..], inputs[1], "it passes through its samples");
            let double = y.cast::<f64>().interpolate_uneven(&x.cast::<f64>(), &at.cast(), curve);
            assert_within(&double.to_vec()?, &exact, f64::EPSILON);
        }
    }
    Ok(())
}

#[test]
fn samples_may_be_complex_batches_and_coordinates_of_any_shape() -> Outcome {
    let inputs = inputs(20);
    let [x, y, at] = inputs.each_ref().map(|list| Vector::from(list).cast::<f64>());
    let samples = stack(Axis(0), &[y.complex(y.square()), y.square().complex(y.clone())]);
    for curve in CURVES {
        let values = samples.interpolate_uneven(&x, &at.reshape((8, 40)), curve);
        assert_eq!(values.shape(), [2, 8, 40]);
        for part in [values.re().index_axis(Axis(0), 0), values.im().index_axis(Axis(0), 1)] {
            assert_within(&part.to_vec()?, &plain(curve, &inputs), f64::EPSILON);
        }
    }
    Ok(())
}

#[test]
fn ties_infinities_and_nans() -> Outcome {
    let (x, y) = (Vector::from([0.0_f32, 2.0, 6.0]), Vector::from([1.0_f32, 5.0, 3.0]));
    assert_eq!(y.interpolate_uneven(&x, &Vector::from([1.0, 4.0]), Nearest).to_vec()?, [5.0, 3.0]);
    for curve in CURVES {
        let at = Vector::from([f32::NEG_INFINITY, f32::INFINITY, f32::NAN]);
        let values = y.interpolate_uneven(&x, &at, curve).to_vec()?;
        assert!(values[..2] == [1.0, 3.0] && values[2].is_nan(), "{curve:?}: {values:?}");
        assert!(y.interpolate_uneven(&x, &Vector::zeros(0), curve).to_vec()?.is_empty());
    }
    Ok(())
}

#[test]
fn straight_lines_are_one_kernel_after_the_check_of_the_places() -> Outcome {
    let [x, y, at] = inputs(1000).map(Vector::from);
    for curve in [Nearest, Linear] {
        assert_eq!((y.interpolate_uneven(&x, &at, curve) * 2.0).explain().kernel_count(), 2);
    }
    Ok(())
}

#[test]
fn there_is_a_place_for_each_sample() {
    for (places, samples) in [(3, 4), (1, 4), (4, 1), (0, 0)] {
        let (x, y) = (Vector::<f32>::zeros(places), Vector::<f32>::zeros(samples));
        assert_refused(y.try_interpolate_uneven(&x, &Vector::zeros(2), Linear), "places");
    }
}

#[test]
fn places_that_are_out_of_order_are_refused_at_the_read() -> Outcome {
    use vsip::Interpolation::{Linear, NaturalSpline, Nearest};
    let (y, at) = (Vector::from([1.0_f64, 2.0, 3.0, 4.0]), Vector::from([0.5, 1.0, 1.5]));
    let read =
        |places: [f64; 4], curve| y.interpolate_uneven(&Vector::from(places), &at, curve).to_vec();
    crate::assert_refused(read([0.0, 1.0, 1.0, 2.0], NaturalSpline), "strictly, and number 2 ");
    assert_eq!(read([0.0, 1.0, 1.0, 2.0], Linear)?, [1.5, 3.0, 3.5]);
    for curve in [Nearest, Linear, NaturalSpline] {
        crate::assert_refused(read([0.0, 2.0, 3.0, 1.0], curve), "number 3 ");
        crate::assert_refused(read([f64::NAN, 1.0, 2.0, 3.0], curve), "number 1 ");
    }
    crate::assert_refused(
        Vector::from([1, 3, 2]).search_sorted(&Scalar::new(0)).get(),
        "must ascend",
    );
    Ok(())
}

#[test]
fn far_coordinates_are_f64_for_f32_samples() -> Outcome {
    let (len, rate) = (100_000, 48_000.0);
    let times = |first: f64, len| Vector::ramp(1e6 + first, 1.0, len) / rate;
    let tone = |times: &Vector<f64>| (times * (0.02 * rate)).sin().cast::<f32>();
    let (places, at) = (times(0.0, len), times(90_000.3, 50));
    // A line errs by up to an eighth of the step's square.
    for (curve, error) in [(Interpolation::Linear, 5e-5), (Interpolation::NaturalSpline, 3e-7)] {
        let values = tone(&places).interpolate_uneven(&places, &at, curve);
        assert!((values - tone(&at)).abs().max().get()? < error);
        let (narrow, at) = (places.cast::<f32>(), at.cast::<f32>());
        assert_refused(tone(&places).try_interpolate_uneven(&narrow, &at, curve), "in f64");
    }
    Ok(())
}

#[test]
fn a_step_at_either_end_has_its_outer_value_beyond_it() {
    let (knots, samples) = (Vector::from([0.0, 0.0, 1.0, 1.0]), Vector::from([1.0, 2.0, 4.0, 8.0]));
    let at = Vector::from([-1.0_f64, 0.0, 0.75, 1.0, 2.0]);
    for (curve, between) in [(Interpolation::Linear, 3.5), (Interpolation::Nearest, 4.0)] {
        let found = samples.interpolate_uneven(&knots, &at, curve);
        assert_eq!(found, Vector::from([1.0, 2.0, between, 8.0, 8.0]));
    }
}
