//! The scene is a function, which the host samples through a known camera. A frame's chroma holds the scene's
//! coordinates, so the output says of itself where it is looking.

use vsip::ndarray::{Array2, Array3};
use vsip::prelude::*;
use vsip_video::{Chroma, Filter, Format, Frame, Scan, Siting, Stabilizer, Steadiness};

use crate::{Outcome, alone, assert_refused};

type Point = Complex<f64>;
/// A turn and zoom about the middle of the frame, and then a shift.
type Pose = (Complex<f64>, Point);

/// Chroma levels to a unit of the scene, and the level of its origin.
const LEVELS: f64 = 64.0;
const ORIGIN: f64 = 32768.0;
const FRAMES: usize = 40;

fn deep(chroma: Chroma, siting: Siting) -> Format {
    let mut format = Format::new(193, 131, chroma);
    (format.depth, format.siting) = (16, siting);
    format
}

/// Smooth noise from 0 to 1, with features four units apart.
fn texture(point: Point) -> f64 {
    let (x, y) = (point.re / 4.0, point.im / 4.0);
    let corner = |right: f64, below: f64| {
        let seed = (x.floor() + right) * 7919.0 + (y.floor() + below) * 1_000_003.0;
        fastrand::Rng::with_seed(seed as i64 as u64).f64()
    };
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let line = |below: f64| blend(corner(0.0, below), corner(1.0, below), x - x.floor());
    blend(line(0.0), line(1.0), y - y.floor())
}

fn scene(point: Point) -> f64 {
    20000.0 + 20000.0 * texture(point)
}

/// Where a luma row and column lie from the middle of the frame.
fn centred(format: Format, row: f64, column: f64) -> Point {
    let aspect = f64::from(format.aspect.0) / f64::from(format.aspect.1);
    Point::new(
        (column - (format.width - 1) as f64 / 2.0) * aspect,
        row - (format.height - 1) as f64 / 2.0,
    )
}

fn chroma_site(format: Format, (row, column): (usize, usize)) -> Point {
    let (down, across) = format.chroma.steps();
    let (below, beside) = match format.siting {
        Siting::Centre => (down - 1, across - 1),
        Siting::Left => (down - 1, 0),
        Siting::TopLeft => (0, 0),
        other => panic!("no drawing for {other:?}"),
    };
    centred(
        format,
        (row * down) as f64 + below as f64 / 2.0,
        (column * across) as f64 + beside as f64 / 2.0,
    )
}

fn shoot(format: Format, (factor, shift): Pose, level: impl Fn(Point) -> f64) -> Frame<u16> {
    let luma = Array2::from_shape_fn((format.height, format.width), |(row, column)| {
        level(factor * centred(format, row as f64, column as f64) + shift) as u16
    });
    let (rows, columns) = format.chroma_shape().unwrap();
    let chroma = Array3::from_shape_fn((2, rows, columns), |(plane, row, column)| {
        let point = factor * chroma_site(format, (row, column)) + shift;
        (ORIGIN + LEVELS * [point.re, point.im][plane]).round() as u16
    });
    let luma = Matrix::from(&luma);
    Frame::new(format, luma.clone(), Some(Tensor::from(&chroma)), format.has_alpha.then_some(luma))
        .unwrap()
}

/// Up to 6 units, a degree and 1% either way, on top of `pan` a frame.
fn shaky(pan: Point) -> impl Iterator<Item = Pose> {
    let mut random = fastrand::Rng::with_seed(7);
    let mut wobble = move |most: f64| most * (2.0 * random.f64() - 1.0);
    (0..).map(move |frame| {
        let factor = Complex::new(wobble(0.01), wobble(0.017)).exp();
        (factor, Point::new(wobble(6.0), wobble(6.0)) + pan * f64::from(frame))
    })
}

/// Where in the scene each chroma sample says that it lies.
fn sights(frame: &Frame<u16>) -> Array2<Point> {
    let parts = (frame.chroma().unwrap().cast::<f64>() - ORIGIN) / LEVELS;
    parts.index_axis(Axis(0), 0).complex(parts.index_axis(Axis(0), 1)).to_ndarray().unwrap()
}

fn pose_of(frame: &Frame<u16>) -> Pose {
    let (sights, format) = (sights(frame), frame.format());
    let [a, b] =
        [1, 3].map(|quarters| (sights.nrows() * quarters / 4, sights.ncols() * quarters / 4));
    let factor = (sights[b] - sights[a]) / (chroma_site(format, b) - chroma_site(format, a));
    (factor, sights[a] - factor * chroma_site(format, a))
}

fn root_mean_square(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.fold((0.0, 0.0), |(sum, count), value| (sum + value * value, count + 1.0));
    (sum / count).sqrt()
}

/// How much the movement of a corner of the frame changes from one frame to the next.
fn jitter(frames: &[Frame<u16>]) -> f64 {
    let corner = centred(frames[0].format(), 0.0, 0.0);
    let places: Vec<Point> =
        frames.iter().map(pose_of).map(|(factor, shift)| factor * corner + shift).collect();
    root_mean_square(places.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).norm()))
}

fn stabilized(frames: &[Frame<u16>]) -> vsip::Result<Vec<Frame<u16>>> {
    let steady =
        Stabilizer::new(frames[0].format(), Steadiness::default())?.apply(frames.to_vec())?;
    assert_eq!(steady.len(), frames.len());
    Ok(steady)
}

fn assert_unchanged(frames: &[Frame<u16>]) -> Outcome {
    for (number, (before, after)) in frames.iter().zip(stabilized(frames)?).enumerate() {
        assert!(before.samples()? == after.samples()?, "frame {number} of {}", before.format());
    }
    Ok(())
}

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
    let (format, pan) = (deep(Chroma::Yuv420, Siting::Left), Point::new(5.0, -2.0));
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
fn steady_footage_is_left_as_it_is() -> Outcome {
    let format = deep(Chroma::Yuv420, Siting::Left);
    for pan in [Point::ZERO, Point::new(1.37, 0.21)] {
        let frame = |number: usize| {
            let (shift, flicker) = (pan * number as f64, 3000.0 * (number % 2) as f64);
            let grain = |point: Point| 1000.0 * texture(point * 9.1 + 100.0 * number as f64);
            shoot(format, (Complex::ONE, shift), |point| scene(point) + flicker + grain(point))
        };
        assert_unchanged(&(0..FRAMES).map(frame).collect::<Vec<_>>())?;
    }
    Ok(())
}

#[test]
fn a_bold_object_in_front_is_not_followed() -> Outcome {
    let format = deep(Chroma::Yuv420, Siting::Left);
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
    let (format, elsewhere) = (deep(Chroma::Yuv420, Siting::Left), Point::new(300.0, 300.0));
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
        // Where a frame lies on the reel moves the last bits of its positions.
        let difference = joined.samples()?.abs_diff(apart.samples()?).max().get()?;
        assert!(difference < 8, "frame {number}: {difference}");
    }
    assert_unchanged(&shots[2])
}

#[test]
fn tiny_and_short_clips_keep_their_frames() -> Outcome {
    for (width, height) in [(1, 1), (2, 40), (35, 3), (17, 19), (700, 1)] {
        let mut format = deep(Chroma::Yuv420, Siting::Left);
        (format.width, format.height) = (width, height);
        let frames: Vec<_> =
            shaky(Point::ZERO).take(5).map(|pose| shoot(format, pose, scene)).collect();
        assert_unchanged(&frames[..1])?;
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
    let (format, mut settings) = (deep(Chroma::Yuv420, Siting::Left), Steadiness::default());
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
        let (format, mut settings) = (deep(Chroma::Yuv420, Siting::Left), Steadiness::default());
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
        assert_eq!(
            (last.peak_bytes, last.plans, last.compiles),
            (settled.peak_bytes, settled.plans, settled.compiles)
        );
        Ok(())
    })
}

#[test]
fn what_it_cannot_treat_is_refused() -> Outcome {
    let (mut format, mut settings) = (deep(Chroma::Yuv420, Siting::Left), Steadiness::default());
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
