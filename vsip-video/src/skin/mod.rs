//! Skin tone: `cast` measures and undoes a cast. A `table` says instead how far each colour moves, `hues` makes one,
//! and `shifts` interpolates in one. `histogram` counts colours.

mod cast;
mod histogram;
mod hues;
mod shifts;
mod table;

use std::fmt;

use vsip::Result;
use vsip::prelude::*;

use crate::levels::{Levels, check_strength, refuse_hdr};
use crate::scene::{Samples, Smoother, can_skip, planes};
use crate::{Component, Filter, Format, Frame};
use cast::Places;
pub use histogram::ChromaHistogram;
use shifts::Shifts;
pub use table::SkinTable;

/// At 8 bits the results are worked out beforehand, for every colour in each band of this many luma levels.
const BAND: u32 = 4;

/// The settings of a [`SkinCorrector`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinTone {
    /// The share of the correction to apply, from 0 to the default of 1.
    pub strength: f64,
    /// How far each colour moves. It starts as [`SkinTable::automatic`].
    pub table: SkinTable,
}

impl Default for SkinTone {
    fn default() -> Self {
        Self { strength: 1.0, table: SkinTable::automatic() }
    }
}

/// Turns the hue of skin back in scenes where it is plainly off, or else moves the chroma as a fixed [`SkinTable`]
/// says. The luma, the alpha and mono frames stay as they are.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip_video::{Chroma, Filter, Format, Frame, SkinCorrector, SkinTable, SkinTone};
/// let format = Format::new(2, 1, Chroma::Yuv444);
/// // Sallow skin, and a blue sky.
/// let chroma = Vector::from([107_u8, 160, 141, 110]).reshape((2, 1, 2));
/// let frame = Frame::new(format, Matrix::full((1, 2), 150), Some(chroma), None)?;
///
/// let mut settings = SkinTone::default();
/// settings.table = SkinTable::towards(133.0..=136.0)?;
/// let results = SkinCorrector::new(format, settings)?.apply([frame])?;
/// assert_eq!(results[0].chroma().unwrap().to_vec()?, [110, 160, 145, 110]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct SkinCorrector {
    format: Format,
    settings: SkinTone,
    /// On the device of the clip's first frame.
    lookup: Option<Lookup>,
    /// Likewise, in its place for the automatic table.
    follower: Option<(Places, Smoother)>,
}

enum Lookup {
    /// `[Cb and Cr, band × Cb × Cr]`.
    Results(Matrix<u8>),
    /// Deeper samples have too many colours for that.
    Shifts(Shifts),
}

impl SkinCorrector {
    /// For frames of this format, which must be SDR.
    pub fn new(format: Format, settings: SkinTone) -> Result<Self> {
        format.check()?;
        refuse_hdr(&format, "correcting skin tone")?;
        check_strength(settings.strength)?;
        Ok(Self { format, settings, lookup: None, follower: None })
    }

    fn prepare(&self) -> Result<Lookup> {
        let levels = Levels::of(&self.format);
        let shifts =
            Shifts::new(&self.settings.table, self.settings.strength as f32 * levels.chroma_unit)?;
        if self.format.is_deep() {
            return Ok(Lookup::Shifts(shifts));
        }
        let bands = Vector::ramp((BAND - 1) as f32 / 2.0, BAND as f32, 256 / BAND as usize);
        let samples = Vector::ramp(0.0, 1.0, 256);
        let moves = shifts.on_grid(&levels.lightness(&bands), &levels.colourfulness(&samples))?;
        let [cb, cr] =
            [(256, 1), (1, 256)].map(|shape| samples.reshape(shape).broadcast((256, 256)));
        let colours = stack(Axis(0), &[cb, cr]).evaluated()?.insert_axis(Axis(1));
        let results = levels.rounded(moves + colours).reshape((2, bands.len() << 16));
        Ok(Lookup::Results(results.evaluated()?))
    }

    /// The chroma without its cast, unless there is plainly none.
    fn measured<T: Component>(&mut self, frame: &Frame<T>) -> Result<Option<Tensor<T>>> {
        let planes = planes(frame);
        let samples = Samples::new(&self.format, &planes);
        let (places, smoother) =
            self.follower.get_or_insert_with(|| (Places::new(&samples), Smoother::new()));
        let (certainty, degrees) = cast::measure(&self.format, &planes, &samples, places);
        let degrees = smoother.follow(&samples, &certainty, &degrees)?;
        let strength = self.settings.strength as f32;
        Ok((!can_skip(&degrees)?).then(|| cast::undo(&self.format, &planes, &(degrees * strength))))
    }

    fn looked_up<T: Component>(
        &mut self,
        luma: &Matrix<T>,
        chroma: &Tensor<T>,
    ) -> Result<Tensor<T>> {
        if self.lookup.is_none() {
            self.lookup = Some(self.prepare()?);
        }
        let (down, across) = self.format.chroma.steps();
        let luma = luma.slice(s![..;down, ..;across]);
        let [cb, cr] = [0, 1].map(|plane| chroma.index_axis(Axis(0), plane));
        match self.lookup.as_ref().expect("it was just prepared") {
            Lookup::Results(results) => {
                let [luma, cb, cr] = [luma, cb, cr].map(|plane| plane.cast::<u32>());
                let places = (luma >> BAND.ilog2() << 16) | (cb << 8) | cr;
                Ok(results.try_gather(Axis(1), &places)?.cast())
            }
            Lookup::Shifts(shifts) => {
                let levels = Levels::of(&self.format);
                // Each plane finds its own place in the table, or that would be stored by more kernels.
                let [luma, cb, cr] =
                    [luma, cb, cr].map(|plane| plane.broadcast(chroma.dim()).cast::<f32>());
                let moves = shifts.at([
                    levels.lightness(&luma),
                    levels.colourfulness(&cb),
                    levels.colourfulness(&cr),
                ])?;
                Ok(levels.rounded(moves + chroma.cast::<f32>()))
            }
        }
    }
}

impl<T: Component> Filter<T> for SkinCorrector {
    fn push(&mut self, frame: Frame<T>) -> Result<Option<Frame<T>>> {
        self.format.expect(frame.format())?;
        let Some(chroma) = frame.chroma().filter(|_| self.settings.strength > 0.0) else {
            return Ok(Some(frame));
        };
        // Each plane is read more than once.
        frame.eval()?;
        let chroma = chroma.device().scope(|| match self.settings.table.is_automatic() {
            true => self.measured(&frame),
            false => self.looked_up(frame.luma(), chroma).map(Some),
        })?;
        let Some(chroma) = chroma else { return Ok(Some(frame)) };
        Frame::new(frame.format(), frame.luma().clone(), Some(chroma), frame.alpha().cloned())
            .map(Some)
    }

    fn flush(&mut self) -> Result<Option<Frame<T>>> {
        (self.lookup, self.follower) = (None, None);
        Ok(None)
    }
}

impl fmt::Debug for SkinCorrector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SkinCorrector").field("settings", &self.settings).finish_non_exhaustive()
    }
}
