//! Bytes from a file or a pipe, with a look ahead. A pipe is never asked to seek.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

const MOST_HELD_BACK: u64 = 16 << 20;

pub(crate) struct Source<'a> {
    input: Box<dyn Read + Send + 'a>,
    /// A second handle on a regular file, which shares its offset with `input`.
    file: Option<File>,
    /// Bytes that have been looked at. Those before `taken` have been read too.
    ahead: Vec<u8>,
    taken: usize,
    position: u64,
    len: Option<u64>,
    /// How many bytes at the end of a pipe are never given out.
    held_back: usize,
}

impl<'a> Source<'a> {
    pub fn new(input: impl Read + Send + 'a, len: Option<u64>) -> Self {
        Self {
            input: Box::new(input),
            file: None,
            ahead: Vec::new(),
            taken: 0,
            position: 0,
            len,
            held_back: 0,
        }
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        let (len, handle) = match metadata.is_file() {
            true => (Some(metadata.len()), Some(file.try_clone()?)),
            false => (None, None),
        };
        Ok(Self { file: handle, ..Self::new(file, len) })
    }

    pub fn can_seek(&self) -> bool {
        self.file.is_some()
    }

    /// Moves to `position`, or to the end if that comes first.
    pub fn seek(&mut self, position: u64) -> io::Result<()> {
        let (file, len) = self.file.as_mut().zip(self.len).ok_or(ErrorKind::NotSeekable)?;
        self.position = file.seek(SeekFrom::Start(position.min(len)))?;
        self.taken = self.ahead.len();
        Ok(())
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    /// The bytes still to come, unless this is a pipe.
    pub fn left(&self) -> Option<u64> {
        self.len.map(|len| len.saturating_sub(self.position))
    }

    /// Makes the end come this much earlier.
    pub fn drop_last(&mut self, bytes: u64) -> vsip::Result<()> {
        match &mut self.len {
            Some(len) => *len = len.saturating_sub(bytes),
            None if bytes > MOST_HELD_BACK => {
                fail!(Io, "a pipe's trailing bytes are limited to 16 MiB, and it claims {bytes}")
            }
            None => self.held_back = bytes as usize,
        }
        Ok(())
    }

    /// The next `len` bytes, or all that are left. Memory grows only as they arrive.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        let missing = len.saturating_sub(self.ahead.len() - self.taken);
        if missing > 0 {
            self.ahead.drain(..self.taken);
            self.taken = 0;
            self.input.by_ref().take(missing as u64).read_to_end(&mut self.ahead)?;
        }
        let ahead = &self.ahead[self.taken..];
        Ok(&ahead[..len.min(ahead.len())])
    }

    /// Fills `target`, or its start if the end comes first, and says how much.
    pub fn fill(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < target.len() {
            match self.read(&mut target[filled..]) {
                Ok(0) => break,
                Ok(len) => filled += len,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(filled)
    }

    /// Passes over `len` bytes, or all that are left.
    pub fn skip(&mut self, len: u64) -> io::Result<()> {
        if self.can_seek() {
            return self.seek(self.position.saturating_add(len));
        }
        io::copy(&mut self.take(len), &mut io::sink()).map(drop)
    }
}

impl Read for Source<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let mut wanted = target.len().min(self.left().unwrap_or(u64::MAX) as usize);
        if let held @ 1.. = self.held_back {
            wanted = self.peek(wanted.saturating_add(held))?.len().saturating_sub(held);
        }
        let len = match &self.ahead[self.taken..] {
            _ if wanted == 0 => 0,
            [] => self.input.read(&mut target[..wanted])?,
            ahead => {
                let len = wanted.min(ahead.len());
                target[..len].copy_from_slice(&ahead[..len]);
                self.taken += len;
                len
            }
        };
        self.position += len as u64;
        Ok(len)
    }
}
