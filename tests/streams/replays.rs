//! Chains that are recorded and replayed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use vsip::Ix1;
use vsip::prelude::*;
use vsip::signal::{Band, Delay, Iir, Method, Oscillator, Random, Resampler, butterworth};
use vsip::stream::Recording;

use crate::{Outcome, alone, assert_refused, noise};

type Block = Vector<f32>;

fn block(len: usize, seed: u64) -> Block {
    Vector::from(noise(len, seed))
}

/// Holds a recorded `chain` to the bits of a copy of it, over 100 blocks that are read only at the end.
#[track_caller]
fn check(
    len: usize,
    chain: impl FnMut(&Block) -> vsip::Result<Block> + Clone + Send + 'static,
) -> Outcome {
    let (mut plain, mut recording) = (chain.clone(), Recording::new(chain));
    let replayed: Vec<Block> =
        (0..100).map(|seed| recording.run(&block(len, seed))).collect::<Result<_, _>>()?;
    for (seed, replayed) in (0..).zip(replayed) {
        assert!(replayed == plain(&block(len, seed))?, "block {seed}");
    }
    Ok(())
}

#[test]
fn filters_oscillators_and_noise_carry_on() -> Outcome {
    let (mut tuner, mut random) = (Oscillator::new(-310e3, 2.4e6)?, Random::new(7));
    let mut channel = Fir::decimating(&block(161, 1), 10)?;
    let mut smooth = Iir::new(&butterworth::<f64>(3, Band::LowPass(0.1), 1.0)?)?;
    let (mut audio, mut previous) =
        (Resampler::new(&block(147 * 8, 2), 147, 800)?, Delay::new(1, Complex::ONE));
    check(8000, move |x| {
        let noisy =
            x + random.normal::<f32, Ix1>(x.len()) * 0.1 + random.uniform::<f32, Ix1>(x.len());
        tuner.skip(3);
        let z = channel.apply(&(noisy * tuner.next_block::<f32>(x.len())));
        Ok(audio.apply(&smooth.apply(&(&z * previous.apply(&z).conj()).arg())))
    })
}

#[test]
fn long_filters_and_short_blocks_carry_on() -> Outcome {
    for (method, len) in
        [(Method::OverlapSave, 3000), (Method::OverlapSave, 50), (Method::Direct, 50)]
    {
        let mut fir = Fir::with_method(&block(300, 1), 1, method)?;
        check(len, move |x| Ok(fir.apply(x)))?;
    }
    Ok(())
}

#[test]
fn arrays_that_the_chain_keeps_carry_on() -> Outcome {
    let (mut mean, mut earlier) = (Block::zeros(64), [Block::zeros(64), Block::zeros(64)]);
    check(64, move |x| {
        mean = &mean * 0.9 + x.fft().norm_sqr() * 0.1 + &earlier[0];
        earlier = [earlier[1].clone(), x.clone()];
        Ok(mean.clone())
    })
}

#[test]
fn arrays_that_are_read_only_many_blocks_later_carry_on() -> Outcome {
    for depth in [2, 3, 9, 64] {
        for is_lazy in [false, true] {
            let mut earlier = std::collections::VecDeque::from(vec![Block::zeros(8); depth]);
            check(8, move |x| {
                earlier.push_back(if is_lazy { x * 2.0 } else { x.clone() });
                Ok(x - earlier.pop_front().unwrap())
            })?;
        }
    }
    Ok(())
}

#[test]
fn state_that_is_left_pending_carries_on() -> Outcome {
    let mut clutter = Block::zeros(16);
    check(16, move |x| {
        let moving = x - &clutter;
        clutter = &clutter * 0.9 + x * 0.1;
        Ok(moving)
    })?;
    let (mut tuner, mut previous) = (Oscillator::new(0.04, 1.0)?, Delay::new(1, Complex::ONE));
    check(16, move |x| {
        let z = x * tuner.next_block::<f32>(x.len());
        Ok((&z * previous.apply(&z).conj()).arg())
    })?;
    for samples in [17, 32, 500] {
        let mut delay = Delay::new(samples, 0.0);
        check(16, move |x| Ok(delay.apply(x) + x))?;
    }
    Ok(())
}

#[test]
fn what_the_chain_makes_afresh_starts_afresh() -> Outcome {
    check(5000, |x| {
        let mut y = Fir::new(&Vector::from([0.5_f32, 0.25]))?.apply(x)
            * Oscillator::new(0.1, 1.0)?.next_block::<f32>(x.len()).re();
        y.slice_mut(s![10..20]).assign(x.slice(s![..10]));
        y.scatter(Axis(0), &Vector::from([3, 4000]), 1.0);
        Ok(y)
    })
}

#[test]
fn kernels_of_several_launches_and_library_calls_are_replayed() -> Outcome {
    // On a GPU the first transform is a convolution, and the sort and the sums need scratch memory.
    check(10_007, |x| Ok((x * 2.0).fft().norm().sorted().cumsum() - x.sum()))
}

#[test]
fn the_same_array_may_come_twice_and_outputs_may_go_back_in() -> Outcome {
    let mut previous = Delay::new(2, 0);
    let mut recording = Recording::new(move |(x, total): &(Vector<i32>, Vector<i32>)| {
        Ok((x.clone(), total + previous.apply(x)))
    });
    let mut state = (Vector::from([1, 2]), Vector::from([0, 0]));
    for _ in 0..20_000 {
        state = recording.run(&state)?;
    }
    assert_eq!(state.1.to_vec()?, [19_999, 39_998]);
    let (_, total) = recording.run(&(Vector::from([100, 100]), Vector::from([0, 0])))?;
    assert_eq!(total.to_vec()?, [1, 2]);
    Ok(())
}

#[test]
fn a_replay_calls_the_chain_but_plans_and_allocates_nothing() -> Outcome {
    alone(|device| {
        let (calls, mut fir) = (Arc::new(AtomicUsize::new(0)), Fir::new(&block(9, 1))?);
        let counted = calls.clone();
        let mut recording = Recording::new(move |x: &Block| {
            counted.fetch_add(1, Relaxed);
            Ok(fir.apply(x).square().mean())
        });
        let x = block(1000, 2);
        let mut stats_after = |blocks: usize| {
            (0..blocks).try_for_each(|_| recording.run(&x).map(drop)).map(|()| device.stats())
        };
        let (before, after) = (stats_after(10)?, stats_after(100)?);
        assert_eq!(
            (after.plans, after.allocations, after.peak_bytes),
            (before.plans, before.allocations, before.peak_bytes)
        );
        assert_eq!((after.launches - before.launches, calls.load(Relaxed)), (200, 110));
        assert!(recording.is_replaying());
        Ok(())
    })
}

#[test]
fn a_block_that_ran_out_of_memory_can_be_given_again() -> Outcome {
    alone(|device| {
        let mut fir = Fir::new(&Vector::from([1.0_f32, 1.0]))?;
        let mut recording = Recording::new(move |x: &Block| Ok(fir.apply(x)));
        let blocks: Vec<_> = (0..7)
            .map(|value| Block::full(4096, value as f32).evaluated())
            .collect::<Result<_, _>>()?;
        let _held =
            blocks[..6].iter().map(|block| recording.run(block)).collect::<Result<Vec<_>, _>>()?;
        device.set_memory_limit(Some(0));
        assert_refused(recording.run(&blocks[6]), "out of memory");
        device.set_memory_limit(None);
        assert_eq!(recording.run(&blocks[6])?.get(0)?, 11.0);
        Ok(())
    })
}

#[test]
fn numbers_and_branches_that_change_late_take_effect() -> Outcome {
    let (gain, mut number) = (Arc::new(Mutex::new(1.0_f32)), 0);
    let shared = gain.clone();
    let mut recording = Recording::new(move |x: &Block| {
        number += 1;
        let scaled = (x * *shared.lock().unwrap()).evaluated()?;
        Ok(if number % 20 == 0 { -scaled } else { scaled + 0.5 })
    });
    for number in 1..=100 {
        let now = if number < 5 { 1.0 } else { 10.0 * (number / 50 + 1) as f32 };
        *gain.lock().unwrap() = now;
        let expected = if number % 20 == 0 { -now } else { now + 0.5 };
        assert_eq!(recording.run(&Block::ones(1))?.get(0)?, expected, "block {number}");
    }
    Ok(())
}

#[test]
fn a_filter_on_another_thread_carries_on() -> Outcome {
    let mut fir = Fir::decimating(&Vector::from([1.0_f32, 1.0, 3.0]), 1000)?;
    let mut recording = Recording::new(move |x: &Block| {
        // On a GPU this launch is still held back when the other thread reads its result.
        let doubled = (x * 2.0).evaluated()?;
        let filter = || fir.apply(&doubled).evaluated();
        std::thread::scope(|scope| scope.spawn(filter).join().unwrap())
    });
    let mut outputs = Vec::new();
    for number in 0..200 {
        outputs.extend(recording.run(&Block::ramp(64.0 * number as f32, 1.0, 64))?.to_vec()?);
    }
    let expected = (0..13).map(|k| if k == 0 { 0.0 } else { 2.0 * (5000 * k - 7) as f32 });
    assert_eq!(outputs, expected.collect::<Vec<_>>());
    Ok(())
}

#[test]
fn a_chain_may_read_arrays_and_use_other_devices_and_recordings() -> Outcome {
    check(8, |x| Ok((x + 1.0).evaluated()? / (x * 2.0).max().get()?))?;
    check(8, |x| Ok(x.gather(Axis(0), &x.gt(0.0).positions()?)))?;
    let other = Device::builder("cpu").open()?;
    check(8, move |x| Ok(((x + 1.0).to_device(&other) * 3.0).to_device(&x.device()) - x))?;
    let inner = Arc::new(Mutex::new(Recording::new(|x: &Block| Ok((x + 1.0).evaluated()? * x))));
    check(8, move |x| Ok(inner.lock().unwrap().run(&(x * 2.0))? - x))
}

#[test]
fn shapes_views_and_host_data_may_change() -> Outcome {
    let mut fir = Fir::decimating(&block(3, 0), 2)?;
    check(7, move |x| Ok(fir.apply(x)))?;
    let mut resampler = Resampler::new(&block(30, 0), 147, 800)?;
    check(49, move |x| Ok(resampler.apply(x)))?;
    let (table, mut rows) = (block(800, 0).reshape((100, 8)), 0..);
    check(8, move |x| {
        let row = rows.next().unwrap();
        Ok((x + table.row(row)).evaluated()? * block(8, row as u64))
    })?;
    let mut recording = Recording::new(|x: &Block| Ok(x + 1.0));
    for len in [8, 8, 8, 9, 0, 8] {
        assert_eq!(recording.run(&Block::ones(len))?.to_vec()?, vec![2.0; len]);
    }
    Ok(())
}

#[test]
fn a_chain_of_more_kernels_than_a_graph_holds_is_replayed() -> Outcome {
    check(4, |x| (0..300).try_fold(x.clone(), |sum, _| (sum * 0.5 + x).evaluated()))
}
