//! The roots of a polynomial, as the eigenvalues of its companion matrix.
//!
//! Methods that find each root by itself are quicker. But they scatter a multiple root, such as a filter's zeros at
//! -1, so that the roots no longer multiply out to the polynomial. The QR algorithm's do.

use num_complex::{Complex64, ComplexFloat};

use crate::{Result, fail};

/// The time grows as the cube of the degree.
const MAX_DEGREE: usize = 1024;
/// For one root.
const MAX_STEPS: usize = 300;

trait Scalar: ComplexFloat<Real = f64> + From<f64> + Into<Complex64> {
    fn real(value: f64) -> Self {
        value.into()
    }
}

impl Scalar for f64 {}
impl Scalar for Complex64 {}

/// The roots of the polynomial whose leading coefficient comes first, in no set order. Leading zeros are ignored. With
/// real coefficients, each root is exactly real or one of an exactly conjugate pair.
pub fn roots(coefficients: &[Complex64]) -> Result<Vec<Complex64>> {
    if !coefficients.iter().all(|value| value.is_finite()) {
        fail!(InvalidArgument, "a polynomial's coefficients must be finite");
    }
    let is_used = |value: &Complex64| *value != Complex64::ZERO;
    let (Some(first), Some(last)) =
        (coefficients.iter().position(is_used), coefficients.iter().rposition(is_used))
    else {
        return Ok(Vec::new());
    };
    let used = &coefficients[first..=last];
    if last - first > MAX_DEGREE {
        fail!(InvalidArgument, "roots are found up to degree {MAX_DEGREE}, not {}", last - first);
    }
    let found = if used.iter().all(|value| value.im == 0.0) {
        eigenvalues(companion(&Vec::from_iter(used.iter().map(|value| value.re))))
    } else {
        eigenvalues(companion(used))
    };
    let Some(mut roots) = found.filter(|roots| roots.iter().all(|root| root.is_finite())) else {
        fail!(
            InvalidArgument,
            "the polynomial's coefficients differ too much in size to find its roots"
        );
    };
    roots.resize(coefficients.len() - 1 - first, Complex64::ZERO);
    Ok(roots)
}

/// The companion matrix, balanced by powers of two so that each row is about as large as its column.
fn companion<T: Scalar>(coefficients: &[T]) -> Vec<Vec<T>> {
    let n = coefficients.len() - 1;
    let mut h = vec![vec![T::zero(); n]; n];
    for (k, &coefficient) in coefficients[1..].iter().enumerate() {
        h[0][k] = -coefficient / coefficients[0];
        if k > 0 {
            h[k][k - 1] = T::one();
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        #[allow(clippy::needless_range_loop, reason = "it indexes both a row and a column")]
        for k in 0..n {
            // Only the first row and the subdiagonal are not zero.
            let rows = [(k > 0).then_some(0), (k + 1 < n).then_some(k + 1)].into_iter().flatten();
            let columns = if k == 0 { 1..n } else { k - 1..k };
            let column: f64 = rows.clone().map(|i| h[i][k].abs()).sum();
            let row: f64 = columns.clone().map(|j| h[k][j].abs()).sum();
            let scale = ((row.log2() - column.log2()) / 2.0).round().exp2();
            if scale.is_normal() && column * scale + row / scale < 0.95 * (column + row) {
                rows.for_each(|i| h[i][k] = h[i][k] * T::real(scale));
                columns.for_each(|j| h[k][j] = h[k][j] * T::real(1.0 / scale));
                has_changed = true;
            }
        }
    }
    h
}

/// Those of an upper Hessenberg matrix, unless the iteration fails to converge.
fn eigenvalues<T: Scalar>(mut h: Vec<Vec<T>>) -> Option<Vec<Complex64>> {
    let (mut found, mut steps) = (Vec::new(), 0);
    if !h.iter().flatten().all(|value| value.is_finite()) {
        return None;
    }
    while let Some(last) = (h.len() - found.len()).checked_sub(1) {
        let is_split = |&k: &usize| {
            h[k][k - 1].abs() <= f64::EPSILON * (h[k - 1][k - 1].abs() + h[k][k].abs())
        };
        let first = (1..=last).rev().find(is_split).unwrap_or(0);
        if first > 0 {
            h[first][first - 1] = T::zero();
        }
        if first == last {
            found.push(h[last][last].into());
            steps = 0;
            continue;
        }
        let (a, d) = (h[last - 1][last - 1], h[last][last]);
        let cross = h[last - 1][last] * h[last][last - 1];
        steps += 1;
        if first + 1 == last {
            found.extend(pair_of(a.into(), d.into(), cross.into()));
            steps = 0;
        } else if steps > MAX_STEPS {
            return None;
        } else if steps % 10 == 0 {
            // A shift off to one side breaks the ties among roots on a circle.
            let size = h[last][last - 1].abs() + h[last - 1][last - 2].abs();
            let centre = d + T::real(0.75 * size);
            francis_step(&mut h, first, last, [centre, centre], T::real(-0.4 * size * size));
        } else {
            francis_step(&mut h, first, last, [a, d], cross);
        }
    }
    Some(found)
}

/// The eigenvalues of a 2 × 2 matrix, from its diagonal and the product of its other elements.
fn pair_of(a: Complex64, d: Complex64, cross: Complex64) -> [Complex64; 2] {
    let half = (a - d) / 2.0;
    let spread = (half * half + cross).sqrt();
    if half.im == 0.0 && spread.re == 0.0 {
        return [d + half + spread, d + half - spread];
    }
    let larger = if (half.conj() * spread).re < 0.0 { half - spread } else { half + spread };
    [d + larger, if cross == Complex64::ZERO { d } else { d - cross / larger }]
}

/// One QR step on the block from `first` to `last`, shifted by both [eigenvalues](pair_of) of a 2 × 2 matrix.
fn francis_step<T: Scalar>(h: &mut [Vec<T>], first: usize, last: usize, [a, d]: [T; 2], cross: T) {
    let (corner, below) = (h[first][first], h[first + 1][first]);
    let mut bulge = [
        (corner - a) * (corner - d) - cross + h[first][first + 1] * below,
        below * ((corner - a) + (h[first + 1][first + 1] - d)),
        below * h[first + 2][first + 1],
    ];
    for k in first..last {
        if k > first {
            bulge = [0, 1, 2].map(|i| if k + i <= last { h[k + i][k - 1] } else { T::zero() });
        }
        for i in [1, 0] {
            let norm = bulge[i].abs().hypot(bulge[i + 1].abs());
            if bulge[i + 1].is_zero() || norm < f64::MIN_POSITIVE {
                continue;
            }
            // A Givens rotation of two rows, and its inverse on the same columns.
            let (c, s) = (bulge[i] * T::real(1.0 / norm), bulge[i + 1] * T::real(1.0 / norm));
            let (p, q) = (k + i, k + i + 1);
            bulge[i] = T::real(norm);
            let (upper, lower) = h.split_at_mut(q);
            for (x, y) in upper[p][k..=last].iter_mut().zip(&mut lower[0][k..=last]) {
                (*x, *y) = (c.conj() * *x + s.conj() * *y, c * *y - s * *x);
            }
            for row in &mut h[first..=last.min(k + 3)] {
                (row[p], row[q]) = (row[p] * c + row[q] * s, row[q] * c.conj() - row[p] * s.conj());
            }
        }
        if k > first {
            (k..=last.min(k + 2))
                .for_each(|i| h[i][k - 1] = if i == k { bulge[0] } else { T::zero() });
        }
    }
}
