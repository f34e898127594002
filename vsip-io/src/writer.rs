//! Writes the samples of any format.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use vsip::{Array, DType, Dimension, Element, Result};

use crate::sample_type::bytes_of;
use crate::sigmf::{self, Metadata};
use crate::{Format, Info, Output, in_file, npy, wav};

/// A recording that is being written, frame after frame, with no change to its samples.
///
/// Nothing at the path changes until [`finish`](Self::finish). A file's header gets the length that was written.
/// In a pipe, WAV has the streaming length. A .npy header there has `info.frames`, which must be kept to, and
/// if that is unknown the samples wait in a temporary file.
///
/// ```
/// use vsip_io::{Info, Reader, Writer};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("tone.sigmf-meta");
/// let mut info = Info::new(vsip::DType::C32, &[]);
/// info.sample_rate = Some(1e6);
/// let mut writer = Writer::create(&path, &info)?;
/// let mut tone = vsip::signal::Oscillator::new(1e3, 1e6)?;
/// for _ in 0..4 {
///     writer.write_array(&tone.next_block::<f32>(256))?;
/// }
/// writer.finish()?;
/// assert_eq!(Reader::open(&path)?.info().frames, Some(1024));
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "nothing is kept until `finish`"]
pub struct Writer<'a> {
    output: Output<'a>,
    format: Format,
    info: Info,
    written: usize,
    /// Samples that wait until their header can be written.
    spool: Option<File>,
    metadata: Option<Output<'static>>,
    has_failed: bool,
}

impl Writer<'static> {
    /// Starts a file in the format that its extension names. SigMF makes both of its files.
    pub fn create(path: impl AsRef<Path>, info: &Info) -> Result<Self> {
        let Some(format) = Format::of_path(&path) else {
            fail!(
                InvalidArgument,
                "{}: the extension names no format: use .npy, .wav, .sigmf-meta, .cu8, .cs8, .cs16 or .cf32",
                path.as_ref().display()
            )
        };
        Self::create_as(path, format, info)
    }

    /// Starts a file in this format, whatever its extension.
    pub fn create_as(path: impl AsRef<Path>, format: Format, info: &Info) -> Result<Self> {
        let path = path.as_ref();
        if format != Format::Sigmf {
            return Self::new(Output::create(path)?, format, info);
        }
        let described = Metadata::describing(info).map_err(|error| in_file(Some(path), error))?;
        let mut metadata = Output::create(sigmf::meta_path(path))?;
        metadata.write_all(described.to_json().as_bytes())?;
        let samples = Self::new(Output::create(path.with_extension("sigmf-data"))?, format, info)?;
        Ok(Self { metadata: Some(metadata), ..samples })
    }
}

impl<'a> Writer<'a> {
    /// Starts to write to `output`, which may be a pipe. For SigMF that gets only the samples, and
    /// [`Metadata::describing`] gives the rest.
    pub fn new(output: Output<'a>, format: Format, info: &Info) -> Result<Self> {
        let info = info.clone();
        let mut writer = Self {
            output,
            format,
            info,
            written: 0,
            spool: None,
            metadata: None,
            has_failed: false,
        };
        let frames = writer.info.frames.filter(|_| format == Format::Npy);
        let header = writer.info.check().and_then(|()| writer.header(frames));
        let header = header.map_err(|error| in_file(writer.output.path(), error))?;
        if format == Format::Npy && frames.is_none() && writer.output.is_pipe() {
            writer.spool = Some(tempfile::tempfile()?);
        } else {
            writer.output.write_all(&header)?;
        }
        Ok(writer)
    }

    /// Appends elements of the recording's type, or the parts of a complex one.
    pub fn write<T: Element>(&mut self, elements: &[T]) -> Result<()> {
        let (given, stored) = (T::DTYPE, self.info.sample_type);
        if given != stored && given != stored.real() {
            fail!(InvalidArgument, "a recording of {stored:#} cannot take {given:#}: `cast` it");
        }
        self.write_bytes(bytes_of(elements))
    }

    /// Evaluates `array` and appends its elements in row-major order, so time must be its first axis.
    pub fn write_array<T: Element, D: Dimension>(&mut self, array: &Array<T, D>) -> Result<()> {
        let (shape, frame) = (array.shape(), &self.info.frame_shape);
        if shape.iter().skip(1).product::<usize>() != self.info.frame_len() {
            fail!(
                Shape,
                "shape {shape:?} is not frames of shape {frame:?}: is time its first axis?"
            );
        }
        self.write(&array.to_vec()?)
    }

    /// [`write`](Self::write) for any type, as little-endian bytes.
    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let outcome = match &mut self.spool {
            Some(spool) => spool.write_all(bytes),
            None => self.output.write_all(bytes),
        };
        self.written += bytes.len();
        self.has_failed |= outcome.is_err();
        Ok(outcome?)
    }

    /// Makes a .npy file of `f32` one of `f64`, with all that has been written, for when a value turns up that
    /// `f32` cannot hold. In a pipe, `info.frames` must have been unknown.
    pub fn widen(&mut self) -> Result<()> {
        let is_sent = self.output.is_pipe() && self.spool.is_none();
        if self.format != Format::Npy || self.info.sample_type != DType::F32 || is_sent {
            fail!(
                InvalidArgument,
                "only a .npy file of f32 whose header has not been sent can become f64"
            );
        }
        // A failure from here on leaves it half widened.
        let had_failed = std::mem::replace(&mut self.has_failed, true);
        self.info.sample_type = DType::F64;
        let mut narrow = tempfile::tempfile()?;
        match &mut self.spool {
            Some(spool) => std::mem::swap(spool, &mut narrow),
            None => self.output.move_last(self.written as u64, &mut narrow)?,
        }
        narrow.rewind()?;
        let mut piece = Vec::new();
        self.written = 0;
        while (&narrow).take(1 << 16).read_to_end(&mut piece)? > 0 {
            let values =
                piece.as_chunks().0.iter().map(|&bytes| f64::from(f32::from_le_bytes(bytes)));
            self.write(&Vec::from_iter(values))?;
            piece.clear();
        }
        self.has_failed = had_failed;
        Ok(())
    }

    /// Completes the recording, and puts it in its place.
    pub fn finish(mut self) -> Result<()> {
        let frames = self.frames().map_err(|error| in_file(self.output.path(), error))?;
        let header = self.header(Some(frames))?;
        if let Some(mut spool) = self.spool.take() {
            self.output.write_all(&header)?;
            spool.rewind()?;
            io::copy(&mut spool, &mut self.output)?;
        }
        // A reader of a stream would take the padding for a sample.
        if self.format == Format::Wav && self.written % 2 == 1 && !self.output.is_pipe() {
            self.output.write_all(&[0])?;
        }
        self.output.rewrite_start(&header)?;
        self.metadata.as_mut().map_or(Ok(()), Output::secure)?;
        self.output.finish()?;
        self.metadata.map_or(Ok(()), Output::finish)
    }

    /// The [`draft`](Output::draft) of each of its files.
    pub fn drafts(&self) -> impl Iterator<Item = &Path> {
        self.output.draft().into_iter().chain(self.metadata.as_ref().and_then(Output::draft))
    }

    /// The frames that have been written, if they make a whole recording.
    fn frames(&self) -> Result<usize> {
        let (written, frame_bytes) = (self.written, self.info.frame_bytes());
        if self.has_failed {
            fail!(Io, "it is not whole, as a write has failed");
        }
        if !written.is_multiple_of(frame_bytes) {
            fail!(Shape, "{written} bytes are not whole frames of {frame_bytes}");
        }
        let frames = written.checked_div(frame_bytes).or(self.info.frames).unwrap_or(0);
        match self.info.frames {
            Some(sent) if sent != frames && self.format == Format::Npy && self.output.is_pipe() => {
                fail!(Shape, "{frames} frames were written after a header that says {sent}")
            }
            _ => Ok(frames),
        }
    }

    fn header(&self, frames: Option<usize>) -> Result<Vec<u8>> {
        match self.format {
            Format::Npy => npy::header::encode(&self.info, frames.unwrap_or(0)),
            Format::Wav => wav::encode::header(&self.info, frames),
            Format::Raw(datatype) => datatype.check_holds(&self.info).map(|()| Vec::new()),
            Format::Sigmf => Ok(Vec::new()),
            other => fail!(InvalidArgument, "the {other} format is read, but not written"),
        }
    }
}
