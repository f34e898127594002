//! `vsip denoise`, with slim networks of seeded weights.

#[path = "linked/seeded.rs"]
pub mod seeded;

use vsip::ndarray::{Array2, Array3};
use vsip_denoise::{Denoiser, Frame, Image, ImageFormat, Pass, Settings, Weights};
use vsip_io::Output;

use crate::shell::Shell;

fn image(width: usize, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::new(Array3::from_shape_simple_fn((18, width, 3), || random.f32()))
}

/// With c.pfm, a.exr, n.pfm, and a folder of weights.
fn studio() -> Shell {
    let shell = Shell::new();
    std::fs::create_dir(shell.path("w")).unwrap();
    for (name, inputs) in [("hdr", 3), ("ldr", 3), ("hdr_alb_nrm", 9)] {
        shell.put(&format!("w/rt_{name}.tza"), seeded::file(&seeded::slim(inputs, seeded::BASE)));
    }
    for (name, seed) in ["c.pfm", "a.exr", "n.pfm"].into_iter().zip(1..) {
        image(20, seed).write(shell.path(name)).unwrap();
    }
    shell
}

fn read(shell: &Shell, name: &str, layer: Option<&str>) -> Image {
    Image::read(shell.path(name), Pass::Color, layer).unwrap()
}

fn denoised(shell: &Shell, weights: &str, frame: &Frame) -> Array3<f32> {
    let denoiser = Denoiser::new(&Weights::open(shell.path(weights)).unwrap(), Settings::default());
    denoiser.unwrap().apply(frame).unwrap().to_ndarray().unwrap()
}

#[test]
fn it_picks_the_weights_that_suit_its_images() -> vsip::Result<()> {
    let shell = studio();
    let [color, albedo, normal] = [1, 2, 3].map(|seed| image(20, seed).to_tensor().unwrap());
    let alone = Frame::new(color)?;
    shell.run("denoise c.pfm out.pfm --weights w").succeeds();
    assert_eq!(read(&shell, "out.pfm", None).pixels, denoised(&shell, "w/rt_hdr.tza", &alone));
    shell.run("denoise c.pfm out.pfm --weights w/rt_ldr.tza").succeeds();
    assert_eq!(read(&shell, "out.pfm", None).pixels, denoised(&shell, "w/rt_ldr.tza", &alone));
    shell.run("denoise c.pfm out.exr:clean --albedo a.exr --normal n.pfm --weights w").succeeds();
    let expected =
        denoised(&shell, "w/rt_hdr_alb_nrm.tza", &alone.with_albedo_and_normal(albedo, normal)?);
    assert_eq!(read(&shell, "out.exr", Some("clean")).pixels, expected);
    Ok(())
}

#[test]
fn a_png_is_ldr_and_keeps_its_depth_and_its_alpha() -> vsip::Result<()> {
    let (shell, mut noisy) = (studio(), image(20, 1));
    noisy.alpha = Some(Array2::from_elem((18, 20), 0.2));
    noisy.write_to(Output::create(shell.path("c.png"))?, ImageFormat::Png16, None)?;
    shell.run("denoise c.png out.png --weights w").succeeds();
    let expected =
        denoised(&shell, "w/rt_ldr.tza", &Frame::new(read(&shell, "c.png", None).to_tensor()?)?);
    let result = read(&shell, "out.png", None);
    assert_eq!((result.format, result.alpha), (Some(ImageFormat::Png16), noisy.alpha));
    assert!((result.pixels - expected).iter().all(|error| error.abs() < 2e-5));
    Ok(())
}

#[test]
fn mistakes_are_named_and_lose_nothing() {
    let shell = studio();
    image(21, 1).write(shell.path("wide.pfm")).unwrap();
    let (mut moved, window) = (shell.get("a.exr"), b"dataWindow\0box2i\0\x10\0\0\0");
    let left =
        moved.windows(window.len()).position(|bytes| bytes == window).unwrap() + window.len();
    (moved[left], moved[left + 8]) = (5, 24);
    shell.put("moved.exr", moved);
    shell.put("short.tza", &shell.get("w/rt_hdr.tza")[..999]);
    shell.put("out.pfm", "old");
    let files = shell.count_files();
    for (options, cause) in [
        ("--weights nowhere", "nowhere: there are no weights there. Intel publishes"),
        ("--weights w --albedo a.exr", "no rt_hdr_alb.tza"),
        ("--weights short.tza", "short.tza: it is cut short"),
        (
            "--weights w/rt_hdr_alb_nrm.tza",
            "for colour, albedo and normal, and were given colour alone",
        ),
        ("--weights w/rt_hdr.tza --ldr", "named for HDR images"),
        ("--weights w --normal n.pfm", "add --albedo"),
        (
            "--weights w --albedo a.exr --normal wide.pfm",
            "the normal is 21 x 18, and the colour 20 x 18",
        ),
        ("--weights w --albedo a.exr:diffuse", r#"a.exr: it has no layer "diffuse""#),
        ("--weights w --albedo ./c.pfm", "holds the colour alone"),
        ("--weights w --exposure -1", "above 0"),
        ("--weights w --memory 0", "the smallest tile"),
    ] {
        shell.run(format!("denoise c.pfm out.pfm {options}").trim_end()).fails(cause);
    }
    let moved = shell.run("denoise a.exr out.pfm --albedo moved.exr --weights w");
    moved.fails("moved.exr: its data window starts at (5, 0), and the colour's at (0, 0)");
    shell.run("denoise c.pfm out.jpg --weights w").fails("ends in .pfm, .exr or .png");
    shell.run("denoise c.pfm a.exr:clean --weights w").fails("would be replaced whole");
    shell.run("denoise c.pfm c.pfm --weights w").fails("the output is also the input");
    assert_eq!((shell.get("out.pfm"), shell.count_files()), (b"old".into(), files));
}
