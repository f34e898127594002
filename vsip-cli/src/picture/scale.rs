//! An axis: its range, its label and its ticks.

/// The most pieces of a broken axis, and the share of it that each break takes.
const MAX_PIECES: usize = 6;
const BREAK: f64 = 0.05;

pub struct Scale {
    pub label: String,
    /// The ranges that it shows, in order, each with an equal share of it.
    pieces: Vec<[f64; 2]>,
    /// Ticks count from this value, in units of this size.
    origin: f64,
    unit: f64,
}

pub struct Tick {
    /// From 0 to 1 along the axis.
    pub place: f64,
    /// A minor tick has none.
    pub text: Option<String>,
}

impl Scale {
    pub fn new(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), pieces: vec![range], origin: 0.0, unit: 1.0 }
    }

    /// In the largest of `units` that the values fill, and in which ticks need only a few decimals.
    pub fn with_units(name: &str, range: [f64; 2], units: &[(f64, &str)]) -> Self {
        Self::of_pieces(name, vec![range], units)
    }

    fn of_pieces(name: &str, pieces: Vec<[f64; 2]>, units: &[(f64, &str)]) -> Self {
        let (low, high) = (pieces[0][0], pieces[pieces.len() - 1][1]);
        let narrowest = pieces.iter().map(|[low, high]| high - low).fold(f64::INFINITY, f64::min);
        let unit_for = |reach: f64, span: f64| {
            let suits = |&&(size, _): &&(f64, &str)| reach >= size && span >= size / 40.0;
            *units.iter().find(suits).unwrap_or(&units[units.len() - 1])
        };
        let (reach, span) = (low.abs().max(high.abs()), high - low);
        // A narrow band far from 0 would need more digits than the margin holds, so it is told from its middle.
        let (origin, from) = if (2e4..1e12).contains(&(reach / span)) {
            let step = 10_f64.powf(span.log10().floor());
            let (origin, (size, unit)) =
                ((low.midpoint(high) / step).round() * step, unit_for(reach, reach));
            let decimals = (size / step).log10().round().max(0.0) as usize;
            (origin, format!(" from {:.decimals$} {unit}", origin / size))
        } else {
            (0.0, String::new())
        };
        let (size, unit) = unit_for((low - origin).abs().max((high - origin).abs()), narrowest);
        Self { label: format!("{name} ({unit}{from})"), pieces, origin, unit: size }
    }

    /// [`with_units`](Self::with_units) for one or more `ranges`, with a break where the space between two is wider
    /// than either. An axis that would need too many breaks has none.
    pub fn broken(name: &str, mut ranges: Vec<[f64; 2]>, units: &[(f64, &str)]) -> Self {
        ranges.sort_by(|a, b| a[0].total_cmp(&b[0]));
        ranges.dedup_by(|next, piece| {
            let is_near = next[0] - piece[1] <= (next[1] - next[0]).max(piece[1] - piece[0]);
            if is_near {
                piece[1] = piece[1].max(next[1]);
            }
            is_near
        });
        if ranges.len() > MAX_PIECES {
            ranges = vec![[ranges[0][0], ranges[ranges.len() - 1][1]]];
        }
        Self::of_pieces(name, ranges, units)
    }

    /// The share of the axis that each piece takes.
    fn share(&self) -> f64 {
        (1.0 - BREAK * (self.pieces.len() - 1) as f64) / self.pieces.len() as f64
    }

    /// Where each break starts and ends.
    pub fn breaks(&self) -> impl Iterator<Item = [f64; 2]> {
        let ends = (1..self.pieces.len()).map(|index| index as f64 * (self.share() + BREAK));
        ends.map(|end| [end - BREAK, end])
    }

    /// Where `value` lies, from 0 to 1 if it is in range.
    pub fn place(&self, value: f64) -> f64 {
        let index = self.pieces[1..].partition_point(|piece| piece[0] <= value);
        self.place_in(index, value)
    }

    fn place_in(&self, index: usize, value: f64) -> f64 {
        let ([low, high], share) = (self.pieces[index], self.share());
        index as f64 * (share + BREAK) + share * (value - low) / (high - low)
    }

    /// At most about `most` labelled ticks, at 1, 2 or 5 times a power of ten, with minor ones between.
    pub fn ticks(&self, most: f64) -> Vec<Tick> {
        (0..self.pieces.len()).flat_map(|index| self.ticks_in(index, most * self.share())).collect()
    }

    fn ticks_in(&self, piece: usize, most: f64) -> Vec<Tick> {
        let [low, high] = self.pieces[piece].map(|value| (value - self.origin) / self.unit);
        let least = (high - low) / most.max(2.0);
        // Past this, neighbouring ticks would be the same number.
        if !least.is_normal() || low.abs().max(high.abs()) / least > 1e14 {
            return Vec::new();
        }
        let power = 10_f64.powf(least.log10().floor());
        let steps = [(1.0, 5), (2.0, 4), (5.0, 5)].map(|(digit, parts)| (digit * power, parts));
        let (step, parts) = steps.into_iter().find(|it| it.0 >= least).unwrap_or((10.0 * power, 5));
        let (minor, decimals) =
            (step / parts as f64, (-step.log10() - 1e-9).ceil().max(0.0) as usize);
        let tick = |index: i64| {
            let value = index as f64 * minor;
            let text =
                (index % parts == 0).then(|| format!("{value:.decimals$}").replace('-', "−"));
            Tick { place: self.place_in(piece, self.origin + value * self.unit), text }
        };
        ((low / minor - 1e-6).ceil() as i64..=(high / minor + 1e-6).floor() as i64)
            .map(tick)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::HERTZ;

    fn labelled(range: [f64; 2]) -> (String, String) {
        let scale = Scale::with_units("F", range, HERTZ);
        let texts: Vec<String> =
            scale.ticks(5.0).into_iter().filter_map(|tick| tick.text).collect();
        (scale.label, texts.join(" "))
    }

    #[test]
    fn ticks_are_round_numbers_in_a_fitting_unit() {
        let cases = [
            ([0.0, 24e3], "F (kHz)", "0 5 10 15 20"),
            ([-400.0, 400.0], "F (Hz)", "−400 −200 0 200 400"),
            ([1089e6, 1091e6], "F (MHz)", "1089.0 1089.5 1090.0 1090.5 1091.0"),
            ([436.976e6, 437.024e6], "F (MHz)", "436.98 436.99 437.00 437.01 437.02"),
            (
                [10_488_999_500.0, 10_489_000_500.0],
                "F (Hz from 10.489000 GHz)",
                "−400 −200 0 200 400",
            ),
        ];
        for (range, label, texts) in cases {
            assert_eq!(labelled(range), (label.to_owned(), texts.to_owned()));
        }
    }

    #[test]
    fn an_axis_is_broken_between_ranges_that_are_far_apart() {
        let scale = Scale::broken("F", vec![[433e6, 434e6], [99e6, 100e6], [100e6, 101e6]], HERTZ);
        let places =
            [99e6, 100e6, 101e6, 433e6, 434e6].map(|value| (scale.place(value) * 1e4).round());
        assert_eq!(places, [0.0, 2375.0, 4750.0, 5250.0, 10_000.0]);
        let texts = Vec::from_iter(scale.ticks(5.0).into_iter().filter_map(|tick| tick.text));
        assert_eq!(texts, ["99", "100", "101", "433.0", "433.5", "434.0"]);
        let hops = (1..8).map(|hop| [f64::from(hop), f64::from(hop) + 0.1]);
        assert_eq!(Scale::broken("F", hops.collect(), HERTZ).breaks().count(), 0);
    }

    #[test]
    fn a_range_with_no_width_has_no_ticks() {
        for range in [[1e300, 1e300], [0.0, f64::INFINITY], [1e18, 1e18 + 256.0]] {
            assert_eq!(labelled(range).1, "");
        }
    }
}
