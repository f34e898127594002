//! Lowers one prologue or epilogue to instructions, by asking each item for its element at an
//! index.

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::fusion::{Fusion, Site};
use super::index::Index;
use super::inverse_map::{MappedIndex, mapped_indices};
use super::{BufferSource, ScalarSource};
use crate::graph::{Item, ItemId, Kind, Structure};
use crate::kernel::Source;
use crate::layout::{Edge, Split};
use crate::op::Term;
use crate::{DType, Shape};

/// A stage is not split into more axes than this to save divisions.
const MAX_AXES: usize = 6;

/// Builds a stage's stores, and whatever `rest` adds. It retries with an axis split in two for as
/// long as that saves divisions.
pub(super) fn build_stage(
    graph: &Structure,
    fusion: &Fusion,
    site: Site,
    pattern: ItemId,
    rest: impl Fn(&mut StageWriter<'_>, &MappedIndex),
) -> Builder {
    let mut shape: Shape = graph.items[pattern].shape.clone();
    let group = &fusion.groups[site.group];
    let direct = [Vec::new()];
    let routes = if site.stage == 0 && group.is_inverted() { &group.routes[..] } else { &direct };
    loop {
        let (builder, here) =
            (Builder::new(shape.clone(), fusion.index_type), Index::row_major(&shape));
        let known = FxHashMap::default();
        let mut stage = StageWriter { graph, fusion, site, builder: &builder, known };
        for mapped in routes.iter().flat_map(|route| mapped_indices(&builder, route, here.clone()))
        {
            let MappedIndex { index, condition } = &mapped;
            for &output in group.outputs.iter().rev() {
                if fusion.homes[output] == Some(site) {
                    let value = stage.value(output, index);
                    builder.store(BufferSource::Dense(output), index, value, *condition);
                }
            }
            rest(&mut stage, &mapped);
        }
        match builder.wanted_split.get() {
            Some((axis, inner)) if shape.len() < MAX_AXES => {
                shape[axis] /= inner;
                shape.insert(axis + 1, inner);
            }
            _ => return builder,
        }
    }
}

/// An item's element at an index.
type Request = (ItemId, Index);

pub(super) struct StageWriter<'a> {
    graph: &'a Structure,
    fusion: &'a Fusion,
    site: Site,
    pub(super) builder: &'a Builder,
    known: FxHashMap<Request, Term<'a>>,
}

impl<'a> StageWriter<'a> {
    /// Makes an element of `item` the stage's next result, which the step's primitives read.
    pub(super) fn give(&mut self, item: ItemId, index: &Index) {
        let result = self.value(item, index).value;
        self.builder.draft.borrow_mut().results.push(result);
    }

    /// Uses an explicit stack rather than recursion. An item whose operand is not yet lowered
    /// pushes a request for it, and is retried afterwards. The retry adds no instructions, because
    /// the draft merges duplicates.
    pub(super) fn value(&mut self, item: ItemId, index: &Index) -> Term<'a> {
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
        if matches!(item.kind, Kind::Data | Kind::Output)
            || self.fusion.homes[id].is_some_and(|home| home != self.site)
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
                let window = BufferSource::ViewStart { view: id, data: item.operands[0] };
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
            &Kind::ShortFold { split, op } => {
                let (outer, inner) = builder.divide(index, split.outer, split.inner);
                let first = Index::flatten([&outer, &Index::default(), &inner], split);
                let term =
                    |k: usize| operand(0, &first.clone().shifted((k * split.inner) as isize));
                let fold = |total, k| term(k).map(|term| Term::apply(op, &[total, term]));
                (1..split.len).try_fold(term(0)?, fold)?
            }
            &Kind::Gather { split } => {
                let len = self.graph.items[item.operands[1]].len();
                let [outer, which, inner] = builder.coordinates(index, Split { len, ..split });
                let source_index = operand(1, &which)?.cast(builder.index_type);
                builder.draft.borrow_mut().gathered.push((source_index.value, split.len));
                let middle = builder.index_of(source_index, split.len);
                operand(0, &Index::flatten([&outer, &middle, &inner], split))?
            }
            &Kind::Check(requirement) => {
                let report = BufferSource::Report(id, requirement);
                builder.check(operand(0, index)?, requirement.bound(), report)
            }
            Kind::Primitive(_) => {
                let step = &self.fusion.groups[self.site.group].steps[self.site.stage];
                let number = step.iter().position(|&primitive| primitive == id);
                builder.emit(item.dtype, Source::Primitive(number.expect("it is fused or stored")))
            }
            Kind::Data | Kind::Output | Kind::Call(_) | Kind::Write(_) | Kind::Transfer => {
                unreachable!("they are loaded")
            }
        })
    }

    /// Computes each part that the index can reach, at the index clamped to that part, and selects
    /// one.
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
                let source_index =
                    Index::flatten([&outer, &middle, &inner], Split { len, ..split });
                let value = self.operand(part, &source_index)?;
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
        // The index is converted to `f32`, because it can overflow `f16` even where the ramp's
        // values fit.
        DType::F16 => ramp(start.cast(DType::F32), step.cast(DType::F32), index).cast(DType::F16),
        dtype if dtype.is_complex() => start + step.mul_real(index.cast(dtype.real())),
        dtype => start + step * index.cast(dtype),
    }
}
