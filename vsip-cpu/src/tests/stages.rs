//! What stages do around a primitive. A filter with the one tap 1 stands for any.

use vsip_core::primitive::{Fir, Primitive};

use super::map::{SHAPES, layouts};
use super::*;

/// Runs both stages, whose buffers are the tap, `x` and the result.
fn pass_through(
    prologue: Stage,
    epilogue: Stage,
    x: &[f64],
    scalars: &[Literal],
    expected: &[f64],
) -> String {
    let (sample_type, tap_type, history, next_history) = (DType::F64, DType::F64, None, None);
    let len = prologue.element_count();
    let fir = Fir {
        signal_len: None,
        channels: 1,
        len,
        tap_count: 1,
        decimation: 1,
        phase: 0,
        sample_type,
        tap_type,
        taps: 0,
        history,
        next_history,
    };
    let kernel = Kernel::new(
        vec![Step::new(prologue, Primitive::Fir(fir))],
        epilogue,
        vec![DType::F64; 3],
        scalars.iter().map(Literal::dtype).collect(),
    );
    let listing = Cpu::new().source(&kernel);
    for machine in machines() {
        let mut y = vec![0.0; expected.len()];
        // SAFETY: the tests keep their loads within `x`, and their stores within what they expect.
        unsafe { machine.launch(&kernel, &[read(&[1.0]), read(x), written(&mut y)], scalars) };
        assert!(y == expected, "{machine:?} {scalars:?}\n{listing}");
    }
    listing
}

#[test]
fn an_primitive_is_stored_in_every_layout() {
    let mut listings = String::new();
    for shape in SHAPES.into_iter().chain([&[3, 101, 1500][..]]) {
        for target in layouts(shape) {
            let to = offsets(&target, shape);
            let (x, mut expected) = (noise(to.len(), 1), vec![0.0; to.iter().max().unwrap() + 1]);
            to.iter().zip(&x).for_each(|(&to, &x)| expected[to] = x);
            let mut epilogue = Builder::new(shape);
            let value = epilogue.push(DType::F64, Source::Primitive(0));
            epilogue.store(value, 2, &target);
            listings += &pass_through(
                Builder::reading(DType::F64, 1, x.len(), 1),
                epilogue.0,
                &x,
                &[],
                &expected,
            );
        }
    }
    assert!(listings.contains("through a panel"));
}

/// An `i32` or a `bool` of a stage, with its value at each flat index.
type Known = (Value, Vec<i32>);

/// Makes random index arithmetic.
struct Arithmetic<'a> {
    stage: Builder,
    scalars: &'a mut Vec<Literal>,
    draws: std::vec::IntoIter<f64>,
}

impl<'a> Arithmetic<'a> {
    fn new(shape: &[usize], scalars: &'a mut Vec<Literal>, seed: u64) -> Self {
        Self { stage: Builder::new(shape), scalars, draws: noise(2000, seed).into_iter() }
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.draws.next().unwrap().abs() * limit as f64) as usize
    }

    fn scalar(&mut self, literal: Literal) -> Value {
        self.scalars.push(literal);
        self.stage.push(literal.dtype(), Source::Scalar(self.scalars.len() - 1))
    }

    fn constant(&mut self, value: i32) -> Known {
        (self.scalar(Literal::new(value)), vec![value; self.stage.0.element_count()])
    }

    fn apply<const N: usize>(
        &mut self,
        op: Op,
        operands: [&Known; N],
        each: impl Fn([i32; N]) -> i32,
    ) -> Known {
        let values = (0..operands[0].1.len()).map(|k| each(operands.map(|known| known.1[k])));
        (self.stage.apply(op, &operands.map(|known| known.0)), values.collect())
    }

    fn integer(&mut self, depth: usize) -> Known {
        if depth == 0 {
            let strides = [[0, 1], [1, 0], [700, 1], [-5, -1], [0, 3]][self.below(5)][..].into();
            let access = Access { offset: -(self.below(600) as isize), strides };
            let values = offsets(&access, &self.stage.0.shape)
                .into_iter()
                .map(|offset| offset as i32)
                .collect();
            let access = self.stage.access(&access);
            return (self.stage.push(DType::I32, Source::Index(access)), values);
        }
        let (x, y, choice) = (self.integer(depth - 1), self.integer(0), self.below(6));
        let number = self.constant([0, -1, 3, 400, 1100, 1 << 21][choice]);
        let y = if self.below(2) == 0 { &y } else { &number };
        match self.below(11) {
            0 => self.apply(Op::Add, [&x, y], |[x, y]| x.wrapping_add(y)),
            1 => self.apply(Op::Sub, [y, &x], |[y, x]| y.wrapping_sub(x)),
            2 => self.apply(Op::Mul, [&x, y], |[x, y]| x.wrapping_mul(y)),
            3 => self.apply(
                Op::Div,
                [&x, &number],
                |[x, y]| if y == 0 { 0 } else { x.wrapping_div(y) },
            ),
            4 => self.apply(Op::Rem, [&x, &number], |[x, y]| x.checked_rem(y).unwrap_or(0)),
            5 => self.apply(Op::Minimum, [&x, y], |[x, y]| x.min(y)),
            6 => self.apply(Op::Maximum, [&x, y], |[x, y]| x.max(y)),
            7 => self.apply(Op::Abs, [&x], |[x]| x.wrapping_abs()),
            8 => self.apply(Op::Not, [&x], |[x]| !x),
            9 => self.apply(Op::Neg, [&x], |[x]| x.wrapping_neg()),
            _ => {
                let mask = self.condition(depth - 1);
                self.apply(Op::Select, [&mask, &x, y], |[mask, x, y]| if mask == 1 { x } else { y })
            }
        }
    }

    fn condition(&mut self, depth: usize) -> Known {
        let (x, y) = (self.integer(depth), self.integer(0));
        match self.below(if depth == 0 { 5 } else { 8 }) {
            0 => self.apply(Op::Lt, [&x, &y], |[x, y]| i32::from(x < y)),
            1 => self.apply(Op::Le, [&x, &y], |[x, y]| i32::from(x <= y)),
            2 => self.apply(Op::Eq, [&x, &y], |[x, y]| i32::from(x == y)),
            3 => self.apply(Op::Ne, [&x, &y], |[x, y]| i32::from(x != y)),
            4 => {
                let [x, y] = [x, y].map(|(value, known)| {
                    (self.stage.push(DType::U32, Source::Cast(value)), known)
                });
                self.apply(Op::Lt, [&x, &y], |[x, y]| i32::from((x as u32) < y as u32))
            }
            choice => {
                let (near, far) =
                    (self.apply(Op::Lt, [&x, &y], |[x, y]| i32::from(x < y)), self.condition(0));
                let far = self.apply(Op::Not, [&far], |[x]| 1 - x);
                if choice == 5 {
                    self.apply(Op::And, [&near, &far], |[x, y]| x & y)
                } else {
                    self.apply(Op::Or, [&near, &far], |[x, y]| x | y)
                }
            }
        }
    }

    fn position_below(&mut self, end: usize) -> Known {
        let (x, low, high) = (self.integer(2), self.constant(0), self.constant(end as i32 - 1));
        self.apply(Op::Clamp, [&x, &low, &high], |[x, low, high]| x.clamp(low, high))
    }

    /// A choice among displaced loads of `x`, their negations and a constant.
    fn choice(&mut self, x: &[f64], depth: usize) -> (Value, Vec<f64>) {
        match (depth, self.below(4)) {
            (0, 0) => (self.scalar(Literal::new(7.0_f64)), vec![7.0; self.stage.0.element_count()]),
            (_, 1) => {
                let (value, known) = self.choice(x, depth);
                (self.stage.apply(Op::Neg, &[value]), known.into_iter().map(|x| -x).collect())
            }
            (0, _) => {
                let (position, positions) = self.position_below(x.len());
                let access = self.stage.access(&Access { offset: 0, strides: [0, 0][..].into() });
                let load = Source::Load { buffer: 1, access, displacement: Some(position) };
                (
                    self.stage.push(DType::F64, load),
                    positions.into_iter().map(|at| x[at as usize]).collect(),
                )
            }
            _ => {
                let [no, yes] = [(); 2].map(|()| self.choice(x, depth - 1));
                let (mask, holds) = self.condition(1);
                let known =
                    holds.iter().enumerate().map(|(k, &holds)| [no.1[k], yes.1[k]][holds as usize]);
                (self.stage.apply(Op::Select, &[mask, yes.0, no.0]), known.collect())
            }
        }
    }
}

#[test]
fn loop_partitions_agree_with_the_arithmetic_that_they_skip() {
    for seed in 0..400 {
        let shape = [[3, 2500], [9, 700]][seed as usize % 2];
        let (len, x, mut scalars) = (shape[0] * shape[1], noise(1500, 1), Vec::new());
        let mut prologue = Arithmetic::new(&shape, &mut scalars, seed);
        let (result, values) = prologue.choice(&x, seed as usize % 3);
        prologue.stage.0.program.results.push(result);
        let prologue = prologue.stage.0;

        // Each element goes to its own position in one of two copies, or nowhere.
        let mut epilogue = Arithmetic::new(&shape, &mut scalars, !seed);
        let value = epilogue.stage.push(DType::F64, Source::Primitive(0));
        let (copy, span, condition) =
            (epilogue.position_below(2), epilogue.constant(len as i32), epilogue.condition(1));
        let by = epilogue.apply(Op::Mul, [&copy, &span], |[copy, span]| copy * span);
        epilogue.stage.store(value, 2, &dense(&shape));
        let store = &mut epilogue.stage.0.program.stores[0];
        (store.displacement, store.condition) = (Some(by.0), Some(condition.0));
        let mut expected = vec![0.0; 2 * len];
        (0..len)
            .filter(|&k| condition.1[k] == 1)
            .for_each(|k| expected[k + by.1[k] as usize] = values[k]);
        assert!(
            pass_through(prologue, epilogue.stage.0, &x, &scalars, &expected)
                .contains("loop partitions")
        );
    }
}

#[test]
fn rectangles_agree_with_the_arithmetic_that_they_skip() {
    let shapes = [[40, 130], [20, 700], [1500, 3], [700, 9], [17, 2500]];
    for (seed, shape) in (0..400).zip(shapes.into_iter().cycle()) {
        let (x, mut scalars) = (noise(1500, 1), Vec::new());
        let mut arithmetic = Arithmetic::new(&shape, &mut scalars, seed);
        let (value, expected) = arithmetic.choice(&x, 1 + seed as usize % 2);
        let mut stage = arithmetic.stage;
        stage.store(value, 0, &dense(&shape));
        let types = scalars.iter().map(Literal::dtype).collect();
        let kernel = Kernel::new(Vec::new(), stage.0, vec![DType::F64; 2], types);
        assert!(Cpu::new().source(&kernel).contains("in rectangles"));
        for machine in machines() {
            let mut y = vec![f64::NAN; expected.len()];
            // SAFETY: the loads are clamped to `x`, and the store is dense.
            unsafe { machine.launch(&kernel, &[written(&mut y), read(&x)], &scalars) };
            assert!(y == expected, "{seed} {machine:?}");
        }
    }
}
