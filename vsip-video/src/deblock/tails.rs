//! Finds a quantiser's dead zone from the magnitudes of coefficients.
//!
//! A quantiser sets the coefficients in its dead zone to zero. So fewer coefficients pass a small magnitude in the
//! codec's blocks than in blocks that straddle them, and that deficit ends where the dead zone does.

use super::survey::{BINS, Survey};

/// The deficit that a scene may have by chance, for each level of magnitude up to 8.
const CHANCE: f32 = 0.014;
/// The share of the coefficients that is added to both counts, so that a handful cannot make a deficit.
const PRIOR: f32 = 3e-4;
/// A smooth scene runs out of coefficients before the dead zone ends. With none left the zone is taken to be wider
/// by this share, and with `SCARCE` of them by half of it.
const UNSEEN: f32 = 3.0;
const SCARCE: f32 = 8e-5;

/// How many coefficients pass each magnitude, on a grid and off it.
#[derive(Clone)]
pub struct Tails {
    on_grid: [f32; BINS],
    off_grid: [f32; BINS],
    /// All of them, in either set of blocks.
    pub count: f32,
}

impl Tails {
    pub fn of(survey: &Survey<'_>) -> Self {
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

    pub fn scale(&mut self, factor: f32) {
        let all = self.on_grid.iter_mut().chain(&mut self.off_grid).chain([&mut self.count]);
        all.for_each(|count| *count *= factor);
    }

    pub fn add(&mut self, other: &Self) {
        for magnitude in 0..BINS {
            self.on_grid[magnitude] += other.on_grid[magnitude];
            self.off_grid[magnitude] += other.off_grid[magnitude];
        }
        self.count += other.count;
    }

    /// The share of the coefficients off the grid that pass `magnitude`.
    pub fn share(&self, magnitude: usize) -> f32 {
        self.off_grid[magnitude] / self.count
    }

    /// The deficit just above the noise of rounding. It is 2 or more in a frame that was coded alone, and a few tenths
    /// after motion or a loop filter.
    pub fn deficit(&self) -> f32 {
        self.deficit_at(1)
    }

    /// The logarithm of how many times fewer coefficients pass `magnitude` on the grid.
    fn deficit_at(&self, magnitude: usize) -> f32 {
        let prior = PRIOR * self.count;
        ((self.off_grid[magnitude] + prior) / (self.on_grid[magnitude] + prior)).ln()
    }

    /// The magnitudes, from 1 up, that all have a deficit beyond chance. One that barely has it counts in part.
    pub fn visible_zone(&self) -> f32 {
        let part = |magnitude: usize| {
            (self.deficit_at(magnitude) / CHANCE - magnitude.min(8) as f32).max(0.0)
        };
        let least_so_far = |least: &mut f32, part: f32| {
            *least = least.min(part);
            Some(*least)
        };
        (1..BINS).map(part).scan(1.0, least_so_far).sum()
    }

    /// The half-width of the dead zone, in levels.
    pub fn dead_zone(&self) -> f32 {
        let visible = self.visible_zone();
        visible * (1.0 + UNSEEN / (1.0 + self.share((visible as usize + 1).min(BINS - 1)) / SCARCE))
    }
}
