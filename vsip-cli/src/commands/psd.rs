//! `vsip psd`.

use anyhow::{Result, ensure};
use vsip::prelude::*;

use crate::picture::{Chart, Scale, decibels};
use crate::spectra::{Product, Spectra, SpectraArguments};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    spectra: SpectraArguments,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut spectra = arguments.spectra.open(1024)?;
    if spectra.product == Product::Npy {
        let mut table = spectra.table(Some(spectra.bins()), &[])?;
        table.append(&Vector::from(welch(&mut spectra)?.0))?;
        return table.finish();
    }
    let (output, options) = (spectra.picture_output()?, &arguments.spectra.picture);
    let (densities, remark) = welch(&mut spectra)?;
    let levels: Vec<f64> = densities.into_iter().map(decibels).collect();
    let frequencies = spectra.frequencies();
    let scale = Scale::new(&spectra.density_label(), options.curve_range(&levels));
    let mut chart = Chart::new(options.size);
    chart.draw_grid(&frequencies, &scale);
    chart.draw_curve(&levels, &scale);
    chart.draw_axes(&frequencies, &scale);
    chart.draw_headings(&spectra.headings("Power spectral density", &remark));
    chart.save(output)
}

/// The mean density, and a remark on it. Frames that are not finite are left out, as one would spoil all.
fn welch(spectra: &mut Spectra<'_>) -> Result<(Vec<f64>, String)> {
    let (mut total, mut frames, mut spoilt) = (Vector::<f64>::zeros(spectra.bins()), 0, 0);
    spectra.for_each(&mut |power| {
        let mut sum = power.sum_axis(Axis(0)).evaluated()?;
        if !sum.is_finite().all().get()? {
            let is_sound = power.is_finite().all_axis(Axis(1));
            sum = is_sound.insert_axis(Axis(1)).select(&power, 0.0).sum_axis(Axis(0));
            spoilt += (!is_sound).count().get()?;
        }
        total = (&total + sum).evaluated()?;
        frames += power.shape()[0];
        Ok(())
    })?;
    let sound = frames - spoilt;
    ensure!(sound > 0, "{}: every frame has NaN or infinite samples", spectra.input.name);
    if spoilt > 0 {
        spectra.warn(format_args!(
            "{spoilt} of {frames} frames have NaN or infinite samples, and are left out"
        ));
    }
    let densities = (total / sound as f64).to_vec()?;
    if densities.iter().all(|&density| density == 0.0) {
        spectra.warn("every frame is silent");
        return Ok((densities, "every frame is silent".to_owned()));
    }
    Ok((densities, format!("mean of {sound} frame{}", if sound == 1 { "" } else { "s" })))
}
