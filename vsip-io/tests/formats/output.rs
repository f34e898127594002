use std::fs;
use std::io::Write;

use vsip::DType;
use vsip::Result;
use vsip_io::{Info, Output, Writer};

use crate::fixtures::{Folder, assert_fails};

#[test]
fn an_unfinished_recording_changes_nothing() -> Result<()> {
    let folder = Folder::new();
    let paths = ["a.npy", "a.sigmf-meta", "a.sigmf-data"].map(|name| folder.put(name, "old"));
    for path in &paths {
        let mut writer = Writer::create(path, &Info::new(DType::U8, &[2]))?;
        writer.write(&vec![0_u8; 100_001])?;
        assert_fails(writer.finish(), "not whole frames");
    }
    assert_eq!(folder.count(), 3);
    assert_eq!(paths.map(|path| fs::read_to_string(path).unwrap()), ["old"; 3]);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_permissions_are_kept() -> Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let (file, link) = (folder.put("file", "old"), folder.path("link"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640))?;
    symlink("file", &link)?;
    let mut output = Output::create(&link)?;
    output.write_all(b"new")?;
    output.finish()?;
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(&file)?, "new");
    assert_eq!(file.metadata()?.permissions().mode() & 0o777, 0o640);
    Ok(())
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    assert_fails(Output::create(folder.path("missing/a.npy")), "a.npy: ");
    assert_fails(Output::create(folder.path("")), "irectory");
}
