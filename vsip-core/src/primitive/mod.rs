//! Primitives: the operations that are not elementwise. Each is declared once, in its own file.
//!
//! A primitive is a struct of sizes and types, which both a graph node and a kernel step hold. The
//! planner sees only its [`Declaration`], and each backend has one `match` on [`Primitive`].
//!
//! A field that names a buffer or a scalar holds the number of that kernel argument. The code that
//! builds the node numbers them from 0, and the planner binds the arguments to those numbers.
//!
//! A primitive's order of summation may depend on its own fields and on the device. It must not
//! depend on its prologue or epilogue, on other primitives, on alignment or on the number of
//! threads.

mod bicubic;
mod bitcast;
mod correlation;
mod fft;
mod find;
mod fir;
mod histogram;
mod iir;
mod layer;
mod overlap_save;
mod rank;
mod recurrence;
mod reduce;
mod resample;
mod scan;
mod scatter;
mod search;
mod sliding;
mod sort;
mod weight_gradient;

use std::fmt;

use smallvec::SmallVec;

pub use bicubic::Bicubic;
pub use bitcast::Bitcast;
pub use correlation::{Correlation, CorrelationAxis};
pub use fft::{Fft, FftLimits, Transform, root_of_unity};
pub use find::Find;
pub use fir::Fir;
pub use histogram::Histogram;
pub use iir::Iir;
pub use layer::{Channels, Layer};
pub use overlap_save::{Guard, OverlapSave};
pub use rank::{Rank, Statistic, WindowAxis};
pub use recurrence::{LoopBuffers, Recurrence};
pub use reduce::{Fold, Reduce, Reducer};
pub use resample::Resample;
pub use scan::Scan;
pub use scatter::Scatter;
pub use search::{Search, SearchAxis};
pub use sliding::Sliding;
pub use sort::Sort;
pub use weight_gradient::WeightGradient;

use crate::DType;
use crate::check::Requirement;
use crate::layout::Split;

macro_rules! primitives {
    ($($name:ident),+ $(,)?) => {
        /// Any primitive.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive {
            $(#[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)+
        }

        impl Primitive {
            /// All that the planner knows of it.
            pub fn declare(&self) -> Declaration {
                match self {
                    $(Self::$name(primitive) => Declare::declare(primitive),)+
                }
            }

            /// Gives new numbers to its arguments, when its kernel merges with others.
            pub(crate) fn renumber(&mut self, numbers: Numbers<'_>) {
                match self {
                    $(Self::$name(primitive) => Declare::renumber(primitive, numbers),)+
                }
            }
        }

        impl fmt::Display for Primitive {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$name(primitive) => fmt::Display::fmt(primitive, f),)+
                }
            }
        }

        $(impl From<$name> for Primitive {
            fn from(primitive: $name) -> Self {
                Self::$name(primitive)
            }
        })+
    };
}

primitives! {
    Bicubic, Bitcast, Correlation, Fft, Find, Fir, Histogram, Iir, Layer, OverlapSave, Rank, Recurrence,
    Reduce, Resample, Scan, Scatter, Search, Sliding, Sort, WeightGradient,
}

trait Declare {
    fn declare(&self) -> Declaration;

    /// Needed only by a primitive that has arguments, and a tile that is not private.
    fn renumber(&mut self, _numbers: Numbers<'_>) {}
}

/// The new number of each argument, from its old one.
#[derive(Clone, Copy)]
pub(crate) struct Numbers<'a> {
    pub(crate) buffer: &'a dyn Fn(usize) -> usize,
    pub(crate) scalar: &'a dyn Fn(usize) -> usize,
}

/// A primitive's operands and results, and how it may share a kernel.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// In the order of the node's operands. The first is always fused, and all fused operands have
    /// the same length.
    pub operands: SmallVec<[Operand; 4]>,
    /// The elements that it passes to the next prologue or to the epilogue, by flat index.
    pub result: Elements,
    /// Its further outputs, which it stores itself. Most are for the next block of a stream.
    pub states: SmallVec<[State; 1]>,
    /// Where it reports the indices that it checks itself.
    pub reports: Vec<Report>,
    /// What it works on at once.
    pub tile: Tile,
    /// Roughly how many additions an element of the result takes.
    pub cost: usize,
    /// Whether it may pass on a value and later overwrite it with a better one. Such a kernel
    /// contains no index checks.
    pub gives_estimates: bool,
}

/// The type and the number of some elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elements {
    /// The type.
    pub dtype: DType,
    /// The number.
    pub len: usize,
}

impl Elements {
    /// `len` of `dtype`.
    pub fn new(dtype: DType, len: usize) -> Self {
        Self { dtype, len }
    }
}

/// An input of a primitive.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// How it is read.
    pub read: Read,
    /// What it holds.
    pub elements: Elements,
}

/// How a primitive reads an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    /// By flat index, as the next result of its prologue. The operand need not be stored.
    Fused,
    /// From this buffer argument, which is dense, and aligned only as its elements are.
    Whole(usize),
    /// From this scalar argument, which may change without a new plan. The operand is a constant.
    Uniform(usize),
}

impl Operand {
    fn fused(dtype: DType, len: usize) -> Self {
        Self { read: Read::Fused, elements: Elements::new(dtype, len) }
    }

    fn whole(buffer: usize, dtype: DType, len: usize) -> Self {
        Self { read: Read::Whole(buffer), elements: Elements::new(dtype, len) }
    }

    fn uniform(scalar: usize, dtype: DType) -> Self {
        Self { read: Read::Uniform(scalar), elements: Elements::new(dtype, 1) }
    }

    /// A whole operand that may be absent.
    fn optional(buffer: Option<usize>, elements: Elements) -> Option<Self> {
        buffer.map(|buffer| Self { read: Read::Whole(buffer), elements })
    }
}

/// A buffer argument to which a primitive writes a value that fails a check, as a
/// [stage](crate::kernel::Source::Check) does.
#[derive(Clone, Copy, Debug)]
pub struct Report {
    /// The argument.
    pub buffer: usize,
    /// What the value has failed.
    pub requirement: Requirement,
}

/// A further output, such as what a filter leaves for its next block.
#[derive(Clone, Copy, Debug)]
pub struct State {
    /// The buffer argument that it fills.
    pub buffer: usize,
    /// What that holds.
    pub elements: Elements,
    /// Whether the state depends only on the fused operands, and not on the previous state. If so,
    /// a bad index in an earlier block does not invalidate it.
    pub forgets: bool,
}

/// The part of its data that a primitive holds in cache or on the chip at once. Primitives share a
/// phase only if their tiles are equal, and a kernel only if none is private.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    /// Whatever the backend chooses, which no other primitive can share.
    Private,
    /// Whole lines along the middle axis, in this type. Such primitives can follow one another.
    Lines(Split, DType),
    /// Runs along the middle axis, each read once. Such primitives can run side by side, and their
    /// prologue may store.
    Fold(Split),
    /// Any run of a channel's outputs, with the samples that they depend on.
    Stretch(Stretch),
    /// Any of so many independent *problems*, such as the rows of a sort. Each has an equal run of the
    /// fused operand, of the result and of any state.
    Batch(usize),
}

/// How the outputs of a filter depend on its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stretch {
    /// The number of independent signals.
    pub channels: usize,
    /// Of each.
    pub outputs: usize,
    /// The samples from one output to the next.
    pub step: usize,
    /// Outputs `a..b` read no samples outside `a * step + reach[0]..b * step + reach[1]`. Nor does the
    /// state, if they include the last.
    pub reach: [isize; 2],
}
