//! Steps that view, rearrange or write an array.

use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::{DType, Literal};

use super::{EDGES, Generator};
use crate::conformance::graph::{Id, Operation, Range, Statement};
use crate::conformance::strategy::Filling;

impl Generator {
    /// `len` evenly spaced places out of `whole`.
    pub(super) fn range_of(&mut self, whole: usize, len: usize) -> Range {
        let widest = if len > 1 { ((whole - 1) / (len - 1)).min(3) } else { 1 };
        let step = if self.chance(60) { 1 } else { self.random.usize(1..=widest) };
        let span = if len == 0 { 0 } else { (len - 1) * step + 1 };
        let start = self.random.usize(..=whole - span);
        Range { start, end: start + span, step: step as isize * self.one_of(&[1, 1, 1, -1]) }
    }

    /// A part of `shape`, and that part's shape.
    pub(super) fn region(&mut self, shape: &[usize]) -> (Vec<Range>, Vec<usize>) {
        let part = |&whole: &usize| {
            let len = match self.random.u32(..100) {
                0..35 => whole,
                35..55 => whole - self.random.usize(..=(whole / 2).min(7)),
                55..98 => self.random.usize(whole.min(1)..=whole),
                _ => 0,
            };
            (self.range_of(whole, len), len)
        };
        shape.iter().map(part).unzip()
    }

    pub(super) fn view(&mut self, of: Id) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let (len, axis) =
            (shape.iter().product::<usize>(), self.random.usize(..shape.len().max(1)));
        let operation = match self.random.u32(..100) {
            0..25 if shape.len() > 1 => {
                let mut order: Vec<usize> = (0..shape.len()).collect();
                order.rotate_left(1);
                self.random.shuffle(&mut order[1..]);
                shape = order.iter().map(|&axis| shape[axis]).collect();
                Operation::Permute(of, order)
            }
            25..32 if shape.len() > 1 && len > 0 => {
                Operation::Index { of, axis, index: self.random.usize(..shape.remove(axis)) }
            }
            32..37 if shape.len() > 1 => {
                shape = shape.iter().min().copied().into_iter().collect();
                Operation::Diagonal(of)
            }
            37..47 if (1..4).contains(&shape.len()) => {
                let whole = shape.remove(shape.len() - 1);
                let (len, hop) =
                    (self.random.usize(1..=(whole + 1).min(40)), self.random.usize(1..12));
                shape.extend([(0..).take_while(|frame| frame * hop + len <= whole).count(), len]);
                Operation::Frames { of, len, hop }
            }
            47..57 if shape.len() < 4 => {
                shape.insert(0, 1);
                shape
                    .iter_mut()
                    .filter(|len| **len == 1)
                    .for_each(|len| *len = self.random.usize(1..6));
                Operation::Broadcast(of)
            }
            57..75 if len > 0 => {
                let mut rest = len;
                shape.clear();
                for _ in 0..self.random.usize(..3) {
                    let divisors: Vec<usize> =
                        (1..=rest).filter(|&d| rest.is_multiple_of(d)).collect();
                    shape.push(self.one_of(&divisors));
                    rest /= shape[shape.len() - 1];
                }
                shape.push(rest);
                Operation::Reshape(of)
            }
            _ => {
                let ranges;
                (ranges, shape) = self.region(&shape);
                Operation::Slice(of, ranges)
            }
        };
        self.add(operation, dtype, &shape)
    }

    /// Indices along `axis` of `shape`, the rule for those out of range if there may be any, and the shape that
    /// gathering there gives.
    fn places(&mut self, shape: &[usize], axis: usize) -> (Id, Option<Edge>, Vec<usize>) {
        let dtype =
            self.one_of(&[DType::I8, DType::U16, DType::I32, DType::U32, DType::I64, DType::U64]);
        let count = self.random.usize(1..=(2 * shape[axis]).max(2));
        let own = self.one_of(&[&[][..], &[count], &[count], &[2, count / 2]]).to_vec();
        let filling = Filling::Places(self.random.u64(..1_000_000), shape[axis]);
        let mut places = self.add(Operation::Data(filling), dtype, &own);
        if self.chance(30) {
            places = self.apply(Op::Add, places);
        }
        let len = shape[axis];
        let edge = match len {
            0 => Some(Edge::Constant),
            _ => self.chance(60).then(|| self.one_of(&EDGES)),
        };
        if edge.is_none() {
            let (of, scalar) = (self.convert(places, DType::I64), Literal::new(len as i64));
            let wrapped =
                Operation::ApplyScalar { op: Op::RemEuclid, of, scalar, scalar_first: false };
            let shape = self.statements[of].shape.clone();
            places = self.add(wrapped, DType::I64, &shape);
        }
        (places, edge, [&shape[..axis], &own, &shape[axis + 1..]].concat())
    }

    pub(super) fn rearrange(&mut self, of: Id) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let axis = self.random.usize(..shape.len());
        let operation = match self.random.u32(..100) {
            0..35 => {
                let edge = self.one_of(&EDGES);
                let edge = if shape[axis] == 0 { Edge::Constant } else { edge };
                let widest = (3 * shape[axis] + 2).min(12);
                let widths = (self.random.usize(..widest), self.random.usize(..widest));
                shape[axis] += widths.0 + widths.1;
                Operation::Pad { of, axis, widths, edge, fill: self.literal(dtype) }
            }
            35..50 => Operation::Roll { of, axis, shift: self.random.i16(-40..40).into() },
            50..75 => {
                let (mut parts, mut total) = (vec![of], shape[axis]);
                for _ in 0..self.one_of(&[1, 1, 1, 2, 3, 9]) {
                    shape[axis] =
                        self.random.usize(..=self.statements[of].shape[axis].clamp(3, 40));
                    let part = self.partner(dtype, &shape);
                    parts.push(self.add(Operation::Broadcast(part), dtype, &shape));
                    total += shape[axis];
                }
                self.random.shuffle(&mut parts);
                shape[axis] = total;
                Operation::Concatenate { parts, axis }
            }
            _ => {
                let (places, edge);
                (places, edge, shape) = self.places(&shape, axis);
                Operation::Gather { of, axis, places, edge, fill: self.literal(dtype) }
            }
        };
        self.add(operation, dtype, &shape)
    }

    pub(super) fn write(&mut self, base: Id) -> Id {
        let Statement { dtype, shape, .. } = self.statements[base].clone();
        let operation = if self.chance(65) {
            let (region, part) = self.region(&shape);
            Operation::Write { base, region, value: self.partner(dtype, &part) }
        } else {
            let axis = self.random.usize(..shape.len());
            let (places, edge, part) = self.places(&shape, axis);
            Operation::Scatter { base, axis, places, edge, value: self.partner(dtype, &part) }
        };
        self.add(operation, dtype, &shape)
    }
}
