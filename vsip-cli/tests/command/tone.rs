//! `vsip contrast`, `vsip skin-tone` and `vsip enhance`. Colours are Cb + j Cr, in levels from grey.

use std::collections::BTreeSet;
use std::process::Command;

use vsip::Complex;
use vsip::ndarray::{Array2, Array3, Array4, ArrayView2, Axis, Ix4, s};
use vsip::prelude::{Array, Tensor};
use vsip_video::y4m::Reader;

use crate::pictures::Picture;
use crate::shell::{Shell, shared};

type Colour = Complex<f64>;

const SIDE: usize = 96;
/// At a hue of 146 degrees, and the same distance from grey at 136.
const SALLOW: [u8; 2] = [107, 142];
const HEALTHY: [u8; 2] = [110, 145];
/// At 164 degrees.
const PLAINLY_OFF: [u8; 2] = [103, 135];
const SKY: [u8; 2] = [160, 110];

fn clip(tags: &str, frames: usize) -> Vec<u8> {
    clip_of(SALLOW, tags, frames)
}

/// A 4:4:4 clip of dull, shaking blocks, with this skin in the middle three quarters and sky at the sides.
fn clip_of(skin: [u8; 2], tags: &str, frames: usize) -> Vec<u8> {
    let mut bytes = format!("YUV4MPEG2 W{SIDE} H{SIDE} F25:1 {tags}\n").into_bytes();
    for frame in 0..frames {
        let luma = (0..SIDE * SIDE).map(|k| {
            let (row, column) = (k / SIDE / 8, k % SIDE / 8 + frame % 2);
            100 + 5 * row as u8 + fastrand::Rng::with_seed((row * 7919 + column) as u64).u8(..14)
        });
        let chroma = |plane: usize| {
            (0..SIDE * SIDE)
                .map(move |k| if (12..84).contains(&(k % SIDE)) { skin } else { SKY }[plane])
        };
        bytes.extend(b"FRAME\n");
        for level in luma.chain(chroma(0)).chain(chroma(1)) {
            match tags.contains("p10") {
                true => bytes.extend((u16::from(level) << 2).to_le_bytes()),
                false => bytes.push(level),
            }
        }
    }
    bytes
}

/// The luma and the chroma of each frame of an 8-bit clip.
fn frames(clip: &[u8]) -> Vec<(Array2<u8>, Array3<u8>)> {
    let mut reader = Reader::new(clip).unwrap();
    let frames = reader.frames::<u8>().unwrap().map(Result::unwrap);
    frames
        .map(|it| (it.luma().to_ndarray().unwrap(), it.chroma().unwrap().to_ndarray().unwrap()))
        .collect()
}

/// What the skin and the sky of [`clip`] have become.
fn skin_and_sky(clip: &[u8]) -> [[u8; 2]; 2] {
    let chroma = frames(clip).remove(0).1;
    [SIDE / 2, 0].map(|column| [0, 1].map(|plane| chroma[(plane, 0, column)]))
}

/// The mean and the standard deviation.
fn moments(luma: ArrayView2<'_, u8>) -> (f64, f64) {
    let (mut sum, mut squares) = (0, 0);
    for &level in luma.as_standard_layout().as_slice().unwrap() {
        (sum, squares) = (sum + level as u64, squares + level as u64 * level as u64);
    }
    let [mean, square] = [sum, squares].map(|total| total as f64 / luma.len() as f64);
    (mean, (square - mean * mean).sqrt())
}

#[test]
fn contrast_spreads_the_luma_of_files_and_pipes_alike() {
    let (shell, dull) = (Shell::new(), clip("C444 It Xsome=thing", 2));
    shell.put("in.y4m", &dull);
    shell.run("contrast in.y4m out.y4m").succeeds();
    let vivid = shell.get("out.y4m");
    assert!(vivid.starts_with(&clip("C444 It Xsome=thing", 0)) && vivid.len() == dull.len());
    assert!(shell.pipe("contrast - -", &dull).succeeds() == vivid);

    let half = shell.run("contrast in.y4m - --strength 0.5").succeeds();
    let [dull, half, vivid] = [dull, half, vivid].map(|clip| frames(&clip).remove(1));
    let [low, middle, high] = [&dull, &half, &vivid].map(|frame| moments(frame.0.view()).1);
    assert!(high > 2.0 * low && (2.0 * middle - low - high).abs() < 0.5, "{low} {middle} {high}");
}

#[test]
fn skin_tone_moves_only_what_is_plainly_off_by_default() {
    let (shell, sallow) = (Shell::new(), clip("C444", 1));
    assert!(shell.pipe("skin-tone - -", &sallow).succeeds() == sallow);
    let result = shell.pipe("skin-tone - -", &clip_of(PLAINLY_OFF, "C444", 1)).succeeds();
    // As far from grey, at 132 degrees.
    assert_eq!(skin_and_sky(&result), [[111, 147], SKY]);
}

#[test]
fn skin_tone_draws_skin_towards_its_hues() {
    let (shell, sallow) = (Shell::new(), clip("C444", 1));
    shell.put("in.y4m", &sallow);
    let healthy = shell.run("skin-tone in.y4m - --hues 133:136").succeeds();
    assert_eq!(skin_and_sky(&healthy), [HEALTHY, SKY]);
    assert!(frames(&healthy)[0].0 == frames(&sallow)[0].0);
    assert!(shell.run("skin-tone in.y4m - --hues 124:150").succeeds() == sallow);
}

#[test]
fn skin_tone_takes_a_table_and_writes_its_own() {
    let shell = Shell::new();
    shell.put("in.y4m", clip("C444", 1));
    // It adds a sixteenth of Cr to Cb, and takes 3 from Cr.
    let shifts = Array3::from_shape_fn((2, 2, 2), |(_, cr, plane)| [16 * cr as i16, -3][plane]);
    vsip_io::npy::write(shell.path("mine.npy"), &Tensor::from(&shifts)).unwrap();
    let moved = shell.run("skin-tone in.y4m - --table mine.npy").succeeds();
    assert_eq!(skin_and_sky(&moved), [[116, 139], [167, 107]]);

    shell.run("skin-tone --write-table narrow.npy --hues 133:136").succeeds();
    let healthy = shell.run("skin-tone in.y4m - --table narrow.npy").succeeds();
    assert_eq!(skin_and_sky(&healthy), [HEALTHY, SKY]);
    shell.run("skin-tone --write-table default.npy").succeeds();
    let default: Array<f32, Ix4> = shell.load("default.npy");
    assert_eq!(default.shape(), [17, 129, 129, 2]);
    assert!(
        shell.run("skin-tone in.y4m - --table default.npy").succeeds()
            == shell.run("skin-tone in.y4m - --hues 110:150").succeeds()
    );

    shell.put("old", "precious");
    shell.put("table.csv", "0,0\n0,0\n");
    let planar = Array::from(&Array4::<f32>::zeros((1, 2, 9, 9)));
    vsip_io::npy::write(shell.path("planar.npy"), &planar).unwrap();
    for command in ["skin-tone", "enhance"] {
        let run = |rest: &str| shell.run(&format!("{command} in.y4m {rest}"));
        run("old --table planar.npy").fails("planar.npy: a table is [Cb, Cr, 2]");
        run("old --table table.csv").fails("table.csv: a table is a .npy file");
        run("old --table none.npy").fails("none.npy");
        run("old --table mine.npy --hues 130:140").fails("cannot be used with");
        run("mine.npy --table mine.npy").fails("also the input");
    }
    assert_eq!(shell.get("old"), b"precious");
}

#[test]
fn the_histogram_has_cb_across_and_cr_up() {
    let shell = Shell::new();
    shell.put("in.y4m", clip("C444p10", 2));
    let result = shell.run("skin-tone in.y4m - --histogram colours.png").succeeds();
    assert!(result == shell.run("skin-tone in.y4m -").succeeds());

    // The plot is from 80 to 175. Only the commoner colour reaches the top of the scale, which is yellow.
    let picture = Picture::decode(&shell.get("colours.png"));
    let cells = |is_wanted: fn([u8; 3]) -> bool| -> BTreeSet<_> {
        let cell = |(x, y): (f64, f64)| [x, y].map(|place| 80 + (96.0 * place) as u8);
        picture.places(is_wanted).into_iter().map(cell).collect()
    };
    assert_eq!(cells(|[_, green, blue]| green > 200 && blue < 200), [SALLOW, SKY].into());
    assert_eq!(cells(|[red, _, blue]| red > 215 && blue < 200), [SALLOW].into());

    shell.run("skin-tone in.y4m out --histogram ./out").fails("also the output");
    shell.run("skin-tone in.y4m out --histogram in.y4m").fails("also the input");
    shell.pipe("skin-tone - out --histogram a.png", b"YUV4MPEG2 W4 H4 Cmono\n").fails("mono");
    assert_eq!(shell.count_files(), 2);
}

#[test]
fn enhance_is_the_chosen_commands_one_after_another() {
    let (shell, input) = (Shell::new(), clip_of(PLAINLY_OFF, "C444", 4));
    let through = |commands: &[&str]| {
        commands.iter().fold(input.clone(), |before, command| {
            let after = shell.pipe(&format!("{command} - -"), &before).succeeds();
            assert!(after != before, "{command} of {commands:?} changed nothing");
            after
        })
    };
    for (choice, commands) in [
        ("enhance", &["deblock", "stabilize", "contrast"][..]),
        (
            "enhance --hues 130:150",
            &["deblock", "stabilize", "contrast", "skin-tone --hues 130:150"],
        ),
        ("enhance --skin-tone --contrast=0.5", &["contrast --strength 0.5", "skin-tone"]),
        ("enhance --deblock=2 --quantizer 9", &["deblock --strength 2 --quantizer 9"]),
        (
            "enhance --stabilize --crop 10 --skin-tone=0.5 --hues 140:145",
            &["stabilize --crop 10", "skin-tone --strength 0.5 --hues 140:145"],
        ),
    ] {
        assert!(through(&[choice]) == through(commands), "{choice}");
    }
}

#[test]
fn a_strength_of_zero_gives_the_input() {
    let shell = Shell::new();
    for input in [clip("C444", 3), clip("C444p10 XCOLORRANGE=FULL", 3)] {
        for line in [
            "contrast - - --strength 0",
            "skin-tone - - --strength 0",
            "enhance - - --deblock=0 --contrast=0 --skin-tone=0",
        ] {
            assert!(shell.pipe(line, &input).succeeds() == input, "{line}");
        }
    }
}

#[test]
fn a_failure_names_its_cause_and_keeps_an_old_output() {
    let shell = Shell::new();
    shell.put("old", "precious");
    shell.put("in.y4m", clip("C444 It", 1));
    shell.put("bad.y4m", [clip("C444", 1), b"oops, no frame".to_vec()].concat());
    for (line, cause) in [
        ("contrast in.y4m old --strength 1.5", "from 0 to 1"),
        ("contrast bad.y4m old", "frame 1 does not start"),
        ("contrast in.y4m in.y4m", "also the input"),
        ("skin-tone in.y4m old --strength -1", "from 0 to 1"),
        ("skin-tone in.y4m old --hues 140:130", "not from 140 to 130"),
        ("skin-tone bad.y4m old --histogram new.png", "frame 1 does not start"),
        ("enhance in.y4m old", "in.y4m: the frames are interlaced"),
        ("enhance bad.y4m old --deblock=5", "from 0 to 4"),
        ("enhance in.y4m old --contrast --crop 5", "add --stabilize"),
        ("enhance in.y4m old --contrast --quantizer 5", "add --deblock"),
        ("enhance in.y4m old --contrast --hues 130:140", "add --skin-tone"),
    ] {
        shell.run(line).fails(cause);
        assert_eq!((shell.get("old"), shell.count_files()), (b"precious".to_vec(), 3), "{line}");
    }
}

#[test]
#[ignore = "needs the reference recordings, in ../shared or in $VSIP_SHARED"]
fn recordings_from_real_tools_keep_their_headers() {
    let (shell, mut count) = (Shell::new(), 0);
    for path in shared("files/y4m").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        // That file is damaged.
        if path.ends_with("ffmpeg_odd420p10.y4m") {
            continue;
        }
        let bytes = std::fs::read(&path).unwrap();
        let header = bytes.split_inclusive(|&byte| byte == b'\n').next().unwrap();
        let result = shell.pipe("enhance - - --contrast --skin-tone", &bytes).succeeds();
        assert!(result.starts_with(header) && result.len() == bytes.len(), "{path:?}");
        count += 1;
    }
    assert!(count >= 34, "{count}");
}

/// A clip of the reference footage, through these filters of ffmpeg's.
fn footage(name: &str, filters: &str) -> Vec<u8> {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-v", "error", "-i"]).arg(shared("video/footage").join(name));
    ffmpeg.args([
        "-vf",
        &format!("format=yuv420p,{filters}"),
        "-strict",
        "-1",
        "-f",
        "yuv4mpegpipe",
        "-",
    ]);
    let output = ffmpeg.output().expect("ffmpeg runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// The luma of each frame, after `vsip contrast`.
fn with_contrast(clip: &[u8]) -> Vec<Array2<u8>> {
    let result = Shell::new().pipe("contrast - -", clip).succeeds();
    frames(&result).into_iter().map(|frame| frame.0).collect()
}

const FOOTAGE: [&str; 4] = ["astronaut.png", "carphone_pristine.mp4", "cockatoo.mp4", "vtest.avi"];

/// Squeezes the luma into the middle half of its range.
const SQUEEZE: &str = "lutyuv=y=val/2+63";

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn good_recordings_come_out_as_they_went_in() {
    let pq = "format=gbrp16le,lutrgb=r=PQ:g=PQ:b=PQ,format=yuv420p10le".replace(
        "PQ",
        "'st(0,pow(pow(val/65535,2.4)*0.0203,0.1593));65535*pow((0.8359+18.8516*ld(0))/(1+18.6875*ld(0)),78.84)'",
    );
    let dim = "lutyuv=y=16+(val-16)*0.3:u=128+(val-128)*0.3:v=128+(val-128)*0.3";
    for name in FOOTAGE {
        for change in [
            "null",
            "pad=160:160:0:20",
            dim,
            "fade=in:0:8",
            "fade=out:2:8:c=white,format=yuv420p",
            &pq,
        ] {
            let clip = footage(name, &format!("trim=end_frame=12,scale=160:120,{change}"));
            let result = Shell::new().pipe("enhance - - --contrast --skin-tone", &clip).succeeds();
            assert!(result == clip, "{name}, {change}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn the_lawn_of_a_recording_is_not_taken_for_haze() {
    for part in ["crop=230:172:100:340", "crop=230:172:200:340"] {
        let clip = footage("vtest.avi", &format!("trim=end_frame=2,{part}"));
        assert!(Shell::new().pipe("contrast - -", &clip).succeeds() == clip, "{part}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn hdr_is_refused_by_name_and_passes_through_enhance() {
    for (transfer, name) in [("smpte2084", "PQ"), ("arib-std-b67", "HLG")] {
        let shell = Shell::new();
        shell.put("in.y4m", clip("C444p10", 1));
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-v", "error", "-i"]).arg(shell.path("in.y4m"));
        ffmpeg.args(["-c:v", "ffv1", "-color_trc", transfer]).arg(shell.path("in.mkv"));
        assert!(ffmpeg.status().expect("ffmpeg runs").success());

        for command in ["contrast", "skin-tone", "enhance --contrast", "enhance --skin-tone"] {
            shell.run(&format!("{command} in.mkv -")).fails(&format!("the frames are {name} HDR"));
        }
        let wanted = shell.run("enhance in.mkv - --deblock --stabilize").succeeds();
        assert!(shell.run("enhance in.mkv -").succeeds() == wanted);
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn a_squeezed_recording_regains_its_spread() {
    for (name, wanted) in FOOTAGE.into_iter().zip([0.89, 0.91, 0.91, 0.92]) {
        let cut = "trim=end_frame=30,scale=320:240:flags=neighbor";
        let results = with_contrast(&footage(name, &format!("{cut},{SQUEEZE}")));
        let shares = (results.iter().zip(frames(&footage(name, cut))))
            .map(|(result, whole)| moments(result.view()).1 / moments(whole.0.view()).1);
        let least = shares.reduce(f64::min).unwrap();
        println!("{name}: at least {least:.2} of the standard deviation");
        assert!(least >= wanted);
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn a_static_recording_does_not_flicker() {
    for (name, filters) in [
        ("vtest.avi", format!("scale=256:192,{SQUEEZE}")),
        ("astronaut.png", format!("scale=256:256,loop=99:1,{SQUEEZE},noise=alls=8:allf=t")),
    ] {
        let results = with_contrast(&footage(name, &filters));
        let means: Vec<f64> = results.iter().map(|luma| moments(luma.view()).0).collect();
        let most = means.windows(2).map(|pair| (pair[1] - pair[0]).abs()).reduce(f64::max).unwrap();
        println!("{name}: the mean moves by at most {most:.2} in {} frames", means.len());
        assert!(most < 0.5);
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn a_recording_is_treated_the_same_between_bars_and_after_a_cut() {
    let scene = |name: &str, more: &str| {
        footage(name, &format!("trim=end_frame=10,scale=176:144,{SQUEEZE},{more}"))
    };
    let plain = scene("carphone_pristine.mp4", "null");
    let alone = with_contrast(&plain);

    let barred = with_contrast(&scene("carphone_pristine.mp4", "pad=240:208:32:32"));
    for (mut barred, alone) in barred.into_iter().zip(&alone) {
        let mut inside = barred.slice_mut(s![32..176, 32..208]);
        assert!(inside.iter().zip(alone).all(|(barred, alone)| barred.abs_diff(*alone) <= 1));
        inside.fill(16);
        assert!(barred.iter().all(|&level| level == 16));
    }

    let body = plain.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
    for earlier in ["astronaut.png", "cockatoo.mp4", "vtest.avi"] {
        let results = with_contrast(&[&scene(earlier, "null"), body].concat());
        assert!(results.ends_with(&alone), "{earlier}");
    }
}

#[test]
#[ignore = "needs ffmpeg, and the footage in ../shared or in $VSIP_SHARED"]
fn half_of_a_turn_of_hue_is_undone_on_the_faces_of_recordings() {
    let colours = |clip: &[u8]| -> Vec<Colour> {
        let colour = |pair: vsip::ndarray::ArrayView1<'_, u8>| {
            Colour::new(f64::from(pair[0]) - 128.0, f64::from(pair[1]) - 128.0)
        };
        frames(clip).iter().flat_map(|frame| frame.1.map_axis(Axis(0), colour)).collect()
    };
    // Each box is from the forehead to the chin, while the head stays in it.
    for (name, face) in [
        ("astronaut.png", "crop=72:88:188:80"),
        ("carphone_pristine.mp4", "trim=end_frame=30,crop=28:52:74:40"),
    ] {
        let truth = colours(&footage(name, face));
        let errors = |clip: &[u8]| {
            let found = colours(clip);
            let hue = (found.iter().sum::<Colour>() / truth.iter().sum::<Colour>()).arg().abs();
            [hue, found.iter().zip(&truth).map(|(found, truth)| (found - truth).norm()).sum()]
        };
        for turn in [-45, 30] {
            let turned = footage(name, &format!("{face},hue=h={turn}"));
            let result = Shell::new().pipe("skin-tone - -", &turned).succeeds();
            let [hue, distance] = [0, 1].map(|k| 1.0 - errors(&result)[k] / errors(&turned)[k]);
            println!(
                "{name}, {turn}: undone, {hue:.2} of the hue and {distance:.2} of the distance"
            );
            assert!(hue >= 0.5 && distance >= 0.5);
        }
    }
}
