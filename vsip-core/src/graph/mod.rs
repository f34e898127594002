//! The lazy graph, as data. It knows nothing of plans or of running.

mod call;
mod history;
mod node;
mod overlap;
mod snapshot;
mod structure;
mod summary;
mod tape;
mod weak;

pub use node::Node;

pub(crate) use call::Call;
pub(crate) use history::{History, Time};
pub(crate) use node::{Operands, Recipe};
pub(crate) use overlap::Overlap;
pub(crate) use snapshot::{Data, Slot, Snapshot};
pub(crate) use structure::{Item, ItemId, Structure, Write};
pub(crate) use summary::{SMALL_BYTES, bytes_made, note_bytes_made};
pub(crate) use tape::{Entry, Tape};
pub(crate) use weak::{WeakNode, WeakNodes};

use crate::Literal;
use crate::check::Requirement;
use crate::layout::{Edge, Layout, Split};
use crate::op::Op;
use crate::primitive::{Primitive, Scatter};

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
    /// `[source]`, whose shape is `split`, extended both ways and read from `before` its start for the length of
    /// the node. `[source, value]` for a constant edge.
    Pad { split: Split, before: usize, edge: Edge },
    /// The operands end to end along an axis. None is empty.
    Concatenate { axis: usize },
    /// `[source]`, whose shape is `split`, folded in order along its few middle elements. That is
    /// unrolled, and so fuses like any other expression.
    ShortFold { split: Split, op: Op },
    /// `[source, indices]`, where `split` is the shape of the source. The indices lie within its axis.
    Gather { split: Split },
    /// `[values]`, of `u64`, with 0 in place of any that breaks the requirement. That fails the reads that follow.
    Check(Requirement),
    /// The result of a primitive, on the operands that it declares.
    Primitive(Box<Primitive>),
    /// The first output of a routine, whose inputs are the operands.
    Call(Box<Call>),
    /// One of the [further outputs](Node::set_further_outputs) of `[producer]`.
    Output,
    /// `[base, value]` or `[base, value, indices]`: a write that waits for the next use.
    Write(Box<Destination>),
    /// `[source]`, which is on another device.
    Transfer,
}

/// The part of an array that a write changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Destination {
    /// A strided region, in which no element comes twice.
    Region(Layout),
    /// Computed indices along one axis.
    Indices(Scatter),
}

impl Kind {
    /// Whether it computes all of its elements, however few are read.
    #[inline]
    pub(crate) fn is_indivisible(&self) -> bool {
        matches!(self, Self::Primitive(_) | Self::Call(_))
    }

    /// Whether it is stored by a plan of its own, which runs before that of its readers. A
    /// transfer's operand is planned for another device, and a write waits to see who still holds
    /// its base.
    #[inline]
    pub(crate) fn is_materialisation_point(&self) -> bool {
        matches!(self, Self::Write(_) | Self::Transfer)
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
    #[inline]
    pub(crate) fn is_computed(&self) -> bool {
        !matches!(self, Self::Data | Self::Constant(_) | Self::Ramp | Self::View(_))
    }

    /// How many elements of an operand go into each of its own, where that is fixed and fused.
    pub(crate) fn unrolling(&self) -> u32 {
        if let Self::ShortFold { split, .. } = self { split.len as u32 } else { 1 }
    }

    /// Roughly how many additions one element takes, beyond its operands.
    pub(crate) fn cost(&self) -> u32 {
        match self {
            Self::Constant(_) | Self::View(_) => 0,
            Self::Apply(op) | Self::ApplyScalar { op, .. } => op.row().cost,
            Self::Ramp | Self::Pad { .. } | Self::Concatenate { .. } | Self::Gather { .. } => 3,
            Self::ShortFold { split, .. } => split.len as u32 - 1,
            Self::Primitive(primitive) => primitive.declare().cost.try_into().unwrap_or(u32::MAX),
            Self::Data | Self::Cast | Self::Check(_) => 1,
            // Like data, they are loaded.
            Self::Call(_) | Self::Output | Self::Write(_) | Self::Transfer => 1,
        }
    }
}
