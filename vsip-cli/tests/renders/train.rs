//! `vsip train`, from a slim network.

use std::io::{BufRead, BufReader};

use vsip_denoise::{Image, Pass};

use crate::shell::Shell;
use crate::{image, studio};

const TRAIN: &str = "train r --from w/rt_hdr.tza --batch 1";

/// With a folder `r` of a scene that has a clean render, and one that has not.
fn with_renders() -> Shell {
    let shell = studio();
    std::fs::create_dir(shell.path("r")).unwrap();
    for (name, seed) in ["a.4spp.exr", "a.clean.pfm", "b_1.exr", "b_2.png"].into_iter().zip(1..) {
        image(20, seed).write(shell.path(&format!("r/{name}"))).unwrap();
    }
    shell.put("r/notes.txt", "not an image");
    shell
}

#[test]
fn a_killed_training_resumes_to_the_same_weights() {
    let shell = with_renders();
    let log =
        String::from_utf8(shell.run(&format!("{TRAIN} whole.tza --steps 40")).succeeds()).unwrap();
    assert!(log.contains("1 examples to learn from, and 2 held out"), "{log}");
    assert!(log.contains("step 40 (100%)") && log.contains(" dB from "), "{log}");
    assert!(!shell.path("whole.tza.checkpoint").exists());

    let line = format!("{TRAIN} cut.tza --steps 40");
    let mut child = shell.start(&format!("{line} --every 0"));
    let first = BufReader::new(child.stdout.take().unwrap()).lines().nth(1).unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(first.starts_with("step 1 "), "{first}");
    shell.run("denoise r/a.4spp.exr out.exr --weights cut.tza").succeeds();
    shell.run(&line).fails("carry on with --resume");
    shell.run(&format!("{line} --resume")).succeeds();
    shell.run(&format!("{line} --resume")).fails("there is none to resume");
    assert!(shell.get("cut.tza") == shell.get("whole.tza"));
}

#[test]
fn a_step_from_the_built_in_weights_stays_near_them() {
    let shell = with_renders();
    shell.run("train r tuned.tza --from-built-in --batch 1 --steps 1").succeeds();
    shell.run("denoise r/a.4spp.exr tuned.pfm --weights tuned.tza").succeeds();
    shell.run("denoise r/a.4spp.exr built_in.pfm").succeeds();
    let read = |name| Image::read(shell.path(name), Pass::Color, None).unwrap().pixels;
    let (tuned, built_in) = (read("tuned.pfm"), read("built_in.pfm"));
    let change = (&tuned - &built_in).abs().sum() / built_in.sum();
    assert!(0.0 < change && change < 0.02, "{change}");
}

#[test]
fn mistakes_are_named() {
    let shell = with_renders();
    for (rest, cause) in [
        ("out.exr", "name it .tza"),
        ("w/rt_hdr.tza", "the output is also the input"),
        ("out.tza --crop 32", "a render has a side of 18"),
        ("out.tza --rate -1", "learning rate"),
        ("out.tza --minutes nan", "--minutes"),
    ] {
        shell.run(&format!("{TRAIN} {rest}")).fails(cause);
    }
    shell
        .run("train r out.tza --from w/rt_hdr_alb_nrm.tza")
        .fails("a.4spp.exr: it has colour alone");
    shell.run("train w out.tza --from w/rt_hdr.tza").fails("it holds no images");
    image(21, 1).write(shell.path("r/c.clean.exr")).unwrap();
    shell.run(&format!("{TRAIN} out.tza")).fails("c.clean.exr: it has no partner");
    image(20, 1).write(shell.path("r/c.noisy.exr")).unwrap();
    shell.run(&format!("{TRAIN} out.tza")).fails("c.noisy.exr: the target is 21 x 18");
    shell.put("out.tza.checkpoint", "damaged");
    shell.run(&format!("{TRAIN} out.tza --resume")).fails("out.tza.checkpoint: ");
    assert!(!shell.path("out.tza").exists());
}
