//! Orders the work of two streams.

use cudarc::driver::result::{self, DriverError};
use cudarc::driver::sys::{CUevent, CUevent_flags, CUevent_wait_flags, CUstream};

use super::stream::Handle;

/// A point in a stream's work. All its methods, `drop` included, need its context to be alive.
pub struct Event(Handle<CUevent>);

impl Event {
    /// An event of the current context, which counts as passed until it is marked.
    pub fn new() -> Result<Self, DriverError> {
        result::event::create(CUevent_flags::CU_EVENT_DISABLE_TIMING)
            .map(|event| Self(Handle(event)))
    }

    /// Moves it to the end of the work that `stream` has now. Earlier waits for it stay as they
    /// were.
    ///
    /// # Safety
    /// `stream` is a live stream of the same context.
    pub unsafe fn mark(&self, stream: CUstream) -> Result<(), DriverError> {
        // SAFETY: the event is ours, and the caller vouches for the stream.
        unsafe { result::event::record(self.0.0, stream) }
    }

    /// Makes the host wait for it.
    pub fn wait(&self) -> Result<(), DriverError> {
        // SAFETY: the event is ours.
        unsafe { result::event::synchronize(self.0.0) }
    }

    /// Makes the later work of `stream` wait for it.
    ///
    /// # Safety
    /// `stream` is a live stream.
    pub unsafe fn hold_back(&self, stream: CUstream) -> Result<(), DriverError> {
        // SAFETY: the event is ours, and the caller vouches for the stream.
        unsafe {
            result::stream::wait_event(stream, self.0.0, CUevent_wait_flags::CU_EVENT_WAIT_DEFAULT)
        }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours. The driver keeps it until any waits for it are over.
        let _ = unsafe { result::event::destroy(self.0.0) };
    }
}
