//! Builds views, pads, rolls and concatenations. They only move elements, so they become index
//! arithmetic in a kernel.

use smallvec::smallvec;

use super::shapes;
use super::types::check_type;
use crate::graph::{Kind, Node, Operands, Overlap};
use crate::layout::{Edge, Layout, Split, check_axis, element_count};
use crate::{Literal, Result, Shape, fail};

/// A fused concatenation computes every part at every index, so more parts than this are written
/// one by one into a buffer.
const MAX_FUSED_PARTS: usize = 8;

impl Node {
    /// The elements that `select` picks from this node's layout.
    pub fn view(&self, select: impl Fn(Layout) -> Result<Layout>) -> Result<Self> {
        let (base, layout) = self.as_view();
        let layout = select(layout)?;
        // That layout depends on what is stored, so the overlap is found from one that does not.
        let own = self.overlap().and_then(|overlap| overlap.layout().unsqueezed(self.shape()));
        let repeats = layout.element_count() > self.len();
        let own = own.or_else(|| repeats.then(|| Layout::dense(self.shape())));
        let overlap = own.and_then(|own| Overlap::of(&select(own).ok()?));
        Ok(base.elements_at(layout)?.with_overlap(overlap))
    }

    /// The elements at `layout` in this node's own row-major order.
    pub fn region(&self, layout: Layout) -> Result<Self> {
        let overlap = Overlap::of(&layout);
        Ok(self.elements_at(layout)?.with_overlap(overlap))
    }

    fn elements_at(&self, mut layout: Layout) -> Result<Self> {
        assert!(layout.fits(self.len()), "a region lies outside its array");
        if let Some(forwarded) = self.forwarded(&layout) {
            return forwarded;
        }
        if let Kind::View(own) = self.kind()
            && own.is_contiguous()
            && let Some(base) = self.operands().pop()
        {
            layout.offset += own.offset;
            return base.with_layout(layout);
        }
        self.with_layout(layout)
    }

    /// The same elements, in row-major order, in another shape.
    pub fn reshape(&self, shape: &[usize]) -> Result<Self> {
        if element_count(shape)? != self.len() {
            fail!(Shape, "shape {:?} cannot be reshaped to {shape:?}", self.shape());
        }
        let (base, layout) = self.as_view();
        let reshaped = match layout.reshape(shape) {
            Some(layout) => base.with_layout(layout)?,
            None => self.with_layout(Layout::dense(shape))?,
        };
        Ok(reshaped.with_overlap(self.overlap()))
    }

    fn with_layout(&self, layout: Layout) -> Result<Self> {
        if let Kind::Constant(value) = self.kind()
            && self.is_pending()
        {
            return Self::constant(self.context(), *value, &layout.shape);
        }
        if layout.shape[..] == *self.shape() && layout.is_contiguous() {
            return Ok(self.clone());
        }
        if let Some(column) = self.sorted_column(&layout)? {
            return Ok(column);
        }
        let shape = layout.shape.clone();
        Self::pending(Kind::View(layout.into()), self.dtype(), shape, smallvec![self.clone()])
    }

    /// Extends `axis` by `widths` before and after. `fill` matters only to a constant edge.
    pub fn pad(
        &self,
        axis: usize,
        widths: (usize, usize),
        edge: Edge,
        fill: Literal,
    ) -> Result<Self> {
        let shape = shapes::padded(self.shape(), axis, widths, edge)?;
        check_type(fill.dtype(), self.dtype(), "the value beyond the ends")?;
        if widths == (0, 0) {
            return Ok(self.clone());
        }
        let (split, before) = (Split::around(self.shape(), axis), widths.0);
        if self.is_empty() {
            return Self::constant(self.context(), fill, &shape);
        }
        let mut operands: Operands = smallvec![self.clone()];
        operands.extend((edge == Edge::Constant).then(|| self.scalar(fill)));
        Self::pending(Kind::Pad { split, before, edge }, self.dtype(), shape, operands)
    }

    /// Shifts the elements circularly by `shift` along `axis`.
    pub fn roll(&self, axis: usize, shift: isize) -> Result<Self> {
        check_axis(self.shape(), axis)?;
        let len = self.shape()[axis];
        let before = shift.rem_euclid(len.max(1) as isize) as usize;
        if before == 0 {
            return Ok(self.clone());
        }
        // A wrapped pad, cut to the length that it had.
        let kind = Kind::Pad { split: Split::around(self.shape(), axis), before, edge: Edge::Wrap };
        Self::pending(kind, self.dtype(), self.shape().into(), smallvec![self.clone()])
    }

    /// Joins `parts`, of one type, end to end along `axis`.
    pub fn concatenate(axis: usize, parts: &[Self]) -> Result<Self> {
        let Some(first) = parts.first() else { fail!(Shape, "there are no arrays to join") };
        check_axis(first.shape(), axis)?;
        let mut shape = Shape::from_slice(first.shape());
        shape[axis] = 0;
        for part in parts {
            check_type(part.dtype(), first.dtype(), "a part to be joined")?;
            first.check_device(part)?;
            let (left, right) = (first.shape(), part.shape());
            if left.len() != right.len()
                || (0..left.len()).any(|k| k != axis && left[k] != right[k])
            {
                fail!(Shape, "shapes {left:?} and {right:?} cannot be joined along axis {axis}");
            }
            shape[axis] = shape[axis].saturating_add(right[axis]);
        }
        let parts: Operands = parts.iter().filter(|part| !part.is_empty()).cloned().collect();
        if parts.len() == 1 {
            return Ok(parts[0].clone());
        }
        if (2..=MAX_FUSED_PARTS).contains(&parts.len()) {
            return Self::pending(Kind::Concatenate { axis }, first.dtype(), shape, parts);
        }
        let mut joined = Self::constant(first.context(), Literal::zero(first.dtype()), &shape)?;
        let mut start = 0;
        for part in parts {
            let end = start + part.shape()[axis];
            joined.write(|layout| layout.slice(axis, start, end, 1), part)?;
            start = end;
        }
        Ok(joined)
    }
}
