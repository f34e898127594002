//! The FIR filter as a stream.

use vsip::prelude::*;

use crate::{Outcome, alone, bits, random};

/// The direct sum in `f64`.
fn direct(taps: &[Complex<f64>], samples: &[Complex<f64>], decimation: usize) -> Vec<Complex<f64>> {
    let output = |n: usize| taps.iter().zip(samples[..=n].iter().rev()).map(|(t, x)| t * x).sum();
    (0..samples.len()).step_by(decimation).map(output).collect()
}

fn check_against_direct<T, S>(taps: &Vector<T>, samples: &Matrix<S>, decimation: usize) -> Outcome
where
    T: vsip::Sample
        + vsip::Promote<S, Output: vsip::CastTo<Complex<f64>>>
        + vsip::CastTo<Complex<f64>>,
    S: vsip::Sample + vsip::CastTo<Complex<f64>>,
{
    let output =
        Fir::decimating(taps, decimation)?.apply(samples).cast::<Complex<f64>>().evaluated()?;
    let tolerance = if size_of::<S::Real>() == 4 { 2e-6 } else { 1e-14 };
    for channel in 0..samples.dim().0 {
        let exact =
            direct(&taps.cast().to_vec()?, &samples.row(channel).cast().to_vec()?, decimation);
        let got = output.row(channel).to_vec()?;
        let error: f64 = got.iter().zip(&exact).map(|(got, exact)| (got - exact).norm_sqr()).sum();
        let size: f64 = exact.iter().map(Complex::norm_sqr).sum();
        assert!(
            got.len() == exact.len() && (error / size).sqrt() < tolerance,
            "{taps:?} / {decimation}"
        );
    }
    Ok(())
}

#[test]
fn real_and_complex_filters_match_the_direct_sum() -> Outcome {
    let real = |len: usize, seed| Vector::from(random(len, seed)) - 0.5;
    for (count, decimation, channels, len) in [
        (1, 1, 2, 50),
        (16, 1, 1, 30_001),
        (128, 1, 2, 7000),
        (161, 10, 2, 20_003),
        (5, 7, 100, 33),
        (3000, 2, 1, 4000),
        (40, 5000, 1, 20_000),
    ] {
        let (taps, complex_taps) = (real(count, 1), real(2 * count, 2).as_complex());
        let samples = real(channels * len, 3).reshape((channels, len));
        let complex = real(2 * channels * len, 4).as_complex().reshape((channels, len));
        check_against_direct(&taps, &samples, decimation)?;
        check_against_direct(&taps, &complex, decimation)?;
        check_against_direct(&complex_taps, &samples, decimation)?;
        check_against_direct(&complex_taps, &complex, decimation)?;
        check_against_direct(&taps.cast::<f64>(), &complex.cast::<Complex<f64>>(), decimation)?;
    }
    Ok(())
}

#[test]
fn history_and_phase_carry_over() -> Outcome {
    let mut fir = Fir::decimating(&Vector::from([1.0_f32, 1.0]), 3)?;
    let mut feed = |block: &[f32]| fir.apply(&Vector::from(block)).to_vec();
    assert_eq!(
        [feed(&[1.0, 2.0])?, feed(&[3.0, 4.0, 5.0])?, feed(&[6.0, 7.0])?],
        [[1.0], [7.0], [13.0]]
    );
    fir.reset();
    assert_eq!(fir.apply(&Matrix::from([[1.0_f32], [2.0]])).to_vec()?, [1.0, 2.0]);
    Ok(())
}

#[test]
fn the_bits_do_not_depend_on_the_blocks_or_on_when_they_are_read() -> Outcome {
    let (taps, stream) =
        (Vector::from(random(37, 1)), Vector::from(random(2 * 6000, 2)).reshape((2, 6000)));
    let cuts = [0, 1, 1, 3, 20, 36, 37, 73, 74, 1100, 1105, 5999, 6000];
    for decimation in [1, 4, 50] {
        let whole = Fir::decimating(&taps, decimation)?.apply(&stream).evaluated()?;
        // In order as they are made, last first at the end, and only every third.
        for (at_once, step) in [(true, 1), (false, 1), (false, 3)] {
            let (mut fir, mut outputs, mut done) =
                (Fir::decimating(&taps, decimation)?, Vec::new(), 0);
            for (block, cut) in cuts.windows(2).enumerate() {
                let output = fir.apply(&(stream.slice(s![.., cut[0]..cut[1]]) * 1.0));
                let range = done..done + output.dim().1;
                done = range.end;
                if at_once {
                    output.eval()?;
                }
                outputs.extend((block % step == 0).then_some((range, output)));
            }
            assert_eq!(done, whole.dim().1);
            for (range, output) in outputs.into_iter().rev() {
                assert_eq!(bits(&output.to_vec()?), bits(&whole.slice(s![.., range]).to_vec()?));
            }
        }
    }
    Ok(())
}

#[test]
fn a_bad_sample_spoils_only_its_own_outputs() -> Outcome {
    let mut samples = random(4000, 1);
    samples[1234] = f32::INFINITY;
    let output = Fir::new(&Vector::from(random(13, 2)))?.apply(&Vector::from(samples)).to_vec()?;
    let spoiled: Vec<usize> = (0..4000).filter(|&n| !output[n].is_finite()).collect();
    assert_eq!(spoiled, (1234..1247).collect::<Vec<_>>());
    Ok(())
}

#[test]
fn a_stream_takes_one_kernel_a_block_and_compiles_it_once() -> Outcome {
    alone(|device| {
        let mut fir = Fir::decimating(&Vector::from(random(31, 1)), 4)?;
        for block in 0..50 {
            let samples = Vector::from(random(4096, block)) * 2.0;
            fir.apply(&samples).abs().eval()?;
        }
        let stats = device.stats();
        assert_eq!((stats.launches, stats.plans), (50, 2));
        assert!(stats.compiles <= 1, "{stats:?}");
        Ok(())
    })
}

#[test]
fn memory_is_flat_whether_or_not_the_outputs_are_read() -> Outcome {
    for (len, read_every) in [(1 << 16, 1), (1 << 16, 7), (1 << 16, 1000), (3, 1000)] {
        alone(|device| {
            let taps = Vector::from(random(64, 1));
            let (mut first, mut second) = (Fir::new(&taps)?, Fir::new(&taps)?);
            for block in 1..=300 {
                let output = second.apply(&first.apply(&Vector::full(len, 1.0_f32).evaluated()?));
                if block % read_every == 0 {
                    output.eval()?;
                }
            }
            let gain = taps.sum().square().get()?;
            let last = second.apply(&first.apply(&Vector::full(1, 1.0_f32))).get(0)?;
            approx::assert_relative_eq!(last, gain, max_relative = 1e-5);
            assert!(device.stats().peak_bytes < 6 * 4 * len + 8192, "{:?}", device.stats());
            Ok(())
        })?;
    }
    Ok(())
}
