//! Builds a transform of any length from those that a device has kernels for: a long one by four
//! steps, an awkward one by Bluestein's algorithm, and a real one from a complex one.
//!
//! The tables are lazy expressions. The planner stores one that many lines share, and otherwise
//! computes it where it is used.

use std::f64::consts::TAU;

use smallvec::smallvec;

use super::expressions::{
    add, binary, conj, mul, number, ramp, select, slice, sub, unary, with_literal, with_number,
    zero_pad,
};
use crate::graph::Node;
use crate::layout::{Edge, Layout, Split, element_count};
use crate::op::Op;
use crate::primitive::{Fft, FftLimits, Transform};
use crate::{DType, Literal, Result};

/// Columns that are read or written together, to fill the sectors of memory.
const ADJACENT_COLUMNS: usize = 4;
/// The longest column of which a block can take enough to read long runs of memory.
const SHORT_COLUMN: usize = 512;
/// A pass with a transposed load is as fast up to this length.
const LONG_COLUMN: usize = 2048;
/// A cluster of blocks can take a complex line in one pass, up to this many times the longest.
const POOLED_LINES: usize = 4;

/// The result of `fft` in `shape`. `input` has its operand's elements, in any shape.
pub(super) fn transform(input: &Node, fft: Fft, shape: &[usize]) -> Result<Node> {
    // A large result moves a small input to the main device, whose limits then hold.
    let bytes = element_count(shape)? * fft.transform.output_type(fft.dtype).size();
    if input.context().for_bytes(bytes) != input.context() && !input.is_traced() {
        return transform(&input.on_main(), fft, shape);
    }
    let (limits, len) = (input.context().properties.fft_limits, fft.split.len);
    let limits = match limits {
        _ if len == 1 && fft.transform == Transform::RealInverse => {
            return unary(Op::Re, input)?.reshape(shape);
        }
        _ if len == 1 => return input.cast(fft.dtype).reshape(shape),
        Some(limits) if !limits.admits(fft) && !input.is_empty() => limits,
        _ => return Node::primitive(fft, shape.into(), smallvec![input.clone()]),
    };
    match fft.transform {
        Transform::RealForward => real_forward(input, fft, limits)?.reshape(shape),
        Transform::RealInverse => real_inverse(input, fft, limits)?.reshape(shape),
        _ if limits.has_radices_for(len, fft.dtype) => {
            four_step(input, fft, first_factor(fft, limits), shape)
        }
        _ => bluestein(input, fft, limits)?.reshape(shape),
    }
}

/// The same lines by another kind and length of transform, as `[outer, len, inner]`.
fn lines(input: &Node, like: Fft, kind: Transform, len: usize) -> Result<Node> {
    let split = Split { len, ..like.split };
    transform(input, Fft { split, transform: kind, ..like }, &[split.outer, len, split.inner])
}

/// Takes a line as a matrix of so many `rows`, and transforms its columns and then those of its transpose.
/// The spectrum of a real line has only the first half of each row of its matrix.
fn four_step(input: &Node, fft: Fft, rows: usize, shape: &[usize]) -> Result<Node> {
    let Split { outer, len, inner } = fft.split;
    let columns = len / rows;
    let (height, width) = (fft.transform.output_len(rows), fft.transform.input_len(columns));
    let kinds = match fft.transform {
        Transform::RealForward => [Transform::RealForward, Transform::Forward],
        Transform::RealInverse => [Transform::Inverse, Transform::RealInverse],
        complex => [complex; 2],
    };
    let along =
        |transform, len, inner| Fft { split: Split { outer, len, inner }, transform, ..fft };
    let first =
        transform(input, along(kinds[0], rows, width * inner), &[outer, height, width, inner])?;
    let index = |count: usize| ramp(input, index_type(len), count);
    let twiddled = |matrix: &Node| {
        let [rows, columns] = [1, 2].map(|axis| index(matrix.shape()[axis]));
        let turns = mul(&rows?.reshape(&[matrix.shape()[1], 1, 1])?, &column(&columns?)?)?;
        mul(matrix, &roots(&turns, len, fft)?)
    };
    let transposed = |matrix: &Node| matrix.view(|layout| layout.permute(&[0, 2, 1, 3]));
    // The twiddles stay out of the kernel that a forward transform shares with an inverse.
    let transposed = match kinds[0] {
        Transform::Inverse => twiddled(&transposed(&first)?)?,
        _ => transposed(&twiddled(&first)?)?,
    };
    transform(&transposed, along(kinds[1], columns, height * inner), shape)
}

/// An inverse takes two factors in the other order, so that it starts with the lines on which a
/// forward transform ends, and the two share a kernel.
fn first_factor(
    Fft { split: Split { len, .. }, dtype, transform }: Fft,
    limits: FftLimits,
) -> usize {
    let longest = limits.longest(dtype);
    let shorter = largest_factor_up_to(len, len.isqrt().min(SHORT_COLUMN.max(len / LONG_COLUMN)));
    if len / shorter > longest / ADJACENT_COLUMNS {
        len / largest_factor_up_to(len, SHORT_COLUMN.min(longest))
    } else if transform == Transform::Forward {
        shorter
    } else {
        len / shorter
    }
}

/// The length of the real columns of an even real transform, unless a transform of pairs is as quick.
fn real_factor(fft: Fft, limits: FftLimits) -> Option<usize> {
    let (len, longest) = (fft.split.len, limits.longest(fft.dtype));
    let (most, is_forward) = (longest / ADJACENT_COLUMNS, fft.transform == Transform::RealForward);
    // The first pass is quickest on short columns, until those of the second would be too long.
    let wanted = match len / LONG_COLUMN {
        rows if rows > most && is_forward && len / 2 <= most * most => return None,
        rows if rows > most => SHORT_COLUMN,
        rows if is_forward => rows,
        _ => (len / SHORT_COLUMN).min(most),
    };
    let points = (wanted.max(SHORT_COLUMN) / 2).min(longest);
    (len / 2 > POOLED_LINES * longest && limits.has_radices_for(len / 2, fft.dtype))
        .then(|| 2 * largest_factor_up_to(len / 2, points))
}

fn largest_factor_up_to(len: usize, most: usize) -> usize {
    (1..=most).rev().find(|&factor| len.is_multiple_of(factor)).unwrap_or(1)
}

/// Since `2 k t = k² + t² - (k - t)²`, a transform is a convolution with a chirp, between two
/// products with its conjugate.
fn bluestein(input: &Node, fft: Fft, limits: FftLimits) -> Result<Node> {
    let Split { outer, len, inner } = fft.split;
    let fits = |factor: usize| (2 * len - 1).div_ceil(factor).next_power_of_two() * factor;
    let padded_len = [3, 5, 7]
        .into_iter()
        .filter(|&factor| limits.has_radices_for(factor, fft.dtype))
        .map(fits)
        .fold(fits(1), usize::min);
    // Negative lags wrap round. Those past the length meet only zeros, or outputs that are dropped.
    let ahead = ramp(input, DType::I64, padded_len)?;
    let lags = binary(Op::Minimum, &ahead, &sub(&number(padded_len as f64, &ahead), &ahead)?)?;
    let turns = with_literal(Op::Rem, &mul(&lags, &lags)?, Literal::new(2 * len as i64))?;
    let chirp = column(&roots(&turns, 2 * len, fft)?)?;
    let lone = Fft { split: Split { outer: 1, len, inner: 1 }, ..fft };
    let response = lines(&conj(&chirp)?, lone, Transform::Forward, padded_len)?;
    let response = scaled(&response, 1.0 / padded_len as f64)?;

    let padded = zero_pad(&input.reshape(&[outer, len, inner])?, 1, (0, padded_len - len))?;
    let spectrum = lines(&mul(&padded, &chirp)?, fft, Transform::Forward, padded_len)?;
    let convolved = lines(&mul(&spectrum, &response)?, fft, Transform::Inverse, padded_len)?;
    mul(&slice(&convolved, 1, 0..len)?, &slice(&chirp, 0, 0..len)?)
}

/// A long even length takes four steps on half of the bins. Any other even one is a complex transform of
/// pairs of samples, whose bins are then separated.
fn real_forward(input: &Node, fft: Fft, limits: FftLimits) -> Result<Node> {
    let (Split { outer, len, inner }, half) = (fft.split, fft.split.len / 2);
    let bins = if !len.is_multiple_of(2) {
        slice(&lines(&input.cast(fft.dtype), fft, Transform::Forward, len)?, 1, 0..half + 1)?
    } else if let Some(rows) = real_factor(fft, limits) {
        let halves = four_step(input, fft, rows, &[outer, len / rows, rows / 2 + 1, inner])?;
        slice(&with_whole_rows(&halves)?, 1, 0..half + 1)?
    } else {
        let samples = input.reshape(&[outer, len, inner])?;
        let part = |first: usize| samples.view(|layout| layout.slice(1, first, len, 2));
        let pairs = Node::apply(Op::MakeComplex, [part(0)?, part(1)?])?;
        let points = scaled(&lines(&pairs, fft, Transform::Forward, half)?, 0.5)?;
        let wrapped = points.pad(1, (0, 1), Edge::Wrap, Literal::zero(fft.dtype))?;
        with_mirror_image(&wrapped, fft, half + 1)?
    };
    with_real_ends(&bins, len)
}

/// All the bins of a real signal, as `[outer, len, inner]`, from the first half of each row of their matrix.
/// The rest of a row mirrors the row as far from the other end, so the transform's kernel stores both.
fn with_whole_rows(halves: &Node) -> Result<Node> {
    let &[outer, rows, known, inner] = halves.shape() else { unreachable!("it is of matrices") };
    let mirrored =
        halves.view(|layout| layout.slice(1, 0, rows, -1)?.slice(2, 1, known - 1, -1))?;
    let whole = Node::concatenate(2, &[halves.clone(), conj(&mirrored)?])?;
    whole.reshape(&[outer, rows * whole.shape()[2], inner])
}

/// The reverse of [`with_whole_rows`], for rows of so many `columns`.
fn half_rows(bins: &Node, columns: usize) -> Result<Node> {
    let &[outer, count, inner] = bins.shape() else { unreachable!("it is of lines") };
    let rows = 2 * (count - 1) / columns;
    let part = |first: usize, rows: usize, direction: isize| {
        let [line, row, bin] = [count, columns, 1].map(|step| (step * inner) as isize);
        let (shape, strides) =
            ([outer, rows, columns / 2 + 1, inner], [line, direction * row, direction * bin, 1]);
        bins.region(Layout::within(bins.len(), first * inner, &shape, &strides)?)
    };
    let near = rows.div_ceil(2);
    let joined =
        Node::concatenate(1, &[part(0, near, 1)?, part(rows / 2 * columns, rows / 2, -1)?])?;
    // A join computes every part at each place, so a part that was more than a view might be stored.
    let is_near = with_number(Op::Lt, &ramp(bins, index_type(rows), rows)?, near as f64)?;
    select(&is_near.reshape(&[rows, 1, 1])?, &joined, &conj(&joined)?)
}

fn real_inverse(input: &Node, fft: Fft, limits: FftLimits) -> Result<Node> {
    let (Split { outer, len, inner }, half) = (fft.split, fft.split.len / 2);
    let bins = with_real_ends(&input.reshape(&[outer, half + 1, inner])?, len)?;
    if !len.is_multiple_of(2) {
        let negative = conj(&bins.view(|layout| layout.slice(1, 1, half + 1, -1))?)?;
        let whole = Node::concatenate(1, &[bins, negative])?;
        return unary(Op::Re, &lines(&whole, fft, Transform::Inverse, len)?);
    }
    if let Some(columns) = real_factor(fft, limits) {
        return four_step(&half_rows(&bins, columns)?, fft, len / columns, &[outer, len, inner]);
    }
    let pairs = lines(&with_mirror_image(&bins, fft, half)?, fft, Transform::Inverse, half)?;
    // Repeating a pair and picking a part lets the transform's own kernel store both.
    let twice = pairs.view(|layout| layout.insert_axis(2)?.broadcast(&[outer, half, 2, inner]))?;
    let is_second = column(&ramp(input, DType::U8, 2)?.cast(DType::Bool))?;
    select(&is_second, &unary(Op::Im, &twice)?, &unary(Op::Re, &twice)?)
}

/// The first `count` of `(a + b) ∓ j w (a - b)`, where `b` is the conjugate of `a` reversed, and `w`
/// are the roots of `fft`. That separates the spectra of even and odd samples, or joins them.
fn with_mirror_image(line: &Node, fft: Fft, count: usize) -> Result<Node> {
    let len = line.shape()[1];
    let own = slice(line, 1, 0..count)?;
    let image = conj(&line.view(|layout| layout.slice(1, len - count, len, -1))?)?;
    let roots = column(&roots(&ramp(line, DType::I32, count)?, fft.split.len, fft)?)?;
    let (re, im) = (unary(Op::Re, &roots)?, unary(Op::Im, &roots)?);
    let turned = match fft.transform {
        Transform::RealForward => [im, unary(Op::Neg, &re)?],
        _ => [unary(Op::Neg, &im)?, re],
    };
    add(&add(&own, &image)?, &mul(&sub(&own, &image)?, &Node::apply(Op::MakeComplex, turned)?)?)
}

/// Zeros the imaginary parts of the bins that are their own mirror images, in a signal of `len`.
fn with_real_ends(bins: &Node, len: usize) -> Result<Node> {
    // Both are as far from a quarter of the length. That test is too cheap to be stored as a table.
    let wide = |value: f64| Literal::from_f64(value, index_type(2 * len));
    let offsets = Node::ramp(bins.context(), wide(-(len as f64)), wide(4.0), bins.shape()[1])?;
    let is_real = column(&with_number(Op::Eq, &unary(Op::Abs, &offsets)?, len as f64)?)?;
    select(&is_real, &unary(Op::Re, bins)?.cast(bins.dtype()), bins)
}

/// `exp(∓2πj turns / period)`, with the sign and the type of `fft`, for integers below the period.
fn roots(turns: &Node, period: usize, fft: Fft) -> Result<Node> {
    // An angle within half a turn of 0 loses least to rounding.
    let is_late = with_number(Op::Gt, turns, (period / 2) as f64)?;
    let nearest = select(&is_late, &with_number(Op::Sub, turns, period as f64)?, turns)?;
    let is_forward = matches!(fft.transform, Transform::Forward | Transform::RealForward);
    let step = if is_forward { -TAU } else { TAU } / period as f64;
    unary(Op::Expj, &with_number(Op::Mul, &nearest.cast(fft.dtype.real()), step)?)
}

/// The narrowest that reaches `len`.
fn index_type(len: usize) -> DType {
    if i32::try_from(len).is_ok() { DType::I32 } else { DType::I64 }
}

fn scaled(node: &Node, factor: f64) -> Result<Node> {
    with_literal(Op::Mul, node, Literal::from_f64(factor, node.dtype().real()))
}

fn column(vector: &Node) -> Result<Node> {
    vector.reshape(&[vector.len(), 1])
}
