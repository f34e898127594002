//! The exr crate allocates what a file claims, and aborts if it cannot. So each claim is checked here first.

use std::io::{self, BufRead, Read, Seek};

use exr::block::chunk::{Chunk, CompressedBlock};
use exr::meta::header::Header;
use exr::prelude::{Compression, Vec2};
use vsip::Result;
use vsip_io::support::check_room;

const LONGEST_HEADERS: u64 = 16 << 20;
const MAX_CHANNELS: usize = 4096;
const MAX_BLOCKS: usize = 1 << 22;
const LARGEST_BLOCK: usize = 1 << 30;

/// The most memory that the crate takes for a byte of the headers, and for a block in its tables.
const ROOM_PER_HEADER_BYTE: usize = 64;
const ROOM_PER_BLOCK: usize = 192;
/// The same for a byte of a block's pixels, and for a byte of run lengths, which it expands to their end.
const ROOM_PER_PIXEL_BYTE: usize = 16;
const ROOM_PER_RUN_BYTE: usize = 128;

/// Walks over the attributes of all the parts, and goes back to the start. Gives their length.
pub fn check_header_len(file: &mut (impl BufRead + Seek)) -> Result<u64> {
    const MULTIPART: u8 = 0x10;
    let (mut headers, mut start) = (file.by_ref().take(LONGEST_HEADERS), [0; 8]);
    let mut walk = || -> io::Result<()> {
        headers.read_exact(&mut start)?;
        // An empty name ends a part, and an empty part ends a list of parts.
        while skip_attributes(&mut headers)? > 0 && start[5] & MULTIPART != 0 {}
        Ok(())
    };
    match walk() {
        Err(_) if headers.limit() == 0 => {
            fail!(InvalidArgument, "its headers are longer than 16 MiB")
        }
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            fail!(InvalidArgument, "it is damaged or cut short: it ends within its headers")
        }
        outcome => outcome?,
    }
    let len = LONGEST_HEADERS - headers.limit();
    check_room(len as usize * ROOM_PER_HEADER_BYTE, "its headers")?;
    file.rewind()?;
    Ok(len)
}

/// Passes over those of one part, and counts them.
fn skip_attributes(headers: &mut impl BufRead) -> io::Result<usize> {
    let (mut count, mut len) = (0, [0; 4]);
    loop {
        match headers.skip_until(0)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            1 => return Ok(count),
            _ => count += 1,
        }
        headers.skip_until(0)?;
        headers.read_exact(&mut len)?;
        io::copy(&mut headers.by_ref().take(u32::from_le_bytes(len).into()), &mut io::sink())?;
    }
}

pub fn check_headers(headers: &[Header]) -> Result<()> {
    let channels: usize = headers.iter().map(|header| header.channels.list.len()).sum();
    if channels > MAX_CHANNELS {
        fail!(InvalidArgument, "it has {channels} channels, and the most is {MAX_CHANNELS}");
    }
    let blocks = headers.iter().map(|header| header.chunk_count).fold(0, usize::saturating_add);
    if blocks > MAX_BLOCKS {
        fail!(
            InvalidArgument,
            "it has {blocks} tiles or blocks of lines, and the most is {MAX_BLOCKS}"
        );
    }
    if headers.iter().any(|header| block_bytes(header) > LARGEST_BLOCK) {
        fail!(InvalidArgument, "it has tiles or blocks of lines of over 1 GiB");
    }
    check_room(blocks * ROOM_PER_BLOCK, "its table of blocks")
}

/// For a chunk that is about to be read, which may be of any part and as long as its block.
pub fn check_room_to_read(headers: &[Header]) -> Result<()> {
    check_room(2 * largest_block(headers), "a block of its pixels")
}

pub fn largest_block(headers: &[Header]) -> usize {
    headers.iter().map(block_bytes).max().unwrap_or(0)
}

/// For a chunk of `size` pixels that is about to be decompressed.
pub fn check_chunk(chunk: &Chunk, header: &Header, size: Vec2<usize>) -> Result<()> {
    let bytes = match &chunk.compressed_block {
        CompressedBlock::ScanLine(block) => &block.compressed_pixels_le,
        CompressedBlock::Tile(block) => &block.compressed_pixels_le,
        _ => fail!(InvalidArgument, "it cannot be read: deep data is not supported"),
    };
    // What compression would not shorten is stored as it is.
    if bytes.len() == size.area() * header.channels.bytes_per_pixel {
        return Ok(());
    }
    let room = block_bytes(header);
    let runs = match header.compression {
        Compression::RLE => bytes.len(),
        Compression::DWAA(_) | Compression::DWAB(_) => {
            let count = |place: usize| {
                bytes.as_chunks().0.get(place).map_or(0, |&it| usize::from_le_bytes(it))
            };
            let [plain, runs, expanded, ac, dc] = [1, 6, 7, 8, 9].map(count);
            // Coefficients have two bytes, and run lengths at worst double their data.
            if plain.max(expanded).max(runs / 2) > room || ac.max(dc) > room / 2 {
                fail!(
                    InvalidArgument,
                    "it is damaged: a DWA block claims more than its pixels hold"
                );
            }
            runs
        }
        _ => 0,
    };
    check_room(room * ROOM_PER_PIXEL_BYTE + runs * ROOM_PER_RUN_BYTE, "a block of its pixels")
}

/// Those of a part's largest block, in whole squares of 8 x 8 where DWA codes it so.
fn block_bytes(header: &Header) -> usize {
    let is_dwa = matches!(header.compression, Compression::DWAA(_) | Compression::DWAB(_));
    let Vec2(width, height) = header.max_block_pixel_size();
    let sides = [width, height].map(|side| side.next_multiple_of(if is_dwa { 8 } else { 1 }));
    sides.into_iter().fold(header.channels.bytes_per_pixel, usize::saturating_mul)
}
