//! Finds which of a step's buffers each of its results depends on, so that a failed check
//! invalidates only the results that read the bad value.

use rustc_hash::FxHashSet;

use super::Step;
use super::fusion::Fusion;
use crate::graph::{ItemId, Kind, Structure};
use crate::primitive::Read;

/// For each output of `step` (the step of group `id`), and then for its write, the buffer arguments
/// that it is computed from.
pub(super) fn dependencies(
    graph: &Structure,
    fusion: &Fusion,
    id: usize,
    step: &Step,
) -> Vec<Vec<usize>> {
    let group = &fusion.groups[id];
    let sources = |&output: &ItemId| {
        let mut producers = group.steps.iter().flatten().chain([&group.pattern]);
        let producer = producers.find(|&&item| graph.items[item].further_outputs.contains(&output));
        producer.map_or(vec![output], |&producer| further_sources(graph, producer))
    };
    let write = graph.write.iter().filter(|_| group.writes);
    let write =
        write.map(|write| [write.target, write.value].into_iter().chain(write.indices).collect());
    let arguments = |mut stack: Vec<ItemId>| {
        let mut reached = FxHashSet::default();
        while let Some(item) = stack.pop() {
            // A view may be read in place of its stored copy.
            let is_view = matches!(graph.items[item].kind, Kind::View(_));
            let is_here = is_view || fusion.homes[item].is_none_or(|home| home.group == id);
            if reached.insert(item) && is_here {
                stack.extend(&graph.items[item].operands);
            }
        }
        let buffers = step.buffers.iter().enumerate();
        buffers.filter(|(_, source)| reached.contains(&source.item())).map(|(at, _)| at).collect()
    };
    step.outputs.iter().map(sources).chain(write).map(arguments).collect()
}

/// What the further outputs of `producer` are made from.
fn further_sources(graph: &Structure, producer: ItemId) -> Vec<ItemId> {
    let item = &graph.items[producer];
    let Kind::Primitive(primitive) = &item.kind else { return item.operands.to_vec() };
    let declaration = primitive.declare();
    let forgets = declaration.states.iter().all(|state| state.forgets);
    // Its own reports go by its item.
    let checker = (!declaration.reports.is_empty()).then_some(producer);
    let operands = item.operands.iter().zip(&declaration.operands);
    operands
        .filter(|(_, declared)| !forgets || declared.read == Read::Fused)
        .map(|(&id, _)| id)
        .chain(checker)
        .collect()
}
