//! Dynamic contrast: `histogram` counts a frame's luma, and `curve` makes a steady tone curve of the counts.

mod curve;
mod histogram;

use std::fmt;

use vsip::Result;
use vsip::prelude::*;
use vsip::stream::Recording;

use crate::levels::{Levels, check_strength};
use crate::{Component, Filter, Format, Frame};
use curve::{Curve, KNOTS};
use histogram::Counter;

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

/// Spreads the luma levels that a scene uses over those that it does not. Black, white, the chroma and the alpha
/// stay as they are. It gives each frame at once, and the host never waits for the device.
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

/// From each frame's luma to the curve's lifts, and the 8-bit levels that they lead to. It is recorded, as launching
/// its kernels takes longer than running them.
type Follower<T> = Recording<Matrix<T>, (Vector<f32>, Vector<u8>)>;

fn follower<T: Component>(format: &Format, strength: f32) -> Follower<T> {
    let levels = Levels::of(format);
    let (counter, mut curve) = (Counter::new(format), Curve::new(levels, strength));
    Recording::new(move |luma| {
        curve.follow(counter.count(luma)?);
        let table = levels.rounded(Vector::ramp(0.0, 1.0, KNOTS) + curve.lifts());
        vsip::eval(&[&curve.state(), &table])?;
        Ok((curve.lifts().clone(), table))
    })
}

impl<T: Component> ContrastEnhancer<T> {
    /// For frames of this format.
    pub fn new(format: Format, settings: Contrast) -> Result<Self> {
        format.check_for::<T>()?;
        check_strength(settings.strength)?;
        Ok(Self { format, settings, follower: None })
    }

    fn toned(&mut self, luma: &Matrix<T>) -> Result<Matrix<T>> {
        // It is read twice.
        luma.eval()?;
        let start = || follower(&self.format, self.settings.strength as f32);
        let (lifts, table) = self.follower.get_or_insert_with(start).run(luma)?;
        if !self.format.is_deep() {
            return Ok(table.gather(Axis(0), luma).cast());
        }
        let (levels, samples) = (Levels::of(&self.format), luma.cast::<f32>());
        let lifts = lifts.interpolate(&(&samples * levels.unit.recip()));
        Ok(levels.rounded(samples + lifts * levels.unit))
    }
}

impl<T: Component> Filter<T> for ContrastEnhancer<T> {
    fn push(&mut self, frame: Frame<T>) -> Result<Option<Frame<T>>> {
        self.format.expect(frame.format())?;
        if self.settings.strength == 0.0 {
            return Ok(Some(frame));
        }
        let luma = frame.luma().device().scope(|| self.toned(frame.luma()))?;
        Frame::new(frame.format(), luma, frame.chroma().cloned(), frame.alpha().cloned()).map(Some)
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
