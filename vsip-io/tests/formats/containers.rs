//! Archives and other formats that are only read, put together from their specifications.

use std::io::Read;

use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};
use flate2::{Compression, Crc};

fn all(mut input: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).unwrap();
    bytes
}

fn crc32(bytes: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum()
}

fn padded(bytes: &[u8], multiple: usize) -> Vec<u8> {
    [bytes, &vec![0; bytes.len().next_multiple_of(multiple) - bytes.len()]].concat()
}

/// The bytes of a little-endian number in this order.
fn ordered<const N: usize>(mut bytes: [u8; N], is_big_endian: bool) -> [u8; N] {
    if is_big_endian {
        bytes.reverse();
    }
    bytes
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(bytes, Compression::fast()))
}

pub fn zip(files: &[(&str, &[u8])], is_deflated: bool) -> Vec<u8> {
    let pack = |bytes: &[u8]| match is_deflated {
        true => all(DeflateEncoder::new(bytes, Compression::fast())),
        false => bytes.to_vec(),
    };
    let files =
        files.iter().map(|&(name, bytes)| (name, pack(bytes), bytes.len() as u32, crc32(bytes)));
    zip_of_packed(&Vec::from_iter(files), is_deflated)
}

/// Each file has its name, its stored bytes, and the length and the checksum that it claims.
pub fn zip_of_packed(files: &[(&str, Vec<u8>, u32, u32)], is_deflated: bool) -> Vec<u8> {
    let (mut archive, mut directory) = (Vec::new(), Vec::new());
    for (name, packed, len, crc) in files {
        let start = [20, 0, if is_deflated { 8 } else { 0 }, 0, 33].map(u16::to_le_bytes);
        let lens = [*crc, packed.len() as u32, *len, name.len() as u32].map(u32::to_le_bytes);
        let (common, offset) =
            ([start.as_flattened(), lens.as_flattened()].concat(), archive.len() as u32);
        directory.extend(
            [&b"PK\x01\x02\x14\0"[..], &common, &[0; 10], &offset.to_le_bytes(), name.as_bytes()]
                .concat(),
        );
        archive.extend([&b"PK\x03\x04"[..], &common, name.as_bytes(), packed].concat());
    }
    let end = [0, files.len() as u32 * 0x1_0001, directory.len() as u32, archive.len() as u32];
    [&archive, &directory, &b"PK\x05\x06"[..], end.map(u32::to_le_bytes).as_flattened(), &[0; 2]]
        .concat()
}

/// `kind` is `0` for a file.
pub fn tar_header(name: &str, kind: u8, len: usize) -> Vec<u8> {
    let mut header = vec![0; 512];
    header[..name.len()].copy_from_slice(name.as_bytes());
    header[124..135].copy_from_slice(format!("{len:011o}").as_bytes());
    header[148..156].fill(b' ');
    header[156] = kind;
    header[257..265].copy_from_slice(b"ustar\x0000");
    let sum: u32 = header.iter().map(|&byte| u32::from(byte)).sum();
    header[148..155].copy_from_slice(format!("{sum:06o}\0").as_bytes());
    header
}

pub fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let files = files
        .iter()
        .flat_map(|(name, bytes)| [tar_header(name, b'0', bytes.len()), padded(bytes, 512)]);
    Vec::from_iter(files.chain([vec![0; 1024]])).concat()
}

/// Puts MAT-files together.
#[derive(Clone, Copy)]
pub struct Mat {
    pub is_big_endian: bool,
}

impl Mat {
    pub fn words(self, words: &[u32]) -> Vec<u8> {
        words.iter().flat_map(|word| ordered(word.to_le_bytes(), self.is_big_endian)).collect()
    }

    pub fn element(self, kind: u32, body: &[u8]) -> Vec<u8> {
        let tag = match body.len() as u32 {
            len @ 1..=4 => self.words(&[len << 16 | kind]),
            len => self.words(&[kind, len]),
        };
        padded(&[&tag, body].concat(), 8)
    }

    /// A variable's flags, shape and name.
    pub fn start(self, name: &str, flags: u32, shape: &[u32]) -> Vec<u8> {
        let parts = [(6, self.words(&[flags, 0])), (5, self.words(shape)), (1, name.into())];
        parts.map(|(kind, body)| self.element(kind, &body)).concat()
    }

    /// It is complex if it has two `parts`, each with the type in which it is stored.
    pub fn matrix(self, name: &str, class: u32, shape: &[u32], parts: &[(u32, &[u8])]) -> Vec<u8> {
        let start = self.start(name, if parts.len() == 2 { class | 0x800 } else { class }, shape);
        let parts =
            Vec::from_iter(parts.iter().flat_map(|&(kind, bytes)| self.element(kind, bytes)));
        self.element(14, &[start, parts].concat())
    }

    pub fn scalar(self, name: &str, value: f64) -> Vec<u8> {
        self.matrix(name, 6, &[1, 1], &[(9, &ordered(value.to_le_bytes(), self.is_big_endian))])
    }

    pub fn structure(self, name: &str, fields: &[(&str, Vec<u8>)]) -> Vec<u8> {
        let names = Vec::from_iter(fields.iter().flat_map(|field| padded(field.0.as_bytes(), 32)));
        let values = Vec::from_iter(fields.iter().flat_map(|field| field.1.clone()));
        let (width, names) = (self.element(5, &self.words(&[32])), self.element(1, &names));
        self.element(14, &[self.start(name, 2, &[1, 1]), width, names, values].concat())
    }

    pub fn compressed(self, variable: &[u8]) -> Vec<u8> {
        let packed = all(ZlibEncoder::new(variable, Compression::fast()));
        [self.words(&[15, packed.len() as u32]), packed].concat()
    }

    pub fn file(self, variables: &[Vec<u8>]) -> Vec<u8> {
        let version: &[u8] = if self.is_big_endian { b"\x01\0MI" } else { b"\0\x01IM" };
        [format!("{:124}", "MATLAB 5.0 MAT-file").as_bytes(), version, &variables.concat()].concat()
    }
}

/// At 8000 Hz, of 8, 16, 24 or 32 bits. Each block is up to 256 frames, which are stored as they are.
pub fn flac(bits: usize, channels: usize, blocks: &[&[i32]]) -> Vec<u8> {
    let crc = |bytes: &[u8], width: u32, polynomial: u32| {
        let shift =
            |crc: u32, _| if crc >> (width - 1) == 1 { crc << 1 ^ polynomial } else { crc << 1 };
        bytes.iter().fold(0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte) << (width - 8), shift))
    };
    let packed =
        8000 << 44 | (channels - 1) << 41 | (bits - 1) << 36 | (blocks.concat().len() / channels);
    let padding = b"\x81\0\0\x02\0\0";
    let mut file =
        [&b"fLaC\0\0\0\x22\x01\0\x01\0\0\0\0\0\0\0"[..], &packed.to_be_bytes(), &[0; 16], padding]
            .concat();
    for (index, samples) in blocks.iter().enumerate() {
        let layout = (channels as u8 - 1) << 4 | [1, 4, 6, 7][bits / 8 - 1] << 1;
        let mut block =
            vec![0xFF, 0xF8, 0x60, layout, index as u8, (samples.len() / channels - 1) as u8];
        block.push(crc(&block, 8, 0x107) as u8);
        for channel in 0..channels {
            block.push(2);
            for sample in samples[channel..].iter().step_by(channels) {
                block.extend(&sample.to_be_bytes()[4 - bits / 8..]);
            }
        }
        block.extend((crc(&block, 16, 0x1_8005) as u16).to_be_bytes());
        file.extend(block);
    }
    file
}

pub fn wave64(format: &[u8], data: &[u8]) -> Vec<u8> {
    let tail = b"\xF3\xAC\xD3\x11\x8C\xD1\0\xC0\x4F\x8E\xDB\x8A";
    let chunk = |name: &[u8], body: &[u8]| {
        padded(&[name, tail, &(24 + body.len()).to_le_bytes(), body].concat(), 8)
    };
    let body = [
        &b"wave"[..],
        tail,
        &chunk(b"junk", b"odd"),
        &chunk(b"fmt ", format),
        &chunk(b"data", data),
    ]
    .concat();
    [
        &b"riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\0\0"[..],
        &(24 + body.len()).to_le_bytes(),
        &body,
    ]
    .concat()
}

/// At 8000 Hz, with a note.
pub fn au(encoding: u32, channels: u32, data: &[u8]) -> Vec<u8> {
    let fields = [28, data.len() as u32, encoding, 8000, channels].map(u32::to_be_bytes);
    [b".snd", fields.as_flattened(), b"note", data].concat()
}

/// At 48 kHz about 10 GHz.
pub fn sdriq(bits: u64, data: &[u8]) -> Vec<u8> {
    let rest = [10_000_000_000, 1_767_225_600_000, bits].map(u64::to_le_bytes);
    let header = [&48_000_u32.to_le_bytes(), rest.as_flattened()].concat();
    [&header, &crc32(&header).to_le_bytes()[..], data].concat()
}

/// A MIDAS BLUE file at 44.1 kHz.
#[derive(Clone, Copy)]
pub struct Blue<'a> {
    pub format: &'a [u8; 2],
    pub is_big_endian: bool,
    pub is_detached: bool,
    /// For type 2000, the samples in a row and the seconds between rows.
    pub rows: Option<(u32, f64)>,
    /// Those of the extended header, which follows the samples.
    pub keywords: &'a [(&'a str, f64)],
}

impl<'a> Blue<'a> {
    pub fn new(format: &'a [u8; 2]) -> Self {
        Self { format, is_big_endian: false, is_detached: false, rows: None, keywords: &[] }
    }

    pub fn file(self, data: &[u8]) -> Vec<u8> {
        let word =
            |value: usize| ordered((value as u32).to_le_bytes(), self.is_big_endian).to_vec();
        let float = |value: f64| ordered(value.to_le_bytes(), self.is_big_endian).to_vec();
        let keywords = Vec::from_iter(self.keywords.iter().flat_map(|&(name, value)| {
            let (name_len, name) = (name.len() as u8, padded(name.as_bytes(), 8));
            let overhead = ordered((8 + name.len() as u16).to_le_bytes(), self.is_big_endian);
            [word(16 + name.len()), overhead.to_vec(), vec![name_len, b'D'], float(value), name]
                .concat()
        }));
        let attached = if self.is_detached { Vec::new() } else { padded(data, 512) };
        let order = if self.is_big_endian { "IEEE" } else { "EEEI" };
        let (row_len, row_seconds) = self.rows.unwrap_or_default();
        let fields = [
            (0, format!("BLUE{order}{order}").into()),
            (12, word(self.is_detached.into())),
            (24, [word(1 + attached.len() / 512), word(keywords.len())].concat()),
            (
                32,
                [float(if self.is_detached { 0.0 } else { 512.0 }), float(data.len() as f64)]
                    .concat(),
            ),
            (
                48,
                [word(if self.rows.is_some() { 2000 } else { 1000 }), self.format.to_vec()]
                    .concat(),
            ),
            (264, [float(1.0 / 44_100.0), word(1), word(row_len as usize)].concat()),
            (288, [float(row_seconds), word(1)].concat()),
        ];
        let mut header = vec![0; 512];
        fields.iter().for_each(|(at, bytes)| header[*at..][..bytes.len()].copy_from_slice(bytes));
        [header, attached, keywords].concat()
    }
}
