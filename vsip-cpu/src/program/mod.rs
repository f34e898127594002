//! A prologue or an epilogue compiled into a list of steps over strips, and the interpreter that
//! runs it.

mod chains;
mod compile;
mod display;
mod frame;
mod line;
mod partition;
mod pieces;
mod rectangles;
mod registers;
mod stream;

pub use frame::{Frame, PrimitiveOutputs};
pub use rectangles::Rectangles;
pub use stream::{Reader, Writer};

use smallvec::{SmallVec, smallvec};
use vsip_core::DType;

use crate::access::{Gatherer, Indexer, Mover, Panel, Scatterer, Walk};
use crate::level::Compiled;
use crate::ops::{Body, Chain, Operands};
use partition::{Partitioner, Shortcut};

/// No program's strips are shorter, unless its whole stage is.
pub const SHORTEST_STRIP: usize = 128;

/// Names a value. While a strip runs, each slot holds the address of its value's elements, which
/// may be in a register, in a buffer or in the primitive's outputs.
type Slot = usize;

/// The order in which a program will be given its strips.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Traversal {
    /// Each mostly follows the one before.
    Flat,
    /// They go down the long rows of a matrix, in a band as wide as a strip.
    Bands,
    /// They may be tiles, with their rows along this axis.
    Tiles(usize),
    /// Likewise, and each lies in one loop partition.
    Partitions(usize),
}

impl Traversal {
    fn tile_axis(self) -> Option<usize> {
        if let Self::Tiles(axis) | Self::Partitions(axis) = self { Some(axis) } else { None }
    }
}

/// A stage, ready to run.
pub struct Program {
    /// Run once for each frame, on one element: the values that are uniform over the launch.
    uniforms: Vec<Step>,
    /// Run once for each frame, on a whole strip: the uniforms that a loop cannot take as scalars.
    fills: Vec<Step>,
    /// Run for each strip.
    steps: Vec<Step>,
    results: Vec<Slot>,
    walks: Vec<Walk>,
    /// Where in the frame each panel is.
    panels: Vec<usize>,
    /// The loads and stores to fetch ahead, each with the size of an element.
    streams: Vec<(Location, usize)>,
    partitioner: Option<Partitioner>,
    slot_count: usize,
    frame_bytes: usize,
    /// The most elements that a strip may have.
    pub strip_len: usize,
    /// The number of flat indices.
    pub element_count: usize,
    /// Roughly how many `f32` additions an element takes as long as.
    pub work: usize,
}

struct Step {
    /// The value that it makes, or that it stores.
    slot: Slot,
    dtype: DType,
    action: Action,
    /// The offset in the frame where it writes the value, if it may need a register.
    register: Option<usize>,
    /// A store of the value. If that store is contiguous, the value is computed straight into it.
    store: Option<Location>,
    /// What to do instead of the action within a loop partition.
    shortcut: Option<(Shortcut, Mover)>,
}

/// A buffer argument, and the walk by which it is accessed.
#[derive(Clone, Copy)]
struct Location {
    buffer: usize,
    walk: usize,
}

enum Action {
    Scalar(usize),
    Primitive(usize),
    Index {
        walk: usize,
        indexer: Indexer,
        /// The uniform `[start, step]`, if the value is `start + step * index`.
        affine: Option<[Slot; 2]>,
    },
    Load {
        location: Location,
        mover: Mover,
    },
    /// A load through a panel, which is at `memory` in the frame.
    Transpose {
        location: Location,
        panel: Panel,
        memory: usize,
    },
    Gather {
        location: Location,
        displacement: Slot,
        gatherer: Gatherer,
    },
    Compute {
        name: &'static str,
        body: Body,
        operands: SmallVec<[Slot; 3]>,
    },
    Chain(Chain),
    Check {
        operands: [Slot; 2],
        report: usize,
        run: Compiled<Operands>,
    },
    Store {
        location: Location,
        mover: Mover,
    },
    /// A store through a panel, which is at `memory` in the frame.
    Collect {
        location: Location,
        panel: Panel,
        memory: usize,
    },
    /// A store with a displacement or a condition.
    Scatter {
        location: Location,
        displacement: Option<Slot>,
        condition: Option<Slot>,
        scatterer: Scatterer,
    },
}

impl Program {
    pub fn has_panels(&self) -> bool {
        !self.panels.is_empty()
    }

    /// Whether it only passes a primitive's output on to the next primitive.
    pub fn is_identity(&self) -> bool {
        matches!(self.steps[..], [Step { action: Action::Primitive(0), slot, .. }] if self.results == [slot])
    }

    fn loop_count(&self) -> usize {
        self.steps.iter().filter(|step| step.is_loop()).count()
    }
}

impl Step {
    fn is_loop(&self) -> bool {
        matches!(self.action, Action::Compute { .. } | Action::Chain(_))
    }

    fn new(slot: Slot, dtype: DType, action: Action) -> Self {
        Self { slot, dtype, action, register: None, store: None, shortcut: None }
    }

    /// The values that it reads.
    fn operands(&self) -> SmallVec<[Slot; 3]> {
        match &self.action {
            &Action::Gather { displacement, .. } => smallvec![displacement],
            Action::Compute { operands, .. } => operands.clone(),
            Action::Check { operands, .. } => operands[..].into(),
            Action::Chain(chain) => chain.operands().into(),
            Action::Store { .. } | Action::Collect { .. } => smallvec![self.slot],
            &Action::Scatter { displacement, condition, .. } => {
                [self.slot].into_iter().chain(displacement).chain(condition).collect()
            }
            Action::Scalar(_)
            | Action::Primitive(_)
            | Action::Index { .. }
            | Action::Load { .. }
            | Action::Transpose { .. } => SmallVec::new(),
        }
    }

    fn is_store(&self) -> bool {
        matches!(
            self.action,
            Action::Store { .. } | Action::Collect { .. } | Action::Scatter { .. }
        )
    }
}
