//! Passes planes through the filter in tiles of one shape, so that its memory is bounded and stays in cache.

use rayon::prelude::*;
use vsip::Result;
use vsip::prelude::*;

use super::cosine::SIDE;
use super::shrink::{Shrinker, Treatment};
use crate::Component;

/// The most blocks in a tile: on a GPU enough to fill it, and on the CPU few enough to stay in its cache.
const GPU_BLOCKS: usize = 36_000;
const CPU_BLOCKS: usize = 4_800;

/// A side, in equal parts.
#[derive(Clone, Copy)]
struct Cut {
    count: usize,
    /// The samples that each part gives. It reads a block more at each end.
    len: usize,
}

impl Cut {
    /// Covers `len` samples, wherever their grid starts.
    fn new(len: usize, max_blocks: usize) -> Self {
        let blocks = (len + SIDE - 1).div_ceil(SIDE);
        let count = blocks.div_ceil(max_blocks);
        Self { count, len: blocks.div_ceil(count) * SIDE }
    }

    /// The samples that part `number` reads.
    fn span(self, number: usize) -> std::ops::Range<usize> {
        number * self.len..(number + 1) * self.len + 2 * SIDE
    }

    /// What to add before and after `len` samples, of which `first` is to start a block.
    fn margins(self, len: usize, first: usize) -> (usize, usize) {
        let before = (SIDE - first) % SIDE;
        (SIDE + before, self.count * self.len - len - before + SIDE)
    }
}

/// Filters `[planes, rows, columns]`, and leaves the levels unrounded.
pub fn filter<T: Component>(
    shrinker: &Shrinker,
    planes: &Tensor<T>,
    treatment: Treatment<'_>,
) -> Result<Tensor<f32>> {
    let (is_cpu, (count, height, width)) = (planes.device().is_cpu(), planes.dim());
    let blocks = if is_cpu { CPU_BLOCKS } else { GPU_BLOCKS } / count;
    let across = Cut::new(width, (2 * blocks).isqrt());
    let down = Cut::new(height, blocks / (across.len / SIDE));
    let margins = (down.margins(height, treatment.grid.0), across.margins(width, treatment.grid.1));
    let padded = planes.pad(Axis(1), margins.0, Pad::Symmetric);
    let padded = padded.pad(Axis(2), margins.1, Pad::Symmetric).evaluated()?;

    let work = |number: usize| {
        let tile = padded.slice(s![
            ..,
            down.span(number / across.count),
            across.span(number % across.count)
        ]);
        filter_tile(shrinker, &tile, treatment)
    };
    // A CPU's tile is too small to share between threads. A GPU has no use for them, so they are not started.
    let numbers = 0..down.count * across.count;
    let tiles: Result<Vec<_>> = if is_cpu {
        numbers.into_par_iter().map(work).collect()
    } else {
        numbers.map(work).collect()
    };

    let (rows, columns) = (down.span(0).len(), across.span(0).len());
    let tiles = concatenate(Axis(0), &tiles?).evaluated()?;
    let tiles = tiles.reshape((down.count, across.count, count, rows, columns));
    let whole = tiles.slice(s![.., .., .., ..down.len, ..across.len]).permute((2, 0, 3, 1, 4));
    let whole =
        whole.reshape((count, down.count * down.len, across.count * across.len)).evaluated()?;
    let (top, left) = (margins.0.0 - SIDE, margins.1.0 - SIDE);
    Ok(whole.slice(s![.., top..top + height, left..left + width]))
}

/// The result has the tile's shape, and starts a block down and a block across. Its last two blocks each way mean
/// nothing.
fn filter_tile<T: Component>(
    shrinker: &Shrinker,
    tile: &Tensor<T>,
    treatment: Treatment<'_>,
) -> Result<Tensor<f32>> {
    let (count, height, width) = tile.dim();
    let (rows, pitch) = (count * height / SIDE, width / SIDE);
    let levels = shrinker.apply(&tile.reshape((rows * SIDE, width)), treatment)?.evaluated()?;
    let levels = levels.pad(Axis(2), (0, rows * pitch - levels.dim().2), Pad::Edge).evaluated()?;
    let levels = levels.reshape((SIDE, SIDE, rows, pitch)).permute((2, 0, 3, 1)).evaluated()?;
    Ok(levels.reshape(tile.dim()))
}
