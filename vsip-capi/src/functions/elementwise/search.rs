//! Searches two vectors with a function of the program's.

use crate::abi::Output;
use crate::prelude::*;

/// Pieces grow between these lengths, so that an early hit fetches little and a late one takes few trips.
const FIRST_PIECE: usize = 64;
const LONGEST_PIECE: usize = 1 << 20;

fn search<T: Item + Output>(
    holds: &dyn Fn((T, T)) -> Result<bool>,
    [x, y]: [Vector<T::Element>; 2],
    from: Index,
) -> Result<Index> {
    let (mut start, mut length) = (from, FIRST_PIECE);
    while start < x.len() {
        let end = x.len().min(start + length);
        let piece = |all: &Vector<T::Element>| all.try_slice_axis(Axis(0), start..end)?.to_vec();
        for (place, (x, y)) in (start..).zip(piece(&x)?.into_iter().zip(piece(&y)?)) {
            if holds((T::from_element(x), T::from_element(y)))? {
                return Ok(place);
            }
        }
        (start, length) = (end, LONGEST_PIECE.min(4 * length));
    }
    Ok(start)
}

/// The first index from `start` on where `test(x[k], y[k])` is true, or else the greater of the length and
/// `start`. `test` may call the library, and is given the elements as they were when the search began.
#[elementwise("{v}first_{f,d,i,li,bl,vi,mi,ti}")]
fn first(
    start: Index,
    test: Callback<(T, T), bool>,
    x: View<T, D>,
    y: View<T, D>,
) -> Result<Index> {
    let both = [x.read()?, y.read()?];
    test.with(|holds| search(holds, both, start))
}
