//! To and from host types; comparing and printing.

use approx::{assert_abs_diff_eq, assert_abs_diff_ne, assert_relative_eq, assert_ulps_eq};
use vsip::ndarray;
use vsip::prelude::*;

use crate::{Outcome, alone};

#[test]
fn ndarrays_convert_in_any_layout() -> Outcome {
    let host = ndarray::Array::from_shape_fn((4, 3), |(i, j)| (10 * i + j) as i16);
    assert_eq!(Matrix::from(&host).to_ndarray()?, host);
    assert_eq!(Matrix::from(host.t()).to_ndarray()?, host.t());
    assert_eq!(Matrix::from(host.clone().reversed_axes()).to_ndarray()?, host.t());
    assert_eq!(
        Matrix::from(host.clone().slice_move(s![1..3, ..])).to_vec()?,
        [10, 11, 12, 20, 21, 22]
    );
    let dynamic = Array::from(host.clone().into_dyn());
    assert_eq!((&dynamic + 1).sum_axis(Axis(1)).to_vec()?, [6, 36, 66, 96]);
    assert_eq!(Matrix::from(ndarray::Array2::<f32>::zeros((0, 3))).dim(), (0, 3));
    Ok(())
}

#[test]
fn slices_and_iterators_convert() -> Outcome {
    let mut target = [0_usize; 3];
    ((1..4).collect::<Vector<usize>>() * Vector::from(&[2, 2, 2][..]))
        .copy_to_slice(&mut target)?;
    assert_eq!(target, [2, 4, 6]);
    assert_eq!(
        Vector::from(&target.to_vec()),
        Vector::from(&target).into_dyn().into_dimensionality()?
    );
    assert!(Matrix::<u8>::default().into_dimensionality::<vsip::Ix1>().is_err());
    assert_eq!(Scalar::new(5_u8).get()?, 5);
    assert_eq!(Vector::<bool>::ones(2).to_vec()?, [true, true]);
    Ok(())
}

#[test]
fn arrays_compare_by_shape_and_value() {
    let x = Vector::from([1.0_f32, 2.0]);
    assert_eq!(x, Vector::ramp(1.0, 1.0, 2));
    assert_ne!(Matrix::<u8>::ones((2, 3)), Matrix::ones((3, 2)));
    assert_abs_diff_eq!(&x + 0.01, x, epsilon = 0.02);
    assert_abs_diff_ne!(&x + 0.01, x, epsilon = 0.005);
    assert_relative_eq!(&x * 1.001, x, max_relative = 0.002);
    assert_ulps_eq!(x.sqrt().square(), x, max_ulps = 2);
    assert_relative_eq!(x.expj().conj(), (-&x).expj(), max_relative = 1e-6);
}

#[test]
fn printing_shows_small_arrays_whole() {
    assert_eq!(
        format!("{:.1}", Matrix::from([[1.0, 2.0], [3.0, 4.5]])),
        "[[1.0, 2.0],\n [3.0, 4.5]]"
    );
    assert_eq!(Scalar::new(Complex::new(1.0_f32, -2.0)).to_string(), "1-2i");
    assert_eq!(Matrix::<u8>::zeros((0, 2)).to_string(), "[[]]");
    assert!(
        format!("{:?}", Vector::from([true])).starts_with("[true], shape=[1], type=bool, device=c")
    );
    assert_eq!(format!("{:#}", Vector::<u8>::ones(300)).matches('1').count(), 300);
}

#[test]
fn printing_computes_only_the_ends_of_large_arrays() -> Outcome {
    alone(|device| {
        let huge = Vector::ramp(0_u64, 1, 1 << 40) * 2;
        assert_eq!(huge.to_string(), "[0, 2, 4, ..., 2199023255546, 2199023255548, 2199023255550]");
        let rows: Vec<String> = Vector::ramp(0, 1, 700)
            .reshape((7, 100))
            .to_string()
            .lines()
            .map(String::from)
            .collect();
        assert_eq!(rows[0], "[[0, 1, 2, ..., 97, 98, 99],");
        assert_eq!(rows[3..5], [" ...,", " [400, 401, 402, ..., 497, 498, 499],"]);
        assert!(device.stats().peak_bytes < 4096);
        Ok(())
    })
}
