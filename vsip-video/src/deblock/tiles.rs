//! Passes planes through the filter in tiles of one shape, so that it can be recorded and its memory is bounded.

use rayon::prelude::*;
use vsip::Result;
use vsip::prelude::*;
use vsip::stream::Recording;

use super::cosine::SIDE;
use super::shrink::{Shift, shrink};
use crate::Component;

/// The most blocks in a tile: on a GPU enough to fill it, and on the CPU few enough to stay in a core's cache.
const GPU_BLOCKS: usize = 36_000;
const CPU_BLOCKS: usize = 1_200;

/// It takes a tile and the threshold. It is recorded, as launching its many kernels takes longer than running them.
type Worker<T> = Recording<(Tensor<T>, Scalar<f32>), Matrix<T>>;

/// The filter for planes of one shape, on one device.
pub struct Tiles<T: Component> {
    device: Device,
    down: Cut,
    across: Cut,
    /// One for each thread, since a CPU's tile is too small to share.
    workers: Vec<Worker<T>>,
}

/// A side, in equal parts.
#[derive(Clone, Copy)]
struct Cut {
    count: usize,
    /// The samples that each part gives. It reads a block more at each end.
    len: usize,
}

impl Cut {
    /// Covers `len` samples, wherever their grid starts.
    fn new(len: usize, most_blocks: usize) -> Self {
        let blocks = (len + SIDE - 1).div_ceil(SIDE);
        let count = blocks.div_ceil(most_blocks);
        Self { count, len: blocks.div_ceil(count) * SIDE }
    }

    /// The samples that a part reads.
    fn reach(self) -> usize {
        self.len + 2 * SIDE
    }

    /// What to add before and after `len` samples, of which `first` is to start a block.
    fn margins(self, len: usize, first: usize) -> (usize, usize) {
        let before = (SIDE - first) % SIDE;
        (SIDE + before, self.count * self.len - len - before + SIDE)
    }
}

impl<T: Component> Tiles<T> {
    /// For planes like these, whose samples are at most `peak`.
    pub fn new(planes: &Tensor<T>, shifts: &'static [Shift], peak: u32) -> Self {
        let (device, (count, height, width)) = (planes.device(), planes.dim());
        let (blocks, threads) = if device.is_cpu() {
            (CPU_BLOCKS, rayon::current_num_threads())
        } else {
            (GPU_BLOCKS, 1)
        };
        let blocks = blocks / count;
        let across = Cut::new(width, (2 * blocks).isqrt());
        let down = Cut::new(height, blocks / (across.len / SIDE));
        let worker =
            |_| Worker::new(move |(tile, threshold)| shrink(tile, threshold, shifts, peak));
        let workers = (0..threads.min(down.count * across.count)).map(worker).collect();
        Self { device, down, across, workers }
    }

    pub fn suits(&self, planes: &Tensor<T>) -> bool {
        self.device == planes.device()
    }

    /// `grid` is the first row and column at which a block starts.
    pub fn filter(
        &mut self,
        planes: &Tensor<T>,
        grid: (usize, usize),
        threshold: f32,
    ) -> Result<Tensor<T>> {
        let (down, across, (count, height, width)) = (self.down, self.across, planes.dim());
        let margins = (down.margins(height, grid.0), across.margins(width, grid.1));
        let padded = planes.pad(Axis(1), margins.0, Pad::Symmetric);
        let padded = padded.pad(Axis(2), margins.1, Pad::Symmetric).evaluated()?;
        let tile = |number: usize| {
            let (top, left) =
                (number / across.count * down.len, number % across.count * across.len);
            padded.slice(s![.., top..top + down.reach(), left..left + across.reach()])
        };
        let tiles: Vec<_> = (0..down.count * across.count).map(tile).collect();
        let results = self.run(&tiles, threshold)?;

        let (row, plane) = (across.reach() as isize, (down.reach() * across.reach()) as isize);
        let tile = results[0].len() as isize;
        let joined = concatenate(Axis(0), &results).evaluated()?.flatten().strided(
            0,
            (count, down.count, down.len, across.count, across.len),
            &[plane, across.count as isize * tile, row, tile, 1],
        );
        let whole =
            joined.evaluated()?.reshape((count, down.count * down.len, across.count * across.len));
        let (top, left) = (margins.0.0 - SIDE, margins.1.0 - SIDE);
        Ok(whole.slice(s![.., top..top + height, left..left + width]))
    }

    fn run(&mut self, tiles: &[Tensor<T>], threshold: f32) -> Result<Vec<Matrix<T>>> {
        let threshold = self.device.scope(|| Scalar::full((), threshold)).evaluated()?;
        let work = |(worker, share): (&mut Worker<T>, &[Tensor<T>])| -> Result<Vec<_>> {
            share.iter().map(|tile| worker.run(&(tile.clone(), threshold.clone()))).collect()
        };
        // A GPU has no use for rayon's threads, so they are not started.
        if let [worker] = &mut self.workers[..] {
            return work((worker, tiles));
        }
        let shares = tiles.par_chunks(tiles.len().div_ceil(self.workers.len()));
        Ok(self.workers.par_iter_mut().zip(shares).map(work).collect::<Result<Vec<_>>>()?.concat())
    }
}
