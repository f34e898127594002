//! A stream that may never end, such as a radio's, and that Ctrl-C ends in its place.

use std::fs::File;
use std::io::{self, Read};

/// A pipe, a socket or a device, which ends on Ctrl-C with what it has delivered by then.
#[cfg(unix)]
pub struct Live {
    input: File,
    /// What may still be read after Ctrl-C, since the writer may carry on.
    allowance: usize,
}

#[cfg(unix)]
impl Live {
    /// The most that a pipe holds.
    const PIPE_BYTES: usize = 1 << 20;
    /// How long a wait for input lasts before it looks for Ctrl-C.
    const WAIT_MS: i32 = 50;

    fn is_ready(&self, wait_ms: i32) -> io::Result<bool> {
        use std::os::fd::AsRawFd;
        let mut request =
            libc::pollfd { fd: self.input.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: the pointer is to one `pollfd`, whose descriptor stays open during the call.
        match unsafe { libc::poll(&mut request, 1, wait_ms) } {
            -1 => Err(io::Error::last_os_error()),
            ready => Ok(ready > 0),
        }
    }
}

#[cfg(unix)]
impl Read for Live {
    fn read(&mut self, target: &mut [u8]) -> io::Result<usize> {
        while !crate::interrupt::has_ended_input() {
            if self.is_ready(Self::WAIT_MS)? {
                return self.input.read(target);
            }
        }
        let is_ready = self.allowance > 0 && self.is_ready(0)?;
        let len = if is_ready { self.input.read(target)? } else { 0 };
        self.allowance = if len == 0 { 0 } else { self.allowance.saturating_sub(len) };
        Ok(len)
    }
}

#[cfg(unix)]
pub fn stream(input: File) -> Live {
    crate::interrupt::end_input_on_ctrl_c();
    Live { input, allowance: Live::PIPE_BYTES }
}

/// Standard input, which is live unless it is a regular file.
#[cfg(unix)]
pub fn stdin(stdin: io::Stdin) -> io::Result<Box<dyn Read + Send>> {
    use std::os::fd::AsFd;
    let input = File::from(stdin.as_fd().try_clone_to_owned()?);
    Ok(if input.metadata()?.is_file() { Box::new(input) } else { Box::new(stream(input)) })
}

#[cfg(not(unix))]
pub fn stream(input: File) -> File {
    input
}

#[cfg(not(unix))]
pub fn stdin(stdin: io::Stdin) -> io::Result<Box<dyn Read + Send>> {
    Ok(Box::new(stdin))
}
