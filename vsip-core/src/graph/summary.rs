//! What a node knows of the graph beneath it without a walk.

use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{Data, History, Kind, Node, Snapshot, Time};
use crate::DType;

/// Arrays below this size are not worth any bookkeeping.
pub(crate) const SMALL_BYTES: usize = 4096;
/// The size of a buffer's address.
const LEAF_SIZE: u32 = 2;
/// The time of what has not happened.
const NEVER: Time = Time::MAX;

static BYTES_MADE: AtomicUsize = AtomicUsize::new(0);

/// The bytes of all the arrays made so far, on any device, since one device's nodes can hold
/// another's. It wraps.
pub(crate) fn bytes_made() -> usize {
    BYTES_MADE.load(Relaxed)
}

#[inline]
pub(crate) fn note_bytes_made(bytes: usize) {
    if bytes >= SMALL_BYTES {
        BYTES_MADE.fetch_add(bytes, Relaxed);
    }
}

/// Upper bounds on the pending graph beneath a node. They may count a shared operand once for each
/// path, and miss that an operand has since been stored, which makes them cheap to keep.
pub(crate) struct Summary {
    /// An operation counts 1, and so does each 4 bytes of kernel arguments.
    size: AtomicU32,
    /// The longest chain of deferred writes, and of nodes that could not be stored.
    backlog: AtomicU32,
    /// Of the stored arrays that it reads.
    bytes: AtomicUsize,
    /// [`History::size`] before its oldest pending node, or 0 if several threads have built it. A
    /// graph is no larger than what was built since, however often it shares an operand.
    size_before: AtomicU64,
    /// When its oldest computed node was built. A stored node counts only if a loop has carried it.
    oldest: AtomicU64,
    /// When the node itself was.
    built: Time,
    /// Whether the size has passed a power of two that no operand's had.
    pub(crate) has_doubled: bool,
    /// Whether it was built while the history [was watched](History::is_watched).
    pub(crate) is_watched: bool,
    /// Whether it depends on a placeholder. The rest is then of no use.
    pub(super) is_traced: bool,
}

impl Summary {
    /// Of a node with no recipe.
    #[inline]
    pub(super) fn leaf(bytes: usize) -> Self {
        let (size_before, oldest) = (NEVER.into(), NEVER.into());
        let (size, backlog, bytes) = (LEAF_SIZE.into(), 0.into(), bytes.into());
        Self {
            size,
            backlog,
            bytes,
            size_before,
            oldest,
            built: NEVER,
            has_doubled: false,
            is_watched: false,
            is_traced: false,
        }
    }

    /// Of a node of a step that is being traced. The policy sees a leaf, and leaves it alone.
    pub(super) fn traced() -> Self {
        Self { is_traced: true, ..Self::leaf(0) }
    }

    /// Of a new node, which it adds to the thread's history.
    #[inline]
    pub(super) fn of(kind: &Kind, dtype: DType, len: usize, operands: &[Node]) -> Self {
        if operands.iter().any(Node::is_traced) {
            return Self::traced();
        }
        History::with(|history| {
            let is_operation = !operands.is_empty() && !matches!(kind, Kind::Write(_));
            let built = if is_operation { history.record(kind, dtype, len) } else { NEVER };
            let (mut size, mut size_before) = (own_size(kind), history.size.get());
            let (mut size_after, mut largest) = (size_before + u64::from(size), 1);
            let (mut bytes, mut backlog) = (0_usize, 0);
            let mut oldest = if kind.is_computed() { built } else { NEVER };
            for operand in operands.iter().map(Node::summary) {
                size = size.saturating_add(operand.size());
                largest = largest.max(operand.size());
                bytes = bytes.saturating_add(operand.bytes());
                backlog = backlog.max(operand.backlog());
                oldest = oldest.min(operand.oldest());
                match operand.size_before.load(Relaxed) {
                    NEVER => size_after += u64::from(LEAF_SIZE),
                    time if history.owns(time) => size_before = size_before.min(time),
                    _ => size_before = 0,
                }
            }
            history.size.set(size_after);
            size = (size_after - size_before).min(size.into()) as u32;
            if let Kind::Write(_) = kind {
                // Its operands are planned apart from its readers.
                (size, backlog, size_before, oldest) = (LEAF_SIZE, backlog + 1, NEVER, NEVER);
            }
            Self {
                size: size.into(),
                backlog: backlog.into(),
                bytes: bytes.into(),
                size_before: size_before.into(),
                oldest: oldest.into(),
                built,
                has_doubled: size.leading_zeros() < largest.leading_zeros(),
                is_watched: history.is_watched.get(),
                is_traced: false,
            }
        })
    }

    #[inline]
    pub(crate) fn size(&self) -> u32 {
        self.size.load(Relaxed)
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    #[inline]
    pub(crate) fn backlog(&self) -> u32 {
        self.backlog.load(Relaxed)
    }

    #[inline]
    pub(crate) fn oldest(&self) -> Time {
        self.oldest.load(Relaxed)
    }

    pub(crate) fn built(&self) -> Time {
        self.built
    }

    /// Lets the nodes built on this stored one show that they follow from it.
    pub(crate) fn mark_carried(&self) {
        self.oldest.store(self.built, Relaxed);
    }

    #[inline]
    pub(super) fn become_leaf(&self, bytes: usize, backlog: u32) {
        self.size.store(LEAF_SIZE, Relaxed);
        self.bytes.store(bytes, Relaxed);
        self.backlog.store(backlog, Relaxed);
        self.size_before.store(NEVER, Relaxed);
        self.oldest.store(NEVER, Relaxed);
    }
}

#[inline]
fn own_size(kind: &Kind) -> u32 {
    match kind {
        Kind::Data => LEAF_SIZE,
        Kind::Constant(value) => value.dtype().size().div_ceil(4) as u32,
        Kind::ApplyScalar { scalar, .. } => 1 + scalar.dtype().size().div_ceil(4) as u32,
        Kind::View(_) | Kind::Call(_) => 1 + LEAF_SIZE,
        Kind::Pad { .. } | Kind::Concatenate { .. } | Kind::Gather { .. } => 4,
        Kind::Check(_) => 3 + LEAF_SIZE,
        _ => 1,
    }
}

impl Snapshot {
    /// Tightens the summaries of its pending nodes. Those of a snapshot's one root become exact.
    pub(crate) fn recount(&self) {
        // Operands come first, so the totals so far bound each node's graph.
        let (mut total_size, mut total_bytes) = (0_u32, 0_usize);
        for (item, slot) in self.slots.iter().enumerate() {
            let summary = slot.node.summary();
            if slot.data != Data::Recipe {
                // The walk stops at a transfer, but what lies beneath one is pending all the same.
                total_size = total_size.saturating_add(summary.size());
                total_bytes = total_bytes.saturating_add(summary.bytes());
                continue;
            }
            let (mut size, mut bytes, mut backlog) = (own_size(slot.kind()), 0_usize, 0);
            let mut oldest = if slot.kind().is_computed() { summary.built } else { NEVER };
            total_size = total_size.saturating_add(size);
            for operand in self.operands(item).iter().map(|&item| self.slots[item].node.summary()) {
                size = size.saturating_add(operand.size());
                bytes = bytes.saturating_add(operand.bytes());
                backlog = backlog.max(operand.backlog());
                oldest = oldest.min(operand.oldest());
            }
            summary.size.store(size.min(total_size), Relaxed);
            summary.bytes.store(bytes.min(total_bytes), Relaxed);
            summary.backlog.store(backlog, Relaxed);
            summary.oldest.store(oldest, Relaxed);
        }
        // As if it had all just been built, so that sharing does not inflate the next nodes' sizes.
        History::with(|history| {
            let before = history.size.get().saturating_sub(total_size.into());
            for slot in self.slots.iter().filter(|slot| slot.data == Data::Recipe) {
                let own = &slot.node.summary().size_before;
                if history.owns(own.load(Relaxed)) {
                    own.fetch_max(before, Relaxed);
                }
            }
        });
    }
}
