//! Whether a frame is hazy, and how much of the range it lacks.
//!
//! Haze lifts the darkest parts of a picture to grey. Other pictures lack black too, so each of the tests below rules
//! out one kind of them. Each pair of limits is where a test fails and where it passes, in lightness unless it says.

use vsip::prelude::*;

use crate::levels::{all_of, progress};
use crate::scene::{Samples, gradient};
use crate::{ColorMatrix, Format};

/// The levels from black to white in limited range.
pub const LEVELS: f32 = 219.0;
const BINS: usize = LEVELS as usize + 1;

/// The darkest 0.2% are above this. Well-exposed, low-key and dim pictures have something darker.
const LIFTED: [f32; 2] = [0.14, 0.19];
/// They are within this of the lightest 1%, or else the picture has contrast enough.
const NARROW: [f32; 2] = [0.69, 0.62];
/// The middle 94% span this much. A wall or a road spans less.
const NOT_FLAT: [f32; 2] = [0.16, 0.2];
/// The median is below this. Snow, paper and high-key pictures are lighter.
const NOT_HIGH_KEY: [f32; 2] = [0.82, 0.76];
/// Under this share of the darkest 3% are vivid. The darkest parts of a clear sky, a lawn or a cartoon are.
const GREY_SHADOWS: [f32; 2] = [0.6, 0.35];
/// Nor are they bluish, as those of clouds are, unless this share of the picture is edges.
const DETAILED: [f32; 2] = [0.03, 0.05];
/// The picture uses this many levels, as the reciprocal of the chance that two samples are equal. A slide uses fewer.
const SHADED: [f32; 2] = [3.5, 6.0];

/// PQ has the white of paper at 0.58, so the lightest 1% of a clip that may be PQ must be above this.
const ABOVE_PQ_WHITE: [f32; 2] = [0.59, 0.62];
/// PQ also draws the shadows out, so the median of such a clip must be under this share of the way up its range.
const UNLIKE_PQ: [f32; 2] = [0.62, 0.54];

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

/// The share of the lightness of the darkest 1% that is taken for haze. Few scenes are quite black without it.
const HAZE_SHARE: f32 = 0.92;
/// The room that is left above the lightest 1%.
const MARGIN: f32 = 0.01;
/// Noise and blocks grow with the slope.
const MAX_SLOPE: f32 = 2.25;

/// From 0 to 1, how surely the frame is hazy; and the [`LEVELS`] that it lacks above black and below white.
pub fn measure(format: &Format, samples: &Samples) -> (Vector<f32>, Vector<f32>) {
    // Both results work out everything for themselves, which makes the sums and what follows one kernel.
    let both = |values: Vector<f32>| values.broadcast((2, BINS));
    let sum = |values: Matrix<f32>| values.sum_axis(Axis(1));
    let histogram = histogram(samples).cast::<f32>();
    let part = |edge: usize, tint: usize| histogram.slice(s![edge, tint, ..]);
    let [plain, bluish, vivid] = [0, 1, 2].map(|tint| part(0, tint) + part(1, tint));
    let (counts, edges) = (plain + &bluish + &vivid, part(1, 0) + part(1, 1) + part(1, 2));
    let running = counts.cumsum();
    let total = running.slice(s![BINS - 1..]).maximum(1.0);
    let (before, counts) = (both((running - &counts) / &total), both(counts / &total));
    // How much of each bin is among the darkest `share` of the samples.
    let among = |share: f32| ((share - &before) / counts.maximum(1e-9)).clamp(0.0, 1.0);
    let quantile = |share: f32| (sum(among(share)) - 0.5) / LEVELS;
    let [darkest, low, shadows, median, highlights, high] =
        [0.002, 0.01, 0.03, 0.5, 0.97, 0.99].map(quantile);
    let grey_shadows = |tinted: Vector<f32>| {
        progress(&(sum(among(0.03) * both(tinted / &total)) / 0.03), GREY_SHADOWS)
    };

    let mut tests = vec![
        progress(&darkest, LIFTED),
        progress(&(&high - &darkest), NARROW),
        progress(&(highlights - shadows), NOT_FLAT),
        progress(&median, NOT_HIGH_KEY),
        grey_shadows(vivid.clone()),
        grey_shadows(bluish + vivid).maximum(progress(&sum(both(edges / &total)), DETAILED)),
        progress(&sum(counts.square()).maximum(1e-9).recip(), SHADED),
    ];
    if may_be_pq(format) {
        tests.push(progress(&high, ABOVE_PQ_WHITE));
        tests.push(progress(&((median - &low) / (&high - &low).maximum(MARGIN)), UNLIKE_PQ));
    }

    // White comes down no further than the shadows were lifted, so mid-grey keeps its level and a dim scene stays dim.
    let black = low.maximum(0.0) * HAZE_SHARE;
    let white = (1.0 - low).maximum(high + MARGIN).maximum(&black + MAX_SLOPE.recip());
    let lacking = Vector::ramp(0_u8, 1, 2).eq(0).select(black, (1.0 - white).maximum(0.0));
    (all_of(tests), lacking * LEVELS)
}

/// Plain y4m has no tag for PQ, so a deep clip may be PQ unless it names a matrix that HDR does not use.
fn may_be_pq(format: &Format) -> bool {
    format.is_deep() && !matches!(format.matrix, ColorMatrix::Bt601 | ColorMatrix::Bt709)
}

/// The counts of the samples outside bars and captions, as `[even or on an edge, plain or bluish or vivid, level]`.
fn histogram(samples: &Samples) -> Tensor<usize> {
    let Samples { lightness, colour: [cb, cr], rows, columns } = samples;
    let is_low = Vector::ramp(0.0, 1.0, rows.len()).ge(rows.len() as f32 / 1.5);
    let has_caption = &is_low & lightness.max_axis(Axis(1)).gt(CAPTION);
    // Joined, they are one kernel.
    let lines = [eroded(&(rows.gt(BAR) & !has_caption)), eroded(&columns.gt(BAR))];
    let lines = concatenate(Axis(0), &lines);
    let in_picture = lines.slice(s![..rows.len()]).insert_axis(Axis(1))
        & lines.slice(s![rows.len()..])
        & !(is_low.insert_axis(Axis(1)) & lightness.lt(BAR));

    let level = lightness.clamp(0.0, 1.0) * LEVELS + 0.5;
    let is_vivid = (cb.square() + cr.square()).gt(VIVID * VIVID)
        | (cb.gt(SKY_BLUE.0) & lightness.gt(SKY_BLUE.1));
    let tint = is_vivid.select(2.0, cb.gt(BLUISH).cast::<f32>());
    let kind = gradient(lightness, 1).gt(EDGE).cast::<f32>() * 3.0 + tint;
    let bins = in_picture.select(kind * BINS as f32 + level, (6 * BINS) as f32);
    bins.cast::<u16>().bincount(6 * BINS).reshape((2, 3, BINS))
}

/// Leaves out the line next to a bar or to the frame's edge, which scaling and compression darken.
fn eroded(lines: &Vector<bool>) -> Vector<bool> {
    let padded = lines.pad(Axis(0), (1, 1), Pad::Constant(false));
    lines & padded.slice(s![2..]) & padded.slice(s![..lines.len()])
}
