//! How the lines of a transform or of a reduction run through a stage: see `line_span.cuh`.

use vsip_core::kernel::Stage;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Course {
    Any,
    Row,
    Column,
}

impl Course {
    /// Given the [`later_axes`] of the lines, and their `inner`.
    pub fn of(later_axes: Option<usize>, inner: usize) -> Self {
        match later_axes {
            None => Self::Any,
            Some(0) if inner == 1 => Self::Row,
            Some(_) => Self::Column,
        }
    }
}

/// Takes the stage as `[outer, len, inner]`, and gives the number of its own axes after the one
/// that holds each line along the middle, if one does.
pub fn later_axes(stage: &Stage, len: usize, inner: usize) -> Option<usize> {
    let mut after = 1;
    stage.shape.iter().rev().position(|&extent| {
        let holds = inner.is_multiple_of(after) && (after * extent).is_multiple_of(len * inner);
        after *= extent;
        holds
    })
}
