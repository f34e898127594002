//! Finds the product that a stage starts with, if the last pass of the transform before it can take it over. That is the
//! scaling of an inverse, or the response in a convolution. It rounds as the stage would, so no bit changes.

use std::fmt;

use vsip_core::backend::Arguments;
use vsip_core::kernel::{Source, Stage, Store};
use vsip_core::op::Op;
use vsip_core::primitive::Transform;

use super::Precision;
use super::passes::Multiplier;
use crate::access::{Strip, Walk};

/// What the results of a transform of rows are multiplied by.
pub enum Factor {
    /// A real scalar argument.
    Scale(usize),
    /// A buffer argument, in which those for each row lie side by side.
    Weights(usize, Walk),
}

impl Factor {
    /// The factor for rows of `len`, and the stage that is left.
    pub fn split_off(stage: &Stage, transform: Transform, len: usize) -> Option<(Self, Stage)> {
        let program = &stage.program;
        let source = |value: usize| &program.instructions[value].source;
        let is_output = |&value: &usize| matches!(source(value), Source::Primitive(_));
        let mut readers = (0..program.instructions.len())
            .filter(|&value| source(value).operands().iter().any(is_output));
        let (product, None) = (readers.next()?, readers.next()) else { return None };
        let stored = program.stores.iter().flat_map(Store::operands);
        if stored.chain(program.results.iter().copied()).any(|value| is_output(&value)) {
            return None;
        }
        let Source::Apply { op, operands, .. } = source(product) else { return None };
        let other = operands.iter().copied().find(|value| !is_output(value))?;
        let factor = match (transform, op, source(other)) {
            (Transform::Inverse, Op::MulReal, &Source::Scalar(number)) => Self::Scale(number),
            (Transform::Forward, Op::Mul, &Source::Load { buffer, access, displacement: None }) => {
                let walk = Walk::new(&stage.accesses[access], &stage.shape, None);
                walk.contiguous(Strip::flat(0, len))
                    .filter(|_| walk.line_len().is_multiple_of(len))?;
                Self::Weights(buffer, walk)
            }
            _ => return None,
        };
        let mut rest = stage.clone();
        rest.program.instructions[product].source = Source::Primitive(0);
        Some((factor, rest))
    }

    /// Its value for the row that starts at flat index `start`.
    pub fn of_row<T: Precision>(&self, arguments: &Arguments<'_>, start: usize) -> Multiplier<T> {
        match self {
            &Self::Scale(number) => {
                Multiplier { scale: arguments.scalars[number].get(), ..Multiplier::one() }
            }
            Self::Weights(buffer, walk) => {
                let offset = walk.contiguous(Strip::flat(start, 1)).expect("the walk has no table");
                let weights = (arguments.buffers[*buffer] as *const [T; 2]).wrapping_offset(offset);
                Multiplier { weights: Some(weights), ..Multiplier::one() }
            }
        }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scale(number) => write!(f, "scalar{number}"),
            Self::Weights(buffer, walk) => write!(f, "buffer{buffer}({walk})"),
        }
    }
}
