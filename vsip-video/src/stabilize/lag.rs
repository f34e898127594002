//! Holds the picture back as a pan starts.
//!
//! Under shake a slow pan's start cannot be placed exactly, so the smoothed path cuts that corner, and sets off early.
//! Each gain in speed is therefore followed late, by less than the size of the shake, and made up for over the next frames.

use super::similarity::Point;

/// The share of the way to the path's speed that the usual speed goes in a frame.
const RATE: f64 = 0.04;
/// The share of the lag that is kept from frame to frame, while it is small.
const MEMORY: f64 = 0.95;
/// Half as much is kept where the lag, or the step, is this many times the shake. A fast pan's start is plain to see.
const SLACK: [f64; 2] = [1.6, 0.7];

#[derive(Default)]
pub struct Lag {
    behind: Point,
    /// The running mean of the path's speed.
    usual: Option<f64>,
}

impl Lag {
    /// How far to stay behind a path that has just taken this `step`, under shake of this size. With no
    /// `trust` the step is not the camera's, and adds nothing.
    pub fn follow(&mut self, step: Point, shake: f64, trust: f64) -> Point {
        let speed = step.norm();
        let usual = self.usual.get_or_insert(speed);
        if speed > *usual {
            self.behind += trust * step * (1.0 - *usual / speed);
        }
        *usual += RATE * (speed - *usual);
        let load = (self.behind / SLACK[0]).norm_sqr() + (step / SLACK[1]).norm_sqr();
        self.behind *= MEMORY / (1.0 + load / shake.powi(2));
        self.behind
    }
}
