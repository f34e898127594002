//! Slices whose indices may count from the end. They are functions of layouts, and so serve reads and writes alike.

use crate::layout::{Layout, check_axis};
use crate::{Result, fail};

/// A range of one axis, as in ndarray: a negative bound counts from the end, and a negative step starts at `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slice {
    /// The lowest index.
    pub start: isize,
    /// One past the highest index, or `None` for the end of the axis.
    pub end: Option<isize>,
    /// Any number but 0.
    pub step: isize,
}

impl Slice {
    /// `start` and `end`, counted from the start of `axis`.
    pub fn bounds(self, shape: &[usize], axis: usize) -> Result<(usize, usize)> {
        let start = resolve_index(shape, axis, self.start)?;
        Ok((start, self.end.map_or(Ok(shape[axis]), |end| resolve_index(shape, axis, end))?))
    }

    /// Keeps this range of `axis`.
    pub fn apply(self, layout: Layout, axis: usize) -> Result<Layout> {
        let (start, end) = self.bounds(layout.shape(), axis)?;
        layout.slice(axis, start, end, self.step)
    }
}

/// What to do with one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subscript {
    /// Keeps a range of it.
    Slice(Slice),
    /// Keeps one index, and removes the axis.
    Index(isize),
    /// Adds an axis of length 1.
    NewAxis,
}

/// An index along `axis`, counted from its start. A negative `index` counts from its end.
pub fn resolve_index(shape: &[usize], axis: usize, index: isize) -> Result<usize> {
    check_axis(shape, axis)?;
    match if index < 0 { shape[axis].checked_add_signed(index) } else { Some(index as usize) } {
        Some(index) => Ok(index),
        None => fail!(Index, "index {index} is outside axis {axis}, of length {}", shape[axis]),
    }
}

/// Applies a subscript for each axis, with any new axes among them.
pub fn select(
    mut layout: Layout,
    subscripts: impl Iterator<Item = Subscript> + Clone,
) -> Result<Layout> {
    let of_old_axes = subscripts.clone().filter(|subscript| *subscript != Subscript::NewAxis);
    let consumed = of_old_axes.clone().count();
    if consumed != layout.shape().len() {
        fail!(Shape, "a slice of {consumed} axes does not fit shape {:?}", layout.shape());
    }
    // Axes are removed and added last, so that an error names the array's own axis.
    for (axis, subscript) in of_old_axes.enumerate() {
        layout = match subscript {
            Subscript::Slice(slice) => slice.apply(layout, axis)?,
            Subscript::Index(index) => {
                let index = resolve_index(layout.shape(), axis, index)?;
                layout.index(axis, index)?.insert_axis(axis)?
            }
            Subscript::NewAxis => layout,
        };
    }
    let mut axis = 0;
    for subscript in subscripts {
        (layout, axis) = match subscript {
            Subscript::Slice(_) => (layout, axis + 1),
            Subscript::Index(_) => (layout.index(axis, 0)?, axis),
            Subscript::NewAxis => (layout.insert_axis(axis)?, axis + 1),
        };
    }
    Ok(layout)
}
