//! Lets one thread compute a node while the others that want it wait.
//!
//! Waiting cannot deadlock. A thread takes all the claims of a plan at once, takes more only for
//! nodes further down the graph, and runs nobody else's work while a kernel is going.

use std::sync::{Condvar, Mutex, PoisonError};

use smallvec::SmallVec;

use crate::graph::Node;
use crate::memory::lock;

/// The nodes of one device that are being computed.
#[derive(Default)]
pub(crate) struct Claims {
    taken: Mutex<Vec<usize>>,
    released: Condvar,
}

/// Gives its nodes back when dropped.
pub(super) struct Claim<'a> {
    claims: &'a Claims,
    ids: SmallVec<[usize; 2]>,
}

impl Claims {
    /// Claims all of `nodes`. If another thread has one, waits for that instead and gives `None`,
    /// since the graph has then changed.
    pub(super) fn take<'a>(&self, nodes: impl Iterator<Item = &'a Node>) -> Option<Claim<'_>> {
        let ids: SmallVec<[usize; 2]> = nodes.map(Node::id).collect();
        let is_contested = |taken: &mut Vec<usize>| ids.iter().any(|id| taken.contains(id));
        if !ids.is_empty() {
            let mut taken = lock(&self.taken);
            if is_contested(&mut taken) {
                drop(
                    self.released
                        .wait_while(taken, is_contested)
                        .unwrap_or_else(PoisonError::into_inner),
                );
                return None;
            }
            taken.extend_from_slice(&ids);
        }
        Some(Claim { claims: self, ids })
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.ids.is_empty() {
            lock(&self.claims.taken).retain(|id| !self.ids.contains(id));
            self.claims.released.notify_all();
        }
    }
}
