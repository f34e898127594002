//! A picture cut into rectangles by lines across and down, each with one value.

use vsip::prelude::*;
use vsip::{Element, Result};

use crate::{Component, Format, Frame};

/// The cell of each row and of each column of the luma.
pub struct Cells {
    rows: Vec<i32>,
    columns: Vec<i32>,
}

impl Cells {
    /// The cells start at these rows and these columns, which ascend from 0.
    pub fn new(format: Format, tops: &[usize], lefts: &[usize]) -> Self {
        let owners = |starts: &[usize], len: usize| {
            (0..len).map(|at| starts.partition_point(|&start| start <= at) as i32 - 1).collect()
        };
        Self { rows: owners(tops, format.height), columns: owners(lefts, format.width) }
    }

    /// The value of each sample of a plane that has one for so many rows and columns of luma.
    pub fn spread<E: Element>(
        &self,
        values: &Matrix<E>,
        (down, across): (usize, usize),
    ) -> Result<Matrix<E>> {
        let every =
            |owners: &[i32], step| owners.iter().copied().step_by(step).collect::<Vector<i32>>();
        let widened = values.gather(Axis(1), &every(&self.columns, across)).evaluated()?;
        Ok(widened.gather(Axis(0), &every(&self.rows, down)))
    }

    /// `picture` in the cells that are `covered`, and `background` in the others.
    pub fn overlay<T: Component>(
        &self,
        covered: &Matrix<bool>,
        picture: &Frame<T>,
        background: &Frame<T>,
    ) -> Result<Frame<T>> {
        let format = picture.format();
        format.expect(background.format())?;
        let mut groups = Vec::new();
        for (number, (above, below)) in picture.groups().iter().zip(background.groups()).enumerate()
        {
            let mask = self.spread(covered, steps(format, number))?;
            groups.push(mask.select(above, &below.to_device(&above.device())));
        }
        Frame::from_groups(format, groups)
    }
}

/// The rows and the columns of luma to each sample in one of a frame's [groups](Frame::groups).
pub fn steps(format: Format, group: usize) -> (usize, usize) {
    if group == 1 { format.chroma.steps() } else { (1, 1) }
}
