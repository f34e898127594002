//! Turns a graph into a list of kernels. Both are plain data, and no device is involved.

mod anchor;
mod arguments;
mod builder;
mod dependencies;
mod index;
mod lower;
mod place;
mod route;
mod survey;

use smallvec::SmallVec;

use crate::check::Requirement;
use crate::graph::{Destination, Kind};
use crate::kernel::Kernel;
use crate::{DType, Literal, Shape};

/// The place of an item in its graph.
pub(crate) type ItemId = usize;

/// The structure of an evaluation, without its buffers or the values of its scalars.
#[derive(Debug)]
pub(crate) struct Graph {
    /// Operands come before their users.
    pub(crate) items: Vec<Item>,
    /// What must be stored.
    pub(crate) roots: Vec<ItemId>,
    pub(crate) write: Option<Box<Write>>,
    pub(crate) is_for_cpu: bool,
}

/// A node. Whatever is stored appears as `Data`. A view of data has no offset, since it is bound to the
/// address of its first element.
#[derive(Debug)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) dtype: DType,
    pub(crate) shape: Shape,
    pub(crate) operands: SmallVec<[ItemId; 3]>,
    /// For a filter, the item that receives its next state.
    pub(crate) companion: Option<ItemId>,
}

/// A write into a buffer that nothing in the graph reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Write {
    pub(crate) target: ItemId,
    pub(crate) destination: Destination,
    pub(crate) value: ItemId,
    pub(crate) places: Option<ItemId>,
}

/// A kernel, and where its arguments come from.
#[derive(Debug)]
pub(crate) struct Step {
    pub(crate) kernel: Kernel,
    pub(crate) buffers: Vec<BufferSource>,
    pub(crate) scalars: Vec<ScalarSource>,
    /// The items whose buffers it allocates and fills.
    pub(crate) outputs: Vec<ItemId>,
    /// For each output, and then for the graph's write, the buffer arguments that its elements depend on.
    pub(crate) dependencies: Vec<Vec<usize>>,
    /// The items that no later step needs.
    pub(crate) releases: Vec<ItemId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BufferSource {
    /// The dense elements of an item.
    Dense(ItemId),
    /// The first element of a view of data.
    Window { view: ItemId, data: ItemId },
    /// The first element of the part that the graph's write changes.
    Target(ItemId),
    /// Where a check reports a bad value.
    Report(ItemId, Requirement),
}

impl BufferSource {
    /// The item whose buffer it points into, or whose check it serves.
    pub(crate) fn item(self) -> ItemId {
        let (Self::Dense(item)
        | Self::Window { data: item, .. }
        | Self::Target(item)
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

impl Graph {
    /// Where the elements of `item` lie side by side already, if it is such a view of data.
    fn window(&self, item: ItemId) -> Option<BufferSource> {
        let Item { kind: Kind::View(layout), operands, .. } = &self.items[item] else {
            return None;
        };
        (layout.is_contiguous() && self.items[operands[0]].kind == Kind::Data)
            .then(|| BufferSource::Window { view: item, data: operands[0] })
    }
}

impl Item {
    pub(crate) fn len(&self) -> usize {
        self.shape.iter().product()
    }
}

/// The kernels that evaluate `graph`, in order.
pub(crate) fn plan(graph: &Graph) -> Vec<Step> {
    let placement = place::place(graph);
    let lower = |&group: &usize| lower::lower(graph, &placement, group);
    let mut steps: Vec<Step> = placement.order().iter().map(lower).collect();
    // An item is needed only while some kernel takes it as an argument.
    let mut last_steps = vec![0; graph.items.len()];
    for (position, step) in steps.iter().enumerate() {
        for &source in &step.buffers {
            last_steps[source.item()] = position;
            if let BufferSource::Window { view, .. } = source {
                last_steps[view] = position;
            }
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
