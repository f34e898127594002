//! Gives each rank a range of one axis, which may reach into its neighbours' parts and beyond the ends.

use std::ops::Range;

use vsip::{Array, Axis, Dimension, Element, Pad, Result, try_concatenate};

use super::{Distributed, Local};
use crate::index_set::IndexSet;
use crate::layout::Layout;

impl<T: Element, D: Dimension> Distributed<T, D> {
    /// The layout of a result in which `axis` has `len` indices, in blocks.
    pub(super) fn blocks_of(&self, axis: usize, len: usize) -> Layout {
        self.layout.with_len(axis, len).with_map(self.map().dealt(axis, None))
    }

    /// The indices of `axis` that `reach` gives for this rank's block of `outputs`, with `beyond` outside the
    /// array. A rank with no outputs gets none.
    pub(super) fn window(
        &self,
        axis: usize,
        outputs: &Layout,
        beyond: Pad<T>,
        reach: impl Fn(Range<isize>) -> Range<isize>,
    ) -> Result<Local<T>> {
        let wanted = |rank: usize| match outputs.share(rank)[axis].span() {
            block if block.is_empty() => 0..0,
            block => reach(block.start as isize..block.end as isize),
        };
        let blocks = self.try_redistribute(&outputs.map)?;
        let (len, own) = (self.shape()[axis] as isize, wanted(self.world().rank()));
        let (mut own, mut sources) =
            (own, blocks.range(axis, |rank| source(wanted(rank), len, beyond).1)?);
        let (shift, held) = source(own.clone(), len, beyond);
        own = own.start - shift..own.end - shift;
        if beyond == Pad::Wrap {
            // A window that wraps round once takes its rest from the start.
            let rest = |rank: usize| {
                let (wanted, (shift, held)) = (wanted(rank), source(wanted(rank), len, beyond));
                0..if held.len() < len as usize { wanted.end - shift - held.end } else { 0 }
            };
            sources = join(axis, [sources, blocks.range(axis, rest)?])?;
        }
        if own.is_empty() {
            return Ok(sources);
        }
        let (before, after) =
            (held.start - own.start, own.end - held.start - sources.shape()[axis] as isize);
        let padded = match (before.max(0) as usize, after.max(0) as usize) {
            (0, 0) => sources,
            widths => sources.try_pad(Axis(axis), widths, beyond)?,
        };
        let start = (-before).max(0);
        padded.try_slice_axis(Axis(axis), start..start + own.len() as isize)
    }

    /// For each rank, indices within `axis`, which is in blocks. A rank's own elements stay lazy, between those that
    /// it is sent.
    pub(super) fn range(
        &self,
        axis: usize,
        wanted: impl Fn(usize) -> Range<isize>,
    ) -> Result<Local<T>> {
        let piece = |bounds: fn(Range<usize>) -> Range<usize>| {
            let need = |rank: usize| {
                let (mut share, wanted) = (self.layout.share(rank), wanted(rank));
                let (bounds, start, end) =
                    (bounds(share[axis].span()), wanted.start as usize, wanted.end as usize);
                share[axis] = IndexSet::range(start.max(bounds.start)..end.min(bounds.end));
                share
            };
            self.order(need, || format!("exchanging halos along axis {axis}"))
        };
        // Both halos are computed before either is sent, or the ranks at the ends would take turns to work.
        let [before, own, after] =
            [piece(|own| 0..own.start), piece(|own| own), piece(|own| own.end..usize::MAX)];
        join(axis, [before()?, own()?, after()?])
    }
}

/// The whole lengths by which a wrapping window is moved back, and the indices from which it is then made.
fn source<T: Element>(wanted: Range<isize>, len: isize, beyond: Pad<T>) -> (isize, Range<isize>) {
    let Range { start, end } = wanted;
    let within = |range: Range<isize>| range.start.clamp(0, len)..range.end.clamp(0, len);
    match beyond {
        _ if start == end => (0, 0..0),
        Pad::Constant(_) => (0, within(start..end)),
        Pad::Wrap if end - start >= len => (0, 0..len),
        Pad::Wrap => {
            let shift = start.div_euclid(len) * len;
            (shift, within(start - shift..end - shift))
        }
        // The others repeat what lies as far inside an end as they reach beyond it.
        _ => (0, within(start.min(2 * len - end - 1)..end.max(1 - start))),
    }
}

fn join<T: Element, const N: usize>(axis: usize, pieces: [Local<T>; N]) -> Result<Local<T>> {
    let filled: Vec<&Array<_, _>> = pieces.iter().filter(|piece| piece.shape()[axis] > 0).collect();
    match filled[..] {
        [] => Ok(pieces[0].clone()),
        [only] => Ok(only.clone()),
        _ => try_concatenate(Axis(axis), &filled),
    }
}
