//! Remembers which blocks show the background, and so notices when a subject has taken over the fit.
//!
//! A subject that comes close outvotes the background, and may hide it. Its blocks are known by then, since they
//! moved against the background while that still showed.

use super::field::{Field, Flow};
use super::ramp;
use super::similarity::Similarity;

/// How likely a block with no past is to be background.
const FIRST_BELIEF: f64 = 0.7;
/// A block half follows the fit if it is off by this many samples, with these shares of the fitted velocity, for
/// parallax, and of the fitted acceleration, for a rolling shutter.
const TOLERANCE: [f64; 3] = [0.5, 0.04, 0.1];
/// The fit tells the background from a subject fully once this share of the blocks does not follow it.
const DISSENT: f64 = 0.2;
/// The fit is the background's as the belief in its followers rises through this range. Their lead over the other
/// blocks adds to that: in belief by this share, and in lying where backgrounds do in full.
const SUPPORT: [f64; 2] = [0.25, 0.55];
const LEAD_SHARE: f64 = 0.3;
/// How much of the way a belief goes in a frame to what the frame shows.
const RATE: f64 = 0.25;
/// What the fit gains in support in each frame that shows nothing else, so that a mistake does not last.
const RECOVERY: f64 = 0.004;

#[derive(Default)]
pub struct Segmentation {
    /// For each block of the last frame, from 0 for a subject to 1 for the background.
    beliefs: Vec<f64>,
    last_step: Option<Similarity>,
    /// The support that a fit which is taken for a subject's has gained with time.
    recovered: f64,
}

impl Segmentation {
    /// From 0 to 1, how surely the blocks that follow the next `step` of the shot are the background. Blocks
    /// that are not confirmed may be chance matches, and have no say.
    pub fn push(&mut self, field: &Field, step: Similarity, is_confirmed: &[bool]) -> f64 {
        self.beliefs.resize(field.blocks, FIRST_BELIEF);
        let last_step = self.last_step.replace(step).unwrap_or(step);
        let describe = |flow: &Flow| {
            let to = step.apply(flow.from);
            let tolerance = TOLERANCE[0] * flow.unit
                + TOLERANCE[1] * (to - flow.from).norm_sqr().sqrt()
                + TOLERANCE[2] * (to - last_step.apply(flow.from)).norm_sqr().sqrt();
            (1.0 / (1.0 + flow.miss(step) / tolerance.powi(2)), self.beliefs[flow.origin])
        };
        let blocks: Vec<(f64, f64)> = field.flows.iter().map(describe).collect();

        // The weight of a group of blocks, and its mean belief and prior.
        let group = |membership: &dyn Fn(&Flow, f64, f64) -> f64| {
            let mut sums = [f64::MIN_POSITIVE; 3];
            for (flow, &(agreement, belief)) in field.flows.iter().zip(&blocks) {
                let weight = f64::from(is_confirmed[flow.block])
                    * flow.vote()
                    * membership(flow, agreement, belief);
                sums = [sums[0] + weight, sums[1] + weight * belief, sums[2] + weight * flow.prior];
            }
            [sums[0], sums[1] / sums[0], sums[2] / sums[0]]
        };
        let [followers, belief, prior] = group(&|_, agreement, _| agreement.powi(2));
        // A block that stays in place is an overlay, unless it is known as background.
        let [others, other_belief, other_prior] = group(&|flow, agreement, belief| {
            flow.mobility().max(belief) * (1.0 - agreement).powi(2)
        });
        let dissent = ramp(others / (others + followers), [0.0, DISSENT]);
        let lead = LEAD_SHARE * (belief - other_belief) + prior - other_prior;
        let is_background = ramp(belief + dissent * lead + self.recovered, SUPPORT);
        self.recovered =
            (self.recovered + RECOVERY * (1.0 - dissent)) * (1.0 - RATE * is_background);

        for (flow, &(agreement, belief)) in field.flows.iter().zip(&blocks) {
            let follows = ramp(agreement, [0.0, 0.5]);
            let shown = is_background * follows + (1.0 - is_background) * (1.0 - follows);
            // What moves with a subject is part of it even with no background in view, as are the parts that enter then.
            self.beliefs[flow.block] = belief + RATE * dissent.max(follows) * (shown - belief);
        }
        is_background
    }
}
