//! Makes a path of the accelerations that are surely the camera's.
//!
//! Each is scaled by its frame's trust, and by a Wiener gain: the power of the accelerations round it, over that
//! power and the variance of their errors. So in a lull, the errors are not put in the place of the shake. With no
//! gain the correction coasts and dies away, and adds no shake.

use super::similarity::Point;

/// The frames, either way, over which the powers and the variances are summed.
const RADIUS: usize = 4;
/// What a frame with no trust still counts for in those sums.
const MIN_WEIGHT: f64 = 1e-3;

/// A path with the sure share of the acceleration that leads to each point, and the mean velocity of the trusted
/// steps. `variances` are those of the step to each point. The real and the imaginary parts are scaled apart, since
/// a camera may turn without zooming, and edges fix only one direction.
pub fn sure_path(points: &[Point], variances: &[Point], trusts: &[f64]) -> Vec<Point> {
    let acceleration = |k: usize| points[k] - 2.0 * points[k - 1] + points[k - 2];
    // What is left out of each step.
    let mut omitted = vec![Point::ZERO; points.len()];
    for k in 2..points.len() {
        let [re, im] = [|point: Point| point.re, |point: Point| point.im].map(|part| {
            let (mut power, mut noise) = (0.0, f64::MIN_POSITIVE);
            for j in k.saturating_sub(RADIUS).max(2)..points.len().min(k + RADIUS + 1) {
                let weight = (RADIUS + 1 - j.abs_diff(k)) as f64 * (trusts[j] + MIN_WEIGHT);
                power += weight * part(acceleration(j)).powi(2);
                noise += weight * part(variances[j] + variances[j - 1]);
            }
            (1.0 - trusts[k] * power / (power + noise)) * part(acceleration(k))
        });
        omitted[k] = omitted[k - 1] + Point::new(re, im);
    }
    let mean = omitted.iter().zip(trusts).map(|(step, trust)| step * trust).sum::<Point>()
        / trusts.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let less = |sum: &mut Point, (point, step): (&Point, &Point)| {
        *sum += step - mean;
        Some(point - *sum)
    };
    points.iter().zip(&omitted).scan(Point::ZERO, less).collect()
}
