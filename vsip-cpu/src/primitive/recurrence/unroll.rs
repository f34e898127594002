//! Unrolls the passes of a small body into one list of instructions on single elements. Index arithmetic
//! is done here, so views and gathers at known indices cost nothing.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vsip_core::kernel::{self, Body, Pass, Role, Stage};
use vsip_core::op::Op;
use vsip_core::primitive::Primitive;
use vsip_core::{DType, Literal, match_class};

use super::instructions::{Action, Instruction, Lifetime, Value, optimised};
use super::places::{Place, Places};
use crate::level::Level;
use crate::ops::{self, Operands};

/// The most instructions to look at, before repeats and index arithmetic are dropped.
const MAX_WORK: usize = 1 << 16;
/// The most that may remain. Longer code is no quicker than a loop for each pass.
const MAX_INSTRUCTIONS: usize = 6000;

/// The instructions of a step, or `None` if they are too many.
pub fn unroll(body: &Body, places: &Places, level: Level) -> Option<Vec<Instruction>> {
    if body.work() > MAX_WORK {
        return None;
    }
    let (instructions, known, locals) = Default::default();
    let mut unroller = Unroller { body, places, level, instructions, known, locals };
    body.passes.iter().for_each(|pass| unroller.pass(pass));
    Some(optimised(unroller.instructions)).filter(|live| live.len() <= MAX_INSTRUCTIONS)
}

struct Unroller<'a> {
    body: &'a Body,
    places: &'a Places,
    level: Level,
    instructions: Vec<Instruction>,
    known: FxHashMap<Instruction, Value>,
    /// The value of each element of a written variable. A local goes to memory only for a gather.
    locals: FxHashMap<(usize, isize), Value>,
}

impl Unroller<'_> {
    fn pass(&mut self, pass: &Pass) {
        let phase = &pass.kernel.phases[0];
        let Some(step) = phase.steps.first() else {
            return (0..phase.epilogue.element_count())
                .for_each(|flat| _ = self.stage(pass, &phase.epilogue, flat, &[]));
        };
        let count = step.prologue.element_count();
        let terms: Vec<_> =
            (0..count).map(|flat| self.stage(pass, &step.prologue, flat, &[])).collect();
        for flat in 0..phase.epilogue.element_count() {
            let mut totals = Vec::new();
            for (number, primitive) in step.primitives.iter().enumerate() {
                let Primitive::Reduce(reduce) = primitive else {
                    unreachable!("a pass only folds")
                };
                let (len, inner) = (reduce.split.len, reduce.split.inner);
                let first = flat / inner * len * inner + flat % inner;
                let row: Vec<Value> = (0..len).map(|k| terms[first + k * inner][number]).collect();
                totals.push(self.fold(reduce.reducer.op().expect("it has a row"), &row));
            }
            self.stage(pass, &phase.epilogue, flat, &totals);
        }
    }

    /// In a tree, which keeps the chain from one step to the next short.
    fn fold(&mut self, op: Op, terms: &[Value]) -> Value {
        let [first, _, ..] = *terms else { return terms[0] };
        let (front, back) = terms.split_at(terms.len() / 2);
        let (on, halves) =
            (self.instructions[first].dtype, [front, back].map(|half| self.fold(op, half)));
        self.add(on, Action::Apply { op, on }, &halves)
    }

    /// Adds the instructions of one flat index, and gives the stage's results.
    fn stage(
        &mut self,
        pass: &Pass,
        stage: &Stage,
        flat: usize,
        given: &[Value],
    ) -> SmallVec<[Value; 2]> {
        let index_of = |access: usize| {
            let kernel::Access { offset, strides } = &stage.accesses[access];
            let axes = stage.shape.iter().zip(strides).rev();
            axes.fold((*offset, flat), |(sum, rest), (len, stride)| {
                (sum + (rest % len) as isize * stride, rest / len)
            })
            .0
        };
        let mut values: Vec<Value> = Vec::new();
        for kernel::Instruction { dtype, source } in &stage.program.instructions {
            let operands: SmallVec<[Value; 3]> =
                source.operands().iter().map(|&v| values[v]).collect();
            values.push(match *source {
                kernel::Source::Scalar(number) => self.literal(pass.scalars[number]),
                kernel::Source::Index(access) => {
                    self.literal(Literal::from_f64(index_of(access) as f64, *dtype))
                }
                kernel::Source::Load { buffer, access, .. } => {
                    let (variable, first) = pass.buffers[buffer];
                    self.load(variable, first + index_of(access), operands.first().copied())
                }
                kernel::Source::Primitive(number) => given[number],
                kernel::Source::Cast(_) => self.add(*dtype, Action::Cast, &operands),
                kernel::Source::Check { report, .. } => {
                    let report = self.places.variables[pass.buffers[report].0];
                    self.add(*dtype, Action::Check(report), &operands)
                }
                kernel::Source::Apply { op, on, .. } => {
                    self.add(*dtype, Action::Apply { op, on }, &operands)
                }
            });
        }
        for store in &stage.program.stores {
            let (variable, first) = pass.buffers[store.buffer];
            let element = first + index_of(store.access);
            self.locals.insert((variable, element), values[store.value]);
            if self.body.variables[variable].role != Role::Local {
                self.store(variable, element);
            }
        }
        stage.program.results.iter().map(|&result| values[result]).collect()
    }

    fn place(&self, variable: usize, element: isize) -> (DType, Place) {
        let dtype = self.body.variables[variable].elements.dtype;
        (dtype, self.places.variables[variable].plus(element * dtype.size() as isize))
    }

    fn store(&mut self, variable: usize, element: isize) {
        let (dtype, place) = self.place(variable, element);
        self.add(dtype, Action::Store(place), &[self.locals[&(variable, element)]]);
    }

    fn load(
        &mut self,
        variable: usize,
        mut element: isize,
        mut displacement: Option<Value>,
    ) -> Value {
        if let Some(by) = displacement.and_then(|value| self.as_literal(value)) {
            element += match_class!(signed, by.dtype(), T => by.get::<T>() as isize)
                .expect("it is an index");
            displacement = None;
        }
        let own = &self.body.variables[variable];
        let lifetime = match (&own.role, displacement) {
            (Role::Captured(Some(elements)), None) => {
                return self.literal(elements[element as usize]);
            }
            (Role::Local, None) => return self.locals[&(variable, element)],
            (Role::Local, Some(_)) => {
                (0..own.elements.len).for_each(|element| self.store(variable, element as isize));
                Lifetime::Step
            }
            (Role::Captured(_), _) => Lifetime::Launch,
            (Role::Parameter, _) => Lifetime::Lane,
            _ => Lifetime::Step,
        };
        let (dtype, place) = self.place(variable, element);
        self.add(dtype, Action::Load { place, lifetime }, displacement.as_slice())
    }

    fn literal(&mut self, literal: Literal) -> Value {
        self.add(literal.dtype(), Action::Literal(literal), &[])
    }

    fn as_literal(&self, value: Value) -> Option<Literal> {
        if let Action::Literal(literal) = self.instructions[value].action {
            Some(literal)
        } else {
            None
        }
    }

    /// Appends an instruction, unless its value is known already.
    fn add(&mut self, dtype: DType, action: Action, operands: &[Value]) -> Value {
        self.simplified(dtype, action, operands).unwrap_or_else(|| {
            let instruction = Instruction { dtype, action, operands: operands.into() };
            *self.known.entry(instruction).or_insert_with_key(|instruction| {
                self.instructions.push(instruction.clone());
                self.instructions.len() - 1
            })
        })
    }

    fn simplified(&mut self, dtype: DType, action: Action, operands: &[Value]) -> Option<Value> {
        let first = &self.instructions[*operands.first()?];
        match (action, first.action) {
            (Action::Apply { op: Op::Select, .. }, Action::Literal(mask)) => {
                return Some(operands[if mask.get() { 1 } else { 2 }]);
            }
            (
                Action::Apply { op: part @ (Op::Re | Op::Im), .. },
                Action::Apply { op: Op::MakeComplex, .. },
            ) => {
                return Some(first.operands[usize::from(part == Op::Im)]);
            }
            _ => {}
        }
        let literals: SmallVec<[Literal; 3]> =
            operands.iter().map(|&value| self.as_literal(value)).collect::<Option<_>>()?;
        let function = match action {
            Action::Cast => ops::cast(literals[0].dtype(), dtype, self.level),
            Action::Apply { op, on } => ops::apply(op, on, 0, self.level),
            Action::Check(_) => {
                return (literals[0].get::<u64>() < literals[1].get()).then_some(operands[0]);
            }
            _ => return None,
        };
        let (mut sources, mut result) = ([std::ptr::null(); 3], [0_u64; 2]);
        sources.iter_mut().zip(&literals).for_each(|(source, own)| *source = own.bytes().as_ptr());
        let target = result.as_mut_ptr().cast::<u8>();
        // SAFETY: each source is one element of its type, and the target has room for any. The function
        // fills it with a `dtype`.
        let literal = unsafe {
            (function.run)(&Operands { target, sources, len: 1 });
            match_class!(any, dtype, T => Literal::new(target.cast::<T>().read()))
        };
        Some(self.literal(literal?))
    }
}
