//! Parallel reduce-then-scan, for primitives that carry a value along a line: prefix sums, IIR
//! filters and finds.
//!
//! With enough lines, each thread takes whole lines in a single pass. Otherwise a first pass
//! reduces each piece of a line on its own, a scan of those totals gives each piece its carry, and
//! a second pass produces the outputs. No thread waits for another within a pass, which would be
//! very slow on a busy machine.

use std::ops::Range;

use vsip_core::Result;
use vsip_core::backend::{Address, Arguments};

use crate::{LINE, parallel};

/// How a primitive's work is split into lines and pieces. Pieces are numbered across all the lines.
#[derive(Clone, Copy)]
pub struct Decomposition {
    pub lines: usize,
    /// In each line.
    pub pieces: usize,
    pub piece_work: usize,
    /// What a piece needs to keep between the passes.
    pub record_bytes: usize,
}

/// A record for each piece, kept between the passes and aligned to a cache line.
#[derive(Clone, Copy)]
pub struct Records {
    first: Address,
    pitch: usize,
}

impl Records {
    pub fn of<T>(self, piece: usize) -> *mut T {
        (self.first + piece * self.pitch) as *mut T
    }
}

/// A primitive that can run as a reduce-then-scan. One pass and two passes must give the same bits.
///
/// Its unsafe methods have the safety conditions of a launch, and must be called in the order that
/// [`launch`] uses.
pub trait ReduceThenScan: Sync {
    fn decomposition(&self) -> Decomposition;

    /// The reduce pass: records what each of these pieces adds to the carry.
    unsafe fn summarise(&self, arguments: &Arguments<'_>, pieces: Range<usize>, records: Records);

    /// The scan: records the carry into each piece of one line.
    unsafe fn join(&self, arguments: &Arguments<'_>, pieces: Range<usize>, records: Records);

    /// Produces the outputs of these pieces. If there are no records, the pieces are whole lines.
    unsafe fn finish(
        &self,
        arguments: &Arguments<'_>,
        pieces: Range<usize>,
        records: Option<Records>,
    );
}

/// # Safety
/// As for `Launcher::launch`.
pub unsafe fn launch(primitive: &dyn ReduceThenScan, arguments: &Arguments<'_>) -> Result<()> {
    let Decomposition { lines, pieces, piece_work, record_bytes } = primitive.decomposition();
    let (count, pitch) = (lines * pieces, record_bytes.next_multiple_of(LINE));
    // SAFETY: the ranges of the tasks are disjoint, and each pass ends before the next begins.
    unsafe {
        if lines >= parallel::thread_count(count, piece_work) {
            parallel::for_each_range(lines, pieces.saturating_mul(piece_work), |lines| {
                primitive.finish(arguments, lines.start * pieces..lines.end * pieces, None);
            });
        } else {
            let memory = arguments.pool.allocate(count * pitch)?;
            let records = Records { first: memory.address(), pitch };
            parallel::for_each_range(count, piece_work, |own| {
                primitive.summarise(arguments, own, records)
            });
            for first in (0..count).step_by(pieces) {
                primitive.join(arguments, first..first + pieces, records);
            }
            parallel::for_each_range(count, piece_work, |own| {
                primitive.finish(arguments, own, Some(records))
            });
        }
    }
    Ok(())
}
