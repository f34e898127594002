//! Lists what one thread launches while a chain runs.
//!
//! A trace holds every node that it names, so no two of them share an identity or a buffer.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::backend::Launcher;
use crate::graph::{Kind, Node, WeakNodes};
use crate::memory::HostData;
use crate::run::evaluate_all;
use crate::{Context, Literal, Result, fail};

thread_local! {
    /// Whether there is a trace. Every launch asks, and this is quicker to read.
    static IS_ACTIVE: Cell<bool> = const { Cell::new(false) };
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

pub(super) struct Trace {
    context: Context,
    pub(super) launches: Vec<Launch>,
    /// The block's inputs, and then each array that a launch has made.
    pub(super) made: Vec<Node>,
    pub(super) input_count: usize,
    /// The place in `made` of each node that has that memory.
    pub(super) places: FxHashMap<usize, usize>,
    /// What was sent from the host, by node.
    pub(super) uploads: FxHashMap<usize, Arc<HostData>>,
    pub(super) outputs: Vec<Node>,
    /// The exact count behind each constant that advances with a stream, by node.
    counters: FxHashMap<usize, u128>,
    /// The nodes named above that nothing else here holds.
    held: Vec<Node>,
    /// The nodes that are held once more, as owners of the memory of those.
    owners: Vec<usize>,
    /// Every node that the chain has built.
    built: WeakNodes,
    /// The phase of each filter. A block that gives no output puts it into no launch.
    pub(super) phases: Vec<usize>,
    /// Another device that the chain has used.
    stray: Option<String>,
}

pub(super) struct Launch {
    pub(super) launcher: Arc<dyn Launcher>,
    /// Each with an offset in bytes, which wraps.
    pub(super) buffers: Vec<(Node, usize)>,
    /// Each with its count, if it is a counter.
    pub(super) scalars: Vec<(Literal, Option<u128>)>,
}

impl Trace {
    pub(super) fn of(
        context: &Context,
        inputs: Vec<Node>,
        chain: impl FnOnce(Vec<Node>) -> Result<Vec<Node>>,
    ) -> Result<Self> {
        /// Ends the trace even if the chain panics.
        struct Stop;
        impl Drop for Stop {
            fn drop(&mut self) {
                IS_ACTIVE.set(false);
                drop(TRACE.take());
            }
        }
        let (launches, made, places, uploads, outputs, counters, held, stray) = Default::default();
        let (owners, built, phases) = Default::default();
        let input_count = inputs.len();
        let mut trace = Self {
            context: context.clone(),
            launches,
            made,
            input_count,
            places,
            uploads,
            outputs,
            counters,
            held,
            owners,
            built,
            phases,
            stray,
        };
        inputs.iter().for_each(|input| trace.add_made(input));
        let _stop = Stop;
        TRACE.set(Some(trace));
        IS_ACTIVE.set(true);
        let outputs = chain(inputs)?;
        let mut built = WeakNodes::default();
        with_trace(|trace| built = std::mem::take(&mut trace.built));
        store_kept(built, context)?;
        let trace = TRACE.take().expect("only this function ends a trace");
        if let Some(name) = trace.stray {
            fail!(
                DeviceMismatch,
                "a recorded chain keeps to one device, and this one also uses {name}"
            );
        }
        Ok(Self { outputs, ..trace })
    }

    /// The outputs as nodes of their own, so that the caller's holding them does not look like the chain's.
    pub(super) fn lend_outputs(&mut self) -> Result<Vec<Node>> {
        let lent: Vec<Node> = self.outputs.iter().map(Node::alias).collect::<Result<_>>()?;
        let owners = self
            .outputs
            .iter()
            .filter(|output| output.buffer().is_some_and(|buffer| !buffer.is_shared()));
        self.owners.extend(owners.map(Node::id));
        self.held.extend(lent.iter().map(Node::alias).collect::<Result<Vec<_>>>()?);
        Ok(lent)
    }

    /// Those of the arrays that these blocks have made or uploaded which the chain still holds, by node.
    pub(super) fn kept(traces: &[Self]) -> Vec<usize> {
        // For each, the holders that are not known to be the traces' own.
        let mut others = FxHashMap::<usize, usize>::default();
        for trace in traces {
            let is_of_block = |node: &&Node| {
                trace.places.contains_key(&node.id()) || trace.uploads.contains_key(&node.id())
            };
            let arrays = trace.made.iter().chain(&trace.held).filter(is_of_block);
            others.extend(arrays.map(|node| (node.id(), node.holders())));
        }
        for trace in traces {
            let launched =
                trace.launches.iter().flat_map(|launch| &launch.buffers).map(|buffer| &buffer.0);
            let nodes = launched.chain(&trace.made).chain(&trace.outputs).chain(&trace.held);
            for id in nodes.map(Node::id).chain(trace.owners.iter().copied()) {
                others.entry(id).and_modify(|holders| *holders = holders.saturating_sub(1));
            }
        }
        others.into_iter().filter(|&(_, holders)| holders > 0).map(|(id, _)| id).collect()
    }

    fn add_made(&mut self, node: &Node) {
        self.places.insert(node.id(), self.made.len());
        self.made.push(node.clone());
    }
}

/// Evaluates what the chain has built and keeps for later blocks. Left pending, it would make the graph of
/// each block longer than the last.
fn store_kept(built: WeakNodes, context: &Context) -> Result<()> {
    let mut pending = built.into_alive();
    pending.retain(|node| node.buffer().is_none() && node.context() == context);
    let mut readers = FxHashMap::<usize, usize>::default();
    pending
        .iter()
        .flat_map(Node::operands)
        .for_each(|operand| *readers.entry(operand.id()).or_default() += 1);
    let is_kept = |node: &Node| node.holders() > 1 + readers.get(&node.id()).copied().unwrap_or(0);
    // A constant, or a view of stored elements, is the same work in every block as it is.
    let is_settled = |node: &Node| match node.kind() {
        Kind::Constant(_) => true,
        Kind::View(_) => node.operands().iter().all(|base| base.buffer().is_some()),
        _ => false,
    };
    let kept: Vec<Node> =
        pending.iter().filter(|node| is_kept(node) && !is_settled(node)).cloned().collect();
    drop(pending);
    if kept.is_empty() { Ok(()) } else { evaluate_all(&kept) }
}

/// Whether this thread is running a chain that is being recorded.
#[inline]
pub(crate) fn is_active() -> bool {
    IS_ACTIVE.get()
}

/// Fails if a chain is being recorded, since a replay would leave out this `deed`.
#[inline]
pub(crate) fn refuse(deed: &str) -> Result<()> {
    if is_active() {
        fail!(InvalidArgument, "a recorded chain cannot {deed}: do that before or after it");
    }
    Ok(())
}

#[inline]
fn with_trace(note: impl FnOnce(&mut Trace)) {
    if is_active() {
        TRACE.with_borrow_mut(|trace| trace.as_mut().map(note));
    }
}

/// Notes a launch that has stored `made`. Each scalar comes with the node that carries it, if any.
#[cold]
pub(crate) fn note_launch<'a>(
    context: &Context,
    launcher: &Arc<dyn Launcher>,
    buffers: impl Iterator<Item = (&'a Node, usize)>,
    scalars: impl Iterator<Item = (Literal, Option<&'a Node>)>,
    made: impl Iterator<Item = &'a Node>,
) {
    with_trace(|trace| {
        if *context != trace.context {
            trace.stray = Some(context.properties.name.clone());
        }
        let count = |node: Option<&Node>| trace.counters.get(&node?.id()).copied();
        let scalars = scalars.map(|(value, node)| (value, count(node))).collect();
        let buffers = buffers.map(|(node, offset)| (node.clone(), offset)).collect();
        trace.launches.push(Launch { launcher: launcher.clone(), buffers, scalars });
        made.for_each(|node| trace.add_made(node));
    });
}

#[inline]
pub(crate) fn note_upload(node: &Node, data: &Arc<HostData>) {
    with_trace(|trace| {
        trace.uploads.insert(node.id(), data.clone());
        trace.held.push(node.clone());
    });
}

/// Notes that `node` has the memory of `original`.
pub(crate) fn note_alias(node: &Node, original: &Node) {
    with_trace(|trace| {
        if let Some(&place) = trace.places.get(&original.id()) {
            trace.places.insert(node.id(), place);
            trace.owners.push(original.id());
            trace.held.push(node.clone());
        }
    });
}

#[inline]
pub(crate) fn note_counter(node: &Node, count: u128) {
    with_trace(|trace| {
        trace.counters.insert(node.id(), count);
        trace.held.push(node.clone());
    });
}

#[inline]
pub(crate) fn note_built(node: &Node) {
    with_trace(|trace| trace.built.push(node));
}

#[inline]
pub(crate) fn note_phase(phase: usize) {
    with_trace(|trace| trace.phases.push(phase));
}
