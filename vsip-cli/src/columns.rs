//! A spectrogram of any length in bounded memory: columns that merge in pairs whenever there are too many.

use std::ops::Range;

use vsip::Result;
use vsip::prelude::*;

/// How the values that share a pixel become one.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Merge {
    /// Their mean, which keeps densities true
    Mean,
    /// Their greatest, which keeps short bursts and narrow tones in sight
    Max,
}

impl Merge {
    /// Merges values, each with its weight. A NaN among them is kept.
    fn of(self, values: impl Iterator<Item = (f64, usize)>) -> f64 {
        let greater = |a: f64, b: f64| if b > a || b.is_nan() { b } else { a };
        match self {
            Self::Max => values.map(|(value, _)| value).fold(0.0, greater),
            Self::Mean => {
                let add =
                    |(sum, total), (value, weight)| (sum + value * weight as f64, total + weight);
                let (sum, total): (f64, usize) = values.fold((0.0, 0), add);
                sum / total as f64
            }
        }
    }
}

pub struct Columns {
    merge: Merge,
    width: usize,
    height: usize,
    /// Each has a value for every bin, or for every row of pixels if those are fewer.
    columns: Vec<Vec<f64>>,
    /// The frames in each column but the last.
    span: usize,
    frames: usize,
}

impl Columns {
    pub fn new(merge: Merge, [width, height]: [usize; 2]) -> Self {
        Self { merge, width, height, columns: Vec::new(), span: 1, frames: 0 }
    }

    /// Takes `[frames, bins]`. The device merges the frames of each column.
    pub fn extend(&mut self, power: &Matrix<f64>) -> Result<()> {
        let (frames, bins) = power.dim();
        while (self.frames + frames).div_ceil(self.span) > 4 * self.width {
            self.halve();
        }
        let mut start = 0;
        while start < frames {
            let (room, left) = (self.span - self.frames % self.span, frames - start);
            let len = room.min(left);
            let count = if len == self.span { left / len } else { 1 };
            let groups =
                power.slice(s![start..start + count * len, ..]).reshape((count, len, bins));
            let merged = match self.merge {
                Merge::Mean => groups.mean_axis(Axis(1)),
                Merge::Max => groups.max_axis(Axis(1)),
            };
            merged.to_vec()?.chunks(bins).for_each(|column| self.push(column, len));
            start += count * len;
        }
        Ok(())
    }

    fn push(&mut self, bins: &[f64], frames: usize) {
        let rows = self.height.min(bins.len());
        let row = |row| self.merge.of(bins[share(row, rows, bins.len())].iter().map(|&it| (it, 1)));
        let mut column: Vec<f64> = (0..rows).map(row).collect();
        if let earlier @ 1.. = self.frames % self.span {
            let last = self.columns.pop().expect("frames have a column");
            for (new, old) in column.iter_mut().zip(last) {
                *new = self.merge.of([(old, earlier), (*new, frames)].into_iter());
            }
        }
        self.columns.push(column);
        self.frames += frames;
    }

    fn halve(&mut self) {
        let count = self.columns.len();
        let pairs = (0..count).step_by(2).map(|first| self.merged(first..count.min(first + 2)));
        (self.columns, self.span) = (pairs.collect(), 2 * self.span);
    }

    fn merged(&self, range: Range<usize>) -> Vec<f64> {
        let weight = |index: usize| self.span.min(self.frames - index * self.span);
        let row =
            |row: usize| self.merge.of(range.clone().map(|it| (self.columns[it][row], weight(it))));
        (0..self.columns[range.start].len()).map(row).collect()
    }

    /// The columns, no more of them than the picture is wide.
    pub fn finish(&self) -> Vec<Vec<f64>> {
        let (count, width) = (self.columns.len(), self.width.min(self.columns.len()));
        (0..width).map(|index| self.merged(share(index, width, count))).collect()
    }
}

/// Part `index` of `len` things that are dealt evenly into `parts`.
pub fn share(index: usize, parts: usize, len: usize) -> Range<usize> {
    index * len / parts..(index + 1) * len / parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_the_merges_of_their_frames_however_they_arrive() -> Result<()> {
        let (frames, bins) = (1000, 6);
        let value = |frame: usize, bin: usize| ((frame * 37 + bin * 11) % 101) as f64;
        let power = Matrix::from_shape_fn((frames, bins), |(frame, bin)| value(frame, bin))?;
        for (merge, block) in [(Merge::Mean, 1000), (Merge::Mean, 77), (Merge::Max, 77)] {
            let mut columns = Columns::new(merge, [4, 3]);
            for start in (0..frames).step_by(block) {
                columns.extend(&power.slice(s![start..frames.min(start + block), ..]))?;
                assert!(columns.columns.len() <= 16);
            }
            let picture = columns.finish();
            assert_eq!((picture.len(), picture[0].len()), (4, 3));
            for (x, y) in (0..4).flat_map(|x| (0..3).map(move |y| (x, y))) {
                let covered = (256 * x..frames.min(256 * (x + 1)))
                    .flat_map(|frame| [value(frame, 2 * y), value(frame, 2 * y + 1)]);
                let expected = match merge {
                    Merge::Mean => covered.clone().sum::<f64>() / covered.count() as f64,
                    Merge::Max => covered.fold(0.0, f64::max),
                };
                assert!((picture[x][y] - expected).abs() < 1e-11);
            }
        }
        Ok(())
    }
}
