//! Removes unfinished files when a signal ends the command, as an abort does when memory runs out.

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
    use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
    use signal_hook::low_level;

    let mut signals = signal_hook::iterator::Signals::new([SIGABRT, SIGINT, SIGTERM])?;
    // An abort ends the process once its handlers return, so this one gives the thread time.
    let linger = || std::thread::sleep(std::time::Duration::from_secs(5));
    // SAFETY: sleeping takes no lock and no memory, so a signal's handler may do it.
    unsafe { low_level::register(SIGABRT, linger) }?;
    let wait = move || {
        for signal in &mut signals {
            crate::clip::stop_all();
            // Failures are ignored: a draft that has been finished is no longer there.
            for draft in DRAFTS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
                let _ = std::fs::remove_file(draft);
            }
            if signal == SIGABRT && crate::memory::has_run_out() {
                crate::tell("error", "out of memory");
                low_level::exit(1);
            }
            let _ = low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

#[cfg(not(unix))]
pub fn watch() -> io::Result<()> {
    Ok(())
}
