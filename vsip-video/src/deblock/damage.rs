//! Judges from the surveys of a clip's frames where its blocks lie and how coarsely they were coded.

use std::collections::BTreeMap;

use super::survey::Survey;
use super::tails::Tails;
use crate::levels::linear_step;

/// The share of the earlier frames' counts that carries over to the next.
const MEMORY: f32 = 0.95;
/// A frame counts by the square of its deficit, within these bounds. A predicted frame inherits the damage of those
/// before it, but motion hides their grid.
const WEIGHED_DEFICIT: [f32; 2] = [0.03, 0.5];
/// A frame with this many times more or less detail than the last, and this many times less deficit than the earlier
/// ones, starts other footage.
const OTHER_DETAIL: f32 = 1.4;
const OTHER_DEFICIT: f32 = 4.0;
/// The deficit that a grid off the origin needs, since it was chosen for its edges.
const CROPPED_DEFICIT: f32 = 0.2;

/// Damage is believed more over this range of the deficit, which no scene has by chance.
const CERTAIN_DEFICIT: [f32; 2] = [0.6, 1.0];
/// A fainter deficit must pass all of these: its size, its width in levels, its size over the noise of a frame's counts, and the
/// number of those counts, as one edge can sway a small frame.
const NOTICEABLE_DEFICIT: [f32; 2] = [0.06, 0.11];
const NOTICEABLE_ZONE: [f32; 2] = [3.5, 5.5];
const SIGNIFICANCE: [f32; 2] = [5.0, 9.0];
const ENOUGH_COUNTS: [f32; 2] = [8_000.0, 14_000.0];
/// The quantiser's step over the dead zone, as fitted to MPEG-2.
const STEP_RATIO: f32 = 1.17;

/// What compression has done to a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Damage {
    /// The first row and column of luma at which a block starts, each below 8. Where no blocks show, it is the origin.
    pub grid: (usize, usize),
    /// About the quantiser's step, in 8-bit levels, or 0 if no blocks show. It is twice the quantiser at which MPEG-2
    /// drops as much.
    pub step: f32,
    /// This frame's own deficit, which is high if it was coded on the grid and not predicted from elsewhere.
    pub(super) frame_deficit: f32,
    /// That of the frames so far, which is low if the codec has a loop filter.
    pub(super) clip_deficit: f32,
}

type Grids = BTreeMap<(usize, usize), Tails>;
const ORIGIN: (usize, usize) = (0, 0);

/// What the frames of a clip have shown of each grid.
#[derive(Default)]
pub struct Assessor {
    grids: Grids,
    /// The last frame's.
    detail: f32,
}

impl Assessor {
    pub fn assess<'a>(&mut self, surveys: impl Iterator<Item = Survey<'a>>) -> Damage {
        let own: Grids = surveys.map(|survey| (survey.grid, Tails::of(&survey))).collect();
        self.remember(&own);

        let evidence = |tails: &Tails| tails.deficit() * tails.count.sqrt();
        let best = (self.grids.iter())
            .filter(|(grid, tails)| **grid == ORIGIN || tails.deficit() > CROPPED_DEFICIT)
            .max_by(|a, b| evidence(a.1).total_cmp(&evidence(b.1)));
        let Some((&grid, tails)) = best else { return Damage::default() };
        let (deficit, count) = (tails.deficit(), own[&ORIGIN].count);
        let faint = linear_step(deficit, NOTICEABLE_DEFICIT)
            * linear_step(tails.visible_zone(), NOTICEABLE_ZONE)
            * linear_step(deficit * (tails.share(1) * count).sqrt(), SIGNIFICANCE)
            * linear_step(count, ENOUGH_COUNTS);
        let belief = faint.max(linear_step(deficit, CERTAIN_DEFICIT));
        let step = belief * STEP_RATIO * tails.dead_zone();
        let frame_deficit = own.get(&grid).map_or(0.0, Tails::deficit);
        if step > 0.0 {
            Damage { grid, step, frame_deficit, clip_deficit: deficit }
        } else {
            Damage::default()
        }
    }

    fn remember(&mut self, own: &Grids) {
        let greatest = |grids: &Grids| grids.values().map(Tails::deficit).fold(0.0, f32::max);
        // The floor keeps the ratio of two flat frames near 1.
        let detail = own[&ORIGIN].share(2) + 0.005;
        let change = detail / std::mem::replace(&mut self.detail, detail);
        if change.max(change.recip()) > OTHER_DETAIL
            && OTHER_DEFICIT * greatest(own) < greatest(&self.grids)
        {
            self.grids.clear();
        }
        self.grids.values_mut().for_each(|tails| tails.scale(MEMORY));
        for (&grid, tails) in own {
            let mut weighed = tails.clone();
            weighed.scale(tails.deficit().clamp(WEIGHED_DEFICIT[0], WEIGHED_DEFICIT[1]).powi(2));
            self.grids.entry(grid).and_modify(|sum| sum.add(&weighed)).or_insert(weighed);
        }
        // A grid that has long stopped coming up is forgotten.
        let least = 0.1 * self.grids[&ORIGIN].count;
        self.grids.retain(|_, tails| tails.count >= least);
    }
}
