//! A last frame that stays for long.
//!
//! Many formats store no duration, and ffmpeg 5.1 passes none through an encoder. So the frame is sent again, a
//! period before the clip's end.

use super::decoder::Source;
use super::packets::Packets;
use super::probe::ratio;
use crate::clip::times::MICROSECONDS;

/// The seconds by which frames may outlast their periods, and not count as held.
const SLACK: f64 = 0.1;
/// In seconds. Times in a pipe, and in some files, are rounded to milliseconds.
const TOLERANCE: f64 = 0.005;

/// Times are in seconds from the first frame.
pub struct Hold {
    /// That of the frames which are not held.
    pub rate: (u32, u32),
    start: f64,
    /// When the last frame is sent again, unless it is one just before it that is held.
    repeat: Option<f64>,
    /// The latest frame's bytes, if it is at `start`. A pipe may carry other frames than the source's.
    frame: Option<Vec<u8>>,
}

impl Hold {
    /// That of a clip whose last few frames last for much longer than its `mean` rate, or its nominal one, says.
    pub fn of(source: &Source, packets: &Packets, mean: (u32, u32)) -> Option<Self> {
        let period = |(frames, seconds): (u32, u32)| f64::from(seconds) / f64::from(frames);
        let nominal = ratio(&source.probe.video().0["r_frame_rate"]);
        let rate = nominal.filter(|&it| (1.0 / 240.0..period(mean)).contains(&period(it)));
        let rate = rate.unwrap_or(mean);
        let (starts, first) = (&packets.last_starts, source.start as f64 / MICROSECONDS as f64);
        let is_held = |(periods, start): (u32, &f64)| {
            packets.end - start > f64::from(periods) * period(mean) + SLACK
        };
        let last = starts.first().filter(|_| (1..).zip(starts).any(is_held))?;
        let repeat = is_held((1, last)).then(|| packets.end - period(rate) - first);
        Some(Self { rate, start: last - first, repeat, frame: None })
    }

    pub fn start_frame(&mut self, time: f64) {
        self.frame = ((time - self.start).abs() < TOLERANCE).then(Vec::new);
    }

    pub fn extend_frame(&mut self, bytes: &[u8]) {
        if let Some(frame) = &mut self.frame {
            frame.extend(bytes);
        }
    }

    /// The time and the bytes of the frame to send after all others.
    pub fn finish(self) -> Option<(f64, Vec<u8>)> {
        self.repeat.zip(self.frame)
    }
}
