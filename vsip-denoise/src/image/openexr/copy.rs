//! A copy of a file in which some layers have new colours.
//!
//! The headers and the other parts keep their bytes. A part with a lossy compression would lose more of its other
//! passes by a second coding, so it becomes ZIP.

use std::collections::HashMap;
use std::io::{BufRead, Read, Seek, Write};

use exr::block::UncompressedBlock;
use exr::block::chunk::Chunk;
use exr::block::lines::LineIndex;
use exr::meta::attribute::{LevelMode, LineOrder, SampleType};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{Compression, Vec2, f16};
use vsip::Result;
use vsip::ndarray::{ArrayView2, Axis};
use vsip_io::support::reserve;

use super::blocks::{decode, for_each_chunk};
use super::layers::{Channel, Layer, destination};
use super::{damaged, limits, open};
use crate::Image;

const ZIP_CODE: u8 = 3;

type Planes<'a> = HashMap<Channel, ArrayView2<'a, f32>>;

/// Gives the bytes of the new file, in pieces.
pub fn copy(mut file: impl BufRead + Seek, images: &[Image]) -> Result<[Vec<u8>; 3]> {
    let mut start = Vec::new();
    let len = limits::check_header_len(&mut file)?;
    file.by_ref().take(len).read_to_end(&mut start)?;
    file.rewind()?;
    let (reader, layers) = open(file)?;
    let mut headers = reader.headers().to_vec();
    let planes = planes(&headers, &layers, images)?;
    let is_changed = Vec::from_iter(
        (0..headers.len()).map(|part| planes.keys().any(|channel| channel.0 == part)),
    );
    for (header, _) in headers.iter_mut().zip(&is_changed).filter(|(_, is_changed)| **is_changed) {
        if header.compression.may_loose_data() {
            *header =
                header.clone().with_encoding(Compression::ZIP16, header.blocks, header.line_order);
        }
    }
    set_compressions(&mut start, reader.headers(), &headers);

    // The crate writes a part's number only if it is told of several.
    let parts = headers.len() + usize::from(reader.meta_data().requirements.is_multilayer());
    let work = |chunk: Chunk, meta: &MetaData| match is_changed[chunk.layer_index] {
        true => encode(replaced(decode(chunk, meta)?, &headers, &planes), &headers),
        false => Ok(vec![chunk]),
    };
    let first = start.len()
        + size_of::<u64>() * headers.iter().map(|header| header.chunk_count).sum::<usize>();
    let (mut offsets, mut chunks, mut bytes) = (HashMap::new(), Vec::new(), Vec::new());
    for_each_chunk(
        reader,
        |_, _| true,
        work,
        |some| {
            some.into_iter().try_for_each(|chunk| {
                let tile =
                    headers[chunk.layer_index].get_block_data_indices(&chunk.compressed_block);
                offsets.insert(
                    (chunk.layer_index, tile.map_err(damaged)?),
                    (first + chunks.len()) as u64,
                );
                bytes.clear();
                chunk.write(&mut bytes, parts).map_err(damaged)?;
                reserve(&mut chunks, bytes.len(), "the new file")?;
                Ok(chunks.write_all(&bytes)?)
            })
        },
    )?;
    let mut table = Vec::new();
    for (part, header) in headers.iter().enumerate() {
        for tile in header.blocks_increasing_y_order() {
            let Some(offset) = offsets.get(&(part, tile.location)) else {
                fail!(InvalidArgument, "it is damaged: a block is missing");
            };
            table.extend(offset.to_le_bytes());
        }
    }
    Ok([start, table, chunks])
}

/// The new samples of each channel that changes.
fn planes<'a>(headers: &[Header], layers: &[Layer], images: &'a [Image]) -> Result<Planes<'a>> {
    let mut planes = Planes::new();
    for image in images {
        let Some(layer) = image.layer.as_deref().and_then(|name| destination(layers, name)) else {
            fail!(InvalidArgument, "the picture was not read from one of its layers");
        };
        let (header, name) = (&headers[layer.colors[0].0], &layer.name);
        let (Vec2(width, height), shape) = (header.layer_size, image.pixels.dim());
        if shape != (height, width, 3) {
            fail!(
                Shape,
                "its layer {name:?} is {width} x {height}, and the picture has shape {shape:?}"
            );
        }
        if matches!(header.blocks, BlockDescription::Tiles(tiles) if tiles.level_mode != LevelMode::Singular)
        {
            fail!(
                InvalidArgument,
                "its smaller levels would stay noisy: write the picture alone, to FILE.exr:LAYER"
            );
        }
        // Grey takes the green, which is most of the luminance.
        let first = usize::from(layer.colors.len() == 1);
        planes
            .extend(layer.colors.iter().copied().zip(image.pixels.axis_iter(Axis(2)).skip(first)));
    }
    Ok(planes)
}

/// Rewrites two attributes in the headers' `bytes`, which have been read without an error.
fn set_compressions(bytes: &mut [u8], old: &[Header], new: &[Header]) {
    let end_of_text = |bytes: &[u8], start: usize| {
        start + bytes[start..].iter().take_while(|&&byte| byte != 0).count()
    };
    let mut place = 8;
    for (old, new) in old.iter().zip(new) {
        while bytes[place] != 0 {
            let name = place..end_of_text(bytes, place);
            let value = end_of_text(bytes, name.end + 1) + 1 + size_of::<u32>();
            let len =
                u32::from_le_bytes(*bytes[..value].last_chunk().expect("a length comes first"))
                    as usize;
            match (&bytes[name], len) {
                _ if old.compression == new.compression => {}
                (b"compression", 1) => bytes[value] = ZIP_CODE,
                (b"chunkCount", 4) => {
                    bytes[value..][..len].copy_from_slice(&(new.chunk_count as u32).to_le_bytes())
                }
                _ => {}
            }
            place = value + len;
        }
        place += 1;
    }
}

fn replaced(
    mut block: UncompressedBlock,
    headers: &[Header],
    planes: &Planes<'_>,
) -> UncompressedBlock {
    let (part, channels) = (block.index.layer, &headers[block.index.layer].channels);
    for (bytes, line) in LineIndex::lines_in_block(block.index, channels) {
        let Some(plane) = planes.get(&(part, line.channel)) else { continue };
        let (Vec2(x, y), kind) = (line.position, channels.list[line.channel].sample_type);
        for (sample, x) in block.data[bytes].chunks_mut(kind.bytes_per_sample()).zip(x..) {
            let value = plane[(y, x)];
            match kind {
                SampleType::F16 => sample
                    .copy_from_slice(&f16::from_f32(value).clamp(f16::MIN, f16::MAX).to_ne_bytes()),
                SampleType::F32 => sample.copy_from_slice(&value.to_ne_bytes()),
                SampleType::U32 => sample.copy_from_slice(&(value.round() as u32).to_ne_bytes()),
            }
        }
    }
    block
}

/// Several chunks, if the new compression takes fewer lines at a time.
fn encode(block: UncompressedBlock, headers: &[Header]) -> Result<Vec<Chunk>> {
    let (header, Vec2(width, _)) = (&headers[block.index.layer], block.index.pixel_size);
    let (lines, line_len) =
        (header.max_block_pixel_size().height(), width * header.channels.bytes_per_pixel);
    let piece = |(k, data): (usize, &[u8])| {
        let mut index = block.index;
        (index.pixel_position.1, index.pixel_size.1) =
            (index.pixel_position.1 + k * lines, data.len() / line_len);
        UncompressedBlock { index, data: data.to_vec() }.compress_to_chunk(headers).map_err(damaged)
    };
    let mut chunks =
        block.data.chunks(lines * line_len).enumerate().map(piece).collect::<Result<Vec<_>>>()?;
    if header.line_order == LineOrder::Decreasing {
        chunks.reverse();
    }
    Ok(chunks)
}
