//! Tiling: merges kernels whose data falls into the same independent tiles, such as rows, so that
//! what one stores for the next stays in cache or on the chip.
//!
//! It takes the largest intermediate results first, and tries to merge the kernel that stores each
//! with all those that read it, or else with those that reduce its rows. [`merge`](super::merge)
//! builds the kernel, and the backend says whether it can run that well. Tiles that are too large
//! are tried in [`segments`].

use num_integer::gcd;
use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::Footprint;
use super::halos::segments;
use super::merge::merge;
use super::{Action, BufferSource, Step};
use crate::graph::{ItemId, Structure};
use crate::kernel::{Access, Kernel, Phase};
use crate::primitive::{Read, Tile};

/// The most kernels that are merged into one, whose code takes as long to compile as all of theirs.
const MAX_MEMBERS: usize = 8;
/// A merged kernel must move this share less memory, since kernels alone are better tuned.
const MIN_SAVING: f64 = 0.2;
/// The smallest write that uses the memory system efficiently.
const SECTOR_BYTES: usize = 32;
/// A load or a store that strides along a shorter axis still finds its sectors in cache.
const SHORT_AXIS: usize = 16;

/// A step before tiling.
pub(super) struct Member {
    pub(super) step: Step,
    pub(super) footprints: Vec<Footprint>,
    /// Whether it computes an index that needs 64 bits.
    pub(super) has_wide_index: bool,
}

/// Members that will be one step.
struct Cluster {
    members: Vec<usize>,
    merged: Option<Step>,
}

/// The members of a kernel that is being considered, in the order that they run.
pub(super) struct Candidate<'a> {
    pub(super) graph: &'a Structure,
    pub(super) members: Vec<&'a Member>,
    /// The items that one member stores and another reads.
    pub(super) passed: Vec<ItemId>,
    /// Those of them that are needed elsewhere too.
    pub(super) kept: Vec<ItemId>,
}

pub(super) fn tile(
    graph: &Structure,
    members: Vec<Member>,
    accepts: &dyn Fn(&Kernel) -> bool,
) -> Vec<Step> {
    let mut readers = FxHashMap::<ItemId, Vec<usize>>::default();
    for (number, member) in members.iter().enumerate() {
        member.inputs().for_each(|item| readers.entry(item).or_default().push(number));
    }
    let can_merge: Vec<bool> = members.iter().map(Member::can_merge).collect();
    let mut passed: Vec<(ItemId, usize)> = (members.iter().enumerate())
        .filter(|&(number, _)| can_merge[number])
        .flat_map(|(number, member)| member.step.outputs.iter().map(move |&item| (item, number)))
        .filter(|(item, _)| readers.contains_key(item))
        .collect();
    passed.sort_by_key(|&(item, _)| std::cmp::Reverse(bytes(graph, item)));

    let alone = |number| Cluster { members: vec![number], merged: None };
    let mut clusters: Vec<Cluster> = (0..members.len()).map(alone).collect();
    let reduces_rows: Vec<bool> = members.iter().map(Member::reduces_rows).collect();
    let attempts = passed.into_iter().flat_map(|own| [(own, &can_merge), (own, &reduces_rows)]);
    for ((item, producer), may_join) in attempts {
        let is_wanted = |&number: &usize| {
            number == producer || (may_join[number] && readers[&item].contains(&number))
        };
        let is_chosen: Vec<bool> =
            clusters.iter().map(|cluster| cluster.members.iter().any(is_wanted)).collect();
        let chosen = clusters.iter().zip(&is_chosen).filter(|(_, is_chosen)| **is_chosen);
        let mut numbers: Vec<usize> =
            chosen.clone().flat_map(|(cluster, _)| &cluster.members).copied().collect();
        if chosen.count() < 2 || numbers.len() > MAX_MEMBERS {
            continue;
        }
        numbers.sort_unstable();
        let Some(follows) = followers(&clusters, &is_chosen, &members) else { continue };
        let Some(step) = Candidate::new(graph, &members, &numbers, &readers).best(accepts) else {
            continue;
        };
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for ((cluster, is_chosen), follows) in clusters.into_iter().zip(is_chosen).zip(follows) {
            match (is_chosen, follows) {
                (true, _) => {}
                (false, true) => after.push(cluster),
                (false, false) => before.push(cluster),
            }
        }
        before.push(Cluster { members: numbers, merged: Some(step) });
        before.append(&mut after);
        clusters = before;
    }
    let mut steps: Vec<Option<Step>> =
        members.into_iter().map(|member| Some(member.step)).collect();
    let step = |cluster: Cluster| cluster.merged.or_else(|| steps[cluster.members[0]].take());
    clusters.into_iter().filter_map(step).collect()
}

/// For each cluster, whether it must run after the chosen ones once those are merged. `None` if one
/// must run between them.
fn followers(clusters: &[Cluster], is_chosen: &[bool], members: &[Member]) -> Option<Vec<bool>> {
    let last = is_chosen.iter().rposition(|&is_chosen| is_chosen)?;
    let (mut merged, mut later) = (FxHashSet::default(), FxHashSet::default());
    let mut follows = vec![true; clusters.len()];
    for (position, cluster) in clusters[..=last].iter().enumerate() {
        let own = cluster.members.iter().map(|&number| &members[number]);
        let reads = |items: &FxHashSet<ItemId>| {
            !items.is_empty()
                && own.clone().flat_map(Member::inputs).any(|item| items.contains(&item))
        };
        if is_chosen[position] && reads(&later) {
            return None;
        }
        follows[position] = reads(&merged) || reads(&later);
        let outputs = own.flat_map(|member| &member.step.outputs);
        if is_chosen[position] {
            merged.extend(outputs);
        } else if follows[position] {
            later.extend(outputs);
        }
    }
    Some(follows)
}

impl Member {
    /// The phase of a member that is a kernel.
    pub(super) fn phase(&self) -> &Phase {
        &self.step.action.kernel().expect("only kernels merge").phases[0]
    }

    fn inputs(&self) -> impl Iterator<Item = ItemId> {
        let transferred = match self.step.action {
            Action::Transfer { source, .. } => Some(source),
            _ => None,
        };
        let items = self.step.buffers.iter().filter_map(|source| match source {
            BufferSource::Report(..) => None,
            _ => Some(source.item()),
        });
        items.chain(transferred).filter(|item| !self.step.outputs.contains(item))
    }

    fn can_merge(&self) -> bool {
        self.step.action.kernel().is_some() && self.phase().tile() != Some(Tile::Private)
    }

    fn reduces_rows(&self) -> bool {
        self.can_merge()
            && matches!(self.phase().tile(), Some(Tile::Fold(split)) if split.outer > 1)
    }

    /// Whether it reads or writes memory across the grain, other than for the `passed` items. A
    /// kernel alone then chooses a tile of another shape.
    fn transposes(&self, passed: &[ItemId]) -> bool {
        let mut long =
            self.phase().stages().filter(|stage| stage.shape.last() >= Some(&SHORT_AXIS));
        long.any(|stage| {
            stage.loads().chain(stage.stores()).any(|(buffer, Access { strides, .. }, dtype)| {
                let bytes = |stride: &isize| stride.unsigned_abs() * dtype.size();
                !passed.contains(&self.step.buffers[buffer].item())
                    && strides.last().is_some_and(|last| bytes(last) >= SECTOR_BYTES)
                    && strides.iter().any(|stride| (1..SECTOR_BYTES).contains(&bytes(stride)))
            })
        })
    }

    /// The items that its primitives read or fill themselves, which cannot be locals.
    fn whole_items(&self) -> impl Iterator<Item = ItemId> {
        let primitives = self.phase().steps.iter().flat_map(|step| &step.primitives);
        let buffers = primitives.map(|primitive| primitive.declare()).flat_map(|declared| {
            let read = declared.operands.into_iter().filter_map(|operand| match operand.read {
                Read::Whole(buffer) => Some(buffer),
                _ => None,
            });
            read.chain(declared.states.into_iter().map(|state| state.buffer))
        });
        buffers.map(|buffer| self.step.buffers[buffer].item())
    }

    /// The most tiles that it can be cut into, of which every other number is a factor. A reduction has a
    /// tile for each row, unless it `cuts_rows`.
    fn finest_tiling(&self, cuts_rows: bool) -> usize {
        match self.phase().tile() {
            Some(Tile::Lines(split, _)) => split.outer,
            Some(Tile::Fold(split)) if cuts_rows => split.element_count(),
            Some(Tile::Fold(split)) => split.outer * split.len,
            Some(Tile::Stretch(stretch)) => stretch.channels,
            Some(Tile::Batch(problems)) => problems,
            _ => self.phase().epilogue.element_count(),
        }
    }

    /// Whether it is a reduction whose axis runs across `tiles`.
    pub(super) fn folds(&self, tiles: usize) -> bool {
        matches!(self.phase().tile(), Some(Tile::Fold(split)) if !split.outer.is_multiple_of(tiles))
    }

    /// Whether one of its stages loads or stores `source`.
    pub(super) fn reaches(&self, source: BufferSource) -> bool {
        self.footprints.iter().any(|used| used.source == source)
    }

    /// Whether all its uses of `source`, which has `len` elements, keep to their tiles.
    pub(super) fn keeps_to_tiles(&self, source: BufferSource, len: usize, tiles: usize) -> bool {
        self.footprints.iter().filter(|used| used.source == source).all(|used| {
            used.keeps_to_tiles(tiles, len) && !(used.is_in_epilogue && self.folds(tiles))
        })
    }
}

impl<'a> Candidate<'a> {
    fn new(
        graph: &'a Structure,
        all: &'a [Member],
        numbers: &[usize],
        readers: &FxHashMap<ItemId, Vec<usize>>,
    ) -> Self {
        let members: Vec<&Member> = numbers.iter().map(|&number| &all[number]).collect();
        let is_read = |item: &ItemId, is_inside: bool| {
            readers
                .get(item)
                .is_some_and(|own| own.iter().any(|n| numbers.contains(n) == is_inside))
        };
        let outputs = members.iter().flat_map(|member| &member.step.outputs).copied();
        let passed: Vec<ItemId> = outputs.filter(|item| is_read(item, true)).collect();
        let is_kept = |item: &ItemId| is_read(item, false) || graph.roots.contains(item);
        Self { graph, kept: passed.iter().copied().filter(is_kept).collect(), members, passed }
    }

    /// The merged step with the most tiles that is right and that the backend accepts.
    fn best(&self, accepts: &dyn Fn(&Kernel) -> bool) -> Option<Step> {
        let stays_apart = |member: &&Member| {
            member.transposes(&self.passed)
                || member.whole_items().any(|item| self.passed.contains(&item))
        };
        if !self.saves_enough() || self.members.iter().any(stays_apart) {
            return None;
        }
        // A row of a reduction may hold the lines of many transforms, as a sum over the first of three axes does.
        let transforms = |member: &&Member| matches!(member.phase().tile(), Some(Tile::Lines(..)));
        let cut_rows =
            || self.members.iter().any(transforms).then(|| self.best_of(true, accepts))?;
        self.best_of(false, accepts).or_else(cut_rows)
    }

    fn best_of(&self, cuts_rows: bool, accepts: &dyn Fn(&Kernel) -> bool) -> Option<Step> {
        let lens = self.passed.iter().map(|&item| self.graph.items[item].len());
        let finest = self.members.iter().map(|member| member.finest_tiling(cuts_rows));
        let finest = finest.chain(lens).reduce(gcd)?;
        let footprints = self.members.iter().flat_map(|member| &member.footprints);
        let outers = self.members.iter().filter_map(|member| match member.phase().tile()? {
            Tile::Fold(split) => Some(split.outer),
            _ => None,
        });
        let natural = footprints.flat_map(Footprint::natural_tilings).chain(outers);
        let mut tilings: Vec<usize> = natural.map(|tiles| gcd(tiles, finest)).chain([1]).collect();
        tilings.sort_unstable();
        tilings.dedup();
        let cuts_a_row = |tiles| {
            self.members.iter().any(|it| it.folds(tiles) && it.finest_tiling(false) < tiles)
        };
        let right = tilings.into_iter().rev();
        let right = right.filter(|&tiles| cuts_a_row(tiles) == cuts_rows && self.keeps_to(tiles));
        let whole = right.clone().filter(|&tiles| tiles > 1).map(|tiles| merge(self, tiles, None));
        let cut = right.filter_map(|tiles| Some(merge(self, tiles, Some(segments(self, tiles)?))));
        whole.chain(cut.take(1)).find(|step| step.action.kernel().is_some_and(accepts))
    }

    /// Whether a member's stages do more than fill locals.
    pub(super) fn has_effects(&self, member: &Member) -> bool {
        let is_local = |item: &ItemId| self.passed.contains(item) && !self.kept.contains(item);
        let mut stores = member.phase().stages().flat_map(|stage| stage.stores());
        stores.any(|(buffer, ..)| !is_local(&member.step.buffers[buffer].item()))
            || member.step.buffers.iter().any(|source| matches!(source, BufferSource::Report(..)))
    }

    fn keeps_to(&self, tiles: usize) -> bool {
        let mut folds = self.members.iter().filter(|member| member.folds(tiles));
        let keeps = |&item: &ItemId| {
            let len = self.graph.items[item].len();
            self.members
                .iter()
                .all(|member| member.keeps_to_tiles(BufferSource::Dense(item), len, tiles))
        };
        // A reduction across the tiles has whole ones in each row. It runs last, so no member may read
        // even what its prologue stores.
        let suits = |fold: &&Member| {
            tiles.is_multiple_of(fold.finest_tiling(false))
                && !fold.step.outputs.iter().any(|item| self.passed.contains(item))
        };
        folds.next().is_none_or(suits) && folds.next().is_none() && self.passed.iter().all(keeps)
    }

    /// Compares the bytes that the members move apart with those that they move together.
    fn saves_enough(&self) -> bool {
        let (mut apart, mut together, mut seen) = (0.0, 0.0, FxHashSet::default());
        for &source in self.members.iter().flat_map(|member| &member.step.buffers) {
            let whole = bytes(self.graph, source.item());
            let moved = match source {
                BufferSource::Dense(_) => whole,
                BufferSource::ViewStart { view, .. } => whole.min(bytes(self.graph, view)),
                BufferSource::Target(_) => {
                    self.graph.write.as_ref().map_or(0, |write| bytes(self.graph, write.value))
                }
                BufferSource::Report(..) | BufferSource::Empty(_) => 0,
            };
            let item = source.item();
            apart += moved as f64;
            if seen.insert(source) && (!self.passed.contains(&item) || self.kept.contains(&item)) {
                together += moved as f64;
            }
        }
        together <= (1.0 - MIN_SAVING) * apart
    }
}

fn bytes(graph: &Structure, item: ItemId) -> usize {
    graph.items[item].len().saturating_mul(graph.items[item].dtype.size())
}
