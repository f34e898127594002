//! The lazy graph. Building a node checks its shapes and devices, and computes nothing.

mod elementwise;
mod filter;
mod fourier;
mod growth;
mod indexing;
mod node;
mod readers;
mod reduce;
mod retention;
mod snapshot;

pub use elementwise::Argument;
pub use filter::Filter;
pub use node::Node;
pub use reduce::Reduction;

pub(crate) use node::{Operands, Recipe};
pub(crate) use retention::{SMALL_BYTES, Watchlist};
pub(crate) use snapshot::{Data, Slot, Snapshot};

use crate::Literal;
use crate::kernel::{Fold, Split, Transform};
use crate::layout::Layout;
use crate::op::Op;

/// What a node computes from its operands. Every node is a row-major sequence of elements, so each
/// kind is a rule for the element at a flat index.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Elements given from outside.
    Data,
    /// One value everywhere.
    Constant(Literal),
    /// `[start, step]`: `start + index * step`.
    Ramp,
    /// A row of the table. An operand has as many elements as the node, or just one.
    Apply(Op),
    /// A row of the table on one node and one number, which saves the commonest operand a node.
    ApplyScalar { op: Op, scalar: Literal, scalar_first: bool },
    /// `[source]` in another type.
    Cast,
    /// Some of `[base]`.
    View(Box<Layout>),
    /// `[source]`, whose shape is `split`, extended both ways. `[source, value]` for a constant edge.
    Pad { split: Split, before: usize, edge: Edge },
    /// The operands end to end along an axis. None is empty.
    Concatenate { axis: usize },
    /// `[source, places]`, where `split` is the shape of the source and the places are `u64`.
    Gather { split: Split },
    /// A fold of `[source]`, whose shape is `split`.
    Reduce { split: Split, fold: Fold },
    /// `[samples, taps]`, or `[samples, taps, history]`, filtered along the last axis.
    Fir { decimation: usize, phase: usize },
    /// A transform of `[source]`, of length `split.len`.
    Fft { split: Split, transform: Transform },
    /// `[base, value]` or `[base, value, places]`: a write that waits for the next use.
    Write(Box<Destination>),
    /// `[source]`, which is on another device.
    Transfer,
}

/// What padding puts beyond the ends of `a b c d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// `k k | a b c d | k k`
    Constant,
    /// `a a | a b c d | d d`
    Nearest,
    /// `c d | a b c d | a b`
    Wrap,
    /// `c b | a b c d | c b`
    Mirror,
}

/// The part of an array that a write changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    /// A strided region, in which no element comes twice.
    Region(Layout),
    /// Computed places along the middle axis.
    Places(Split),
}

impl Kind {
    /// Whether it needs a kernel skeleton of its own.
    pub(crate) fn is_anchor(&self) -> bool {
        matches!(self, Self::Reduce { .. } | Self::Fir { .. } | Self::Fft { .. })
    }

    /// The number that it carries. That is a kernel argument, and no part of a graph's structure.
    #[inline]
    pub(crate) fn scalar(&self) -> Option<&Literal> {
        match self {
            Self::Constant(scalar) | Self::ApplyScalar { scalar, .. } => Some(scalar),
            _ => None,
        }
    }

    /// Whether storing it could save any work.
    pub(crate) fn is_computed(&self) -> bool {
        !matches!(self, Self::Data | Self::Constant(_) | Self::Ramp | Self::View(_))
    }

    /// Roughly how many additions one element takes, beyond its operands.
    pub(crate) fn cost(&self) -> u32 {
        match self {
            Self::Constant(_) | Self::View(_) => 0,
            Self::Apply(op) | Self::ApplyScalar { op, .. } => op.row().cost,
            Self::Ramp | Self::Pad { .. } | Self::Concatenate { .. } | Self::Gather { .. } => 3,
            _ => 1,
        }
    }
}
