//! Draws chains of work on each row or small matrix, which may all run in one kernel.

use vsip_core::op::Op;
use vsip_core::operations::Reduction;
use vsip_core::primitive::Transform::{Forward, Inverse, RealForward, RealInverse};

use super::{Generator, MAX_ELEMENTS};
use crate::conformance::graph::{Id, Operation, Statement};
use crate::conformance::reference::reduced_type;
use vsip_core::DType;

impl Generator {
    /// It often ends by reducing each row, or all the rows into one.
    pub(super) fn chain(&mut self) -> Id {
        let columns = self.one_of(&[3, 8, 20, 33, 64, 70, 128]);
        let middle = self.one_of(&[1, 1, 4, 6]);
        let rows = self.random.usize(2..=MAX_ELEMENTS / (middle * columns));
        let dtype = self.one_of(&[DType::F32, DType::F32, DType::C32, DType::F64]);
        let mut last = self.source(dtype, &[rows, middle, columns]);
        for _ in 0..self.random.usize(1..5) {
            let axis = self.one_of(&[1, 2, 2, 2]);
            last = match self.random.u32(..100) {
                0..35 => self.transform_lines(last, axis),
                35..50 => {
                    let Statement { dtype, shape, .. } = self.statements[last].clone();
                    let other = self.source(dtype, &shape);
                    let seed = self.random.get_seed();
                    let own = self.transform_lines(last, axis);
                    self.random.seed(seed);
                    let other = self.transform_lines(other, axis);
                    self.combine(own, other)
                }
                50..75 => {
                    let mut shape = self.statements[last].shape.clone();
                    shape[axis] = 1;
                    let folded = self.fold_lines(last, axis);
                    let folded = self.convert(folded, self.statements[last].dtype);
                    let dtype = self.statements[folded].dtype;
                    let folded = self.add(Operation::Reshape(folded), dtype, &shape);
                    self.combine(last, folded)
                }
                _ => {
                    let Statement { dtype, shape, .. } = self.statements[last].clone();
                    let roll = Operation::Roll { of: last, axis, shift: self.random.isize(-9..9) };
                    let rolled = self.add(roll, dtype, &shape);
                    self.combine(last, rolled)
                }
            };
            self.statements[last].observed |= self.chance(10);
        }
        match self.one_of(&[None, Some(0), Some(0), Some(1), Some(2)]) {
            Some(axis) => self.fold_lines(last, axis),
            None => last,
        }
    }

    fn transform_lines(&mut self, of: Id, axis: usize) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let real = if dtype.is_complex() { RealInverse } else { RealForward };
        let transform = self.one_of(&[Forward, Inverse, real, real]);
        let len = if transform == RealInverse { (2 * shape[axis]).max(3) - 2 } else { shape[axis] };
        shape[axis] = transform.output_len(len);
        self.add(Operation::Fft { of, transform, axis, len }, transform.output_type(dtype), &shape)
    }

    fn fold_lines(&mut self, mut of: Id, axis: usize) -> Id {
        use Reduction::*;
        let reduction = self.one_of(&[Sum, Mean, Variance(0), Product, Max, ArgMin]);
        if matches!(reduction, Max | ArgMin) {
            of = self.convert(of, self.statements[of].dtype.real());
        }
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        shape.remove(axis);
        let operation = Operation::Reduce { of, reduction, axis: Some(axis) };
        self.add(operation, reduced_type(reduction, dtype), &shape)
    }

    /// `other` has the type of `own`, and broadcasts to it.
    fn combine(&mut self, own: Id, other: Id) -> Id {
        let Statement { dtype, shape, .. } = self.statements[own].clone();
        let op = self.one_of(&[Op::Add, Op::Sub, Op::Mul]);
        self.add(Operation::Apply(op, vec![own, other]), dtype, &shape)
    }
}
