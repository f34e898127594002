//! SigMF: a file of samples, and a .sigmf-meta file of JSON that describes it.

mod metadata;

use std::path::{Path, PathBuf};

use vsip::Result;

pub use metadata::Metadata;
pub use serde_json::{Map, Value, json};

use crate::extension;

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
