//! Builds reductions from the few folds that backends provide.

use smallvec::smallvec;

use super::shapes;
use super::types::{Class, check_type};
use crate::graph::{Kind, Node};
use crate::layout::Split;
use crate::op::Op;
use crate::primitive::{Fold, Reduce, Reducer};
use crate::{DType, Literal, Result, Shape};

/// The longest axis whose fold is unrolled.
const SHORT_AXIS: usize = 4;

/// What a reduction computes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    /// Of numbers. Integers are widened to 64 bits, and floats are added in `f64`.
    Sum,
    /// Of numbers, likewise.
    Product,
    /// Of floating-point or complex numbers.
    Mean,
    /// The squared deviations from the mean, over the count less this many degrees of freedom.
    Variance(usize),
    /// Of real numbers.
    Min,
    /// Of real numbers.
    Max,
    /// Of real numbers.
    ArgMin,
    /// Of real numbers.
    ArgMax,
    /// Of `bool`.
    Any,
    /// Of `bool`.
    All,
    /// Of `bool`.
    Count,
}

impl Reduction {
    fn check(self, dtype: DType) -> Result<()> {
        let what = "the input of this reduction";
        match self {
            Self::Sum | Self::Product => Class::Number.check(dtype, what),
            Self::Mean | Self::Variance(_) => Class::Field.check(dtype, what),
            Self::Min | Self::Max | Self::ArgMin | Self::ArgMax if dtype == DType::Bool => Ok(()),
            Self::Min | Self::Max | Self::ArgMin | Self::ArgMax => Class::Real.check(dtype, what),
            Self::Any | Self::All | Self::Count => check_type(dtype, DType::Bool, what),
        }
    }
}

/// The type in which sums and products of `dtype` are kept. Wrapping makes signs immaterial.
pub(super) fn accumulator(dtype: DType) -> DType {
    match dtype {
        _ if dtype.is_integer() => DType::U64,
        _ if dtype.is_complex() => DType::C64,
        _ => DType::F64,
    }
}

impl Node {
    /// Removes `axis`, or every axis, by a reduction.
    pub fn reduce(&self, reduction: Reduction, axis: Option<usize>) -> Result<Self> {
        reduction.check(self.dtype())?;
        let shape = shapes::reduced(self.shape(), reduction, axis)?;
        let all = Split { outer: 1, len: self.len(), inner: 1 };
        let split = axis.map_or(all, |axis| Split::around(self.shape(), axis));
        let fold = |source: Self, fold: Fold, of_nothing: f64| {
            let reducer = Reducer { fold, dtype: source.dtype() };
            if split.len == 0 {
                return Self::constant(
                    self.context(),
                    Literal::from_f64(of_nothing, reducer.output()),
                    &shape,
                );
            }
            match source.fold_sliding(fold, split, &shape)? {
                Some(folded) => Ok(folded),
                None => source.fold_directly(fold, split, shape.clone()),
            }
        };
        let over = |total: Self, ddof: usize| {
            let count = shapes::degrees_of_freedom(split.len, ddof);
            total.beneath_view(|all| Self::apply(Op::Div, [all, self.scalar(Literal::new(count))]))
        };
        let dtype = self.dtype();
        let sum = |part: Self| fold(part.cast(accumulator(dtype.real())), Fold::Sum, 0.0);
        let extreme = |kind: Fold| {
            fold(self.cast(if dtype == DType::F16 { DType::F32 } else { dtype }), kind, 0.0)
        };
        let (result, dtype) = match reduction {
            Reduction::Sum => (self.by_parts(sum, Op::MakeComplex)?, dtype.summed()),
            Reduction::Mean => (self.by_parts(|part| over(sum(part)?, 0), Op::MakeComplex)?, dtype),
            Reduction::Variance(freedom) => {
                let deviation = |part: Self| fold(part.cast(DType::F64), Fold::Deviation, 0.0);
                let total = self.by_parts(deviation, Op::Add)?;
                (over(total, freedom)?, dtype.real())
            }
            Reduction::Product => {
                (fold(self.cast(accumulator(dtype)), Fold::Product, 1.0)?, dtype.summed())
            }
            Reduction::Min => (extreme(Fold::Min)?, dtype),
            Reduction::Max => (extreme(Fold::Max)?, dtype),
            Reduction::ArgMin => (extreme(Fold::ArgMin)?, DType::U64),
            Reduction::ArgMax => (extreme(Fold::ArgMax)?, DType::U64),
            Reduction::Any => (fold(self.clone(), Fold::Max, 0.0)?, dtype),
            Reduction::All => (fold(self.clone(), Fold::Min, 1.0)?, dtype),
            Reduction::Count => (fold(self.cast(DType::U64), Fold::Sum, 0.0)?, DType::U64),
        };
        result.beneath_view(|all| Ok(all.cast(dtype)))
    }

    /// Folds the middle of `split` by reading all of it.
    pub(super) fn fold_directly(&self, fold: Fold, split: Split, shape: Shape) -> Result<Self> {
        let (reducer, operands) = (Reducer { fold, dtype: self.dtype() }, smallvec![self.clone()]);
        // A lone result gains nothing, and as a primitive it shares a kernel with the array's other folds.
        let is_short = split.len <= SHORT_AXIS && split.outer * split.inner > 1;
        match reducer.op().filter(|_| is_short && !reducer.is_scaled()) {
            Some(op) => Self::pending(Kind::ShortFold { split, op }, self.dtype(), shape, operands),
            None => Self::primitive(Reduce { split, reducer }, shape, operands),
        }
    }

    /// `reduce` of a real node, or of each part of a complex one, joined by `join`.
    fn by_parts(&self, reduce: impl Fn(Self) -> Result<Self>, join: Op) -> Result<Self> {
        if !self.dtype().is_complex() {
            return reduce(self.clone());
        }
        let part = |op: Op| reduce(Self::apply(op, [self.clone()])?);
        Self::apply(join, [part(Op::Re)?, part(Op::Im)?])
    }
}
