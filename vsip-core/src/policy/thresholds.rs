//! The policy's numbers. A graph's *size* counts 1 for an operation, and 1 for each 4 bytes of
//! kernel arguments.

// Growth.

/// The largest pending graph.
pub(crate) const MAX_GRAPH_SIZE: u32 = 1024;
/// The most arrays in one plan. Planning more at once takes longer for each, and such plans seldom
/// repeat.
pub(crate) const MAX_ROOTS: usize = 64;

// Loops.

/// A growing graph is searched for a loop each time that its size doubles, from this size on.
pub(crate) const MIN_LOOP_GRAPH_SIZE: u32 = 64;
/// After a search that cuts nothing, this many nodes are built for each that it walked before the
/// next, so that searching stays a small part of building.
pub(crate) const NODES_PER_SEARCHED_NODE: u64 = 8;
/// A sequence of operations is a loop once it has come this many times.
pub(crate) const MIN_PASSES: u64 = 4;
/// A pass over arrays up to this size takes less time to run than to plan.
pub(crate) const QUICK_PASS_BYTES: usize = 4 << 20;
/// Passes that recompute nothing are fused, up to this many additions for each element.
pub(crate) const MAX_FUSED_PASS_COST: u32 = 24;
/// Fusion saves a pass over arrays of up to this size next to nothing, since they stay in cache.
pub(crate) const CACHED_PASS_BYTES: usize = 256 << 10;
/// An elementwise loop over such arrays, once it has outgrown one graph, is fused in runs of this
/// many additions for each element.
pub(crate) const MAX_CACHED_RUN_COST: u32 = 96;
/// A loop whose primitives read nothing that it carries is left whole, so that they can share
/// kernels, until it has this many passes.
pub(crate) const LONG_LOOP_PASSES: u64 = 32;
/// With fewer passes than this, a chain of filters is no loop, nor is a list of powers that the
/// program keeps.
pub(crate) const MIN_CHAIN_PASSES: u64 = 12;

// Retention.

/// A node is watched if it reads more than this many times its own bytes.
pub(crate) const MAX_RETAINED_RATIO: usize = 3;
/// Pending nodes may keep this much alive that the program has dropped, or an eighth of the
/// device's limit.
pub(crate) const MAX_RETAINED_BYTES: usize = 256 << 20;

// Reuse.

/// Additions for each element, from which computing a node again costs more than storing it.
pub(crate) const COSTLY: u32 = 32;
/// After this many evaluations of its parts, a node is stored whatever it costs: each part is
/// planned on its own, which takes longer than most kernels. A node of several times
/// `HARMLESS_BYTES` waits as many times as long.
pub(crate) const MAX_PARTIAL_EVALUATIONS: u32 = 4;
/// The first read of a part this many times smaller than a primitive's result stores all of it, if
/// the program holds it and it has at least `MIN_BROWSED_BYTES`. The read computes all of it
/// anyway, and others are likely to follow.
pub(crate) const MIN_BROWSED_RATIO: usize = 8;
pub(crate) const MIN_BROWSED_BYTES: usize = 256 << 10;
/// A node may be stored to save time if it is this small, or at most `MAX_EXPANSION` times the data
/// that its graph reads, or if the device has that much to spare.
pub(crate) const HARMLESS_BYTES: usize = 64 << 20;
pub(crate) const MAX_EXPANSION: usize = 8;

// Writes.

/// A reader is cheap to store if it is at most this many times the size of the part written.
pub(crate) const CHEAP_READER_RATIO: usize = 4;
/// Saving what a write overwrites is better than a copy if the array is at least this many times
/// that size.
pub(crate) const MIN_UNDO_RATIO: usize = 8;
/// The most lazy writes that may wait on one array: enough for the temporaries that programs carve
/// out of a workspace.
pub(crate) const MAX_WAITING_WRITES: usize = 4;
