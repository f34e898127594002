//! What other CUDA code needs to share a GPU's memory.

use std::ffi::{c_int, c_void};

use cudarc::driver::sys::{self, CUpointer_attribute::*};
use vsip_core::backend::Address;
use vsip_core::{Result, fail};

use crate::Gpu;
use crate::cuda::event::Event;

impl Gpu {
    /// Its number.
    pub fn ordinal(&self) -> usize {
        self.engine.target.ordinal
    }

    /// The `CUstream` on which it computes, which lives as long as it does.
    pub fn raw_stream(&self) -> Result<*mut c_void> {
        self.engine.target.batcher.stop_holding();
        self.stream_for_events()
    }

    /// Like [`raw_stream`](Self::raw_stream), for code that queues only waits and events on it, and does so at once.
    /// Launches may still be batched.
    pub fn stream_for_events(&self) -> Result<*mut c_void> {
        self.engine.target.with_raw("sharing its stream", |stream| Ok(stream.cast()))
    }

    /// Waits for every stream of its context, those of other libraries included.
    pub fn synchronize_context(&self) -> Result<()> {
        self.engine.target.with_raw("waiting", |_| cudarc::driver::result::ctx::synchronize())
    }

    /// Makes the later work of `waiter` follow all that `first` has been given so far.
    ///
    /// # Safety
    /// Both are live `CUstream`s of this GPU's primary context, or null for its default stream.
    pub unsafe fn order(&self, first: *mut c_void, waiter: *mut c_void) -> Result<()> {
        self.engine.target.with_raw("ordering two streams", |_| {
            let event = Event::new()?;
            // SAFETY: the caller vouches for the streams.
            unsafe { event.mark(first.cast()).and_then(|()| event.hold_back(waiter.cast())) }
        })
    }

    /// Fails unless the driver knows `address` as this GPU's, with `bytes` from there in one
    /// allocation.
    pub fn check_memory(&self, address: Address, bytes: usize) -> Result<()> {
        let (mut ordinal, mut start, mut size): (c_int, u64, usize) = (-1, 0, 0);
        let mut names = [
            CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
            CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
            CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        ];
        let mut values: [*mut c_void; 3] =
            [(&raw mut ordinal).cast(), (&raw mut start).cast(), (&raw mut size).cast()];
        // SAFETY: each value has the type of its attribute. An unknown address is no error for this
        // call.
        self.engine.target.call("examining a pointer", || unsafe {
            sys::cuPointerGetAttributes(3, names.as_mut_ptr(), values.as_mut_ptr(), address as u64)
                .result()
        })?;
        if size == 0 || usize::try_from(ordinal) != Ok(self.ordinal()) {
            fail!(InvalidArgument, "{address:#x} is not in the memory of cuda:{}", self.ordinal());
        }
        let room = (start as usize + size).saturating_sub(address);
        if bytes > room {
            fail!(
                InvalidArgument,
                "{bytes} bytes are needed at {address:#x}, and its allocation has {room}"
            );
        }
        Ok(())
    }
}
