//! The polyphase resampler.

use vsip::prelude::*;
use vsip::signal::Resampler;

use crate::{
    Outcome, alone, assert_refused, check, in_blocks, noise, relative_error, signals, taps,
};

#[test]
fn it_matches_upfirdn_however_the_stream_is_cut() -> Outcome {
    let (z, taps) = (signals().1, taps().1);
    for (up, down) in [(1, 3), (2, 1), (3, 2), (7, 10), (13, 2)] {
        let mut resampler = Resampler::new(&taps, up, down)?;
        let whole = resampler.apply(&z);
        check(&format!("upfirdn/{up}/{down}"), whole.clone());
        resampler.reset();
        assert_eq!(in_blocks(&z, &[0, 1, 1, 2, 9, 10, 23], |block| resampler.apply(block)), whole);
    }
    Ok(())
}

#[test]
fn long_signals_match_the_direct_sum() -> Outcome {
    for (up, down, count, len) in
        [(147, 800, 147 * 96, 50_000), (160, 147, 3201, 30_000), (2, 1, 5001, 7000)]
    {
        let (taps, x) = (noise(count, 1), noise(len, 2));
        let output = |t: usize| -> f64 {
            let met = taps[t % up..].iter().step_by(up).zip(x[..=t / up].iter().rev());
            met.map(|(&tap, &sample)| f64::from(tap) * f64::from(sample)).sum()
        };
        let exact: Vec<f64> = (0..len * up).step_by(down).map(output).collect();
        let mut resampler = Resampler::new(&Vector::from(&taps[..]), up, down)?;
        let stream = Vector::from(&x[..]).insert_axis(Axis(0));
        let actual = in_blocks(&stream, &[0, 6554, len], |block| resampler.apply(block));
        assert!(relative_error(&actual.to_vec()?, &exact) < 2e-6, "{up}/{down}");
    }
    Ok(())
}

#[test]
fn upsampled_indices_pass_32_bits() -> Outcome {
    let x = Vector::from(noise(1 << 20, 1));
    assert_eq!(Resampler::new(&Vector::from([1.0_f32]), 4099, 4099)?.apply(&x), x);
    Ok(())
}

#[test]
fn a_stream_takes_one_kernel_a_block_and_few_plans() -> Outcome {
    alone(|device| {
        let mut resampler = Resampler::new(&Vector::from(noise(147 * 4, 1)), 147, 800)?;
        let before = device.stats();
        for seed in 0..100 {
            resampler.apply(&(Vector::from(noise(997, seed)) * 2.0)).abs().eval()?;
        }
        // The first block has no history, and the others have one of two lengths.
        let stats = device.stats();
        assert_eq!((stats.launches - before.launches, stats.plans - before.plans), (100, 3));
        Ok(())
    })
}

#[test]
fn bad_arguments_are_named() -> Outcome {
    let taps = Vector::from([1.0_f32]);
    assert_refused(Resampler::new(&taps, 0, 3), "not 0 and 3");
    assert_refused(Resampler::new(&taps, 2, usize::MAX), &usize::MAX.to_string());
    assert_refused(Resampler::new(&Vector::<f32>::zeros(0), 2, 1), "at least one tap");
    let mut resampler = Resampler::new(&taps, 1 << 10, 1)?;
    assert_refused(resampler.try_apply(&Vector::<f32>::zeros(1 << 58)), "more than 2^62");
    assert_eq!(resampler.apply(&Matrix::<f32>::zeros((2, 0))).shape(), [2, 0]);
    Ok(())
}

#[test]
fn a_bad_sample_reaches_as_many_outputs_as_there_are_taps() -> Outcome {
    let mut x = Vector::<f32>::ones(3000);
    x.set(1000, f32::INFINITY);
    for (count, up) in [(3, 2), (301, 4), (2, 5), (1201, 2), (64, 4)] {
        let y = Resampler::new(&Vector::<f32>::ones(count), up, 1)?.apply(&x).evaluated()?;
        assert_eq!(y.eq(f32::INFINITY).positions()?, Vector::ramp(1000 * up, 1, count));
        assert_eq!(y.is_nan().count().get()?, 0);
    }
    Ok(())
}
