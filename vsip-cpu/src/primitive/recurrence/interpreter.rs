//! Runs an unrolled step on lanes side by side, with one SIMD loop for each instruction.

use std::ptr;

use vsip_core::{DType, Literal};

use super::instructions::{Action, Instruction, Lifetime, Value};
use super::places::{Place, REGISTERS};
use crate::access::match_size;
use crate::level::{Compiled, Level};
use crate::ops::{self, Check, Operands};

/// The lanes that run together: how many, and how many there is room for.
#[derive(Clone, Copy)]
pub struct Group {
    pub len: usize,
    pub width: usize,
}

pub struct Interpreter {
    /// Run before the first step: the values that no step changes.
    invariants: Vec<Operation>,
    step: Vec<Operation>,
    /// Of one lane.
    pub register_bytes: usize,
}

struct Operation {
    work: Work,
    target: Place,
    sources: [Place; 3],
}

enum Work {
    Loop(Compiled<Operands>),
    /// The source is one element for all lanes.
    Spread(Compiled<Operands>),
    Fill(Compiled<Operands>, Literal),
    /// Of elements of this size.
    Copy(usize),
    /// The sources are an array and each lane's displacement in it.
    Gather {
        run: Gather,
        is_shared: bool,
    },
}

/// Takes the target, the sources, the array's strides by lane and by element, and the number of lanes.
type Gather = unsafe fn(*mut u8, [*const u8; 2], [isize; 2], usize);

impl Interpreter {
    pub fn new(instructions: &[Instruction], level: Level) -> Self {
        let (mut last_uses, mut homes) =
            (vec![0; instructions.len()], vec![None; instructions.len()]);
        for (value, instruction) in instructions.iter().enumerate() {
            instruction.operands.iter().for_each(|&operand| last_uses[operand] = value);
            if let Action::Store(place) = instruction.action {
                homes[instruction.operands[0]].get_or_insert(place);
            }
        }
        let mut interpreter = Self { invariants: Vec::new(), step: Vec::new(), register_bytes: 0 };
        let (mut places, mut is_invariant) = (Vec::<Place>::new(), Vec::new());
        let mut free: Vec<(usize, Place)> = Vec::new();
        for (value, instruction) in instructions.iter().enumerate() {
            let Instruction { dtype, action, ref operands } = *instruction;
            let varies =
                matches!(action, Action::Store(_) | Action::Load { lifetime: Lifetime::Step, .. });
            is_invariant
                .push(!varies && operands.iter().all(|&operand: &Value| is_invariant[operand]));
            let mut sources = [Place { base: REGISTERS, offset: 0 }; 3];
            sources
                .iter_mut()
                .zip(operands)
                .for_each(|(source, &operand)| *source = places[operand]);
            let work = work(instruction, instructions, &mut sources, level);
            let target = match action {
                Action::Store(place) => place,
                _ if work.is_none() => sources[0],
                _ if is_invariant[value] => interpreter.new_register(dtype),
                // A value that is stored is computed in its place.
                _ => homes[value].unwrap_or_else(|| {
                    match free.iter().rposition(|own| own.0 == dtype.size()) {
                        Some(position) => free.remove(position).1,
                        None => interpreter.new_register(dtype),
                    }
                }),
            };
            places.push(target);
            let is_done = matches!(action, Action::Store(_)) && target == sources[0];
            let list = if is_invariant[value] {
                &mut interpreter.invariants
            } else {
                &mut interpreter.step
            };
            list.extend(work.filter(|_| !is_done).map(|work| Operation { work, target, sources }));
            for &operand in operands {
                let register = (instructions[operand].dtype.size(), places[operand]);
                let is_spent = last_uses[operand] == value && !is_invariant[operand];
                if is_spent && register.1.base == REGISTERS && !free.contains(&register) {
                    free.push(register);
                }
            }
        }
        interpreter
    }

    fn new_register(&mut self, dtype: DType) -> Place {
        let offset = self.register_bytes.next_multiple_of(dtype.size());
        self.register_bytes = offset + dtype.size();
        Place { base: REGISTERS, offset: offset as isize }
    }

    /// The number of loops in a step.
    pub fn len(&self) -> usize {
        self.step.len()
    }

    /// # Safety
    /// `table` is as [`places`](super::places) describes, for these lanes, and their parameters are there.
    pub unsafe fn start(&self, table: *const *mut u8, group: Group) {
        // SAFETY: the caller's promise is the function's.
        unsafe { run(&self.invariants, table, group) }
    }

    /// # Safety
    /// As for `start`, which has been called. The state and the inputs are there too.
    #[inline]
    pub unsafe fn step(&self, table: *const *mut u8, group: Group) {
        // SAFETY: the caller's promise is the function's.
        unsafe { run(&self.step, table, group) }
    }
}

/// What computes `instruction`, unless its value lies at the first source already. It adds the sources
/// that are no operands.
fn work(
    instruction: &Instruction,
    all: &[Instruction],
    sources: &mut [Place; 3],
    level: Level,
) -> Option<Work> {
    let Instruction { dtype, action, ref operands } = *instruction;
    let operand_type = operands.first().map(|&operand| all[operand].dtype);
    Some(match (action, operand_type) {
        (Action::Literal(literal), _) => Work::Fill(ops::fill(dtype, level).run, literal),
        (Action::Load { place, lifetime }, index_type) => {
            *sources = [place, sources[0], place];
            let is_shared = lifetime == Lifetime::Launch;
            let run: Gather = match index_type {
                None => return is_shared.then(|| Work::Spread(ops::fill(dtype, level).run)),
                Some(DType::I32) => match_size!(dtype.size(), E => gather::<E, i32>),
                Some(_) => match_size!(dtype.size(), E => gather::<E, i64>),
            };
            Work::Gather { run, is_shared }
        }
        (Action::Store(_), _) => Work::Copy(dtype.size()),
        (Action::Cast, from) => Work::Loop(ops::cast(from?, dtype, level).run),
        (Action::Check(report), _) => {
            sources[2] = report;
            Work::Loop(level.compile::<Check>())
        }
        (Action::MultiplyAdd(form), _) => Work::Loop(form.body(dtype, 0, level).run),
        (Action::Apply { op, on }, _) => Work::Loop(ops::apply(op, on, 0, level).run),
    })
}

/// # Safety
/// As for [`Interpreter::step`].
unsafe fn run(operations: &[Operation], table: *const *mut u8, Group { len, width }: Group) {
    for Operation { work, target, sources: places } in operations {
        // SAFETY: each place has room for all the lanes, an earlier operation has filled each source, and a
        // target is none of them. The body keeps its gathers in bounds.
        unsafe {
            let target = target.address(table, width);
            let mut sources = places.map(|place| place.address(table, width).cast_const());
            let shared = || places[0].address(table, 1).cast_const();
            match work {
                Work::Loop(run) => run(&Operands { target, sources, len }),
                Work::Spread(run) => run(&Operands { target, sources: [shared(); 3], len }),
                Work::Fill(run, literal) => {
                    sources[0] = literal.bytes().as_ptr();
                    run(&Operands { target, sources, len });
                }
                Work::Copy(size) => ptr::copy_nonoverlapping(sources[0], target, len * size),
                Work::Gather { run, is_shared: true } => {
                    run(target, [shared(), sources[1]], [0, 1], len)
                }
                Work::Gather { run, .. } => {
                    run(target, [sources[0], sources[1]], [1, width as isize], len)
                }
            }
        }
    }
}

/// # Safety
/// As [`Gather`] describes, with elements of the size of `E`, and displacements of `I`.
unsafe fn gather<E, I: Copy + Into<i64>>(
    target: *mut u8,
    [array, displacements]: [*const u8; 2],
    [by_lane, by_element]: [isize; 2],
    len: usize,
) {
    for lane in 0..len {
        // SAFETY: the caller promises each of these elements.
        unsafe {
            let displacement = displacements.cast::<I>().add(lane).read().into() as isize;
            let source = array
                .cast::<E>()
                .wrapping_offset(lane as isize * by_lane + displacement * by_element);
            target.cast::<E>().add(lane).write_unaligned(source.read_unaligned());
        }
    }
}
