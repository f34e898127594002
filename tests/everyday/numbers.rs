use vsip::prelude::*;

use crate::{Outcome, assert_close, assert_refused, noise, scipy};

#[test]
fn erf_and_sinc_match_scipy() {
    let [x, erf, sinc] = scipy("special").remove(0);
    let x = Vector::from(x);
    assert_close(&x.erf(), &erf, 5e-16);
    assert_close(&x.sinc(), &sinc, 5e-16);
    assert_close(&Vector::from([0.0_f32, -1.0, 2.0, 1e30]).sinc(), &[1.0, 0.0, 0.0, 0.0], 0.0);
}

#[test]
fn differences_match_ndarray() -> Outcome {
    let x = Matrix::from_shape_vec((7, 9), noise(63, 1))?;
    for (order, axis) in [(0, 0), (1, 0), (1, 1), (3, 1), (6, 0)] {
        assert_eq!(
            x.diff(order, Axis(axis)).to_ndarray()?,
            x.to_ndarray()?.diff(order, Axis(axis))
        );
    }
    assert_eq!(x.diff(usize::MAX, Axis(1)).shape(), [7, 0]);
    assert_eq!(x.diff(2, Axis(1)).explain().kernel_count(), 1);
    Ok(())
}

#[test]
fn unwrapping_matches_numpy() {
    let [phases, expected] = scipy("unwrap").remove(0);
    assert_close(&Vector::from(phases).unwrap_phase(), &expected, 1e-13);
    let [degrees, expected] = scipy("degrees").remove(0);
    let column = Vector::from(degrees).cast::<f32>().insert_axis(Axis(1));
    assert_close(&column.unwrap_phase_axis(Axis(0), 360.0), &expected, 0.0);
    assert_refused(column.try_unwrap_phase_axis(Axis(0), 0.0), "period");
}

#[test]
fn unwrapping_is_one_kernel_whose_errors_do_not_build_up() -> Outcome {
    let phases = Vector::ramp(0.0_f64, 2.5, 20_000);
    let unwrapped = phases.expj().arg().cast::<f32>().evaluated()?.unwrap_phase();
    assert_eq!(unwrapped.explain().kernel_count(), 1);
    assert_close(&unwrapped, &phases.to_vec()?, 1e-6);
    Ok(())
}

#[test]
fn linspace_has_exact_ends() -> Outcome {
    for len in [0, 1, 2, 50] {
        let expected = vsip::ndarray::Array::linspace(0.1, -0.7, len).to_vec();
        assert_close(&Vector::<f64>::linspace(0.1, -0.7, len), &expected, 2e-16);
    }
    assert_eq!(Vector::<f64>::linspace(0.0, 1.0, 50).get(49)?, 1.0);
    assert_refused(Vector::<f32>::try_linspace(0.0, f64::INFINITY, 3), "finite");
    Ok(())
}
