//! The least order that meets a specification.

use std::f64::consts::PI;

use num_complex::Complex64;

use super::IirFamily;
use super::elliptic::Modulus;
use super::prototype::{MAX_ORDER, epsilons, images};
use crate::operations::signal::band::{Band, analog_edge, edge_per_sample};
use crate::{Result, fail};

/// What a recursive filter must pass and stop. Each method gives the least order of one family that does so, with the
/// band and the family to design it from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Specification {
    /// The pass band of the analogue filter.
    band: Band,
    /// Where the stop band of the low-pass prototype starts.
    stop: f64,
    ripple: f64,
    attenuation: f64,
    /// The ε of the pass band, and that of the stop band.
    epsilons: (f64, f64),
    sample_rate: Option<f64>,
}

impl Specification {
    /// A loss of at most `ripple` decibels up to the `pass` edges, and of at least `attenuation` beyond the `stop`
    /// edges. One edge of each makes a low-pass or a high-pass filter, and two of each, one pair within the other,
    /// a band-pass or a band-stop filter.
    pub fn new(
        pass: &[f64],
        stop: &[f64],
        ripple: f64,
        attenuation: f64,
        sample_rate: f64,
    ) -> Result<Self> {
        let warp = |edge| Ok((PI * edge_per_sample(edge, sample_rate, "a band edge")?).tan());
        let analog = Self::with_edges(pass, stop, ripple, attenuation, warp)?;
        Ok(Self { sample_rate: Some(sample_rate), ..analog })
    }

    /// [`new`](Self::new) for an analogue filter, whose edges are in radians a second.
    pub fn analog(pass: &[f64], stop: &[f64], ripple: f64, attenuation: f64) -> Result<Self> {
        Self::with_edges(pass, stop, ripple, attenuation, analog_edge)
    }

    fn with_edges(
        pass: &[f64],
        stop: &[f64],
        ripple: f64,
        attenuation: f64,
        warp: impl Fn(f64) -> Result<f64>,
    ) -> Result<Self> {
        let epsilons = epsilons(ripple, attenuation)?;
        let warped =
            |edges: &[f64]| edges.iter().map(|&edge| warp(edge)).collect::<Result<Vec<f64>>>();
        let (band, stop) = match (&warped(pass)?[..], &warped(stop)?[..]) {
            (&[pass], &[stop]) if pass < stop => (Band::LowPass(pass), stop / pass),
            (&[pass], &[stop]) if stop < pass => (Band::HighPass(pass), pass / stop),
            (&[low, high], &[below, above]) if below < low && low < high && high < above => {
                let in_prototype = |edge: f64| (edge - low * high / edge).abs() / (high - low);
                (Band::BandPass(low, high), in_prototype(below).min(in_prototype(above)))
            }
            (&[below, above], &[low, high]) if below < low && low < high && high < above => {
                // The order is least when both bands have one centre, so one pass edge moves inwards.
                let (below, above) = (below.max(low * high / above), above.min(low * high / below));
                (Band::BandStop(below, above), (above - below) / (high - low))
            }
            _ => fail!(
                InvalidArgument,
                "the pass edges {pass:?} and the stop edges {stop:?} must be two different numbers, or two rising \
                 pairs with one inside the other"
            ),
        };
        Ok(Self { band, stop, ripple, attenuation, epsilons, sample_rate: None })
    }

    /// For [`IirFamily::Butterworth`]. The loss at the pass edges is exactly the ripple.
    pub fn butterworth(&self) -> Result<(usize, Band, IirFamily)> {
        let order = whole_order(self.discrimination().ln() / self.stop.ln())?;
        Ok((order, self.band_at(self.epsilons.0.powf(-1.0 / order as f64)), IirFamily::Butterworth))
    }

    /// For [`IirFamily::Chebyshev1`].
    pub fn chebyshev1(&self) -> Result<(usize, Band, IirFamily)> {
        Ok((
            self.chebyshev_order()?,
            self.band_at(1.0),
            IirFamily::Chebyshev1 { ripple: self.ripple },
        ))
    }

    /// For [`IirFamily::Chebyshev2`]. The loss at the pass edges is exactly the ripple.
    pub fn chebyshev2(&self) -> Result<(usize, Band, IirFamily)> {
        let order = self.chebyshev_order()?;
        let band = self.band_at((self.discrimination().acosh() / order as f64).cosh());
        Ok((order, band, IirFamily::Chebyshev2 { attenuation: self.attenuation }))
    }

    /// For [`IirFamily::Elliptic`].
    pub fn elliptic(&self) -> Result<(usize, Band, IirFamily)> {
        let ratio = |inverse: f64| Modulus::new(1.0 / inverse).period_ratio();
        let order = whole_order(ratio(self.discrimination()) / ratio(self.stop))?;
        let Self { ripple, attenuation, .. } = *self;
        Ok((order, self.band_at(1.0), IirFamily::Elliptic { ripple, attenuation }))
    }

    fn discrimination(&self) -> f64 {
        self.epsilons.1 / self.epsilons.0
    }

    fn chebyshev_order(&self) -> Result<usize> {
        whole_order(self.discrimination().acosh() / self.stop.acosh())
    }

    /// The band whose edges are at this frequency of the prototype.
    fn band_at(&self, frequency: f64) -> Band {
        let edges = images(Complex64::I * frequency, self.band);
        let (high, low) = (edges[0].norm(), edges[edges.len() - 1].norm());
        let band = match self.band {
            Band::LowPass(_) => Band::LowPass(high),
            Band::HighPass(_) => Band::HighPass(low),
            Band::BandPass(..) => Band::BandPass(low, high),
            Band::BandStop(..) => Band::BandStop(low, high),
        };
        self.sample_rate.map_or(band, |rate| band.map(|edge| edge.atan() / PI * rate))
    }
}

fn whole_order(order: f64) -> Result<usize> {
    let whole = order.ceil().max(1.0);
    if whole > MAX_ORDER as f64 {
        fail!(
            InvalidArgument,
            "the specification needs an order of {whole}, and the most is {MAX_ORDER}: widen the transition"
        );
    }
    Ok(whole as usize)
}
