//! An admitted block's data, as whoever holds its lock reaches it: by calls, by elements, or in place.

use vsip::{Element, Result};

use super::contents::Contents;
use super::loan::Loan;
use super::window::Window;
use super::{Layout, Site};

pub struct Data<E> {
    home: Site,
    contents: Contents<E>,
    /// Used only by a block that lives far.
    window: Window<E>,
    loan: Loan<E>,
    is_changed: bool,
    /// Whether the last call wrote it, so that it is a result and no temporary.
    is_unread: bool,
}

impl<E: Element> Data<E> {
    pub fn new(contents: Contents<E>, home: Site, len: usize) -> Self {
        let (window, loan) = (Window::new(len), Loan::NONE);
        Self { home, contents, window, loan, is_changed: false, is_unread: false }
    }

    /// Since it was admitted.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }

    #[inline]
    pub fn for_call(&mut self, writes: bool) -> Result<&mut Contents<E>> {
        (self.is_changed, self.is_unread) = (self.is_changed || writes, writes);
        self.loan = Loan::NONE;
        self.window.yield_to_call(&mut self.contents, writes)?;
        Ok(&mut self.contents)
    }

    #[inline]
    pub fn get(&mut self, place: usize, view: &Layout) -> Result<E> {
        match self.home {
            // SAFETY: `for_call` ends the loan before anything else changes or shares the contents.
            Site::Near => Ok(unsafe { &*self.loan.readable(&mut self.contents)? }[place]),
            Site::Far => self.window.get(&mut self.contents, place, view),
        }
    }

    #[inline]
    pub fn put(&mut self, place: usize, view: &Layout, value: E) -> Result<()> {
        self.is_changed = true;
        match self.home {
            Site::Near => self.loan.writable(&mut self.contents).map(|elements| {
                // SAFETY: as for `get`.
                let elements = unsafe { &mut *elements };
                elements[place] = value;
            }),
            Site::Far => self.window.put(&mut self.contents, place, view, value),
        }
    }

    /// Whether single elements are better reached on the CPU, even if the whole block must first come there.
    pub fn is_worth_lending(&self) -> bool {
        self.home == Site::Near
            || Site::of(self.contents.whole()) == Site::Near
            || self.window.has_cost_the_whole()
    }

    /// Its elements on the CPU. Until the next array call, they may be reached in no other way unless it lives near.
    #[inline]
    pub fn lend(&mut self, is_written: bool) -> Result<*mut [E]> {
        self.is_changed |= is_written;
        if self.home == Site::Far {
            self.window.close(&mut self.contents)?;
        }
        match is_written {
            true => self.loan.writable(&mut self.contents),
            false => self.loan.readable(&mut self.contents).map(<*const _>::cast_mut),
        }
    }

    /// Computes it, if it is a result.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_unread { self.contents.store() } else { Ok(()) }
    }
}
