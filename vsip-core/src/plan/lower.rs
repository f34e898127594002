//! Writes the kernel of one group, by asking each item for its element at an index.

use rustc_hash::FxHashMap;

use super::anchor::anchor_of;
use super::arguments::Arguments;
use super::builder::{Builder, NARROW_INDEX_LIMIT};
use super::dependencies::dependencies;
use super::index::Index;
use super::place::{Placement, Side, Site};
use super::route::{Landing, landings};
use super::{BufferSource, Graph, Item, ItemId, ScalarSource, Step};
use crate::graph::{Destination, Edge, Kind};
use crate::kernel::{Anchor, Scatter, Source, Split};
use crate::op::Term;
use crate::{DType, Shape};

/// A stage is not split into more axes than this to save divisions.
const MOST_AXES: usize = 6;

pub(super) fn lower(graph: &Graph, placement: &Placement, id: usize) -> Step {
    let group = &placement.groups[id];
    let write = graph.write.as_deref().filter(|_| group.writes);
    let inputs: Vec<ItemId> = match write.and_then(|write| write.places) {
        Some(places) => vec![places],
        None => group.anchors.iter().map(|&anchor| graph.items[anchor].operands[0]).collect(),
    };
    let earlier_input = group.earlier.map(|earlier| graph.items[earlier].operands[0]);
    let mut arguments = Arguments::new(graph);
    let build = |side: Side, pattern: ItemId| {
        build_stage(graph, placement, Site { group: id, side }, pattern, |stage, landing| {
            let here = &landing.index;
            match (side, write) {
                (Side::EarlierInput, _) => stage.give(pattern, here),
                (Side::Input, _) => inputs.iter().for_each(|&input| stage.give(input, here)),
                (Side::Output, None) => {}
                (Side::Output, Some(write)) => match &write.destination {
                    Destination::Places(_) => stage.give(write.value, here),
                    Destination::Region(layout) => {
                        let (value, builder) = (stage.value(write.value, here), stage.builder);
                        let place = builder.through(layout, here);
                        builder.store(
                            BufferSource::Target(write.target),
                            &place,
                            value,
                            landing.condition,
                        );
                    }
                },
            }
        })
    };
    let earlier = earlier_input.map(|input| arguments.finish(build(Side::EarlierInput, input)));
    let later = inputs.first().map(|&first| arguments.finish(build(Side::Input, first)));
    let (input, between) = if earlier.is_some() { (earlier, later) } else { (later, None) };
    let output = arguments.finish(build(
        Side::Output,
        if group.route.is_empty() { group.pattern } else { group.anchors[0] },
    ));
    let anchor = match write.map(|write| (write, &write.destination)) {
        Some((write, &Destination::Places(split))) => Anchor::Scatter(Scatter {
            target: arguments.buffer(BufferSource::Target(write.target)),
            split,
            count: graph.items[inputs[0]].len(),
        }),
        _ => anchor_of(graph, group, between, &mut arguments),
    };
    let companions = group.anchors.iter().filter_map(|&anchor| graph.items[anchor].companion);
    let outputs = group.outputs.iter().copied().chain(companions).collect();
    let step = arguments.into_step(anchor, input, output, outputs);
    Step { dependencies: dependencies(graph, placement, id, &step.buffers), ..step }
}

/// Builds a stage's stores and whatever `rest` adds, again with finer axes while that saves divisions.
fn build_stage(
    graph: &Graph,
    placement: &Placement,
    site: Site,
    pattern: ItemId,
    rest: impl Fn(&mut StageWriter<'_>, &Landing),
) -> Builder {
    let longest = graph.items.iter().map(Item::len).max().unwrap_or(0);
    let index_type = if longest <= NARROW_INDEX_LIMIT { DType::I32 } else { DType::I64 };
    let mut shape: Shape = graph.items[pattern].shape.clone();
    let group = &placement.groups[site.group];
    let route = if site.side == Side::Output { &group.route[..] } else { &[] };
    loop {
        let (builder, here) = (Builder::new(shape.clone(), index_type), Index::row_major(&shape));
        let known = FxHashMap::default();
        let mut stage = StageWriter { graph, placement, site, builder: &builder, known };
        for landing in landings(&builder, route, here) {
            let Landing { index, condition } = &landing;
            for &output in group.outputs.iter().rev() {
                if placement.homes[output] == Some(site) {
                    let value = stage.value(output, index);
                    builder.store(BufferSource::Dense(output), index, value, *condition);
                }
            }
            rest(&mut stage, &landing);
        }
        match builder.wanted_split.get() {
            Some((axis, inner)) if shape.len() < MOST_AXES => {
                shape[axis] /= inner;
                shape.insert(axis + 1, inner);
            }
            _ => return builder,
        }
    }
}

/// An item's element at an index.
type Request = (ItemId, Index);

struct StageWriter<'a> {
    graph: &'a Graph,
    placement: &'a Placement,
    site: Site,
    builder: &'a Builder,
    known: FxHashMap<Request, Term<'a>>,
}

impl<'a> StageWriter<'a> {
    /// Hands an element to the anchor.
    fn give(&mut self, item: ItemId, index: &Index) {
        let result = self.value(item, index).value;
        self.builder.draft.borrow_mut().results.push(result);
    }

    /// Walks with a stack rather than by recursion: an item that lacks an operand asks for it, and is
    /// tried again afterwards. Repeating its index arithmetic adds nothing, as the draft finds twins.
    fn value(&mut self, item: ItemId, index: &Index) -> Term<'a> {
        let mut stack = vec![(item, index.clone())];
        loop {
            let (item, index) = stack.last().expect("the first request returns");
            match self.attempt(*item, index) {
                Err(missing) => stack.push(*missing),
                Ok(term) => {
                    self.known.extend(stack.pop().map(|request| (request, term)));
                    if stack.is_empty() {
                        return term;
                    }
                }
            }
        }
    }

    fn operand(&self, item: ItemId, index: &Index) -> Result<Term<'a>, Box<Request>> {
        let index =
            if self.graph.items[item].len() == 1 { Index::default() } else { index.clone() };
        let request = (item, index);
        self.known.get(&request).copied().ok_or_else(|| Box::new(request))
    }

    fn attempt(&self, id: ItemId, index: &Index) -> Result<Term<'a>, Box<Request>> {
        let (item, builder) = (&self.graph.items[id], self.builder);
        let operand = |position: usize, index: &Index| self.operand(item.operands[position], index);
        if item.kind == Kind::Data || self.placement.homes[id].is_some_and(|home| home != self.site)
        {
            return Ok(builder.load(item.dtype, BufferSource::Dense(id), index));
        }
        Ok(match &item.kind {
            Kind::Constant(_) => builder.scalar(item.dtype, ScalarSource::Item(id)),
            Kind::Ramp => ramp(operand(0, index)?, operand(1, index)?, builder.value_of(index)),
            Kind::Cast => operand(0, index)?.cast(item.dtype),
            Kind::Apply(op) => {
                let operands = (0..item.operands.len()).map(|position| operand(position, index));
                Term::apply(*op, &operands.collect::<Result<Vec<_>, _>>()?)
            }
            &Kind::ApplyScalar { op, scalar, scalar_first } => {
                let (array, scalar) =
                    (operand(0, index)?, builder.scalar(scalar.dtype(), ScalarSource::Item(id)));
                Term::apply(op, &if scalar_first { [scalar, array] } else { [array, scalar] })
            }
            Kind::View(layout) if self.graph.items[item.operands[0]].kind == Kind::Data => {
                let window = BufferSource::Window { view: id, data: item.operands[0] };
                builder.load(item.dtype, window, &builder.through(layout, index))
            }
            Kind::View(layout) => operand(0, &builder.through(layout, index))?,
            &Kind::Pad { split, before, edge } => {
                let len = item.len() / (split.outer * split.inner);
                let [outer, padded, inner] = builder.coordinates(index, Split { len, ..split });
                let wanted = padded.shifted(-(before as isize));
                let middle = builder.confine(&wanted, split.len, edge);
                let nearest = operand(0, &Index::flatten([&outer, &middle, &inner], split))?;
                if edge != Edge::Constant || middle == wanted {
                    return Ok(nearest);
                }
                let fill = operand(1, index)?;
                builder.value_of(&middle).eq(builder.value_of(&wanted)).select(nearest, fill)
            }
            &Kind::Concatenate { axis } => self.concatenation(item, axis, index)?,
            &Kind::Gather { split } => {
                let len = self.graph.items[item.operands[1]].len();
                let [outer, which, inner] = builder.coordinates(index, Split { len, ..split });
                let place = operand(1, &which)?.cast(builder.index_type);
                let middle = builder.index_of(place, split.len);
                operand(0, &Index::flatten([&outer, &middle, &inner], split))?
            }
            &Kind::Check(requirement) => {
                let report = BufferSource::Report(id, requirement);
                builder.check(operand(0, index)?, requirement.bound(), report)
            }
            kind if kind.is_anchor() => {
                let group = &self.placement.groups[self.site.group];
                let is_output = self.site.side == Side::Output;
                let anchors = if is_output { &group.anchors[..] } else { group.earlier.as_slice() };
                let output = anchors.iter().position(|&anchor| anchor == id);
                builder.emit(item.dtype, Source::Anchor(output.expect("it is fused or stored")))
            }
            _ => unreachable!("the rest appear as data"),
        })
    }

    /// Computes each part that the index can reach, at its nearest place, and picks one.
    fn concatenation(
        &self,
        item: &Item,
        axis: usize,
        index: &Index,
    ) -> Result<Term<'a>, Box<Request>> {
        let (builder, split) = (self.builder, Split::around(&item.shape, axis));
        let [outer, along, inner] = builder.coordinates(index, split);
        let ((low, high), mut start) = (along.bounds(), 0);
        let mut earlier: Option<Term<'a>> = None;
        for &part in &item.operands {
            let len = self.graph.items[part].shape[axis];
            if start <= high && start + len as isize > low {
                let middle = builder.confine(&along.clone().shifted(-start), len, Edge::Nearest);
                let place = Index::flatten([&outer, &middle, &inner], Split { len, ..split });
                let value = self.operand(part, &place)?;
                earlier = Some(earlier.map_or(value, |earlier| {
                    builder.value_of(&along).lt(builder.integer(start)).select(earlier, value)
                }));
            }
            start += len as isize;
        }
        Ok(earlier.expect("an index lies in some part"))
    }
}

fn ramp<'a>(start: Term<'a>, step: Term<'a>, index: Term<'a>) -> Term<'a> {
    match start.dtype {
        // An index soon outgrows `f16`, while the ramp need not.
        DType::F16 => ramp(start.cast(DType::F32), step.cast(DType::F32), index).cast(DType::F16),
        dtype if dtype.is_complex() => start + step.mul_real(index.cast(dtype.real())),
        dtype => start + step * index.cast(dtype),
    }
}
