//! The oscillator, against phases reduced in integers.

use std::f64::consts::TAU;

use approx::assert_abs_diff_eq;
use vsip::prelude::*;
use vsip::signal::Oscillator;

use crate::{Outcome, assert_refused};

const RATE: i128 = 2_400_000;

fn exact(frequency: i128, first: u64, len: u64) -> Vector<Complex<f64>> {
    let turn = |n: u64| (frequency * i128::from(n)).rem_euclid(RATE) as f64 / RATE as f64;
    (first..first + len).map(|n| Complex::cis(TAU * turn(n))).collect()
}

#[test]
fn the_phase_is_still_right_after_ten_seconds_and_after_a_century() -> Outcome {
    for frequency in [310_000, -310_000, 7_000_001] {
        let mut oscillator = Oscillator::new(frequency as f64, RATE as f64)?;
        let mut done = 0;
        while done < 10 * RATE as u64 {
            done += oscillator.next_block::<f32>(65_521).len() as u64;
        }
        assert_abs_diff_eq!(
            oscillator.next_block::<f32>(5000).cast(),
            exact(frequency, done, 5000),
            epsilon = 5e-7
        );

        let century = RATE as u64 * 86_400 * 36_525;
        oscillator.skip(century);
        assert_abs_diff_eq!(
            oscillator.next_block(5000),
            exact(frequency, done + 5000 + century, 5000),
            epsilon = 1e-14
        );
    }
    Ok(())
}

#[test]
fn one_long_block_does_not_drift() -> Outcome {
    let block = Oscillator::new(310e3, RATE as f64)?.next_block::<f32>(24_000_000);
    assert_abs_diff_eq!(
        block.slice(s![-100..]).cast(),
        exact(310_000, 23_999_900, 100),
        epsilon = 5e-7
    );
    Ok(())
}

#[test]
fn retuning_keeps_the_phase_and_bad_values_are_refused() -> Outcome {
    let mut oscillator = Oscillator::new(1.0, 4.0)?;
    oscillator.skip(1);
    oscillator.retune(2.0, 4.0)?;
    assert_refused(oscillator.retune(f64::INFINITY, 4.0), "not inf");
    assert_refused(Oscillator::new(1.0, 0.0), "not 0");
    assert_abs_diff_eq!(
        oscillator.next_block::<f64>(2),
        Vector::from([Complex::I, -Complex::I]),
        epsilon = 1e-15
    );
    Ok(())
}
