//! Fourier transforms, with NumPy's signs and scaling.

use super::expressions::{last_axis, with_literal};
use super::types::Class;
use super::{fft_algorithms, shapes};
use crate::graph::Node;
use crate::layout::{Edge, Split, check_axis};
use crate::op::Op;
use crate::primitive::{Fft, Transform};
use crate::{Literal, Result, Shape, fail};

impl Node {
    /// An unscaled transform of length `len` along `axis`, which is first cut, or padded with zeros at
    /// its end, to what the transform reads. Real input is made complex where that is needed.
    pub fn transform(&self, transform: Transform, axis: usize, len: usize) -> Result<Self> {
        Class::Sample.check(self.dtype(), "the input of a transform")?;
        if transform == Transform::RealForward {
            Class::ComplexPart.check(self.dtype(), "the input of a real transform")?;
        }
        let shape = shapes::transformed(self.shape(), transform, axis, Some(len))?;
        let (have, need) = (self.shape()[axis], transform.input_len(len));
        let input = if have > need {
            self.view(|layout| layout.slice(axis, 0, need, 1))?
        } else {
            self.pad(axis, (0, need - have), Edge::Constant, Literal::zero(self.dtype()))?
        };
        let input = input.cast(transform.input_type(self.dtype()));
        let split = Split { len, ..Split::around(self.shape(), axis) };
        let fft = Fft { split, dtype: self.dtype().complex(), transform };
        fft_algorithms::transform(&input, fft, &shape)
    }
}

/// A transform along `axis`, of length `len` or else of the axis's own. An inverse is divided by the length.
pub fn along(node: &Node, transform: Transform, axis: usize, len: Option<usize>) -> Result<Node> {
    let result = unscaled(node, transform, axis, len)?;
    if matches!(transform, Transform::Forward | Transform::RealForward) {
        return Ok(result);
    }
    let len = len.unwrap_or(node.shape()[axis]);
    with_literal(Op::Mul, &result, Literal::from_f64(1.0 / len as f64, result.dtype().real()))
}

/// Like [`along`], with no scaling in either direction.
pub fn unscaled(
    node: &Node,
    transform: Transform,
    axis: usize,
    len: Option<usize>,
) -> Result<Node> {
    match transform {
        Transform::RealForward => {
            Class::ComplexPart.check(node.dtype(), "the samples of a real transform")
        }
        _ => Class::Sample.check(node.dtype(), "the samples of a transform"),
    }?;
    check_axis(node.shape(), axis)?;
    node.transform(transform, axis, len.unwrap_or(node.shape()[axis]))
}

/// Transforms each of the last `count` axes. A real transform halves only the last of them.
pub fn over_last_axes(node: &Node, transform: Transform, count: usize) -> Result<Node> {
    let step = |node: Node, axis: usize| match transform {
        Transform::RealForward if axis != last_axis(&node) => {
            along(&node, Transform::Forward, axis, None)
        }
        _ => along(&node, transform, axis, None),
    };
    last_axes(node.shape(), transform, count)?.into_iter().try_fold(node.clone(), step)
}

/// The inverse of a real transform of the last `count` axes, with `len` samples along the last.
pub fn real_inverse(node: &Node, count: usize, len: usize) -> Result<Node> {
    let step = |node: Node, axis: usize| match axis == last_axis(&node) {
        true => along(&node, Transform::RealInverse, axis, Some(len)),
        false => along(&node, Transform::Inverse, axis, None),
    };
    last_axes(node.shape(), Transform::Inverse, count)?.into_iter().try_fold(node.clone(), step)
}

/// The least length from `len` on with no prime factor above 5, which every backend is quickest at.
pub fn next_fast_len(len: usize) -> Result<usize> {
    shapes::transformed(&[1], Transform::Forward, 0, Some(len))?;
    Ok(next_smooth_len(len, &[3, 5]))
}

/// The least length from `len` on whose only prime factors are 2 and these. `len` is at most 2^58, and they are small.
pub fn next_smooth_len(len: usize, odd_primes: &[usize]) -> usize {
    let Some((prime, smaller)) = odd_primes.split_last() else { return len.next_power_of_two() };
    let powers = std::iter::successors(Some(1), |&power| (power < len).then(|| power * prime));
    let lens =
        powers.map(|power| power.saturating_mul(next_smooth_len(len.div_ceil(power), smaller)));
    lens.fold(usize::MAX, usize::min)
}

/// The axes of a transform in `count` dimensions, in the order in which it takes them. An inverse
/// starts where a forward transform ends, so that the two share a kernel.
pub fn last_axes(shape: &[usize], transform: Transform, count: usize) -> Result<Shape> {
    match shape.len().checked_sub(count) {
        Some(first) if transform == Transform::Inverse => Ok((first..shape.len()).collect()),
        Some(first) => Ok((first..shape.len()).rev().collect()),
        None => fail!(Shape, "shape {shape:?} has too few axes for a {count}-D transform"),
    }
}

/// Where a shift puts zero frequency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shift {
    /// At `len / 2`, as `fftshift` does.
    ToMiddle,
    /// Back at the start, as `ifftshift` does.
    ToStart,
}

impl Shift {
    /// Rolls `axis`.
    pub fn apply(self, node: &Node, axis: usize) -> Result<Node> {
        node.roll(axis, self.distance(node.shape(), axis))
    }

    /// How far `axis` is rolled. An axis that does not exist is left for the roll to report.
    pub fn distance(self, shape: &[usize], axis: usize) -> isize {
        let half = shape.get(axis).map_or(0, |&len| len as isize / 2);
        if self == Self::ToMiddle { half } else { -half }
    }
}
