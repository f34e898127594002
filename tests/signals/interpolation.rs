//! Linear and bilinear interpolation.

use vsip::prelude::*;

use crate::{Outcome, assert_matches_scipy, assert_refused};

/// The image, rows and columns of `scipy_results.py`.
fn inputs() -> (Matrix<f64>, Vector<f64>, Vector<f64>) {
    let image = Vector::ramp(0.0, 1.0, 35).sin().reshape((5, 7));
    (image, Vector::ramp(-1.0, 0.37, 20), Vector::ramp(8.0, -0.53, 20))
}

#[test]
fn real_and_complex_batches_match_scipy() -> Outcome {
    let (image, rows, columns) = inputs();
    assert_matches_scipy("interpolate", &image.interpolate(&columns).to_vec()?, 1e-14);
    assert_matches_scipy("interpolate_2d", &image.interpolate_2d(&rows, &columns).to_vec()?, 1e-14);

    let layers = stack(Axis(0), &[-&image, image]).cast::<f32>() * Complex::I;
    let (rows, columns) = (rows.cast::<f32>(), columns.cast::<f32>());
    let lines = layers.interpolate(&columns).index_axis(Axis(0), 1);
    assert_matches_scipy("interpolate", &lines.im().cast().to_vec()?, 1e-6);
    let points = layers.interpolate_2d(&rows.reshape((4, 5)), &columns.reshape((4, 5)));
    assert_eq!(points.shape(), [2, 4, 5]);
    assert_matches_scipy(
        "interpolate_2d",
        &points.index_axis(Axis(0), 1).im().cast().to_vec()?,
        1e-6,
    );
    Ok(())
}

#[test]
fn a_warp_is_one_kernel() -> Outcome {
    let image = Matrix::<f32>::ones((480, 640)).evaluated()?;
    let (y, x) =
        (Vector::ramp(0.0_f32, 1.0, 480).insert_axis(Axis(1)), Vector::ramp(0.0_f32, 1.0, 640));
    let turned = image.interpolate_2d(&(&y * 0.99 + &x * 0.1), &(&x * 0.99 - &y * 0.1)) * 2.0;
    assert_eq!(turned.explain().kernel_count(), 1);
    assert_eq!(turned, Matrix::full((480, 640), 2.0));
    Ok(())
}

#[test]
fn special_values_stay_where_they_are() -> Outcome {
    let table = Vector::from([1.0_f32, f32::INFINITY, 3.0]);
    let values = table
        .interpolate(&Vector::from([0.0, 2.0, f32::NEG_INFINITY, f32::INFINITY, f32::NAN]))
        .to_vec()?;
    assert!(values[..4] == [1.0, 3.0, 1.0, 3.0] && values[4].is_nan(), "{values:?}");
    assert_eq!(Vector::from([5.0_f32]).interpolate(&Scalar::new(0.7)).get()?, 5.0);
    Ok(())
}

#[test]
fn nothing_to_interpolate_is_an_error() {
    let (image, rows, columns) = inputs();
    assert_refused(image.slice(s![.., ..0]).try_interpolate(&columns), "[5, 0]");
    assert_refused(image.slice(s![..0, ..]).try_interpolate_2d(&rows, &columns), "[0, 7]");
    assert_refused(image.try_interpolate_2d(&rows.slice(s![1..]), &columns), "[19] and [20]");
}

#[test]
fn infinite_and_huge_neighbours_blend_as_in_numpy() -> Outcome {
    let inf = f32::INFINITY;
    let tables = Matrix::from([[-inf, -inf], [inf, 1.0], [1.0, -inf], [3e38, -3e38]]);
    assert_eq!(tables.interpolate(&Scalar::new(0.5)).to_vec()?, [-inf, inf, -inf, 0.0]);
    Ok(())
}

#[test]
fn positions_far_along_an_axis_must_be_f64() -> Outcome {
    let tone = (Vector::ramp(0.0_f64, 0.5, 1_000_100).sin()).cast::<f32>().evaluated()?;
    let at = Vector::ramp(1e6_f64, 0.0371, 1000);
    let between = |position: f64| {
        let (lower, fraction) = (position.floor(), position.fract());
        (0.5 * lower).sin() * (1.0 - fraction) + (0.5 * (lower + 1.0)).sin() * fraction
    };
    let exact: Vec<f64> = at.to_vec()?.into_iter().map(between).collect();
    assert!(crate::relative_error(&tone.interpolate(&at).to_vec()?, &exact) < 1e-7);
    let (row, zero) = (tone.insert_axis(Axis(0)), Scalar::new(0.0));
    assert!(crate::relative_error(&row.interpolate_2d(&zero, &at).to_vec()?, &exact) < 1e-7);
    // A cubic is exact on a line.
    let line = (Vector::ramp(0, 1, 1_000_100) - 1_000_000).cast::<f32>().insert_axis(Axis(0));
    assert!((line.bicubic(&zero, &at).cast::<f64>() - (&at - 1e6)).abs().max().get()? < 1e-5);

    let (zero, coarse) = (zero.cast::<f32>(), at.cast::<f32>());
    crate::assert_refused(tone.try_interpolate(&coarse), "has 1000100: compute them in f64");
    crate::assert_refused(row.try_interpolate_2d(&zero, &coarse), "in f64");
    crate::assert_refused(row.try_bicubic(&zero, &coarse), "in f64");
    assert!(tone.slice(s![..65_537]).try_interpolate(&coarse).is_ok());
    Ok(())
}
