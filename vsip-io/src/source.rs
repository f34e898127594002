//! Bytes from a file or a pipe, with a look ahead. A pipe is never asked to seek.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crate::span::Span;

const MAX_HELD_BACK: u64 = 16 << 20;
/// More of a pipe than this, if it must be read again, waits in a temporary file.
const MAX_REPLAYED_IN_MEMORY: usize = 1 << 18;

enum Input<'a> {
    File(Span),
    Stream(Box<dyn Read + Send + 'a>),
}

pub(crate) struct Source<'a> {
    input: Input<'a>,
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
        Self::of_input(Input::Stream(Box::new(input)), len)
    }

    pub fn of_span(span: Span) -> Self {
        let len = span.len();
        Self::of_input(Input::File(span), Some(len))
    }

    fn of_input(input: Input<'a>, len: Option<u64>) -> Self {
        Self { input, ahead: Vec::new(), taken: 0, position: 0, len, held_back: 0 }
    }

    /// The bytes that `next` puts in an empty vector, call after call, until it puts none.
    pub fn decoded(
        len: Option<u64>,
        next: impl FnMut(&mut Vec<u8>) -> io::Result<()> + Send + 'a,
    ) -> Self {
        Self::new(Pieces { next: Some(next), piece: Cursor::default() }, len)
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        Self::open_through(path, |pipe| pipe)
    }

    /// [`open`](Self::open), where anything but a regular file is read through `wrap`.
    pub fn open_through<R: Read + Send + 'a>(
        path: &Path,
        wrap: impl FnOnce(File) -> R,
    ) -> io::Result<Self> {
        let file = File::open(path)?;
        match file.metadata()? {
            about if about.is_dir() => Err(ErrorKind::IsADirectory.into()),
            about if about.is_file() => Ok(Self::of_span(Span::new(file, about.len()))),
            _ => Ok(Self::new(wrap(file), None)),
        }
    }

    /// All that is still to come. This is left empty.
    pub fn take_rest(&mut self) -> Self {
        std::mem::replace(self, Self::new(io::empty(), Some(0)))
    }

    /// All that is still to come, in a file. A pipe is copied to a temporary one.
    pub fn into_span(mut self) -> io::Result<Span> {
        if let Input::File(span) = &self.input {
            return Ok(span.part(self.position, self.left().unwrap_or(u64::MAX)));
        }
        let mut file = tempfile::tempfile()?;
        let len = io::copy(&mut self, &mut file)?;
        Ok(Span::new(file, len))
    }

    /// Lets `look` read as far as it likes, and then comes back.
    pub fn look_ahead<T>(
        &mut self,
        look: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        let (position, len) = (self.position, self.len);
        if self.can_seek() {
            let found = look(self)?;
            return self.seek(position).map(|()| found);
        }
        let copy = tempfile::spooled_tempfile(MAX_REPLAYED_IN_MEMORY);
        let mut tee = Tee { input: self.take_rest(), copy };
        let found = look(&mut tee)?;
        tee.copy.rewind()?;
        *self = Self { position, ..Self::new(tee.copy.chain(tee.input), len) };
        Ok(found)
    }

    pub fn can_seek(&self) -> bool {
        matches!(self.input, Input::File(_))
    }

    /// Moves to `position`, or to the end if that comes first.
    pub fn seek(&mut self, position: u64) -> io::Result<()> {
        let (Input::File(span), Some(len)) = (&mut self.input, self.len) else {
            return Err(ErrorKind::NotSeekable.into());
        };
        self.position = span.seek(SeekFrom::Start(position.min(len)))?;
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
            None if bytes > MAX_HELD_BACK => {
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
            match self.read(&mut target[filled..])? {
                0 => break,
                len => filled += len,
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

impl Read for Input<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        loop {
            let outcome = match self {
                Self::File(span) => span.read(target),
                Self::Stream(stream) => stream.read(target),
            };
            // Not every decoder tries again for itself.
            if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
                return outcome;
            }
        }
    }
}

/// Keeps a copy of what is read.
struct Tee<R, W> {
    input: R,
    copy: W,
}

impl<R: Read, W: Write> Read for Tee<R, W> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(target)?;
        self.copy.write_all(&target[..len]).map(|()| len)
    }
}

struct Pieces<F> {
    /// Gone at the end.
    next: Option<F>,
    piece: Cursor<Vec<u8>>,
}

impl<F: FnMut(&mut Vec<u8>) -> io::Result<()>> Read for Pieces<F> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        if let Some(next) = &mut self.next
            && self.piece.position() == self.piece.get_ref().len() as u64
        {
            self.piece.set_position(0);
            self.piece.get_mut().clear();
            next(self.piece.get_mut())?;
            self.next.take_if(|_| self.piece.get_ref().is_empty());
        }
        self.piece.read(target)
    }
}
