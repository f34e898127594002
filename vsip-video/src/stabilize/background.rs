//! Tests whether the fitted motion is the camera's, and not a subject's.
//!
//! Shake accelerates every block alike, whatever else it is doing. So each block votes on whether taking out the
//! fitted motion would make it move more evenly, or less. Logos and captions vote against too, but they are small.

use std::collections::VecDeque;

use super::edges::{Dissent, Lacks};
use super::field::{Field, Flow, NOISE};
use super::parallax::Parallax;
use super::ramp;
use super::rim::{Shading, Slip};
use super::similarity::{Point, Similarity};
use super::trust::{Energies, Trust};

/// Velocities are compared across this many frames: one for a tremor, and more for a sway.
pub const LAGS: [usize; 2] = [1, 4];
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
/// Two blocks move alike if they differ by less than this many samples, beside the fitted motion.
const ALIKE: f64 = 1.0;

/// What one frame says.
#[derive(Default)]
pub struct Votes {
    /// For each block, up to 1 if it follows the fitted motion, and down to -1 if it is steadier without it.
    blocks: Vec<f32>,
    span: f64,
    /// From 0 to 1, how clearly the fitted motion accelerates. If it does not, the frame says nothing.
    weight: f64,
    pub dissent: Dissent,
    /// From 0 to 1, how surely it and the frames that it is compared with were not fitted to a known subject.
    pub is_background: f64,
    /// As [`Parallax::lags`] gives them.
    pub lags: Vec<Option<f64>>,
}

#[derive(Default)]
pub struct BackgroundTest {
    /// The last frames of the shot, from the latest back.
    recent: VecDeque<Residuals>,
    /// The running mean of each block's votes.
    means: Vec<f64>,
    pub trust: Trust,
    parallax: Parallax,
    /// That of the last frame.
    shading: Option<Shading>,
}

struct Residuals {
    step: Similarity,
    /// How each block that was found moved beside the step, and how certain that is.
    blocks: Vec<Option<(Point, f64)>>,
    is_confirmed: Vec<bool>,
    slips: Vec<Slip>,
}

impl BackgroundTest {
    pub fn votes(&mut self, field: &Field, step: Option<Similarity>) -> Votes {
        let last = self.shading.replace(field.shading.clone());
        let Some(step) = step else {
            *self = Self { shading: self.shading.take(), ..Self::default() };
            return Votes::default();
        };
        let (mut blocks, mut residuals) = (vec![0.0; field.blocks], vec![None; field.blocks]);
        let earlier: Vec<&Residuals> =
            LAGS.iter().filter_map(|lag| self.recent.get(lag - 1)).collect();
        self.means.resize(field.blocks, 0.0);
        self.parallax.advance(field.blocks);
        let (mut followers, mut weight) = (Vec::new(), 0.0);
        let is_confirmed = confirmed(field, step);
        let mut energies = vec![[Energies::default(); LAGS.len()]; field.blocks];
        for flow in &field.flows {
            let residual = flow.visible(flow.to - step.apply(flow.from));
            residuals[flow.block] = Some((residual, flow.certainty[0]));
            let (mut best, mut sum, mean) = (0.0_f64, 0.0, &mut self.means[flow.block]);
            for (earlier, kept) in earlier.iter().zip(&mut energies[flow.block]) {
                let change = step.apply(flow.from) - earlier.step.apply(flow.from);
                weight +=
                    change.norm_sqr() / (change.norm_sqr() + (4.0 * NOISE * field.unit).powi(2));
                if let Some((old, certainty)) = earlier.blocks[flow.block] {
                    let certainty = certainty.min(flow.certainty[0]).sqrt();
                    let energies = Energies::new(flow, step, change, residual - old, certainty);
                    let [now, then] =
                        [&is_confirmed, &earlier.is_confirmed].map(|all| all[flow.block]);
                    // Over a few frames, chance matches do not cancel.
                    if now && then {
                        *kept = energies;
                    }
                    // With parallax no one motion suits every block, so a slight loss counts for little.
                    let vote = energies.vote();
                    let vote = certainty * if vote < 0.0 { -vote * vote } else { vote };
                    blocks[flow.block] += (flow.prior * vote) as f32 / LAGS.len() as f32;
                    *mean += RATE * (vote - *mean);
                    (best, sum) = (best.max(vote), sum + vote);
                }
            }
            if is_confirmed[flow.block] {
                self.parallax.record(flow, step, sum / LAGS.len() as f64);
            }
            if best > CLEAR_VOTE && *mean > 0.0 && flow.in_picture.im < SHOULDERS {
                followers.push(flow.in_picture.re);
            }
        }
        let slips = last.map_or(Vec::new(), |last| field.shading.slips(&last, step));
        let mut lacks = Lacks::default();
        earlier.iter().for_each(|earlier| lacks.record(&slips, &earlier.slips));
        self.trust.push(field, step, &is_confirmed, energies, lacks);
        self.recent.push_front(Residuals { step, blocks: residuals, is_confirmed, slips });
        self.recent.truncate(LAGS[1]);

        // The outermost block on each side may be a chance match.
        followers.sort_by(f64::total_cmp);
        let span = if let [_, left, .., right, _] = followers[..] { right - left } else { 0.0 };
        let weight = weight / (LAGS.len() * field.flows.len()) as f64;
        let dissent = Dissent::new(field, step, lacks);
        let (is_background, lags) = (self.trust.is_background(), self.parallax.lags(field.unit));
        Votes { blocks, span, weight, dissent, is_background, lags }
    }
}

/// For each block, whether one next to it moves alike, as none does beside a chance match.
fn confirmed(field: &Field, step: Similarity) -> Vec<bool> {
    let (mut flows, mut confirmed) = (vec![None::<&Flow>; field.blocks], vec![false; field.blocks]);
    let residual = |flow: &Flow| flow.to - step.apply(flow.from);
    for flow in &field.flows {
        flows[flow.block] = Some(flow);
        let left = (flow.block % field.columns > 0).then(|| flow.block - 1);
        let above = flow.block.checked_sub(field.columns);
        for other in [left, above].into_iter().filter_map(|block| flows[block?]) {
            let difference = other.visible(flow.visible(residual(flow) - residual(other)));
            if difference.norm_sqr() < (ALIKE * flow.unit.max(other.unit)).powi(2) {
                (confirmed[flow.block], confirmed[other.block]) = (true, true);
            }
        }
    }
    confirmed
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
