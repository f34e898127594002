//! Learns a denoiser's weights from renders.
//!
//! ```no_run
//! use vsip_denoise::train::{Dataset, Length, Recipe, Trainer};
//! use vsip_denoise::{Quality, Weights};
//!
//! let start = Weights::random(Quality::Balanced, 0)?;
//! let renders = Dataset::open("renders", &start)?;
//! let mut trainer = Trainer::new(&start, Recipe::new(Length::Steps(50_000)))?;
//! while trainer.progress() < 1.0 {
//!     trainer.step(&renders)?;
//! }
//! std::fs::write("weights.tza", trainer.weights()?.to_bytes())?;
//! # Ok::<(), vsip::Error>(())
//! ```

mod checkpoint;
mod crops;
mod dataset;
mod folder;
mod loss;
mod muon;
mod trainer;

pub use dataset::{Dataset, Example};
pub use trainer::{Length, Recipe, Score, Trainer};
