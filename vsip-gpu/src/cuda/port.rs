//! Pinned host memory with a stream of its own, whose copies overlap the compute stream's work.

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use cudarc::driver::result::{self, stream::StreamKind};
use cudarc::driver::sys::{self, CUstream};
use vsip_core::Result;
use vsip_core::backend::{Address, Port};

use super::event::Event;
use super::stream::{Handle, Stream};
use crate::engine::Engine;

pub struct PinnedPort {
    /// Null until they have been made.
    memory: Handle<*mut c_void>,
    copies: Handle<CUstream>,
    /// The point in the compute stream that the next copy waits for.
    fence: Event,
    uploaded: Event,
    /// Last, since it keeps the context alive.
    engine: Arc<Engine<Stream>>,
}

impl PinnedPort {
    pub fn open(engine: &Arc<Engine<Stream>>, bytes: usize) -> Result<Self> {
        let stream = &engine.target;
        let (fence, uploaded) =
            stream.call("opening a stream", || Ok((Event::new()?, Event::new()?)))?;
        let (memory, copies) = (Handle(ptr::null_mut()), Handle(ptr::null_mut()));
        let mut port = Self { memory, copies, fence, uploaded, engine: engine.clone() };
        port.copies.0 =
            stream.call("opening a stream", || result::stream::create(StreamKind::NonBlocking))?;
        // SAFETY: the memory is zeroed before anything reads it.
        unsafe {
            port.memory.0 = stream
                .call(&format!("pinning {bytes} bytes of host memory"), || {
                    result::malloc_host(bytes, 0)
                })?;
            port.memory.0.cast::<u8>().write_bytes(0, bytes);
        }
        Ok(port)
    }
}

impl Port for PinnedPort {
    fn host(&mut self) -> *mut u8 {
        self.memory.0.cast()
    }

    fn follow_earlier_work(&mut self) -> Result<()> {
        // SAFETY: the compute stream is alive, and the event is of its context.
        self.engine
            .target
            .with_raw("ordering a copy", |compute| unsafe { self.fence.mark(compute) })
    }

    unsafe fn upload(&mut self, target: Address, bytes: usize) -> Result<()> {
        // SAFETY: both streams are alive, the caller vouches for the ends, and `drop` waits for the copy.
        self.engine.target.with_raw("uploading", |compute| unsafe {
            self.fence.hold_back(self.copies.0)?;
            sys::cuMemcpyHtoDAsync_v2(target as u64, self.memory.0, bytes, self.copies.0)
                .result()?;
            self.uploaded.mark(self.copies.0)?;
            self.uploaded.hold_back(compute)
        })
    }

    unsafe fn download(&mut self, source: Address, bytes: usize) -> Result<()> {
        // SAFETY: as for an upload.
        self.engine.target.call("downloading", || unsafe {
            self.fence.hold_back(self.copies.0)?;
            sys::cuMemcpyDtoHAsync_v2(self.memory.0, source as u64, bytes, self.copies.0).result()
        })
    }

    fn wait(&mut self) -> Result<()> {
        // SAFETY: the stream is ours.
        self.engine
            .target
            .call("waiting for a copy", || unsafe { result::stream::synchronize(self.copies.0) })
    }
}

impl Drop for PinnedPort {
    fn drop(&mut self) {
        // SAFETY: the handles are ours, and are freed once the copies have drained. A lost context has
        // nothing to give back.
        let _ = self.engine.target.call("closing a stream", || unsafe {
            if !self.copies.0.is_null() {
                result::stream::synchronize(self.copies.0)?;
                result::stream::destroy(self.copies.0)?;
            }
            if self.memory.0.is_null() { Ok(()) } else { result::free_host(self.memory.0) }
        });
    }
}
