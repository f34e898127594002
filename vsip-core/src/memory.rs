//! Device buffers, and the pool that recycles them within a limit.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use crate::backend::{Address, Backend, Properties};
use crate::check::Taint;
use crate::sync::SpinLock;
use crate::tables::Tables;
use crate::{Element, ErrorKind, Result, fail};

/// Locks `mutex`, ignoring poison: our critical sections leave their data consistent even if they
/// panic.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Elements on the host, with their type erased.
pub struct HostData {
    address: Address,
    bytes: usize,
    _owner: Box<dyn Any + Send + Sync>,
}

impl HostData {
    /// Takes over `elements` without copying them.
    pub fn new<T: Element>(mut elements: Vec<T>) -> Self {
        let address = elements.as_mut_ptr() as Address;
        Self { address, bytes: size_of_val(elements.as_slice()), _owner: Box::new(elements) }
    }

    /// The elements' bytes.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: the owner keeps this many bytes alive, and elements have no padding. They are
        // written only when nothing but their buffer's node can reach them.
        unsafe { std::slice::from_raw_parts(self.address as *const u8, self.bytes) }
    }
}

/// Device memory that goes back to its pool when dropped.
pub struct Buffer {
    address: Address,
    capacity: usize,
    /// What keeps the memory alive, if it is not the pool's.
    owner: Option<Owner>,
    /// Whether others can see the memory, so that it must never be written.
    is_shared: bool,
    pool: Arc<Pool>,
    pub(crate) taint: Taint,
}

type Owner = Arc<dyn Any + Send + Sync>;

impl Buffer {
    /// The address of the first byte.
    #[inline]
    pub fn address(&self) -> Address {
        self.address
    }

    #[inline]
    pub(crate) fn is_shared(&self) -> bool {
        self.is_shared
    }

    /// Another buffer for memory that is already shared, starting `offset` bytes in. Both refer to
    /// the original owner, so repeated sharing does not build a chain of owners.
    pub(crate) fn share(&self, offset: usize) -> Option<Self> {
        let (address, owner, pool) = (self.address + offset, self.owner.clone(), self.pool.clone());
        let taint = Taint::default();
        self.is_shared.then(|| Self { address, capacity: 0, owner, is_shared: true, pool, taint })
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.pool.release(self.address, self.capacity, self.owner.is_none());
    }
}

/// How much memory a device holds, in bytes unless said otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// Held by arrays and running kernels.
    pub in_use: usize,
    /// The most that was ever in use.
    pub peak: usize,
    /// Kept for reuse.
    pub idle: usize,
    /// Held by [tables](Pool::table).
    pub tables: usize,
    /// The number of buffers handed out, recycled ones included.
    pub requests: u64,
    /// The number of buffers that had to come from the system.
    pub allocations: u64,
}

/// Hands out buffers. Reusing one at once is safe because a device runs its work in order.
pub struct Pool {
    backend: Arc<dyn Backend>,
    properties: Properties,
    pooling: bool,
    limit: AtomicUsize,
    state: SpinLock<State>,
}

#[derive(Default)]
struct State {
    usage: Usage,
    idle: FxHashMap<usize, Vec<Address>>,
    tables: Tables,
}

impl Pool {
    /// A pool with no limit. Without `pooling`, each buffer is its own allocation of the exact
    /// size, so that memory checkers see overruns.
    pub fn new(backend: Arc<dyn Backend>, pooling: bool) -> Arc<Self> {
        let (properties, limit) = (backend.properties(), AtomicUsize::new(usize::MAX));
        Arc::new(Self { backend, properties, pooling, limit, state: SpinLock::default() })
    }

    /// The most bytes that may be in use, idle and in tables together.
    #[inline]
    pub fn limit(&self) -> usize {
        self.limit.load(Relaxed)
    }

    /// Changes the limit. Buffers in use stay, even above it.
    pub fn set_limit(&self, bytes: usize) {
        self.limit.store(bytes, Relaxed);
        self.trim();
    }

    /// How much memory is held now.
    pub fn usage(&self) -> Usage {
        let state = self.state.lock();
        Usage { tables: state.tables.bytes(), ..state.usage }
    }

    /// Forgets the peak so far.
    pub fn reset_peak(&self) {
        let usage = &mut self.state.lock().usage;
        usage.peak = usage.in_use;
    }

    /// Gives all idle memory, and that of the tables, back to the system.
    pub fn trim(&self) {
        self.free_spare(&mut self.state.lock());
    }

    /// The cached table for `key`, built by `make` on a miss. It takes about `bytes`, and is
    /// evicted when buffers need the memory. It must not hold a buffer, because it is dropped under
    /// the pool's lock.
    pub fn table<T: Any + Send + Sync>(
        &self,
        key: [usize; 3],
        bytes: usize,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let key = (TypeId::of::<T>(), key);
        let room = |state: &State| self.limit().saturating_sub(state.usage.in_use);
        let mut state = self.state.lock();
        if let Some(table) = state.tables.get(key) {
            return Ok(table.downcast().expect("its type is part of its key"));
        }
        let room_before = room(&state);
        state.tables.make_room(bytes, room_before);
        drop(state);
        let table = Arc::new(make()?);
        let mut state = self.state.lock();
        let room = room(&state);
        state.tables.insert(key, table.clone(), bytes, room);
        if state.tables.bytes() + state.usage.idle > room {
            self.free_idle(&mut state);
        }
        Ok(table)
    }

    /// An uninitialised buffer of at least `bytes`.
    #[inline]
    pub fn allocate(self: &Arc<Self>, bytes: usize) -> Result<Buffer> {
        let mut state = self.state.lock();
        let (mut capacity, room) = (bytes.max(1), self.limit().saturating_sub(state.usage.in_use));
        if self.pooling && size_class(capacity) <= room {
            capacity = size_class(capacity);
        }
        let address = match state.idle.get_mut(&capacity).and_then(Vec::pop) {
            Some(address) => {
                state.usage.idle -= capacity;
                address
            }
            None => self.allocate_fresh(&mut state, capacity)?,
        };
        Ok(self.hand_out(&mut state, address, capacity, None))
    }

    /// A buffer that holds `data`: the same memory if the device can use it, or else a copy.
    pub fn upload(self: &Arc<Self>, data: &Arc<HostData>) -> Result<Buffer> {
        if self.properties.shares_host_memory {
            let mut state = self.state.lock();
            self.make_room(&mut state, data.bytes)?;
            return Ok(self.hand_out(&mut state, data.address, data.bytes, Some(data.clone())));
        }
        let buffer = self.allocate(data.bytes)?;
        // SAFETY: the buffer is new, and large enough.
        unsafe { self.backend.upload(data.bytes(), buffer.address) }?;
        Ok(buffer)
    }

    /// A buffer for memory that `owner` keeps alive and unchanged. It is never written, and does not count
    /// towards the limit.
    pub fn borrow(self: &Arc<Self>, address: Address, owner: impl Any + Send + Sync) -> Buffer {
        Buffer {
            address,
            capacity: 0,
            owner: Some(Arc::new(owner)),
            is_shared: true,
            pool: self.clone(),
            taint: Taint::default(),
        }
    }

    #[inline(always)]
    fn hand_out(
        self: &Arc<Self>,
        state: &mut State,
        address: Address,
        capacity: usize,
        owner: Option<Owner>,
    ) -> Buffer {
        state.usage.requests += 1;
        state.usage.in_use += capacity;
        state.usage.peak = state.usage.peak.max(state.usage.in_use);
        Buffer {
            address,
            capacity,
            owner,
            is_shared: false,
            pool: self.clone(),
            taint: Taint::default(),
        }
    }

    #[cold]
    fn allocate_fresh(&self, state: &mut State, bytes: usize) -> Result<Address> {
        self.make_room(state, bytes)?;
        let address = match self.backend.allocate(bytes) {
            Err(error)
                if error.kind() == ErrorKind::OutOfMemory
                    && state.usage.idle + state.tables.bytes() > 0 =>
            {
                self.free_spare(state);
                self.backend.allocate(bytes)
            }
            outcome => outcome,
        }?;
        state.usage.allocations += 1;
        Ok(address)
    }

    fn make_room(&self, state: &mut State, bytes: usize) -> Result<()> {
        let (limit, in_use) = (self.limit(), state.usage.in_use);
        let room = limit.saturating_sub(in_use);
        if bytes.saturating_add(state.usage.idle + state.tables.bytes()) > room {
            self.free_idle(state);
            state.tables.shrink_to(room.saturating_sub(bytes));
        }
        if bytes > room {
            fail!(
                OutOfMemory,
                "out of memory on {}: {bytes} bytes are needed, and {in_use} of the limit of \
                 {limit} are in use",
                self.properties.name
            );
        }
        Ok(())
    }

    fn release(&self, address: Address, capacity: usize, ours: bool) {
        let mut state = self.state.lock();
        state.usage.in_use -= capacity;
        if !ours {
            return;
        }
        let held = state.usage.in_use + state.tables.bytes();
        let room = self.properties.idle_capacity.min(self.limit().saturating_sub(held));
        if !self.pooling || capacity > room {
            // SAFETY: the buffer that owned this allocation is being dropped.
            return unsafe { self.backend.free(address, capacity) };
        }
        if state.usage.idle + capacity > room {
            // The size just released is the likeliest to be requested next, so the other idle
            // buffers are freed.
            self.free_idle(&mut state);
        }
        state.usage.idle += capacity;
        state.idle.entry(capacity).or_default().push(address);
    }

    fn free_spare(&self, state: &mut State) {
        self.free_idle(state);
        state.tables.shrink_to(0);
    }

    fn free_idle(&self, state: &mut State) {
        for (capacity, addresses) in state.idle.drain() {
            for address in addresses {
                // SAFETY: an idle allocation has no owner, and has just left the list.
                unsafe { self.backend.free(address, capacity) };
            }
        }
        state.usage.idle = 0;
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.trim();
    }
}

/// Rounds up by at most an eighth, so that blocks of slightly different lengths share buffers.
fn size_class(bytes: usize) -> usize {
    let step = ((1_usize << bytes.ilog2()) / 8).max(64);
    bytes.checked_next_multiple_of(step).unwrap_or(bytes)
}

/// An empty `Vec` with room for `len` items, or an error where growing one would abort.
pub fn room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    if items.try_reserve_exact(len).is_err() {
        let bytes = len as u128 * size_of::<T>() as u128;
        fail!(OutOfMemory, "out of host memory: {bytes} bytes are needed");
    }
    Ok(items)
}

/// Collects `items` into a `Vec` that is [reserved](room_for) first, so that lack of memory is an
/// error.
pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = room_for(items.len())?;
    collected.extend(items);
    Ok(collected)
}
