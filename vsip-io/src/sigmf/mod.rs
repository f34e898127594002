//! SigMF: a file of samples, and a .sigmf-meta file of JSON that describes it.

mod json;
mod metadata;

use std::path::{Path, PathBuf};

use vsip::{DType, Result};

pub use metadata::Metadata;
pub use serde_json::{Map, Value, json};

use crate::layout::Layout;
use crate::source::Source;
use crate::{Origin, Origins, Warning, extension, justify};

/// The layout of the samples in `source`, which `metadata` describes.
pub(crate) fn read(source: &mut Source<'_>, metadata: &Metadata) -> Result<Layout> {
    source.drop_last(metadata.trailing_bytes()?)?;
    let mut layout = Layout { origins: Origins::all(Origin::Metadata), ..metadata.layout()? };
    layout.info.metadata = Some(metadata.clone());
    if layout.info.sample_type == DType::I32 && metadata.has_24_bits() {
        layout.packing.is_low_justified =
            justify::is_low(source, None, layout.packing.is_big_endian, true)?;
    }
    let frames = source.left().map_or(usize::MAX, |len| len as usize / layout.frame_bytes());
    let first = metadata.retunings()?.into_iter().next().filter(|first| first.frame < frames);
    layout.warnings.extend(first.map(|first| Warning::Retuned { frame: first.frame }));
    Ok(layout)
}

/// The metadata's path, from that of either file.
pub(crate) fn meta_path(path: &Path) -> PathBuf {
    if extension(path) == "sigmf-meta" {
        path.to_owned()
    } else {
        path.with_extension("sigmf-meta")
    }
}

/// The path of the samples that the metadata at `meta_path` describes.
pub(crate) fn data_path(meta_path: &Path, metadata: &Metadata) -> Result<PathBuf> {
    Ok(match metadata.dataset()? {
        Some(name) => meta_path.with_file_name(name),
        None => meta_path.with_extension("sigmf-data"),
    })
}
