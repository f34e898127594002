//! Linear and bilinear interpolation. They are gathers and arithmetic, so they fuse like any expression.

use ndarray::{DimAdd, DimMax, Dimension, IxDyn};
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::layout::Edge;
use vsip_core::op::Op;
use vsip_core::operations::Argument;
use vsip_core::{DType, Literal, f16};

use super::indexing::Indexed;
use super::{Array, HasAxes};
use crate::{Float, Result, Sample, or_panic};

/// Positions must be able to tell apart this many places between two samples.
const MIN_SUBDIVISIONS: usize = 256;

/// Fails if positions of `dtype` are too coarse at the far end of an axis of `len`.
pub(crate) fn check_resolution(dtype: DType, len: usize) -> Result<()> {
    let digits = match dtype {
        DType::F16 => f16::MANTISSA_DIGITS,
        DType::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let longest = (1 << digits) / MIN_SUBDIVISIONS + 1;
    if len > longest {
        fail!(
            InvalidArgument,
            "{dtype} positions resolve 1/{MIN_SUBDIVISIONS} of a sample only along {longest} samples, and this \
             axis has {len}: compute them in f64"
        );
    }
    Ok(())
}

/// Reads at `places` that are in range already, and so need no check.
pub(super) fn read_at(samples: &Node, axis: usize, places: &Array<usize, IxDyn>) -> Result<Node> {
    samples.gather_with(axis, &places.node, Edge::Nearest, Literal::zero(samples.dtype()))
}

/// The places either side of fractional positions along an axis, and how far each is past the lower.
pub(super) struct Neighbours {
    pub lower: Array<usize, IxDyn>,
    pub upper: Array<usize, IxDyn>,
    pub fraction: Node,
}

impl Neighbours {
    /// For samples of `dtype`.
    fn of(positions: &Node, len: usize, dtype: DType) -> Result<Self> {
        check_resolution(positions.dtype(), len)?;
        let number = |value: f64| positions.scalar(Literal::from_f64(value, positions.dtype()));
        let inside =
            Node::apply(Op::Clamp, [positions.clone(), number(0.0), number((len - 1) as f64)])?;
        let floor = Node::apply(Op::Floor, [inside.clone()])?;
        let lower = Array::<usize, IxDyn>::wrap(floor.cast(DType::U64));
        let upper = (&lower + 1).minimum(len - 1);
        Ok(Self {
            lower,
            upper,
            fraction: Node::apply(Op::Sub, [inside, floor])?.cast(dtype.real()),
        })
    }

    /// A whole position gives its own sample, even beside an infinite one.
    pub fn blend(&self, lower: Node, upper: Node) -> Result<Node> {
        let binary = |op, left: &Node, right: Node| {
            Node::binary(op, Argument::Node(left.clone()), Argument::Node(right))
        };
        let weighted = |weight: &Node, value: &Node| binary(Op::Mul, weight, value.clone());
        let number = |value: f64| lower.scalar(Literal::from_f64(value, self.fraction.dtype()));
        // The first form keeps equal neighbours exact. The second survives those too far apart to subtract.
        let gap = binary(Op::Sub, &upper, lower.clone())?;
        let along = binary(Op::Add, &lower, weighted(&self.fraction, &gap)?)?;
        let rest = binary(Op::Sub, &number(1.0), self.fraction.clone())?;
        let mixed = binary(Op::Add, &weighted(&rest, &lower)?, weighted(&self.fraction, &upper)?)?;
        let between = Node::apply(Op::Select, [Node::apply(Op::IsFinite, [gap])?, along, mixed])?;
        Node::apply(Op::Select, [binary(Op::Eq, &self.fraction, number(0.0))?, lower, between])
    }
}

/// The rank `D` with its last two axes replaced by those that `E` and `F` broadcast to.
pub(crate) type Sampled<D, E, F> = Indexed<<D as Dimension>::Smaller, <E as DimMax<F>>::Output>;

impl<T: Sample, D: HasAxes> Array<T, D> {
    /// The values at fractional `positions` along the last axis, whose place their axes take. Beyond
    /// either end the end's value holds, and a NaN position gives NaN.
    ///
    /// The positions may be of any float type. `f32` ones are refused along more than 65,537 samples, where they
    /// cannot resolve 1/256 of a sample: compute them in `f64`.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let table = Vector::from([10.0_f32, 20.0, 40.0]);
    /// assert_eq!(table.interpolate(&Vector::from([0.5, 1.25, 7.0])).to_vec()?, [15.0, 25.0, 40.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn interpolate<P: Float, E: Dimension>(
        &self,
        positions: &Array<P, E>,
    ) -> Array<T, Indexed<D, E>>
    where
        D::Smaller: DimAdd<E>,
    {
        or_panic(self.try_interpolate(positions))
    }

    /// [`interpolate`](Self::interpolate), returning the error.
    pub fn try_interpolate<P: Float, E: Dimension>(
        &self,
        positions: &Array<P, E>,
    ) -> Result<Array<T, Indexed<D, E>>>
    where
        D::Smaller: DimAdd<E>,
    {
        let Some(&len @ 1..) = self.shape().last() else {
            fail!(Shape, "shape {:?} has no last axis with samples to interpolate", self.shape());
        };
        let along = Neighbours::of(&positions.node, len, T::DTYPE)?;
        let at = |places| read_at(&self.node, self.ndim() - 1, places);
        along.blend(at(&along.lower)?, at(&along.upper)?).map(Array::wrap)
    }

    /// Bilinear [`interpolate`](Self::interpolate) in the last two axes, at `rows` and `columns` broadcast
    /// together.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let image = Matrix::from([[0.0_f32, 2.0], [4.0, 6.0]]);
    /// let grid = Vector::ramp(0.0, 0.5, 3);
    /// let doubled = image.interpolate_2d(&grid.insert_axis(Axis(1)), &grid);
    /// assert_eq!(doubled.row(1).to_vec()?, [2.0, 3.0, 4.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[track_caller]
    pub fn interpolate_2d<P: Float, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Array<T, Sampled<D, E, F>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        or_panic(self.try_interpolate_2d(rows, columns))
    }

    /// [`interpolate_2d`](Self::interpolate_2d), returning the error.
    pub fn try_interpolate_2d<P: Float, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Result<Array<T, Sampled<D, E, F>>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        let &[ref batch @ .., height @ (1..), width @ (1..)] = self.shape() else {
            fail!(
                Shape,
                "shape {:?} has no last two axes with samples to interpolate",
                self.shape()
            );
        };
        let pixels = self.node.reshape(&[batch, &[height * width]].concat())?;
        let (down, across) = (
            Neighbours::of(&rows.node, height, T::DTYPE)?,
            Neighbours::of(&columns.node, width, T::DTYPE)?,
        );
        let row_at = |row: &Array<usize, IxDyn>| {
            let at = |column| read_at(&pixels, batch.len(), &(row * width).try_add(column)?);
            across.blend(at(&across.lower)?, at(&across.upper)?)
        };
        down.blend(row_at(&down.lower)?, row_at(&down.upper)?).map(Array::wrap)
    }
}
