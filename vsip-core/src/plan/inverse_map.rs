//! Inverse index maps. A view maps an index of its result to an index of its base. The inverse maps
//! an element of a primitive's output to the indices of the result where it appears.
//!
//! That lets the primitive's own epilogue store a slice, a transpose, a roll or a padding of the
//! output, or several of those joined together, with no second kernel.

use smallvec::SmallVec;

use super::builder::Builder;
use super::index::Index;
use crate::graph::{Item, ItemId, Kind, Structure};
use crate::kernel::Value;
use crate::layout::{Edge, Layout, Split};

/// The most result indices that one element may map to. Each needs another copy of the epilogue's
/// code.
const MAX_COPIES: usize = 4;

/// The smallest write that uses the memory system efficiently.
const SECTOR_BYTES: usize = 32;
/// The most of a primitive's output that either backend holds in fast memory at once.
const HELD_BYTES: usize = 128 << 10;

/// The inverse maps from a primitive to one part of a result, in that order.
pub(super) type Route = Vec<InverseMap>;

/// The inverse of one view, padding or join.
#[derive(Clone)]
pub(super) enum InverseMap {
    View(MixedRadixLayout),
    /// The result has `before` elements of padding, `kept` of the source, and `after` more of
    /// padding.
    Pad {
        split: Split,
        before: usize,
        kept: usize,
        after: usize,
        edge: Edge,
    },
    /// The source is `len` of the middle axis of the `whole` result, from `start` on.
    Part {
        whole: Split,
        start: usize,
        len: usize,
    },
}

/// A layout that can be inverted by division. With the base's index written as a mixed-radix
/// number, each coordinate of the view is one of its digits, or else is a broadcast axis.
#[derive(Clone)]
pub(super) struct MixedRadixLayout {
    /// The longest stride first.
    runs: SmallVec<[Run; 4]>,
    /// The least index of the base that it reads.
    lowest: usize,
    /// Whether the digits are those of `index - lowest` rather than of `index`, because adding
    /// `lowest` would carry between digits.
    is_relative: bool,
}

#[derive(Clone, Copy)]
struct Run {
    len: usize,
    /// The stride in the base.
    stride: isize,
    /// The stride in the view.
    step: usize,
}

/// An index of the result at which an element is stored.
#[derive(Clone)]
pub(super) struct MappedIndex {
    /// Always within the array.
    pub(super) index: Index,
    /// When the element is stored there. `None` means always.
    pub(super) condition: Option<Value>,
}

/// How many result indices an element maps to, or `None` if they are more than [`MAX_COPIES`].
pub(super) fn copies(routes: &[Route]) -> Option<usize> {
    let along = |route: &Route| route.iter().map(InverseMap::copies).fold(1, usize::saturating_mul);
    let count = routes.iter().map(along).fold(0, usize::saturating_add);
    (count <= MAX_COPIES).then_some(count)
}

/// Whether the elements that fill a memory sector of the result are close together in the
/// primitive's output. If they are not, as in the transpose of long rows, a second kernel is up to
/// twice as fast.
pub(super) fn fills_sectors(
    inverse_maps: &[InverseMap],
    primitive_size: usize,
    stored_size: usize,
) -> bool {
    let held = |run: &Run| {
        let neighbours = run.len.min(SECTOR_BYTES / stored_size / run.step);
        run.stride.unsigned_abs().saturating_mul(if neighbours > 1 {
            neighbours * primitive_size
        } else {
            0
        })
    };
    // The elements of a column are far apart too, but they are few.
    let transposes = |view: &MixedRadixLayout| {
        view.finest().is_some_and(|run| run.step > 1)
            && view.runs.iter().any(|run| held(run) > HELD_BYTES)
    };
    !inverse_maps.iter().any(|step| matches!(step, InverseMap::View(view) if transposes(view)))
}

/// Whether adjacent outputs of the primitive stay adjacent in the result, or the whole output is
/// simply transposed. Anything else is stored one element at a time.
pub(super) fn keeps_runs(inverse_maps: &[InverseMap], keeps_all: bool) -> bool {
    let is_kept = |run: &Run| {
        run.stride.abs() == 1 && (run.step == 1 || (keeps_all && inverse_maps.len() == 1))
    };
    inverse_maps
        .iter()
        .all(|step| !matches!(step, InverseMap::View(view) if !view.finest().is_none_or(is_kept)))
}

/// The result indices of the element at `index`. Over all elements and all the routes to a result,
/// each of its indices occurs exactly once.
pub(super) fn mapped_indices(
    builder: &Builder,
    inverse_maps: &[InverseMap],
    index: Index,
) -> Vec<MappedIndex> {
    inverse_maps.iter().fold(
        vec![MappedIndex { index, condition: None }],
        |mapped_indices, step| {
            mapped_indices.into_iter().flat_map(|mapped| step.follow(builder, mapped)).collect()
        },
    )
}

impl InverseMap {
    /// For the operand of `item` at `position`.
    pub(super) fn of(graph: &Structure, item: &Item, position: usize) -> Option<Self> {
        match item.kind {
            Kind::Concatenate { axis } => {
                let len_of = |&part: &ItemId| graph.items[part].shape[axis];
                Some(Self::Part {
                    whole: Split::around(&item.shape, axis),
                    start: item.operands[..position].iter().map(len_of).sum(),
                    len: len_of(&item.operands[position]),
                })
            }
            Kind::View(ref layout) => MixedRadixLayout::of(layout).map(Self::View),
            Kind::Pad { split, before, edge } => {
                let rest = item.len() / (split.outer * split.inner) - before;
                let (kept, after) = (rest.min(split.len), rest.saturating_sub(split.len));
                let widest = match edge {
                    Edge::Nearest => 1,
                    Edge::Mirror => split.len - 1,
                    Edge::Constant | Edge::Wrap | Edge::Symmetric => split.len,
                };
                (before.max(after) <= widest).then_some(Self::Pad {
                    split,
                    before,
                    kept,
                    after,
                    edge,
                })
            }
            _ => None,
        }
    }

    fn copies(&self) -> usize {
        match self {
            Self::View(view) => view.repeats().map(|run| run.len).product(),
            &Self::Pad { before, after, .. } => {
                1 + usize::from(before > 0) + usize::from(after > 0)
            }
            Self::Part { .. } => 1,
        }
    }

    fn follow(&self, builder: &Builder, from: MappedIndex) -> Vec<MappedIndex> {
        let (split, before, kept, after, edge) = match *self {
            Self::View(ref view) => return view.follow(builder, from),
            Self::Part { whole, start, len } => {
                let [outer, own, inner] = builder.coordinates(&from.index, Split { len, ..whole });
                let index = Index::flatten([&outer, &own.shifted(start as isize), &inner], whole);
                return vec![MappedIndex { index, ..from }];
            }
            Self::Pad { split, before, kept, after, edge } => (split, before, kept, after, edge),
        };
        let [outer, middle, inner] = builder.coordinates(&from.index, split);
        let (len, padded) = (split.len as isize, Split { len: before + kept + after, ..split });
        // A constant edge ignores the element that is mapped to it, so any element will do.
        let (direction, into_before, into_after) = match edge {
            Edge::Constant | Edge::Wrap => (1, before as isize - len, 0),
            Edge::Mirror => (-1, before as isize, len - 2),
            Edge::Symmetric | Edge::Nearest => (-1, before as isize - 1, len - 1),
        };
        let parts = [
            (0, before, direction, into_before),
            (before, kept, 1, 0),
            (before + kept, after, direction, into_after),
        ];
        let map_part = |(start, width, direction, shift): (usize, usize, isize, isize)| {
            let mut condition = from.condition;
            let within = Index::default().plus(&middle, direction).shifted(shift);
            let position = builder.restrict(&within, width, &mut condition).shifted(start as isize);
            MappedIndex { index: Index::flatten([&outer, &position, &inner], padded), condition }
        };
        parts.into_iter().filter(|part| part.1 > 0).map(map_part).collect()
    }
}

impl Run {
    /// The distance between its first and last elements.
    fn reach(&self) -> usize {
        (self.len - 1) * self.stride.unsigned_abs()
    }
}

impl MixedRadixLayout {
    /// `None` if stepping along one axis can carry into another, as in overlapping frames.
    fn of(layout: &Layout) -> Option<Self> {
        let mut step = layout.element_count();
        let run = |&(len, stride): &(usize, isize)| {
            step /= len;
            Run { len, stride, step }
        };
        let mut runs: SmallVec<[Run; 4]> = layout.runs().iter().map(run).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.stride.unsigned_abs()));
        let backwards: usize = runs.iter().filter(|run| run.stride < 0).map(Run::reach).sum();
        let lowest = (layout.offset as usize).checked_sub(backwards)?;
        let carries = |mut first: usize| {
            let mut reach: usize = runs.iter().map(Run::reach).sum();
            runs.iter().filter(|run| run.stride != 0).any(|run| {
                (first, reach) = (first % run.stride.unsigned_abs(), reach - run.reach());
                first + reach >= run.stride.unsigned_abs()
            })
        };
        let is_relative = carries(lowest);
        (!carries(0)).then_some(Self { runs, lowest, is_relative })
    }

    /// The run with the shortest stride through the base.
    fn finest(&self) -> Option<&Run> {
        self.runs.iter().rfind(|run| run.stride != 0)
    }

    fn repeats(&self) -> impl Iterator<Item = &Run> {
        self.runs.iter().filter(|run| run.stride == 0)
    }

    fn follow(&self, builder: &Builder, from: MappedIndex) -> Vec<MappedIndex> {
        let MappedIndex { index: mut rest, mut condition } = from;
        let (mut first, mut position) = (self.lowest, Index::default());
        if self.is_relative {
            let span = 1 + self.runs.iter().map(Run::reach).sum::<usize>();
            (rest, first) =
                (builder.restrict(&rest.shifted(-(first as isize)), span, &mut condition), 0);
        }
        for run in self.runs.iter().filter(|run| run.stride != 0) {
            let radix = run.stride.unsigned_abs();
            let (digit, lower) = builder.divide(&rest, rest.bounds().1 as usize / radix + 1, radix);
            let digit = digit.shifted(-((first / radix) as isize));
            let coordinate = builder.restrict(&digit, run.len, &mut condition);
            let (start, direction) = if run.stride < 0 { (run.len - 1, -1) } else { (0, 1) };
            position = position
                .plus(&coordinate, direction * run.step as isize)
                .shifted((start * run.step) as isize);
            (rest, first) = (lower, first % radix);
        }
        // The remainder is 0 for the elements of the view, and not for those that its strides skip.
        builder.restrict(&rest.shifted(-(first as isize)), 1, &mut condition);
        let positions = self.repeats().fold(vec![position], |positions, run| {
            let repeat = |position: Index| {
                (0..run.len).map(move |k| position.clone().shifted((k * run.step) as isize))
            };
            positions.into_iter().flat_map(repeat).collect()
        });
        positions.into_iter().map(|index| MappedIndex { index, condition }).collect()
    }
}
