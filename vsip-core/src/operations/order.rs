//! Builds cumulative sums, histograms, sorts and the indices of a mask's true elements.

use smallvec::smallvec;

use super::reduce::accumulator;
use super::shapes;
use super::types::{Class, check_type};
use super::{Argument, Reduction};
use crate::graph::Node;
use crate::layout::{Split, check_axis};
use crate::op::Op;
use crate::primitive::{Find, Histogram, Scan, Sort, Statistic};
use crate::{DType, Literal, Result, Shape, fail};

impl Node {
    /// Running sums of numbers along `axis`. Integers are widened to 64 bits, and floats are added in `f64`.
    pub fn cumulative_sum(&self, axis: usize) -> Result<Self> {
        Class::Number.check(self.dtype(), "the terms of a running sum")?;
        check_axis(self.shape(), axis)?;
        let (split, terms) =
            (Split::around(self.shape(), axis), self.cast(accumulator(self.dtype())));
        let scan = Scan { split, dtype: terms.dtype() };
        let sums = Self::primitive(scan, self.shape().into(), smallvec![terms])?;
        Ok(sums.cast(self.dtype().summed()))
    }

    /// Replaces `axis` of an integer node by how often each of `0..bins` occurs along it, as `u64`.
    pub fn count_values(&self, axis: usize, bins: usize) -> Result<Self> {
        Class::Integer.check(self.dtype(), "the values to be counted")?;
        Self::check_bins(bins)?;
        let values = match self.dtype() {
            DType::U8 => self.clone(),
            // A negative value becomes a large one, and a wide one must not wrap round into a bin.
            DType::I64 | DType::U64 => {
                let (wide, last) = (self.cast(DType::U64), Literal::new(u64::from(u32::MAX)));
                Self::binary(Op::Minimum, Argument::Node(wide), Argument::Scalar(last))?
                    .cast(DType::U32)
            }
            _ => self.cast(DType::U32),
        };
        values.along(axis, |rows| {
            let mut shape = Shape::from_slice(rows.shape());
            shape[rows.shape().len() - 1] = bins;
            if rows.is_empty() {
                return Self::constant(self.context(), Literal::zero(DType::U64), &shape);
            }
            let len = self.shape()[axis];
            let histogram = Histogram { rows: rows.len() / len, len, bins, dtype: rows.dtype() };
            Self::primitive(histogram, shape, smallvec![rows])
        })
    }

    /// Fails unless a histogram can have this many bins.
    pub fn check_bins(bins: usize) -> Result<()> {
        if !(1..=Histogram::MAX_BINS).contains(&bins) {
            fail!(InvalidArgument, "a histogram has from 1 to 2^30 bins, not {bins}");
        }
        Ok(())
    }

    /// Real numbers in ascending order along `axis`, with -0 before +0 and NaNs last.
    pub fn sorted(&self, axis: usize) -> Result<Self> {
        self.sort(axis, false)
    }

    /// The indices, as `u64`, that would sort `axis`. The sort is stable, and -0 equals +0.
    pub fn sorting_indices(&self, axis: usize) -> Result<Self> {
        let mut keys = self.clone();
        if self.dtype().is_float() {
            // Adding +0 changes only -0.
            let zero = Argument::Scalar(Literal::zero(self.dtype()));
            keys = Self::binary(Op::Add, Argument::Node(keys), zero)?;
        }
        Ok(keys.sort(axis, true)?.cast(DType::U64))
    }

    fn sort(&self, axis: usize, gives_indices: bool) -> Result<Self> {
        let keys = self.keys()?;
        shapes::sorted(self.shape(), axis)?;
        let dtype = if gives_indices { DType::U32 } else { self.dtype() };
        match self.shape()[axis] {
            1 if gives_indices => {
                Self::constant(self.context(), Literal::zero(dtype), self.shape())
            }
            1 => Ok(keys.cast(dtype)),
            _ if self.is_empty() => {
                Self::constant(self.context(), Literal::zero(dtype), self.shape())
            }
            len => keys.along(axis, |keys| {
                let sort = Sort { rows: keys.len() / len, len, dtype: keys.dtype(), gives_indices };
                Ok(Self::primitive(sort, keys.shape().into(), smallvec![keys])?.cast(dtype))
            }),
        }
    }

    /// The elements, in a type that backends can put in order.
    fn keys(&self) -> Result<Self> {
        Class::Real.check(self.dtype(), "the keys of a sort")?;
        Ok(self.cast(if self.dtype() == DType::F16 { DType::F32 } else { self.dtype() }))
    }

    /// The median along `axis`: the mean of the middle elements, rounded down for integers. It is
    /// NaN if any element is.
    pub fn median(&self, axis: usize) -> Result<Self> {
        shapes::median(self.shape(), axis)?;
        let keys = self.keys()?;
        if self.shape()[axis] == 1 || self.is_empty() {
            return self.view(|layout| layout.index(axis, 0));
        }
        keys.rank(axis, Statistic::Median)?.beneath_view(|all| Ok(all.cast(self.dtype())))
    }

    /// The flat indices of a mask's true elements, as `u64`. Evaluates the mask, to count them.
    pub fn true_indices(&self) -> Result<Self> {
        check_type(self.dtype(), DType::Bool, "a mask")?;
        let count = self.reduce(Reduction::Count, None)?;
        // A mask that is computed is stored by the kernel that counts it.
        let kept = self.kind().is_computed().then_some(self);
        crate::run::evaluate(&kept.into_iter().chain([&count]).collect::<Vec<_>>())?;
        let count = count.element::<usize>(&[])?;
        Self::primitive(Find { len: self.len(), count }, smallvec![count], smallvec![self.clone()])
    }

    /// Applies to `axis` an operation on the last axis, by views that swap the two.
    pub(super) fn along(
        &self,
        axis: usize,
        on_rows: impl FnOnce(Self) -> Result<Self>,
    ) -> Result<Self> {
        check_axis(self.shape(), axis)?;
        let mut order: Shape = (0..self.shape().len()).collect();
        order.swap(axis, self.shape().len() - 1);
        self.in_order(&order, on_rows)
    }
}
