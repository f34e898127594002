//! The histograms of a frame's lightness that tell whether it is hazy.

use std::ops::Add;

use vsip::prelude::*;

use crate::scene::{Samples, gradient};

/// The levels from black to white in limited range.
pub const LEVELS: f32 = 219.0;
pub const BINS: usize = LEVELS as usize + 1;

/// The levels from grey at which a colour is vivid.
const VIVID: f32 = 31.0;
/// The Cb, in levels from grey, and the lightness above which it is the blue of a sky, and so counts as vivid too.
const SKY_BLUE: (f32, f32) = (14.0, 0.35);
/// The Cb above which it is bluish.
const BLUISH: f32 = 4.0;
/// A sample is on an edge if the next one down and the next one across differ from it by this much, in all.
const EDGE: f32 = 0.08;

/// A row or a column with a lower mean is part of a black bar.
const BAR: f32 = 0.03;
/// A row in the bottom third with something lighter may hold a caption.
const CAPTION: f32 = 0.85;

/// Cb and Cr are rounded to this many levels.
const STEP: f32 = 4.0;
/// And are counted up to this many steps from grey.
const MAX_STEPS: usize = 6;
/// The rows of each table.
const ROWS: usize = 2 * MAX_STEPS + 1;

/// Each has a value for each level of luma, from the samples outside bars and captions.
pub struct Histograms {
    pub counts: Vector<f32>,
    /// The counts of those that are on an edge.
    pub edges: Vector<f32>,
    /// Of those that are bluish, but not vivid.
    pub bluish: Vector<f32>,
    /// Of those that are vivid.
    pub vivid: Vector<f32>,
    /// The sums of Cb and of Cr, in levels from grey.
    pub colour: [Vector<f32>; 2],
}

impl Histograms {
    pub fn new(samples: &Samples) -> Self {
        // Each sample is counted in three tables: by its Cb, by its Cr and by its kind. Each table works out
        // everything for itself, which makes them one kernel.
        let (table, (rows, columns)) =
            (Vector::ramp(0.0, 1.0, 3).reshape((3, 1, 1)), samples.lightness.dim());
        let [lightness, cb, cr] = &[&samples.lightness, &samples.colour[0], &samples.colour[1]]
            .map(|plane| plane.broadcast((3, rows, columns)));
        let is_vivid = (cb.square() + cr.square()).gt(VIVID * VIVID)
            | (cb.gt(SKY_BLUE.0) & lightness.gt(SKY_BLUE.1));
        let tint = is_vivid.select(2.0, cb.gt(BLUISH).cast::<f32>());
        let kind = gradient(lightness, 1).gt(EDGE).cast::<f32>() * 3.0 + tint;
        let most = MAX_STEPS as f32;
        let steps = (table.eq(0.0).select(cb, cr) * STEP.recip()).round().clamp(-most, most);
        let row = table.eq(2.0).select(kind, steps + most) + table * ROWS as f32;
        let (level, len) = (lightness.clamp(0.0, 1.0) * LEVELS + 0.5, 3 * ROWS * BINS);
        let bins =
            in_picture(samples, lightness).select(row * BINS as f32 + level.floor(), len as f32);
        let tables = bins.cast::<u16>().bincount(len).reshape((3, ROWS, BINS)).cast::<f32>();

        let row = |table: usize, row: usize| tables.slice(s![table, row, ..]);
        let colour = [0, 1].map(|table| {
            let terms = (0..ROWS).map(|k| row(table, k) * ((k as f32 - most) * STEP));
            terms.reduce(Add::add).expect("a table has rows")
        });
        let [plain, bluish, vivid] = [0, 1, 2].map(|tint| row(2, tint) + row(2, 3 + tint));
        let edges = row(2, 3) + row(2, 4) + row(2, 5);
        Self { counts: plain + &bluish + &vivid, edges, bluish, vivid, colour }
    }
}

/// Which samples are outside bars and captions.
fn in_picture(samples: &Samples, lightness: &Tensor<f32>) -> Tensor<bool> {
    let Samples { rows, columns, .. } = samples;
    let is_low = Vector::ramp(0.0, 1.0, rows.len()).ge(rows.len() as f32 / 1.5);
    let has_caption = &is_low & samples.lightness.max_axis(Axis(1)).gt(CAPTION);
    // Joined, they are one kernel.
    let lines = [eroded(&(rows.gt(BAR) & !has_caption)), eroded(&columns.gt(BAR))];
    let lines = concatenate(Axis(0), &lines);
    !(lightness.lt(BAR) & is_low.insert_axis(Axis(1)))
        & lines.slice(s![..rows.len()]).insert_axis(Axis(1))
        & lines.slice(s![rows.len()..])
}

/// Leaves out the line next to a bar or to the frame's edge, which scaling and compression darken.
fn eroded(lines: &Vector<bool>) -> Vector<bool> {
    let padded = lines.pad(Axis(0), (1, 1), Pad::Constant(false));
    lines & padded.slice(s![2..]) & padded.slice(s![..lines.len()])
}
