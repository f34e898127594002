//! L1 trend filtering: the path near some points that changes its velocity seldom.
//!
//! A linear filter spreads the start of a pan over its whole length. This one stays straight, and bends at the start.

use super::similarity::Point;

/// Rounds of reweighted least squares, and the weight of each squared acceleration in the first.
const ROUNDS: usize = 10;
const FIRST_STIFFNESS: f64 = 300.0;
/// As shares of the noise: the acceleration that counts as none, and that beyond which more costs ever less, so
/// that a sharp bend is not cut.
const STRAIGHT: f64 = 0.001;
const SHARP: f64 = 0.15;
/// From this share a bend is not rounded either, or a whip pan would start a frame early.
const ABRUPT: f64 = 1.5;

/// Fits weighted points that are off by about `noise`. A greater `penalty` gives fewer bends.
pub fn trend(points: &[Point], weights: &[f64], noise: f64, penalty: f64) -> Vec<Point> {
    if points.len() < 3 {
        return points.to_vec();
    }
    let mut path = smoothed(points, weights, &vec![FIRST_STIFFNESS; points.len() - 2]);
    for _ in 1..ROUNDS {
        let bends: Vec<f64> = bends(&path).map(|bend| bend / noise).collect();
        // Sharing each bend with its neighbours rounds the corners over a few frames.
        let stiffness = |k: usize| {
            let bend = bends[k.saturating_sub(1)..bends.len().min(k + 2)].iter().sum::<f64>() / 3.0;
            penalty / ((bend + STRAIGHT) * (1.0 + bend / SHARP) * (1.0 + (bend / ABRUPT).powi(2)))
        };
        path = smoothed(points, weights, &(0..bends.len()).map(stiffness).collect::<Vec<_>>());
    }
    path
}

/// The size of each change of velocity.
pub fn bends(path: &[Point]) -> impl DoubleEndedIterator<Item = f64> {
    path.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).norm_sqr().sqrt())
}

/// Whittaker's smoother: the path with the least sum of weighted squares of its errors and its accelerations.
pub fn smoothed(points: &[Point], weights: &[f64], stiffness: &[f64]) -> Vec<Point> {
    // Each row of the normal equations, from its diagonal on. Two more rows spare the loops a test for the end.
    let mut rows: Vec<[f64; 3]> =
        weights.iter().chain(&[0.0; 2]).map(|&weight| [weight, 0.0, 0.0]).collect();
    let mut path: Vec<Point> = points
        .iter()
        .zip(weights)
        .map(|(point, weight)| point * weight)
        .chain([Point::ZERO; 2])
        .collect();
    let difference = [1.0, -2.0, 1.0];
    for (k, stiffness) in stiffness.iter().enumerate() {
        for i in 0..3 {
            (i..3).for_each(|j| rows[k + i][j - i] += stiffness * difference[i] * difference[j]);
        }
    }
    for k in 0..points.len() {
        let (row, right) = (rows[k], path[k]);
        for i in 1..3 {
            let factor = row[i] / row[0];
            (i..3).for_each(|j| rows[k + i][j - i] -= factor * row[j]);
            path[k + i] -= right * factor;
        }
    }
    for k in (0..points.len()).rev() {
        path[k] = (path[k] - path[k + 1] * rows[k][1] - path[k + 2] * rows[k][2]) / rows[k][0];
    }
    path.truncate(points.len());
    path
}
