//! Allocates a backend's staging buffer, or falls back to ordinary host memory.

use crate::backend::{Address, StagingBuffer};
use crate::{Context, Result, fail};

impl Context {
    /// Zeroed host memory, which is pinned if the device gains by that.
    pub fn allocate_staging(&self, bytes: usize) -> Result<Box<dyn StagingBuffer>> {
        self.counters.staging_buffers.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        match self.backend.allocate_staging(bytes)? {
            Some(staging) => Ok(staging),
            None => Ok(Box::new(Plain::new(self, bytes)?)),
        }
    }
}

/// A staging buffer in ordinary memory, for a device that cannot overlap copies with its work.
struct Plain {
    context: Context,
    /// In words that are aligned for any element.
    memory: Vec<u128>,
}

impl Plain {
    fn new(context: &Context, bytes: usize) -> Result<Self> {
        let (mut memory, words) = (Vec::new(), bytes.div_ceil(size_of::<u128>()));
        if memory.try_reserve_exact(words).is_err() {
            fail!(OutOfMemory, "out of host memory: {bytes} bytes are needed");
        }
        memory.resize(words, 0);
        Ok(Self { context: context.clone(), memory })
    }
}

// SAFETY: the vector is never resized, and each copy has ended when its call returns.
unsafe impl StagingBuffer for Plain {
    fn host(&mut self) -> *mut u8 {
        self.memory.as_mut_ptr().cast()
    }

    fn follow_earlier_work(&mut self) -> Result<()> {
        Ok(())
    }

    unsafe fn upload(&mut self, target: Address, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise covers both ends.
        unsafe {
            self.context
                .backend
                .upload(std::slice::from_raw_parts(self.memory.as_ptr().cast(), bytes), target)
        }
    }

    unsafe fn download(&mut self, source: Address, bytes: usize) -> Result<()> {
        // SAFETY: the caller's promise covers both ends.
        unsafe {
            self.context.backend.download(
                source,
                std::slice::from_raw_parts_mut(self.memory.as_mut_ptr().cast(), bytes),
            )
        }
    }

    fn wait(&mut self) -> Result<()> {
        Ok(())
    }
}
