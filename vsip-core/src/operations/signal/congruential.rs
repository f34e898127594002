//! Linear congruential generators modulo 2^32, and closed forms for their later states.

use crate::graph::Node;
use crate::op::Op;
use crate::{Context, Literal, Result};

/// The map from `x` to `multiplier * x + addend`. The multiplier is 1 more than a multiple of 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub multiplier: u32,
    pub addend: u32,
}

impl Step {
    #[inline]
    pub fn after(self, state: u32) -> u32 {
        self.multiplier.wrapping_mul(state).wrapping_add(self.addend)
    }

    pub fn after_each(self, states: &Node) -> Result<Node> {
        mul_add(states, &states.scalar(Literal::new(self.multiplier)), self.addend)
    }

    /// This step, taken `times` times.
    pub fn repeated(self, times: u32) -> Self {
        let then = |first: Self, second: Self| Self {
            multiplier: second.multiplier.wrapping_mul(first.multiplier),
            addend: second.after(first.addend),
        };
        (0..u32::BITS).rev().fold(Self { multiplier: 1, addend: 0 }, |half, bit| {
            let whole = then(half, half);
            if times >> bit & 1 == 1 { then(whole, self) } else { whole }
        })
    }

    /// `start` and the states that follow it, as a polynomial in the index, which reads no memory.
    pub fn states(self, context: &Context, start: u32, len: usize) -> Result<Node> {
        let index = Node::ramp(context, Literal::new(0_u32), Literal::new(1_u32), len)?;
        let slope = self.slope(self.after(start).wrapping_sub(start));
        let leading = Node::constant(context, Literal::new(slope[0]), &[len])?;
        // Horner's rule.
        slope[1..]
            .iter()
            .chain([&start])
            .try_fold(leading, |sum, &coefficient| mul_add(&sum, &index, coefficient))
    }

    /// The coefficients, highest first, of the polynomial `p` for which state `n` is `n * p(n)` past state 0.
    ///
    /// With `b = multiplier - 1`, that distance is `first_difference` times the sum over `j` from 1 of
    /// `C(n, j) * b^(j - 1)`. As 4 divides `b`, at most 16 terms are left modulo 2^32, and each power
    /// has all the factors of 2 that the `j!` of its binomial divides by.
    fn slope(self, first_difference: u32) -> Vec<u32> {
        let b = self.multiplier - 1;
        let mut coefficients = Vec::new();
        for j in (1..=u32::BITS.div_ceil(b.trailing_zeros())).rev() {
            let factorial: u64 = (1..=u64::from(j)).product();
            let twos = factorial.trailing_zeros();
            let inverse_of_odd_part = ((factorial >> twos) as u32).wrapping_pow(u32::MAX);
            let weight = ((u64::from(b).wrapping_pow(j - 1) >> twos) as u32)
                .wrapping_mul(inverse_of_odd_part);
            // Multiplies by `n - j`, and adds this term.
            coefficients.push(weight.wrapping_mul(first_difference));
            for index in (1..coefficients.len()).rev() {
                let carried = coefficients[index - 1].wrapping_mul(j);
                coefficients[index] = coefficients[index].wrapping_sub(carried);
            }
        }
        coefficients
    }
}

fn mul_add(x: &Node, y: &Node, addend: u32) -> Result<Node> {
    Node::apply(Op::MulAdd, [x.clone(), y.clone(), x.scalar(Literal::new(addend))])
}
