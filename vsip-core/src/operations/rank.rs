//! Builds medians and other order statistics that need no sort.

use smallvec::smallvec;

use super::windows::Windows;
use crate::graph::{Kind, Node};
use crate::layout::{Layout, Split};
use crate::primitive::{Primitive, Rank, Statistic, WindowAxis};
use crate::{DType, Result, Shape};

/// Large windows are taken one by one, as rows, if the average element is in fewer than this many.
const MIN_OVERLAP: usize = 4;
/// The columns of sorted rows that are selected one by one. For more, one sort costs less.
const MAX_SELECTED_COLUMNS: u32 = 3;

impl Node {
    /// Removes `axis`, of at least two elements, by taking one statistic of it.
    pub(super) fn rank(&self, axis: usize, statistic: Statistic) -> Result<Self> {
        let slides = |windows: &Windows| {
            let overlaps = self.len() / windows.signal.len() >= MIN_OVERLAP;
            let largest = if overlaps { Rank::LARGEST } else { Rank::LONGEST_SHORT_ROW };
            windows.axes.len() <= 2 && windows.area() <= largest
        };
        let split = Split::around(self.shape(), axis);
        let sliding = Windows::overlapping(self, split, |_| true)?.filter(slides);
        let has_long_rows = sliding.is_none() && split.len > Rank::LONGEST_SHORT_ROW;
        let windows = sliding.unwrap_or_else(|| Windows::separate(self, axis));
        let signal = &windows.signal;

        let along =
            |axis: usize| windows.axes.iter().find(|(own, _)| *own == axis).map(|own| own.1);
        let mut order = signal.memory_order();
        if windows.axes.len() == 2 || has_long_rows {
            order.sort_by_key(|&axis| along(axis).is_some());
        }
        let count = |&axis: &usize| along(axis).map_or(signal.shape()[axis], |own| own.count);
        let counts: Shape = order.iter().map(count).collect();
        let mut extents = (0..).zip(&order).filter_map(|(at, &axis)| Some((at, along(axis)?)));
        let (position, first) = extents.next().expect("a window has an axis");
        let Split { outer, inner, .. } = Split::around(&counts, position);
        let axes = match (extents.next(), [1, outer, inner].map(WindowAxis::separate)) {
            (Some((_, second)), [_, outer, _]) => [outer, first, second],
            (None, [one, outer, _]) if inner == 1 => [one, outer, first],
            (None, [_, outer, inner]) => [outer, first, inner],
        };
        let rank = Rank { axes, dtype: self.dtype(), statistic };
        let results =
            signal.in_order(&order, |signal| Self::primitive(rank, counts, smallvec![signal]))?;
        let mut shape = Shape::from_slice(self.shape());
        shape.remove(axis);
        windows.arrange(&results, &shape)
    }

    /// The elements at `layout`, without sorting, if this is a pending sort and they are all in one
    /// column of it.
    pub(super) fn sorted_column(&self, layout: &Layout) -> Result<Option<Self>> {
        let sort = match self.kind() {
            Kind::Primitive(primitive) => match **primitive {
                Primitive::Sort(sort) if !sort.gives_indices => sort,
                _ => return Ok(None),
            },
            // These are sorted as `f32`.
            Kind::Cast if self.dtype() == DType::F16 => {
                let wide = self.operands().pop().filter(|wide| wide.dtype() != DType::F16);
                let Some(wide) = wide else { return Ok(None) };
                return Ok(wide.sorted_column(layout)?.map(|column| column.cast(DType::F16)));
            }
            _ => return Ok(None),
        };
        let len = sort.len as isize;
        let is_column = layout.element_count() > 0
            && layout.squeezed().strides.iter().all(|stride| stride % len == 0);
        let Some(rows) = self.operands().pop().filter(|_| is_column) else { return Ok(None) };
        if rows.overlap().is_none() && self.evaluations() >= MAX_SELECTED_COLUMNS {
            return Ok(None);
        }
        let index = Statistic::Index((layout.offset % len) as usize);
        let column = rows.rank(rows.shape().len() - 1, index)?;
        self.count_evaluation();
        let strides = layout.strides.iter().map(|stride| stride / len).collect();
        let offset = layout.offset / len;
        column.region(Layout { shape: layout.shape.clone(), strides, offset }).map(Some)
    }
}
