//! Charts as PNG files.

mod canvas;
mod chart;
mod scale;

pub use chart::{Chart, Tile, pixels};
pub use scale::Scale;

/// What is shown when nothing has a level.
const SILENT_RANGE: [f64; 2] = [-200.0, -100.0];

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureOptions {
    /// The decibels to show, such as -120:-60 [default: fitted to the data]
    #[arg(long, value_name = "LOW:HIGH", value_parser = parse_range, allow_hyphen_values = true)]
    range: Option<[f64; 2]>,
    /// The size in pixels
    #[arg(long, default_value = "1200x700", value_name = "WIDTHxHEIGHT", value_parser = parse_size)]
    pub size: [usize; 2],
    /// The title, in place of the file's name
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
}

pub fn parse_pair<T: std::str::FromStr>(text: &str, separators: &[char]) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}

fn parse_range(text: &str) -> Result<[f64; 2], &'static str> {
    let range = parse_pair::<f64>(text, &[':'])
        .filter(|&[low, high]| low < high && (high - low).is_finite());
    range.ok_or("expected the lower and then the higher level, such as -120:-60")
}

fn parse_size(text: &str) -> Result<[usize; 2], &'static str> {
    let size =
        parse_pair(text, &['x', 'X']).filter(|size| matches!(size, [400..=4096, 300..=4096]));
    size.ok_or("expected a size from 400x300 to 4096x4096")
}

/// A power's level, which is minus infinity for silence and NaN for what is not finite.
pub fn decibels(power: f64) -> f64 {
    if power.is_finite() { 10.0 * power.log10() } else { f64::NAN }
}

impl PictureOptions {
    /// From about the noise floor to the peaks, so that colours are not spent on nulls.
    pub fn colour_range(&self, levels: impl Iterator<Item = f64>) -> [f64; 2] {
        self.range.unwrap_or_else(|| fit(levels, 0.04, 0.0, 90.0))
    }

    /// All of a curve, with some room, unless it falls to the rounding noise.
    pub fn curve_range(&self, levels: impl Iterator<Item = f64>) -> [f64; 2] {
        self.range.unwrap_or_else(|| fit(levels, 0.0, 1.0, 160.0))
    }
}

/// Multiples of 5 dB about all but the `lowest` share of the levels.
fn fit(levels: impl Iterator<Item = f64>, lowest: f64, room: f64, widest: f64) -> [f64; 2] {
    let mut levels: Vec<f64> = levels.filter(|level| level.is_finite()).collect();
    let Some(peak) = levels.iter().copied().reduce(f64::max) else { return SILENT_RANGE };
    let rank = (levels.len() as f64 * lowest) as usize;
    let floor = *levels.select_nth_unstable_by(rank, f64::total_cmp).1;
    let high = ((peak + room) / 5.0).ceil() * 5.0;
    [(((floor - room) / 5.0).floor() * 5.0).clamp(high - widest, high - 10.0), high]
}
