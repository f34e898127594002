//! How the filters that measure a defect sample a frame, and keep their correction steady through a scene.

use vsip::prelude::*;
use vsip::{HasAxes, Result};

use crate::levels::{Levels, progress};
use crate::{Component, Format, Frame};

/// About this many samples tell a frame's levels and colours well enough.
const SAMPLES: usize = 30_000;

/// A frame is a cut when its rows and columns change by this much lightness more than motion explains.
const CUT: [f32; 2] = [0.016, 0.024];
/// How many times the last frame's change the next may be, as a pan gathers speed.
const SPEED_UP: f32 = 2.0;
/// How much of a rise in the change is believed at once, so that one cut does not hide the next.
const MAX_MOTION_RISE: f32 = 0.01;

/// A defect that appears within a scene must last for the first number of frames before it is corrected at all, and
/// for the second before it is corrected in full. Fades and dissolves pass through hazy pictures more quickly.
const WAIT: [f32; 2] = [40.0, 64.0];
/// The share of the way to a frame's own correction that is gone in one frame.
const PACE: f32 = 1.0 / 16.0;
/// The levels or degrees of that way which are never gone, so that noise moves nothing.
const SLACK: f32 = 1.0;
/// A correction of fewer levels or degrees than this is none, so that the input comes out exactly.
const NEGLIGIBLE: f32 = 0.05;

/// The planes that a measurement reads: the luma, and the chroma if there is any.
pub type Planes<T> = Vec<Tensor<T>>;

pub fn planes<T: Component>(frame: &Frame<T>) -> Planes<T> {
    [frame.luma().insert_axis(Axis(0))].into_iter().chain(frame.chroma().cloned()).collect()
}

/// Evenly spread samples of a frame, each of which has a chroma sample of its own.
pub struct Samples {
    pub lightness: Matrix<f32>,
    /// Cb and Cr, in levels from grey.
    pub colour: [Matrix<f32>; 2],
    /// The mean lightness of each row.
    pub rows: Vector<f32>,
    /// And of each column.
    pub columns: Vector<f32>,
}

impl Samples {
    /// The rows and the columns of luma from one sample to the next.
    pub fn step(format: &Format) -> usize {
        let step = ((format.width * format.height) as f64 / SAMPLES as f64).sqrt().ceil();
        (step as usize).next_multiple_of(format.chroma.steps().1)
    }

    pub fn new<T: Component>(format: &Format, planes: &Planes<T>) -> Self {
        let (levels, step) = (Levels::of(format), Self::step(format));
        let (down, across) = format.chroma.steps();
        let lightness = levels.lightness(&planes[0].slice(s![0, ..;step, ..;step]).cast());
        let colour = [0, 1].map(|plane| match planes.get(1) {
            Some(chroma) => levels
                .colourfulness(&chroma.slice(s![plane, ..;step / down, ..;step / across]).cast()),
            None => Matrix::zeros(lightness.dim()),
        });
        let [rows, columns] = [1, 0].map(|axis| lightness.mean_axis(Axis(axis)));
        Self { lightness, colour, rows, columns }
    }
}

/// How much each sample differs, in all, from those that are `gap` below it and to its right.
pub fn gradient<D: HasAxes>(plane: &Array<f32, D>, gap: usize) -> Array<f32, D> {
    let [down, across] = [2, 1]
        .map(|back| Axis(plane.ndim() - back))
        .map(|axis| plane.pad(axis, (0, gap), Pad::Edge).slice_axis(axis, gap..).abs_diff(plane));
    down + across
}

/// Two corrections that glide within a scene and jump at a cut. They are in levels or degrees, and never negative.
pub struct Smoother {
    /// The last frame's means of rows and of columns, and their step from the frame before.
    last: Option<(Vector<f32>, Vector<f32>)>,
    /// How much they have been changing from frame to frame.
    motion: Vector<f32>,
    /// For how many frames each defect has been there, less those for which it has not.
    age: Vector<f32>,
    corrections: Vector<f32>,
}

impl Smoother {
    pub fn new() -> Self {
        let zeros = || Vector::zeros(2);
        Self { last: None, motion: zeros(), age: zeros(), corrections: zeros() }
    }

    /// The corrections for the next frame. `sizes` would undo its defects, and `certainty` says from 0 to 1 whether
    /// it has them.
    pub fn follow(
        &mut self,
        samples: &Samples,
        certainty: &Vector<f32>,
        sizes: &Vector<f32>,
    ) -> Result<Vector<f32>> {
        let profile = concatenate(Axis(0), &[samples.rows.clone(), samples.columns.clone()]);
        let (cut, step) = match &self.last {
            None => (Vector::ones(2), Vector::zeros(profile.len())),
            Some((last_profile, last_step)) => {
                let step = &profile - last_profile;
                let size =
                    |step: &Vector<f32>| step.abs().broadcast((2, step.len())).mean_axis(Axis(1));
                // However quick a fade is, each of its steps is like the last.
                let change = size(&step).minimum(size(&(&step - last_step)));
                let cut = progress(&(&change - &self.motion * SPEED_UP), CUT);
                self.motion = change.minimum(&self.motion + MAX_MOTION_RISE);
                (cut, step)
            }
        };
        let after_cut =
            |glided: Vector<f32>, jumped: &Vector<f32>| jumped + (glided - jumped) * (1.0 - &cut);
        let is_there = progress(certainty, [0.0, 0.1]);
        let older = (&self.age + &is_there * 2.0 - 1.0).clamp(0.0, WAIT[1]);
        self.age = after_cut(older, &(is_there * WAIT[1]));

        let aim = sizes * certainty * progress(&self.age, WAIT);
        let (way, slack) = (&aim - &self.corrections, aim.minimum(SLACK));
        let glided = &self.corrections + (&way - way.minimum(&slack).maximum(-&slack)) * PACE;
        let corrections = after_cut(glided, &aim);
        self.corrections = corrections.lt(NEGLIGIBLE).select(0.0, &corrections);
        vsip::eval(&[&profile, &step, &self.motion, &self.age, &self.corrections])?;
        self.last = Some((profile, step));
        Ok(self.corrections.clone())
    }
}

/// Whether a frame can be passed on untouched. Only the CPU looks, as the host would have to wait for a GPU.
pub fn can_skip(corrections: &Vector<f32>) -> Result<bool> {
    Ok(corrections.device().is_cpu() && corrections.to_vec()? == [0.0; 2])
}
