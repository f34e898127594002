//! Each reader's limits, under a cap on memory. Only Linux enforces `ulimit -v`.

use std::fs::File;
use std::io::{Read, Write, repeat};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use vsip::ndarray::Array3;
use vsip_denoise::Image;

use crate::containers::{Blue, Mat, flac, gzip, tar_header, zip_of_packed};
use crate::denoise::seeded;
use crate::shell::{Shell, row};

/// Room for the program itself, and about as much again.
const CAP_MIB: usize = 256;
const MIB: usize = 1 << 20;

/// A capped shell with an old output, which no failure may touch or leave a draft beside.
struct Trial {
    shell: Shell,
    output: &'static str,
}

impl Trial {
    fn new(output: &'static str) -> Self {
        let shell = Shell::capped(CAP_MIB);
        shell.put(output, "old");
        Self { shell, output }
    }

    /// A file that goes on in zeros, which take no room on the disk.
    fn put_padded(&self, name: &str, start: impl AsRef<[u8]>, zeros: usize) {
        self.shell.put(name, &start);
        let file = File::options().write(true).open(self.shell.path(name)).unwrap();
        file.set_len((start.as_ref().len() + zeros) as u64).unwrap();
    }

    #[track_caller]
    fn refuses_pipe(&self, line: &str, input: impl Read + Send, cause: &str) {
        let files = self.shell.count_files();
        self.shell.feed(&line.replace("OUT", self.output), input).fails(cause);
        assert_eq!((self.shell.get(self.output), self.shell.count_files()), (b"old".into(), files));
    }

    /// `line` reads the file `name`, which has these bytes and then `zeros`.
    #[track_caller]
    fn refuses(&self, line: &str, (name, start, zeros): (&str, &[u8], usize), cause: &str) {
        self.put_padded(name, start, zeros);
        self.refuses_pipe(line, &[][..], cause);
    }
}

#[test]
fn memory_that_runs_out_after_reading_is_an_error_too() {
    let run = |mib: usize, line: &str| {
        let shell = Shell::capped(mib);
        (shell.pipe(line, &[0; 4096]), shell.count_files())
    };
    let fits = |&mib: &usize| run(mib, "psd - a.npy --raw cu8").0.code == Some(0);
    let least = (16..CAP_MIB).step_by(16).find(fits).expect("a small job fits the usual cap");
    // The picture takes 48 MiB, by an allocation that has no error to return.
    let (outcome, files) = run(least + 16, "psd - a.png --raw cu8 --size 4096x4096");
    assert!(outcome.stderr.ends_with("error: out of memory\n"), "{}", outcome.stderr);
    assert_eq!((outcome.code, files), (Some(1), 0));
}

fn npy(order: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '<f4', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\0"[..], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat()
}

#[test]
fn npy_files() {
    let trial = Trial::new("out.npy");
    for (start, zeros, cause) in [
        (b"\x93NUMPY\x02\0\xff\xff\xff\xff".to_vec(), 0, "the limit is 10000"),
        (b"\x93NUMPY\x01\0\x11\x27".to_vec(), 10_001, "claims 10001 bytes"),
        (npy("False", &"1,".repeat(65)), 4, "at most 64 axes"),
        (npy("False", "4294967296, 4294967296"), 0, "more than 2^58 bytes"),
        (npy("False", "1099511627776,"), 9, "cut short"),
        (npy("True", "1048576, 1048576"), 9, "cut short"),
    ] {
        trial.refuses("convert a.npy OUT", ("a.npy", &start, zeros), cause);
        trial.refuses_pipe("convert - OUT", &trial.shell.get("a.npy")[..], cause);
    }
    // It fits once, but not twice.
    let columns = ("a.npy", &npy("True", "4096, 8192")[..], 128 * MIB);
    trial.refuses("convert a.npy OUT", columns, "out of memory for an array in Fortran order");
    trial.refuses("psd a.npy OUT", ("a.npy", &npy("False", "1, 65536"), 4 << 16), "too many");
    trial.refuses_pipe("convert - OUT", &npy("False", "9,")[..], "standard input: it is cut short");
}

/// Of 16 bits, whose data chunk claims `len` bytes.
fn wav(channels: u16, len: u32) -> Vec<u8> {
    let format = [1, channels, 8000, 0, 0, 0, 2 * channels, 16].map(u16::to_le_bytes).concat();
    let (whole, data) = ((len + 36).to_le_bytes(), len.to_le_bytes());
    [b"RIFF", &whole[..], b"WAVEfmt \x10\0\0\0", &format, b"data", &data].concat()
}

#[test]
fn wav_and_raw_files() {
    let (trial, claim) = (Trial::new("out.npy"), [wav(1, 4_000_000_000), vec![0; 4096]].concat());
    for chunk in ["fmt ", "ds64", "LIST"] {
        let start = [b"RIFF\0\0\0\0WAVE", chunk.as_bytes(), &[0xfe, 0xff, 0xff, 0xff]].concat();
        trial.refuses("convert a.wav OUT", ("a.wav", &start, 99), "ends within its WAV header");
    }
    let widest = [wav(32_767, 4_000_000_000), vec![0; 1 << 17]].concat();
    for (line, input) in
        [("psd - a.npy", &claim), ("convert - a.npy", &claim), ("psd - a.npy --fft 2", &widest)]
    {
        trial.shell.pipe(line, input).warns("cut short");
    }
    // More than the cap streams through.
    trial.put_padded("a.cu8", [], 2 * CAP_MIB * MIB);
    trial.shell.run("convert a.cu8 /dev/null --to wav --rate 8k").succeeds();
    let listing =
        trial.shell.feed("info - --raw cu8", File::open(trial.shell.path("a.cu8")).unwrap());
    assert_eq!(row(&listing.succeeds(), "samples"), (CAP_MIB * MIB).to_string());
}

#[test]
fn sigmf_metadata() {
    let trial = Trial::new("out.npy");
    let meta = |more: &str| format!(r#"{{"global": {{"core:datatype": "cu8", {more}}}}}"#);
    let zeros = |count: usize| meta(&format!(r#""list": [{}0]"#, "0,".repeat(count)));
    for (text, zeros, cause) in [
        (String::new(), 64 * MIB + 1, "limited to 64 MiB"),
        (zeros(1 << 22), 0, "limited to 4194304 names and values"),
        (zeros(3 << 20), 0, "out of memory for the SigMF metadata"),
        (meta(&format!(r#""deep": {}"#, "[".repeat(9999))), 0, "recursion limit"),
        (meta(r#""core:num_channels": 65536"#), 0, "from 1 to 65535"),
        (meta(r#""core:trailing_bytes": 16777217"#), 0, "limited to 16 MiB"),
        (meta("")[..20].to_owned(), 0, "EOF"),
    ] {
        trial.refuses("convert - OUT --meta a.json", ("a.json", text.as_bytes(), zeros), cause);
    }
    trial.refuses_pipe("convert - OUT --meta /dev/zero", &[][..], "limited to 64 MiB");
}

/// Deflates `start` and so many MiB of zeros, by repeating the blocks of one.
fn deflated(start: &[u8], mib: usize) -> Vec<u8> {
    let blocks = |bytes: &[u8]| {
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(bytes).and_then(|()| encoder.flush()).unwrap();
        encoder.get_ref().clone()
    };
    // The last block is empty.
    [blocks(start), blocks(&vec![0; MIB]).repeat(mib), vec![3, 0]].concat()
}

#[test]
fn archives_and_their_bombs() {
    let (trial, line) = (Trial::new("out.npy"), "convert a OUT");
    let zip = |name, start: &[u8], mib: usize, claimed_mib: usize| {
        zip_of_packed(
            &[(name, deflated(start, mib), (start.len() + claimed_mib * MIB) as u32, 0)],
            true,
        )
    };
    let tar_gz = |start: &[u8]| [&gzip(&[])[..10], &deflated(start, 1024)].concat();
    // The dictionary of 4 GiB that its block asks for, and the checksums of its two headers.
    let xz = b"\xFD7zXZ\0\0\x01\x69\x22\xDE\x36\x02\0\x21\x01\x28\0\0\0\xE6\xA0\x11\xB3";
    for (file, cause) in [
        (zip("a.npy", &npy("False", "268435456,"), 0, 1024), "cannot hold the"),
        (zip("a.npy", &npy("True", "32768, 24576"), 3072, 3072), "limited to 2 GiB"),
        (zip("a.npy", &npy("True", "16384, 16384"), 1024, 1024), "out of memory for an array"),
        (zip("a.npy", &npy("False", "262144,"), 1024, 1), "checksum"),
        (zip("a.sigmf-meta", b"", 1024, 1024), "limited to 64 MiB"),
        (tar_gz(&tar_header("long name", b'x', 1024 * MIB)), "limited to 256 KiB"),
        (tar_header("a", b'0', 0).repeat(65_537), "more than 65536 files"),
        (xz.to_vec(), "cannot be decompressed"),
    ] {
        trial.refuses(line, ("a", &file, 0), cause);
    }
    // What is larger than the cap takes none of it.
    trial.shell.put("a", zip("a.npy", &npy("False", "268435456,"), 1024, 1024));
    assert_eq!(row(&trial.shell.run("info a").succeeds(), "samples"), "268435456");
}

#[test]
fn mat_files() {
    let (trial, mat) = (Trial::new("out.npy"), Mat { is_big_endian: false });
    // Doubles that are stored as bytes.
    let bomb = |shape: [u32; 2], mib: usize| {
        let (start, len) = (mat.start("x", 6, &shape), shape[0] * shape[1]);
        let start = [mat.words(&[14, start.len() as u32 + 8 + len]), start, mat.words(&[2, len])];
        let packed = [&[0x78, 1], &deflated(&start.concat(), mib)[..]].concat();
        mat.file(&[mat.words(&[15, packed.len() as u32]), packed])
    };
    for (file, cause) in [
        (bomb([1, 1 << 30], 0), "cannot hold the"),
        (bomb([1 << 15, 1 << 14], 512), "limited to 2 GiB"),
        (bomb([1 << 13, 1 << 13], 64), "out of memory for an array"),
        (mat.file(&[mat.element(14, &[]).repeat(65_537)]), "more than 65536 files or variables"),
        (mat.file(&[mat.matrix("x", 6, &[1; 65], &[])]), "dimensions must take 4 to 256 bytes"),
    ] {
        trial.refuses("convert a OUT", ("a", &file, 0), cause);
    }
    trial.shell.put("a", bomb([1, 1 << 30], 1024));
    assert_eq!(row(&trial.shell.run("info a").succeeds(), "samples"), (1 << 30).to_string());
}

#[test]
fn flac_blue_and_text_beside_a_recording() {
    let (trial, mut blue, mut claim) =
        (Trial::new("out.npy"), Blue::new(b"CF").file(&[]), flac(16, 1, &[&[1, 2]]));
    blue[28..32].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    trial.refuses("convert a OUT", ("a", &blue, 1024 * MIB), "the limit is 16 MiB");
    trial.shell.put("a.C16", [0; 4]);
    let notes = std::fs::File::create(trial.shell.path("a.TXT")).unwrap();
    notes.set_len(1 << 30).unwrap();
    trial.shell.run("info a.C16").succeeds();
    claim[22..26].fill(0xFF);
    trial.shell.pipe("psd - a.npy --fft 2", &claim).warns("2 of the 4294967295 frames");
    // Silence in a pipe is held until a sample shows which end of 32 bits is filled.
    let mut silent = wav(2, 0);
    silent[22..36].copy_from_slice(&[1, 8000, 0, 0, 0, 4, 24].map(u16::to_le_bytes).concat());
    let silence = silent.chain(repeat(0).take(CAP_MIB as u64 * MIB as u64));
    assert_eq!(
        row(&trial.shell.feed("info -", silence).warns("low 24"), "samples"),
        (CAP_MIB * MIB / 4).to_string()
    );
}

#[test]
fn y4m_clips() {
    let trial = Trial::new("out");
    let largest = b"YUV4MPEG2 W16384 H16384 C444p16\nFRAME\n";
    for command in ["contrast", "deblock", "stabilize", "skin-tone", "enhance"] {
        let cause = "standard input: it has no whole frame";
        trial.refuses_pipe(&format!("{command} - OUT"), largest.chain(&[0; 99][..]), cause);
    }
    let listing = trial.shell.pipe("info -", largest).warns("cut short in frame 0");
    assert_eq!(row(&listing, "frames"), "0");
    for line in ["enhance a.y4m OUT", "motion a.y4m OUT"] {
        trial.refuses(line, ("a.y4m", largest, 1536 * MIB), "a.y4m: out of host memory");
    }
    for (start, cause) in [
        (&largest[..], "standard input: out of memory"),
        (b"YUV4MPEG2 W16385 H1\n", "not 16385 x 1"),
        (b"YUV4MPEG2 W2 H2 X", "standard input: a header is longer than 64 KiB"),
        (b"YUV4MPEG2 W2 H2\nFRAME X", "standard input: a header is longer than 64 KiB"),
        (b"YUV4MPEG2 W2 H2\nFRAME\n", "standard input: frame 1 does not start with FRAME"),
    ] {
        trial.refuses_pipe("contrast - OUT", start.chain(repeat(b'x')), cause);
    }
}

#[test]
fn motion_and_weight_tables() {
    const MOTION: &str = "frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1\n";
    const WEIGHTS: &str = "frame,list,ref,plane,log2_denom,weight,offset\n";
    let (trial, picture) = (Trial::new("out"), |number| format!("{number},0,0,16,16,0,0,0,,,\n"));
    trial.put_padded("refs.y4m", "YUV4MPEG2 W16 H16\nFRAME\n", 384);
    trial.shell.put("motion.csv", MOTION.to_owned() + &picture(0));
    let (motion, weights) =
        ("compensate refs.y4m - OUT", "compensate refs.y4m motion.csv OUT --weights -");
    for (line, header) in [(motion, MOTION), (weights, WEIGHTS)] {
        trial.refuses_pipe(line, repeat(b'x'), "it is not CSV");
        trial.refuses_pipe(
            line,
            header.as_bytes().chain(repeat(b'1')),
            "row 2 is longer than 1 MiB",
        );
        trial.refuses_pipe(line, header.as_bytes().chain(&b"0,0"[..]), "row 2: it has fewer cells");
    }
    for (rows, cause) in [
        (picture(1 << 20), "frame must be from 0 to 1048575"),
        (picture(0).repeat(99), "row 3 (16 x 16 at (0, 0)) overlaps row 2"),
        ((0..1_000_000).map(picture).collect(), "out of memory for the table"),
    ] {
        trial.refuses_pipe(motion, MOTION.as_bytes().chain(rows.as_bytes()), cause);
    }
}

#[test]
fn skin_tables() {
    let (trial, line) = (Trial::new("out"), "skin-tone --table a.npy --write-table OUT");
    for (shape, zeros, cause) in [
        ("258, 2, 2", 258 * 16, "2 to 257 points"),
        ("34, 2, 2, 2", 34 * 32, "up to 33 layers"),
        ("16384, 16384, 2", 2048 * MIB, "2 to 257 points"),
        ("33, 257, 257, 2", 99, "cut short"),
    ] {
        trial.refuses(line, ("a.npy", &npy("False", shape), zeros), cause);
    }
}

/// With weights in w.tza.
fn studio() -> Trial {
    let trial = Trial::new("out.pfm");
    trial.shell.put("w.tza", seeded::file(&seeded::slim(3, seeded::BASE)));
    trial
}

const DENOISE: &str = "denoise image OUT --weights w.tza";

/// Of one bit a pixel, which are all 0. It stops after `rows`.
fn png(width: u32, height: u32, rows: usize) -> Vec<u8> {
    let encode = |height: u32| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_depth(png::BitDepth::One);
        let mut writer = encoder.write_header().unwrap();
        if height as usize == rows {
            writer.write_image_data(&vec![0; width.div_ceil(8) as usize * rows]).unwrap();
        }
        drop(writer);
        bytes
    };
    const HEADER: usize = 33;
    [&encode(height)[..HEADER], &encode(rows as u32)[HEADER..]].concat()
}

#[test]
fn pfm_and_png_images() {
    let trial = studio();
    let exif = [&png(1, 1, 1)[..33], b"\x7f\0\0\0eXIf"].concat();
    for (start, zeros, cause) in [
        (&b"PF 16385 1 -1 "[..], 0, "not 16385 x 1"),
        (b"PF 16384 16384 -1 ", MIB, "cut short"),
        (b"PF #", 1024 * MIB, "longer than 4096 bytes"),
        (b"Pf 16384 16384 -1 ", 1024 * MIB, "out of memory for its pixels"),
        (&png(1, 16385, 1), 0, "not 1 x 16385"),
        (&png(16384, 16384, 1), 0, "cut short"),
        (&exif, 1024 * MIB, "over 16 MiB of chunks"),
    ] {
        trial.refuses(DENOISE, ("image", start, zeros), cause);
    }
}

const NO_COMPRESSION: u8 = 0;
const ZIP: u8 = 3;
const DWAA: u8 = 8;

fn attribute(name: &str, kind: &str, value: &[u8]) -> Vec<u8> {
    [format!("{name}\0{kind}\0").as_bytes(), &(value.len() as u32).to_le_bytes(), value].concat()
}

/// The header of a square of `f32`, in square tiles. It has a channel Y, and `others`.
fn exr(side: u32, tile: u32, others: usize, compression: u8) -> Vec<u8> {
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let names = (0..others).map(|number| format!("{number:04}\0")).chain(["Y\0".to_owned()]);
    let channels = names.flat_map(|name| [name.into_bytes(), words(&[2, 0, 1, 1])].concat());
    let window = words(&[0, 0, side - 1, side - 1]);
    [
        vec![0x76, 0x2f, 0x31, 1, 2, 2, 0, 0],
        attribute("channels", "chlist", &Vec::from_iter(channels.chain([0]))),
        attribute("compression", "compression", &[compression]),
        attribute("dataWindow", "box2i", &window),
        attribute("displayWindow", "box2i", &window),
        attribute("tiles", "tiledesc", &[words(&[tile, tile]), vec![0]].concat()),
        vec![0],
    ]
    .concat()
}

/// Adds the first tile, to which all `count` entries of the table lead.
fn with_tile(header: Vec<u8>, count: usize, tile: &[u8]) -> Vec<u8> {
    let table = ((header.len() + 8 * count) as u64).to_le_bytes().repeat(count);
    [&header, &table, &[0; 16][..], &(tile.len() as u32).to_le_bytes(), tile].concat()
}

#[test]
fn exr_images() {
    let trial = studio();
    let endless = [&exr(1, 1, 0, ZIP)[..8], b"note\0string\0\xff\xff\xff\x7f"].concat();
    for (start, zeros, cause) in [
        (endless.clone(), 99, "ends within its headers"),
        (endless, 1024 * MIB, "headers are longer than 16 MiB"),
        (exr(16385, 64, 0, ZIP), 0, "not 16385 x 16385"),
        (exr(16384, 64, 0, ZIP), 99, "cut short"),
        (exr(1, 1, 4096, ZIP), 0, "4097 channels"),
        (exr(2049, 1, 0, ZIP), 64 * MIB, "4198401 tiles"),
        (exr(2048, 1, 0, ZIP), 64 * MIB, "out of memory for its table"),
        (exr(16384, 16384, 1, ZIP), 0, "of over 1 GiB"),
        (with_tile(exr(16384, 16384, 0, ZIP), 1, &[0; 9]), 0, "out of memory for a block"),
        (with_tile(exr(2, 1, 0, NO_COMPRESSION), 4, &[0; 4]), 0, "in the place of another"),
        (with_tile(exr(2, 2, 0, NO_COMPRESSION), 1, &[0; 4]), 0, "damaged"),
    ] {
        trial.refuses(DENOISE, ("image", &start, zeros), cause);
    }
    // A DWA block starts with counts, of which these are of what its sections expand to.
    for place in [1, 6, 7, 8, 9] {
        let mut counts = [1_u64, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1];
        counts[place] = 1 << 40;
        let file = with_tile(exr(64, 64, 0, DWAA), 1, &counts.map(u64::to_le_bytes).concat());
        trial.refuses(DENOISE, ("image", &file, 0), "a DWA block claims more");
    }
}

#[test]
fn tza_weights() {
    let (trial, line) = (studio(), "denoise image.pfm OUT --weights a.tza");
    Image::new(Array3::ones((16, 16, 3))).write(trial.shell.path("image.pfm")).unwrap();
    let table = |count: u32, len: u32| {
        let entry = [&b"\0\0\x01"[..], &len.to_le_bytes(), b"xh", &[0; 8]].concat();
        [&b"\xd7\x41\x02\0\x0c\0\0\0\0\0\0\0"[..], &count.to_le_bytes(), &entry.repeat(2)].concat()
    };
    for (start, zeros, cause) in [
        (Vec::new(), 128 * MIB + 1, "over 128 MiB"),
        (table(1025, 1), 0, "1025 tensors"),
        (table(1, u32::MAX), 0, "cut short"),
        (table(2, 500), 1000, "its tensors overlap"),
        (table(1, 1), 100 * MIB, "out of memory"),
    ] {
        trial.refuses(line, ("a.tza", &start, zeros), cause);
    }
    // The cap leaves room for a small job, so the refusals are the readers' own.
    trial.shell.run("denoise image.pfm out.pfm --weights w.tza").succeeds();
}
