//! Layers, against the gradient of the same sums as plain `f64` expressions.
#![cfg(feature = "linalg")]

use vsip::layers::{Conv, Feature, UpConv, max_pool, upsample};
use vsip::prelude::*;
use vsip::{CastTo, Dimension, Ix4, Result};

use crate::random;

type Images<T> = Array<T, Ix4>;
/// The weights, the bias, and the coarse and the fine features.
type Operands = (Images<f32>, Vector<f32>, Images<f32>, Images<f32>);

/// Small multiples of 1/4, which `f16` holds exactly.
fn coarse_numbers(len: usize, seed: u64) -> Vector<f32> {
    ((random(len, seed) * 4.0).round() * 0.25).cast()
}

pub fn operands([height, width]: [usize; 2], [coarse, fine, outputs]: [usize; 3]) -> Operands {
    let images = |shape: (usize, usize, usize, usize), seed| {
        coarse_numbers(shape.0 * shape.1 * shape.2 * shape.3, seed).reshape(shape)
    };
    let (weights, bias) = (images((outputs, coarse + fine, 3, 3), 1), coarse_numbers(outputs, 2));
    (
        weights,
        bias,
        images((2, height / 2, width / 2, coarse), 3),
        images((2, height, width, fine), 4),
    )
}

pub fn layer<T: Feature>(
    (weights, bias, coarse, fine): &Operands,
    pools: bool,
) -> Result<Images<f32>>
where
    f32: CastTo<T>,
{
    let fine = fine.cast::<T>();
    Ok(match (coarse.dim().3, pools) {
        (0, false) => Conv::<T>::new(weights, bias)?.apply(&fine),
        (0, true) => Conv::<T>::new(weights, bias)?.apply_pooled(&fine),
        (count, _) => UpConv::<T>::new(weights, bias, count)?
            .apply(&coarse.cast(), (!fine.is_empty()).then_some(&fine)),
    })
}

fn by_expressions((weights, bias, coarse, fine): &Operands, pools: bool) -> Images<f32> {
    let features = if coarse.is_empty() {
        fine.clone()
    } else {
        concatenate(Axis(3), &[&upsample(coarse), fine])
    };
    let (batch, height, width, _) = features.dim();
    let padded = [1, 2]
        .iter()
        .fold(features.cast::<f64>(), |x, &axis| x.pad(Axis(axis), (1, 1), Pad::Constant(0.0)));
    let mut sums = bias.cast::<f64>().broadcast((batch, height, width, bias.len())).to_owned();
    for (row, column) in (0..9).map(|tap| (tap / 3, tap % 3)) {
        let shifted = padded.slice(s![.., row..row + height, column..column + width, NewAxis, ..]);
        sums += (shifted * weights.slice(s![.., .., row, column]).cast::<f64>()).sum_axis(Axis(4));
    }
    if pools { max_pool(&sums).cast() } else { sums.cast() }
}

/// Every sum is exact in `f32`, so only `f16` results are rounded.
#[track_caller]
fn assert_close<D: Dimension>(found: &Array<f32, D>, expected: &Array<f32, D>, epsilon: f32) {
    assert_eq!(found.shape(), expected.shape());
    let (found, expected) = (found.to_vec().unwrap(), expected.to_vec().unwrap());
    let largest = expected.iter().fold(0.0, |largest: f32, x| largest.max(x.abs()));
    assert!(
        found.iter().zip(&expected).all(|(x, y)| (x - y).abs() <= epsilon * largest),
        "{found:?}\n{expected:?}"
    );
}

#[test]
fn gradients_by_weights_bias_and_features() {
    for (size, channels, pools) in [
        ([3, 5], [0, 3, 2], false),
        ([2, 3], [0, 18, 35], false),
        ([5, 4], [0, 2, 3], true),
        ([6, 7], [0, 1, 9], true),
        ([4, 6], [3, 2, 5], false),
        ([2, 2], [17, 0, 9], false),
        ([44, 47], [0, 1, 1], false),
        ([19, 33], [0, 8, 24], false),
        ([18, 4], [8, 40, 16], false),
    ] {
        let at = operands(size, channels);
        let shape = by_expressions(&at, pools).dim();
        let weights = coarse_numbers(shape.0 * shape.1 * shape.2 * shape.3, 5).reshape(shape);
        let (sums, expected) =
            vsip::vjp(&at, &weights, |at| Ok(by_expressions(at, pools))).unwrap();
        let single = vsip::vjp(&at, &weights, |at| layer::<f32>(at, pools)).unwrap();
        let half = vsip::vjp(&at, &weights, |at| layer::<f16>(at, pools)).unwrap();
        for ((value, found), epsilon) in [(single, 0.0), (half, 2.0 * f32::from(f16::EPSILON))] {
            assert_close(&value, &sums, 0.0);
            assert_close(&found.0, &expected.0, epsilon);
            assert_close(&found.1, &expected.1, 0.0);
            assert_close(&found.2, &expected.2, epsilon);
            assert_close(&found.3, &expected.3, epsilon);
        }
    }
}

#[test]
fn a_gradient_of_those_gradients() {
    type Layer = fn(&Operands, bool) -> Result<Images<f32>>;
    let at = operands([4, 6], [3, 2, 5]);
    let penalty_gradient = |layer: Layer| {
        let penalty = |at: &Operands| {
            let inner = vsip::grad(at, |at| Ok(layer(at, false)?.square().sum() / 64.0))?;
            Ok(inner.0.square().sum() + inner.2.square().sum() + inner.3.square().sum())
        };
        vsip::grad(&at, penalty).unwrap()
    };
    let expected = penalty_gradient(|at, pools| Ok(by_expressions(at, pools)));
    let layers: [(Layer, f32); 2] =
        [(layer::<f32>, 16.0 * f32::EPSILON), (layer::<f16>, 4.0 * f32::from(f16::EPSILON))];
    for (layer, epsilon) in layers {
        let found = penalty_gradient(layer);
        assert_close(&found.0, &expected.0, epsilon);
        assert_close(&found.1, &expected.1, epsilon);
        assert_close(&found.2, &expected.2, epsilon);
        assert_close(&found.3, &expected.3, epsilon);
    }
}
