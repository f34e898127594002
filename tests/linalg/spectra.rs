//! Singular values and eigenvalues, by their residuals and the orthogonality of their vectors.

use vsip::linalg::{Eigh, Extent, Svd};
use vsip::prelude::*;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(singular_values, eigenvalues, known_spectra);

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

/// A unitary matrix, as the product of three reflections.
fn unitary<T: Tested>(order: usize, seed: u64) -> Host {
    let reflection = |seed| {
        let v = host(&random::<T>(&[order, 1], seed));
        let scale = 2.0 / v.iter().map(C64::norm_sqr).sum::<f64>();
        mapped(&product(&v, &adjoint(&v)), |i, j, z| f64::from(i == j) - z * scale)
    };
    product(&product(&reflection(seed), &reflection(seed + 1)), &reflection(seed + 2))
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
