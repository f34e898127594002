//! `vsip psd`.

use anyhow::{Result, ensure};
use vsip::prelude::*;

use crate::picture::{Chart, Scale, decibels};
use crate::spectra::{Product, Spectra, SpectraArguments};
use crate::units::{HERTZ, quantity};

const MAX_LISTED_CENTRES: usize = 16;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    spectra: SpectraArguments,
}

/// The mean density at one centre frequency.
struct Mean {
    centre: f64,
    densities: Vec<f64>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let spectra = arguments.spectra.open(1024)?;
    match spectra.product {
        Product::Npy => tabulate(spectra),
        Product::Png => draw(spectra, arguments),
    }
}

fn tabulate(mut spectra: Spectra<'_>) -> Result<()> {
    let bins = spectra.bins();
    if spectra.captures().len() == 1 {
        let mut table = spectra.table(Some(bins), &[])?;
        table.append(&Vector::from(&welch(&mut spectra)?.0[0].densities[..]))?;
        return table.finish();
    }
    let (mut table, mut centres) = (spectra.table(None, &[bins])?, Vec::new());
    for Mean { centre, densities } in welch(&mut spectra)?.0 {
        table.append(&Vector::from(densities).insert_axis(Axis(0)))?;
        centres.push(quantity(centre, HERTZ, 9));
    }
    if centres.len() > MAX_LISTED_CENTRES {
        centres.splice(MAX_LISTED_CENTRES - 1..centres.len() - 1, ["…".to_owned()]);
    }
    spectra.warn(format_args!(
        "the output has a row for each centre frequency: {}",
        centres.join(", ")
    ));
    table.finish()
}

fn draw(mut spectra: Spectra<'_>, arguments: &Arguments) -> Result<()> {
    let (output, options) = (spectra.picture_output()?, &arguments.spectra.picture);
    let (means, remark) = welch(&mut spectra)?;
    let frequencies = spectra.frequencies(means.iter().map(|mean| mean.centre));
    let curve = |Mean { centre, densities }| {
        let levels = Vec::from_iter(densities.into_iter().map(decibels));
        (levels, spectra.band(centre).map(|edge| frequencies.place(edge)))
    };
    let curves = Vec::from_iter(means.into_iter().map(curve));
    let range = options.curve_range(curves.iter().flat_map(|curve| &curve.0).copied());
    let (scale, mut chart) =
        (Scale::new(&spectra.density_label(), range), Chart::new(options.size));
    chart.draw_grid(&frequencies, &scale);
    chart.draw_curves(&curves, &scale);
    chart.draw_axes(&frequencies, &scale);
    chart.draw_headings(&spectra.headings("Power spectral density", &remark));
    chart.save(output)
}

/// The mean at each centre frequency from the lowest up, and a remark on them. Frames that are not finite are left
/// out, as one would spoil all.
fn welch(spectra: &mut Spectra<'_>) -> Result<(Vec<Mean>, String)> {
    let captures = spectra.captures();
    let mut centres = Vec::from_iter(captures.iter().map(|capture| capture.centre));
    centres.sort_by(f64::total_cmp);
    centres.dedup();
    // The sum at each centre, and its frames.
    let (mut totals, mut spoilt) = (vec![None::<(Vector<f64>, usize)>; centres.len()], 0);
    spectra.for_each_in(&captures, &mut |index, power| {
        let (mut sum, mut frames) = (power.sum_axis(Axis(0)).evaluated()?, power.shape()[0]);
        if !sum.is_finite().all().get()? {
            let is_sound = power.is_finite().all_axis(Axis(1));
            sum = is_sound.insert_axis(Axis(1)).select(&power, 0.0).sum_axis(Axis(0));
            frames = is_sound.count().get()?;
            spoilt += power.shape()[0] - frames;
        }
        let total = &mut totals[centres.partition_point(|&centre| centre < captures[index].centre)];
        if let Some((earlier, count)) = total.take() {
            (sum, frames) = (earlier + sum, count + frames);
        }
        *total = (frames > 0).then_some((sum.evaluated()?, frames));
        Ok(())
    })?;
    let (mut means, mut sound) = (Vec::new(), 0);
    for (centre, total) in centres.into_iter().zip(totals) {
        let Some((sum, frames)) = total else { continue };
        means.push(Mean { centre, densities: (sum / frames as f64).to_vec()? });
        sound += frames;
    }
    ensure!(sound > 0, "{}: every frame has NaN or infinite samples", spectra.input.name);
    if spoilt > 0 {
        let frames = sound + spoilt;
        spectra.warn(format_args!(
            "{spoilt} of {frames} frames have NaN or infinite samples, and are left out"
        ));
    }
    if means.iter().flat_map(|mean| &mean.densities).all(|&density| density == 0.0) {
        spectra.warn("every frame is silent");
        return Ok((means, "every frame is silent".to_owned()));
    }
    let remark = match means.len() {
        1 => format!("mean of {sound} frame{}", if sound == 1 { "" } else { "s" }),
        count => format!("{sound} frames at {count} centre frequencies"),
    };
    Ok((means, remark))
}
