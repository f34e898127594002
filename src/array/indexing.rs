//! Padding, joining, rolling and gathering. Like views, they are index arithmetic in the kernel that
//! reads them.

use std::borrow::Borrow;

use ndarray::{Axis, DimAdd, Dimension};
use vsip_core::Literal;
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::operations::searching::check_indices;
use vsip_core::operations::{rearrange, take};

use super::{Array, HasAxes};
use crate::{Element, Integer, Result, or_panic};

/// What [`pad`](Array::pad) puts beyond the ends of `a b c d`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pad<T> {
    /// `k k | a b c d | k k`
    Constant(T),
    /// `a a | a b c d | d d`
    Edge,
    /// `c d | a b c d | a b`
    Wrap,
    /// `c b | a b c d | c b`, which is `reflect` in NumPy and `mirror` in SciPy.
    Mirror,
    /// `b a | a b c d | d c`, which is `symmetric` in NumPy and `reflect` in `scipy.ndimage`.
    Symmetric,
}

impl<T: Element> Pad<T> {
    pub(crate) fn into_parts(self) -> (Edge, Literal) {
        let (edge, fill) = match self {
            Self::Constant(fill) => (Edge::Constant, fill),
            Self::Edge => (Edge::Nearest, T::default()),
            Self::Wrap => (Edge::Wrap, T::default()),
            Self::Mirror => (Edge::Mirror, T::default()),
            Self::Symmetric => (Edge::Symmetric, T::default()),
        };
        (edge, Literal::new(fill))
    }
}

/// The rank `D` with one axis replaced by those of `E`.
pub(super) type Indexed<D, E> = <<D as Dimension>::Smaller as DimAdd<E>>::Output;

impl<T: Element, D: HasAxes> Array<T, D> {
    /// Extends `axis` by `widths.0` elements before and `widths.1` after. They may exceed its length.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([1, 2, 3]);
    /// assert_eq!(x.pad(Axis(0), (2, 1), Pad::Mirror).to_vec()?, [3, 2, 1, 2, 3, 2]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn pad(&self, axis: Axis, widths: (usize, usize), rule: Pad<T>) -> Self {
        or_panic(self.try_pad(axis, widths, rule))
    }

    /// [`pad`](Self::pad), returning the error.
    pub fn try_pad(&self, axis: Axis, widths: (usize, usize), rule: Pad<T>) -> Result<Self> {
        let (edge, fill) = rule.into_parts();
        self.node.pad(axis.0, widths, edge, fill).map(Self::wrap)
    }

    /// Moves each element `shift` places towards the end of `axis`, and round to its start.
    #[track_caller]
    pub fn roll(&self, axis: Axis, shift: isize) -> Self {
        or_panic(self.try_roll(axis, shift))
    }

    /// [`roll`](Self::roll), returning the error.
    pub fn try_roll(&self, axis: Axis, shift: isize) -> Result<Self> {
        self.node.roll(axis.0, shift).map(Self::wrap)
    }

    /// Reads at `indices` along `axis`, which their axes replace.
    ///
    /// An index that is out of range, as any negative one is, is an error at each read that depends on it. The
    /// kernel checks, so the host does not wait. [`gather_with`](Self::gather_with) gives such indices a meaning.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let table = Vector::from([10, 20, 30]);
    /// assert_eq!(table.gather(Axis(0), &Vector::from([2, 0])).to_vec()?, [30, 10]);
    /// assert!(table.gather(Axis(0), &Vector::from([2, -1])).sum().get().is_err());
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "take")]
    #[track_caller]
    pub fn gather<I: Integer, E: Dimension>(
        &self,
        axis: Axis,
        indices: &Array<I, E>,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_gather(axis, indices))
    }

    /// [`gather`](Self::gather), returning the error.
    pub fn try_gather<I: Integer, E: Dimension>(
        &self,
        axis: Axis,
        indices: &Array<I, E>,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        self.node.gather(axis.0, &indices.node).map(Array::wrap)
    }

    /// Like [`gather`](Self::gather), from an axis that `rule` extends without end, as it does for [`pad`](Self::pad).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let (table, indices) = (Vector::from([10, 20, 30]), Vector::from([-1, 1, 7]));
    /// assert_eq!(table.gather_with(Axis(0), &indices, Pad::Constant(0)).to_vec()?, [0, 20, 0]);
    /// assert_eq!(table.gather_with(Axis(0), &indices, Pad::Wrap).to_vec()?, [30, 20, 20]);
    /// assert_eq!(table.gather_with(Axis(0), &indices, Pad::Edge).to_vec()?, [10, 20, 30]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn gather_with<I: Integer, E: Dimension>(
        &self,
        axis: Axis,
        indices: &Array<I, E>,
        rule: Pad<T>,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_gather_with(axis, indices, rule))
    }

    /// [`gather_with`](Self::gather_with), returning the error.
    pub fn try_gather_with<I: Integer, E: Dimension>(
        &self,
        axis: Axis,
        indices: &Array<I, E>,
        rule: Pad<T>,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        let (edge, fill) = rule.into_parts();
        self.node.gather_with(axis.0, &indices.node, edge, fill).map(Array::wrap)
    }

    /// Reads along `axis` with indices for each lane, such as each row of a matrix. The `indices` have as many axes,
    /// and the others broadcast. One that is out of range is an error, as in [`gather`](Self::gather).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Matrix::from([[10, 30, 20], [60, 40, 50]]);
    /// assert_eq!(x.take_along_axis(Axis(1), &x.argsort()), x.sorted());
    /// assert_eq!(x.take_along_axis(Axis(1), &Matrix::from([[2], [0]])), Matrix::from([[20], [60]]));
    /// ```
    #[track_caller]
    pub fn take_along_axis<I: Integer>(&self, axis: Axis, indices: &Array<I, D>) -> Self {
        or_panic(self.try_take_along_axis(axis, indices))
    }

    /// [`take_along_axis`](Self::take_along_axis), returning the error.
    pub fn try_take_along_axis<I: Integer>(
        &self,
        axis: Axis,
        indices: &Array<I, D>,
    ) -> Result<Self> {
        take::take_along_axis(&self.node, axis.0, &indices.node).map(Self::wrap)
    }

    /// Like [`take_along_axis`](Self::take_along_axis), from an axis that `rule` extends without end.
    #[track_caller]
    pub fn take_along_axis_with<I: Integer>(
        &self,
        axis: Axis,
        indices: &Array<I, D>,
        rule: Pad<T>,
    ) -> Self {
        or_panic(self.try_take_along_axis_with(axis, indices, rule))
    }

    /// [`take_along_axis_with`](Self::take_along_axis_with), returning the error.
    pub fn try_take_along_axis_with<I: Integer>(
        &self,
        axis: Axis,
        indices: &Array<I, D>,
        rule: Pad<T>,
    ) -> Result<Self> {
        let (edge, fill) = rule.into_parts();
        take::take_along_axis_with(&self.node, axis.0, &indices.node, edge, fill).map(Self::wrap)
    }

    /// Like [`gather`](Self::gather), but evaluates the indices now, and names the first that is out of range.
    pub fn checked_gather<I: Integer, E: Dimension>(
        &self,
        axis: Axis,
        indices: &Array<I, E>,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        check_indices(self.shape(), axis.0, &indices.node)?;
        self.try_gather(axis, indices)
    }
}

/// Joins arrays, or references to them, end to end along `axis`. Their other axes must agree.
///
/// Up to 8 parts are fused into the kernel that reads them; more are written into a buffer at once.
///
/// ```
/// # use vsip::prelude::*;
/// let (a, b) = (Vector::from([1, 2]), Vector::from([3, 4]));
/// assert_eq!(concatenate(Axis(0), &[&a, &b]).to_vec()?, [1, 2, 3, 4]);
/// assert_eq!(stack(Axis(1), &[a, b]), Matrix::from([[1, 3], [2, 4]]));
/// # Ok::<(), vsip::Error>(())
/// ```
#[track_caller]
pub fn concatenate<T: Element, D: HasAxes>(
    axis: Axis,
    parts: &[impl Borrow<Array<T, D>>],
) -> Array<T, D> {
    or_panic(try_concatenate(axis, parts))
}

/// [`concatenate`], returning the error.
pub fn try_concatenate<T: Element, D: HasAxes>(
    axis: Axis,
    parts: &[impl Borrow<Array<T, D>>],
) -> Result<Array<T, D>> {
    let parts: Vec<Node> = parts.iter().map(|part| part.borrow().node.clone()).collect();
    Node::concatenate(axis.0, &parts).map(Array::wrap)
}

/// Joins arrays of one shape along a new `axis`. See [`concatenate`].
#[track_caller]
pub fn stack<T: Element, D: Dimension>(
    axis: Axis,
    parts: &[impl Borrow<Array<T, D>>],
) -> Array<T, D::Larger> {
    or_panic(try_stack(axis, parts))
}

/// [`stack`], returning the error.
pub fn try_stack<T: Element, D: Dimension>(
    axis: Axis,
    parts: &[impl Borrow<Array<T, D>>],
) -> Result<Array<T, D::Larger>> {
    let parts: Vec<Node> = parts.iter().map(|part| part.borrow().node.clone()).collect();
    rearrange::stack(axis.0, &parts).map(Array::wrap)
}
