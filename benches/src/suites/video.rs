//! The video filters, a frame at a time, on a random texture that is shaken at 1080p.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, Stdio};

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::Random;
use vsip_io::Output;
use vsip_video::y4m::{self, Header, Reader, Writer};
use vsip_video::{
    Chain, Chroma, Contrast, ContrastEnhancer, Deblocker, Deblocking, Filter, Format, Frame,
    SkinCorrector, SkinTable, SkinTone, Stabilizer, Steadiness,
};

use super::streams::link_rate;
use crate::bench::{Bench, Cost};
use crate::limits::{Work, lasting, moving};
use crate::stopwatch::{median, seconds_once};

const FRAMES: usize = 60;
const LUMA: usize = 1920 * 1080;
const FRAME_BYTES: usize = LUMA * 3 / 2;
/// A GPU goes through the clip this often as one, since it takes about as long to pin memory as to do two laps.
const GPU_LAPS: usize = 10;

pub fn run(bench: &Bench) -> Result<()> {
    let clip = Clip { bench, bytes: shaken_texture(Ok)? };
    let faulty = Clip { bench, bytes: shaken_texture(hazy_and_yellow)? };
    // Three shifts, each through four fast transforms of 8, and six more on the grid, at 5 operations a sample.
    // The network takes 72 for each shift. Then the luma of two neighbours is warped, at 88.
    let deblocking = moving(2 * FRAME_BYTES)
        .computing(((3 * (20 + 72) + 30) * FRAME_BYTES + 2 * 88 * LUMA) as f64);
    faulty.on_device("contrast", moving(2 * FRAME_BYTES), contrast)?;
    clip.on_device("contrast, with nothing to correct", moving(2 * FRAME_BYTES), contrast)?;
    faulty.on_device("skin tone", moving(2 * LUMA), skin_tone)?;
    faulty.on_device("skin tone, measured", moving(2 * LUMA), |format| {
        SkinCorrector::new(format, SkinTone::default())
    })?;
    faulty.on_device("contrast and skin tone", moving(2 * FRAME_BYTES), both_tones)?;
    clip.on_device("deblock", deblocking, deblock)?;
    clip.ffmpeg("deblock", "ffmpeg's spp", &["spp=quality=3:qp=12"])?;

    let copying = if bench.is_cpu() {
        moving(2 * FRAME_BYTES)
    } else {
        lasting(FRAME_BYTES as f64 / link_rate())
    };
    let with_copies = |work: Work| lasting(work.floor().max(copying.floor()));
    clip.with_transfers("no filter", copying, |_| Ok(Chain::new()))?;
    faulty.with_transfers("contrast and skin tone", copying, both_tones)?;
    let warping = moving(2 * FRAME_BYTES).computing((88 * FRAME_BYTES) as f64);
    clip.with_transfers("stabilise", with_copies(warping), stabilise)?;
    let captioned = Clip { bench, bytes: shaken_texture(with_caption)? };
    captioned.with_transfers("stabilise round a caption", with_copies(warping), stabilise)?;
    let passes = ["vidstabdetect=result=motion.trf", "vidstabtransform=input=motion.trf"];
    clip.ffmpeg("stabilise, with transfers", "vid.stab", &passes)?;
    faulty.with_transfers(
        "all four",
        with_copies(lasting(deblocking.floor() + warping.floor())),
        |format| {
            Ok(Chain::new()
                .then(deblock(format)?)
                .then(stabilise(format)?)
                .then(both_tones(format)?))
        },
    )
}

/// Gives contrast and skin tone something to correct, as they skip other frames on the CPU.
fn hazy_and_yellow(frame: Frame<u8>) -> Result<Frame<u8>> {
    let shade = Vector::ramp(70.0, 0.09, 1080).insert_axis(Axis(1));
    let is_face = Vector::ramp(0, 1, 960).abs_diff(480).lt(160);
    let chroma =
        is_face.select(Vector::from([103, 135]).reshape((2, 1, 1)), 128).broadcast((2, 540, 960));
    Frame::new(
        frame.format(),
        (frame.luma().cast::<f32>() * 0.15 + shade).cast(),
        Some(chroma),
        None,
    )
}

/// Adds a line of strokes that stay in place.
fn with_caption(frame: Frame<u8>) -> Result<Frame<u8>> {
    let strokes = Matrix::from_shape_fn((48, 960), |(y, x)| [16, 235][(y / 8 + x / 6) % 2])?;
    let mut luma = frame.luma().to_owned();
    luma.assign_slice(s![960..1008, 480..1440], strokes);
    Frame::new(frame.format(), luma, frame.chroma().cloned(), None)
}

fn shaken_texture(change: fn(Frame<u8>) -> Result<Frame<u8>>) -> Result<Vec<u8>> {
    let (format, mut clip) = (Format::new(1920, 1080, Chroma::Yuv420), Vec::new());
    let texture = (Random::new(1).uniform::<f32, _>((200, 300)) * 200.0 + 28.0).evaluated()?;
    let mut writer = Writer::new(Output::pipe(&mut clip), &Header::new(format, (30, 1))?)?;
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..FRAMES {
        let [top, left, turn] = [12.0, 12.0, 0.02].map(|most: f32| most * random.f32());
        let plane = |step: f32, rows: usize, columns: usize| -> Matrix<u8> {
            let down = Vector::ramp(0.0, step / 8.0, rows).insert_axis(Axis(1));
            let across = Vector::ramp(0.0, step / 8.0, columns);
            texture
                .bicubic(&(&down + &across * turn + top), &(across - down * turn + left + 4.0))
                .cast()
        };
        let chroma = plane(2.0, 540, 960).broadcast((2, 540, 960));
        writer.write(&change(Frame::new(format, plane(1.0, 1080, 1920), Some(chroma), None)?)?)?;
    }
    writer.finish()?;
    Ok(clip)
}

struct Clip<'a> {
    bench: &'a Bench,
    bytes: Vec<u8>,
}

impl Clip<'_> {
    /// Records a frame's part of the median round. A round gives its number of frames.
    fn time(&self, case: &str, work: Work, mut round: impl FnMut() -> Result<usize>) -> Result<()> {
        if !self.bench.wants(case) {
            return Ok(());
        }
        let (device, rounds) = (Device::try_default()?, if self.bench.is_cpu() { 1 } else { 3 });
        if !self.bench.is_cpu() {
            round()?;
        }
        device.reset_peak_bytes();
        let (before, mut frames, mut times) = (device.stats(), 0, Vec::new());
        for _ in 0..rounds {
            times.push(seconds_once(|| round().map(|count| frames = count))?);
        }
        let (after, seconds) = (device.stats(), median(times) / frames as f64);
        let kernels = (after.launches - before.launches) as f64 / (rounds * frames) as f64;
        let cost = Cost {
            seconds,
            bytes: after.peak_bytes - before.bytes_in_use,
            kernels: kernels.round() as u64,
        };
        self.bench.record(case, work, cost, &format!("{:.0} frames/s", 1.0 / seconds));
        Ok(())
    }

    /// From the bytes of the clip to those of the result, with the filter's start.
    fn with_transfers<F: Filter<u8>>(
        &self,
        name: &str,
        work: Work,
        make: impl Fn(Format) -> Result<F>,
    ) -> Result<()> {
        let laps = self.bench.scale * if self.bench.is_cpu() { 1 } else { GPU_LAPS };
        let frames = self.bytes.splitn(2, |&byte| byte == b'\n').nth(1).unwrap_or_default();
        self.time(&format!("{name}, with transfers"), work, || {
            let first: Box<dyn Read + Send> = Box::new(&self.bytes[..]);
            let mut reader =
                Reader::new((1..laps).fold(first, |input, _| Box::new(input.chain(frames))))?;
            let mut filter = make(reader.format())?;
            y4m::transform(&mut reader, &mut filter, Output::pipe(io::sink()), || ())?;
            Ok(reader.position())
        })
    }

    /// With frames that are on the device and stay there.
    fn on_device<F: Filter<u8>>(
        &self,
        case: &str,
        work: Work,
        make: impl Fn(Format) -> Result<F>,
    ) -> Result<()> {
        let mut reader = Reader::new(&self.bytes[..])?;
        let mut filter = make(reader.format())?;
        let frames = reader.frames::<u8>()?.collect::<Result<Vec<_>>>()?;
        let count = self.bench.scale * frames.len();
        self.time(case, work, || {
            for frame in frames.iter().cycle().take(count) {
                filter.push(frame.clone())?.as_ref().map(Frame::eval).transpose()?;
            }
            Ok(count)
        })
    }

    /// Times passes of ffmpeg's filters on one thread, less the time to start and to read the clip.
    fn ffmpeg(&self, case: &str, peer: &str, passes: &[&str]) -> Result<()> {
        if !self.bench.is_cpu() || !self.bench.compares(case) {
            return Ok(());
        }
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("clip.y4m"), &self.bytes)?;
        let net = |filter: &&str| {
            Ok(filter_seconds(folder.path(), filter)? - filter_seconds(folder.path(), "null")?)
        };
        match passes.iter().map(net).sum::<Result<f64>>() {
            Ok(seconds) => self.bench.record_peer(case, peer, seconds / FRAMES as f64),
            Err(error) => eprintln!("{peer} was not timed, since ffmpeg did not run it: {error}"),
        }
        Ok(())
    }
}

fn filter_seconds(folder: &Path, filter: &str) -> Result<f64> {
    let mut command = Command::new("ffmpeg");
    command.args([
        "-v",
        "error",
        "-filter_threads",
        "1",
        "-i",
        "clip.y4m",
        "-vf",
        filter,
        "-f",
        "null",
        "-",
    ]);
    command.current_dir(folder).env("OMP_NUM_THREADS", "1").stdin(Stdio::null());
    seconds_once(|| super::succeed(&mut command))
}

fn stabilise(format: Format) -> Result<Stabilizer<u8>> {
    Stabilizer::new(format, Steadiness::default())
}

fn contrast(format: Format) -> Result<ContrastEnhancer<u8>> {
    ContrastEnhancer::new(format, Contrast::default())
}

/// With a fixed table, as the peers have.
fn skin_tone(format: Format) -> Result<SkinCorrector> {
    let mut settings = SkinTone::default();
    settings.table = SkinTable::default();
    SkinCorrector::new(format, settings)
}

fn both_tones(format: Format) -> Result<Chain<'static, u8>> {
    Ok(Chain::new().then(contrast(format)?).then(skin_tone(format)?))
}

/// A texture has no blocks, so the step is given. Each frame is surveyed all the same.
fn deblock(format: Format) -> Result<Deblocker<u8>> {
    let mut settings = Deblocking::default();
    settings.step = Some(24.0);
    Deblocker::new(format, settings)
}
