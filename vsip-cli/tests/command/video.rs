//! `vsip motion` and `vsip stabilize`.

use std::process::Command;

use vsip_io::sigmf::Value;

use crate::shell::{Shell, python, shared};

const WIDTH: usize = 120;
const HEIGHT: usize = 100;

fn texture(y: i32, x: i32) -> u8 {
    let speck = |k: i32| fastrand::Rng::with_seed(((y + k / 2) * 7919 + x + k % 2) as u64).u8(..64);
    (0..4).map(speck).sum()
}

/// A mono clip of the texture, seen from each of these rows and columns.
fn clip(tags: &str, places: &[(i32, i32)]) -> Vec<u8> {
    let mut bytes = format!("YUV4MPEG2 W{WIDTH} H{HEIGHT} F25:1 {tags}\n").into_bytes();
    for (top, left) in places {
        bytes.extend(b"FRAME\n");
        for level in (0..WIDTH * HEIGHT)
            .map(|k| texture(top + (k / WIDTH) as i32, left + (k % WIDTH) as i32))
        {
            let deep = (u16::from(level) << 2 | 3).to_le_bytes();
            bytes.extend(if tags.contains("mono10") {
                &deep[..]
            } else {
                std::slice::from_ref(&level)
            });
        }
    }
    bytes
}

fn rows(table: Vec<u8>) -> Vec<Vec<i32>> {
    let text = String::from_utf8(table).unwrap();
    let body = text.strip_prefix("frame,x,y,w,h,dx,dy,sad\n").unwrap();
    body.lines().map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

#[test]
fn motion_points_to_where_each_block_was() {
    let (shell, places) = (Shell::new(), [(0, 0), (3, -5), (3, -5), (-4, 25), (-4, 24)]);
    shell.put("in.y4m", clip("Cmono", &places));
    shell.run("motion in.y4m out.csv").succeeds();
    let table = rows(shell.get("out.csv"));
    assert_eq!(table.len(), 4 * 7 * 8);
    assert_eq!(table[2 * 56 - 1], [2, 112, 96, 8, 4, 0, 0, 0]);
    for (frame, (dx, dy)) in [(1, (-5, 3)), (2, (0, 0)), (3, (30, -7)), (4, (-1, 0))] {
        assert_eq!(table[56 * (frame as usize - 1) + 17], [frame, 16, 32, 16, 16, dx, dy, 0]);
    }
    assert_eq!(rows(shell.pipe("motion - -", &clip("Cmono10", &places)).succeeds()), table);

    let narrow = rows(shell.run("motion in.y4m - --block 32x8 --range 5x2").succeeds());
    assert_eq!(narrow[5][..5], [1, 32, 8, 32, 8]);
    assert!(narrow.iter().all(|row| row[5].abs() <= 5 && row[6].abs() <= 2));
    assert!(
        rows(shell.pipe("motion - - --range 16383", &clip("Cmono", &places[..1])).succeeds())
            .is_empty()
    );
}

#[test]
fn a_mask_leaves_pixels_out() {
    let shell = Shell::new();
    shell.put("in.y4m", clip("Cmono", &[(0, 0), (2, 1)]));
    let left_only = (0..WIDTH * HEIGHT).map(|k| if k % WIDTH < 40 { 235 } else { 16 });
    shell.put("mask.y4m", [clip("Cmono", &[]), b"FRAME\n".to_vec(), left_only.collect()].concat());
    let table = rows(shell.run("motion in.y4m - --mask mask.y4m").succeeds());
    assert_eq!((&table[10][5..], &table[11][5..]), (&[1, 2, 0][..], &[0, 0, 0][..]));
    shell.put("mask.y4m", "YUV4MPEG2 W8 H8\n");
    shell.run("motion in.y4m - --mask mask.y4m").fails("the mask is 8 x 8, and the clip 120 x 100");
    shell.put("mask.y4m", clip("Cmono", &[]));
    shell.run("motion in.y4m - --mask mask.y4m").fails("no whole frame");
}

#[test]
fn stabilize_steadies_files_and_pipes_alike() {
    let (shell, tags) = (Shell::new(), "A0:0 Cmono Xsome=thing");
    let places: Vec<_> = (0..40).map(|k| [(4, 0), (-4, 0), (0, 5), (0, -5)][k % 4]).collect();
    shell.put("in.y4m", clip(tags, &places));
    shell.run("stabilize in.y4m out.y4m").succeeds();
    let steady = shell.get("out.y4m");
    assert!(steady.starts_with(&clip(tags, &[])) && steady.len() == shell.get("in.y4m").len());
    assert!(shell.pipe("stabilize - -", &shell.get("in.y4m")).succeeds() == steady);
    assert!(rows(shell.run("motion out.y4m -").succeeds()).iter().all(|row| row[5..7] == [0, 0]));
    assert!(shell.run("stabilize in.y4m - --crop 5% --look-ahead 3").succeeds() != steady);
}

#[test]
fn a_clip_cut_short_gives_its_whole_frames_and_a_warning() {
    let (shell, whole) = (Shell::new(), clip("Cmono", &[(0, 0); 3]));
    let cut = &whole[..whole.len() - 9];
    assert!(
        shell.pipe("stabilize - -", cut).warns("cut short in frame 2")
            == clip("Cmono", &[(0, 0); 2])
    );
    assert_eq!(rows(shell.pipe("motion - -", cut).warns("cut short in frame 2")).len(), 56);
}

#[test]
fn a_pipe_gets_the_frames_before_any_damage() {
    let (shell, whole) = (Shell::new(), clip("Cmono", &[(0, 0); 3]));
    let outcome = shell.pipe("stabilize - -", &[&whole[..], &[0; 99]].concat());
    assert!(outcome.stdout == whole);
    outcome.fails("frame 3 does not start");
}

#[test]
fn a_slip_replaces_no_file() {
    let (shell, whole) = (Shell::new(), clip("Cmono", &[(0, 0)]));
    shell.put("old.PNG", "precious");
    shell.put("old.y4m", "precious");
    shell.pipe("stabilize - old.PNG", &whole).fails("is y4m, not png");
    shell.pipe("motion - old.y4m", &whole).fails("is csv, not y4m");
    shell.pipe("stabilize - old.y4m", &whole[..99]).fails("no whole frame");
    assert_eq!([shell.get("old.PNG"), shell.get("old.y4m")], [b"precious"; 2]);
}

#[test]
fn a_closed_pipe_is_an_error_only_if_a_file_is_lost() {
    let shell = Shell::new();
    shell.put("in.y4m", clip("Cmono", &[(0, 0); 20]));
    for (line, code) in [("deblock in.y4m -", 0), ("deblock in.y4m out.y4m --map -", 1)] {
        let mut child = shell.start(line);
        drop(child.stdout.take());
        assert_eq!(child.wait().unwrap().code(), Some(code), "{line}");
    }
}

#[test]
fn a_failure_names_its_cause_and_keeps_an_old_output() {
    let shell = Shell::new();
    shell.put("old", "precious");
    for (bytes, cause) in [
        (clip("Cmono It", &[(0, 0)]), "in.y4m: the frames are interlaced"),
        (b"YUV4MPEG2 W16384 H16385\nFRAME\n".to_vec(), "not 16384 x 16385"),
        (b"RIFF....AVI LIST".to_vec(), "not y4m"),
        (
            [clip("Cmono", &[(0, 0); 5]), b"oops, no frame".to_vec()].concat(),
            "frame 5 does not start",
        ),
    ] {
        shell.put("in.y4m", bytes);
        shell.run("stabilize in.y4m old").fails(cause);
        shell.run("motion in.y4m old").fails(cause);
        assert_eq!((shell.get("old"), shell.count_files()), (b"precious".to_vec(), 2));
    }
    shell.run("stabilize in.y4m in.y4m").fails("also the input");
    shell.run("stabilize in.y4m old --crop 51").fails("from 0 to 50");
    shell.run("motion in.y4m old --block 16x3").fails("from 4 to 32");
}

#[test]
#[ignore = "needs the reference recordings, in ../shared or in $VSIP_SHARED"]
fn recordings_from_real_tools_keep_their_headers() {
    let (shell, mut count) = (Shell::new(), 0);
    for path in shared("files/y4m").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let (name, bytes) =
            (path.file_stem().unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
        shell.put("in.y4m", &bytes);
        let outcomes =
            ["stabilize in.y4m - --crop 10", "motion in.y4m -"].map(|line| shell.run(line));
        match name {
            "ffmpeg_tff" | "ffmpeg_bff" | "synthetic_mixed" => {
                outcomes.map(|outcome| outcome.fails("interlaced"))
            }
            "ffmpeg_odd420p10" => {
                outcomes.map(|outcome| outcome.fails("ffmpeg 5.1 writes short frames"))
            }
            _ => {
                let [zoomed, table] = outcomes.map(|outcome| outcome.succeeds());
                let header = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap();
                assert!(zoomed.starts_with(header) && zoomed.len() == bytes.len(), "{name}");
                assert!(!rows(table).is_empty(), "{name}");
                [(); 2]
            }
        };
        count += 1;
    }
    assert!(count >= 35, "{count}");
}

/// The scores of the default options on `vtest.avi`, shaken with these options.
fn shake_scores(options: &[&std::ffi::OsStr]) -> impl Fn(&str) -> f64 + use<> {
    let shell = Shell::new();
    let script = || {
        let mut command = Command::new(python());
        command.arg(shared("video/shake.py")).current_dir(shell.path("."));
        command
    };
    let made =
        script().arg("make").arg(shared("video/footage/vtest.avi")).arg(".").args(options).status();
    assert!(made.expect("Python runs").success());
    shell.run("stabilize shaky.y4m out.y4m").succeeds();
    let scored = script().args(["score", "shaky.y4m", "out.y4m", "--case", "."]).output().unwrap();
    assert!(scored.status.success(), "{}", String::from_utf8_lossy(&scored.stderr));
    let scores: Value = String::from_utf8(scored.stdout).unwrap().parse().unwrap();
    move |name| scores[name].as_f64().unwrap()
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn a_shaken_recording_is_steadied_and_filled() {
    let score = shake_scores(&[]);
    assert!(score("jitter_px") <= 0.5 && score("fov_kept") >= 0.92);
    assert!(score("border_db") >= 27.0 && score("inside_db") >= 35.0);
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn a_shaken_recording_is_steadied_behind_a_moving_picture() {
    let score =
        shake_scores(&["--foreground".as_ref(), shared("video/footage/astronaut.png").as_ref()]);
    assert!(score("step_px") <= 2.0 && score("jitter_px") <= 0.5);
}
