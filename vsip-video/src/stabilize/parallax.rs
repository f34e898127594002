//! Finds parts of the scene that lag behind the fitted motion, as what is far does behind near ground.
//!
//! Such a part may barely move in the frame, and the fit does not explain it, so it would pass for an overlay. But it
//! has the camera's changes of speed, and an overlay has none.

use super::field::{Flow, NOISE};
use super::similarity::{Point, Similarity};

/// The weight of each new frame.
const RATE: f64 = 1.0 / 8.0;
/// The frames by which the running means are late.
pub const DELAY: usize = 7;
/// A block shakes with the camera from this mean vote.
const MIN_VOTE: f64 = 0.2;
/// It lags if it moves at less than this share of the fitted speed.
const MAX_SPEED: f64 = 0.6;
/// Its drift must be this share of its own RMS step, or that would set it apart from an overlay anyway.
const MIN_DRIFT: f64 = 0.5;
/// Its drift serves the blocks this near too, which may be plain or lie across a boundary.
const RADIUS: usize = 2;

/// Running sums for one block.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// Of the fitted step, and of the block's movement beside that.
    fitted: Point,
    drift: Point,
    /// Of the square of its own step.
    energy: f64,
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
        for Sums { fitted, drift, energy, vote, weight } in &mut self.blocks {
            (*fitted, *drift) = (*fitted * kept, *drift * kept);
            (*energy, *vote, *weight) = (*energy * kept, *vote * kept, *weight * kept);
        }
    }

    /// Takes a block's `vote`: up to 1 if it has the fitted acceleration, and down to -1 if it has none.
    pub fn record(&mut self, flow: &Flow, step: Similarity, vote: f64) {
        let (sums, to) = (&mut self.blocks[flow.block], step.apply(flow.from));
        sums.fitted += RATE * (to - flow.from);
        sums.drift += RATE * flow.visible(flow.to - to);
        sums.energy += RATE * (flow.to - flow.from).norm_sqr();
        sums.vote += RATE * vote;
        sums.weight += RATE;
    }

    /// For each block that lags, the square of its share of the fitted speed. It is empty if none does.
    pub fn lags(&self, unit: f64) -> Vec<Option<f64>> {
        let lag = |&Sums { fitted, drift, energy, vote, weight }: &Sums| {
            let share = (fitted + drift).norm_sqr() / fitted.norm_sqr();
            let least = (NOISE * unit * weight).powi(2) + MIN_DRIFT.powi(2) * energy * weight;
            (vote > MIN_VOTE && drift.norm_sqr() > least && share < MAX_SPEED.powi(2))
                .then_some(share)
        };
        let lags: Vec<_> = self.blocks.iter().map(lag).collect();
        if lags.iter().any(Option::is_some) { lags } else { Vec::new() }
    }
}

/// For each of the blocks, which lie in rows of `columns`, how the slowest part of the scene near it moves beside one
/// frame's `step`. It is empty if no part lags. The means only pick the blocks, since the fit may have passed to another part.
pub fn drifts(
    flows: &[Flow],
    step: Similarity,
    lags: &[Option<f64>],
    columns: usize,
) -> Vec<Point> {
    let near =
        |middle: usize, len: usize| middle.saturating_sub(RADIUS)..len.min(middle + RADIUS + 1);
    let mut slowest = Vec::new();
    for flow in flows {
        let Some(&Some(share)) = lags.get(flow.block) else { continue };
        let to = step.apply(flow.from);
        if (flow.to - flow.from).norm_sqr() < (to - flow.from).norm_sqr() {
            slowest.resize(lags.len(), (f64::INFINITY, Point::ZERO));
            for row in near(flow.block / columns, lags.len() / columns) {
                let others = &mut slowest[row * columns..][near(flow.block % columns, columns)];
                for other in others.iter_mut().filter(|other| share < other.0) {
                    *other = (share, flow.visible(flow.to - to));
                }
            }
        }
    }
    slowest.into_iter().map(|(_, drift)| drift).collect()
}
