//! The Lomb-Scargle periodogram, which fits a sinusoid of each frequency to uneven samples.

use super::axes::{reduced_in_place, scaled};
use super::coefficients::read;
use crate::graph::Node;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{
    add, conj, div, last_axis, mul, number, sub, unary, with_number,
};
use crate::operations::types::{Class, check_rank};
use crate::{DType, Result, fail};

/// The times of the samples and the angular frequencies to try. All of its arithmetic is in `f64`.
#[derive(Clone)]
pub struct LombScargle {
    times: Node,
    frequencies: Node,
    /// They sum to 1. One number stands for equal weights.
    weights: Node,
    has_floating_mean: bool,
}

/// The fits, with each frequency's time shifted so that its cosine and its sine are orthogonal.
struct Fit {
    /// The samples, less their mean if that floats.
    values: Node,
    /// `exp(j shift)`
    turn: Node,
    /// The weighted products of the samples with the cosine and the sine.
    products: [Node; 2],
    /// The amplitudes of those two.
    amplitudes: [Node; 2],
}

impl LombScargle {
    /// Both are vectors of `f32` or `f64`.
    pub fn new(times: &Node, frequencies: &Node) -> Result<Self> {
        for (node, what) in [(times, "times"), (frequencies, "frequencies")] {
            Class::ComplexPart.check(node.dtype(), what)?;
            check_rank(node.shape(), 1)?;
        }
        times.check_device(frequencies)?;
        if times.is_empty() {
            fail!(Shape, "a periodogram needs at least one sample");
        }
        let [times, frequencies] = [times, frequencies].map(|node| node.cast(DType::F64));
        let weights = number(1.0 / times.len() as f64, &times);
        Ok(Self { times, frequencies, weights, has_floating_mean: false })
    }

    /// The same with a weight for each sample. It reads them.
    pub fn with_weights(self, weights: &Node) -> Result<Self> {
        self.times.check_device(weights)?;
        if weights.shape() != self.times.shape() {
            fail!(
                Shape,
                "{} times cannot have weights of shape {:?}",
                self.times.len(),
                weights.shape()
            );
        }
        let values = read(weights, "weights")?;
        let total: f64 = values.iter().sum();
        if !total.is_normal() || values.iter().any(|&weight| weight < 0.0) {
            fail!(InvalidArgument, "weights must be finite and not negative, and not all 0");
        }
        Ok(Self { weights: scaled(&weights.cast(DType::F64), 1.0 / total)?, ..self })
    }

    /// The same with an offset in each fit.
    #[must_use]
    pub fn with_floating_mean(self) -> Self {
        Self { has_floating_mean: true, ..self }
    }

    /// Replaces the last axis by the power at each frequency: `A² n / 4` for a sinusoid of amplitude `A`.
    pub fn power(&self, samples: &Node) -> Result<Node> {
        let power = scaled(&self.fit(samples)?.mean_square()?, self.times.len() as f64 / 2.0)?;
        Ok(power.cast(samples.dtype()))
    }

    /// The share of the samples' mean square that each fit explains.
    pub fn normalized(&self, samples: &Node) -> Result<Node> {
        let fit = self.fit(samples)?;
        Ok(div(&fit.mean_square()?, &self.mean(&unary(Op::Square, &fit.values)?)?)?
            .cast(samples.dtype()))
    }

    /// `a + jb` for each fit `a cos(ωt) + b sin(ωt)`.
    pub fn amplitudes(&self, samples: &Node) -> Result<Node> {
        let Fit { amplitudes, turn, .. } = self.fit(samples)?;
        Ok(mul(&Node::apply(Op::MakeComplex, amplitudes)?, &turn)?.cast(samples.dtype().complex()))
    }

    fn mean(&self, values: &Node) -> Result<Node> {
        reduced_in_place(&mul(values, &self.weights)?, Reduction::Sum, last_axis(values))
    }

    fn fit(&self, samples: &Node) -> Result<Fit> {
        Class::ComplexPart.check(samples.dtype(), "the samples of a Lomb-Scargle periodogram")?;
        if !samples.shape().ends_with(self.times.shape()) {
            fail!(
                Shape,
                "shape {:?} does not end in the {} times",
                samples.shape(),
                self.times.len()
            );
        }
        let (mut values, axis) = (samples.cast(DType::F64), last_axis(samples));
        let column = self.frequencies.view(|layout| layout.insert_axis(1))?;
        let waves = unary(Op::Expj, &mul(&column, &self.times)?)?;
        let total = |terms: Node| terms.reduce(Reduction::Sum, Some(last_axis(&terms)));
        // The shift is applied to the sums, so that one pass over the pairs gives them all.
        let mut doubled = total(mul(&unary(Op::Square, &waves)?, &self.weights)?)?;
        let mut spread = number(1.0, &values);
        if self.has_floating_mean {
            values = sub(&values, &self.mean(&values)?)?;
            let centre = total(mul(&waves, &self.weights)?)?;
            doubled = sub(&doubled, &unary(Op::Square, &centre)?)?;
            spread = sub(&spread, &unary(Op::NormSqr, &centre)?)?;
        }
        let rows = mul(&values, &self.weights)?;
        // Sums of one shape share a kernel.
        let rows = if axis == 0 { rows } else { rows.view(|layout| layout.insert_axis(axis))? };
        let turn = unary(Op::Expj, &scaled(&unary(Op::Arg, &doubled)?, 0.5)?)?;
        let sums = mul(&total(mul(&waves, &rows)?)?, &conj(&turn)?)?;
        let products = [unary(Op::Re, &sums)?, unary(Op::Im, &sums)?];
        // A wave that is 0 at every sample has only rounding errors for its square and its product.
        let over = |product: &Node, twice_square: Node| {
            div(
                product,
                &with_number(Op::Maximum, &scaled(&twice_square, 0.5)?, f64::EPSILON / 2.0)?,
            )
        };
        let excess = unary(Op::Norm, &doubled)?;
        let amplitudes = [
            over(&products[0], add(&spread, &excess)?)?,
            over(&products[1], sub(&spread, &excess)?)?,
        ];
        Ok(Fit { values, turn, products, amplitudes })
    }
}

impl Fit {
    fn mean_square(&self) -> Result<Node> {
        let of = |wave: usize| mul(&self.amplitudes[wave], &self.products[wave]);
        add(&of(0)?, &of(1)?)
    }
}
