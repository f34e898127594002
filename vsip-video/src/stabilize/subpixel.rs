//! Finds the least of a block's sums between whole shifts, and how sharply it is placed.
//!
//! Near its least a sum of absolute differences is a rounded cone, so its square is a paraboloid.

use vsip::ndarray::ArrayView2;

use super::similarity::Point;

/// Noise alone makes a straight edge seem this sharp along itself, beside its sharpness across.
const STRAIGHTNESS: f64 = 0.1;

/// What counts as a match in one kind of image.
#[derive(Clone, Copy)]
pub struct Thresholds {
    /// The least sum must be below this share of the mean of those round it.
    pub max_ratio: f64,
    /// The slope of the cone, in levels for each sample of shift, at which a block is half certain. Fainter
    /// texture is mostly noise from compression, which stays still when the picture moves.
    pub clear_slope: f64,
}

pub struct Minimum {
    /// The fractional row and column among the sums.
    pub position: [f64; 2],
    /// As in a [`Flow`](super::field::Flow), with columns as the real part.
    pub normal: Point,
    pub certainty: [f64; 2],
}

impl Minimum {
    /// From a square of the sums of blocks of `area` samples, unless its least is flat or lies outside it.
    pub fn of(costs: ArrayView2<'_, u32>, area: usize, thresholds: Thresholds) -> Option<Self> {
        let (sums, side) = (costs.as_slice()?, costs.ncols());
        let inner = (1..side - 1).flat_map(|y| y * side + 1..(y + 1) * side - 1);
        let middle = inner.min_by_key(|&index| sums[index])?;
        let mean = f64::from(sums.iter().sum::<u32>()) / sums.len() as f64;
        if f64::from(sums[middle]) >= thresholds.max_ratio * mean {
            return None;
        }
        let at = |y: usize, x: usize| {
            (f64::from(sums[middle + y * side + x - side - 1]) / area as f64).powi(2)
        };
        let slope = Point::new(at(1, 2) - at(1, 0), at(2, 1) - at(0, 1)) / 2.0;
        let [across, down] =
            [at(1, 2) + at(1, 0), at(2, 1) + at(0, 1)].map(|sum| sum - 2.0 * at(1, 1));
        let twist = (at(2, 2) + at(0, 0) - at(2, 0) - at(0, 2)) / 4.0;

        // The paraboloid's axes, and its curvature along each.
        let skew = Point::new((across - down) / 2.0, twist);
        let normal = Point::cis(skew.arg() / 2.0);
        let bends = [1.0, -1.0].map(|sign| (across + down) / 2.0 + sign * skew.norm());
        let slopes = slope * normal.conj();
        let steps = [-slopes.re / bends[0], -slopes.im / bends[1]];
        let certainty = |bend: f64, step: f64| {
            let strength = (bend / (2.0 * thresholds.clear_slope.powi(2))).max(0.0).powi(2);
            if step.abs() < 1.0 { strength / (1.0 + strength) } else { 0.0 }
        };
        let certainty = [
            certainty(bends[0], steps[0]),
            certainty(bends[1] - STRAIGHTNESS * bends[0], steps[1]),
        ];
        let step = normal * Point::new(steps[0], if certainty[1] > 0.0 { steps[1] } else { 0.0 });
        let position = [(middle / side) as f64 + step.im, (middle % side) as f64 + step.re];
        (certainty[0] > 0.0).then_some(Self { position, normal, certainty })
    }
}
