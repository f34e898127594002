//! Random arrays.

use approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::Random;

use crate::Outcome;

const LEN: usize = 1 << 20;
/// Five standard errors of a mean of `LEN` values whose deviation is 1.
const SLACK: f64 = 5.0 / 1024.0;

#[test]
fn the_stream_starts_with_the_published_block() -> Outcome {
    // The first two words of Random123's known answer for a zero counter and key.
    let word = 0xe169_c58d_6627_e8d5_u64;
    assert_eq!(Random::new(0).uniform::<f64, _>(()).get()?, (word >> 11) as f64 / 2_f64.powi(53));
    assert_eq!(Random::new(0).uniform::<f32, _>(()).get()?, (word >> 40) as f32 / 2_f32.powi(24));
    let chance = (word >> 24 | 1) as f64 / 2_f64.powi(40);
    let angle = (word & 0xff_ffff) as f64 / 2_f64.powi(24) * std::f64::consts::TAU;
    let normal = f64::from(Random::new(0).normal::<f32, _>(()).get()?);
    assert_abs_diff_eq!(normal, (-2.0 * chance.ln()).sqrt() * angle.cos(), epsilon = 1e-6);
    Ok(())
}

#[test]
fn values_depend_on_the_seed_and_the_position_alone() {
    let whole: Vector<f32> = Random::new(u64::MAX).uniform(1000);
    let mut random = Random::new(u64::MAX);
    assert_eq!(
        concatenate(Axis(0), &[random.uniform(1), random.uniform((27, 37)).flatten()]),
        whole
    );
    assert_eq!(Device::cpu().scope(|| Random::new(u64::MAX).uniform(1000)), whole);
    assert_ne!(Random::new(u64::MAX >> 1).uniform(1000), whole);

    let whole: Vector<f32> = Random::new(3).normal(1000);
    let mut random = Random::new(3);
    assert_eq!(concatenate(Axis(0), &[random.normal(300), random.normal(700)]), whole);
    assert_abs_diff_eq!(Device::cpu().scope(|| Random::new(3).normal(1000)), whole, epsilon = 1e-5);
}

#[test]
fn uniform_values_fill_their_range_evenly_and_independently() -> Outcome {
    let u: Vector<f64> = Random::new(1).uniform(LEN);
    assert!(u.min().get()? >= 0.0 && u.max().get()? < 1.0);
    for edge in [0.001, 0.25, 0.5, 0.9] {
        assert_abs_diff_eq!(
            u.lt(edge).cast::<f64>().mean().get()?,
            edge,
            epsilon = SLACK * (edge * (1.0 - edge)).sqrt()
        );
    }
    let centred = (&u - 0.5) * 12_f64.sqrt();
    assert_abs_diff_eq!((&centred * centred.roll(Axis(0), 1)).mean().get()?, 0.0, epsilon = SLACK);
    Ok(())
}

#[test]
fn normal_values_have_gaussian_moments_and_tails() -> Outcome {
    let mut random = Random::new(2);
    for x in [random.normal::<f32, _>(LEN).cast(), random.normal::<f64, _>(LEN)] {
        for (power, moment, deviation) in
            [(1, 0.0, 1.0), (2, 1.0, 2_f64.sqrt()), (4, 3.0, 96_f64.sqrt())]
        {
            assert_abs_diff_eq!(x.powi(power).mean().get()?, moment, epsilon = SLACK * deviation);
        }
        assert_abs_diff_eq!(
            x.abs().gt(3.0).cast::<f64>().mean().get()?,
            0.0027,
            epsilon = SLACK * 0.052
        );
    }
    let z = random.normal::<Complex<f32>, _>(LEN).cast::<Complex<f64>>();
    assert_abs_diff_eq!(z.norm_sqr().mean().get()?, 1.0, epsilon = SLACK);
    assert_abs_diff_eq!(z.square().mean().get()?, Complex::ZERO, epsilon = SLACK);
    Ok(())
}

#[test]
fn noise_fuses_into_its_reader() {
    let noise: Matrix<f32> = Random::new(1).normal((64, 256));
    assert_eq!(noise.rfft().norm_sqr().explain().kernel_count(), 1);
    assert!(Random::new(1).try_uniform::<f32, _>((usize::MAX, 2)).is_err());
}
