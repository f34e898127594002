//! Reads a file's tiles or blocks of lines, and decodes them on all threads.

use std::collections::HashSet;
use std::io::{BufRead, Seek};

use exr::block::UncompressedBlock;
use exr::block::chunk::Chunk;
use exr::block::reader::Reader;
use exr::meta::MetaData;
use exr::prelude::Vec2;
use rayon::prelude::*;
use vsip::Result;

use super::{damaged, limits};

/// The most bytes of pixels that are decoded at once, unless one block has more.
const BATCH_BYTES: usize = 32 << 20;
const BLOCKS_PER_THREAD: usize = 4;

/// Gives `work` each chunk that `is_wanted` for its part and its level, and `finish` the results in the file's order.
pub fn for_each_chunk<T: Send>(
    reader: Reader<impl BufRead + Seek>,
    is_wanted: impl Fn(usize, Vec2<usize>) -> bool,
    work: impl Fn(Chunk, &MetaData) -> Result<T> + Sync,
    mut finish: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let meta = reader.meta_data().clone();
    let chunks = reader.filter_chunks(false, |_, _, block| is_wanted(block.layer, block.level));
    let mut chunks = chunks.map_err(damaged)?;
    let mut seen = HashSet::with_capacity(chunks.len());
    let fitting = BATCH_BYTES / limits::largest_block(&meta.headers).max(1);
    let batch_len = fitting.clamp(1, BLOCKS_PER_THREAD * rayon::current_num_threads());
    loop {
        let mut batch = Vec::new();
        while batch.len() < batch_len {
            limits::check_room_to_read(&meta.headers)?;
            let Some(chunk) = chunks.next().transpose().map_err(damaged)? else { break };
            let (part, header) = (chunk.layer_index, &meta.headers[chunk.layer_index]);
            let tile = header.get_block_data_indices(&chunk.compressed_block).map_err(damaged)?;
            if !is_wanted(part, tile.level_index) || !seen.insert((part, tile)) {
                fail!(InvalidArgument, "it is damaged: one block is in the place of another");
            }
            batch.push(chunk);
        }
        if batch.is_empty() {
            return Ok(());
        }
        let results: Vec<Result<T>> =
            batch.into_par_iter().map(|chunk| work(chunk, &meta)).collect();
        results.into_iter().try_for_each(|result| finish(result?))?;
    }
}

pub fn decode(chunk: Chunk, meta: &MetaData) -> Result<UncompressedBlock> {
    let header = &meta.headers[chunk.layer_index];
    let tile = header.get_block_data_indices(&chunk.compressed_block).map_err(damaged)?;
    let bounds = header.get_absolute_block_pixel_coordinates(tile).map_err(damaged)?;
    limits::check_chunk(&chunk, header, bounds.size)?;
    let block = UncompressedBlock::decompress_chunk(chunk, meta, false).map_err(damaged)?;
    if block.data.len() != bounds.size.area() * header.channels.bytes_per_pixel {
        fail!(InvalidArgument, "it is damaged: a block is shorter than its pixels");
    }
    Ok(block)
}
