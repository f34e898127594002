//! Histograms. Finding a value's bin is an ordinary expression, fused into the kernel that counts.

use super::expressions::{add, binary, flatten, number, select, unary, with_number};
use super::types::Class;
use crate::graph::Node;
use crate::layout::{Edge, broadcast_shapes, check_axis};
use crate::op::Op;
use crate::{Context, DType, Literal, Result, fail};

/// The bin of a value that is not counted.
const NO_BIN: f64 = u32::MAX as f64;

/// Bins of equal width. Each holds its lower edge, and the last also its upper one. They are checked where they
/// are used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    /// From 1 to 2^30.
    pub count: usize,
    /// The lower edge of the first.
    pub low: f64,
    /// The upper edge of the last.
    pub high: f64,
}

impl Bins {
    /// The `f64` edges, one more than the bins.
    pub fn edges(&self, context: &Context) -> Result<Node> {
        self.check(DType::F64)?;
        let lower =
            Node::ramp(context, Literal::new(self.low), Literal::new(self.width()), self.count)?;
        lower.pad(0, (0, 1), Edge::Constant, Literal::new(self.high))
    }

    fn width(&self) -> f64 {
        (self.high - self.low) / self.count as f64
    }

    /// Fails unless the edges are distinct in `precision`, which is `f32` or `f64`.
    fn check(&self, precision: DType) -> Result<()> {
        let Self { count, low, high } = *self;
        Node::check_bins(count)?;
        let (slack, greatest) = match precision {
            DType::F32 => (f32::EPSILON.into(), f32::MAX.into()),
            _ => (4.0 * f64::EPSILON, f64::MAX),
        };
        let reach = low.abs().max(high.abs());
        if !(self.width().is_normal() && self.width() > slack * reach && reach <= greatest) {
            fail!(
                InvalidArgument,
                "the range {low:?}..={high:?} cannot be cut into {count} bins of {precision}"
            );
        }
        Ok(())
    }

    /// The `u32` bin of each value, or [`NO_BIN`].
    fn of(&self, values: &Node) -> Result<Node> {
        Class::Real.check(values.dtype(), "the values of a histogram")?;
        let is_narrow = matches!(values.dtype(), DType::F16 | DType::F32);
        let precision = if is_narrow { DType::F32 } else { DType::F64 };
        self.check(precision)?;
        let [low, high] =
            [self.low, self.high].map(|end| if is_narrow { f64::from(end as f32) } else { end });
        // Within rounding of an edge the quotient may fall either way, so the edge itself decides.
        let x = values.cast(DType::F64);
        let quotient =
            with_number(Op::Mul, &with_number(Op::Sub, &x, self.low)?, self.width().recip())?;
        let nearest = unary(Op::RoundTiesEven, &quotient)?;
        let edge = with_number(Op::Add, &with_number(Op::Mul, &nearest, self.width())?, self.low)?;
        let is_below = binary(Op::Lt, &x, &edge.cast(precision).cast(DType::F64))?;
        let bin = select(&is_below, &with_number(Op::Sub, &nearest, 1.0)?, &nearest)?;
        let bin = with_number(Op::Minimum, &bin, self.count as f64 - 1.0)?.cast(DType::U32);
        let is_inside =
            binary(Op::And, &with_number(Op::Ge, &x, low)?, &with_number(Op::Le, &x, high)?)?;
        select(&is_inside, &bin, &number(NO_BIN, &bin))
    }
}

/// How often each of `0..bins` occurs in each lane along `axis`, which the bins replace, or else in all of `values`.
pub fn bincount(values: &Node, bins: usize, axis: Option<usize>) -> Result<Node> {
    Class::Integer.check(values.dtype(), "the values of a bin count")?;
    match axis {
        Some(axis) => values.count_values(axis, bins),
        None => flatten(values)?.count_values(0, bins),
    }
}

/// How many values fall in each bin. `axis` is as for [`bincount`].
pub fn histogram(values: &Node, bins: Bins, axis: Option<usize>) -> Result<Node> {
    bincount(&bins.of(values)?, bins.count, axis)
}

/// How many pairs of values, broadcast together, fall in each cell. The first of a pair picks the row. The rows and
/// the columns replace `axis`, or else every axis.
pub fn histogram_2d(
    [first, second]: [&Node; 2],
    [rows, columns]: [Bins; 2],
    axis: Option<usize>,
) -> Result<Node> {
    broadcast_shapes(first.shape(), second.shape())?;
    let (row, column) = (rows.of(first)?, columns.of(second)?);
    let count = rows.count * columns.count;
    Node::check_bins(count)?;
    let is_outside = with_number(Op::Eq, &binary(Op::Maximum, &row, &column)?, NO_BIN)?;
    let cells = add(&with_number(Op::Mul, &row, columns.count as f64)?, &column)?;
    let cells = select(&is_outside, &number(NO_BIN, &cells), &cells)?;

    let mut shape = vec![rows.count, columns.count];
    if let Some(axis) = axis {
        check_axis(cells.shape(), axis)?;
        shape = [&cells.shape()[..axis], &shape, &cells.shape()[axis + 1..]].concat();
    }
    bincount(&cells, count, axis)?.reshape(&shape)
}
