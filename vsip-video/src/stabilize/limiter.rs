//! Keeps a correction from adding shake of its own.
//!
//! A smoothed path still bends, and it does so where trust is lost, to meet the path that has no shake taken out. That is
//! shake to a background that happens to be calm. So the final path is the nearest to the smoothed one that, in each frame
//! near a loss of trust, changes its speed by no more than the sure path does. It starts from the corrections that were
//! given, and so it brakes beforehand, in frames that have shake to hide that.

use super::similarity::Point;
use super::trend::{bends, smoothed};

/// The rounds in which each bend's stiffness is multiplied by its share of its limit, as in Lawson's algorithm.
const ROUNDS: usize = 20;
/// A bend within its limit is left nearly free.
const MIN_STIFFNESS: f64 = 0.01;
/// Braking may use only this share of a limit, since the smoothed path changes as frames come.
const BRAKING: f64 = 0.5;
/// With full trust within this many frames, the smoothed path keeps its bends, which round a pan's start or spread a jolt.
const NEAR: usize = 8;
/// The weight that holds a frame which has been given.
const GIVEN: f64 = 1e9;

pub struct Limiter {
    /// The change of speed that any frame may gain, so that a correction can die away.
    slack: f64,
    max_stiffness: f64,
    /// The corrections of up to two frames before.
    given: Vec<Point>,
}

impl Limiter {
    /// For a path that is seen `radius` frames ahead.
    pub fn new(radius: usize, slack: f64) -> Self {
        // With little time to brake, a strict limit would let the picture coast far away.
        Self { slack, max_stiffness: (radius as f64 + 1.0).powi(3) / 3.0, given: Vec::new() }
    }

    /// Forgets the corrections so far.
    pub fn restart(&mut self) {
        self.given.clear();
    }

    /// The next frame's correction. It is at `frame` in the `wanted` path, which ends where the `sure` one and its
    /// `trusts` do.
    pub fn follow(
        &mut self,
        sure: &[Point],
        wanted: &[Point],
        frame: usize,
        trusts: &[f64],
    ) -> Point {
        let now = self.given.len();
        let sure = &sure[sure.len() - wanted[frame..].len() - now..];
        let given = self.given.iter().zip(sure).map(|(correction, point)| point + correction);
        let points: Vec<Point> = given.chain(wanted[frame..].iter().copied()).collect();
        let weights: Vec<f64> =
            (0..points.len()).map(|k| if k < now { GIVEN } else { 1.0 }).collect();
        let mut limits: Vec<f64> = bends(sure).collect();
        for (age, (limit, wanted)) in limits.iter_mut().rev().zip(bends(wanted).rev()).enumerate() {
            let near = trusts.iter().rev().take(age + NEAR + 1).skip(age.saturating_sub(NEAR));
            let trust = near.copied().fold(1.0, f64::min);
            *limit = limit.min(wanted.max(BRAKING * *limit)) + trust * wanted;
        }

        let (mut path, mut stiffness) = (points.clone(), vec![MIN_STIFFNESS; limits.len()]);
        for _ in 0..ROUNDS {
            for ((stiffness, bend), limit) in stiffness.iter_mut().zip(bends(&path)).zip(&limits) {
                let share = bend / (limit + self.slack);
                *stiffness = (*stiffness * share).clamp(MIN_STIFFNESS, self.max_stiffness);
            }
            path = smoothed(&points, &weights, &stiffness);
        }
        let correction = path[now] - sure[now];
        self.given.push(correction);
        self.given.drain(..self.given.len().saturating_sub(2));
        correction
    }
}
