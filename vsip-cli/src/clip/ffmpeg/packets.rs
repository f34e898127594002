//! What only a file's packets say. The file is read through, and not decoded.

use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader};

use anyhow::Result;

use super::probe::{Probe, Stream, number};
use super::process::{self, Process};

/// The most packets that an encoder of sound puts before its first sample.
const PRIMING: usize = 3;

/// As many frames as an encoder reorders, and one more.
const LAST_FRAMES: usize = 3;

#[derive(Default)]
pub struct Packets {
    /// The frames of the video that are shown.
    pub frames: usize,
    /// When the last few of those start, with the latest first, in seconds from the [origin](Probe::origin).
    pub last_starts: Vec<f64>,
    /// When the last one ends.
    pub end: f64,
    /// For each stream, the packets that an edit list has decoded only to be discarded.
    hidden: HashMap<usize, usize>,
    /// The streams that have a packet before the origin.
    early: HashSet<usize>,
}

impl Packets {
    pub fn read(probe: &Probe) -> Result<Self> {
        let mut command = process::command("ffprobe");
        command.args(["-show_entries", "packet=stream_index,pts_time,duration_time,flags"]);
        command.args(["-of", "compact"]);
        probe.add_file(&mut command);
        let mut process = Process::start_piped(command)?;
        let (mut packets, video, origin) = (Self::default(), probe.video(), probe.origin());
        for line in BufReader::new(process.child.take_stdout().expect("it is piped")).lines() {
            let line = line?;
            let field = |key: &str| line.split('|').find_map(|field| field.strip_prefix(key));
            let seconds = |key| field(key)?.parse::<f64>().ok();
            let Some(index) = field("stream_index=").and_then(|it| it.parse().ok()) else {
                continue;
            };
            let start = seconds("pts_time=").map(|time| time - origin);
            if start.is_some_and(|start| start < 0.0) {
                packets.early.insert(index);
            }
            if field("flags=").is_some_and(|flags| flags.contains('D')) {
                *packets.hidden.entry(index).or_default() += 1;
            } else if index == video.index() {
                packets.frames += 1;
                let Some(start) = start else { continue };
                let place = packets.last_starts.partition_point(|&later| later > start);
                packets.last_starts.insert(place, start);
                packets.last_starts.truncate(LAST_FRAMES);
                if place == 0 {
                    packets.end = start + seconds("duration_time=").unwrap_or(0.0);
                }
            }
        }
        process.wait()?;
        // A file that is cut short still states the end of the whole.
        let found = (packets.frames + packets.hidden(video)) as f64;
        let is_whole = number(&video.0["nb_frames"]) <= Some(found)
            && process.find_error(|error| error.contains("ended prematurely"))?.is_none();
        if let Some(end) = stated_end(probe).filter(|_| is_whole) {
            packets.end = end - origin;
        }
        Ok(packets)
    }

    /// Whether an edit list hides some of this sound, which a copy with no such list would play.
    pub fn is_trimmed(&self, sound: Stream<'_>) -> bool {
        self.hidden(sound) > PRIMING
    }

    pub fn starts_early(&self, stream: Stream<'_>) -> bool {
        self.early.contains(&stream.index())
    }

    fn hidden(&self, stream: Stream<'_>) -> usize {
        self.hidden.get(&stream.index()).copied().unwrap_or(0)
    }
}

/// MP4's packets have their durations in the order of decoding, and Matroska's may have none.
fn stated_end(probe: &Probe) -> Option<f64> {
    let video = probe.video();
    match probe.demuxer() {
        "mov" => Some(number(&video.0["start_time"])? + number(&video.0["duration"])?),
        "matroska" => {
            let mut parts = video.tag("duration")?.split(':');
            let end = parts.try_fold(0.0, |sum, part| Some(60.0 * sum + part.parse::<f64>().ok()?));
            // The tag may be left from a longer file.
            end.filter(|end| probe.duration().is_some_and(|whole| *end < whole + 0.01))
        }
        _ => None,
    }
}
