//! Tables that are costly to make and can be made again, such as an FFT's. The pool keeps them within its limit.

use std::any::{Any, TypeId};
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// The bytes that are kept.
const CAPACITY: usize = 256 << 20;
/// However large the latest table is, there is room for this many like it, so that one job keeps all of its own.
const MIN_TABLES: usize = 4;
/// The bytes that are dropped between two trims of the heap, which are slow.
const TRIM_BYTES: usize = 16 << 20;

/// A table's type, and the numbers that it was made from.
pub(crate) type Key = (TypeId, [usize; 3]);
pub(crate) type Table = Arc<dyn Any + Send + Sync>;

/// A cache that drops the least recently used first.
#[derive(Default)]
pub(crate) struct Tables {
    entries: FxHashMap<Key, Entry>,
    bytes: usize,
    untrimmed_bytes: usize,
    clock: u64,
}

struct Entry {
    table: Table,
    bytes: usize,
    last_use: u64,
}

impl Tables {
    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(crate) fn get(&mut self, key: Key) -> Option<Table> {
        let entry = self.entries.get_mut(&key)?;
        self.clock += 1;
        entry.last_use = self.clock;
        Some(entry.table.clone())
    }

    /// Drops tables until one more of `bytes` would fit, with all of them in `room`.
    pub(crate) fn make_room(&mut self, bytes: usize, room: usize) {
        let capacity = CAPACITY.max(bytes.saturating_mul(MIN_TABLES)).min(room);
        if let Some(left) = capacity.checked_sub(bytes) {
            self.shrink_to(left);
        }
    }

    /// Keeps `table`, unless it alone exceeds `room`.
    pub(crate) fn insert(&mut self, key: Key, table: Table, bytes: usize, room: usize) {
        if bytes <= room && !self.entries.contains_key(&key) {
            self.make_room(bytes, room);
            (self.bytes, self.clock) = (self.bytes + bytes, self.clock + 1);
            self.entries.insert(key, Entry { table, bytes, last_use: self.clock });
        }
    }

    pub(crate) fn shrink_to(&mut self, bytes: usize) {
        if self.bytes <= bytes {
            return;
        }
        let mut by_age: Vec<(u64, Key)> =
            self.entries.iter().map(|(&key, entry)| (entry.last_use, key)).collect();
        by_age.sort_unstable_by_key(|&(last_use, _)| last_use);
        // At least an eighth go, so that many small tables are not sorted for each new one.
        let least = by_age.len() / 8;
        for (dropped, (_, key)) in by_age.into_iter().enumerate() {
            if self.bytes <= bytes && dropped >= least {
                break;
            }
            let freed = self.entries.remove(&key).map_or(0, |entry| entry.bytes);
            (self.bytes, self.untrimmed_bytes) = (self.bytes - freed, self.untrimmed_bytes + freed);
        }
        if self.untrimmed_bytes >= TRIM_BYTES {
            self.untrimmed_bytes = 0;
            trim_heap();
        }
    }
}

/// Gives the heap's holes back to the system. glibc would keep those of dropped tables, which longer ones do not fit.
pub(crate) fn trim_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it releases only memory that is free, and takes the heap's own locks.
    unsafe {
        libc::malloc_trim(0);
    }
}
