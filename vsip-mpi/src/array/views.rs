//! Slices, axes and padding. Along a whole axis they are lazy. Along a split one, the result is in blocks again, and
//! the ranks exchange what changes hands.

use vsip::ndarray::{IntoDimension, Slice, SliceArg, SliceInfoElem};
use vsip::{Axis, Dimension, Element, HasAxes, IxDyn, Pad, Result, bridge};
use vsip_core::operations::shapes::{self, viewed};
use vsip_core::operations::slicing::resolve_index;

use super::operand::common_layout;
use super::{Distributed, Value};
use crate::layout::Layout;

impl<T: Element, D: HasAxes> Distributed<T, D> {
    twins! {
        /// At least one axis must remain: [`get`](Self::get) reads one element.
        fn slice / try_slice [I: SliceArg<D>] (&self, info: I) -> Distributed<T, I::OutDim> {
            viewed(self.shape(), |whole| bridge::slice_all(whole, info.as_ref()))?;
            Ok(self.clone().into_dyn().sliced(info.as_ref())?.into_dimensionality()?.viewing(self))
        }

        fn slice_axis / try_slice_axis (&self, axis: Axis, range: impl Into<Slice>) -> Self {
            Ok(self.slice_along(axis, range.into())?.viewing(self))
        }

        /// The ranks that hold that index keep it, and the others get nothing.
        fn index_axis / try_index_axis (&self, axis: Axis, index: usize) -> Distributed<T, D::Smaller>
        where [D::Smaller: HasAxes]
        {
            let shape = viewed(self.shape(), |whole| whole.index(axis.0, index))?.to_vec();
            let (cut, len) = (self.layout.cut(axis.0), self.shape()[axis.0]);
            let part = index / cut.run(len) % cut.parts;
            let layout = Layout { shape, map: self.map().without_axis(axis.0, part) };
            let index = || cut.share(len, part).count_below(index);
            Ok(Distributed::build(layout, || self.local.try_index_axis(axis, index()))?.viewing(self))
        }

        fn insert_axis / try_insert_axis (&self, axis: Axis) -> Distributed<T, D::Larger> {
            let shape = viewed(self.shape(), |whole| whole.insert_axis(axis.0))?.to_vec();
            let layout = Layout { shape, map: self.map().with_axis(axis.0) };
            Ok(Distributed::build(layout, || self.local.try_insert_axis(axis))?.viewing(self))
        }

        /// The map's axes move with the array's, so no element changes rank.
        fn permute / try_permute (&self, order: impl IntoDimension<Dim = D>) -> Self {
            let order = order.into_dimension();
            let shape = viewed(self.shape(), |whole| whole.permute(order.slice()))?.to_vec();
            let map = self.map().edited(|cuts| permute(cuts, order.slice()), |parts| {
                permute(parts, order.slice());
                true
            });
            Ok(Self::build(Layout { shape, map }, || self.local.try_permute(order))?.viewing(self))
        }

        fn broadcast / try_broadcast [E: IntoDimension] (&self, shape: E) -> Distributed<T, E::Dim> {
            let shape = viewed(self.shape(), |whole| whole.broadcast(shape.into_dimension().slice()))?;
            let layout = common_layout(&[(&shape, None), (self.shape(), Some(self.map()))])?;
            let (part, local_shape) = (self.into_given().localized(&layout)?, layout.local_shape());
            Ok(Distributed::build(layout, || part.try_broadcast(local_shape))?.viewing(self))
        }

        fn pad / try_pad (&self, axis: Axis, widths: (usize, usize), rule: Pad<T>) -> Self {
            let padded = |shape: &[usize]| shapes::padded(shape, axis.0, widths, bridge::edge(rule));
            if !self.layout.is_split(axis)? {
                return self.map_along(axis, padded, |part| part.try_pad(axis, widths, rule));
            }
            self.shifted(axis, padded(self.shape())?[axis.0], widths.0 as isize, rule)
        }

        fn roll / try_roll (&self, axis: Axis, shift: isize) -> Self {
            if !self.layout.is_split(axis)? {
                return self.map_along(axis, |shape| Ok(shape.into()), |part| part.try_roll(axis, shift));
            }
            let len = self.shape()[axis.0];
            self.shifted(axis, len, shift.checked_rem_euclid(len as isize).unwrap_or(0), Pad::Wrap)
        }
    }

    /// As [`vsip::Array::t`]. No element changes rank.
    pub fn t(&self) -> Self {
        self.permute(super::dimension::<D>(&Vec::from_iter((0..self.ndim()).rev())))
    }

    fn shifted(&self, Axis(axis): Axis, len: usize, by: isize, beyond: Pad<T>) -> Result<Self> {
        let outputs = self.blocks_of(axis, len);
        let window =
            self.window(axis, &outputs, beyond, |block| block.start - by..block.end - by)?;
        Self::build(outputs, || Ok(window))
    }

    fn slice_along(&self, axis: Axis, slice: Slice) -> Result<Self> {
        let (range, step) = (bridge::to_slice(slice), slice.step);
        let shape = viewed(self.shape(), |whole| range.apply(whole, axis.0))?;
        let count = shape[axis.0];
        if count == self.shape()[axis.0] && step == 1 {
            return Ok(self.clone());
        }
        if !self.layout.is_split(axis)? {
            return self.map_along(axis, |_| Ok(shape), |part| part.try_slice_axis(axis, slice));
        }
        let (start, end) = range.bounds(self.shape(), axis.0)?;
        let first = if step > 0 { start as isize } else { end as isize - 1 };
        let outputs = self.blocks_of(axis.0, count);
        let window = self.window(axis.0, &outputs, Pad::Constant(T::default()), |block| {
            let [a, b] = [block.start, block.end - 1].map(|output| first + output * step);
            a.min(b)..a.max(b) + 1
        })?;
        Self::build(outputs, || window.try_slice_axis(axis, Slice::new(0, None, step)))
    }
}

impl<T: Element> Distributed<T, IxDyn> {
    /// `parts` have been checked against the shape.
    fn sliced(mut self, parts: &[SliceInfoElem]) -> Result<Self> {
        let old_axes = || parts.iter().filter(|part| !part.is_new_axis()).enumerate();
        // Whole axes go first, so that less is exchanged along the others.
        for is_split in [false, true] {
            for (axis, part) in old_axes() {
                if let SliceInfoElem::Slice { start, end, step } = *part
                    && self.layout.is_split(Axis(axis))? == is_split
                {
                    self = self.slice_along(Axis(axis), Slice { start, end, step })?;
                }
            }
        }
        // New axes go in before old ones go out, since an array needs one at all times.
        for (axis, _) in parts.iter().enumerate().filter(|(_, part)| part.is_new_axis()) {
            self = self.try_insert_axis(Axis(axis))?;
        }
        for (axis, part) in parts.iter().enumerate().rev() {
            if let SliceInfoElem::Index(index) = *part {
                let index = resolve_index(self.shape(), axis, index)?;
                self = self.try_index_axis(Axis(axis), index)?;
            }
        }
        Ok(self)
    }
}

fn permute<I: Copy>(items: &mut Vec<I>, order: &[usize]) {
    *items = order.iter().map(|&axis| items[axis]).collect();
}
