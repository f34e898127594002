//! Looks along the picture's edges for a strip of background that the fit does not follow.
//!
//! A subject that fills most of the picture passes for the camera in every other test. But what shows beside it would
//! be made shakier, and reaches further than a logo or a caption does.

use super::field::{Field, Flow};
use super::ramp;
use super::similarity::{Point, Similarity};

/// The fit surely moves a block from this many times its noise.
const CLEAR_MOTION: f64 = 3.0;
/// A block counts by this power of its share that the fit keeps in the picture, or a pan's leading edge would seem to lag.
const OVERLAP_POWER: i32 = 4;
/// A block's edge is parallel to the picture's as the squared cosine between them rises through this range.
const PARALLEL: [f64; 2] = [0.9, 0.98];
/// A block half follows the fitted acceleration if it is off by this many times its noise, with this share of that.
const TOLERANCE: [f64; 2] = [2.0, 0.3];
/// Not following counts as this much harm where backgrounds lie, since a correction that only breaks even does harm at times.
const DISSENT: f64 = 0.15;
/// What a block counts for if it was matched by its shading, which may be the lens's own.
const SHADING: f64 = 0.35;
/// A block is judged if it is moved this share as often as any other. Bars and a plain sky are not.
const MIN_EVIDENCE: f64 = 0.1;
/// A block is fixed as it stays in place in these shares of the frames in which the fit moves it.
const FIXED: [f64; 2] = [0.25, 0.6];
/// The harm that a fixed block counts as, since it may be an overlay: at the top, and at the other edges.
const FIXED_HARM: [f64; 2] = [0.23, 0.15];
/// An edge shows the background as the mean harm along it rises through this range.
const HARM: [f64; 2] = [0.085, 0.11];
/// A thin strip is measured in some frames and not in others. So its harm, up to a bound, dies away by this factor a frame.
const MAX_HARM: f64 = 0.2;
const MEMORY: f64 = 0.99;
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

    /// Counts `value` as surely as the fitted `motion` shows in a block that has this `overlap` with the other frames.
    fn record(&mut self, value: f64, flow: &Flow, motion: Point, overlap: f64) {
        let square = flow.visible(motion).norm_sqr();
        let weight =
            overlap.powi(OVERLAP_POWER) * square / (square + CLEAR_MOTION.powi(2) * flow.noise());
        self.add(Self { sum: value, weight: 1.0 }, weight);
    }
}

/// What one frame shows of each block.
#[derive(Default)]
pub struct Dissent {
    /// Up to 1, how surely it stays in place while the fit moves it.
    stays: Vec<Mean>,
    /// Up to 1 if it does not follow the fit and would be made shakier, and down to -1 if it would be steadied even so.
    harms: Vec<Mean>,
    columns: usize,
}

impl Dissent {
    pub fn new(field: &Field, step: Similarity) -> Self {
        let [mut stays, harms] = [(); 2].map(|()| vec![Mean::default(); field.blocks]);
        for flow in &field.flows {
            let shown = without_border(field, flow, &[flow.to - flow.from]);
            let fitted = shown(step.apply(flow.from) - flow.from);
            let overlap = field.overlap(flow, step);
            stays[flow.block].record(1.0 - flow.mobility(), flow, fitted, overlap);
        }
        Self { stays, harms, columns: field.columns }
    }

    /// Takes the fitted steps of this frame and an earlier one, and the change in a block's `own` velocity beside
    /// them. Velocities themselves would take parallax for harm. `belief` is how surely the block's matches are no chance.
    pub fn record(
        &mut self,
        field: &Field,
        flow: &Flow,
        steps: [Similarity; 2],
        own: Point,
        belief: f64,
    ) {
        let fitted = steps[0].apply(flow.from) - steps[1].apply(flow.from);
        let overlap = field.overlap(flow, steps[0]).min(field.overlap(flow, steps[1]));
        let now = flow.to - flow.from;
        let [fitted, own] =
            [fitted, own].map(without_border(field, flow, &[now, now - own - fitted]));
        let [removed, before, after] =
            [fitted, own + fitted, own].map(|change| flow.visible(change).norm_sqr());
        let tolerance = TOLERANCE[0].powi(2) * flow.noise() + TOLERANCE[1].powi(2) * removed;
        let harm = (after - before) / (after + before + flow.noise()) + DISSENT * flow.prior;
        let say = belief * if flow.unit > field.unit { SHADING } else { 1.0 };
        let dissent = after / (after + tolerance);
        self.harms[flow.block].record(say * dissent * harm, flow, fitted, overlap);
    }
}

/// Many clips have a dark line along a side, too thin to be a bar. Gives what drops the part of a motion that is
/// across such a line, if a block looks like one and has stayed in place across it in any of its `steps`.
fn without_border(field: &Field, flow: &Flow, steps: &[Point]) -> impl Fn(Point) -> Point + use<> {
    let normal = flow.normal;
    let across = move |motion: Point| (motion * normal.conj()).re;
    let parallel = |part: fn(Point) -> f64| {
        let ([first, last], middle) = (field.corners.map(part), part(flow.from));
        let is_outermost = (middle - first).min(last - middle) < part(field.side);
        f64::from(is_outermost) * ramp(part(normal).powi(2), PARALLEL)
    };
    let least = steps.iter().map(|&step| across(step).powi(2)).fold(f64::INFINITY, f64::min);
    let noise = CLEAR_MOTION.powi(2) * flow.noise();
    let share = (parallel(|point| point.re) + parallel(|point| point.im)) * noise / (noise + least);
    move |motion| motion - share * across(motion) * normal
}

#[derive(Default)]
pub struct EdgeTest {
    /// The greatest along any edge lately.
    harm: f64,
}

impl EdgeTest {
    /// From 0 to 1, how surely the weighted frames round the next one of the shot show no other background than the fit's.
    pub fn confidence<'a>(
        &mut self,
        frames: impl Iterator<Item = (&'a Dissent, f64)> + Clone,
    ) -> f64 {
        let stays = means(frames.clone().map(|(frame, weight)| (&frame.stays[..], weight)));
        let harms = means(frames.clone().map(|(frame, weight)| (&frame.harms[..], weight)));
        let width = frames.map(|(frame, _)| frame.columns).fold(1, usize::max);
        let rows: Vec<usize> = (0..stays.len() / width)
            .filter(|row| (0..width).any(|column| stays[row * width + column].1))
            .collect();
        let is_judged = |column: &usize| rows.iter().any(|row| stays[row * width + column].1);
        let columns: Vec<usize> = (0..width).filter(is_judged).collect();

        let fixed = |block: usize| ramp(stays[block].0, FIXED);
        let harm = |block: usize, if_fixed: f64| {
            fixed(block) * if_fixed + (1.0 - fixed(block)) * harms[block].0.max(0.0)
        };
        let across = |row: &usize, if_fixed: f64| {
            let sum: f64 = columns.iter().map(|column| harm(row * width + column, if_fixed)).sum();
            sum / columns.len() as f64
        };
        let down = |column: &usize| {
            let sum: f64 = rows.iter().map(|row| harm(row * width + column, FIXED_HARM[1])).sum();
            sum / rows.len() as f64
        };
        let edges = [
            rows.first().map(|row| across(row, FIXED_HARM[0])),
            rows.last().map(|row| across(row, FIXED_HARM[1])),
            columns.first().map(down),
            columns.last().map(down),
        ];
        self.harm = edges.into_iter().flatten().fold(MEMORY * self.harm, f64::max).min(MAX_HARM);

        let height = |column: &usize| {
            let grow = |run: &mut f64, row: &usize| {
                *run = (*run + 1.0) * fixed(row * width + column);
                Some(*run)
            };
            rows.iter().scan(0.0, grow).fold(0.0, f64::max) / rows.len() as f64
        };
        let tallest = columns.iter().map(height).fold(0.0, f64::max);
        1.0 - ramp(self.harm, HARM).max(ramp(tallest, COLUMN))
    }
}

/// Each block's mean over weighted frames, and whether it has the evidence to be judged.
fn means<'a>(frames: impl Iterator<Item = (&'a [Mean], f64)>) -> Vec<(f64, bool)> {
    let mut totals = Vec::new();
    for (blocks, weight) in frames {
        totals.resize(totals.len().max(blocks.len()), Mean::default());
        totals.iter_mut().zip(blocks).for_each(|(total, block)| total.add(*block, weight));
    }
    let least = MIN_EVIDENCE * totals.iter().map(|it| it.weight).fold(f64::MIN_POSITIVE, f64::max);
    totals.iter().map(|it| (it.sum / it.weight.max(least), it.weight > least)).collect()
}
