//! An unrolled step: instructions on single elements, each after its operands.

use smallvec::{SmallVec, smallvec};
use vsip_core::op::Op;
use vsip_core::{DType, Literal};

use super::places::Place;
use crate::ops::MultiplyAdd;

/// The number of an instruction, which also names its value.
pub type Value = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    pub dtype: DType,
    pub action: Action,
    /// Earlier values.
    pub operands: SmallVec<[Value; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Literal(Literal),
    /// An operand, if there is one, is a signed number of elements to move on by.
    Load {
        place: Place,
        lifetime: Lifetime,
    },
    Store(Place),
    Cast,
    /// Of a value and its bound, with the place of the report.
    Check(Place),
    Apply {
        op: Op,
        on: DType,
    },
    MultiplyAdd(MultiplyAdd),
}

/// How long a variable keeps its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lifetime {
    Step,
    Lane,
    /// All lanes share it.
    Launch,
}

/// The same step with no dead code, and with each product that only one sum reads made part of that.
pub fn optimised(instructions: Vec<Instruction>) -> Vec<Instruction> {
    let mut instructions = without_dead_code(instructions);
    let mut readers = vec![0; instructions.len()];
    instructions.iter().flat_map(|own| &own.operands).for_each(|&operand| readers[operand] += 1);
    for value in 0..instructions.len() {
        let Action::Apply { op: op @ (Op::Add | Op::Sub), on } = instructions[value].action else {
            continue;
        };
        let terms = &instructions[value].operands;
        let is_product = |&side: &usize| {
            readers[terms[side]] == 1
                && instructions[terms[side]].action == Action::Apply { op: Op::Mul, on }
        };
        let Some(side) = [1, 0].into_iter().find(is_product).filter(|_| on.is_float()) else {
            continue;
        };
        let form = match (op, side) {
            (Op::Add, _) => MultiplyAdd::Plus,
            (_, 0) => MultiplyAdd::Minus,
            _ => MultiplyAdd::TakenFrom,
        };
        let factors = &instructions[terms[side]].operands;
        let operands = smallvec![factors[0], factors[1], terms[1 - side]];
        instructions[value] =
            Instruction { dtype: on, action: Action::MultiplyAdd(form), operands };
    }
    without_dead_code(instructions)
}

fn without_dead_code(instructions: Vec<Instruction>) -> Vec<Instruction> {
    let mut is_live = vec![false; instructions.len()];
    for (value, instruction) in instructions.iter().enumerate().rev() {
        is_live[value] |= matches!(instruction.action, Action::Store(_) | Action::Check(_));
        if is_live[value] {
            instruction.operands.iter().for_each(|&operand| is_live[operand] = true);
        }
    }
    let (mut live, mut renamed) = (Vec::new(), Vec::new());
    for (mut instruction, is_live) in instructions.into_iter().zip(is_live) {
        renamed.push(live.len());
        instruction.operands.iter_mut().for_each(|operand| *operand = renamed[*operand]);
        live.extend(is_live.then_some(instruction));
    }
    live
}
