//! Draws the gain of the filters.

use anyhow::Result;
use vsip::prelude::*;
use vsip::signal::TransferFunction;
use vsip_io::Output;

use super::design::Chain;
use crate::picture::{Chart, PictureOptions, Scale, decibels};
use crate::units::{HERTZ, RATES, quantity};

/// How many times the highest frequency of interest the axis reaches, so that a narrow filter can be seen.
const REACH: f64 = 4.0;

pub fn draw(chain: &Chain, options: &PictureOptions, output: Output<'_>) -> Result<()> {
    let mut filters = Vec::new();
    for sections in &chain.sections {
        filters.push((TransferFunction::from_sections(sections)?, chain.rate));
    }
    if let Some(taps) = &chain.taps {
        filters.push((TransferFunction::from_taps(taps)?, chain.rate));
    }
    if let Some(resampling) = &chain.resampling {
        filters.push((
            TransferFunction::from_taps(&resampling.taps)?,
            chain.rate * resampling.up as f64,
        ));
    }
    let highest = chain.steps.iter().map(|step| REACH * step.1).reduce(f64::max);
    let (end, mut chart) =
        (highest.unwrap_or(chain.rate).min(chain.rate / 2.0), Chart::new(options.size));
    let mut levels = vec![0.0; 2 * chart.plot_size()[0]];
    let step = end / levels.len() as f64;
    let frequencies = Vector::ramp(step / 2.0, step, levels.len());
    for (filter, rate) in filters {
        let gains = filter.response(&frequencies, rate)?.to_vec()?;
        levels.iter_mut().zip(gains).for_each(|(level, gain)| *level += decibels(gain.norm_sqr()));
    }
    let across = Scale::with_units("Frequency", [0.0, end], HERTZ);
    let up = Scale::new("Gain (dB)", options.curve_range(levels.iter().copied()));
    let facts = [quantity(chain.rate, RATES, 6)]
        .into_iter()
        .chain(chain.steps.iter().map(|step| step.0.clone()));
    let title = options.title.clone().unwrap_or("Frequency response".to_owned());
    chart.draw_grid(&across, &up);
    chart.draw_curves(&[(levels, [0.0, 1.0])], &up);
    chart.draw_axes(&across, &up);
    chart.draw_headings(&[title, Vec::from_iter(facts).join("  ·  ")]);
    chart.save(output)
}
