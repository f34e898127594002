//! Removes the blocks and the mosquito noise that compression leaves.
//!
//! `survey` counts their traces on the device, and `damage` judges those on the host. `repair` then filters each frame,
//! within itself by `shrink`, whose thresholds come from the small network in `weights`, and with its neighbours by `temporal`. It leaves `borders` alone. `map` shows what it did.

mod borders;
mod butterflies;
mod cosine;
mod damage;
mod map;
mod motion;
mod repair;
mod shrink;
mod survey;
mod tails;
mod temporal;
mod tiles;
mod weights;

use std::collections::VecDeque;
use std::fmt;

use vsip::stream::Outlet;
use vsip::{Device, Ix1, Result};

use crate::{Component, Filter, Format, Frame};
use borders::Borders;
use damage::Assessor;
pub use damage::Damage;
use repair::{Repaired, Repairer};
use survey::Surveyor;

/// The settings of a [`Deblocker`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deblocking {
    /// From 0, which changes nothing, to 4. The default of 1 comes nearest to the picture before compression,
    /// and more is smoother.
    pub strength: f32,
    /// Takes the place of each frame's estimated [step](Damage::step): from 1 to 255.
    pub step: Option<f32>,
}

impl Default for Deblocking {
    fn default() -> Self {
        Self { strength: 1.0, step: None }
    }
}

/// Removes blocking and mosquito noise, as strongly as each frame's own pixels call for. It gives frames three
/// late, and those that show no blocks come out as they went in. So do frames with a side below 32, which are too
/// small to judge, unless the [step](Deblocking::step) is given.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip_video::{Chroma, Deblocker, Deblocking, Filter, Format, Frame};
/// let format = Format::new(64, 48, Chroma::Mono);
/// let blocks = Matrix::from_shape_fn((48, 64), |(y, x)| (60 + 4 * (y / 8 + x / 8)) as u8)?;
/// let frame = Frame::new(format, blocks, None, None)?;
///
/// let smooth = Deblocker::new(format, Deblocking::default())?.apply([frame])?;
/// let row = smooth[0].luma().row(20).to_vec()?;
/// assert!(row[32] - row[31] <= 2);
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Deblocker<T: Component> {
    format: Format,
    settings: Deblocking,
    clip: Option<Clip<T>>,
    last: Option<Repaired<T>>,
}

/// What it holds from the first frame of a clip to the last, on that frame's device.
struct Clip<T: Component> {
    device: Device,
    surveyor: Option<Surveyor>,
    /// The frames whose counts are on their way to the host.
    waiting: VecDeque<(Frame<T>, Option<Borders>)>,
    counts: Outlet<u32, Ix1>,
    assessor: Assessor,
    repairer: Repairer<T>,
}

impl<T: Component> Deblocker<T> {
    /// For progressive frames of this format.
    pub fn new(format: Format, settings: Deblocking) -> Result<Self> {
        format.check_for::<T>()?;
        format.refuse_interlacing("deblocking")?;
        let Deblocking { strength, step } = settings;
        if !(0.0..=4.0).contains(&strength) {
            fail!(InvalidArgument, "the strength of deblocking is from 0 to 4, not {strength}");
        }
        if let Some(step) = step.filter(|step| !(1.0..=255.0).contains(step)) {
            fail!(InvalidArgument, "the quantiser's step is from 1 to 255 levels, not {step}");
        }
        Ok(Self { format, settings, clip: None, last: None })
    }

    /// What it found in the last frame that it gave.
    pub fn damage(&self) -> Option<Damage> {
        self.last.as_ref().map(|last| last.damage)
    }

    /// The last frame that it gave, in dim grey, with the block edges that it smoothed in green and the edges of
    /// the scene in red.
    pub fn map(&self) -> Result<Option<Frame<u8>>> {
        self.last
            .as_ref()
            .map(|last| map::draw(&last.source, &last.result, last.damage))
            .transpose()
    }

    /// The format of its [maps](Self::map), which is 8-bit 4:4:4.
    pub fn map_format(&self) -> Format {
        map::format(self.format)
    }

    fn give(&mut self, repaired: Option<Repaired<T>>) -> Option<Frame<T>> {
        repaired.map(|repaired| self.last.insert(repaired).result.clone())
    }
}

impl<T: Component> Clip<T> {
    fn new(format: &Format, strength: f32) -> Result<Self> {
        Ok(Self {
            device: Device::try_default()?,
            surveyor: Surveyor::can_judge(format).then(|| Surveyor::new(format)).transpose()?,
            waiting: VecDeque::new(),
            counts: Outlet::new(),
            assessor: Assessor::default(),
            repairer: Repairer::new(strength)?,
        })
    }

    /// Judges the oldest waiting frame, and repairs the one before. Unless it `waits`, it leaves the latest counts on
    /// their way.
    fn advance(&mut self, step: Option<f32>, waits: bool) -> Result<Option<Repaired<T>>> {
        let mut damage = Damage::default();
        if self.surveyor.is_some() {
            let counts = if waits { self.counts.receive()? } else { self.counts.receive_due()? };
            let Some(counts) = counts else { return Ok(None) };
            damage = self.assessor.assess(survey::read(counts.to_slice().expect("it is dense")));
        }
        damage.step = step.unwrap_or(damage.step);
        self.waiting
            .pop_front()
            .map_or(Ok(None), |(frame, borders)| self.repairer.push(frame, damage, borders))
    }
}

impl<T: Component> Filter<T> for Deblocker<T> {
    fn push(&mut self, frame: Frame<T>) -> Result<Option<Frame<T>>> {
        self.format.expect(frame.format())?;
        frame.eval()?;
        let device = frame.luma().device();
        let clip = match &mut self.clip {
            Some(clip) => clip,
            none => none.insert(device.scope(|| Clip::new(&self.format, self.settings.strength))?),
        };
        if device != clip.device {
            fail!(DeviceMismatch, "the frames of a clip are on different devices");
        }
        let survey = |surveyor: &Surveyor| {
            let (counts, borders) = surveyor.count(&frame.luma_bytes())?;
            clip.counts.send(&counts).map(|()| borders)
        };
        let borders = clip.surveyor.as_ref().map(survey).transpose()?;
        clip.waiting.push_back((frame, borders));
        let repaired = clip.advance(self.settings.step, false)?;
        Ok(self.give(repaired))
    }

    fn flush(&mut self) -> Result<Option<Frame<T>>> {
        let Some(clip) = &mut self.clip else { return Ok(None) };
        while !clip.waiting.is_empty() {
            if let Some(repaired) = clip.advance(self.settings.step, true)? {
                return Ok(self.give(Some(repaired)));
            }
        }
        let repaired = clip.repairer.finish()?;
        self.clip = None;
        Ok(self.give(repaired))
    }
}

impl<T: Component> fmt::Debug for Deblocker<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Deblocker").field("settings", &self.settings).finish_non_exhaustive()
    }
}
