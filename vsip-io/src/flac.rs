//! FLAC, which the claxon crate decodes as it is read.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use claxon::frame::FrameReader;
use claxon::input::{BufferedReader, ReadBytes};
use vsip::{DType, Result};

use crate::fields::Fields;
use crate::layout::Layout;
use crate::source::Source;
use crate::{Format, Info};

const HEADER: &str = "its FLAC header";
/// The signature and the header of the STREAMINFO block, with the bit that marks the last block.
const START: u64 = u64::from_be_bytes(*b"fLaC\0\0\0\x22");
const IS_LAST: u64 = 1 << 31;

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
    let start = Fields::read(source, 8, true, HEADER)?.number(0, 8);
    if start & !IS_LAST != START {
        fail!(Io, "{HEADER} is damaged: it does not start with STREAMINFO");
    }
    let mut input = BufferedReader::new(source.take_rest());
    let (form, claimed) = read_metadata(&mut input, start)?;
    let (rate, channels, bits) = (form >> 8, (form >> 5 & 7) as u32 + 1, (form & 31) as u32 + 1);
    let sample_type = match bits {
        8 | 12 | 16 => DType::I16,
        20 | 24 => DType::I32,
        _ => fail!(Io, "FLAC of {bits} bits is not supported: convert it to WAV"),
    };
    let mut info = Info::new(sample_type, (channels > 1).then_some(channels as usize).as_slice());
    info.sample_rate = (rate > 0).then_some(rate as f64);
    info.frames = (claimed > 0).then_some(claimed as usize);

    let layout = Layout::plain(Format::Flac, info, false);
    let later_frames = Arc::clone(&layout.later_frames);
    // The frames so far, and where the current stream claims to end.
    let (mut buffer, mut decoded, mut end) = (Vec::new(), 0, (claimed > 0).then_some(claimed));
    *source = Source::decoded(None, move |bytes| {
        let block = loop {
            let cause = match FrameReader::new(&mut input)
                .read_next_or_eof(std::mem::take(&mut buffer))
            {
                Ok(Some(block)) if block.channels() == channels => break block,
                Ok(Some(_)) => return Err(damaged(decoded, "the number of channels changes")),
                Ok(None) => return Ok(()),
                // A stream that is cut short gives its whole blocks.
                Err(claxon::Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(());
                }
                Err(claxon::Error::IoError(error)) => return Err(error),
                Err(claxon::Error::FormatError(cause) | claxon::Error::Unsupported(cause)) => cause,
            };
            // Tags may follow the last block, and so may another stream.
            let is_whole = end == Some(decoded);
            let Some(start) = find_start(&mut input, if is_whole { usize::MAX } else { 6 })? else {
                return if is_whole { Ok(()) } else { Err(damaged(decoded, cause)) };
            };
            let (next_form, claimed) = read_metadata(&mut input, start)?;
            if next_form != form {
                let cause =
                    "another follows it, with a different rate, depth or number of channels";
                return Err(damaged(decoded, cause));
            }
            later_frames.fetch_add(claimed as usize, Relaxed);
            end = (claimed > 0).then_some(decoded + claimed);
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
    Ok(layout)
}

/// Seeks the `START` of a stream in the next `limit` bytes. The decoder may have taken its first two.
fn find_start(input: &mut impl ReadBytes, limit: usize) -> io::Result<Option<u64>> {
    let mut recent = 0_u64;
    for _ in 0..limit {
        let Some(byte) = input.read_u8_or_eof()? else { break };
        recent = recent << 8 | u64::from(byte);
        if (recent & !IS_LAST) << 16 == START << 16 {
            return Ok(Some(recent));
        }
    }
    Ok(None)
}

/// The bits of STREAMINFO that have the rate, the channels and the depth, and the frames that it claims. The other
/// blocks are passed over here, as the crate would hold each in memory.
fn read_metadata(input: &mut impl ReadBytes, start: u64) -> io::Result<(u64, u64)> {
    let mut read = || {
        let mut fields = Fields { bytes: vec![0; 34], is_big_endian: true };
        input.read_into(&mut fields.bytes)?;
        let mut block = start;
        while block & IS_LAST == 0 {
            block = input.read_be_u32()?.into();
            input.skip(block as u32 & 0xFF_FFFF)?;
        }
        let packed = fields.number(10, 8);
        Ok((packed >> 36, packed & ((1 << 36) - 1)))
    };
    read().map_err(|error: io::Error| match error.kind() {
        ErrorKind::UnexpectedEof => io::Error::other(format!("it ends within {HEADER}")),
        _ => error,
    })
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
