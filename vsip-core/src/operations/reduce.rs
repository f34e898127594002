//! Builds reductions from the few folds that backends provide.

use smallvec::smallvec;

use super::expressions::{add, gather_in_range, with_index};
use super::shapes;
use super::types::{Class, check_type};
use crate::graph::{Kind, Node};
use crate::layout::Split;
use crate::op::Op;
use crate::primitive::{Fold, Reduce, Reducer, Tile};
use crate::{DType, Literal, Result, Shape};

/// The longest axis whose fold is unrolled.
pub(super) const SHORT_AXIS: usize = 4;
/// The same from this many results. So many mostly come from broadcasts, as the distances between all pairs of
/// points do, and a primitive's results might have to be stored.
const SHORT_AXIS_OF_MANY: (usize, usize) = (16, 1 << 25);
/// Fewer rows of transforms than this would not fill a device.
const MIN_ROWS: usize = 64;
/// Storing fewer elements than this costs less than another launch.
const MIN_ELEMENTS: usize = 1 << 20;
/// The most nodes to look through for transforms.
const MAX_DEPTH: usize = 16;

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
        if axis.is_none()
            && let Some(source) = self.in_memory_order(reduction)?
        {
            return source.reduce(reduction, None);
        }
        if axis.is_none()
            && let Some(result) = self.extreme_by_rows(reduction)?
        {
            return Ok(result);
        }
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
            if source.is_traced() {
                return source.fold_in_step(fold, split, shape.clone());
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

    /// A transposed view with its axes put back, if their order has no effect on the result.
    fn in_memory_order(&self, reduction: Reduction) -> Result<Option<Self>> {
        let is_exact = match reduction {
            Reduction::Sum | Reduction::Product => self.dtype().is_integer(),
            Reduction::Min
            | Reduction::Max
            | Reduction::Any
            | Reduction::All
            | Reduction::Count => true,
            _ => false,
        };
        let Kind::View(layout) = self.kind() else { return Ok(None) };
        let order = layout.memory_order();
        let is_transposed = !order.is_sorted() && layout.is_nested() && self.is_pending();
        (is_exact && is_transposed).then(|| self.view(|own| own.permute(&order))).transpose()
    }

    /// An extreme of all the elements as that of each row's, if those could share the kernel of
    /// pending transforms. A sum would round differently.
    fn extreme_by_rows(&self, reduction: Reduction) -> Result<Option<Self>> {
        let extreme = match reduction {
            Reduction::Min | Reduction::ArgMin => Reduction::Min,
            Reduction::Max | Reduction::ArgMax => Reduction::Max,
            _ => return Ok(None),
        };
        if self.len() < MIN_ELEMENTS {
            return Ok(None);
        }
        let suits = |&rows: &usize| {
            let leading = |axes: usize| self.shape()[..axes].iter().product::<usize>();
            (MIN_ROWS..self.len()).contains(&rows)
                && (1..self.shape().len()).any(|axes| leading(axes) == rows)
        };
        let Some(count) = self.transformed_rows().filter(suits) else { return Ok(None) };
        let rows = self.reshape(&[count, self.len() / count])?;
        let found = rows.reduce(extreme, Some(1))?.reduce(reduction, Some(0))?;
        if reduction == extreme {
            return Ok(Some(found));
        }
        let (row, results) = (found, rows.reduce(reduction, Some(1))?);
        let start = with_index(Op::Mul, &row, self.len() / count)?;
        add(&start, &gather_in_range(&results, 0, &row)?).map(Some)
    }

    /// The rows of the pending transforms that a few elementwise steps and views lead back to.
    fn transformed_rows(&self) -> Option<usize> {
        let largest = |node: &Self| {
            let is_passed = !node.kind().is_indivisible() && node.is_pending();
            node.operands().into_iter().filter(|_| is_passed).rev().max_by_key(Self::len)
        };
        let last = std::iter::successors(Some(self.clone()), largest).take(MAX_DEPTH).last()?;
        let Kind::Primitive(primitive) = last.kind() else { return None };
        match primitive.declare().tile {
            Tile::Lines(Split { outer, inner: 1, .. }, _) if last.is_pending() => Some(outer),
            _ => None,
        }
    }

    /// Folds the middle of `split` by reading all of it.
    pub(super) fn fold_directly(&self, fold: Fold, split: Split, shape: Shape) -> Result<Self> {
        let (reducer, operands) = (Reducer { fold, dtype: self.dtype() }, smallvec![self.clone()]);
        // A lone result gains nothing, and as a primitive it shares a kernel with the array's other folds.
        let (results, (longer, many)) = (split.outer * split.inner, SHORT_AXIS_OF_MANY);
        let is_short = results > 1 && split.len <= if results < many { SHORT_AXIS } else { longer };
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
