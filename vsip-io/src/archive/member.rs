//! A file within another, which is decompressed as it is read.

use std::io::{self, Read};

use flate2::CrcReader;
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use lzma_rust2::XzReader;
use vsip::Result;

use crate::layout::Layout;
use crate::source::Source;
use crate::span::Span;

/// A little over the 64 MiB dictionary of `xz -9`.
const MAX_XZ_KIB: u32 = 80 << 10;
/// Deflate cannot do better than this.
const MAX_DEFLATE_RATIO: u64 = 1032;
/// For a compressed array that cannot be streamed, since a small file can hold a huge one.
const MAX_HELD_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Codec {
    None,
    Deflate,
    Zlib,
    Gzip,
    Xz,
}

impl Codec {
    pub fn decoder<'a>(self, input: impl Read + Send + 'a) -> Decoder<'a> {
        Decoder(match self {
            Self::None => Box::new(input),
            Self::Deflate => Box::new(DeflateDecoder::new(input)),
            Self::Zlib => Box::new(ZlibDecoder::new(input)),
            Self::Gzip => Box::new(MultiGzDecoder::new(input)),
            Self::Xz => {
                Box::new(XzReader::new_mem_limit(io::BufReader::new(input), true, MAX_XZ_KIB))
            }
        })
    }
}

/// Says what its errors are about.
pub(crate) struct Decoder<'a>(Box<dyn Read + Send + 'a>);

impl Read for Decoder<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let explain = |error: io::Error| {
            io::Error::new(error.kind(), format!("it cannot be decompressed: {error}"))
        };
        self.0.read(target).map_err(explain)
    }
}

/// Bytes that may be compressed, and can be read from their start any number of times.
#[derive(Clone)]
pub(crate) struct Packed {
    pub span: Span,
    pub codec: Codec,
}

impl Packed {
    pub fn open(&self) -> Source<'static> {
        match self.codec {
            Codec::None => Source::of_span(self.span.clone()),
            codec => Source::new(codec.decoder(self.span.clone()), None),
        }
    }

    /// Refuses a length that these bytes cannot have, so that no memory is taken for it.
    pub fn check_len(&self, claimed: u64) -> Result<()> {
        let held = self.span.len();
        match self.codec {
            Codec::None if claimed > held => {
                fail!(Io, "it is cut short: it holds {held} of {claimed} bytes")
            }
            Codec::Deflate | Codec::Zlib if claimed / MAX_DEFLATE_RATIO > held => {
                fail!(
                    Io,
                    "it is damaged: {held} compressed bytes cannot hold the {claimed} that it claims"
                )
            }
            _ => Ok(()),
        }
    }

    /// Refuses an array in these bytes that would swell past the limit in memory.
    pub fn check_array(&self, layout: &Layout) -> Result<()> {
        match layout.len {
            Some(len)
                if len > MAX_HELD_BYTES && layout.is_column_major && self.codec != Codec::None =>
            {
                fail!(
                    Io,
                    "a compressed array in column order is limited to 2 GiB, and it claims {len} bytes"
                )
            }
            _ => Ok(()),
        }
    }
}

pub(crate) struct Member {
    pub name: String,
    pub packed: Packed,
    /// Where it lies in `packed`, once that is decompressed.
    pub start: u64,
    pub len: u64,
    pub crc: Option<u32>,
}

impl Member {
    /// Its name without this extension, if it has that in either case.
    pub fn stem(&self, extension: &str) -> Option<&str> {
        let (stem, own) =
            self.name.split_at_checked(self.name.len().checked_sub(extension.len())?)?;
        own.eq_ignore_ascii_case(extension).then_some(stem)
    }

    pub fn open(&self) -> Result<Source<'static>> {
        self.packed.check_len(self.start.saturating_add(self.len))?;
        if self.packed.codec == Codec::None && self.crc.is_none() {
            return Ok(Source::of_span(self.packed.span.part(self.start, self.len)));
        }
        let mut source = self.packed.open();
        source.skip(self.start)?;
        let checked = Checked { input: CrcReader::new(source), left: self.len, crc: self.crc };
        Ok(Source::new(checked, Some(self.len)))
    }
}

/// Fails unless it gets so many bytes, with this checksum.
struct Checked {
    input: CrcReader<Source<'static>>,
    left: u64,
    crc: Option<u32>,
}

impl Read for Checked {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        let len = (&mut self.input).take(self.left).read(target)?;
        self.left -= len as u64;
        if len == 0 && self.left > 0 && !target.is_empty() {
            return Err(io::Error::other("it is damaged: a file in it is cut short"));
        }
        if self.left == 0 && self.crc.is_some_and(|crc| crc != self.input.crc().sum()) {
            return Err(io::Error::other("it is damaged: a file in it has the wrong checksum"));
        }
        Ok(len)
    }
}
