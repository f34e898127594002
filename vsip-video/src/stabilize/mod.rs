//! Removes camera shake in one pass.
//!
//! `track` measures the motion of blocks, and `fit` and `surround` find the camera's among it. `shake`, `background`,
//! and `edges` and `glimpse`, which read `rim`, decide whether there is shake, and `trust` and `segmentation` in which
//! frames the fit is the camera's.
//!
//! `wiener` keeps what stands above the fit's errors, `path` smooths that with `trend`
//! and `lag`, `harm` checks the result, and `limiter` keeps it from adding shake. `bars` and `overlay` find what must
//! stay in place, and `parallax` what only seems to. `draw` warps each frame, and `layers` fills what it lacks from the
//! frames that `patches` picks.

mod background;
mod bars;
mod draw;
mod edges;
mod field;
mod fit;
mod glimpse;
mod harm;
mod lag;
mod layers;
mod least_squares;
mod limiter;
mod means;
mod overlay;
mod parallax;
mod patches;
mod path;
mod pyramid;
mod results;
mod rim;
mod ring;
mod segmentation;
mod shake;
mod similarity;
mod subpixel;
mod surround;
#[cfg(test)]
mod tests;
mod track;
mod trend;
mod trust;
mod wiener;

use std::fmt;

use vsip::prelude::*;
use vsip::{Result, Tensor};

use crate::{Component, Filter, Format, Frame};
use background::BackgroundTest;
use draw::{Planes, draw};
use fit::Fitter;
use overlay::Overlays;
use patches::{Source, View, patches};
use path::{Measurement, Neighbour, Path, Plan};
use pyramid::Pyramid;
use similarity::Similarity;
use track::Tracker;

/// The settings of a [`Stabilizer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Steadiness {
    /// The frames, either way, over which the camera's path is smoothed and from which edges are filled: from
    /// 1 to 120, and 30 by default. The device holds twice as many.
    pub look_ahead: usize,
    /// The share of the width and of the height to zoom away, from the default of 0 to a half.
    pub crop: f64,
}

impl Default for Steadiness {
    fn default() -> Self {
        Self { look_ahead: 30, crop: 0.0 }
    }
}

/// Takes the shake out of a clip, and leaves its pans, bars, logos and captions where they are. Frames with no
/// shake come out as they went in.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip_video::{Chroma, Filter, Format, Frame, Stabilizer, Steadiness};
/// let format = Format::new(64, 48, Chroma::Mono);
/// let frame = Frame::new(format, Matrix::full((48, 64), 90_u8), None, None)?;
///
/// let steady = Stabilizer::new(format, Steadiness::default())?.apply(vec![frame.clone(); 3])?;
/// assert!(steady.len() == 3 && steady[2].luma() == frame.luma());
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Stabilizer<T: Component> {
    format: Format,
    settings: Steadiness,
    tracker: Tracker,
    fitter: Fitter,
    background: BackgroundTest,
    path: Path,
    overlays: Overlays,
    /// The luma, and then the chroma and the alpha that there are.
    planes: Vec<Planes<T>>,
    /// The frames that it has taken, and that it has given.
    taken: usize,
    given: usize,
}

impl<T: Component> Stabilizer<T> {
    /// For progressive frames of this format.
    pub fn new(format: Format, settings: Steadiness) -> Result<Self> {
        format.check_for::<T>()?;
        format.refuse_interlacing("stabilising")?;
        let Steadiness { look_ahead, crop } = settings;
        if !(1..=120).contains(&look_ahead) {
            fail!(InvalidArgument, "the look-ahead is from 1 to 120 frames, not {look_ahead}");
        }
        if !(0.0..=0.5).contains(&crop) {
            fail!(InvalidArgument, "the crop is from 0 to 50% of the frame, not {}%", 100.0 * crop);
        }
        let pyramid = Pyramid::of(&format);
        Ok(Self {
            format,
            settings,
            tracker: Tracker::new(pyramid),
            fitter: Fitter::default(),
            background: BackgroundTest::default(),
            path: Path::new(look_ahead, &pyramid),
            overlays: Overlays::new(pyramid, look_ahead),
            planes: Planes::all_of(&format, 2 * look_ahead + 1 + Tracker::LAG),
            taken: 0,
            given: 0,
        })
    }

    /// Adds the next step to the path, and says whether there was one.
    fn advance(&mut self, waits: bool) -> Result<bool> {
        let Some((field, bars)) = self.tracker.receive(waits)? else { return Ok(false) };
        let step = self.fitter.fit(&field);
        let votes = self.background.votes(&field, step);
        let (flows, &Fitter { variances, is_faint, .. }) = (field.flows, &self.fitter);
        self.path.push(Measurement { step, variances, is_faint, votes, flows, bars, trust: 0.0 });
        self.path.revise(self.background.trust.latest());
        Ok(true)
    }

    fn give(&mut self) -> Result<Frame<T>> {
        let planes = self.planes[0].ring.samples().device().scope(|| self.next_planes())?;
        // Nothing may still be reading a ring buffer when it takes the next frame, or that would copy it.
        vsip::eval(&[&planes])?;
        self.given += 1;
        Frame::from_groups(self.format, planes)
    }

    fn next_planes(&mut self) -> Result<Vec<Tensor<T>>> {
        let Plan { correction, bars, neighbours } = self.path.plan(self.given);
        let masks = match correction {
            Some(_) => self.overlays.next(&self.path, bars)?,
            None => self.overlays.skip().map(|()| None)?,
        };
        let zoom =
            Similarity { factor: Complex::from(1.0 - self.settings.crop), shift: Complex::ZERO };
        let map = correction.map_or(zoom, |correction| correction * zoom);
        if map == Similarity::IDENTITY {
            return Ok(self.planes.iter().map(|planes| planes.ring.frame(self.given)).collect());
        }
        let source = |Neighbour { frame, distance, pose }| Source {
            frame,
            distance,
            map: pose.inverse() * map,
        };
        let view =
            View { sources: neighbours.into_iter().map(source).collect(), bars, masks, zoom };
        draw(&self.planes, &view, &patches(&self.planes[0].grid, &view))
    }
}

impl<T: Component> Filter<T> for Stabilizer<T> {
    fn push(&mut self, frame: Frame<T>) -> Result<Option<Frame<T>>> {
        self.format.expect(frame.format())?;
        frame.eval()?;
        self.overlays.push(frame.luma().device().scope(|| self.tracker.send(&frame))?);
        for (planes, samples) in self.planes.iter_mut().zip(frame.groups()) {
            planes.ring.record(self.taken, &samples)?;
        }
        self.taken += 1;
        self.advance(false)?;
        let is_ready = self.path.known() > self.given + self.settings.look_ahead;
        is_ready.then(|| self.give()).transpose()
    }

    fn flush(&mut self) -> Result<Option<Frame<T>>> {
        while self.advance(true)? {}
        if self.given < self.taken {
            return self.give().map(Some);
        }
        // The next frame starts another clip.
        *self = Self::new(self.format, self.settings)?;
        Ok(None)
    }
}

impl<T: Component> fmt::Debug for Stabilizer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stabilizer").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// 0 up to `low`, 1 from `high`, and a smooth step between.
fn ramp(value: f64, [low, high]: [f64; 2]) -> f64 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
