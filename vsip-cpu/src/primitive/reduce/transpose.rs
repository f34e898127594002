//! Reduces the rows of a transposed array as the columns that they are in memory, and the reverse.

use vsip_core::DType;
use vsip_core::kernel::{Access, Stage};
use vsip_core::layout::Split;
use vsip_core::primitive::{Fold, Reducer};

use crate::access::is_transposed;
use crate::program::SHORTEST_STRIP;

/// Whether some load runs down the columns of the last two axes.
pub fn has_transposed_load(stage: &Stage) -> bool {
    stage.loads().any(|(_, access, dtype)| {
        matches!(access.strides[..], [.., row, column] if is_transposed(row, column, dtype.size()))
    })
}

/// The same reduction with the reduced axes first, if that makes fewer of the prologue's loads and
/// stores strided.
pub fn as_columns(Split { outer, len, inner }: Split, stage: &Stage) -> Option<(Split, Stage)> {
    let stage = (inner == 1).then(|| turned(stage, outer))??;
    Some((Split { outer: 1, len, inner: outer }, stage))
}

/// Likewise with the reduced axes last. That changes the order, so no reducer may depend on it.
pub fn as_rows(
    Split { outer, len, inner }: Split,
    reducers: &[Reducer],
    stage: &Stage,
) -> Option<(Split, Stage)> {
    let is_exact = |reducer: &Reducer| match reducer.fold {
        Fold::Min | Fold::Max | Fold::ArgMin | Fold::ArgMax | Fold::Xor => true,
        Fold::Sum | Fold::Product | Fold::Deviation => reducer.dtype.is_integer(),
    };
    let suits = outer == 1 && len >= SHORTEST_STRIP && reducers.iter().all(is_exact);
    let stage = suits.then(|| turned(stage, len))??;
    Some((Split { outer: inner, len, inner: 1 }, stage))
}

/// The stage with the first axes, which have `front` elements, moved to the end, if that is a gain.
fn turned(stage: &Stage, front: usize) -> Option<Stage> {
    let shape = &stage.shape;
    let moved = (1..shape.len()).find(|&axes| shape[..axes].iter().product::<usize>() == front)?;
    let (across, along) = (moved - 1, shape.len() - 1);
    let crossing = |rows: usize, columns: usize| {
        let crosses = |&(_, access, dtype): &(usize, &Access, DType)| {
            is_transposed(access.strides[rows], access.strides[columns], dtype.size())
        };
        stage.loads().chain(stage.stores()).filter(crosses).count()
    };
    let gains = crossing(along, across) < crossing(across, along);
    // With several axes moved, memory is consecutive only along the last of them.
    let has_runs = moved == 1 || shape[across] >= SHORTEST_STRIP;
    (has_runs && gains).then(|| {
        let mut stage = stage.clone();
        stage.shape.rotate_left(moved);
        stage.accesses.iter_mut().for_each(|access| access.strides.rotate_left(moved));
        stage
    })
}
