//! Looks along the picture's edges for a strip of background that the fit does not follow.
//!
//! A subject that fills most of the picture passes for the camera in every other test. But the fitted acceleration is
//! then the sum of the camera's and the subject's, and a strip of background lacks the subject's share of it. Taking
//! it out harms the strip once that share passes a half. What moves by itself before a fitted background, or slides
//! past it, lacks none on average, since it has all of the camera's.

use super::field::Field;
use super::ramp;
use super::rim::{PIECES, Slip, dot};
use super::similarity::Similarity;

/// An acceleration of this many coarse samples counts half as much as the largest.
const LARGE: f64 = 2.0;
/// A piece's share is halved where it is this certain, or where the acceleration is this many coarse samples.
const MIN_CERTAINTY: f64 = 0.005;
const MIN_ACCELERATION: f64 = 0.3;
/// A wrong match counts as no more than this share, either way.
const MAX_SHARE: f64 = 2.0;
/// The correction fades out as a side lacks these shares. They are far below a half, since the share swings about its
/// mean, and plain pieces show less of it.
const LACK: [f64; 2] = [0.11, 0.22];
/// A thin strip shows in some frames and not in others. So its share, up to a bound, dies away by this factor a frame.
const MAX_LACK: f64 = 0.7;
const MEMORY: f64 = 0.98;

/// The fit surely moves a block from this many times its noise.
const CLEAR_MOTION: f64 = 3.0;
/// A block is judged if it is moved this share as often as any other. Bars and a plain sky are not.
const MIN_EVIDENCE: f64 = 0.1;
/// A block is fixed as it stays in place in these shares of the frames in which the fit moves it.
const FIXED: [f64; 2] = [0.25, 0.6];
/// Fixed blocks between two subjects are background as they fill these shares of a column without a gap.
const COLUMN: [f64; 2] = [0.38, 0.45];

/// A weighted mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, other: Self, weight: f64) {
        self.sum += weight * other.sum;
        self.weight += weight * other.weight;
    }
}

/// For each piece of the rim, the share of one frame's fitted acceleration that it lacks, by least squares.
#[derive(Clone, Copy, Default)]
pub struct Lacks([Mean; 4 * PIECES]);

impl Lacks {
    /// Takes the slips of this frame and of an earlier one. Velocities themselves would take parallax for a subject.
    pub fn record(&mut self, now: &[Slip], then: &[Slip]) {
        for ((mean, now), then) in self.0.iter_mut().zip(now).zip(then) {
            let fitted = now.fitted - then.fitted;
            let shown = then.shown(now.shown(fitted));
            let whole = dot(shown, fitted).max(0.0);
            let sum = dot(shown, then.own - now.own).clamp(-MAX_SHARE * whole, MAX_SHARE * whole);
            let square = fitted.norm_sqr();
            // The two doubts multiply. Added, they would hide a faint strip under all but large accelerations.
            let certainty = whole / square.max(f64::MIN_POSITIVE);
            let weight = (certainty + MIN_CERTAINTY) * (square + MIN_ACCELERATION.powi(2));
            mean.add(Mean { sum, weight }, (square + LARGE.powi(2)).recip());
        }
    }

    /// The greatest share that any side lacks in these weighted frames, beyond the sides that it meets. What those lack
    /// too is no strip, but compression that holds small movements still.
    pub fn worst<'a>(frames: impl Iterator<Item = (&'a Self, f64)>) -> f64 {
        let totals = totals(frames.map(|(frame, weight)| (&frame.0[..], weight)));
        let side = |pieces: &[Mean]| {
            let mut shares: [f64; PIECES] =
                std::array::from_fn(|k| pieces[k].sum / pieces[k].weight.max(f64::MIN_POSITIVE));
            // A logo or a caption lacks all of it, so the greater half is left out, and the least may be chance.
            shares.sort_by(f64::total_cmp);
            shares[1..PIECES / 2].iter().sum::<f64>() / (PIECES / 2 - 1) as f64
        };
        let [rows, columns] = [0, 2]
            .map(|first| totals.chunks(PIECES).skip(first).take(2).map(side).fold(0.0, f64::max));
        (rows - columns).abs()
    }
}

/// What one frame shows against the fit.
#[derive(Default)]
pub struct Dissent {
    pub lacks: Lacks,
    /// For each block, up to 1, how surely it stays in place while the fit moves it.
    stays: Vec<Mean>,
    columns: usize,
}

impl Dissent {
    pub fn new(field: &Field, step: Similarity, lacks: Lacks) -> Self {
        let mut stays = vec![Mean::default(); field.blocks];
        for flow in &field.flows {
            let square = flow.visible(step.apply(flow.from) - flow.from).norm_sqr();
            let weight = square / (square + CLEAR_MOTION.powi(2) * flow.noise());
            stays[flow.block] = Mean { sum: weight * (1.0 - flow.mobility()), weight };
        }
        Self { lacks, stays, columns: field.columns }
    }
}

#[derive(Default)]
pub struct EdgeTest {
    /// The greatest share that any side has lacked lately.
    lack: f64,
}

impl EdgeTest {
    /// From 0 to 1, how surely the weighted frames round the next one of the shot show no other background than the fit's.
    pub fn confidence<'a>(
        &mut self,
        frames: impl Iterator<Item = (&'a Dissent, f64)> + Clone,
    ) -> f64 {
        let lack = Lacks::worst(frames.clone().map(|(frame, weight)| (&frame.lacks, weight)));
        self.lack = lack.max(MEMORY * self.lack).min(MAX_LACK);
        1.0 - ramp(self.lack, LACK).max(ramp(tallest_fixed(frames), COLUMN))
    }
}

/// The greatest share of an inner column that fixed blocks fill without a gap. An outer one may hold a dark line.
fn tallest_fixed<'a>(frames: impl Iterator<Item = (&'a Dissent, f64)> + Clone) -> f64 {
    let stays = totals(frames.clone().map(|(frame, weight)| (&frame.stays[..], weight)));
    let least = MIN_EVIDENCE * stays.iter().map(|it| it.weight).fold(f64::MIN_POSITIVE, f64::max);
    let width = frames.map(|(frame, _)| frame.columns).fold(1, usize::max);
    let rows: Vec<&[Mean]> =
        stays.chunks(width).filter(|row| row.iter().any(|it| it.weight > least)).collect();
    let columns: Vec<usize> =
        (0..width).filter(|&column| rows.iter().any(|row| row[column].weight > least)).collect();
    let height = |&column: &usize| {
        let grow = |run: &mut f64, row: &&[Mean]| {
            *run = (*run + 1.0) * ramp(row[column].sum / row[column].weight.max(least), FIXED);
            Some(*run)
        };
        rows.iter().scan(0.0, grow).fold(0.0, f64::max) / rows.len() as f64
    };
    columns.iter().skip(1).rev().skip(1).map(height).fold(0.0, f64::max)
}

/// Each place's mean over weighted frames.
fn totals<'a>(frames: impl Iterator<Item = (&'a [Mean], f64)>) -> Vec<Mean> {
    let mut totals = Vec::new();
    for (means, weight) in frames {
        totals.resize(totals.len().max(means.len()), Mean::default());
        totals.iter_mut().zip(means).for_each(|(total, mean)| total.add(*mean, weight));
    }
    totals
}
