//! Builds the plan step for one fusion group: a kernel, a call or a transfer.

use super::arguments::Arguments;
use super::dependencies::dependencies;
use super::fusion::{Fusion, Site};
use super::inverse_map::MappedIndex;
use super::lower::{StageWriter, build_stage};
use super::tiling::Member;
use super::{Action, BufferSource, ScalarSource, Step, whole};
use crate::graph::{Destination, ItemId, Kind, Structure, Write};
use crate::kernel::{self, Kernel};
use crate::primitive::{Primitive, Read};

pub(super) fn step(graph: &Structure, fusion: &Fusion, id: usize) -> Member {
    let group = &fusion.groups[id];
    let producers = group.steps.iter().flatten().chain(group.is_opaque.then_some(&group.pattern));
    let further = producers.flat_map(|&producer| &graph.items[producer].further_outputs);
    let mut outputs: Vec<ItemId> = further.chain(&group.outputs).copied().collect();
    let (item, mut arguments) = (&graph.items[group.pattern], Arguments::new(graph));
    let action = match &item.kind {
        Kind::Call(call) if group.is_opaque => {
            let inputs = item.operands.iter().map(|&operand| whole(graph, operand));
            let filled = [&group.pattern].into_iter().chain(&item.further_outputs);
            arguments.reserve(inputs.chain(filled.map(|&output| BufferSource::Dense(output))), []);
            Action::Call(group.pattern, call.routine.clone())
        }
        Kind::Transfer => {
            // The other device allocates it.
            outputs.clear();
            Action::Transfer { source: item.operands[0], target: group.pattern }
        }
        _ if group.writes => Action::Write(kernel(graph, fusion, id, &mut arguments)),
        _ => Action::Kernel(kernel(graph, fusion, id, &mut arguments)),
    };
    let (footprints, has_wide_index) =
        (std::mem::take(&mut arguments.footprints), arguments.has_wide_index);
    let step = arguments.into_step(action, outputs);
    Member {
        step: Step { dependencies: dependencies(graph, fusion, id, &step), ..step },
        footprints,
        has_wide_index,
    }
}

/// The primitives of one kernel step, with the items that their prologue computes for them.
#[derive(Default)]
struct Fed {
    primitives: Vec<Primitive>,
    fused: Vec<ItemId>,
}

fn kernel(graph: &Structure, fusion: &Fusion, id: usize, arguments: &mut Arguments<'_>) -> Kernel {
    let group = &fusion.groups[id];
    let write = graph.write.as_deref().filter(|_| group.writes);
    let fed = match write {
        Some(&Write { target, destination: Destination::Indices(scatter), indices, .. }) => {
            arguments.reserve([BufferSource::Target(target)], []);
            vec![Fed { primitives: vec![scatter.into()], fused: indices.into_iter().collect() }]
        }
        _ => declared(graph, &group.steps, arguments),
    };
    let step = |(later, Fed { primitives, fused }): (usize, Fed)| {
        let site = Site { group: id, stage: later + 1 };
        let prologue = build_stage(graph, fusion, site, fused[0], |stage, mapped| {
            fused.iter().for_each(|&operand| stage.give(operand, &mapped.index));
        });
        kernel::Step { prologue: arguments.finish(prologue), primitives }
    };
    let steps = fed.into_iter().enumerate().rev().map(step).collect();
    let pattern = if group.is_inverted() { group.steps[0][0] } else { group.pattern };
    let epilogue =
        build_stage(graph, fusion, Site { group: id, stage: 0 }, pattern, |stage, mapped| {
            write.into_iter().for_each(|write| add_write(stage, write, mapped));
        });
    let epilogue = arguments.finish(epilogue);
    Kernel::new(steps, epilogue, arguments.buffer_types(), arguments.scalar_types())
}

/// Reads the declarations of `steps`, and binds each buffer and scalar to the argument number that
/// they declare.
fn declared(graph: &Structure, steps: &[Vec<ItemId>], arguments: &mut Arguments<'_>) -> Vec<Fed> {
    let (mut buffers, mut scalars, mut all) = (Vec::new(), Vec::new(), Vec::new());
    for step in steps {
        let mut fed = Fed::default();
        for (id, item) in step.iter().map(|&id| (id, &graph.items[id])) {
            let Kind::Primitive(primitive) = &item.kind else {
                unreachable!("steps hold primitives")
            };
            let declaration = primitive.declare();
            for (declared, &operand) in declaration.operands.iter().zip(&item.operands) {
                match declared.read {
                    Read::Fused => fed.fused.push(operand),
                    Read::Whole(number) => buffers.push((number, whole(graph, operand))),
                    Read::Uniform(number) => scalars.push((number, ScalarSource::Item(operand))),
                }
            }
            for (state, &output) in declaration.states.iter().zip(&item.further_outputs) {
                buffers.push((state.buffer, BufferSource::Dense(output)));
            }
            for report in declaration.reports {
                buffers.push((report.buffer, BufferSource::Report(id, report.requirement)));
            }
            fed.primitives.push(Primitive::clone(primitive));
        }
        all.push(fed);
    }
    arguments.reserve(in_order(buffers), in_order(scalars));
    all
}

fn in_order<T>(mut numbered: Vec<(usize, T)>) -> impl Iterator<Item = T> {
    numbered.sort_by_key(|entry| entry.0);
    let numbers = numbered.iter().map(|entry| entry.0);
    assert!(
        numbers.eq(0..numbered.len()),
        "a primitive must number its arguments from 0, each once"
    );
    numbered.into_iter().map(|entry| entry.1)
}

fn add_write(stage: &mut StageWriter<'_>, write: &Write, mapped: &MappedIndex) {
    match &write.destination {
        Destination::Indices(_) => stage.give(write.value, &mapped.index),
        Destination::Region(layout) => {
            let (value, builder) = (stage.value(write.value, &mapped.index), stage.builder);
            let index = builder.through(layout, &mapped.index);
            builder.store(BufferSource::Target(write.target), &index, value, mapped.condition);
        }
    }
}
