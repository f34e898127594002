//! Whether a frame is hazy, and how much of the range it lacks.
//!
//! A haze that lets a share `t` of the light through lifts red, green and blue off black, and confines all three to a
//! range of `t`, whatever the scene. So does a squeeze. A clear picture may have no black in its luma either, but its
//! shadows and highlights are coloured, so one channel or another still comes near each end.
//!
//! The other tests each rule out one kind of picture that is narrow without haze. Each pair of limits is where a test
//! fails and where it passes, in lightness unless it says.

use vsip::prelude::*;

use super::histogram::{BINS, Histograms, LEVELS};
use crate::levels::{all_of, colour_differences, progress};
use crate::scene::Samples;
use crate::{ColorMatrix, Format};

/// The share of the samples at each end that a speck or a glint may take.
const EXTREME: f32 = 0.002;
/// The lightest samples count up to this far above the lightest 1%, as a white logo is no part of the scene.
const MAX_HIGHLIGHT: f32 = 0.06;
/// A channel counts up to this far from the luma, as a squeeze of the luma alone leaves vivid colours as they were.
const MAX_COLOUR: f32 = 0.14;

/// The least channel of the darkest samples is above this. Well-exposed, low-key and dim pictures have one lower.
const LIFTED: [f32; 2] = [0.14, 0.19];
/// It is within this of the greatest channel of the lightest samples, or else the picture has contrast enough.
const NARROW: [f32; 2] = [0.66, 0.61];
/// The middle 94% span this much. A wall or a road spans less.
const NOT_FLAT: [f32; 2] = [0.16, 0.2];
/// The median is below this. Snow, paper and high-key pictures are lighter.
const NOT_HIGH_KEY: [f32; 2] = [0.82, 0.76];
/// The darkest 3% take under this share of the range. The few dark details of a pale subject take more.
const HAS_SHADOWS: [f32; 2] = [0.5, 0.4];
/// Under this share of the lightest 10% are on edges. Those of bricks, sand or cloth are lines and specks.
const NOT_TEXTURE: [f32; 2] = [0.8, 0.7];
/// Or else the darkest 3% take under this share of the range, as shadows that were black all come to one level.
const LEVEL_SHADOWS: [f32; 2] = [0.06, 0.04];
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
    let Histograms { counts, edges, bluish, vivid, colour } = Histograms::new(samples);
    let running = counts.cumsum();
    let total = running.slice(s![BINS - 1..]).maximum(1.0);
    let (before, counts) = (both((running - &counts) / &total), both(counts / &total));
    // How much of each bin is among the darkest `share` of the samples.
    let among = |share: f32| ((share - &before) / counts.maximum(1e-9)).clamp(0.0, 1.0);
    let quantile = |share: f32| (sum(among(share)) - 0.5) / LEVELS;
    let [darkest, low, shadows, median, highlights, high, lightest] =
        [EXTREME, 0.01, 0.03, 0.5, 0.97, 0.99, 1.0 - EXTREME].map(quantile);
    // The mean of what a histogram holds, over the darkest or the lightest `share`.
    let in_darkest =
        |share: f32, sums: &Vector<f32>| sum(among(share) * both(sums / &total)) / share;
    let in_lightest = |share: f32, sums: &Vector<f32>| {
        sum((1.0 - among(1.0 - share)) * both(sums / &total)) / share
    };
    // The mean colour of each end has none of the noise that the channels of single samples have.
    let [red, green, blue] =
        colour_differences(format, &colour.each_ref().map(|sums| in_darkest(EXTREME, sums)));
    let floor = &darkest + (red.minimum(green).minimum(blue) / 224.0).maximum(-MAX_COLOUR);
    let [red, green, blue] =
        colour_differences(format, &colour.each_ref().map(|sums| in_lightest(EXTREME, sums)));
    let ceiling = lightest.minimum(&high + MAX_HIGHLIGHT)
        + (red.maximum(green).maximum(blue) / 224.0).minimum(MAX_COLOUR);
    let range = (&high - &low).maximum(MARGIN);
    let shadow_range = (&shadows - darkest) / &range;
    let grey_shadows = |tinted: &Vector<f32>| progress(&in_darkest(0.03, tinted), GREY_SHADOWS);

    let mut tests = vec![
        progress(&floor, LIFTED),
        progress(&(ceiling - floor), NARROW),
        progress(&(highlights - shadows), NOT_FLAT),
        progress(&median, NOT_HIGH_KEY),
        progress(&shadow_range, HAS_SHADOWS),
        progress(&in_lightest(0.1, &edges), NOT_TEXTURE)
            .maximum(progress(&shadow_range, LEVEL_SHADOWS)),
        grey_shadows(&vivid),
        grey_shadows(&(bluish + vivid)).maximum(progress(&sum(both(edges / &total)), DETAILED)),
        progress(&sum(counts.square()).maximum(1e-9).recip(), SHADED),
    ];
    if may_be_pq(format) {
        tests.push(progress(&high, ABOVE_PQ_WHITE));
        tests.push(progress(&((median - &low) / range), UNLIKE_PQ));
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
