//! Finds the satellites in half a second of a signal like that of GPS, and then tracks each one's code and
//! carrier. The codes are random.
//!
//! `cargo run --release --example gps`

mod common;

use std::f32::consts::TAU;

use vsip::prelude::*;
use vsip::signal::Random;
use vsip::{Ix1, Ix2, Result};

type C = Complex<f32>;

/// The length of a code.
pub const CHIPS: usize = 1023;
/// The samples in a millisecond, which is one period of a code.
pub const BLOCK: usize = 4096;
const CHIPS_PER_SAMPLE: f32 = CHIPS as f32 / BLOCK as f32;
/// The chips in a millisecond that 1 Hz of Doppler shift adds.
const CHIPS_PER_HERTZ: f32 = 1.0 / 1540e3;

/// What is known of each of some satellites.
pub struct Satellites {
    /// Rows of ±1.
    pub codes: Matrix<f32>,
    /// In hertz.
    pub doppler: Vector<f32>,
    /// The chip at the first sample.
    pub chip: Vector<f32>,
}

/// Each sample's time in a block, in seconds.
fn times() -> Vector<f32> {
    Vector::ramp(0.0, 1e-3 / BLOCK as f32, BLOCK)
}

/// Those of `codes` that are in `signal`, which has a row for each millisecond.
pub fn acquire(signal: &Matrix<C>, codes: &Matrix<f32>) -> Result<Satellites> {
    let shifts = Vector::ramp(-5000.0_f32, 250.0, 41);
    let wiped = signal.slice(s![..10, ..]) * (shifts.reshape((41, 1, 1)) * times() * -TAU).expj();
    let replicas = codes.gather(Axis(1), &Vector::ramp(0.0, CHIPS_PER_SAMPLE, BLOCK).cast::<i32>());
    let spectra = replicas.cast::<C>().fft().conj().reshape((codes.dim().0, 1, 1, BLOCK));
    let power = (wiped.fft() * spectra).ifft().norm_sqr().sum_axis(Axis(2));
    let power = power.reshape((codes.dim().0, 41 * BLOCK)).evaluated()?;
    let found = power.max_axis(Axis(1)).gt(power.mean_axis(Axis(1)) * 8.0).positions()?;
    let peaks = power.argmax_axis(Axis(1)).gather(Axis(0), &found);
    let (codes, coarse) =
        (codes.gather(Axis(0), &found), shifts.gather(Axis(0), &(&peaks / BLOCK)));
    let chip = ((BLOCK - peaks % BLOCK) % BLOCK).cast::<f32>() * CHIPS_PER_SAMPLE;

    // With its loops open, a tracker gives a tone at what is left of the shift.
    let rough = Satellites { codes, doppler: coarse, chip };
    let (_, prompts) =
        tracker(&rough, 0.0)?.apply(signal.slice(s![..64, ..]).broadcast((found.len(), 64, BLOCK)));
    let bins = prompts.fft_axis(Axis(1), Some(1000)).norm().fftshift(Axis(1)).argmax_axis(Axis(1));
    Ok(Satellites { doppler: &rough.doppler + (bins.cast::<f32>() - 500.0), ..rough })
}

/// The state of the loops of one satellite.
#[derive(Clone)]
pub struct Channel {
    /// Two periods and a chip at each end, which spare every sample a remainder.
    code: Vector<f32>,
    chip: Scalar<f32>,
    /// In cycles.
    phase: Scalar<f32>,
    /// In hertz, with and without the loop's proportional term.
    frequency: Scalar<f32>,
    integral: Scalar<f32>,
}

vsip::impl_state!(Channel { code, chip, phase, frequency, integral });

/// Takes a millisecond at a time, and gives the Doppler shift and the despread sum.
pub type Tracker = Recurrence<Channel, Vector<C>, (Scalar<f32>, Scalar<C>)>;

/// A delay lock and a phase lock for each satellite, whose errors count `gain` times.
pub fn tracker(satellites: &Satellites, gain: f32) -> Result<Tracker> {
    let zero = || Scalar::new(0.0_f32);
    let start = Channel {
        code: Vector::zeros(2 * CHIPS + 2),
        chip: zero(),
        phase: zero(),
        frequency: zero(),
        integral: zero(),
    };
    let mut tracker =
        Recurrence::new(start, Vector::<C>::zeros(BLOCK), |now: Channel, samples| {
            let wiped = samples * ((&now.phase + &now.frequency * times()) * -TAU).expj();
            let [early, prompt, late] = [1.5, 1.0, 0.5].map(|lead| {
                let chips = &now.chip + Vector::ramp(lead, CHIPS_PER_SAMPLE, BLOCK);
                (&wiped * now.code.gather_with(Axis(0), &chips.cast::<i32>(), Pad::Edge)).sum()
            });
            let error = (prompt.im() / prompt.re()).atan() * (gain / TAU);
            let lag = (early.norm() - late.norm()) / (early.norm() + late.norm()) * gain;
            let integral = now.integral + &error * 2.2;
            let frequency = &integral + error * 67.0;
            let next = Channel {
                code: now.code,
                chip: (now.chip + &frequency * CHIPS_PER_HERTZ + lag * 0.02)
                    .rem_euclid(CHIPS as f32),
                phase: (now.phase + now.frequency * 1e-3).rem_euclid(1.0),
                frequency: frequency.clone(),
                integral,
            };
            (next, (frequency, prompt))
        })?;
    tracker
        .set(|channel| &channel.code, satellites.codes.pad(Axis(1), (1, CHIPS + 1), Pad::Wrap))?;
    tracker.set(|channel| &channel.chip, &satellites.chip)?;
    tracker.set(|channel| &channel.frequency, &satellites.doppler)?;
    tracker.set(|channel| &channel.integral, &satellites.doppler)?;
    Ok(tracker)
}

/// Satellites that are each 20 dB below the noise, and their sum.
pub fn scene(count: usize, milliseconds: usize) -> Result<(Satellites, Matrix<C>)> {
    let mut random = Random::new(1);
    let satellites = Satellites {
        codes: random.normal::<f32, Ix2>((count, CHIPS)).sign(),
        doppler: random.uniform::<f32, Ix1>(count) * 9000.0 - 4500.0,
        chip: random.uniform::<f32, Ix1>(count) * CHIPS as f32,
    };
    let seconds = Vector::ramp(0.0, 1e-3 / BLOCK as f64, milliseconds * BLOCK);
    let mut signal = random.normal::<C, Ix1>(seconds.len());
    for number in 0..count {
        let [doppler, first] = [&satellites.doppler, &satellites.chip]
            .map(|all| all.index_axis(Axis(0), number).cast::<f64>());
        let chips =
            first + &seconds * (1e3 * (CHIPS as f64 + &doppler * f64::from(CHIPS_PER_HERTZ)));
        let code =
            satellites.codes.row(number).gather_with(Axis(0), &chips.cast::<i64>(), Pad::Wrap);
        signal += (&seconds * doppler * std::f64::consts::TAU).expj().cast::<C>() * code * 0.1;
    }
    Ok((satellites, signal.evaluated()?.reshape((milliseconds, BLOCK))))
}

fn main() -> Result<()> {
    let (truth, signal) = scene(8, 500)?;
    let absent = Random::new(2).normal::<f32, Ix2>((4, CHIPS)).sign();
    let found = acquire(&signal, &concatenate(Axis(0), &[&absent, &truth.codes]))?;
    common::require(found.codes == truth.codes, "other satellites were found than were sent")?;
    let (frequencies, _) = tracker(&found, 1.0)?.apply(signal.broadcast((8, 500, BLOCK)));
    let doppler = frequencies.slice(s![.., -100..]).mean_axis(Axis(1));
    let error = (&doppler - truth.doppler).abs().max().get()?;
    println!("8 of 12 satellites are there, at {doppler:.1} Hz, which is within {error:.2} Hz");
    common::require(error < 1.0, "that is too far off")
}

#[test]
fn the_scene_passes_its_check() -> Result<()> {
    main()
}
