//! Turns y4m into a file of another format.

use std::io::{self, Write};
use std::path::Path;
use std::process::{ChildStdin, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use vsip_io::Output;
use vsip_video::Scan;
use vsip_video::y4m::Header;

use super::codec::Codec;
use super::container::Container;
use super::decoder::Source;
use super::hdr::Hdr;
use super::hold::Hold;
use super::packets::Packets;
use super::probe::ratio;
use super::process::{self, Process, url};
use super::rotation::Rotation;
use super::streams::{SOURCE_INPUTS, Streams};
use super::{matroska, pixels};
use crate::clip::times::{Clock, MICROSECONDS};
use crate::warn;

/// Some versions of ffmpeg log these and still succeed.
const WRITE_ERRORS: [&str; 4] = ["Error writing", "Error closing", "Error muxing", "write_frame"];
/// The delay of the picture, in seconds, that a viewer starts to notice.
const MAX_LAG: f64 = 0.045;
/// Side data of the video that does not reach the new encoding, and what to call it.
const LOST_SIDE_DATA: [(&str, &str); 5] = [
    ("spherical", "spherical projection"),
    ("stereo 3d", "stereo layout"),
    ("dovi", "Dolby Vision metadata"),
    ("smpte2094-40", "HDR10+ metadata"),
    ("closed captions", "closed captions"),
];

/// The fields are dropped in this order, so that ffmpeg has ended before its files are removed.
pub struct Encoder {
    process: Process,
    pipe: Option<ChildStdin>,
    output: Output<'static>,
    streams: Streams,
    rotation: Option<Rotation>,
    name: String,
    /// What is to be sent before the next frame.
    pending: Vec<u8>,
    /// As much of a line of the y4m as has come.
    line: Vec<u8>,
    frame_bytes: u64,
    bytes_left: u64,
    clock: Clock,
    /// The time base, in seconds.
    tick: f64,
    /// In ticks, the earliest time for the next frame.
    next_tick: f64,
    /// The most ticks by which that has delayed a frame.
    lag: f64,
    hold: Option<Hold>,
}

impl Encoder {
    /// Starts ffmpeg on the draft of `output`, which is to be at `path`. `own` are the user's options.
    pub fn start(
        output: Output<'static>,
        path: &Path,
        container: &Container,
        header: &Header,
        source: Option<&Source>,
        own: &[String],
    ) -> Result<Self> {
        let (name, probe) = (path.display().to_string(), source.map(|source| &source.probe));
        let rate = header.rate().unwrap_or((25, 1));
        let hdr = probe.map(Hdr::of).unwrap_or_default();
        let codec = Codec::choose(container, header.format(), probe, &hdr, own);
        // A broadcast has no edit list, and no durations.
        let packets = probe.filter(|probe| !probe.is_broadcast()).map(Packets::read).transpose()?;
        let packets = packets.unwrap_or_default();
        let streams =
            probe.map(|probe| Streams::plan(probe, &packets, container, own)).transpose()?;
        let streams = streams.unwrap_or_default();
        let time_base = time_base(header, rate, source, codec.needs_constant_rate);
        let tick = f64::from(time_base.0) / f64::from(time_base.1);
        let hold = source.and_then(|source| Hold::of(source, &packets, rate));
        let pending = matroska::start(header, hold.as_ref().map_or(rate, |hold| hold.rate), &hdr)?;

        let mut command = process::command("ffmpeg");
        command.args(["-nostdin", "-y"]).stdin(Stdio::piped());
        if let Some(source) = source {
            (0..SOURCE_INPUTS).for_each(|_| source.probe.add_input(&mut command));
            let start = (source.start as f64 / MICROSECONDS as f64 / tick).round() * tick;
            command.arg("-itsoffset").arg(format!("{start:.6}"));
        }
        command.args(["-f", "matroska", "-i", "pipe:0"]).args(&streams.options);
        let video = streams.video;
        if source.is_none() && container.is_mov() {
            command.args(["-movflags", "+faststart"]);
        }
        command.args(process::passthrough()?);
        command
            .args([format!("-enc_time_base:{video}"), format!("{}/{}", time_base.0, time_base.1)]);
        command.args(["-f", container.muxer]);
        command.args(container.options.split_ascii_whitespace());
        if hold.is_some() && container.is_mov() {
            // A track is as long as its times of decoding, which reordering would end before the hold.
            command.args(["-bf", "0"]);
        }
        command.args(codec.options.iter().map(|word| narrowed(word, &streams)));
        for number in &streams.pictures {
            command.arg(format!("-c:{number}")).arg("copy");
        }
        streams.attach_covers(&mut command);
        command.arg(url(output.draft().unwrap_or(path)));
        probe.inspect(|probe| probe.add_clock_output(&mut command));
        let process = Process::start(command)?;

        let in_frames = LOST_SIDE_DATA
            .iter()
            .filter(|(kind, _)| probe.is_some_and(|it| it.side_data(kind).is_some()));
        let in_frames = in_frames.map(|(_, what)| format!("the video's {what} cannot be kept"));
        for loss in codec.losses.iter().chain(&streams.losses).cloned().chain(in_frames) {
            warn(format_args!("{name}: {}", crate::units::printable(&loss)));
        }
        Ok(Self {
            pipe: process.child.take_stdin(),
            process,
            output,
            streams,
            rotation: source.and_then(|source| source.rotation),
            name,
            pending,
            line: Vec::new(),
            frame_bytes: pixels::frame_bytes(header.format()),
            bytes_left: 0,
            clock: Clock::new(rate),
            tick,
            lag: 0.0,
            next_tick: 0.0,
            hold,
        })
    }

    /// Waits for ffmpeg, and puts the file in its place.
    pub fn finish(mut self) -> Result<()> {
        if let Some((repeat, frame)) = self.hold.take().and_then(Hold::finish) {
            self.start_frame(repeat)?;
            self.send(&frame)?;
        }
        self.end().context(self.name.clone())?;
        if self.lag * self.tick > MAX_LAG {
            let (name, lag) = (&self.name, self.lag * self.tick);
            warn(format_args!(
                "{name}: it has a constant frame rate, so some frames are {lag:.2} s late: .mp4 and .mkv keep their times"
            ));
        }
        if let Some((rotation, draft)) = self.rotation.zip(self.output.draft()) {
            let earlier = self.streams.pictures.iter().filter(|&&it| it < self.streams.video);
            rotation.write(draft, earlier.count()).context(self.name.clone())?;
        }
        Ok(self.output.finish()?)
    }

    fn end(&mut self) -> Result<()> {
        self.pipe = None;
        self.process.wait()?;
        match self.process.find_error(|error| WRITE_ERRORS.iter().any(|it| error.contains(it)))? {
            Some(error) => bail!("ffmpeg failed: {error}"),
            None => Ok(()),
        }
    }

    fn start_frame(&mut self, seconds: f64) -> io::Result<()> {
        if let Some(hold) = &mut self.hold {
            hold.start_frame(seconds);
        }
        // No two frames may share a tick, or a muxer would drop one or fail.
        let ticks = (seconds / self.tick).round().max(self.next_tick);
        self.lag = self.lag.max(ticks - seconds / self.tick);
        self.next_tick = ticks + 1.0;
        let time = (ticks * self.tick * MICROSECONDS as f64).round() as u64;
        let mut bytes = std::mem::take(&mut self.pending);
        bytes.extend(matroska::start_frame(time, self.frame_bytes));
        self.bytes_left = self.frame_bytes;
        self.send(&bytes)
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.pipe.as_mut().is_some_and(|pipe| pipe.write_all(bytes).is_ok()) {
            return Ok(());
        }
        let cause =
            self.end().err().unwrap_or_else(|| anyhow!("ffmpeg stopped before the clip's end"));
        Err(io::Error::other(format!("{}: {cause:#}", self.name)))
    }
}

impl Write for Encoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.bytes_left > 0 {
            let len = self.bytes_left.min(bytes.len() as u64);
            self.send(&bytes[..len as usize])?;
            if let Some(hold) = &mut self.hold {
                hold.extend_frame(&bytes[..len as usize]);
            }
            self.bytes_left -= len;
            return Ok(len as usize);
        }
        let part = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap_or_default();
        self.line.extend(part);
        if self.line.ends_with(b"\n") {
            if self.line.starts_with(b"FRAME") {
                let time = self.clock.read(&self.line);
                self.start_frame(time as f64 / MICROSECONDS as f64)?;
            }
            self.line.clear();
        }
        Ok(part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The source's, or else one that divides the period and is fine enough for frames that have times of their own.
fn time_base(
    header: &Header,
    rate: (u32, u32),
    source: Option<&Source>,
    is_constant: bool,
) -> (u32, u32) {
    let stored = |key: &str| source.and_then(|source| ratio(&source.probe.video().0[key]));
    let hertz = |(frames, seconds): (u32, u32)| f64::from(frames) / f64::from(seconds);
    if is_constant {
        // Uneven frames need the rate of their fastest part. That of an interlaced clip counts fields.
        let suits = |&it: &(u32, u32)| {
            header.format().scan == Scan::Progressive && (hertz(rate)..=240.0).contains(&hertz(it))
        };
        let (frames, seconds) = stored("r_frame_rate").filter(suits).unwrap_or(rate);
        return (seconds, frames);
    }
    // It must part the frames, and be no finer than the times that reach ffmpeg.
    let suits = |&(above, below): &(u32, u32)| {
        (hertz(rate)..=MICROSECONDS as f64 / 2.0).contains(&hertz((below, above)))
    };
    stored("time_base").filter(suits).unwrap_or((1, rate.0 * 10_000_u32.div_ceil(rate.0)))
}

/// Keeps an option for all video, such as `-filter:v`, from a cover.
fn narrowed(word: &str, streams: &Streams) -> String {
    let word = if word == "-vf" { "-filter:v" } else { word };
    match word.strip_suffix(":v").filter(|_| word.starts_with('-') && !streams.pictures.is_empty())
    {
        Some(option) => format!("{option}:{}", streams.video),
        None => word.to_owned(),
    }
}
