//! Builds the one step that runs several kernels as its phases, with locals between them.

use smallvec::smallvec;

use super::builder::Table;
use super::tiling::{Candidate, Member};
use super::{Action, BufferSource, ScalarSource, Step};
use crate::DType;
use crate::graph::{ItemId, Kind, Structure};
use crate::kernel::{
    Access, Instruction, Kernel, Phase, Program, Segments, Source, Stage, Store, Tiling,
};
use crate::primitive::{Elements, Numbers};

/// The numbers that the merged kernel gives to its members' buffers and scalars.
struct Numbering {
    buffers: Table<BufferSource>,
    scalars: Table<ScalarSource>,
    /// What each local holds.
    locals: Vec<BufferSource>,
}

pub(super) fn merge(candidate: &Candidate<'_>, tiles: usize, segments: Option<Segments>) -> Step {
    let Candidate { graph, passed, kept, .. } = candidate;
    let mut members = candidate.members.clone();
    members.sort_by_key(|member| member.folds(tiles));
    let is_stored = |item: &ItemId| !passed.contains(item) || kept.contains(item);
    let copied = if segments.is_some() { Vec::new() } else { copied_inputs(candidate, tiles) };

    let locals = copied.iter().copied().chain(passed.iter().map(|&item| BufferSource::Dense(item)));
    let ((buffers, scalars), locals) = (Default::default(), locals.collect());
    let mut numbering = Numbering { buffers, scalars, locals };
    for step in members.iter().map(|member| &member.step) {
        for &source in step.buffers.iter().filter(|source| is_argument(source, is_stored)) {
            numbering.buffers.intern(source);
        }
        step.scalars.iter().for_each(|&source| _ = numbering.scalars.intern(source));
    }
    let index_type = members[0].phase().epilogue.program.index_type;
    let mut phases: Vec<Phase> =
        copied.iter().map(|&source| numbering.copy(graph, source, index_type)).collect();
    let mut gathered = vec![Vec::new(); phases.len()];
    for member in &members {
        phases.push(numbering.renumbered(member));
        gathered.extend_from_slice(&member.step.gathered);
    }

    let mut dependencies = Vec::new();
    for step in members.iter().map(|member| &member.step) {
        let stored = (0..step.outputs.len()).filter(|&output| is_stored(&step.outputs[output]));
        dependencies.extend(stored.map(|output| numbering.dependencies(&members, step, output)));
    }
    let write = members.iter().map(|member| &member.step);
    let write = write.into_iter().find(|step| matches!(step.action, Action::Write(_)));
    dependencies
        .extend(write.map(|step| numbering.dependencies(&members, step, step.outputs.len())));

    let Numbering { buffers: Table { entries: buffers, .. }, scalars, locals } = numbering;
    let local = |source| {
        let Elements { dtype, len } = elements(graph, source).expect("a local is dense");
        Elements::new(dtype, len / tiles)
    };
    let kernel = Kernel {
        phases,
        tiling: Some(Tiling { tiles, locals: locals.into_iter().map(local).collect(), segments }),
        buffers: buffers.iter().map(|source| graph.items[source.item()].dtype).collect(),
        scalars: scalars.entries.iter().map(|source| source.dtype(graph)).collect(),
    };
    let outputs = members.iter().flat_map(|member| &member.step.outputs).copied();
    Step {
        action: if write.is_some() { Action::Write(kernel) } else { Action::Kernel(kernel) },
        buffers,
        scalars: scalars.entries,
        outputs: outputs.filter(is_stored).collect(),
        dependencies,
        releases: Vec::new(),
        gathered,
    }
}

fn is_argument(source: &BufferSource, is_stored: impl Fn(&ItemId) -> bool) -> bool {
    !matches!(source, BufferSource::Dense(item) if !is_stored(item))
}

/// The inputs that several members read tile by tile. A first phase copies each to a local, since a
/// cache might not keep it.
fn copied_inputs(candidate: &Candidate<'_>, tiles: usize) -> Vec<BufferSource> {
    let Candidate { graph, members, passed, .. } = candidate;
    let mut inputs = Table::default();
    for &source in members.iter().flat_map(|member| &member.step.buffers) {
        let Some(Elements { len, .. }) = elements(graph, source) else { continue };
        if !passed.contains(&source.item())
            && len.is_multiple_of(tiles)
            && len > tiles
            && members.iter().filter(|member| member.reaches(source)).count() > 1
            && members.iter().all(|member| member.keeps_to_tiles(source, len, tiles))
        {
            inputs.intern(source);
        }
    }
    inputs.entries
}

/// What `source` holds, if that is dense.
fn elements(graph: &Structure, source: BufferSource) -> Option<Elements> {
    let item = match source {
        BufferSource::Dense(item) => item,
        BufferSource::ViewStart { view, .. } => match &graph.items[view].kind {
            Kind::View(layout) if layout.is_contiguous() => view,
            _ => return None,
        },
        _ => return None,
    };
    Some(Elements::new(graph.items[item].dtype, graph.items[item].len()))
}

impl Numbering {
    fn argument(&self, source: BufferSource) -> Option<usize> {
        self.buffers.position(&source)
    }

    fn local(&self, source: BufferSource) -> Option<usize> {
        let position = self.locals.iter().position(|&local| local == source);
        Some(self.buffers.entries.len() + position?)
    }

    fn copy(&self, graph: &Structure, source: BufferSource, index_type: DType) -> Phase {
        let Elements { dtype, len } = elements(graph, source).expect("a local is dense");
        let [from, to] =
            [self.argument(source), self.local(source)].map(|n| n.expect("it has both"));
        let load = Source::Load { buffer: from, access: 0, displacement: None };
        let program = Program {
            index_type,
            instructions: vec![Instruction { dtype, source: load }],
            stores: vec![Store {
                buffer: to,
                access: 0,
                value: 0,
                displacement: None,
                condition: None,
            }],
            results: Vec::new(),
        };
        let (shape, dense) = (smallvec![len], Access { offset: 0, strides: smallvec![1] });
        Phase { steps: Vec::new(), epilogue: Stage { program, shape, accesses: vec![dense] } }
    }

    /// The member's phase, reading locals where there are some, and storing both to them and to any
    /// argument for the same item.
    fn renumbered(&self, member: &Member) -> Phase {
        let (mut phase, Step { buffers, scalars, .. }) = (member.phase().clone(), &member.step);
        let numbers = Numbers {
            buffer: &|buffer| self.argument(buffers[buffer]).expect("it is no local"),
            scalar: &|slot| self.scalars.position(&scalars[slot]).expect("all are numbered"),
        };
        for primitive in phase.steps.iter_mut().flat_map(|step| &mut step.primitives) {
            primitive.renumber(numbers);
        }
        let prologues = phase.steps.iter_mut().map(|step| &mut step.prologue);
        for Stage { program, .. } in prologues.chain([&mut phase.epilogue]) {
            for instruction in &mut program.instructions {
                match &mut instruction.source {
                    Source::Load { buffer, .. } | Source::Check { report: buffer, .. } => {
                        let source = buffers[*buffer];
                        *buffer = self.local(source).or(self.argument(source)).expect("it has one");
                    }
                    Source::Scalar(slot) => *slot = (numbers.scalar)(*slot),
                    _ => {}
                }
            }
            let copies = |&store: &Store| {
                let numbers =
                    [self.local(buffers[store.buffer]), self.argument(buffers[store.buffer])];
                numbers.into_iter().flatten().map(move |buffer| Store { buffer, ..store })
            };
            program.stores = program.stores.iter().flat_map(copies).collect();
        }
        phase
    }

    /// The arguments that one of the results of `step` is computed from, through other members too.
    fn dependencies(&self, members: &[&Member], step: &Step, result: usize) -> Vec<usize> {
        let mut found = Vec::new();
        for source in step.dependencies[result].iter().map(|&buffer| step.buffers[buffer]) {
            let mut others = members.iter().map(|member| &member.step);
            let producer = others.find_map(|other| {
                let output =
                    other.outputs.iter().position(|&item| source == BufferSource::Dense(item));
                Some((other, output?))
            });
            match producer {
                Some((other, _)) if std::ptr::eq(other, step) => {}
                Some((other, output)) => found.extend(self.dependencies(members, other, output)),
                None => found.extend(self.argument(source)),
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
