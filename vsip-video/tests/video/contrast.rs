//! A scene is an uneven spread of lightness, which is squeezed into a part of the range.

use std::collections::BTreeMap;

use vsip::prelude::*;
use vsip_video::{
    Chroma, ColorMatrix, Component, Contrast, ContrastEnhancer, Filter, Format, Frame, Range,
    Transfer,
};

use crate::drawing::{colours, draw, filtered, formats, from_rgb, levels, luma, samples};
use crate::{Outcome, assert_refused};

fn enhancer<T: Component>(format: Format, strength: f64) -> ContrastEnhancer<T> {
    let mut settings = Contrast::default();
    settings.strength = strength;
    ContrastEnhancer::new(format, settings).unwrap()
}

fn small() -> Format {
    Format::new(128, 96, Chroma::Yuv420)
}

/// From 0 to 1, with more shadows than highlights.
fn scene(row: usize, column: usize) -> f64 {
    fastrand::Rng::with_seed((row * 7919 + column) as u64).f64().powf(1.3)
}

fn grey<T: Component>(format: Format, lightness: impl FnMut(usize, usize) -> f64) -> Frame<T> {
    draw(format, lightness, |_, _| Complex::ZERO)
}

fn squeezed<T: Component>(format: Format, low: f64, span: f64) -> Frame<T> {
    let colour = |row, column| Complex::from_polar(12.0, 7.0 * scene(row, column));
    draw(format, |row, column| low + span * scene(row, column), colour)
}

/// What each level of a frame became, which is the same wherever it stands.
fn curve<T: Component>(before: &Frame<T>, after: &Frame<T>) -> Vec<(f64, f64)> {
    let mut curve = BTreeMap::new();
    for (&from, &to) in luma(before).iter().zip(&luma(after)) {
        assert_eq!(*curve.entry(from as u32).or_insert(to), to);
    }
    curve.into_iter().map(|(from, to)| (from.into(), to)).collect()
}

fn mean(frame: &Frame<u8>) -> f64 {
    luma(frame).mean().unwrap()
}

#[track_caller]
fn assert_untouched<T: Component>(name: &str, clip: &[Frame<T>]) {
    let results = enhancer(clip[0].format(), 1.0).apply(clip.to_vec()).unwrap();
    let changed =
        results.iter().zip(clip).position(|(after, before)| samples(after) != samples(before));
    assert_eq!(changed, None, "{name}");
}

#[test]
fn a_squeezed_picture_regains_its_spread_in_every_format() {
    fn check<T: Component>(format: Format) {
        let whole = luma(&squeezed::<T>(format, 0.0, 1.0)).std(0.0);
        for low in [0.25, 0.33, 0.5] {
            let dull = squeezed::<T>(format, low, 0.5);
            let vivid = filtered(enhancer(format, 1.0), &dull);
            let regained = luma(&vivid).std(0.0) / whole;
            assert!((0.88..1.05).contains(&regained), "{format} from {low}: {regained}");
            assert!(vivid.alpha() == dull.alpha());
            assert!(samples(&filtered(enhancer(format, 0.0), &dull)) == samples(&dull));
        }
    }
    let [shallow, deep] = formats();
    shallow.into_iter().for_each(check::<u8>);
    deep.into_iter().for_each(check::<u16>);
}

/// Red, green and blue from 0 to 1, by the weights of red and of blue in the luma.
fn to_rgb(lightness: f64, colour: Complex<f64>, [red, blue]: [f64; 2]) -> [f64; 3] {
    let r = lightness + colour.im / 112.0 * (1.0 - red);
    let b = lightness + colour.re / 112.0 * (1.0 - blue);
    [r, (lightness - red * r - blue * b) / (1.0 - red - blue), b]
}

#[test]
fn colours_keep_their_saturation_and_hue_and_do_not_clip() {
    // Skin from dark to light, and then colours that have little room to grow lighter.
    let patches = [0x825c43, 0xa07e56, 0xc29682, 0xe0a080, 0xf08040, 0x9090f0, 0xd0c030, 0x60d070];
    let patch = |row: usize, column: usize| (row < 8).then(|| from_rgb(patches[column / 16]));
    for (matrix, weights) in
        [(ColorMatrix::Bt601, [0.299, 0.114]), (ColorMatrix::Bt709, [0.2126, 0.0722])]
    {
        for chroma in [Chroma::Yuv444, Chroma::Yuv420, Chroma::Yuv411] {
            let (mut format, (down, across)) = (Format::new(128, 96, chroma), chroma.steps());
            format.matrix = matrix;
            let before: Frame<u8> = draw(
                format,
                |row, column| patch(row, column).map_or(0.25 + 0.5 * scene(row, column), |it| it.0),
                |row, column| patch(row * down, column * across).map_or(Complex::ZERO, |it| it.1),
            );
            let after = filtered(enhancer(format, 1.0), &before);
            assert!(luma(&after).std(0.0) > 1.7 * luma(&before).std(0.0));
            for column in (0..128).step_by(16) {
                let [before, after] = [&before, &after].map(|frame| {
                    let colour = colours(frame)[(0, column / across)];
                    let rgb = to_rgb((luma(frame)[(0, column)] - 16.0) / 219.0, colour, weights);
                    let [most, least] =
                        [f64::max, f64::min].map(|pick| pick(pick(rgb[0], rgb[1]), rgb[2]));
                    (1.0 - least / most, colour.arg().to_degrees(), most)
                });
                assert!((after.0 - before.0).abs() < 0.02, "{before:?} {after:?}");
                assert!((after.1 - before.1).abs() < 2.0 && after.2 < 1.01, "{before:?} {after:?}");
            }
        }
    }
}

#[test]
fn pictures_that_are_not_hazy_come_out_as_they_went_in() {
    type Lightness = fn(usize, usize) -> f64;
    let (none, skin) = (Complex::ZERO, from_rgb(0x44221a).1);
    let pictures: [(&str, Lightness, Complex<f64>); 12] = [
        ("well exposed", |r, c| 0.1 + 0.8 * scene(r, c), none),
        ("low key", |r, c| 0.03 + 0.8 * scene(r, c).powi(6), none),
        ("dim", |r, c| 0.02 + 0.3 * scene(r, c), none),
        ("dark skin", |r, c| 0.08 + 0.2 * scene(r, c), skin),
        ("high key", |r, c| 1.0 - 0.5 * scene(r, c).powi(3), none),
        ("light with no black", |r, c| 0.25 + 0.75 * scene(r, c), none),
        ("a road", |r, c| 0.38 + 0.14 * scene(r, c), none),
        ("a clear sky", |r, c| 0.45 + 0.4 * scene(r, c), Complex::new(22.0, -14.0)),
        ("clouds", |r, _| 0.35 + 0.004 * r as f64, Complex::new(7.0, -4.0)),
        ("a slide", |r, c| if scene(r, c) < 0.1 { 0.75 } else { 0.22 }, none),
        ("a cartoon", |r, c| 0.3 + 0.4 * scene(r / 8, c / 8), Complex::new(-30.0, -20.0)),
        ("outlines", |r, c| if (r + c) % 32 < 2 { 0.0 } else { 0.3 + 0.4 * scene(r, c) }, none),
    ];
    for (name, lightness, colour) in pictures {
        assert_untouched::<u8>(name, &[draw(small(), lightness, |_, _| colour)]);
    }
}

/// A bell-shaped spread from 0 to 1, as the levels of one material have.
fn grain(row: usize, column: usize) -> f64 {
    let mut random = fastrand::Rng::with_seed((row * 7919 + column) as u64);
    (random.f64() + random.f64() + random.f64()) / 3.0
}

/// Shaded from one colour at the left to another at the right, and seen through a grey haze.
fn shaded(ends: [u32; 2], transmission: f64) -> Frame<u8> {
    let [dark, light] = ends.map(from_rgb);
    let way = |column: usize| column as f64 / 127.0;
    draw(
        Format::new(128, 96, Chroma::Yuv444),
        |_, c| (dark.0 + (light.0 - dark.0) * way(c)) * transmission + 0.6 * (1.0 - transmission),
        |_, c| (dark.1 + (light.1 - dark.1) * way(c)) * transmission,
    )
}

#[test]
fn a_picture_with_no_black_is_hazy_only_if_its_channels_are_narrow_too() {
    // The luma of each is above 0.2, and spans under 0.6.
    for (name, ends) in [
        ("leaves before a cream wall", [0x486828, 0xf0e0b0]),
        ("an orange on grey", [0x383838, 0xffc820]),
        ("a lawn", [0x344818, 0xa0c078]),
        ("red brick", [0x602c1c, 0xb89880]),
    ] {
        let (clear, hazy) = (shaded(ends, 1.0), shaded(ends, 0.6));
        assert_untouched(name, std::slice::from_ref(&clear));
        let regained = luma(&filtered(enhancer(hazy.format(), 1.0), &hazy)).std(0.0);
        assert!(regained > 0.9 * luma(&clear).std(0.0), "{name}: {regained}");
    }
}

#[test]
fn textures_and_pale_subjects_come_out_as_they_went_in() {
    type Lightness = fn(usize, usize) -> f64;
    let pictures: [(&str, Lightness); 3] = [
        ("bricks", |r, c| 0.25 + 0.25 * grain(r, c) + if r % 12 < 2 { 0.25 } else { 0.0 }),
        ("sand", |r, c| 0.25 + 0.6 * grain(r, c)),
        ("a cup on paper", |r, c| match (r, c) {
            (40..56, 56..68) => 0.25 + 0.2 * scene(r, c),
            _ => 0.55 + 0.002 * c as f64,
        }),
    ];
    for (name, lightness) in pictures {
        assert_untouched::<u8>(name, &[grey(small(), lightness)]);
    }
}

#[test]
fn noise_in_the_chroma_does_not_hide_haze() {
    let (format, mut random) = (Format::new(256, 192, Chroma::Yuv420), fastrand::Rng::with_seed(5));
    let hazy = |row, column| 0.22 + 0.55 * scene(row, column);
    let noise = |_, _| Complex::new(random.f64() - 0.5, random.f64() - 0.5) * 24.0;
    let [clean, noisy] = [grey::<u8>(format, hazy), draw(format, hazy, noise)]
        .map(|frame| luma(&filtered(enhancer(format, 1.0), &frame)).std(0.0));
    assert!(clean > 1.6 * luma(&grey::<u8>(format, hazy)).std(0.0));
    assert!(noisy > 0.95 * clean, "{noisy} {clean}");
}

#[test]
fn pq_with_no_tag_is_left_alone() {
    // SMPTE ST 2084, for an SDR picture with this many nits at white.
    let pq = |sdr: f64, white: f64| {
        let power = (sdr.powf(2.4) * white / 1e4).powf(2610.0 / 16384.0);
        ((0.8359375 + 18.8515625 * power) / (1.0 + 18.6875 * power)).powf(78.84375)
    };
    let mut format = formats()[1][0];
    for white in [100.0, 203.0, 1000.0] {
        let frame = grey::<u16>(format, |r, c| pq(0.2 + 0.8 * scene(r, c).powf(0.7), white));
        assert_untouched(&format!("{white} nits"), &[frame]);
    }
    // A matrix of SDR settles the doubt.
    format.matrix = ColorMatrix::Bt709;
    let dull = squeezed::<u16>(format, 0.22, 0.35);
    assert!(luma(&filtered(enhancer(format, 1.0), &dull)).std(0.0) > 1.6 * luma(&dull).std(0.0));
}

#[test]
fn fades_stay_fades() -> Outcome {
    let format = Format::new(64, 48, Chroma::Mono);
    let fade = |low: f64, span: f64, to: f64, len: u32| -> Vec<Frame<u8>> {
        let frame = |step: u32| {
            let gone = f64::from(step.saturating_sub(1)) / f64::from(len);
            grey(format, |r, c| (low + span * scene(r, c)) * (1.0 - gone) + to * gone)
        };
        (0..len + 2).map(frame).collect()
    };
    for len in [6, 40] {
        for to in [0.0, 0.5, 1.0] {
            let mut clip = fade(0.0, 1.0, to, len);
            assert_untouched(&format!("out to {to} in {len}"), &clip);
            clip.reverse();
            assert_untouched(&format!("in from {to} in {len}"), &clip);
        }
        let results = enhancer(format, 1.0).apply(fade(0.25, 0.5, 0.0, len))?;
        let means: Vec<f64> = results.iter().map(mean).collect();
        assert!(means.is_sorted_by(|a, b| a >= b) && means.last() == Some(&16.0), "{means:?}");
    }
    Ok(())
}

#[test]
fn strength_scales_the_change() {
    let dull = grey::<u8>(small(), |row, column| 0.25 + 0.5 * scene(row, column));
    let [half, whole] =
        [0.5, 1.0].map(|strength| luma(&filtered(enhancer(small(), strength), &dull)));
    assert!((half - (luma(&dull) + whole) / 2.0).iter().all(|error| error.abs() <= 0.5));
}

/// Its first row has every 8-bit level, too rare to count for much, so the whole curve shows.
fn probed(format: Format, mut lightness: impl FnMut(usize, usize) -> f64) -> Frame<u16> {
    let [black, white, _] = levels(format);
    let level = |column: usize| {
        (f64::from(format.peak()) * column as f64 / 255.0 - black) / (white - black)
    };
    grey(format, |row, column| match (row, column) {
        (0, _) => level(column),
        (1, 0..2) => column as f64,
        _ => lightness(row, column),
    })
}

#[test]
fn the_curve_is_smooth_and_slope_limited_and_keeps_to_the_range() {
    for range in [Range::Limited, Range::Full] {
        let mut format = Format::new(256, 400, Chroma::Mono);
        (format.depth, format.range) = (16, range);
        let [black, white, _] = levels(format);
        for (low, span) in [(0.4, 0.25), (0.25, 0.5), (0.2, 0.45), (0.5, 0.5)] {
            let frame = probed(format, |row, column| low + span * scene(row, column));
            let result = filtered(enhancer(format, 1.0), &frame);
            for (from, to) in curve(&frame, &result) {
                let is_inside = black < from && from < white;
                assert!(
                    if is_inside { (black..=white).contains(&to) } else { to == from },
                    "{from}: {to}"
                );
            }
            let steps = luma(&result).row(0).to_vec();
            let slopes: Vec<f64> =
                steps.windows(2).map(|pair| (pair[1] - pair[0]) / 257.0).collect();
            assert!(slopes.iter().all(|slope| (0.12..=2.26).contains(slope)), "{slopes:?}");
            assert!(
                slopes[17..233].windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.2),
                "{slopes:?}"
            );
            assert!(slopes.iter().any(|&slope| slope > 1.5), "{slopes:?}");
        }
    }
}

#[test]
fn black_bars_stay_black_and_do_not_bend_the_curve() {
    let (plain, format) = (
        grey::<u8>(small(), |row, column| 0.3 + 0.5 * scene(row, column)),
        Format::new(200, 160, Chroma::Yuv420),
    );
    let barred = grey::<u8>(format, |row, column| match (row, column) {
        (32..128, 36..164) => 0.3 + 0.5 * scene(row - 32, column - 36),
        (..32, _) => 0.0,
        _ => 0.03 * scene(row, column) - 0.015,
    });
    let result = luma(&filtered(enhancer(format, 1.0), &barred));
    let difference =
        &result.slice(s![32..128, 36..164]) - luma(&filtered(enhancer(small(), 1.0), &plain));
    assert!(difference.iter().all(|difference| difference.abs() <= 1.0));
    assert!(result.slice(s![..32, ..]).iter().all(|&level| level == 16.0));
    assert!(result.slice(s![128.., ..]).iter().all(|&level| level <= 19.0));
}

#[test]
fn a_caption_does_not_bend_the_curve() {
    let hazy = |row, column| 0.25 + 0.5 * scene(row, column);
    let captioned = |row, column| match (row, column) {
        (78..84, 20..108) => (column % 4) as f64 / 3.0,
        (72..90, 16..112) => 0.0,
        _ => hazy(row, column),
    };
    let [plain, captioned] = [grey::<u8>(small(), hazy), grey(small(), captioned)]
        .map(|frame| luma(&filtered(enhancer(small(), 1.0), &frame)));
    assert!((&plain - &captioned).slice(s![..72, ..]).iter().all(|change| change.abs() <= 1.0));
    assert_eq!([captioned[(80, 20)], captioned[(80, 23)]], [16.0, 235.0]);
}

#[test]
fn a_white_logo_does_not_hide_haze() {
    let hazy = |row, column| 0.25 + 0.5 * scene(row, column);
    let marked = |row, column| match (row, column) {
        (8..12, 100..116) => 1.0,
        _ => hazy(row, column),
    };
    let [plain, marked] = [grey::<u8>(small(), hazy), grey(small(), marked)]
        .map(|frame| luma(&filtered(enhancer(small(), 1.0), &frame)));
    assert!((&plain - &marked).slice(s![12.., ..]).iter().all(|change| change.abs() <= 2.0));
}

#[test]
fn a_flat_frame_stays_as_it_is() -> Outcome {
    for format in [small(), Format::new(1, 1, Chroma::Yuv420), Format::new(2, 3, Chroma::Mono)] {
        // One clip, from below black to above white, with and without noise.
        let flat = |step: u32| {
            let (level, noise) = (-0.1 + 0.05 * f64::from(step / 2), 0.03 * f64::from(step % 2));
            grey::<u8>(format, |row, column| level + noise * scene(row, column))
        };
        let clip: Vec<_> = (0..50).map(flat).collect();
        for (result, flat) in enhancer(format, 1.0).apply(clip.clone())?.iter().zip(&clip) {
            assert_eq!(samples(result), samples(flat));
        }
    }
    let flat = grey::<u8>(small(), |_, _| 0.3);
    let results = enhancer(small(), 1.0).apply([squeezed(small(), 0.25, 0.5), flat.clone()])?;
    assert_eq!(samples(&results[1]), samples(&flat));
    Ok(())
}

#[test]
fn a_static_scene_does_not_flicker() -> Outcome {
    let (format, mut random) = (Format::new(64, 48, Chroma::Mono), fastrand::Rng::with_seed(3));
    // A wall of one level shows every step of the curve. A larger one would make the picture a slide.
    let [mut steps, mut steps_alone] = [0.0; 2];
    for wall in (0..8).map(|k| 0.35 + f64::from(k) / 219.0) {
        let mut noisy = |row, column| match column {
            ..22 => wall,
            _ => 0.25 + 0.5 * scene(row / 4, column / 4) + 0.03 * (random.f64() - 0.5),
        };
        let frames: Vec<Frame<u8>> = (0..30).map(|_| grey(format, &mut noisy)).collect();
        let results = enhancer(format, 1.0).apply(frames.clone())?;
        for (before, after) in frames.iter().zip(&results) {
            assert!(luma(after).std(0.0) > 1.7 * luma(before).std(0.0));
        }
        let means: Vec<f64> = results.iter().map(mean).collect();
        assert!(means.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.5), "{means:?}");

        let alone: Vec<_> = frames.iter().map(|it| filtered(enhancer(format, 1.0), it)).collect();
        for (sum, clip) in [(&mut steps, results), (&mut steps_alone, alone)] {
            let wall: Vec<f64> = clip.iter().map(|frame| luma(frame)[(0, 0)]).collect();
            *sum += wall.windows(2).map(|pair| (pair[1] - pair[0]).abs()).sum::<f64>();
        }
    }
    assert!(steps < steps_alone / 10.0, "{steps}, and {steps_alone} frame by frame");
    Ok(())
}

#[test]
fn the_curve_glides_within_a_scene_and_jumps_at_a_cut() -> Outcome {
    let [first, drifted, other] = [0.25, 0.265, 0.4].map(|low| squeezed::<u8>(small(), low, 0.5));
    let (alone, good) =
        (|frame| filtered(enhancer(small(), 1.0), frame), squeezed(small(), 0.0, 0.7));
    let cuts = vec![other.clone(), good.clone(), other.clone()];
    let clip = [vec![first.clone()], vec![drifted.clone(); 80], cuts].concat();
    let results = enhancer(small(), 1.0).apply(clip)?;

    let lags: Vec<f64> =
        results[1..=80].iter().map(|result| mean(result) - mean(&alone(&drifted))).collect();
    assert!(lags[0] > 5.0 && lags[79].abs() < 2.5, "{lags:?}");
    assert!(lags.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.4), "{lags:?}");
    for (result, wanted) in results[81..].iter().zip([alone(&other), good, alone(&other)]) {
        assert_eq!(samples(result), samples(&wanted));
    }

    // The end of a clip forgets it too.
    let mut enhancer = enhancer(small(), 1.0);
    (&mut enhancer).apply([first])?;
    assert_eq!(samples(&filtered(enhancer, &drifted)), samples(&alone(&drifted)));
    Ok(())
}

#[test]
fn haze_that_comes_or_goes_within_a_scene_is_followed_gently() -> Outcome {
    let format = Format::new(64, 48, Chroma::Mono);
    let frame = |step: i32| {
        let haze = (f64::from(160 - (step - 160).abs()) / 80.0).clamp(0.0, 0.5);
        grey::<u8>(format, |row, column| haze / 2.0 + (1.0 - haze) * scene(row, column))
    };
    let results = enhancer(format, 1.0).apply((0..420).map(frame))?;
    let whole = luma(&frame(0)).std(0.0);
    let spreads: Vec<f64> = results.iter().map(|result| luma(result).std(0.0) / whole).collect();
    assert!(spreads[200] > 0.9 && spreads.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.03));
    assert_eq!(samples(&results[419]), samples(&frame(419)));
    Ok(())
}

#[test]
fn a_cut_between_scenes_of_like_levels_is_found() -> Outcome {
    // The second is the first upside down, and a little lighter.
    let [first, second] = [(0.25, 0.0), (0.28, 95.0)].map(|(low, darkest_row)| {
        grey::<u8>(small(), |row, _| low + 0.5 * (row as f64 - darkest_row).abs() / 95.0)
    });
    let results = enhancer(small(), 1.0).apply([first, second.clone()])?;
    assert_eq!(samples(&results[1]), samples(&filtered(enhancer(small(), 1.0), &second)));
    Ok(())
}

#[test]
fn what_it_cannot_treat_is_refused() {
    let mut settings = Contrast::default();
    for strength in [-0.1, 1.1, f64::NAN] {
        settings.strength = strength;
        assert_refused(
            ContrastEnhancer::<u8>::new(small(), settings),
            "the strength is from 0 to 1",
        );
    }
    for (transfer, name) in [(Transfer::Pq, "PQ HDR"), (Transfer::Hlg, "HLG HDR")] {
        let mut format = formats()[1][0];
        format.transfer = transfer;
        assert_refused(ContrastEnhancer::<u16>::new(format, Contrast::default()), name);
    }
    let other = squeezed::<u8>(Format::new(8, 8, Chroma::Mono), 0.0, 1.0);
    assert_refused(enhancer(small(), 1.0).push(other), "does not belong");
}
