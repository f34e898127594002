//! `info` and `convert`, and what every subcommand does with files and pipes.

use std::io::Write;

use vsip::prelude::*;
use vsip::{Ix2, Result};
use vsip_io::wav;

use crate::containers::{Blue, Mat};
use crate::shell::{Shell, row};

#[test]
fn info_lists_the_device_and_the_libraries() {
    let listing = Shell::new().run("info --device cpu").succeeds();
    assert_eq!(row(&listing, "device"), Device::cpu().to_string());
    assert_eq!(row(&listing, "auto"), Device::auto_reason());
    for component in vsip::interop::survey() {
        assert_eq!(row(&listing, &component.name).starts_with("missing"), component.found.is_err());
    }
}

#[test]
fn info_measures_a_pipe() {
    let listing =
        Shell::new().pipe("info - --raw cs16 --rate 2k --centre 433.92M", &[0; 4000]).succeeds();
    let rows = ["shape", "channels", "duration", "centre"].map(|name| row(&listing, name));
    assert_eq!(rows, ["[1000, 2]", "1, complex", "500 ms", "433.92 MHz"]);
}

#[test]
fn info_describes_a_clip() {
    let (shell, clip) =
        (Shell::new(), b"YUV4MPEG2 W2 H1 F25:1 Cmono\nFRAME Xa-long-tag\nabFRAME\ncd");
    shell.put("clip", clip);
    for listing in [shell.run("info clip").succeeds(), shell.pipe("info -", clip).succeeds()] {
        let rows = ["picture", "frames", "frame rate", "duration"].map(|name| row(&listing, name));
        assert_eq!(rows, ["2 x 1 8-bit mono, full range", "2", "25 Hz", "80 ms"]);
    }
    assert_eq!(
        row(&shell.run("info clip --raw ru8").succeeds(), "samples"),
        clip.len().to_string()
    );
    shell.run("psd clip a.png").fails("it is a y4m clip");
}

#[cfg(unix)]
#[test]
fn two_outputs_cannot_share_standard_output_under_two_names() {
    let shell = Shell::new();
    shell.put("in.y4m", "YUV4MPEG2 W2 H2\nFRAME\nabcdef");
    for line in ["deblock in.y4m - --map /dev/stdout", "skin-tone in.y4m /dev/stdout --histogram -"]
    {
        shell.run(line).fails("is also the output");
    }
}

#[test]
fn convert_keeps_the_samples_through_every_format() {
    let (shell, bytes) = (Shell::new(), Vec::from_iter((0..1_200_000).map(|n| (n % 251) as u8)));
    shell.put("a.cu8", &bytes);
    shell.run("convert a.cu8 a.npy").succeeds();
    let stored = shell.load::<u8, Ix2>("a.npy");
    assert!(stored.dim() == (600_000, 2) && stored.to_vec().unwrap() == bytes);
    assert!(shell.pipe("convert - - --raw cu8", &bytes).succeeds() == shell.get("a.npy"));

    let wav = shell.run("convert a.npy - --to wav --rate 8k").succeeds();
    shell.pipe("convert - b.sigmf-meta --iq", &wav).succeeds();
    assert_eq!(row(&shell.run("info b.sigmf-data").succeeds(), "sample rate"), "8 kHz");
    shell.pipe("convert - c.cu8 --meta b.sigmf-meta", &shell.get("b.sigmf-data")).succeeds();
    assert!(shell.get("c.cu8") == bytes);
}

#[test]
fn convert_takes_rows_that_are_longer_than_a_block() -> Result<()> {
    let shell = Shell::new();
    vsip_io::npy::write(shell.path("a.npy"), &Vector::ramp(0, 1, 600_002).reshape((2, 300_001)))?;
    assert!(shell.run("convert a.npy -").succeeds() == shell.get("a.npy"));
    Ok(())
}

#[test]
fn a_wav_that_is_cut_short_is_a_warning() -> Result<()> {
    let shell = Shell::new();
    wav::write(shell.path("a.wav"), &Vector::from([1_i16, 2, 3, 4]), 8000)?;
    let whole = shell.get("a.wav");
    shell.put(
        "a.npy",
        shell.pipe("convert - -", &whole[..whole.len() - 3]).warns("2 of the 4 frames"),
    );
    assert_eq!(shell.load("a.npy"), Vector::from([1_i16, 2]));
    Ok(())
}

#[test]
fn a_failure_loses_nothing() {
    let shell = Shell::new();
    shell.save("a.npy", &vec![1.0_f32; 700_000]);
    let whole = shell.get("a.npy");
    std::fs::hard_link(shell.path("a.npy"), shell.path("b.npy")).unwrap();
    for command in ["convert", "psd", "spectrogram"] {
        shell.run(&format!("{command} a.npy ./b.npy")).fails("the output is also the input");
        shell.pipe(&format!("{command} - a.npy"), &whole[..whole.len() - 1]).fails("cut short");
    }
    assert!(shell.get("a.npy") == whole && shell.count_files() == 2);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let shell = Shell::new();
    for line in ["info -", "convert - -", "psd - -", "spectrogram - - --to npy"] {
        let mut child = shell.start(&format!("{line} --raw cu8"));
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(&[7; 8192]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]), "{line}");
    }
}

#[test]
fn info_says_where_each_fact_came_from() {
    let shell = Shell::new();
    shell.put("g001_433.92M_250k.cu8", [0; 2]);
    let listing = shell.run("info g001_433.92M_250k.cu8 --rate 1M").succeeds();
    assert_eq!(["sample rate", "centre"].map(|name| row(&listing, name)), ["1 MHz", "433.92 MHz"]);
    let listing = String::from_utf8(listing).unwrap();
    for source in
        ["format: the name's extension", "rate: the options", "centre: the file's name (rtl_433)"]
    {
        assert!(listing.contains(source), "{listing}");
    }
}

#[test]
fn iq_comes_back_from_wav_as_it_went_in() {
    let shell = Shell::new();
    shell.save("a.npy", &[Complex::new(1.0_f32, -2.0), Complex::I]);
    shell.run("convert a.npy a.wav --rate 2M --centre 1090M").succeeds();
    assert_eq!(row(&shell.run("info a.wav").succeeds(), "centre"), "1.09 GHz");
    assert_eq!(shell.run("convert a.wav -").succeeds(), shell.get("a.npy"));
    assert_eq!(row(&shell.run("info a.wav --real").succeeds(), "channels"), "2, real");
}

#[test]
fn a_variable_is_selected_and_files_beside_the_input_are_not_replaced() {
    let (shell, mat) = (Shell::new(), Mat { is_big_endian: false });
    shell.put(
        "a.mat",
        mat.file(&["x", "y"].map(|name| mat.matrix(name, 9, &[1, 2], &[(2, &[1, 2])]))),
    );
    shell.run("info a.mat").fails("(\"x\", \"y\"): select one with --select");
    assert_eq!(row(&shell.run("info a.mat --select y").succeeds(), "selected"), "y");
    shell.put("a.tmp", Blue { is_detached: true, ..Blue::new(b"SB") }.file(&[1]));
    shell.put("a.det", [1]);
    shell.run("convert a.tmp a.det --to npy").fails("also the input");
}

#[test]
fn mistakes_are_named() {
    let shell = Shell::new();
    shell.put("a.bin", [1; 100]);
    shell.put("a.cu8", [1; 100]);
    shell.put("empty.cu8", []);
    let cases = [
        ("info missing.wav", "missing.wav: "),
        ("info a.bin", "give their format with --raw"),
        ("info a.bin --raw cu9", "not a sample format"),
        ("info a.cu8 --rate 0", "above 0"),
        ("info --device abacus", "abacus"),
        ("convert a.cu8 a.txt", "give --to"),
        ("convert a.cu8 a.wav", "give --rate"),
        ("convert a.cu8 nowhere/a.npy", "nowhere/a.npy: "),
        ("psd a.cu8 a.jpg", ".png or .npy"),
        ("psd a.cu8 a.png", "50 sample(s) do not fill a frame of 1024"),
        ("psd empty.cu8 a.png", "no samples"),
        ("psd a.cu8 a.png --channel 1", "no channel 1"),
        ("psd a.cu8 a.png --fft 8 --overlap 8", "less than the frame"),
        ("psd a.cu8 a.png --window kaiser:-1", "beta"),
        ("spectrogram a.cu8 a.npy", "do not fill a frame of 256"),
        ("spectrogram a.cu8 a.png --range -3:-4", "the lower and then the higher"),
        ("spectrogram a.cu8 a.png --size 99999x99999", "4096x4096"),
    ];
    for (line, cause) in cases {
        shell.run(line).fails(cause);
    }
    assert_eq!(shell.count_files(), 3);
}
