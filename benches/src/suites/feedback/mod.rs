//! Loops with feedback, beside plain Rust loops on one thread of a CPU.

#![allow(dead_code, reason = "the examples' commands are not run")]
#![allow(clippy::duplicate_mod, reason = "each example has its own copy of their common module")]

#[path = "../../../../examples/gps.rs"]
mod gps;
#[path = "../../../../examples/kalman.rs"]
mod kalman;
mod plain;
#[path = "../../../../examples/qpsk.rs"]
mod qpsk;
#[path = "../../../../examples/viterbi.rs"]
mod viterbi;

use vsip::Result;
use vsip::prelude::*;
use vsip::signal::Viterbi;

use crate::bench::Bench;
use crate::data::complex;
use crate::limits::moving;

type C = Complex<f32>;

const PLAIN: &str = "plain Rust";

pub fn run(bench: &Bench) -> Result<()> {
    let counts: &[usize] = if bench.is_cpu() { &[1, 64] } else { &[4096] };
    for job in [pll, demodulator, decoder, tracks, satellites] {
        counts.iter().try_for_each(|&lanes| job(bench, lanes))?;
    }
    if bench.is_cpu() {
        let interpreter = Device::builder("cpu").jit(false).open()?;
        interpreter
            .scope(|| time_demodulator(bench, 1, "QPSK, 1 × 2000 symbols, with no `jit`"))?;
    }
    Ok(())
}

/// Times a plain loop on each of `lanes` equal parts of `input`.
fn beside<T, R>(bench: &Bench, case: &str, input: &[T], lanes: usize, work: impl Fn(&[T]) -> R) {
    if bench.is_cpu() {
        bench
            .peer(case, PLAIN, || input.chunks(input.len() / lanes).map(&work).collect::<Vec<_>>());
    }
}

fn pll(bench: &Bench, lanes: usize) -> Result<()> {
    let (zero, len) = (Scalar::new(0.0_f32), 2000 * bench.scale);
    let mut pll =
        Recurrence::new((zero.clone(), zero), Scalar::<C>::zeros(()), |(phase, rate), x| {
            let y = x * (-&phase).expj();
            let error = y.re() * y.im();
            let rate = rate + &error * 0.001;
            ((phase + &rate + error * 0.05, rate), y)
        })?;
    let (x, case) = (complex((lanes, len), 1), format!("PLL, {lanes} × 2000"));
    // On noise the phase wanders without bound, so each call starts afresh.
    let mut afresh = |x: &Matrix<C>| {
        pll.reset();
        pll.apply(x)
    };
    bench.time(&case, moving(16 * x.len()), || afresh(&x))?;
    beside(bench, &case, &x.to_vec()?, lanes, plain::pll);
    if lanes > 1 {
        let columns = x.reshape((len, lanes)).t();
        bench.time(&format!("{case}, lanes in columns"), moving(16 * x.len()), || {
            afresh(&columns).t()
        })?;
    }
    Ok(())
}

fn demodulator(bench: &Bench, lanes: usize) -> Result<()> {
    time_demodulator(bench, lanes, &format!("QPSK, {lanes} × 2000 symbols"))
}

fn time_demodulator(bench: &Bench, lanes: usize, case: &str) -> Result<()> {
    let heard = qpsk::front_end(&qpsk::scene(2000 * bench.scale)?.1)?;
    let (x, mut loops) = (heard.broadcast((lanes, heard.len())).evaluated()?, qpsk::demodulator()?);
    bench.time(case, moving(11 * x.len()), || {
        loops.reset();
        loops.apply(&x)
    })?;
    beside(bench, case, &x.to_vec()?, lanes, plain::qpsk);
    Ok(())
}

fn decoder(bench: &Bench, lanes: usize) -> Result<()> {
    let soft = viterbi::scene(lanes, 1280 * bench.scale)?.1.evaluated()?;
    let (decoder, case) =
        (Viterbi::new(7, &viterbi::POLYNOMIALS)?, format!("Viterbi, {lanes} × 1280 bits"));
    bench.try_time(&case, moving(5 * soft.len()), || decoder.decode_terminated(&soft))?;
    beside(bench, &case, &soft.to_vec()?, lanes, |soft| plain::viterbi(soft, viterbi::POLYNOMIALS));
    Ok(())
}

fn tracks(bench: &Bench, lanes: usize) -> Result<()> {
    let (seen, mut filter) =
        (kalman::scene(lanes, 1000 * bench.scale).1.evaluated()?, kalman::tracker()?);
    let case = format!("Kalman, {lanes} × 1000");
    bench.time(&case, moving(12 * seen.len()), || {
        filter.reset();
        filter.apply(&seen)
    })?;
    beside(bench, &case, &seen.to_vec()?, lanes, plain::kalman);
    Ok(())
}

fn satellites(bench: &Bench, lanes: usize) -> Result<()> {
    let (one, signal) = gps::scene(1, 20 * bench.scale)?;
    let (tracker, case) = (gps::tracker(&one, 1.0)?, format!("GPS tracking, {lanes} × 20 ms"));
    let shared = signal.broadcast((lanes, signal.dim().0, gps::BLOCK));
    bench.time(&case, moving(8 * signal.len()), || tracker.clone().apply(&shared))?;
    let (code, doppler, chip, samples) =
        (one.codes.to_vec()?, one.doppler.get(0)?, one.chip.get(0)?, signal.to_vec()?);
    beside(bench, &case, &vec![(); lanes], lanes, |_| plain::gps(&samples, &code, doppler, chip));
    Ok(())
}
