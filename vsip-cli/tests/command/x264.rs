//! `vsip compensate` on streams that x264 wrote, with the vectors that libavcodec exports.

use std::path::Path;
use std::process::Command;

use crate::shell::{Shell, python, shared};

/// The exported vectors say nothing of references and weights.
const PLAIN: &str = "ref=1:b-pyramid=none:weightp=0:weightb=0";
/// It zooms, turns and has noise, so its vectors have every fraction. Its height is not whole macroblocks.
const SYNTHETIC: &str = "-f lavfi -i mandelbrot=size=256x192:rate=25:end_pts=60 -frames:v 24 \
                         -vf rotate=t/4,crop=176:136,noise=alls=3:allf=t,format=yuv420p";
const WIDTH: usize = 176;
const HEIGHT: usize = 144;
const AREA: usize = WIDTH * HEIGHT;

/// The decoder's letter for the type of each macroblock, in the order of display.
fn macroblock_types(shell: &Shell) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg
        .args("-v repeat+debug -nostats -threads 1 -debug mb_type -i in.mp4 -f null -".split(' '));
    let log =
        String::from_utf8(ffmpeg.current_dir(shell.path(".")).output().unwrap().stderr).unwrap();
    // The first decoder in the log only probes the file.
    let decoder =
        log.lines().rfind(|line| line.contains("New frame")).unwrap().split_inclusive("] ");
    let prefix = decoder.take(1).collect::<String>();
    let rows = log.lines().filter_map(|line| line.strip_prefix(&prefix));
    let rows = rows.map(|row| row.trim_start_matches(|it: char| it.is_ascii_digit() || it == ' '));
    let is_map = |row: &&str| {
        row.len() == 3 * WIDTH / 16 && row.bytes().all(|it| b"PAiIdDgGSX<>+-| ".contains(&it))
    };
    rows.filter(is_map).flat_map(|row| row.bytes().step_by(3)).collect()
}

/// The luma and the chroma of each macroblock of each picture.
fn macroblocks(samples: &[u8]) -> Vec<Vec<u8>> {
    let cut = |picture: &[u8], number: usize| {
        let (x, y) = (number % (WIDTH / 16), number / (WIDTH / 16));
        let rows = [(0, 16), (AREA, 8), (AREA * 5 / 4, 8)].into_iter().flat_map(|(start, side)| {
            (0..side)
                .map(move |row| (start + (y * side + row) * (WIDTH * side / 16) + x * side, side))
        });
        rows.flat_map(|(start, len)| picture[start..start + len].to_vec()).collect()
    };
    let pictures = samples.chunks(AREA * 3 / 2);
    pictures.flat_map(|picture| (0..AREA / 256).map(move |number| cut(picture, number))).collect()
}

/// Checks that skipped macroblocks, which have no residual, are the decoder's before its loop filter, and that intra
/// ones are the background's. `unfiltered` turns that filter off, in pictures that are no other's reference.
fn check(source: &str, settings: &str, unfiltered: &str) {
    let shell = Shell::new();
    shell.ffmpeg(&format!(
        "{source} -c:v libx264 -threads 1 -crf 28 -x264-params {PLAIN}:{settings} in.mp4"
    ));
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/h264_vectors.py");
    let table = Command::new(python()).arg(script).arg(shell.path("in.mp4")).output().unwrap();
    assert!(table.status.success(), "{}", String::from_utf8_lossy(&table.stderr));
    shell.pipe("compensate in.mp4 - out.y4m --background in.mp4", &table.stdout).succeeds();

    let decode = |input: &str| {
        macroblocks(&shell.ffmpeg(&format!("-apply_cropping 0 {input} -f rawvideo -")))
    };
    let (predicted, filtered) = (decode("-i out.y4m"), decode("-i in.mp4"));
    let decoded = decode(&format!("-skip_loop_filter {unfiltered} -i in.mp4"));
    let types = macroblock_types(&shell);
    assert_eq!([predicted.len(), decoded.len()], [types.len(); 2]);

    let text = String::from_utf8(table.stdout).unwrap();
    let rows =
        text.lines().skip(1).map(|line| line.split(',').map(|it| it.parse().unwrap()).collect());
    let (mut covered, mut is_fractional) = (vec![0; types.len()], vec![false; types.len()]);
    for row in rows.collect::<Vec<Vec<i32>>>() {
        let number = row[0] as usize * AREA / 256
            + row[2] as usize / 16 * (WIDTH / 16)
            + row[1] as usize / 16;
        covered[number] += row[3] * row[4];
        is_fractional[number] |= [6, 7, 9, 10].iter().any(|&column| row[column] % 4 != 0);
    }
    let of_type = |letters: &[u8]| {
        (0..types.len()).filter(|&k| letters.contains(&types[k])).collect::<Vec<_>>()
    };
    let (mut skipped, intra) = (of_type(b"Sd"), of_type(b"iIP"));
    skipped.retain(|&k| covered[k] == 256);
    assert_eq!(skipped.iter().find(|&&k| predicted[k] != decoded[k]), None);
    assert_eq!(intra.iter().find(|&&k| predicted[k] != filtered[k]), None);
    // The background must not be what makes them equal.
    let fractional = skipped.iter().filter(|&&k| is_fractional[k]).count();
    let smoothed = skipped.iter().filter(|&&k| predicted[k] != filtered[k]).count();
    println!(
        "{settings}: {} skipped, of which {fractional} at fractions and {smoothed} filtered later; {} intra",
        skipped.len(),
        intra.len()
    );
    assert!(fractional >= 50 && !intra.is_empty() && (smoothed > 0) == (unfiltered != "none"));
}

fn check_each_structure(source: &str) {
    check(source, "bframes=0:keyint=2:scenecut=0", "nokey");
    check(source, "bframes=2:b-adapt=0:no-deblock=1", "none");
}

#[test]
#[ignore = "needs ffmpeg, and $PYTHON with PyAV"]
fn blocks_with_no_residual_are_the_decoder_s() {
    check_each_structure(SYNTHETIC);
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with PyAV, and the footage in ../shared or in $VSIP_SHARED"]
fn blocks_of_a_recording_with_no_residual_are_the_decoder_s() {
    let path = shared("video/footage/carphone_pristine.mp4");
    check_each_structure(&format!("-i {} -an", shell_words::quote(path.to_str().unwrap())));
}
