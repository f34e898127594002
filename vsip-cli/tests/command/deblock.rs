//! `vsip deblock`.

use std::ffi::OsStr;
use std::process::Command;

use vsip_io::sigmf::Value;

use crate::shell::{Shell, program, python, shared};

const WIDTH: usize = 64;
const HEIGHT: usize = 48;

/// Three mono frames of a ramp whose blocks are flat, in the 8 or 10 bits that `tags` names.
fn stairs(tags: &str) -> Vec<u8> {
    let (depth, mut frame) = (if tags.contains("mono10") { 10 } else { 8 }, b"FRAME\n".to_vec());
    for k in 0..WIDTH * HEIGHT {
        let level = (60 + 4 * (k / WIDTH / 8 + k % WIDTH / 8) as u16) << (depth - 8);
        frame.extend(&level.to_le_bytes()[..usize::div_ceil(depth, 8)]);
    }
    [format!("YUV4MPEG2 W{WIDTH} H{HEIGHT} F30:1 {tags}\n").into_bytes(), frame.repeat(3)].concat()
}

/// The greatest step along the last row of a clip whose samples have so many bytes.
fn greatest_step(clip: &[u8], size: usize) -> u16 {
    let row = clip[clip.len() - WIDTH * size..].chunks(size);
    let levels: Vec<u16> =
        row.map(|bytes| bytes.iter().rfold(0, |high, &low| high << 8 | u16::from(low))).collect();
    levels.windows(2).map(|pair| pair[0].abs_diff(pair[1])).max().unwrap()
}

#[test]
fn stairs_become_a_ramp_and_the_map_shows_their_edges() {
    let (shell, clip) = (Shell::new(), stairs("Cmono Xsome=thing"));
    shell.put("in.y4m", &clip);
    shell.run("deblock in.y4m out.y4m --map map.y4m").succeeds();
    let smooth = shell.get("out.y4m");
    assert!(smooth.len() == clip.len() && smooth[..50] == clip[..50]);
    assert_eq!((greatest_step(&clip, 1), greatest_step(&smooth, 1)), (4, 1));
    assert!(shell.pipe("deblock - -", &clip).succeeds() == smooth);

    let map = shell.get("map.y4m");
    let (header, frames) = map.split_at(map.iter().position(|&byte| byte == b'\n').unwrap() + 1);
    let header = String::from_utf8_lossy(header);
    assert!(header.starts_with("YUV4MPEG2 W64 H48 F30:1") && header.contains("C444"), "{header}");
    assert_eq!(frames.len(), 3 * (6 + 3 * WIDTH * HEIGHT));
    let red = &frames[frames.len() - WIDTH..];
    assert!((0..WIDTH).filter(|&x| red[x] < 128).eq((8..WIDTH).step_by(8)));
}

#[test]
fn the_strength_and_the_quantiser_set_how_much_is_done() {
    let (shell, clip) = (Shell::new(), stairs("Cmono10"));
    assert!(shell.pipe("deblock - - --strength 0", &clip).succeeds() == clip);
    let [fine, coarse] = [1, 20].map(|quantizer| {
        greatest_step(
            &shell.pipe(&format!("deblock - - --quantizer {quantizer}"), &clip).succeeds(),
            2,
        )
    });
    assert!(fine > 8 && coarse < 4, "{fine}, {coarse}");
}

#[test]
fn a_failure_names_its_cause_and_keeps_old_outputs() {
    let shell = Shell::new();
    shell.put("in.y4m", [stairs("Cmono"), b"oops, no frame".to_vec()].concat());
    shell.put("fields.y4m", stairs("Cmono It"));
    shell.put("old", "precious");
    shell.put("map", "precious");
    for (line, cause) in [
        ("in.y4m old --map map", "frame 3 does not start"),
        ("fields.y4m old --map map", "fields.y4m: the frames are interlaced"),
        ("in.y4m old --strength 5", "from 0 to 4"),
        ("in.y4m old --quantizer 0", "1..=127"),
        ("in.y4m in.y4m", "also the input"),
        ("in.y4m old --map in.y4m", "also the input"),
        ("in.y4m new --map ./new", "the map is also the output"),
        ("in.y4m - --map -", "the map is also the output"),
    ] {
        shell.run(&format!("deblock {line}")).fails(cause);
        assert!(shell.get("old") == b"precious" && shell.get("map") == b"precious");
        assert_eq!(shell.count_files(), 4);
    }
}

#[test]
#[ignore = "needs the reference recordings, in ../shared or in $VSIP_SHARED"]
fn recordings_from_real_tools_keep_their_headers_and_lengths() {
    let (shell, mut count) = (Shell::new(), 0);
    for path in shared("files/y4m").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let bytes = std::fs::read(&path).unwrap();
        shell.put("in.y4m", &bytes);
        let outcome = shell.run("deblock in.y4m - --quantizer 12 --map map.y4m");
        match path.file_stem().unwrap().to_str().unwrap() {
            "ffmpeg_tff" | "ffmpeg_bff" | "synthetic_mixed" => outcome.fails("interlaced"),
            "ffmpeg_odd420p10" => outcome.fails("ffmpeg 5.1 writes short frames"),
            name => {
                let header = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap();
                let result = outcome.succeeds();
                assert!(result.starts_with(header) && result.len() == bytes.len(), "{name}");
            }
        }
        count += 1;
    }
    assert!(count >= 35, "{count}");
}

/// `spp` is the best gain in dB of ffmpeg 5.1's filter, from benches/score_spp.py: for MPEG-2 and then
/// MJPEG, at quantisers 6, 12 and 24, and for H.264 at crf 38.
fn assert_beats(footage: &str, scale: &str, spp: [&[f64]; 3]) {
    let shell = Shell::new();
    let output_of = |command: &mut Command| {
        let output = command.current_dir(shell.path(".")).output().expect("it runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let script = |words: &[&OsStr]| {
        output_of(Command::new(python()).arg(shared("video/deblock_score.py")).args(words))
    };
    let (source, program) = (shared(&format!("video/footage/{footage}")), program());
    for (codec, spp) in ["mpeg2", "mjpeg", "h264"].into_iter().zip(spp) {
        // The script has no H.264, so its input is coded again.
        let made = if codec == "h264" { ["--q", "38"] } else { ["--codec", codec] };
        let options = [codec, made[0], made[1], "--vf", scale].map(AsRef::as_ref);
        script(&[&["make".as_ref(), source.as_ref()], &options[..]].concat());
        if codec == "h264" {
            for line in [
                "-i h264/clean.y4m -c:v libx264 -crf 38 -threads 1 h264/q38.mkv",
                "-i h264/q38.mkv h264/q38.y4m",
            ] {
                output_of(Command::new("ffmpeg").args(["-nostdin", "-y"]).args(line.split(' ')));
            }
        }
        let mut words = ["score", codec, "--", "", "deblock", "{in}", "{out}"].map(AsRef::as_ref);
        words[3] = program.as_os_str();
        let rows: Vec<Value> = script(&words).lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(rows.len(), 1 + spp.len());
        // It is null if nothing was changed.
        assert!(rows[0]["psnr"].as_f64().is_none_or(|psnr| psnr > 50.0), "{}", rows[0]);
        for (row, spp) in rows[1..].iter().zip(spp) {
            assert!(row["psnr_gain"].as_f64().unwrap() >= 1.15 * spp, "{footage}, {codec}: {row}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn compressed_recordings_gain_more_than_from_spp() {
    assert_beats(
        "vtest.avi",
        "scale=460:344",
        [&[0.271, 0.326, 0.363], &[0.353, 0.430, 0.483], &[0.114]],
    );
    assert_beats(
        "cockatoo.mp4",
        "scale=640:-2",
        [&[0.971, 1.036, 1.021], &[0.832, 1.089, 1.252], &[0.260]],
    );
    assert_beats(
        "carphone_pristine.mp4",
        "null",
        [&[0.382, 0.397, 0.376], &[0.656, 0.755, 0.795], &[0.130]],
    );
}
