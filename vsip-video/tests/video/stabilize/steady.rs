//! What is not shake is left alone.

use vsip::prelude::*;
use vsip_video::Frame;

use super::scene::*;
use crate::Outcome;

fn shifted(shift: Point) -> Pose {
    (Complex::ONE, shift)
}

/// Noise of a level or so at 8 bits, which is new in each frame.
fn grain(point: Point, number: usize) -> f64 {
    1000.0 * texture(point * 9.1 + 100.0 * number as f64)
}

fn blurred(point: Point) -> f64 {
    scene(point / 7.0)
}

/// A bold head, of these half-axes, that nods by 9 before a wall.
fn nodding(
    wall: fn(Point) -> f64,
    head: Point,
    poses: impl Iterator<Item = Pose>,
) -> Vec<Frame<u16>> {
    let frame = |(number, pose): (usize, Pose)| {
        let middle =
            Point::new(3.0 * (0.31 * number as f64).sin(), 9.0 * (0.45 * number as f64).sin());
        shoot(usual(), pose, |point| {
            let near = point - middle;
            let is_head = (near.re / head.re).hypot(near.im / head.im) < 1.0;
            grain(point, number)
                + if is_head { 64000.0 * texture(near + 900.0) } else { wall(point) }
        })
    };
    poses.take(FRAMES).enumerate().map(frame).collect()
}

#[test]
fn a_nodding_head_is_not_shake() -> Outcome {
    // A third of the frame, and two thirds.
    let (head, close_up) = (Point::new(48.0, 56.0), Point::new(70.0, 90.0));
    let plain: fn(Point) -> f64 = |_| 30000.0;
    for (name, wall, head) in [
        ("a plain wall", plain, head),
        ("a blurred wall", blurred, head),
        ("a textured wall", scene, head),
        ("a close-up before a blurred wall", blurred, close_up),
        ("a close-up before a textured wall", scene, close_up),
    ] {
        assert_unchanged(name, &nodding(wall, head, std::iter::repeat(shifted(Point::ZERO))))?;
    }
    Ok(())
}

/// The RMS of the scene's steps from frame to frame.
fn step(frames: &[Frame<u16>]) -> f64 {
    root_mean_square(
        frames.windows(2).map(|pair| (pose_of(&pair[1]).1 - pose_of(&pair[0]).1).norm()),
    )
}

/// The furthest that the scene gets from where it was at any other time.
fn travel(frames: &[Frame<u16>]) -> f64 {
    let places: Vec<Point> = frames.iter().map(|frame| pose_of(frame).1).collect();
    places.iter().flat_map(|a| places.iter().map(move |b| (a - b).norm())).fold(0.0, f64::max)
}

/// A camera that shakes by up to `size` before a wall, and a bold subject that nods by `nod` and covers the points,
/// seen from itself, that `is_subject` accepts. The step and the travel must fall to `most` of what they were.
fn assert_wall_steadied(
    name: &str,
    wall: fn(Point) -> f64,
    is_subject: fn(Point) -> bool,
    [size, nod]: [f64; 2],
    most: f64,
) -> Outcome {
    let mut format = usual();
    (format.width, format.height) = (320, 180);
    let frame = |(number, (_, shift)): (usize, Pose)| {
        let middle =
            nod * Point::new(0.25 * (0.31 * number as f64).sin(), (0.6 * number as f64).sin());
        shoot(format, shifted(shift * size / 6.0), |point| {
            let near = point - middle;
            grain(point, number) / 2.0
                + if is_subject(near) { 64000.0 * texture(near + 900.0) } else { wall(point) }
        })
    };
    let frames: Vec<_> = shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect();
    let steady = stabilized(&frames)?;
    for measure in [step, travel] {
        let (before, after) = (measure(&frames), measure(&steady));
        assert!(after <= most * before, "{name}: {before} became {after}");
    }
    Ok(())
}

/// Too faint to outvote a subject.
fn faint(point: Point) -> f64 {
    28000.0 + 9000.0 * texture(point / 6.0)
}

#[test]
fn a_head_that_shares_the_shake_is_not_followed() -> Outcome {
    let middle: fn(Point) -> bool = |near| (near.re / 75.0).hypot(near.im / 95.0) < 1.0;
    let aside: fn(Point) -> bool =
        |near| ((near.re + 75.0) / 75.0).hypot((near.im - 25.0) / 95.0) < 1.0;
    assert_wall_steadied("in the middle", faint, middle, [2.5, 7.0], 0.5)?;
    assert_wall_steadied("at one side", faint, aside, [2.5, 7.0], 0.5)
}

#[test]
fn a_subject_that_spans_the_picture_leaves_the_rest_no_shakier() -> Outcome {
    let corner: fn(Point) -> bool = |near| near.re < 95.0 || near.im > -25.0;
    assert_wall_steadied("all but a corner", scene, corner, [1.2, 9.0], 1.0)?;
    assert_wall_steadied("an arm", faint, |near| near.im.abs() < 45.0, [1.2, 9.0], 1.0)
}

#[test]
fn the_wall_behind_a_nodding_head_is_never_left_shakier() -> Outcome {
    for (size, head, most) in
        [(0.1, 48.0, 1.0), (0.1, 70.0, 1.0), (0.5, 70.0, 1.0), (0.5, 40.0, 0.25)]
    {
        let poses = shaky(Point::ZERO).map(|(_, shift)| shifted(shift * size));
        let frames = nodding(blurred, Point::new(head, 1.2 * head), poses);
        let (before, after) = (step(&frames), step(&stabilized(&frames)?));
        assert!(
            after <= most * before,
            "a shake of {size}, a head of {head}: {before} became {after}"
        );
    }
    Ok(())
}

#[test]
fn movements_that_are_meant_are_not_shake() -> Outcome {
    let still: fn(f64) -> Pose = |_| shifted(Point::ZERO);
    for (name, pose) in [
        ("a tripod", still),
        ("a slow pan", |time| shifted(Point::new(1.37, 0.21) * time)),
        ("a sudden pan", |time| shifted(Point::new(6.0, 1.0) * time.clamp(12.0, 28.0))),
        ("a pan in whole samples", |time| {
            shifted(Point::new((0.7 * time).round(), (0.3 * time).round()))
        }),
        ("a pan on every other frame", |time| shifted(Point::new(9.0, 2.0) * (time / 2.0).floor())),
        ("a pan there and back", |time| shifted(Point::new(40.0, 10.0) * (time / 9.0).sin())),
        ("a scroll by lines", |time| {
            shifted(Point::I * 12.0 * ((time - 22.0).abs() / 5.0).floor())
        }),
        ("an eased zoom", |time| (Complex::from(0.85 + 0.15 * (time / 13.0).cos()), Point::ZERO)),
        ("cuts", |time| shifted(Point::new(170.0, 230.0) * (time / 7.0).floor().rem_euclid(2.0))),
    ] {
        let frame = |number: usize| {
            let flicker = 3000.0 * (number % 2) as f64;
            shoot(usual(), pose(number as f64), |point| {
                scene(point) + flicker + grain(point, number)
            })
        };
        assert_unchanged(name, &(0..FRAMES).map(frame).collect::<Vec<_>>())?;
    }
    Ok(())
}

#[test]
fn a_fade_is_not_shake() -> Outcome {
    let black: fn(Point) -> f64 = |_| 4096.0;
    for (name, other) in [("a fade", black), ("a dissolve", |point| scene(point + 500.0))] {
        let frame = |number: usize| {
            let share = number as f64 / (FRAMES - 1) as f64;
            shoot(usual(), shifted(Point::ZERO), |point| {
                (1.0 - share) * scene(point) + share * other(point) + grain(point, number)
            })
        };
        assert_unchanged(name, &(0..FRAMES).map(frame).collect::<Vec<_>>())?;
    }
    Ok(())
}
