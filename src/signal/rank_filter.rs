//! Median, rank, minimum and maximum filters.

use ndarray::IntoDimension;
use vsip_core::operations::signal;

use super::Rank;
use crate::{Array, HasAxes, Pad, Real, Result};

/// The `rank` of the elements in a window round each one, as in `scipy.ndimage`.
///
/// The window has a size for each axis, which is 1 for those of a batch. An even size reaches one further back than
/// forward. SciPy's `medfilt` has `Pad::Constant(0)` beyond the ends, and `ndimage` has `Pad::Symmetric`.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{Rank, rank_filter};
/// let spiky = Vector::from([1, 2, 90, 4, 5]);
/// assert_eq!(rank_filter(&spiky, 3, Rank::Median, Pad::Edge)?.to_vec()?, [1, 2, 4, 5, 5]);
/// let rows = Matrix::from([[1, 0, 0], [0, 0, 2]]);
/// assert_eq!(rank_filter(&rows, (1, 3), Rank::Max, Pad::Edge)?.to_vec()?, [1, 1, 0, 0, 2, 2]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn rank_filter<T: Real, D: HasAxes>(
    signal: &Array<T, D>,
    window: impl IntoDimension<Dim = D>,
    rank: Rank,
    beyond: Pad<T>,
) -> Result<Array<T, D>> {
    let (edge, fill) = beyond.into_parts();
    signal::rank_filter(&signal.node, window.into_dimension().slice(), rank, edge, fill)
        .map(Array::wrap)
}
