//! Bad matrices and bad shapes.

use vsip::ErrorKind::{self, *};
use vsip::linalg::{Extent, Form, Triangle};
use vsip::prelude::*;

use crate::Outcome;

#[track_caller]
fn assert_fails<T>(outcome: vsip::Result<T>, kind: ErrorKind, words: &[&str]) {
    let Err(error) = outcome else { panic!("it was accepted") };
    let is_named = words.iter().all(|word| error.to_string().contains(word));
    assert!(error.kind() == kind && is_named, "{error:?}");
}

/// A batch of 2 x 3 identities, with one element of the matrix at `[1, 2]` changed.
fn identities_with(
    order: usize,
    (row, column): (usize, usize),
    value: f32,
) -> Array<f32, vsip::Ix4> {
    let element =
        |at @ (_, _, i, j)| if at == (1, 2, row, column) { value } else { f32::from(i == j) };
    Array::from_shape_fn((2, 3, order, order), element).unwrap()
}

#[test]
fn a_bad_pivot_is_named_with_its_place() {
    // A GPU takes the greater order a matrix at a time.
    for (order, pivot) in [(4, 2), (40, 35), (390, 300)] {
        let words = ["[1, 2]", &format!("pivot {pivot} ")];
        let singular = identities_with(order, (pivot, pivot), 0.0);
        assert_fails(singular.lu(), Singular, &words);
        assert_fails(singular.triangular(Triangle::Upper), Singular, &words);
        assert_fails(singular.cholesky(), NotPositiveDefinite, &words);
        assert_fails(
            identities_with(order, (pivot, 0), 2.0).cholesky(),
            NotPositiveDefinite,
            &words,
        );
        if order < 100 {
            assert_fails(singular.least_squares(Vector::ones(order)), Singular, &words);
            assert_fails(singular.solve_covariance(Vector::ones(order)), Singular, &words);
        }
    }
    let lags = Matrix::from([[2.0_f32, 1.0, 0.0], [1.0, 0.5, 4.0], [-1.0, 0.0, 0.0]]);
    assert_fails(lags.solve_toeplitz(&lags), NotPositiveDefinite, &["[1]", "pivot 2"]);
    assert_fails(lags.row(2).solve_toeplitz(lags.row(0)), NotPositiveDefinite, &["pivot 0"]);
}

#[test]
fn a_pivot_that_is_only_rounding_error_is_refused() -> Outcome {
    let a = Vector::ramp(0.1_f64, 0.1, 9).reshape((3, 3));
    assert_fails(a.inverse(), Singular, &["the matrix is singular", "pivot 2"]);
    assert_fails(a.least_squares(a.row(0)), Singular, &["pivot 2"]);
    assert_fails(a.qr()?.try_solve(a.row(0)), Singular, &["pivot 2"]);
    assert!(a.determinant()?.get()?.abs() < 1e-15);
    assert_eq!(Matrix::from([[0.0_f32, 1.0], [0.0, 2.0]]).determinant()?.get()?, 0.0);

    let badly_scaled = Matrix::from([[1.0_f32, 1.0], [1e-20, 2e-20]]);
    let x = badly_scaled.solve(Vector::from([3.0, 5e-20]))?;
    approx::assert_relative_eq!(x, Vector::from([1.0, 2.0]), max_relative = 1e-5);
    Ok(())
}

#[test]
fn an_element_that_is_not_finite_is_named() {
    for value in [f32::NAN, f32::INFINITY] {
        let (a, words) = (identities_with(4, (3, 1), value), ["[1, 2]", "row 3, column 1"]);
        assert_fails(a.lu(), InvalidArgument, &words);
        assert_fails(a.determinant(), InvalidArgument, &words);
        assert_fails(a.cholesky(), InvalidArgument, &words);
        assert_fails(a.qr(), InvalidArgument, &words);
        assert_fails(a.svd(Extent::Thin), InvalidArgument, &words);
        assert_fails(a.eigh(), InvalidArgument, &words);
        assert_fails(a.triangular(Triangle::Lower), InvalidArgument, &words);
        assert_fails(
            Vector::from([1.0, value]).solve_toeplitz(Vector::ones(2)),
            InvalidArgument,
            &["row 1"],
        );
    }
}

#[test]
fn nan_in_a_right_hand_side_stays_in_its_column() -> Outcome {
    let (a, b) =
        (Matrix::from([[2.0_f32, 1.0], [1.0, 2.0]]), Matrix::from([[f32::NAN, 1.0], [1.0, 1.0]]));
    for x in [a.solve(&b)?, a.cholesky()?.solve(&b), a.least_squares(&b)?, a.matmul(&b)] {
        assert_eq!(x.is_nan(), Matrix::from([[true, false], [true, false]]));
    }
    Ok(())
}

#[test]
fn shape_errors_name_both_shapes() -> Outcome {
    let (a, b) = (Tensor::<f32>::ones((2, 4, 3)), Tensor::<f32>::ones((5, 3, 4)));
    let both = ["[2, 4, 3]", "[5, 3, 4]"];
    assert_fails(a.try_matmul(&b), Shape, &both);
    assert_fails(a.try_kron(&b), Shape, &both);
    assert_fails(a.try_outer(&b), Shape, &both);
    assert_fails(a.least_squares(&b), Shape, &both);
    assert_fails(a.solve_covariance(&b), Shape, &both);
    assert_fails(a.solve_toeplitz(&b), Shape, &both);
    assert_fails(a.qr()?.try_apply_q(Form::Plain, &b), Shape, &both);
    assert_fails(a.try_matmul(Vector::<f32>::ones(4)), Shape, &["[2, 4, 3]", "[4]"]);
    assert_fails(Matrix::<f32>::eye(3).cholesky()?.try_solve(&a), Shape, &["[3, 3]", "[2, 4, 3]"]);
    assert_fails(a.lu(), Shape, &["square", "[2, 4, 3]"]);
    assert_fails(b.solve_covariance(Vector::ones(4)), Shape, &["too few rows", "[5, 3, 4]"]);

    let (scalar, vector) = (Scalar::new(1.0_f32).into_dyn(), Vector::<f32>::ones(2).into_dyn());
    assert_fails(scalar.try_matmul(&vector), Shape, &["[]", "[2]"]);
    assert_fails(vector.try_adjoint(), Shape, &["[2]"]);
    assert_fails(vector.svd(Extent::Full), Shape, &["[2]"]);
    Ok(())
}

#[test]
fn a_matrix_past_the_limit_is_refused_at_once() {
    let huge = Matrix::<f32>::eye(1 << 20);
    assert_fails(huge.cholesky(), Shape, &["limit"]);
    assert_fails(huge.qr(), Shape, &["limit"]);
    assert_fails(huge.slice(s![.., ..1]).svd(Extent::Full), Shape, &["limit"]);
}
