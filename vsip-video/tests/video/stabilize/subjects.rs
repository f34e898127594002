//! A subject that takes over the picture for a time, or that pulls the fit, adds no shake to the background.

use vsip::prelude::*;
use vsip_video::Frame;

use super::scene::*;
use crate::Outcome;

const LENGTH: usize = 80;
/// Jitter is compared over every run of this many frames.
const RUN: usize = 10;

/// A bold round subject before the scene, with the middle and the radius that `subject` gives for each time. The
/// camera shakes by what `shake` gives, times the usual.
fn filmed(shake: fn(f64) -> f64, subject: fn(f64) -> (Point, f64)) -> Vec<Frame<u16>> {
    let frame = |(number, (_, shift)): (usize, Pose)| {
        let ((middle, radius), shake) = (subject(number as f64), shake(number as f64));
        shoot(precise(), (Complex::ONE, shake * shift), |point| match (point - middle) / radius {
            near if near.norm() < 1.0 => 64000.0 * texture(70.0 * near + 900.0),
            _ => scene(point),
        })
    };
    shaky(Point::ZERO).take(LENGTH).enumerate().map(frame).collect()
}

/// No run of frames may be shakier, and the first, before the subject takes over, must be steadied.
fn assert_no_shakier(frames: &[Frame<u16>]) -> Outcome {
    assert_no_run_shakier(frames, 0.25)
}

/// The first run must be left with `first_share` of its jitter at most.
fn assert_no_run_shakier(frames: &[Frame<u16>], first_share: f64) -> Outcome {
    let steady = stabilized(frames)?;
    for (first, (before, after)) in frames.windows(RUN).zip(steady.windows(RUN)).enumerate() {
        let (before, after) = (jitter(before), jitter(after));
        let most = if first == 0 { first_share } else { 1.1 };
        assert!(after <= most * before, "from frame {first}: {before} became {after}");
    }
    Ok(())
}

fn wobble(time: f64) -> Point {
    Point::new(5.0 * (0.7 * time).sin(), 6.0 * (0.9 * time).cos())
}

/// It comes close from frame 30 to 50, and then leaves only the picture's corners.
fn lunge(time: f64) -> (Point, f64) {
    (wobble(time), 40.0 * 2.7_f64.powf((time - 30.0).clamp(0.0, 20.0) / 20.0))
}

#[test]
fn a_subject_that_lunges_at_the_lens_adds_no_shake() -> Outcome {
    assert_no_shakier(&filmed(|_| 0.2, lunge))
}

#[test]
fn a_subject_that_lunges_at_a_tripod_is_not_shake() -> Outcome {
    assert_unchanged("a lunge", &filmed(|_| 0.0, lunge))
}

#[test]
fn a_subject_that_passes_the_lens_adds_no_shake() -> Outcome {
    assert_no_shakier(&filmed(|_| 0.2, |time| (wobble(time) + 14.0 * (time - 42.0), 130.0)))
}

#[test]
fn a_sway_that_calms_as_a_subject_takes_over_leaves_no_jolt() -> Outcome {
    for rate in [0.5, 0.9] {
        let frame = |(number, (_, shift)): (usize, Pose)| {
            // From frame 27 the camera glides on at its greatest speed, which the correction has to lose.
            let (time, phase) = (number as f64, rate * (number as f64 - 27.0));
            let sway = Point::new(0.0, 3.0 * if phase < 0.0 { phase.sin() } else { phase });
            let middle = wobble(time) + 14.0 * (time - 42.0);
            shoot(precise(), (Complex::ONE, sway + 0.02 * shift), |point| match point - middle {
                near if near.norm() < 130.0 => 64000.0 * texture(near / 2.0 + 900.0),
                _ => scene(point),
            })
        };
        let frames: Vec<_> = shaky(Point::ZERO).take(46).enumerate().map(frame).collect();
        assert_no_run_shakier(&frames, 0.9)?;
    }
    Ok(())
}

/// A subject with a plain band in it, which sweeps past the lens and hides the scene from frame 40 to 70. It shows
/// another side from frame `turn`.
fn swept(shake: f64, turn: usize) -> Vec<Frame<u16>> {
    let frame = |(number, (_, shift)): (usize, Pose)| {
        let middle = 2.0 * wobble(number as f64) + 16.0 * (number as f64 - 55.0);
        let (place, band) = if number < turn { (900.0, 0.0) } else { (3000.0, 500.0) };
        shoot(usual(), (Complex::ONE, shake * shift), |point| match point - middle {
            near if near.re.abs() > 340.0 => scene(point),
            near if (near.im - band).abs() < 12.0 => 50000.0,
            near => 64000.0 * texture(near + place),
        })
    };
    shaky(Point::ZERO).take(95).enumerate().map(frame).collect()
}

#[test]
fn a_subject_that_hides_the_background_for_a_second_is_still_known() -> Outcome {
    assert_no_shakier(&swept(0.2, usize::MAX))
}

#[test]
fn the_picture_does_not_jump_where_the_track_breaks_behind_a_subject() -> Outcome {
    let frames = swept(1.0, 42);
    let step = |frames: &[Frame<u16>]| pose_of(&frames[42]).1 - pose_of(&frames[41]).1;
    let jump = step(&stabilized(&frames)?) - step(&frames);
    assert!(jump.norm() < 0.1, "{jump}");
    Ok(())
}

/// A subject that moves as `subject` gives, and leaves a strip of this `width` along the edge that lies this `way`.
fn beside_a_strip(
    way: Point,
    width: f64,
    shake: f64,
    subject: impl Fn(f64) -> Point,
) -> Vec<Frame<u16>> {
    beside_a_strip_of(scene, way, width, shake, subject)
}

fn beside_a_strip_of(
    wall: impl Fn(Point) -> f64,
    way: Point,
    width: f64,
    shake: f64,
    subject: impl Fn(f64) -> Point,
) -> Vec<Frame<u16>> {
    let mut format = usual();
    (format.width, format.height) = (320, 176);
    let reach = (160.0 * way.re + 88.0 * way.im).abs() - width;
    let frame = |(number, (_, shift)): (usize, Pose)| {
        let middle = subject(number as f64);
        shoot(format, (Complex::ONE, shake * shift), |point| match point - middle {
            near if (near * way.conj()).re < reach => 64000.0 * texture(near + 900.0),
            _ => wall(point),
        })
    };
    shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect()
}

#[test]
fn a_strip_along_any_edge_is_left_no_shakier() -> Outcome {
    for way in [Point::I, -Point::I, Point::ONE, -Point::ONE] {
        for shake in [0.0, 0.06] {
            let frames = beside_a_strip(way, 18.0, shake, |time| wobble(time) / 2.0);
            let (before, after) = (jitter(&frames), jitter(&stabilized(&frames)?));
            assert!(after <= 1.1 * before, "towards {way}, by {shake}: {before} became {after}");
        }
    }
    Ok(())
}

#[test]
fn a_strip_that_is_thinner_than_a_block_is_left_no_shakier() -> Outcome {
    for way in [Point::I, -Point::I, Point::ONE, -Point::ONE] {
        assert_no_run_shakier(&beside_a_strip(way, 8.0, 0.04, |time| wobble(time) / 3.0), 1.1)?;
    }
    Ok(())
}

#[test]
fn a_slight_sway_beside_a_faint_strip_is_not_shake() -> Outcome {
    // It spans two levels at 8 bits.
    let wall = |point: Point| 30000.0 + 500.0 * texture(point);
    let frames = beside_a_strip_of(wall, Point::ONE, 8.0, 0.0, |time| wobble(time) / 8.0);
    assert_unchanged("a faint strip", &frames)
}

#[test]
fn a_subject_that_sways_about_as_much_as_the_camera_shakes_adds_no_shake() -> Outcome {
    assert_no_run_shakier(
        &beside_a_strip(Point::I, 8.0, 0.2, |time| wobble(time) * time / 60.0),
        1.1,
    )
}

#[test]
fn a_far_strip_above_sliding_ground_is_steadied() -> Outcome {
    let frames = beside_a_strip(-Point::I, 18.0, 0.5, |time| Point::from(1.5 * time));
    let (before, after) = (jitter(&frames), jitter(&stabilized(&frames)?));
    assert!(after < 0.1 * before, "{before} became {after}");
    Ok(())
}

#[test]
fn the_picture_is_steadied_again_once_a_subject_has_passed() -> Outcome {
    let frames = filmed(|_| 0.5, |time| (wobble(time) + 14.0 * (time - 30.0), 130.0));
    let (before, after) = (jitter(&frames[55..]), jitter(&stabilized(&frames)?[55..]));
    assert!(after < 0.1 * before, "{before} became {after}");
    Ok(())
}

#[test]
fn a_lull_beside_a_subject_that_barely_moves_stays_calm() -> Outcome {
    let shake = |time| if (25.0..55.0).contains(&time) { 0.01 } else { 0.5 };
    assert_no_shakier(&filmed(shake, |time| (0.045 * wobble(time), 60.0)))
}

#[test]
fn two_subjects_that_sway_together_at_the_sides_are_not_shake() -> Outcome {
    let mut format = usual();
    (format.width, format.height) = (320, 180);
    let soft: fn(Point) -> f64 = |point| scene(point / 5.0);
    for (name, wall) in [("a soft wall", soft), ("a sharp wall", scene)] {
        let frame = |number: usize| {
            shoot(format, (Complex::ONE, Point::ZERO), |point| {
                let near = point - wobble(number as f64);
                let is_subject = ((near.re.abs() - 95.0) / 72.0).hypot(near.im / 125.0) < 1.0;
                if is_subject { 64000.0 * texture(near + 900.0) } else { wall(point) }
            })
        };
        assert_unchanged(name, &(0..FRAMES).map(frame).collect::<Vec<_>>())?;
    }
    Ok(())
}

#[test]
fn a_strip_that_shows_only_now_and_then_is_left_no_shakier() -> Outcome {
    let mut format = usual();
    (format.width, format.height) = (320, 176);
    let frame = |(number, (_, shift)): (usize, Pose)| {
        // The camera tilts up to the strip at the start, and then rests with a sliver of it in view.
        let time = number as f64;
        let tilt = 7.0 * (1.0 - ((time - 10.0) / 8.0).clamp(0.0, 1.0));
        let shake = if number < 18 { 0.15 } else { 0.02 };
        let middle = Point::from(wobble(time).re / 2.0);
        shoot(format, (Complex::ONE, shake * shift - Point::I * tilt), |point| match point.im {
            ..-87.0 => scene(point),
            _ => 64000.0 * texture(point - middle + 900.0),
        })
    };
    let frames: Vec<_> = shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect();
    assert_no_run_shakier(&frames, 1.1)
}
