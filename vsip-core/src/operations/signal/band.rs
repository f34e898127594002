//! The frequencies that a designed filter passes.

use crate::{Result, fail};

/// What a filter passes. Its edges are in the units of the sample rate, and lie between 0 and half of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Band {
    /// Everything below an edge.
    LowPass(f64),
    /// Everything above an edge.
    HighPass(f64),
    /// Everything between a lower and an upper edge.
    BandPass(f64, f64),
    /// Everything but what is between a lower and an upper edge.
    BandStop(f64, f64),
}

pub(super) fn check_sample_rate(sample_rate: f64) -> Result<()> {
    if !(sample_rate > 0.0 && sample_rate.is_finite()) {
        fail!(InvalidArgument, "the sample rate must be a positive number, not {sample_rate}");
    }
    Ok(())
}

/// A `frequency` strictly between 0 and half the sample rate, in cycles per sample. `what` names it in an error.
pub(super) fn edge_per_sample(frequency: f64, sample_rate: f64, what: &str) -> Result<f64> {
    check_sample_rate(sample_rate)?;
    let (cycles, nyquist) = (frequency / sample_rate, sample_rate / 2.0);
    if !(cycles > 0.0 && cycles < 0.5) {
        fail!(InvalidArgument, "{what} must be above 0 and below {nyquist}, not {frequency}");
    }
    Ok(cycles)
}

/// An analogue filter's edge, which may be any positive number.
pub(super) fn analog_edge(edge: f64) -> Result<f64> {
    if !(edge > 0.0 && edge.is_finite()) {
        fail!(InvalidArgument, "a band edge must be a positive number, not {edge}");
    }
    Ok(edge)
}

impl Band {
    /// The same kind of band, with each edge moved.
    pub(super) fn map(self, edge: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::LowPass(high) => Self::LowPass(edge(high)),
            Self::HighPass(low) => Self::HighPass(edge(low)),
            Self::BandPass(low, high) => Self::BandPass(edge(low), edge(high)),
            Self::BandStop(low, high) => Self::BandStop(edge(low), edge(high)),
        }
    }

    /// The same band in cycles per sample.
    pub(super) fn per_sample(self, sample_rate: f64) -> Result<Self> {
        self.checked(|edge| edge_per_sample(edge, sample_rate, "a band edge"))
    }

    /// The same band with each edge passed through `edge`, if they rise.
    pub(super) fn checked(self, edge: impl Fn(f64) -> Result<f64>) -> Result<Self> {
        Ok(match self {
            Self::LowPass(high) => Self::LowPass(edge(high)?),
            Self::HighPass(low) => Self::HighPass(edge(low)?),
            Self::BandPass(low, high) | Self::BandStop(low, high) if low >= high => {
                fail!(InvalidArgument, "a band's edges must rise, and {low} is not below {high}")
            }
            Self::BandPass(low, high) => Self::BandPass(edge(low)?, edge(high)?),
            Self::BandStop(low, high) => Self::BandStop(edge(low)?, edge(high)?),
        })
    }
}
