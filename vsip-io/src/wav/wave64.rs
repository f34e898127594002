//! Sony's Wave64: WAV whose chunks have GUIDs for names, and lengths of 64 bits that count their own headers.

use vsip::Result;

use super::auxi::Mark;
use super::chunks::{Chunks, Syntax};
use super::parse::{self, HEADER};
use crate::Format;
use crate::fields::Fields;
use crate::layout::Layout;
use crate::source::Source;

pub(crate) const MAGIC: &[u8] = b"riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB";
const CHUNK_HEADER_BYTES: u64 = 24;
/// A writer that cannot go back leaves a length near 2^63 or 2^64.
const MAX_REAL_LEN: u64 = 1 << 62;

struct Header {
    format: Option<Fields>,
    mark: Option<Mark>,
    file_len: u64,
    data_len: u64,
}

pub(crate) fn read(source: &mut Source<'_>) -> Result<Layout> {
    let mut header = read_header(source)?;
    // Where libsndfile cannot go back, it writes the header again before the samples, and after them.
    if header.data_len == 0 && source.peek(MAGIC.len())? == MAGIC {
        let len = source.position();
        header = read_header(source)?;
        source.drop_last(len)?;
    }
    let Header { format, mark, file_len, data_len } = header;
    let len = Some(data_len).filter(|len| (1..MAX_REAL_LEN).contains(len));
    // ffmpeg counts the chunk's padding, which need not make a whole frame.
    let frame_bytes = format.as_ref().map_or(1, |format| format.number(12, 2).max(1));
    let len = len.map(|len| len - len % frame_bytes);
    let chunks = Chunks { syntax: Syntax::Wave64, file_len, is_odd: false };
    Ok(Layout { format: Format::Wave64, ..parse::layout_of(format, mark, source, len, chunks)? })
}

fn read_header(source: &mut Source<'_>) -> Result<Header> {
    let file_len = Fields::read(source, 40, false, HEADER)?.number(16, 8);
    let (mut format, mut mark) = (None, None);
    loop {
        let chunk = Fields::read(source, CHUNK_HEADER_BYTES as usize, false, HEADER)?;
        let (name, len) =
            (&chunk.bytes[..4], chunk.number(16, 8).saturating_sub(CHUNK_HEADER_BYTES));
        if name == b"data" {
            return Ok(Header { format, mark, file_len, data_len: len });
        }
        let end = source.position().saturating_add(len.next_multiple_of(8));
        match name {
            b"fmt " => format = Some(parse::short_chunk(source, name, len, false)?),
            _ => mark = Mark::of(name, len, source)?.or(mark),
        }
        source.skip(end - source.position())?;
    }
}
