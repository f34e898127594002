//! Skin tone by default, which measures each scene. A scene is a shaded oval before a background.

use vsip::prelude::*;
use vsip_video::{Chroma, Component, Filter, Format, Frame, SkinCorrector, SkinTone};

use crate::Outcome;
use crate::drawing::{colours, draw, filtered, formats, from_rgb, samples};
use crate::skin::{CHECKER, MONK};

/// A lightness, and Cb + j Cr in levels from grey.
type Paint = (f64, Complex<f64>);

const GREY: Paint = (0.5, Complex::ZERO);
/// From dark to light.
const SKINS: [u32; 5] = [0x44221a, 0x6e4030, 0x825c43, 0xc29682, 0xe0ac94];

fn small() -> Format {
    Format::new(96, 64, Chroma::Yuv420)
}

fn corrector(format: Format) -> SkinCorrector {
    SkinCorrector::new(format, SkinTone::default()).unwrap()
}

fn turned(rgb: u32, degrees: f64) -> Paint {
    let (lightness, colour) = from_rgb(rgb);
    (lightness, colour * Complex::cis(degrees.to_radians()))
}

fn scene<T: Component>(format: Format, oval: Paint, background: Paint) -> Frame<T> {
    let paint = |row: usize, column: usize| {
        let [down, across] = [(row, format.height), (column, format.width)]
            .map(|(place, len)| 2.0 * place as f64 / len as f64 - 1.0);
        let (lightness, colour) = if down.hypot(2.0 * across) < 0.8 { oval } else { background };
        (lightness * (1.0 + 0.25 * down), colour)
    };
    let (down, across) = format.chroma.steps();
    draw(format, |r, c| paint(r, c).0, |r, c| paint(r * down, c * across).1)
}

fn middle<T: Component>(frame: &Frame<T>) -> Complex<f64> {
    let colours = colours(frame);
    colours[(colours.nrows() / 2, colours.ncols() / 2)]
}

#[test]
fn a_plainly_off_face_of_any_lightness_comes_back_in_every_format() {
    fn check<T: Component>(format: Format) {
        for (skin, degrees) in SKINS.into_iter().flat_map(|skin| [(skin, -40.0), (skin, 40.0)]) {
            let before = scene::<T>(format, turned(skin, degrees), from_rgb(0x6090d0));
            let after = filtered(corrector(format), &before);
            assert!(after.luma() == before.luma() && after.alpha() == before.alpha());
            if format.chroma == Chroma::Mono {
                continue;
            }
            let left = (middle(&after) / from_rgb(skin).1).arg().to_degrees() / degrees;
            assert!(left.abs() < 0.4, "{format}, {skin:x} at {degrees}: {left}");
            assert!((middle(&after).norm() - middle(&before).norm()).abs() < 0.75);
            assert_eq!(colours(&after)[(0, 0)], colours(&before)[(0, 0)]);
        }
    }
    let [shallow, deep] = formats();
    shallow.into_iter().for_each(check::<u8>);
    deep.into_iter().for_each(check::<u16>);
}

#[test]
fn right_skin_and_things_of_like_colours_come_out_as_they_went_in() {
    let rosy = [0xd89088, 0xc88080];
    // Cream, concrete, white fur, pine, oak, sand and a yellow wall.
    let things = [0xf0e6c8, 0xa09c8c, 0xb4a890, 0xd2aa6e, 0x8c5a2d, 0xc8aa78, 0xbea573];
    let right = [&MONK[..], &CHECKER, &SKINS, &rosy, &things].concat();
    let ovals = right.into_iter().map(|rgb| (from_rgb(rgb), GREY));
    // Olive and pink are the colours of off skin, but not behind right skin or at the edges.
    let backgrounds = [0xa09c60, 0xc080a0]
        .into_iter()
        .flat_map(|rgb| [from_rgb(SKINS[3]), GREY].map(|oval| (oval, from_rgb(rgb))));
    for (oval, background) in ovals.chain(backgrounds) {
        let frame = scene::<u8>(small(), oval, background);
        let is_same = samples(&filtered(corrector(small()), &frame)) == samples(&frame);
        assert!(is_same, "{oval:?} before {background:?}");
    }
}

#[test]
fn paint_leaves_and_ground_of_the_colour_of_off_skin_stay() {
    let ((lightness, colour), mut random) = (turned(SKINS[2], 35.0), fastrand::Rng::with_seed(1));
    for (name, shading, roughness, is_upright, wanted) in [
        ("a face", 0.3, 0.0, true, true),
        ("paint", 0.0, 0.0, true, false),
        ("leaves", 0.3, 0.5, true, false),
        ("ground", 0.3, 0.0, false, false),
    ] {
        let is_inside = |row: usize, column: usize| match is_upright {
            true => (4..28).contains(&row) && (16..32).contains(&column),
            false => row >= 12,
        };
        let frame = draw::<u8>(
            small(),
            |row, _| {
                lightness + shading * (row as f64 / 64.0 - 0.5) + roughness * (random.f64() - 0.5)
            },
            |row, column| if is_inside(row, column) { colour } else { Complex::ZERO },
        );
        let is_changed = samples(&filtered(corrector(small()), &frame)) != samples(&frame);
        assert_eq!(is_changed, wanted, "{name}");
    }
}

#[test]
fn the_turn_scales_with_the_strength_and_follows_cuts() -> Outcome {
    let off = scene::<u8>(small(), turned(SKINS[3], 35.0), GREY);
    let (whole, mut settings) = (filtered(corrector(small()), &off), SkinTone::default());
    settings.strength = 0.5;
    let half = filtered(SkinCorrector::new(small(), settings)?, &off);
    let [half_turn, turn] = [&half, &whole].map(|frame| (middle(frame) / middle(&off)).arg());
    assert!((half_turn / turn - 0.5).abs() < 0.06);

    let right = scene::<u8>(small(), from_rgb(SKINS[2]), turned(SKINS[1], 35.0));
    let results = corrector(small()).apply([off.clone(), off.clone(), right.clone(), off])?;
    for (result, wanted) in results.iter().zip([&whole, &whole, &right, &whole]) {
        assert!(samples(result) == samples(wanted));
    }
    Ok(())
}
