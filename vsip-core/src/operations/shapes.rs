//! The shapes of results, and their errors, as functions of the operands' shapes.
//!
//! The operations use them, and so can a front end that has no node for a whole array, as when that is spread over processes.

use crate::layout::{Edge, Layout, check_axis, element_count};
use crate::operations::{Mode, Reduction};
use crate::primitive::{Sort, Transform};
use crate::{Result, Shape, fail};

/// The longest transform. Its tables and work space are already many gigabytes.
const MAX_TRANSFORM_LEN: usize = 1 << 30;

/// After the view that `select` picks.
pub fn viewed(shape: &[usize], select: impl FnOnce(Layout) -> Result<Layout>) -> Result<Shape> {
    element_count(shape)?;
    select(Layout::dense(shape)).map(|layout| layout.shape().into())
}

/// After a transform along `axis`, of length `len` or else of the axis's own.
pub fn transformed(
    shape: &[usize],
    transform: Transform,
    axis: usize,
    len: Option<usize>,
) -> Result<Shape> {
    check_axis(shape, axis)?;
    let len = len.unwrap_or(shape[axis]);
    if !(1..=MAX_TRANSFORM_LEN).contains(&len) {
        fail!(InvalidArgument, "the length of a transform must be from 1 to 2^30, not {len}");
    }
    with_len(shape, axis, transform.output_len(len))
}

/// After `axis` is extended by `widths` before and after.
pub fn padded(shape: &[usize], axis: usize, widths: (usize, usize), edge: Edge) -> Result<Shape> {
    check_axis(shape, axis)?;
    if shape[axis] == 0 && edge != Edge::Constant && widths != (0, 0) {
        fail!(Shape, "axis {axis} of shape {shape:?} has no elements to pad with");
    }
    with_len(shape, axis, shape[axis].saturating_add(widths.0).saturating_add(widths.1))
}

/// After a sort along `axis`, which changes nothing but has a limit.
pub fn sorted(shape: &[usize], axis: usize) -> Result<Shape> {
    check_axis(shape, axis)?;
    if shape[axis] > Sort::LONGEST {
        fail!(Shape, "a sort takes fewer than 2^32 elements along its axis, not {}", shape[axis]);
    }
    Ok(shape.into())
}

/// After a reduction of `axis`, or else of every axis.
pub fn reduced(shape: &[usize], reduction: Reduction, axis: Option<usize>) -> Result<Shape> {
    let (is_empty, result) = match axis {
        Some(axis) => without_axis(shape, axis).map(|result| (shape[axis] == 0, result))?,
        None => (shape.contains(&0), Shape::new()),
    };
    if is_empty
        && matches!(
            reduction,
            Reduction::Min | Reduction::Max | Reduction::ArgMin | Reduction::ArgMax
        )
    {
        let name = format!("{reduction:?}").to_lowercase();
        fail!(Shape, "there is no {name} of no elements (shape {shape:?})");
    }
    Ok(result)
}

/// After a median along `axis`.
pub fn median(shape: &[usize], axis: usize) -> Result<Shape> {
    if sorted(shape, axis)?[axis] == 0 {
        fail!(Shape, "there is no median of no elements (shape {shape:?})");
    }
    without_axis(shape, axis)
}

/// What the sum of `count` squared deviations is divided by: `count - ddof`, or NaN if that leaves nothing.
pub fn degrees_of_freedom(count: usize, ddof: usize) -> f64 {
    if count > ddof { (count - ddof) as f64 } else { f64::NAN }
}

/// Fails unless these are the shapes of two vectors of one length.
pub fn check_dot(left: &[usize], right: &[usize]) -> Result<()> {
    if left.len() != 1 || left != right {
        fail!(Shape, "shapes {left:?} and {right:?} have no dot product");
    }
    Ok(())
}

/// The outputs that a convolution keeps along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outputs {
    /// How many there are.
    pub len: usize,
    /// Output `n` reads one sample for each tap, from sample `n - before` on.
    pub before: usize,
}

/// The outputs along each of the last `N` axes, of a convolution with taps of the shape `taps`.
pub fn convolved<const N: usize>(
    shape: &[usize],
    taps: &[usize],
    modes: [Mode; N],
) -> Result<[Outputs; N]> {
    super::types::check_rank(taps, N)?;
    if taps.contains(&0) {
        fail!(InvalidArgument, "a convolution needs at least one tap, not shape {taps:?}");
    }
    let Some((batch, lens)) = shape.split_last_chunk::<N>().filter(|(_, lens)| !lens.contains(&0))
    else {
        fail!(Shape, "shape {shape:?} has no samples for a {N}-D convolution to run over");
    };
    if (0..N).any(|axis| modes[axis] == Mode::Valid && taps[axis] > lens[axis]) {
        fail!(Shape, "taps of shape {taps:?} have no valid place in shape {shape:?}");
    }
    let outputs = std::array::from_fn(|axis| {
        let (len, taps) = (lens[axis], taps[axis]);
        match modes[axis] {
            Mode::Full => Outputs { len: len + taps - 1, before: taps - 1 },
            Mode::Same => Outputs { len, before: taps / 2 },
            Mode::Valid => Outputs { len: len - taps + 1, before: 0 },
        }
    });
    element_count(&batch.iter().copied().chain(outputs.map(|along| along.len)).collect::<Shape>())?;
    Ok(outputs)
}

fn with_len(shape: &[usize], axis: usize, len: usize) -> Result<Shape> {
    let mut shape = Shape::from_slice(shape);
    shape[axis] = len;
    element_count(&shape).map(|_| shape)
}

fn without_axis(shape: &[usize], axis: usize) -> Result<Shape> {
    check_axis(shape, axis)?;
    let mut shape = Shape::from_slice(shape);
    shape.remove(axis);
    Ok(shape)
}
