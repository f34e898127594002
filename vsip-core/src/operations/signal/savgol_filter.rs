//! Smooths or differentiates by fitting a polynomial to the samples round each one.

use std::f64::consts::PI;

use super::axes::{flipped, scaled};
use super::coefficients::to_node;
use super::savitzky_golay;
use crate::graph::Node;
use crate::layout::{Edge, check_axis};
use crate::operations::expressions::{add, last_axis, mul, select, slice, widened, zero_pad};
use crate::operations::rearrange::stack;
use crate::operations::types::Class;
use crate::operations::{Border, Method, Mode, Reduction};
use crate::{Literal, Result, fail};

/// A Savitzky-Golay filter.
#[derive(Clone, Debug)]
pub struct SavgolFilter {
    taps: Vec<f64>,
    /// The `[degree + 1, len]` weights that give the first window's fit at some Chebyshev points.
    to_points: Vec<f64>,
    /// The `[len / 2, degree + 1]` weights that interpolate from those to the first samples. In two steps, the
    /// ends cost no square of the length.
    from_points: Vec<f64>,
    is_odd: bool,
}

impl SavgolFilter {
    /// Gives a `derivative` of the polynomial of `degree` that fits `len` samples, which are `spacing` apart.
    pub fn new(len: usize, degree: usize, derivative: usize, spacing: f64) -> Result<Self> {
        let at = |position| savitzky_golay(len, degree, derivative, spacing, position);
        let taps = at(None)?;
        let point = |k: usize| {
            (1.0 + (PI * (k as f64 + 0.5) / (degree + 1) as f64).cos()) * len as f64 / 4.0
        };
        let points: Vec<f64> = (0..=degree).map(point).collect();
        let mut to_points = Vec::new();
        for &point in &points {
            to_points.extend(at(Some(point))?.into_iter().rev());
        }
        let lagrange = |index: usize| {
            let (sample, own) = ((index / points.len()) as f64, points[index % points.len()]);
            let others = points.iter().filter(|&&other| other != own);
            others.map(|other| (sample - other) / (own - other)).product()
        };
        let from_points = (0..len / 2 * points.len()).map(lagrange).collect();
        Ok(Self { taps, to_points, from_points, is_odd: derivative % 2 == 1 })
    }

    /// Filters `axis`, which is extended by an edge and its fill. Without one, the fits to the first and the last
    /// windows give the ends.
    pub fn apply(
        &self,
        signal: &Node,
        axis: usize,
        beyond: Option<(Edge, Literal)>,
    ) -> Result<Node> {
        Class::Sample.check(signal.dtype(), "the samples of a filter")?;
        check_axis(signal.shape(), axis)?;
        let (len, width, context) = (signal.shape()[axis], self.taps.len(), signal.context());
        if beyond.is_none() && len < width {
            fail!(
                Shape,
                "{len} samples are too few to fit a window of {width} to: pad the ends instead"
            );
        }
        if signal.is_empty() {
            return Ok(signal.clone());
        }
        let taps = to_node(context, signal.dtype().real(), &[width], &self.taps)?;
        let (half, zero) = (width / 2, Literal::zero(signal.dtype()));
        let (edge, fill) = beyond.unwrap_or((Edge::Constant, zero));
        signal.along(axis, |rows| {
            let axis = last_axis(&rows);
            let border = Border { mode: Mode::Valid, edge: Edge::Constant, fill: zero };
            let padded = rows.pad(axis, (width - 1 - half, half), edge, fill)?;
            let middle = padded.convolve(&taps, border, Method::Fastest)?;
            if beyond.is_some() || half == 0 {
                return Ok(middle);
            }
            // A join would store the middle first, and a choice is part of the filter's own kernel.
            let [first, last] = self.ends(&rows)?;
            let ends = add(
                &zero_pad(&first, axis, (0, len - half))?,
                &zero_pad(&last, axis, (len - half, 0))?,
            )?;
            let is_middle = Node::constant(context, Literal::new(true), &[len - 2 * half])?;
            select(&zero_pad(&is_middle, 0, (half, half))?, &middle, &ends)
        })
    }

    /// The first and the last `len / 2` outputs. The last window is fitted backwards.
    fn ends(&self, rows: &Node) -> Result<[Node; 2]> {
        let (axis, width) = (last_axis(rows), self.taps.len());
        let len = rows.shape()[axis];
        let windows =
            [slice(rows, axis, 0..width)?, flipped(&slice(rows, axis, len - width..len)?, axis)?];
        let product = |vectors: Node, matrix: &Vec<f64>| {
            let columns = vectors.shape()[axis + 1];
            let matrix =
                Node::from_vec(rows.context(), &[matrix.len() / columns, columns], matrix.clone())?;
            let terms = mul(&vectors.view(|layout| layout.insert_axis(axis + 1))?, &matrix)?;
            terms.reduce(Reduction::Sum, Some(axis + 2))
        };
        let windows = stack(axis, &windows)?.cast(widened(rows.dtype()));
        let both =
            product(product(windows, &self.to_points)?, &self.from_points)?.cast(rows.dtype());
        let end = |index: usize| both.view(|layout| layout.index(axis, index));
        Ok([end(0)?, scaled(&flipped(&end(1)?, axis)?, if self.is_odd { -1.0 } else { 1.0 })?])
    }
}
