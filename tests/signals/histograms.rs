//! Histograms in one and two dimensions.

use vsip::prelude::*;

use crate::{Outcome, assert_matches_scipy, assert_refused, noise, signals};

#[track_caller]
fn check<D: vsip::Dimension>(name: &str, counts: Array<usize, D>) {
    assert_matches_scipy(name, &counts.cast::<f64>().to_vec().unwrap(), 0.0);
}

#[test]
fn values_on_the_edges_fall_as_in_numpy() -> Outcome {
    check(
        "histogram/edges",
        (Vector::ramp(-3.0_f64, 1.0, 17) / 10.0).histogram(Bins::new(10, 0.0..=1.0)),
    );
    let tenths = (Vector::ramp(-3.0_f64, 1.0, 17) / 10.0).cast::<f32>();
    check("histogram/f32", tenths.histogram(Bins::new(10, 0.0..=1.0)));
    check("histogram/f32/end", tenths.histogram(Bins::new(4, -0.1..=0.3)));
    let thirds = Bins::new(21, 0.7..=5.6);
    check("histogram/thirds", (Vector::ramp(0.0_f64, 1.0, 100) * 0.07).histogram(thirds));
    assert_matches_scipy("histogram/bin_edges", &thirds.edges()?.to_vec()?, 1e-15);
    let x = signals().0;
    check(
        "histogram2d",
        x.row(0).histogram_2d(&x.row(1), Bins::new(3, -1.0..=1.0), Bins::new(4, -0.5..=1.0)),
    );
    let wild = Vector::from([f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, f32::MAX]);
    assert_eq!(wild.histogram(Bins::new(2, 0.0..=1.0)).to_vec()?, [1, 0]);
    Ok(())
}

#[test]
fn large_counts_match_a_plain_loop() -> Outcome {
    let samples = noise(3 * 700_001, 1);
    for bins in [1, 32, 256, 65_536, 1 << 21] {
        let values: Vec<i32> =
            samples.iter().map(|x| ((x + 0.9) * 0.6 * bins as f32).floor() as i32).collect();
        let mut exact = ndarray::Array2::<usize>::zeros((3, bins));
        for (at, &value) in
            values.iter().enumerate().filter(|(_, value)| (0..bins as i32).contains(value))
        {
            exact[(at % 3, value as usize)] += 1;
        }
        let values = Vector::from(values).reshape((700_001, 3));
        assert_eq!(values.bincount_axis(Axis(0), bins).t().to_ndarray()?, exact);
        assert_eq!(values.bincount(bins).to_ndarray()?, exact.sum_axis(Axis(0)));
    }
    Ok(())
}

#[test]
fn wide_and_negative_values_do_not_wrap_into_a_bin() -> Outcome {
    assert_eq!(Vector::from([1_i64 << 32, (1 << 40) + 1, -1, 1]).bincount(2).to_vec()?, [0, 1]);
    assert_eq!(Vector::from([-1_i8, 127]).bincount(256).gt(0).positions()?.to_vec()?, [127]);
    Ok(())
}

#[test]
fn counts_pass_32_bits() -> Outcome {
    let len = (1 << 32) + 3;
    assert_eq!(Vector::full(len, 1_u8).bincount(2).to_vec()?, [0, len]);
    Ok(())
}

#[test]
fn a_batch_of_2d_histograms_is_that_of_each_lane() -> Outcome {
    let lanes = |seed| Vector::from(noise(3 * 500, seed)).reshape((500, 3));
    let (u, v, rows, columns) =
        (lanes(1), lanes(2), Bins::new(4, -1.0..=0.5), Bins::new(5, -0.5..=1.0));
    let together = u.histogram_2d_axis(Axis(0), &v, rows, columns);
    for lane in 0..3 {
        assert_eq!(
            together.index_axis(Axis(2), lane),
            u.column(lane).histogram_2d(&v.column(lane), rows, columns)
        );
    }
    Ok(())
}

#[test]
fn the_input_and_the_output_are_fused() {
    let z = Vector::from(noise(4096, 1)).as_complex();
    let bins = Bins::new(16, -1.0..=1.0);
    assert_eq!(
        (z.norm().log10().histogram(bins).cast::<f32>() / 2048.0).explain().kernel_count(),
        1
    );
    assert_eq!(z.re().histogram_2d(&z.im(), bins, bins).t().explain().kernel_count(), 1);
}

#[test]
fn bad_bins_are_named() -> Outcome {
    let x = Vector::from([1.0_f32]);
    assert_refused(x.try_histogram(Bins::new(0, 0.0..=1.0)), "not 0");
    assert_refused(x.cast::<u8>().try_bincount(usize::MAX), &usize::MAX.to_string());
    for range in [1.0..=1.0, 2.0..=1.0, 0.0..=f64::INFINITY, f64::NAN..=1.0, 1e17..=1e17 + 64.0] {
        assert_refused(x.try_histogram(Bins::new(8, range.clone())), &format!("{range:?}"));
    }
    let fine = Bins::new(1 << 20, 0.0..=1.0);
    assert_refused(x.try_histogram_2d(&x, fine, fine), "1099511627776");
    assert_refused(
        Vector::<f32>::ones(2).try_histogram_2d(&Vector::<f32>::ones(3), fine, fine),
        "[2] and [3]",
    );
    assert_eq!(Vector::<u8>::zeros(0).bincount(3).to_vec()?, [0; 3]);
    Ok(())
}
