//! Reads a WAV file's chunks up to its samples.

use vsip::DType;
use vsip::Result;

use super::chunks::{self, Chunks};
use super::{EXTENSIBLE, FLOAT, PCM, UNKNOWN};
use crate::layout::Layout;
use crate::source::Source;
use crate::{Format, Info, Warning};

pub(crate) const MAGICS: [&[u8]; 4] = [b"RIFF", b"RIFX", b"RF64", b"BW64"];

/// The start of a chunk, in the file's byte order.
struct Fields {
    bytes: Vec<u8>,
    is_big_endian: bool,
}

impl Fields {
    fn read(source: &mut Source<'_>, len: usize, is_big_endian: bool) -> Result<Self> {
        let mut bytes = vec![0; len];
        if source.fill(&mut bytes)? < len {
            fail!(Io, "it ends within its WAV header, before any data chunk");
        }
        Ok(Self { bytes, is_big_endian })
    }

    fn number(&self, at: usize, len: usize) -> u64 {
        let (digits, append) =
            (self.bytes[at..at + len].iter(), |sum, &byte| sum << 8 | byte as u64);
        if self.is_big_endian { digits.fold(0, append) } else { digits.rfold(0, append) }
    }
}

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let is_big_endian = source.peek(4)? == b"RIFX";
    let riff = Fields::read(source, 12, is_big_endian)?;
    if &riff.bytes[8..] != b"WAVE" {
        fail!(Io, "it is a RIFF file of type \"{}\", not WAV", riff.bytes[8..].escape_ascii());
    }
    let (mut format, mut long_lens) = (None, None);
    let data_len = loop {
        let chunk = Fields::read(source, 8, is_big_endian)?;
        let (name, len) = (&chunk.bytes[..4], chunk.number(4, 4));
        let used = match name {
            b"data" => break len,
            b"fmt " | b"ds64" if len < 16 => {
                fail!(Io, "its \"{}\" chunk has only {len} bytes", name.escape_ascii())
            }
            b"fmt " => {
                format = Some(Fields::read(source, len.min(40) as usize, is_big_endian)?);
                len.min(40)
            }
            b"ds64" => {
                let lens = Fields::read(source, 16, is_big_endian)?;
                long_lens = Some((lens.number(0, 8), lens.number(8, 8)));
                16
            }
            _ => 0,
        };
        source.skip(len - used)?;
        // A chunk of odd length is padded with a zero, which some writers forget.
        if len % 2 == 1 && !matches!(source.peek(4)?, b"fmt " | b"data") {
            source.skip(1)?;
        }
    };
    let Some(format) = format else { fail!(Io, "it has no fmt chunk before its data chunk") };
    let mut layout = layout_of(&format, source)?;
    let (riff_len, data_len) = match long_lens {
        Some(lens) => lens,
        None => (riff.number(4, 4), data_len),
    };
    let lens =
        Lens { file: riff_len.saturating_add(8), data: data_len, is_long: long_lens.is_some() };
    let frame_bytes = layout.frame_bytes() as u64;
    if lens.are_real(source, frame_bytes) {
        layout.len = Some(lens.data);
        layout.info.frames = Some((lens.data / frame_bytes) as usize);
        layout.chunks = Some(Chunks { file_len: lens.file, is_odd: lens.data % 2 == 1 });
        if source.can_seek() {
            chunks::scan(source, &mut layout)?;
        }
    }
    Ok(layout)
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

/// Makes sense of the fmt chunk, with `source` at the first sample.
fn layout_of(format: &Fields, source: &mut Source<'_>) -> Result<Layout> {
    let field = |at| format.number(at, 2) as usize;
    let (channels, rate, frame_bytes, bits) = (field(2), format.number(4, 4), field(12), field(14));
    let (tag, valid_bits) = match field(0) as u16 {
        EXTENSIBLE if format.bytes.len() < 40 => fail!(Io, "its extensible fmt chunk is too short"),
        EXTENSIBLE => (format.number(24, 4) as u16, field(18)),
        tag => (tag, bits),
    };
    if tag != PCM && tag != FLOAT {
        fail!(Io, "WAV in {} is not supported: convert it to PCM or floats", encoding_name(tag));
    }
    let stored = frame_bytes.checked_div(channels).unwrap_or(0);
    if stored == 0 || stored * channels != frame_bytes || bits > 8 * stored {
        fail!(Io, "its fmt chunk puts {channels} channels of {bits} bits in {frame_bytes} bytes");
    }
    let sample_type = match (tag, stored) {
        (PCM, 1) => DType::U8,
        (PCM, 2) => DType::I16,
        (PCM, 3 | 4) => DType::I32,
        (PCM, 5..=8) => DType::I64,
        (FLOAT, 4) => DType::F32,
        (FLOAT, 8) => DType::F64,
        (PCM, _) => fail!(Io, "WAV of {}-bit integers is not supported", 8 * stored),
        _ => fail!(Io, "WAV of {}-bit floats is not supported", 8 * stored),
    };
    let mut info = Info::new(sample_type, (channels > 1).then_some(channels).as_slice());
    info.sample_rate = (rate > 0).then_some(rate as f64);
    let mut layout = Layout::plain(Format::Wav, info, format.is_big_endian);
    layout.packing.stored = stored;
    // ALSA's recorder writes these. Where the standard's way to say so is used, only the samples can tell.
    if (tag, stored, valid_bits) == (PCM, 4, 24) {
        let (low, high) = if format.is_big_endian { (3, 0) } else { (0, 3) };
        let words = source.peek(4096)?.as_chunks::<4>().0;
        let fills_low = bits == 24 || words.iter().any(|word| word[low] != 0);
        if fills_low && words.iter().all(|word| matches!(word[high], 0 | 0xFF)) {
            layout.packing.is_low_justified = true;
            layout.warnings.push(Warning::LowJustified);
        }
    }
    Ok(layout)
}

fn encoding_name(tag: u16) -> String {
    match tag {
        2 | 0x11 => "ADPCM".to_owned(),
        6 => "A-law".to_owned(),
        7 => "mu-law".to_owned(),
        0x31 => "GSM".to_owned(),
        0x50 | 0x55 => "MPEG audio".to_owned(),
        _ => format!("encoding {tag:#06x}"),
    }
}
