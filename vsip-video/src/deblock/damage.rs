//! Judges from the surveys of a clip's frames where its blocks lie and how coarsely they were coded.
//!
//! A quantiser sets the coefficients in its dead zone to zero. So fewer coefficients pass a small magnitude in the
//! codec's blocks than in blocks that straddle them, and that deficit ends where the dead zone does.

use std::collections::BTreeMap;

use super::survey::{BINS, Survey};

/// The share of the earlier frames' counts that carries over to the next.
const MEMORY: f32 = 0.95;
/// A frame counts by the square of its deficit, within these bounds. A predicted frame inherits the damage of those
/// before it, but motion hides their grid.
const WEIGHED_DEFICITS: (f32, f32) = (0.03, 0.5);
/// A frame with this many times more or less detail than the last, and this many times less deficit than the earlier
/// ones, starts other footage.
const OTHER_DETAIL: f32 = 1.4;
const OTHER_DEFICIT: f32 = 4.0;
/// The deficit that a scene may have by chance, for each level of magnitude up to 8.
const CHANCE: f32 = 0.014;
/// The deficit at the least magnitudes that a grid off the origin needs, since it was chosen for the scene's edges.
const CROPPED_DEFICIT: f32 = 0.2;
/// The share of the coefficients that is added to both counts, so that a handful cannot make a deficit.
const PRIOR: f32 = 1e-4;
/// The dead zones, in levels, at which damage starts to count and at which it counts in full.
const NEGLIGIBLE: f32 = 3.5;
const PLAIN: f32 = 5.5;
/// The quantiser's step over the dead zone, as fitted to MPEG-2.
const STEP_RATIO: f32 = 1.3;

/// What compression has done to a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// The first row and column of luma at which a block starts, each below 8. Where no blocks show, it is the origin.
    pub grid: (usize, usize),
    /// About the quantiser's step, in 8-bit levels, or 0 if no blocks show. It is twice the quantiser at which MPEG-2
    /// drops as much.
    pub step: f32,
    /// From 0 to 1: how far this frame's blocks were coded on the grid, and not predicted from elsewhere.
    pub(super) alignment: f32,
}

/// What the frames of a clip have shown of each grid.
#[derive(Default)]
pub struct Assessor {
    grids: BTreeMap<(usize, usize), Tails>,
    /// The last frame's.
    detail: f32,
}

impl Assessor {
    pub fn assess<'a>(&mut self, surveys: impl Iterator<Item = Survey<'a>>) -> Damage {
        let own: BTreeMap<_, _> = surveys.map(|survey| (survey.grid, Tails::of(&survey))).collect();
        self.remember(&own);
        let is_believed = |(grid, tails): &(&(usize, usize), &Tails)| **grid == (0, 0) || tails.depth() > CROPPED_DEFICIT;
        let evidence = |tails: &Tails| tails.depth() * tails.count.sqrt();
        let best = self.grids.iter().filter(is_believed).max_by(|a, b| evidence(a.1).total_cmp(&evidence(b.1)));
        let (&grid, tails) = best.expect("the origin is always surveyed");
        let dead_zone = tails.dead_zone();
        let step = STEP_RATIO * dead_zone * ((dead_zone - NEGLIGIBLE) / (PLAIN - NEGLIGIBLE)).clamp(0.0, 1.0);
        // The deficit is 2 or more in a frame that was coded alone, and near 0 after motion or a loop filter.
        let alignment = ((1.0 + own.get(&grid).map_or(0.0, Tails::depth)) / 3.0).clamp(0.0, 1.0);
        if step > 0.0 { Damage { grid, step, alignment } } else { Damage::default() }
    }

    fn remember(&mut self, own: &BTreeMap<(usize, usize), Tails>) {
        let greatest = |grids: &BTreeMap<_, Tails>| grids.values().map(Tails::depth).fold(0.0, f32::max);
        let detail = own[&(0, 0)].detail();
        let change = detail / std::mem::replace(&mut self.detail, detail);
        if change.max(change.recip()) > OTHER_DETAIL && OTHER_DEFICIT * greatest(own) < greatest(&self.grids) {
            self.grids.clear();
        }
        self.grids.values_mut().for_each(|tails| tails.scale(MEMORY));
        for (&grid, tails) in own {
            let mut weighed = tails.clone();
            weighed.scale(tails.depth().clamp(WEIGHED_DEFICITS.0, WEIGHED_DEFICITS.1).powi(2));
            self.grids.entry(grid).and_modify(|sum| sum.add(&weighed)).or_insert(weighed);
        }
        // A grid that has long stopped coming up is forgotten.
        let least = 0.1 * self.grids[&(0, 0)].count;
        self.grids.retain(|_, tails| tails.count >= least);
    }
}

/// How many coefficients pass each magnitude, on a grid and off it.
#[derive(Clone)]
struct Tails {
    on_grid: [f32; BINS],
    off_grid: [f32; BINS],
    count: f32,
}

impl Tails {
    fn of(survey: &Survey<'_>) -> Self {
        let count: u32 = survey.on_grid.iter().sum();
        let tail = |histogram: &[u32]| {
            let mut left = count;
            std::array::from_fn(|magnitude| {
                left -= histogram[magnitude];
                left as f32
            })
        };
        Self { on_grid: tail(survey.on_grid), off_grid: tail(survey.off_grid), count: count as f32 }
    }

    fn scale(&mut self, factor: f32) {
        let all = self.on_grid.iter_mut().chain(&mut self.off_grid).chain([&mut self.count]);
        all.for_each(|count| *count *= factor);
    }

    fn add(&mut self, other: &Self) {
        for magnitude in 0..BINS {
            self.on_grid[magnitude] += other.on_grid[magnitude];
            self.off_grid[magnitude] += other.off_grid[magnitude];
        }
        self.count += other.count;
    }

    /// The logarithm of how many times fewer coefficients pass `magnitude` on the grid.
    fn deficit(&self, magnitude: usize) -> f32 {
        let prior = PRIOR * self.count;
        ((self.off_grid[magnitude] + prior) / (self.on_grid[magnitude] + prior)).ln()
    }

    /// The deficit just above the noise of rounding.
    fn depth(&self) -> f32 {
        self.deficit(1)
    }

    /// The share of the coefficients off the grid that are well above that noise, with a floor for flat frames.
    fn detail(&self) -> f32 {
        self.off_grid[2] / self.count + 0.005
    }

    /// The magnitudes, from 1 up, that all have a deficit beyond chance. One that barely has it counts in part.
    fn dead_zone(&self) -> f32 {
        let share = |magnitude: usize| {
            ((self.deficit(magnitude) - CHANCE * magnitude.min(8) as f32) / CHANCE).clamp(0.0, 1.0)
        };
        let least_so_far = |least: &mut f32, share: f32| {
            *least = least.min(share);
            Some(*least)
        };
        (1..BINS).map(share).scan(1.0, least_so_far).sum()
    }
}
