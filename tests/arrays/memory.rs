//! The pool, its limit, and what happens at the limit.

use vsip::ErrorKind;
use vsip::prelude::*;

use crate::{Outcome, alone, bits, random};

const MIB: usize = 1 << 20;
/// The `f32`s in a mebibyte.
const LEN: usize = MIB / 4;

#[test]
fn an_accumulator_does_not_pin_its_inputs() -> Outcome {
    for uploaded in [false, true] {
        alone(|device| {
            device.set_memory_limit(Some(16 * MIB));
            let mut total = Vector::<f32>::zeros(LEN);
            for _ in 0..200 {
                let fresh = Vector::from(vec![1.0; LEN]);
                total += if uploaded { fresh.evaluated()? } else { fresh };
            }
            assert_eq!(total.to_vec()?, vec![200.0; LEN]);
            Ok(())
        })?;
    }
    Ok(())
}

#[test]
fn collected_small_results_do_not_pin_their_blocks() -> Outcome {
    alone(|device| {
        device.set_memory_limit(Some(16 * MIB));
        let mut results = Vec::new();
        for block in 0..200 {
            let samples = Vector::full(LEN, block).evaluated()?;
            results.push((samples.max(), (&samples * 2).min(), samples.slice(s![..2])));
        }
        for (block, (max, min, head)) in (0..).zip(results) {
            assert_eq!(
                (max.get()?, min.get()?, head.to_vec()?),
                (block, 2 * block, vec![block; 2])
            );
        }
        Ok(())
    })
}

#[test]
fn many_pending_arrays_share_one_budget() -> Outcome {
    alone(|device| {
        device.set_memory_limit(Some(64 * MIB));
        let block = |value: u32| Vector::full(LEN / 4, value).evaluated();
        let mut bank = vec![Vector::<u32>::zeros(LEN / 4); 32];
        for _ in 0..50 {
            bank.iter_mut().try_for_each(|total| block(1).map(|fresh| *total += fresh))?;
        }
        vsip::eval(&[&bank])?;
        assert!(bank.drain(..).all(|total| total.max().get() == Ok(50)));

        let masks = (0..1000).map(|value| Ok((block(value)? * 2).gt(999)));
        let masks: Vec<Vector<bool>> = masks.step_by(2).collect::<vsip::Result<_>>()?;
        assert_eq!(masks.iter().filter(|mask| mask.get(0) == Ok(true)).count(), 250);
        Ok(())
    })
}

#[test]
fn results_on_one_device_do_not_pin_blocks_on_another() -> Outcome {
    alone(|device| {
        let host = Device::builder("cpu").memory_limit(32 * MIB).open()?;
        device.set_memory_limit(Some(32 * MIB));
        let block = |value: usize| host.scope(|| Vector::full(LEN / 2, value).evaluated());
        let sums = (0..200).map(|value| Ok(block(value)?.to_device(device).sum()));
        for (value, sum) in sums.collect::<vsip::Result<Vec<_>>>()?.iter().enumerate() {
            assert_eq!(sum.get()?, value * LEN / 2);
        }
        Ok(())
    })
}

#[test]
fn a_fused_expression_has_no_temporary() -> Outcome {
    alone(|device| {
        let (b, c) = (Vector::from(random(LEN, 1)), Vector::from(random(LEN, 2)));
        (&b * 3.4 + &c * Vector::ramp(0.0, 1.0, LEN) + Vector::<f32>::ones(LEN)).eval()?;
        assert_eq!((device.stats().buffers, device.stats().peak_bytes), (3, 3 * MIB));
        Ok(())
    })
}

#[test]
fn temporaries_are_freed_as_a_plan_goes() -> Outcome {
    alone(|device| {
        let mut x = Vector::from(random(LEN, 1));
        let taps = Vector::from([0.5_f32, 0.5]);
        for _ in 0..30 {
            x = Fir::new(&taps)?.apply(&x);
        }
        x.eval()?;
        assert_eq!(device.stats().launches, 30);
        assert!(device.stats().peak_bytes < 3 * MIB, "{:?}", device.stats());
        Ok(())
    })
}

#[test]
fn the_pool_recycles_and_gives_back_before_it_runs_out() -> Outcome {
    let device = Device::builder(Device::try_default()?.name())
        .pooling(true)
        .memory_limit(8 * MIB)
        .open()?;
    device.scope(|| {
        (0..100).try_for_each(|_| Vector::<u8>::ones(5 * MIB).eval())?;
        assert_eq!((device.stats().allocations, device.stats().idle_bytes), (1, 5 * MIB));
        let whole = Vector::<u8>::ones(8 * MIB).evaluated()?;
        let error = Vector::<u8>::ones(100).eval().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(error.to_string().contains("limit of 8388608"), "{error}");
        drop(whole);
        device.release_idle_memory();
        assert_eq!((device.stats().bytes_in_use, device.stats().idle_bytes), (0, 0));
        Ok(())
    })
}

#[test]
fn without_pooling_every_buffer_is_its_own_allocation() -> Outcome {
    let device = Device::builder(Device::try_default()?.name()).pooling(false).open()?;
    device.scope(|| (0..10).try_for_each(|_| Vector::<u8>::ones(1001).eval()))?;
    let stats = device.stats();
    assert_eq!((stats.allocations, stats.peak_bytes, stats.idle_bytes), (10, 1001, 0));
    Ok(())
}

#[test]
fn an_impossible_allocation_is_an_error() {
    let error = Vector::<f64>::ones(1 << 56).eval().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert_eq!(Vector::<u8>::ones(1 << 57).to_vec().unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn after_a_failure_at_any_point_the_arrays_still_evaluate() -> Outcome {
    let program = || -> vsip::Result<Vector<f32>> {
        let mut x = Vector::from(random(4096, 1));
        let head = x.slice(s![..64]);
        x.assign_slice(s![1..], x.slice(s![..-1]) * 0.5);
        x.scatter(Axis(0), &Vector::from([5, 9]), head.slice(s![..2]));
        let mut fir = Fir::new(&Vector::from([0.25_f32, 0.75]))?;
        let y = concatenate(Axis(0), &[fir.apply(&x), fir.apply(&(&x + 1.0)), head]);
        Ok(&y - y.mean())
    };
    let expected = bits(&program()?.to_vec()?);
    let mut failures = 0;
    alone(|device| {
        for limit in (64..120_000).step_by(3000) {
            device.set_memory_limit(Some(limit));
            let Ok(result) = program() else { continue };
            if let Err(error) = result.eval() {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory);
                failures += 1;
            }
            device.set_memory_limit(None);
            assert_eq!(bits(&result.to_vec()?), expected, "limit {limit}");
            drop(result);
            assert_eq!(device.stats().bytes_in_use, 0);
        }
        Ok(())
    })?;
    assert!((10..40).contains(&failures), "{failures}");
    Ok(())
}

#[test]
fn keeping_a_node_for_later_is_never_why_an_evaluation_fails() -> Outcome {
    alone(|device| {
        device.set_memory_limit(Some(MIB));
        let costly = Vector::ramp(0.0_f32, 1e-6, 2 * LEN).sin().exp().ln();
        assert_eq!(costly.max().get()?, costly.max().get()?);
        Ok(())
    })
}

#[test]
fn work_goes_on_after_the_caches_have_been_released() -> Outcome {
    alone(|device| {
        // On a GPU the transform takes tables, and the chain becomes a graph.
        let mut chain = vsip::stream::Recording::new(|x: &Vector<f32>| {
            Ok(((x + 1.0).evaluated()? * 2.0).evaluated()?.fft())
        });
        let x = Vector::from(vec![1.0; 1009]);
        for _ in 0..3 {
            for _ in 0..4 {
                assert_eq!(chain.run(&x)?.get(0)?.re.round(), 4036.0);
            }
            assert!(device.stats().cached_bytes > 1009 * 8);
            device.release_idle_memory();
            // Other tests share the CPU's working memory.
            assert!(device.is_cpu() || device.stats().cached_bytes == 0, "{:?}", device.stats());
            let plans = device.stats().plans;
            (&x + 1.0).eval()?;
            assert_eq!(device.stats().plans, plans + 1);
        }
        Ok(())
    })
}

/// Rows of 150,000 fit no tile, on either backend.
#[test]
fn a_sum_over_all_pairs_stores_nothing_for_each_pair() -> Outcome {
    const ROWS: usize = 225;
    const COUNT: usize = 150_000;
    alone(|device| {
        device.set_memory_limit(Some(32 * MIB));
        let line =
            |len: usize| Vector::ramp(0.0_f32, 1.0, len).insert_axis(Axis(1)).broadcast((len, 5));
        let (points, others) =
            (line(ROWS).evaluated()?.insert_axis(Axis(1)), line(COUNT).evaluated()?);
        let gaps = points - others;
        let nearest = gaps.square().sum_axis(Axis(2)).argmin_axis(Axis(1));
        assert_eq!(nearest.to_vec()?, Vec::from_iter(0..ROWS));

        let gaps = gaps.slice(s![.., .., ..2]);
        let weights = (gaps.square().sum_axis(Axis(2)) + 1.0).rsqrt().powi(4);
        let pull = (&gaps * weights.insert_axis(Axis(2))).sum_axis(Axis(1)).get((0, 1))?;
        let expected: f64 =
            (0..COUNT).map(|k| k as f64).map(|k| -k / (2.0 * k * k + 1.0).powi(2)).sum();
        assert!((f64::from(pull) / expected - 1.0).abs() < 1e-5, "{pull}");
        Ok(())
    })
}
