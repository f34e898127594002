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
        check_sample_rate(sample_rate)?;
        let edge = |edge: f64| {
            let cycles = edge / sample_rate;
            if !(cycles > 0.0 && cycles < 0.5) {
                let nyquist = sample_rate / 2.0;
                fail!(
                    InvalidArgument,
                    "a band edge must be above 0 and below {nyquist}, not {edge}"
                );
            }
            Ok(cycles)
        };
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
