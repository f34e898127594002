//! A QPSK receiver: an AGC, a matched filter, and then symbol timing, an equaliser and carrier recovery in
//! one loop.
//!
//! `cargo run --release --example qpsk`

mod common;

use std::f32::consts::{FRAC_1_SQRT_2, TAU};
use std::f64::consts::PI;

use vsip::prelude::*;
use vsip::recurrence::Counted;
use vsip::signal::{Agc, Random};
use vsip::{Ix1, Result, Step};

type C = Complex<f32>;

const EQUALISER_TAPS: usize = 7;
/// The symbols at the end that must all be right.
const CHECKED: usize = 5000;

/// The state of the demodulator.
#[derive(Clone)]
pub struct Loops {
    /// How far the next symbol is past the window's third sample.
    fraction: Scalar<f32>,
    last: Scalar<C>,
    /// Of the carrier, in radians and radians per symbol.
    phase: Scalar<f32>,
    rate: Scalar<f32>,
    weights: Vector<C>,
    line: Vector<C>,
}

vsip::impl_state!(Loops { fraction, last, phase, rate, weights, line });

/// Takes 4 samples a symbol from the matched filter, and gives one. The timing loop sets the pace.
pub fn demodulator() -> Result<Recurrence<Loops, Scalar<C>, Counted<Scalar<C>>>> {
    let (zero, silence) = (Scalar::new(0.0_f32), Scalar::<C>::zeros(()));
    let start = Loops {
        fraction: zero.clone(),
        last: silence.clone(),
        phase: zero.clone(),
        rate: zero,
        weights: Vector::ramp(0, 1, EQUALISER_TAPS).eq(EQUALISER_TAPS / 2).cast(),
        line: Vector::zeros(EQUALISER_TAPS),
    };
    Recurrence::windowed(start, silence, 4, |now: Loops, window| {
        let (before, after) = (window.slice(s![..;2]), window.slice(s![1..;2]));
        let points = &before + (after - &before) * &now.fraction;
        let [between, sample] = [0, 1].map(|k| points.index_axis(Axis(0), k));
        let time = now.fraction + 4.0 + ((now.last - &sample) * between.conj()).re() * 0.05;

        let line = concatenate(Axis(0), &[sample.reshape(1), now.line.slice(s![..-1])]);
        let turn = (-&now.phase).expj();
        let symbol = now.weights.dot(&line) * &turn;
        let nearest = |part: Scalar<f32>| part.lt(0.0).select(-FRAC_1_SQRT_2, FRAC_1_SQRT_2);
        let decision = nearest(symbol.re()).complex(nearest(symbol.im()));
        let error = (&symbol * decision.conj()).im();
        let rate = now.rate + &error * 2e-4;
        let phase = now.phase + &rate + error * 0.03;
        let next = Loops {
            fraction: &time - time.floor(),
            last: sample,
            phase: &phase - (&phase * (1.0 / TAU)).round_ties_even() * TAU,
            rate,
            weights: now.weights + (decision - &symbol) * 0.003 * turn.conj() * line.conj(),
            line,
        };
        Step::new(next, symbol).advance(time.cast::<i32>(), 3)
    })
}

/// A root raised cosine of unit energy at 4 samples a symbol, `t` symbols from its centre.
fn pulse(t: f64) -> f64 {
    let (t, beta) = (t + 1e-9, 0.35);
    let rise = (PI * t * (1.0 - beta)).sin() + 4.0 * beta * t * (PI * t * (1.0 + beta)).cos();
    0.5 * rise / (PI * t * (1.0 - (4.0 * beta * t).powi(2)))
}

/// Some symbols, and what is heard of them: with an echo, a clock that is 100 ppm off, a carrier and noise.
pub fn scene(count: usize) -> Result<(Vector<C>, Vector<C>)> {
    let mut random = Random::new(1);
    let signs = random.normal::<C, Ix1>(count);
    let sent = signs.re().sign().complex(signs.im().sign()) * FRAC_1_SQRT_2;
    let symbols = sent.to_vec()?;
    let at = |time: f64| -> C {
        let near = (time - 8.0).max(0.0) as usize..count.min((time + 9.0) as usize);
        near.map(|k| symbols[k] * pulse(time - k as f64) as f32).sum()
    };
    let heard = Vector::from_shape_fn(4 * count, |n| {
        let time = n as f64 / 4.0 * (1.0 - 1e-4);
        (at(time) + at(time - 1.0) * C::new(0.0, 0.2)) * C::cis(0.7 + 5e-4 * n as f32)
    })?;
    Ok((sent, (heard + random.normal::<C, Ix1>(4 * count) * 0.08) * 0.05))
}

/// The AGC and the matched filter.
pub fn front_end(heard: &Vector<C>) -> Result<Vector<C>> {
    let taps = Vector::from_shape_fn(65, |k| pulse((k as f64 - 32.0) / 4.0) as f32)?;
    Ok(Fir::new(&taps)?.apply(&Agc::new(0.5, 500.0)?.apply(heard)))
}

fn main() -> Result<()> {
    let (sent, heard) = scene(20_000)?;
    let (symbols, count) = demodulator()?.apply(front_end(&heard)?);
    let end = count.get()? as usize;
    let last = symbols.slice(s![end - CHECKED..end]);
    let decided = last.re().sign().complex(last.im().sign()) * FRAC_1_SQRT_2;
    // The loops cannot know the delay, nor which quarter of the circle is which.
    let agreement = sent.correlate(&decided, Mode::Valid).norm().max().get()? / CHECKED as f32;
    let noise = 10.0 * (last - decided).norm_sqr().mean().log10().get()?;
    println!(
        "{end} symbols, the last {CHECKED} with noise at {noise:.1} dB and {:.2}% agreement",
        100.0 * agreement
    );
    common::require(agreement > 0.999, "the symbols are not those that were sent")
}

#[test]
fn the_scene_passes_its_check() -> Result<()> {
    main()
}
