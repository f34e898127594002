//! Finds the samples that follow a WAV file's first data chunk.
//!
//! KiwiSDR writes a data chunk for each 512 frames. Other recorders update their header now and then, so after a crash
//! the samples go on past its length.

use vsip::Result;

use super::auxi::Mark;
use crate::Warning;
use crate::layout::{Gap, Layout};
use crate::source::Source;

/// Past the file's own length only these are chunks, since quiet 8-bit samples can spell any name.
const USUAL_NAMES: [&[u8]; 11] = [
    b"data", b"kiwi", b"auxi", b"LIST", b"id3 ", b"ID3 ", b"cue ", b"smpl", b"bext", b"iXML",
    b"JUNK",
];
/// How the tags start that music players append to any file.
const TAGS: [&[u8]; 3] = [b"ID3", b"TAG", b"APETAGEX"];

#[derive(Clone, Copy)]
pub(crate) struct Chunks {
    /// The length of the file, as its header has it.
    pub file_len: u64,
    /// Whether the last chunk is of odd length, and so should have a byte of padding.
    pub is_odd: bool,
}

impl Chunks {
    /// Passes the padding and the header of the next chunk, if there is one, and gives its name and length.
    fn next(
        &mut self,
        source: &mut Source<'_>,
        is_big_endian: bool,
    ) -> Result<Option<([u8; 4], u64)>> {
        let is_counted = source.position().saturating_add(8) <= self.file_len;
        let is_name = |name: &[u8]| match is_counted {
            true => name.iter().all(|byte| (b' '..=b'~').contains(byte)),
            false => USUAL_NAMES.contains(&name),
        };
        let ahead = source.peek(9)?;
        // Some writers forget the padding.
        let found = (0..=usize::from(self.is_odd)).find_map(|start| {
            let (name, rest) = ahead.get(start..)?.split_first_chunk::<4>()?;
            Some((start, *name, *rest.first_chunk::<4>()?)).filter(|_| is_name(name))
        });
        let Some((start, name, len)) = found else { return Ok(None) };
        let len = if is_big_endian { u32::from_be_bytes(len) } else { u32::from_le_bytes(len) };
        source.skip(start as u64 + 8)?;
        self.is_odd = len % 2 == 1;
        Ok(Some((name, len.into())))
    }
}

/// Moves `source` from the end of the samples in `layout` to any further ones, and adds those to it.
pub(crate) fn advance(source: &mut Source<'_>, layout: &mut Layout) -> Result<()> {
    let (Some(mut chunks), Some(counted)) = (layout.chunks.take(), layout.len) else {
        return Ok(());
    };
    let (data_end, frame_bytes) = (source.position(), layout.frame_bytes() as u64);
    while let Some((name, len)) = chunks.next(source, layout.packing.is_big_endian)? {
        if &name == b"data" && len > 0 {
            let total = counted.saturating_add(len);
            (layout.len, layout.chunks) = (Some(total), Some(chunks));
            layout.info.frames = Some((total / frame_bytes) as usize);
            return Ok(());
        }
        // A pipe's samples have been given out by now, as real ones.
        if source.can_seek()
            && let Some(mark) = Mark::of(&name, len, source)?
        {
            mark.apply(layout);
        }
        source.skip(len)?;
    }
    let (start, padding) = (source.position(), usize::from(chunks.is_odd));
    let rest = source.peek(padding + 8)?.get(padding..).unwrap_or_default();
    let is_tag = TAGS.iter().any(|tag| rest.starts_with(tag));
    let end = chunks.file_len.max(start + padding as u64);
    // A few spare bytes that the header has counted are no samples.
    let is_spare = rest.len() < 8 && start + (padding + rest.len()) as u64 <= end;
    if start == data_end && !is_tag && !is_spare {
        layout.warnings.push(Warning::StaleLength { claimed: (counted / frame_bytes) as usize });
        (layout.len, layout.info.frames) = (None, None);
        return Ok(());
    }
    source.skip(u64::MAX)?;
    if let bytes @ 1.. = source.position().saturating_sub(end) {
        layout.warnings.push(Warning::Uncounted { bytes });
    }
    Ok(())
}

/// Finds all the samples of a file ahead of reading them, and comes back to the first.
pub(crate) fn scan(source: &mut Source<'_>, layout: &mut Layout) -> Result<()> {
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
