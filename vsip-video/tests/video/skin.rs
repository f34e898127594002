//! Colours are Cb + j Cr, in levels from grey, so a hue is an angle.

use vsip::ndarray::{Array2, Array3, Array4, ArrayD, s};
use vsip::prelude::*;
use vsip_io::{Output, npy};
use vsip_video::{
    Chroma, ChromaHistogram, Component, Filter, Format, Frame, SkinCorrector, SkinTable, SkinTone,
    Transfer,
};

use crate::drawing::{colours, draw, filtered, formats, from_rgb, levels, luma, samples};
use crate::{Outcome, assert_refused};

type Colour = Complex<f64>;

/// The Monk Skin Tone scale (Ellis Monk and Google, CC BY 4.0) in sRGB, from the lightest.
pub const MONK: [u32; 10] = [
    0xf6ede4, 0xf3e7db, 0xf7ead0, 0xeadaba, 0xd7bd96, 0xa07e56, 0x825c43, 0x604134, 0x3a312a,
    0x292420,
];
/// The dark and the light skin of the ColorChecker chart.
pub const CHECKER: [u32; 2] = [0x735244, 0xc29682];

fn polar(levels: f64, degrees: f64) -> Colour {
    Colour::from_polar(levels, degrees.to_radians())
}

fn corrector(format: Format, table: SkinTable, strength: f64) -> SkinCorrector {
    let mut settings = SkinTone::default();
    (settings.table, settings.strength) = (table, strength);
    SkinCorrector::new(format, settings).unwrap()
}

/// A table whose range is narrow enough to show its turn.
fn narrow() -> SkinTable {
    SkinTable::towards(133.0..=136.0).unwrap()
}

/// How far `table` moves each colour, in levels, at this depth.
fn moves<T: Component>(table: SkinTable, depth: u32, swatches: &[(f64, Colour)]) -> Vec<Colour> {
    let mut format = Format::new(swatches.len(), 1, Chroma::Yuv444);
    format.depth = depth;
    let frame = draw::<T>(format, |_, k| swatches[k].0, |_, k| swatches[k].1);
    (colours(&filtered(corrector(format, table, 1.0), &frame)) - colours(&frame))
        .into_iter()
        .collect()
}

/// Every lightness from very dark to very light, with each of these levels from grey and hues.
fn swatches(distances: &[f64], hues: &[f64]) -> Vec<(f64, Colour)> {
    let colours =
        || distances.iter().flat_map(|&distance| hues.iter().map(move |&hue| polar(distance, hue)));
    (1..20).flat_map(|step| colours().map(move |colour| (f64::from(step) / 20.0, colour))).collect()
}

#[test]
fn greys_far_colours_and_skin_in_range_are_untouched() {
    let all_hues: Vec<f64> = (0..72).map(|step| 5.0 * f64::from(step)).collect();
    let far_hues: Vec<f64> = (0..29).map(|step| 210.0 + 7.5 * f64::from(step)).collect();
    let untouched = [
        swatches(&[0.0, 1.0, 2.0, 3.0, 58.0, 75.0, 110.0], &all_hues),
        swatches(&[5.0, 12.0, 25.0, 40.0], &far_hues),
        swatches(&[4.0, 7.0, 11.0, 16.0, 22.0, 29.0, 36.0, 45.0], &[133.5, 134.5, 135.5]),
    ];
    let moves = moves::<u8>(narrow(), 8, &untouched.concat());
    let moved: Vec<_> =
        untouched.concat().into_iter().zip(moves).filter(|it| it.1 != Colour::ZERO).collect();
    assert!(moved.is_empty(), "{moved:?}");
}

#[test]
fn published_skin_tones_stay_within_a_wide_range_of_hues() -> Outcome {
    let tones: Vec<_> = MONK.into_iter().chain(CHECKER).map(from_rgb).collect();
    let distances = |table| moves::<u8>(table, 8, &tones).into_iter().map(|shift| shift.norm());
    let found: Vec<f64> = distances(narrow()).map(|far| (10.0 * far).round() / 10.0).collect();
    assert_eq!(found, [0.0, 0.0, 0.0, 1.4, 4.2, 2.8, 0.0, 0.0, 0.0, 0.0, 1.4, 2.8]);
    assert!(distances(SkinTable::default()).all(|distance| distance == 0.0));
    assert!(distances(SkinTable::towards(124.0..=147.0)?).all(|distance| distance == 0.0));
    Ok(())
}

#[test]
fn off_hue_skin_of_any_lightness_is_drawn_back() {
    // The range of each lightness, as the docs give it.
    let ranges = [
        (0.1, 121.0, 136.0),
        (0.25, 121.0, 136.0),
        (0.4, 133.0, 136.0),
        (0.75, 133.0, 136.0),
        (0.94, 133.0, 153.0),
    ];
    let mut off = Vec::new();
    for (lightness, low, high) in ranges {
        for distance in [10.0, 18.0, 30.0] {
            off.extend(
                [(low, -10.0), (high, 10.0)].map(|(edge, turn)| (lightness, distance, edge, turn)),
            );
        }
    }
    let swatches: Vec<_> = off
        .iter()
        .map(|&(lightness, far, edge, turn)| (lightness, polar(far, edge + turn)))
        .collect();
    for (k, shift) in moves::<u16>(narrow(), 16, &swatches).into_iter().enumerate() {
        let (_, distance, edge, turn) = off[k];
        let result = swatches[k].1 + shift;
        let left = (result.arg().to_degrees() - edge) / turn;
        assert!(
            (0.0..0.3).contains(&left) && (result.norm() - distance).abs() < 0.2,
            "{:?}: {left}",
            off[k]
        );
    }
}

#[test]
fn a_table_of_hues_has_no_edges_and_keeps_them_in_order() {
    let table = narrow();
    // Its points are 2 levels apart, and its layers nearly 14.
    for (axis, levels, most) in [(0, 219.0 / 16.0, 0.35), (1, 2.0, 1.0), (2, 2.0, 1.0)] {
        let steps = table.view().diff(1, Axis(axis));
        let steepest = steps.fold(0.0_f32, |steepest, step| steepest.max(step.abs() / levels));
        assert!(steepest <= most, "{axis}: {steepest}");
    }
    let circle: Vec<_> = (0..720).map(|step| (0.5, polar(24.0, f64::from(step) / 2.0))).collect();
    let results: Vec<_> = circle
        .iter()
        .zip(moves::<u16>(table, 16, &circle))
        .map(|(it, shift)| it.1 + shift)
        .collect();
    let turns: Vec<f64> =
        results.windows(2).map(|pair| (pair[1] / pair[0]).arg().to_degrees()).collect();
    assert!(turns.iter().all(|turn| (0.0..1.0).contains(turn)), "{turns:?}");
}

/// The documented meaning of a table: a weighted sum of the points about a colour.
fn reference(table: &Array4<f32>, lightness: f64, colour: Colour) -> Colour {
    let shares = [lightness, (colour.re + 128.0) / 256.0, (colour.im + 128.0) / 256.0];
    let term = |((layer, row, column, plane), &shift): ((usize, usize, usize, usize), &f32)| {
        let weight = |axis: usize, point: usize| {
            let place = shares[axis].clamp(0.0, 1.0) * (table.shape()[axis] - 1) as f64;
            (1.0 - (place - point as f64).abs()).max(0.0)
        };
        [Colour::ONE, Colour::I][plane]
            * f64::from(shift)
            * weight(0, layer)
            * weight(1, row)
            * weight(2, column)
    };
    table.indexed_iter().map(term).sum()
}

#[test]
fn a_table_is_interpolated_in_every_format() {
    fn check<T: Component>(format: Format) {
        let [mut random, mut other] =
            [1, 2].map(|seed| fastrand::Rng::with_seed(seed + u64::from(format.depth)));
        let shape = (if format.has_alpha { 1 } else { 3 }, 4, 3, 2);
        let shifts = Array4::from_shape_simple_fn(shape, || 16.0 * random.f32() - 8.0);
        let colour = |_, _| Colour::new(other.f64() - 0.5, other.f64() - 0.5) * 260.0;
        let frame = draw::<T>(format, |_, _| 1.2 * random.f64() - 0.1, colour);
        let corrected = |strength| {
            filtered(corrector(format, SkinTable::new(shifts.view()).unwrap(), strength), &frame)
        };
        assert!(samples(&corrected(0.0)) == samples(&frame));
        let result = corrected(0.75);
        assert!(result.luma() == frame.luma() && result.alpha() == frame.alpha());
        if format.chroma == Chroma::Mono {
            return;
        }
        let ([black, white, unit], (down, across)) = (levels(format), format.chroma.steps());
        let (lightness, found) = ((luma(&frame) - black) / (white - black), colours(&result));
        let grey = f64::from(1 << (format.depth - 1));
        // Rounding, and at 8 bits this table's change over half a band of luma.
        let slack = 0.51 + if format.is_deep() { 0.0 } else { 0.19 };
        for ((row, column), &colour) in colours(&frame).indexed_iter() {
            let wanted = colour
                + 0.75 * reference(&shifts, lightness[(row * down, column * across)], colour);
            for (wanted, found) in
                [(wanted.re, found[(row, column)].re), (wanted.im, found[(row, column)].im)]
            {
                let error = (wanted * unit).clamp(-grey, grey - 1.0) - found * unit;
                assert!(error.abs() <= slack, "{format} at {row}, {column}: {error}");
            }
        }
    }
    let [shallow, deep] = formats();
    shallow.into_iter().chain([Format::new(1, 1, Chroma::Yuv420)]).for_each(check::<u8>);
    deep.into_iter().for_each(check::<u16>);
}

#[test]
fn tables_come_from_files_and_bad_ones_are_named() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("table.npy");
    SkinTable::default().write(Output::create(&path)?)?;
    assert_eq!(SkinTable::read(&path)?, SkinTable::default());

    let mut shifts = Array3::from_shape_fn((3, 5, 2), |(row, column, plane)| {
        (row * column) as f32 - plane as f32
    });
    let wanted = SkinTable::new(shifts.view())?;
    npy::write(&path, &Tensor::from(&shifts).cast::<f64>())?;
    assert_eq!(SkinTable::read(&path)?, wanted);
    npy::write(&path, &Tensor::from(&shifts).cast::<i64>())?;
    assert_eq!(SkinTable::read(&path)?, wanted);
    npy::write(&path, &Tensor::from(&shifts).cast::<u8>())?;
    assert_refused(
        SkinTable::read(&path),
        "table.npy: a table's shifts are floats or signed integers, not u8",
    );

    for (bad, cause) in [(f32::NAN, "[2, 1, 0] is NaN"), (-300.0, "[2, 1, 0] is -300")] {
        shifts[(2, 1, 0)] = bad;
        npy::write(&path, &Tensor::from(&shifts))?;
        assert_refused(SkinTable::read(&path), cause);
    }
    for shape in
        [&[9, 9][..], &[2, 9, 9], &[1, 9, 2], &[258, 2, 2], &[0, 2, 2, 2], &[34, 2, 2, 2], &[]]
    {
        npy::write(&path, &Array::from(&ArrayD::<f32>::zeros(shape)))?;
        assert_refused(SkinTable::read(&path), &format!("layers, not {shape:?}"));
    }
    assert_refused(SkinTable::read(folder.path().join("none.npy")), "none.npy");
    assert_refused(SkinTable::automatic().write(Output::create(&path)?), "has no file");
    assert_refused(SkinTable::towards(140.0..=130.0), "not from 140 to 130");
    Ok(())
}

#[test]
fn what_it_cannot_treat_is_refused() {
    let (format, mut settings) = (Format::new(8, 8, Chroma::Yuv420), SkinTone::default());
    let other: Frame<u8> = draw(Format::new(8, 8, Chroma::Yuv444), |_, _| 0.5, |_, _| Colour::ZERO);
    assert_refused(corrector(format, settings.table.clone(), 1.0).push(other), "does not belong");
    for (transfer, name) in [(Transfer::Pq, "PQ HDR"), (Transfer::Hlg, "HLG HDR")] {
        let mut format = format;
        format.transfer = transfer;
        assert_refused(SkinCorrector::new(format, SkinTone::default()), name);
    }
    settings.strength = 2.0;
    assert_refused(SkinCorrector::new(format, settings), "the strength is from 0 to 1");
}

#[test]
fn the_histogram_counts_every_colour_of_a_clip() -> Outcome {
    let (format, mut random) = (formats()[1][0], fastrand::Rng::with_seed(5));
    let mut colour = |_, _| polar(100.0 * random.f64(), 90.0 * random.f64());
    let frames: Vec<Frame<u16>> = (0..3).map(|_| draw(format, |_, _| 0.5, &mut colour)).collect();
    let (mut histogram, mut wanted) =
        (ChromaHistogram::default(), Array2::<usize>::zeros((256, 256)));
    for colour in frames.iter().flat_map(colours) {
        wanted[((colour.re + 128.0) as usize, (colour.im + 128.0) as usize)] += 1;
    }
    (&mut histogram).apply(frames)?;
    assert!(histogram.counts().to_ndarray()? == wanted && wanted.slice(s![..128, ..]).sum() == 0);
    Ok(())
}
