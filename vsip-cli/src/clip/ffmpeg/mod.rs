//! Reads and writes other formats than y4m, with the user's `ffprobe` and `ffmpeg`.
//!
//! One ffmpeg decodes the video. Another encodes the new frames, and copies the other streams from the same file.
//! Frames travel to and from them in Matroska, which gives each its time, and the whole clip its colour tags.

mod codec;
mod container;
mod damage;
mod decoder;
mod encoder;
mod hdr;
mod hold;
mod matroska;
mod packets;
mod pixels;
mod probe;
mod process;
mod rotation;
mod streams;

pub use container::{Container, is_video};
pub use decoder::{Decoder, Geometry, Purpose, Source};
pub use encoder::Encoder;
pub use process::stop_all;
