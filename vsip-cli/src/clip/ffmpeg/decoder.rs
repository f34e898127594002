//! Turns a file's video into y4m.

use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::process::{ChildStdout, Command};

use anyhow::{Context, Result, bail, ensure};
use vsip_video::y4m::{Cicp, Header};
use vsip_video::{Chroma, Format, Range, Siting};

use super::damage::{is_damage, is_late_start};
use super::matroska::Demuxer;
use super::pixels;
use super::probe::{Probe, number, text};
use super::process::{self, Process};
use super::rotation::Rotation;
use crate::clip::times::{Clock, MICROSECONDS};
use crate::warn;

/// Added to each time in the pipe, as Matroska has none below zero.
const LEAD: i64 = 1000 * MICROSECONDS;

/// What becomes of the frames.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only the header is read.
    Description,
    Analysis,
    /// They must be of a format that y4m names.
    Y4m,
    Encoding,
}

/// Which of a player's steps are done to the frames.
#[derive(Clone, Copy, PartialEq)]
pub enum Geometry {
    /// They are cropped and turned.
    Upright,
    /// They are only cropped.
    Stored,
    /// They are whole macroblocks, as a decoder keeps its references.
    Coded,
}

/// What an encoder needs of the file, beside its frames.
pub struct Source {
    pub probe: Probe,
    /// The time of the first frame, in microseconds.
    pub start: i64,
    /// How a player is still to turn the frames.
    pub rotation: Option<Rotation>,
}

pub struct Decoder {
    process: Process,
    frames: Demuxer<BufReader<ChildStdout>>,
    name: String,
    purpose: Purpose,
    salvages: bool,
    /// The first damage that was passed over.
    damage: Option<String>,
    /// The header and the frame's line, as far as they are still to be read.
    lines: Cursor<Vec<u8>>,
    frame_bytes: u64,
    bytes_left: u64,
    clock: Clock,
    start: i64,
    count: i64,
    /// The furthest that a frame has been from its time at a constant rate.
    drift: u64,
    has_ended: bool,
}

impl Decoder {
    /// Starts ffmpeg, and waits for its first frame.
    pub fn open(
        path: &Path,
        purpose: Purpose,
        geometry: Geometry,
        salvages: bool,
    ) -> Result<(Self, Source)> {
        let (probe, name) = (Probe::new(path)?, path.display().to_string());
        let (mut format, is_rgb) = pixels::nearest(&probe)?;
        let [width, height] =
            ["width", "height"].map(|key| number(probe.picture(key)).unwrap_or(1.0));
        (format.width, format.height) = (width as usize, height as usize);
        if purpose == Purpose::Y4m && format.has_alpha {
            if format.is_deep() {
                warn(format_args!("{name}: y4m has opacity only at 8 bits, so it is left out"));
                format.has_alpha = false;
            } else {
                (format.chroma, format.siting) = (Chroma::Yuv444, Siting::Left);
            }
        }
        let mut colour = probe.colour();
        if is_rgb {
            // The matrix that a player would guess, should the tag be lost.
            colour.matrix = if colour.primaries == 9 {
                9
            } else if height < 720.0 {
                6
            } else {
                1
            };
        }
        // A size past the limit is refused before anything is decoded.
        header(format, colour, probe.rate())?;

        let stored = Rotation::of(&probe);
        let is_kept = geometry != Geometry::Upright;
        let rotation = stored.filter(|_| is_kept);
        if !is_kept && stored.is_some_and(Rotation::swaps_sides) {
            format.aspect = (format.aspect.1, format.aspect.0);
        }
        let matrix = Some(colour.matrix).filter(|_| is_rgb);
        let process = Process::start_piped(command(&probe, format, matrix, geometry)?)?;
        let pipe = process.child.take_stdout().expect("it is piped");
        let mut decoder = Self {
            process,
            frames: Demuxer::new(BufReader::new(pipe)),
            name,
            purpose,
            salvages: salvages || purpose == Purpose::Description,
            damage: None,
            lines: Cursor::default(),
            frame_bytes: 0,
            bytes_left: 0,
            clock: Clock::new(probe.rate()),
            start: 0,
            count: 0,
            drift: 0,
            has_ended: false,
        };
        let Ok(Some((start, len))) = decoder.frames.next_frame() else {
            decoder.process.wait()?;
            let cause = decoder.process.find_error(|_| true)?.map(|cause| format!(" ({cause})"));
            bail!("ffmpeg finds no frame in it{}", cause.unwrap_or_default());
        };
        // Until its first key frame nothing can be decoded, and a broadcast is recorded from any byte.
        decoder.check_for_damage(|error| probe.is_broadcast() || is_late_start(error))?;
        (format.width, format.height) =
            (decoder.frames.size.0 as usize, decoder.frames.size.1 as usize);
        let header = header(format, colour, probe.rate())?;
        (decoder.start, decoder.frame_bytes) = (start, pixels::frame_bytes(format));
        let line = decoder.start_frame(start, len)?;
        decoder.lines = Cursor::new([header.line(), b"\n", line.as_bytes()].concat());
        Ok((decoder, Source { probe, start: start - LEAD, rotation }))
    }

    /// Gives the frame's line.
    fn start_frame(&mut self, time: i64, len: u64) -> Result<String> {
        self.check_for_damage(|_| false)?;
        ensure!(
            len == self.frame_bytes,
            "ffmpeg gave a frame of {len} bytes, not {}",
            self.frame_bytes
        );
        let time = time.saturating_sub(self.start);
        self.drift = self.drift.max(time.abs_diff(self.clock.span(self.count)));
        (self.bytes_left, self.count) = (len, self.count + 1);
        // Matroska files round their times to milliseconds, which is no reason for a tag that others may not expect.
        Ok(self.clock.write(time, if self.purpose == Purpose::Y4m { 1100 } else { 0 }))
    }

    fn check_for_damage(&mut self, is_excused: impl Fn(&str) -> bool) -> Result<()> {
        let fault = self.process.find_error(|error| {
            if is_damage(error) {
                self.damage.get_or_insert_with(|| error.to_owned());
            }
            is_damage(error) && !is_excused(error) && !self.salvages
        })?;
        fault.map_or(Ok(()), |fault| {
        bail!("it is damaged, as ffmpeg finds ({fault}): add --salvage to take the frames that it can recover")
    })
    }

    fn end(&mut self) -> Result<()> {
        self.has_ended = true;
        self.process.wait()?;
        self.check_for_damage(|_| false)?;
        let name = &self.name;
        if let Some(damage) = &self.damage {
            warn(format_args!("{name}: ffmpeg could not decode all of it ({damage})"));
        }
        if self.purpose == Purpose::Y4m && self.drift > self.clock.span(1) as u64 {
            warn(format_args!(
                "{name}: its frame rate varies, and only vsip reads the times of frames from y4m"
            ));
        }
        Ok(())
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<usize> {
        loop {
            let len = self.lines.read(bytes)?;
            if len > 0 || bytes.is_empty() || self.has_ended {
                return Ok(len);
            }
            if self.bytes_left > 0 {
                let len = self.frames.input.by_ref().take(self.bytes_left).read(bytes)?;
                self.bytes_left -= len as u64;
                if len == 0 {
                    self.process.wait()?;
                    bail!("ffmpeg stopped within a frame");
                }
                return Ok(len);
            }
            match self.frames.next_frame() {
                Ok(Some((time, len))) => {
                    self.lines = Cursor::new(self.start_frame(time, len)?.into())
                }
                Ok(None) => self.end()?,
                Err(error) => {
                    if error.kind() == io::ErrorKind::UnexpectedEof {
                        self.process.wait()?;
                    }
                    return Err(error).context("ffmpeg's frames cannot be read");
                }
            }
        }
    }
}

impl Read for Decoder {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.fill(bytes).map_err(|error| io::Error::other(format!("{error:#}")))
    }
}

fn header(mut format: Format, colour: Cicp, rate: (u32, u32)) -> Result<Header> {
    let is_named = format.chroma == Chroma::Yuv444 && !format.is_deep();
    let needs_tag = format.has_alpha && !is_named;
    format.has_alpha &= is_named;
    // The size is checked here, and all else has a name.
    let header = Header::new(format, rate)?.with_colour(colour);
    Ok(if needs_tag { header.with_alpha() } else { header })
}

/// `matrix` is for a source in RGB.
fn command(
    probe: &Probe,
    format: Format,
    matrix: Option<u8>,
    geometry: Geometry,
) -> Result<Command> {
    let mut command = process::command("ffmpeg");
    command.arg("-nostdin").args(match geometry {
        Geometry::Upright => &[][..],
        Geometry::Stored => &["-noautorotate"],
        Geometry::Coded => &["-noautorotate", "-apply_cropping", "0"],
    });
    let video = probe.video();
    if pixels::has_side_alpha(probe) {
        command.arg(format!("-c:{}", video.index()));
        command.arg(if video.codec() == "vp8" { "libvpx" } else { "libvpx-vp9" });
    }
    probe.add_input(&mut command);

    let range = if format.range == Range::Full { "pc" } else { "tv" };
    let mut pixels = pixels::name(format);
    let conversion = match matrix {
        Some(1) => "out_color_matrix=bt709".to_owned(),
        Some(9) => "out_color_matrix=bt2020".to_owned(),
        Some(_) => "out_color_matrix=smpte170m".to_owned(),
        None => format!("in_range={range}"),
    };
    // JPEG's formats differ only in name, and need no conversion.
    if text(probe.picture("pix_fmt")) == pixels.replace("yuv", "yuvj") {
        pixels = pixels.replace("yuv", "yuvj");
    }
    // ffmpeg's Matroska counts milliseconds, so the clock is slowed until those are the clip's microseconds.
    let filters = format!(
        "scale={conversion}:out_range={range}:flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp,\
         format={pixels},settb=1/{MICROSECONDS},setpts=(PTS+{LEAD})*1000"
    );
    command.args(["-map", &format!("0:{}", video.index()), "-filter:v", &filters]);
    command.args(process::passthrough()?);
    command
        .args("-enc_time_base 1/1000 -map_metadata -1 -map_chapters -1 -c:v rawvideo".split(' '));
    command.args("-allow_raw_vfw 1 -write_crc32 0 -f matroska pipe:1".split(' '));
    probe.add_clock_output(&mut command);
    Ok(command)
}
