//! Lists a tar archive, which may be compressed as a whole.

use std::cell::Cell;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};

use vsip::{Error, Result};

use super::{Member, Packed, check_member};
use crate::source::Source;

pub(super) const BLOCK_BYTES: usize = 512;
/// The crate holds a file's extended headers in memory.
const MAX_HEADER_BYTES: usize = 256 << 10;

pub(super) fn starts(bytes: &[u8]) -> bool {
    bytes.get(257..262) == Some(b"ustar")
}

pub(super) fn list(packed: &Packed) -> Result<Vec<Member>> {
    let damaged = |error: io::Error| {
        let cause = error.to_string().replace(char::is_control, "?");
        Error::new(vsip::ErrorKind::Io, format!("the tar archive cannot be read: {cause:.200}"))
    };
    let (allowance, mut members) = (Cell::new(MAX_HEADER_BYTES), Vec::new());
    let mut archive = tar::Archive::new(Headers { source: packed.open(), allowance: &allowance });
    for (index, entry) in archive.entries_with_seek().map_err(damaged)?.enumerate() {
        let entry = entry.map_err(damaged)?;
        check_member(index, entry.path_bytes().len())?;
        allowance.set(MAX_HEADER_BYTES);
        if entry.header().entry_type().is_file() {
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let (start, len) = (entry.raw_file_position(), entry.size());
            members.push(Member { name, packed: packed.clone(), start, len, crc: None });
        }
    }
    // A compressed stream's checksum is at its end.
    archive.into_inner().source.skip(u64::MAX)?;
    Ok(members)
}

/// Limits what is read, and passes over the files themselves by seeking forwards.
struct Headers<'a> {
    source: Source<'static>,
    allowance: &'a Cell<usize>,
}

impl Read for Headers<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(target)?;
        let left = self.allowance.get().checked_sub(len);
        self.allowance
            .set(left.ok_or_else(|| io::Error::other("a file's headers are limited to 256 KiB"))?);
        Ok(len)
    }
}

impl Seek for Headers<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(len @ 0..) = to else { return Err(ErrorKind::NotSeekable.into()) };
        let goal = self.source.position().saturating_add(len as u64);
        self.source.skip(len as u64)?;
        if self.source.position() < goal {
            return Err(io::Error::other("it is cut short"));
        }
        Ok(goal)
    }
}
