//! Host memory that a GPU copies to and from at the full speed of its link.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use vsip_core::backend::StagingBuffer;
use vsip_core::layout::element_count;

use crate::{Device, Element, Result};

/// A slice of host memory that is pinned for a GPU, and plain for the CPU. Give it to
/// [`copy_to_slice`](crate::Array::copy_to_slice) and [`from_shape_slice`](crate::Array::from_shape_slice), which
/// wait for their copies. Pinning is slow, so keep it for the next ones.
///
/// ```
/// # use vsip::prelude::*;
/// let mut staging = vsip::stream::Pinned::new(3)?;
/// Vector::ramp(1, 2, 3).copy_to_slice(&mut staging)?;
/// assert_eq!(*staging, [1, 3, 5]);
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Pinned<T> {
    /// It owns the memory, and never starts a copy.
    _staging: Box<dyn StagingBuffer>,
    address: usize,
    len: usize,
    marker: PhantomData<T>,
}

impl<T: Element> Pinned<T> {
    /// `len` zeros, for the default device.
    pub fn new(len: usize) -> Result<Self> {
        let bytes = element_count(&[len])?.max(1) * size_of::<T>();
        let mut staging = Device::default().context.main().allocate_staging(bytes)?;
        Ok(Self { address: staging.host() as usize, _staging: staging, len, marker: PhantomData })
    }
}

impl<T: Element> Deref for Pinned<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the staging buffer's memory is aligned, holds this many elements, and is written only through `deref_mut`.
        unsafe { std::slice::from_raw_parts(self.address as *const T, self.len) }
    }
}

impl<T: Element> DerefMut for Pinned<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and it is borrowed alone.
        unsafe { std::slice::from_raw_parts_mut(self.address as *mut T, self.len) }
    }
}

impl<T> fmt::Debug for Pinned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pinned").field("len", &self.len).finish_non_exhaustive()
    }
}
