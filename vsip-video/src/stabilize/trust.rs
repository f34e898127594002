//! Judges each frame's fitted acceleration by the few frames round it.
//!
//! In a shot that does shake, the fit may still follow a subject for a moment. Only the trusted share of an
//! acceleration is taken out of the picture.

use std::collections::VecDeque;

use super::background::LAGS;
use super::edges::Lacks;
use super::field::{Field, Flow};
use super::ramp;
use super::segmentation::Segmentation;
use super::similarity::{Point, Similarity};

/// The frames, either way, over which a block's accelerations are summed.
const RADIUS: usize = 4;
/// A block is harmed as the energy that it gains, over the sum of that before and after, rises through this range.
const HARM: [f64; 2] = [0.1, 0.7];
/// The share of a block's noise that counts against its energies. More would hide the harm that is done in a lull.
const NOISE_SHARE: f64 = 0.25;
/// For each lag, the trust falls from this share of harmed blocks, and is gone at three times that.
const OPPOSITION: [f64; LAGS.len()] = [0.03, 0.045];
/// The trust falls as a side of the picture lacks these shares of the fitted acceleration. From a half it is harmed.
const LACK: [f64; 2] = [0.2, 0.4];
/// A block with an overlay in it seems to move by up to this share of the scene's step, and should have no say.
const DRAG: f64 = 0.17;

/// Weighted sums for one block at one lag.
#[derive(Clone, Copy, Default)]
pub struct Energies {
    /// The squares of its change in velocity: as it was, less the fitted one, and as noise would give.
    before: f64,
    after: f64,
    noise: f64,
    /// How much the block counts. The picture's edges count most, since a subject may leave only those.
    say: f64,
}

impl Energies {
    /// From the fitted step, and the changes in its velocity at a block and in the block's velocity beside it.
    pub fn new(flow: &Flow, step: Similarity, fitted: Point, own: Point, weight: f64) -> Self {
        let [before, after] = [own + fitted, own].map(|change| flow.visible(change).norm_sqr());
        let [moved, expected] =
            [flow.to, step.apply(flow.from)].map(|to| flow.visible(to - flow.from).norm_sqr());
        let is_scene = moved / (moved + DRAG * DRAG * expected).max(f64::MIN_POSITIVE);
        let all = Self {
            before,
            after,
            noise: NOISE_SHARE * flow.noise(),
            say: flow.prior.powi(2) * flow.mobility() * is_scene,
        };
        Self::default().plus(all, weight)
    }

    fn plus(self, other: Self, weight: f64) -> Self {
        Self {
            before: self.before + weight * other.before,
            after: self.after + weight * other.after,
            noise: self.noise + weight * other.noise,
            say: self.say + weight * other.say,
        }
    }

    /// Up to 1 if taking out the fitted motion steadies the block, and down to -1 if it shakes it.
    pub fn vote(self) -> f64 {
        (self.before - self.after) / (self.before + self.after + self.noise).max(f64::MIN_POSITIVE)
    }
}

#[derive(Default)]
pub struct Trust {
    segmentation: Segmentation,
    /// The last frames of the shot, from the latest back.
    recent: VecDeque<Evidence>,
}

struct Evidence {
    blocks: Vec<[Energies; LAGS.len()]>,
    lacks: Lacks,
    is_background: f64,
}

impl Trust {
    /// Takes the next frame of the shot.
    pub fn push(
        &mut self,
        field: &Field,
        step: Similarity,
        is_confirmed: &[bool],
        blocks: Vec<[Energies; LAGS.len()]>,
        lacks: Lacks,
    ) {
        let is_background = self.segmentation.push(field, step, is_confirmed);
        self.recent.push_front(Evidence { blocks, lacks, is_background });
        self.recent.truncate(2 * RADIUS + 1);
    }

    /// From 0 to 1, how surely the background was fitted in all of the frames that the latest is compared with.
    pub fn is_background(&self) -> f64 {
        self.recent.iter().take(LAGS[1] + 1).map(|frame| frame.is_background).fold(1.0, f64::min)
    }

    /// From 0 to 1, for each frame that the latest bears on, from that one back.
    pub fn latest(&self) -> impl Iterator<Item = f64> {
        (0..self.recent.len().min(RADIUS + 1)).map(|age| {
            // An acceleration is made of two steps, and the fit jumps where it returns from a subject.
            let steps = self.recent.iter().skip(age).take(2);
            steps.map(|frame| frame.is_background).fold(1.0, f64::min) * self.harmlessness(age)
        })
    }

    /// The frames round one, each with a weight.
    fn around(&self, age: usize) -> impl Iterator<Item = (&Evidence, f64)> {
        let frames = self.recent.iter().enumerate().take(age + RADIUS + 1);
        frames.map(move |(other, frame)| (frame, (RADIUS + 1 - other.abs_diff(age)) as f64))
    }

    fn harmlessness(&self, age: usize) -> f64 {
        let lack = Lacks::worst(self.around(age).map(|(frame, weight)| (&frame.lacks, weight)));
        (0..LAGS.len()).map(|lag| self.harmlessness_at(age, lag)).fold(1.0, f64::min)
            * (1.0 - ramp(lack, LACK))
    }

    fn harmlessness_at(&self, age: usize, lag: usize) -> f64 {
        let mut sums = vec![Energies::default(); self.recent[age].blocks.len()];
        for (frame, weight) in self.around(age) {
            for (sum, block) in sums.iter_mut().zip(&frame.blocks) {
                *sum = sum.plus(block[lag], weight);
            }
        }
        let harmed: f64 = sums.iter().map(|sum| sum.say * ramp(-sum.vote(), HARM)).sum();
        let all: f64 = sums.iter().map(|sum| sum.say).sum();
        1.0 - ramp(harmed / all.max(f64::MIN_POSITIVE), [OPPOSITION[lag], 3.0 * OPPOSITION[lag]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_jump_from_a_subject_to_the_background_is_not_trusted() {
        let frame =
            |is_background| Evidence { blocks: Vec::new(), lacks: Lacks::default(), is_background };
        let trust = Trust { recent: [1.0, 1.0, 0.0].map(frame).into(), ..Trust::default() };
        assert_eq!(trust.latest().collect::<Vec<_>>(), [1.0, 0.0, 0.0]);
    }
}
