//! The template arguments for running a prologue and an epilogue over contiguous ranges:
//! `contiguous.cuh`.

use vsip_core::kernel::{Source, Stage};

use super::{WARP, affordable_lanes_up_to};
use crate::kernel_key::TemplateArgument::{self, Count};

const VECTOR_BYTES: usize = 16;

/// Limits on how much a thread loads at once, however cheap the prologue is.
#[derive(Clone, Copy)]
pub struct LoadLimits {
    /// Consecutive elements.
    pub width: usize,
    /// Elements in all.
    pub lanes: usize,
}

/// The template arguments `WIDTH`, `RUNS` and `EPILOGUE_WIDTH`.
pub fn arguments(prologue: &Stage, most: LoadLimits, epilogue: &Stage) -> [TemplateArgument; 3] {
    const MAX_RUNS: usize = 4;
    let loads = prologue.program.instructions.iter();
    let loads = loads.filter(|step| matches!(step.source, Source::Load { .. }));
    let lanes = affordable_lanes_up_to(prologue, most.lanes);
    let width = vector_len(loads.map(|step| step.dtype.size())).min(most.width).min(lanes);

    let stores = epilogue.program.stores.iter();
    let stored = stores.map(|store| epilogue.program.instructions[store.value].dtype.size());
    let epilogue_width = vector_len(stored).min(affordable_lanes_up_to(epilogue, 4));
    [width, (lanes / width).min(MAX_RUNS), epilogue_width].map(Count)
}

/// The size of a `PaddedTile` of `len` elements.
pub fn padded_bytes(len: usize, element_bytes: usize) -> usize {
    let period = if element_bytes.is_multiple_of(8) { 128 / element_bytes } else { WARP };
    (len + len / period) * element_bytes
}

/// How many of the widest of these elements one instruction moves.
fn vector_len(element_bytes: impl Iterator<Item = usize>) -> usize {
    VECTOR_BYTES / element_bytes.max().unwrap_or(4)
}
