//! Files made without the writers, and ways to read them.

use std::fmt::Debug;
use std::io::{self, Read};
use std::path::PathBuf;

use tempfile::TempDir;
use vsip::Result;
use vsip_io::{Info, Options, Reader, Warning};

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn count(&self) -> usize {
        self.0.path().read_dir().unwrap().count()
    }
}

/// A pipe that gives a few bytes at a time, and is interrupted between them.
pub struct Trickle<'a>(pub &'a [u8], pub bool);

impl Read for Trickle<'_> {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        self.1 = !self.1;
        if self.1 {
            Err(io::ErrorKind::Interrupted.into())
        } else {
            (&mut self.0).take(7).read(target)
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Contents {
    pub info: Info,
    pub bytes: Vec<u8>,
    pub warnings: Vec<Warning>,
}

/// Reads to the end in blocks of a little over three frames.
pub fn drain(mut reader: Reader<'_>) -> Result<Contents> {
    let mut block = vec![0; reader.info().frame_bytes().min(1 << 16) * 3 + 1];
    let mut bytes = Vec::new();
    while let len @ 1.. = reader.read_bytes(&mut block)? {
        bytes.extend(&block[..len]);
    }
    Ok(Contents { info: reader.info().clone(), bytes, warnings: reader.warnings().to_vec() })
}

/// The defaults, but for what `change` sets.
pub fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

/// What a file holds, which must be what the same bytes give in a pipe.
#[track_caller]
pub fn contents_with(file: &[u8], options: &Options) -> Result<Contents> {
    let folder = Folder::new();
    let from_file = Reader::open_with(folder.put("file", file), options).and_then(drain);
    let from_pipe = Reader::new_with(Trickle(file, false), options).and_then(drain);
    assert_eq!(from_file.as_ref().ok(), from_pipe.as_ref().ok());
    from_pipe
}

#[track_caller]
pub fn contents(file: &[u8]) -> Result<Contents> {
    contents_with(file, &Options::default())
}

#[track_caller]
pub fn assert_fails<T: Debug>(outcome: Result<T>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

pub fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let text = format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes(), data].concat()
}

/// Puts WAV files together.
#[derive(Clone, Copy)]
pub struct Riff {
    pub is_big_endian: bool,
}

pub const LITTLE: Riff = Riff { is_big_endian: false };

impl Riff {
    pub fn number(self, value: usize, len: usize) -> Vec<u8> {
        let bytes = value.to_le_bytes().into_iter().take(len);
        if self.is_big_endian { bytes.rev().collect() } else { bytes.collect() }
    }

    pub fn chunk(self, name: &str, body: &[u8]) -> Vec<u8> {
        [name.as_bytes(), &self.number(body.len(), 4), body, &[0][..body.len() % 2]].concat()
    }

    pub fn format(self, tag: usize, channels: usize, width: usize, bits: usize) -> Vec<u8> {
        let frame = channels * width;
        let fields = [(tag, 2), (channels, 2), (8000, 4), (8000 * frame, 4), (frame, 2), (bits, 2)];
        fields.into_iter().flat_map(|(value, len)| self.number(value, len)).collect()
    }

    pub fn extensible(self, tag: usize, channels: usize, width: usize, bits: usize) -> Vec<u8> {
        let more =
            [(22, 2), (bits, 2), (0, 4), (tag, 4)].map(|(value, len)| self.number(value, len));
        [self.format(0xFFFE, channels, width, 8 * width), more.concat(), vec![0; 12]].concat()
    }

    pub fn of_chunks(self, chunks: &[Vec<u8>]) -> Vec<u8> {
        let name = if self.is_big_endian { "RIFX" } else { "RIFF" };
        self.chunk(name, &[b"WAVE", &chunks.concat()[..]].concat())
    }

    pub fn file(self, format: &[u8], data: &[u8]) -> Vec<u8> {
        self.of_chunks(&[self.chunk("fmt ", format), self.chunk("data", data)])
    }
}

pub fn rf64(format: &[u8], data: &[u8], claimed: usize) -> Vec<u8> {
    let lens = [claimed.saturating_add(72), claimed, 0].map(usize::to_le_bytes);
    let ds64 = LITTLE.chunk("ds64", &[lens.as_flattened(), &[0; 4]].concat());
    let format = LITTLE.chunk("fmt ", format);
    [b"RF64\xFF\xFF\xFF\xFFWAVE", &ds64[..], &format, b"data\xFF\xFF\xFF\xFF", data].concat()
}
