//! Factorisations and solves, by their residuals.

use vsip::linalg::{Extent, Form, Triangle};
use vsip::prelude::*;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(triangular, cholesky, lu, qr, qr_solves, toeplitz, empty_matrices);

/// Batches and orders, on both sides of where a GPU turns from batched routines to single ones.
const SQUARES: [(&[usize], usize); 7] =
    [(&[], 1), (&[], 5), (&[3], 1), (&[2, 3], 7), (&[3], 37), (&[], 70), (&[2], 130)];

/// Batches, rows and columns, likewise.
const TALL: [(&[usize], usize, usize); 7] = [
    (&[], 1, 1),
    (&[], 6, 1),
    (&[2, 3], 7, 7),
    (&[3], 50, 35),
    (&[], 75, 20),
    (&[2], 140, 9),
    (&[5], 4, 3),
];

fn matrices<T: Tested>(batch: &[usize], rows: usize, columns: usize, seed: u64) -> Batch<T> {
    random(&[batch, &[rows, columns]].concat(), seed)
}

/// Right-hand sides that share a batch, that are broadcast to it, and that broadcast it.
fn sides<T: Tested>(batch: &[usize], rows: usize) -> [Batch<T>; 3] {
    let wider = [&[2], &vec![1; batch.len()][..]].concat();
    [
        matrices(batch, rows, 9, 7),
        matrices::<T>(&[], 1, rows, 8).adjoint(),
        matrices(&wider, rows, 2, 9),
    ]
}

#[track_caller]
fn check_solves<T: Tested>(a: &Host, solve: impl Fn(Form, &Batch<T>) -> Batch<T>) {
    let (batch, order, _) = sizes(a.shape());
    for form in FORMS {
        for b in sides::<T>(batch, order) {
            assert_product::<T>(&in_form(form, a), &host(&solve(form, &b)), &host(&b));
        }
    }
}

/// NaN outside the triangle, which must not be read.
fn spoilt<T: Tested>(a: &Host, is_kept: impl Fn(usize, usize) -> bool) -> Batch<T> {
    device(&mapped(a, |i, j, z| if is_kept(i, j) { z } else { f64::NAN.into() }))
}

fn triangular<T: Tested>() -> Outcome {
    for (batch, order) in SQUARES {
        let full = host(&matrices::<T>(batch, order, order, 1));
        let heavy = |i, j, z| {
            if i == j {
                z + 4.0
            } else if i > j {
                z
            } else {
                C64::ZERO
            }
        };
        let lower = host(&device::<T>(&mapped(&full, heavy)));
        let stored = spoilt::<T>(&lower, |i, j| i >= j);
        let views = [
            (stored.clone(), Triangle::Lower, lower.clone()),
            (stored.conj(), Triangle::Lower, lower.mapv(|z| z.conj())),
            (stored.adjoint(), Triangle::Upper, adjoint(&lower)),
        ];
        for (view, triangle, a) in views.into_iter().take(if order < 10 { 3 } else { 1 }) {
            let triangles = view.triangular(triangle)?;
            check_solves(&a, |form, b| triangles.solve_as(form, b));
            assert_eq!(host(&triangles.matrix()), a);
        }
    }
    Ok(())
}

fn cholesky<T: Tested>() -> Outcome {
    for (batch, order) in SQUARES {
        let a = host(&definite::<T>(batch, order, 2));
        let imaginary = mapped(&a, |i, j, z| if i == j { z + C64::I } else { z });
        let factors = spoilt::<T>(&imaginary, |i, j| i >= j).cholesky()?;
        let l = host(&factors.l());
        assert_product::<T>(&l, &adjoint(&l), &a);
        assert_eq!(
            l,
            mapped(&l, |i, j, z| if i > j { z } else { (f64::from(i == j) * z.re.abs()).into() })
        );
        check_solves(&a, |form, b| factors.solve_as(form, b));
    }
    Ok(())
}

fn lu<T: Tested>() -> Outcome {
    for (batch, order) in SQUARES {
        let stored = matrices::<T>(batch, order, order, 3).adjoint();
        let (factors, a) = (stored.lu()?, host(&stored));
        let (l, u, rows) = (host(&factors.l()), host(&factors.u()), factors.row_order().to_vec()?);
        let chosen =
            rows.iter().flat_map(|&row| (0..order).map(move |j| f64::from(j == row).into()));
        let p = Host::from_shape_vec(a.shape(), chosen.collect()).unwrap();
        assert_product::<T>(&l, &u, &product(&p, &a));
        assert!(l.iter().all(|z| z.norm() < 1.5), "the pivots are not the greatest");
        check_solves(&a, |form, b| factors.solve_as(form, b));
        assert_product::<T>(&a, &host(&factors.inverse()), &host(&Matrix::<T>::eye(order)));
    }
    Ok(())
}

fn qr<T: Tested>() -> Outcome {
    let wide = [(&[][..], 3, 8), (&[2], 18, 40)];
    for (batch, rows, columns) in TALL.into_iter().chain(wide) {
        let full = host(&matrices::<T>(batch, rows, columns, 4));
        let deficient = mapped(&full, |_, j, z| if j % 3 == 1 { C64::ZERO } else { z });
        for a in [full.mapv(|_| C64::ONE), full, deficient] {
            let factors = device::<T>(&a).qr()?;
            for (extent, inner) in [(Extent::Thin, rows.min(columns)), (Extent::Full, rows)] {
                let (q, r) = (host(&factors.q(extent)), host(&factors.r(extent)));
                assert_eq!(sizes(r.shape()), (batch, inner, columns));
                assert_orthonormal::<T>(&q);
                assert_product::<T>(&q, &r, &a);
                assert_eq!(
                    r,
                    mapped(&r, |i, j, z| if i < j {
                        z
                    } else {
                        (f64::from(i == j) * z.re.abs()).into()
                    })
                );
            }
            let q = host(&factors.q(Extent::Full));
            for (form, b) in FORMS.into_iter().zip(sides::<T>(batch, rows)) {
                let exact = product(&in_form(form, &q), &host(&b));
                assert_close::<T>(&host(&factors.apply_q(form, b)), &exact, 32.0);
            }
        }
    }
    Ok(())
}

fn qr_solves<T: Tested>() -> Outcome {
    for (batch, rows, columns) in TALL {
        let stored = matrices::<T>(batch, rows, columns, 5);
        let (a, b) = (host(&stored), matrices::<T>(batch, rows, 3, 6));
        let gram = product(&adjoint(&a), &a);
        let x = host(&stored.least_squares(&b)?);
        assert_product::<T>(&gram, &x, &product(&adjoint(&a), &host(&b)));

        for c in sides::<T>(batch, columns) {
            let weights = host(&stored.solve_covariance(&c)?);
            assert_product::<T>(&gram, &weights, &host(&c));
            let least = host(&stored.adjoint().least_squares(&c)?);
            assert_product::<T>(&adjoint(&a), &least, &host(&c));
            // The least solution is the one among the columns of A.
            assert_product::<T>(&a, &weights, &least);
            let transposed = host(&stored.qr()?.solve_as(Form::Transposed, &c));
            assert_product::<T>(&in_form(Form::Transposed, &a), &transposed, &host(&c));
        }
    }
    Ok(())
}

#[test]
fn a_very_tall_matrix_keeps_its_columns() -> Outcome {
    let t = Vector::ramp(1.0_f32, 1e-6, 600_000);
    let basis = stack(Axis(1), &[Vector::ones(t.len()), t.clone()]);
    let line = basis.least_squares(&t * 3.0 + 2.0)?;
    approx::assert_relative_eq!(line, Vector::from([2.0, 3.0]), max_relative = 1e-3);
    assert!(basis.singular_values()?.get(1)? > 50.0);
    Ok(())
}

#[test]
fn columns_of_any_size_are_fitted() -> Outcome {
    let a: Tensor<f32> = random(&[2, 9, 3], 1).into_dimensionality()?;
    // The squares of the extremes are out of range.
    for scales in [[1e-25_f32, 1e-20, 1.0], [1.0, 1e20, 1e25]].map(Vector::from) {
        let x = (&a * &scales).least_squares(a.sum_axis(Axis(2)).insert_axis(Axis(2)))?;
        approx::assert_relative_eq!(x.mt() * scales, Tensor::ones((2, 1, 3)), epsilon = 1e-4);
    }
    Ok(())
}

#[test]
fn many_tiny_systems() -> Outcome {
    let (a, b) = (definite::<f32>(&[70_000], 2, 1), random::<f32>(&[70_000, 2, 1], 2));
    for x in [a.cholesky()?.solve(&b), a.solve(&b)?, a.qr()?.solve(&b)] {
        assert_product::<f32>(&host(&a), &host(&x), &host(&b));
    }
    Ok(())
}

fn toeplitz<T: Tested>() -> Outcome {
    for order in [1, 2, 7, 64, 101] {
        let noise = host(&random::<T>(&[3, 1, order], 1));
        let decaying =
            |_, lag, z| if lag == 0 { C64::from(2.0) } else { z / (1.0 + lag as f64).powi(2) };
        let (columns, b) = (device::<T>(&mapped(&noise, decaying)), random::<T>(&[2, order], 2));
        let lags = host(&columns);
        let a = Host::from_shape_fn(vec![3, 1, order, order], |at| {
            let lag = lags[[at[0], 0, at[2].abs_diff(at[3])]];
            if at[2] >= at[3] { lag } else { lag.conj() }
        });
        let x = host(&columns.solve_toeplitz(&b)?).insert_axis(Axis(3));
        assert_product::<T>(&a, &x, &host(&b).insert_axis(Axis(2)));
    }
    Ok(())
}

fn empty_matrices<T: Tested>() -> Outcome {
    for (count, order) in [(2, 0), (0, 3)] {
        let (a, b) = (Tensor::<T>::zeros((count, order, order)), Matrix::<T>::ones((order, 4)));
        let lower = a.triangular(Triangle::Lower)?;
        for x in [a.solve(&b)?, a.cholesky()?.solve(&b), a.least_squares(&b)?, lower.solve(&b)] {
            assert_eq!(x, Tensor::zeros((count, order, 4)));
        }
        assert_eq!(a.determinant()?, Vector::ones(count));
        assert_eq!(a.eigh()?.vectors, a);
        assert_eq!(a.singular_values()?.dim(), (count, order));
        assert!(a.diagonals().solve_toeplitz(a.diagonals())?.is_empty());
    }
    let none = Matrix::<T>::zeros((3, 0));
    assert_eq!(none.qr()?.q(Extent::Full), Matrix::eye(3));
    assert_eq!(none.svd(Extent::Full)?.u, Matrix::eye(3));
    assert_eq!(none.t().least_squares(Vector::zeros(0))?, Vector::zeros(3));
    assert_eq!(Matrix::<T>::eye(2).solve(Matrix::zeros((2, 0)))?.dim(), (2, 0));
    Ok(())
}
