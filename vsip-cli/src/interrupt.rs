//! Removes unfinished files when a signal ends the command.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn remove_on_signal<'a>(drafts: impl IntoIterator<Item = &'a Path>) {
    let mut known = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    known.extend(drafts.into_iter().map(Path::to_owned));
}

/// Waits for signals on a thread of its own, as the main one may be stuck on a pipe.
#[cfg(unix)]
pub fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let wait = move || {
        for signal in &mut signals {
            // Failures are ignored: a draft that has been finished is no longer there.
            for draft in DRAFTS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
                let _ = std::fs::remove_file(draft);
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
pub fn watch() -> io::Result<()> {
    Ok(())
}
