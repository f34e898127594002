//! H.264 prediction from three references of noise, with partitions of every size and random vectors.

#[path = "../../../vsip-video/tests/h264/draw.rs"]
mod draw;

use vsip::stream::Outlet;
use vsip::{Ix1, Result, Vector};
use vsip_video::h264::{BlockMatch, MatchField, MotionField, Partition, Predictor};
use vsip_video::{Chroma, Format, Frame};

use super::streams::link_rate;
use crate::bench::{Bench, Cost};
use crate::limits::{Work, lasting, moving};
use crate::stopwatch::{median, seconds_once};
use draw::{Draw, KINDS, split};

const BATCHES: usize = 5;

pub fn run(bench: &Bench) -> Result<()> {
    pictures(bench, "1080p", Format::new(1920, 1088, Chroma::Yuv420))?;
    pictures(bench, "2160p", Format::new(3840, 2160, Chroma::Yuv420))
}

fn pictures(bench: &Bench, size: &str, format: Format) -> Result<()> {
    let mut draw = Draw::new(0, format, 3);
    let mut predictor = Predictor::new(format, draw.references)?;
    for slot in 0..draw.references {
        predictor
            .set_reference(slot, &Frame::from_samples(format, Vector::from(draw.reference()))?)?;
    }
    let count = bench.scale * if bench.is_cpu() { 4 } else { 64 };
    let record = |case: &str, work: Work, batch: &mut dyn FnMut() -> Result<f64>| {
        if bench.wants(case) {
            let seconds =
                median((0..BATCHES).map(|_| batch()).collect::<Result<_>>()?) / count as f64;
            bench.record(
                case,
                work,
                Cost::seconds(seconds),
                &format!("{:.0} pictures/s", 1.0 / seconds),
            );
        }
        Result::<()>::Ok(())
    };
    let mut outlet = Outlet::new();
    for (kind, name) in KINDS.into_iter().zip(["P", "B", "weighted P", "weighted B"]) {
        let picture = draw.picture(kind);
        let (field, weights) = (MotionField::new(format, &picture.partitions)?, picture.weights());
        let mut predict = || predictor.predict(&field, weights.as_ref())?.samples();
        let bytes = predict()?.evaluated()?.len();
        // Half of a B picture's partitions read two references.
        let work = moving(if name.ends_with('B') { 5 * bytes / 2 } else { 2 * bytes });
        record(&format!("{size} {name}"), work, &mut || seconds_on_device(count, &mut predict))?;
        if name == "B" && !bench.is_cpu() {
            record(
                &format!("{size} B, with transfers"),
                lasting(bytes as f64 / link_rate()),
                &mut || seconds_once(|| fetch(&mut outlet, count, &mut predict)),
            )?;
        }
    }

    let background = Frame::from_samples(format, Vector::from(draw.reference()).evaluated()?)?;
    let mut partitions = draw.picture("p").partitions;
    partitions.retain(|it| (it.x / 16 + it.y / 16) % 10 != 0);
    let field = MotionField::with_gaps(format, &partitions)?;
    record(
        &format!("{size} P, over a background"),
        moving(3 * format.sample_count()),
        &mut || {
            seconds_on_device(count, &mut || {
                predictor.predict_over(&field, None, &background)?.samples()
            })
        },
    )?;

    let whole =
        Partition { x: 0, y: 0, width: format.width, height: format.height, motion: [None; 2] };
    let matches =
        split(whole, (16, 16)).into_iter().map(|Partition { x, y, width, height, .. }| {
            BlockMatch {
                x,
                y,
                width,
                height,
                dx: draw.rng.i16(-32..=32),
                dy: draw.rng.i16(-32..=32),
            }
        });
    let field = MatchField::new(format, &matches.collect::<Vec<_>>())?;
    record(&format!("{size} block matches"), moving(2 * format.sample_count()), &mut || {
        seconds_once(|| (0..count).try_for_each(|_| field.predict(&background, None)?.eval()))
    })
}

/// Brings so many pictures to the host.
fn fetch(
    outlet: &mut Outlet<u8, Ix1>,
    count: usize,
    mut next: impl FnMut() -> Result<Vector<u8>>,
) -> Result<()> {
    for _ in 0..count {
        outlet.send(&next()?)?;
        outlet.receive_due()?;
    }
    while outlet.receive()?.is_some() {}
    Ok(())
}

/// The pictures are lazy, so their motion can be on the device before the clock starts.
fn seconds_on_device(count: usize, predict: &mut dyn FnMut() -> Result<Vector<u8>>) -> Result<f64> {
    let pictures = (0..count).map(|_| predict()).collect::<Result<Vec<_>>>()?;
    pictures[0].device().synchronize()?;
    seconds_once(|| pictures.into_iter().try_for_each(|picture| picture.eval()))
}
