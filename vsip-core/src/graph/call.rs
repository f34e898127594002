//! A call of a routine, as a node holds it.

use std::hash::{Hash, Hasher};

use crate::Literal;
use crate::primitive::Elements;
use crate::routine::Routine;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Call {
    pub(crate) routine: Routine,
    /// The outputs after the first.
    pub(crate) further_outputs: Vec<Elements>,
    /// The element of each input that its buffer argument points at.
    pub(crate) offsets: Vec<usize>,
    pub(crate) scalars: Vec<Literal>,
}

/// Offsets and scalars are arguments, and so no part of a graph's structure.
impl Hash for Call {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.routine, &self.further_outputs).hash(state);
    }
}
