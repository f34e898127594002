//! Depth, layout, colour, aspect and rotation.

use super::{COPY, LOSSLESS, PICTURE, facts, psnr};
use crate::shell::{Shell, row};

const LOOKS: &str = "width height pix_fmt sample_aspect_ratio color_range color_space color_transfer \
                     color_primaries chroma_location";
const HDR10: &str = "-vf format=yuv420p10,setparams=range=tv:color_primaries=bt2020:color_trc=smpte2084:\
     colorspace=bt2020nc -c:v libx265 -x265-params log-level=none:chromaloc=2:max-cll=900,300:\
     master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)";

#[test]
#[ignore = "needs ffmpeg"]
fn samples_pass_unchanged_at_any_depth_layout_and_size() {
    let shell = Shell::new();
    for format in
        "yuv420p yuv420p10le yuv422p12le yuv444p16le yuv411p gray gray10le yuva420p yuva444p10le"
            .split(' ')
    {
        shell.ffmpeg(&format!("{PICTURE} -t 0.2 -vf scale=95:63,format={format} -c:v ffv1 in.mkv"));
        shell.run(&format!("{COPY} in.mkv out.mkv {LOSSLESS}")).succeeds();
        assert_eq!(shell.streams("out.mkv", "pix_fmt"), [format]);
        assert!(shell.pixels("out.mkv", format) == shell.pixels("in.mkv", format), "{format}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_tags_are_kept_through_files_pipes_and_y4m() {
    let shell = Shell::new();
    let tagged = |range: &str, colours: [&str; 3]| {
        let [primaries, transfer, matrix] = colours;
        format!(
            "setparams=range={range}:color_primaries={primaries}:color_trc={transfer}:colorspace={matrix}"
        )
    };
    for (options, picture) in [
        (
            format!("-vf setsar=32/27,{}", tagged("tv", ["bt470bg", "bt709", "smpte170m"])),
            "8-bit 4:2:0, BT.601",
        ),
        (
            format!("-vf {}", tagged("pc", ["smpte432", "iec61966-2-1", "bt709"])),
            "8-bit 4:2:0, full range, BT.709",
        ),
        (
            format!(
                "-vf format=yuv420p10,{}",
                tagged("tv", ["bt2020", "arib-std-b67", "bt2020nc"])
            ),
            "10-bit 4:2:0, BT.2020, HLG",
        ),
        (HDR10.to_owned(), "10-bit 4:2:0, top-left chroma, BT.2020, PQ"),
    ] {
        shell.ffmpeg(&format!("{PICTURE} -t 0.2 {options} in.mp4"));
        shell.run(&format!("{COPY} in.mp4 out.mp4")).succeeds();
        let piped = shell.run(&format!("{COPY} in.mp4 -")).succeeds();
        shell.pipe(&format!("{COPY} - middle.y4m"), &piped).succeeds();
        shell.run(&format!("{COPY} middle.y4m piped.mp4")).succeeds();
        for name in ["out.mp4", "piped.mp4"] {
            assert_eq!(shell.streams(name, LOOKS), shell.streams("in.mp4", LOOKS), "{name}");
            assert!(psnr(&shell.pixels(name, "gray"), &shell.pixels("in.mp4", "gray")) > 40.0);
        }
        for name in ["in.mp4", "middle.y4m"] {
            let listing = shell.run(&format!("info {name}")).succeeds();
            assert_eq!(row(&listing, "picture"), format!("96 x 64 {picture}"));
        }
        let format = &shell.streams("in.mp4", "pix_fmt")[0];
        assert!(shell.pixels("middle.y4m", format) == shell.pixels("in.mp4", format));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn hdr10_keeps_its_mastering_display_and_light_levels() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} -t 0.2 {HDR10} in.mp4"));
    shell.run(&format!("{COPY} in.mp4 out.mkv")).succeeds();
    shell
        .run(&format!("{COPY} out.mkv out.mp4 --encode '-x265-params bframes=0 -crf 30'"))
        .succeeds();
    let report = shell.probe("-show_frames out.mp4");
    let all = report["frames"][0]["side_data_list"].as_array().unwrap();
    let all: Vec<String> = all
        .iter()
        .map(|it| facts(it, "red_x green_y min_luminance max_content max_average"))
        .collect();
    assert!(all.contains(&"34000/50000 34500/50000 50/10000".to_owned()), "{all:?}");
    assert!(all.contains(&"900 300".to_owned()), "{all:?}");
    assert!(!report.to_string().contains(r#""pict_type":"B""#));
}

#[test]
fn options_state_the_colour_of_a_plain_y4m() {
    let (shell, header) = (Shell::new(), "YUV4MPEG2 W8 H8 F25:1 C420p10");
    let clip = |tag: &str| [format!("{header}{tag}\nFRAME\n").as_bytes(), &[1; 192]].concat();
    for (options, tag) in [
        ("--transfer pq", " XCICP=9,16,9"),
        ("--transfer HLG --matrix bt709", " XCICP=9,18,1"),
        ("--matrix bt601 --primaries bt470bg", " XCICP=5,2,6"),
    ] {
        assert!(shell.pipe(&format!("{COPY} - - {options}"), &clip("")).succeeds() == clip(tag));
    }
    let retagged = shell.pipe(&format!("{COPY} - - --transfer sdr"), &clip(" XCICP=9,16,9"));
    assert!(retagged.succeeds() == clip(" XCICP=9,1,9"));
    shell.run(&format!("{COPY} - - --transfer dolby")).fails("expected one of bt709");
}

#[test]
#[ignore = "needs ffmpeg"]
fn rgb_palettes_jpeg_and_odd_sizes_keep_their_colours() {
    let shell = Shell::new();
    for (options, name) in [
        ("-vf format=rgb24 -c:v png", "in.mov"),
        ("-vf scale=1280:720,format=bgr0 -c:v ffv1", "large.mkv"),
        ("-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none -c:v png", "in.avi"),
        ("-vf format=yuvj422p -c:v mjpeg", "jpeg.avi"),
        ("-vf scale=95:63,format=yuvj420p -c:v mjpeg", "odd.avi"),
        ("-vf scale=95:63,format=yuv420p -c:v ffv1", "odd.mkv"),
        ("-vf format=uyvy422 -c:v rawvideo", "packed.avi"),
        ("-vf format=gray -c:v png", "grey.mov"),
        ("-vf split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none", "in.gif"),
    ] {
        shell.ffmpeg(&format!(
            "-f lavfi -i gradients=size=96x64:seed=1:c0=red:c1=0x2060c0:d=1 -t 0.12 {options} {name}"
        ));
        let outcome = shell.run(&format!("{COPY} {name} out.mp4"));
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        let likeness = psnr(&shell.pixels("out.mp4", "rgb24"), &shell.pixels(name, "rgb24"));
        assert!(likeness > 40.0, "{name}: {likeness}");
    }
    shell.run(&format!("{COPY} in.gif out.gif")).succeeds();
    assert!(psnr(&shell.pixels("out.gif", "rgb24"), &shell.pixels("in.gif", "rgb24")) > 40.0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn opacity_is_kept_where_the_container_has_it() {
    let shell = Shell::new();
    let alpha =
        |name: &str| shell.pixels(name, "rgba").into_iter().skip(3).step_by(4).collect::<Vec<_>>();
    shell.ffmpeg(&format!(
        "{PICTURE} -t 0.2 -vf format=yuva444p,geq=lum=p(X\\\\,Y):a=X*2 -c:v prores_ks in.mov"
    ));
    for name in ["out.mov", "out.mkv"] {
        assert_eq!(shell.run(&format!("{COPY} in.mov {name}")).code, Some(0));
        assert!(psnr(&alpha(name), &alpha("in.mov")) > 48.0, "{name}");
    }
    shell.run(&format!("{COPY} in.mov out.webm")).warns("its samples have 8 bits");
    shell.run(&format!("{COPY} out.webm out.y4m")).succeeds();
    assert!(psnr(&alpha("out.y4m"), &alpha("in.mov")) > 40.0);
    shell.run(&format!("{COPY} in.mov out.mp4")).warns("transparency is lost");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_turned_clip_is_shown_the_same_way_up() {
    let shell = Shell::new();
    shell.ffmpeg(&format!("{PICTURE} -t 0.2 -vf setsar=4/3 plain.mp4"));
    for matrix in [[0, 1, -1, 0], [0, -1, 1, 0], [-1, 0, 0, -1], [0, 1, 1, 0]] {
        let mut file = shell.get("plain.mp4");
        let start = file.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
        for (offset, value) in [0, 4, 12, 16].into_iter().zip(matrix) {
            file[start + offset..][..4].copy_from_slice(&i32::to_be_bytes(value << 16));
        }
        shell.put("in.mp4", file);
        for name in ["out.mp4", "out.mkv", "out.y4m"] {
            shell.run(&format!("{COPY} in.mp4 {name}")).succeeds();
            let likeness = psnr(&shell.pixels(name, "gray"), &shell.pixels("in.mp4", "gray"));
            assert!(likeness > 40.0, "{matrix:?} to {name}: {likeness}");
        }
        let stored =
            |name| shell.streams(name, "width sample_aspect_ratio side_data_list/0/rotation");
        assert_eq!(stored("out.mp4"), stored("in.mp4"), "{matrix:?}");
        assert_eq!(stored("out.mkv"), [if matrix[0] == 0 { "64 3:4" } else { "96 4:3" }]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn fields_keep_their_order() {
    let shell = Shell::new();
    for (order, flags) in [("tff", "1 1"), ("bff", "1 0")] {
        shell.ffmpeg(&format!("{PICTURE} -t 0.2 -vf setfield={order} -flags +ildct+ilme in.mp4"));
        shell.run("stabilize in.mp4 out.mp4").fails("in.mp4: the frames are interlaced");
        shell.run("contrast in.mp4 out.mp4").succeeds();
        let report = shell.probe("-show_frames out.mp4");
        assert_eq!(facts(&report["frames"][0], "interlaced_frame top_field_first"), flags);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
#[cfg(unix)]
fn the_command_in_the_refusal_of_fields_works_and_keeps_the_sound() {
    let shell = Shell::new();
    let inputs = format!("{PICTURE} {} -t 0.2 -vf setfield=tff -flags +ildct+ilme", super::SOUND);
    shell.ffmpeg(&format!("{inputs} -c:a ac3 -f mpegts \"file:-it's: a.mts\""));
    for line in ["enhance", "deblock", "stabilize --look-ahead 3"] {
        let refusal = shell.run(&format!("{line} -- \"-it's: a.mts\" out.mp4"));
        let advice = refusal.stderr.lines().last().unwrap().to_owned();
        refusal.fails("interlaced");
        let mut sh = std::process::Command::new("sh");
        sh.arg("-c").arg(advice.replace("| vsip", r#"| "$0""#)).arg(crate::shell::program());
        crate::shell::Outcome::from(sh.current_dir(shell.path(".")).output().unwrap()).succeeds();
        assert_eq!(shell.streams("out.mp4", "codec_name"), ["h264", "ac3"]);
        assert_eq!(shell.times("out.mp4", "v").len(), 10);
        std::fs::remove_file(shell.path("out.mp4")).unwrap();
    }
}
