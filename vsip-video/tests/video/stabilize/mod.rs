//! Shake goes, and pans and the picture stay.

mod overlays;
mod scene;
mod steady;
mod subjects;

use vsip::prelude::*;
use vsip_video::{Chroma, Filter, Frame, Scan, Siting, Stabilizer, Steadiness};

use crate::{Outcome, alone, assert_refused};
use scene::*;

#[test]
fn shake_goes_and_every_plane_shows_the_scene_to_its_edges() -> Outcome {
    let (mut with_alpha, mut anamorphic) =
        (deep(Chroma::Yuv444, Siting::Left), deep(Chroma::Yuv422, Siting::Left));
    (with_alpha.has_alpha, anamorphic.aspect) = (true, (4, 3));
    let sitings =
        [Siting::Centre, Siting::Left, Siting::TopLeft].map(|siting| deep(Chroma::Yuv420, siting));
    for format in
        sitings.into_iter().chain([with_alpha, anamorphic, deep(Chroma::Yuv411, Siting::Left)])
    {
        let frames: Vec<_> =
            shaky(Point::ZERO).take(FRAMES).map(|pose| shoot(format, pose, scene)).collect();
        let steady = stabilized(&frames)?;
        assert!(jitter(&frames) > 10.0 && jitter(&steady) < 0.25, "{format}: {}", jitter(&steady));
        for frame in steady.iter().step_by(7) {
            let ideal = shoot(format, pose_of(frame), scene);
            let luma_errors = frame.luma().cast::<f64>() - ideal.luma().cast::<f64>();
            // An error of a tenth of a sample would give 300.
            let luma_error = root_mean_square(luma_errors.to_vec()?.into_iter());
            let chroma_error =
                root_mean_square((sights(frame) - sights(&ideal)).iter().map(|error| error.norm()));
            assert!(
                luma_error < 300.0 && chroma_error < 0.1,
                "{format}: {luma_error}, {chroma_error}"
            );
            assert!(frame.alpha().is_none_or(|alpha| alpha == frame.luma()));
        }
    }
    Ok(())
}

#[test]
fn a_pan_is_followed() -> Outcome {
    let (format, pan) = (usual(), Point::new(5.0, -2.0));
    let steady = stabilized(
        &shaky(pan).take(80).map(|pose| shoot(format, pose, scene)).collect::<Vec<_>>(),
    )?;
    assert!(jitter(&steady) < 0.25, "{}", jitter(&steady));
    for (number, frame) in steady.iter().enumerate() {
        assert!(
            (pose_of(frame).1 - pan * number as f64).norm() < 4.0,
            "{number}: {:?}",
            pose_of(frame)
        );
    }
    Ok(())
}

#[test]
fn a_pan_neither_starts_early_nor_overshoots() -> Outcome {
    let (start, end) = (35, 65);
    let sudden: fn(f64) -> f64 = |share| share;
    for course in [sudden, |share| share * share * (3.0 - 2.0 * share)] {
        let meant =
            |number: usize| 210.0 * course((number.clamp(start, end) - start) as f64 / 30.0);
        let frame = |(number, (factor, shift)): (usize, Pose)| {
            shoot(usual(), (factor, shift / 2.0 + meant(number)), scene)
        };
        let steady =
            stabilized(&shaky(Point::ZERO).take(100).enumerate().map(frame).collect::<Vec<_>>())?;
        for (number, frame) in steady.iter().enumerate() {
            // The shake is 3 either way, and the pan moves 7 a frame. Smoothing it linearly would be off by 30.
            let is_at_rest = number + 3 < start || number > end + 3;
            let error = (pose_of(frame).1.re - meant(number)).abs();
            assert!(error < if is_at_rest { 2.0 } else { 5.0 }, "frame {number}: {error}");
        }
    }
    Ok(())
}

#[test]
fn a_slow_pan_does_not_creep_before_its_start() -> Outcome {
    let (start, mut creeps) = (35, Vec::new());
    for (speed, skipped) in [(1.0, 0), (1.5, 100), (2.0, 200), (3.0, 300)] {
        let frame = |(number, (_, shift)): (usize, Pose)| {
            let meant = speed * number.saturating_sub(start) as f64;
            shoot(usual(), (Complex::ONE, shift / 2.0 + meant), scene)
        };
        let poses = shaky(Point::ZERO).skip(skipped).take(66);
        let steady = stabilized(&poses.enumerate().map(frame).collect::<Vec<_>>())?;
        creeps.push((pose_of(&steady[start]).1 - pose_of(&steady[start - 15]).1).re);
    }
    // The shake is 3 either way.
    assert!(creeps.iter().sum::<f64>() / 4.0 < 1.2, "{creeps:?}");
    Ok(())
}

#[test]
fn a_whip_pan_neither_starts_early_nor_ends_late() -> Outcome {
    for length in [3, 10] {
        let meant = |number: usize| 30.0 * (number.clamp(35, 35 + length) - 35) as f64;
        let frame = |(number, (_, shift)): (usize, Pose)| {
            shoot(usual(), (Complex::ONE, shift / 6.0 + meant(number)), scene)
        };
        let steady =
            stabilized(&shaky(Point::ZERO).take(60).enumerate().map(frame).collect::<Vec<_>>())?;
        for (number, frame) in steady.iter().enumerate() {
            // The shake is 1 either way, and a tenth of a frame of the pan is 3.
            let error = pose_of(frame).1.re - meant(number);
            assert!(error.abs() < 3.0, "frame {number}, by a pan of {length} frames: {error}");
        }
    }
    Ok(())
}

/// Shaken frames, of which the odd ones show another scene. Gives the even results, each less what it should be.
fn errors_between(odd: impl Fn(Point) -> f64) -> vsip::Result<Vec<Matrix<f64>>> {
    let frame = |(number, pose)| {
        if number % 2 == 0 { shoot(usual(), pose, scene) } else { shoot(usual(), pose, &odd) }
    };
    let steady =
        stabilized(&shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect::<Vec<_>>())?;
    let error = |frame: &Frame<u16>| {
        frame.luma().cast::<f64>() - shoot(usual(), pose_of(frame), scene).luma().cast::<f64>()
    };
    Ok(steady.iter().step_by(2).map(error).collect())
}

#[test]
fn a_fill_that_does_not_match_is_not_used() -> Outcome {
    // The scene lies within 20000 of itself, and this is 25000 above any of it.
    let white_sides = |point: Point| if point.re.abs() > 72.0 { 65000.0 } else { scene(point) };
    for error in errors_between(white_sides)? {
        assert!(error.max().get()? < 20000.0, "{}", error.max());
    }
    Ok(())
}

#[test]
fn a_fill_is_matched_in_brightness() -> Outcome {
    for error in errors_between(|point| scene(point) + 2500.0)? {
        let sides = [error.column(0), error.column(usual().width - 1)].map(|side| side.mean());
        assert!(sides[0].get()?.abs() < 600.0 && sides[1].get()?.abs() < 600.0, "{sides:?}");
    }
    Ok(())
}

#[test]
fn a_bold_object_in_front_is_not_followed() -> Outcome {
    let format = usual();
    let frame = |(number, pose): (usize, Pose)| {
        let middle = 45.0 * (number as f64 / 8.0).sin();
        shoot(format, pose, |point| match point - middle {
            near if near.re.abs() < 46.0 && near.im.abs() < 42.0 => 65000.0 * texture(near + 900.0),
            _ => scene(point),
        })
    };
    let steady =
        stabilized(&shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect::<Vec<_>>())?;
    assert!(jitter(&steady) < 0.35, "{}", jitter(&steady));
    assert!(steady.iter().all(|frame| pose_of(frame).1.norm() < 4.0));
    Ok(())
}

#[test]
fn nothing_crosses_a_cut_or_a_flat_frame() -> Outcome {
    let (format, elsewhere) = (usual(), Point::new(300.0, 300.0));
    let shot = |place: Point| -> Vec<_> {
        shaky(Point::ZERO)
            .take(20)
            .map(|(factor, shift)| shoot(format, (factor, shift + place), scene))
            .collect()
    };
    let flat = vec![shoot(format, (Complex::ONE, Point::ZERO), |_| 4096.0); 2];
    let shots = [shot(Point::ZERO), shot(elsewhere), flat, shot(elsewhere)];
    let apart =
        shots.iter().map(|shot| stabilized(shot)).collect::<vsip::Result<Vec<_>>>()?.concat();
    for (number, (joined, apart)) in stabilized(&shots.concat())?.iter().zip(&apart).enumerate() {
        // Where a frame lies in the ring buffer moves the last bits of its positions.
        let difference = joined.samples()?.abs_diff(apart.samples()?).max().get()?;
        assert!(difference < 8, "frame {number}: {difference}");
    }
    assert_unchanged("a flat shot", &shots[2])
}

#[test]
fn the_picture_does_not_jump_where_the_track_is_lost() -> Outcome {
    let frame = |number: usize| {
        // The camera is furthest out in the frames beside the one that matches nothing.
        let sway = Point::new(9.0 * (0.9 * (number as f64 - 25.0)).cos(), 0.0);
        let elsewhere = if number == 25 { 500.0 } else { 0.0 };
        shoot(usual(), (Complex::ONE, sway), |point| scene(point + elsewhere))
    };
    let frames: Vec<_> = (0..50).map(frame).collect();
    let longest_step = |frames: &[Frame<u16>]| {
        let steps = frames.windows(2).map(|pair| pose_of(&pair[1]).1 - pose_of(&pair[0]).1);
        steps.map(Point::norm).fold(0.0, f64::max)
    };
    let steady = stabilized(&frames)?;
    assert!(longest_step(&steady) <= longest_step(&frames), "{}", longest_step(&steady));
    assert!(longest_step(&steady[..15]) < 1.0, "{}", longest_step(&steady[..15]));
    Ok(())
}

#[test]
fn tiny_and_short_clips_keep_their_frames() -> Outcome {
    for (width, height) in [(1, 1), (2, 40), (35, 3), (17, 19), (700, 1)] {
        let mut format = usual();
        (format.width, format.height) = (width, height);
        let frames: Vec<_> =
            shaky(Point::ZERO).take(5).map(|pose| shoot(format, pose, scene)).collect();
        assert_unchanged("a lone frame", &frames[..1])?;
        stabilized(&frames)?.iter().try_for_each(Frame::eval)?;
        let mut settings = Steadiness::default();
        settings.crop = 0.01;
        let flat = shoot(format, (Complex::ZERO, Point::ZERO), |_| 777.0);
        let zoomed = Stabilizer::new(format, settings)?.apply([flat.clone()])?;
        assert!(zoomed[0].samples()? == flat.samples()?, "{format}");
    }
    assert!(
        Stabilizer::<u16>::new(deep(Chroma::Mono, Siting::Left), Steadiness::default())?
            .apply([])?
            .is_empty()
    );
    Ok(())
}

#[test]
fn a_crop_zooms_in() -> Outcome {
    let (format, mut settings) = (usual(), Steadiness::default());
    settings.crop = 0.2;
    let zoomed = Stabilizer::new(format, settings)?.apply([shoot(
        format,
        (Complex::ONE, Point::ZERO),
        scene,
    )])?;
    let (factor, shift) = pose_of(&zoomed[0]);
    assert!((factor - 0.8).norm() < 1e-3 && shift.norm() < 0.05, "{factor} {shift}");
    Ok(())
}

#[test]
fn the_delay_and_the_memory_are_bounded() -> Outcome {
    alone(|device| {
        let (format, mut settings) = (usual(), Steadiness::default());
        settings.look_ahead = 5;
        let frames: Vec<_> =
            shaky(Point::ZERO).take(9).map(|pose| shoot(format, pose, scene)).collect();
        let (mut stabilizer, mut settled) = (Stabilizer::new(format, settings)?, device.stats());
        for number in 0..180 {
            let result = stabilizer.push(frames[number % 9].clone())?;
            assert_eq!(result.is_some(), number >= 7);
            settled = if number == 60 { device.stats() } else { settled };
        }
        let last = device.stats();
        // A GPU's time is mostly that of building and launching these.
        let (launches, transfers) =
            (last.launches - settled.launches, last.transfers - settled.transfers);
        assert!(launches <= 36 * 119 && transfers <= 4 * 119, "{launches} and {transfers}");
        assert_eq!(
            (last.peak_bytes, last.plans, last.compiles),
            (settled.peak_bytes, settled.plans, settled.compiles)
        );
        Ok(())
    })
}

#[test]
fn what_it_cannot_treat_is_refused() -> Outcome {
    let (mut format, mut settings) = (usual(), Steadiness::default());
    assert_refused(Stabilizer::<u8>::new(format, settings), "are u16, not u8");
    let other = shoot(deep(Chroma::Yuv444, Siting::Left), (Complex::ONE, Point::ZERO), scene);
    assert_refused(Stabilizer::new(format, settings)?.push(other), "4:4:4 does not belong");
    settings.crop = f64::NAN;
    assert_refused(Stabilizer::<u16>::new(format, settings), "the crop is from 0 to 50%");
    settings.look_ahead = 0;
    assert_refused(Stabilizer::<u16>::new(format, settings), "look-ahead is from 1 to 120");
    format.scan = Scan::TopFirst;
    assert_refused(Stabilizer::<u16>::new(format, settings), "interlaced");
    Ok(())
}
