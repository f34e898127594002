//! A kernel as plain data.
//!
//! A kernel has one [`Phase`], or several that pass tiles of data to each other.
//!
//! A phase is a list of [`Step`]s and an epilogue. Each step is a primitive, such as an FFT, with
//! a *prologue* that computes the primitive's operands. The *epilogue* turns the last step's
//! results into stores. Prologues and epilogues are elementwise programs, and both are [`Stage`]s.
//!
//! Primitives know nothing of layouts. They ask a stage for the element at a *flat index*, which is
//! its row-major position in the stage's shape, and the stage turns that into addresses.

mod body;
mod display;
mod tiling;

use smallvec::SmallVec;

pub use body::{Body, Cursor, Pass, Role, Variable};
pub use tiling::{FoldedTiles, Segments, Tiling, Window};

use crate::op::Op;
use crate::primitive::{Elements, Primitive, Tile};
use crate::{DType, Shape, Strides};

/// One launch. None of its stages is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// In the order that they run.
    pub phases: Vec<Phase>,
    /// How several phases share their data. A kernel with one phase has none.
    pub tiling: Option<Tiling>,
    /// The element type of each buffer argument. A buffer is either read or written, never both.
    pub buffers: Vec<DType>,
    /// The type of each scalar argument.
    pub scalars: Vec<DType>,
}

/// Work that goes from loads to stores, with everything between them in registers or in cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Phase {
    /// The steps run in order on one [`Tile`]. An elementwise phase has no steps.
    pub steps: Vec<Step>,
    /// Turns the last step's results into stores. It runs once for each flat index, unless that
    /// step produces estimates that it later corrects.
    pub epilogue: Stage,
}

/// A primitive and its prologue.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    /// Computes the fused operands. Only a reduction's prologue may have stores, because it runs
    /// exactly once for each flat index. Other prologues may run any number of times.
    pub prologue: Stage,
    /// One primitive, or reductions of one shape.
    pub primitives: Vec<Primitive>,
}

impl Step {
    /// A step of one primitive.
    pub fn new(prologue: Stage, primitive: impl Into<Primitive>) -> Self {
        Self { prologue, primitives: vec![primitive.into()] }
    }

    /// The types and lengths of the values that it passes to the next prologue, or to the epilogue.
    pub fn results(&self) -> impl Iterator<Item = Elements> {
        self.primitives
            .iter()
            .map(|primitive| primitive.declare().result)
            .filter(|result| result.len > 0)
    }
}

impl Phase {
    /// The stages, in the order that they run.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.steps.iter().map(|step| &step.prologue).chain([&self.epilogue])
    }

    /// What its steps work on, if it has any.
    pub fn tile(&self) -> Option<Tile> {
        Some(self.steps.first()?.primitives[0].declare().tile)
    }
}

impl Kernel {
    /// A kernel of one phase.
    pub fn new(
        steps: Vec<Step>,
        epilogue: Stage,
        buffers: Vec<DType>,
        scalars: Vec<DType>,
    ) -> Self {
        Self { phases: vec![Phase { steps, epilogue }], tiling: None, buffers, scalars }
    }

    /// The stages, in the order that they run.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.phases.iter().flat_map(Phase::stages)
    }

    /// The instructions in its code, that of a loop's body included.
    pub fn instruction_count(&self) -> usize {
        let steps = self.phases.iter().flat_map(|phase| &phase.steps);
        let unrolled = steps.map(|step| match &step.primitives[0] {
            Primitive::Recurrence(recurrence) => recurrence.body.work().min(1 << 12),
            _ => 0,
        });
        self.stages().map(|stage| stage.program.instructions.len()).chain(unrolled).sum()
    }

    /// The number of the local that a stage calls `buffer`, if that is no argument.
    pub fn local(&self, buffer: usize) -> Option<usize> {
        buffer.checked_sub(self.buffers.len())
    }

    /// The last phase, if that is a reduction whose rows are made of tiles. Its epilogue then runs after
    /// all the tiles, and reaches no local.
    pub fn folded_tiles(&self) -> Option<FoldedTiles> {
        match (self.phases.last()?.tile()?, self.tiling.as_ref()?) {
            (Tile::Fold(split), tiling) if !split.outer.is_multiple_of(tiling.tiles) => {
                Some(FoldedTiles { split, abreast: tiling.tiles / (split.outer * split.len) })
            }
            _ => None,
        }
    }
}

/// A prologue or an epilogue: an elementwise program, with the shape and the strides that it runs
/// over.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stage {
    /// The structure, free of lengths, strides and scalar values.
    pub program: Program,
    /// At least one axis. Axes are merged wherever all accesses allow, so dense data has just one.
    pub shape: Shape,
    /// The index functions that the program refers to.
    pub accesses: Vec<Access>,
}

impl Stage {
    /// The buffer and the access of each load, with the type that it moves.
    pub fn loads(&self) -> impl Iterator<Item = (usize, &Access, DType)> + Clone {
        self.program.instructions.iter().filter_map(|instruction| match instruction.source {
            Source::Load { buffer, access, .. } => {
                Some((buffer, &self.accesses[access], instruction.dtype))
            }
            _ => None,
        })
    }

    /// Likewise for each store.
    pub fn stores(&self) -> impl Iterator<Item = (usize, &Access, DType)> + Clone {
        let Program { instructions, stores, .. } = &self.program;
        stores.iter().map(|store| {
            (store.buffer, &self.accesses[store.access], instructions[store.value].dtype)
        })
    }

    /// The number of flat indices.
    pub fn element_count(&self) -> usize {
        self.shape.iter().product()
    }
}

/// `offset + sum of strides[axis] * coordinate[axis]`, over a stage's shape.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    /// The value at flat index 0.
    pub offset: isize,
    /// One for each axis of the stage. May be 0 or negative.
    pub strides: Strides,
}

/// The index of an instruction in its program, which also names the value that it computes.
pub type Value = usize;

/// Instructions in SSA form, each after its operands. There is no dead code, except for checks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// `I32` if the flat indices and accesses of all the stages are all below 2^30, or else `I64`.
    pub index_type: DType,
    /// What is computed for each flat index.
    pub instructions: Vec<Instruction>,
    /// What is written for each flat index.
    pub stores: Vec<Store>,
    /// The values passed to the step's primitives for each flat index: their fused operands, in
    /// order.
    pub results: Vec<Value>,
}

/// One instruction of a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Instruction {
    /// The type of the value.
    pub dtype: DType,
    /// Where the value comes from.
    pub source: Source,
}

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// A scalar argument.
    Scalar(usize),
    /// The value of an access itself, in the index type.
    Index(usize),
    /// The element of a buffer at an access plus a displacement. The sum is always in bounds.
    Load {
        /// The buffer argument.
        buffer: usize,
        /// The access.
        access: usize,
        /// A computed number of elements, in the index type.
        displacement: Option<Value>,
    },
    /// The result of one of the previous step's primitives, at the same flat index.
    Primitive(usize),
    /// A conversion as by Rust's `as`, between two different types of `bool` (true if not zero),
    /// the integers, `f32` and `f64`; or between `f16` and `f32`.
    Cast(Value),
    /// A bounds check, which passes a `u64` through if it is below the bound. Otherwise it yields 0
    /// and writes the value to a one-element buffer, which any number of threads may do at once.
    /// Only flat indices that lie within the stage are checked.
    Check {
        /// The value, and the bound, which is a scalar.
        operands: [Value; 2],
        /// The buffer argument.
        report: usize,
    },
    /// A row of the operation table, for a type `T` whose arm has a native body.
    Apply {
        /// The row.
        op: Op,
        /// The row's `T`. Never `f16`.
        on: DType,
        /// The operands, with the types that the row declares.
        operands: SmallVec<[Value; 3]>,
    },
}

/// Writes a value to a buffer. No element is written twice, by this store or another.
///
/// The displacement and the condition let an epilogue write a view of a primitive's result, such as
/// a slice. They are not used after a reduction, or in a kernel with no steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Store {
    /// The buffer argument.
    pub buffer: usize,
    /// The access.
    pub access: usize,
    /// What is written.
    pub value: Value,
    /// A computed number of elements to add to the access, in the index type.
    pub displacement: Option<Value>,
    /// A `bool` that must be true for the store to happen. Where it is false, the offset may be out
    /// of bounds.
    pub condition: Option<Value>,
}

impl Store {
    /// The values that this reads.
    pub fn operands(&self) -> impl Iterator<Item = Value> {
        [self.value].into_iter().chain(self.displacement).chain(self.condition)
    }
}

impl Source {
    /// The values that this reads.
    pub fn operands(&self) -> &[Value] {
        match self {
            Self::Load { displacement, .. } => displacement.as_slice(),
            Self::Cast(value) => std::slice::from_ref(value),
            Self::Check { operands, .. } => operands,
            Self::Apply { operands, .. } => operands,
            Self::Scalar(_) | Self::Index(_) | Self::Primitive(_) => &[],
        }
    }
}
