//! Chooses the steps of a stage.

use smallvec::{SmallVec, smallvec};
use vsip_core::DType;
use vsip_core::kernel::{Instruction, Source, Stage, Store, Value};
use vsip_core::op::Op;

use super::{Action, Place, Program, Slot, Step};
use crate::access::{Gatherer, Indexer, Mover, Walk};
use crate::level::Level;
use crate::ops::{self, Body, MultiplyAdd, Uniformity};

/// The work of moving four bytes to or from memory, in additions.
const MEMORY_WORK: usize = 4;

impl Program {
    /// Compiles `stage` for strips of consecutive flat indices.
    pub fn new(stage: &Stage, level: Level) -> Self {
        Self::tiled(stage, None, level)
    }

    /// Compiles `stage` for strips that may also be tiles with their rows along `tile_axis`.
    pub fn tiled(stage: &Stage, tile_axis: Option<usize>, level: Level) -> Self {
        let walk = |access| Walk::new(access, &stage.shape, tile_axis);
        let program = Self {
            uniforms: Vec::new(),
            fills: Vec::new(),
            steps: Vec::new(),
            results: Vec::new(),
            walks: stage.accesses.iter().map(walk).collect(),
            slot_count: stage.program.instructions.len(),
            frame_bytes: 0,
            strip_len: 0,
            element_count: stage.element_count(),
            work: work(stage),
        };
        let mut program = Compiler::new(stage, program, tile_axis.is_some(), level).compile();
        program.allocate_registers(tile_axis.is_some());
        program
    }
}

fn work(stage: &Stage) -> usize {
    let instruction_work = |instruction: &Instruction| {
        let additions = match instruction.source {
            Source::Scalar(_) | Source::Anchor(_) => 0,
            Source::Index(_) | Source::Cast(_) => 1,
            Source::Load { displacement: None, .. } => MEMORY_WORK,
            Source::Load { .. } => 4 * MEMORY_WORK,
            Source::Apply { op, .. } => op.row().cost as usize,
        };
        additions * instruction.dtype.size().div_ceil(4)
    };
    let computing: usize = stage.program.instructions.iter().map(instruction_work).sum();
    1 + computing + MEMORY_WORK * stage.program.stores.len()
}

/// A sum or difference that takes in the product which only it reads.
#[derive(Clone, Copy)]
struct Merged {
    form: MultiplyAdd,
    product: Value,
    other: Value,
}

/// Each value has the slot of its own number, and the strips of uniform values have further ones.
struct Compiler<'a> {
    stage: &'a Stage,
    level: Level,
    is_tiled: bool,
    program: Program,
    is_uniform: Vec<bool>,
    filled: Vec<Option<Slot>>,
}

impl<'a> Compiler<'a> {
    fn new(stage: &'a Stage, program: Program, is_tiled: bool, level: Level) -> Self {
        let mut is_uniform: Vec<bool> = Vec::new();
        for Instruction { source, .. } in &stage.program.instructions {
            let varies = match *source {
                Source::Anchor(_) => true,
                Source::Index(access) | Source::Load { access, .. } => {
                    !program.walks[access].is_constant()
                }
                Source::Scalar(_) | Source::Cast(_) | Source::Apply { .. } => false,
            };
            is_uniform.push(!varies && source.operands().iter().all(|&value| is_uniform[value]));
        }
        Self { stage, level, is_tiled, program, filled: vec![None; is_uniform.len()], is_uniform }
    }

    fn compile(mut self) -> Program {
        let source = &self.stage.program;
        let merges = self.merges();
        let mut is_absorbed = vec![false; merges.len()];
        merges.iter().flatten().for_each(|merged| is_absorbed[merged.product] = true);
        for (value, instruction) in source.instructions.iter().enumerate() {
            if is_absorbed[value] {
                continue;
            }
            let action = match merges[value] {
                Some(merged) => self.multiply_add(value, merged),
                None => self.action(value, instruction),
            };
            let step = Step::new(value, instruction.dtype, action);
            let Program { uniforms, steps, .. } = &mut self.program;
            if self.is_uniform[value] { uniforms } else { steps }.push(step);
            for store in source.stores.iter().filter(|store| store.value == value) {
                self.store(store);
            }
        }
        self.program.results = source.results.iter().map(|&value| self.strip_of(value)).collect();
        self.program
    }

    fn dtype(&self, value: Value) -> DType {
        self.stage.program.instructions[value].dtype
    }

    /// For each instruction, the multiply-add that replaces it.
    fn merges(&self) -> Vec<Option<Merged>> {
        let source = &self.stage.program;
        let mut readers = vec![0; source.instructions.len()];
        let operands = source.instructions.iter().flat_map(|each| each.source.operands());
        let stored = source.stores.iter().map(|store| &store.value);
        operands.chain(stored).chain(&source.results).for_each(|&value| readers[value] += 1);
        let is_private_product = |value: Value| {
            let is_product =
                matches!(source.instructions[value].source, Source::Apply { op: Op::Mul, .. });
            is_product && readers[value] == 1 && !self.is_uniform[value]
        };
        let merge = |instruction: &Instruction| {
            let Source::Apply { op, on, operands } = &instruction.source else { return None };
            let (on_left, on_right) = match op {
                Op::Add if on.is_float() => (MultiplyAdd::Plus, MultiplyAdd::Plus),
                Op::Sub if on.is_float() => (MultiplyAdd::Minus, MultiplyAdd::TakenFrom),
                _ => return None,
            };
            let left = Merged { form: on_left, product: operands[0], other: operands[1] };
            let right = Merged { form: on_right, product: operands[1], other: operands[0] };
            [right, left].into_iter().find(|merged| is_private_product(merged.product))
        };
        source.instructions.iter().map(merge).collect()
    }

    fn action(&mut self, value: Value, instruction: &Instruction) -> Action {
        let (level, dtype) = (self.level, instruction.dtype);
        let index_type = self.stage.program.index_type;
        match instruction.source {
            Source::Scalar(number) => Action::Scalar(number),
            Source::Anchor(output) => Action::Anchor(output),
            Source::Index(walk) => Action::Index { walk, indexer: Indexer::new(dtype, level) },
            Source::Load { buffer, access: walk, displacement: None } => Action::Load {
                place: Place { buffer, walk },
                mover: Mover::new(dtype.size(), level),
            },
            Source::Load { buffer, access: walk, displacement: Some(by) } => Action::Gather {
                place: Place { buffer, walk },
                displacement: if self.is_uniform[value] { by } else { self.strip_of(by) },
                gatherer: Gatherer::new(dtype.size(), index_type, level),
            },
            Source::Cast(from) => {
                let body = ops::cast(self.dtype(from), dtype, level);
                self.compute(value, "cast", &[from], |_| body)
            }
            Source::Apply { op, on, ref operands } => {
                let body = |uniform| ops::apply(op, on, uniform, level);
                self.compute(value, op.row().name, operands, body)
            }
        }
    }

    fn multiply_add(&mut self, value: Value, Merged { form, product, other }: Merged) -> Action {
        let (level, dtype) = (self.level, self.dtype(value));
        let factors = self.stage.program.instructions[product].source.operands();
        let body = |uniform| form.body(dtype, uniform, level);
        self.compute(value, form.name(), &[factors[0], factors[1], other], body)
    }

    fn compute(
        &mut self,
        value: Value,
        name: &'static str,
        operands: &[Value],
        body: impl FnOnce(Uniformity) -> Body,
    ) -> Action {
        if self.is_uniform[value] {
            return Action::Compute { name, body: body(0), operands: operands.into() };
        }
        let bit = |(place, &operand): (usize, &Value)| u8::from(self.is_uniform[operand]) << place;
        let body = body(operands.iter().enumerate().map(bit).sum());
        let slot = |(place, &operand): (usize, &Value)| {
            if body.scalars & (1 << place) == 0 { self.strip_of(operand) } else { operand }
        };
        let operands: SmallVec<_> = operands.iter().enumerate().map(slot).collect();
        Action::Compute { name, body, operands }
    }

    /// The slot that has `value` for every element of a strip.
    fn strip_of(&mut self, value: Value) -> Slot {
        if !self.is_uniform[value] {
            return value;
        }
        let (dtype, program) = (self.dtype(value), &mut self.program);
        *self.filled[value].get_or_insert_with(|| {
            let (slot, body) = (program.slot_count, ops::fill(dtype, self.level));
            let action = Action::Compute { name: "fill", body, operands: smallvec![value] };
            program.fills.push(Step::new(slot, dtype, action));
            program.slot_count += 1;
            slot
        })
    }

    /// Stores a value that has just been made.
    fn store(&mut self, &Store { buffer, access, value }: &Store) {
        let (slot, dtype) = (self.strip_of(value), self.dtype(value));
        let place = Place { buffer, walk: access };
        let is_dense = !self.is_tiled && self.program.walks[access].is_dense();
        if let Some(maker) = self.program.steps.last_mut()
            && maker.slot == slot
            && maker.store.is_none()
            && !matches!(maker.action, Action::Anchor(_) | Action::Store { .. })
        {
            maker.store = Some(place);
            // A load may leave its elements where it found them, and then they still need copying.
            if is_dense && matches!(maker.action, Action::Compute { .. } | Action::Index { .. }) {
                return;
            }
        }
        let action = Action::Store { place, mover: Mover::new(dtype.size(), self.level) };
        self.program.steps.push(Step::new(slot, dtype, action));
    }
}
