//! The header of a .npy file. The npyz crate parses it, once it is known to be safe for that.

use npyz::{Endianness, NpyHeader, Order};
use vsip::DType;
use vsip::{Error, Result};

use crate::layout::Layout;
use crate::sample_type;
use crate::source::Source;
use crate::{Format, Info};

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limits.
const LONGEST_HEADER: usize = 10_000;
const MAX_AXES: usize = 64;

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let (start, len) = match *source.peek(12)? {
        ref bytes if !bytes.starts_with(MAGIC) => fail!(Io, "it is not a .npy file"),
        [_, _, _, _, _, _, 1, _, a, b, ..] => (10, usize::from(u16::from_le_bytes([a, b]))),
        [_, _, _, _, _, _, 2 | 3, _, a, b, c, d] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        [_, _, _, _, _, _, major @ (0 | 4..), minor, ..] => {
            fail!(Io, "version {major}.{minor} of .npy is not supported")
        }
        _ => fail!(Io, "it ends within its .npy header"),
    };
    if len > LONGEST_HEADER {
        fail!(Io, "its .npy header claims {len} bytes, and the limit is {LONGEST_HEADER}");
    }
    let mut header = vec![0; start + len];
    if source.fill(&mut header)? < header.len() {
        fail!(Io, "it ends within its .npy header");
    }
    tame(&mut header[start..])?;
    let header = match NpyHeader::from_reader(&header[..]) {
        Ok(header) => header,
        // The parser goes on to quote the header, over several lines.
        Err(error) => {
            let cause = error.to_string();
            let cause = cause.lines().next().unwrap_or_default().split("-->").next();
            let cause = cause.unwrap_or_default().trim_end_matches([' ', ':']);
            fail!(Io, "its .npy header is damaged: {}", cause.replace(char::is_control, "?"))
        }
    };
    let (sample_type, is_big_endian) = sample_type(&header.dtype())?;
    let shape: Vec<usize> = header.shape().iter().map(|&len| len as usize).collect();
    check_rank(shape.len())?;
    let has_order = shape.iter().filter(|&&len| len > 1).count() > 1 && !shape.contains(&0);
    Ok(Layout {
        len: Some((shape.iter().product::<usize>() * sample_type.size()) as u64),
        is_column_major: header.order() == Order::Fortran && has_order,
        ..Layout::plain(Format::Npy, Info::of_shape(sample_type, &shape), is_big_endian)
    })
}

/// Whether an error of [`read`] is about a sound file of a kind that is not read.
pub(crate) fn is_unsupported(error: &Error) -> bool {
    error.to_string().contains("are not supported")
}

/// Refuses what would make the parser overflow or take exponential time, and blanks the `L` of Python 2's
/// integers.
fn tame(text: &mut [u8]) -> Result<()> {
    let count = |wanted: u8| text.iter().filter(|&&byte| byte == wanted).count();
    if text.windows(3).any(|code| matches!(code, [b'M' | b'm', b'8', b'['])) && count(b'(') == 1 {
        fail!(Io, "arrays of dates and times are not supported");
    }
    if count(b'[') > 0 {
        fail!(Io, "structured arrays are not supported: save each field as an array of its own");
    }
    if count(b'{') != 1 || count(b'(') != 1 {
        fail!(Io, "its .npy header is damaged: it is not one dictionary with one shape");
    }
    // Without these the only integers are decimal, and none is a sum.
    let is_odd = |pair: &[u8]| pair[0].is_ascii_digit() && !b" ,)'\"L0123456789".contains(&pair[1]);
    if text.windows(2).any(is_odd) || text.iter().any(|byte| b"+-\\".contains(byte)) {
        fail!(Io, "its .npy header is damaged: its shape is not of plain whole numbers");
    }
    // The numbers are the axes and the size of an element.
    let mut bytes = 1_u64;
    for digits in text.split(|byte| !byte.is_ascii_digit()) {
        let append =
            |sum: u64, digit| sum.saturating_mul(10).saturating_add(u64::from(digit - b'0'));
        bytes = bytes.saturating_mul(digits.iter().copied().fold(0, append).max(1));
    }
    if bytes > 1 << 58 {
        fail!(Io, "its .npy header claims more than 2^58 bytes");
    }
    for index in 1..text.len() {
        if text[index] == b'L' && text[index - 1].is_ascii_digit() {
            text[index] = b' ';
        }
    }
    Ok(())
}

fn sample_type(dtype: &npyz::DType) -> Result<(DType, bool)> {
    let npyz::DType::Plain(code) = dtype else { fail!(Io, "structured arrays are not supported") };
    let kind = code.type_char().to_str().chars().next().unwrap_or_default();
    if let Some(sample_type) = sample_type::from_code(kind, code.size_field() as usize) {
        return Ok((sample_type, code.endianness() == Endianness::Big));
    }
    let feature = match kind {
        'O' => "pickled objects",
        'S' | 'U' | 'a' => "strings",
        'M' | 'm' => "dates and times",
        'f' | 'c' => "long doubles",
        _ => "raw bytes",
    };
    fail!(Io, "arrays of {feature} ({code}) are not supported")
}

fn check_rank(axes: usize) -> Result<()> {
    if axes > MAX_AXES {
        fail!(Shape, "a .npy file has at most {MAX_AXES} axes, not {axes}");
    }
    Ok(())
}

/// A header whose own length does not depend on `frames`, so that it can be written again at the end.
pub(crate) fn encode(info: &Info, frames: usize) -> Result<Vec<u8>> {
    let dictionary = |frames| {
        let axes: Vec<String> = info.shape_of(frames).iter().map(usize::to_string).collect();
        let (kind, size) = (sample_type::kind(info.sample_type), info.sample_type.size());
        format!(
            "{{'descr': '{}{kind}{size}', 'fortran_order': False, 'shape': ({}{}), }}",
            if size == 1 { '|' } else { '<' },
            axes.join(", "),
            if axes.len() == 1 { "," } else { "" },
        )
    };
    check_rank(info.frame_shape.len() + 1)?;
    let len = (10 + dictionary(usize::MAX).len() + 1).next_multiple_of(64) - 10;
    let text = format!("{:1$}\n", dictionary(frames), len - 1);
    Ok([MAGIC, &[1, 0], &(len as u16).to_le_bytes(), text.as_bytes()].concat())
}
