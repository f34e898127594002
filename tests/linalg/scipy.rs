//! The conventions of NumPy and SciPy.

use vsip::Dimension;
use vsip::linalg::{Extent, Form, Triangle};
use vsip::prelude::*;

use crate::Outcome;
use crate::plain::{C64, Host, Tested, assert_close, host};

/// Holds `actual` to the list of that name, which `scipy_results.py` printed.
#[track_caller]
fn check<T: Tested, D: Dimension>(name: &str, actual: Array<T, D>) {
    let mut lines = include_str!("scipy_results.txt").lines().map(str::split_whitespace);
    let words = lines.find_map(|mut words| (words.next() == Some(name)).then_some(words));
    let parts: Vec<f64> = words.expect("it is listed").map(|word| word.parse().unwrap()).collect();
    let expected = parts.chunks(2).map(|pair| C64::new(pair[0], pair[1])).collect();
    assert_close::<T>(
        &host(&actual),
        &Host::from_shape_vec(actual.shape(), expected).unwrap(),
        500.0,
    );
}

#[test]
fn results_match() -> Outcome {
    let x = (Vector::ramp(0.0_f64, 1.0, 40).square() * 0.37).sin().reshape((2, 5, 4));
    let tall = x.complex(x.slice(s![..;-1, .., ..]).square());
    let (square, b) = (tall.slice(s![.., ..4, ..]), tall.slice(s![0, .., ..2]).conj());
    let (gram, short, second) =
        (tall.adjoint().matmul(&tall), b.slice(s![..4, ..]), tall.slice(s![1, .., ..]));
    let lags = Vector::from(
        [(4.0, 0.0), (1.0, 1.0), (0.0, 0.5), (-0.25, 0.0)].map(|(re, im)| C64::new(re, im)),
    );

    check("kron", b.kron(square.slice(s![1, ..2, ..])));
    check("cholesky", gram.cholesky()?.l());
    check("matmul", gram);
    check("solve", square.solve(&short)?);
    check("inverse", square.inverse()?);
    check("determinant", square.determinant()?);
    check("lu", square.lu()?.u());
    let upper = square.index_axis(Axis(0), 0).triangular(Triangle::Upper)?;
    check("triangular", upper.solve_as(Form::Adjoint, &short));
    check("q", tall.qr()?.q(Extent::Thin));
    check("r", tall.qr()?.r(Extent::Thin));
    check("least_squares", second.least_squares(&b)?);
    check("least_norm", second.t().least_squares(&short)?);
    check("covariance", tall.solve_covariance(&short)?);
    check("singular_values", tall.singular_values()?);
    check("eigvalsh", square.eigvalsh()?);
    check("toeplitz", lags.solve_toeplitz(short.column(0))?);
    Ok(())
}

#[test]
fn a_determinant_has_the_sign_of_its_exchanges() -> Outcome {
    let order = |rows: [usize; 3]| Matrix::<f32>::eye(3).gather(Axis(0), &Vector::from(rows));
    let batch = stack(Axis(0), &[[0, 1, 2], [1, 0, 2], [1, 2, 0], [2, 1, 0]].map(order));
    assert_eq!(batch.determinant()?, Vector::from([1.0, -1.0, 1.0, -1.0]));
    Ok(())
}
