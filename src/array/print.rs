//! Printing, which asks only for the elements that it shows.

use std::fmt;

use ndarray::Dimension;
use vsip_core::graph::Node;

use super::Array;
use crate::{Element, Result};

/// An array with more elements than this is cut short, unless `{:#}` asks for all.
const MAX_ELEMENTS: usize = 200;
/// The elements shown at each end of a long axis.
const END: usize = 3;

/// `node` without the middle of each long axis.
fn ends_of(mut node: Node) -> Result<Node> {
    for (axis, len) in
        node.shape().to_vec().into_iter().enumerate().filter(|(_, len)| *len > 2 * END)
    {
        // The first places and the last, as two frames.
        let mut shape = node.shape().to_vec();
        shape[axis] = 2 * END;
        node = node.view(|layout| layout.frames(axis, END, len - END))?.reshape(&shape)?;
    }
    Ok(node)
}

/// Writes the `elements` that are shown of the axes from `depth` on. `axes` has the shown and the true
/// length of each.
fn write_block<T: Element>(
    f: &mut fmt::Formatter<'_>,
    elements: &[T],
    axes: &[(usize, usize)],
    depth: usize,
) -> fmt::Result {
    let Some(&(shown, len)) = axes.get(depth) else { return fmt::Display::fmt(&elements[0], f) };
    let separator = match axes.len() - depth - 1 {
        0 => ", ".to_owned(),
        inner => format!(",{}{}", "\n".repeat(inner), " ".repeat(depth + 1)),
    };
    f.write_str("[")?;
    for (place, block) in elements.chunks(elements.len() / shown).enumerate() {
        if place > 0 {
            f.write_str(&separator)?;
        }
        if place == END && shown < len {
            write!(f, "...{separator}")?;
        }
        write_block(f, block, axes, depth + 1)?;
    }
    f.write_str("]")
}

/// Shows the elements in nested brackets, each with the given width and precision. Past 200 elements
/// only the ends of long axes are shown, unless the `#` flag is given.
impl<T: Element, D: Dimension> fmt::Display for Array<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return write!(f, "{}{}", "[".repeat(self.ndim()), "]".repeat(self.ndim()));
        }
        let whole = f.alternate() || self.len() <= MAX_ELEMENTS;
        let shown = if whole { Ok(self.node.clone()) } else { ends_of(self.node.clone()) };
        match shown.and_then(|shown| Ok((shown.detach().to_vec::<T>()?, shown))) {
            Ok((elements, shown)) => {
                let axes = shown.shape().iter().copied().zip(self.shape().iter().copied());
                write_block(f, &elements, &axes.collect::<Vec<_>>(), 0)
            }
            Err(error) => write!(f, "<not evaluated: {error}>"),
        }
    }
}

/// As `Display`, followed by the shape, the element type and the device.
impl<T: Element, D: Dimension> fmt::Debug for Array<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `dbg!` passes the `#` flag, and should not print a whole recording.
        match f.precision() {
            Some(digits) => write!(f, "{self:.digits$}"),
            None => write!(f, "{self}"),
        }?;
        write!(f, ", shape={:?}, type={}, device={}", self.shape(), T::DTYPE, self.device().name())
    }
}
