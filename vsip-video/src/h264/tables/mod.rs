//! Motion and weights from CSV files, as programs and spreadsheets write them.
//!
//! Columns are found by their names, and rows may come in any order. An error gives the row, counting the
//! file's lines from 1. A table is held in memory, and has at most 2^28 rows and 2^20 pictures.
//!
//! ```
//! use vsip_video::h264::tables;
//! use vsip_video::{Chroma, Format};
//!
//! let file = "frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1\n0,0,0,16,8,0,5,-3,-1,0,0";
//! let error = tables::read_motion(file.as_bytes(), Format::new(16, 16, Chroma::Yuv420), 1);
//! assert_eq!(
//!     error.unwrap_err().to_string(),
//!     "frame 0: there is a gap at (0, 8), next to row 2 (16 x 8 at (0, 0))"
//! );
//! ```

mod compensator;
mod motion;
mod numbers;
mod rows;
mod weights;

pub use compensator::Compensator;
pub use motion::{MotionTable, read_motion};
pub use weights::read_weights;

use std::collections::TryReserveError;

use vsip::{Error, ErrorKind};

const MAX_PICTURES: i64 = 1 << 20;

fn too_large(_: TryReserveError) -> Error {
    Error::new(ErrorKind::OutOfMemory, "out of memory for the table: split it".to_owned())
}

/// Says where an error is.
fn within(place: std::fmt::Arguments<'_>, error: &Error) -> Error {
    Error::new(error.kind(), format!("{place}: {error}"))
}
