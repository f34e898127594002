//! Draws reductions and order statistics of frames that overlap, which slide over the signal.

use vsip_core::op::Op;

use super::{Generator, MAX_ELEMENTS};
use crate::conformance::graph::{Id, Operation, Order, Statement};

/// The most elements that the frames hold.
const MAX_FRAMED: usize = 8 * MAX_ELEMENTS;

impl Generator {
    /// Windows along one axis or two, and a statistic of each.
    pub(super) fn sliding(&mut self, mut of: Id) -> Id {
        let rank = self.statements[of].shape.len();
        if rank > 3 || self.statements[of].shape.contains(&0) {
            return of;
        }
        if rank > 1 && self.chance(40) {
            of = self.swap_axes(of, rank - 2, rank - 1);
        }
        let is_flat = rank == 1 || self.chance(55);
        let mut frames = self.overlapping_frames(of, if is_flat { 700 } else { 14 });
        if !is_flat {
            let turned = self.swap_axes(frames, rank - 2, rank);
            frames = self.overlapping_frames(turned, 14);
            frames = self.swap_axes(frames, rank - 2, rank);
            if self.chance(60) {
                let Statement { dtype, mut shape, .. } = self.statements[frames].clone();
                shape[rank] *= shape.remove(rank + 1);
                frames = self.add(Operation::Reshape(frames), dtype, &shape);
            }
        }
        if self.chance(25) {
            let op = self.one_of(&[Op::Abs, Op::Neg, Op::Mul]);
            frames = self.apply(op, frames);
        }
        self.statements[frames].forced = self.chance(10);
        while let Some(axis) = self.statements[frames].shape.len().checked_sub(1)
            && axis >= rank
        {
            frames = match self.chance(60) || self.statements[frames].shape[axis] == 0 {
                true => self.reduce_along(frames, Some(axis)),
                false => self.order_statistic(frames, axis),
            };
        }
        frames
    }

    fn swap_axes(&mut self, of: Id, first: usize, second: usize) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let mut order: Vec<usize> = (0..shape.len()).collect();
        order.swap(first, second);
        shape.swap(first, second);
        self.add(Operation::Permute(of, order), dtype, &shape)
    }

    pub(super) fn overlapping_frames(&mut self, of: Id, widest: usize) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let whole = shape.remove(shape.len() - 1);
        let (lines, hop) = (shape.iter().product::<usize>(), self.one_of(&[1, 1, 1, 2, 3, 5]));
        let count = |len: usize| (whole - len) / hop + 1;
        let mut len = self.random.usize(1..=whole.min(widest));
        while len > 1 && lines * count(len) * len > MAX_FRAMED {
            len /= 2;
        }
        shape.extend([count(len), len]);
        self.add(Operation::Frames { of, len, hop }, dtype, &shape)
    }

    pub(super) fn order_statistic(&mut self, of: Id, axis: usize) -> Id {
        let of = self.convert_until(of, |dtype| dtype.is_integer() || dtype.is_float());
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        if self.chance(50) {
            shape.remove(axis);
            return self.add(Operation::Order { of, axis, what: Order::Median }, dtype, &shape);
        }
        let of = self.add(Operation::Order { of, axis, what: Order::Sorted }, dtype, &shape);
        let index = self.random.usize(..shape.remove(axis));
        self.add(Operation::Index { of, axis, index }, dtype, &shape)
    }
}
