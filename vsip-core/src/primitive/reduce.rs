//! Reductions along an axis.

use std::fmt;

use smallvec::smallvec;

use super::{Declaration, Declare, Elements, Operand, Primitive, Tile};
use crate::DType;
use crate::kernel::Step;
use crate::layout::Split;
use crate::op::Op;

/// Folds the middle axis of `[outer, len, inner]`, to give `[outer, inner]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reduce {
    /// The shape.
    pub split: Split,
    /// The fold.
    pub reducer: Reducer,
}

impl Reduce {
    /// The folds that `step` makes side by side.
    pub fn reducers(step: &Step) -> Vec<Reducer> {
        let reducer = |primitive: &Primitive| match primitive {
            Primitive::Reduce(reduce) => reduce.reducer,
            _ => unreachable!("only reductions have a fold's tile"),
        };
        step.primitives.iter().map(reducer).collect()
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
    /// The exclusive or, of `bool` or unsigned integers.
    Xor,
    /// As [`Minimum`](crate::op::Op::Minimum), of `bool`, integers, `f32` or `f64`.
    Min,
    /// As [`Maximum`](crate::op::Op::Maximum), of the same types.
    Max,
    /// The index along the axis, as `u64`, of the first NaN or else the first least element. Zeros
    /// of either sign tie. Takes the same types as `Min`.
    ArgMin,
    /// Likewise, of the first greatest element.
    ArgMax,
    /// The sum of squared deviations from the mean, of `f64`, without cancellation when the mean is
    /// large. NaN if any element is not finite.
    Deviation,
}

impl Reducer {
    /// The row of the table that it folds with, if it has one.
    pub fn op(self) -> Option<Op> {
        Some(match (self.fold, self.dtype) {
            (Fold::Sum, _) => Op::Add,
            (Fold::Product, _) => Op::Mul,
            (Fold::Xor, _) => Op::Xor,
            (Fold::Min, DType::Bool) => Op::And,
            (Fold::Max, DType::Bool) => Op::Or,
            (Fold::Min, _) => Op::Minimum,
            (Fold::Max, _) => Op::Maximum,
            (Fold::ArgMin | Fold::ArgMax | Fold::Deviation, _) => return None,
        })
    }

    /// Whether it is a product that keeps its exponent apart.
    pub fn is_scaled(self) -> bool {
        self.fold == Fold::Product && !self.dtype.is_integer()
    }

    /// The type that it gives.
    pub fn output(self) -> DType {
        if matches!(self.fold, Fold::ArgMin | Fold::ArgMax) { DType::U64 } else { self.dtype }
    }
}

impl Declare for Reduce {
    fn declare(&self) -> Declaration {
        let Self { split, reducer } = *self;
        Declaration {
            operands: smallvec![Operand::fused(reducer.dtype, split.element_count())],
            result: Elements::new(reducer.output(), split.outer * split.inner),
            states: smallvec![],
            reports: Vec::new(),
            tile: Tile::Fold(split),
            cost: split.len,
            gives_estimates: false,
        }
    }
}

impl fmt::Display for Reduce {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fold = format!("{:?}", self.reducer.fold).to_lowercase();
        write!(f, "reduce the middle of {}: {fold} of {}", self.split, self.reducer.dtype)
    }
}
