//! The planner, which turns a graph's structure into a list of steps. Both are plain data. It knows
//! a primitive only by its declaration, and a device only by its properties.
//!
//! [`fusion`] decides what is stored and which kernel computes it. [`steps`] then builds each
//! kernel, and [`lower`] writes its prologues and its epilogue. [`tiling`] merges some of them, and
//! [`halos`] cuts the long ones into segments.

mod analysis;
mod arguments;
mod body;
mod builder;
mod dependencies;
mod footprint;
mod fusion;
mod halos;
mod index;
mod inverse_map;
mod lower;
mod merge;
mod steps;
mod tiling;
mod verify;

use std::sync::atomic::Ordering::Relaxed;

pub(crate) use body::add_passes;

use crate::backend::Properties;
use crate::check::Requirement;
use crate::graph::{ItemId, Kind, Structure};
use crate::kernel::{Kernel, Value};
use crate::routine::Routine;
use crate::{Context, DType, Literal};

/// An intermediate result is stored by choice only if it has up to this many elements, or up to
/// [`MAX_GROWTH`] times those of a graph's data and results.
const MODEST_LEN: usize = 1 << 25;
const MAX_GROWTH: usize = 16;

/// Something for a device to do, and where its arguments come from.
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) action: Action,
    pub(crate) buffers: Vec<BufferSource>,
    pub(crate) scalars: Vec<ScalarSource>,
    /// The items whose buffers it allocates and fills. A producer is listed after its further
    /// outputs, so a thread that sees the producer stored also sees those stored.
    pub(crate) outputs: Vec<ItemId>,
    /// For each output, and then for the graph's write, the buffer arguments that its elements
    /// depend on.
    pub(crate) dependencies: Vec<Vec<usize>>,
    /// The items that no later step needs.
    pub(crate) releases: Vec<ItemId>,
    /// For each stage, the values that a gather uses as indices, each with the upper bound that the
    /// graph guarantees.
    pub(crate) gathered: Vec<Vec<(Value, usize)>>,
}

#[derive(Debug)]
pub(crate) enum Action {
    Kernel(Kernel),
    /// A kernel that changes part of an array in place.
    Write(Kernel),
    /// A library's routine or a user's. The item has its scalars, and the offsets of its inputs.
    Call(ItemId, Routine),
    /// A copy to another device.
    Transfer {
        source: ItemId,
        target: ItemId,
    },
}

impl Action {
    pub(crate) fn kernel(&self) -> Option<&Kernel> {
        match self {
            Self::Kernel(kernel) | Self::Write(kernel) => Some(kernel),
            Self::Call(..) | Self::Transfer { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferSource {
    /// The dense elements of an item.
    Dense(ItemId),
    /// The first element of a view of data.
    ViewStart { view: ItemId, data: ItemId },
    /// The first element of the part that the graph's write changes.
    Target(ItemId),
    /// Where a check reports a bad value.
    Report(ItemId, Requirement),
    /// Nothing, for an empty input of a call.
    Empty(ItemId),
}

impl BufferSource {
    /// The item whose buffer it points into, or whose check it serves.
    pub(crate) fn item(self) -> ItemId {
        let (Self::Dense(item)
        | Self::ViewStart { data: item, .. }
        | Self::Target(item)
        | Self::Empty(item)
        | Self::Report(item, _)) = self;
        item
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScalarSource {
    /// The number that an item carries.
    Item(ItemId),
    Fixed(Literal),
}

impl ScalarSource {
    fn dtype(&self, graph: &Structure) -> DType {
        match self {
            &Self::Item(item) => graph.items[item].kind.scalar().expect("it carries one").dtype(),
            Self::Fixed(literal) => literal.dtype(),
        }
    }
}

/// The source for an operand that is read as a whole dense buffer. A reshaped array or a contiguous
/// view of stored data needs no copy.
fn whole(graph: &Structure, item: ItemId) -> BufferSource {
    let own = &graph.items[item];
    match (&own.kind, &own.operands[..]) {
        _ if own.len() == 0 => BufferSource::Empty(item),
        (Kind::View(layout), &[data]) if layout.is_contiguous() => match &graph.items[data] {
            base if base.kind == Kind::Data => BufferSource::ViewStart { view: item, data },
            base if base.len() == own.len() => whole(graph, data),
            _ => BufferSource::Dense(item),
        },
        _ => BufferSource::Dense(item),
    }
}

/// Like [`plan`], for steps that will run. They are verified if the device asks for that.
pub(crate) fn plan_for(
    context: &Context,
    graph: &Structure,
    accepts: &dyn Fn(&Kernel) -> bool,
) -> Vec<Step> {
    let steps = plan(graph, &context.properties, accepts);
    if context.verifies_plans.load(Relaxed)
        && let Err(fault) = verify::verify(graph, &steps)
    {
        panic!("vsip has made a wrong plan, which is a bug: {fault}");
    }
    steps
}

/// Fuses, lowers and tiles.
fn kernels(
    graph: &Structure,
    device: &Properties,
    accepts: &dyn Fn(&Kernel) -> bool,
    most_stored: usize,
) -> Vec<Step> {
    let mut fusion = fusion::fuse(graph, device, most_stored);
    let lower = |fusion: &fusion::Fusion| -> Vec<tiling::Member> {
        fusion.order().into_iter().map(|group| steps::step(graph, fusion, group)).collect()
    };
    let mut members = lower(&fusion);
    if fusion.index_type == DType::I32 && members.iter().any(|member| member.has_wide_index) {
        fusion.index_type = DType::I64;
        members = lower(&fusion);
    }
    tiling::tile(graph, members, accepts)
}

/// The steps that evaluate `graph`, in order. `accepts` is the device's
/// [`Backend::accepts`](crate::backend::Backend::accepts).
pub(crate) fn plan(
    graph: &Structure,
    device: &Properties,
    accepts: &dyn Fn(&Kernel) -> bool,
) -> Vec<Step> {
    let mut steps = kernels(graph, device, accepts, usize::MAX);
    // Broadcasts can make an item far larger than the job, as a weight for each pair of points is. Unless
    // tiles keep it out of memory, a few more operations are the lesser harm.
    let ends = (0..graph.items.len())
        .filter(|id| graph.items[*id].kind == Kind::Data || graph.roots.contains(id));
    let job = ends.map(|id| graph.items[id].len()).fold(0, usize::saturating_add);
    let most_stored = job.saturating_mul(MAX_GROWTH).max(MODEST_LEN);
    let mut outputs = steps.iter().flat_map(|step| &step.outputs);
    if outputs.any(|&item| graph.items[item].len() > most_stored) {
        steps = kernels(graph, device, accepts, most_stored);
    }
    // An item is needed only while some step takes it as an argument.
    let mut last_steps = vec![0; graph.items.len()];
    for (position, step) in steps.iter().enumerate() {
        for &source in &step.buffers {
            last_steps[source.item()] = position;
            if let BufferSource::ViewStart { view, .. } = source {
                last_steps[view] = position;
            }
        }
        if let Action::Transfer { source, target } = step.action {
            (last_steps[source], last_steps[target]) = (position, position);
        }
        for source in &step.scalars {
            if let ScalarSource::Item(item) = *source {
                last_steps[item] = position;
            }
        }
    }
    for (item, &last) in last_steps.iter().enumerate() {
        steps.get_mut(last).into_iter().for_each(|step| step.releases.push(item));
    }
    steps
}
