//! Solves on both sides of where a matrix becomes singular to working precision.

use vsip::ErrorKind::{self, NotPositiveDefinite, Singular};
use vsip::linalg::{Form, Triangle};
use vsip::prelude::*;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(
    deficient_matrices_are_refused,
    sound_pivots_do_not_hide_a_singular_matrix,
    ill_conditioned_systems_are_solved,
    growing_pivots_lose_nothing,
    toeplitz_solves_are_stable
);

#[track_caller]
fn assert_refused<X>(outcome: vsip::Result<X>, kind: ErrorKind) {
    assert_eq!(outcome.err().map(|error| error.kind()), Some(kind));
}

fn deficient_matrices_are_refused<T: Tested>() -> Outcome {
    for (order, tries) in [(2, 20), (3, 10), (8, 40), (33, 2)] {
        for seed in 0..tries {
            let left = random::<T>(&[2 * order, order - 1], seed);
            let tall = device::<T>(&product(
                &host(&left),
                &host(&random::<T>(&[order - 1, order], 99 + seed)),
            ));
            let (square, root) =
                (tall.slice_axis(Axis(0), ..order), host(&left.slice_axis(Axis(0), ..order)));
            let b = Vector::<T>::ones(order);
            assert_refused(square.solve(&b), Singular);
            assert_refused(square.qr()?.try_solve(&b), Singular);
            assert_refused(tall.least_squares(Vector::ones(2 * order)), Singular);
            assert_refused(tall.mt().least_squares(&b), Singular);
            assert_refused(
                device::<T>(&product(&root, &adjoint(&root))).cholesky(),
                NotPositiveDefinite,
            );
        }
    }
    // The covariance of two real tones has a rank of 4.
    for seed in 0..20 {
        let pitch = 0.3 + 0.04 * f64::from(seed);
        let lags = device::<T>(&matrix(1, 5, |_, lag| {
            (pitch * lag as f64).cos() + (2.0 * lag as f64).cos()
        }));
        assert_refused(lags.solve_toeplitz(&lags), NotPositiveDefinite);
    }
    Ok(())
}

/// Kahan's matrix, and two whose inverses double along each row.
fn sound_pivots_do_not_hide_a_singular_matrix<T: Tested>() -> Outcome {
    let elements: [fn(usize, usize) -> f64; 3] = [
        |i, j| 0.8_f64.powi(i as i32) * if i == j { 1.0 } else { -0.6 },
        |i, j| if i == j { 1.0 } else { -1.0 },
        |i, j| [1.0, -2.0, 0.0][(j - i).min(2)],
    ];
    for element in elements {
        let a = device::<T>(&matrix(90, 90, |i, j| if i <= j { element(i, j) } else { 0.0 }));
        assert_refused(a.triangular(Triangle::Upper), Singular);
        assert_refused(a.adjoint().triangular(Triangle::Lower), Singular);
        assert_refused(a.inverse(), Singular);
        assert_refused(a.qr()?.triangular(), Singular);
    }
    Ok(())
}

/// A GPU estimates the condition of a lone matrix by other means past 256 rows.
#[test]
fn a_large_matrix_is_judged_by_its_least_singular_value() -> Outcome {
    type T = Complex<f32>;
    for order in [256, 257] {
        let (v, exact) = (host(&random::<T>(&[order, 1], 1)), host(&random::<T>(&[order, 1], 2)));
        let projection = product(&v, &adjoint(&v)) / v.iter().map(C64::norm_sqr).sum::<f64>();
        let with_least =
            |value: f64| mapped(&projection, |i, j, z| f64::from(i == j) - z * (1.0 - value));
        let (a, singular) = (with_least(1e-4), device::<T>(&with_least(1e-7)));
        let (b, a) = (device::<T>(&product(&a, &exact)), device::<T>(&a));
        for x in [a.solve(&b)?, a.cholesky()?.solve(&b), a.qr()?.solve(&b)] {
            assert_close::<T>(&host(&x), &exact, 1e4);
        }
        assert_refused(singular.lu(), Singular);
        assert_refused(singular.cholesky(), NotPositiveDefinite);
        assert_refused(singular.qr()?.triangular(), Singular);
    }
    Ok(())
}

#[test]
fn the_first_singular_matrix_of_a_batch_is_named() {
    let (sound, scaled) = ([[2.0, 1.0], [1.0, 2.0]], [[2e30, 1.0], [1.0, 2e-30]]);
    let (nearly, wholly) = ([[1.0, 1.0], [1.0, 1.0 + f32::EPSILON]], [[1.0; 2]; 2]);
    let batch = |second| stack(Axis(0), &[sound, second, nearly, wholly].map(Matrix::from));
    // A QR can undo the scales of columns only.
    let (a, qr) = (batch(scaled), batch([[2e30, 1e-30], [1e30, 2e-30]]).qr().unwrap());
    for error in [a.lu().unwrap_err(), a.cholesky().unwrap_err(), qr.triangular().unwrap_err()] {
        let message = error.to_string();
        assert!(
            message.contains("at [2]") && message.contains("to working precision"),
            "{message}"
        );
    }
}

/// Hilbert and Vandermonde matrices, and graded singular values, each with a condition number near 0.01 / ε.
fn ill_conditioned_systems_are_solved<T: Tested>() -> Outcome {
    let (hilbert, powers) = if T::EPSILON > 1e-10 { (4, 8) } else { (10, 18) };
    let (left, least) = (unitary::<T>(40, 1), 100.0 * T::EPSILON);
    let graded = mapped(&left, |_, j, z| z * least.powf(j as f64 / 39.0));
    let vandermonde =
        |rows: usize| matrix(rows, powers, |i, j| (i as f64 / (rows - 1) as f64).powi(j as i32));
    let families = [
        (matrix(hilbert, hilbert, |i, j| 1.0 / (i + j + 1) as f64), true),
        (product(&graded, &adjoint(&left)), true),
        (vandermonde(powers), false),
        (vandermonde(200), false),
    ];
    for (a, is_definite) in families {
        let (stored, (_, _, columns)) = (device::<T>(&a), sizes(a.shape()));
        let (a, exact) = (host(&stored), host(&random::<T>(&[columns, 2], 3)));
        let b = device::<T>(&product(&a, &exact));
        let mut solutions = vec![stored.least_squares(&b)?, stored.qr()?.solve(&b)];
        if is_definite {
            solutions.extend([stored.solve(&b)?, stored.cholesky()?.solve(&b)]);
        }
        for x in solutions.iter().map(host) {
            assert_product::<T>(&a, &x, &host(&b));
            assert_close::<T>(&x, &exact, 0.05 / T::EPSILON);
        }
    }
    Ok(())
}

/// Wilkinson's matrix is well conditioned, but partial pivoting doubles its last column at each step.
fn growing_pivots_lose_nothing<T: Tested>() -> Outcome {
    for order in [5, 30, 61, 135] {
        let a = matrix(order, order, |i, j| match i.cmp(&j) {
            _ if j == order - 1 => 0.5,
            side => [0.0, 0.5, -0.5][(side as isize + 1) as usize],
        });
        let (factors, exact) = (device::<T>(&a).lu()?, host(&random::<T>(&[order, 2], 1)));
        for form in [Form::Plain, Form::Adjoint] {
            let x = factors.solve_as(form, device::<T>(&product(&in_form(form, &a), &exact)));
            assert_close::<T>(&host(&x), &exact, 8.0 * order as f64);
        }
        let determinant = factors.determinant().to_vec()?[0].widen();
        approx::assert_relative_eq!(
            determinant,
            C64::from(0.5),
            epsilon = order as f64 * T::EPSILON
        );
    }
    Ok(())
}

/// On these, Levinson's recursion leaves a residual of up to 10^5 ε in `f64`.
fn toeplitz_solves_are_stable<T: Tested>() -> Outcome {
    let gaussian = |lag: usize| (-(lag as f64 / 5.0).powi(2)).exp();
    for (order, shape) in [(16, gaussian as fn(usize) -> f64), (100, gaussian), (100, band_limited)]
    {
        let lag = |lag: usize| shape(lag) + f64::from(lag == 0) * 3e3 * T::EPSILON;
        let column = device::<T>(&matrix(1, order, |_, j| lag(j)));
        let lags = host(&column);
        let a = matrix(order, order, |i, j| lags[[0, i.abs_diff(j)]]);
        let exact = host(&random::<T>(&[order, 1], 1));
        let b = device::<T>(&product(&a, &exact));
        let x = host(&column.solve_toeplitz(b.mt())?.mt());
        assert_close::<T>(&product(&a, &x), &host(&b), 16.0);
        assert_close::<T>(&x, &exact, 0.01 / T::EPSILON);
    }
    Ok(())
}
