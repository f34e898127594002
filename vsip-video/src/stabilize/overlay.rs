//! Finds logos and captions: detail that stays at one place in the frame while the scene shakes behind it.
//!
//! Running means of the detail are kept some frames ahead of the output, so that a caption is known from its first
//! frame. The signs of what persists in them are a template, which counts in the frames that match it.

use std::collections::VecDeque;

use vsip::ndarray::Array2;
use vsip::prelude::*;
use vsip::stream::Outlet;
use vsip::{Dimension, Ix2, Result};

use super::bars::Bars;
use super::means::{MARGIN, Means, centred, is_inside};
use super::parallax::{DELAY, drifts};
use super::path::{Measurement, Path};
use super::pyramid::Pyramid;
use super::similarity::{Grid, Point};

/// The frames by which the means are ahead, if the look-ahead allows.
const LEAD: usize = 15;
/// While there is no overlay, one is sought only in every so many frames.
const SEARCH_PERIOD: usize = 4;
/// Templates are judged over squares of this many coarse samples a side, in which they must have this many fine ones.
const NEIGHBOURHOOD: usize = 7;
const MIN_COUNT: f32 = 30.0;
/// A frame matches if detail of this strength has the template's sign at this share of its samples: for a new
/// template, and for one that matched the last frame.
const MIN_DETAIL: f32 = 12.0;
const MIN_MATCH: [f32; 2] = [0.85, 0.7];
/// More than the fine samples of a neighbourhood, so that one sum counts both those and the matches among them.
const HIT: f32 = 1024.0;
/// Gaps of up to this share of the frame's shorter side are closed, since the inside of a box has no detail.
const MAX_GAP: f64 = 1.0 / 6.0;
/// Holes in an outline are closed if they are narrower than this many fine samples.
const MAX_HOLE: usize = 5;

/// Where the overlays are.
pub struct Masks<'a> {
    /// 1 at the fine samples that stay in place. The scene is doubled round an overlay as far as this reaches.
    pub outline: Matrix<u8>,
    pub fine: Grid,
    /// `[2, rows, columns]` of 0 or 1: the coarse samples that are not to be warped, with a margin against ghosts,
    /// in this frame and in any frame that may fill it.
    pub planes: Tensor<u8>,
    pub grid: Grid,
    /// The second plane as it was a frame earlier, on the host.
    pub summary: &'a Array2<u8>,
}

impl Masks<'_> {
    /// Whether any frame may have an overlay at a point.
    pub fn covers(&self, point: Point) -> bool {
        let [row, column] = self.grid.position(point).map(|position| (position + 0.5) as usize);
        self.summary.get((row, column)).is_some_and(|&mask| mask > 0)
    }

    /// Whether a point lies further in than the margin, so that it needs no fill.
    pub fn hides(&self, point: Point) -> bool {
        let reach = 2.0 * self.grid.pitch;
        [reach, -reach, reach.conj(), -reach.conj()].iter().all(|step| self.covers(point + step))
    }
}

pub struct Overlays {
    pyramid: Pyramid,
    /// The frames for which an overlay that has gone is kept out of fills.
    memory: u8,
    /// The detail of each frame from `first` on.
    details: VecDeque<Matrix<u8>>,
    first: usize,
    means: Option<Means>,
    /// The template that the last frame matched: 1, -1 or 0 at each fine sample.
    matched: Option<Matrix<i8>>,
    /// At each coarse sample, the frames for which it is still to be kept out.
    countdown: Option<Matrix<u8>>,
    outlet: Outlet<u8, Ix2>,
    summary: Option<Array2<u8>>,
}

impl Overlays {
    pub fn new(pyramid: Pyramid, look_ahead: usize) -> Self {
        Self {
            pyramid,
            memory: (look_ahead + LEAD) as u8,
            details: VecDeque::new(),
            first: 0,
            means: None,
            matched: None,
            countdown: None,
            outlet: Outlet::new(),
            summary: None,
        }
    }

    /// Takes the next frame's fine detail.
    pub fn push(&mut self, detail: Matrix<u8>) {
        self.details.push_back(detail);
    }

    /// Passes over a frame that has no shake, and so shows nothing.
    pub fn skip(&mut self) -> Result<()> {
        self.details.pop_front();
        self.first += 1;
        self.summary = None;
        self.outlet.receive().map(drop)
    }

    /// The masks of the next frame, unless no overlay is near it in time.
    pub fn next(&mut self, path: &Path, bars: Bars) -> Result<Option<Masks<'_>>> {
        let mut means = (self.means.take().filter(|means| means.frame >= self.first))
            .unwrap_or_else(|| Means::new(self.first, &self.details[0]));
        for frame in means.frame + 1..path.known().min(self.first + LEAD + 1) {
            // Beside a subject's motion, the background would seem to stay in place.
            let now @ Measurement { step, trust, flows, .. } = path.at(frame);
            let step = step.filter(|_| *trust > 0.5);
            let later = (frame + 1..path.known()).take(DELAY).map(|frame| path.at(frame));
            let lags = &later.take_while(|it| it.step.is_some()).last().unwrap_or(now).votes.lags;
            let columns = self.pyramid.fine.shape.1.div_ceil(self.pyramid.block_side());
            let drifts = step.map_or(Vec::new(), |step| drifts(flows, step, lags, columns));
            means = means.next(&self.details[frame - self.first], step, &drifts, &self.pyramid)?;
        }
        let means = self.means.insert(means);
        let detail =
            centred(&self.details.pop_front().expect("a frame is pushed before it is drawn"));
        self.first += 1;
        // Each summary is used a frame late, so that only the first is waited for.
        if let Some(summary) = self.outlet.receive()? {
            self.summary = Some(summary.to_owned());
        }
        let is_empty = |summary: &Array2<u8>| summary.fold(0, |any, mask| any | mask) == 0;
        let is_idle = self.summary.as_ref().is_some_and(is_empty);
        if is_idle && !self.first.is_multiple_of(SEARCH_PERIOD) {
            return Ok(None);
        }
        let ahead = means.template(bars, &self.pyramid)?;
        let counts = self.cell_sums(ahead.abs().cast()).evaluated()?;
        let found =
            self.is_marked(&counts) & box_sums(&counts, NEIGHBOURHOOD, Mode::Same).ge(MIN_COUNT);
        if is_idle {
            self.outlet.send(&found.cast())?;
            return Ok(None);
        }

        let matched = self.match_templates(ahead, &detail)?;
        let shown = self.is_marked(&self.cell_sums(matched.abs().cast()));
        let earlier = self.countdown.take().unwrap_or_else(|| Matrix::zeros(found.dim()));
        let countdown =
            (found | &shown).select(self.memory, earlier.saturating_sub(1)).evaluated()?;
        let (rows, columns) = self.pyramid.coarse.shape;
        let gap = (MAX_GAP * rows.min(columns) as f64) as usize + 1;
        let planes = closed(&stack(Axis(0), &[shown, countdown.gt(0)]), gap).evaluated()?;
        self.countdown = Some(countdown);
        self.outlet.send(&planes.index_axis(Axis(0), 1))?;
        if self.summary.is_none() {
            self.summary = self.outlet.receive()?.map(|summary| summary.to_owned());
        }
        let summary = self.summary.as_ref().filter(|summary| !is_empty(summary));
        let Some(summary) = summary else { return Ok(None) };
        let outline = self.outline(&matched, &planes.index_axis(Axis(0), 0), bars)?;
        let Pyramid { fine, coarse: grid, .. } = self.pyramid;
        Ok(Some(Masks { outline, fine, planes, grid, summary }))
    }

    /// The fine samples of the overlays: their template, and what lies well inside their coarse `mask`.
    fn outline(&self, template: &Matrix<i8>, mask: &Matrix<u8>, bars: Bars) -> Result<Matrix<u8>> {
        // The mask's margin goes, and the samples that its overlays fill only in part.
        let is_core = box_sums(&mask.cast(), 5, Mode::Same).ge(25.0);
        // Templates stop short of the picture's sides, so the mask stands in for them there.
        let is_side = !is_inside(bars, MARGIN + self.pyramid.ratio(), &self.pyramid);
        let parts =
            self.enlarged(&is_core) | self.enlarged(&mask.gt(0)) & (template.ne(0) | is_side);
        closed(&parts.insert_axis(Axis(0)), MAX_HOLE).index_axis(Axis(0), 0).evaluated()
    }

    /// Keeps the parts of the new template and of the old that this detail matches, and gives them.
    fn match_templates(&mut self, ahead: Matrix<i8>, detail: &Matrix<f32>) -> Result<Matrix<i8>> {
        let old = self.matched.take().unwrap_or_else(|| Matrix::zeros(ahead.dim()));
        let kept = |template: Matrix<i8>, min_match: f32, min_count: f32| {
            let signs = template.cast::<f32>();
            let both = (&signs * detail).gt(MIN_DETAIL).cast::<f32>() * HIT + signs.abs();
            let sums = box_sums(&self.cell_sums(both), NEIGHBOURHOOD, Mode::Same);
            let hits = (&sums / HIT).floor();
            let counts = sums - &hits * HIT;
            let is_matched = (hits.gt(&counts * min_match) & counts.ge(min_count)).evaluated()?;
            Ok::<_, vsip::Error>(self.enlarged(&is_matched).select(template, 0))
        };
        let (new, old) =
            (kept(ahead, MIN_MATCH[0], MIN_COUNT)?, kept(old, MIN_MATCH[1], MIN_COUNT / 2.0)?);
        let matched = new.ne(0).select(&new, old).evaluated()?;
        Ok(self.matched.insert(matched).clone())
    }

    fn is_marked(&self, counts: &Matrix<f32>) -> Matrix<bool> {
        counts.ge(self.pyramid.ratio() as f32 / 2.0)
    }

    /// The sum of the fine samples in each coarse one.
    fn cell_sums(&self, fine: Matrix<f32>) -> Matrix<f32> {
        let ((rows, columns), side) = (self.pyramid.coarse.shape, self.pyramid.ratio());
        let whole = fine.slice(s![..rows * side, ..columns * side]);
        let strips = whole.reshape((rows, side, columns * side)).sum_axis(Axis(1));
        strips.reshape((rows, columns, side)).sum_axis(Axis(2))
    }

    /// The coarse sample at each fine one.
    fn enlarged(&self, coarse: &Matrix<bool>) -> Matrix<bool> {
        let ((rows, columns), side) = (self.pyramid.fine.shape, self.pyramid.ratio() as u32);
        let along = |image: &Matrix<bool>, axis: usize, len: usize| {
            image.gather_with(Axis(axis), &(Vector::ramp(0_u32, 1, len) / side), Pad::Edge)
        };
        along(&along(coarse, 1, columns), 0, rows)
    }
}

/// The morphological closing of masks by a square, grown by a sample all round.
fn closed(masks: &Tensor<bool>, side: usize) -> Tensor<u8> {
    let (_, rows, columns) = masks.dim();
    let dilated = box_sums(&masks.cast(), side + 2, Mode::Full).gt(0.0);
    let eroded = box_sums(&dilated.cast(), side, Mode::Valid).ge((side * side) as f32);
    eroded.slice(s![.., 1..=rows, 1..=columns]).cast()
}

/// The sums over squares in the last two axes.
fn box_sums<D: vsip::HasAxes<Smaller: vsip::HasAxes> + Dimension>(
    image: &Array<f32, D>,
    side: usize,
    mode: Mode,
) -> Array<f32, D> {
    let ends = (mode, Pad::Constant(0.0));
    [(side, 1), (1, side)].iter().fold(image.clone(), |sums, &shape| {
        sums.convolve_2d(&Matrix::<f32>::ones(shape), ends, ends)
    })
}
