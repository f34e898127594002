use std::f64::consts::TAU;

use vsip::linalg::Solutions;
use vsip::prelude::*;

use crate::{Outcome, assert_close, assert_refused, noise, scipy};

#[test]
fn eigenvalues_match_numpy_at_any_scale() -> Outcome {
    for [re, im, of_real, of_complex] in scipy("eigvals") {
        let order = re.len().isqrt();
        let [re, im] = [re, im].map(|part| Vector::from(part).reshape((order, order)));
        assert_close(&re.complex(&im).eigvals()?.as_interleaved(), &of_complex, 1e-12);
        assert_close(&re.cast::<f32>().eigvals()?.as_interleaved(), &of_real, 2e-6);
        let grades = Vector::ramp(0.0_f64, 12.0, order).exp10();
        let graded = &re * &grades / grades.insert_axis(Axis(1));
        let values = stack(Axis(0), &[graded, &re * 1e300, &re * 1e-300]).eigvals()?;
        for (row, scale) in [1.0, 1e300, 1e-300].into_iter().enumerate() {
            assert_close(&(values.row(row).as_interleaved() / scale), &of_real, 1e-12);
        }
    }
    Ok(())
}

#[test]
fn eigenvalues_of_random_matrices_have_the_traces_of_their_powers() -> Outcome {
    for order in [1, 2, 3, 4, 9, 30] {
        let shape = (20, order, order);
        let entries = Tensor::from_shape_vec(shape, noise(20 * order * order, order as u64))?;
        // Small integers make repeated and defective eigenvalues.
        for a in [entries.clone(), (entries * 0.7).round()] {
            let (values, mut power) = (a.eigvals()?, a.clone());
            for exponent in 1..=3 {
                let sums = values.powi(exponent).sum_axis(Axis(1));
                assert_close(&sums.re(), &power.trace().to_vec()?, 1e-10);
                power = power.matmul(&a);
            }
            assert_eq!(values.im().sorted(), (-values.im()).sorted());
        }
    }
    Ok(())
}

#[test]
fn matrices_on_which_plain_shifts_stall_converge() -> Outcome {
    for order in [3, 4, 12] {
        let cycle = Matrix::<f64>::eye(order).roll(Axis(0), 1);
        let mut cosines: Vec<f64> =
            (0..order).map(|k| (TAU * k as f64 / order as f64).cos()).collect();
        cosines.sort_by(f64::total_cmp);
        assert_close(&cycle.eigvals()?.re(), &cosines, 1e-14);
        assert_close(&cycle.cast::<Complex<f64>>().eigvals()?.re(), &cosines, 1e-14);
        let jordan = cycle.tril(0) + Matrix::<f64>::eye(order) * 2.0;
        assert_close(&(jordan.eigvals()? - 2.0).norm(), &vec![0.0; order], 0.0);
    }
    assert_close(
        &Matrix::from([[0.0, 1e200], [1e-200, 0.0_f64]]).eigvals()?.re(),
        &[-1.0, 1.0],
        1e-15,
    );
    assert_eq!(Tensor::<f32>::zeros((2, 0, 0)).eigvals()?.shape(), [2, 0]);
    assert_refused(Matrix::<f32>::zeros((2, 3)).eigvals(), "square");
    assert_refused(Matrix::from([[f32::NAN]]).eigvals(), "not finite");
    Ok(())
}

#[test]
fn a_bad_matrix_spoils_only_its_own_solutions() -> Outcome {
    let good = Tensor::from_shape_vec((8, 4, 4), noise(128, 1))?;
    let sides = Tensor::from_shape_vec((8, 4, 2), noise(64, 2))?;
    let mut a = good.clone();
    a.slice_mut(s![1, .., ..]).assign(0.0);
    a.slice_mut(s![2, 3, ..]).assign(good.slice(s![2, 0, ..]) * 0.3 + good.slice(s![2, 1, ..]));
    a.set((4, 1, 2), f64::NAN);
    a.set((7, 0, 0), f64::INFINITY);
    // Bad scaling alone is no failure.
    a.slice_mut(s![5, 0, ..]).assign(good.slice(s![5, 0, ..]) * 1e-40);
    let mut scaled = sides.clone();
    scaled.slice_mut(s![5, 0, ..]).assign(sides.slice(s![5, 0, ..]) * 1e-40);

    let Solutions { values, is_solved } = a.solve_each(&scaled)?;
    assert_eq!(is_solved.to_vec()?, [true, false, false, true, false, true, true, false]);
    let expected = is_solved.reshape((8, 1, 1)).select(&sides, f64::NAN);
    assert_close(&good.matmul(&values), &expected.to_vec()?, 1e-12);
    assert_eq!(good.solve_each(&sides)?.values, good.solve(&sides)?);

    let lone = Matrix::<Complex<f32>>::ones((2, 2)).solve_each(Vector::ones(2))?;
    assert!(!lone.is_solved.get()? && lone.values.im().is_nan().all().get()?);
    assert_refused(good.solve_each(Vector::ones(3)), "does not fit");
    Ok(())
}
