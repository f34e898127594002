//! Reading files that are in the page cache. The limit is a plain read of their bytes.

use std::fs;
use std::io::Read;
use std::path::Path;

use vsip::DType;
use vsip::Result;
use vsip::prelude::*;
use vsip_io::{Format, Info, Reader, Writer};

use crate::bench::{Bench, Cost};
use crate::limits::{Work, lasting};
use crate::stopwatch::seconds_per_call;

#[allow(dead_code, reason = "the tests of vsip-io use the rest")]
#[path = "../../../vsip-io/tests/formats/containers.rs"]
mod containers;

pub fn run(bench: &Bench) -> Result<()> {
    if !bench.is_cpu() {
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    // With two bits clear, no float is NaN or infinite.
    let samples: Vec<u8> =
        (0..bench.scale * (48 << 20)).map(|_| fastrand::u8(..) & 0x3F | 0x20).collect();
    let (raw, wav) = (["a.cu8", "a.cf32", "a.cf32_be"], ["16-bit.wav", "24-bit.wav", "mu-law.wav"]);
    for name in [raw, wav, ["f32.npy", "deflated.npz", "complex.mat"]].concat() {
        let (path, kind) = (folder.path().join(name), name.trim_start_matches("a."));
        make(&path, name, &samples)?;
        let (work, mut block) = (reading(&path)?, vec![0; 3 << 17]);
        let time = |case: &str, read: &mut dyn FnMut() -> Result<()>| {
            if bench.wants(case) {
                let cost = Cost::of(read)?;
                let note = format!("{:.1} GB/s", samples.len() as f64 / cost.seconds / 1e9);
                bench.record(case, work, cost, &note);
            }
            Result::<()>::Ok(())
        };
        time(&format!("48 MiB of {kind}, in blocks"), &mut || {
            let mut reader = Reader::open(&path)?;
            while reader.read_bytes(&mut block)? > 0 {}
            Ok(())
        })?;
        if kind == "cf32" {
            time("48 MiB of cf32, whole", &mut || {
                Reader::open(&path)?.read_scaled::<Complex<f32>>()?.eval()
            })?;
        }
        fs::remove_file(path)?;
    }
    Ok(())
}

/// A plain read of a file.
pub fn reading(path: &Path) -> Result<Work> {
    let mut block = vec![0; 3 << 17];
    let mut read = || {
        let mut file = fs::File::open(path)?;
        while file.read(&mut block)? > 0 {}
        Result::<()>::Ok(())
    };
    read()?;
    Ok(lasting(seconds_per_call(|| read().expect("it has been read before"))))
}

fn make(path: &Path, name: &str, samples: &[u8]) -> Result<()> {
    if name.starts_with("a.") {
        return Ok(fs::write(path, samples)?);
    }
    if name == "complex.mat" {
        let (mat, (real, imaginary)) =
            (containers::Mat { is_big_endian: false }, samples.split_at(samples.len() / 2));
        let singles =
            mat.matrix("iq", 7, &[1, real.len() as u32 / 4], &[(7, real), (7, imaginary)]);
        return Ok(fs::write(path, mat.file(&[singles]))?);
    }
    let (format, sample_type) =
        if name.ends_with(".wav") { (Format::Wav, DType::I16) } else { (Format::Npy, DType::F32) };
    let mut info = Info::new(sample_type, &[]);
    info.sample_rate = Some(48e3);
    let mut writer = Writer::create_as(path, format, &info)?;
    writer.write_bytes(samples)?;
    writer.finish()?;
    let mut file = fs::read(path)?;
    // No writer makes these, so the header gets another encoding, frame size and number of bits.
    match name {
        "24-bit.wav" => file[68..72].copy_from_slice(&[3, 0, 24, 0]),
        "mu-law.wav" => (file[56], file[68], file[70]) = (7, 1, 8),
        "deflated.npz" => file = containers::zip(&[("x.npy", &file)], true),
        _ => return Ok(()),
    }
    Ok(fs::write(path, file)?)
}
