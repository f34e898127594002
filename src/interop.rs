//! Sharing a GPU's memory with other CUDA code, with no copy: cudarc's buffers, and raw pointers for `cust`,
//! graphics and anything else.
//!
//! # Stream order
//!
//! Each device computes on one stream, in the GPU's primary context. Every function here takes the stream
//! that the other code uses, and orders the two with events, so the host need not wait:
//!
//! | When | What waits |
//! |---|---|
//! | memory comes in | our stream, for the work that theirs has been given so far |
//! | a cudarc buffer is dropped | its stream, for ours, before it is freed |
//! | a raw pointer's owner is dropped | the host, for our stream, since the owner may free it at once |
//! | a loan starts | their stream, for the work that computes the array |
//! | a loan ends | our stream, for the work that theirs has been given meanwhile |
//!
//! Memory that comes in is never written: a write to such an array goes to a copy.

use std::any::Any;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use cudarc::driver::{CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut};
use ndarray::{Dimension, IntoDimension};
use vsip_core::backend::Address;
use vsip_core::fail;
use vsip_core::graph::Node;
use vsip_core::layout::element_count;
use vsip_gpu::Gpu;
/// The cudarc whose types these functions take.
pub use vsip_gpu::cudarc;
pub use vsip_gpu::{Component, survey};

use crate::{Array, Device, Element, Result};

/// A `CUstream` or `cudaStream_t`. Null is the default stream.
pub type RawStream = *mut c_void;

impl Device {
    /// The stream on which this GPU computes, which lives as long as the device does. Other code that
    /// works on it needs no events.
    pub fn raw_stream(&self) -> Result<RawStream> {
        self.gpu()?.raw_stream()
    }

    fn gpu(&self) -> Result<&Gpu> {
        match (&*self.context.main().backend as &dyn Any).downcast_ref() {
            Some(gpu) => Ok(gpu),
            None => fail!(
                DeviceMismatch,
                "{} is not a CUDA device, and has no device memory to share",
                self.name()
            ),
        }
    }

    /// `stream` as a raw one, if it is in this GPU's primary context.
    fn stream_of(&self, stream: &CudaStream) -> Result<RawStream> {
        let context = stream.context();
        if context.ordinal() != self.gpu()?.ordinal() || !context.is_primary() {
            fail!(
                DeviceMismatch,
                "a stream of GPU {} is not in the primary context of {}",
                context.ordinal(),
                self.name()
            );
        }
        Ok(stream.cu_stream().cast())
    }

    /// Runs `body` while `stream` may use our memory.
    ///
    /// # Safety
    /// `stream` is a live stream of this GPU's primary context.
    unsafe fn during_loan<R>(&self, stream: RawStream, body: impl FnOnce() -> R) -> Result<R> {
        /// The memory may go back to the pool after a panic too.
        struct Return<'a>(&'a Gpu, RawStream, RawStream);
        impl Drop for Return<'_> {
            fn drop(&mut self) {
                // SAFETY: the loan's streams are still alive. A failure is the context's, and the next
                // call reports it.
                let _ = unsafe { self.0.order(self.1, self.2) };
            }
        }
        let (gpu, ours) = (self.gpu()?, self.raw_stream()?);
        // SAFETY: ours is alive, and the caller vouches for the other.
        unsafe { gpu.order(ours, stream) }?;
        let _return = Return(gpu, stream, ours);
        Ok(body())
    }
}

/// Keeps memory alive until our stream has finished with it.
struct Guest<O> {
    device: Device,
    /// The stream on which dropping the owner frees the memory, if that is known.
    frees_on: Option<Arc<CudaStream>>,
    _owner: O,
}

impl<O> Drop for Guest<O> {
    fn drop(&mut self) {
        let defer = |stream: &Arc<CudaStream>| {
            // SAFETY: both streams are held here, and were found to share a context.
            unsafe {
                self.device.gpu()?.order(self.device.raw_stream()?, stream.cu_stream().cast())
            }
        };
        // If even waiting fails, the context is lost and nothing runs any more.
        if self.frees_on.as_ref().is_none_or(|stream| defer(stream).is_err()) {
            let _ = self.device.synchronize();
        }
    }
}

impl<T: Element, D: Dimension> Array<T, D> {
    /// Takes over a cudarc buffer on `device`, whose elements fill `shape` in row-major order.
    ///
    /// ```no_run
    /// # use vsip::prelude::*;
    /// use vsip::interop::cudarc::driver::CudaContext;
    ///
    /// let (device, stream) = (Device::cuda(0)?, CudaContext::new(0)?.default_stream());
    /// let x = Vector::from_cuda_slice(&device, 3, stream.clone_htod(&[1.0_f32, 2.0, 3.0])?)?;
    /// let doubled = (x * 2.0).with_cuda_view(&stream, |view| stream.clone_dtoh(&view))??;
    /// assert_eq!(doubled, [2.0, 4.0, 6.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_cuda_slice(
        device: &Device,
        shape: impl IntoDimension<Dim = D>,
        slice: CudaSlice<T>,
    ) -> Result<Self> {
        let (shape, stream) = (shape.into_dimension(), slice.stream().clone());
        let raw = device.stream_of(&stream)?;
        if element_count(shape.slice())? != slice.len() {
            fail!(
                Shape,
                "shape {:?} does not hold a buffer's {} elements",
                shape.slice(),
                slice.len()
            );
        }
        // This also makes the buffer's stream wait for any other that has written it.
        let address = slice.device_ptr(&stream).0 as Address;
        let guest = Guest { device: device.clone(), frees_on: Some(stream), _owner: slice };
        // SAFETY: the buffer is ours now, so only the work already on its stream can write it.
        unsafe { Self::adopt(device, shape.slice(), address, raw, guest) }
    }

    /// The dense, row-major elements at `pointer` on `device`, once the work that `stream` has now is done.
    /// `owner` is dropped when no array needs them any more. That may be long after yours has gone, since
    /// expressions, delays and recordings hold what they read: pass what frees or recycles the memory.
    ///
    /// # Safety
    /// `stream` is a live stream of the GPU's primary context. After its work the memory holds valid
    /// elements, and it stays allocated and unchanged until `owner` is dropped.
    pub unsafe fn from_device_pointer(
        device: &Device,
        shape: impl IntoDimension<Dim = D>,
        pointer: u64,
        stream: RawStream,
        owner: impl Send + Sync + 'static,
    ) -> Result<Self> {
        let (shape, address) = (shape.into_dimension(), pointer as Address);
        let bytes = element_count(shape.slice())? * size_of::<T>();
        if bytes > 0 {
            device.gpu()?.check_memory(address, bytes)?;
        }
        let guest = Guest { device: device.clone(), frees_on: None, _owner: owner };
        // SAFETY: the caller's promise is the same.
        unsafe { Self::adopt(device, shape.slice(), address, stream, guest) }
    }

    unsafe fn adopt(
        device: &Device,
        shape: &[usize],
        address: Address,
        stream: RawStream,
        guest: impl Any + Send + Sync,
    ) -> Result<Self> {
        if !address.is_multiple_of(size_of::<T>()) {
            fail!(
                InvalidArgument,
                "{address:#x} is not aligned to the {} bytes of {}",
                size_of::<T>(),
                T::DTYPE
            );
        }
        // SAFETY: the caller vouches for the stream and for the memory, and the guest defers to our stream.
        unsafe {
            device.gpu()?.order(stream, device.raw_stream()?)?;
            Node::from_address(&device.context, T::DTYPE, shape, address, guest).map(Self::wrap)
        }
    }

    /// Evaluates it, and lends its dense, row-major elements to work that `reader` queues on `stream`.
    /// An empty array has a null pointer.
    ///
    /// # Safety
    /// `stream` is a live stream of the GPU's primary context. The memory is only read, and only by work
    /// that is on `stream`, or has finished, when `reader` returns.
    pub unsafe fn with_device_pointer<R>(
        &self,
        stream: RawStream,
        reader: impl FnOnce(u64) -> R,
    ) -> Result<R> {
        let device = self.device();
        // SAFETY: the caller vouches for the stream.
        self.node.lend(|address| unsafe { device.during_loan(stream, || reader(address as u64)) })
    }

    /// Like [`with_device_pointer`](Self::with_device_pointer), for work that writes. If another array or a
    /// pending expression shares the elements, they are copied first.
    ///
    /// # Safety
    /// The same, but the work may write valid elements.
    pub unsafe fn with_device_pointer_mut<R>(
        &mut self,
        stream: RawStream,
        writer: impl FnOnce(u64) -> R,
    ) -> Result<R> {
        let device = self.device();
        // SAFETY: the caller vouches for the stream.
        self.node_mut()?
            .lend_mut(|address| unsafe { device.during_loan(stream, || writer(address as u64)) })
    }

    /// Evaluates it, and lends its dense, row-major elements to cudarc's work on `stream`.
    pub fn with_cuda_view<R>(
        &self,
        stream: &Arc<CudaStream>,
        reader: impl FnOnce(CudaView<'_, T>) -> R,
    ) -> Result<R> {
        let (raw, len) = (self.device().stream_of(stream)?, self.len());
        // SAFETY: the stream is held, a view only reads, and the pointer is to `len` elements.
        unsafe {
            self.with_device_pointer(raw, |pointer| {
                reader(Lent::new(stream, pointer, len).0.as_view())
            })
        }
    }

    /// Like [`with_cuda_view`](Self::with_cuda_view), for work that writes. If another array or a pending
    /// expression shares the elements, they are copied first.
    pub fn with_cuda_view_mut<R>(
        &mut self,
        stream: &Arc<CudaStream>,
        writer: impl FnOnce(CudaViewMut<'_, T>) -> R,
    ) -> Result<R> {
        let (raw, len) = (self.device().stream_of(stream)?, self.len());
        // SAFETY: the stream is held, a view writes only elements of its type, and there are `len` of them.
        unsafe {
            self.with_device_pointer_mut(raw, |pointer| {
                writer(Lent::new(stream, pointer, len).0.as_view_mut())
            })
        }
    }
}

/// A cudarc buffer that frees nothing.
struct Lent<T>(ManuallyDrop<CudaSlice<T>>);

impl<T> Lent<T> {
    /// # Safety
    /// `pointer` is to `len` elements, which outlive this.
    unsafe fn new(stream: &Arc<CudaStream>, pointer: u64, len: usize) -> Self {
        // SAFETY: the caller vouches for the memory, and `drop` gives it back.
        let mut lent = Self(ManuallyDrop::new(unsafe { stream.upgrade_device_ptr(pointer, len) }));
        // This counts as a write, so that cudarc makes any other stream wait as `stream` already does.
        drop(lent.0.device_ptr_mut(stream));
        lent
    }
}

impl<T> Drop for Lent<T> {
    fn drop(&mut self) {
        // SAFETY: it is not used again. Leaking makes its stream wait for any other that has used it.
        unsafe { ManuallyDrop::take(&mut self.0) }.leak();
    }
}
