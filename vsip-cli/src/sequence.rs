//! Numbered files, such as `render.####.exr`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The file's name before its last run of `#`, the length of that run, and the name after it.
fn split(pattern: &Path) -> Option<(&str, usize, &str)> {
    let (start, after) = pattern.file_name()?.to_str()?.rsplit_once('#')?;
    let before = start.trim_end_matches('#');
    Some((before, start.len() + 1 - before.len(), after))
}

/// Whether the name has `#` for a number. A file may also have that very name.
pub fn is_pattern(path: &Path) -> bool {
    split(path).is_some() && !path.exists()
}

/// The name of one frame, whose number has a digit for each `#` at least. Any other name is that of every frame.
pub fn frame(pattern: &Path, number: u64) -> PathBuf {
    match split(pattern) {
        Some((before, width, after)) => {
            pattern.with_file_name(format!("{before}{number:0width$}{after}"))
        }
        None => pattern.to_owned(),
    }
}

/// Those of the files that exist, in order.
pub fn numbers(pattern: &Path) -> Result<Vec<u64>> {
    let (before, _, after) = split(pattern).context("a sequence has # in its name")?;
    let folder = pattern.parent().filter(|folder| *folder != Path::new("")).unwrap_or(".".as_ref());
    let mut numbers = Vec::new();
    for entry in folder.read_dir().with_context(|| folder.display().to_string())? {
        let name = entry?.file_name();
        let number = name
            .to_str()
            .and_then(|name| name.strip_prefix(before)?.strip_suffix(after)?.parse().ok());
        numbers.extend(number.filter(|&number| frame(pattern, number).file_name() == Some(&name)));
    }
    ensure!(
        !numbers.is_empty(),
        "{}: no file has such a name, with a digit for each #",
        pattern.display()
    );
    numbers.sort_unstable();
    Ok(numbers)
}
