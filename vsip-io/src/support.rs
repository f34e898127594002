//! Helps a reader of another format to name its file in errors, and to run out of memory without aborting.

use std::path::Path;

use vsip::{Error, Result};

/// Puts the path, if there is one, in front of the message.
pub fn in_file(path: Option<&Path>, error: impl Into<Error>) -> Error {
    let error = error.into();
    match path {
        Some(path) => Error::new(error.kind(), format!("{}: {error}", path.display())),
        None => error,
    }
}

/// Makes room for exactly `more` elements of `what`, where plain growth would abort.
pub fn reserve<T>(elements: &mut Vec<T>, more: usize, what: &str) -> Result<()> {
    if elements.try_reserve_exact(more).is_err() {
        let mib = more.saturating_mul(size_of::<T>()).div_ceil(1 << 20);
        fail!(OutOfMemory, "out of memory for {what}: the system refused {mib} MiB");
    }
    Ok(())
}

/// For room that is about to be filled: faulting in small pages takes longer than reading a cached file.
/// Linux may refuse, harmlessly.
#[cfg(target_os = "linux")]
pub(crate) fn ask_for_huge_pages<T>(room: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let start = room.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let whole = size_of_val(room).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within the room, and this advice changes no contents.
        unsafe { libc::madvise(start.add(skipped).cast(), whole, libc::MADV_HUGEPAGE) };
    }
}

/// Fails unless `bytes` could be had now. It goes before code that cannot report a failed allocation.
pub fn check_room(bytes: usize, what: &str) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    reserve(&mut trial, bytes, what)?;
    // The compiler may otherwise take an unused allocation to succeed.
    std::hint::black_box(&mut trial);
    Ok(())
}
