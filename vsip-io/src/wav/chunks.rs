//! Finds the samples that follow those which the header of a WAV, Wave64 or .au file counts.
//!
//! KiwiSDR writes a data chunk for each 512 frames. Other recorders update their header now and then, so after a crash
//! the samples go on past its length. Samples can spell any name, so chunks are known by where their lengths lead.

use std::ops::Range;

use vsip::Result;

use super::auxi::Mark;
use crate::Warning;
use crate::fields::Fields;
use crate::layout::{Gap, Layout};
use crate::source::Source;

/// How far a pipe is read ahead, and the most padding.
const MAX_AHEAD: u64 = 16 << 20;
/// Samples seldom spell a name and then a length below this.
const SHORT_CHUNK_BYTES: u64 = 1 << 16;
/// After such a chunk, less than this is taken for damage rather than for samples.
const MAX_DAMAGE_BYTES: usize = 4096;
/// An ID3v1 tag with its extension.
const MAX_ID3V1_BYTES: usize = 355;
/// How an APE tag starts, and another file that has been appended.
const APPENDED: [&[u8]; 6] = [b"APETAGEX", b"RIFF", b"RIFX", b"RF64", b"riff", b".snd"];

/// How a format writes the headers of its chunks.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Riff { is_big_endian: bool },
    Wave64,
    NoChunks,
}

#[derive(Clone, Copy)]
pub(crate) struct Chunks {
    pub syntax: Syntax,
    /// The length of the file, as its header has it.
    pub file_len: u64,
    /// Whether the last chunk should have a byte of padding, for its odd length.
    pub is_odd: bool,
}

struct Chunk {
    name: [u8; 4],
    body: Range<u64>,
}

impl Chunk {
    fn len(&self) -> u64 {
        self.body.end - self.body.start
    }
}

/// Up to `len` bytes from the position `at`, which stay unread. A pipe seems to end at `MAX_AHEAD`.
fn bytes_at(source: &mut Source<'_>, at: u64, len: usize) -> Result<Vec<u8>> {
    let (position, offset) = (source.position(), at - source.position());
    if offset > 0 && source.can_seek() {
        source.seek(at)?;
        let bytes = source.peek(len)?.to_vec();
        source.seek(position)?;
        return Ok(bytes);
    }
    if offset > MAX_AHEAD {
        return Ok(Vec::new());
    }
    Ok(source.peek(offset as usize + len)?.get(offset as usize..).unwrap_or_default().to_vec())
}

impl Chunks {
    /// What may be the header of a chunk after one that ends at `end`.
    fn header_after(&self, source: &mut Source<'_>, end: u64) -> Result<Option<Chunk>> {
        let chunk = |name: &[u8], start: u64, len: u64| {
            Some(Chunk { name: *name.first_chunk()?, body: start..start + len })
        };
        Ok(match self.syntax {
            Syntax::Riff { is_big_endian } => {
                let ahead = Fields { bytes: bytes_at(source, end, 9)?, is_big_endian };
                // Some writers forget the padding.
                (0..=usize::from(self.is_odd)).find_map(|at| {
                    let name = &ahead.bytes.get(at..at + 8)?[..4];
                    chunk(name, end + at as u64 + 8, ahead.number(at + 4, 4))
                        .filter(|_| name.iter().all(|byte| (b' '..=b'~').contains(byte)))
                })
            }
            Syntax::Wave64 => {
                let at = end.next_multiple_of(8);
                let ahead = Fields { bytes: bytes_at(source, at, 24)?, is_big_endian: false };
                let len = (ahead.bytes.len() == 24).then(|| ahead.number(16, 8));
                len.filter(|len| (24..1 << 32).contains(len))
                    .and_then(|len| chunk(&ahead.bytes, at + 24, len - 24))
            }
            Syntax::NoChunks => None,
        }
        .filter(|chunk| !APPENDED.contains(&&chunk.name[..])))
    }

    /// The bytes that may follow `end` to align the next chunk.
    fn alignment(&self, end: u64) -> usize {
        match self.syntax {
            Syntax::Riff { .. } => self.is_odd.into(),
            Syntax::Wave64 => (end.next_multiple_of(8) - end) as usize,
            Syntax::NoChunks => 0,
        }
    }

    /// Where the chain of chunks that comes next in `source` ends, or `None` if samples come next.
    fn chain_end(mut self, source: &mut Source<'_>, has_samples: bool) -> Result<Option<u64>> {
        let (mut end, mut starts_short) = (source.position(), false);
        while let Some(chunk) = self.header_after(source, end)? {
            // These may be cut short, or come from a live receiver that must not be waited for.
            if matches!(&chunk.name, b"data" | b"kiwi") {
                return Ok(Some(chunk.body.end));
            }
            starts_short |=
                end == source.position() && (1..SHORT_CHUNK_BYTES).contains(&chunk.len());
            let after = Self { is_odd: chunk.len() % 2 == 1, ..self };
            let last = chunk.body.end + after.alignment(chunk.body.end) as u64;
            if (chunk.body.end..=last).contains(&self.file_len) {
                return Ok(Some(chunk.body.end));
            }
            if bytes_at(source, chunk.body.end - 1, 1)?.is_empty() {
                break;
            }
            (self, end) = (after, chunk.body.end);
        }
        let alignment = self.alignment(end);
        let rest = bytes_at(source, end, alignment + MAX_DAMAGE_BYTES)?;
        let (whole, rest) = (&rest[..], rest.get(alignment..).unwrap_or_default());
        let is_cut_header = rest.len() < 8
            && (rest.starts_with(b"kiwi") || end + (whole.len() as u64) < self.file_len);
        // Zeros that the header's length for the file counts are more likely silence, unless they are few.
        let may_be_padding = end > source.position()
            || end + alignment as u64 >= self.file_len
            || (has_samples && rest.len() < MAX_DAMAGE_BYTES);
        let is_chain = rest.is_empty()
            || is_cut_header
            || is_appended(whole)
            || is_appended(rest)
            || (starts_short && rest.len() < MAX_DAMAGE_BYTES)
            || (may_be_padding && is_padding(rest) && {
                let all = bytes_at(source, end + alignment as u64, MAX_AHEAD as usize)?;
                all.len() < MAX_AHEAD as usize && is_padding(&all)
            });
        Ok(is_chain.then_some(end))
    }
}

/// Whether `bytes` start with a tag that a music player has appended, or with another file.
fn is_appended(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'D', b'3', 2..=4, 0, ..])
        || (bytes.starts_with(b"TAG") && bytes.len() <= MAX_ID3V1_BYTES)
        || APPENDED.iter().any(|start| bytes.starts_with(start))
}

/// Whether `bytes` only fill a disk's sector, or a block of a transfer by XMODEM.
fn is_padding(bytes: &[u8]) -> bool {
    [0, 0x1A].iter().any(|filler| bytes.iter().all(|byte| byte == filler))
}

/// Moves `source` from the end of the samples in `layout` to any further ones, and adds those to it.
pub(crate) fn advance(source: &mut Source<'_>, layout: &mut Layout) -> Result<()> {
    let (Some(mut chunks), Some(counted)) = (layout.chunks.take(), layout.len) else {
        return Ok(());
    };
    let (data_end, frame_bytes) = (source.position(), layout.frame_bytes() as u64);
    loop {
        let start = source.position();
        let end = match chunks.chain_end(source, counted > 0 || start > data_end)? {
            Some(end) if end > start => end,
            None if start == data_end => {
                let claimed = (counted / frame_bytes) as usize;
                layout.warnings.push(Warning::StaleLength { claimed });
                (layout.len, layout.info.frames) = (None, None);
                return Ok(());
            }
            _ => break,
        };
        while source.position() < end {
            let Some(chunk) = chunks.header_after(source, source.position())? else { break };
            source.skip(chunk.body.start - source.position())?;
            chunks.is_odd = chunk.len() % 2 == 1;
            if &chunk.name == b"data" && chunk.len() > 0 {
                let total = counted.saturating_add(chunk.len());
                (layout.len, layout.chunks) = (Some(total), Some(chunks));
                layout.info.frames = Some((total / frame_bytes) as usize);
                return Ok(());
            }
            // A pipe's samples have been given out by now, as real ones.
            if source.can_seek()
                && let Some(mark) = Mark::of(&chunk.name, chunk.len(), source)?
            {
                mark.apply(layout);
            }
            source.skip(chunk.len())?;
        }
    }
    let end = source.position() + chunks.alignment(source.position()) as u64;
    source.skip(u64::MAX)?;
    let bytes = source.position().saturating_sub(end);
    // A few spare bytes that the header has counted are not worth a warning.
    if bytes >= 8 || (bytes > 0 && source.position() > chunks.file_len) {
        layout.warnings.push(Warning::Uncounted { bytes });
    }
    Ok(())
}

/// Gives `layout` the `len` bytes of samples that its header counts. In a file, any further ones are found now.
pub(crate) fn count(
    source: &mut Source<'_>,
    layout: &mut Layout,
    len: u64,
    chunks: Chunks,
) -> Result<()> {
    (layout.len, layout.chunks) = (Some(len), Some(chunks));
    layout.info.frames = Some(len as usize / layout.frame_bytes());
    if !source.can_seek() {
        return Ok(());
    }
    let (first, mut passed) = (source.position(), 0);
    while let Some(counted) = layout.len.filter(|_| layout.chunks.is_some()) {
        if source.left() < Some(counted - passed) {
            layout.chunks = None;
            break;
        }
        source.skip(counted - passed)?;
        let end = source.position();
        advance(source, layout)?;
        layout.gaps.push_back(Gap { after: counted, len: source.position() - end });
        passed = counted;
    }
    Ok(source.seek(first)?)
}
