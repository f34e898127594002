//! Processing a stream block by block: copies that overlap the work, and chains whose launches are reused.
//!
//! [`run`] is the whole loop. [`Inlet`] and [`Outlet`] are its two ends, for a loop of your own, and a
//! [`Recording`] makes the middle cheaper when blocks are small.

mod ends;
mod pinned;
mod recording;

pub use ends::{Inlet, Outlet};
pub use pinned::Pinned;
pub use recording::Recording;

use ndarray::{ArrayView, Dimension};

use crate::{Array, Element, Result, Vector};

/// Passes a stream through `chain` on the default device, while the blocks before and after are copied.
///
/// `source` fills the start of a slice of `block_len` elements and says how many, or 0 at the end. `sink`
/// gets each result in order, two blocks late. Once a few blocks have passed, nothing is allocated or
/// compiled. If `source` or `chain` fails, `sink` still gets the results of the blocks before.
///
/// ```
/// # use vsip::prelude::*;
/// use std::io::Read;
/// let (mut file, mut levels) = (&[1_u8, 3, 5, 7, 9][..], Vec::new());
/// let mut mean = Fir::new(&Vector::from([0.5_f32, 0.5]))?;
/// vsip::stream::run(
///     2,
///     |block| Ok(file.read(block)?),
///     |bytes| mean.try_apply(&bytes.cast::<f32>()),
///     |result| Ok(levels.extend(result.iter().copied())),
/// )?;
/// assert_eq!(levels, [0.5, 2.0, 4.0, 6.0, 8.0]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn run<T: Element, U: Element, D: Dimension>(
    block_len: usize,
    mut source: impl FnMut(&mut [T]) -> Result<usize>,
    mut chain: impl FnMut(Vector<T>) -> Result<Array<U, D>>,
    mut sink: impl FnMut(ArrayView<'_, U, D>) -> Result<()>,
) -> Result<()> {
    let (mut inlet, mut outlet) = (Inlet::new(block_len)?, Outlet::new());
    let mut start_next = |outlet: &mut Outlet<U, D>| -> Result<bool> {
        let Some(block) = inlet.next_block(&mut source)? else { return Ok(false) };
        outlet.send(&chain(block)?)?;
        Ok(true)
    };
    let outcome = loop {
        match start_next(&mut outlet) {
            Ok(true) => outlet.receive_due()?.map_or(Ok(()), &mut sink)?,
            outcome => break outcome,
        }
    };
    let mut drain = || -> Result<()> {
        while let Some(result) = outlet.receive()? {
            sink(result)?;
        }
        Ok(())
    };
    outcome.and(drain())
}
