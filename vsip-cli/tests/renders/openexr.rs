//! Files that the OpenEXR library writes, and reads back.

use std::process::Command;

use crate::shell::{program, python};
use crate::studio;

#[test]
#[ignore = "needs Python with OpenEXR and NumPy"]
fn renderers_files_keep_all_but_their_noise() {
    let (shell, script) =
        (studio(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/renders/renderers.py"));
    let output = Command::new(python())
        .arg(script)
        .arg(program())
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
