//! Triangular filters that are evenly spaced in pitch.

use std::ops::Range;

use super::band::check_sample_rate;
use super::coefficients::to_node;
use crate::graph::Node;
use crate::memory::collect;
use crate::{Context, DType, Result, fail};

/// The most weights in a bank.
const MAX_WEIGHTS: usize = 1 << 27;

/// A mel scale, with the heights that its filters usually have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MelScale {
    /// Linear up to 1 kHz and logarithmic above, with filters of unit area in hertz. It is librosa's default.
    #[default]
    Slaney,
    /// `2595 log10(1 + f / 700)`, with filters that peak at 1. It is torchaudio's default.
    Htk,
}

impl MelScale {
    /// Slaney's scale has 15 mels up to 1 kHz, and then 27 for each factor of 6.4.
    fn mels(self, hertz: f64) -> f64 {
        match self {
            Self::Slaney if hertz < 1000.0 => hertz * 0.015,
            Self::Slaney => 15.0 + 27.0 * (hertz / 1000.0).log(6.4),
            Self::Htk => 2595.0 * (1.0 + hertz / 700.0).log10(),
        }
    }

    fn hertz(self, mels: f64) -> f64 {
        match self {
            Self::Slaney if mels < 15.0 => mels / 0.015,
            Self::Slaney => 1000.0 * 6.4_f64.powf((mels - 15.0) / 27.0),
            Self::Htk => 700.0 * (10_f64.powf(mels / 2595.0) - 1.0),
        }
    }
}

/// The `[fft_len / 2 + 1, count]` weights of `count` filters that span `band`, in hertz.
pub fn mel_filters(
    context: &Context,
    dtype: DType,
    count: usize,
    fft_len: usize,
    band: Range<f64>,
    scale: MelScale,
    sample_rate: f64,
) -> Result<Node> {
    check_sample_rate(sample_rate)?;
    let bins = fft_len / 2 + 1;
    if fft_len == 0 || !(1..=MAX_WEIGHTS).contains(&count.saturating_mul(bins)) {
        fail!(
            InvalidArgument,
            "{count} filters for a transform of {fft_len} do not have from 1 to 2^27 weights"
        );
    }
    let (low, high) = (scale.mels(band.start), scale.mels(band.end));
    let step = (high - low) / (count + 1) as f64;
    let corners = collect((0..count + 2).map(|index| scale.hertz(low + step * index as f64)))?;
    if !(0.0 <= band.start && band.end <= sample_rate / 2.0 && corners.is_sorted_by(|a, b| a < b)) {
        fail!(
            InvalidArgument,
            "the band must rise, from 0 to half of {sample_rate} at most, not {band:?}"
        );
    }
    let weight = |index: usize| {
        let hertz = (index / count) as f64 * sample_rate / fft_len as f64;
        let [left, peak, right] = [0, 1, 2].map(|corner| corners[index % count + corner]);
        let height = if scale == MelScale::Slaney { 2.0 / (right - left) } else { 1.0 };
        height * ((hertz - left) / (peak - left)).min((right - hertz) / (right - peak)).max(0.0)
    };
    to_node(context, dtype, &[bins, count], &collect((0..bins * count).map(weight))?)
}
