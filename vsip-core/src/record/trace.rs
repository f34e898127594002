//! Lists what one thread launches while a chain runs.
//!
//! A trace holds every node that it names, so no two of them share an identity or a buffer.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::backend::Launcher;
use crate::graph::Node;
use crate::memory::HostData;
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
        let (context, input_count) = (context.clone(), inputs.len());
        let mut trace = Self {
            context,
            launches,
            made,
            input_count,
            places,
            uploads,
            outputs,
            counters,
            held,
            stray,
        };
        inputs.iter().for_each(|input| trace.add_made(input));
        let _stop = Stop;
        TRACE.set(Some(trace));
        IS_ACTIVE.set(true);
        let outputs = chain(inputs)?;
        let trace = TRACE.take().expect("only this function ends a trace");
        if let Some(name) = trace.stray {
            fail!(
                DeviceMismatch,
                "a recorded chain keeps to one device, and this one also uses {name}"
            );
        }
        Ok(Self { outputs, ..trace })
    }

    fn add_made(&mut self, node: &Node) {
        self.places.insert(node.id(), self.made.len());
        self.made.push(node.clone());
    }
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
