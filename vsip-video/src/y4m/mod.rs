//! YUV4MPEG2 files and pipes, frame by frame, with the copies to and from a GPU overlapping its work.
//!
//! ```
//! use vsip_video::y4m::{Reader, Writer};
//! use vsip_video::Frame;
//! # let (file, mut negative) = (&b"YUV4MPEG2 W2 H1 F25:1 Cmono\nFRAME\n\x00\xf0"[..], Vec::new());
//!
//! let mut reader = Reader::new(file)?;
//! let mut writer = Writer::new(vsip_io::Output::pipe(&mut negative), reader.header())?;
//! for frame in reader.frames::<u8>()? {
//!     let frame = frame?;
//!     writer.write(&Frame::new(frame.format(), !frame.luma(), None, None)?)?;
//! }
//! writer.finish()?;
//! assert!(negative.ends_with(b"FRAME\n\xff\x0f"));
//! # Ok::<(), vsip::Error>(())
//! ```

mod colour;
mod header;
mod reader;
mod transform;
mod writer;

pub use colour::Cicp;
pub use header::Header;
pub use reader::{Frames, Reader};
pub use transform::transform;
pub use writer::Writer;
