//! A pinned staging buffer, whose copies overlap the compute stream's work.

use std::ffi::c_void;
use std::sync::Arc;

use cudarc::driver::{result, sys};
use vsip_core::Result;
use vsip_core::backend::{Address, StagingBuffer};

use super::event::Event;
use super::stream::{Handle, Stream};
use crate::engine::Engine;

pub struct PinnedBuffer {
    memory: Handle<*mut c_void>,
    /// The point in the compute stream that the next copy waits for.
    fence: Event,
    /// The end of the last copy.
    copied: Event,
    /// Last, since it keeps the context alive.
    engine: Arc<Engine<Stream>>,
}

impl PinnedBuffer {
    pub fn open(engine: &Arc<Engine<Stream>>, bytes: usize) -> Result<Self> {
        engine.target.call(&format!("pinning {bytes} bytes of host memory"), || {
            let (fence, copied) = (Event::new()?, Event::new()?);
            // SAFETY: the memory is zeroed before anything reads it.
            let memory = unsafe {
                let memory = result::malloc_host(bytes, 0)?;
                memory.cast::<u8>().write_bytes(0, bytes);
                Handle(memory)
            };
            Ok(Self { memory, fence, copied, engine: engine.clone() })
        })
    }
}

// SAFETY: the memory is freed only by `drop`, and `wait` waits for the event after the last copy.
unsafe impl StagingBuffer for PinnedBuffer {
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
        let uploads = self.engine.target.uploads.0;
        // SAFETY: both streams are alive, the caller vouches for the ends, and `drop` waits for the
        // copy.
        self.engine.target.with_raw("uploading", |compute| unsafe {
            self.fence.hold_back(uploads)?;
            sys::cuMemcpyHtoDAsync_v2(target as u64, self.memory.0, bytes, uploads).result()?;
            self.copied.mark(uploads)?;
            self.copied.hold_back(compute)
        })
    }

    unsafe fn download(&mut self, source: Address, bytes: usize) -> Result<()> {
        let downloads = self.engine.target.downloads.0;
        // SAFETY: as for an upload.
        self.engine.target.call("downloading", || unsafe {
            self.fence.hold_back(downloads)?;
            sys::cuMemcpyDtoHAsync_v2(self.memory.0, source as u64, bytes, downloads).result()?;
            self.copied.mark(downloads)
        })
    }

    fn wait(&mut self) -> Result<()> {
        self.engine.target.call("waiting for a copy", || self.copied.wait())
    }
}

impl Drop for PinnedBuffer {
    fn drop(&mut self) {
        // After the context is lost there is nothing to free.
        let _ = self.wait().and_then(|()| {
            // SAFETY: the memory is ours, and its last copy has finished. Kernels that write it have
            // been issued, and the driver waits for them.
            self.engine
                .target
                .with_raw("unpinning memory", |_| unsafe { result::free_host(self.memory.0) })
        });
    }
}
