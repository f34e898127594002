//! The options that say what to filter, and the filters that they ask for.

use anyhow::{Context, Result, bail, ensure};
use vsip::prelude::*;
use vsip::signal::{
    Band, BesselNorm, IirFamily, Specification, firwin, iirfilter, iirnotch, kaiserord,
};

use super::resampling::Resampling;
use crate::units::{HERTZ, parse_hertz, quantity};

const MAX_TAPS: usize = (1 << 20) + 1;
const MAX_NOTCHES: usize = 256;
const TOO_STEEP: &str = "no filter meets the specification (widen --transition, or give --order)";
const DEFAULT_QUALITY: f64 = 30.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Filter")]
#[command(group = clap::ArgGroup::new("band"))]
pub struct DesignOptions {
    /// Keep what is below this frequency, such as 4k
    #[arg(long, alias = "lowpass", value_name = "HZ", value_parser = parse_hertz, group = "band")]
    low_pass: Option<f64>,
    /// Keep what is above this frequency
    #[arg(long, alias = "highpass", value_name = "HZ", value_parser = parse_hertz, group = "band")]
    high_pass: Option<f64>,
    /// Keep what is between these frequencies, such as 300:3.4k
    #[arg(long, alias = "bandpass", value_name = "LOW:HIGH", value_parser = parse_edges, group = "band")]
    band_pass: Option<[f64; 2]>,
    /// Keep what is outside these frequencies
    #[arg(long, alias = "bandstop", value_name = "LOW:HIGH", value_parser = parse_edges, group = "band")]
    band_stop: Option<[f64; 2]>,
    /// The kind of filter for that band
    #[arg(long, default_value = "fir", value_name = "NAME", requires = "band")]
    design: Design,
    /// How far beyond each edge the stop band starts [default: a fifth of the edge, or half the room]
    #[arg(long, value_name = "HZ", value_parser = parse_hertz, requires = "band")]
    transition: Option<f64>,
    /// The order, in place of the least that meets the transition
    #[arg(long, value_name = "N", conflicts_with = "transition", requires = "band")]
    order: Option<u32>,
    /// How far the gain may stray in the pass band
    #[arg(long, default_value_t = 0.1, value_name = "DB", requires = "band")]
    ripple: f64,
    /// How far down the stop band is, and the aliases of --resample
    #[arg(long, default_value_t = 80.0, value_name = "DB")]
    attenuation: f64,
    /// Remove one frequency, over a width of HZ / Q. It may be repeated [default Q: 30]
    #[arg(long, value_name = "HZ[:Q]", value_parser = parse_notch)]
    notch: Vec<[f64; 2]>,
    /// The sample rate of the output
    #[arg(long, value_name = "HZ", value_parser = parse_hertz)]
    resample: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Design {
    Fir,
    Butterworth,
    Chebyshev1,
    Chebyshev2,
    Elliptic,
    Bessel,
}

fn parse_edges(text: &str) -> Result<[f64; 2], String> {
    let (low, high) = text.split_once(':').ok_or("expected two frequencies, such as 300:3.4k")?;
    Ok([parse_hertz(low)?, parse_hertz(high)?])
}

fn parse_notch(text: &str) -> Result<[f64; 2], String> {
    let Some((frequency, quality)) = text.split_once(':') else {
        return Ok([parse_hertz(text)?, DEFAULT_QUALITY]);
    };
    Ok([
        parse_hertz(frequency)?,
        quality.parse().map_err(|_| "expected a quality factor, as in 50:30")?,
    ])
}

/// What is done to the samples, in the order of the fields.
#[derive(Default)]
pub struct Chain {
    /// That of the input.
    pub rate: f64,
    pub sections: Vec<Matrix<f64>>,
    /// They are symmetric, and odd in number.
    pub taps: Option<Vector<f64>>,
    pub resampling: Option<Resampling>,
    /// A few words on each step, and the highest frequency that it concerns.
    pub steps: Vec<(String, f64)>,
}

impl Chain {
    pub fn outputs_of(&self, inputs: usize) -> usize {
        self.resampling.as_ref().map_or(inputs, |resampling| resampling.outputs_of(inputs))
    }
}

impl DesignOptions {
    pub fn chain(&self, rate: f64) -> Result<Chain> {
        let bands = [
            self.low_pass.map(Band::LowPass),
            self.high_pass.map(Band::HighPass),
            self.band_pass.map(|[low, high]| Band::BandPass(low, high)),
            self.band_stop.map(|[low, high]| Band::BandStop(low, high)),
        ];
        let (band, mut chain) =
            (bands.into_iter().flatten().next(), Chain { rate, ..Chain::default() });
        ensure!(
            band.is_some() || !self.notch.is_empty() || self.resample.is_some(),
            "there is nothing to do: give --low-pass, --high-pass, --band-pass, --band-stop, --notch or --resample"
        );
        ensure!(self.notch.len() <= MAX_NOTCHES, "there may be at most {MAX_NOTCHES} notches");
        if let Some(band) = band {
            self.add_band(band, &mut chain)?;
        }
        for &[frequency, quality] in &self.notch {
            chain.sections.push(iirnotch(frequency, quality, rate).context("--notch")?);
            chain.steps.push((format!("notch at {}", quantity(frequency, HERTZ, 6)), frequency));
        }
        if let Some(new_rate) = self.resample.filter(|&new_rate| new_rate != rate) {
            chain.resampling =
                Some(Resampling::new(rate, new_rate, self.attenuation).context("--resample")?);
            chain
                .steps
                .push((format!("resampled to {}", quantity(new_rate, HERTZ, 6)), new_rate / 2.0));
        }
        Ok(chain)
    }

    fn add_band(&self, band: Band, chain: &mut Chain) -> Result<()> {
        let (rate, pass, Self { ripple, attenuation, .. }) = (chain.rate, edges(band), self);
        let (ripple, attenuation, nyquist) = (*ripple, *attenuation, rate / 2.0);
        // Beyond the lowest edge, and beyond the highest.
        let rooms = match band {
            Band::LowPass(edge) => [nyquist - edge; 2],
            Band::HighPass(edge) => [edge; 2],
            Band::BandPass(low, high) => [low, nyquist - high],
            Band::BandStop(low, high) => [(high - low) / 2.0; 2],
        };
        let highest = pass[pass.len() - 1];
        ensure!(
            pass[0] > 0.0 && highest < nyquist && pass.is_sorted_by(|a, b| a < b),
            "a band's edges must rise from above 0 to below {}, which is half the sample rate",
            quantity(nyquist, HERTZ, 6)
        );
        let transitions = [(pass[0], rooms[0]), (highest, rooms[1])]
            .map(|(edge, room)| self.transition.unwrap_or((edge / 5.0).min(room / 2.0)));
        let (transition, room) = (transitions[0].min(transitions[1]), rooms[0].min(rooms[1]));
        ensure!(
            transition > 0.0 && transition < room,
            "--transition must be above 0 and below {room} Hz"
        );
        ensure!(ripple > 0.0, "--ripple must be above 0, not {ripple}");
        ensure!(self.order != Some(0), "--order must be at least 1");
        let order = self.order.map(|order| order as usize);
        if self.design == Design::Fir {
            // A window's ripple is the same in both bands, and goes both ways from 1.
            let for_ripple = -20.0 * (1.0 - 10_f64.powf(-ripple / 20.0)).log10();
            let decibels = if for_ripple > attenuation { for_ripple } else { attenuation };
            let (len, window) = kaiserord(decibels, transition, rate)?;
            let (len, band) = match order {
                Some(order) if order % 2 == 1 => {
                    bail!("a FIR filter needs an even --order, for a whole delay")
                }
                Some(order) => (order + 1, band),
                None => (len | 1, widened(band, [transition / 2.0; 2])),
            };
            ensure!(
                len <= MAX_TAPS,
                "it takes {len} taps, and the most is {MAX_TAPS}: widen --transition, or give --design elliptic"
            );
            chain.taps = Some(firwin(len, band, window, rate)?);
            chain.steps.push((format!("FIR of {len} taps"), highest));
            return Ok(());
        }
        let wanted = || {
            Specification::new(&pass, &edges(widened(band, transitions)), ripple, attenuation, rate)
        };
        let (order, band, family) = match (self.design, order) {
            (Design::Butterworth, None) => wanted()?.butterworth().context(TOO_STEEP)?,
            (Design::Chebyshev1, None) => wanted()?.chebyshev1().context(TOO_STEEP)?,
            (Design::Chebyshev2, None) => wanted()?.chebyshev2().context(TOO_STEEP)?,
            (Design::Elliptic, None) => wanted()?.elliptic().context(TOO_STEEP)?,
            (_, None) => bail!("a Bessel filter needs --order"),
            (Design::Butterworth, Some(order)) => (order, band, IirFamily::Butterworth),
            (Design::Chebyshev1, Some(order)) => (order, band, IirFamily::Chebyshev1 { ripple }),
            (Design::Chebyshev2, Some(order)) => {
                (order, band, IirFamily::Chebyshev2 { attenuation })
            }
            (Design::Elliptic, Some(order)) => {
                (order, band, IirFamily::Elliptic { ripple, attenuation })
            }
            (_, Some(order)) => (order, band, IirFamily::Bessel(BesselNorm::Magnitude)),
        };
        chain.sections.push(iirfilter(order, band, family, rate)?);
        chain.steps.push((format!("{:?} of order {order}", self.design), highest));
        Ok(())
    }
}

fn edges(band: Band) -> Vec<f64> {
    match band {
        Band::LowPass(edge) | Band::HighPass(edge) => vec![edge],
        Band::BandPass(low, high) | Band::BandStop(low, high) => vec![low, high],
    }
}

/// The band that passes so many more hertz beyond its lowest edge, and beyond its highest.
fn widened(band: Band, [first, last]: [f64; 2]) -> Band {
    match band {
        Band::LowPass(edge) => Band::LowPass(edge + last),
        Band::HighPass(edge) => Band::HighPass(edge - first),
        Band::BandPass(low, high) => Band::BandPass(low - first, high + last),
        Band::BandStop(low, high) => Band::BandStop(low + first, high - last),
    }
}
