//! The last pass over a kernel. It removes dead code, merges axes, and numbers the arguments in
//! order of first use, so that graphs with the same structure give equal programs.

use std::rc::Rc;

use super::builder::{Builder, Table};
use super::footprint::Footprint;
use super::{Action, BufferSource, ScalarSource, Step};
use crate::graph::{ItemId, Structure};
use crate::kernel::{Access, Program, Source, Stage, Store, Value};
use crate::{DType, Shape};

pub(super) struct Arguments<'a> {
    graph: &'a Structure,
    buffers: Table<BufferSource>,
    scalars: Table<ScalarSource>,
    gathered: Vec<Vec<(Value, usize)>>,
    pub(super) footprints: Vec<Footprint>,
    pub(super) has_wide_index: bool,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(graph: &'a Structure) -> Self {
        let (buffers, scalars, gathered, footprints, has_wide_index) = Default::default();
        Self { graph, buffers, scalars, gathered, footprints, has_wide_index }
    }

    /// Reserves the first argument numbers for these, even if one of them appears twice.
    pub(super) fn reserve(
        &mut self,
        buffers: impl IntoIterator<Item = BufferSource>,
        scalars: impl IntoIterator<Item = ScalarSource>,
    ) {
        buffers.into_iter().for_each(|source| self.buffers.push(source));
        scalars.into_iter().for_each(|source| self.scalars.push(source));
    }

    fn buffer(&mut self, source: BufferSource) -> usize {
        self.buffers.intern(source)
    }

    pub(super) fn finish(&mut self, builder: Builder) -> Stage {
        self.has_wide_index |= builder.has_wide_index.get();
        let draft = builder.draft.into_inner();
        let (is_in_epilogue, definitions) = (draft.results.is_empty(), Rc::new(draft.definitions));
        self.footprints.extend(draft.reached.into_iter().map(|(source, index)| Footprint {
            source,
            shape: builder.shape.clone(),
            index,
            definitions: definitions.clone(),
            is_in_epilogue,
        }));
        let drafted = draft.instructions.entries;
        let mut live = vec![false; drafted.len()];
        let wanted =
            draft.stores.iter().flat_map(Store::operands).chain(draft.results.iter().copied());
        wanted.for_each(|value| live[value] = true);
        for (value, instruction) in drafted.iter().enumerate().rev() {
            // A bad index is an error even where every index would read the same element.
            live[value] |= matches!(instruction.source, Source::Check { .. });
            if live[value] {
                instruction.source.operands().iter().for_each(|&operand| live[operand] = true);
            }
        }

        let mut accesses = Table::default();
        let mut access_of =
            |drafted: usize| accesses.intern(draft.accesses.entries[drafted].clone());
        let (mut instructions, mut renamed) = (Vec::new(), Vec::with_capacity(drafted.len()));
        for (mut instruction, live) in drafted.into_iter().zip(&live) {
            renamed.push(instructions.len());
            if !live {
                continue;
            }
            match &mut instruction.source {
                Source::Scalar(slot) => *slot = self.scalars.intern(draft.scalars.entries[*slot]),
                Source::Index(access) => *access = access_of(*access),
                Source::Load { buffer, access, displacement } => {
                    *buffer = self.buffer(draft.buffers.entries[*buffer]);
                    *access = access_of(*access);
                    *displacement = displacement.map(|value| renamed[value]);
                }
                Source::Primitive(_) => {}
                Source::Cast(value) => *value = renamed[*value],
                Source::Check { operands, report } => {
                    *operands = operands.map(|value| renamed[value]);
                    *report = self.buffer(draft.buffers.entries[*report]);
                }
                Source::Apply { operands, .. } => {
                    operands.iter_mut().for_each(|v| *v = renamed[*v])
                }
            }
            instructions.push(instruction);
        }
        let gathered = draft.gathered.iter().filter(|(value, _)| live[*value]);
        self.gathered.push(gathered.map(|&(value, bound)| (renamed[value], bound)).collect());
        let stores = draft.stores.iter().map(|store| Store {
            buffer: self.buffer(draft.buffers.entries[store.buffer]),
            access: access_of(store.access),
            value: renamed[store.value],
            displacement: store.displacement.map(|value| renamed[value]),
            condition: store.condition.map(|value| renamed[value]),
        });
        let program = Program {
            index_type: builder.index_type,
            instructions,
            stores: stores.collect(),
            results: draft.results.iter().map(|&value| renamed[value]).collect(),
        };
        let (mut shape, mut accesses) = (builder.shape, accesses.entries);
        merge_axes(&mut shape, &mut accesses);
        Stage { program, shape, accesses }
    }

    pub(super) fn buffer_types(&self) -> Vec<DType> {
        self.buffers.entries.iter().map(|source| self.graph.items[source.item()].dtype).collect()
    }

    pub(super) fn scalar_types(&self) -> Vec<DType> {
        self.scalars.entries.iter().map(|source| source.dtype(self.graph)).collect()
    }

    pub(super) fn into_step(self, action: Action, outputs: Vec<ItemId>) -> Step {
        let (buffers, scalars, gathered) =
            (self.buffers.entries, self.scalars.entries, self.gathered);
        Step {
            action,
            buffers,
            scalars,
            outputs,
            dependencies: Vec::new(),
            releases: Vec::new(),
            gathered,
        }
    }
}

/// Drops axes of length 1 and joins neighbours that every access steps through evenly.
fn merge_axes(shape: &mut Shape, accesses: &mut [Access]) {
    for axis in (0..shape.len()).rev() {
        let joins = shape.get(axis + 1).is_some_and(|&inner| {
            accesses.iter().all(|a| a.strides[axis] == a.strides[axis + 1] * inner as isize)
        });
        if joins {
            shape[axis + 1] *= shape[axis];
        }
        if joins || shape[axis] == 1 {
            shape.remove(axis);
            accesses.iter_mut().for_each(|access| _ = access.strides.remove(axis));
        }
    }
    if shape.is_empty() {
        // A unit stride gives one element the same code as many.
        shape.push(1);
        accesses.iter_mut().for_each(|access| access.strides.push(1));
    }
}
