//! Sound, subtitles, chapters, covers and metadata.

use super::{COPY, PICTURE, SOUND, facts};
use crate::shell::{Shell, row};

const NOTES: &str = ";FFMETADATA1\ntitle=A day; out\ncomment=50% \"off\"\n\
     [CHAPTER]\nTIMEBASE=1/10\nSTART=0\nEND=4\ntitle=One\n[CHAPTER]\nTIMEBASE=1/10\nSTART=4\nEND=10\ntitle=Two\n";
const SUBTITLES: &str = "1\n00:00:00,200 --> 00:00:00,700\nHello\n\n";
const LISTING: &str = "codec_name tags/language disposition/default disposition/attached_pic";

/// A folder with `in.mkv`, which has some of everything.
fn folder() -> Shell {
    let shell = Shell::new();
    shell.put("notes.txt", NOTES);
    shell.put("words.srt", SUBTITLES);
    shell.ffmpeg(&format!("{PICTURE} -frames:v 1 -update 1 cover.png"));
    shell.ffmpeg(&format!(
        "{PICTURE} {SOUND} -i words.srt -i notes.txt -map 1 -map 0 -map 1 -map 2 -map_metadata 3 -c:v libx264 \
         -c:a:0 pcm_s16le -c:a:1 ac3 -c:s srt -disposition:0 0 -disposition:1 default -disposition:2 default \
         -metadata:s:0 language=fra -metadata:s:1 language=jpn -metadata:s:2 language=deu -metadata:s:3 language=eng \
         -attach notes.txt -metadata:s:4 mimetype=text/plain -attach cover.png -metadata:s:5 mimetype=image/png in.mkv"
    ));
    shell
}

fn notes(shell: &Shell, name: &str) -> Vec<String> {
    let report = shell.probe(&format!("-show_chapters -show_format {name}"));
    let chapters = report["chapters"].as_array().unwrap().iter();
    let words = shell.ffmpeg(&format!("-i {name} -map 0:s -f srt -"));
    let words = String::from_utf8(words).unwrap().contains("Hello").to_string();
    let tags = facts(&report["format"], "tags/title tags/comment tags/COMMENT");
    chapters.map(|it| facts(it, "tags/title")).chain([tags, words]).collect()
}

fn packets(shell: &Shell, name: &str, stream: &str) -> Vec<u8> {
    shell.ffmpeg(&format!("-i {name} -map 0:{stream} -c copy -f md5 -"))
}

#[test]
#[ignore = "needs ffmpeg"]
fn each_command_keeps_every_stream_in_its_order() {
    let shell = folder();
    for command in ["enhance", "deblock", "stabilize", "contrast", "skin-tone"] {
        shell.run(&format!("{command} in.mkv out.mkv")).succeeds();
        assert_eq!(shell.streams("out.mkv", LISTING), shell.streams("in.mkv", LISTING));
    }
    assert_eq!(notes(&shell, "out.mkv"), notes(&shell, "in.mkv"));
    for stream in ["0", "2", "3", "5"] {
        assert_eq!(packets(&shell, "out.mkv", stream), packets(&shell, "in.mkv", stream));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn what_a_container_cannot_copy_is_converted_or_named() {
    let shell = folder();
    let outcome = shell.run(&format!("{COPY} in.mkv out.mp4"));
    assert!(
        outcome.stderr.contains("stream 0 (audio, pcm_s16le, fra) as it is"),
        "{}",
        outcome.stderr
    );
    outcome.warns("cannot hold stream 4 (attachment");
    let listed = shell.streams("out.mp4", "codec_name tags/language");
    assert_eq!(listed[..4], ["aac fra", "h264 jpn", "ac3 deu", "mov_text eng"]);
    assert_eq!(notes(&shell, "out.mp4"), notes(&shell, "in.mkv"));

    shell
        .run(&format!("{COPY} out.mp4 again.mp4 --encode '-c:v mpeg4 -q:v 2 -vf hflip'"))
        .succeeds();
    shell.run(&format!("{COPY} again.mp4 back.mkv")).succeeds();
    assert_eq!(notes(&shell, "back.mkv"), notes(&shell, "in.mkv"));
    let listed = shell.streams("back.mkv", "codec_name disposition/attached_pic");
    assert_eq!(listed, ["aac 0", "h264 0", "ac3 0", "subrip 0", "png 1"]);
    assert_eq!(packets(&shell, "back.mkv", "4"), packets(&shell, "in.mkv", "5"));

    shell.run(&format!("{COPY} in.mkv out.webm")).warns("is encoded with libopus");
    assert_eq!(shell.streams("out.webm", "codec_name"), ["opus", "vp9", "opus", "webvtt"]);
    shell.run(&format!("{COPY} in.mkv own.mp4 --encode '-c:a alac -sn'")).warns("attachment");
    assert_eq!(shell.streams("own.mp4", "codec_name")[..3], ["alac", "h264", "alac"]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_camera_s_tags_and_timecode_are_kept() {
    let shell = Shell::new();
    shell.ffmpeg(&format!(
        "{PICTURE} -timecode 01:02:03:04 -metadata creation_time=2020-02-02T10:00:00Z \
         -metadata com.apple.quicktime.model=Phone -movflags use_metadata_tags in.mov"
    ));
    shell.run(&format!("{COPY} in.mov out.mov")).succeeds();
    let facts_of = |name| shell.streams(name, "codec_tag_string tags/timecode tags/creation_time");
    assert_eq!(facts_of("out.mov"), facts_of("in.mov"));
    let report = shell.probe("-show_format out.mov");
    assert_eq!(facts(&report["format"], "tags/com.apple.quicktime.model"), "Phone");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_pipe_takes_its_other_streams_from_a_file() {
    let shell = folder();
    let piped = shell.ffmpeg("-i in.mkv -map 0:V -fps_mode passthrough -f yuv4mpegpipe -");
    shell.pipe(&format!("{COPY} - out.mkv --copy-from in.mkv"), &piped).succeeds();
    assert_eq!(shell.streams("out.mkv", LISTING), shell.streams("in.mkv", LISTING));
    shell.pipe(&format!("{COPY} - in.mkv --copy-from in.mkv"), &piped).fails("also the input");
    shell.pipe(&format!("{COPY} - - --copy-from in.mkv"), &piped).fails("this one is y4m");
    shell
        .pipe(&format!("{COPY} - out.mkv --copy-from gone.mkv"), &piped)
        .fails("gone.mkv: No such");
}

#[test]
#[ignore = "needs ffmpeg"]
fn info_and_motion_read_any_clip() {
    let shell = folder();
    let listing = shell.run("info in.mkv").succeeds();
    let rows =
        ["format", "frames", "frame rate", "chapters", "stream 2"].map(|name| row(&listing, name));
    assert_eq!(rows, ["h264 in Matroska / WebM", "25", "25 Hz", "2", "audio, ac3, deu"]);
    let piped = shell.ffmpeg("-i in.mkv -map 0:V -fps_mode passthrough -f yuv4mpegpipe -");
    let table = shell.run("motion in.mkv - --range 2 --mask cover.png").succeeds();
    assert!(table == shell.pipe("motion - - --range 2 --mask cover.png", &piped).succeeds());
}

#[test]
#[ignore = "needs ffmpeg"]
fn predicted_pictures_have_the_sound_or_a_warning() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} {SOUND} in.mp4"));
    shell.put(
        "motion.csv",
        "frame,x,y,w,h,ref0,mvx0,mvy0,ref1,mvx1,mvy1\n1,0,0,16,16,0,1,1,-1,0,0\n",
    );
    let line = "compensate in.mp4 motion.csv out.mp4 --background in.mp4";
    shell.run(line).warns("in.mp4: its sound, other streams and chapters are left out");
    shell.run(&format!("{line} --copy-from in.mp4")).succeeds();
    assert_eq!(shell.times("out.mp4", "a"), shell.times("in.mp4", "a"));
}
