//! Reads and writes .npy, WAV, raw IQ and SigMF, whole or in blocks, from a path or a pipe. It also reads SigMF
//! archives, .npz, .mat, FLAC, Wave64, .au, .sdriq and MIDAS BLUE.
//!
//! ```
//! use vsip::prelude::*;
//! use vsip_io::{Reader, npy, wav};
//! # let folder = tempfile::tempdir()?;
//! # let (sound, peaks) = (folder.path().join("sound.wav"), folder.path().join("peaks.npy"));
//!
//! wav::write(&sound, &Matrix::from([[0_i16, 8192], [16384, 0]]), 48_000)?;
//!
//! let mut reader = Reader::open(&sound)?;
//! assert_eq!(reader.info().sample_rate, Some(48_000.0));
//! let channels = reader.read_scaled::<f32>()?;
//!
//! npy::write(&peaks, &channels.max_axis(Axis(1)))?;
//! let peaks: Vector<f32> = npy::read(&peaks)?;
//! assert_eq!(peaks.to_vec()?, [0.5, 0.25]);
//! # Ok::<(), vsip::Error>(())
//! ```
//!
//! A recording is a run of *frames*, each of which has one sample of every channel. [`Reader`] and
//! [`Writer`] serve every format, and [`Info`] describes a recording to both.

#[macro_use(fail)]
extern crate vsip;

mod archive;
mod au;
mod blue;
mod detect;
mod fields;
mod flac;
mod info;
mod justify;
mod layout;
mod mat;
mod names;
mod origin;
mod output;
mod reader;
mod refusal;
mod sample_type;
mod scaled;
mod sdriq;
mod source;
mod span;
mod warning;
mod writer;

pub mod npy;
pub mod raw;
pub mod sigmf;
pub mod support;
pub mod wav;

pub use detect::Options;
pub use info::{Format, Info, Retuning};
pub use origin::{Origin, Origins};
pub use output::Output;
pub use reader::Reader;
pub use scaled::{Blocks, Scaled};
pub use warning::Warning;
pub use writer::Writer;

use std::path::Path;

use support::in_file;

const _: () = assert!(cfg!(target_endian = "little"), "vsip-io needs a little-endian target");

/// The extension in lower case, or nothing.
fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
