//! Remembers a strip of background that showed for a moment.
//!
//! A strip comes and goes where the camera swings by more than its width. The frames without it would outvote the few
//! with it, though the fit follows the subject in all of them.

use super::background::Votes;
use super::edges::Lacks;
use super::ramp;

/// The frames, either way, of one glimpse.
const RADIUS: usize = 4;
/// The correction fades out as a side has lacked these shares of the fitted acceleration. So few frames are noisy,
/// so they are more than a lasting strip needs.
const LACK: [f64; 2] = [0.24, 0.32];
/// The share, up to a bound, dies away by this factor a frame.
const MAX_LACK: f64 = 0.35;
const MEMORY: f64 = 0.997;
/// The strip is left behind as the view travels by these shares of its diagonal.
const TRAVEL: [f64; 2] = [0.1, 0.3];

#[derive(Default)]
pub struct Glimpse {
    lack: f64,
}

impl Glimpse {
    /// From 0 to 1, how surely no strip has shown lately. It takes the `frames` of the shot that are in view, the place
    /// of the next among them, and how far the view travels over them, as a share of its diagonal.
    pub fn confidence(&mut self, frames: &[&Votes], now: usize, travel: f64) -> f64 {
        let last = (now + RADIUS).min(frames.len() - 1);
        // No correction is under way at the start of a shot, so what is about to show counts too.
        let ends = last..if now == 0 { frames.len() } else { last + 1 };
        // The first frame may have no step.
        let lacks = ends.filter(|&end| end > 2 * RADIUS).map(|end| lack(frames, end - RADIUS));
        self.lack = lacks.fold(MEMORY * self.lack, f64::max).min(MAX_LACK);
        self.lack *= 1.0 - ramp(travel, TRAVEL);
        1.0 - ramp(self.lack, LACK)
    }
}

/// The greatest share that a side lacks in the frames round one.
fn lack(frames: &[&Votes], middle: usize) -> f64 {
    let near = |radius: usize| {
        frames.iter().enumerate().skip(1).filter(move |(k, _)| k.abs_diff(middle) <= radius)
    };
    let weight = |k: usize| (RADIUS + 1 - k.abs_diff(middle)) as f64;
    // A known subject is not trusted anyway, and the shake is to be taken out as soon as it has passed.
    let is_background = near(2 * RADIUS).map(|(_, it)| it.is_background).fold(1.0, f64::min);
    is_background * Lacks::worst(near(RADIUS).map(|(k, it)| (&it.dissent.lacks, weight(k))))
}
