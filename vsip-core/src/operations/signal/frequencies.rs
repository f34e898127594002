//! The frequencies of a transform's bins, and the weights of a one-sided spectrum.

use super::band::check_sample_rate;
use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::operations::expressions::{select, with_number};
use crate::operations::types::Class;
use crate::{Context, DType, Literal, Result};

/// The frequency of each bin of a transform of `len` samples: 0, then the positive ones, then the negative ones.
pub fn fftfreq(context: &Context, dtype: DType, len: usize, sample_rate: f64) -> Result<Node> {
    let bins = bin_numbers(context, len)?;
    let is_positive = with_number(Op::Lt, &bins, len as f64 / 2.0)?;
    let signed = select(&is_positive, &bins, &with_number(Op::Sub, &bins, len as f64)?)?;
    in_hertz(&signed, dtype, len, sample_rate)
}

/// Like [`fftfreq`], for the `len / 2 + 1` bins of a real transform.
pub fn rfftfreq(context: &Context, dtype: DType, len: usize, sample_rate: f64) -> Result<Node> {
    in_hertz(&bin_numbers(context, len.min(len / 2 + 1))?, dtype, len, sample_rate)
}

fn bin_numbers(context: &Context, count: usize) -> Result<Node> {
    Node::ramp(context, Literal::new(0.0), Literal::new(1.0), count)
}

fn in_hertz(bins: &Node, dtype: DType, len: usize, sample_rate: f64) -> Result<Node> {
    Class::Float.check(dtype, "frequencies")?;
    check_sample_rate(sample_rate)?;
    Ok(with_number(Op::Mul, bins, sample_rate / len as f64)?.cast(dtype))
}

/// For each of the first `len / 2 + 1` bins, `scale`, doubled if the bin also stands for a negative frequency.
pub(super) fn one_sided_gain(
    context: &Context,
    dtype: DType,
    len: usize,
    scale: f64,
) -> Result<Node> {
    let mirrored =
        Node::constant(context, Literal::from_f64(2.0 * scale, dtype), &[(len - 1) / 2])?;
    mirrored.pad(0, (1, 1 - len % 2), Edge::Constant, Literal::from_f64(scale, dtype))
}
