//! Slices, axes and padding. Along a whole axis they are lazy. Along a split one, the result is in blocks again, and
//! the ranks exchange what changes hands.

use vsip::ndarray::{IntoDimension, Slice, SliceArg, SliceInfoElem};
use vsip::{Axis, Element, HasAxes, IxDyn, Pad, Result};

use super::operand::common_layout;
use super::{Distributed, Value};
use crate::layout::Layout;

impl<T: Element, D: HasAxes> Distributed<T, D> {
    twins! {
        /// At least one axis must remain: [`get`](Self::get) reads one element.
        fn slice / try_slice [I: SliceArg<D>] (&self, info: I) -> Distributed<T, I::OutDim> {
            self.phantom().try_slice(&info).map(drop)?;
            Ok(self.clone().into_dyn().sliced(info.as_ref())?.into_dimensionality()?.viewing(self))
        }

        fn slice_axis / try_slice_axis (&self, axis: Axis, range: impl Into<Slice>) -> Self {
            Ok(self.slice_along(axis, range.into())?.viewing(self))
        }

        /// The ranks that hold that index keep it, and the others get nothing.
        fn index_axis / try_index_axis (&self, axis: Axis, index: usize) -> Distributed<T, D::Smaller>
        where [D::Smaller: HasAxes]
        {
            let shape = self.phantom().try_index_axis(axis, index)?.shape().to_vec();
            let (cut, len) = (self.layout.cut(axis.0), self.shape()[axis.0]);
            let part = index / cut.run(len) % cut.parts;
            let layout = Layout { shape, map: self.map().without_axis(axis.0, part) };
            let index = || cut.share(len, part).count_below(index);
            Ok(Distributed::build(layout, || self.local.try_index_axis(axis, index()))?.viewing(self))
        }

        fn insert_axis / try_insert_axis (&self, axis: Axis) -> Distributed<T, D::Larger> {
            let shape = self.phantom().try_insert_axis(axis)?.shape().to_vec();
            let layout = Layout { shape, map: self.map().with_axis(axis.0) };
            Ok(Distributed::build(layout, || self.local.try_insert_axis(axis))?.viewing(self))
        }

        /// The map's axes move with the array's, so no element changes rank.
        fn permute / try_permute (&self, order: impl IntoDimension<Dim = D>) -> Self {
            let order = order.into_dimension();
            let shape = self.phantom().try_permute(order.clone())?.shape().to_vec();
            let map = self.map().edited(|cuts| permute(cuts, order.slice()), |parts| {
                permute(parts, order.slice());
                true
            });
            Ok(Self::build(Layout { shape, map }, || self.local.try_permute(order))?.viewing(self))
        }

        fn broadcast / try_broadcast [E: IntoDimension] (&self, shape: E) -> Distributed<T, E::Dim> {
            let shape = self.phantom().try_broadcast(shape)?.shape().to_vec();
            let layout = common_layout(&[(&shape, None), (self.shape(), Some(self.map()))])?;
            let (part, local_shape) = (self.into_given().localized(&layout)?, layout.local_shape());
            Ok(Distributed::build(layout, || part.try_broadcast(local_shape))?.viewing(self))
        }

        fn pad / try_pad (&self, axis: Axis, widths: (usize, usize), rule: Pad<T>) -> Self {
            if !self.layout.is_split(axis)? {
                return self.apply_along(axis, |part| part.try_pad(axis, widths, rule));
            }
            let len = self.phantom().try_pad(axis, widths, rule)?.shape()[axis.0];
            self.shifted(axis, len, widths.0 as isize, rule)
        }

        fn roll / try_roll (&self, axis: Axis, shift: isize) -> Self {
            if !self.layout.is_split(axis)? {
                return self.apply_along(axis, |part| part.try_roll(axis, shift));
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
        let count = self.phantom().try_slice_axis(axis, slice)?.shape()[axis.0];
        let (len, step) = (self.shape()[axis.0] as isize, slice.step);
        if count == len as usize && step == 1 {
            return Ok(self.clone());
        }
        if !self.layout.is_split(axis)? {
            return self.apply_along(axis, |part| part.try_slice_axis(axis, slice));
        }
        let from_start = |place: isize| if place < 0 { place + len } else { place };
        let first =
            if step > 0 { from_start(slice.start) } else { slice.end.map_or(len, from_start) - 1 };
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
                let index = index.rem_euclid(self.shape()[axis] as isize);
                self = self.try_index_axis(Axis(axis), index as usize)?;
            }
        }
        Ok(self)
    }
}

fn permute<I: Copy>(items: &mut Vec<I>, order: &[usize]) {
    *items = order.iter().map(|&axis| items[axis]).collect();
}
