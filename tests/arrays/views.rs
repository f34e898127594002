//! Views and the other operations that move elements, against ndarray or values worked out by hand.

use vsip::ndarray;
use vsip::prelude::*;

use crate::{Outcome, bits, random};

#[test]
fn slices_match_ndarray() -> Outcome {
    let host = ndarray::Array::from_shape_fn((4, 5, 6), |(i, j, k)| (100 * i + 10 * j + k) as i32);
    for array in [Tensor::from(&host), Tensor::from(&host) + 0] {
        macro_rules! check {
            ($($info:expr),+) => {$(assert_eq!(array.slice($info).to_ndarray()?, host.slice($info));)+};
        }
        check!(
            s![1.., ..;2, -3..],
            s![-1, NewAxis, ..;-2, 2],
            s![..;-3, 1..=3;-1, 4..4],
            s![0, 0, 0]
        );
        assert_eq!(array.t().to_ndarray()?, host.t());
        assert_eq!(array.permute((1, 2, 0)).to_ndarray()?, host.view().permuted_axes((1, 2, 0)));
        assert_eq!(array.index_axis(Axis(1), 3).to_ndarray()?, host.index_axis(Axis(1), 3));
        assert_eq!(array.slice_axis(Axis(2), -2..).to_ndarray()?, host.slice(s![.., .., -2..]));
        assert_eq!(array.t().reshape((10, 12)).to_ndarray()?, host.t().to_shape((10, 12)).unwrap());
    }
    Ok(())
}

#[test]
fn rows_columns_diagonals_and_frames() -> Outcome {
    let m = Matrix::from([[1, 2, 3], [4, 5, 6]]);
    assert_eq!(m.row(1).to_vec()?, [4, 5, 6]);
    assert_eq!(m.column(2).to_vec()?, [3, 6]);
    assert_eq!(m.diagonal().to_vec()?, [1, 5]);
    assert_eq!(m.slice(s![.., ..;-1]).diagonal().to_vec()?, [3, 5]);
    assert_eq!(m.frames(2, 1).to_vec()?, [1, 2, 2, 3, 4, 5, 5, 6]);
    assert_eq!(m.frames(4, 1).shape(), [2, 0, 4]);
    assert_eq!(m.column(0).insert_axis(Axis(1)).broadcast((2, 2)).to_vec()?, [1, 1, 4, 4]);
    assert_eq!((m.get((1, 0))?, m.t().get([0, 1])?, (&m * 2).get((0, 2))?), (4, 4, 6));
    Ok(())
}

#[test]
fn padding_goes_on_for_as_long_as_it_is_asked() -> Outcome {
    let padded = |rule| Vector::from([1, 2, 3]).pad(Axis(0), (5, 4), rule).to_vec();
    assert_eq!(padded(Pad::Constant(9))?, [9, 9, 9, 9, 9, 1, 2, 3, 9, 9, 9, 9]);
    assert_eq!(padded(Pad::Edge)?, [1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3]);
    assert_eq!(padded(Pad::Wrap)?, [2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1]);
    assert_eq!(padded(Pad::Mirror)?, [2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3]);
    assert_eq!(Vector::from([7]).pad(Axis(0), (2, 1), Pad::Mirror).to_vec()?, [7; 4]);
    Ok(())
}

#[test]
fn rolling_and_joining() -> Outcome {
    let m = Matrix::from([[1, 2, 3], [4, 5, 6]]);
    assert_eq!(m.roll(Axis(1), 1).to_vec()?, [3, 1, 2, 6, 4, 5]);
    assert_eq!(m.roll(Axis(0), -7).to_vec()?, [4, 5, 6, 1, 2, 3]);
    assert_eq!(
        concatenate(Axis(1), &[&m, &m.slice(s![.., ..1])]).to_vec()?,
        [1, 2, 3, 1, 4, 5, 6, 4]
    );
    let many: Vec<Vector<i32>> = (0..1000).map(|k| m.row(0) * k).collect();
    assert_eq!(
        stack(Axis(1), &many).row(2).to_vec()?,
        (0..1000).map(|k| 3 * k).collect::<Vec<_>>()
    );
    assert_eq!(stack(Axis(0), &[m.min(), m.max()]).to_vec()?, [1, 6]);
    Ok(())
}

#[test]
fn gathering_out_of_range_follows_a_rule_or_is_reported() -> Outcome {
    let (m, places) = (Matrix::from([[1, 2, 3], [4, 5, 6]]), Vector::from([2_i8, -1, 0, 3]));
    assert_eq!(
        m.gather_with(Axis(1), &places, Pad::Constant(0)).to_vec()?,
        [3, 0, 1, 0, 6, 0, 4, 0]
    );
    assert_eq!(m.gather(Axis(0), &m.column(0).argmax()).to_vec()?, [4, 5, 6]);
    let error = m.checked_gather(Axis(1), &places).unwrap_err().to_string();
    assert_eq!(error, "index -1, at position 1, is outside axis 1 of shape [2, 3]");
    assert_eq!(m.checked_gather(Axis(1), &places.slice(s![..;2]))?.to_vec()?, [3, 1, 6, 4]);
    Ok(())
}

#[test]
fn pairs_are_complex_numbers_in_any_rank() -> Outcome {
    let pairs = Vector::ramp(0.0_f64, 1.0, 8).reshape((2, 4));
    let z = pairs.as_complex();
    assert_eq!(z.column(1).to_vec()?, [Complex::new(2.0, 3.0), Complex::new(6.0, 7.0)]);
    assert_eq!(z.as_interleaved(), pairs);
    assert_eq!(Vector::<f32>::zeros(0).as_complex().shape(), [0]);
    Ok(())
}

#[test]
fn every_kernel_gives_the_same_bits_at_any_offset() -> Outcome {
    let (host, taps) = (random(5010, 1), Vector::from(random(19, 2)));
    let stored = Vector::from(host.clone()).evaluated()?;
    let results = |x: &Vector<f32>| -> vsip::Result<Vec<Vec<u32>>> {
        let m = x.reshape((50, 100));
        let all = [
            x * 3.4 + x.sin(),
            (x * 255.0).cast::<u8>().cast(),
            x.as_complex().square().as_interleaved(),
            x.sum().flatten(),
            x.variance(0).flatten(),
            m.sum_axis(Axis(0)),
            m.sum_axis(Axis(1)),
            (m.t() + 1.0).flatten(),
            Fir::new(&taps)?.apply(x),
            Fir::decimating(&taps, 3)?.apply(x),
        ];
        all.iter().map(|array| Ok(bits(&array.to_vec()?))).collect()
    };
    for offset in 0..8 {
        let copy = Vector::from(&host[offset..offset + 5000]);
        assert_eq!(
            results(&stored.slice(s![offset..offset + 5000]))?,
            results(&copy)?,
            "offset {offset}"
        );

        let mut target = Vector::<f32>::zeros(5010);
        target.assign_slice(s![offset..offset + 5000], &copy * 1.0);
        let kept =
            |place: usize| if (offset..offset + 5000).contains(&place) { host[place] } else { 0.0 };
        assert_eq!(target.to_vec()?, (0..5010).map(kept).collect::<Vec<_>>());
    }
    Ok(())
}

#[test]
fn views_reach_past_32_bits() -> Outcome {
    let rows = Vector::ramp(0_u64, 1, 3 << 32).reshape((3, 1 << 32));
    assert_eq!(rows.t().flatten().slice(s![-2..]).to_vec()?, [(2 << 32) - 1, (3 << 32) - 1]);
    assert_eq!(rows.roll(Axis(1), 1).column(0).get(1)?, (2 << 32) - 1);
    Ok(())
}

#[test]
fn pads_of_short_axes_reach_past_32_bits() -> Outcome {
    const ROWS: u64 = 1 << 27;
    let ramp = Vector::ramp(0_u64, 1, 300 << 27).reshape((1 << 27, 300));
    for (pad, [row, first, last]) in [
        (Pad::Mirror, [ROWS - 2, 2, 298]),
        (Pad::Symmetric, [ROWS - 1, 1, 299]),
        (Pad::Edge, [ROWS - 1, 0, 299]),
        (Pad::Wrap, [0, 298, 0]),
    ] {
        let framed = ramp.pad(Axis(0), (0, 1), pad).pad(Axis(1), (2, 1), pad);
        let corner = framed.slice(s![-2.., ..]).to_ndarray()?;
        let expected = [300 * row + first, 300 * row + 7, 300 * row + last, 300 * ROWS - 1];
        assert_eq!([[1, 0], [1, 9], [1, 302], [0, 301]].map(|place| corner[place]), expected);
    }
    Ok(())
}
