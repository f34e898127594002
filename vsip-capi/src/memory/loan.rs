//! The elements of a block on the CPU, as a slice that is kept from one access to the next.

use std::ptr;
use std::sync::Arc;

use vsip::{Element, Result};

use super::contents::Contents;

/// Where the elements of a block on the CPU are: number `k` is `k * pitch + part` of its own type from the start
/// of what is lent.
pub struct Memory {
    pub lender: Arc<dyn Lender>,
    pub pitch: usize,
    pub part: usize,
}

/// Storage that a small call can lock, and then work on in place.
pub trait Lender: Send + Sync {
    fn lend(&self, is_written: bool) -> Result<*mut u8, Refusal>;

    /// # Safety
    /// It has lent its memory to the caller, which is done with it.
    unsafe fn take_back(&self);
}

pub enum Refusal {
    /// Another thread has the lock.
    Busy,
    /// The usual way to its elements will report why.
    Unusable,
}

/// The elements of some contents. Each slice is empty until it has been asked for.
pub struct Loan<E> {
    readable: *const [E],
    writable: *mut [E],
}

// SAFETY: it stands for a borrow of the contents, and moves with them.
unsafe impl<E: Element> Send for Loan<E> {}

impl<E: Element> Loan<E> {
    const EMPTY: *mut [E] = ptr::slice_from_raw_parts_mut(ptr::dangling_mut(), 0);
    pub const NONE: Self = Self { readable: Self::EMPTY, writable: Self::EMPTY };

    /// The slice is valid if, since this was `NONE`, it has met only these contents, and nothing else has changed or
    /// shared them.
    #[inline]
    pub fn readable(&mut self, contents: &mut Contents<E>) -> Result<*const [E]> {
        if self.readable.is_empty() {
            self.readable = contents.as_slice()?;
        }
        Ok(self.readable)
    }

    /// Likewise.
    #[inline]
    pub fn writable(&mut self, contents: &mut Contents<E>) -> Result<*mut [E]> {
        if self.writable.is_empty() {
            *self = Self::NONE;
            self.writable = contents.as_slice_mut()?;
            self.readable = self.writable;
        }
        Ok(self.writable)
    }
}
