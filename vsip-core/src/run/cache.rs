//! What a device has prepared, by key, with a count of the memory that it takes.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::memory::lock;

pub(crate) struct Cache<K, V: ?Sized>(Mutex<(FxHashMap<K, Arc<V>>, usize)>);

impl<K, V: ?Sized> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: ?Sized> Cache<K, V> {
    #[inline]
    pub(super) fn get<Q: Eq + Hash + ?Sized>(&self, key: &Q) -> Option<Arc<V>>
    where
        K: Borrow<Q>,
    {
        lock(&self.0).0.get(key).cloned()
    }

    pub(super) fn insert(&self, key: K, value: Arc<V>, bytes: usize) {
        let (entries, total) = &mut *lock(&self.0);
        if entries.insert(key, value).is_none() {
            *total += bytes;
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        lock(&self.0).1
    }

    pub(crate) fn clear(&self) {
        // Dropped outside the lock, since a user's operation may own arrays.
        let entries = std::mem::take(&mut *lock(&self.0));
        drop(entries);
    }
}
