//! `vsip info`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use vsip::Device;
use vsip_io::sigmf::{Metadata, Value};
use vsip_io::{Info, Reader};

use crate::clip::{self, Clip};
use crate::input::{Input, InputOptions};
use crate::output::Stdout;
use crate::units::{HERTZ, SECONDS, printable, quantity};

const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// A recording or a clip, or - for standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

type Rows = Vec<(String, String)>;

pub fn run(arguments: &Arguments) -> Result<()> {
    let Some(path) = &arguments.file else { return print(&machine()) };
    if !arguments.options.give_format() && Clip::is_at(path)? {
        return print(&clip::describe(path)?);
    }
    let mut input = arguments.options.open(path)?;
    if !input.reader.is_measured() {
        input.reader.skip_rest()?;
    }
    input.report_warnings();
    print(&recording(&input))
}

fn print(rows: &Rows) -> Result<()> {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, value) in rows {
        writeln!(Stdout, "{name:width$}  {}", printable(value))?;
    }
    Ok(())
}

fn machine() -> Rows {
    let device = Device::try_default();
    let device = device.map_or_else(|error| format!("not usable: {error}"), |it| it.to_string());
    let mut rows = vec![
        ("vsip".to_owned(), env!("CARGO_PKG_VERSION").to_owned()),
        ("device".to_owned(), device),
        ("auto".to_owned(), Device::auto_reason().to_owned()),
        ("CPU".to_owned(), Device::cpu().to_string()),
    ];
    for component in vsip::interop::survey() {
        match component.found {
            Ok(found) => rows.push((component.name, found)),
            Err(cure) => {
                rows.push((component.name, format!("missing (for {})", component.purpose)));
                rows.extend(cure.to_string().lines().map(|line| (String::new(), line.to_owned())));
            }
        }
    }
    rows
}

fn recording(input: &Input) -> Rows {
    let info = input.reader.info();
    let kind = if info.is_complex() { "complex" } else { "real" };
    let rows = [
        ("file", Some(input.name.clone())),
        ("format", Some(input.reader.format().to_string())),
        ("selected", input.reader.selected().map(str::to_owned)),
        ("type", Some(format!("{:#}", info.sample_type))),
        ("shape", info.shape().map(|shape| format!("{shape:?}"))),
        ("channels", Some(format!("{}, {kind}", info.channels()))),
        ("samples", info.frames.map(|frames| frames.to_string())),
        ("sample rate", info.sample_rate.map(|rate| quantity(rate, HERTZ, 9))),
        ("duration", info.duration().map(|seconds| quantity(seconds, SECONDS, 3))),
        ("centre", info.centre_frequency.map(|centre| quantity(centre, HERTZ, 9))),
    ];
    let notes = info.metadata.iter().flat_map(notes);
    known(rows).chain(retunings(info)).chain(sources(&input.reader)).chain(notes).collect()
}

/// Rows of which only the first has the name.
fn list(name: &str, values: impl IntoIterator<Item = String>) -> Rows {
    [name.to_owned()].into_iter().chain(std::iter::repeat(String::new())).zip(values).collect()
}

fn retunings(info: &Info) -> Rows {
    let retunings = info.retunings();
    let first = retunings.iter().take(MAX_LISTED).map(|retuning| {
        format!("to {} at sample {}", quantity(retuning.centre_frequency, HERTZ, 9), retuning.frame)
    });
    let more = retunings.get(MAX_LISTED..).filter(|more| !more.is_empty());
    list("retuned", first.chain(more.map(|more| format!("and {} more time(s)", more.len()))))
}

/// Where each fact came from.
fn sources(reader: &Reader<'_>) -> Rows {
    let (info, origins) = (reader.info(), reader.origins());
    let facts = [
        Some(("format", &origins.format)),
        Some((if info.is_complex() { "complex" } else { "real" }, &origins.iq)),
        info.sample_rate.map(|_| ("sample rate", &origins.sample_rate)),
        info.centre_frequency.map(|_| ("centre", &origins.centre_frequency)),
    ];
    list("sources", facts.into_iter().flatten().map(|(fact, origin)| format!("{fact}: {origin}")))
}

fn known<const N: usize>(
    rows: [(&str, Option<String>); N],
) -> impl Iterator<Item = (String, String)> {
    rows.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)))
}

/// What people have written about a SigMF recording.
fn notes(metadata: &Metadata) -> Rows {
    let mut rows = Rows::new();
    for name in ["description", "author", "hw", "recorder", "license", "datetime"] {
        let key = format!("core:{name}");
        let value = metadata.global.get(&key).or_else(|| metadata.captures.first()?.get(&key));
        rows.extend(value.and_then(Value::as_str).map(|text| (name.to_owned(), text.to_owned())));
    }
    rows.push(("captures".to_owned(), metadata.captures.len().to_string()));
    rows.push(("annotations".to_owned(), metadata.annotations.len().to_string()));
    for annotation in metadata.annotations.iter().take(MAX_LISTED) {
        let start = annotation.get("core:sample_start").unwrap_or(&Value::Null);
        let text =
            ["core:label", "core:comment"].iter().find_map(|&key| annotation.get(key)?.as_str());
        rows.push((String::new(), format!("from sample {start}: {}", text.unwrap_or("no label"))));
    }
    rows
}
