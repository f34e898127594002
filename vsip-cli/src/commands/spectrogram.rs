//! `vsip spectrogram`.

use anyhow::Result;

use crate::columns::{Columns, Merge};
use crate::picture::{Chart, Scale, decibels};
use crate::spectra::{Product, Spectra, SpectraArguments};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    spectra: SpectraArguments,
    /// How the frames and bins that share a pixel become one
    #[arg(long, default_value = "mean", value_name = "HOW", help_heading = "Picture")]
    merge: Merge,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let spectra = arguments.spectra.open(256)?;
    match spectra.product {
        Product::Npy => tabulate(spectra),
        Product::Png => draw(spectra, arguments),
    }
}

fn tabulate(mut spectra: Spectra<'_>) -> Result<()> {
    let (mut table, mut spoilt) = (spectra.table(spectra.count(), &[spectra.bins()])?, 0);
    spectra.for_each(&mut |power| {
        spoilt += (!power.column(0).is_finite()).count().get()?;
        table.append(&power)
    })?;
    if spoilt > 0 {
        spectra.warn(format_args!(
            "{spoilt} frame(s) have NaN or infinite samples, and so do their rows"
        ));
    }
    table.finish()
}

fn draw(mut spectra: Spectra<'_>, arguments: &Arguments) -> Result<()> {
    let (output, options) = (spectra.picture_output()?, &arguments.spectra.picture);
    let mut chart = Chart::with_colour_bar(options.size);
    let mut columns = Columns::new(arguments.merge, chart.plot_size());
    spectra.for_each(&mut |power| Ok(columns.extend(&power)?))?;

    let mut levels = columns.finish();
    levels.iter_mut().flatten().for_each(|level| *level = decibels(*level));
    let all = || levels.iter().flatten().copied();
    let remark = if all().any(f64::is_nan) {
        "NaN or infinite samples are grey"
    } else if all().all(f64::is_infinite) {
        "every frame is silent"
    } else {
        ""
    };
    if !remark.is_empty() {
        spectra.warn(remark);
    }
    let colours = Scale::new(&spectra.density_label(), options.colour_range(all()));
    chart.draw_image(&levels, spectra.framed_part(columns.frames()), &colours);
    chart.draw_axes(&spectra.times(columns.frames()), &spectra.frequencies());
    chart.draw_headings(&spectra.headings("Spectrogram", remark));
    chart.save(output)
}
