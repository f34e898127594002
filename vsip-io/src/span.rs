//! A range of a regular file's bytes, with a position of its own.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::sync::Arc;

/// Its clones share a handle, so they stay with one reader.
#[derive(Clone)]
pub(crate) struct Span {
    file: Arc<File>,
    start: u64,
    len: u64,
    position: u64,
}

impl Span {
    pub fn new(file: File, len: u64) -> Self {
        Self { file: Arc::new(file), start: 0, len, position: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// `len` bytes from `start`, or as many as there are.
    pub fn part(&self, start: u64, len: u64) -> Self {
        let start = start.min(self.len);
        let len = len.min(self.len - start);
        Self { file: self.file.clone(), start: self.start + start, len, position: 0 }
    }
}

impl Read for Span {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let left = self.len.saturating_sub(self.position);
        if left == 0 {
            return Ok(0);
        }
        let mut file = &*self.file;
        file.seek(SeekFrom::Start(self.start + self.position))?;
        let len = file.take(left).read(target)?;
        self.position += len as u64;
        Ok(len)
    }
}

impl Seek for Span {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
