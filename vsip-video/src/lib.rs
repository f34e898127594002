//! Video algorithms, written on the public API of [`vsip`], so they run on either of its backends.
//!
//! A [`Frame`] is lazy arrays of one picture's planes, and [`y4m`] moves frames between files and a device.

#[macro_use(fail)]
extern crate vsip;

mod contrast;
mod deblock;
mod downscale;
mod filter;
mod format;
mod frame;
mod levels;
mod scene;
mod skin;
mod stabilize;

pub mod h264;
pub mod y4m;

pub use contrast::{Contrast, ContrastEnhancer};
pub use deblock::{Damage, Deblocker, Deblocking};
pub use filter::{Chain, Filter};
pub use format::{Chroma, ColorMatrix, Format, Range, Scan, Siting, Transfer};
pub use frame::{Component, Frame};
pub use skin::{ChromaHistogram, SkinCorrector, SkinTable, SkinTone};
pub use stabilize::{Stabilizer, Steadiness};
