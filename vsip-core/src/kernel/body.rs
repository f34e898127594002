//! The body of a loop: one step of one lane, as a list of small kernels.

use std::fmt;

use super::{Kernel, Stage};
use crate::Literal;
use crate::check::Requirement;
use crate::primitive::Elements;

/// What a [`Recurrence`](crate::primitive::Recurrence) does at each step.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Body {
    /// Every array that a step reads or writes. Those of one role are in the order of the
    /// primitive's operands, or of its outputs.
    pub variables: Vec<Variable>,
    /// In the order that they run. Each variable is written once, before it is read.
    pub passes: Vec<Pass>,
    /// The elements that each input has for one sample. Narrower inputs are padded to this.
    pub pitch: usize,
    /// `None` if each step reads one sample and gives one output.
    pub cursor: Option<Cursor>,
}

/// How a loop that sets its own pace moves along its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cursor {
    /// The samples that a step reads.
    pub window: usize,
    /// A lower bound on [`Role::Advance`], which is at least 1.
    pub min_advance: usize,
}

impl Cursor {
    /// The advance that stops a lane, since no stream is so long.
    pub const STOP: i64 = 1 << 62;
}

/// A dense array of one lane.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// Where it comes from, or where it goes.
    pub role: Role,
    /// What it holds.
    pub elements: Elements,
}

/// The part that a variable plays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The window of an input that starts at the cursor.
    Input,
    /// What the last step left.
    State,
    /// The next value of the state that has this variable's number.
    Next(usize),
    /// A part of the state that no step changes.
    Parameter,
    /// An array that all lanes share, with its elements if they are few integers. Gathers at known
    /// indices can then be unrolled into moves.
    Captured(Option<Vec<Literal>>),
    /// What a step gives.
    Output,
    /// One `bool`: whether the outputs count. Only a body with a cursor has it.
    Emit,
    /// One `i64`: the samples that the cursor moves on by, up to [`Cursor::STOP`]. Likewise.
    Advance,
    /// What one pass leaves for later ones.
    Local,
    /// Where a check reports a bad value.
    Report(Requirement),
}

impl Role {
    /// Whether all the lanes have the one variable.
    pub fn is_shared(&self) -> bool {
        matches!(self, Self::Captured(_) | Self::Report(_))
    }
}

/// A kernel of a body, with its arguments.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Pass {
    /// One phase: a map, or reductions that each [have a row](crate::primitive::Reducer::op) of the
    /// table. No store has a displacement or a condition.
    pub kernel: Kernel,
    /// For each buffer argument, a variable and the element of it that the argument points at.
    pub buffers: Vec<(usize, isize)>,
    /// The value of each scalar argument.
    pub scalars: Vec<Literal>,
}

impl Body {
    /// The variables that have `role`, with their numbers.
    pub fn all(&self, role: Role) -> impl Iterator<Item = (usize, Elements)> + Clone {
        let numbered = self.variables.iter().enumerate();
        numbered.filter(move |(_, own)| own.role == role).map(|(n, own)| (n, own.elements))
    }

    /// The samples that a step reads.
    pub fn window(&self) -> usize {
        self.cursor.map_or(1, |cursor| cursor.window)
    }

    /// Whether the loop gives the number of each lane's outputs. One with no outputs has that for a result.
    pub fn has_counts(&self) -> bool {
        self.cursor.is_some() || self.all(Role::Output).next().is_none()
    }

    /// The stages of all its passes.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.passes.iter().flat_map(|pass| pass.kernel.stages())
    }

    /// The instructions that one step runs.
    pub fn work(&self) -> usize {
        self.stages().map(|stage| stage.element_count() * stage.program.instructions.len()).sum()
    }
}

impl fmt::Display for Body {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, Variable { role, elements }) in self.variables.iter().enumerate() {
            let role = match role {
                Role::Captured(_) => "captured".to_owned(),
                Role::Next(state) => format!("the next variable{state}"),
                _ => format!("{role:?}").to_lowercase(),
            };
            writeln!(f, "variable{number}: {} {}, {role}", elements.len, elements.dtype)?;
        }
        self.passes.iter().try_for_each(|Pass { kernel, buffers, scalars }| {
            write!(f, "on the variables {buffers:?} and the scalars {scalars:?}: {kernel}")
        })
    }
}
