//! `vsip compensate`, against the standard's equations and against ffmpeg.

#[path = "linked/draw.rs"]
mod draw;
#[path = "linked/standard.rs"]
mod standard;

use std::process::Command;

use vsip_video::{Chroma, Format};

use crate::shell::{Shell, python, shared};
use draw::{Draw, KINDS};

const HEADER: &str = "YUV4MPEG2 W48 H32 F30:1 Ip A1:1 C420jpeg XCOLORRANGE=FULL\n";
const ALL_FILES: &str = "compensate refs.y4m motion.csv out.y4m --weights weights.csv";

fn clip(header: &str, frames: &[Vec<u8>]) -> Vec<u8> {
    let frames = frames.iter().flat_map(|frame| [b"FRAME\n", &frame[..]].concat());
    header.bytes().chain(frames).collect()
}

/// A folder with the oracle's files, for two references.
fn folder() -> Shell {
    let (shell, format) = (Shell::new(), Format::new(48, 32, Chroma::Yuv420));
    let mut draw = Draw::new(0, format, 2);
    let references = [draw.reference(), draw.reference()];
    let pictures = KINDS.map(|kind| draw.picture(kind));
    let (motion, weights) = draw::tables(&pictures);
    let expected = pictures.map(|picture| standard::predict(format, &references, &picture));
    shell.put("refs.y4m", clip(HEADER, &references));
    shell.put("motion.csv", motion);
    shell.put("weights.csv", weights);
    shell.put("expected.y4m", clip(HEADER, &expected));
    shell
}

#[test]
fn files_and_pipes_give_the_standard_pictures_with_the_tags_of_the_references() {
    let shell = folder();
    shell.run(ALL_FILES).succeeds();
    assert!(shell.get("out.y4m") == shell.get("expected.y4m"));
    for piped in ["refs.y4m", "motion.csv", "weights.csv"] {
        let line = ALL_FILES.replace(piped, "-").replace("out.y4m", "-");
        assert!(shell.pipe(&line, &shell.get(piped)).succeeds() == shell.get("expected.y4m"));
    }
    let unweighted = shell.run("compensate refs.y4m motion.csv -").succeeds();
    let half = (unweighted.len() + HEADER.len()) / 2;
    assert!(unweighted[..half] == shell.get("expected.y4m")[..half]);
    assert!(unweighted != shell.get("expected.y4m"));
}

#[test]
fn a_failure_names_its_file_and_keeps_an_old_output() {
    let table = |header: &str, row: &str| format!("{header}{row}").into_bytes();
    let frames = |count: usize| vec![vec![0; 48 * 32 * 3 / 2]; count];
    for (name, bytes, cause) in [
        ("motion.csv", table(draw::MOTION_HEADER, "0,0,0,16,16,2,0,0,-1,0,0"), "row 2: ref0 must"),
        (
            "motion.csv",
            table(draw::MOTION_HEADER, "0,0,0,8,8,0,0,0,-1,0,0"),
            "frame 0: there is a gap",
        ),
        ("motion.csv", clip(HEADER, &frames(1)), "it is not CSV"),
        ("weights.csv", table(draw::WEIGHTS_HEADER, "4,0,0,0,0,1,0"), "row 2: frame must be"),
        ("refs.y4m", clip(HEADER, &[]), "it has no whole frame"),
        ("refs.y4m", clip("YUV4MPEG2 W1920 H1080\n", &[]), "1920 x 1080 is not whole macroblocks"),
        ("refs.y4m", clip("YUV4MPEG2 W16 H16 C420p10\n", &[]), "H.264 prediction takes 8-bit"),
        ("refs.y4m", clip("YUV4MPEG2 W16 H16 It\n", &[]), "the frames are interlaced"),
    ] {
        let shell = folder();
        shell.put(name, bytes);
        shell.put("out.y4m", "old");
        shell.run(ALL_FILES).fails(&format!("{name}: {cause}"));
        assert_eq!((shell.get("out.y4m"), shell.count_files()), (b"old".to_vec(), 5));
    }
}

#[test]
fn inputs_are_not_overwritten_and_only_one_is_a_pipe() {
    let shell = folder();
    shell.run(&ALL_FILES.replace("out.y4m", "weights.csv")).fails("the output is also the input");
    shell.run("compensate - - out.y4m").fails("only one of the inputs");
    shell.run("compensate refs.y4m missing.csv out.y4m").fails("missing.csv: ");
    shell.run("compensate refs.y4m - out.y4m").fails("standard input: it is not CSV");
}

#[test]
fn a_reference_that_is_cut_short_is_left_out_with_a_warning() {
    let shell = folder();
    shell.put("refs.y4m", [&shell.get("refs.y4m")[..], b"FRAME\nabc"].concat());
    shell.run(ALL_FILES).warns("cut short in frame 2");
    assert!(shell.get("out.y4m") == shell.get("expected.y4m"));
}

#[test]
fn blocks_and_pictures_with_no_vector_show_the_background() {
    let (shell, format) = (Shell::new(), Format::new(48, 32, Chroma::Yuv420));
    let mut draw = Draw::new(1, format, 20);
    let frames: Vec<Vec<u8>> = (0..20).map(|_| draw.reference()).collect();
    let mut pictures = ["p"; 5].map(|kind| draw.picture(kind));
    for (picture, share) in pictures.iter_mut().zip([0.0, 0.7, 0.0, 0.7, 0.0]) {
        picture.partitions.retain(|_| draw.rng.f64() < share);
    }
    shell.put("refs.y4m", clip(HEADER, &frames));
    shell.put("motion.csv", draw::tables(&pictures).0);
    let line = "compensate refs.y4m motion.csv - --background -";
    for (given, count) in [(5, 5), (1, 4)] {
        let over = |k: usize| {
            standard::predict_over(format, &frames, &pictures[k], frames[k % given].clone())
        };
        let expected: Vec<Vec<u8>> = (0..count).map(over).collect();
        let background = clip(&HEADER.replace("jpeg", "mpeg2"), &frames[..given]);
        assert!(shell.pipe(line, &background).succeeds() == clip(HEADER, &expected));
    }
    shell
        .pipe(line, &clip(HEADER, &frames[..3]))
        .fails("it has 3 frames, and there are more pictures");
    shell.pipe(line, b"YUV4MPEG2 W48 H16\n").fails("the background is 48 x 16");
    shell.run("compensate refs.y4m motion.csv -").fails("frame 0 has no rows: give a picture");
    shell.run("compensate refs.y4m motion.csv a --background refs.y4m --weights a").fails("a: ");
}

#[test]
fn the_table_of_a_block_search_gives_pictures_with_its_sums_of_differences() {
    let (shell, header, area) = (Shell::new(), "YUV4MPEG2 W45 H30 F25:1 C420jpeg\n", 45 * 30);
    let mut draw = Draw::new(2, Format::new(45, 30, Chroma::Yuv420), 1);
    let frames: Vec<Vec<u8>> = (0..19).map(|_| draw.reference()).collect();
    shell.put("in.y4m", clip(header, &frames));
    for block in ["16", "7x5", "32"] {
        let table = shell.run(&format!("motion in.y4m - --range 3 --block {block}")).succeeds();
        let output = shell.pipe("compensate in.y4m - -", &table).succeeds();
        let pictures: Vec<&[u8]> =
            output[header.len()..].chunks(frames[0].len() + 6).map(|it| &it[6..]).collect();
        assert!(pictures.len() == 19 && pictures[0] == frames[0]);
        for line in String::from_utf8(table).unwrap().lines().skip(1) {
            let cells: Vec<usize> =
                line.split(',').map(|it| it.trim_matches('-').parse().unwrap()).collect();
            let [frame, x, y, w, h, _, _, sad] = cells[..] else { panic!("{line}") };
            let inside = (0..area)
                .filter(|k| (x..x + w).contains(&(k % 45)) && (y..y + h).contains(&(k / 45)));
            let differences =
                inside.map(|k| usize::from(pictures[frame][k].abs_diff(frames[frame][k])));
            assert_eq!(differences.sum::<usize>(), sad, "{line}");
        }
    }
    let table = |frames: usize| {
        let rows: String = (1..frames).map(|frame| format!("{frame},0,0,45,30,0,0\n")).collect();
        format!("frame,x,y,w,h,dx,dy\n{rows}").into_bytes()
    };
    shell
        .pipe("compensate in.y4m - -", &table(20))
        .fails("goes on to frame 19, and the clip has 19");
    shell.pipe("compensate in.y4m - -", &table(2)).fails("no rows for frame 2");
    shell
        .pipe("compensate in.y4m - - --weights in.y4m", &table(19))
        .fails("is for H.264 partitions");
    let over = shell.pipe("compensate in.y4m - - --background in.y4m", &table(2)).succeeds();
    assert!(over == clip(header, &[&frames[..1], &frames[..1], &frames[2..]].concat()));
}

fn assert_matches_the_oracle(options: &str) {
    let (shell, mut oracle) = (Shell::new(), Command::new(python()));
    oracle.arg(shared("video/h264_oracle.py")).arg(shell.path(".")).args(options.split(' '));
    assert!(oracle.status().expect("Python runs").success(), "the oracle failed: {options}");
    shell.run(ALL_FILES).succeeds();
    assert!(shell.get("out.y4m") == shell.get("expected.y4m"), "{options}");
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with NumPy, and the oracle in ../shared or in $VSIP_SHARED"]
fn small_recordings_of_the_oracle_match_ffmpeg() {
    for references in 1..=16 {
        let size = ["16x16", "32x16", "16x64", "176x144", "352x288"][references % 5];
        let far = [0.05, 1.0, 0.0][references % 3];
        assert_matches_the_oracle(&format!(
            "--seed {references} --refs {references} --size {size} --far {far} --pictures p,b,wp,wb"
        ));
    }
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with NumPy, and the oracle in ../shared or in $VSIP_SHARED"]
fn a_1080p_recording_of_the_oracle_matches_ffmpeg() {
    assert_matches_the_oracle("--size 1920x1088 --pictures p,wb");
}
