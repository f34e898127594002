//! Linear and bilinear interpolation. They are gathers and arithmetic, so they fuse like any expression.

use super::expressions::{
    add, binary, gather_in_range, last_axis, mul, number, select, sub, unary, with_index,
    with_number,
};
use super::types::Class;
use crate::graph::Node;
use crate::op::Op;
use crate::{DType, Result, f16, fail};

/// Positions must be able to resolve this many steps between two samples.
const MIN_SUBDIVISIONS: usize = 256;

/// Fails if positions of `dtype` are too coarse at the far end of an axis of `len`.
pub(super) fn check_resolution(dtype: DType, len: usize) -> Result<()> {
    Class::Float.check(dtype, "positions")?;
    let digits = match dtype {
        DType::F16 => f16::MANTISSA_DIGITS,
        DType::F32 => f32::MANTISSA_DIGITS,
        _ => f64::MANTISSA_DIGITS,
    };
    let max_len = (1 << digits) / MIN_SUBDIVISIONS + 1;
    if len > max_len {
        fail!(
            InvalidArgument,
            "{dtype} positions resolve 1/{MIN_SUBDIVISIONS} of a sample only along {max_len} samples, and this \
             axis has {len}: compute them in f64"
        );
    }
    Ok(())
}

/// The values at fractional `positions` along the last axis, which their axes replace.
pub fn linear(samples: &Node, positions: &Node) -> Result<Node> {
    check_samples(samples)?;
    let Some(&len @ 1..) = samples.shape().last() else {
        fail!(Shape, "shape {:?} has no last axis with samples to interpolate", samples.shape());
    };
    let along = Neighbours::of(positions, len, samples.dtype())?;
    let at = |indices| gather_in_range(samples, last_axis(samples), indices);
    along.blend(&at(&along.lower)?, &at(&along.upper)?)
}

/// The values in the last two axes at `rows` and `columns`, broadcast together.
pub fn bilinear(samples: &Node, rows: &Node, columns: &Node) -> Result<Node> {
    check_samples(samples)?;
    let &[ref batch @ .., height @ (1..), width @ (1..)] = samples.shape() else {
        fail!(
            Shape,
            "shape {:?} has no last two axes with samples to interpolate",
            samples.shape()
        );
    };
    let pixels = samples.reshape(&[batch, &[height * width]].concat())?;
    let down = Neighbours::of(rows, height, samples.dtype())?;
    let across = Neighbours::of(columns, width, samples.dtype())?;
    let row_at = |row: &Node| {
        let at = |column| {
            gather_in_range(&pixels, batch.len(), &add(&with_index(Op::Mul, row, width)?, column)?)
        };
        across.blend(&at(&across.lower)?, &at(&across.upper)?)
    };
    down.blend(&row_at(&down.lower)?, &row_at(&down.upper)?)
}

pub(super) fn check_samples(samples: &Node) -> Result<()> {
    Class::Sample.check(samples.dtype(), "the samples to interpolate")
}

/// The integer indices on either side of fractional positions, and how far each position is past the lower one.
pub(super) struct Neighbours {
    pub lower: Node,
    pub upper: Node,
    pub fraction: Node,
}

impl Neighbours {
    /// Along an axis of `len` samples of `dtype`.
    fn of(positions: &Node, len: usize, dtype: DType) -> Result<Self> {
        let [floor, fraction] = whole_and_fraction(positions, len, dtype)?;
        let lower = floor.cast(DType::U64);
        let upper = with_index(Op::Minimum, &with_index(Op::Add, &lower, 1)?, len - 1)?;
        Ok(Self { lower, upper, fraction })
    }

    pub fn blend(&self, lower: &Node, upper: &Node) -> Result<Node> {
        blend(&self.fraction, lower, upper)
    }
}

/// The whole parts of `positions` that are clamped to an axis of `len`, and the rest, in the precision of `dtype`.
pub(super) fn whole_and_fraction(positions: &Node, len: usize, dtype: DType) -> Result<[Node; 2]> {
    check_resolution(positions.dtype(), len)?;
    let [first, last] = [0, len - 1].map(|index| number(index as f64, positions));
    let inside = Node::apply(Op::Clamp, [positions.clone(), first, last])?;
    let floor = unary(Op::Floor, &inside)?;
    let fraction = sub(&inside, &floor)?.cast(dtype.real());
    Ok([floor, fraction])
}

/// This `fraction` of the way from `lower` to `upper`. A fraction of 0 gives `lower`, even beside an infinity.
pub(super) fn blend(fraction: &Node, lower: &Node, upper: &Node) -> Result<Node> {
    // The first form keeps equal neighbours exact. The second survives those too far apart to subtract.
    let gap = sub(upper, lower)?;
    let along = add(lower, &mul(fraction, &gap)?)?;
    let rest = sub(&number(1.0, fraction), fraction)?;
    let mixed = add(&mul(&rest, lower)?, &mul(fraction, upper)?)?;
    let between = select(&unary(Op::IsFinite, &gap)?, &along, &mixed)?;
    exact_at_samples(fraction, lower, &between)
}

/// The `sample` itself where `fraction` is 0, and `between` elsewhere.
pub(super) fn exact_at_samples(fraction: &Node, sample: &Node, between: &Node) -> Result<Node> {
    let mut is_sample = with_number(Op::Eq, fraction, 0.0)?;
    if fraction.is_recorded() {
        // A sample has no slope, so a position that started on one would never move.
        let is_lost = unary(Op::Not, &unary(Op::IsFinite, between)?)?;
        is_sample = binary(Op::And, &is_sample, &is_lost)?;
    }
    select(&is_sample, sample, between)
}
