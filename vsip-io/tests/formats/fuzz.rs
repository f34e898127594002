//! Mutates sound files. None may cause a panic, or take memory out of proportion to its size.
//!
//! `VSIP_FUZZ_ROUNDS` and `VSIP_FUZZ_SEED` make a longer or another run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::catch_unwind;

use fastrand::Rng;
use vsip::prelude::*;
use vsip_io::sigmf::{Metadata, json};
use vsip_io::{Format, Output, Reader, Writer};

use crate::containers::{self, Blue, Mat, gzip, tar, zip};
use crate::fixtures::{Folder, LITTLE, Riff, drain, npy, options, rf64};

thread_local! {
    static LARGEST_REQUEST: Cell<usize> = const { Cell::new(0) };
}

struct Watching;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_REQUEST.set(LARGEST_REQUEST.get().max(layout.size()));
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

const SAMPLES: &[u8; 48] = b"\x01\x02\x03\0\xFF\xFE\xFD\0 some samples, which no parser looks at.";

fn seeds() -> Vec<Vec<u8>> {
    let big = Riff { is_big_endian: true };
    let chunks = [("LIST", &b"odd"[..]), ("fmt ", &big.extensible(1, 2, 3, 20)), ("data", SAMPLES)];
    let metadata = json!({
        "global": {
            "core:datatype": "ci16_be", "core:num_channels": 2, "core:sample_rate": 1e3,
            "core:offset": 1, "core:trailing_bytes": 3,
        },
        "captures": [
            {"core:sample_start": 1, "core:header_bytes": 2, "core:frequency": 5},
            {"core:sample_start": 3, "core:header_bytes": 3},
        ],
    });
    let (array, rate) = (npy("'<i2'", true, "(6, 4)", SAMPLES), npy("'|u1'", false, "()", &[9]));
    let text = metadata.to_string();
    let recording = [("a/a.sigmf-data", &SAMPLES[..]), ("a/a.sigmf-meta", text.as_bytes())];
    let mat = Mat { is_big_endian: false };
    let iq = mat.matrix("iq", 6, &[4, 3], &[(3, &SAMPLES[..24]), (2, &SAMPLES[..12])]);
    let structure = mat.structure("s", &[("iq", iq.clone()), ("fs", mat.scalar("", 8.0))]);
    let chunks_of_iq =
        [("fmt ", &LITTLE.format(7, 2, 1, 8)[..]), ("auxi", &[1; 40]), ("data", SAMPLES)];
    vec![
        LITTLE.of_chunks(&chunks_of_iq.map(|(name, body)| LITTLE.chunk(name, body))),
        containers::wave64(&LITTLE.extensible(1, 2, 4, 24), SAMPLES),
        containers::flac(24, 2, &[&[1, -2, 3, 4], &[5, 6]]),
        containers::au(4, 2, SAMPLES),
        containers::sdriq(24, &[1, 2, 3, 0].repeat(12)),
        Blue { keywords: &[("RF_FREQ", 1e6)], ..Blue::new(b"CI") }.file(SAMPLES),
        zip(&[("x.npy", &array), ("fs.npy", &rate)], false),
        zip(&[("x.npy", &array)], true),
        zip(&recording, true),
        tar(&recording),
        gzip(&tar(&recording)),
        mat.file(&[structure]),
        mat.file(&[mat.compressed(&iq), mat.scalar("fc", 1e3)]),
        LITTLE.file(&LITTLE.format(1, 2, 2, 16), SAMPLES),
        LITTLE.file(&LITTLE.extensible(1, 1, 4, 24), SAMPLES),
        big.of_chunks(&chunks.map(|(name, body)| big.chunk(name, body))),
        rf64(&LITTLE.format(3, 1, 8, 64), SAMPLES, 48),
        npy("'>i2'", true, "(2, 3, 4)", SAMPLES),
        npy("'<c8'", false, "(6,)", SAMPLES),
        text.clone().into_bytes(),
    ]
}

fn mutate(file: &mut Vec<u8>, random: &mut Rng) {
    let words =
        ["0", "1", "0,", "65535", "4294967296", "18446744073709551615", "1e19", "-", "(", "L"];
    let at = random.usize(..=file.len());
    let end = file.len().min(at + (1 << random.usize(..4)));
    let digits = (0..file.len()).filter(|&at| file[at].is_ascii_digit()).collect::<Vec<_>>();
    match random.u8(..8) {
        0 => file[at..end].fill(random.choice([0, 0x7F, 0xFF]).unwrap()),
        1 => file[at..end].fill_with(|| random.u8(..)),
        2 => file[at..end].iter_mut().take(1).for_each(|byte| *byte = random.u8(..33)),
        3 => file[at..end].iter_mut().take(1).for_each(|byte| *byte ^= 1 << random.u8(..8)),
        4 => drop(file.drain(at..end)),
        5 => file.truncate(at.max(random.usize(..=file.len()))),
        _ => {
            let at = random.choice(digits).unwrap_or(at);
            file.splice(at..file.len().min(at + 1), random.choice(words).unwrap().bytes());
        }
    }
}

/// Reads from a file and from a pipe, whole and in blocks, and writes again. Says whether it could.
fn exercise(file: &[u8], folder: &Folder) -> bool {
    let options = options(|it| it.sigmf = Metadata::parse(file).ok());
    let data = if options.sigmf.is_some() { SAMPLES } else { file };
    let (from_file, from_pipe) = (
        Reader::open_with(folder.put("file", data), &options).and_then(drain),
        Reader::new_with(data, &options).and_then(drain),
    );
    let whole =
        Reader::new_with(data, &options).and_then(|mut it| it.read_scaled::<Complex<f32>>());
    std::fs::remove_file(folder.path("file")).unwrap();
    let Ok(found) = from_pipe else { return false };
    assert_eq!(Some(found.bytes.len()), found.info.frames.map(|it| it * found.info.frame_bytes()));
    assert!(
        whole.is_err()
            || whole.unwrap().shape() == [found.info.channels(), found.info.frames.unwrap()]
    );
    assert_eq!(from_file.unwrap().bytes, found.bytes);
    for format in [Format::Npy, Format::Wav] {
        let mut copy = Vec::new();
        let written = Writer::new(Output::pipe(&mut copy), format, &found.info)
            .and_then(|mut writer| writer.write_bytes(&found.bytes).and_then(|()| writer.finish()));
        assert!(written.is_err() || copy.ends_with(&found.bytes));
    }
    true
}

#[test]
fn mutated_files_cause_no_panic_and_take_little_memory() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (rounds, seeds) = (setting("VSIP_FUZZ_ROUNDS", 5000), seeds());
    let (mut random, mut readable) = (Rng::with_seed(setting("VSIP_FUZZ_SEED", 1)), 0);
    let folder = Folder::new();
    assert!(seeds.iter().all(|seed| exercise(seed, &folder)));
    for _ in 0..rounds {
        let mut file = random.choice(&seeds).unwrap().clone();
        (0..random.u8(1..4)).for_each(|_| mutate(&mut file, &mut random));
        LARGEST_REQUEST.set(0);
        let outcome = catch_unwind(|| exercise(&file, &folder));
        assert!(outcome.is_ok() && LARGEST_REQUEST.get() < 1 << 20, "on {}", file.escape_ascii());
        readable += u64::from(outcome.unwrap());
    }
    println!("{readable} of {rounds} mutants could be read");
    assert!(readable > rounds / 10);
}
