//! Makes valid graphs from arbitrary choices, so that proptest can shrink one by leaving choices out.

mod chains;
mod primitives;
mod sweep;
mod views;
mod windows;

use vsip_core::layout::Edge;
use vsip_core::op::{Op, Role};
use vsip_core::{DType, Literal};

use super::graph::{Graph, Id, Operation, Statement};
use super::strategy::Filling;

/// Arrays stay about this small, since the reference is slow.
const MAX_ELEMENTS: usize = 6000;

const EDGES: [Edge; 5] = [Edge::Constant, Edge::Nearest, Edge::Wrap, Edge::Mirror, Edge::Symmetric];

/// One step of a graph, which may add several statements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub(super) seed: u64,
    pub(super) forced: bool,
    pub(super) observed: bool,
}

#[derive(Default)]
struct Generator {
    statements: Vec<Statement>,
    random: fastrand::Rng,
    /// Whether it keeps to what the step of a recurrence may do.
    is_step: bool,
}

pub(super) fn generate(choices: &[Choice], together: bool, is_step: bool) -> Graph {
    let mut generator = Generator { is_step, ..Generator::default() };
    for (step, choice) in (1..).zip(choices) {
        generator.random.seed(choice.seed);
        let id = generator.step();
        let statement = &mut generator.statements[id];
        statement.forced |= choice.forced;
        statement.observed |= choice.observed || step == choices.len();
    }
    Graph { statements: generator.statements, together }
}

impl Generator {
    fn add(&mut self, operation: Operation, dtype: DType, shape: &[usize]) -> Id {
        let shape = shape.to_vec();
        self.statements.push(Statement { operation, dtype, shape, forced: false, observed: false });
        self.statements.len() - 1
    }

    fn one_of<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())]
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn step(&mut self) -> Id {
        let of = match self
            .earlier(|statement| statement.shape.iter().product::<usize>() <= MAX_ELEMENTS)
        {
            Some(of) if !self.chance(6) => of,
            _ => {
                let (dtype, shape) = (self.dtype(), self.shape());
                self.source(dtype, &shape)
            }
        };
        let has_axes = !self.statements[of].shape.is_empty();
        match self.random.u32(..100) {
            0..18 => self.view(of),
            18..28 if has_axes => self.rearrange(of),
            28..38 if has_axes => self.reduce(of),
            38..46 if has_axes => self.write(of),
            46..63 if has_axes && !self.is_step => self.primitive(of),
            63..69 if has_axes && !self.is_step => self.sliding(of),
            69..72 => {
                let dtype = self.dtype();
                self.convert(of, dtype)
            }
            72..76 if !self.is_step => self.chain(),
            76..83 => {
                let op = self.one_of(&[Op::Add, Op::Sub, Op::Mul, Op::Select]);
                self.apply(op, of)
            }
            _ => {
                let op = self.one_of(Op::ALL);
                self.apply(op, of)
            }
        }
    }

    /// An earlier statement that is `suitable`, most often the latest.
    fn earlier(&mut self, suitable: impl Fn(&Statement) -> bool) -> Option<Id> {
        let found: Vec<Id> =
            (0..self.statements.len()).filter(|&id| suitable(&self.statements[id])).collect();
        let latest = *found.last()?;
        Some(if self.chance(65) { latest } else { self.one_of(&found) })
    }

    fn dtype(&mut self) -> DType {
        if self.chance(30) { DType::F32 } else { self.one_of(&DType::ALL) }
    }

    fn shape(&mut self) -> Vec<usize> {
        let (mut shape, mut room) = (Vec::new(), MAX_ELEMENTS);
        if self.is_step {
            room = self.one_of(&[6, 6, 24, 24, 24, 200, 2000]);
        }
        for _ in 0..self.one_of(&[0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4]) {
            let len = match self.random.u32(..100) {
                0..2 => 0,
                2..55 => self.random.usize(1..10),
                55..80 => self.one_of(&[4, 8, 16, 31, 32, 33, 64, 128, 256]),
                _ => self.random.usize(1..=room),
            };
            shape.push(len.min(room));
            room /= len.clamp(1, room);
        }
        self.random.shuffle(&mut shape);
        shape
    }

    fn literal(&mut self, dtype: DType) -> Literal {
        self.filling().elements(dtype, 1)[0]
    }

    fn filling(&mut self) -> Filling {
        let seed = self.random.u64(..1_000_000);
        if self.chance(35) { Filling::Wild(seed) } else { Filling::Tame(seed) }
    }

    /// A new array that reads nothing.
    fn source(&mut self, dtype: DType, shape: &[usize]) -> Id {
        let operation = match self.random.u32(..100) {
            0..12 => Operation::Constant(self.literal(dtype)),
            12..22 if dtype != DType::Bool => {
                let skipped = self.one_of(&[0, (1 << 32) - 2]);
                Operation::Ramp { start: self.literal(dtype), step: self.literal(dtype), skipped }
            }
            _ => Operation::Data(self.filling()),
        };
        self.add(operation, dtype, shape)
    }

    fn convert(&mut self, mut of: Id, dtype: DType) -> Id {
        let Statement { dtype: from, shape, .. } = self.statements[of].clone();
        if from.is_complex() && !dtype.is_complex() {
            let part = self.one_of(&[Op::Re, Op::Im, Op::NormSqr]);
            of = self.add(Operation::Apply(part, vec![of]), from.real(), &shape);
        }
        if self.statements[of].dtype == dtype {
            of
        } else {
            self.add(Operation::Cast(of), dtype, &shape)
        }
    }

    /// `of`, converted if need be to a type that is `suitable`.
    fn convert_until(&mut self, of: Id, suitable: impl Fn(DType) -> bool) -> Id {
        let types: Vec<DType> = DType::ALL.into_iter().filter(|&dtype| suitable(dtype)).collect();
        let dtype = self.statements[of].dtype;
        let dtype = if suitable(dtype) { dtype } else { self.one_of(&types) };
        self.convert(of, dtype)
    }

    /// An array that broadcasts to `shape`: often an earlier one, or a view of one, so that they alias.
    fn partner(&mut self, dtype: DType, shape: &[usize]) -> Id {
        let len: usize = shape.iter().product();
        let broadcasts = |other: &Statement| {
            let mut axes = other.shape.iter().rev().zip(shape.iter().rev());
            other.shape.len() <= shape.len() && axes.all(|(own, wanted)| own == wanted || *own == 1)
        };
        let larger = |other: &Statement| {
            other.shape.len() == shape.len()
                && other.shape.iter().zip(shape).all(|(own, wanted)| own >= wanted)
        };
        let found = match self.random.u32(..100) {
            0..35 => self.earlier(broadcasts),
            35..60 => self.earlier(larger).map(|of| {
                let whole = self.statements[of].shape.clone();
                let ranges = whole
                    .iter()
                    .zip(shape)
                    .map(|(&whole, &len)| self.range_of(whole, len))
                    .collect();
                self.add(Operation::Slice(of, ranges), self.statements[of].dtype, shape)
            }),
            60..70 => self
                .earlier(|other| other.shape.iter().product::<usize>() == len)
                .map(|of| self.add(Operation::Reshape(of), self.statements[of].dtype, shape)),
            _ => None,
        };
        if let Some(found) = found {
            return self.convert(found, dtype);
        }
        let skipped = if self.chance(50) { 0 } else { self.random.usize(..=shape.len()) };
        let shape: Vec<usize> =
            shape[skipped..].iter().map(|&len| if self.chance(15) { 1 } else { len }).collect();
        self.source(dtype, &shape)
    }

    fn apply(&mut self, op: Op, of: Id) -> Id {
        let of = self.convert_until(of, |dtype| op.arm(dtype).is_some());
        let Statement { dtype: on, shape, .. } = self.statements[of].clone();
        let roles = op.row().operands;
        let places: Vec<usize> = (0..roles.len()).filter(|&k| roles[k].1 == Role::Same).collect();
        let own = self.one_of(&places);
        if places == [0, 1] && roles.len() == 2 && self.chance(30) {
            let operation =
                Operation::ApplyScalar { op, of, scalar: self.literal(on), scalar_first: own == 1 };
            return self.add(operation, op.row().result.of(on), &shape);
        }
        let operand =
            |k: usize| if k == own { of } else { self.partner(roles[k].1.of(on), &shape) };
        let operands = (0..roles.len()).map(operand).collect();
        self.add(Operation::Apply(op, operands), op.row().result.of(on), &shape)
    }
}
