//! Removes unfinished files when a signal ends the command, as an abort does when memory runs out. Ctrl-C may
//! end a live input instead.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static IS_INPUT_LIVE: AtomicBool = AtomicBool::new(false);
/// When Ctrl-C ended the input.
static INPUT_END: OnceLock<Instant> = OnceLock::new();

/// From now on the first Ctrl-C only ends the input, and a later one ends the command.
#[cfg(unix)]
pub fn end_input_on_ctrl_c() {
    IS_INPUT_LIVE.store(true, Relaxed);
}

pub fn is_input_live() -> bool {
    IS_INPUT_LIVE.load(Relaxed)
}

pub fn has_ended_input() -> bool {
    INPUT_END.get().is_some()
}

pub fn remove_on_signal<'a>(drafts: impl IntoIterator<Item = &'a Path>) {
    let mut known = DRAFTS.lock().unwrap_or_else(PoisonError::into_inner);
    known.extend(drafts.into_iter().map(Path::to_owned));
}

/// Waits for signals on a thread of its own, as the main one may be stuck on a pipe.
#[cfg(unix)]
pub fn watch() -> io::Result<()> {
    use signal_hook::consts::{SIGABRT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGXFSZ};
    use signal_hook::low_level;

    // `nohup` has hang-ups ignored, and so they stay.
    let unless_ignored = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
    let always = [SIGABRT, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ];
    let mut signals = signal_hook::iterator::Signals::new(unless_ignored.chain(always))?;
    // An abort ends the process once its handlers return, so this one gives the thread time.
    let linger = || std::thread::sleep(std::time::Duration::from_secs(5));
    // SAFETY: sleeping takes no lock and no memory, so a signal's handler may do it.
    unsafe { low_level::register(SIGABRT, linger) }?;
    let wait = move || {
        for signal in &mut signals {
            // Programs such as `timeout` pass one Ctrl-C on twice.
            let is_first = || INPUT_END.get_or_init(Instant::now).elapsed().as_secs() < 1;
            // The write that passes a limit on a file's size fails with an error, which removes its draft.
            if signal == SIGXFSZ || (signal == SIGINT && is_input_live() && is_first()) {
                continue;
            }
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

#[cfg(unix)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros make a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
pub fn watch() -> io::Result<()> {
    Ok(())
}
