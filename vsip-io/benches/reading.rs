//! How fast files in the page cache are read and decoded, in MB of the file a second.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::Instant;

use vsip::Result;
use vsip::prelude::*;
use vsip_io::{Info, Reader, SampleType, Writer};

const BYTES: usize = 192 << 20;

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    // With two bits clear, no float is NaN or infinite.
    let samples: Vec<u8> = (0..BYTES).map(|_| fastrand::u8(..) & 0x3F | 0x20).collect();
    println!("on {}", Device::try_default()?);
    println!(
        "{:24}{:>12}{:>12}{:>12}{:>14}",
        "MB/s", "File::read", "blocks", "whole", "mean power"
    );
    for name in ["a.cu8", "a.cs16", "a.cf32", "a.cf32_be", "16-bit.wav", "24-bit.wav", "f32.npy"] {
        let path = folder.path().join(name);
        make(&path, name, &samples)?;
        let mut block = vec![0; 3 << 17];
        let plain = speed(|| {
            let mut file = fs::File::open(&path)?;
            while file.read(&mut block)? > 0 {}
            Ok(())
        })?;
        let blocks = speed(|| {
            let mut reader = Reader::open(&path)?;
            while reader.read_bytes(&mut block)? > 0 {}
            Ok(())
        })?;
        let whole = speed(|| Reader::open(&path)?.read_scaled::<Complex<f32>>().map(drop))?;
        let power = speed(|| mean_power(&path).map(drop))?;
        println!("{name:24}{plain:12.0}{blocks:12.0}{whole:12.0}{power:14.0}");
        fs::remove_file(path)?;
    }
    Ok(())
}

fn make(path: &Path, name: &str, samples: &[u8]) -> Result<()> {
    if name.starts_with("a.") {
        return Ok(fs::write(path, samples)?);
    }
    let sample_type = if name == "f32.npy" { SampleType::F32 } else { SampleType::I16 };
    let mut info = Info::new(sample_type, &[]);
    info.sample_rate = Some(48e3);
    let mut writer = Writer::create(path, &info)?;
    writer.write_bytes(samples)?;
    writer.finish()?;
    if name == "24-bit.wav" {
        // No writer packs 24 bits, so this changes the frame's size and the bits in the header.
        let mut file = fs::read(path)?;
        file[68..72].copy_from_slice(&[3, 0, 24, 0]);
        fs::write(path, file)?;
    }
    Ok(())
}

fn mean_power(path: &Path) -> Result<f32> {
    let (mut reader, mut total) = (Reader::open(path)?, Scalar::new(0.0));
    for block in reader.blocks::<Complex<f32>>(1 << 18)? {
        total = (total + block?.norm_sqr().sum()).evaluated()?;
    }
    Ok(total.get()? / reader.position() as f32)
}

/// The best of five runs.
fn speed(mut run: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..5).try_fold(0.0_f64, |best, _| {
        let start = Instant::now();
        run()?;
        Ok(best.max(BYTES as f64 / 1e6 / start.elapsed().as_secs_f64()))
    })
}
