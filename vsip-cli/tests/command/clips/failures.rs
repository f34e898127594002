//! Awkward names, damage, a missing or failing ffmpeg, and signals.

use super::{COPY, PICTURE, SOUND};
use crate::shell::{Outcome, Shell};

const FRAME: &[u8] = b"YUV4MPEG2 W2 H2 F25:1\nFRAME\nabcdef";

#[test]
fn a_missing_ffmpeg_is_named_and_y4m_needs_none() {
    let shell = Shell::new();
    shell.put("in.y4m", FRAME);
    shell.put("old.mp4", "precious");
    let run = |line: &str| {
        Outcome::from(shell.command(line).env("PATH", shell.path("none")).output().unwrap())
    };
    run("contrast in.y4m old.mp4")
        .fails("old.mp4: this is not y4m, so it needs ffmpeg, which is not on the PATH");
    run("contrast old.mp4 out.y4m").fails("old.mp4: this is not y4m, so it needs ffprobe");
    run("info old.mp4").fails("install ffmpeg");
    assert_eq!((shell.get("old.mp4"), shell.count_files()), (b"precious".to_vec(), 2));
    run("contrast in.y4m out.y4m").succeeds();
}

#[test]
#[cfg(unix)]
#[ignore = "needs ffmpeg"]
fn names_are_only_names() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} -t 0.2 plain.mp4"));
    shell.ffmpeg(&format!("{PICTURE} -frames:v 1 -update 1 plain.png"));
    for stem in ["-y", "pipe:0", "concat:a|b", "file:x", "10:30 \"é\" $HOME", "%03d%"] {
        for (extension, streams) in [("mp4", 2), ("png", 1)] {
            let (input, output) = (format!("{stem}.{extension}"), format!("{stem}.mkv"));
            shell.put(&input, shell.get(&format!("plain.{extension}")));
            shell.run(&format!("{COPY} -- '{input}' '{output}'")).succeeds();
            assert_eq!(shell.streams(&format!("'file:{output}'"), "index").len(), streams);
        }
    }
    assert_eq!(shell.count_files(), 2 + 6 * 3);
}

#[test]
#[ignore = "needs ffmpeg"]
fn damage_keeps_the_old_output_unless_it_is_salvaged() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} -c:v libx264 -movflags +faststart whole.mp4"));
    shell.ffmpeg("-i whole.mp4 -c copy whole.mkv");
    shell.ffmpeg("-i whole.mp4 -c copy late.mp4");
    shell.ffmpeg("-i whole.mp4 -vn sound.mp4");
    let cut = |name| shell.get(name)[..shell.get(name).len() * 2 / 3].to_vec();
    let mut holed = shell.get("whole.mp4");
    let middle = holed.len() / 2;
    holed[middle..middle + 2000].fill(0xff);
    for (bytes, cause) in [
        (cut("whole.mp4"), "in.mp4: it is damaged"),
        (cut("whole.mkv"), "in.mp4: it is damaged"),
        (holed, "in.mp4: it is damaged"),
        (cut("late.mp4"), "moov atom not found"),
        (shell.get("sound.mp4"), "in.mp4: it has no video"),
        (b"some text".to_vec(), "in.mp4: it cannot be read as a clip"),
        (Vec::new(), "in.mp4: it is empty"),
    ] {
        shell.put("in.mp4", bytes);
        shell.put("old.mp4", "precious");
        shell.run(&format!("{COPY} in.mp4 old.mp4")).fails(cause);
        assert_eq!((shell.get("old.mp4"), shell.count_files()), (b"precious".to_vec(), 6));
        if cause.ends_with("damaged") {
            shell
                .run(&format!("{COPY} in.mp4 old.mp4 --salvage"))
                .warns("could not decode all of it");
            assert!(shell.times("old.mp4", "v").len() > 8);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_failing_encoder_is_quoted_and_keeps_the_old_output() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} in.mp4"));
    shell.put("old.mp4", "precious");
    shell
        .run(&format!("{COPY} in.mp4 old.mp4 --encode '-c:v nonesuch'"))
        .fails("Unknown encoder 'nonesuch'");
    shell
        .run(&format!("{COPY} in.mp4 old.mp4 --encode '-c:v h261'"))
        .fails("old.mp4: ffmpeg failed");
    shell
        .pipe(&format!("{COPY} - old.mp4"), &[FRAME, b"no frame"].concat())
        .fails("frame 1 does not start");
    shell.run(&format!("{COPY} old.mp4 old.mp4")).fails("old.mp4: ");
    shell.run(&format!("{COPY} in.mp4 in.mp4")).fails("also the input");
    assert_eq!((shell.get("old.mp4"), shell.count_files()), (b"precious".to_vec(), 2));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs ffmpeg"]
fn a_signal_to_any_of_the_three_leaves_no_draft_and_no_process() {
    use std::path::Path;
    use std::process::Command;

    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} short.mp4"));
    shell.ffmpeg("-stream_loop 2000 -i short.mp4 -c copy in.mp4");
    shell.put("old.mp4", "precious");
    let has_started = || {
        let is_draft = |name: &str| name.starts_with(".vsip-");
        let mut files = shell.path(".").read_dir().unwrap().map(Result::unwrap);
        files.any(|it| {
            is_draft(&it.file_name().to_string_lossy()) && it.metadata().unwrap().len() > 0
        })
    };
    for (victim, signal) in
        [(0, "TERM"), (0, "INT"), (1, "KILL"), (1, "TERM"), (2, "KILL"), (2, "TERM")]
    {
        let child = shell.start(&format!("{COPY} in.mp4 old.mp4"));
        while !has_started() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let id = child.id();
        let children = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        let ids: Vec<String> =
            format!("{id} {children}").split_whitespace().map(str::to_owned).collect();
        assert_eq!(ids.len(), 3);
        let kill = format!("kill -s {signal} {}", ids[victim]);
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let outcome = Outcome::from(child.wait_with_output().unwrap());
        match victim {
            0 => assert_eq!((outcome.code, &outcome.stderr[..]), (None, "")),
            _ => outcome.fails("ffmpeg failed"),
        }
        assert!(ids.iter().all(|id| !Path::new("/proc").join(id).exists()));
        assert_eq!((shell.get("old.mp4"), shell.count_files()), (b"precious".to_vec(), 3));
    }
}
