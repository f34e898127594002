//! Keeps a pending graph small, in nodes and kernel arguments, by evaluating part of it.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{Data, Kind, Node, Operands, Recipe, Slot, Snapshot};
use crate::run::evaluate_all;

/// The largest pending graph. An operation counts 1, and so does each 4 bytes of kernel arguments.
const SIZE_LIMIT: u32 = 1024;
/// The size of a buffer's address.
const LEAF_SIZE: u32 = 2;

/// The low bits of a thread's clock. The rest tell it from those of other threads.
const CLOCK_BITS: u32 = 40;
/// When a node with nothing pending was begun.
const NEVER: u64 = u64::MAX;

thread_local! {
    /// The size of all that this thread has built. A graph is no larger than what was built since its oldest node,
    /// however often it shares an operand.
    static CLOCK: Cell<u64> = {
        static THREADS: AtomicU64 = AtomicU64::new(1);
        Cell::new(THREADS.fetch_add(1, Relaxed) << CLOCK_BITS)
    };
}

/// Upper bounds on the graph beneath a node. They may count a shared operand once per path, so they are
/// cheap to keep, and are counted afresh before anything is cut.
pub(super) struct Burden {
    size: AtomicU32,
    /// Of the stored arrays that it reads.
    bytes: AtomicUsize,
    /// The longest chain of boundaries that have not been evaluated.
    backlog: AtomicU32,
    /// The [`CLOCK`] at its oldest pending node, or 0 if several threads have built it.
    begun: AtomicU64,
}

impl Burden {
    #[inline]
    pub(super) fn of(kind: &Kind, own_bytes: usize, recipe: &Recipe) -> Self {
        let (mut size, mut bytes, mut backlog) = (LEAF_SIZE, own_bytes, 0);
        let mut begun = NEVER;
        if let Recipe::Compute(operands) = recipe {
            let start = CLOCK.get();
            let mut now = start + u64::from(own_size(kind));
            (size, bytes, begun) = (own_size(kind), 0, start);
            for Node(operand) in operands {
                size = size.saturating_add(operand.burden.size.load(Relaxed));
                bytes = bytes.saturating_add(operand.burden.bytes.load(Relaxed));
                backlog = backlog.max(operand.burden.backlog.load(Relaxed));
                match operand.burden.begun.load(Relaxed) {
                    NEVER => now += u64::from(LEAF_SIZE),
                    time if time >> CLOCK_BITS == start >> CLOCK_BITS => begun = begun.min(time),
                    _ => begun = 0,
                }
            }
            CLOCK.set(now);
            size = (now - begun).min(size.into()) as u32;
        }
        if let Kind::Write(_) | Kind::IirState = kind {
            // Its operands are planned apart from its readers.
            (size, backlog, begun) = (LEAF_SIZE, backlog + 1, NEVER);
        }
        Self {
            size: size.into(),
            bytes: bytes.into(),
            backlog: backlog.into(),
            begun: begun.into(),
        }
    }

    pub(super) fn become_leaf(&self, bytes: usize) {
        self.size.store(LEAF_SIZE, Relaxed);
        self.bytes.store(bytes, Relaxed);
        self.backlog.store(0, Relaxed);
        self.begun.store(NEVER, Relaxed);
    }
}

#[inline]
fn own_size(kind: &Kind) -> u32 {
    match kind {
        Kind::Data => LEAF_SIZE,
        Kind::Constant(value) => value.dtype().size().div_ceil(4) as u32,
        Kind::ApplyScalar { scalar, .. } => 1 + scalar.dtype().size().div_ceil(4) as u32,
        Kind::View(_) => 1 + LEAF_SIZE,
        Kind::Pad { .. } | Kind::Concatenate { .. } | Kind::Gather { .. } => 4,
        Kind::Check(_) => 3 + LEAF_SIZE,
        _ => 1,
    }
}

impl Node {
    /// The bytes of the stored arrays beneath it, or more.
    pub(super) fn retained_bytes(&self) -> usize {
        self.0.burden.bytes.load(Relaxed)
    }

    /// Whether to evaluate it unasked. After failures the tries thin out, so that a program whose
    /// device keeps failing still builds its graph in about linear time.
    pub(crate) fn is_worth_trying(&self) -> bool {
        let backlog = self.0.burden.backlog.load(Relaxed);
        backlog == 0 || backlog.is_power_of_two()
    }

    /// Cuts the graph at or just beneath this new node, if it has outgrown a bound.
    #[inline]
    pub(super) fn bound_growth(&self) {
        if self.0.burden.size.load(Relaxed) > SIZE_LIMIT {
            self.recount_and_cut();
        }
        self.bound_retention();
    }

    #[cold]
    fn recount_and_cut(&self) {
        if let Kind::Transfer | Kind::Call(_) = self.kind() {
            return cut(std::slice::from_ref(self));
        }
        self.recount();
        // A margin, or a graph that shares much would be recounted at every node.
        if self.0.burden.size.load(Relaxed) > SIZE_LIMIT * 7 / 8 {
            // The operands rather than this node, which may be a far larger broadcast of them.
            let mut heavy: Operands = self.operands().iter().map(storable_part).collect();
            heavy.retain(|operand| operand.0.burden.size.load(Relaxed) > SIZE_LIMIT / 16);
            cut(&heavy);
            let backlog = heavy.iter().map(|operand| operand.0.burden.backlog.load(Relaxed)).max();
            self.0.burden.backlog.store(backlog.unwrap_or(0), Relaxed);
            self.recount();
        }
    }

    /// Makes the burden exact.
    fn recount(&self) {
        let (mut size, mut bytes) = (0_u32, 0_usize);
        for Slot { node, data, .. } in &Snapshot::of([self]).slots {
            if *data == Data::Recipe {
                size += own_size(node.kind());
            } else {
                // The walk stops at a transfer, but what lies beneath one is pending all the same.
                size = size.saturating_add(node.0.burden.size.load(Relaxed));
                bytes = bytes.saturating_add(node.retained_bytes());
            }
        }
        self.0.burden.size.store(size, Relaxed);
        self.0.burden.bytes.store(bytes, Relaxed);
    }
}

/// `node`, or its base if it is a view that repeats elements.
fn storable_part(node: &Node) -> Node {
    match (node.kind(), node.operands().pop()) {
        (Kind::View(_), Some(base)) if base.len() < node.len() => base,
        _ => node.clone(),
    }
}

/// Stores `nodes` now. Failing that, it marks them, so that the next read tries again and reports it.
fn cut(nodes: &[Node]) {
    if nodes.iter().all(Node::is_worth_trying) && evaluate_all(nodes).is_ok() {
        return;
    }
    for node in nodes.iter().filter(|node| node.is_pending()) {
        node.state().boundary = true;
        let backlog = node.0.burden.backlog.load(Relaxed);
        node.0.burden.become_leaf(node.bytes());
        node.0.burden.backlog.store(backlog.saturating_add(1), Relaxed);
    }
}
