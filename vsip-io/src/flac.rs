//! FLAC, which the claxon crate decodes as it is read.

use std::io::{self, ErrorKind};

use claxon::frame::FrameReader;
use claxon::input::BufferedReader;
use vsip::{DType, Result};

use crate::fields::Fields;
use crate::layout::Layout;
use crate::source::Source;
use crate::{Format, Info};

const HEADER: &str = "its FLAC header";

/// Some taggers put an ID3 tag first.
pub(crate) fn starts(bytes: &[u8]) -> bool {
    matches!(bytes, [b'f', b'L', b'a', b'C', ..] | [b'I', b'D', b'3', 2..=4, ..])
}

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    if let [b'I', b'D', b'3', _, _, flags, a, b, c, d] = *source.peek(10)? {
        let len = [a, b, c, d].into_iter().fold(0, |sum, byte| sum << 7 | u64::from(byte));
        source.skip(len + if flags & 0x10 == 0 { 10 } else { 20 })?;
        if source.peek(4)? != b"fLaC" {
            fail!(Io, "it has an ID3 tag, and then something other than FLAC: convert it to WAV");
        }
    }
    // The metadata blocks are passed over here, as the crate would hold each in memory.
    let start = Fields::read(source, 42, true, HEADER)?;
    if start.number(4, 4) & 0x7FFF_FFFF != 34 {
        fail!(Io, "{HEADER} is damaged: it does not start with STREAMINFO");
    }
    let mut is_last = start.bytes[4] >= 0x80;
    while !is_last {
        let block = Fields::read(source, 4, true, HEADER)?;
        source.skip(block.number(1, 3))?;
        is_last = block.bytes[0] >= 0x80;
    }
    let packed = start.number(18, 8);
    let (rate, claimed) = (packed >> 44, packed & ((1 << 36) - 1));
    let (channels, bits) = ((packed >> 41 & 7) as u32 + 1, (packed >> 36 & 31) as u32 + 1);
    let sample_type = match bits {
        8 | 12 | 16 => DType::I16,
        20 | 24 => DType::I32,
        _ => fail!(Io, "FLAC of {bits} bits is not supported: convert it to WAV"),
    };
    let mut info = Info::new(sample_type, (channels > 1).then_some(channels as usize).as_slice());
    info.sample_rate = (rate > 0).then_some(rate as f64);
    info.frames = (claimed > 0).then_some(claimed as usize);

    let mut blocks = FrameReader::new(BufferedReader::new(source.take_rest()));
    let (mut buffer, mut decoded) = (Vec::new(), 0);
    *source = Source::decoded(None, move |bytes| {
        let block = match blocks.read_next_or_eof(std::mem::take(&mut buffer)) {
            Ok(Some(block)) if block.channels() == channels => block,
            Ok(Some(_)) => return Err(damaged(decoded, "the number of channels changes")),
            Ok(None) => return Ok(()),
            // A stream that is cut short gives its whole blocks.
            Err(claxon::Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                return Ok(());
            }
            Err(claxon::Error::IoError(error)) => return Err(error),
            // Tags may follow the last block.
            Err(_) if claimed > 0 && decoded == claimed => return Ok(()),
            Err(claxon::Error::FormatError(cause) | claxon::Error::Unsupported(cause)) => {
                return Err(damaged(decoded, cause));
            }
        };
        bytes.resize(block.len() as usize * sample_type.size(), 0);
        for channel in 0..channels {
            let (samples, first) = (block.channel(channel), channel as usize);
            match sample_type {
                DType::I16 => interleave::<2>(samples, bits, bytes, first, channels as usize),
                _ => interleave::<4>(samples, bits, bytes, first, channels as usize),
            }
        }
        decoded += u64::from(block.duration());
        buffer = block.into_buffer();
        Ok(())
    });
    Ok(Layout::plain(Format::Flac, info, false))
}

/// Puts samples of so many `bits` at the top of every `step`th number in `bytes`.
fn interleave<const SIZE: usize>(
    samples: &[i32],
    bits: u32,
    bytes: &mut [u8],
    first: usize,
    step: usize,
) {
    for (frame, sample) in bytes.as_chunks_mut::<SIZE>().0.chunks_exact_mut(step).zip(samples) {
        frame[first].copy_from_slice(&(sample << (32 - bits)).to_le_bytes()[4 - SIZE..]);
    }
}

fn damaged(frames: u64, cause: &str) -> io::Error {
    io::Error::other(format!("its FLAC stream cannot be decoded after {frames} samples: {cause}"))
}
