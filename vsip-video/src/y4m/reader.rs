//! Reads a clip straight into a stream's pinned memory.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use vsip::stream::Inlet;
use vsip::{Device, Result};
use vsip_io::support::in_file;

use super::Cicp;
use super::header::{Header, MAGIC};
use crate::{Component, Format, Frame};

/// The longest header of a clip or of a frame, with its line's end.
const LONGEST_LINE: u64 = 1 << 16;
pub(super) const MARKER: &[u8] = b"FRAME";

/// A clip whose header has been read. It never seeks, and takes memory for frames only once one is whole.
pub struct Reader<'a> {
    input: BufReader<Box<dyn Read + Send + 'a>>,
    /// What errors call it.
    name: Option<PathBuf>,
    header: Header,
    /// The bytes after the header, if this is a file.
    len: Option<u64>,
    position: usize,
    has_ended: bool,
    is_cut_short: bool,
}

impl Reader<'static> {
    /// Opens a file or a named pipe.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let open = || -> Result<Self> {
            let file = File::open(path)?;
            let about = file.metadata()?;
            let reader = Self::new(file)?;
            let start = reader.header.line().len() as u64 + 1;
            let len = about.is_file().then(|| about.len().saturating_sub(start));
            Ok(Self { name: Some(path.to_owned()), len, ..reader })
        };
        open().map_err(|error| in_file(Some(path), error))
    }
}

impl<'a> Reader<'a> {
    /// Reads from a pipe, or any other bytes.
    pub fn new(input: impl Read + Send + 'a) -> Result<Self> {
        let mut input = BufReader::new(Box::new(input) as Box<dyn Read + Send + 'a>);
        let mut line = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut line)?;
        match &line[..] {
            [] => fail!(InvalidArgument, "it is empty"),
            MAGIC => {}
            _ => fail!(
                InvalidArgument,
                "it is not y4m: convert it, as with `ffmpeg -i IN -f yuv4mpegpipe OUT.y4m`"
            ),
        }
        if !finish_line(&mut input, &mut line)? {
            fail!(InvalidArgument, "it is cut short within its header");
        }
        let header = Header::parse(line)?;
        Ok(Self {
            input,
            name: None,
            header,
            len: None,
            position: 0,
            has_ended: false,
            is_cut_short: false,
        })
    }

    /// Starts its errors from now on with `name`, such as "standard input".
    #[must_use]
    pub fn with_name(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// Takes the clip to have this colour, whatever its header says.
    #[must_use]
    pub fn with_colour(self, colour: Cicp) -> Self {
        Self { header: self.header.with_colour(colour), ..self }
    }

    /// The format and the tags.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// What the frames are.
    pub fn format(&self) -> Format {
        self.header.format()
    }

    /// How many frames a file has room for. Frames with tags may make it a few too many.
    pub fn frame_count_hint(&self) -> Option<usize> {
        Some((self.len? / (MARKER.len() + 1 + self.frame_bytes()) as u64) as usize)
    }

    /// How many frames have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Whether the clip has ended within a frame, which was left out.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    /// The frames that are left, on the default device. `T` is `u16` if the format
    /// [is deep](Format::is_deep), and otherwise `u8`.
    pub fn frames<T: Component>(&mut self) -> Result<Frames<'_, 'a, T>> {
        self.format().check_for::<T>().map_err(|error| in_file(self.name.as_deref(), error))?;
        Ok(Frames { reader: self, device: Device::try_default()?, inlet: None, line: Vec::new() })
    }

    /// Passes over the frames that are left, after which [`position`](Self::position) is the count of all.
    pub fn skip_rest(&mut self) -> Result<()> {
        let (len, mut line) = (self.frame_bytes() as u64, Vec::new());
        let mut skip = || -> Result<()> {
            while !self.has_ended && !self.is_cut_short && self.start_frame(&mut line)? {
                self.is_cut_short =
                    io::copy(&mut self.input.by_ref().take(len), &mut io::sink())? < len;
                self.position += usize::from(!self.is_cut_short);
            }
            Ok(())
        };
        let outcome = skip();
        self.has_ended = true;
        outcome.map_err(|error| in_file(self.name.as_deref(), error))
    }

    fn frame_bytes(&self) -> usize {
        self.format().sample_count() << usize::from(self.format().is_deep())
    }

    /// Reads a frame's header into `line`, and says whether a frame may follow.
    fn start_frame(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        line.clear();
        self.input.by_ref().take(MARKER.len() as u64).read_to_end(line)?;
        if !MARKER.starts_with(line) {
            let cause = match self.format() {
                _ if MAGIC.starts_with(line) => "another clip starts there",
                format if format.is_deep() && format.width % 2 == 1 => {
                    "ffmpeg 5.1 writes short frames at odd widths above 8 bits"
                }
                _ => "the clip is damaged, or its header is wrong",
            };
            fail!(InvalidArgument, "frame {} does not start with FRAME: {cause}", self.position);
        }
        if line.is_empty() {
            return Ok(false);
        }
        self.is_cut_short =
            !finish_line(&mut self.input, line)? || self.frame_count_hint() == Some(0);
        Ok(!self.is_cut_short)
    }
}

/// The frames of a [`Reader`]. Each is on its way to the device when it is given, and can be used at once.
pub struct Frames<'r, 'a, T> {
    reader: &'r mut Reader<'a>,
    device: Device,
    /// Made for the first frame, so that a header alone takes no memory.
    inlet: Option<Inlet<T>>,
    line: Vec<u8>,
}

impl<T: Component> Frames<'_, '_, T> {
    /// What followed `FRAME` on the line of the last frame: nothing, or each tag after a space.
    pub fn tags(&self) -> &[u8] {
        self.line.get(MARKER.len()..).unwrap_or_default()
    }

    fn read(&mut self) -> Result<Option<Frame<T>>> {
        let (format, reader) = (self.reader.format(), &mut *self.reader);
        if reader.has_ended || !reader.start_frame(&mut self.line)? {
            return Ok(None);
        }
        // Only its samples show that a pipe has frames of the size that it claims.
        let mut ahead = Vec::new();
        if self.inlet.is_none() && reader.len.is_none() {
            let len = reader.frame_bytes();
            reader.is_cut_short =
                reader.input.by_ref().take(len as u64).read_to_end(&mut ahead)? < len;
            if reader.is_cut_short {
                return Ok(None);
            }
        }
        let inlet = match &mut self.inlet {
            Some(inlet) => inlet,
            none => none.insert(self.device.scope(|| Inlet::new(format.sample_count()))?),
        };
        let samples = inlet.next_block(|block| {
            match io::Cursor::new(ahead)
                .chain(&mut reader.input)
                .read_exact(bytemuck::cast_slice_mut(block))
            {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(0),
                outcome => Ok(outcome.map(|()| block.len())?),
            }
        })?;
        reader.is_cut_short = samples.is_none();
        reader.position += usize::from(samples.is_some());
        samples.map(|samples| Frame::from_samples(format, samples)).transpose()
    }
}

impl<T: Component> Iterator for Frames<'_, '_, T> {
    type Item = Result<Frame<T>>;

    fn next(&mut self) -> Option<Self::Item> {
        let next =
            self.read().map_err(|error| in_file(self.reader.name.as_deref(), error)).transpose();
        self.reader.has_ended = !matches!(next, Some(Ok(_)));
        next
    }
}

/// Adds the rest of a line without its end, and says whether it had one.
fn finish_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    let mut limited = input.take(LONGEST_LINE - line.len() as u64);
    limited.read_until(b'\n', line)?;
    let is_whole = line.pop_if(|last| *last == b'\n').is_some();
    if !is_whole && limited.limit() == 0 {
        return Err(io::Error::new(ErrorKind::InvalidData, "a header is longer than 64 KiB"));
    }
    Ok(is_whole)
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("format", &self.format()).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Frames<'_, '_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frames").field(&self.reader).finish()
    }
}
