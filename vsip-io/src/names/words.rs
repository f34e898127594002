//! The rate and the centre in a name that a person has put together, such as `door_315MHz_2.4Msps.cs8`.
//!
//! Such a name may also hold a bandwidth, a tone, a wavelength or a count, so what could be one of those is left out.

use super::parse_hertz;

/// The rates of an RTL-SDR, and the lowest frequency that it tunes to.
const RTL_RATES: std::ops::RangeInclusive<f64> = 225e3..=3.2e6;
const RTL_MIN_CENTRE: f64 = 24e6;
/// Up to here, a whole number and an M may be an amateur band in metres.
const MAX_BAND: f64 = 160e6;

/// A word that is a number.
struct Quantity {
    value: f64,
    /// `hz`, `sps` or nothing.
    unit: &'static str,
    /// The number as it is written, with its k, M or G.
    text: String,
    /// Whether it may be the fraction of a number before it, as in `433_92MHz`.
    may_be_fraction: bool,
}

impl Quantity {
    fn of(word: &str, previous: &str) -> Option<Self> {
        let lower = word.to_ascii_lowercase();
        let unit = ["hz", "sps"].into_iter().find(|unit| lower.ends_with(unit)).unwrap_or("");
        let text = word[..word.len() - unit.len()].to_owned();
        // Six digits or more are a date or a time.
        let digits = previous.trim_start_matches(['f', 'c', 's', 'r', 'F']);
        let follows_number =
            (1..6).contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_digit());
        let may_be_fraction = follows_number && !text.contains('.');
        Some(Self { value: parse_hertz(&text)?, unit, text, may_be_fraction })
    }

    fn certain(&self) -> Option<f64> {
        (!self.may_be_fraction).then_some(self.value)
    }

    fn is_bare_rate(&self) -> bool {
        self.unit.is_empty()
            && self.text.ends_with(['k', 'K', 'M'])
            && RTL_RATES.contains(&self.value)
    }

    fn is_bare_centre(&self) -> bool {
        let is_megahertz = match self.unit {
            "" => self.text.ends_with('M') && (self.text.contains('.') || self.value > MAX_BAND),
            unit => unit == "hz",
        };
        is_megahertz && self.value >= RTL_MIN_CENTRE
    }
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The rate and the centre in a name without its extension.
pub(super) fn read(stem: &str) -> (Option<f64>, Option<f64>) {
    let words = Vec::from_iter([""].into_iter().chain(stem.split(['_', '-', ' '])));
    let quantities = Vec::from_iter(words.windows(2).map(|pair| Quantity::of(pair[1], pair[0])));
    let with_unit = |unit| quantities.iter().flatten().filter(move |it| it.unit == unit);
    if let Some(rate) = only(with_unit("sps")) {
        let centre = only(with_unit("hz").filter(|it| it.value > 2.0 * rate.value));
        return (rate.certain(), centre.and_then(Quantity::certain));
    }
    let pairs = quantities.windows(2).filter_map(|pair| pair[0].as_ref().zip(pair[1].as_ref()));
    let either_way = pairs.flat_map(|(first, second)| [(first, second), (second, first)]);
    only(either_way.filter(|(rate, centre)| rate.is_bare_rate() && centre.is_bare_centre()))
        .and_then(|(rate, centre)| rate.certain().zip(centre.certain()))
        .unzip()
}
