//! Tests a smoothed path by its result: the steps that the blocks would take along it, beside those that they took.
//!
//! A subject shares the camera's shake, so following it can make the background move more evenly, and yet further.

use super::field::Flow;
use super::ramp;
use super::similarity::Similarity;

/// A block is harmed once the mean of its votes, which lie between -1 and 1, is this far below 0.
const CHANCE: f64 = 0.1;
/// Every block gives this much in favour, since a steady pan gives no votes either way.
const GOODWILL: f64 = 0.05;
/// The correction fades out as the votes against it reach these shares of those for it. They are low, since a
/// subject may leave only a corner of the background.
const OPPOSITION: [f64; 2] = [0.018, 0.036];

/// One frame of the path.
pub struct Step<'a> {
    pub flows: &'a [Flow],
    /// From its points to those of the frame before, as fitted and as smoothed.
    pub fitted: Similarity,
    pub smoothed: Similarity,
    pub weight: f64,
}

/// From 0 to 1, how surely the smoothed path leaves no part of the background moving more than it did.
pub fn confidence<'a>(steps: impl Iterator<Item = Step<'a>>) -> f64 {
    // For each block, the weighted sum of its votes, and that of the weights.
    let mut blocks = Vec::new();
    for Step { flows, fitted, smoothed, weight } in steps {
        blocks.resize(blocks.len().max(flows.last().map_or(0, |flow| flow.block + 1)), [0.0; 2]);
        for flow in flows {
            if let Some((vote, removed)) = vote(flow, fitted, smoothed) {
                let weight = weight * flow.prior * flow.certainty[0] * removed;
                let [sum, total] = blocks[flow.block];
                blocks[flow.block] = [sum + weight * vote, total + weight];
            }
        }
    }
    let against: f64 = blocks.iter().map(|[sum, total]| (-sum - CHANCE * total).max(0.0)).sum();
    let favour: f64 = blocks.iter().map(|[sum, total]| sum.max(0.0) + GOODWILL * total).sum();
    1.0 - ramp(against / favour.max(f64::MIN_POSITIVE), OPPOSITION)
}

/// Up to 1 if a block's step gets shorter and down to -1 if it gets longer, with the length that is taken out of
/// it. A block that stays in place has no vote, since it may be an overlay, or noise from compression.
fn vote(flow: &Flow, fitted: Similarity, smoothed: Similarity) -> Option<(f64, f64)> {
    let [step, fitted_step, pan] =
        [flow.to, fitted.apply(flow.from), smoothed.apply(flow.from)].map(|to| to - flow.from);
    let (removed, noise) = (fitted_step - pan, flow.noise());
    let [before, after] = [step, step - removed].map(|step| flow.visible(step).norm_sqr());
    (before > noise).then(|| {
        // A change that is small beside the pan does not show.
        let floor = noise + pan.norm_sqr();
        let (vote, miss) = ((before - after) / (before + after + floor), flow.miss(fitted));
        // A block that follows the fitted motion takes the smoothed path, which is no harm even where it is faster.
        let share = if vote < 0.0 { miss / (miss + before / 2.0 + floor) } else { 1.0 };
        (share * vote, removed.norm_sqr().sqrt())
    })
}
