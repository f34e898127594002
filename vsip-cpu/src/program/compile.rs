//! Compiles a prologue or an epilogue into a list of steps.

use smallvec::{SmallVec, smallvec};
use vsip_core::DType;
use vsip_core::kernel::{Instruction, Source, Stage, Store, Value};

use super::chains::{self, Role};
use super::{Action, Location, Program, Slot, Step, Traversal};
use crate::access::{Gatherer, Indexer, Mover, Panel, Scatterer, Walk};
use crate::level::Level;
use crate::ops::{self, Body, Chain, Link, MultiplyAdd, Uniformity};

/// The work of moving four bytes to or from memory, in additions.
const MEMORY_WORK: usize = 4;

/// A stage of this many elements is not in the second-level cache.
const UNCACHED_LEN: usize = 1 << 18;
/// With less work than this, memory is never idle for long.
const BUSY_WORK: usize = 20;
/// To fetch more buffers ahead would evict the registers.
const MAX_STREAMS: usize = 4;

/// Bounds the size of a frame.
const MAX_PANELS: usize = 4;

impl Program {
    /// Compiles `stage` for strips of consecutive flat indices.
    pub fn new(stage: &Stage, level: Level) -> Self {
        Self::for_traversal(stage, Traversal::Flat, level)
    }

    /// Compiles `stage` for strips that come in this way.
    pub fn for_traversal(stage: &Stage, traversal: Traversal, level: Level) -> Self {
        let tile_axis = traversal.tile_axis();
        let walk = |access| Walk::new(access, &stage.shape, tile_axis);
        let program = Self {
            uniforms: Vec::new(),
            fills: Vec::new(),
            steps: Vec::new(),
            results: Vec::new(),
            panels: Vec::new(),
            walks: stage.accesses.iter().map(walk).collect(),
            streams: Vec::new(),
            partitioner: None,
            slot_count: stage.program.instructions.len(),
            frame_bytes: 0,
            strip_len: 0,
            element_count: stage.element_count(),
            work: work(stage),
        };
        let mut compiler = Compiler::new(stage, program, tile_axis.is_some(), level);
        compiler.compile();
        let Compiler { mut program, is_uniform, .. } = compiler;
        if !matches!(traversal, Traversal::Tiles(_)) {
            program.add_partitioner(stage, &is_uniform, tile_axis.is_some(), level);
        }
        program.allocate_registers(traversal);
        if traversal == Traversal::Flat {
            program.add_store_panels();
            program.add_streams();
        }
        program
    }

    /// The hardware fetches ahead well enough for a single loop.
    fn add_streams(&mut self) {
        if self.element_count < UNCACHED_LEN || self.loop_count() < 2 || self.work < BUSY_WORK {
            return;
        }
        for step in &self.steps {
            let load = match step.action {
                Action::Load { location, .. } => Some(location),
                _ => None,
            };
            let dense =
                load.into_iter().chain(step.store).filter(|at| self.walks[at.walk].is_dense());
            self.streams.extend(dense.map(|location| (location, step.dtype.size())));
        }
        self.streams.truncate(MAX_STREAMS);
    }

    fn add_store_panels(&mut self) {
        for number in 0..self.steps.len() {
            if let Action::Store { location, mover } = self.steps[number].action
                && let Some((panel, memory)) = self.add_panel(location, usize::MAX, mover)
            {
                self.steps[number].action = Action::Collect { location, panel, memory };
            }
        }
    }

    /// A panel and its offset in the frame, if `location` is transposed and the limit on panels
    /// allows one.
    fn add_panel(
        &mut self,
        location: Location,
        width: usize,
        mover: Mover,
    ) -> Option<(Panel, usize)> {
        let panel = Panel::new(&self.walks[location.walk], width, mover)
            .filter(|_| self.panels.len() < MAX_PANELS)?;
        let memory = self.frame_bytes;
        self.frame_bytes += panel.bytes();
        self.panels.push(memory);
        Some((panel, memory))
    }

    /// Gives panels to the transposed loads of a program whose strips will go down the rows of a
    /// matrix with `row_len` columns, one strip's width of them at a time.
    pub fn add_panels(&mut self, row_len: usize) {
        let is_flat_order = row_len <= self.strip_len;
        let width = if is_flat_order { usize::MAX } else { self.strip_len };
        for number in 0..self.steps.len() {
            if let Action::Load { location, mover } = self.steps[number].action
                && (is_flat_order || self.walks[location.walk].line_len() == row_len)
                && let Some((panel, memory)) = self.add_panel(location, width, mover)
            {
                self.steps[number].action = Action::Transpose { location, panel, memory };
            }
        }
    }
}

fn work(stage: &Stage) -> usize {
    let instruction_work = |instruction: &Instruction| {
        let additions = match instruction.source {
            Source::Scalar(_) | Source::Primitive(_) => 0,
            Source::Index(_) | Source::Cast(_) | Source::Check { .. } => 1,
            Source::Load { displacement: None, .. } => MEMORY_WORK,
            Source::Load { .. } => 4 * MEMORY_WORK,
            Source::Apply { op, .. } => op.row().cost as usize,
        };
        additions * instruction.dtype.size().div_ceil(4)
    };
    let computing: usize = stage.program.instructions.iter().map(instruction_work).sum();
    1 + computing + MEMORY_WORK * stage.program.stores.len()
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
                Source::Primitive(_) => true,
                Source::Index(access) | Source::Load { access, .. } => {
                    !program.walks[access].is_constant()
                }
                Source::Scalar(_)
                | Source::Cast(_)
                | Source::Check { .. }
                | Source::Apply { .. } => false,
            };
            is_uniform.push(!varies && source.operands().iter().all(|&value| is_uniform[value]));
        }
        Self { stage, level, is_tiled, program, filled: vec![None; is_uniform.len()], is_uniform }
    }

    fn compile(&mut self) {
        let source = &self.stage.program;
        let roles = chains::find(source, &self.is_uniform);
        for (value, (instruction, role)) in source.instructions.iter().zip(roles).enumerate() {
            let action = match role {
                Role::Absorbed => continue,
                Role::Alone => self.action(value, instruction),
                Role::Polar(part, whole) => {
                    let body = part.body(instruction.dtype, self.level);
                    self.compute(value, part.name(), &[whole], |_| body)
                }
                Role::Ramp { walk, affine } => {
                    let indexer = Indexer::new(instruction.dtype, self.level);
                    Action::Index { walk, indexer, affine: Some(affine) }
                }
                Role::End { first, links } => self.chain(value, first, links),
            };
            let step = Step::new(value, instruction.dtype, action);
            let Program { uniforms, steps, .. } = &mut self.program;
            if self.is_uniform[value] { uniforms } else { steps }.push(step);
            for store in source.stores.iter().filter(|store| store.operands().max() == Some(value))
            {
                self.store(store);
            }
        }
        self.program.results = source.results.iter().map(|&value| self.strip_of(value)).collect();
    }

    fn dtype(&self, value: Value) -> DType {
        self.stage.program.instructions[value].dtype
    }

    fn action(&mut self, value: Value, instruction: &Instruction) -> Action {
        let (level, dtype) = (self.level, instruction.dtype);
        let index_type = self.stage.program.index_type;
        match instruction.source {
            Source::Scalar(number) => Action::Scalar(number),
            Source::Primitive(output) => Action::Primitive(output),
            Source::Index(walk) => {
                Action::Index { walk, indexer: Indexer::new(dtype, level), affine: None }
            }
            Source::Load { buffer, access: walk, displacement: None } => Action::Load {
                location: Location { buffer, walk },
                mover: Mover::new(dtype.size(), level),
            },
            Source::Load { buffer, access: walk, displacement: Some(by) } => Action::Gather {
                location: Location { buffer, walk },
                displacement: if self.is_uniform[value] { by } else { self.strip_of(by) },
                gatherer: Gatherer::new(dtype.size(), index_type, level),
            },
            Source::Cast(from) => {
                let body = ops::cast(self.dtype(from), dtype, level);
                self.compute(value, "cast", &[from], |_| body)
            }
            Source::Check { operands, report } => {
                Action::Check { operands, report, run: level.compile::<ops::Check>() }
            }
            Source::Apply { op, on, ref operands } => {
                let body = |uniform| ops::apply(op, on, uniform, level);
                self.compute(value, op.row().name, operands, body)
            }
        }
    }

    fn chain(&mut self, value: Value, first: Value, links: Vec<Link>) -> Action {
        let (level, dtype) = (self.level, self.dtype(value));
        let Some((form, operands)) = MultiplyAdd::of_chain(first, &links) else {
            return Action::Chain(Chain::new(dtype, first, links, level));
        };
        self.compute(value, form.name(), &operands, |uniform| form.body(dtype, uniform, level))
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
        let bit =
            |(location, &operand): (usize, &Value)| u8::from(self.is_uniform[operand]) << location;
        let body = body(operands.iter().enumerate().map(bit).sum());
        let slot = |(location, &operand): (usize, &Value)| {
            if body.scalars & (1 << location) == 0 { self.strip_of(operand) } else { operand }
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

    /// Stores a value, once the last of the store's operands has been made.
    fn store(&mut self, &Store { buffer, access, value, displacement, condition }: &Store) {
        let (slot, dtype) = (self.strip_of(value), self.dtype(value));
        let location = Location { buffer, walk: access };
        if displacement.or(condition).is_some() {
            let [displacement, condition] =
                [displacement, condition].map(|value| Some(self.strip_of(value?)));
            let scatterer = Scatterer::new(dtype.size(), self.stage.program.index_type, self.level);
            let action = Action::Scatter { location, displacement, condition, scatterer };
            return self.program.steps.push(Step::new(slot, dtype, action));
        }
        let is_dense = !self.is_tiled && self.program.walks[access].is_dense();
        if let Some(maker) = self.program.steps.last_mut()
            && maker.slot == slot
            && maker.store.is_none()
            && !maker.is_store()
            && !matches!(maker.action, Action::Primitive(_))
        {
            maker.store = Some(location);
            // A load may leave its elements where it found them, and then they still need copying.
            if is_dense && !matches!(maker.action, Action::Load { .. } | Action::Gather { .. }) {
                return;
            }
        }
        let action = Action::Store { location, mover: Mover::new(dtype.size(), self.level) };
        self.program.steps.push(Step::new(slot, dtype, action));
    }
}
