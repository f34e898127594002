//! Decides how a write gets an array to itself while pending nodes still read it.
//!
//! Small readers, such as a row or a sum, are stored. Large views are kept as they were by an undo
//! record. For any other reader the array is copied, which costs about what that reader would.

use super::thresholds::{CHEAP_READER_RATIO, MAX_WAITING_WRITES, MIN_UNDO_RATIO};
use crate::Context;
use crate::graph::{Data, Kind, Node, SMALL_BYTES, Snapshot};
use crate::memory::lock;

/// Notes this new node, if a write to an array beneath it may have to deal with it.
pub(crate) fn register_reader(node: &Node, source: &Node) {
    let is_small = node.len() <= source.len() / 2;
    if source.bytes() < SMALL_BYTES || !(is_small || matches!(node.kind(), Kind::View(_))) {
        return;
    }
    if source.buffer().is_some() || source.kind().is_materialisation_point() {
        source.with_readers(|readers| readers.nodes.push(node));
    } else if is_small {
        // The walk is left to the next write, by when most of these have gone.
        lock(&node.context().untraced_readers).push(node);
    }
}

fn trace_readers(context: &Context) {
    let untraced = std::mem::take(&mut *lock(&context.untraced_readers));
    for reader in untraced.into_pending() {
        let Some(source) = reader.operands().into_iter().next() else { continue };
        for slot in &Snapshot::of([&source]).slots {
            let may_be_written = slot.data != Data::Recipe || slot.node.id() == source.id();
            if may_be_written && slot.node.bytes() > reader.bytes() {
                slot.node.with_readers(|readers| readers.nodes.push(&reader));
            }
        }
    }
}

fn pending_readers(target: &Node) -> Vec<Node> {
    trace_readers(target.context());
    let pending = target.with_readers(|readers| std::mem::take(&mut readers.nodes)).into_pending();
    target.with_readers(|readers| pending.iter().for_each(|node| readers.nodes.push(node)));
    pending
}

/// The readers to store before `written` bytes of `target` change.
///
/// Those that are large beside the write are stored only until they have cost as much as a copy, if
/// there is room for one. Otherwise a loop that takes a new slice for each row that it writes would
/// take quadratic time.
pub(crate) fn readers_to_store(target: &Node, written: usize) -> Vec<Node> {
    let traffic = |reader: &Node| match reader.operands().first() {
        Some(source) if reader.kind().is_indivisible() => source.bytes().min(target.bytes()),
        _ => 2 * reader.bytes(),
    };
    let total = |readers: &[Node]| readers.iter().map(traffic).fold(0, usize::saturating_add);
    let mut readers = pending_readers(target);
    // One that waits for an earlier plan may be waiting for the very write that this is for.
    readers.retain(|reader| {
        let is_large_view =
            matches!(reader.kind(), Kind::View(_)) && traffic(reader) > target.bytes();
        !is_large_view && Snapshot::of([reader]).materialisation_points.is_empty()
    });
    let copy = 2 * target.bytes();
    if total(&readers) >= copy {
        return Vec::new();
    }
    let cheap = 2 * (CHEAP_READER_RATIO * written).max(SMALL_BYTES);
    let (mut chosen, large): (Vec<Node>, _) =
        readers.into_iter().partition(|reader| traffic(reader) <= cheap);
    if !large.is_empty() {
        let (pool, cost) = (&target.context().pool, total(&large));
        let has_room = pool.limit().saturating_sub(pool.usage().in_use) >= target.bytes();
        let spent = target.with_readers(|readers| {
            readers.spent = readers.spent.saturating_add(cost);
            readers.spent
        });
        chosen.extend(large.into_iter().filter(|_| spent < copy || !has_room));
    }
    chosen
}

/// The views of `target`, if they are all that holds it beside the writer, and the `written` bytes
/// are few.
pub(crate) fn views_to_undo(target: &Node, written: usize) -> Vec<Node> {
    let mut views = pending_readers(target);
    views.retain(|reader| {
        let is_base = |base: &Node| base.id() == target.id();
        matches!(reader.kind(), Kind::View(_)) && reader.operands().first().is_some_and(is_base)
    });
    let repays = written <= target.bytes() / MIN_UNDO_RATIO && target.holders() == 1 + views.len();
    if repays { views } else { Vec::new() }
}

/// Whether a lazy write of `value` may wait, beside `others` that wait on `base`. One that itself
/// waits for a write may not, since such chains would grow without end.
pub(crate) fn may_wait(base: &Node, value: &Node, others: usize) -> bool {
    others < MAX_WAITING_WRITES && base.summary().backlog() == 0 && value.summary().backlog() == 0
}
