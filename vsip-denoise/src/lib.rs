//! Cleans path-traced images with a U-Net, on either backend of [`vsip`]. It has weights of its own, trains others, and
//! runs those of Intel's Open Image Denoise.
//!
//! ```
//! use vsip_denoise::{Denoiser, Frame, Image, Pass, Settings, Weights};
//! # let folder = tempfile::tempdir()?;
//! # let [render, result] = ["render.exr", "clean.exr"].map(|name| folder.path().join(name));
//! # Image::new(vsip::ndarray::Array3::ones((9, 16, 3))).write(&render)?;
//!
//! let denoiser = Denoiser::new(&Weights::built_in()?, Settings::default())?;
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
