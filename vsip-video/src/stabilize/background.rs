//! Tests whether the fitted motion is the camera's, and not a subject's.
//!
//! Shake accelerates every block alike, whatever else it is doing. So each block votes on whether taking out the
//! fitted motion would make it move more evenly, or less. Logos and captions vote against too, but they are small.

use std::collections::VecDeque;

use super::field::{Field, Flow};
use super::ramp;
use super::similarity::{Point, Similarity};

/// Velocities are compared across this many frames: one for a tremor, and more for a sway.
const LAGS: [usize; 2] = [1, 4];
/// A change of velocity by this share of a sample may be an error of measurement.
const NOISE: f64 = 0.25;
/// The votes against a correction that are tolerated, as a share of those for it. Half as many again stop it. It
/// rises with the share of the picture's width that the following blocks span, since steady blocks that lie beside
/// those are background, while any that lie among them are overlays.
const OPPOSITION: [f64; 2] = [0.05, 0.35];
const WIDE_SPAN: [f64; 2] = [0.82, 0.9];
/// The correction fades in as those blocks span these shares of the width. What is narrower may be a
/// subject before a plain wall.
const SPAN: [f64; 2] = [0.6, 0.72];
/// A block counts towards the span with this vote, unless that is chance and the running mean of its votes is
/// against. That mean is slow, so a shaking shot stays corrected while its subject comes close for a moment.
const CLEAR_VOTE: f64 = 0.25;
const RATE: f64 = 0.01;
/// It does not count from this far down, where a subject's shoulders are.
const SHOULDERS: f64 = 0.8;

/// What one frame says.
#[derive(Default)]
pub struct Votes {
    /// For each block, up to 1 if it follows the fitted motion, and down to -1 if it is steadier without it.
    blocks: Vec<f32>,
    span: f64,
    /// From 0 to 1, how clearly the fitted motion accelerates. If it does not, the frame says nothing.
    weight: f64,
}

#[derive(Default)]
pub struct BackgroundTest {
    /// The last frames of the shot, from the latest back.
    recent: VecDeque<Residuals>,
    /// The running mean of each block's votes.
    means: Vec<f64>,
}

struct Residuals {
    step: Similarity,
    /// How each block that was found moved beside the step, and how certain that is.
    blocks: Vec<Option<(Point, f64)>>,
}

impl BackgroundTest {
    pub fn votes(&mut self, field: &Field, step: Option<Similarity>) -> Votes {
        let Some(step) = step else {
            *self = Self::default();
            return Votes::default();
        };
        let (mut blocks, mut residuals) = (vec![0.0; field.blocks], vec![None; field.blocks]);
        let earlier: Vec<&Residuals> =
            LAGS.iter().filter_map(|lag| self.recent.get(lag - 1)).collect();
        self.means.resize(field.blocks, 0.0);
        let (mut followers, mut weight) = (Vec::new(), 0.0);
        for flow in &field.flows {
            let residual = flow.visible(flow.to - step.apply(flow.from));
            residuals[flow.block] = Some((residual, flow.certainty[0]));
            let (mut best, mean) = (0.0_f64, &mut self.means[flow.block]);
            for earlier in &earlier {
                let change = step.apply(flow.from) - earlier.step.apply(flow.from);
                weight +=
                    change.norm_sqr() / (change.norm_sqr() + (4.0 * NOISE * field.unit).powi(2));
                if let Some((old, certainty)) = earlier.blocks[flow.block] {
                    let vote = vote(flow, change, residual - old)
                        * certainty.min(flow.certainty[0]).sqrt();
                    blocks[flow.block] += (flow.prior * vote) as f32 / LAGS.len() as f32;
                    *mean += RATE * (vote - *mean);
                    best = best.max(vote);
                }
            }
            if best > CLEAR_VOTE && *mean > 0.0 && flow.in_picture.im < SHOULDERS {
                followers.push(flow.in_picture.re);
            }
        }
        self.recent.push_front(Residuals { step, blocks: residuals });
        self.recent.truncate(LAGS[1]);

        // The outermost block on each side may be a chance match.
        followers.sort_by(f64::total_cmp);
        let span = if let [_, left, .., right, _] = followers[..] { right - left } else { 0.0 };
        Votes { blocks, span, weight: weight / (LAGS.len() * field.flows.len()) as f64 }
    }
}

/// From the changes in the fitted velocity at a block, and in the block's velocity beside it.
fn vote(flow: &Flow, fitted: Point, own: Point) -> f64 {
    let [before, after] = [own + fitted, own].map(|change| flow.visible(change).norm_sqr());
    let vote = (before - after) / (before + after + (NOISE * flow.unit).powi(2));
    // With parallax no one motion suits every block, so a slight loss counts for little.
    if vote < 0.0 { -vote * vote } else { vote }
}

/// From 0 to 1, how surely the fitted motion of these frames, each with a weight, is that of the background.
pub fn confidence<'a>(frames: impl Iterator<Item = (&'a Votes, f64)>) -> f64 {
    let (mut blocks, mut span, mut total) = (Vec::new(), 0.0, f64::MIN_POSITIVE);
    for (votes, weight) in frames {
        blocks.resize(blocks.len().max(votes.blocks.len()), 0.0);
        blocks.iter_mut().zip(&votes.blocks).for_each(|(sum, vote)| *sum += weight as f32 * vote);
        span += weight * votes.weight * votes.span;
        total += weight * votes.weight;
    }
    // Chance votes have cancelled within each block.
    let [against, favour] = [-1.0_f32, 1.0]
        .map(|sign| f64::from(blocks.iter().map(|sum| (sign * sum).max(0.0)).sum::<f32>()));
    let tolerated = OPPOSITION[0] + (OPPOSITION[1] - OPPOSITION[0]) * ramp(span / total, WIDE_SPAN);
    (1.0 - ramp(against / favour.max(f64::MIN_POSITIVE), [tolerated, 1.5 * tolerated]))
        * ramp(span / total, SPAN)
}
