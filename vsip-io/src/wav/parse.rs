//! Reads a WAV file's chunks up to its samples.

use vsip::DType;
use vsip::Result;

use super::auxi::Mark;
use super::chunks::{self, Chunks, Syntax};
use super::{A_LAW, EXTENSIBLE, FLOAT, MU_LAW, PCM, UNKNOWN};
use crate::fields::Fields;
use crate::layout::{A_LAW_VALUES, Layout, MU_LAW_VALUES};
use crate::source::Source;
use crate::{Format, Info, Warning, justify};

pub(crate) const MAGICS: [&[u8]; 4] = [b"RIFF", b"RIFX", b"RF64", b"BW64"];
pub(super) const HEADER: &str = "its WAV header, before any data chunk";

/// The part that is used of a fmt or ds64 chunk.
pub(super) fn short_chunk(
    source: &mut Source<'_>,
    name: &[u8],
    len: u64,
    is_big_endian: bool,
) -> Result<Fields> {
    if len < 16 {
        fail!(Io, "its \"{}\" chunk has only {len} bytes", name.escape_ascii());
    }
    Fields::read(source, len.min(40) as usize, is_big_endian, HEADER)
}

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let is_big_endian = source.peek(4)? == b"RIFX";
    let riff = Fields::read(source, 12, is_big_endian, HEADER)?;
    if &riff.bytes[8..] != b"WAVE" {
        fail!(Io, "it is a RIFF file of type \"{}\", not WAV", riff.bytes[8..].escape_ascii());
    }
    let (mut format, mut long_lens, mut mark) = (None, None, None);
    let data_len = loop {
        let chunk = Fields::read(source, 8, is_big_endian, HEADER)?;
        let (name, len) = (&chunk.bytes[..4], chunk.number(4, 4));
        let end = source.position() + len;
        match name {
            b"data" => break len,
            b"fmt " => format = Some(short_chunk(source, name, len, is_big_endian)?),
            b"ds64" => {
                let lens = short_chunk(source, name, len, is_big_endian)?;
                long_lens = Some((lens.number(0, 8), lens.number(8, 8)));
            }
            _ => mark = Mark::of(name, len, source)?.or(mark),
        }
        source.skip(end - source.position())?;
        // A chunk of odd length is padded with a zero, which some writers forget.
        if len % 2 == 1 && !matches!(source.peek(4)?, b"fmt " | b"data") {
            source.skip(1)?;
        }
    };
    let (riff_len, data_len) = match long_lens {
        Some(lens) => lens,
        None => (riff.number(4, 4), data_len),
    };
    let lens =
        Lens { file: riff_len.saturating_add(8), data: data_len, is_long: long_lens.is_some() };
    let frame_bytes = format.as_ref().map_or(0, |format| format.number(12, 2));
    let len = lens.are_real(source, frame_bytes).then_some(lens.data);
    let syntax = Syntax::Riff { is_big_endian };
    let chunks = Chunks { syntax, file_len: lens.file, is_odd: lens.data % 2 == 1 };
    layout_of(format, mark, source, len, chunks)
}

/// The lengths that a header claims.
struct Lens {
    file: u64,
    data: u64,
    is_long: bool,
}

impl Lens {
    /// Whether they were filled in. A writer that cannot go back leaves zero, or a number near a limit.
    fn are_real(&self, source: &Source<'_>, frame_bytes: u64) -> bool {
        let file_len = source.left().map(|left| source.position() + left);
        if self.data == 0 {
            // An empty recording may have chunks after it.
            return self.file > source.position() && self.file < 0x7FFF_0000;
        }
        if self.is_long {
            return self.data < i64::MAX as u64;
        }
        if file_len == Some(self.file) && self.data != u64::from(UNKNOWN) {
            return true;
        }
        let is_near = |limit: u64| (limit - frame_bytes..=limit).contains(&self.data);
        // Past 4 GiB the lengths have wrapped around.
        let has_wrapped = file_len.is_some_and(|len| len > u64::from(UNKNOWN) + 8);
        !has_wrapped && ![0x7FFF_F000, 0x8000_0000, UNKNOWN.into()].into_iter().any(is_near)
    }
}

/// Makes sense of the fmt chunk, with `source` at the first sample. The header counts `len` bytes of samples.
pub(super) fn layout_of(
    format: Option<Fields>,
    mark: Option<Mark>,
    source: &mut Source<'_>,
    len: Option<u64>,
    chunks: Chunks,
) -> Result<Layout> {
    let Some(format) = format else { fail!(Io, "it has no fmt chunk before its data chunk") };
    let field = |at| format.number(at, 2) as usize;
    let (channels, rate, frame_bytes, bits) = (field(2), format.number(4, 4), field(12), field(14));
    let (tag, valid_bits) = match field(0) as u16 {
        EXTENSIBLE if format.bytes.len() < 40 => fail!(Io, "its extensible fmt chunk is too short"),
        // The tag is a number of 32 bits, but in RIFX sox swaps the bytes of only its first half.
        EXTENSIBLE => ((field(24) | field(26)) as u16, field(18)),
        tag => (tag, bits),
    };
    if ![PCM, FLOAT, A_LAW, MU_LAW].contains(&tag) {
        fail!(Io, "WAV in {} is not supported: convert it to PCM or floats", encoding_name(tag));
    }
    let stored = frame_bytes.checked_div(channels).unwrap_or(0);
    if stored == 0 || stored * channels != frame_bytes || bits > 8 * stored {
        fail!(Io, "its fmt chunk puts {channels} channels of {bits} bits in {frame_bytes} bytes");
    }
    let sample_type = match (tag, stored) {
        (PCM, 1) => DType::U8,
        (PCM, 2) | (A_LAW | MU_LAW, 1) => DType::I16,
        (PCM, 3 | 4) => DType::I32,
        (PCM, 5..=8) => DType::I64,
        (FLOAT, 4) => DType::F32,
        (FLOAT, 8) => DType::F64,
        (PCM, _) => fail!(Io, "WAV of {}-bit integers is not supported", 8 * stored),
        (FLOAT, _) => fail!(Io, "WAV of {}-bit floats is not supported", 8 * stored),
        _ => fail!(Io, "mu-law and A-law have 8 bits, not {}", 8 * stored),
    };
    let mut info = Info::new(sample_type, (channels > 1).then_some(channels).as_slice());
    info.sample_rate = (rate > 0).then_some(rate as f64);
    let mut layout = Layout::plain(Format::Wav, info, format.is_big_endian);
    layout.packing.stored = stored;
    layout.packing.expansion = match tag {
        A_LAW => Some(&A_LAW_VALUES),
        MU_LAW => Some(&MU_LAW_VALUES),
        _ => None,
    };
    mark.into_iter().for_each(|mark| mark.apply(&mut layout));
    if let Some(len) = len {
        chunks::count(source, &mut layout, len, chunks)?;
    }
    // The samples in the first data chunk, unless its length is known to be stale.
    let len = layout.len.and(len).filter(|&len| len > 0);
    // ALSA's recorder writes these. Where the standard's way to say so is used, only the samples can tell.
    if (tag, stored, valid_bits) == (PCM, 4, 24)
        && justify::is_low(source, len, format.is_big_endian, bits == 24)?
    {
        layout.packing.is_low_justified = true;
        layout.warnings.push(Warning::LowJustified);
    }
    Ok(layout)
}

fn encoding_name(tag: u16) -> String {
    match tag {
        2 | 0x11 => "ADPCM".to_owned(),
        0x31 => "GSM".to_owned(),
        0x50 | 0x55 => "MPEG audio".to_owned(),
        _ => format!("encoding {tag:#06x}"),
    }
}
