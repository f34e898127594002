//! Decodes AX.25 frames at 9600 baud, with G3RUH's scrambler, from the audio of an FM receiver.
//!
//! `cargo run --release --example ax25 [RECORDING]`. Without a file it decodes frames of its own.

mod common;

use vsip::prelude::*;
use vsip::signal::{Band, Random, SymbolTiming, Window, firwin};
use vsip::{Ix1, Result, Step};

const BAUD: f64 = 9600.0;
/// The CRC's polynomial, reversed, and what a frame that is whole leaves in its register.
const POLYNOMIAL: u32 = 0x8408;
const RESIDUE: u32 = 0xf0b8;
/// What the deframer emits at a flag, in place of a byte.
const GOOD_END: u32 = 0x100;
const BAD_END: u32 = 0x200;
/// Two addresses, a control byte and the CRC.
const SHORTEST: usize = 17;

/// The bits on the line, after the descrambler and NRZI.
fn bits(audio: &Vector<f32>, rate: f64) -> Result<Vector<bool>> {
    let taps = firwin::<f32>(
        8 * (rate / BAUD) as usize + 1,
        Band::LowPass(0.65 * BAUD),
        Window::Hamming,
        rate,
    )?;
    // A receiver that is off tune adds a level.
    let zero = Scalar::new(0.0_f32);
    let forgetting = (BAUD / rate / 200.0) as f32;
    let mut centred = Recurrence::new(zero.clone(), zero, |level, x| {
        (&level + (&x - &level) * forgetting, x - level)
    })?;
    let (symbols, count) =
        SymbolTiming::new(rate / BAUD, 0.01)?.apply(&centred.apply(Fir::new(&taps)?.apply(audio)));
    let heard = symbols.slice(s![..count.get()? as usize]).gt(0.0);
    let delayed = |bits: &Vector<bool>, by: usize| {
        bits.pad(Axis(0), (by, 0), Pad::Constant(false)).slice(s![..bits.len()])
    };
    let levels = &heard ^ delayed(&heard, 12) ^ delayed(&heard, 17);
    Ok(levels.eq(delayed(&levels, 1)))
}

/// Drops the stuffed zeros, and gives each byte, and at each flag whether the CRC held.
fn deframed(bits: &Vector<bool>) -> Result<Vec<u32>> {
    let start = [0_u32; 4].map(Scalar::new);
    let mut deframer =
        Recurrence::new(start, Scalar::new(false), |[line, byte, count, crc], bit| {
            let line = line >> 1_u32 | bit.cast::<u32>() << 7_u32;
            let (is_flag, is_stuffed) = (line.eq(0x7e), (&line & 0xfc_u32).eq(0x7c));
            let byte = is_stuffed.select(&byte, &byte >> 1_u32 | &line & 0x80_u32);
            let count = count + (!&is_stuffed).cast::<u32>();
            let is_full = count.eq(8) & !&is_flag;
            let shifted =
                (0..8).fold(&crc ^ &byte, |crc, _| (&crc >> 1_u32) ^ ((crc & 1_u32) * POLYNOMIAL));
            // The first seven bits of a flag have been taken for data.
            let is_good = count.eq(7) & crc.eq(RESIDUE);
            let word = is_flag.select(is_good.select(GOOD_END, BAD_END), &byte);
            let emits = &is_flag | &is_full;
            let crc = is_flag.select(0xffff_u32, is_full.select(shifted, crc));
            Step::new([line, byte, emits.select(0_u32, count), crc], word).emit_if(emits)
        })?;
    let (words, count) = deframer.apply(bits);
    words.slice(s![..count.get()? as usize]).to_vec()
}

/// The frames whose CRC holds, without it.
pub fn frames(audio: &Vector<f32>, rate: f64) -> Result<Vec<Vec<u8>>> {
    let words = deframed(&bits(audio, rate)?)?;
    let frame = |words: &[u32]| match words {
        [bytes @ .., _, _, GOOD_END] if words.len() > SHORTEST => {
            Some(bytes.iter().map(|&byte| byte as u8).collect())
        }
        _ => None,
    };
    Ok(words.split_inclusive(|&word| word >= GOOD_END).filter_map(frame).collect())
}

/// Some frames, and their audio at 48 kHz, with noise and an offset.
fn scene() -> (Vec<Vec<u8>>, Vector<f32>) {
    let header = b"CQ    0N0CALL0".map(|letter| letter << 1);
    let frame =
        |number: u8| [&header[..], &[0x03, 0xf0], &[0xff, 0x7e, number].repeat(20)].concat();
    let (sent, mut bits): (Vec<_>, _) = ((0..3).map(frame).collect(), Vec::new());
    let bits_of = |byte: u8| (0..8).map(move |k| byte >> k & 1 == 1);
    for frame in sent.iter().chain([&Vec::new()]) {
        bits.extend([0x7e; 60].into_iter().flat_map(bits_of));
        let data = || frame.iter().copied().flat_map(bits_of);
        let crc = !data()
            .fold(0xffff, |crc, bit| (crc >> 1) ^ (((crc & 1) ^ u32::from(bit)) * POLYNOMIAL));
        let mut ones = 0;
        for bit in data().chain((0..16).map(|k| crc >> k & 1 == 1)) {
            ones = if bit { ones % 5 + 1 } else { 0 };
            bits.extend([bit].into_iter().chain((ones == 5).then_some(false)));
        }
    }
    let (mut level, mut register) = (0, 0_u32);
    let audio = bits.into_iter().flat_map(|bit| {
        level ^= u32::from(!bit);
        register = register << 1 | (level ^ register >> 11 ^ register >> 16) & 1;
        [(register & 1) as f32 - 0.4; 5]
    });
    let audio: Vector<f32> = audio.collect();
    (sent, Random::new(1).normal::<f32, Ix1>(audio.len()) * 0.15 + audio)
}

fn recorded(path: impl AsRef<std::path::Path>) -> Result<Vec<Vec<u8>>> {
    let mut reader = vsip_io::Reader::open(path)?;
    let rate = reader.info().sample_rate.unwrap_or(0.0);
    common::require(rate >= 2.0 * BAUD, "the recording needs a sample rate of 19,200 or more")?;
    frames(&reader.read_scaled()?.try_row(0)?, rate)
}

fn own_frames() -> Result<Vec<Vec<u8>>> {
    let (sent, audio) = scene();
    let found = frames(&audio, 48e3)?;
    common::require(found == sent, "the frames are not those that were sent").map(|()| found)
}

fn main() -> Result<()> {
    let frames =
        common::arguments("one recording")?.map_or_else(own_frames, |[path]| recorded(path))?;
    for frame in &frames {
        let [to, from] = [0, 7]
            .map(|start| frame[start..start + 6].iter().map(|byte| byte >> 1).collect::<Vec<_>>());
        println!(
            "{} to {}: {} bytes",
            from.trim_ascii().escape_ascii(),
            to.trim_ascii().escape_ascii(),
            frame.len()
        );
    }
    common::require(!frames.is_empty(), "no frame has a valid CRC")
}

#[test]
fn the_scene_passes_its_check() -> Result<()> {
    own_frames().map(drop)
}

#[test]
#[ignore = "needs the reference recordings"]
fn a_recording_of_a_satellite_has_three_frames_or_more() -> Result<()> {
    let shared = std::env::var_os("VSIP_SHARED")
        .map_or_else(|| "../shared".into(), std::path::PathBuf::from);
    let frames = recorded(shared.join("files/wav/satellite/tigrisat.wav"))?;
    assert!(frames.len() >= 3, "{frames:?}");
    Ok(())
}
