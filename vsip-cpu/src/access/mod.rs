//! From flat indices to addresses, and moving elements between buffers and strips.

mod copy;
mod gather;
mod index;
mod nearby;
mod panel;
mod scatter;
mod slope;
mod squares;
mod tile;
mod walk;

pub use copy::Mover;
pub use gather::Gatherer;
pub use index::Indexer;
pub use panel::{Panel, is_transposed};
pub use scatter::{Scatterer, Steering};
pub use squares::{BySquares, Rows, by_squares};
pub use tile::Tile;
pub use walk::{SHORT_AXIS, Strip, Walk};

/// Starts to bring the cache line at `address` into the cache.
#[inline(always)]
pub fn prefetch(_address: *const u8) {
    // SAFETY: every x86-64 processor has this hint, and it may be given any address.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Evaluates `$body` with `$E` naming an unsigned integer of `$size` bytes. It may be more aligned
/// than the element that it stands for, so it must be read and written unaligned.
#[rustfmt::skip]
macro_rules! match_size {
    ($size:expr, $E:ident => $body:expr) => {
        match $size {
            1 => { type $E = u8; $body }
            2 => { type $E = u16; $body }
            4 => { type $E = u32; $body }
            8 => { type $E = u64; $body }
            16 => { type $E = u128; $body }
            size => unreachable!("no element has {size} bytes"),
        }
    };
}

pub(crate) use match_size;
