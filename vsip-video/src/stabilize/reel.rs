//! The recent frames of one kind of plane, on the device, and the pictures that are drawn from them.

use std::sync::OnceLock;

use vsip::Result;
use vsip::ndarray::Array3;
use vsip::prelude::*;

use super::patches::{FEATHER, LAYERS, Patch, Source, TILE, tile_span};
use super::similarity::{Lattice, Similarity};
use crate::Component;

/// Frames one below the other, so that one warp can read from any of them.
pub struct Reel<T: Component> {
    lattice: Lattice,
    /// The rows and the columns of luma to each sample.
    steps: (usize, usize),
    peak: f32,
    /// The frames that it keeps, once the clip has been that long.
    capacity: usize,
    /// `[planes, frames * (rows + 2), columns]`. Each frame has its first and last rows twice, so that no tap
    /// reaches the frame above or below.
    film: Option<Tensor<T>>,
    /// Made on first use, when the device is known.
    tile_coordinates: OnceLock<[Vector<f32>; 2]>,
}

/// The numbers that describe one layer of one patch. The first six are as [`Lattice::affine`] gives them.
const TERMS: usize = 9;
const FILM_ROW: usize = 6;
const WEIGHT: usize = 7;
const SOFTNESS: usize = 8;

impl<T: Component> Reel<T> {
    pub fn new(lattice: Lattice, steps: (usize, usize), peak: u32, capacity: usize) -> Self {
        Self {
            lattice,
            steps,
            peak: peak as f32,
            capacity,
            film: None,
            tile_coordinates: OnceLock::new(),
        }
    }

    /// Keeps `[planes, rows, columns]` in place of the oldest frame. Frames come in order.
    pub fn record(&mut self, frame: usize, planes: &Tensor<T>) -> Result<()> {
        let padded = planes.pad(Axis(1), (1, 1), Pad::Edge);
        let (top, height) = (self.top_of(frame) - 1, padded.dim().1);
        let Some(film) = &mut self.film else { return self.film.insert(padded).eval() };
        if film.dim().1 == top {
            let more = (7 * top).min(self.capacity * height - top);
            *film = film.pad(Axis(1), (0, more), Pad::Constant(T::default()));
        }
        film.try_assign_slice(s![.., top..top + height, ..], padded)?;
        film.eval()
    }

    /// A frame as it came.
    pub fn frame(&self, frame: usize) -> Tensor<T> {
        let top = self.top_of(frame);
        self.film().slice(s![.., top..top + self.lattice.shape.0, ..])
    }

    /// The first source, warped, with the patches drawn over it.
    pub fn draw(&self, sources: &[Source], patches: &[Patch]) -> Result<Tensor<T>> {
        self.film().device().scope(|| {
            let whole = self.warp(sources[0].frame, sources[0].map);
            let Some(last) = patches.last() else { return Ok(whole) };
            // A few lengths serve every frame, so their plans are used again.
            let count =
                patches.len().next_multiple_of(1 << patches.len().ilog2().saturating_sub(3).max(3));
            let patches: Vec<&Patch> =
                patches.iter().chain(std::iter::repeat(last)).take(count).collect();
            let (planes, height, width) = whole.dim();
            let mut samples = whole.reshape((planes, height * width));
            drop(whole);
            samples.try_scatter(Axis(1), &self.places(&patches), self.blend(sources, &patches))?;
            Ok(samples.evaluated()?.reshape((planes, height, width)))
        })
    }

    fn film(&self) -> &Tensor<T> {
        self.film.as_ref().expect("a frame is recorded before it is drawn")
    }

    fn top_of(&self, frame: usize) -> usize {
        frame % self.capacity * (self.lattice.shape.0 + 2) + 1
    }

    fn warp(&self, frame: usize, map: Similarity) -> Tensor<T> {
        let (height, width) = self.lattice.shape;
        let [rows, columns] = self.lattice.affine(map, (0, 0)).map(|[start, down, across]| {
            Vector::ramp(start, down, height).insert_axis(Axis(1))
                + Vector::ramp(0.0, across, width)
        });
        self.rounded(self.frame(frame).bicubic(&rows, &columns))
    }

    fn rounded(&self, levels: Tensor<f32>) -> Tensor<T> {
        (levels + 0.5).clamp(0.0, self.peak).cast()
    }

    /// The rows and the columns of a tile.
    fn tile_shape(&self) -> (usize, usize) {
        let (height, width) = self.lattice.shape;
        (height.min(TILE / self.steps.0), width.min(TILE / self.steps.1))
    }

    fn corner_of(&self, patch: &Patch) -> (usize, usize) {
        let ((height, width), (down, across)) = (self.lattice.shape, self.steps);
        let start = |tile: usize, step: usize, len: usize| tile_span(tile, TILE / step, len).start;
        (start(patch.tile.0, down, height), start(patch.tile.1, across, width))
    }

    /// Where each sample of each patch lies in a plane.
    fn places(&self, patches: &[&Patch]) -> Matrix<u32> {
        let (width, [down, across]) = (self.lattice.shape.1, self.tile_coordinates());
        let place = |(row, column): (usize, usize)| (row * width + column) as u32;
        let corners: Vec<u32> = patches.iter().map(|patch| place(self.corner_of(patch))).collect();
        Vector::from(corners).insert_axis(Axis(1))
            + (down.cast::<u32>() * width as u32 + across.cast::<u32>())
    }

    /// The row and the column of each sample of a tile.
    fn tile_coordinates(&self) -> &[Vector<f32>; 2] {
        self.tile_coordinates.get_or_init(|| {
            let (rows, columns) = self.tile_shape();
            let each = |part: &dyn Fn(usize) -> usize| {
                Vector::from((0..rows * columns).map(|k| part(k) as f32).collect::<Vec<_>>())
            };
            [each(&|k| k / columns), each(&|k| k % columns)]
        })
    }

    /// `[TERMS, LAYERS, patches]`. A layer that a patch does not use has no weight.
    fn terms(&self, sources: &[Source], patches: &[&Patch]) -> Tensor<f32> {
        let mut terms = Array3::zeros((TERMS, LAYERS, patches.len()));
        // Such a layer reads one sample, away from the edges, where that is quickest.
        for term in [0, 3, SOFTNESS] {
            terms.slice_mut(s![term, .., ..]).fill(1.0);
        }
        for (k, patch) in patches.iter().enumerate() {
            for (layer, source) in patch.sources.iter().map(|&source| &sources[source]).enumerate()
            {
                let affine = self.lattice.affine(source.map, self.corner_of(patch));
                let weight = (source.distance.max(1) as f32).powi(-2);
                // The picture's own frame outweighs all others once it has faded in.
                let softness = if source.distance == 0 { 1e-5 } else { 1.0 };
                let rest = [self.top_of(source.frame) as f32, weight, softness];
                for (term, &value) in affine.as_flattened().iter().chain(&rest).enumerate() {
                    terms[(term, layer, k)] = value;
                }
            }
        }
        Tensor::from(&terms)
    }

    /// `[planes, patches, samples]`: the weighted mean of each patch's layers.
    fn blend(&self, sources: &[Source], patches: &[&Patch]) -> Tensor<T> {
        let terms = self.terms(sources, patches);
        let term = |k: usize| terms.index_axis(Axis(0), k).insert_axis(Axis(2));
        let [down, across] = self.tile_coordinates();
        let [row, column] = [0, 3].map(|k| term(k) + term(k + 1) * down + term(k + 2) * across);

        let (last_row, last_column) =
            ((self.lattice.shape.0 - 1) as f32, (self.lattice.shape.1 - 1) as f32);
        // The film is too tall for `f32` to resolve its rows.
        let film_row = row.clamp(0.0, last_row).cast::<f64>() + term(FILM_ROW).cast::<f64>();
        let levels = self.film().bicubic(&film_row, &column.cast());

        let inside = |place: &Tensor<f32>, last: f32, pitch: f64| {
            (last / 2.0 + 0.5 - (place - last / 2.0).abs()) * (pitch / FEATHER) as f32
        };
        let pitch = self.lattice.pitch;
        let depth =
            inside(&row, last_row, pitch.im).minimum(inside(&column, last_column, pitch.re));
        let fade = depth.clamp(0.0, 1.0);
        let weights = term(WEIGHT) * &fade / (term(SOFTNESS) + 1.0 - &fade);

        // The first layer is the picture's own frame, whose edge is drawn out where no frame reaches.
        let weight = |layer: usize| match weights.index_axis(Axis(0), layer) {
            own if layer == 0 => own + 1e-6,
            other => other,
        };
        let share = |layer: usize| levels.index_axis(Axis(1), layer) * weight(layer);
        let total = (1..LAYERS).fold(weight(0), |total, layer| total + weight(layer));
        self.rounded((1..LAYERS).fold(share(0), |sum, layer| sum + share(layer)) / total)
    }
}
