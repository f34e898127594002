//! Discrete cosine and sine transforms, each from one Fourier transform.

use std::f64::consts::{PI, SQRT_2};

use super::axes::{flipped, scaled, steps, weighted};
use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::operations::expressions::{
    gather_in_range, mul, number, ramp, select, slice, sub, unary, with_number, zero_pad,
};
use crate::operations::shapes;
use crate::operations::types::Class;
use crate::primitive::Transform;
use crate::{DType, Literal, Result, fail};

/// The type of a cosine or a sine transform, which says how the signal is mirrored at its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DctType {
    /// Its own inverse. A cosine transform needs two samples.
    I,
    /// The usual one.
    #[default]
    II,
    /// The inverse of II.
    III,
    /// Its own inverse, as in the MDCT.
    IV,
}

/// Which of a transform and its inverse is divided by the length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Norm {
    /// The inverse.
    #[default]
    Backward,
    /// Each by its root, and the ends are weighted so that the transform is orthonormal.
    Ortho,
    /// The forward transform.
    Forward,
}

/// A cosine or a sine transform, as SciPy defines them.
#[derive(Clone, Copy, Debug)]
pub struct TrigTransform {
    /// Whether it has sines.
    pub is_sine: bool,
    /// Its type.
    pub kind: DctType,
    /// Its scaling.
    pub norm: Norm,
}

impl TrigTransform {
    /// The transform that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let kind = match self.kind {
            DctType::II => DctType::III,
            DctType::III => DctType::II,
            own => own,
        };
        let norm = match self.norm {
            Norm::Backward => Norm::Forward,
            Norm::Ortho => Norm::Ortho,
            Norm::Forward => Norm::Backward,
        };
        Self { kind, norm, ..self }
    }

    /// Transforms each of the `axes` of `f32` or `f64` samples.
    pub fn apply(self, signal: &Node, axes: &[usize]) -> Result<Node> {
        Class::ComplexPart.check(signal.dtype(), "the samples of a cosine or a sine transform")?;
        axes.iter().rev().try_fold(signal.clone(), |signal, &axis| self.along(&signal, axis))
    }

    fn along(self, x: &Node, axis: usize) -> Result<Node> {
        let len = shapes::transformed(x.shape(), Transform::Forward, axis, None)?[axis];
        let period = match (self.kind, self.is_sine) {
            (DctType::I, false) if len == 1 => {
                fail!(Shape, "a cosine transform of type I needs 2 samples")
            }
            (DctType::I, false) => 2 * (len - 1),
            (DctType::I, true) => 2 * (len + 1),
            _ => 2 * len,
        };
        let (scale, end) = match self.norm {
            Norm::Backward => (1.0, 1.0),
            Norm::Ortho => (1.0 / (period as f64).sqrt(), SQRT_2),
            Norm::Forward => (1.0 / period as f64, 1.0),
        };
        let line = Line { axis, len, scale, end };
        match (self.kind, self.is_sine) {
            (DctType::I, false) => line.cosine_1(x),
            (DctType::II, false) => line.cosine_2(&line.folded(x, false)?),
            (DctType::III, false) => line.cosine_3(x),
            (DctType::IV, false) => line.cosine_4(x),
            (DctType::I, true) => line.sine_1(x),
            // Reversing one side of a cosine transform, and alternating the signs of the other, makes it a sine transform.
            (DctType::II, true) => flipped(&line.cosine_2(&line.folded(x, true)?)?, axis),
            (DctType::III, true) => line.alternated(&line.cosine_3(&flipped(x, axis)?)?),
            (DctType::IV, true) => line.alternated(&line.cosine_4(&flipped(x, axis)?)?),
        }
    }
}

/// The axis of a transform, and its weights.
#[derive(Clone, Copy)]
struct Line {
    axis: usize,
    len: usize,
    scale: f64,
    /// An element on a mirror is multiplied by this as an input, and divided by it as an output.
    end: f64,
}

impl Line {
    fn cosine_1(self, x: &Node) -> Result<Node> {
        let Self { axis, len, scale, end } = self;
        let x = weighted(x, axis, &with_ends(x, len, (1, 1), end, 1.0)?)?;
        let period = x.pad(axis, (0, len - 2), Edge::Mirror, Literal::zero(x.dtype()))?;
        let bins = period.transform(Transform::RealForward, axis, 2 * len - 2)?;
        weighted(&unary(Op::Re, &bins)?, axis, &with_ends(&x, len, (1, 1), scale / end, scale)?)
    }

    /// The odd part of a signal padded with zeros is half of its odd extension.
    fn sine_1(self, x: &Node) -> Result<Node> {
        let Self { axis, len, scale, .. } = self;
        let bins = zero_pad(x, axis, (1, len + 1))?.transform(
            Transform::RealForward,
            axis,
            2 * len + 2,
        )?;
        scaled(&unary(Op::Im, &slice(&bins, axis, 1..len + 1)?)?, -2.0 * scale)
    }

    /// Makhoul's algorithm, on samples that are already [`folded`](Self::folded).
    fn cosine_2(self, folded: &Node) -> Result<Node> {
        let Self { axis, len, scale, end } = self;
        let bins = folded.transform(Transform::RealForward, axis, len)?;
        // The later bins are the conjugates of these, and the twiddles are conjugated in their place.
        let edge = if len.is_multiple_of(2) { Edge::Mirror } else { Edge::Symmetric };
        let bins = bins.pad(axis, (0, (len - 1) / 2), edge, Literal::zero(bins.dtype()))?;
        let angles = steps(folded, 0.0, PI / (2 * len) as f64, len)?;
        let is_late = with_number(Op::Gt, &steps(folded, 0.0, 1.0, len)?, (len / 2) as f64)?;
        let angles = select(&is_late, &angles, &unary(Op::Neg, &angles)?)?;
        let gains = with_ends(folded, len, (1, 0), 2.0 * scale / end, 2.0 * scale)?;
        unary(Op::Re, &weighted(&bins, axis, &twiddles(folded, &angles, &gains)?)?)
    }

    /// The steps of [`cosine_2`](Self::cosine_2), undone.
    fn cosine_3(self, x: &Node) -> Result<Node> {
        let Self { axis, len, scale, end } = self;
        let count = len / 2 + 1;
        let images =
            zero_pad(&flipped(&slice(x, axis, len + 1 - count..len)?, axis)?, axis, (1, 0))?;
        let bins =
            Node::apply(Op::MakeComplex, [slice(x, axis, 0..count)?, unary(Op::Neg, &images)?])?;
        let angles = steps(x, 0.0, PI / (2 * len) as f64, count)?;
        let twiddles = twiddles(x, &angles, &with_ends(x, count, (1, 0), scale * end, scale)?)?;
        let folded =
            weighted(&bins, axis, &twiddles)?.transform(Transform::RealInverse, axis, len)?;
        let halves = with_number(Op::Shr, &ramp(x, DType::I32, len)?, 1.0)?;
        let from_end = sub(&number((len - 1) as f64, &halves), &halves)?;
        gather_in_range(&folded, axis, &select(&self.is_odd(x)?, &from_end, &halves)?)
    }

    fn cosine_4(self, x: &Node) -> Result<Node> {
        let Self { axis, len, scale, .. } = self;
        let step = -PI / len as f64;
        let turned =
            weighted(&self.folded(x, true)?, axis, &unary(Op::Expj, &steps(x, 0.0, step, len)?)?)?;
        let twiddles =
            scaled(&unary(Op::Expj, &steps(x, step / 4.0, step / 2.0, len)?)?, 2.0 * scale)?;
        unary(
            Op::Re,
            &weighted(&turned.transform(Transform::Forward, axis, len)?, axis, &twiddles)?,
        )
    }

    /// The even samples, and then the odd ones backwards.
    fn folded(self, x: &Node, negates_odd: bool) -> Result<Node> {
        let every_other = |first| x.view(|layout| layout.slice(self.axis, first, self.len, 2));
        let odd = flipped(&every_other(1)?, self.axis)?;
        let odd = if negates_odd { unary(Op::Neg, &odd)? } else { odd };
        Node::concatenate(self.axis, &[every_other(0)?, odd])
    }

    fn alternated(self, x: &Node) -> Result<Node> {
        weighted(x, self.axis, &select(&self.is_odd(x)?, &number(-1.0, x), &number(1.0, x))?)
    }

    fn is_odd(self, beside: &Node) -> Result<Node> {
        Ok(with_number(Op::And, &ramp(beside, DType::I32, self.len)?, 1.0)?.cast(DType::Bool))
    }
}

/// In the precision of the `signal`, which is enough for `angles` within a quarter of a turn.
fn twiddles(signal: &Node, angles: &Node, gains: &Node) -> Result<Node> {
    mul(&unary(Op::Expj, &angles.cast(signal.dtype()))?, &gains.cast(signal.dtype()))
}

/// `len` numbers in `f64`, which are `inner` but for so many `ends`.
fn with_ends(
    beside: &Node,
    len: usize,
    ends: (usize, usize),
    outer: f64,
    inner: f64,
) -> Result<Node> {
    let middle = Node::constant(beside.context(), Literal::new(inner), &[len - ends.0 - ends.1])?;
    middle.pad(0, ends, Edge::Constant, Literal::new(outer))
}
