//! Prediction from a block search, whose blocks and frames need not be those of H.264.

use std::fmt;

use vsip::Result;
use vsip::prelude::*;

use super::cells::{Cells, steps};
use crate::{Component, Format, Frame};

/// A rectangle of any size, and where it was in a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockMatch {
    /// Its first column of luma.
    pub x: usize,
    /// Its first row.
    pub y: usize,
    /// In luma samples.
    pub width: usize,
    /// Likewise.
    pub height: usize,
    /// Rightwards, in whole luma samples. A frame's edges repeat for ever.
    pub dx: i16,
    /// Downwards, likewise.
    pub dy: i16,
}

/// The matches of one picture, known to cover no sample twice. Its frames may be of any progressive format.
///
/// A chroma sample moves with the first luma sample that it covers, and is interpolated as in H.264. So blocks that
/// are partitions give the same picture as a [`Predictor`](super::Predictor) does.
///
/// ```
/// use vsip_video::h264::{BlockMatch, MatchField};
/// use vsip_video::{Chroma, Format, Frame};
///
/// let format = Format::new(5, 1, Chroma::Mono);
/// let reference = Frame::from_samples(format, [10_u8, 20, 30, 40, 50].into())?;
/// let background = Frame::from_samples(format, [0_u8; 5].into())?;
/// let field = MatchField::new(format, &[BlockMatch { x: 0, y: 0, width: 3, height: 1, dx: 3, dy: 0 }])?;
/// assert_eq!(field.predict(&reference, Some(&background))?.luma().to_vec()?, [40, 50, 50, 0, 0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct MatchField {
    format: Format,
    /// The rows and the columns at which any block starts or ends. They cut the picture into cells.
    tops: Vec<usize>,
    lefts: Vec<usize>,
    /// `dx` and `dy` of each cell that is covered, in raster order.
    shifts: Vec<Option<[i16; 2]>>,
}

impl MatchField {
    /// Checks `matches`, which may come in any order and leave gaps.
    pub fn new(format: Format, matches: &[BlockMatch]) -> Result<Self> {
        Self::with_names(format, matches, |index| format!("match {index}"))
    }

    /// [`new`](Self::new), with another name for the match at an index.
    pub(super) fn with_names(
        format: Format,
        matches: &[BlockMatch],
        name: impl Fn(usize) -> String,
    ) -> Result<Self> {
        format.check()?;
        format.refuse_interlacing("block compensation")?;
        let Format { width, height, .. } = format;
        let describe = |index: usize| format!("{} ({})", name(index), matches[index]);
        let fits =
            |start: usize, len: usize, side: usize| (1..=side.saturating_sub(start)).contains(&len);
        let is_outside =
            |it: &BlockMatch| !fits(it.x, it.width, width) || !fits(it.y, it.height, height);
        if let Some(index) = matches.iter().position(is_outside) {
            fail!(
                InvalidArgument,
                "{} is not within the {width} x {height} picture",
                describe(index)
            );
        }
        let tops = cuts(matches.iter().flat_map(|it| [it.y, it.y + it.height]), height);
        let lefts = cuts(matches.iter().flat_map(|it| [it.x, it.x + it.width]), width);
        let span = |cuts: &[usize], start: usize, len: usize| {
            cuts.partition_point(|&cut| cut < start)..cuts.partition_point(|&cut| cut < start + len)
        };
        let mut shifts = vec![None; tops.len() * lefts.len()];
        for (index, block) in matches.iter().enumerate() {
            let columns = span(&lefts, block.x, block.width);
            for (row, column) in span(&tops, block.y, block.height)
                .flat_map(|row| columns.clone().map(move |it| (row, it)))
            {
                if shifts[row * lefts.len() + column].replace([block.dx, block.dy]).is_some() {
                    let other = matches.iter().position(|it| it.holds(lefts[column], tops[row]));
                    let other = describe(other.expect("one covered the cell"));
                    fail!(InvalidArgument, "{} overlaps {other}", describe(index));
                }
            }
        }
        Ok(Self { format, tops, lefts, shifts })
    }

    /// Fails unless it covers each sample.
    pub(super) fn refuse_gaps(&self) -> Result<()> {
        if let Some(cell) = self.shifts.iter().position(Option::is_none) {
            let (x, y) = (self.lefts[cell % self.lefts.len()], self.tops[cell / self.lefts.len()]);
            fail!(InvalidArgument, "there is a gap at ({x}, {y})");
        }
        Ok(())
    }

    /// The picture that the matches make of `reference`, on its device. Any gaps need a `background`.
    pub fn predict<T: Component>(
        &self,
        reference: &Frame<T>,
        background: Option<&Frame<T>>,
    ) -> Result<Frame<T>> {
        self.format.expect(reference.format())?;
        let background = match self.refuse_gaps() {
            Ok(()) => None,
            Err(gap) => Some(background.ok_or(gap)?),
        };
        reference.luma().device().scope(|| {
            let (cells, shape) = (
                Cells::new(self.format, &self.tops, &self.lefts),
                (self.tops.len(), self.lefts.len()),
            );
            let component = |axis: usize| {
                let values =
                    self.shifts.iter().map(|shift| i32::from(shift.unwrap_or_default()[axis]));
                Matrix::from_shape_vec(shape, values.collect())
            };
            let (dx, dy, mut groups) = (component(0)?, component(1)?, Vec::new());
            for (number, planes) in reference.groups().iter().enumerate() {
                let steps = steps(self.format, number);
                groups.push(moved(
                    planes,
                    steps,
                    &cells.spread(&dy, steps)?,
                    &cells.spread(&dx, steps)?,
                )?);
            }
            let picture = Frame::from_groups(reference.format(), groups)?;
            let Some(background) = background else { return Ok(picture) };
            let covered =
                Matrix::from_shape_vec(shape, self.shifts.iter().map(Option::is_some).collect())?;
            cells.overlay(&covered, &picture, background)
        })
    }
}

/// 0, and those of `edges` that are within a side, in order and once each.
fn cuts(edges: impl Iterator<Item = usize>, side: usize) -> Vec<usize> {
    let mut is_cut = vec![false; side + 1];
    edges.chain([0]).for_each(|edge| is_cut[edge] = true);
    (0..side).filter(|&at| is_cut[at]).collect()
}

/// Reads `planes` at shifts that are in luma samples, bilinearly where the planes have fewer.
fn moved<T: Component>(
    planes: &Tensor<T>,
    (down, across): (usize, usize),
    dy: &Matrix<i32>,
    dx: &Matrix<i32>,
) -> Result<Tensor<T>> {
    let (count, rows, columns) = planes.dim();
    let samples = planes.clone().evaluated()?.reshape((count, rows * columns));
    // For each tap along an axis, its index and its weight in `step`ths.
    let taps = |origin: Matrix<i32>, shift: &Matrix<i32>, step: usize, len: usize| {
        let (first, fraction) =
            (origin + (shift >> step.ilog2() as i32), shift & (step as i32 - 1));
        let both = [(first.clone(), step as i32 - &fraction), (first + 1, fraction)];
        both.into_iter()
            .take(step)
            .map(move |(index, weight)| (index.clamp(0, len as i32 - 1), weight))
    };
    let ramp = |len: usize| Vector::ramp(0, 1, len);
    let area = (down * across) as i32;
    let mut sum = Tensor::full((count, rows, columns), area / 2);
    for (row, row_weight) in taps(ramp(rows).insert_axis(Axis(1)), dy, down, rows) {
        for (column, column_weight) in taps(ramp(columns).insert_axis(Axis(0)), dx, across, columns)
        {
            let tap = samples.gather(Axis(1), &(&row * columns as i32 + column));
            sum += tap.cast::<i32>() * (&row_weight * column_weight);
        }
    }
    Ok((sum >> area.ilog2() as i32).cast())
}

impl BlockMatch {
    fn holds(&self, x: usize, y: usize) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

impl fmt::Display for BlockMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {} at ({}, {})", self.width, self.height, self.x, self.y)
    }
}

impl fmt::Debug for MatchField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MatchField").field("format", &self.format).finish_non_exhaustive()
    }
}
