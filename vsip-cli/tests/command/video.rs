//! `vsip motion` and `vsip stabilize`.

use std::ffi::OsStr;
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

/// Runs a program in the shell's folder, and gives what it prints.
fn output_of(shell: &Shell, command: &mut Command) -> String {
    let output = command.current_dir(shell.path(".")).output().expect("the program runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn ffmpeg(shell: &Shell, input: impl AsRef<OsStr>, rest: &str) {
    let mut command = Command::new("ffmpeg");
    output_of(
        shell,
        command.args(["-nostdin", "-v", "error", "-i"]).arg(input).args(rest.split(' ')),
    );
}

fn shake_script() -> Command {
    let mut command = Command::new(python());
    command.arg(shared("video/shake.py"));
    command
}

/// `vtest.avi`, shaken with these options, as `shaky.y4m`.
fn shaken(options: &[&OsStr]) -> Shell {
    let (shell, source) = (Shell::new(), shared("video/footage/vtest.avi"));
    output_of(&shell, shake_script().arg("make").arg(source).arg(".").args(options));
    shell
}

/// Stabilises `shaky.y4m` as `ours.y4m`, and with vid.stab as `peer.y4m`.
fn stabilize_both_ways(shell: &Shell) {
    shell.run("stabilize shaky.y4m ours.y4m").succeeds();
    ffmpeg(shell, "shaky.y4m", "-vf vidstabdetect=shakiness=10:accuracy=15 -f null -");
    ffmpeg(
        shell,
        "shaky.y4m",
        "-vf vidstabtransform=smoothing=30:optzoom=0:interpol=bicubic peer.y4m",
    );
}

/// The scores of our default options on `shaky.y4m`, and the jitter that vid.stab leaves in it.
fn shake_scores(shell: &Shell, options: &[&str]) -> (impl Fn(&str) -> f64 + use<>, f64) {
    stabilize_both_ways(shell);
    let [ours, peer] = ["ours.y4m", "peer.y4m"].map(|name| {
        let scores =
            output_of(shell, shake_script().args(["score", "shaky.y4m", name]).args(options));
        let scores: Value = scores.parse().unwrap();
        move |name: &str| scores[name].as_f64().unwrap()
    });
    (ours, peer("jitter_px"))
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn a_shaken_recording_is_steadied_and_filled() {
    let (score, peer) = shake_scores(&shaken(&[]), &["--case", "."]);
    assert!(score("jitter_px") <= (peer / 2.0).min(0.5) && score("fov_kept") >= 0.92);
    assert!(score("border_db") >= 27.0 && score("inside_db") >= 35.0);
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn a_shaken_recording_is_steadied_behind_a_moving_picture() {
    let shell = shaken(&["--foreground".as_ref(), shared("video/footage/astronaut.png").as_ref()]);
    let (score, peer) = shake_scores(&shell, &["--case", "."]);
    assert!(score("step_px") <= 2.0 && score("jitter_px") <= (peer / 2.0).min(0.5));
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn a_hand_held_recording_is_left_steadier_than_by_vid_stab() {
    // After 20 frames the scorer takes the bird for the background more and more. After 50 the bird hides the room.
    for (frames, share) in [(20, 0.7), (50, 1.0)] {
        let (shell, source) = (Shell::new(), shared("video/footage/cockatoo.mp4"));
        ffmpeg(
            &shell,
            source,
            &format!("-vf scale=640:-2 -frames:v {frames} -pix_fmt yuv420p shaky.y4m"),
        );
        let (score, peer) = shake_scores(&shell, &[]);
        assert!(score("jitter_px") <= share * peer, "{} beside {peer}", score("jitter_px"));
    }
}

#[test]
#[ignore = "needs ffmpeg, $PYTHON with OpenCV, and the footage in ../shared or in $VSIP_SHARED"]
fn the_room_behind_a_lunging_bird_is_never_shakier_in_a_recording() {
    let (shell, source) = (Shell::new(), shared("video/footage/cockatoo.mp4"));
    ffmpeg(&shell, source, "-vf scale=640:-2 -frames:v 120 -pix_fmt yuv420p shaky.y4m");
    stabilize_both_ways(&shell);
    // Boxes that the bird stays out of, and the share of vid.stab's jitter that may be left in each.
    for (boxes, share) in [
        ("0,8,8,170,352 52,8,8,150,352", 0.5),
        ("52,8,8,150,352 60,8,8,150,352 68,8,8,120,352 72,8,8,50,352 82,8,8,50,352", 1.0),
        ("76,596,4,636,100 119,596,4,636,100", 1.0),
    ] {
        let mut script = Command::new(python());
        script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../benches/score_background.py"));
        script.args(["shaky.y4m", "ours.y4m", "peer.y4m", "--box"]).args(boxes.split(' '));
        let lines = output_of(&shell, &mut script);
        let scores: Vec<Value> = lines.lines().map(|line| line.parse().unwrap()).collect();
        let score = |clip: usize, name: &str| scores[clip][name].as_f64().unwrap();
        assert!(score(1, "worst_ratio") <= 1.1, "{boxes}: {lines}");
        assert!(score(1, "jitter_px") <= share * score(2, "jitter_px"), "{boxes}: {lines}");
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn a_steady_recording_keeps_its_bytes_behind_a_nodding_picture() {
    let (source, head) = (shared("video/footage/vtest.avi"), shared("video/footage/astronaut.png"));
    let shell = Shell::new();
    shell.put("head.png", std::fs::read(head).unwrap());
    let nod = "[1]scale=192:192[head];[wall][head]overlay=96+6*sin(n/3):48+14*sin(n/2.4)";
    for (name, wall) in [("sharp", "null"), ("blurred", "gblur=sigma=8"), ("plain", "lutyuv=y=150")]
    {
        let graph = format!("[0]scale=384:288,{wall},noise=alls=4:allf=t[wall];{nod}");
        ffmpeg(
            &shell,
            &source,
            &format!(
                "-i head.png -filter_complex {graph} -frames:v 60 -pix_fmt yuv420p {name}.y4m"
            ),
        );
        let steady = shell.run(&format!("stabilize {name}.y4m -")).succeeds();
        assert!(steady == shell.get(&format!("{name}.y4m")), "a {name} wall");
    }
}
