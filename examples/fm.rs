//! A broadcast FM receiver that works block by block: 2.4 MS/s of IQ samples become 44.1 kS/s of audio.
//!
//! `cargo run --release --example fm [IN.cu8 OFFSET_HZ OUT.wav]`. Without files it receives a test tone.

mod common;

use std::f32::consts::TAU;

use vsip::DType;
use vsip::prelude::*;
use vsip::signal::{Band, Delay, Iir, Oscillator, Random, Resampler, Window, firwin};
use vsip::{Ix1, Result};
use vsip_io::{Info, Reader, Writer};

/// Samples a second.
pub const RATE: f64 = 2.4e6;
/// From the middle of the recording, in hertz.
const STATION: f64 = 310e3;
const DEVIATION: f32 = 75e3;
/// The de-emphasis, in seconds.
pub const TIME_CONSTANT: f64 = 75e-6;
const BLOCK: usize = 65_536;

/// A function from each block of IQ samples to its audio, which carries all its state over.
pub fn receiver(
    station: f64,
    channel_taps: &Vector<f32>,
    audio_taps: &Vector<f32>,
) -> Result<impl FnMut(&Vector<Complex<f32>>) -> Vector<f32> + use<>> {
    let (mut tuner, mut channel) =
        (Oscillator::new(-station, RATE)?, Fir::decimating(channel_taps, 10)?);
    let (mut previous, pole) =
        (Delay::new(1, Complex::ONE), (-10.0 / (RATE * TIME_CONSTANT)).exp());
    let mut de_emphasis = Iir::new(&Matrix::from([[1.0 - pole, 0.0, 0.0, 1.0, -pole, 0.0]]))?;
    let mut resampler = Resampler::new(audio_taps, 147, 800)?;
    Ok(move |iq: &Vector<Complex<f32>>| {
        let z = channel.apply(&(iq * tuner.next_block::<f32>(iq.len())));
        let frequency =
            (&z * previous.apply(&z).conj()).arg() * (RATE as f32 / 10.0 / (TAU * DEVIATION));
        resampler.apply(&de_emphasis.apply(&frequency))
    })
}

/// The audio of a whole recording of interleaved integers, in which `zero` is 0 and `zero + scale` is 1.
pub fn fm<T: vsip::Integer>(
    iq: &Vector<T>,
    (zero, scale): (f32, f32),
    channel_taps: &Vector<f32>,
    audio_taps: &Vector<f32>,
) -> Result<Vector<f32>> {
    let mut receive = receiver(STATION, channel_taps, audio_taps)?;
    let block = |start: usize| iq.slice(s![start..iq.len().min(start + 2 * BLOCK)]).cast::<f32>();
    let audio = (0..iq.len())
        .step_by(2 * BLOCK)
        .map(|start| receive(&((block(start) - zero) / scale).as_complex()));
    Ok(concatenate(Axis(0), &audio.collect::<Vec<_>>()))
}

/// The taps that select the station, and those of the audio.
pub fn filters() -> Result<(Vector<f32>, Vector<f32>)> {
    let channel = firwin(161, Band::LowPass(120e3), Window::Kaiser(7.0), RATE)?;
    let audio =
        firwin::<f32>(147 * 96, Band::LowPass(17e3), Window::Kaiser(7.0), 147.0 * RATE / 10.0)?;
    Ok((channel, audio * 147.0))
}

/// A station that plays 1 kHz at 80% beside a stronger one, as a receiver's 8-bit samples.
pub fn scene(samples: usize) -> Result<Vector<u8>> {
    let mut z = Random::new(2006).normal::<Complex<f32>, Ix1>(samples) * 0.01;
    for (carrier, tone, amplitude) in [(STATION, 1e3, 0.3), (STATION - 400e3, 3e3, 0.5)] {
        let swing = Oscillator::new(tone, RATE)?.next_block::<f32>(samples).im()
            * (0.8 * DEVIATION / tone as f32);
        z += Oscillator::new(carrier, RATE)?.next_block::<f32>(samples) * swing.expj() * amplitude;
    }
    Ok((z.as_interleaved() * 127.5 + 127.5).round().cast())
}

fn main() -> Result<()> {
    let (channel_taps, audio_taps) = filters()?;
    let Some([input, offset, output]) = common::arguments("IN.cu8 OFFSET_HZ OUT.wav")? else {
        let audio = fm(&scene(RATE as usize)?, (127.5, 127.5), &channel_taps, &audio_taps)?;
        println!("one second of audio, with a tone at {} Hz", audio.rfft().norm().argmax().get()?);
        return Ok(());
    };
    let (mut reader, station) =
        (Reader::open(input)?, offset.to_string_lossy().parse().unwrap_or(f64::NAN));
    let info = reader.info();
    common::require(
        station.abs() < RATE / 2.0,
        "the offset is in hertz, within 1200000 of the middle",
    )?;
    let suits = info.is_complex()
        && info.channels() == 1
        && info.sample_rate.is_none_or(|rate| rate == RATE);
    common::require(suits, "the recording must be one channel of IQ samples at 2.4 MS/s")?;

    let mut info = Info::new(DType::F32, &[]);
    info.sample_rate = Some(44_100.0);
    let (mut receive, mut writer) =
        (receiver(station, &channel_taps, &audio_taps)?, Writer::create(output, &info)?);
    for block in reader.blocks(BLOCK)? {
        writer.write_array(&receive(&block?.row(0)))?;
    }
    reader.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    writer.finish()
}
