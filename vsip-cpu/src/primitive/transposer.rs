//! Turns rows into the lanes of vectors and back, for primitives that work on many rows at once.

pub use crate::access::Rows;
use crate::access::{BySquares, Mover, Tile, by_squares};
use crate::level::Level;

/// Transposes elements of 4, 8 or 16 bytes.
#[derive(Clone, Copy)]
pub struct Transposer {
    mover: Mover,
    by_squares: Option<BySquares>,
}

impl Transposer {
    pub fn new(size: usize, level: Level) -> Self {
        Self { mover: Mover::new(size, level), by_squares: by_squares(size, level) }
    }

    /// Copies a source of this shape.
    ///
    /// # Safety
    /// Both sides have all the elements, and they do not overlap.
    #[inline]
    pub unsafe fn run(&self, target: Rows, source: Rows, shape: [usize; 2]) {
        let tile = Tile {
            target: target.0,
            target_strides: [target.1 as isize, 1],
            source: source.0,
            source_strides: [1, source.1 as isize],
            rows: shape[1],
            columns: shape[0],
        };
        // SAFETY: the caller's promise is the functions', and `new` checked the instruction set.
        unsafe {
            match self.by_squares {
                Some(transpose) => transpose(target, source, shape),
                None => self.mover.copy_tile(tile),
            }
        }
    }
}
