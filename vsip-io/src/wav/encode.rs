//! Writes a WAV header.

use vsip::DType;
use vsip::Result;

use super::{EXTENSIBLE, FLOAT, PCM, UNKNOWN, auxi};
use crate::Info;

/// What follows the tag in the GUID of an extensible format.
const GUID_TAIL: &[u8] = b"\0\0\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";

/// A header whose own length does not depend on `frames`, so that it can be written again at the end: a
/// JUNK chunk keeps the room that RF64 needs.
pub(crate) fn header(info: &Info, frames: Option<usize>) -> Result<Vec<u8>> {
    let mut format = chunk(b"fmt ", &format(info)?);
    if matches!(info.sample_type.real(), DType::F32 | DType::F64) {
        // Every encoding but PCM must have this.
        let count = frames.and_then(|frames| frames.try_into().ok()).unwrap_or(UNKNOWN);
        format.extend(chunk(b"fact", &count.to_le_bytes()));
    }
    if info.is_complex() {
        format.extend(chunk(b"auxi", &auxi::encode(info)));
    }
    let data_len = frames.map(|frames| frames.saturating_mul(info.frame_bytes()) as u64);
    let overhead = 4 + 36 + format.len() as u64 + 8;
    let riff_len = data_len.map(|len| len.saturating_add(overhead + len % 2));
    let (magic, room, riff_len, data_len) = match riff_len.zip(data_len) {
        None => (b"RIFF", chunk(b"JUNK", &[0; 28]), UNKNOWN, UNKNOWN),
        Some((riff, data)) if riff < UNKNOWN.into() => {
            (b"RIFF", chunk(b"JUNK", &[0; 28]), riff as u32, data as u32)
        }
        Some((riff, data)) => {
            let lens = [riff, data, frames.unwrap_or(0) as u64].map(u64::to_le_bytes);
            (b"RF64", chunk(b"ds64", &[lens.as_flattened(), &[0; 4]].concat()), UNKNOWN, UNKNOWN)
        }
    };
    let (riff_len, data_len) = (riff_len.to_le_bytes(), data_len.to_le_bytes());
    Ok([magic, &riff_len[..], b"WAVE", &room, &format, b"data", &data_len].concat())
}

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body].concat()
}

fn format(info: &Info) -> Result<Vec<u8>> {
    let part = info.sample_type.real();
    let tag = match part {
        DType::U8 | DType::I16 | DType::I32 | DType::I64 => PCM,
        DType::F32 | DType::F64 => FLOAT,
        _ => fail!(InvalidArgument, "WAV holds u8, i16, i32, i64, f32 or f64, not {part}"),
    };
    let Ok(frame_bytes @ 1..) = u16::try_from(info.frame_bytes()) else {
        fail!(
            Shape,
            "a WAV frame has 1 to 65,535 bytes, not {}: is time the first axis?",
            info.frame_bytes()
        )
    };
    let rate = match info.sample_rate {
        Some(rate) if rate == f64::from(rate as u32) => rate as u32,
        Some(rate) => {
            fail!(InvalidArgument, "WAV needs a whole sample rate below 2^32, not {rate}")
        }
        None => fail!(InvalidArgument, "WAV needs a sample rate"),
    };
    let (channels, bits) = (frame_bytes / part.size() as u16, 8 * part.size() as u16);
    let is_extensible = channels > 2 || (tag == PCM && bits > 16);
    let mut body = Vec::new();
    body.extend(if is_extensible { EXTENSIBLE } else { tag }.to_le_bytes());
    body.extend(channels.to_le_bytes());
    body.extend(rate.to_le_bytes());
    body.extend(rate.saturating_mul(frame_bytes.into()).to_le_bytes());
    body.extend(frame_bytes.to_le_bytes());
    body.extend(bits.to_le_bytes());
    if is_extensible {
        // The extension's length, the valid bits, no places for loudspeakers, and the GUID.
        body.extend([22, bits, 0, 0, tag].map(u16::to_le_bytes).as_flattened());
        body.extend(GUID_TAIL);
    } else if tag == FLOAT {
        body.extend([0, 0]);
    }
    Ok(body)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Reader;

    #[test]
    fn the_header_becomes_rf64_in_place_at_4_gib() -> Result<()> {
        let info = Info { sample_rate: Some(8000.0), ..Info::new(DType::I16, &[]) };
        let (streaming, most) = (header(&info, None)?, (1 << 31) - 37);
        for (frames, magic) in [(most - 40_000, b"RIFF"), (most + 1, b"RF64"), (1 << 40, b"RF64")] {
            let header = header(&info, Some(frames))?;
            assert_eq!((&header[..4], header.len()), (&magic[..], streaming.len()));
            assert_eq!(Reader::new(&header[..])?.info().frames, Some(frames));
        }
        Ok(())
    }
}
