//! Singular values and eigenvalues, by their residuals and the orthogonality of their vectors.

use vsip::linalg::{Eigh, Extent, Svd};
use vsip::prelude::*;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(
    singular_values,
    eigenvalues,
    known_spectra,
    hard_families,
    graded_values_keep_their_own_digits
);

/// Matrices with `values` on their diagonals.
fn diagonal(values: &Host, rows: usize, columns: usize) -> Host {
    let (&len, batch) = values.shape().split_last().unwrap();
    let values = Vec::from_iter(values.iter().copied());
    let element = |flat: usize| {
        let (place, i, j) = (flat / (rows * columns), flat / columns % rows, flat % columns);
        if i == j { values[place * len + i] } else { C64::ZERO }
    };
    let shape = [batch, &[rows, columns]].concat();
    Host::from_shape_vec(&shape[..], (0..shape.iter().product()).map(element).collect()).unwrap()
}

/// `a`, one of rank 1, and zeros.
fn with_degenerate_forms(a: Host) -> [Host; 3] {
    [a.mapv(|_| C64::ONE), a.mapv(|_| C64::ZERO), a]
}

fn singular_values<T: Tested>() -> Outcome {
    let shapes: [&[usize]; 8] = [
        &[1, 1],
        &[3, 4, 1],
        &[2, 3, 5, 5],
        &[3, 9, 4],
        &[2, 4, 9],
        &[2, 32, 32],
        &[2, 40, 33],
        &[35, 60],
    ];
    for a in
        shapes.into_iter().flat_map(|shape| with_degenerate_forms(host(&random::<T>(shape, 1))))
    {
        let (_, m, n) = sizes(a.shape());
        for (extent, rows, columns) in [(Extent::Thin, m.min(n), m.min(n)), (Extent::Full, m, n)] {
            let Svd { u, values, v } = device::<T>(&a).svd(extent)?;
            let (u, values, v) = (host(&u), host(&values.cast::<f64>()), host(&v));
            assert_orthonormal::<T>(&u);
            assert_orthonormal::<T>(&v);
            assert_product::<T>(&product(&u, &diagonal(&values, rows, columns)), &adjoint(&v), &a);
            assert!(
                values.rows().into_iter().all(|row| row.iter().is_sorted_by(|a, b| a.re >= b.re))
            );
            assert!(values.iter().all(|value| value.re >= 0.0));
            assert_close::<T>(
                &host(&device::<T>(&a).singular_values()?.cast::<f64>()),
                &values,
                32.0,
            );
        }
    }
    Ok(())
}

fn eigenvalues<T: Tested>() -> Outcome {
    let shapes: [&[usize]; 6] =
        [&[1, 1], &[3, 1, 1], &[6, 6], &[2, 3, 5, 5], &[3, 40, 40], &[135, 135]];
    for a in
        shapes.into_iter().flat_map(|shape| with_degenerate_forms(host(&random::<T>(shape, 2))))
    {
        let lower =
            mapped(&a, |i, j, z| if i > j { z } else { (f64::from(i == j) * z.re / 2.0).into() });
        let Eigh { values, vectors } = device::<T>(&a).eigh()?;
        let (values, vectors, (.., order)) =
            (host(&values.cast::<f64>()), host(&vectors), sizes(a.shape()));
        assert_orthonormal::<T>(&vectors);
        let scaled = product(&vectors, &diagonal(&values, order, order));
        assert_product::<T>(&(adjoint(&lower) + lower), &vectors, &scaled);
        assert!(values.rows().into_iter().all(|row| row.iter().is_sorted_by_key(|value| value.re)));
        assert_close::<T>(&host(&device::<T>(&a).eigvalsh()?.cast::<f64>()), &values, 32.0);
    }
    Ok(())
}

/// Values that are graded, clustered or mostly zero, at orders on each side of where a GPU changes its method.
fn known_spectra<T: Tested>() -> Outcome {
    let kinds: [fn(f64) -> f64; 3] = [
        |place| 1e-18_f64.powf(place),
        |place| 1.0 - (3.0 * place).floor() / 4.0,
        |place| f64::from(place < 0.2),
    ];
    for order in [8, 32, 33, 64, 129] {
        let [left, right] = [1, 4].map(|seed| unitary::<T>(order, seed));
        for kind in if order > 64 { &kinds[..1] } else { &kinds } {
            let exact = Host::from_shape_fn(vec![order], |place| {
                kind(place[0] as f64 / order as f64).into()
            });
            let scaled = product(&left, &diagonal(&exact, order, order));
            let a = product(&scaled, &adjoint(&right));
            assert_close::<T>(
                &host(&device::<T>(&a).singular_values()?.cast::<f64>()),
                &exact,
                32.0,
            );
            let Svd { u, values, v } = device::<T>(&a).svd(Extent::Thin)?;
            let (u, values, v) = (host(&u), host(&values.cast::<f64>()), host(&v));
            [&u, &v].into_iter().for_each(assert_orthonormal::<T>);
            assert_product::<T>(&product(&u, &diagonal(&values, order, order)), &adjoint(&v), &a);

            let negative = -product(&scaled, &adjoint(&left));
            let Eigh { values, vectors } = device::<T>(&negative).eigh()?;
            let (values, vectors) = (host(&values.cast::<f64>()), host(&vectors));
            assert_close::<T>(&values, &-exact, 32.0);
            assert_orthonormal::<T>(&vectors);
            assert_product::<T>(
                &negative,
                &vectors,
                &product(&vectors, &diagonal(&values, order, order)),
            );
        }
    }
    Ok(())
}

#[test]
fn huge_and_tiny_matrices_keep_their_digits() -> Outcome {
    let a = Matrix::from([[2.0_f32, 1.0], [1.0, 2.0]]).cast::<Complex<f32>>();
    for scale in [1e-30_f32, 1e30] {
        let scaled = &a * scale;
        approx::assert_relative_eq!(
            scaled.eigvalsh()? / scale,
            Vector::from([1.0, 3.0]),
            epsilon = 1e-5
        );
        let values = scaled.singular_values()? / scale;
        approx::assert_relative_eq!(values, Vector::from([3.0, 1.0]), epsilon = 1e-5);
    }
    Ok(())
}

/// Holds both decompositions of `a`, which is Hermitian for `eigh`, to their residuals, and the values that come alone
/// to those that come with vectors.
fn check_decompositions<T: Tested>(a: &Host) -> Outcome {
    let (stored, (.., order)) = (device::<T>(a), sizes(a.shape()));
    let (a, probes) = (host(&stored), host(&random::<T>(&[order, 2], 5)));
    let epsilons = 8.0 * (order as f64).sqrt();
    let check = |a: &Host, [u, values, v]: [Host; 3], alone: Host| {
        for vectors in [&u, &v] {
            let back = product(&adjoint(vectors), &product(vectors, &probes));
            assert_close::<T>(&back, &probes, epsilons);
        }
        let turned = product(&diagonal(&values, order, order), &product(&adjoint(&v), &probes));
        assert_close::<T>(&product(&u, &turned), &product(a, &probes), epsilons);
        assert_close::<T>(&alone, &values, epsilons);
    };
    let Svd { u, values, v } = stored.svd(Extent::Thin)?;
    let alone = host(&stored.singular_values()?.cast::<f64>());
    check(&a, [host(&u), host(&values.cast::<f64>()), host(&v)], alone);

    let lower =
        mapped(&a, |i, j, z| if i > j { z } else { (f64::from(i == j) * z.re / 2.0).into() });
    let Eigh { values, vectors } = stored.eigh()?;
    let parts = [host(&vectors), host(&values.cast::<f64>()), host(&vectors)];
    check(&(adjoint(&lower) + lower), parts, host(&stored.eigvalsh()?.cast::<f64>()));
    Ok(())
}

/// Toeplitz with two clusters, Vandermonde, Hilbert, Wilkinson's with its close pairs, and graded.
fn hard_matrices<T: Tested>(order: usize) -> [Host; 5] {
    let (noise, last) = (host(&random::<T>(&[order, order], 3)), order as f64 - 1.0);
    let wilkinson = |i: usize, j: usize| match i.abs_diff(j) {
        0 => (i as f64 - last / 2.0).abs(),
        lag => f64::from(lag == 1),
    };
    [
        matrix(order, order, |i, j| band_limited(i.abs_diff(j))),
        matrix(order, order, |i, j| (2.0 * i as f64 / last - 1.0).powi(j as i32)),
        matrix(order, order, |i, j| 1.0 / (i + j + 1) as f64),
        matrix(order, order, wilkinson),
        mapped(&noise, |i, _, z| z * T::MAX.powf(-(i as f64) / last)),
    ]
}

/// A GPU leaves Jacobi's method for eigenvalues past 32 rows.
fn hard_families<T: Tested>() -> Outcome {
    [2, 3, 32, 33]
        .into_iter()
        .flat_map(hard_matrices::<T>)
        .try_for_each(|a| check_decompositions::<T>(&a))
}

/// The CPU divides and conquers from 96 rows, and a GPU leaves Jacobi's method for singular values past 128.
#[test]
fn large_hard_families() -> Outcome {
    for a in [95, 96, 128, 129].into_iter().flat_map(hard_matrices::<f32>) {
        check_decompositions::<f32>(&a)?;
    }
    hard_matrices::<C64>(97).iter().try_for_each(check_decompositions::<C64>)
}

#[test]
fn a_band_limited_covariance_keeps_its_digits() -> Outcome {
    let a = Matrix::from_shape_fn((133, 133), |(i, j)| band_limited(i.abs_diff(j)))?;
    let Svd { u, values, v } = a.svd(Extent::Thin)?;
    let residual = product(&host(&(u * values)), &adjoint(&host(&v))) - host(&a);
    assert!(residual.iter().all(|error| error.norm() < 1e-14));
    let gaps = a.singular_values()?.sorted() - a.eigvalsh()?.abs().sorted();
    assert!(gaps.abs().max().get()? < 2e-14);
    Ok(())
}

/// Scaling the rows of a unitary matrix makes those scales its singular values. LAPACK's `gesvd` keeps their digits.
fn graded_values_keep_their_own_digits<T: Tested>() -> Outcome {
    for order in [3, 20, 70] {
        let scale = |k: usize| T::MAX.powf(-0.5 * k as f64 / order as f64);
        let a = device::<T>(&mapped(&unitary::<T>(order, 1), |i, _, z| z * scale(i)));
        for values in [a.singular_values()?, a.svd(Extent::Thin)?.values] {
            let values = host(&values.cast::<f64>()).insert_axis(Axis(1));
            let ratios = mapped(&values, |k, _, z| z / scale(k));
            assert_close::<T>(&ratios, &matrix(order, 1, |_, _| 1.0), 64.0);
        }
    }
    Ok(())
}

/// Each element has an exponent of its own, from the whole range.
#[test]
fn wild_matrices_converge() -> Outcome {
    for (seed, order) in (0..60).zip([3, 8, 21].into_iter().cycle()) {
        let wild = |i: usize, j: usize, z: C64| match i.abs_diff(j) as u64 <= 1 + seed % 2 * 20 {
            true => z.re * 10_f64.powf(225.0 * z.im - 75.0),
            false => 0.0,
        };
        let noise = host(&random::<C64>(&[order, order], seed));
        let a = mapped(&noise, |i, j, z| wild(i, j, z).into());
        let lower = mapped(&a, |i, j, z| if i >= j { z } else { a[[j, i]] });
        let size = lower.iter().fold(0.0, |size, z| z.norm().max(size));
        check_decompositions::<f64>(&(lower / size))?;
    }
    Ok(())
}
