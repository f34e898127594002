//! The forms that operations take within a step, whose body has only maps and plain folds.

use smallvec::smallvec;

use crate::graph::{Destination, Kind, Node};
use crate::layout::{Edge, Layout, Split};
use crate::op::Op;
use crate::operations::expressions::{
    binary, flatten, ramp, select, slice, sub, unary, with_number,
};
use crate::operations::linalg::scaling::{ldexp, normalising, sizes};
use crate::operations::recurrence::trace::check_size;
use crate::primitive::Fold;
use crate::{DType, Literal, Result, Shape, fail};

/// The most indices of a scatter, each of which is a pass over the target.
const MAX_SCATTERED: usize = 64;
/// A product of this many numbers near 1 is well within the range of `f64`.
const MAX_FACTORS: usize = 512;

impl Node {
    /// Folds the middle of `split`, by folds that have a row of the table.
    pub(in crate::operations) fn fold_in_step(
        &self,
        fold: Fold,
        split: Split,
        shape: Shape,
    ) -> Result<Self> {
        let Split { outer, len, inner } = split;
        let rows = self.reshape(&[outer, len, inner])?;
        let each = |fold: Fold| rows.fold_directly(fold, split, smallvec![outer, 1, inner]);
        match fold {
            Fold::ArgMin | Fold::ArgMax => {
                let extreme = each(if fold == Fold::ArgMin { Fold::Min } else { Fold::Max })?;
                let is_nan = binary(Op::Ne, &rows, &rows)?;
                let is_wanted = binary(Op::Or, &binary(Op::Eq, &rows, &extreme)?, &is_nan)?;
                let indices = ramp(self, DType::U32, len)?.reshape(&[len, 1])?;
                let wanted = select(&is_wanted, &indices, &self.scalar(Literal::new(u32::MAX)))?;
                Ok(wanted.fold_directly(Fold::Min, split, shape)?.cast(DType::U64))
            }
            Fold::Deviation => {
                let mean = with_number(Op::Div, &each(Fold::Sum)?, len as f64)?;
                unary(Op::Square, &sub(&rows, &mean)?)?.fold_directly(Fold::Sum, split, shape)
            }
            Fold::Product if !self.dtype().is_integer() => rows.scaled_product()?.reshape(&shape),
            _ => self.fold_directly(fold, split, shape),
        }
    }

    /// Along the middle of three axes. The exponents are added apart, so only the result can overflow.
    fn scaled_product(&self) -> Result<Self> {
        let (mut factors, mut total) = (self.clone(), self.scalar(Literal::new(0.0_f64)));
        let along = |node: &Self, fold: Fold, len: usize| {
            let (outer, inner) = (self.shape()[0], self.shape()[2]);
            let runs = node.shape()[1] / len;
            node.fold_directly(
                fold,
                Split { outer: outer * runs, len, inner },
                smallvec![outer, runs, inner],
            )
        };
        while let count @ 2.. = factors.shape()[1] {
            let (exponents, run) = (normalising(&sizes(&factors)?)?, count.min(MAX_FACTORS));
            total = sub(&total, &along(&exponents, Fold::Sum, count)?)?;
            let (one, widths) =
                (Literal::from_f64(1.0, self.dtype()), (0, count.next_multiple_of(run) - count));
            factors = along(
                &ldexp(&factors, &exponents)?.pad(1, widths, Edge::Constant, one)?,
                Fold::Product,
                run,
            )?;
        }
        ldexp(&factors, &total)
    }

    /// The value of this node after a write, as an expression.
    pub(in crate::operations) fn written_in_step(
        &self,
        destination: Destination,
        value: &Self,
        indices: Option<Self>,
    ) -> Result<Self> {
        check_size(self.shape())?;
        let written = match (destination, indices) {
            (Destination::Indices(scatter), Some(indices)) => {
                self.scattered(scatter.split, &flatten(&indices)?, value)
            }
            (Destination::Region(region), _) => self.with_region(&region, value),
            (Destination::Indices(_), None) => unreachable!("a scatter has indices"),
        };
        written?.reshape(self.shape())
    }

    /// A gather from the old elements followed by the new.
    fn with_region(&self, region: &Layout, value: &Self) -> Result<Self> {
        let mut offsets = vec![region.offset];
        for (len, stride) in region.runs() {
            let run = |first: isize| (0..len as isize).map(move |k| first + k * stride);
            offsets = offsets.into_iter().flat_map(run).collect();
        }
        let mut sources: Vec<u32> = (0..self.len() as u32).collect();
        for (new, offset) in (self.len() as u32..).zip(offsets) {
            sources[offset as usize] = new;
        }
        let both = Self::concatenate(0, &[flatten(self)?, flatten(value)?])?;
        let sources = Self::from_vec(self.context(), &[self.len()], sources)?;
        let kind = Kind::Gather { split: Split::around(both.shape(), 0) };
        Self::pending(kind, self.dtype(), smallvec![self.len()], smallvec![both, sources])
    }

    fn scattered(&self, split: Split, indices: &Self, value: &Self) -> Result<Self> {
        let (Split { outer, len, inner }, count) = (split, indices.len());
        if count > MAX_SCATTERED {
            fail!(
                InvalidArgument,
                "a step may scatter to {MAX_SCATTERED} indices at once, not {count}"
            );
        }
        let values = value.reshape(&[outer, count, inner])?;
        let own = ramp(self, DType::U64, len)?.reshape(&[len, 1])?;
        (0..count).try_fold(self.reshape(&[outer, len, inner])?, |old, k| {
            let is_hit = binary(Op::Eq, &own, &slice(indices, 0, k..k + 1)?)?;
            select(&is_hit, &slice(&values, 1, k..k + 1)?, &old)
        })
    }
}
