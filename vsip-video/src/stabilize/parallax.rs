//! Finds parts of the scene that lag behind the fitted motion, as what is far does behind near ground.
//!
//! Such a part may barely move in the frame, and the fit does not explain it, so it would pass for an overlay. But it
//! has the camera's changes of speed, and an overlay has none.

use super::field::{Field, Flow, NOISE};
use super::similarity::{Point, Similarity};

/// The weight of each new frame.
const RATE: f64 = 1.0 / 8.0;
/// The frames by which the running means are late.
pub const DELAY: usize = 7;
/// A block shakes with the camera from this mean vote.
const MIN_VOTE: f64 = 0.2;
/// It lags if it moves at less than this share of the fitted speed.
const MAX_SPEED: f64 = 0.6;
/// Its drift serves the blocks this near too, which may be plain or lie across a boundary.
const RADIUS: usize = 2;

/// Running sums for one block.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// Of the fitted step, and of the block's movement beside that.
    fitted: Point,
    drift: Point,
    vote: f64,
    weight: f64,
}

#[derive(Default)]
pub struct Parallax {
    blocks: Vec<Sums>,
}

impl Parallax {
    /// Starts the next frame, which has this many blocks.
    pub fn advance(&mut self, blocks: usize) {
        self.blocks.resize(blocks, Sums::default());
        let kept = 1.0 - RATE;
        for Sums { fitted, drift, vote, weight } in &mut self.blocks {
            (*fitted, *drift) = (*fitted * kept, *drift * kept);
            (*vote, *weight) = (*vote * kept, *weight * kept);
        }
    }

    /// Takes a block's `vote`: up to 1 if it has the fitted acceleration, and down to -1 if it has none.
    pub fn record(&mut self, flow: &Flow, step: Similarity, vote: f64) {
        let (sums, to) = (&mut self.blocks[flow.block], step.apply(flow.from));
        sums.fitted += RATE * (to - flow.from);
        sums.drift += RATE * flow.visible(flow.to - to);
        sums.vote += RATE * vote;
        sums.weight += RATE;
    }

    /// For each block, how the slowest part of the scene near it moves beside the fit. It is empty if no part lags.
    pub fn drifts(&self, field: &Field) -> Vec<Point> {
        let (rows, columns) = (field.blocks / field.columns, field.columns);
        let near =
            |middle: usize, len: usize| middle.saturating_sub(RADIUS)..len.min(middle + RADIUS + 1);
        let mut slowest = Vec::new();
        for (block, &Sums { fitted, drift, vote, weight }) in self.blocks.iter().enumerate() {
            let share = (fitted + drift).norm_sqr() / fitted.norm_sqr();
            let is_clear = drift.norm_sqr() > (NOISE * field.unit * weight).powi(2);
            if vote > MIN_VOTE && is_clear && share < MAX_SPEED.powi(2) {
                slowest.resize(field.blocks, (f64::INFINITY, Point::ZERO));
                for row in near(block / columns, rows) {
                    let others = &mut slowest[row * columns..][near(block % columns, columns)];
                    for other in others.iter_mut().filter(|other| share < other.0) {
                        *other = (share, drift / weight);
                    }
                }
            }
        }
        slowest.into_iter().map(|(_, drift)| drift).collect()
    }
}
