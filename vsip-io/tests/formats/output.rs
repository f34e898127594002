use std::fs;
use std::io::Write;

use vsip::DType;
use vsip::{Ix1, Result};
use vsip_io::{Format, Info, Output, Writer, npy};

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

#[cfg(unix)]
#[test]
fn links_that_lead_to_no_file_yet_are_followed() -> Result<()> {
    use std::os::unix::fs::symlink;
    let folder = Folder::new();
    fs::create_dir(folder.path("below"))?;
    symlink("below/second", folder.path("first"))?;
    symlink("file", folder.path("below/second"))?;
    let mut output = Output::create(folder.path("first"))?;
    output.write_all(b"new")?;
    output.finish()?;
    assert!(folder.path("first").is_symlink() && folder.path("below/second").is_symlink());
    assert_eq!(fs::read_to_string(folder.path("below/file"))?, "new");
    symlink("loop", folder.path("loop"))?;
    assert_fails(Output::create(folder.path("loop")), "loop: ");
    Ok(())
}

#[test]
fn a_npy_file_is_widened_with_what_it_holds() -> Result<()> {
    let (folder, mut pipe) = (Folder::new(), Vec::new());
    let narrow = Vec::from_iter((0..40_000_u16).map(|n| f32::from(n) / 3.0));
    for output in [Output::create(folder.path("a"))?, Output::pipe(&mut pipe)] {
        let mut writer = Writer::new(output, Format::Npy, &Info::new(DType::F32, &[]))?;
        writer.write(&narrow)?;
        writer.widen()?;
        writer.write(&[1e-300])?;
        assert_fails(writer.widen(), "only a .npy file of f32");
        writer.finish()?;
    }
    let wide = Vec::from_iter(narrow.into_iter().map(f64::from).chain([1e-300]));
    assert!(
        npy::read::<f64, Ix1>(folder.path("a"))?.to_vec()? == wide
            && pipe == fs::read(folder.path("a"))?
    );
    Ok(())
}

#[test]
fn a_path_that_cannot_be_written_is_named() {
    let folder = Folder::new();
    assert_fails(Output::create(folder.path("missing/a.npy")), "a.npy: ");
    assert_fails(Output::create(folder.path("")), "irectory");
}
