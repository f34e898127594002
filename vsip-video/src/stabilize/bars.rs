//! Finds letterbox and pillarbox bars: plain strips along the frame's sides that end at a straight, still edge.

use std::ops::Range;

use vsip::prelude::*;

use super::similarity::Grid;
use crate::{Component, Frame};

/// The samples of each row and column that are looked at, if it has so many, and fewer than twice that.
const SAMPLES: usize = 96;
/// How far the 8-bit levels of a bar may be from black, or from those of the frame's first sample.
const BLACK_TOLERANCE: u8 = 6;
const COLOUR_TOLERANCE: u8 = 3;
/// The share of a line that must stop being plain at a bar's edge. Black bars need less, and less again as a
/// pair of equal width, so that a dark picture keeps them.
const COLOUR_STEP: f64 = 0.9;
const BLACK_STEP: f64 = 0.6;
const PAIR_STEP: f64 = 0.15;
/// The share of a line that a caption within a bar leaves plain, at least.
const MIN_PLAIN: f64 = 0.3;
/// The greatest share of the frame's side that a bar takes. Upright video in a wide frame has 0.34.
const MAX_WIDTH: f64 = 0.4;
/// The share of a shot's frames that must show an edge at one place.
const MIN_FRAMES: f64 = 0.35;
/// Scaling and compression mix a bar into this many samples of the picture.
const BLEED: usize = 2;

/// The luma rows of the bars at the top and the bottom, and the columns of those at the left and the right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bars([[usize; 2]; 2]);

/// For each row and for each column, a byte each for the numbers of its samples that are black, that are like the
/// frame's first, and that were looked at.
pub fn counts<T: Component>(frame: &Frame<T>) -> [Vector<u32>; 2] {
    let luma = frame.luma_bytes();
    let black = if frame.format().range == crate::Range::Limited { 16 } else { 0 };
    let first = luma.slice(s![..1, ..1]);
    [Axis(1), Axis(0)].map(|along| {
        let step = (luma.shape()[along.0] / SAMPLES).max(1) as isize;
        let samples = luma.slice_axis(along, vsip::ndarray::Slice::new(0, None, step));
        let is_black = samples.le(black + BLACK_TOLERANCE).cast::<u32>();
        let is_alike = samples.abs_diff(&first).le(COLOUR_TOLERANCE).cast::<u32>();
        (is_black + is_alike * (1 << 8) + (1 << 16)).sum_axis(along).cast()
    })
}

impl Bars {
    /// What looks like bars in one frame, from its [`counts`].
    pub fn find(counts: [&[u32]; 2]) -> Self {
        Self(counts.map(|counts| {
            let (len, limit) = (counts.len(), (MAX_WIDTH * counts.len() as f64) as usize);
            if len < 8 {
                return [0; 2];
            }
            // The share of a line that is plain in one of the two ways, counting lines from one of the two sides.
            let share = |way: usize, side: usize, line: usize| {
                let bytes = counts[[line, len - 1 - line][side]].to_le_bytes();
                f64::from(bytes[way]) / f64::from(bytes[2])
            };
            let run = |way, side, least| {
                (0..limit).take_while(|&line| share(way, side, line) >= least).count()
            };
            let is_edge = |way, side, width: usize, step| {
                width > 0 && share(way, side, width - 1) - share(way, side, width + 1) >= step
            };
            let black = [0, 1].map(|side| run(0, side, 0.98));
            let is_pair = black[0].abs_diff(black[1]) <= BLEED
                && (0..2).all(|side| is_edge(0, side, black[side], PAIR_STEP));
            [0, 1].map(|side| {
                let edge = |way, step| {
                    (1..=run(way, side, MIN_PLAIN)).rfind(|&width| is_edge(way, side, width, step))
                };
                edge(0, BLACK_STEP)
                    .or(is_pair.then_some(black[side]))
                    .or_else(|| edge(1, COLOUR_STEP))
                    .unwrap_or(0)
            })
        }))
    }

    fn from_fn(width: impl Fn(usize, usize) -> usize) -> Self {
        Self([0, 1].map(|axis| [0, 1].map(|side| width(axis, side))))
    }

    /// Those that another frame has too.
    pub fn shared_with(self, other: Self) -> Self {
        Self::from_fn(|axis, side| {
            let width = self.0[axis][side];
            if width.abs_diff(other.0[axis][side]) <= 1 { width } else { 0 }
        })
    }

    /// Those that stay in one place through these frames, as no edge of a shaking scene does.
    pub fn lasting(frames: &[Self]) -> Self {
        Self::from_fn(|axis, side| {
            let mut widths: Vec<usize> =
                frames.iter().map(|bars| bars.0[axis][side]).filter(|&width| width > 0).collect();
            widths.sort_unstable();
            let median = widths.get(widths.len() / 2).copied().unwrap_or(0);
            let count = widths.iter().filter(|width| width.abs_diff(median) <= 1).count();
            if count as f64 >= MIN_FRAMES * frames.len() as f64 { median } else { 0 }
        })
    }

    /// With `more` samples on every side.
    pub fn widened(self, more: usize) -> Self {
        Self(self.0.map(|sides| sides.map(|width| width + more)))
    }

    /// With the samples of the picture that they have darkened.
    pub fn with_bleed(self) -> Self {
        Self(self.0.map(|sides| sides.map(|width| if width > 0 { width + BLEED } else { 0 })))
    }

    /// The rows and the columns between the bars, of cells that each take `steps` of the luma's and number
    /// `shape`. There is always one.
    pub fn spans(
        self,
        luma: &Grid,
        steps: (usize, usize),
        shape: (usize, usize),
    ) -> [Range<usize>; 2] {
        let span = |[before, after]: [usize; 2], luma: usize, step: usize, len: usize| {
            let start = before.div_ceil(step).min(len - 1);
            let end = if after == 0 { len } else { luma.saturating_sub(after) / step };
            start..end.clamp(start + 1, len)
        };
        [
            span(self.0[0], luma.shape.0, steps.0, shape.0),
            span(self.0[1], luma.shape.1, steps.1, shape.1),
        ]
    }
}

/// Whether each sample lies in these rows and columns.
pub fn is_within(spans: &[Range<usize>; 2], shape: (usize, usize)) -> Matrix<bool> {
    let along = |span: &Range<usize>, len: usize| {
        Vector::ramp((span.start as u32).wrapping_neg(), 1, len).lt(span.len() as u32)
    };
    along(&spans[0], shape.0).insert_axis(Axis(1)) & along(&spans[1], shape.1)
}
