//! Blends each patch from its frames, after testing how well each fits the picture's own.

use vsip::Result;
use vsip::ndarray::{Array3, Ix4};
use vsip::prelude::*;

use super::draw::Planes;
use super::patches::{FEATHER, LAYERS, PROBE_RADIUS, Patch, Source, View};
use super::similarity::Grid;
use crate::Component;

/// The samples along each side of a probe.
const PROBE_SIDE: usize = 6;
/// A fill counts in full while its RMS error is within this many 8-bit levels and this share of the contrast there,
/// and not at all from twice that.
const TOLERANCE: f32 = 3.0;
const TOLERATED_CONTRAST: f32 = 0.45;
/// A difference in brightness is made up for, so only this share of it is an error.
const OFFSET_ERROR: f32 = 0.25;

// The numbers that describe one layer of one patch.
/// For the row and then the column: its value at the tile's first sample, and its gain with each row and column.
const AFFINE: [usize; 2] = [0, 3];
/// The row and the column of the probe's middle.
const PROBE: [usize; 2] = [6, 7];
/// The rows at which its frame starts in the ring buffer, and its mask among the masks.
const RING_ROW: usize = 8;
const MASK_ROW: usize = 9;
/// It is 0 for a layer that the patch does not use.
const WEIGHT: usize = 10;
const TERMS: usize = 11;

/// `[LAYERS - 1, patches, 1]`, for the layers after the picture's own.
pub struct Fits {
    /// From 0 to 1.
    pub weights: Tensor<f32>,
    /// How much brighter each is.
    pub offsets: Tensor<f32>,
}

/// The picture's own frame, the frames that fill it and, if there are overlays, its own frame left in place.
pub struct Layers<'a, T: Component> {
    planes: &'a Planes<T>,
    view: &'a View<'a>,
    /// `[TERMS, layers, patches, 1]`.
    terms: Array<f32, Ix4>,
}

/// Each is `[layers, patches, samples]`, with the planes first for the levels.
struct Samples {
    levels: Array<f32, Ix4>,
    /// 1 well inside the layer's frame, falling to 0 at its edge.
    inside: Tensor<f32>,
    overlay: Option<Overlay>,
}

struct Overlay {
    /// Whether the nearest sample of the layer's mask is set.
    is_hit: Tensor<bool>,
    /// `[patches, samples]`: how much of the first layer, and of the last, lies within the overlays' outline.
    shares: [Matrix<f32>; 2],
}

impl Samples {
    fn usable(&self) -> Tensor<f32> {
        self.overlay
            .as_ref()
            .map_or(self.inside.clone(), |overlay| overlay.is_hit.select(0.0, &self.inside))
    }
}

impl<'a, T: Component> Layers<'a, T> {
    pub fn new(planes: &'a Planes<T>, view: &'a View<'a>, patches: &[&Patch]) -> Self {
        let (grid, mask_rows) = (planes.grid, view.masks.as_ref().map(|masks| masks.grid.shape.0));
        let in_place = Source { map: view.zoom, ..view.sources[0] };
        let sources: Vec<_> = view
            .sources
            .iter()
            .chain([&in_place])
            .map(|source| (source, grid.affine(source.map)))
            .collect();
        let mut terms =
            Array3::zeros((TERMS, LAYERS + usize::from(mask_rows.is_some()), patches.len()));
        for (k, patch) in patches.iter().enumerate() {
            let ((row, column), probe) = (planes.corner_of(patch), grid.position(patch.probe));
            let layers = patch.sources.iter().copied().enumerate();
            for (layer, source) in layers.chain(mask_rows.map(|_| (LAYERS, view.sources.len()))) {
                let (source, affine) = sources[source];
                let mut set = |term: usize, value: f64| terms[(term, layer, k)] = value as f32;
                for (axis, [start, down, across]) in affine.into_iter().enumerate() {
                    set(AFFINE[axis], start + down * row as f64 + across * column as f64);
                    set(AFFINE[axis] + 1, down);
                    set(AFFINE[axis] + 2, across);
                    set(PROBE[axis], start + down * probe[0] + across * probe[1]);
                }
                set(RING_ROW, planes.ring.top_of(source.frame) as f64);
                set(MASK_ROW, (source.distance.min(1) * mask_rows.unwrap_or(0)) as f64);
                set(WEIGHT, (source.distance.max(1) as f64).powi(-2));
            }
            // An unused layer reads one sample, away from the edges, where that is quickest.
            for layer in patch.sources.len()..LAYERS {
                AFFINE.iter().chain(&PROBE).for_each(|&term| terms[(term, layer, k)] = 1.0);
            }
        }
        Self { planes, view, terms: Tensor::from(&terms).insert_axis(Axis(3)) }
    }

    fn term(&self, term: usize) -> Tensor<f32> {
        self.terms.index_axis(Axis(0), term)
    }

    /// Reads every layer at these rows and columns of the picture, counted from the positions in two terms.
    fn sample(&self, origin: [usize; 2], [down, across]: &[Vector<f32>; 2]) -> Samples {
        let (grid, spans) = (self.planes.grid, self.planes.spans(self.view.bars.with_bleed()));
        let [(row, row_depth), (column, column_depth)] = [0, 1].map(|axis| {
            let position = self.term(origin[axis])
                + self.term(AFFINE[axis] + 1) * down
                + self.term(AFFINE[axis] + 2) * across;
            let (first, last) = (spans[axis].start as f32, (spans[axis].end - 1) as f32);
            let depth = (last - first + 1.0) / 2.0 - (&position - (first + last) / 2.0).abs();
            (
                position.clamp(first, last),
                depth * ([grid.pitch.im, grid.pitch.re][axis] / FEATHER) as f32,
            )
        });
        // The ring buffer is too tall for `f32` to resolve its rows.
        let ring_row = row.cast::<f64>() + self.term(RING_ROW).cast::<f64>();
        let levels = self.planes.ring.samples().bicubic(&ring_row, &column.cast());

        let overlay = self.view.masks.as_ref().map(|masks| {
            let (rows, columns) = masks.grid.shape;
            let positions = |other: Grid| {
                let [start, next] = [0.0, 1.0].map(|k| other.position(grid.point(k, k)));
                [(&row, 0), (&column, 1)]
                    .map(|(position, k)| position * (next[k] - start[k]) as f32 + start[k] as f32)
            };
            let [row, column] = positions(masks.grid);
            let nearest = |position: &Tensor<f32>, len: usize| {
                (position + 0.5).clamp(0.0, (len - 1) as f32).cast::<u32>()
            };
            let index = (nearest(&row, rows) + self.term(MASK_ROW).cast::<u32>()) * columns as u32
                + nearest(&column, columns);
            let fine = positions(masks.fine);
            let share = |layer: usize| {
                let [row, column] = fine.each_ref().map(|all| all.index_axis(Axis(0), layer));
                // The taps' rounding must not leave a trace of what lies under an overlay.
                (masks.outline.bicubic(&row, &column) * 1.02 - 0.01).clamp(0.0, 1.0)
            };
            Overlay {
                is_hit: masks.planes.flatten().gather_with(Axis(0), &index, Pad::Edge).gt(0),
                shares: [0, LAYERS].map(share),
            }
        });
        Samples { levels, inside: row_depth.minimum(column_depth).clamp(0.0, 1.0), overlay }
    }

    /// Compares each fill with the picture's own frame, in the patch's probe.
    pub fn fits(&self) -> Result<Fits> {
        let (index, pitch) = (
            Vector::ramp(0, 1, PROBE_SIDE * PROBE_SIDE),
            2.0 * PROBE_RADIUS as f32 / (PROBE_SIDE - 1) as f32,
        );
        let offsets = [&index / PROBE_SIDE as u32, &index % PROBE_SIDE as u32]
            .map(|index| index.cast::<f32>() * pitch - PROBE_RADIUS as f32);
        let (samples, unit) = (self.sample(PROBE, &offsets), self.planes.peak / 255.0);
        // Whole numbers make the sums exact, so every device gives the same.
        let levels = (samples.levels.index_axis(Axis(0), 0) * unit.recip()).round();
        let usable = samples.usable().gt(0.0).cast::<f32>();
        vsip::eval(&[&levels, &usable])?;
        let split =
            |all: &Tensor<f32>| (all.slice(s![..1, .., ..]), all.slice(s![1..LAYERS, .., ..]));
        let ((own, fills), usable) = (split(&levels), split(&usable));
        let (shared, errors) = (usable.0 * usable.1, fills - &own);

        let sum = |values: Tensor<f32>| values.sum_axis(Axis(2)).insert_axis(Axis(2));
        let count = sum(shared.clone()).maximum(1.0);
        let [(offset, variance), (_, contrast)] = [errors, own].map(|values| {
            let mean = sum(&shared * &values) / &count;
            let variance = (sum(&shared * values.square()) / &count - mean.square()).maximum(0.0);
            (mean, variance)
        });
        let error = (&variance + (&offset * OFFSET_ERROR).square()).sqrt();
        let weights =
            (2.0 - error / (contrast.sqrt() * TOLERATED_CONTRAST + TOLERANCE)).clamp(0.0, 1.0);
        let weights = self.term(WEIGHT).slice(s![1..LAYERS, .., ..]).sign() * weights;
        // An offset that is small beside the other errors is chance.
        let offsets = &offset * offset.square() / (offset.square() + variance + 1.0) * unit;
        vsip::eval(&[&weights, &offsets])?;
        Ok(Fits { weights, offsets })
    }

    /// `[planes, patches, samples]`.
    pub fn blend(&self, fits: &Tensor<f32>, offsets: Option<&Tensor<f32>>) -> Tensor<f32> {
        let samples = self.sample(AFFINE, self.planes.tile_coordinates());
        let (usable, nearness) = (samples.usable(), self.term(WEIGHT));
        let level = |layer: usize| samples.levels.index_axis(Axis(1), layer);
        let of = |all: &Tensor<f32>, layer: usize| all.index_axis(Axis(0), layer);
        let mix =
            |from: Tensor<f32>, to: Tensor<f32>, share: Matrix<f32>| &from + (to - &from) * share;
        let fill = |layer: usize| {
            let cover = of(&usable, layer) * of(fits, layer - 1);
            let weight = cover.square() * of(&nearness, layer);
            let level =
                offsets.map_or(level(layer), |offsets| level(layer) - of(offsets, layer - 1));
            (level * &weight, weight, cover)
        };
        let (sum, weight, cover) =
            (2..LAYERS).map(fill).fold(fill(1), |a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2));

        let filled = mix(sum / (weight + 1e-20), level(0), of(&usable, 0));
        // Where nothing fills, the frame's edge is drawn out, and a ghost gives way to the frame left in place.
        let trust = (cover * 2.0).minimum(1.0);
        let Some(Overlay { shares: [ghost, share], .. }) = &samples.overlay else {
            return mix(level(0), filled, trust);
        };
        let unfilled = mix(level(0), level(LAYERS), ghost.clone());
        mix(mix(unfilled, filled, trust), level(LAYERS), share.clone())
    }
}
