//! What ffprobe finds in a file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use vsip_video::y4m::Cicp;

use super::packets::Packets;
use super::process::{self, Process, url};
use crate::clip::colour::{MATRICES, Names, PRIMARIES, TRANSFERS};
use crate::clip::extension_of;

/// Formats whose clocks start anywhere and may jump, and whose recordings may start between key frames.
const BROADCAST_FORMATS: [&str; 8] =
    ["mpegts", "hls", "mpeg", "mpegvideo", "h264", "hevc", "m4v", "wtv"];
/// A file in which nothing starts within so many seconds has the clock of a longer recording.
const LATEST_START: f64 = 1.0;
/// ffmpeg takes a `%` in the name of one of these for the number of a picture in a series.
const PICTURES: [&str; 9] = ["bmp", "exr", "jpeg", "jpg", "pgm", "png", "ppm", "tif", "tiff"];

pub struct Probe {
    path: PathBuf,
    facts: Value,
    /// The video's first frame, which knows some things that its stream does not. It may be null.
    frame: Value,
    /// The position of the video among the streams.
    video: usize,
}

#[derive(Clone, Copy)]
pub struct Stream<'a>(pub &'a Value);

impl Probe {
    pub fn new(path: &Path) -> Result<Self> {
        let sections = "-show_format -show_streams -show_chapters -show_pixel_formats";
        let facts = ask(path, sections)?;
        let streams = list(&facts["streams"]).iter().map(Stream);
        let videos = streams.filter(|stream| stream.kind() == "video" && !stream.is_cover());
        let video = videos.min_by_key(|stream| !stream.has_disposition("default"));
        let video = video.context("it has no video")?.index();
        let mut frames =
            ask(path, &format!("-select_streams {video} -show_frames -read_intervals %+#1"))?;
        let frame = frames.pointer_mut("/frames/0").map(Value::take).unwrap_or_default();
        Ok(Self { path: path.to_owned(), facts, frame, video })
    }

    /// Adds the file as the next input of an ffmpeg. Its times count from its [origin](Self::origin), but a
    /// broadcast's start at 0 and have their jumps taken out.
    pub fn add_input(&self, command: &mut Command) {
        if !self.is_broadcast() {
            command.args(["-copyts", "-itsoffset", &format!("{:.6}", 0.0 - self.origin())]);
        }
        self.add_file(command);
    }

    pub fn add_file(&self, command: &mut Command) {
        add_file(command, &self.path);
    }

    /// The time in the file, in seconds, that is 0 in an output.
    pub fn origin(&self) -> f64 {
        let played = self.streams().filter(|it| {
            it.is_sound() || ["video", "subtitle"].contains(&it.kind()) && !it.is_cover()
        });
        let first = played.filter_map(|it| number(&it.0["start_time"])).reduce(f64::min);
        first.filter(|&time| time > LATEST_START).unwrap_or(0.0)
    }

    /// ffmpeg sets a broadcast's clock by the streams that are in use. This output makes those the same for the
    /// decoder and the encoder, so that sound and picture stay together.
    pub fn add_clock_output(&self, command: &mut Command) {
        if self.is_broadcast() {
            let timed = self.streams().filter(|it| it.index() == self.video || it.is_sound());
            for stream in timed {
                command.arg("-map").arg(format!("0:{}", stream.index()));
            }
            command.args(["-c", "copy", "-f", "null", "-"]);
        }
    }

    pub fn is_broadcast(&self) -> bool {
        BROADCAST_FORMATS.contains(&self.demuxer())
    }

    /// The first of ffmpeg's names for the format.
    pub fn demuxer(&self) -> &str {
        text(&self.facts["format"]["format_name"]).split(',').next().unwrap_or_default()
    }

    pub fn long_name(&self) -> &str {
        self.facts["format"]["format_long_name"].as_str().unwrap_or(self.demuxer())
    }

    pub fn tag_names(&self) -> impl Iterator<Item = &str> {
        Stream(&self.facts["format"]).tag_names()
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        Stream(&self.facts["format"]).tag(name)
    }

    pub fn chapter_count(&self) -> usize {
        list(&self.facts["chapters"]).len()
    }

    pub fn duration(&self) -> Option<f64> {
        number(&self.video().0["duration"]).or(number(&self.facts["format"]["duration"]))
    }

    pub fn streams(&self) -> impl Iterator<Item = Stream<'_>> {
        list(&self.facts["streams"]).iter().map(Stream)
    }

    pub fn video(&self) -> Stream<'_> {
        Stream(&self.facts["streams"][self.video])
    }

    pub fn others(&self) -> impl Iterator<Item = Stream<'_>> {
        self.streams().filter(|stream| stream.index() != self.video)
    }

    pub fn has_sound(&self) -> bool {
        self.streams().any(Stream::is_sound)
    }

    /// A fact of the first frame, or else of its stream.
    pub fn picture(&self, key: &str) -> &Value {
        let is_known = |value: &&Value| {
            !value.is_null() && !["unknown", "unspecified", "reserved"].contains(&text(value))
        };
        Some(&self.frame[key]).filter(is_known).unwrap_or(&self.video().0[key])
    }

    /// The video's side data whose type has these words.
    pub fn side_data(&self, words: &str) -> Option<&Value> {
        let mut all =
            [self.video().0, &self.frame].into_iter().flat_map(|it| list(&it["side_data_list"]));
        all.find(|data| text(&data["side_data_type"]).to_lowercase().contains(words))
    }

    /// ffprobe's description of the video's pixel format.
    pub fn pixel_format(&self) -> Option<&Value> {
        list(&self.facts["pixel_formats"]).iter().find(|it| it["name"] == *self.picture("pix_fmt"))
    }

    pub fn colour(&self) -> Cicp {
        let code = |names: Names, key| names.parse(text(self.picture(key))).unwrap_or(2);
        Cicp {
            primaries: code(PRIMARIES, "color_primaries"),
            transfer: code(TRANSFERS, "color_transfer"),
            matrix: code(MATRICES, "color_space"),
        }
    }

    /// The frames a second: on average, unless that is all but the rate that their times suggest.
    pub fn rate(&self) -> (u32, u32) {
        let [nominal, mean] =
            ["r_frame_rate", "avg_frame_rate"].map(|key| ratio(&self.video().0[key]));
        let hertz = |(frames, seconds): (u32, u32)| f64::from(frames) / f64::from(seconds);
        match (nominal, mean) {
            (Some(nominal), Some(mean)) if (hertz(nominal) / hertz(mean) - 1.0).abs() < 5e-4 => {
                nominal
            }
            // A long ratio would crowd the header.
            (_, Some(mean)) if mean.0 > 240_000 => {
                (((hertz(mean) * 1e3).round() as u32).max(1), 1000)
            }
            _ => mean.or(nominal).unwrap_or((25, 1)),
        }
    }

    pub fn frame_count_hint(&self) -> Option<usize> {
        let (frames, seconds) = self.rate();
        let estimate = || Some(self.duration()? * f64::from(frames) / f64::from(seconds));
        number(&self.video().0["nb_frames"]).or_else(estimate).map(|count| count.round() as usize)
    }

    /// Reads the file through, without decoding it.
    pub fn count_frames(&self) -> Result<usize> {
        Ok(Packets::read(self)?.frames)
    }
}

impl<'a> Stream<'a> {
    pub fn index(self) -> usize {
        self.0["index"].as_u64().unwrap_or_default() as usize
    }

    pub fn kind(self) -> &'a str {
        text(&self.0["codec_type"])
    }

    pub fn codec(self) -> &'a str {
        self.0["codec_name"].as_str().unwrap_or(text(&self.0["codec_tag_string"]))
    }

    pub fn channels(self) -> u64 {
        self.0["channels"].as_u64().unwrap_or_default()
    }

    /// A broadcast may announce audio that it does not carry.
    pub fn is_sound(self) -> bool {
        self.kind() == "audio" && self.channels() > 0
    }

    pub fn is_cover(self) -> bool {
        self.has_disposition("attached_pic")
    }

    pub fn has_disposition(self, name: &str) -> bool {
        self.0["disposition"][name] == 1
    }

    pub fn tag_names(self) -> impl Iterator<Item = &'a str> {
        self.0["tags"].as_object().into_iter().flat_map(|tags| tags.keys()).map(String::as_str)
    }

    pub fn tag(self, name: &str) -> Option<&'a str> {
        self.0["tags"][self.tag_names().find(|key| key.eq_ignore_ascii_case(name))?].as_str()
    }
}

impl fmt::Display for Stream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", if self.is_cover() { "cover" } else { self.kind() }, self.codec())?;
        let language = self.tag("language").filter(|&language| language != "und");
        language.into_iter().chain(self.tag("title")).try_for_each(|note| write!(f, ", {note}"))
    }
}

fn ask(path: &Path, options: &str) -> Result<Value> {
    let mut command = process::command("ffprobe");
    command.args(options.split(' ')).args(["-of", "json"]);
    add_file(&mut command, path);
    let report =
        Process::start_piped(command)?.read_all().context("it cannot be read as a clip")?;
    serde_json::from_str(&String::from_utf8_lossy(&report)).context("ffprobe's report is not JSON")
}

fn add_file(command: &mut Command, path: &Path) {
    if PICTURES.contains(&&extension_of(path)[..]) && path.to_string_lossy().contains('%') {
        command.args(["-f", "image2", "-pattern_type", "none"]);
    }
    // A playlist must not lead to the network.
    command.args(["-protocol_whitelist", "file", "-i"]).arg(url(path));
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// ffprobe gives many numbers as text, and some as fractions.
pub fn number(value: &Value) -> Option<f64> {
    let (above, below) = text(value).split_once('/').unwrap_or((text(value), "1"));
    let fraction = || Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?);
    value.as_f64().or_else(fraction).filter(|number| number.is_finite())
}

/// One such as `30000/1001` or `4:3`, with no zero.
pub fn ratio(value: &Value) -> Option<(u32, u32)> {
    let (above, below) = text(value).split_once(['/', ':'])?;
    Some((above.parse().ok()?, below.parse().ok()?))
        .filter(|&(above, below)| above > 0 && below > 0)
}
