//! Cleans path-traced images with the U-Nets of Intel's Open Image Denoise, on either backend of [`vsip`].
//!
//! ```
//! use vsip_denoise::{Denoiser, Frame, Image, Pass, Settings, Weights};
//! # mod seeded { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/denoise/seeded.rs")); }
//! # let folder = tempfile::tempdir()?;
//! # let [weights, render, result] = ["rt_hdr.tza", "render.exr", "clean.exr"].map(|name| folder.path().join(name));
//! # std::fs::write(&weights, seeded::file(&seeded::slim(3, seeded::BASE)))?;
//! # Image::new(vsip::ndarray::Array3::ones((9, 16, 3))).write(&render)?;
//!
//! let denoiser = Denoiser::new(&Weights::open(&weights)?, Settings::default())?;
//! let noisy = Image::read(&render, Pass::Color, None)?.to_tensor()?;
//! let clean = denoiser.apply(&Frame::new(noisy)?)?;
//! assert_eq!(clean.dim(), (9, 16, 3));
//! Image::new(clean.to_ndarray()?).write(&result)?;
//! # Ok::<(), vsip::Error>(())
//! ```

#[macro_use(fail)]
extern crate vsip;

mod curves;
mod denoiser;
mod exposure;
mod frame;
mod image;
mod network;
mod tiles;
#[cfg(feature = "train")]
pub mod train;
mod weights;

pub use denoiser::{Denoiser, Precision, Settings};
pub use exposure::exposure;
pub use frame::{Frame, Inputs};
pub use image::{Image, ImageFormat, Pass};
pub use weights::{Choice, Quality, Range, Weights};
