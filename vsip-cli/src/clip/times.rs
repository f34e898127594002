//! When each frame of a y4m clip is shown.
//!
//! A frame follows the one before by the header's period, unless it has a tag such as `XTIME=1250000`, which counts
//! microseconds from the first frame. So a clip at a constant rate has no tags.

const TAG: &str = "XTIME=";
pub const MICROSECONDS: i64 = 1_000_000;

pub struct Clock {
    rate: (u32, u32),
    /// The time of the last frame that had a tag, and the frames since.
    anchor: (i64, i64),
}

impl Clock {
    pub fn new(rate: (u32, u32)) -> Self {
        Self { rate, anchor: (0, 0) }
    }

    /// The time that so many frames take.
    pub fn span(&self, frames: i64) -> i64 {
        let (count, seconds) = (i128::from(self.rate.0), i128::from(self.rate.1));
        let span = (i128::from(frames) * seconds * i128::from(MICROSECONDS) + count / 2) / count;
        span.try_into().unwrap_or(i64::MAX)
    }

    /// The time of the next frame, which starts with this line.
    pub fn read(&mut self, line: &[u8]) -> i64 {
        let text = String::from_utf8_lossy(line);
        let stated =
            text.split_ascii_whitespace().find_map(|tag| tag.strip_prefix(TAG)?.parse().ok());
        self.advance(stated)
    }

    /// The line that starts the next frame, which gives its `time` to within `tolerance`.
    pub fn write(&mut self, time: i64, tolerance: u64) -> String {
        let stated = Some(time).filter(|time| time.abs_diff(self.due()) > tolerance);
        self.advance(stated);
        stated.map_or_else(|| "FRAME\n".to_owned(), |time| format!("FRAME {TAG}{time}\n"))
    }

    fn due(&self) -> i64 {
        self.anchor.0.saturating_add(self.span(self.anchor.1))
    }

    fn advance(&mut self, stated: Option<i64>) -> i64 {
        self.anchor = stated.map_or(self.anchor, |time| (time, 0));
        let time = self.due();
        self.anchor.1 += 1;
        time
    }
}
