//! Lanes, blocks, and the state between them.

use vsip::prelude::*;

use crate::{Outcome, alone, assert_refused, leaky, noise, plain_leaky, rows, zero};

#[test]
fn every_lane_has_the_bits_of_the_plain_loop_however_it_is_cut_and_laid_out() -> Outcome {
    for (lanes, len) in [(1, 9000), (3, 700), (16, 700), (37, 700), (700, 150)] {
        let x = rows(lanes, len, 1);
        let expected: Vec<f32> =
            x.to_vec()?.chunks(len).flat_map(|row| plain_leaky(0.9, 0.0, row)).collect();
        let time_major = Vector::from(x.t().to_vec()?).reshape((len, lanes)).t();
        for x in [x, time_major] {
            assert_eq!(leaky(0.9)?.apply(&x).to_vec()?, expected);
            let mut filter = leaky(0.9)?;
            let outputs =
                [0..1, 1..1, 1..130, 130..len].map(|cut| filter.apply(x.slice(s![.., cut])));
            outputs.iter().rev().try_for_each(Matrix::eval)?;
            assert_eq!(concatenate(Axis(1), &outputs).to_vec()?, expected);
        }
    }
    Ok(())
}

#[test]
fn its_neighbours_share_its_kernel_and_later_blocks_share_its_plan() -> Outcome {
    alone(|device| {
        let (x, mut filter) = (rows(40, 100, 1).evaluated()?, leaky(0.5)?);
        let mut block = |pole: f32| {
            filter.set(|state| &state.1, pole)?;
            Ok::<_, vsip::Error>(filter.apply(x.abs() + 1.0).square() * 3.0)
        };
        (0..3).try_for_each(|_| block(0.5)?.eval())?;
        let before = device.stats();
        block(0.25)?.eval()?;
        assert_eq!(
            (device.stats().plans, device.stats().compiles),
            (before.plans, before.compiles)
        );
        assert_eq!((filter.apply(x.abs() + 1.0).square() * 3.0).explain().kernel_count(), 1);
        Ok(())
    })
}

#[test]
fn the_state_can_be_read_set_cloned_and_reset() -> Outcome {
    let (x, mut filter) = (Matrix::from([[1.0_f32, 1.0], [2.0, 2.0]]), leaky(0.5)?);
    assert_eq!(filter.state(7)?.1.get()?, 0.5);
    filter.set(|state| &state.1, Vector::from([0.5_f32, 2.0]))?;
    assert_eq!(filter.apply(&x).to_vec()?, [1.0, 1.5, 2.0, 6.0]);
    assert_eq!(filter.get(|state| &state.0)?.to_vec()?, [1.5, 6.0]);
    let (level, pole) = filter.state(1)?;
    assert_eq!((level.get()?, pole.get()?), (6.0, 2.0));
    assert_refused(filter.state(2), "outside");

    let mut twin = filter.clone();
    filter.set(|state| &state.0, 10.0)?;
    assert_eq!(filter.apply(&x).to_vec()?, [6.0, 4.0, 22.0, 46.0]);
    assert_eq!(twin.apply(&x).to_vec()?, [1.75, 1.875, 14.0, 30.0]);
    twin.set_state(&(Scalar::new(4.0), Scalar::new(1.0)))?;
    assert_eq!(twin.apply(&x).to_vec()?, [5.0, 6.0, 6.0, 8.0]);
    filter.reset();
    assert_eq!(filter.apply(&x).to_vec()?, [1.0, 1.5, 2.0, 6.0]);
    twin.reset();
    assert_eq!(twin.apply(x.row(0)).to_vec()?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn a_block_that_is_refused_leaves_the_state() -> Outcome {
    let mut filter = leaky(0.5)?;
    filter.apply(Matrix::<f32>::ones((2, 1))).eval()?;
    assert_refused(filter.try_apply(Matrix::<f32>::ones((3, 1))), "lanes [2]");
    assert_refused(filter.try_apply(zero()), "axis of time");
    assert_refused(
        filter.set(|state| &state.0, Vector::<f32>::ones(3)),
        "does not fit the lanes [2]",
    );
    let elsewhere = Matrix::<f32>::ones((2, 1)).to_device(&Device::builder("cpu").open()?);
    assert_refused(filter.try_apply(elsewhere), "different devices");
    assert_eq!(filter.apply(Matrix::<f32>::ones((2, 1))).to_vec()?, [1.5, 1.5]);
    Ok(())
}

#[test]
fn backwards_each_output_stays_beside_its_sample() -> Outcome {
    let (x, mut filter) = (noise(500, 1), leaky(0.9)?);
    let backwards: Vec<f32> = x.iter().rev().copied().collect();
    let late = filter.apply_backward(Vector::from(&x[200..]));
    let early = filter.apply_backward(Vector::from(&x[..200]));
    assert_eq!(
        concatenate(Axis(0), &[early, late]).slice(s![..;-1]).to_vec()?,
        plain_leaky(0.9, 0.0, &backwards)
    );
    Ok(())
}

#[test]
fn inputs_of_several_types_and_shapes_broadcast_and_so_do_outputs_stack() -> Outcome {
    let sample = (Vector::<f32>::zeros(3), Scalar::new(0_u8), Vector::<f64>::zeros(2));
    for lanes in [2, 40] {
        let mut sums =
            Recurrence::new(Vector::<f32>::zeros(3), sample.clone(), |total, (x, gain, pair)| {
                let total = total + x * gain.cast::<f32>();
                (total.clone(), (total, gain.gt(1), pair.outer(&pair)))
            })?;
        let x = Vector::ramp(1.0_f32, 1.0, 6).reshape((2, 3)).broadcast((lanes, 1, 2, 3));
        let gains = Vector::ramp(0_u8, 1, lanes).reshape((lanes, 1, 1));
        let (totals, is_loud, products) = sums.apply((&x, &gains, Vector::from([2.0, 3.0])));
        let expected =
            (0..lanes).flat_map(|lane| [1.0, 2.0, 3.0, 5.0, 7.0, 9.0].map(|sum| sum * lane as f32));
        assert_eq!((totals.dim(), totals.to_vec()?), ((lanes, 1, 2, 3), expected.collect()));
        assert_eq!((is_loud.dim(), is_loud.count().get()?), ((lanes, 1, 2), 2 * (lanes - 2)));
        assert_eq!(products.to_vec()?, [4.0, 6.0, 6.0, 9.0].repeat(2 * lanes));
    }
    Ok(())
}

#[test]
fn with_no_outputs_it_keeps_only_the_state() -> Outcome {
    alone(|device| {
        let mut count =
            Recurrence::new(Scalar::new(0_u64), Scalar::new(0_u64), |sum, x| (sum + x, ()))?;
        count.apply(Vector::ramp(0_u64, 1, 300_000));
        assert_eq!(count.state(0)?.get()?, 299_999 * 150_000);
        assert!(device.stats().peak_bytes < 10_000);
        Ok(())
    })
}

#[test]
fn with_no_state_it_is_a_function_of_one_launch() -> Outcome {
    alone(|device| {
        let mut scaled =
            Recurrence::new((), (Vector::<f32>::zeros(3), zero()), |(), (point, size)| {
                ((), &point / point.abs().max() * size)
            })?;
        let points = rows(1000, 3, 1).evaluated()?;
        let before = device.stats().launches;
        let result = scaled.apply((&points, Scalar::new(2.0_f32))).evaluated()?;
        assert_eq!(device.stats().launches, before + 1);
        assert_eq!(result, &points / points.abs().max_axis(Axis(1)).insert_axis(Axis(1)) * 2.0);
        Ok(())
    })
}

#[test]
fn a_stream_whose_results_are_never_read_holds_no_old_blocks() -> Outcome {
    alone(|device| {
        let mut filter = leaky(0.5)?;
        for seed in 0..100 {
            drop(filter.apply(rows(4, 2500, seed)));
        }
        assert!(device.stats().peak_bytes < 10 * 40_000, "{:?}", device.stats());
        let last = *plain_leaky(0.5, 0.0, &noise(2500, 99)).last().unwrap();
        assert_eq!(filter.state(0)?.0.get()?, last);
        Ok(())
    })
}

#[test]
fn a_loop_with_no_state_takes_blocks_of_any_shape() -> Outcome {
    let mut double = Recurrence::new((), Scalar::new(0.0_f32), |(), x| ((), x * 2.0))?;
    for rows in [2, 4] {
        assert_eq!(double.apply(Matrix::<f32>::ones((rows, 3))).to_vec()?, vec![2.0; 3 * rows]);
    }
    Ok(())
}
