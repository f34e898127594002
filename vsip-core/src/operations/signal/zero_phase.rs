//! Filters forwards and then backwards, which squares the gain and cancels the phase.

use super::LinearFilter;
use super::axes::{flipped, scaled};
use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::operations::Cascade;
use crate::operations::expressions::{last_axis, slice, sub};
use crate::operations::types::Class;
use crate::{Literal, Result, fail};

/// What zero-phase filtering puts beyond each end of `a b c d`, and how many samples of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extension {
    /// `2a-c 2a-b | a b c d | 2d-c 2d-b`, which continues the slope.
    Odd(usize),
    /// `c b | a b c d | c b`
    Even(usize),
    /// `a a | a b c d | d d`
    Constant(usize),
}

macro_rules! zero_phase {
    ($($filter:ty),+) => {$(
        impl $filter {
            /// Zero-phase filtering of `axis`. The default extension is odd, and three times the order plus 3.
            pub fn filtfilt(
                &self,
                signal: &Node,
                axis: usize,
                extension: Option<Extension>,
            ) -> Result<Node> {
                both_ways(signal, axis, extension, self.order(), |level, rows| {
                    let mut filter = self.clone();
                    filter.set_steady_state(level)?;
                    filter.apply(rows)
                })
            }
        }
    )+};
}

zero_phase!(Cascade, LinearFilter);

/// `pass` filters rows from the steady state for a level.
fn both_ways(
    signal: &Node,
    axis: usize,
    extension: Option<Extension>,
    order: usize,
    pass: impl Fn(&Node, &Node) -> Result<Node>,
) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples of a filter")?;
    check_axis(signal.shape(), axis)?;
    let extension = extension.unwrap_or(Extension::Odd(3 * (order + 1)));
    let (Extension::Odd(width) | Extension::Even(width) | Extension::Constant(width)) = extension;
    let len = signal.shape()[axis];
    if len <= width {
        fail!(
            Shape,
            "zero-phase filtering with {extension:?} needs more than {width} samples, not {len}"
        );
    }
    signal.along(axis, |rows| {
        let axis = last_axis(&rows);
        let turned =
            |rows: Node| flipped(&pass(&rows.view(|layout| layout.index(axis, 0))?, &rows)?, axis);
        slice(&turned(turned(extension.of(&rows)?)?)?, axis, width..width + len)
    })
}

impl Extension {
    fn of(self, rows: &Node) -> Result<Node> {
        let axis = last_axis(rows);
        let (last, zero) = (rows.shape()[axis] - 1, Literal::zero(rows.dtype()));
        let width = match self {
            Self::Even(width) => return rows.pad(axis, (width, width), Edge::Mirror, zero),
            Self::Constant(width) => return rows.pad(axis, (width, width), Edge::Nearest, zero),
            Self::Odd(width) => width,
        };
        let image = |end: usize, first: usize| {
            let twice = scaled(&slice(rows, axis, end..end + 1)?, 2.0)?;
            sub(&twice, &flipped(&slice(rows, axis, first..first + width)?, axis)?)
        };
        Node::concatenate(axis, &[image(0, 1)?, rows.clone(), image(last, last - width)?])
    }
}
