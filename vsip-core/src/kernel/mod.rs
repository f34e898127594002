//! A kernel as plain data: an anchor, with an expression fused into its loads and its stores.
//!
//! Anchors know nothing of layouts. They ask a [`Stage`] for the element at a *flat index*, its
//! row-major position in the stage's shape, and the stage turns that into addresses.

mod display;
mod fft;
mod filter;
mod image;
mod layer;
mod order;
mod overlap_save;

use smallvec::SmallVec;

pub use fft::{Fft, Transform};
pub use filter::{Correlation, Fir, Iir, Resample, Sweep};
pub use image::{Bicubic, Course, Search};
pub use layer::{Channels, Layer};
pub use order::{Find, Histogram, Scan, Sort};
pub use overlap_save::{Guard, OverlapSave};

use crate::op::Op;
use crate::{DType, Shape, Strides};

/// One launch. None of its stages is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Kernel {
    /// What happens between the stages.
    pub anchor: Anchor,
    /// Computes what the anchor reads. Absent only for [`Anchor::Map`].
    pub input: Option<Stage>,
    /// Turns what the anchor gives into stores. Run exactly once for each flat index, unless the anchor says otherwise.
    pub output: Stage,
    /// The element type of each buffer argument. A buffer is either read or written, never both.
    pub buffers: Vec<DType>,
    /// The type of each scalar argument.
    pub scalars: Vec<DType>,
}

impl Kernel {
    /// The stages, in the order that they run.
    pub fn stages(&self) -> impl Iterator<Item = &Stage> {
        let between = match &self.anchor {
            Anchor::Fft(fft) => fft.then.as_ref().map(|then| &then.0),
            _ => None,
        };
        self.input.iter().chain(between).chain([&self.output])
    }
}

/// The part of a kernel that is not elementwise.
///
/// The order in which an anchor adds may depend on its own sizes and types and on the device, but not
/// on the stages, on other reducers, on alignment or on the number of threads.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    /// Nothing: the output stage is the whole kernel.
    Map,
    /// Folds the middle axis of `[outer, len, inner]`. Result `k` of the input stage feeds reducer
    /// `k`, which gives [`Source::Anchor`] `k` over `[outer, inner]`. The input stage may have stores,
    /// and is run exactly once for each flat index.
    Reduce(Split, Vec<Reducer>),
    /// A decimating FIR filter.
    Fir(Fir),
    /// The same by transforms.
    OverlapSave(OverlapSave),
    /// A FIR filter between upsampling and decimation.
    Resample(Resample),
    /// A recursive filter.
    Iir(Iir),
    /// A filter in two dimensions.
    Correlation(Correlation),
    /// Block matching.
    Search(Search),
    /// Interpolation of images.
    Bicubic(Bicubic),
    /// A 3 x 3 convolution of many channels.
    Layer(Layer),
    /// Running sums.
    Scan(Scan),
    /// Counts of small integers.
    Histogram(Histogram),
    /// Sorted rows.
    Sort(Sort),
    /// The places of a mask's true elements.
    Find(Find),
    /// Transforms the one result of the input stage.
    Fft(Fft),
    /// Writes the output stage's one result to places given by the input stage's.
    Scatter(Scatter),
}

/// A shape seen as the axes before one axis, that axis, and the axes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Split {
    /// The product of the axes before.
    pub outer: usize,
    /// The axis itself.
    pub len: usize,
    /// The product of the axes after.
    pub inner: usize,
}

impl Split {
    /// `shape` around `axis`.
    pub fn around(shape: &[usize], axis: usize) -> Self {
        let (outer, inner) = (shape[..axis].iter().product(), shape[axis + 1..].iter().product());
        Self { outer, len: shape[axis], inner }
    }
}

/// One fold of a reduction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reducer {
    /// What it computes.
    pub fold: Fold,
    /// The type that it reads.
    pub dtype: DType,
}

/// The folds that backends provide. The graph casts to and from the few types that they take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// Of `u64`, wrapping, or of `f64`, in blocks so that the error stays small.
    Sum,
    /// Of `u64`, wrapping, or of `f64` or `c64` with the exponent kept apart, so that only the result can
    /// overflow or underflow.
    Product,
    /// As [`Op::Minimum`], of `bool`, integers, `f32` or `f64`.
    Min,
    /// As [`Op::Maximum`], of the same types.
    Max,
    /// The place along the axis, as `u64`, of the first NaN or else the first least element (zeros
    /// of either sign tie). Takes the types of `Min`.
    ArgMin,
    /// Likewise, of the first greatest element.
    ArgMax,
    /// The sum of squared deviations from the mean, of `f64`, without cancellation when the mean is
    /// large. NaN if any element is not finite.
    Deviation,
}

impl Reducer {
    /// The type that it gives.
    pub fn output(self) -> DType {
        if matches!(self.fold, Fold::ArgMin | Fold::ArgMax) { DType::U64 } else { self.dtype }
    }
}

/// `target[o, place[i], n] = value[o, i, n]`, where `place` is the input stage's `u64` result over
/// `[count]` and `value` is the output stage's result over `[outer, count, inner]`. Neither stage has
/// stores. Places past the axis are dropped, and of equal places the last wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scatter {
    /// The buffer written, dense.
    pub target: usize,
    /// The target's shape.
    pub split: Split,
    /// The number of places.
    pub count: usize,
}

/// An elementwise program with the numbers that it runs over.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    /// The structure, free of lengths, strides and scalar values.
    pub program: Program,
    /// At least one axis. Axes are merged wherever all accesses allow, so dense data has just one.
    pub shape: Shape,
    /// The index functions that the program refers to.
    pub accesses: Vec<Access>,
}

impl Stage {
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

/// The place of an instruction in its program, and so the name of what it computes.
pub type Value = usize;

/// Instructions in single-assignment form, each after its operands, with none unused but checks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    /// `I32` if the flat indices and accesses of both stages are all below 2^30, or else `I64`.
    pub index_type: DType,
    /// What is computed for each flat index.
    pub instructions: Vec<Instruction>,
    /// What is written for each flat index.
    pub stores: Vec<Store>,
    /// What is handed to the anchor for each flat index.
    pub results: Vec<Value>,
}

/// One step of a program.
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
    /// An output of the anchor, at the same flat index.
    Anchor(usize),
    /// A conversion as by Rust's `as`, between two different types of `bool` (true if not zero),
    /// the integers, `f32` and `f64`; or between `f16` and `f32`.
    Cast(Value),
    /// A `u64`, if it is below a bound. If not, it gives 0 and writes the value to a buffer of one element, which
    /// any number of threads may do at once. Only the stage's real flat indices are checked.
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
/// The options let a stage over an anchor's outputs write a view of them, such as a slice. Only the
/// output stage of an anchor other than a map or a reduction has them.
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
    /// A `bool` without which nothing is written. Where it is false the place may be out of bounds.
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
            Self::Scalar(_) | Self::Index(_) | Self::Anchor(_) => &[],
        }
    }
}
