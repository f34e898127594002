//! As much of Matroska (RFC 9559) as carries one track of raw frames through a pipe.

use std::io::{self, BufRead, ErrorKind, Read};

use anyhow::Result;
use vsip_video::y4m::Header;
use vsip_video::{Range, Scan, Siting};

use super::hdr::Hdr;
use super::pixels;

const EBML: u64 = 0x1A45_DFA3;
const DOC_TYPE: u64 = 0x4282;
const SEGMENT: u64 = 0x1853_8067;
const INFO: u64 = 0x1549_A966;
const TIMESTAMP_SCALE: u64 = 0x2A_D7B1;
const TRACKS: u64 = 0x1654_AE6B;
const TRACK_ENTRY: u64 = 0xAE;
const TRACK_NUMBER: u64 = 0xD7;
const TRACK_TYPE: u64 = 0x83;
const LANGUAGE: u64 = 0x22_B59C;
const CODEC_ID: u64 = 0x86;
const DEFAULT_DURATION: u64 = 0x23_E383;
const VIDEO: u64 = 0xE0;
const FLAG_INTERLACED: u64 = 0x9A;
const FIELD_ORDER: u64 = 0x9D;
const PIXEL_WIDTH: u64 = 0xB0;
const PIXEL_HEIGHT: u64 = 0xBA;
const DISPLAY_WIDTH: u64 = 0x54B0;
const DISPLAY_HEIGHT: u64 = 0x54BA;
const DISPLAY_UNIT: u64 = 0x54B2;
const FOURCC: u64 = 0x2E_B524;
const COLOUR: u64 = 0x55B0;
const MATRIX: u64 = 0x55B1;
const SITING_ACROSS: u64 = 0x55B7;
const SITING_DOWN: u64 = 0x55B8;
const RANGE: u64 = 0x55B9;
const TRANSFER: u64 = 0x55BA;
const PRIMARIES: u64 = 0x55BB;
/// MaxFALL is the next.
const MAX_CLL: u64 = 0x55BC;
/// The next ten are its children, in the order of [`Hdr::display`].
const MASTERING: u64 = 0x55D0;
const CLUSTER: u64 = 0x1F43_B675;
const TIMESTAMP: u64 = 0xE7;
const SIMPLE_BLOCK: u64 = 0xA3;
const BLOCK_GROUP: u64 = 0xA0;
const BLOCK: u64 = 0xA1;

const UNKNOWN_LEN: u64 = (1 << 56) - 1;
/// Track 1, at its cluster's time, and a key frame.
const BLOCK_HEADER: [u8; 4] = [0x81, 0, 0, 0x80];

/// What comes before the first frame. Times are in microseconds.
pub fn start(header: &Header, rate: (u32, u32), hdr: &Hdr) -> Result<Vec<u8>> {
    let (format, cicp) = (header.format(), header.colour());
    let mut colour = vec![
        integer(MATRIX, cicp.matrix.into()),
        integer(TRANSFER, cicp.transfer.into()),
        integer(PRIMARIES, cicp.primaries.into()),
        integer(RANGE, if format.range == Range::Full { 2 } else { 1 }),
        integer(SITING_ACROSS, if format.siting == Siting::Centre { 2 } else { 1 }),
        integer(SITING_DOWN, if format.siting == Siting::TopLeft { 1 } else { 2 }),
    ];
    colour.extend(
        (MAX_CLL..).zip(hdr.light.iter().flatten()).map(|(id, &it)| integer(id, it as u64)),
    );
    colour.extend(hdr.display.map(|values| {
        let floats = (MASTERING + 1..).zip(values).map(|(id, it)| element(id, &it.to_be_bytes()));
        master(MASTERING, &floats.collect::<Vec<_>>())
    }));
    let (width, height) = (format.width as u64, format.height as u64);
    let mut video = vec![
        integer(PIXEL_WIDTH, width),
        integer(PIXEL_HEIGHT, height),
        element(FOURCC, &pixels::fourcc(format)?),
        master(COLOUR, &colour),
    ];
    video.extend(match format.scan {
        Scan::TopFirst => vec![integer(FLAG_INTERLACED, 1), integer(FIELD_ORDER, 1)],
        Scan::BottomFirst => vec![integer(FLAG_INTERLACED, 1), integer(FIELD_ORDER, 6)],
        _ => vec![integer(FLAG_INTERLACED, 2)],
    });
    video.extend(match format.aspect {
        (0, _) | (_, 0) => vec![integer(DISPLAY_UNIT, 4)],
        (across, down) => vec![
            integer(DISPLAY_WIDTH, width * u64::from(across)),
            integer(DISPLAY_HEIGHT, height * u64::from(down)),
        ],
    });
    let track = [
        integer(TRACK_NUMBER, 1),
        integer(TRACK_TYPE, 1),
        element(LANGUAGE, b"und"),
        element(CODEC_ID, b"V_UNCOMPRESSED"),
        integer(DEFAULT_DURATION, 1_000_000_000 * u64::from(rate.1) / u64::from(rate.0)),
        master(VIDEO, &video),
    ];
    Ok([
        master(EBML, &[element(DOC_TYPE, b"matroska")]),
        opening(SEGMENT, UNKNOWN_LEN),
        master(INFO, &[integer(TIMESTAMP_SCALE, 1000)]),
        master(TRACKS, &[master(TRACK_ENTRY, &track)]),
    ]
    .concat())
}

/// What comes before the `len` bytes of a frame.
pub fn start_frame(time: u64, len: u64) -> Vec<u8> {
    let block = opening(SIMPLE_BLOCK, BLOCK_HEADER.len() as u64 + len);
    let inside = [&integer(TIMESTAMP, time)[..], &block, &BLOCK_HEADER].concat();
    [opening(CLUSTER, inside.len() as u64 + len), inside].concat()
}

fn opening(id: u64, len: u64) -> Vec<u8> {
    [&id.to_be_bytes()[id.leading_zeros() as usize / 8..], &(1 << 56 | len).to_be_bytes()].concat()
}

fn element(id: u64, bytes: &[u8]) -> Vec<u8> {
    [&opening(id, bytes.len() as u64), bytes].concat()
}

fn integer(id: u64, value: u64) -> Vec<u8> {
    element(id, &value.to_be_bytes())
}

fn master(id: u64, children: &[Vec<u8>]) -> Vec<u8> {
    element(id, &children.concat())
}

pub struct Demuxer<R> {
    pub input: R,
    /// The width and the height, once a frame has been found.
    pub size: (u64, u64),
    cluster_time: i64,
}

impl<R: BufRead> Demuxer<R> {
    pub fn new(input: R) -> Self {
        Self { input, size: (0, 0), cluster_time: 0 }
    }

    /// Reads up to the bytes of the next frame, and gives its timestamp and their count.
    pub fn next_frame(&mut self) -> io::Result<Option<(i64, u64)>> {
        while !self.input.fill_buf()?.is_empty() {
            let id = self.variable()?;
            let len = self.variable()?;
            let len = len ^ 1 << len.ilog2();
            match id {
                SEGMENT | TRACKS | TRACK_ENTRY | VIDEO | CLUSTER | BLOCK_GROUP => {}
                PIXEL_WIDTH => self.size.0 = self.integer(len)?,
                PIXEL_HEIGHT => self.size.1 = self.integer(len)?,
                TIMESTAMP => self.cluster_time = self.integer(len)? as i64,
                SIMPLE_BLOCK | BLOCK => {
                    let header_len = BLOCK_HEADER.len() as u64;
                    let offset = (self.integer(header_len)? >> 8) as i16;
                    let time = self.cluster_time.saturating_add(offset.into());
                    return Ok(Some((time, len.saturating_sub(header_len))));
                }
                _ => drop(io::copy(&mut self.input.by_ref().take(len), &mut io::sink())?),
            }
        }
        Ok(None)
    }

    /// An integer whose leading zeros give its length, with the bit that ends them.
    fn variable(&mut self) -> io::Result<u64> {
        let first = self.integer(1)?;
        let more = u64::from(7 - first.checked_ilog2().ok_or(ErrorKind::InvalidData)?);
        Ok(first << (8 * more) | self.integer(more)?)
    }

    fn integer(&mut self, len: u64) -> io::Result<u64> {
        let mut bytes = [0; 8];
        let start = 8_u64.checked_sub(len).ok_or(ErrorKind::InvalidData)?;
        self.input.read_exact(&mut bytes[start as usize..])?;
        Ok(u64::from_be_bytes(bytes))
    }
}
