use std::f64::consts::TAU;

use rand::Rng;
use vsip::prelude::*;
use vsip::signal::Sweep::{Hyperbolic, Linear, Logarithmic, Quadratic, QuadraticVertexAtEnd};
use vsip::signal::{Chirp, MaxLenSequence, sawtooth, square};

use crate::{Outcome, assert_close, assert_refused, generator, scipy};

#[test]
fn chirps_match_scipy() -> Outcome {
    for [given, times, re, im] in scipy("chirp") {
        let sweep =
            [Linear, Quadratic, QuadraticVertexAtEnd, Logarithmic, Hyperbolic][given[0] as usize];
        let chirp = Chirp::new(sweep, given[1], given[2], given[3])?.with_phase(given[4])?;
        let times = Vector::from(times);
        assert_close(&chirp.at(&times), &re, 1e-9);
        assert_close(&chirp.complex_at(&times).im(), &im, 1e-9);
        assert_eq!(chirp.at(&times).explain().kernel_count(), 1);
    }
    Ok(())
}

#[test]
fn a_late_sample_in_f32_keeps_its_phase() -> Outcome {
    let time = 100_000.5;
    for sweep in [Linear, Logarithmic, Hyperbolic] {
        let tone = Chirp::new(sweep, 7.3, 7.3, 1.0)?.at(&Vector::from([time as f32]));
        assert_close(&tone, &[(TAU * 7.3 * time).cos()], 1e-6);
    }
    // The second sweep is so slight that `exp(x) - 1` would lose its phase.
    for end in [9.0, 7.3 + 1e-9] {
        let (sweep, times) = (Chirp::new(Logarithmic, 7.3, end, 1e4)?, Vector::from([0.5, time]));
        assert_close(&sweep.at(&times.cast::<f32>()), &sweep.at(&times).to_vec()?, 1e-6);
    }
    Ok(())
}

#[test]
fn square_and_sawtooth_waves_match_scipy() -> Outcome {
    for [share, phases, squares, teeth] in scipy("waves") {
        let phases = Vector::from(phases);
        assert_close(&square(&phases, share[0])?, &squares, 0.0);
        assert_close(&sawtooth(&phases, share[0])?, &teeth, 1e-13);
    }
    let edges = Vector::from([-1e-30, f32::NAN, f32::INFINITY]);
    assert_close(&square(&edges, 1.0)?, &[1.0, f64::NAN, f64::NAN], 0.0);
    assert_close(&sawtooth(&edges, 1.0)?, &[1.0, f64::NAN, f64::NAN], 0.0);
    Ok(())
}

#[test]
fn default_taps_match_scipy() -> Outcome {
    for (bits, &state) in (2..).zip(&scipy::<1>("sequence")[0][0]) {
        let mut sequence = MaxLenSequence::new(bits)?;
        sequence.skip(1000);
        assert_eq!(sequence.state(), state as u64, "{bits} bits");
        sequence.skip(sequence.period());
        assert_eq!(sequence.state(), state as u64);
    }
    Ok(())
}

#[test]
fn blocks_match_a_plain_shift_register() -> Outcome {
    let mut random = generator(1);
    for bits in [2, 7, 32, 33, 64] {
        let taps = [random.random_range(1..bits), bits - 1];
        let mut sequence = MaxLenSequence::with_taps(bits, &taps)?;
        let mut state = random.random_range(1..=sequence.period());
        sequence.set_state(state)?;
        for len in [0, 1, random.random_range(2..3000), 64] {
            let step = |_| {
                let (bit, tapped) = (state & 1, state & (1 | 1 << taps[0] | 1 << taps[1]));
                state = state >> 1 | u64::from(tapped.count_ones() % 2) << (bits - 1);
                bit == 1
            };
            assert_eq!(sequence.next_block(len).to_vec()?, (0..len).map(step).collect::<Vec<_>>());
        }
    }
    Ok(())
}

#[test]
fn bad_parameters_are_refused() -> Outcome {
    assert_refused(Chirp::new(Linear, 1.0, 2.0, 0.0), "duration");
    assert_refused(Chirp::new(Linear, f64::NAN, 2.0, 1.0), "finite");
    assert_refused(Chirp::new(Logarithmic, -1.0, 2.0, 1.0), "cannot reach 0");
    assert_refused(Chirp::new(Hyperbolic, 0.0, 2.0, 1.0), "at 0");
    assert_refused(square(&Vector::from([0.0_f32]), 1.5), "duty cycle");
    assert_refused(sawtooth(&Vector::from([0.0_f32]), f64::NAN), "width");
    assert_refused(MaxLenSequence::new(33), "2 to 32");
    assert_refused(MaxLenSequence::with_taps(5, &[5]), "taps from 1 to 4");
    assert_refused(MaxLenSequence::new(5)?.set_state(0), "state");
    assert_refused(MaxLenSequence::new(5)?.try_next_block(usize::MAX), "2^40");
    Ok(())
}
