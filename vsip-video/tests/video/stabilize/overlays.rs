//! Bars, logos and captions stay in place, and the picture shows no ghosts of them.

use vsip::ndarray::Array2;
use vsip::prelude::*;
use vsip_video::{Filter, Frame, Stabilizer, Steadiness};

use super::scene::*;
use crate::drawing::{luma, samples};
use crate::{Outcome, alone};

/// For a frame, a row and a column: the level that is painted there and its opacity, if there is any.
type Paint = fn(usize, usize, usize) -> Option<(f64, f64)>;

/// Soft enough that edges which are drawn out stay near it, and far from black and from white.
fn backdrop(point: Point) -> f64 {
    26000.0 + 8000.0 * texture(point)
}

fn painted(paint: Paint, count: usize) -> Vec<Frame<u16>> {
    let frame = |(number, pose): (usize, Pose)| {
        let frame = shoot(usual(), pose, backdrop);
        let mut levels = luma(&frame);
        for ((row, column), level) in levels.indexed_iter_mut() {
            let (paint, opacity) = paint(number, row, column).unwrap_or_default();
            *level += opacity * (paint - *level);
        }
        Frame::new(usual(), Matrix::from(&levels).cast(), frame.chroma().cloned(), None).unwrap()
    };
    shaky(Point::ZERO).take(count).enumerate().map(frame).collect()
}

/// The paint must keep its samples, and the rest must stay within the backdrop's levels. Further than `halo` from
/// any paint, the backdrop must be steady too.
fn assert_in_place(paint: Paint, count: usize, halo: usize) -> Outcome {
    let frames = painted(paint, count);
    let steady = stabilized(&frames)?;
    assert!(jitter(&steady) < 0.35, "{}", jitter(&steady));
    for (number, (before, after)) in frames.iter().zip(&steady).enumerate() {
        let [before, ideal, after] =
            [before, &shoot(usual(), pose_of(after), backdrop), after].map(luma);
        let is_painted = Array2::from_shape_fn(after.dim(), |(row, column)| {
            paint(number, row, column).is_some()
        });
        let mut errors = Vec::new();
        for ((row, column), &level) in after.indexed_iter() {
            if is_painted[(row, column)] {
                assert_eq!(level, before[(row, column)], "frame {number} at {row}, {column}");
                continue;
            }
            assert!(
                (24500.0..35500.0).contains(&level),
                "frame {number} at {row}, {column}: {level}"
            );
            let near = |middle: usize| [middle.saturating_sub(halo), middle, middle + halo];
            if near(row)
                .iter()
                .all(|&y| near(column).iter().all(|&x| is_painted.get((y, x)) != Some(&true)))
            {
                errors.push(level - ideal[(row, column)]);
            }
        }
        // Left shaking, it would be off by 2400.
        let error = root_mean_square(errors.into_iter());
        assert!(error < 600.0, "frame {number}: {error}");
    }
    Ok(())
}

/// White strokes that differ with `seed`, on black.
fn text(seed: usize, row: usize, column: usize) -> (f64, f64) {
    let is_stroke =
        fastrand::Rng::with_seed((seed * 1_000_003 + row / 3 * 7919 + column / 2) as u64).bool();
    (if is_stroke { 60000.0 } else { 4096.0 }, 1.0)
}

/// A box, a translucent ring, and captions that come, change and go.
fn graphics(number: usize, row: usize, column: usize) -> Option<(f64, f64)> {
    let radius = (row as f64 - 22.0).hypot(column as f64 - 166.0);
    match (number, row, column) {
        (_, 9..25, 10..40) => Some((58000.0, 1.0)),
        _ if (6.0..12.0).contains(&radius) => Some((60000.0, 0.35)),
        (8..28, 111..120, 40..150) => Some(text(1, row, column)),
        (28..44, 111..120, 56..130) => Some(text(2, row, column)),
        _ => None,
    }
}

#[test]
fn logos_and_captions_stay_in_place_with_no_ghosts() -> Outcome {
    assert_in_place(graphics, 56, 8)
}

#[test]
fn the_scene_is_steady_right_beside_an_overlay() -> Outcome {
    let frames = painted(graphics, 30);
    // Rows from 4 to 6 samples below the box and above the first caption.
    let mut errors = Vec::new();
    for after in &stabilized(&frames)?[10..26] {
        let error = luma(after) - luma(&shoot(usual(), pose_of(after), backdrop));
        errors.extend((28..31).flat_map(|row| (10..40).map(move |x| (row, x))).map(|at| error[at]));
        errors.extend(
            (105..108).flat_map(|row| (40..150).map(move |x| (row, x))).map(|at| error[at]),
        );
    }
    // Left shaking, it would be off by 2400.
    let error = root_mean_square(errors.into_iter());
    assert!(error < 600.0, "{error}");
    Ok(())
}

#[test]
fn a_logo_that_differs_only_in_colour_stays_in_place() -> Outcome {
    // The scene's chroma lies within 8000 of grey. These are a red and a blue.
    for colour in [[26000, 58000], [60000, 28000]] {
        let is_logo =
            |row: usize, column: usize| (6..14).contains(&row) && (50..76).contains(&column);
        let paint = |frame: Frame<u16>| {
            let mut chroma = frame.chroma().unwrap().to_ndarray()?;
            for ((plane, row, column), level) in chroma.indexed_iter_mut() {
                *level = if is_logo(row, column) { colour[plane] } else { *level };
            }
            Frame::new(usual(), frame.luma().clone(), Some(Tensor::from(&chroma)), None)
        };
        let frames: vsip::Result<Vec<_>> =
            painted(|_, _, _| None, 30).into_iter().map(paint).collect();
        let steady = stabilized(&frames?)?;
        assert!(jitter(&steady) < 0.35, "{}", jitter(&steady));
        for (number, frame) in steady.iter().enumerate() {
            for ((plane, row, column), &level) in
                frame.chroma().unwrap().to_ndarray()?.indexed_iter()
            {
                let is_right = if is_logo(row, column) {
                    level == colour[plane]
                } else {
                    level.abs_diff(32768) < 9000
                };
                assert!(is_right, "frame {number} at {row}, {column}: {level}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_letterbox_stays_in_place_with_its_caption() -> Outcome {
    let letterbox: Paint = |number, row, column| match (number, row, column) {
        (10..20, 119..127, 60..130) => Some(text(1, row, column)),
        _ => (!(17..114).contains(&row)).then_some((4096.0, 1.0)),
    };
    assert_in_place(letterbox, 30, 0)
}

#[test]
fn a_pillarbox_stays_in_place_whatever_its_colour() -> Outcome {
    assert_in_place(|_, _, column| (!(24..169).contains(&column)).then_some((4096.0, 1.0)), 30, 0)?;
    assert_in_place(|_, _, column| (!(31..170).contains(&column)).then_some((60000.0, 1.0)), 30, 0)
}

#[test]
fn a_thin_line_along_a_side_is_no_still_background() -> Outcome {
    let frame = |(_, shift): Pose| {
        shoot(usual(), (Complex::ONE, shift / 2.0), |point| match point - shift / 2.0 {
            // It ends too soon to be a bar, and lies beside a plain sky.
            seen if seen.re < -94.5 && seen.im < 40.0 => 12000.0,
            _ if point.re < -70.0 => 30000.0,
            _ => scene(point),
        })
    };
    let steady = stabilized(&shaky(Point::ZERO).take(30).map(frame).collect::<Vec<_>>())?;
    assert!(jitter(&steady) < 0.35, "{}", jitter(&steady));
    Ok(())
}

/// Everything that the stabiliser treats.
fn busy() -> Vec<Frame<u16>> {
    painted(
        |number, row, column| {
            if row < 5 { Some((4096.0, 1.0)) } else { graphics(number, row, column) }
        },
        30,
    )
}

#[test]
fn overlays_take_no_more_memory_as_the_clip_goes_on() -> Outcome {
    alone(|device| {
        let (frames, mut settings) = (busy(), Steadiness::default());
        settings.look_ahead = 10;
        let mut stabilizer = Stabilizer::new(usual(), settings)?;
        let mut laps = |count: usize| {
            let mut frames = frames.iter().cycle().take(count * frames.len());
            frames
                .try_for_each(|frame| stabilizer.push(frame.clone()).map(drop))
                .map(|()| device.stats())
        };
        let (early, late) = (laps(4)?, laps(2)?);
        assert_eq!((late.peak_bytes, late.plans), (early.peak_bytes, early.plans));
        Ok(())
    })
}

#[test]
#[ignore = "needs a GPU"]
fn a_gpu_stabilises_as_the_cpu_does() -> Outcome {
    let on_gpu = Device::cuda(0)?.scope(|| stabilized(&busy()))?;
    for (gpu, cpu) in on_gpu.iter().zip(Device::cpu().scope(|| stabilized(&busy()))?) {
        assert!(!gpu.luma().device().is_cpu() && samples(gpu) == samples(&cpu));
    }
    Ok(())
}

#[test]
fn a_far_strip_that_barely_moves_is_no_overlay_but_a_logo_on_it_is() -> Outcome {
    let mut format = usual();
    (format.width, format.height) = (320, 176);
    let logo = vsip::ndarray::s![16..28, 20..60];
    let frame = |(number, (_, shift)): (usize, Pose)| {
        let pose = (Complex::ONE, 0.25 * shift + 0.2 * number as f64);
        let frame = shoot(format, pose, |point| match point.im {
            ..-30.0 => backdrop(point / 2.0),
            _ => 64000.0 * texture(point + 2.5 * number as f64),
        });
        let mut levels = luma(&frame);
        levels.slice_mut(logo).fill(58000.0);
        Frame::new(format, Matrix::from(&levels).cast(), frame.chroma().cloned(), None).unwrap()
    };
    let frames: Vec<_> = shaky(Point::ZERO).take(FRAMES).enumerate().map(frame).collect();
    // What is copied keeps its samples, and what is warped next to none.
    let (strip, mut kept) = (vsip::ndarray::s![..56, 100..], 0.0);
    for (before, after) in frames.iter().zip(&stabilized(&frames)?) {
        let is_kept = (luma(after) - luma(before)).mapv(|change| f64::from(change == 0.0));
        assert!(is_kept.slice(logo).iter().all(|&it| it == 1.0));
        kept += is_kept.slice(strip).mean().unwrap() / FRAMES as f64;
    }
    assert!(kept < 0.05, "{kept}");
    Ok(())
}
