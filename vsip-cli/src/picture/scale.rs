//! An axis: its range, its label and its ticks.

pub struct Scale {
    pub label: String,
    range: [f64; 2],
}

pub struct Tick {
    /// From 0 to 1 along the axis.
    pub place: f64,
    /// A minor tick has none.
    pub text: Option<String>,
}

impl Scale {
    pub fn new(label: &str, range: [f64; 2]) -> Self {
        Self { label: label.to_owned(), range }
    }

    /// In the largest of `units` that the values fill, and in which ticks need only a few decimals.
    pub fn with_units(name: &str, [low, high]: [f64; 2], units: &[(f64, &str)]) -> Self {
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
        let [low, high] = [low - origin, high - origin];
        let (size, unit) = unit_for(low.abs().max(high.abs()), span);
        Self::new(&format!("{name} ({unit}{from})"), [low / size, high / size])
    }

    /// Where `value` lies, from 0 to 1 if it is in range.
    pub fn place(&self, value: f64) -> f64 {
        (value - self.range[0]) / (self.range[1] - self.range[0])
    }

    /// At most about `most` labelled ticks, at 1, 2 or 5 times a power of ten, with minor ones between.
    pub fn ticks(&self, most: f64) -> Vec<Tick> {
        let [low, high] = self.range;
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
            Tick { place: self.place(value), text }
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
    fn a_range_with_no_width_has_no_ticks() {
        for range in [[1e300, 1e300], [0.0, f64::INFINITY], [1e18, 1e18 + 256.0]] {
            assert_eq!(labelled(range).1, "");
        }
    }
}
