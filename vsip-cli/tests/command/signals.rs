//! What signals do to a command and its files.

use std::io::Write;
use std::process::{Child, ChildStdin, Command, Stdio};

use vsip::{Ix1, Ix2};

use crate::shell::{Shell, program};

/// More than a pipe holds, so once it is written the command has begun to read.
const FRAMES: usize = 600_001;

fn signal(child: &Child, name: &str) {
    let status = Command::new("sh").arg("-c").arg(format!("kill -{name} {}", child.id())).status();
    assert!(status.unwrap().success());
}

/// Runs a `script` in which `$0` is the command.
fn start_script(shell: &Shell, script: &str) -> Child {
    let mut command = Command::new("sh");
    command.args(["-c", script]).arg(program()).current_dir(shell.path(""));
    command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Gives the pipe back, as a radio would keep it open.
fn feed(child: &mut Child) -> ChildStdin {
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(&[255; 2 * FRAMES]).unwrap();
    stdin
}

#[track_caller]
fn interrupt(child: Child) {
    signal(&child, "INT");
    let output = child.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && stderr.contains("interrupted after"), "{stderr}");
}

#[test]
fn ctrl_c_finishes_the_output_of_a_stream_with_what_has_come() {
    let shell = Shell::new();
    for command in ["convert", "psd", "spectrogram"] {
        let mut child = shell.start(&format!("{command} - {command}.npy --raw cu8"));
        let _open = feed(&mut child);
        interrupt(child);
    }
    assert_eq!(shell.load::<u8, Ix2>("convert.npy").dim(), (FRAMES, 2));
    assert_eq!(shell.load::<f32, Ix2>("spectrogram.npy").dim(), (FRAMES / 128 - 1, 256));
    // The power of 1 + i.
    assert!((shell.load::<f32, Ix1>("psd.npy").mean().get().unwrap() - 2.0).abs() < 1e-5);
    assert_eq!(shell.count_files(), 3);
}

#[test]
fn ctrl_c_ends_a_piped_array_unless_it_is_in_column_order() {
    let shell = Shell::new();
    let start = |line: &str, order: &str| {
        let text = format!("{{'descr': '|u1', 'fortran_order': {order}, 'shape': (9000000, 3)}}\n");
        let header = [b"\x93NUMPY\x01\0", &[text.len() as u8, 0][..], text.as_bytes()].concat();
        let mut child = start_script(&shell, &format!(r#"exec "$0" {line}"#));
        child.stdin.as_mut().unwrap().write_all(&header).unwrap();
        (feed(&mut child), child)
    };
    for line in [
        "convert - a.npy",
        "convert - - > b.npy",
        "psd - c.npy",
        "spectrogram - - --to npy > d.npy",
    ] {
        let (_open, child) = start(line, "False");
        interrupt(child);
    }
    let frames = 2 * FRAMES / 3;
    assert_eq!(shell.load::<u8, Ix2>("a.npy").dim(), (frames, 3));
    assert!(shell.get("a.npy") == shell.get("b.npy"));
    assert!(
        (shell.load::<f32, Ix1>("c.npy").sum().get().unwrap() / 1024.0 - 255.0 * 255.0).abs() < 1.0
    );
    assert_eq!(shell.load::<f32, Ix2>("d.npy").dim(), (frames / 128 - 1, 129));
    let (_open, child) = start("convert - e.npy", "True");
    signal(&child, "INT");
    assert_eq!(
        (child.wait_with_output().unwrap().status.code(), shell.count_files()),
        (Some(1), 4)
    );
}

#[test]
fn ctrl_c_ends_a_named_pipe_whose_writer_carries_on() {
    let shell = Shell::new();
    assert!(Command::new("mkfifo").arg(shell.path("radio.cu8")).status().unwrap().success());
    let child = shell.start("psd radio.cu8 a.npy");
    let mut pipe = std::fs::File::create(shell.path("radio.cu8")).unwrap();
    pipe.write_all(&[255; 2 * FRAMES]).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || std::io::copy(&mut std::io::repeat(255), &mut pipe).ok());
        interrupt(child);
    });
    assert_eq!(shell.load::<f32, Ix1>("a.npy").len(), 1024);
}

#[test]
fn ctrl_c_before_any_sample_keeps_the_old_file() {
    let shell = Shell::new();
    shell.put("a.npy", "old");
    let mut child = shell.start("convert - a.npy --raw cu8");
    let _open = child.stdin.take();
    while shell.count_files() < 2 && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    signal(&child, "INT");
    assert_eq!((child.wait().unwrap().code(), shell.count_files()), (Some(1), 1));
    assert_eq!(shell.get("a.npy"), b"old");
}

#[test]
fn other_signals_leave_the_old_file_and_no_draft() {
    let shell = Shell::new();
    shell.put("a.sigmf-data", "old");
    for name in ["TERM", "HUP"] {
        // Tests may themselves run with hang-ups ignored, and a shell cannot undo that.
        let mut command = Command::new(program());
        command.args(["convert", "-", "a.sigmf-meta", "--raw", "cu8"]).current_dir(shell.path(""));
        let restore = || {
            // SAFETY: the default action needs no handler.
            unsafe { libc::signal(libc::SIGHUP, libc::SIG_DFL) };
            Ok(())
        };
        // SAFETY: `signal` may be called between a fork and an exec.
        unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, restore) };
        let mut child = command.stdin(Stdio::piped()).spawn().unwrap();
        let _open = feed(&mut child);
        assert_eq!(shell.count_files(), 3);
        signal(&child, name);
        assert_eq!((child.wait().unwrap().code(), shell.count_files()), (None, 1));
    }
    assert_eq!(shell.get("a.sigmf-data"), b"old");
}

#[test]
fn a_hang_up_that_is_ignored_stays_so() {
    let shell = Shell::new();
    let mut child = start_script(&shell, r#"trap "" HUP; exec "$0" convert - a.npy --raw cu8"#);
    let mut stdin = feed(&mut child);
    signal(&child, "HUP");
    stdin.write_all(&[255; 2 * FRAMES]).unwrap();
    drop(stdin);
    assert!(child.wait().unwrap().success());
    assert_eq!(shell.load::<u8, Ix2>("a.npy").dim(), (2 * FRAMES, 2));
}

#[test]
fn a_limit_on_the_size_of_files_is_an_error_that_leaves_no_draft() {
    let shell = Shell::new();
    shell.put("a.cu8", [0; 100_000]);
    shell.put("a.npy", "old");
    let child = start_script(&shell, r#"ulimit -f 8; exec "$0" convert a.cu8 a.npy"#);
    let output = child.wait_with_output().unwrap();
    assert!(output.stderr.starts_with(b"error: a.npy: File too large"), "{output:?}");
    assert_eq!((output.status.code(), shell.count_files()), (Some(1), 2));
    assert_eq!(shell.get("a.npy"), b"old");
}
