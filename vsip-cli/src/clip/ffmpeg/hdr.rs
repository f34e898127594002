//! The static metadata of HDR10.

use super::probe::{Probe, number};

#[derive(Default)]
pub struct Hdr {
    /// Of the mastering display: x and y of red, green, blue and white, then the most and the least cd/m².
    pub display: Option<[f64; 10]>,
    /// MaxCLL and MaxFALL, in cd/m².
    pub light: Option<[f64; 2]>,
}

impl Hdr {
    pub fn of(probe: &Probe) -> Self {
        #[rustfmt::skip]
        let display = [
            "red_x", "red_y", "green_x", "green_y", "blue_x", "blue_y", "white_point_x",
            "white_point_y", "max_luminance", "min_luminance",
        ];
        Self {
            display: numbers(probe, "mastering display", display),
            light: numbers(probe, "content light level", ["max_content", "max_average"]),
        }
    }

    /// x265's settings for it, which ffmpeg does not make before version 7.
    pub fn x265_settings(&self) -> impl Iterator<Item = String> {
        let display = self.display.map(|[points @ .., most, least]| {
            let [rx, ry, gx, gy, bx, by, wx, wy] = points.map(|value| (value * 5e4).round());
            let [most, least] = [most, least].map(|value| (value * 1e4).round());
            format!(
                "master-display=G({gx},{gy})B({bx},{by})R({rx},{ry})WP({wx},{wy})L({most},{least})"
            )
        });
        display.into_iter().chain(self.light.map(|[peak, mean]| format!("max-cll={peak},{mean}")))
    }
}

fn numbers<const N: usize>(probe: &Probe, kind: &str, keys: [&str; N]) -> Option<[f64; N]> {
    let data = probe.side_data(kind)?;
    keys.iter().map(|key| number(&data[key])).collect::<Option<Vec<_>>>()?.try_into().ok()
}
