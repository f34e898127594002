//! Matrices with very many rows, whose sums are long.

use vsip::linalg::{Extent, Form};
use vsip::prelude::*;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(long_columns_factor_to_rounding_error);

#[test]
fn a_line_is_fitted_far_from_the_origin() -> Outcome {
    // LAPACK's `sgels` gives [1.002, 2.000] and [0.9998, 2.000].
    for (rows, offset, tolerance) in [(100_000, 5000.0, 2e-3), (10_000_000, 100.0, 2e-4)] {
        let x = Vector::<f32>::ramp(0.0, 1.0 / rows as f32, rows) + offset;
        let line = stack(Axis(1), &[&Vector::ones(rows), &x]).least_squares(&x * 2.0 + 1.0)?;
        approx::assert_abs_diff_eq!(line, Vector::from([1.0, 2.0]), epsilon = tolerance);
    }
    Ok(())
}

/// On both sides of where rows are cut into blocks, once or twice, and of where `f32` is widened.
fn long_columns_factor_to_rounding_error<T: Tested>() -> Outcome {
    for (rows, columns) in [(1023, 2), (1024, 2), (2049, 2), (8200, 32), (4100, 33), (140_000, 2)] {
        // The errors of a running sum do not cancel when its terms are alike.
        let noise = host(&random::<T>(&[rows, columns], 1));
        let stored = device::<T>(&mapped(&noise, |_, j, z| z * (0.1 * j as f64) + 1.1));
        let (a, factors) = (host(&stored), stored.qr()?);
        let (q, r) = (host(&factors.q(Extent::Thin)), host(&factors.r(Extent::Thin)));
        assert_close::<T>(&product(&q, &r), &a, 32.0);
        let turned = host(&factors.apply_q(Form::Adjoint, &stored));
        assert_close::<T>(&turned, &host(&factors.r(Extent::Full)), 32.0);

        let c = random::<T>(&[columns, 1], 2);
        let least = host(&stored.adjoint().least_squares(&c)?);
        assert_product::<T>(&adjoint(&a), &least, &host(&c));
        assert_product::<T>(&a, &host(&factors.solve_covariance(&c)), &least);
        assert_product::<T>(&r, &host(&factors.triangular()?.solve(&c)), &host(&c));
    }
    Ok(())
}

#[test]
fn tall_batches_broadcast_against_their_sides() -> Outcome {
    let (a, sides) = (random::<f64>(&[2, 1, 1500, 3], 1), random::<f64>(&[3, 1500, 2], 2));
    let factors = a.qr()?;
    let turned = factors.apply_q(Form::Adjoint, &sides);
    let thin = product(&adjoint(&host(&factors.q(Extent::Thin))), &host(&sides));
    assert_close::<f64>(&host(&turned.slice_axis(Axis(2), ..3)), &thin, 32.0);
    let again = host(&factors.apply_q(Form::Plain, &turned));
    assert_close::<f64>(&again, &host(&sides.broadcast(&[2, 3, 1500, 2][..])), 32.0);
    Ok(())
}

#[test]
fn long_constant_columns_are_dependent() {
    for rows in [2000, 5000, 300_000] {
        let (narrow, wide) = (Vector::from([1.1_f32, 3.7]), Vector::from([1.1_f64, 3.7]));
        let errors = [
            (Matrix::<f32>::ones((rows, 2)) * narrow).least_squares(Vector::ones(rows)).err(),
            (Matrix::<f64>::ones((rows, 2)) * wide).least_squares(Vector::ones(rows)).err(),
        ];
        assert_eq!(
            errors.map(|error| error.map(|error| error.kind())),
            [Some(vsip::ErrorKind::Singular); 2]
        );
    }
}

#[test]
fn a_long_product_keeps_its_digits() -> Outcome {
    for (terms, columns) in [(4096, 3), (4097, 3), (13_000, 20), (1_000_000, 2)] {
        let a = Matrix::full((terms, columns), 1.1_f32).evaluated()?;
        let exact = (f64::from(1.1_f32).powi(2) * terms as f64) as f32;
        let (sums, gram) = (a.t().matmul(a.column(0)), a.t().matmul(&a));
        approx::assert_relative_eq!(sums, Vector::full(columns, exact), max_relative = 1e-4);
        approx::assert_relative_eq!(
            gram,
            Matrix::full((columns, columns), exact),
            max_relative = 1e-4
        );
    }
    Ok(())
}
