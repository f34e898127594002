//! Reduces the rows of a transposed array as the columns that they are in memory.

use vsip_core::kernel::{Source, Stage};
use vsip_core::layout::Split;

use crate::access::is_transposed;
use crate::program::SHORTEST_STRIP;

/// The same reduction with the reduced axes first, if that makes fewer of the prologue's loads and
/// stores strided.
pub fn as_columns(Split { outer, len, inner }: Split, stage: &Stage) -> Option<(Split, Stage)> {
    let Stage { shape, accesses, program } = stage;
    let kept = (1..shape.len()).find(|&axes| shape[..axes].iter().product::<usize>() == outer)?;
    let (across, along) = (kept - 1, shape.len() - 1);

    let loads = program.instructions.iter().filter_map(|instruction| match instruction.source {
        Source::Load { access, .. } => Some((access, instruction.dtype)),
        _ => None,
    });
    let stores = program.stores.iter();
    let transfers =
        loads.chain(stores.map(|store| (store.access, program.instructions[store.value].dtype)));
    let crossing = |rows: usize, columns: usize| {
        let crosses = transfers.clone().filter(|&(access, dtype)| {
            let strides = &accesses[access].strides;
            is_transposed(strides[rows], strides[columns], dtype.size())
        });
        crosses.count()
    };
    let gains = crossing(along, across) < crossing(across, along);
    // With several axes kept, memory is consecutive only along the last of them.
    let has_runs = kept == 1 || shape[across] >= SHORTEST_STRIP;
    (inner == 1 && has_runs && gains).then(|| {
        let mut stage = stage.clone();
        stage.shape.rotate_left(kept);
        stage.accesses.iter_mut().for_each(|access| access.strides.rotate_left(kept));
        (Split { outer: 1, len, inner: outer }, stage)
    })
}
