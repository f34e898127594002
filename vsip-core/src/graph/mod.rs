//! The lazy graph. Building a node checks its shapes and devices, and computes nothing.

mod call;
mod correlation;
mod elementwise;
mod filter;
mod fir;
mod fourier;
mod gather;
mod growth;
mod iir;
mod image;
mod indexing;
mod layer;
mod leaps;
mod leaves;
mod node;
mod order;
mod overlap_save;
mod readers;
mod reduce;
mod retention;
mod signature;
mod snapshot;

pub use crate::layout::Edge;
pub use call::Window;
pub use correlation::{Border, Mode};
pub use elementwise::Argument;
pub use filter::Filter;
pub use fir::Method;
pub use iir::Cascade;
pub use layer::LayerWeights;
pub use node::Node;
pub use reduce::Reduction;

pub(crate) use call::Call;
pub(crate) use fir::Filtering;
pub(crate) use layer::LayerSizes;
pub(crate) use node::{Operands, Recipe};
pub(crate) use overlap_save::Framing;
pub(crate) use retention::{SMALL_BYTES, Watchlist};
pub(crate) use snapshot::{Data, Slot, Snapshot};

use crate::Literal;
use crate::check::Requirement;
use crate::kernel::{Course, Fold, Split, Sweep, Transform};
use crate::layout::Layout;
use crate::op::Op;
use crate::routine::Shared;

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
    /// `[source, places]`, where `split` is the shape of the source. The places are integers within its axis.
    Gather { split: Split },
    /// `[values]`, of `u64`, with 0 in place of any that breaks the requirement. That fails the reads that follow.
    Check(Requirement),
    /// A fold of `[source]`, whose shape is `split`.
    Reduce { split: Split, fold: Fold },
    /// `[samples, taps]`, then the tables of overlap-save, and then any history, filtered along the last axis.
    Fir(Box<Filtering>),
    /// `[samples, branches, phase]`, or with a `history` after them. The phase is a constant.
    Resample { down: usize, tap_count: usize },
    /// `[samples, coefficients, leaps]`, or with a `state` after them.
    Iir,
    /// The state that an `Iir` of the same operands ends in. That node's kernel stores it on the side.
    IirState,
    /// `[samples, taps]`, correlated over the last two axes.
    Correlate(Box<[Sweep; 2]>),
    /// `[image, reference]`, or with guesses of the rows and of the columns after them.
    Search { courses: Box<[Course; 2]>, keeps_best: bool },
    /// `[positions, images]`.
    Bicubic { height: usize, width: usize },
    /// `[fine features, weights, bias]`, or with coarse features after them.
    Layer(Box<LayerSizes>),
    /// Running sums of `[source]`, whose shape is `split`.
    Scan { split: Split },
    /// Counts of the values along the last axis of `[source]`.
    Histogram,
    /// `[source]`, sorted along the last axis.
    Sort { gives_places: bool, is_for_median: bool },
    /// The flat indices of the true elements of `[mask]`, which have been counted.
    Find,
    /// A transform of `[source]`, of length `split.len`.
    Fft { split: Split, transform: Transform },
    /// `[base, value]` or `[base, value, places]`: a write that waits for the next use.
    Write(Box<Destination>),
    /// An output of a routine, whose inputs are the operands.
    Call(Shared<Call>),
    /// `[source]`, which is on another device.
    Transfer,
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
        use Kind::*;
        self.carries_state()
            || matches!(
                self,
                Reduce { .. }
                    | Fft { .. }
                    | Correlate(_)
                    | Search { .. }
                    | Bicubic { .. }
                    | Layer(_)
                    | Scan { .. }
                    | Histogram
                    | Sort { .. }
                    | Find
            )
    }

    /// Whether its kernel can store, on the side, what the next block of a stream needs.
    #[inline]
    pub(crate) fn carries_state(&self) -> bool {
        matches!(self, Self::Fir(_) | Self::Resample { .. } | Self::Iir)
    }

    /// Whether its kernel may run the output stage on values that it then corrects.
    pub(crate) fn is_speculative(&self) -> bool {
        matches!(self, Self::Fir(filtering) if filtering.method == Method::Guarded)
    }

    /// Whether it is stored by other means than a plan, and so before any plan that reads it.
    #[inline]
    pub(crate) fn is_boundary(&self) -> bool {
        matches!(self, Self::Write(_) | Self::Transfer | Self::IirState | Self::Call(_))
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
