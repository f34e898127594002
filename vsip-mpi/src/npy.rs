//! NumPy's .npy files, read by many ranks at once.

use std::path::Path;

use vsip::{Element, Error, HasAxes, Result};
use vsip_io::npy::Parts;

use crate::layout::Layout;
use crate::{Distributed, Map};

/// Reads a file that every rank can see, each rank its own part and no more. The file's type must be `T`, and it
/// must have the axes of `map`.
pub fn read<T: Element, D: HasAxes>(
    path: impl AsRef<Path>,
    map: &Map,
) -> Result<Distributed<T, D>> {
    let path = path.as_ref();
    let open = || {
        let parts = Parts::open(path)?;
        let blame = |error: Error| Error::new(error.kind(), format!("{}: {error}", path.display()));
        Ok((Layout::new(parts.shape(), map).map_err(blame)?, parts))
    };
    // A file that only some ranks can open is their error, not a disagreement about its shape.
    let (layout, parts) = map.world().agree("opening a .npy file", (), open())?;
    let runs: Vec<_> = layout.own_share().into_iter().map(|set| set.runs()).collect();
    Distributed::agreed(layout, parts.read(&runs))
}
