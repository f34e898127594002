//! Compiles an unrolled step to machine code for one lane, with Cranelift.

mod arithmetic;
mod chunk;

use std::mem::ManuallyDrop;
use std::sync::Mutex;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{
    self, AbiParam, InstBuilder, MemFlags, StackSlotData, StackSlotKind, types,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use vsip_core::op::Op;
use vsip_core::{DType, Literal};

use super::instructions::{Action, Instruction};
use super::pace::{Pace, Progress};
use super::places::{NEXT, Place, STATE};
use crate::level::{Compiled, Level};
use crate::ops::{self, Operands};

/// The most bytes in an element.
const SLOT: i32 = 16;

/// A real value, or the parts of a complex one.
type Parts = SmallVec<[ir::Value; 2]>;

/// Takes the table, the samples of a chunk, and where to put its progress.
type Chunk = unsafe extern "C" fn(*mut *mut u8, usize, &mut Progress);

pub struct Code {
    chunk: Chunk,
    /// It owns the code's memory. The lock only makes it `Sync`.
    module: ManuallyDrop<Mutex<JITModule>>,
}

impl Code {
    /// As [`Pace::repeat`] of its step, for one lane and at least one sample.
    ///
    /// # Safety
    /// `table` is as [`places`](super::places) describes, with the state and the inputs there.
    #[inline(always)]
    pub unsafe fn run(&self, table: *mut *mut u8, samples: usize) -> Progress {
        let mut progress = Progress::default();
        // SAFETY: the code reaches only the places of the body's variables.
        unsafe { (self.chunk)(table, samples, &mut progress) };
        progress
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: the module is not used again, and nothing can be running the code.
        unsafe {
            ManuallyDrop::take(&mut self.module)
                .into_inner()
                .map(|module| module.free_memory())
                .ok()
        };
    }
}

/// Roughly the tenths of a nanosecond that a step takes.
pub fn cost(instructions: &[Instruction]) -> usize {
    let cost = |instruction: &Instruction| match instruction.action {
        Action::Literal(_) | Action::Load { .. } => 0,
        Action::Apply { op, .. } if op.row().cost > 10 => 150,
        _ if instruction.dtype.is_complex() => 8,
        _ => 3,
    };
    10 + instructions.iter().map(cost).sum::<usize>()
}

/// `None` if Cranelift does not know this processor, or the system allows no new code.
pub fn compile(instructions: &[Instruction], pace: &Pace, level: Level) -> Option<Code> {
    let mut flags = settings::builder();
    let verifies = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in
        [("is_pic", "false"), ("use_colocated_libcalls", "false"), ("enable_verifier", verifies)]
    {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
    let mut context = module.make_context();
    context.func.signature.params.extend([AbiParam::new(types::I64); 3]);
    let mut scratch = FunctionBuilderContext::new();
    Writer::write(FunctionBuilder::new(&mut context.func, &mut scratch), instructions, pace, level);
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    // SAFETY: the function has this signature, in the platform's convention.
    let chunk =
        unsafe { std::mem::transmute::<*const u8, Chunk>(module.get_finalized_function(id)) };
    Some(Code { chunk, module: ManuallyDrop::new(Mutex::new(module)) })
}

struct Writer<'a> {
    builder: FunctionBuilder<'a>,
    table: ir::Value,
    /// The entries of the table that have been loaded.
    bases: FxHashMap<usize, ir::Value>,
    /// What the step has stored at each place, and the state if registers hold it.
    known: FxHashMap<Place, Parts>,
    holds_state: bool,
    /// The sine and the cosine of each value that has been asked for either.
    sines: FxHashMap<usize, [ir::Value; 2]>,
    /// Room for the result and the operands of a call.
    slots: ir::StackSlot,
    level: Level,
}

impl<'a> Writer<'a> {
    fn write(
        mut builder: FunctionBuilder<'a>,
        instructions: &[Instruction],
        pace: &Pace,
        level: Level,
    ) {
        let entry = builder.create_block();
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let slots = builder.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            4 * SLOT as u32,
            4,
        ));
        let [table, samples, progress] = [0, 1, 2].map(|k| builder.block_params(entry)[k]);
        let mut writer = Self {
            table,
            builder,
            bases: FxHashMap::default(),
            known: FxHashMap::default(),
            holds_state: false,
            sines: FxHashMap::default(),
            slots,
            level,
        };
        writer.chunk(instructions, pace, [samples, progress]);
        writer.builder.seal_all_blocks();
        writer.builder.finalize();
    }

    fn step(&mut self, instructions: &[Instruction]) {
        let mut values: Vec<Parts> = Vec::new();
        for instruction in instructions {
            // Literals and plain loads are made anew for each use, and so hold no register meanwhile.
            let operand = |&value: &usize| match &instructions[value] {
                leaf if leaf.operands.is_empty() => (leaf.dtype, self.instruction(leaf, &[])),
                other => (other.dtype, values[value].clone()),
            };
            let operands: SmallVec<[_; 3]> = instruction.operands.iter().map(operand).collect();
            let parts = (!operands.is_empty()).then(|| self.instruction(instruction, &operands));
            values.push(parts.unwrap_or_default());
        }
    }

    fn instruction(&mut self, instruction: &Instruction, operands: &[(DType, Parts)]) -> Parts {
        let dtype = instruction.dtype;
        match instruction.action {
            Action::Literal(literal) => self.literal(literal),
            Action::Load { place, .. } if self.holds_state && place.base == STATE => {
                self.known[&place].clone()
            }
            Action::Load { place, .. } => {
                let (mut address, offset) = self.address(place);
                for (index_type, displacement) in operands {
                    let wide = self.resized(displacement[0], *index_type, types::I64);
                    let bytes = self.builder.ins().ishl_imm(wide, i64::from(dtype.size().ilog2()));
                    address = self.builder.ins().iadd(address, bytes);
                }
                self.load(dtype, address, offset)
            }
            Action::Store(place) => {
                self.known.insert(place, operands[0].1.clone());
                if !(self.holds_state && place.base == NEXT) {
                    let (address, offset) = self.address(place);
                    self.store(&operands[0], address, offset);
                }
                Parts::new()
            }
            Action::Check(report) => self.check(operands[0].1[0], operands[1].1[0], report),
            Action::Cast => match self.cast(operands[0].1[0], operands[0].0, dtype) {
                Some(value) => smallvec::smallvec![value],
                None => {
                    self.call_loop(ops::cast(operands[0].0, dtype, self.level).run, dtype, operands)
                }
            },
            Action::MultiplyAdd(form) => {
                let [x, y, z] = [0, 1, 2].map(|k| operands[k].1[0]);
                smallvec::smallvec![self.multiply_add(form, x, y, z)]
            }
            Action::Apply { op: op @ (Op::Sin | Op::Cos), .. } => {
                let both = self.sin_cos(instruction.operands[0], &operands[0]);
                smallvec::smallvec![both[usize::from(op == Op::Cos)]]
            }
            Action::Apply { op: Op::Expj, .. } => {
                let [sine, cosine] = self.sin_cos(instruction.operands[0], &operands[0]);
                smallvec::smallvec![cosine, sine]
            }
            Action::Apply { op, on } => self.inline(op, on, operands).unwrap_or_else(|| {
                match ops::scalar_function(op, on) {
                    Some(function) => {
                        let arguments: Parts =
                            operands.iter().map(|operand| operand.1[0]).collect();
                        self.call(function, &arguments, Some(part_type(dtype)))
                    }
                    None => self.call_loop(ops::apply(op, on, 0, self.level).run, dtype, operands),
                }
            }),
        }
    }

    fn literal(&mut self, literal: Literal) -> Parts {
        let own = part_type(literal.dtype());
        let part = |bytes: &[u8]| {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            match own {
                types::F32 => self.builder.ins().f32const(f32::from_bits(bits as u32)),
                types::F64 => self.builder.ins().f64const(f64::from_bits(bits)),
                _ => self.builder.ins().iconst(own, bits.cast_signed()),
            }
        };
        literal.bytes().chunks(own.bytes() as usize).map(part).collect()
    }

    fn base(&mut self, entry: usize) -> ir::Value {
        let offset = (entry * size_of::<*mut u8>()) as i32;
        let load = || self.builder.ins().load(types::I64, MemFlags::trusted(), self.table, offset);
        *self.bases.entry(entry).or_insert_with(load)
    }

    /// A base, and an offset that fits an instruction.
    fn address(&mut self, Place { base, offset }: Place) -> (ir::Value, i32) {
        let base = self.base(base);
        match i32::try_from(offset).ok().filter(|offset| offset.checked_add(SLOT).is_some()) {
            Some(offset) => (base, offset),
            None => (self.builder.ins().iadd_imm(base, offset as i64), 0),
        }
    }

    fn load(&mut self, dtype: DType, address: ir::Value, offset: i32) -> Parts {
        let own = part_type(dtype);
        let offsets = (offset..offset + dtype.size() as i32).step_by(own.bytes() as usize);
        offsets
            .map(|offset| self.builder.ins().load(own, MemFlags::trusted(), address, offset))
            .collect()
    }

    fn store(&mut self, (dtype, parts): &(DType, Parts), address: ir::Value, offset: i32) {
        for (&part, offset) in
            parts.iter().zip((offset..).step_by(part_type(*dtype).bytes() as usize))
        {
            self.builder.ins().store(MemFlags::trusted(), part, address, offset);
        }
    }

    fn check(&mut self, value: ir::Value, bound: ir::Value, report: Place) -> Parts {
        let (report, _) = self.address(report);
        let (failed, after) = (self.builder.create_block(), self.builder.create_block());
        let checked = self.builder.append_block_param(after, types::I64);
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, value, bound);
        self.builder.ins().brif(is_inside, after, &[value.into()], failed, &[]);
        self.builder.set_cold_block(failed);
        self.builder.switch_to_block(failed);
        self.builder.ins().atomic_store(MemFlags::trusted(), value, report);
        let zero = self.builder.ins().iconst(types::I64, 0);
        self.builder.ins().jump(after, &[zero.into()]);
        self.builder.switch_to_block(after);
        smallvec::smallvec![checked]
    }

    /// One call gives both, since a rotation needs both and they share most of their work.
    fn sin_cos(&mut self, value: usize, (dtype, angle): &(DType, Parts)) -> [ir::Value; 2] {
        if let Some(&known) = self.sines.get(&value) {
            return known;
        }
        let slots = self.builder.ins().stack_addr(types::I64, self.slots, 0);
        self.call(ops::sin_cos_function(*dtype), &[angle[0], slots], None);
        let both = self.load(dtype.complex(), slots, 0);
        *self.sines.entry(value).or_insert([both[0], both[1]])
    }

    /// Calls an `extern "C"` function.
    fn call(
        &mut self,
        function: *const (),
        arguments: &[ir::Value],
        result: Option<ir::Type>,
    ) -> Parts {
        let mut signature = ir::Signature::new(self.builder.func.signature.call_conv);
        let type_of =
            |&argument: &ir::Value| AbiParam::new(self.builder.func.dfg.value_type(argument));
        signature.params.extend(arguments.iter().map(type_of));
        signature.returns.extend(result.map(AbiParam::new));
        let signature = self.builder.import_signature(signature);
        let function = self.builder.ins().iconst(types::I64, function as i64);
        let call = self.builder.ins().call_indirect(signature, function, arguments);
        self.builder.inst_results(call).into()
    }

    /// Runs the interpreter's loop on one element, for an operation too rare to have code of its own.
    fn call_loop(
        &mut self,
        run: Compiled<Operands>,
        dtype: DType,
        operands: &[(DType, Parts)],
    ) -> Parts {
        unsafe extern "C" fn once(run: *const (), slots: *mut u8) {
            // SAFETY: the generated code passes such a loop, with its operands in the slots after the first.
            unsafe {
                let sources = [1, 2, 3].map(|slot| slots.add(slot * SLOT as usize).cast_const());
                std::mem::transmute::<*const (), Compiled<Operands>>(run)(&Operands {
                    target: slots,
                    sources,
                    len: 1,
                });
            }
        }
        let slots = self.builder.ins().stack_addr(types::I64, self.slots, 0);
        (1..).zip(operands).for_each(|(slot, operand)| self.store(operand, slots, slot * SLOT));
        let run = self.builder.ins().iconst(types::I64, run as *const () as i64);
        self.call(once as *const (), &[run, slots], None);
        self.load(dtype, slots, 0)
    }
}

/// The type of a real value, or of the parts of a complex one. An `f16` is only moved.
fn part_type(dtype: DType) -> ir::Type {
    match dtype.real() {
        DType::F32 => types::F32,
        DType::F64 => types::F64,
        _ => ir::Type::int_with_byte_size(dtype.size() as u16).expect("an integer has this size"),
    }
}
