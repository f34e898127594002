//! What `vsip info` says of a clip.

use std::path::Path;

use anyhow::{Context, Result};

use super::colour::{MATRICES, PRIMARIES, TRANSFERS};
use super::ffmpeg::{Geometry, Purpose};
use super::{Clip, Options};
use crate::units::{SECONDS, quantity};

/// The name and the value of each fact.
pub fn describe(path: &Path) -> Result<Vec<(String, String)>> {
    let mut clip =
        Clip::open_for(Purpose::Description, Geometry::Stored, path, &Options::default())?;
    let probe = clip.source.as_ref().map(|source| &source.probe);
    let frames = match probe {
        Some(probe) => probe.count_frames().context(clip.name.clone())?,
        None => clip.reader.skip_rest().map(|()| clip.reader.position())?,
    };
    clip.report_warnings();
    let header = clip.reader.header();
    let rate = header.rate().map(|(frames, seconds)| f64::from(frames) / f64::from(seconds));
    let duration =
        probe.and_then(|probe| probe.duration()).or(rate.map(|rate| frames as f64 / rate));
    let (colour, aspect) = (header.colour(), header.format().aspect);
    let rotation = clip.source.as_ref().and_then(|source| source.rotation);
    let format = probe.map(|probe| format!("{} in {}", probe.video().codec(), probe.long_name()));
    let rows = [
        ("file", Some(clip.name.clone())),
        ("format", Some(format.unwrap_or_else(|| "y4m".to_owned()))),
        ("picture", Some(header.format().to_string())),
        ("pixel aspect", (aspect.0 != aspect.1).then(|| format!("{}:{}", aspect.0, aspect.1))),
        ("rotation", rotation.map(|rotation| rotation.to_string())),
        ("primaries", PRIMARIES.name(colour.primaries).map(str::to_owned)),
        ("transfer", TRANSFERS.name(colour.transfer).map(str::to_owned)),
        ("matrix", MATRICES.name(colour.matrix).map(str::to_owned)),
        ("frames", Some(frames.to_string())),
        ("frame rate", rate.map(|rate| quantity(rate, &[(1.0, "Hz")], 3))),
        ("duration", duration.map(|seconds| quantity(seconds, SECONDS, 3))),
        ("chapters", probe.map(|it| it.chapter_count()).filter(|&n| n > 0).map(|n| n.to_string())),
    ];
    let known = rows.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
    let others = probe.iter().flat_map(|probe| probe.others());
    Ok(known.chain(others.map(|it| (format!("stream {}", it.index()), it.to_string()))).collect())
}
