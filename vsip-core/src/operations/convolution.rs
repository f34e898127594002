//! Correlation, which is convolution with the template reversed and conjugated.

use super::expressions::conj;
use super::types::{Class, check_rank, promote};
use crate::Result;
use crate::graph::Node;
use crate::operations::{Border, Method};

/// Slides a vector along the last axis.
pub fn correlate(signal: &Node, template: &Node, border: Border, method: Method) -> Result<Node> {
    signal.convolve(&matched_taps(signal, template, 1)?, border, method)
}

/// Slides a matrix over the last two axes.
pub fn correlate_2d(signal: &Node, template: &Node, borders: [Border; 2]) -> Result<Node> {
    signal.convolve_2d(&matched_taps(signal, template, 2)?, borders)
}

/// The taps whose convolution with `signal` is its correlation with a `template` of this `rank`.
fn matched_taps(signal: &Node, template: &Node, rank: usize) -> Result<Node> {
    Class::Sample.check(signal.dtype(), "the samples of a correlation")?;
    promote(signal.dtype(), template.dtype())?;
    check_rank(template.shape(), rank)?;
    conj(&template.reversed()?)
}
