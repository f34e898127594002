//! Loop partitioning, which takes index arithmetic out of the inner loops.
//!
//! Pads, concatenations, rolls and slices lower to clamps, comparisons and selects. Their values
//! are affine in the flat index, except at a few breakpoints such as a pad's edges. The loop is
//! partitioned at those breakpoints. Within a partition a displaced load is a plain strided load, a
//! select always takes the same branch, and the steps that feed only the other branch are skipped.

use std::ops::Range;

use smallvec::SmallVec;
use vsip_core::kernel::{Instruction, Source, Stage, Value};
use vsip_core::op::Op;
use vsip_core::{DType, match_class};

use super::line::{self, Line, ValidRange};
use super::{Action, Program, Slot, Step};
use crate::access::{Mover, Strip};
use crate::level::Level;

/// Finding one partition costs about as much as the index arithmetic of this many elements.
pub const PARTITION_COST: usize = 256;

/// The simpler form of a step, for a partition in which its conditions and displacements are
/// affine.
#[derive(Clone, Copy)]
pub enum Shortcut {
    Choose { condition: Value, branches: [Branch; 2] },
    Load { displacement: Value },
    Store { displacement: Option<Value>, condition: Option<Value> },
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub slot: Slot,
    pub is_uniform: bool,
}

/// The part of a program that must be evaluated to find a partition.
pub struct Partitioner {
    /// The uniform values that shortcuts depend on.
    uniforms: Vec<(Value, DType)>,
    /// The other instructions that the shortcuts depend on, in order.
    rules: Vec<(Value, Instruction)>,
    /// The walks that must each be a single run within a partition.
    walks: Vec<usize>,
    /// For each result, its element size and the offset in the frame where the pieces of a strip
    /// are concatenated.
    pub joins: Vec<(usize, usize)>,
}

/// A range of flat indices between two breakpoints, with the affine values and the live steps in
/// it.
#[derive(Default)]
pub struct LoopPartition {
    pub range: Range<usize>,
    /// The rows that it covers, of which the range is in the first.
    pub rows: usize,
    /// The numbers of the live steps, in reverse order.
    pub steps: Vec<usize>,
    lines: Vec<Line>,
    /// For each slot, whether its value must be made.
    is_needed: Vec<bool>,
}

impl Program {
    /// Gives a shortcut to each step whose condition and displacement depend only on index
    /// arithmetic.
    pub(super) fn add_partitioner(
        &mut self,
        stage: &Stage,
        is_uniform: &[bool],
        has_rows: bool,
        level: Level,
    ) {
        if self.element_count < PARTITION_COST {
            return;
        }
        let instructions = &stage.program.instructions;
        let is_long = |walk: usize| {
            has_rows || self.walks[walk].run_from(0).is_some_and(|run| run.2 >= PARTITION_COST)
        };
        let mut is_line: Vec<bool> = Vec::new();
        for (Instruction { dtype, source }, &is_uniform) in instructions.iter().zip(is_uniform) {
            let is_followed = match *source {
                Source::Index(walk) => is_long(walk),
                Source::Cast(_) => true,
                Source::Apply { op, on, .. } => line::is_followed(op, on),
                _ => false,
            } && source.operands().iter().all(|&operand| is_line[operand]);
            is_line
                .push((dtype.is_integer() || *dtype == DType::Bool) && (is_uniform || is_followed));
        }

        let (mut is_wanted, mut walks) = (vec![false; instructions.len()], Vec::new());
        // The slot of a uniform value's strip stands for no instruction.
        let are_lines = |slots: &[Slot]| slots.iter().all(|&slot| is_line.get(slot) == Some(&true));
        for step in &mut self.steps {
            let Some((shortcut, walk)) = Shortcut::of(step, instructions, is_uniform) else {
                continue;
            };
            if are_lines(&shortcut.steering()) && walk.is_none_or(is_long) {
                shortcut.steering().into_iter().for_each(|value| is_wanted[value] = true);
                walks.extend(walk);
                step.shortcut = Some((shortcut, Mover::new(step.dtype.size(), level)));
            }
        }

        let (mut uniforms, mut rules) = (Vec::new(), Vec::new());
        for (value, instruction) in instructions.iter().enumerate().rev() {
            if is_wanted[value] && is_uniform[value] {
                uniforms.push((value, instruction.dtype));
            } else if is_wanted[value] {
                instruction.source.operands().iter().for_each(|&operand| is_wanted[operand] = true);
                rules.push((value, instruction.clone()));
            }
        }
        if !rules.is_empty() || !uniforms.is_empty() {
            rules.reverse();
            let join = |&result: &Value| (instructions[result].dtype.size(), 0);
            let joins = stage.program.results.iter().map(join).collect();
            self.partitioner = Some(Partitioner { uniforms, rules, walks, joins });
        }
    }
}

impl Shortcut {
    /// The shortcut that a step could take, and the walk that it would follow.
    fn of(
        step: &Step,
        instructions: &[Instruction],
        is_uniform: &[bool],
    ) -> Option<(Self, Option<usize>)> {
        match step.action {
            Action::Gather { location, displacement, .. } => {
                Some((Self::Load { displacement }, Some(location.walk)))
            }
            Action::Scatter { location, displacement, condition, .. } => {
                Some((Self::Store { displacement, condition }, Some(location.walk)))
            }
            Action::Compute { .. } => {
                let Source::Apply { op: Op::Select, operands, .. } =
                    &instructions[step.slot].source
                else {
                    return None;
                };
                let branches = [operands[2], operands[1]]
                    .map(|slot| Branch { slot, is_uniform: is_uniform[slot] });
                Some((Self::Choose { condition: operands[0], branches }, None))
            }
            _ => None,
        }
    }

    fn steering(self) -> SmallVec<[Value; 2]> {
        let values = match self {
            Self::Choose { condition: value, .. } | Self::Load { displacement: value } => {
                [Some(value), None]
            }
            Self::Store { displacement, condition } => [displacement, condition],
        };
        values.into_iter().flatten().collect()
    }
}

impl LoopPartition {
    /// Finds the longest partition at the start of `limit`, or returns `None` if some value is not
    /// affine there.
    ///
    /// # Safety
    /// The slots of the program's uniform values have been set.
    pub unsafe fn renew(
        &mut self,
        program: &Program,
        partitioner: &Partitioner,
        slots: *const *mut u8,
        limit: Strip,
    ) -> Option<()> {
        self.range = 0..0;
        if self.lines.is_empty() {
            self.lines.resize(program.slot_count, Line::default());
            for &(value, dtype) in &partitioner.uniforms {
                // SAFETY: the slot leads to one element of this type, and a `bool` is a byte.
                self.lines[value] = Line::level(unsafe {
                    let element = *slots.add(value);
                    match_class!(int, dtype, T => *element.cast::<T>() as i128)
                        .unwrap_or(*element as i128)
                });
            }
        }
        let (start, mut valid) = (limit.start, ValidRange { len: limit.columns, rows: limit.rows });
        for &walk in &partitioner.walks {
            valid.len = valid.len.min(program.walks[walk].run_from(start)?.2);
        }
        for &(value, Instruction { dtype, ref source }) in &partitioner.rules {
            self.lines[value] = match *source {
                Source::Index(walk) => {
                    let (offset, stride, len) = program.walks[walk].run_from(start)?;
                    valid.len = valid.len.min(len);
                    let [first, slope, row_slope] =
                        [offset, stride, program.walks[walk].row_stride()].map(|x| x as i128);
                    valid.cast(Line { first, slope, row_slope }, dtype)
                }
                Source::Cast(from) => valid.cast(self.lines[from], dtype),
                Source::Apply { op, ref operands, .. } => {
                    let line =
                        |position: usize| self.lines[operands[position.min(operands.len() - 1)]];
                    valid.apply(op, [line(0), line(1), line(2)], dtype)?
                }
                _ => unreachable!("other values are lines only if they are uniform"),
            };
        }
        (self.range, self.rows) = (start..start + valid.len, valid.rows);
        self.find_needed(program);
        Some(())
    }

    fn find_needed(&mut self, program: &Program) {
        self.is_needed.clear();
        self.is_needed.resize(program.slot_count, false);
        program.results.iter().for_each(|&slot| self.is_needed[slot] = true);
        self.steps.clear();
        for (number, step) in program.steps.iter().enumerate().rev() {
            if !self.runs(step) {
                continue;
            }
            self.steps.push(number);
            match step.shortcut {
                None => step.operands().into_iter().for_each(|slot| self.is_needed[slot] = true),
                Some((Shortcut::Load { .. }, _)) => {}
                Some((Shortcut::Store { .. }, _)) => self.is_needed[step.slot] = true,
                Some((Shortcut::Choose { condition, branches }, _)) => {
                    let taken = branches[usize::from(self.holds(condition))];
                    self.is_needed[taken.slot] = true;
                }
            }
        }
    }

    /// Whether a step has anything to do in the range.
    #[inline]
    fn runs(&self, step: &Step) -> bool {
        match step.shortcut {
            Some((Shortcut::Store { condition: Some(condition), .. }, _)) => self.holds(condition),
            _ if matches!(step.action, Action::Check { .. }) => true,
            _ => self.is_needed[step.slot] || step.is_store() || step.store.is_some(),
        }
    }

    #[inline]
    pub fn holds(&self, condition: Value) -> bool {
        self.lines[condition].is_true()
    }

    /// A displacement at a row and a column of the partition, and its slopes down and across.
    #[inline]
    pub fn displacement(&self, value: Value, [row, column]: [usize; 2]) -> (isize, [isize; 2]) {
        let Line { first, slope, row_slope } = self.lines[value];
        let by = first + row_slope * row as i128 + slope * column as i128;
        (by as isize, [row_slope as isize, slope as isize])
    }
}
