//! What two shares have in common, as strided blocks of the two local arrays.

use std::ops::Range;

use vsip::{Array, Element, IxDyn, Result};

use crate::index_set::IndexSet;

/// Which of a block's two arrays.
#[derive(Clone, Copy)]
pub enum Side {
    Source,
    Target,
}

/// One axis of a block, with its step on each side.
#[derive(Clone, Copy, PartialEq)]
struct Level {
    count: usize,
    steps: [usize; 2],
}

/// Elements that lie in a regular pattern on both sides. Offsets and steps are row-major positions.
#[derive(Clone)]
pub struct Block {
    offsets: [usize; 2],
    levels: Vec<Level>,
}

impl Block {
    const ELEMENT: Self = Self { offsets: [0; 2], levels: Vec::new() };

    pub fn len(&self) -> usize {
        self.levels.iter().map(|level| level.count).product()
    }

    /// How many of its elements at a time are next to each other.
    pub fn run(&self, side: Side) -> usize {
        let grow = |run: usize, level: &Level| match level.steps[side as usize] == run {
            true => Ok(run * level.count),
            false => Err(run),
        };
        self.levels.iter().rev().try_fold(1, grow).unwrap_or_else(|run| run)
    }

    /// Where its element number `element` lies.
    pub fn offset(&self, side: Side, mut element: usize) -> usize {
        let mut offset = self.offsets[side as usize];
        for level in self.levels.iter().rev() {
            offset += element % level.count * level.steps[side as usize];
            element /= level.count;
        }
        offset
    }

    /// The same block, with one side packed densely from `offset` on.
    pub fn packed(&self, side: Side, offset: usize) -> Self {
        let (mut packed, mut step) = (self.clone(), 1);
        packed.offsets[side as usize] = offset;
        for level in packed.levels.iter_mut().rev() {
            level.steps[side as usize] = step;
            step *= level.count;
        }
        packed
    }

    /// One kernel, on the device of the arrays.
    pub fn copy<T: Element>(
        &self,
        source: &Array<T, IxDyn>,
        target: &mut Array<T, IxDyn>,
    ) -> Result<()> {
        let shape: Vec<_> = self.levels.iter().map(|level| level.count).collect();
        let [from, to] = [0, 1]
            .map(|side| Vec::from_iter(self.levels.iter().map(|level| level.steps[side] as isize)));
        target.try_assign_strided(
            self.offsets[1],
            &to,
            source.try_strided(self.offsets[0], shape, &from)?,
        )
    }

    /// A block of the next axis, which has `lens` positions on the two sides, for each element of this one.
    fn times(&self, inner: &Self, lens: [usize; 2]) -> Self {
        let scaled = |sides: [usize; 2]| [sides[0] * lens[0], sides[1] * lens[1]];
        let outer = self.levels.iter().map(|level| Level { steps: scaled(level.steps), ..*level });
        let mut levels: Vec<Level> = Vec::new();
        for level in outer.chain(inner.levels.iter().copied()).filter(|level| level.count > 1) {
            let continued =
                levels.pop_if(|last| last.steps == level.steps.map(|step| step * level.count));
            levels.push(Level {
                count: level.count * continued.map_or(1, |last| last.count),
                ..level
            });
        }
        let [source, target] = scaled(self.offsets);
        Self { offsets: [source + inner.offsets[0], target + inner.offsets[1]], levels }
    }
}

/// The elements that `source` holds and `target` needs. Both ranks get the same blocks, in the same order.
pub fn overlap(source: &[IndexSet], target: &[IndexSet]) -> Vec<Block> {
    source.iter().zip(target).fold(vec![Block::ELEMENT], |outer, (&source, &target)| {
        let (inner, lens) = (along_axis([source, target]), [source.len(), target.len()]);
        outer.iter().flat_map(|outer| inner.iter().map(|inner| outer.times(inner, lens))).collect()
    })
}

/// The pattern of two sets repeats with their common period, so the work does not grow with their length.
fn along_axis(sets: [IndexSet; 2]) -> Vec<Block> {
    if sets[0] == sets[1] && sets[0].len() > 0 {
        let all = Level { count: sets[0].len(), steps: [1; 2] };
        return vec![Block { offsets: [0; 2], levels: vec![all] }];
    }
    let ([a, b], [p, q]) = (sets.map(IndexSet::span), sets.map(IndexSet::period));
    let (start, end) = (a.start.max(b.start), a.end.min(b.end));
    let period = (p / common_divisor(p, q)).saturating_mul(q);
    let count = end.saturating_sub(start) / period;
    let mut blocks = Vec::new();
    if count > 0 {
        let steps = sets.map(|set| set.count_below(start + period) - set.count_below(start));
        blocks = within(sets, start..start + period);
        blocks.iter_mut().for_each(|block| block.levels.insert(0, Level { count, steps }));
    }
    blocks.extend(within(sets, start + count * period..end));
    blocks
}

/// The common runs among some indices. Equal runs at equal distances make one block.
fn within(sets: [IndexSet; 2], indices: Range<usize>) -> Vec<Block> {
    let (mut blocks, mut at) = (Vec::<Block>::new(), indices.start);
    while let [Some(a), Some(b)] = sets.map(|set| set.run_from(at))
        && at < indices.end
    {
        let run = a.start.max(b.start)..a.end.min(b.end).min(indices.end);
        at = run.start.max(run.end);
        if run.is_empty() {
            continue;
        }
        let offsets = sets.map(|set| set.count_below(run.start));
        let elements = Level { count: run.len(), steps: [1; 2] };
        if let Some(Block { offsets: first, levels }) = blocks.last_mut()
            && let [runs, last] = &mut levels[..]
            && let distance = [offsets[0] - first[0], offsets[1] - first[1]]
            && *last == elements
            && (runs.count == 1 || runs.steps.map(|step| step * runs.count) == distance)
        {
            *runs = Level { count: runs.count + 1, steps: distance.map(|far| far / runs.count) };
        } else {
            blocks
                .push(Block { offsets, levels: vec![Level { count: 1, steps: [0; 2] }, elements] });
        }
    }
    blocks
}

fn common_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elements(share: &[IndexSet; 2]) -> Vec<(usize, usize)> {
        let columns = || share[1].runs().flatten();
        share[0]
            .runs()
            .flatten()
            .flat_map(|row| columns().map(move |column| (row, column)))
            .collect()
    }

    #[test]
    fn the_blocks_pair_up_each_common_element_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut set = || {
                let (run, parts) = (random.usize(1..7), random.usize(1..4));
                IndexSet::new(run * random.usize(..parts), run, run * parts, random.usize(..40))
            };
            let (source, target) = ([set(), set()], [set(), set()]);
            let (held, needed, mut found) = (elements(&source), elements(&target), Vec::new());
            for block in overlap(&source, &target) {
                for element in 0..block.len() {
                    found.push(held[block.offset(Side::Source, element)]);
                    assert_eq!(found.last(), Some(&needed[block.offset(Side::Target, element)]));
                }
            }
            found.sort_unstable();
            assert_eq!(
                found,
                Vec::from_iter(held.into_iter().filter(|at| needed.binary_search(at).is_ok()))
            );
        }
    }

    #[test]
    fn long_axes_make_few_blocks() {
        let [fine, coarse] = [1, 1000].map(|run| IndexSet::new(run, run, 4 * run, 1 << 40));
        assert!(overlap(&[fine], &[coarse]).len() <= 2);
        assert!(overlap(&[coarse], &[IndexSet::range(1500..1 << 39)]).len() <= 4);
    }
}
