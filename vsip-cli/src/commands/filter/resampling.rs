//! A change of the sample rate by a ratio of whole numbers.

use anyhow::{Context, Result};
use vsip::Vector;
use vsip::signal::{Band, firwin, kaiserord};
use vsip_io::sigmf::Metadata;

const MAX_FACTOR: usize = 1 << 14;
/// The share of the lower rate's band over which the filter falls, so that its stop band starts where aliases would.
const TRANSITION: f64 = 0.1;

pub struct Resampling {
    /// That of the output.
    pub rate: f64,
    pub up: usize,
    pub down: usize,
    /// They are symmetric, odd in number, and sum to 1.
    pub taps: Vector<f64>,
}

impl Resampling {
    pub fn new(from: f64, rate: f64, attenuation: f64) -> Result<Self> {
        anyhow::ensure!(rate > 0.0, "a sample rate must be above 0");
        let factors = (1..=MAX_FACTOR).find_map(|down| {
            let up = rate / from * down as f64;
            let is_whole = (up / up.round() - 1.0).abs() < 1e-12;
            (is_whole && (1.0..=MAX_FACTOR as f64).contains(&up.round()))
                .then_some((up.round() as usize, down))
        });
        let (up, down) = factors.with_context(|| {
            format!("{rate} Hz over {from} Hz is no ratio of whole numbers from 1 to {MAX_FACTOR}")
        })?;
        // In units of the band that both rates hold.
        let filter_rate = 2.0 * up.max(down) as f64;
        let (len, window) = kaiserord(attenuation, TRANSITION, filter_rate)?;
        let taps = firwin(len | 1, Band::LowPass(1.0 - TRANSITION / 2.0), window, filter_rate)?;
        Ok(Self { rate, up, down, taps })
    }

    pub fn outputs_of(&self, inputs: usize) -> usize {
        usize::try_from((inputs as u128 * self.up as u128).div_ceil(self.down as u128))
            .unwrap_or(usize::MAX)
    }

    /// Keeps SigMF's captures and annotations at their times.
    pub fn move_indices(&self, metadata: &mut Metadata) {
        let Metadata { global, captures, annotations, .. } = metadata;
        for object in captures.iter_mut().chain(annotations).chain([global]) {
            let index = |value: &vsip_io::sigmf::Value| usize::try_from(value.as_u64()?).ok();
            let start = object.get("core:sample_start").and_then(index).unwrap_or(0);
            let fields = [
                ("core:sample_count", start),
                ("core:sample_start", 0),
                ("core:global_index", 0),
                ("core:offset", 0),
            ];
            for (name, from) in fields {
                if let Some(count) = object.get(name).and_then(index) {
                    object[name] = (self.outputs_of(from.saturating_add(count))
                        - self.outputs_of(from))
                    .into();
                }
            }
        }
    }
}
