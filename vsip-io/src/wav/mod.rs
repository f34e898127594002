//! WAV files of integer PCM, floats, mu-law or A-law: RIFF, big-endian RIFX, and RF64, BW64 or Wave64 past 4 GiB.

mod auxi;
pub(crate) mod chunks;
pub(crate) mod encode;
pub(crate) mod parse;
pub(crate) mod wave64;

use std::path::Path;

use vsip::{Array, Dimension, Element, Result};

use crate::{Format, Info, Writer};

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
/// The real tag is then the start of a GUID.
const EXTENSIBLE: u16 = 0xFFFE;
/// The length of a stream that has not ended, or of a chunk whose length is in `ds64`.
const UNKNOWN: u32 = u32::MAX;

/// An array with more channels than this, and than frames, is taken to be the wrong way round.
const MAX_LIKELY_CHANNELS: usize = 64;

/// Writes `[frames]` or `[frames, channels]` of `u8`, `i16`, `i32`, `i64`, `f32` or `f64`, unscaled. A complex
/// sample is two channels, which are marked as I and Q. More than 64 channels that outnumber the frames are refused as a mistake, which a
/// [`Writer`] allows. To read a WAV file, use a [`Reader`](crate::Reader).
pub fn write<T: Element, D: Dimension>(
    path: impl AsRef<Path>,
    array: &Array<T, D>,
    sample_rate: u32,
) -> Result<()> {
    if let &[frames @ (1..), channels] = array.shape()
        && channels > frames.max(MAX_LIKELY_CHANNELS)
    {
        fail!(
            Shape,
            "shape [{frames}, {channels}] has more channels than frames: time must be the first axis, as after `t()`"
        );
    }
    let info = Info { sample_rate: Some(sample_rate.into()), ..Info::of_array::<T>(array.shape()) };
    let mut writer = Writer::create_as(path, Format::Wav, &info)?;
    writer.write_array(array)?;
    writer.finish()
}
