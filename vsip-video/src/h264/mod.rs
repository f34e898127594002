//! H.264 inter prediction of 8-bit 4:2:0 frames, with the bits of the standard's clause 8.4.2.
//!
//! A [`Predictor`] keeps reference frames on a device. Each picture's [`Partition`]s are checked into a
//! [`MotionField`], from which it makes a [`Frame`](crate::Frame). Intra blocks have no
//! motion, and show a background. A [`MatchField`] does the like for a block search, and [`tables`] reads both from CSV.
//!
//! ```
//! use vsip_video::h264::{Motion, MotionField, Partition, Predictor};
//! use vsip_video::{Chroma, Format, Frame};
//!
//! let format = Format::new(16, 16, Chroma::Yuv420);
//! let ramp = (0..format.sample_count()).map(|place| (place % 16 * 10) as u8).collect();
//! let mut predictor = Predictor::new(format, 1)?;
//! predictor.set_reference(0, &Frame::from_samples(format, ramp)?)?;
//!
//! // Two and a half samples to the right, in reference 0.
//! let motion = [Some(Motion { reference: 0, x: 10, y: 0 }), None];
//! let field = MotionField::new(format, &[Partition { x: 0, y: 0, width: 16, height: 16, motion }])?;
//! let picture = predictor.predict(&field, None)?;
//! assert_eq!(picture.luma().to_vec()?[..3], [25, 35, 45]);
//!
//! predictor.set_reference(0, &picture)?;
//! # Ok::<(), vsip::Error>(())
//! ```

mod cells;
mod cpu;
mod field;
mod matches;
mod packed;
mod partition;
mod predictor;
mod weights;

pub mod tables;

pub use field::{Gaps, MotionField};
pub use matches::{BlockMatch, MatchField};
pub use partition::{Motion, Partition};
pub use predictor::Predictor;
pub use weights::{Plane, Weights};

use vsip::Result;

use crate::{Chroma, Format};

/// The most reference frames.
pub const MOST_REFERENCES: usize = 16;

/// The side of a macroblock, in luma samples.
const MACROBLOCK: usize = 16;
/// The side of the smallest partition.
const BLOCK: usize = 4;

/// Fails, and names the cause, unless frames of this format can be predicted.
pub fn check_format(format: Format) -> Result<()> {
    format.check()?;
    if format.chroma != Chroma::Yuv420 || format.is_deep() || format.has_alpha {
        fail!(InvalidArgument, "H.264 prediction takes 8-bit 4:2:0 with no alpha, not {format}");
    }
    format.refuse_interlacing("H.264 frame prediction")?;
    let Format { width, height, .. } = format;
    let coded = (width.next_multiple_of(MACROBLOCK), height.next_multiple_of(MACROBLOCK));
    if coded != (width, height) {
        // Vectors reach the samples that cropping removes, so no padding would give a decoder's bits.
        fail!(
            InvalidArgument,
            "{width} x {height} is not whole macroblocks: H.264 predicts from the {} x {} frames \
             before cropping, which `ffmpeg -apply_cropping 0` gives",
            coded.0,
            coded.1
        );
    }
    Ok(())
}

fn check_reference_count(count: usize) -> Result<()> {
    if !(1..=MOST_REFERENCES).contains(&count) {
        fail!(InvalidArgument, "H.264 has 1 to {MOST_REFERENCES} references, not {count}");
    }
    Ok(())
}
