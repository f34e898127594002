//! Powers of an IIR filter's state matrix, which advance its state over runs of zero samples. See
//! [`Iir::state_powers`].
//!
//! Squaring a matrix with poles near 1 cancels most of its digits, so this uses double-double
//! arithmetic.

use crate::primitive::Iir;

/// `b0, b1, b2, a1, a2`.
pub(super) type Section = [f64; 5];

/// A double-double number: a rounded value and its rounding error.
#[derive(Clone, Copy, Default)]
struct Wide(f64, f64);

/// A compensated dot product, which keeps the rounding error of each product and each addition.
fn dot(pairs: impl IntoIterator<Item = (Wide, Wide)>) -> Wide {
    let exact_sum = |a: f64, b: f64| {
        let (sum, part_of_b) = (a + b, a + b - a);
        Wide(sum, (a - (sum - part_of_b)) + (b - part_of_b))
    };
    let total = pairs.into_iter().fold(Wide::default(), |total, (a, b)| {
        let product = a.0 * b.0;
        let lost = a.0.mul_add(b.0, -product) + a.0 * b.1 + a.1 * b.0;
        let sum = exact_sum(total.0, product);
        Wide(sum.0, sum.1 + total.1 + lost)
    });
    exact_sum(total.0, total.1)
}

pub(super) fn state_powers(sections: &[Section]) -> Vec<f64> {
    let order = 2 * sections.len();
    let (mut matrix, mut state_powers) = (one_step(sections), Vec::new());
    while state_powers.len() < Iir::STATE_POWER_COUNT * order * order {
        // Subnormal numbers would slow a CPU down, and add nothing.
        matrix
            .iter_mut()
            .filter(|entry| entry.0.abs() < 1e-290)
            .for_each(|entry| *entry = Wide::default());
        state_powers.extend(matrix.iter().map(|entry| entry.0));
        let squared = |at: usize| {
            let (row, column) = (at / order, at % order);
            dot((column & !1..=row | 1)
                .map(|k| (matrix[row * order + k], matrix[k * order + column])))
        };
        matrix = (0..order * order).map(squared).collect();
    }
    state_powers
}

/// The state matrix. Column `k` is the state after one zero sample, starting from unit vector `k`.
fn one_step(sections: &[Section]) -> Vec<Wide> {
    let (order, one) = (2 * sections.len(), Wide(1.0, 0.0));
    let mut matrix = vec![Wide::default(); order * order];
    for column in 0..order {
        let (state, mut x) = (|row: usize| Wide(f64::from(row == column), 0.0), Wide::default());
        for (row, &[b0, b1, b2, a1, a2]) in (0..).step_by(2).zip(sections) {
            let [b0, b1, b2, minus_a1, minus_a2] = [b0, b1, b2, -a1, -a2].map(|c| Wide(c, 0.0));
            let y = dot([(b0, x), (one, state(row))]);
            matrix[row * order + column] = dot([(b1, x), (minus_a1, y), (one, state(row + 1))]);
            matrix[(row + 1) * order + column] = dot([(b2, x), (minus_a2, y)]);
            x = y;
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_double_pole_near_1_keeps_its_digits() {
        // Both coefficients are exact, so the first entry of the nth power is (n + 1) pole^n.
        let gap = 2_f64.powi(-20);
        let pole = 1.0 - gap;
        let state_powers = state_powers(&[[1.0, 0.0, 0.0, -2.0 * pole, pole * pole]]);
        for (k, matrix) in state_powers.chunks(4).enumerate().take(24) {
            let n = f64::from(1 << k);
            let expected = (n + 1.0) * (n * (-gap).ln_1p()).exp();
            assert!((matrix[0] / expected - 1.0).abs() < 1e-11, "2^{k}: {matrix:?}, {expected}");
        }
    }
}
