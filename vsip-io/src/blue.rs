//! MIDAS BLUE: a header of 512 bytes, the samples, and perhaps an extended header of keywords.

use std::path::{Path, PathBuf};

use vsip::{DType, Result};

use crate::fields::{Fields, rate_of};
use crate::layout::{Layout, MAX_CHANNELS};
use crate::raw::Datatype;
use crate::source::Source;
use crate::{Format, Origin, extension, in_file};

const HEADER_BYTES: usize = 512;
const MAX_EXTENDED_BYTES: u64 = 16 << 20;
/// The keywords that give the centre frequency, best first.
const CENTRES: [&str; 3] = ["RF_FREQ", "CHAN_RF", "COL_RF"];

type Keywords = Vec<(&'static str, f64)>;

pub(crate) fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BLUEEEEI") || bytes.starts_with(b"BLUEIEEE")
}

/// The header that goes with a file of detached samples.
pub(crate) fn header_beside(path: &Path) -> Option<PathBuf> {
    let paths =
        ["tmp", "prm", "blue", "TMP", "PRM"].map(|extension| path.with_extension(extension));
    paths.into_iter().find(|header| extension(path) == "det" && header.is_file())
}

pub(crate) fn read(source: &mut Source<'_>, path: Option<&Path>) -> Result<Layout> {
    let is_big_endian = source.peek(8)?.ends_with(b"IEEE");
    let header = Fields::read(source, HEADER_BYTES, is_big_endian, "its BLUE header")?;
    let mut layout = layout_of(&header)?;
    let mut keywords = main_keywords(&header);
    let (extended_start, extended_len) = (header.number(24, 4) * 512, header.number(28, 4));
    if extended_len > MAX_EXTENDED_BYTES {
        fail!(Io, "its extended header claims {extended_len} bytes, and the limit is 16 MiB");
    }
    let mut position = HEADER_BYTES as u64;
    if extended_len > 0 && extended_start >= position {
        let rest = source.take_rest().into_span()?;
        let part = rest.part(extended_start - position, extended_len);
        let (len, mut part) = (part.len() as usize, Source::of_span(part));
        keywords.extend(extended_keywords(&Fields::read(
            &mut part,
            len,
            is_big_endian,
            "its keywords",
        )?));
        *source = Source::of_span(rest);
    }
    let centre = CENTRES.iter().find_map(|&name| keywords.iter().find(|it| it.0 == name));
    if let Some((_, centre)) = centre.filter(|_| layout.info.is_complex()) {
        layout.set_centre_frequency(*centre, Origin::Header);
    }

    if header.number(12, 4) != 0 {
        let Some(path) = path else {
            fail!(Io, "its samples are detached, in a .det file: name the header's file")
        };
        let upper = Some(path.with_extension("DET")).filter(|path| path.exists());
        let detached = upper.unwrap_or(path.with_extension("det"));
        *source = Source::open(&detached).map_err(|error| in_file(Some(&detached), error))?;
        layout.other_paths.push(detached);
        position = 0;
    }
    let [start, len] = [32, 40].map(|at| header.real(at, DType::F64));
    if !(start >= position as f64 && len >= 0.0 && start.fract() == 0.0 && len.fract() == 0.0) {
        fail!(Io, "its BLUE header is damaged: it has {len} bytes of samples from byte {start}");
    }
    source.skip(start as u64 - position)?;
    // A writer fills in the length when it closes the file.
    if len > 0.0 || extended_len > 0 {
        layout.len = Some(len as u64);
        layout.info.frames = Some(len as usize / layout.frame_bytes());
    }
    Ok(layout)
}

fn layout_of(header: &Fields) -> Result<Layout> {
    let is_big_endian = match &header.bytes[8..12] {
        b"IEEE" => true,
        b"EEEI" => false,
        other => fail!(Io, "BLUE numbers in \"{}\" form are not supported", other.escape_ascii()),
    };
    let code = &header.bytes[52..54];
    let Some(part) = part_type(code[1]).filter(|_| matches!(code[0], b'S' | b'C')) else {
        fail!(Io, "BLUE samples of format \"{}\" are not supported", code.escape_ascii())
    };
    // Each axis has its start, its interval and its units, of which 0 is none and 1 is seconds.
    let interval = |at: usize| {
        let interval = header.real(at + 8, DType::F64);
        (header.number(at + 16, 4) <= 1 && interval.is_normal() && interval > 0.0)
            .then_some(interval)
    };
    let (within, between, row_len) = (interval(256), interval(280), header.number(276, 4) as usize);
    let rows_follow_on = within
        .zip(between)
        .is_some_and(|(within, between)| (within * row_len as f64 / between - 1.0).abs() < 1e-9);
    let (channels, interval) = match header.number(48, 4) {
        1000..2000 => (1, within),
        2000..3000 if rows_follow_on => (1, within),
        2000..3000 if (1..=MAX_CHANNELS).contains(&row_len) => (row_len, between),
        2000..3000 => fail!(Io, "its rows must have 1 to {MAX_CHANNELS} samples, not {row_len}"),
        other => fail!(
            Io,
            "BLUE type {other} is not supported: only types 1000 and 2000 hold plain samples"
        ),
    };
    let mut info = Datatype { part, is_complex: code[0] == b'C', is_big_endian }.info(channels);
    info.sample_rate = interval.map(rate_of);
    Ok(Layout::plain(Format::Blue, info, is_big_endian))
}

fn part_type(letter: u8) -> Option<DType> {
    Some(match letter {
        b'B' => DType::I8,
        b'O' => DType::U8,
        b'I' => DType::I16,
        b'U' => DType::U16,
        b'L' => DType::I32,
        b'V' => DType::U32,
        b'X' => DType::I64,
        b'F' => DType::F32,
        b'D' => DType::F64,
        _ => return None,
    })
}

/// The main header has them as `NAME=value`, between zeros.
fn main_keywords(header: &Fields) -> Keywords {
    let text = String::from_utf8_lossy(&header.bytes[164..256]);
    let pairs = text.split('\0').filter_map(|pair| pair.split_once('='));
    pairs.filter_map(|(name, value)| keyword(name.as_bytes(), parse(value.as_bytes()))).collect()
}

/// Each has its length, its length less the value, the name's length, a type, the value and the name.
fn extended_keywords(fields: &Fields) -> Keywords {
    let (mut keywords, mut at) = (Vec::new(), 0);
    while at + 8 <= fields.bytes.len() {
        let [len, overhead, name_len] =
            [(0, 4), (4, 2), (6, 1)].map(|(offset, len)| fields.number(at + offset, len) as usize);
        if overhead < 8 + name_len || len < overhead || at + len > fields.bytes.len() {
            break;
        }
        let (value, name) = fields.bytes[at + 8..at + len].split_at(len - overhead);
        let value = match part_type(fields.bytes[at + 7]) {
            Some(dtype) => (value.len() == dtype.size()).then(|| fields.real(at + 8, dtype)),
            None => parse(value),
        };
        keywords.extend(keyword(&name[..name_len], value));
        at += len;
    }
    keywords
}

fn parse(text: &[u8]) -> Option<f64> {
    str::from_utf8(text).ok()?.trim_matches([' ', '\0']).parse().ok()
}

/// Keeps only those that are of use.
fn keyword(name: &[u8], value: Option<f64>) -> Option<(&'static str, f64)> {
    let name = CENTRES.iter().find(|known| known.as_bytes().eq_ignore_ascii_case(name))?;
    Some((name, value.filter(|value| value.is_finite())?))
}
