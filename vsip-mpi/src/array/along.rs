//! Operations that need the whole of one axis.

use vsip::{Array, Axis, Element, Field, HasAxes, Number, Promote, Real, Result, bridge};
use vsip_core::Shape;
use vsip_core::operations::linalg::matmul_shape;
use vsip_core::operations::shapes;
use vsip_core::operations::types::check_device;

use super::{Distributed, dimension};

impl<T: Element, D: HasAxes> Distributed<T, D> {
    /// Applies any operation of ordinary arrays that works along `axis`, and treats every index on the other axes
    /// alike. It may change that axis's length.
    ///
    /// If `axis` is split, its ranks first take blocks of the longest other axis instead, and the result stays that
    /// way. A vector has no other axis, so each of its ranks works on a copy of all of it. `operation` is called
    /// once: on a rank with no elements, with lazy zeros.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// # use vsip_mpi::{Distributed, Map, Spread::*};
    /// # vsip_mpi::run(|world| -> vsip::Result<()> {
    /// let x = Distributed::<f32, _>::ones((4, 6), &Map::new(world, [Block, Whole])?)?;
    /// let mut halve = vsip::signal::Resampler::new(&Vector::from([0.5_f32, 0.5]), 1, 2)?;
    /// assert_eq!(x.apply_along(Axis(1), |rows| halve.try_apply(rows))?.dim(), (4, 3));
    /// # Ok(())
    /// # });
    /// ```
    pub fn apply_along<U: Element>(
        &self,
        axis: Axis,
        operation: impl FnOnce(&Array<T, D>) -> Result<Array<U, D>>,
    ) -> Result<Distributed<U, D>> {
        let whole = self.with_whole_axis(axis)?;
        let input = whole.local_or_stand_in(axis);
        let output = operation(&input)?;
        let (before, after) = (input.shape(), output.shape());
        let is_kept = |other: usize| other == axis.0 || before[other] == after[other];
        if before.len() != after.len() || !(0..before.len()).all(is_kept) {
            fail!(
                Shape,
                "an operation along axis {} turned shape {before:?} into {after:?}",
                axis.0
            );
        }
        self.with_parts(&whole, axis, after[axis.0], || Ok(output))
    }

    /// Like [`apply_along`](Self::apply_along), for an operation whose result's `shape` is a known function of the
    /// input's. That also finds its errors, so a rank with no elements has nothing to run.
    pub(super) fn map_along<U: Element>(
        &self,
        axis: Axis,
        shape: impl FnOnce(&[usize]) -> Result<Shape>,
        operation: impl FnOnce(&Array<T, D>) -> Result<Array<U, D>>,
    ) -> Result<Distributed<U, D>> {
        self.layout.is_split(axis)?;
        let len = shape(self.shape())?[axis.0];
        let whole = self.with_whole_axis(axis)?;
        self.with_parts(&whole, axis, len, || operation(&whole.local))
    }

    /// The result of an operation on `whole`, which gives `axis` the length `len`. A vector goes back to this map.
    fn with_parts<U: Element>(
        &self,
        whole: &Self,
        axis: Axis,
        len: usize,
        part: impl FnOnce() -> Result<Array<U, D>>,
    ) -> Result<Distributed<U, D>> {
        let result = Distributed::build(whole.layout.with_len(axis.0, len), part)?;
        if self.ndim() == 1 { result.try_redistribute(self.map()) } else { Ok(result) }
    }

    fn with_whole_axis(&self, axis: Axis) -> Result<Self> {
        if !self.layout.is_split(axis)? {
            return Ok(self.clone());
        }
        let others = (0..self.ndim()).rev().filter(|&other| other != axis.0);
        let room = |&other: &usize| self.shape()[other] / self.layout.cut(other).parts;
        self.try_redistribute(&match others.max_by_key(room) {
            Some(other) => self.map().turned(axis.0, other),
            None => self.map().joined(axis.0),
        })
    }

    /// Only a caller's operation itself can tell its result's shape, or its error. So a rank with no elements runs it
    /// on zeros in which `axis` is whole.
    fn local_or_stand_in(&self, Axis(axis): Axis) -> Array<T, D> {
        let mut lens = self.local.shape().iter().enumerate();
        if lens.all(|(other, &len)| if other == axis { len == self.shape()[axis] } else { len > 0 })
        {
            return self.local.clone();
        }
        let mut shape = vec![1; self.ndim()];
        shape[axis] = self.shape()[axis];
        Array::zeros(dimension::<D>(&shape))
    }
}

macro_rules! ordered {
    ($($class:ident: $last:ident / $try_last:ident, $along:ident / $try_along:ident -> $Out:ty, $shape:expr;)+) => {
        impl<T: Element, D: HasAxes> Distributed<T, D> {
            twins! {$(
                fn $last / $try_last (&self) -> Distributed<$Out, D> where [T: $class] {
                    self.$try_along(self.last_axis())
                }

                /// A split axis is made whole as by [`apply_along`](Self::apply_along).
                fn $along / $try_along (&self, axis: Axis) -> Distributed<$Out, D> where [T: $class] {
                    self.map_along(axis, |shape| $shape(shape, axis.0), |part| part.$try_along(axis))
                }
            )+}
        }
    };
}

fn same_shape(shape: &[usize], _axis: usize) -> Result<Shape> {
    Ok(shape.into())
}

ordered! {
    Number: cumsum / try_cumsum, cumsum_axis / try_cumsum_axis -> T::Sum, same_shape;
    Real: sorted / try_sorted, sorted_axis / try_sorted_axis -> T, shapes::sorted;
    Real: argsort / try_argsort, argsort_axis / try_argsort_axis -> usize, shapes::sorted;
}

impl<T: Element, D: HasAxes> Distributed<T, D> {
    twins! {
        /// A split axis is made whole as by [`apply_along`](Self::apply_along).
        fn median_axis / try_median_axis (&self, axis: Axis) -> Distributed<T, D::Smaller>
        where [T: Real, D::Smaller: HasAxes]
        {
            let whole = self.with_whole_axis(axis)?;
            whole.remove_axis(axis, &shapes::median(self.shape(), axis.0)?, |part| part.try_median_axis(axis))
        }

        /// Every rank has the matrix on the right. The last axis is made whole as by [`apply_along`](Self::apply_along).
        fn matmul / try_matmul [U: Field] (&self, other: &vsip::Matrix<U>) -> Distributed<<T as Promote<U>>::Output, D>
        where [T: Field + Promote<U>]
        {
            check_device(bridge::node(&self.local), bridge::node(other))?;
            let rows = |part: &Array<T, D>| {
                let (mut shape, last) = (part.raw_dim(), self.last_axis().0);
                let count: usize = part.shape()[..last].iter().product();
                let product = part.try_reshape((count, shape[last]))?.try_matmul(other)?;
                shape[last] = other.dim().1;
                product.try_reshape(shape)
            };
            self.map_along(self.last_axis(), |shape| matmul_shape(shape, other.shape()), rows)
        }
    }
}
