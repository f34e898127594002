//! Draws the operations that have kernels of their own.

use vsip_core::DType;
use vsip_core::Literal;
use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::operations::{Border, Method, Mode, Reduction};
use vsip_core::primitive::Transform;

use super::{EDGES, Generator, MAX_ELEMENTS};
use crate::conformance::graph::{Design, Id, Operation, Order, Statement};
use crate::conformance::reference::reduced_type;
use crate::conformance::strategy::Filling;

fn is_sample(dtype: DType) -> bool {
    matches!(dtype.real(), DType::F32 | DType::F64)
}

impl Generator {
    /// Any but a reduction, and often views of its result, which its kernel may store directly.
    pub(super) fn primitive(&mut self, of: Id) -> Id {
        let mut last = match self.random.u32(..100) {
            0..4 => self.long_filter(),
            4..35 => self.filter(of),
            35..55 => self.fourier(of),
            55..72 => self.convolve(of),
            _ => self.order(of),
        };
        while self.chance(45)
            && (1..=MAX_ELEMENTS).contains(&self.statements[last].shape.iter().product())
        {
            last = match self.random.u32(..100) {
                0..35 if !self.statements[last].shape.is_empty() => self.rearrange(last),
                35..55 => self.apply(Op::Mul, last),
                _ => self.view(last),
            };
        }
        last
    }

    pub(super) fn reduce(&mut self, of: Id) -> Id {
        let axis = self.chance(70).then(|| self.random.usize(..self.statements[of].shape.len()));
        self.reduce_along(of, axis)
    }

    pub(super) fn reduce_along(&mut self, of: Id, axis: Option<usize>) -> Id {
        use Reduction::*;
        let mut shape = self.statements[of].shape.clone();
        let len: usize = match axis {
            Some(axis) => shape.remove(axis),
            None => shape.drain(..).product(),
        };
        let total = [Sum, Sum, Sum, Product, Mean, Variance(0), Variance(1), Any, All, Count];
        let extreme = self.one_of(&[Min, Max, ArgMin, ArgMax]);
        let reduction = if len > 0 && self.chance(30) { extreme } else { self.one_of(&total) };
        let of = self.convert_until(of, |dtype| match reduction {
            Sum | Product => dtype != DType::Bool,
            Mean | Variance(_) => dtype.real().is_float(),
            Min | Max | ArgMin | ArgMax => dtype.is_integer() || dtype.is_float(),
            Any | All | Count => dtype == DType::Bool,
        });
        let dtype = reduced_type(reduction, self.statements[of].dtype);
        self.add(Operation::Reduce { of, reduction, axis }, dtype, &shape)
    }

    /// Taps of the precision of `samples`.
    fn taps(&mut self, samples: Id, shape: &[usize]) -> Id {
        let real = self.statements[samples].dtype.real();
        let dtype = self.one_of(&[real, real, real.complex()]);
        self.source(dtype, shape)
    }

    fn filtered_type(&self, samples: Id, taps: Id) -> DType {
        let dtype = self.statements[samples].dtype;
        if dtype.is_complex() { dtype } else { self.statements[taps].dtype }
    }

    fn design(&mut self, samples: Id) -> Design {
        if self.chance(30) {
            return Design::Iir(
                (0..self.one_of(&[1, 1, 2, 3, 9])).map(|_| self.section()).collect(),
            );
        }
        let (longest, method) = (self.one_of(&[4, 20, 20, 150]), self.method(20));
        let count = self.random.usize(1..=longest);
        let up = if method == Method::OverlapSave { 1 } else { self.one_of(&[1, 1, 1, 2, 3, 7]) };
        let down = self.one_of(&[1, 1, 1, 2, 3, 10, 100]);
        Design::Fir { taps: self.taps(samples, &[count]), up, down, method }
    }

    /// The default, or so often plain overlap-save.
    fn method(&mut self, percent: u32) -> Method {
        if self.chance(percent) { Method::OverlapSave } else { Method::Fastest }
    }

    /// A filter that is long enough for transforms, on a signal that they alone would spoil.
    fn long_filter(&mut self) -> Id {
        let dtype = self.one_of(&[DType::F32, DType::F32, DType::F64, DType::C32, DType::C64]);
        let (channels, count) = (self.one_of(&[1, 1, 2]), self.random.usize(129..400));
        let len = self.random.usize(1..=MAX_ELEMENTS / channels);
        let bursts = Operation::Data(Filling::Bursts(self.random.u64(..1_000_000)));
        let of = self.add(bursts, dtype, &[channels, len]);
        let (taps, method) = (
            self.taps(of, &[count]),
            self.one_of(&[Method::Fastest, Method::Guarded, Method::Guarded]),
        );
        let (down, result) = (self.one_of(&[1, 1, 3]), self.filtered_type(of, taps));
        if self.chance(30) {
            let borders =
                vec![Border { mode: Mode::Same, edge: Edge::Constant, fill: Literal::zero(dtype) }];
            return self.add(
                Operation::Convolve { of, taps, borders, method },
                result,
                &[channels, len],
            );
        }
        let design = Design::Fir { taps, up: 1, down, method };
        self.add(
            Operation::Filter { design, blocks: vec![of], after: None },
            result,
            &[channels, len.div_ceil(down)],
        )
    }

    /// With a gain of about 1, and poles within a radius of 0.7.
    pub(super) fn section(&mut self) -> [f64; 6] {
        let [b0, b1, b2, p, q] = [(); 5].map(|()| 1.4 * self.random.f64() - 0.7);
        let (a1, a2) = if self.chance(50) { (-p - q, p * q) } else { (2.0 * p * q, p * p) };
        let a0 = self.one_of(&[1.0, 1.0, -3.0]);
        [b0, b1, b2, 1.0, a1, a2].map(|coefficient| coefficient * a0)
    }

    /// Starts a filter on `of`, or feeds an earlier filter another block.
    fn filter(&mut self, of: Id) -> Id {
        let running =
            self.earlier(|statement| matches!(statement.operation, Operation::Filter { .. }));
        let running = running
            .filter(|_| self.chance(60))
            .map(|id| (id, self.statements[id].operation.clone()));
        let (design, blocks, after) = match running {
            Some((id, Operation::Filter { design, mut blocks, .. })) => {
                let Statement { dtype, mut shape, .. } = self.statements[blocks[0]].clone();
                let last = shape.len() - 1;
                shape[last] = if self.chance(50) { shape[last] } else { self.random.usize(..12) };
                let block = self.partner(dtype, &shape);
                blocks.push(self.add(Operation::Broadcast(block), dtype, &shape));
                (design, blocks, Some(id))
            }
            _ => {
                let block = self.convert_until(of, is_sample);
                (self.design(block), vec![block], None)
            }
        };
        let block = blocks[blocks.len() - 1];
        let Statement { mut dtype, mut shape, .. } = self.statements[block].clone();
        if let Design::Fir { taps, up, down, .. } = design {
            let last = shape.len() - 1;
            let total: usize = blocks.iter().map(|&block| self.statements[block].shape[last]).sum();
            shape[last] = (total * up).div_ceil(down) - ((total - shape[last]) * up).div_ceil(down);
            dtype = self.filtered_type(block, taps);
        }
        self.add(Operation::Filter { design, blocks, after }, dtype, &shape)
    }

    fn convolve(&mut self, of: Id) -> Id {
        let of = self.convert_until(of, is_sample);
        let Statement { dtype, mut shape, .. } = self.statements[of].clone();
        let first_axis = shape.len() - if shape.len() > 1 && self.chance(70) { 2 } else { 1 };
        if shape[first_axis..].contains(&0) {
            return of;
        }
        let (is_line, mut borders, mut tap_shape) =
            (first_axis + 1 == shape.len(), Vec::new(), Vec::new());
        for len in &mut shape[first_axis..] {
            let (mode, longest) =
                (self.one_of(&[Mode::Full, Mode::Same, Mode::Valid]), if is_line { 40 } else { 7 });
            let count = self
                .random
                .usize(1..=if mode == Mode::Valid { longest.min(*len) } else { longest });
            *len = match mode {
                Mode::Full => *len + count - 1,
                Mode::Same => *len,
                Mode::Valid => *len + 1 - count,
            };
            let fill = if self.chance(60) { Literal::zero(dtype) } else { self.literal(dtype) };
            borders.push(Border { mode, edge: self.one_of(&EDGES), fill });
            tap_shape.push(count);
        }
        let (taps, method) = (self.taps(of, &tap_shape), self.method(if is_line { 30 } else { 0 }));
        self.add(
            Operation::Convolve { of, taps, borders, method },
            self.filtered_type(of, taps),
            &shape,
        )
    }

    /// A transform, and often an operation and a second transform along the same axis.
    fn fourier(&mut self, mut of: Id) -> Id {
        use Transform::*;
        let shape = &self.statements[of].shape;
        let axis = self.random.usize(..shape.len());
        let (own, lanes) = (shape[axis], shape.iter().product::<usize>() / shape[axis].max(1));
        let other =
            self.one_of(&[1, 2, 7, 12, 16, 17, 30, 64, 100]).min(2 * MAX_ELEMENTS / lanes.max(1));
        let len = if (1..130).contains(&own) && self.chance(60) { own } else { other.max(1) };
        for is_second in [false, true] {
            if is_second && self.chance(50) {
                break;
            } else if is_second {
                let op = self.one_of(&[Op::Mul, Op::Add, Op::Conj, Op::NormSqr]);
                of = self.apply(op, of);
            }
            let transform = self.one_of(&[Forward, Inverse, RealForward, RealInverse]);
            of = self.convert_until(of, |dtype| {
                is_sample(dtype) && !(transform == RealForward && dtype.is_complex())
            });
            let Statement { dtype, mut shape, .. } = self.statements[of].clone();
            shape[axis] = transform.output_len(len);
            of = self.add(
                Operation::Fft { of, transform, axis, len },
                transform.output_type(dtype),
                &shape,
            );
        }
        of
    }

    fn order(&mut self, of: Id) -> Id {
        use Order::*;
        let mut shape = self.statements[of].shape.clone();
        let (axis, len) = (self.random.usize(..shape.len()), shape.iter().product::<usize>());
        if self.chance(12) {
            let mask = self.convert(of, DType::Bool);
            return self.add(Operation::Positions(mask), DType::U64, &[len]);
        }
        let lanes: usize =
            shape.iter().enumerate().map(|(k, &n)| if k == axis { 1 } else { n.max(1) }).product();
        let bins = self.one_of(&[1, 7, 32, 256, 3000]).min((4 * MAX_ELEMENTS).div_ceil(lanes));
        let middle = if shape[axis] > 0 { Median } else { Sorted };
        let what = self.one_of(&[
            RunningSums,
            RunningSums,
            Counts { bins },
            Counts { bins },
            Sorted,
            SortingPlaces,
            middle,
        ]);
        let of = self.convert_until(of, |dtype| match what {
            RunningSums => dtype != DType::Bool,
            Counts { .. } => dtype.is_integer(),
            Sorted | SortingPlaces | Median => dtype.is_integer() || dtype.is_float(),
        });
        match what {
            Counts { bins } => shape[axis] = bins,
            Median => _ = shape.remove(axis),
            _ => {}
        }
        let dtype = match what {
            Counts { .. } | SortingPlaces => DType::U64,
            RunningSums => self.statements[of].dtype.summed(),
            Sorted | Median => self.statements[of].dtype,
        };
        self.add(Operation::Order { of, axis, what }, dtype, &shape)
    }
}
