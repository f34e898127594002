//! Draws chains of work on each row or small matrix, which may all run in one kernel.

use vsip_core::op::Op;
use vsip_core::operations::{Border, Method, Mode, Reduction};
use vsip_core::primitive::Transform::{Forward, Inverse, RealForward, RealInverse};

use super::{EDGES, Generator, MAX_ELEMENTS};
use crate::conformance::graph::{Design, Id, Operation, Order, Range, Statement};
use crate::conformance::reference::reduced_type;
use crate::conformance::strategy::Filling;

use vsip_core::{DType, Literal};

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
            last = match self.random.u32(..195) {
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
                75..90 => self.filter_rows(last),
                90..100 => self.select_by_sign(last),
                100..112 => self.cut_and_pad(last, axis),
                112..120 => self.shuffle(last, axis),
                120..135 => self.order_lines(last, axis),
                135..148 => self.slide_along_rows(last),
                148..157 => self.recur_along_rows(last),
                157..165 => self.convolve_matrices(last),
                165..175 => self.cut_and_join(last, axis),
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

    fn filter_rows(&mut self, of: Id) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let (count, down) = (self.random.usize(1..20), self.one_of(&[1, 1, 2, 3]));
        let taps = self.source(dtype.real(), &[count]);
        let up = if shape.iter().product::<usize>() <= MAX_ELEMENTS / 2 {
            self.one_of(&[1, 1, 2])
        } else {
            1
        };
        let design = Design::Fir { taps, up, down, method: Method::Fastest };
        shape[2] = (up * shape[2]).div_ceil(down);
        self.add(Operation::Filter { design, blocks: vec![of], after: None }, dtype, &shape)
    }

    fn recur_along_rows(&mut self, of: Id) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let design = Design::Iir((0..self.random.usize(1..4)).map(|_| self.section()).collect());
        self.add(Operation::Filter { design, blocks: vec![of], after: None }, dtype, &shape)
    }

    fn convolve_matrices(&mut self, of: Id) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let tap_shape = [(); 2].map(|()| self.random.usize(2..6));
        let (taps, fill) = (self.source(dtype.real(), &tap_shape), Literal::zero(dtype));
        let borders = vec![Border { mode: Mode::Same, edge: self.one_of(&EDGES), fill }; 2];
        self.add(Operation::Convolve { of, taps, borders, method: Method::Fastest }, dtype, &shape)
    }

    /// Running sums, a sort, or a median that is then combined with its line.
    fn order_lines(&mut self, mut of: Id, axis: usize) -> Id {
        let what =
            self.one_of(&[Order::RunningSums, Order::Sorted, Order::SortingPlaces, Order::Median]);
        if !matches!(what, Order::RunningSums) {
            of = self.convert(of, self.statements[of].dtype.real());
        }
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let operation = Operation::Order { of, axis, what };
        match what {
            Order::Median => {
                shape.remove(axis);
                let medians = self.add(operation, dtype, &shape);
                shape.insert(axis, 1);
                let medians = self.add(Operation::Reshape(medians), dtype, &shape);
                self.combine(of, medians)
            }
            Order::SortingPlaces => {
                let places = self.add(operation, DType::U64, &shape);
                self.convert(places, dtype)
            }
            _ => self.add(operation, dtype, &shape),
        }
    }

    fn slide_along_rows(&mut self, of: Id) -> Id {
        let of = self.convert(of, self.statements[of].dtype.real());
        let frames = self.overlapping_frames(of, 40);
        if self.chance(40) {
            return self.order_statistic(frames, 3);
        }
        let folded = self.fold_lines(frames, 3);
        self.convert(folded, self.statements[of].dtype)
    }

    /// Takes other data where the real part is negative.
    fn select_by_sign(&mut self, of: Id) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let (part, other) = (self.convert(of, dtype.real()), self.source(dtype, &shape[2..]));
        let (op, scalar) = (Op::Lt, Literal::zero(dtype.real()));
        let is_negative = Operation::ApplyScalar { op, of: part, scalar, scalar_first: false };
        let mask = self.add(is_negative, DType::Bool, &shape);
        self.add(Operation::Apply(Op::Select, vec![mask, other, of]), dtype, &shape)
    }

    /// Keeps a part of each line, and pads that to the old length.
    fn cut_and_pad(&mut self, of: Id, axis: usize) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let len = self.random.usize(1..=shape[axis]);
        let of = self.cut(of, axis, len);
        let before = self.random.usize(..=shape[axis] - len);
        let (widths, edge) = ((before, shape[axis] - len - before), self.one_of(&EDGES));
        self.add(
            Operation::Pad { of, axis, widths, edge, fill: Literal::zero(dtype) },
            dtype,
            &shape,
        )
    }

    /// Joins two parts of each line, which may overlap, into one of the old length.
    fn cut_and_join(&mut self, of: Id, axis: usize) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let first = self.random.usize(..=shape[axis]);
        let parts = [first, shape[axis] - first].into_iter().filter(|&len| len > 0);
        let parts = parts.map(|len| self.cut(of, axis, len)).collect();
        self.add(Operation::Concatenate { parts, axis }, dtype, &shape)
    }

    fn cut(&mut self, of: Id, axis: usize, len: usize) -> Id {
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let mut region: Vec<Range> =
            shape.iter().map(|&end| Range { start: 0, end, step: 1 }).collect();
        region[axis] = self.range_of(shape[axis], len);
        shape[axis] = len;
        self.add(Operation::Slice(of, region), dtype, &shape)
    }

    fn shuffle(&mut self, of: Id, axis: usize) -> Id {
        let Statement { dtype, shape, .. } = self.statements[of].clone();
        let filling = Filling::Places(self.random.u64(..1_000_000), shape[axis]);
        let places = self.add(Operation::Data(filling), DType::I32, &[shape[axis]]);
        let (edge, fill) = (Some(self.one_of(&EDGES)), Literal::zero(dtype));
        self.add(Operation::Gather { of, axis, places, edge, fill }, dtype, &shape)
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
