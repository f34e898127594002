//! Shares a node's memory with other nodes and with other code.

use std::any::Any;

use super::{evaluate, evaluate_all};
use crate::backend::{Address, NOWHERE};
use crate::graph::Node;
use crate::layout::element_count;
use crate::memory::Buffer;
use crate::{Context, DType, Element, Literal, Result, fail};

impl Node {
    /// Elements that other code has put on the device. They are never written.
    ///
    /// # Safety
    /// For all the work issued from now on, and until `owner` is dropped, `address` holds valid
    /// elements that do not change, aligned to their size. Dropping `owner` waits for that work, or
    /// defers to it.
    pub unsafe fn from_address(
        context: &Context,
        dtype: DType,
        shape: &[usize],
        address: Address,
        owner: impl Any + Send + Sync,
    ) -> Result<Self> {
        if element_count(shape)? == 0 {
            return Self::constant(context, Literal::zero(dtype), shape);
        }
        let context = context.main();
        Ok(Self::from_buffer(context, dtype, shape, context.pool.borrow(address, owner)))
    }

    /// A buffer of its own, as the pool gives it.
    ///
    /// # Safety
    /// Each element is written before it is read, and before it is lent as part of a slice.
    pub unsafe fn uninit(context: &Context, dtype: DType, shape: &[usize]) -> Result<Self> {
        let (context, len) = (context.main(), element_count(shape)?);
        if len == 0 {
            return Self::constant(context, Literal::zero(dtype), shape);
        }
        Ok(Self::from_buffer(context, dtype, shape, context.pool.allocate(len * dtype.size())?))
    }

    /// Evaluates it, and gives a new node for the same memory, which then stays as it is.
    pub fn alias(&self) -> Result<Self> {
        self.check_unrecorded()?;
        self.unrecorded_alias()
    }

    /// Like [`alias`](Self::alias), even of a node that a tape has recorded. The tape knows nothing of the new one.
    pub(crate) fn unrecorded_alias(&self) -> Result<Self> {
        if self.is_empty() {
            return Self::constant(self.context(), Literal::zero(self.dtype()), self.shape());
        }
        // Another thread's write may make a view of stored elements pending again.
        let (base, first) = loop {
            match self.contiguous_base() {
                Some((base, first)) if base.buffer().is_some() => break (base, first),
                _ if self.buffer().is_some() => break (self.clone(), 0),
                _ => evaluate(&[self])?,
            }
        };
        Ok(Self::from_buffer(
            self.context(),
            self.dtype(),
            self.shape(),
            base.borrowed_buffer(first),
        ))
    }

    /// The memory of this stored node from element `first` on.
    fn borrowed_buffer(&self, first: usize) -> Buffer {
        let (buffer, offset) = (self.buffer().expect("it is stored"), first * self.dtype().size());
        let borrowed = buffer
            .share(offset)
            .unwrap_or_else(|| self.context().pool.borrow(buffer.address() + offset, self.clone()));
        borrowed.taint.set(buffer.taint.get());
        borrowed
    }

    /// The address of its elements, or `empty` if it has none. Other code may trust them, so it
    /// fails if they depend on a check that failed.
    #[inline]
    fn verified_address(&self, empty: Address) -> Result<Address> {
        let Some(buffer) = self.buffer() else { return Ok(empty) };
        self.context().verify(buffer).map(|()| buffer.address())
    }

    /// Calls `reader` with the address of the elements on the main device, once the work that makes them has been
    /// issued. An empty node has the address 0.
    pub fn lend<R>(&self, reader: impl FnOnce(Address) -> Result<R>) -> Result<R> {
        let held = self.on_main().alias()?;
        reader(held.verified_address(0)?)
    }

    /// Like [`lend`](Self::lend), for code that writes. If anything else can see the elements, they
    /// are copied first.
    pub fn lend_mut<R>(&mut self, writer: impl FnOnce(Address) -> Result<R>) -> Result<R> {
        if self.is_empty() {
            return writer(0);
        }
        self.check_unrecorded()?;
        *self = self.on_main();
        self.make_exclusive()?;
        writer(self.verified_address(0)?)
    }

    /// Evaluates it, and gives the elements where they lie, which must be in the host's memory.
    #[inline]
    pub fn host_slice<T: Element>(&self) -> Result<&[T]> {
        self.check_host_access::<T>()?;
        if self.buffer().is_none() {
            evaluate_all(std::slice::from_ref(self))?;
        }
        let first = self.verified_address(NOWHERE)? as *const T;
        // SAFETY: the buffer is on the host, and holds that many elements of this type. It stays as
        // long as the node, and is written only through a handle that is borrowed mutably and
        // alone.
        Ok(unsafe { std::slice::from_raw_parts(first, self.len()) })
    }

    /// Like [`host_slice`](Self::host_slice), for writing. Other holders keep the old value.
    #[inline]
    pub fn host_slice_mut<T: Element>(&mut self) -> Result<&mut [T]> {
        let first = self.host_pointer_mut()?;
        // SAFETY: as above, and nothing but this handle can see the buffer.
        Ok(unsafe { std::slice::from_raw_parts_mut(first, self.len()) })
    }

    /// The start of [`host_slice_mut`](Self::host_slice_mut), whose elements need not have been
    /// written.
    #[inline]
    pub fn host_pointer_mut<T: Element>(&mut self) -> Result<*mut T> {
        self.check_host_access::<T>()?;
        if !self.is_exclusive() && !self.is_empty() {
            self.make_exclusive()?;
        }
        Ok(self.verified_address(NOWHERE)? as *mut T)
    }

    #[inline]
    fn check_host_access<T: Element>(&self) -> Result<()> {
        assert!(T::DTYPE == self.dtype());
        self.check_unrecorded()?;
        // The main device decides, so that no program works only while its arrays are small.
        let device = &self.context().main().properties;
        if !device.shares_host_memory {
            fail!(
                DeviceMismatch,
                "an array on {} has no slice: copy it out with `to_vec`",
                device.name
            );
        }
        Ok(())
    }
}
