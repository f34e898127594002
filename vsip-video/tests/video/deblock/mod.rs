//! The deblocker, against a toy codec and a plain form of its filter.

mod plain;

use std::f64::consts::PI;

use vsip::ndarray::Array2;
use vsip::prelude::*;
use vsip_video::{Chroma, Component, Damage, Deblocker, Deblocking, Filter, Format, Frame, Scan};

use self::plain::{blended, cosines, fitted, shrunk, within};
use crate::drawing::{formats, luma, samples};
use crate::{Outcome, alone, assert_refused};

/// In 8-bit levels, unless it was read from a frame.
type Plane = Array2<f64>;

/// Waves of many lengths, with a bright disc on them.
fn scene(height: usize, width: usize) -> Plane {
    let mut random = fastrand::Rng::with_seed(3);
    let waves =
        [(); 24].map(|()| [0.03 * 1.4_f64.powf(10.0 * random.f64()), random.f64(), random.f64()]);
    Plane::from_shape_fn((height, width), |(y, x)| {
        let (y, x) = (y as f64, x as f64);
        let wave = |&[rate, angle, phase]: &[f64; 3]| {
            let place = y * (PI * angle).cos() + x * (PI * angle).sin();
            1.6 / rate.sqrt() * (rate * place + 2.0 * PI * phase).sin()
        };
        let disc = if (y - 29.0).hypot(x - 37.0) < 18.0 { 80.0 } else { 0.0 };
        (100.0 + disc + waves.iter().map(wave).sum::<f64>()).round()
    })
}

/// What an intra codec makes of whole blocks: each coefficient but the mean goes to a multiple of `step`.
fn coded(plane: &Plane, step: f64) -> Plane {
    let (mut result, cosines) = (plane.clone(), cosines());
    for mut block in result.exact_chunks_mut((8, 8)) {
        let coefficients = cosines.dot(&block).dot(&cosines.t());
        let mut rounded = coefficients.mapv(|c| (c / step).round() * step);
        rounded[(0, 0)] = coefficients[(0, 0)];
        block
            .assign(&cosines.t().dot(&rounded).dot(&cosines).mapv(|x| x.round().clamp(0.0, 255.0)));
    }
    result
}

/// The sizes of its planes, in a file's order.
fn shapes(format: Format) -> Vec<(usize, usize)> {
    let (full, chroma) = ((format.height, format.width), format.chroma_shape());
    [Some(full), chroma, chroma, format.has_alpha.then_some(full)].into_iter().flatten().collect()
}

/// Each plane is its own part of `picture`, and the luma starts at the origin.
fn frame<T: Component>(format: Format, picture: &Plane) -> Frame<T> {
    let (scale, mut all) = (f64::from(1 << (format.depth - 8)), Vec::new());
    for (k, (height, width)) in shapes(format).into_iter().enumerate() {
        let level = |&x: &f64| scale * if k % 2 == 0 { x } else { 255.0 - x };
        all.extend(picture.slice(s![..height, ..width]).iter().map(level));
    }
    Frame::from_samples(format, Vector::from(all).cast::<T>().evaluated().unwrap()).unwrap()
}

fn grey(picture: &Plane) -> Frame<u8> {
    frame(Format::new(picture.ncols(), picture.nrows(), Chroma::Mono), picture)
}

fn planes<T: Component>(frame: &Frame<T>) -> Vec<Plane> {
    let mut all = samples(frame).into_iter().map(f64::from);
    let plane = |shape| Plane::from_shape_simple_fn(shape, || all.next().unwrap());
    shapes(frame.format()).into_iter().map(plane).collect()
}

fn settings(strength: f32, step: Option<f32>) -> Deblocking {
    let mut settings = Deblocking::default();
    (settings.strength, settings.step) = (strength, step);
    settings
}

/// Each frame's result, and what was found in it.
fn run<T: Component>(clip: &[Frame<T>], settings: Deblocking) -> Vec<(Frame<T>, Damage)> {
    let (mut deblocker, mut results) =
        (Deblocker::new(clip[0].format(), settings).unwrap(), vec![]);
    for frame in clip {
        let result = deblocker.push(frame.clone()).unwrap();
        results.extend(result.zip(deblocker.damage()));
    }
    while let Some(result) = deblocker.flush().unwrap() {
        results.push((result, deblocker.damage().unwrap()));
    }
    assert_eq!(results.len(), clip.len());
    results
}

/// What is found in each, with no time spent on filtering.
fn damages(pictures: &[&Plane]) -> Vec<Damage> {
    let clip: Vec<_> = pictures.iter().copied().map(grey).collect();
    run(&clip, settings(0.0, None)).into_iter().map(|(_, damage)| damage).collect()
}

fn power(plane: &Plane) -> f64 {
    plane.pow2().mean().unwrap()
}

/// Holds the middle one of `count` equal frames to the reference. Their blocks start at `grid`.
fn check<T: Component>(mut format: Format, grid: (usize, usize), count: usize) {
    format.scan = Scan::Progressive;
    let picture = coded(&scene(format.height + 16, format.width + 16), 40.0);
    let source = frame::<T>(format, &picture.slice(s![8 - grid.0.., 8 - grid.1..]).to_owned());
    let (result, _) =
        run(&vec![source.clone(); count], settings(1.5, Some(20.0))).remove(count / 2);

    let threshold = 1.5 * 2.1 * 20.0_f64.powf(0.62) * f64::from(1 << (format.depth - 8));
    let (down, across) = format.chroma.steps();
    let (chroma, chroma_grid) = (0.7 * threshold, (grid.0.div_ceil(down), grid.1.div_ceil(across)));
    // Tiny frames are not judged. The others were coded alone, so both of their deficits are full.
    let deficit = f64::from(format.width >= 32);
    let fitted = fitted([(20.0_f64 / 8.0).log2() / 4.0, deficit, deficit]);
    for (k, (before, after)) in planes(&source).iter().zip(planes(&result)).enumerate() {
        let expected = match k {
            0 => {
                let own = |number: usize| within(before / threshold, grid, number, &fitted);
                blended(&(0..count).map(own).collect::<Vec<_>>(), count / 2) * threshold
            }
            1 | 2 if grid == (0, 0) => within(before / chroma, grid, 0, &fitted) * chroma,
            1 | 2 => shrunk(&(before / chroma), chroma_grid, 0, &fitted) * chroma,
            _ => before.clone(),
        };
        let errors = (after - expected.clamp(0.0, format.peak().into())).abs();
        let worst = errors.into_iter().fold(0.0, f64::max);
        // Half a level is the rounding, and the rest is single precision.
        assert!(worst <= 0.5 + 2e-6 * f64::from(format.peak()), "{format}, plane {k}: {worst}");
    }
}

#[test]
fn formats_of_8_bits_match_the_plain_filter() {
    for (format, grid) in formats()[0].iter().zip([(6, 2), (0, 0), (1, 4), (7, 6), (3, 5)]) {
        check::<u8>(*format, grid, 1);
    }
}

#[test]
fn deep_formats_match_the_plain_filter() {
    for format in &formats()[1][..2] {
        check::<u16>(*format, (4, 2), 1);
    }
}

#[test]
fn tiny_frames_match_the_plain_filter() {
    for (width, height) in [(1, 1), (9, 2), (3, 31)] {
        check::<u8>(Format::new(width, height, Chroma::Yuv420), (0, 0), 1);
    }
}

#[test]
fn a_still_scene_matches_the_plain_filter() {
    check::<u8>(Format::new(72, 64, Chroma::Yuv420), (2, 4), 5);
}

/// The clean and the coded frames of a scene that moves by `speed`, down and across, in each.
fn moving(speed: (usize, usize), count: usize) -> (Vec<Plane>, Vec<Frame<u8>>) {
    let whole = scene(128 + count * speed.0, 192 + count * speed.1);
    let view =
        |k: usize| whole.slice(s![k * speed.0.., k * speed.1..]).slice(s![..128, ..192]).to_owned();
    (0..count).map(|k| (view(k), grey(&coded(&view(k), 32.0)))).unzip()
}

#[test]
fn a_moving_scene_gains_from_its_neighbours() {
    for speed in [(1, 2), (0, 5), (13, 27)] {
        let (clean, clip) = moving(speed, 3);
        let error = |frame: &Frame<u8>| power(&(luma(frame) - &clean[1]));
        let [alone, among] = [&clip[1..2], &clip].map(|clip| run(clip, Deblocking::default()));
        let gain = 10.0 * (error(&alone[0].0) / error(&among[1].0)).log10();
        assert!(gain > 0.3, "{speed:?}: {gain}");
    }
}

#[test]
fn a_still_scene_gains_from_its_repeats_and_does_not_flicker() {
    let clean = scene(96, 128);
    let clip = vec![grey(&coded(&clean, 32.0)); 16];
    let [alone, among] = [&clip[..1], &clip].map(|clip| run(clip, Deblocking::default()));
    let [alone, before, last] = [&alone[0], &among[13], &among[14]].map(|(frame, _)| luma(frame));
    let gain = 10.0 * (power(&(alone - &clean)) / power(&(&last - &clean))).log10();
    let flicker = power(&(last - before)).sqrt();
    assert!(gain > 0.05 && flicker < 0.3, "{gain} dB, and {flicker} levels");
}

#[test]
fn another_scene_leaves_no_ghost_across_a_cut() {
    let own = grey(&coded(&scene(96, 128), 32.0));
    let stripes =
        Plane::from_shape_fn((96, 128), |(y, x)| (40 + (y + 2 * x) / 11 % 2 * 150) as f64);
    let other = grey(&coded(&stripes, 32.0));
    let alone = luma(&run(std::slice::from_ref(&own), settings(1.0, Some(32.0)))[0].0);
    // The fourth frame has the same shifts as the first.
    let mut clip = vec![other; 5];
    clip[3] = own;
    let between = luma(&run(&clip, settings(1.0, Some(32.0)))[3].0);
    let ghost = between - alone;
    assert!(power(&ghost) < 0.1 && ghost.iter().all(|level| level.abs() <= 3.0), "{ghost}");
}

#[test]
fn a_frame_of_several_tiles_has_no_seams() -> Outcome {
    // Away from its borders, a picture that repeats has a result that repeats, wherever tiles are cut.
    let repeats = if Device::try_default()?.is_cpu() { 21 } else { 60 };
    let (period, side) = (Matrix::from(&coded(&scene(40, 40), 24.0)).cast::<u8>(), 40 * repeats);
    let planes = period.insert_axis(Axis(1)).broadcast((3, repeats, 40, repeats, 40));
    let format = Format::new(side, side, Chroma::Yuv444);
    let source = Frame::from_samples(format, planes.flatten())?;
    let (result, _) = run(std::slice::from_ref(&source), Deblocking::default()).remove(0);
    let [before, after] =
        [source, result].map(|frame| frame.samples().unwrap().reshape((3, side, side)));
    let part = |first: usize| after.slice(s![.., first..first + side - 120, 40..side - 80]);
    assert_eq!(part(40).ne(part(80)).count().get()?, 0);
    assert_eq!(part(40).ne(after.slice(s![.., 40..side - 80, 80..side - 40])).count().get()?, 0);
    assert!(before.ne(after).count().get()? > side * side);
    Ok(())
}

#[test]
fn the_grid_and_the_step_are_found_after_any_crop() {
    let clean = scene(128, 160);
    for (k, step) in [8.0, 11.0, 14.0, 16.0, 20.0, 24.0, 32.0, 40.0].into_iter().enumerate() {
        let (top, left) = (k, (3 * k + 1) % 8);
        let cropped = coded(&clean, step).slice(s![top..top + 119, left..left + 150]).to_owned();
        let damage = damages(&[&cropped])[0];
        assert_eq!(damage.grid, ((8 - top) % 8, (8 - left) % 8));
        // This codec's dead zone is half of its step, and that of MPEG-2 is 0.85 of it.
        assert!(
            (0.75..1.33).contains(&(0.85 * f64::from(damage.step) / (0.5 * step))),
            "{step}: {damage:?}"
        );
    }
}

#[test]
fn straight_edges_on_the_grid_are_no_damage_and_hide_none() {
    let smooth = Plane::from_shape_fn((192, 256), |(y, x)| {
        (130.0 + 50.0 * (y as f64 / 19.0).sin() * (x as f64 / 23.0).cos()).round()
    });
    type Paint = fn(usize, usize, f64) -> f64;
    let paints: [(&str, Paint); 7] = [
        ("a letterbox", |y, _, level| if (24..168).contains(&y) { level } else { 16.0 }),
        ("a pillarbox", |_, x, level| if (40..216).contains(&x) { level } else { 16.0 }),
        ("a white frame", |y, x, level| match (y, x) {
            (16..176, 32..224) => level,
            _ => 235.0,
        }),
        ("a caption's box", |y, x, level| match (y, x) {
            (144..168, 40..216) => 16.0,
            _ => level,
        }),
        ("a translucent box", |y, x, level| match (y, x) {
            (144..168, 40..216) => (0.7 * level).round(),
            _ => level,
        }),
        ("a window", |y, x, level| match (y, x) {
            (24..96, 136..240) => 310.0 - level,
            _ => level,
        }),
        ("a box off the origin's grid", |y, x, level| match (y, x) {
            (130..162, 42..218) => 16.0,
            _ => level,
        }),
    ];
    let plain_step = damages(&[&coded(&scene(192, 256), 24.0)])[0].step;
    for (name, paint) in paints {
        let painted = |picture: &Plane| {
            Plane::from_shape_fn(picture.dim(), |(y, x)| paint(y, x, picture[(y, x)]).min(255.0))
        };
        assert_eq!(damages(&[&painted(&smooth)])[0].step, 0.0, "{name}");
        let step = damages(&[&coded(&painted(&scene(192, 256)), 24.0)])[0].step;
        assert!((0.75..1.33).contains(&(step / plain_step)), "{name}: {step} {plain_step}");
    }
}

#[test]
fn a_bar_that_was_coded_exactly_is_not_blurred() {
    // The rows and the columns of the picture between the bars, and the crop of the coded frame.
    for (rows, columns, crop) in [(16..112, 0..160, 0), (0..128, 8..152, 0), (24..104, 32..128, 3)]
    {
        let mut clean = Plane::from_elem((128, 160), 16.0);
        let picture = s![rows.clone(), columns.clone()];
        clean.slice_mut(picture).assign(&scene(128, 160).slice(picture));
        let damaged = coded(&clean, 64.0);
        let [clean, damaged] = [clean, damaged].map(|it| it.slice(s![crop.., crop..]).to_owned());
        let format = Format::new(160 - crop, 128 - crop, Chroma::Yuv444);
        let [clean, damaged] = [clean, damaged].map(|it| frame::<u8>(format, &it));
        let result = run(std::slice::from_ref(&damaged), Deblocking::default()).remove(0).0;
        for ((clean, before), after) in
            planes(&clean).iter().zip(planes(&damaged)).zip(planes(&result))
        {
            let [before, after] = [before, after].map(|plane| plane - clean);
            assert!(power(&after) < power(&before), "{rows:?}, {columns:?}");
            for ((y, x), error) in after.indexed_iter() {
                let is_bar = !rows.contains(&(y + crop)) || !columns.contains(&(x + crop));
                // The picture is some 80 levels from the bars.
                assert!(
                    !is_bar || error.abs() <= 3.0,
                    "{rows:?}, {columns:?}: {error} at {y}, {x}"
                );
            }
        }
    }
}

#[test]
fn deep_samples_show_the_same_damage() {
    let (picture, mut format) =
        (coded(&scene(96, 128), 20.0), Format::new(128, 96, Chroma::Yuv422));
    format.depth = 12;
    let (_, damage) = run(&[frame::<u16>(format, &picture)], settings(0.0, None)).remove(0);
    assert_eq!(damage, damages(&[&picture])[0]);
}

#[test]
fn frames_that_are_predicted_from_a_damaged_one_inherit_its_damage() {
    // As in a pan with no residuals, the first frame's blocks move off the grid.
    let first = coded(&scene(128, 192), 32.0);
    let views: Vec<_> =
        (0..12).map(|k| first.slice(s![k..k + 96, 3 * k..3 * k + 128]).to_owned()).collect();
    let found = damages(&views.iter().collect::<Vec<_>>());
    assert!(found[0].step > 16.0, "{found:?}");
    assert!(found.iter().all(|damage| damage.step > 0.7 * found[0].step), "{found:?}");
}

#[test]
fn damage_ends_at_a_cut_to_clean_footage() {
    let damaged = coded(&scene(104, 136), 24.0).slice(s![3..99, 6..134]).to_owned();
    let mut random = fastrand::Rng::with_seed(1);
    let clean = scene(96, 128).mapv(|level| level + f64::from(random.u8(..12)));
    let found = damages(&[&clean, &damaged, &damaged, &clean]);
    assert!(
        found[1..3].iter().all(|damage| damage.grid == (5, 2) && damage.step > 8.0),
        "{found:?}"
    );
    assert_eq!([found[0], found[3]], [Damage::default(); 2]);
}

#[test]
fn one_clip_leaves_nothing_to_the_next() -> Outcome {
    let clean = scene(64, 64);
    let mut deblocker = Deblocker::new(grey(&clean).format(), settings(0.0, None))?;
    for (picture, is_damaged) in [(&coded(&clean, 24.0), true), (&clean, false)] {
        (&mut deblocker).apply([grey(picture)])?;
        assert_eq!(deblocker.damage().unwrap().step > 0.0, is_damaged);
    }
    Ok(())
}

#[test]
fn the_picture_comes_nearer_to_the_clean_one_and_its_blocks_go() {
    let clean = scene(96, 128);
    let damaged = coded(&clean, 32.0);
    let result = luma(&run(&[grey(&damaged)], Deblocking::default())[0].0);
    let [before, after] = [damaged, result].map(|plane| plane - &clean);
    assert!(10.0 * (power(&before) / power(&after)).log10() > 1.0);
    let seams =
        |errors: &Plane| power(&(&errors.slice(s![.., 8..;8]) - &errors.slice(s![.., 7..127;8])));
    assert!(seams(&after) < 0.4 * seams(&before));
}

#[test]
fn mosquito_noise_goes_and_the_edge_stays() {
    let distance = |(y, x): (usize, usize)| (y as f64 - 30.0).hypot(x as f64 - 33.0) - 21.0;
    let clean = Plane::from_shape_fn((64, 64), |at| if distance(at) < 0.0 { 200.0 } else { 50.0 });
    let damaged = coded(&clean, 32.0);
    let result = luma(&run(&[grey(&damaged)], settings(1.0, Some(32.0)))[0].0);
    let error = |plane: &Plane, is_at_edge: bool| {
        let part = plane.indexed_iter().filter(|(at, _)| (distance(*at).abs() < 1.5) == is_at_edge);
        part.map(|(at, level)| (level - clean[at]).powi(2)).sum::<f64>()
    };
    assert!(error(&result, false) < 0.5 * error(&damaged, false));
    assert!(error(&result, true) < error(&damaged, true));
}

#[test]
fn clean_flat_and_small_frames_and_a_strength_of_zero_change_nothing() {
    let (clean, mut random) = (scene(96, 128), fastrand::Rng::with_seed(1));
    let noise = Plane::from_shape_simple_fn((96, 128), || random.u8(100..110).into());
    let mut boxed = clean.clone();
    boxed.slice_mut(s![..16, ..]).fill(16.0);
    boxed.slice_mut(s![.., ..16]).fill(16.0);
    for (picture, settings) in [
        (clean.clone(), settings(4.0, None)),
        (noise, settings(4.0, None)),
        (boxed, Deblocking::default()),
        (coded(&scene(31, 128), 32.0), Deblocking::default()),
        (coded(&clean, 32.0), settings(0.0, None)),
        (coded(&clean, 32.0), settings(0.0, Some(255.0))),
    ] {
        let source = frame::<u8>(Format::new(128, picture.nrows(), Chroma::Yuv420), &picture);
        assert!(
            samples(&run(std::slice::from_ref(&source), settings)[0].0) == samples(&source),
            "{settings:?}"
        );
    }
    let flats = [0.0, 1.0, 255.0].map(|level| grey(&Plane::from_elem((32, 32), level)));
    for (flat, (result, _)) in flats.iter().zip(run(&flats, settings(4.0, Some(255.0)))) {
        assert_eq!(samples(&result), samples(flat));
    }
}

#[test]
fn the_map_has_block_edges_in_green_and_those_of_the_scene_in_red() -> Outcome {
    // Stairs on a grid at (5, 2), with a cliff on the grid at column 34, and one off it at row 40.
    let picture = Plane::from_shape_fn((64, 72), |(y, x)| {
        (20 + 4 * ((y + 3) / 8 + (x + 6) / 8) + 70 * (usize::from(x >= 34) + usize::from(y >= 40)))
            as f64
    });
    let mut deblocker = Deblocker::new(grey(&picture).format(), settings(1.0, Some(16.0)))?;
    assert!(deblocker.map()?.is_none());
    (&mut deblocker).apply([grey(&picture)])?;
    let map = deblocker.map()?.unwrap();
    assert_eq!(map.format(), deblocker.map_format());
    let [_, cb, cr] = &planes(&map)[..] else { panic!("it has three planes") };
    for ((y, x), &cr) in cr.indexed_iter() {
        let (is_red, is_green) = (cr > 200.0, cr < 60.0 && cb[(y, x)] < 60.0);
        let is_on_grid = y % 8 == 5 || x % 8 == 2;
        assert_eq!(is_red, x == 34 || y == 40, "{y}, {x}");
        assert!(is_on_grid || !is_green, "{y}, {x}");
        if x.abs_diff(34) > 8 && y.abs_diff(40) > 8 && x.min(y) > 8 {
            assert_eq!(is_green, is_on_grid, "{y}, {x}");
        }
    }
    Ok(())
}

#[test]
fn a_long_clip_plans_nothing_more_and_its_memory_is_flat() -> Outcome {
    alone(|device| {
        let source = grey(&coded(&scene(48, 64), 24.0));
        let mut deblocker = Deblocker::new(source.format(), Deblocking::default())?;
        let mut run = |count: usize| -> vsip::Result<vsip::Stats> {
            for _ in 0..count {
                deblocker.push(source.clone())?.as_ref().map(Frame::eval).transpose()?;
            }
            Ok(device.stats())
        };
        let (early, late) = (run(10)?, run(30)?);
        assert_eq!((late.plans, late.bytes_in_use), (early.plans, early.bytes_in_use));
        Ok(())
    })
}

#[test]
fn bad_settings_and_frames_are_refused() -> Outcome {
    let mut format = Format::new(64, 48, Chroma::Mono);
    for strength in [-0.1, 4.1, f32::NAN] {
        assert_refused(Deblocker::<u8>::new(format, settings(strength, None)), "from 0 to 4");
    }
    for step in [0.0, 256.0, f32::NAN] {
        assert_refused(Deblocker::<u8>::new(format, settings(1.0, Some(step))), "from 1 to 255");
    }
    assert_refused(Deblocker::<u16>::new(format, Deblocking::default()), "are u8, not u16");
    let mut deblocker = Deblocker::new(format, Deblocking::default())?;
    assert_refused(deblocker.push(grey(&scene(8, 8))), "does not belong");
    format.scan = Scan::TopFirst;
    assert_refused(Deblocker::<u8>::new(format, Deblocking::default()), "interlaced");
    Ok(())
}

#[test]
#[ignore = "needs NVRTC"]
fn its_kernels_compile_and_shifts_share_them() -> Outcome {
    let device = vsip::conformance::compile_only_device(90)?;
    let format = Format::new(1920, 1080, Chroma::Yuv420);
    device.scope(|| {
        let source = Frame::from_samples(format, Vector::from(vec![0_u8; format.sample_count()]))?;
        Deblocker::new(format, settings(1.0, Some(24.0)))?.apply(vec![source; 3])?[1].eval()
    })?;
    assert!((10..66).contains(&device.stats().compiles), "{:?}", device.stats());
    Ok(())
}

#[test]
#[ignore = "needs a GPU"]
fn the_gpu_agrees_with_the_cpu_within_a_level() -> Outcome {
    fn check<T: Component>(format: Format) -> Outcome {
        let clean = scene(format.height + 8, format.width + 8);
        let pictures = [(20.0, 0), (28.0, 3), (40.0, 6)]
            .map(|(step, crop)| coded(&clean, step).slice(s![crop.., crop..]).to_owned());
        let results = || {
            let clip = pictures.iter().cycle().take(6).map(|picture| frame::<T>(format, picture));
            run(&clip.collect::<Vec<_>>(), Deblocking::default())
        };
        for (gpu, cpu) in Device::cuda(0)?.scope(results).iter().zip(Device::cpu().scope(results)) {
            assert!(gpu.1 == cpu.1 && cpu.1.step > 8.0, "{format}: {:?}, {:?}", gpu.1, cpu.1);
            assert!(samples(&gpu.0).iter().zip(samples(&cpu.0)).all(|(a, b)| a.abs_diff(b) <= 1));
        }
        Ok(())
    }
    check::<u8>(Format::new(1280, 720, Chroma::Yuv420))?;
    check::<u16>(formats()[1][1])
}
