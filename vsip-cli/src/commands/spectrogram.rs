//! `vsip spectrogram`.

use anyhow::Result;

use crate::columns::{Columns, Merge};
use crate::picture::{Chart, Scale, Tile, decibels, pixels};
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
    if spectra.captures().len() > 1 {
        spectra.warn("each row's bins are about the centre frequency at its own time");
    }
    table.finish()
}

fn draw(mut spectra: Spectra<'_>, arguments: &Arguments) -> Result<()> {
    let (output, options) = (spectra.picture_output()?, &arguments.spectra.picture);
    let mut chart = Chart::with_colour_bar(options.size);
    let ([width, height], captures) = (chart.plot_size(), spectra.captures());
    let frequencies = spectra.frequencies(captures.iter().map(|capture| capture.centre));
    let bands = Vec::from_iter(
        captures.iter().map(|it| spectra.band(it.centre).map(|edge| frequencies.place(edge))),
    );
    // A stream's length is not known yet, but it reaches its last capture.
    let known = spectra.count();
    let least = known.or(captures.last().map(|last| last.frames.start)).unwrap_or(0).max(1);
    let mut images: Vec<(usize, Columns)> = Vec::new();
    let count = spectra.for_each_in(&captures, &mut |index, power| {
        if images.last().is_none_or(|image| image.0 != index) {
            let frames = &captures[index].frames;
            let share =
                (frames.end.min(known.unwrap_or(usize::MAX)) - frames.start) as f64 / least as f64;
            let size = [pixels([0.0, share], width).len(), pixels(bands[index], height).len()];
            images.push((index, Columns::new(arguments.merge, size)));
        }
        Ok(images.last_mut().expect("one was pushed").1.extend(&power)?)
    })?;

    let mut images =
        Vec::from_iter(images.into_iter().map(|(index, columns)| (index, columns.finish())));
    images
        .iter_mut()
        .flat_map(|image| &mut image.1)
        .flatten()
        .for_each(|level| *level = decibels(*level));
    let all = || images.iter().flat_map(|image| &image.1).flatten().copied();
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
    let tiles = images.iter().map(|(index, columns)| {
        let [across, spread] = spectra.parts(&captures[*index], count);
        Tile { columns, across, spread, up: bands[*index] }
    });
    chart.draw_tiles(tiles, &colours);
    chart.draw_axes(&spectra.times(count), &frequencies);
    chart.draw_headings(&spectra.headings("Spectrogram", remark));
    chart.save(output)
}
