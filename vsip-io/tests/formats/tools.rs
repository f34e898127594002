//! Files that other programs write now.

use std::process::Command;

use vsip::Result;
use vsip::prelude::*;
use vsip_io::{Reader, wav};

use crate::fixtures::{Folder, contents};

#[track_caller]
fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().expect("the program is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
#[ignore = "needs ffmpeg"]
fn what_ffmpeg_writes_has_the_samples_that_it_reads_back() -> Result<()> {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    let noise = Vec::from_iter((0..20_000).map(|_| random.f32() / 50.0));
    let sweep = (Vector::ramp(0.0_f32, 0.003, 20_000).square().sin() * 0.9 + Vector::from(noise))
        .reshape((10_000, 2));
    wav::write(folder.path("in.wav"), &sweep, 96_000)?;
    let ffmpeg = |line: String| {
        output(Command::new("ffmpeg").args(line.split(' ')).current_dir(folder.path("")))
    };
    for encoding in [
        "-sample_fmt s16 -f flac",
        "-sample_fmt s32 -compression_level 12 -f flac",
        "-c pcm_mulaw -f wav",
        "-c pcm_alaw -f wav",
        "-c pcm_mulaw -f au",
        "-c pcm_s8 -f au",
        "-c pcm_s24be -f au",
        "-c pcm_f32be -f au",
        "-c pcm_s24le -f w64",
        "-c pcm_f32le -f w64",
    ] {
        ffmpeg(format!("-y -i in.wav {encoding} out"));
        let decoded = ffmpeg("-i out -f f32le -".into());
        let expected =
            Vec::from_iter(decoded.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
        // In a pipe it cannot fill in the lengths.
        for file in [std::fs::read(folder.path("out"))?, ffmpeg(format!("-i in.wav {encoding} -"))]
        {
            assert_eq!(contents(&file)?.warnings, [], "{encoding}");
            assert!(
                Reader::new(&file[..])?.read_scaled::<f32>()?.t().to_vec()? == expected,
                "{encoding}"
            );
        }
    }
    Ok(())
}

#[test]
#[ignore = "needs Python and NumPy"]
fn the_archives_that_python_writes_are_read() -> Result<()> {
    const SCRIPT: &str = r#"
import json, tarfile
import numpy as np
iq = (np.arange(50_000) * (1 - 2j)).astype("c8")
np.savez("plain.npz", iq=iq, fs=2e6, note="a ramp")
np.savez_compressed("packed.npz", iq, sample_rate=2_000_000)
stem = "a" * 120
iq.tofile(stem + ".sigmf-data")
with open(stem + ".sigmf-meta", "w") as file:
    json.dump({"global": {"core:datatype": "cf32_le", "core:sample_rate": 2e6, "lab:snr": np.nan}}, file)
for codec in ("", "gz", "xz"):
    with tarfile.open("a.sigmf" + codec, "w:" + codec) as archive:
        archive.add(stem + ".sigmf-data")
        archive.add(stem + ".sigmf-meta")
"#;
    let (folder, python) = (Folder::new(), std::env::var_os("PYTHON").unwrap_or("python3".into()));
    output(Command::new(python).args(["-c", SCRIPT]).current_dir(folder.path("")));
    let expected = Vec::from_iter((0..50_000).map(|n| Complex::new(n as f32, -2.0 * n as f32)));
    for name in ["plain.npz", "packed.npz", "a.sigmf", "a.sigmfgz", "a.sigmfxz"] {
        let mut reader = Reader::open(folder.path(name))?;
        assert_eq!(reader.info().sample_rate, Some(2e6), "{name}");
        assert!(reader.read_scaled::<Complex<f32>>()?.to_vec()? == expected, "{name}");
    }
    Ok(())
}
