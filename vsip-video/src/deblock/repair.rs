//! Filters each frame of a clip as its damage calls for: within itself, and then with its neighbours.

use vsip::Result;
use vsip::prelude::*;

use super::borders::Borders;
use super::cosine::SIDE;
use super::shrink::{SHIFTS, Shrinker, Treatment};
use super::survey::Surveyor;
use super::temporal::{Blender, Neighbour, running_mean};
use super::weights::Sets;
use super::{Damage, motion, tiles};
use crate::levels::Levels;
use crate::{Component, Frame};

/// A threshold below this many 8-bit levels would change next to nothing.
const MIN_THRESHOLD: f32 = 0.5;
/// The chroma's threshold over the luma's.
const CHROMA_SHARE: f32 = 0.7;

pub struct Repaired<T: Component> {
    pub source: Frame<T>,
    pub result: Frame<T>,
    pub damage: Damage,
}

pub struct Repairer<T: Component> {
    strength: f32,
    sets: Sets,
    shrinker: Shrinker,
    blender: Blender,
    /// The luma of the frame before the held one.
    previous: Option<Matrix<f32>>,
    /// The running mean of the luma up to that frame, since the last that was left untouched.
    earlier: Option<Matrix<f32>>,
    held: Option<Shrunk<T>>,
    /// The frames that it has taken.
    taken: usize,
}

/// A frame that has been filtered within itself.
struct Shrunk<T: Component> {
    source: Frame<T>,
    damage: Damage,
    /// Unless the frame is too small to judge.
    borders: Option<Borders>,
    /// In the frame's own levels, if it is to be changed.
    threshold: Option<f32>,
    luma: Matrix<f32>,
    /// Where each sample lies in the frame before, if either of the two is to be changed.
    motion: Option<[Matrix<f32>; 2]>,
}

impl<T: Component> Repairer<T> {
    pub fn new(strength: f32) -> Result<Self> {
        Ok(Self {
            strength,
            sets: Sets::new()?,
            shrinker: Shrinker::new()?,
            blender: Blender::new()?,
            previous: None,
            earlier: None,
            held: None,
            taken: 0,
        })
    }

    /// Takes a frame, and gives the one before.
    pub fn push(
        &mut self,
        source: Frame<T>,
        damage: Damage,
        borders: Option<Borders>,
    ) -> Result<Option<Repaired<T>>> {
        let format = source.format();
        let is_blended = Surveyor::can_judge(&format);
        let threshold = self.strength * base_threshold(damage);
        let threshold =
            (threshold >= MIN_THRESHOLD).then(|| threshold * (1 << (format.depth - 8)) as f32);
        let luma = match threshold {
            Some(threshold) => {
                let weights = &self.sets.weights(damage)?;
                let step = Some(damage.step / base_threshold(damage));
                let shifts = SHIFTS[if is_blended { self.taken % SHIFTS.len() } else { 0 }];
                let treatment = Treatment { grid: damage.grid, shifts, step, threshold, weights };
                tiles::filter(&self.shrinker, &source.luma().insert_axis(Axis(0)), treatment)?
                    .index_axis(Axis(0), 0)
            }
            None => source.luma().cast(),
        };
        self.taken += 1;
        let needs_motion = |held: &&Shrunk<T>| held.threshold.or(threshold).is_some() && is_blended;
        let motion = (self.held.as_ref().filter(needs_motion))
            .map(|held| motion::between(&source.luma_bytes(), &held.source.luma_bytes()))
            .transpose()?;
        self.advance(Some(Shrunk { source, damage, borders, threshold, luma, motion }))
    }

    /// Gives the clip's last frame.
    pub fn finish(&mut self) -> Result<Option<Repaired<T>>> {
        self.advance(None)
    }

    fn advance(&mut self, next: Option<Shrunk<T>>) -> Result<Option<Repaired<T>>> {
        let Some(frame) = std::mem::replace(&mut self.held, next) else { return Ok(None) };
        let result = match frame.threshold {
            Some(threshold) => self.result(&frame, threshold)?,
            None => frame.source.clone(),
        };
        let earlier = self.earlier.take();
        if frame.threshold.is_some() && Surveyor::can_judge(&frame.source.format()) {
            self.earlier = Some(running_mean(earlier, &frame.luma)?);
        }
        self.previous = Some(frame.luma);
        Ok(Some(Repaired { source: frame.source, result, damage: frame.damage }))
    }

    fn result(&self, frame: &Shrunk<T>, threshold: f32) -> Result<Frame<T>> {
        let (source, format) = (&frame.source, frame.source.format());
        let levels = Levels::of(&format);
        let before = (self.previous.as_ref().zip(frame.motion.clone()))
            .map(|(luma, motion)| Neighbour { luma, motion });
        // The next frame's motion, reversed, is nearly this one's, which saves a search.
        let after = self.held.as_ref().and_then(|next| {
            Some(Neighbour { luma: &next.luma, motion: next.motion.clone()?.map(|shifts| -shifts) })
        });
        let neighbours = before.into_iter().chain(after);
        let luma = self.blender.apply(&frame.luma, neighbours, self.earlier.as_ref(), threshold)?;

        let (down, across) = format.chroma.steps();
        let grid = (
            frame.damage.grid.0.div_ceil(down) % SIDE,
            frame.damage.grid.1.div_ceil(across) % SIDE,
        );
        let treatment = Treatment {
            grid,
            // With no mean across frames, other shifts would make it flicker.
            shifts: SHIFTS[0],
            // After a crop that is only one of the grids that the chroma may have.
            step: (frame.damage.grid == (0, 0))
                .then(|| frame.damage.step / base_threshold(frame.damage)),
            threshold: CHROMA_SHARE * threshold,
            weights: &self.sets.weights(frame.damage)?,
        };
        let chroma = source
            .chroma()
            .map(|planes| tiles::filter(&self.shrinker, planes, treatment))
            .transpose()?;
        let (mut luma, mut chroma) = (levels.rounded(luma), chroma.map(|it| levels.rounded(it)));
        if let Some(borders) = &frame.borders {
            luma =
                borders.beside(luma.dim(), (1, 1), frame.damage.grid)?.select(source.luma(), luma);
            if let Some((planes, coded)) = chroma.as_mut().zip(source.chroma()) {
                let (_, rows, columns) = planes.dim();
                let is_beside = borders.beside((rows, columns), (down, across), grid)?;
                *planes = is_beside.insert_axis(Axis(0)).select(coded, &*planes);
            }
        }
        Frame::new(format, luma, chroma, source.alpha().cloned())
    }
}

/// In 8-bit levels, at a strength of 1. Coarser steps leave more of the scene at zero, so it grows more slowly than they do.
fn base_threshold(damage: Damage) -> f32 {
    2.1 * damage.step.powf(0.62)
}
