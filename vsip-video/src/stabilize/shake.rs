//! Measures the shake in a path.
//!
//! Pans, zooms and scrolls go one way, however jerkily. Shake goes back and forth.

use super::ramp;
use super::similarity::Point;

/// A swing from one reversal to the next is shake if it takes at most this many frames.
const MAX_SWING: usize = 20;
/// The correction fades in with the weighted number of swings, in all directions together. A lone one may be meant.
const SWINGS: [f64; 2] = [1.5, 3.0];
/// A shot of fewer frames than this has room for fewer swings, and needs fewer in proportion.
const SHORT_SHOT: f64 = 12.0;
/// A slanting pan in whole samples wanders from its line by up to this much.
const STAIRCASE: f64 = 2.0;
/// The radii of the running medians of positions and of velocities.
const POSITION_RADIUS: usize = 14;
const VELOCITY_RADIUS: usize = 5;
/// A movement one way that takes at most this many frames is a jolt, and not a pan.
const JOLT: usize = 2;

/// From 0 to 1, how surely a path shakes by more than `threshold`. `turns` are its rotations and zooms, as movements
/// of the frame's corner. Each point has a weight.
pub fn confidence(shifts: &[Point], turns: &[Point], weights: &[f64], threshold: f64) -> f64 {
    // A fast pan hides the reversals along both axes, but not those across its own course.
    let course = Point::cis((shifts[shifts.len() - 1] - shifts[0]).arg());
    let count = |points: &[Point], direction: Point, threshold: f64| {
        swings(points.iter().map(|point| (point * direction.conj()).re), weights, threshold)
    };
    let along_axes =
        |points| count(points, Point::ONE, threshold) + count(points, Point::I, threshold);
    let across = count(shifts, course * Point::I, threshold.max(STAIRCASE));
    let room = (shifts.len() as f64 / SHORT_SHOT).min(1.0);
    ramp((along_axes(shifts) + along_axes(turns) + across) / room, SWINGS)
}

/// The sum of the weights at the middles of the short swings that go further than `threshold`.
fn swings(values: impl Iterator<Item = f64>, weights: &[f64], threshold: f64) -> f64 {
    // The highest value since the last reversal, and the highest negated one, with their times.
    let mut peaks = [(f64::NEG_INFINITY, 0); 2];
    let (mut heading, mut reversal, mut sum) = (None, None, 0.0);
    for (time, value) in values.enumerate() {
        for (way, value) in [value, -value].into_iter().enumerate() {
            let (peak, peak_time) = peaks[way];
            if value > peak {
                peaks[way] = (value, time);
            } else if value < peak - threshold && heading != Some(1 - way) {
                if heading.is_some()
                    && let Some(start) = reversal.replace(peak_time)
                    && peak_time - start <= MAX_SWING
                {
                    sum += weights[(start + peak_time) / 2];
                }
                (heading, peaks[1 - way]) = (Some(1 - way), (-value, time));
            }
        }
    }
    sum
}

/// The size of the shake: the weighted RMS of what running medians take out of the positions and the velocities.
/// Those leave the start and the end of a pan as they are.
pub fn amplitude(points: &[Point], weights: &[f64]) -> f64 {
    let energy = |part: fn(&Point) -> f64| {
        let positions: Vec<f64> = points.iter().map(part).collect();
        let velocities: Vec<f64> = positions.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let [above, below] = residual_energies(&positions, weights, POSITION_RADIUS);
        // A brief whip pan stands out from the median too, but only one way, so the harmonic mean leaves it out.
        let [faster, slower] = residual_energies(&velocities, weights, VELOCITY_RADIUS);
        let jolts: f64 = residual_energies(&velocities, weights, JOLT).iter().sum();
        above + below + jolts.max(4.0 / (faster.recip() + slower.recip()))
    };
    ((energy(|point| point.re) + energy(|point| point.im)) / weights.iter().sum::<f64>()).sqrt()
}

/// The weighted sums of the squares by which values lie above their running median, and below it.
fn residual_energies(values: &[f64], weights: &[f64], radius: usize) -> [f64; 2] {
    let (mut window, mut energies) = (Vec::new(), [0.0; 2]);
    for (k, (value, weight)) in values.iter().zip(weights).enumerate() {
        let radius = radius.min(k).min(values.len() - 1 - k);
        values[k - radius..=k + radius].clone_into(&mut window);
        let residual = value - *window.select_nth_unstable_by(radius, f64::total_cmp).1;
        energies[usize::from(residual < 0.0)] += weight * residual.powi(2);
    }
    energies
}
