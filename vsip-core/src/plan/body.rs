//! Plans the graph of a traced step like any other, and turns that plan into a loop's body.

use rustc_hash::FxHashMap;

use super::{Action, BufferSource, ScalarSource, plan_for};
use crate::graph::{ItemId, Kind, Snapshot};
use crate::kernel::{Body, Pass, Role, Variable};
use crate::primitive::Elements;
use crate::{Context, DType};

/// Adds the passes that store the roots of `snapshot`, and their locals and reports. `variables` has the
/// variable of each root and of all the data.
pub(crate) fn add_passes(
    body: &mut Body,
    snapshot: &Snapshot,
    mut variables: FxHashMap<ItemId, usize>,
    context: &Context,
) {
    let kind = |item: ItemId| snapshot.slots[item].node.kind();
    let graph = snapshot.structure();
    let mut reports = FxHashMap::default();
    for step in plan_for(context, &graph, &|_| false) {
        let Action::Kernel(kernel) = step.action else { unreachable!("a step has only kernels") };
        let mut add = |role: Role, elements: Elements| {
            body.variables.push(Variable { role, elements });
            body.variables.len() - 1
        };
        let buffer = |source: BufferSource| match source {
            BufferSource::Report(_, requirement) => {
                let word = Elements::new(DType::U64, 1);
                (
                    *reports
                        .entry(requirement)
                        .or_insert_with(|| add(Role::Report(requirement), word)),
                    0,
                )
            }
            BufferSource::ViewStart { view, data } => match kind(view) {
                Kind::View(layout) => (variables[&data], layout.offset),
                _ => unreachable!("a window is a view"),
            },
            _ => {
                let item = &graph.items[source.item()];
                let local = || add(Role::Local, Elements::new(item.dtype, item.len()));
                (*variables.entry(source.item()).or_insert_with(local), 0)
            }
        };
        let scalar = |source: ScalarSource| match source {
            ScalarSource::Fixed(literal) => literal,
            ScalarSource::Item(item) => *kind(item).scalar().expect("the plan found one there"),
        };
        let buffers = step.buffers.into_iter().map(buffer).collect();
        body.passes.push(Pass {
            kernel,
            buffers,
            scalars: step.scalars.into_iter().map(scalar).collect(),
        });
    }
}
