//! Each frame keeps its time, and its place beside the sound.

use super::{COPY, PICTURE, SOUND};
use crate::shell::Shell;

/// Frames of 1001/30000 s, some of them missing, and all a little off their places.
const UNEVEN: &str = "-f lavfi -i testsrc2=size=96x64:rate=30000/1001:duration=1.5 -f lavfi -i sine=duration=2 \
     -vf \"select='not(between(n,7,19))',settb=1/90000,setpts='PTS+mod(N*N,7)*301'\" -fps_mode passthrough \
     -enc_time_base:v 1/90000";

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(is_near && found.len() == expected.len(), "{found:?}\n{expected:?}");
}

/// The times of the frames, from the middle of the sound, which an encoder's padding does not move.
fn beside_the_sound(shell: &Shell, name: &str) -> Vec<f64> {
    let sound = shell.times(name, "a:0");
    let anchor = sound[sound.len() - 10];
    shell.times(name, "v:0").iter().map(|time| time - anchor).collect()
}

fn duration(shell: &Shell, name: &str) -> f64 {
    super::facts(&shell.probe(&format!("-show_format {name}")), "format/duration").parse().unwrap()
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_clock_that_starts_late_is_set_to_zero() {
    let shell = Shell::new();
    for name in ["in.m3u8", "in.flv", "in.mkv", "in.nut", "in.mp4"] {
        let inputs = format!("-itsoffset 0.2 {PICTURE} {SOUND} -fps_mode passthrough");
        shell.ffmpeg(&format!("{inputs} -c:v libx264 -c:a aac -output_ts_offset 3600 {name}"));
        for output in ["out.mp4", "out.mkv"] {
            shell.run(&format!("{COPY} {name} {output}")).succeeds();
            assert_near(&[duration(&shell, output)], &[1.2], 0.05);
            assert_near(&beside_the_sound(&shell, output), &beside_the_sound(&shell, name), 2e-3);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn sound_that_an_edit_list_hides_stays_out() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} -c:v libx264 whole.mp4"));
    shell.ffmpeg("-ss 0.6 -i whole.mp4 -c copy cut.mp4");
    let sound = |name: &str| shell.ffmpeg(&format!("-i {name} -f s16le -")).len() as f64 / 96e3;
    for output in ["out.mkv", "out.mov", "out.ts", "out.avi", "out.nut"] {
        assert_eq!(shell.run(&format!("{COPY} cut.mp4 {output}")).code, Some(0));
        assert_near(&[duration(&shell, output), sound(output)], &[0.4, 0.4], 0.06);
    }
    assert_eq!(sound("out.mkv"), sound("cut.mp4"));
    assert_eq!(shell.times("out.mkv", "v")[0], 0.0);
    assert_eq!(shell.streams("out.mov", "codec_name"), ["h264", "aac"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn subtitles_that_an_edit_list_hides_stay_out() {
    let shell = Shell::new();
    let cue = |(start, end)| format!("1\n00:00:00,{start} --> 00:00:00,{end}\nTo {end}\n\n");
    shell.put("in.srt", [(100, 200), (300, 600), (700, 900)].map(cue).concat());
    shell.ffmpeg(&format!("{PICTURE} -i in.srt -c:s mov_text whole.mp4"));
    shell.ffmpeg("-itsoffset -0.4 -i whole.mp4 -map 0 -c copy -copyts cut.mp4");
    shell.run(&format!("{COPY} cut.mp4 out.mkv")).succeeds();
    assert_eq!(shell.times("out.mkv", "v")[0], 0.0);
    let text = String::from_utf8(shell.ffmpeg("-i out.mkv -f srt -")).unwrap();
    assert!(text.contains("To 900") && !text.contains("To 200"), "{text}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_last_frame_that_is_held_stays_as_long() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} -final_delay 400 in.gif"));
    shell.ffmpeg("-i in.gif -c copy in.mov");
    shell.ffmpeg("-i in.mov -c copy -strict -1 -allow_raw_vfw 1 in.mkv");
    // The last pair starts from a clip whose last frame but one is held.
    for (name, output) in [
        ("in.gif", "out.mkv"),
        ("in.mkv", "out.mp4"),
        ("in.mov", "out.mp4"),
        ("out.mp4", "again.mp4"),
    ] {
        assert_eq!(shell.run(&format!("{COPY} {name} {output}")).code, Some(0));
        assert_near(&[duration(&shell, output)], &[4.96], 0.05);
        assert_near(&shell.times(output, "v")[..25], &shell.times(name, "v")[..25], 1e-3);
        let pixels = shell.pixels(output, "gray");
        let frames: Vec<_> = pixels.chunks(96 * 64).collect();
        assert!(super::psnr(frames[24], frames[frames.len() - 1]) > 40.0);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn uneven_frames_keep_their_times() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{UNEVEN} in.mp4"));
    shell.run("stabilize in.mp4 out.mp4 --look-ahead 3").succeeds();
    assert_eq!(shell.times("out.mp4", "v"), shell.times("in.mp4", "v"));
    assert_eq!(shell.times("out.mp4", "a"), shell.times("in.mp4", "a"));
    shell.run(&format!("{COPY} in.mp4 out.mkv")).succeeds();
    assert_near(&beside_the_sound(&shell, "out.mkv"), &beside_the_sound(&shell, "in.mp4"), 1.1e-3);

    let piped = shell.run(&format!("{COPY} in.mp4 -")).warns("its frame rate varies");
    shell.pipe(&format!("{COPY} - piped.mp4 --copy-from in.mp4"), &piped).succeeds();
    assert_eq!(shell.times("piped.mp4", "v"), shell.times("in.mp4", "v"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn streams_that_start_apart_stay_so() {
    let shell = Shell::new();
    for (inputs, name) in [
        (format!("-itsoffset 0.52 {PICTURE} {SOUND}"), "in.mp4"),
        (format!("{PICTURE} -itsoffset 0.3 {SOUND}"), "in.mov"),
        (format!("-itsoffset 5.4 {PICTURE} -itsoffset 5 {SOUND}"), "in.mkv"),
        (format!("-itsoffset 0.4 {PICTURE} {SOUND} -output_ts_offset 7000"), "in.ts"),
        (format!("{PICTURE} -itsoffset 0.4 {SOUND}"), "late.ts"),
    ] {
        shell.ffmpeg(&format!("{inputs} -fps_mode passthrough -c:v libx264 -c:a ac3 {name}"));
        for output in ["out.mp4", "out.mkv", "out.ts"] {
            shell.run(&format!("{COPY} {name} {output}")).succeeds();
            assert_near(&beside_the_sound(&shell, output), &beside_the_sound(&shell, name), 1.1e-3);
        }
        let (start, tolerance) = match name {
            "in.ts" | "late.ts" => (0.2, 0.25),
            // The sound starts at 0, with its encoder's 256 samples of padding.
            "in.mkv" => (0.4, 7e-3),
            _ => (shell.times(name, "v")[0], 1.1e-3),
        };
        assert_near(&shell.times("out.mp4", "v")[..1], &[start], tolerance);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_between_key_frames_shows_the_same_frames() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} -c:v libx264 -g 10 whole.mp4"));
    shell.ffmpeg("-ss 0.2 -i whole.mp4 -c copy cut.mp4");
    shell.run(&format!("{COPY} cut.mp4 out.mp4")).succeeds();
    assert_eq!(shell.times("out.mp4", "v"), shell.times("cut.mp4", "v"));
    assert_near(&beside_the_sound(&shell, "out.mp4"), &beside_the_sound(&shell, "cut.mp4"), 1e-4);
    assert_eq!(crate::shell::row(&shell.run("info cut.mp4").succeeds(), "frames"), "20");

    shell.ffmpeg("-i whole.mp4 -c copy whole.ts");
    shell.put("cut.ts", &shell.get("whole.ts")[188 * 20..]);
    shell.run(&format!("{COPY} cut.ts out.mp4")).warns("could not decode all of it");
    assert_near(&beside_the_sound(&shell, "out.mp4"), &beside_the_sound(&shell, "cut.ts"), 1.1e-3);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_broadcast_whose_clock_jumps_back_plays_on() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} -c:v libx264 -c:a mp2 part.ts"));
    shell.put("in.ts", shell.get("part.ts").repeat(2));
    assert_eq!(shell.run(&format!("{COPY} in.ts out.mkv")).code, Some(0));
    let (picture, sound) = (shell.times("out.mkv", "v"), shell.times("out.mkv", "a"));
    assert_eq!(picture.len(), 50);
    assert_near(&[picture[49], sound[sound.len() - 1]], &[2.0, 2.0], 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_container_gets_each_frame_once_at_its_rate() {
    let shell = Shell::new();
    shell.ffmpeg(&format!(
        "-f lavfi -i testsrc2=size=96x64:rate=30000/1001:duration=1 {SOUND} in.mkv"
    ));
    let piped = shell.run(&format!("{COPY} in.mkv -")).warns("y4m has no sound");
    assert!(!piped.windows(6).any(|bytes| bytes == b"FRAME "));
    let expected = shell.pixels("in.mkv", "yuv420p");
    for extension in "mp4 M4V 3gp mov mkv webm ts m2ts avi mpg flv wmv nut mxf h264".split(' ') {
        let name = format!("out.{extension}");
        let outcome = shell.run(&format!("{COPY} in.mkv {name}"));
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        assert!(super::psnr(&shell.pixels(&name, "yuv420p"), &expected) > 40.0, "{name}");
        let kinds = shell.streams(&name, "codec_type");
        assert_eq!(kinds, ["video", "audio"][..if extension == "h264" { 1 } else { 2 }], "{name}");
    }
    shell.pipe(&format!("{COPY} - piped.mp4"), &piped).succeeds();
    let facts = "r_frame_rate avg_frame_rate nb_frames";
    assert_eq!(shell.streams("piped.mp4", facts), ["30000/1001 30000/1001 30"]);
}
