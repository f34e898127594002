//! Contrast: `haze` finds from a `histogram` how much of the range a frame lacks, and `curve` gives it back.

mod curve;
mod haze;
mod histogram;

use std::fmt;

use vsip::Result;
use vsip::prelude::*;
use vsip::stream::Recording;

use crate::levels::{check_strength, refuse_hdr};
use crate::scene::{Planes, Samples, Smoother, can_skip, planes};
use crate::{Component, Filter, Format, Frame};
use curve::Curve;

/// The settings of a [`ContrastEnhancer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contrast {
    /// The share of the curve's effect to apply, from 0 to the default of 1.
    pub strength: f64,
}

impl Default for Contrast {
    fn default() -> Self {
        Self { strength: 1.0 }
    }
}

/// Stretches a hazy scene over the range that it lacks, keeping its hues and their saturation. Other scenes come out
/// as they went in. It gives each frame at once, and the host never waits for a GPU.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip_video::{Chroma, Contrast, ContrastEnhancer, Filter, Format, Frame};
/// let format = Format::new(110, 64, Chroma::Mono);
/// let dull = Frame::new(format, Vector::ramp(70_u8, 1, 110).broadcast((64, 110)), None, None)?;
///
/// let vivid = ContrastEnhancer::new(format, Contrast::default())?.apply([dull])?;
/// assert!(vivid[0].luma().min().get()? < 40 && vivid[0].luma().max().get()? > 210);
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct ContrastEnhancer<T: Component> {
    format: Format,
    settings: Contrast,
    /// On the device of the clip's first frame.
    follower: Option<Follower<T>>,
}

/// From each frame to the levels that its scene lacks at each end. It is recorded, as launching its kernels takes
/// longer than running them.
type Follower<T> = Recording<Planes<T>, Vector<f32>>;

fn follower<T: Component>(format: Format) -> Follower<T> {
    let mut smoother = Smoother::new();
    Recording::new(move |planes| {
        let samples = Samples::new(&format, planes);
        let (certainty, lacking) = haze::measure(&format, &samples);
        smoother.follow(&samples, &certainty, &lacking)
    })
}

impl<T: Component> ContrastEnhancer<T> {
    /// For frames of this format, which must be SDR.
    pub fn new(format: Format, settings: Contrast) -> Result<Self> {
        format.check_for::<T>()?;
        refuse_hdr(&format, "correcting contrast")?;
        check_strength(settings.strength)?;
        Ok(Self { format, settings, follower: None })
    }
}

impl<T: Component> Filter<T> for ContrastEnhancer<T> {
    fn push(&mut self, frame: Frame<T>) -> Result<Option<Frame<T>>> {
        self.format.expect(frame.format())?;
        if self.settings.strength == 0.0 {
            return Ok(Some(frame));
        }
        // Each plane is read more than once.
        frame.eval()?;
        let follower = self.follower.get_or_insert_with(|| follower(self.format));
        let lacking = frame.luma().device().scope(|| follower.run(&planes(&frame)))?;
        if can_skip(&lacking)? {
            return Ok(Some(frame));
        }
        let curve = Curve::new(&lacking, self.settings.strength as f32);
        lacking.device().scope(|| curve.apply(&frame)).map(Some)
    }

    fn flush(&mut self) -> Result<Option<Frame<T>>> {
        self.follower = None;
        Ok(None)
    }
}

impl<T: Component> fmt::Debug for ContrastEnhancer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ContrastEnhancer").field("settings", &self.settings).finish_non_exhaustive()
    }
}
