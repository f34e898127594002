//! Counts, on the device, what compression leaves in a frame's luma.

use vsip::Result;
use vsip::prelude::*;

use super::cosine::{SIDE, basis};
use crate::Format;

/// The lowest frequencies, down and across, which survive compression in the most blocks.
pub const FREQUENCIES: [(usize, usize); 3] = [(0, 1), (1, 0), (1, 1)];
/// The magnitudes of a coefficient that are counted.
pub const BINS: usize = 256;
/// The shortest side in which a grid can be told from chance.
const LEAST_SIDE: usize = 32;
/// The most blocks whose coefficients are counted. More would add time, and no certainty that matters.
const MOST_BLOCKS: usize = 4096;
/// A jump counts for no more than this, so that a few edges in the scene cannot outweigh the many of blocks.
const MOST_JUMP: i16 = 8;
/// The bits after the point in the basis. Integers give every device the same counts.
const FRACTION: i32 = 16;

pub struct Surveyor {
    width: usize,
    /// The jumps that are added up for each of the eight places, down and across.
    jumps: [usize; 2],
    /// The flat index of each sample of some blocks, spread evenly, of a grid at the origin.
    places: Matrix<u32>,
    /// `[frequency, 1, sample]`.
    basis: Tensor<i32>,
}

/// A frame's counts, on the host.
pub struct Survey<'a> {
    /// The mean jump in levels before each of every eight rows, and then columns.
    pub jumps: [[f32; SIDE]; 2],
    /// For each frequency in turn, the blocks at the greatest jumps that have each magnitude of it.
    pub histograms: &'a [u32],
}

impl Surveyor {
    /// For frames that are large enough.
    pub fn new(format: &Format) -> Result<Option<Self>> {
        let &Format { width, height, .. } = format;
        if width.min(height) < LEAST_SIDE {
            return Ok(None);
        }
        let [rows, columns] = [height, width].map(|len| (len + 1) / SIDE - 1);
        let count = MOST_BLOCKS.min(rows * columns);
        let place = |(block, sample): (usize, usize)| {
            let block = block * rows * columns / count;
            let row = block / columns * SIDE + sample / SIDE;
            (row * width + block % columns * SIDE + sample % SIDE) as u32
        };
        let weight = |(frequency, _, sample): (usize, usize, usize)| {
            let (down, across) = FREQUENCIES[frequency];
            let weight = basis(down, sample / SIDE) * basis(across, sample % SIDE);
            (weight * (1 << FRACTION) as f32).round() as i32
        };
        Ok(Some(Self {
            width,
            jumps: [periods(height) * width, periods(width) * height],
            places: Matrix::from_shape_fn((count, SIDE * SIDE), place)?,
            basis: Tensor::from_shape_fn((FREQUENCIES.len(), 1, SIDE * SIDE), weight)?,
        }))
    }

    /// The counts for [`read`](Self::read).
    pub fn count(&mut self, luma: &Matrix<u8>) -> Result<Vector<u32>> {
        self.places = self.places.to_device(&luma.device());
        self.basis = self.basis.to_device(&luma.device());
        let [down, across] = [0, 1].map(|axis| jumps(luma, axis));
        vsip::eval(&[&down, &across])?;
        let origin = (down.argmax() * self.width + across.argmax()).cast::<u32>();
        let blocks = luma.flatten().gather(Axis(0), &(&self.places + origin)).evaluated()?;
        let coefficients = (blocks.cast::<i32>() * &self.basis).sum_axis(Axis(2)).cast::<i32>();
        let magnitudes = (coefficients.abs() + (1 << (FRACTION - 1))) >> FRACTION;
        let histograms = magnitudes.bincount_axis(Axis(1), BINS).evaluated()?;
        Ok(concatenate(Axis(0), &[down, across, histograms.flatten().cast()]))
    }

    pub fn read<'a>(&self, counts: &'a [u32]) -> Survey<'a> {
        let mean =
            |axis: usize, k: usize| counts[axis * SIDE + k] as f32 / (2 * self.jumps[axis]) as f32;
        let jumps = [0, 1].map(|axis| std::array::from_fn(|k| mean(axis, k)));
        Survey { jumps, histograms: &counts[2 * SIDE..] }
    }
}

/// The runs of eight jumps in a line, from the one before sample 8.
fn periods(len: usize) -> usize {
    (len - SIDE - 1) / SIDE
}

/// Twice the steps along `axis`, less the slopes on their two sides, added up for each of every eight places.
fn jumps(luma: &Matrix<u8>, axis: usize) -> Vector<u32> {
    let periods = periods(luma.shape()[axis]);
    let [a, b, c, d] = [0, 1, 2, 3].map(|k| {
        let first = SIDE - 2 + k;
        luma.slice_axis(Axis(axis), first..first + periods * SIDE).cast::<i16>()
    });
    let jumps = ((c - b) * 3 + a - d).abs().minimum(MOST_JUMP);
    jumps.sum_axis(Axis(1 - axis)).reshape((periods, SIDE)).sum_axis(Axis(0)).cast()
}
