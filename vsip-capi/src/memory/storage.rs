//! A block's data, which threads share, and which a program may take back or destroy.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use spin::Yield;
use spin::mutex::SpinMutex;
use vsip::{Array, Element, Error, ErrorKind, IxDyn, Result, Vector};

use super::contents::Contents;
use super::data::Data;
use super::loan::{Lender, Refusal};
use super::{Elements, Layout, Site};
use crate::{misuse, require};

/// Below this size, asking the system whether it has the memory would take longer than using it.
const PROBED_BYTES: usize = 64 << 20;

type Loader<E> = Box<dyn Fn() -> Result<Array<E, IxDyn>> + Send>;

pub struct Storage<E> {
    len: usize,
    home: Site,
    /// Even a read changes this, and programs share inputs between threads. A `std` mutex takes two atomic
    /// operations where this takes one, which is half the time of a `get`.
    state: SpinMutex<State<E>, Yield>,
}

enum State<E> {
    Admitted(Data<E>),
    /// Admitted with no update. Programs do rely on finding their data there, so it is loaded unless it is
    /// all overwritten first.
    Unloaded(Loader<E>),
    Released,
    Destroyed,
}

impl<E: Element> Storage<E> {
    /// A released block.
    pub fn new(len: usize) -> Result<Arc<Self>> {
        Self::at(None, len)
    }

    /// The same, at `home` if that is given, and otherwise where its size belongs.
    pub fn at(home: Option<Site>, len: usize) -> Result<Arc<Self>> {
        require!(len > 0, "a block cannot have 0 elements");
        let bytes = len.saturating_mul(size_of::<E>());
        // Its memory is taken on first use, when it would be too late to return NULL.
        if bytes >= PROBED_BYTES
            && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_err()
        {
            return Err(Error::new(ErrorKind::OutOfMemory, "there is no memory for the block"));
        }
        let home = home.map_or_else(|| Site::for_block(bytes), Ok)?;
        let storage = Arc::new(Self { len, home, state: State::Released.into() });
        all_blocks().insert(Arc::as_ptr(&storage).addr(), Arc::<Self>::downgrade(&storage));
        Ok(storage)
    }

    pub fn home(&self) -> Site {
        self.home
    }

    /// The layout of all its elements.
    pub fn whole(&self) -> Layout {
        Layout::dense(&[self.len])
    }

    pub fn is_released(&self) -> bool {
        matches!(*self.state.lock(), State::Released)
    }

    pub fn admit_zeros(&self) {
        *self.state.lock() = self.admitted(Contents::zeros(self.home, self.len));
    }

    pub fn admit_value(&self, value: Array<E, IxDyn>) {
        *self.state.lock() = self.admitted(Contents::new(self.home, value));
    }

    /// Admits what `load` gives, now or else when it is needed.
    pub fn admit(&self, now: bool, load: Loader<E>) -> Result<()> {
        *self.state.lock() = if now { self.loaded(&load)? } else { State::Unloaded(load) };
        Ok(())
    }

    /// Gives the elements to `save`, if they have changed since they were admitted.
    pub fn release(&self, save: Option<impl FnOnce(&Array<E, IxDyn>) -> Result<()>>) -> Result<()> {
        let state = std::mem::replace(&mut *self.state.lock(), State::Released);
        match (state, save) {
            (State::Admitted(mut data), Some(save)) if data.is_changed() => {
                save(data.for_call(false)?.whole())
            }
            _ => Ok(()),
        }
    }

    pub fn destroy(&self) {
        all_blocks().remove(&std::ptr::from_ref(self).addr());
        *self.state.lock() = State::Destroyed;
    }

    fn admitted(&self, contents: Contents<E>) -> State<E> {
        State::Admitted(Data::new(contents, self.home, self.len))
    }

    fn loaded(&self, load: &Loader<E>) -> Result<State<E>> {
        Ok(self.admitted(Contents::new(self.home, self.home.scope(load)?)))
    }

    /// Calls `user` under the lock. If it `overwrites` every element, none is loaded.
    #[inline(always)]
    pub fn with_data<R>(
        &self,
        overwrites: bool,
        user: impl FnOnce(&mut Data<E>) -> Result<R>,
    ) -> Result<R> {
        let mut state = self.state.lock();
        loop {
            match &mut *state {
                State::Admitted(data) => return user(data),
                other => self.load(other, overwrites)?,
            }
        }
    }

    #[cold]
    fn load(&self, state: &mut State<E>, overwrites: bool) -> Result<()> {
        require!(!matches!(state, State::Destroyed), "the block of a view has been destroyed");
        *state = match &*state {
            State::Unloaded(_) if overwrites => self.admitted(Contents::zeros(self.home, self.len)),
            State::Unloaded(load) => self.loaded(load)?,
            _ => {
                return Err(misuse(format_args!(
                    "the block of a view is released: admit it first"
                )));
            }
        };
        Ok(())
    }
}

impl<E: Element> Elements<E> for Storage<E> {
    fn read(&self, layout: &Layout, site: Site) -> Result<Array<E, IxDyn>> {
        self.with_data(false, |data| data.for_call(false)?.read(layout, site))
    }

    fn write(&self, layout: &Layout, value: Array<E, IxDyn>) -> Result<()> {
        self.with_data(layout.is_whole(self.len), |data| data.for_call(true)?.write(layout, value))
    }

    fn scatter(&self, places: Vector<usize>, values: Vector<E>) -> Result<()> {
        self.with_data(false, |data| data.for_call(true)?.scatter(places, values))
    }

    fn get(&self, place: usize, view: &Layout) -> Result<E> {
        self.with_data(false, |data| data.get(place, view))
    }

    fn put(&self, place: usize, view: &Layout, value: E) -> Result<()> {
        self.with_data(false, |data| data.put(place, view, value))
    }
}

impl<E: Element> Lender for Storage<E> {
    fn lend(&self, is_written: bool) -> Result<*mut u8, Refusal> {
        let mut state = self.state.try_lock().ok_or(Refusal::Busy)?;
        if matches!(*state, State::Unloaded(_)) {
            self.load(&mut state, false).map_err(|_| Refusal::Unusable)?;
        }
        let State::Admitted(data) = &mut *state else { return Err(Refusal::Unusable) };
        let elements = data.lend(is_written).map_err(|_| Refusal::Unusable)?;
        std::mem::forget(state);
        Ok(elements.cast())
    }

    unsafe fn take_back(&self) {
        // SAFETY: `lend` has left it locked.
        unsafe { self.state.force_unlock() }
    }
}

trait Finish: Send + Sync {
    fn finish(&self) -> Result<()>;
}

impl<E: Element> Finish for Storage<E> {
    fn finish(&self) -> Result<()> {
        match &mut *self.state.lock() {
            State::Admitted(data) => data.finish(),
            _ => Ok(()),
        }
    }
}

/// The blocks that have not been destroyed, by address.
fn all_blocks() -> MutexGuard<'static, BTreeMap<usize, Weak<dyn Finish>>> {
    static ALL: Mutex<BTreeMap<usize, Weak<dyn Finish>>> = Mutex::new(BTreeMap::new());
    ALL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Computes every block that has been written and not read since. The others are temporaries.
pub fn finish_pending_results() -> Result<()> {
    let blocks: Vec<_> = all_blocks().values().filter_map(Weak::upgrade).collect();
    blocks.iter().try_for_each(|block| block.finish())
}
