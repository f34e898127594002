//! The axes and headings of a picture of spectra.

use super::{Capture, Spectra};
use crate::picture::Scale;
use crate::units::{HERTZ, RATES, SECONDS, quantity};

impl Spectra<'_> {
    /// From the lower edge of the first bin to the upper edge of the last, when tuned to `centre`.
    pub fn band(&self, centre: f64) -> [f64; 2] {
        let first = if self.info().is_complex() { -((self.len / 2) as f64) } else { 0.0 };
        let edges =
            [first - 0.5, first + self.bins() as f64 - 0.5].map(|bin| bin / self.len as f64);
        self.info().sample_rate.map_or(edges, |rate| edges.map(|it| centre + it * rate))
    }

    /// An axis for the bands of all these centres.
    pub fn frequencies(&self, centres: impl Iterator<Item = f64>) -> Scale {
        match self.info().sample_rate {
            Some(_) => Scale::broken("Frequency", centres.map(|it| self.band(it)).collect(), HERTZ),
            None => Scale::new("Frequency (cycles per sample)", self.band(0.0)),
        }
    }

    /// The part of the [time](Self::times) of `count` frames that `capture` takes, and the part that lies within half
    /// a hop of the middle of one of its frames.
    pub fn parts(&self, capture: &Capture, count: usize) -> [[f64; 2]; 2] {
        let (total, margin) = (self.samples_in(count), (self.len - self.hop) as f64 / 2.0);
        let frames = [capture.frames.start, capture.frames.end.min(count)];
        [
            [capture.samples.start, capture.samples.end]
                .map(|sample| (sample as f64 / total).min(1.0)),
            frames.map(|frame| ((frame * self.hop) as f64 + margin) / total),
        ]
    }

    fn samples_in(&self, count: usize) -> f64 {
        ((count - 1) * self.hop + self.len) as f64
    }

    /// From the start to the end of `count` frames.
    pub fn times(&self, count: usize) -> Scale {
        let edges = [0.0, self.samples_in(count)];
        match self.info().sample_rate {
            Some(rate) if edges[1] / rate > 36_000.0 => {
                Scale::new("Time (h)", edges.map(|it| it / rate / 3600.0))
            }
            Some(rate) if edges[1] / rate > 1200.0 => {
                Scale::new("Time (min)", edges.map(|it| it / rate / 60.0))
            }
            Some(rate) => Scale::with_units("Time", edges.map(|it| it / rate), SECONDS),
            None => {
                Scale::with_units("Time", edges, &[(1e6, "millions of samples"), (1.0, "samples")])
            }
        }
    }

    pub fn density_label(&self) -> String {
        let unit = if self.input.reader.scaling().1 == 1.0 { "dB" } else { "dBFS" };
        let per = if self.info().sample_rate.is_some() { "/Hz" } else { "" };
        format!("Power density ({unit}{per})")
    }

    /// The title, and a line on how the spectra were made that ends with `remark`.
    pub fn headings(&self, kind: &str, remark: &str) -> [String; 2] {
        let (info, arguments) = (self.info(), self.arguments);
        let name = self.input.reader.path().and(arguments.input.file_name());
        let mut title = format!(
            "{kind} of {}",
            name.map_or("standard input".into(), |it| it.to_string_lossy())
        );
        if info.channels() > 1 {
            title += &format!(", channel {}", arguments.channel);
        }
        let kind = if info.is_complex() { "complex" } else { "real" };
        let facts = [
            info.duration().zip(info.sample_rate).map(|(seconds, rate)| {
                format!("{} at {}, {kind}", quantity(seconds, SECONDS, 2), quantity(rate, RATES, 6))
            }),
            Some(format!("{}-point {:?} window, hop {}", self.len, arguments.window, self.hop)),
            info.sample_rate
                .map(|rate| format!("{} bins", quantity(rate / self.len as f64, HERTZ, 2))),
            (!remark.is_empty()).then(|| remark.to_owned()),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        [arguments.picture.title.clone().unwrap_or(title), facts.join("  ·  ")]
    }
}
