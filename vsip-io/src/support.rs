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

/// Fails unless `bytes` could be had now. It goes before code that cannot report a failed allocation.
pub fn check_room(bytes: usize, what: &str) -> Result<()> {
    let mut trial = Vec::<u8>::new();
    reserve(&mut trial, bytes, what)?;
    // The compiler may otherwise take an unused allocation to succeed.
    std::hint::black_box(&mut trial);
    Ok(())
}
