//! Which elements of a node are copies of one another, as those of overlapping frames are.
//!
//! This follows from the operations that built the node, and never from what has been stored. So an
//! algorithm that is chosen by it gives the same bits whatever was evaluated first.

use std::sync::Arc;

use super::Node;
use crate::layout::Layout;

/// A layout of a node's elements, in their row-major order, over an imagined signal. Elements with
/// the same offset are equal. It has no axis of one element.
#[derive(Clone, PartialEq)]
pub(crate) struct Overlap(Arc<Layout>);

impl Overlap {
    /// That of a view, if it has frames that overlap.
    pub(crate) fn of(layout: &Layout) -> Option<Self> {
        let axes = || 0..layout.shape.len();
        let overlaps = axes().any(|a| axes().any(|b| layout.hop(a, b).is_some()));
        overlaps.then(|| Self(Arc::new(Layout { offset: 0, ..layout.squeezed() })))
    }

    /// That of an elementwise operation on `operands`.
    #[inline]
    pub(crate) fn shared_by(operands: &[Node]) -> Option<Self> {
        let overlap = operands.iter().find_map(Node::overlap)?;
        let agrees = |node: &Node| node.len() == 1 || node.overlap().as_ref() == Some(&overlap);
        operands.iter().all(agrees).then_some(overlap)
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.0
    }
}

impl Layout {
    /// The hop, if axis `starts` counts overlapping frames whose elements lie along axis `within`.
    pub(crate) fn hop(&self, starts: usize, within: usize) -> Option<usize> {
        let (long, short) = (self.strides[starts], self.strides[within]);
        let reach = short.unsigned_abs().saturating_mul(self.shape[within]);
        let overlaps = starts != within
            && self.shape[starts] > 1
            && (short.unsigned_abs()..reach).contains(&long.unsigned_abs())
            && (long < 0) == (short < 0)
            && long % short == 0;
        overlaps.then(|| (long / short) as usize)
    }

    /// Without the axes of one element.
    pub(crate) fn squeezed(&self) -> Self {
        let axes = self.shape.iter().copied().zip(self.strides.iter().copied());
        let (shape, strides) = axes.filter(|&(len, _)| len != 1).unzip();
        Self { shape, strides, offset: self.offset }
    }

    /// With the axes of `shape`, if that differs only by axes of one element.
    pub(crate) fn unsqueezed(&self, shape: &[usize]) -> Option<Self> {
        let own = self.squeezed();
        let mut strides = own.strides.iter().copied();
        let stride = |&len: &usize| if len == 1 { 0 } else { strides.next().unwrap_or(0) };
        let strides = shape.iter().map(stride).collect();
        let fits = shape.iter().filter(|&&len| len != 1).eq(&own.shape);
        fits.then(|| Self { shape: shape.into(), strides, offset: self.offset })
    }
}
