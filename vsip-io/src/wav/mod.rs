//! WAV files of integer PCM or floats: RIFF, big-endian RIFX, and RF64 or BW64 past 4 GiB.

pub(crate) mod encode;
pub(crate) mod parse;

use std::path::Path;

use vsip::{Array, Dimension, Element, Result};

use crate::{Format, Info, Writer};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
/// The real tag is then the start of a GUID.
const EXTENSIBLE: u16 = 0xFFFE;
/// The length of a stream that has not ended, or of a chunk whose length is in `ds64`.
const UNKNOWN: u32 = u32::MAX;

/// Writes `[frames]` or `[frames, channels]` of `u8`, `i16`, `i32`, `i64`, `f32` or `f64`, unscaled. A complex
/// sample is two channels. To read a WAV file, use a [`Reader`](crate::Reader).
pub fn write<T: Element, D: Dimension>(
    path: impl AsRef<Path>,
    array: &Array<T, D>,
    sample_rate: u32,
) -> Result<()> {
    let info = Info { sample_rate: Some(sample_rate.into()), ..Info::of_array::<T>(array.shape()) };
    let mut writer = Writer::create_as(path, Format::Wav, &info)?;
    writer.write_array(array)?;
    writer.finish()
}
