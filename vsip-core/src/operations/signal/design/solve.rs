//! Small solvers on the host, since design must work without the `linalg` feature.

use num_complex::ComplexFloat;

/// Solves a square system by Gaussian elimination with partial pivoting. Each row ends with its right side.
pub(super) fn solve<T: ComplexFloat<Real = f64>>(mut rows: Vec<Vec<T>>) -> Vec<T> {
    let n = rows.len();
    for k in 0..n {
        let pivot = (k..n).max_by(|&i, &j| rows[i][k].l1_norm().total_cmp(&rows[j][k].l1_norm()));
        rows.swap(k, pivot.unwrap_or(k));
        let (above, below) = rows.split_at_mut(k + 1);
        let pivot = &above[k][k..];
        for row in below {
            let factor = row[k] / pivot[0];
            row[k..].iter_mut().zip(pivot).for_each(|(x, &p)| *x = *x - factor * p);
        }
    }
    let mut x = vec![T::zero(); n];
    for (k, row) in rows.iter().enumerate().rev() {
        let known = (k + 1..n).fold(T::zero(), |sum, j| sum + row[j] * x[j]);
        x[k] = (row[n] - known) / row[k];
    }
    x
}

/// Where `is_past` turns from false to true between `low` and `high`, to the last bit.
pub(super) fn bisect(mut low: f64, mut high: f64, is_past: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = low.midpoint(high);
        if !(low < middle && middle < high) {
            return middle;
        }
        *(if is_past(middle) { &mut high } else { &mut low }) = middle;
    }
}
