//! What a transform object records, and the transform that it stands for.
//!
//! It plans nothing: the library plans a transform together with its neighbours.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use vsip::{ComplexPart, Dimension, Element, bridge};
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::Argument;
use vsip_core::operations::transforms::unscaled;
use vsip_core::{Literal, primitive};

use crate::memory::{Kept, Layout, Shape};
use crate::prelude::*;

/// The library's longest transform.
const LONGEST: usize = 1 << 30;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Complex(Direction, Placement),
    FromReal,
    ToReal,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Complex(..) => COMPLEX,
            Self::FromReal => FROM_REAL,
            Self::ToReal => TO_REAL,
        }
    }

    pub fn direction(self) -> Direction {
        match self {
            Self::Complex(direction, _) => direction,
            Self::FromReal => Direction::Forward,
            Self::ToReal => Direction::Inverse,
        }
    }

    pub fn placement(self) -> Placement {
        if let Self::Complex(_, placement) = self { placement } else { Placement::OutOfPlace }
    }
}

pub const COMPLEX: &str = "complex-to-complex";
pub const FROM_REAL: &str = "real-to-complex";
pub const TO_REAL: &str = "complex-to-real";

/// The transform of `x` along `axes`, times `scale`. A real side has `length` samples along `halved`, which is among them.
pub fn transform(
    x: &Node,
    kind: Kind,
    axes: Range<usize>,
    (halved, length): (usize, usize),
    scale: f64,
) -> Result<Node> {
    use primitive::Transform::{Forward, Inverse, RealForward, RealInverse};
    let mut axes = axes.filter(|&axis| axis != halved);
    let along = |direction| move |x: Node, axis| unscaled(&x, direction, axis, None);
    let halving = |x: &Node, direction| unscaled(x, direction, halved, Some(length));
    // An inverse starts where a forward transform ends, so that the two share a kernel.
    let sums = match (kind.direction(), matches!(kind, Kind::Complex(..))) {
        (Direction::Forward, is_complex) => axes.rev().try_fold(
            halving(x, if is_complex { Forward } else { RealForward })?,
            along(Forward),
        )?,
        (Direction::Inverse, is_complex) => halving(
            &axes.try_fold(x.clone(), along(Inverse))?,
            if is_complex { Inverse } else { RealInverse },
        )?,
    };
    if scale == 1.0 {
        return Ok(sums);
    }
    let scale = Literal::from_f64(scale, sums.dtype().real());
    Node::binary(Op::Mul, Argument::Node(sums), Argument::Scalar(scale))
}

/// A transform along one axis of its views, or along all `AXES` of them.
pub struct Transform<F, D, const AXES: usize> {
    pub kind: Kind,
    /// Those of the real side, if there is one.
    lengths: Shape,
    /// The axis that it runs along, or else the one that is halved unless the views say otherwise.
    pub axis: Axis,
    pub scale: F,
    window: Option<Mutex<Kept<F, Ix1>>>,
    rank: PhantomData<fn() -> D>,
}

impl<F: ComplexPart + Into<f64>, D: Dimension, const AXES: usize> Transform<F, D, AXES> {
    pub fn new(kind: Kind, lengths: &[usize], axis: Axis, scale: F) -> Result<Self> {
        let (whole, length) = (Shape::new(lengths), lengths[axis.0]);
        require!(whole.count() > 0, "a transform cannot have {whole} elements");
        let longest = lengths.iter().filter(|_| AXES > 1).fold(length, |most, &len| most.max(len));
        require!(longest <= LONGEST, "a transform has at most 2^30 points, not {longest}");
        require!(
            matches!(kind, Kind::Complex(..)) || length.is_multiple_of(2),
            "a {} transform needs an even length, not {length}",
            kind.name()
        );
        Ok(Self { kind, lengths: whole, axis, scale, window: None, rank: PhantomData })
    }

    /// One along every axis.
    pub fn whole(kind: Kind, lengths: &[usize], scale: F) -> Result<Self> {
        let last_even = lengths.iter().rposition(|length| length.is_multiple_of(2));
        let halved = last_even.filter(|_| !matches!(kind, Kind::Complex(..)));
        Self::new(kind, lengths, Axis(halved.unwrap_or(AXES - 1)), scale)
    }

    /// Of the input and the output, if a real side is halved along `axis`.
    pub fn shapes(&self, axis: Axis) -> [Shape; 2] {
        let bins =
            Layout::dense(&self.lengths).with_length(axis.0, self.lengths[axis.0] / 2 + 1).shape();
        match self.kind {
            Kind::Complex(..) => [self.lengths; 2],
            Kind::FromReal => [self.lengths, bins],
            Kind::ToReal => [bins, self.lengths],
        }
    }

    /// The axis along which views with these layouts are halved. Only a length of 2 leaves a choice, which goes to
    /// the shortest stride.
    fn halved(&self, layouts: [Layout; 2]) -> Axis {
        let real = layouts[usize::from(self.kind == Kind::ToReal)];
        let fits = |axis: &Axis| {
            self.lengths[axis.0].is_multiple_of(2)
                && self.shapes(*axis) == layouts.map(|layout| layout.shape())
        };
        let is_open = AXES > 1 && !matches!(self.kind, Kind::Complex(..));
        let candidates = (0..AXES).rev().map(Axis).filter(|axis| is_open && fits(axis));
        candidates.min_by_key(|axis| real.strides()[axis.0].unsigned_abs()).unwrap_or(self.axis)
    }

    /// Transforms `x` into `result`, if they and the function that was `called` suit it. Either placement does.
    pub fn apply<I: Item, O: Item<Element: Element>>(
        &self,
        called: &str,
        x: &View<I, D>,
        result: &View<O, D>,
    ) -> Result<()> {
        let made = self.kind.name();
        require!(made == called, "`fft` is a {made} transform, not a {called} one");
        let Axis(halved) = self.halved([x.layout(), result.layout()]);
        x.require_shape(&self.shapes(Axis(halved))[0])?;
        let mut samples = bridge::node(&x.read()?).clone();
        if let Some(window) = &self.window {
            let mut window = window.lock().unwrap_or_else(PoisonError::into_inner);
            let shape = [samples.shape()[halved], 1];
            let weights =
                bridge::node(window.at(x.site())).reshape(&shape[..self.lengths.len() - halved])?;
            samples = Node::binary(Op::Mul, Argument::Node(samples), Argument::Node(weights))?;
        }
        let axes = if AXES == 1 { halved..halved + 1 } else { 0..AXES };
        result.write(bridge::array(transform(
            &samples,
            self.kind,
            axes,
            (halved, self.lengths[halved]),
            self.scale.into(),
        )?)?)
    }
}

impl<F: ComplexPart + Into<f64> + Item<Element = F>, D: Dimension> Transform<F, D, 1> {
    /// Makes it multiply each line of its input by `window`.
    pub fn set_window(mut this: Mut<Self>, window: &ViewMut<F, Ix1>) -> Result<*mut c_void> {
        window.require_shape(&[this.shapes(this.axis)[0][this.axis.0]])?;
        this.window = Some(Kept::new(window.read()?.evaluated()?).into());
        Ok(this.address())
    }
}
