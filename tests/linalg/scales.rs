//! Matrices that are well conditioned but for the scales of their rows and columns.

use vsip::linalg::{Extent, Form, Triangle};
use vsip::prelude::*;
use vsip::stream::Recording;

use crate::plain::*;
use crate::{Outcome, for_each_type};

for_each_type!(square_systems, definite_systems, fits, the_ends_of_the_range, diagonal_spectra);

/// Scales from the type's greatest number to the `-spread`, up to it to the `spread`.
fn scales<T: Tested>(len: usize, spread: f64, seed: u64) -> Vec<f64> {
    host(&random::<f64>(&[len], seed)).iter().map(|z| T::MAX.powf(spread * z.re)).collect()
}

fn times_rows(matrices: &Host, scales: &[f64]) -> Host {
    mapped(matrices, |i, _, z| z * scales[i])
}

/// A dominant diagonal, and the other elements that are kept.
fn dominant<T: Tested>(order: usize, is_kept: fn(usize, usize) -> bool) -> Host {
    let noise = host(&random::<T>(&[order, order], 1));
    mapped(&noise, |i, j, z| {
        z * f64::from(is_kept(i, j)) / (order as f64).sqrt() + 3.0 * f64::from(i == j)
    })
}

/// Solves R B C in each form, for sides whose solutions are known.
#[track_caller]
fn check_solves<T: Tested>(
    b: &Host,
    [rows, columns]: [&[f64]; 2],
    solve: impl Fn(Form, Batch<T>) -> Batch<T>,
) {
    let exact = host(&random::<T>(&[rows.len(), 2], 4));
    for form in FORMS {
        let (before, after) = if form == Form::Plain { (rows, columns) } else { (columns, rows) };
        let x = solve(form, device(&times_rows(&product(&in_form(form, b), &exact), before)));
        assert_close::<T>(&times_rows(&host(&x), after), &exact, 16.0);
    }
}

fn square_systems<T: Tested>() -> Outcome {
    let patterns: [fn(usize, usize) -> bool; 3] =
        [|_, _| true, |i, j| i.abs_diff(j) < 2, |i, j| i <= j];
    for (order, is_kept) in
        [2, 7, 33].into_iter().flat_map(|order| patterns.map(|kept| (order, kept)))
    {
        for spreads in [[0.8, 0.0], [0.0, 0.8], [0.4, 0.4]] {
            let [rows, columns] =
                [0, 1].map(|side| scales::<T>(order, spreads[side], 2 + side as u64));
            let b = dominant::<T>(order, is_kept);
            let a = device::<T>(&mapped(&b, |i, j, z| z * rows[i] * columns[j]));
            let factors = a.lu()?;
            check_solves(&b, [&rows, &columns], |form, sides| factors.solve_as(form, sides));
            if !is_kept(1, 0) {
                let upper = a.triangular(Triangle::Upper)?;
                check_solves(&b, [&rows, &columns], |form, sides| upper.solve_as(form, sides));
                assert_eq!(upper.matrix(), a);
            }
            if spreads[0] == spreads[1] {
                let places = factors.row_order().to_vec()?;
                let (l, u, a) = (host(&factors.l()), host(&factors.u()), host(&a));
                // Gaussian elimination's bound for each element is n ε |L| |U| / 2, and 2√2 times that if complex.
                let [sizes_of_l, sizes_of_u] = [&l, &u].map(|side| side.mapv(|z| z.norm().into()));
                let bounds = product(&sizes_of_l, &sizes_of_u) * (2.0 * order as f64 * T::EPSILON);
                let errors = mapped(&product(&l, &u), |i, j, z| z - a[[places[i], j]]);
                assert!(errors.iter().zip(&bounds).all(|(error, bound)| error.norm() <= bound.re));
            }
        }
    }
    Ok(())
}

fn definite_systems<T: Tested>() -> Outcome {
    for order in [2, 7, 33] {
        let (root, scales) = (dominant::<T>(order, |i, j| i > j), scales::<T>(order, 0.48, 2));
        let root = mapped(&root, |i, j, z| if i == j { z.re.into() } else { z });
        let b = product(&root, &adjoint(&root));
        let factors = device::<T>(&mapped(&b, |i, j, z| z * scales[i] * scales[j])).cholesky()?;
        check_solves(&b, [&scales, &scales], |form, sides| factors.solve_as(form, sides));
        let (lower, ones) = (factors.triangular(), vec![1.0; order]);
        check_solves(&root, [&scales, &ones], |form, sides| lower.solve_as(form, sides));
        assert_close::<T>(&mapped(&host(&factors.l()), |i, _, z| z / scales[i]), &root, 8.0);
    }
    Ok(())
}

fn fits<T: Tested>() -> Outcome {
    let (b, exact) = (host(&random::<T>(&[30, 6], 1)), host(&random::<T>(&[6, 2], 2)));
    let scales = scales::<T>(6, 0.9, 3);
    let a = device::<T>(&mapped(&b, |_, j, z| z * scales[j]));
    let sides = product(&b, &exact);
    let covariances = times_rows(&product(&adjoint(&b), &sides), &scales);
    for x in [a.least_squares(device(&sides))?, a.solve_covariance(device(&covariances))?] {
        assert_close::<T>(&times_rows(&host(&x), &scales), &exact, 16.0);
    }
    assert_close::<T>(&host(&a.adjoint().least_squares(device(&covariances))?), &sides, 16.0);

    let square = dominant::<T>(6, |_, _| true);
    let sides = device(&times_rows(&product(&square, &exact), &scales));
    let x = device::<T>(&times_rows(&square, &scales)).least_squares(sides)?;
    assert_close::<T>(&host(&x), &exact, 16.0);
    Ok(())
}

/// Small whole numbers times a power of 2, which are exact even as subnormal numbers.
fn the_ends_of_the_range<T: Tested>() -> Outcome {
    let top = T::MAX.log2().round() - 3.0;
    for scale in [top.exp2(), (-top).exp2() / 65536.0] {
        let a = device::<T>(&matrix(3, 3, |i, j| scale * [6.0, 2.0, 1.0][i.abs_diff(j)]));
        let b = device::<T>(&matrix(3, 1, |i, _| scale * [5.0, -2.0, 5.0][i]));
        let exact = matrix(3, 1, |i, _| [1.0, -1.0, 1.0][i]);
        let toeplitz = a.index_axis(Axis(0), 0).solve_toeplitz(b.mt())?.mt();
        for x in [a.solve(&b)?, a.cholesky()?.solve(&b), a.qr()?.solve(&b), toeplitz] {
            assert_close::<T>(&host(&x), &exact, 8.0);
        }
        let sides = device(&matrix(3, 1, |i, _| scale * [6.0, -4.0, 5.0][i]));
        assert_close::<T>(&host(&a.triangular(Triangle::Lower)?.solve(sides)), &exact, 8.0);
    }
    Ok(())
}

fn diagonal_spectra<T: Tested>() -> Outcome {
    // Past 32 rows cuSOLVER scales the greatest eigenvalue to 1, so the least must stay normal beside it.
    for (order, reach) in [(2, 0.52), (9, 0.52), (40, 0.49)] {
        let value = |k: usize| T::MAX.powf(reach * (1.0 - 2.0 * k as f64 / (order - 1) as f64));
        let tall = device::<T>(&matrix(order + 1, order, |i, j| {
            f64::from(i == j) * value((j + 1) % order)
        }));
        let a = tall.slice_axis(Axis(0), ..order);
        let rising = [a.eigvalsh()?, a.eigh()?.values];
        let falling = [a.singular_values()?, a.svd(Extent::Thin)?.values, tall.singular_values()?];
        let lists = rising
            .iter()
            .map(|values| (values, true))
            .chain(falling.iter().map(|values| (values, false)));
        for (values, is_rising) in lists {
            for (k, found) in values.cast::<f64>().to_vec()?.into_iter().enumerate() {
                let exact = value(if is_rising { order - 1 - k } else { k });
                approx::assert_relative_eq!(found / exact, 1.0, max_relative = 4.0 * T::EPSILON);
            }
        }
    }
    Ok(())
}

#[test]
fn elements_forty_decades_apart() -> Outcome {
    let a = Matrix::from([[1e-20_f32, 1e20], [0.0, 1.0]]);
    assert_eq!(a.solve(Vector::from([1e20_f32, 1.0]))?, Vector::from([0.0, 1.0]));
    let x = a.solve(Vector::from([1e-20_f32, 0.0]))?;
    approx::assert_relative_eq!(x, Vector::from([1.0, 0.0]));
    let values = Matrix::from([[1e20_f32, 0.0], [0.0, 1e-20]]).singular_values()?;
    approx::assert_relative_eq!(values, Vector::from([1e20, 1e-20]), epsilon = 0.0);
    Ok(())
}

#[test]
fn a_determinant_of_alternating_scales_is_1() -> Outcome {
    let d = Vector::from_shape_fn(256, |i| if i % 2 == 0 { 1e3_f64 } else { 1e-3 })?;
    approx::assert_relative_eq!(
        (Matrix::<f64>::eye(256) * &d).determinant()?.get()?,
        1.0,
        epsilon = 1e-13
    );
    Ok(())
}

#[test]
fn a_determinant_of_extreme_scales_is_1() -> Outcome {
    let a = Matrix::<f64>::eye(4) * Vector::from([1e200, 1e200, 1e-200, 1e-200]);
    approx::assert_relative_eq!(a.determinant()?.get()?, 1.0, epsilon = 1e-15);
    Ok(())
}

#[test]
fn a_determinant_outlasts_pivots_that_are_out_of_range() -> Outcome {
    // Without scaling, the second pivot overflows, and the last has no reciprocal.
    let (huge, tiny) = (2_f32.powi(127), f32::MIN_POSITIVE / 256.0);
    let rows = [
        [huge, huge, 0.0, 0.0],
        [-huge, huge, 0.0, 0.0],
        [0.0, 0.0, 0.0, tiny],
        [0.0, 0.0, tiny, 0.0],
    ];
    assert_eq!(Matrix::from(rows).determinant()?.get()?, -(2_f32.powi(2 * 127 + 1 - 2 * 134)));
    Ok(())
}

#[test]
fn only_the_matrices_that_need_it_are_scaled() -> Outcome {
    let a = stack(Axis(0), &[100_f32, 1e10].map(|far| Matrix::from([[1.0, 1.0], [2.0, far]])));
    assert_eq!(a.lu()?.row_order(), Matrix::from([[1, 0], [0, 1]]));
    Ok(())
}

#[test]
fn scaled_factors_can_be_recorded_and_moved() -> Outcome {
    let a = Matrix::from([[4e30_f32, 1.0], [1.0, 4e-30]]);
    let (lu, cholesky) = (a.lu()?, a.cholesky()?);
    let (b, exact) = (Vector::from([5e15_f32, 5e-15]), Vector::from([1e-15_f32, 1e15]));
    let other = Device::builder("cpu").open()?;
    let far = b.to_device(&other);
    let mut found = vec![lu.to_device(&other).solve(&far), cholesky.to_device(&other).solve(&far)];
    let mut recording =
        Recording::new(move |b: &Vector<f32>| Ok((lu.solve(b) + cholesky.solve(b)) / 2.0));
    for _ in 0..6 {
        found.push(recording.run(&b)?);
    }
    assert!(recording.is_replaying());
    for x in found {
        approx::assert_relative_eq!(
            x.to_device(&b.device()),
            exact,
            epsilon = 0.0,
            max_relative = 1e-6
        );
    }
    Ok(())
}
