//! Draws the planes of a steady picture: its own frame warped, patches over that, and the bars as they were.

use std::ops::Range;
use std::sync::OnceLock;

use vsip::Result;
use vsip::prelude::*;

use super::bars::{Bars, is_within};
use super::layers::Layers;
use super::patches::{Patch, TILE, View, tile_span};
use super::ring::RingBuffer;
use super::similarity::Grid;
use crate::{Component, Format};

/// The luma, the two chroma planes or the alpha of the recent frames.
pub struct Planes<T: Component> {
    pub grid: Grid,
    pub ring: RingBuffer<T>,
    pub peak: f32,
    luma: Grid,
    /// The rows and the columns of luma to each sample.
    steps: (usize, usize),
    /// Made on first use, when the device is known.
    tile_coordinates: OnceLock<[Vector<f32>; 2]>,
}

impl<T: Component> Planes<T> {
    /// For the luma, and then for the chroma and the alpha that there are. Each keeps `capacity` frames.
    pub fn all_of(format: &Format, capacity: usize) -> Vec<Self> {
        let luma = Grid::of_luma(format);
        let grids = [
            Some((luma, (1, 1))),
            Grid::of_chroma(format).map(|chroma| (chroma, format.chroma.steps())),
            format.has_alpha.then_some((luma, (1, 1))),
        ];
        let planes = |(grid, steps): (Grid, _)| Self {
            grid,
            ring: RingBuffer::new(grid.shape.0, capacity),
            peak: format.peak() as f32,
            luma,
            steps,
            tile_coordinates: OnceLock::new(),
        };
        grids.into_iter().flatten().map(planes).collect()
    }

    /// The rows and the columns between these bars.
    pub fn spans(&self, bars: Bars) -> [Range<usize>; 2] {
        bars.spans(&self.luma, self.steps, self.grid.shape)
    }

    /// The first row and column of a patch.
    pub fn corner_of(&self, patch: &Patch) -> (usize, usize) {
        let ((height, width), (down, across)) = (self.grid.shape, self.steps);
        let start = |tile: usize, step: usize, len: usize| tile_span(tile, TILE / step, len).start;
        (start(patch.tile.0, down, height), start(patch.tile.1, across, width))
    }

    /// The row and the column of each sample of a tile.
    pub fn tile_coordinates(&self) -> &[Vector<f32>; 2] {
        self.tile_coordinates.get_or_init(|| {
            let (height, width) = self.grid.shape;
            let (rows, columns) = (height.min(TILE / self.steps.0), width.min(TILE / self.steps.1));
            let each = |part: &dyn Fn(usize) -> usize| {
                Vector::from((0..rows * columns).map(|k| part(k) as f32).collect::<Vec<_>>())
            };
            [each(&|k| k / columns), each(&|k| k % columns)]
        })
    }

    /// The luma is drawn first, and leaves the `weights` of its fills for the other planes.
    fn draw(
        &self,
        view: &View<'_>,
        patches: &[&Patch],
        weights: &mut Option<Tensor<f32>>,
    ) -> Result<Tensor<T>> {
        let own = self.ring.frame(view.sources[0].frame);
        let [rows, columns] = self.grid.positions(view.sources[0].map);
        // Whatever this reads of the bars lies under a patch.
        let mut picture = self.rounded(own.bicubic(&rows, &columns));
        if !patches.is_empty() {
            let layers = Layers::new(self, view, patches);
            let (planes, height, width) = picture.dim();
            // The two chroma planes change little with the exposure, so they are spared the comparison.
            let fits = (planes == 1).then(|| layers.fits()).transpose()?;
            let (own_weights, offsets) = fits.map(|fits| (fits.weights, fits.offsets)).unzip();
            *weights = weights.take().or(own_weights);
            let blend =
                layers.blend(weights.as_ref().expect("the luma is first"), offsets.as_ref());
            let mut samples = picture.reshape((planes, height * width));
            drop(picture);
            samples.try_scatter(Axis(1), &self.indices(patches), self.rounded(blend))?;
            picture = samples.evaluated()?.reshape((planes, height, width));
        }
        if view.bars != Bars::default() {
            picture = is_within(&self.spans(view.bars), self.grid.shape).select(picture, own);
        }
        Ok(picture)
    }

    fn rounded(&self, levels: Tensor<f32>) -> Tensor<T> {
        (levels + 0.5).clamp(0.0, self.peak).cast()
    }

    /// Where each sample of each patch lies in a plane.
    fn indices(&self, patches: &[&Patch]) -> Matrix<u32> {
        let (width, [down, across]) = (self.grid.shape.1, self.tile_coordinates());
        let index = |(row, column): (usize, usize)| (row * width + column) as u32;
        let corners: Vec<u32> = patches.iter().map(|patch| index(self.corner_of(patch))).collect();
        Vector::from(corners).insert_axis(Axis(1))
            + (down.cast::<u32>() * width as u32 + across.cast::<u32>())
    }
}

/// Each kind of plane of a steady picture, from the luma on.
pub fn draw<T: Component>(
    planes: &[Planes<T>],
    view: &View<'_>,
    patches: &[Patch],
) -> Result<Vec<Tensor<T>>> {
    // A few lengths serve every frame, so their plans are used again.
    let count =
        patches.len().next_multiple_of(1 << patches.len().max(1).ilog2().saturating_sub(3).max(3));
    let patches: Vec<&Patch> =
        patches.iter().chain(patches.last().into_iter().cycle()).take(count).collect();
    let mut weights = None;
    planes.iter().map(|planes| planes.draw(view, &patches, &mut weights)).collect()
}
