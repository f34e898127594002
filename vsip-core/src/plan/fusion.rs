//! Fusion: decides which items are stored, and which kernel computes each. Every other item is
//! inlined into its readers.
//!
//! Items are visited in reverse topological order, so all the uses of an item are known when it is
//! decided.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::analysis::{Facts, analyse, reads_in_step};
use super::builder::NARROW_INDEX_LIMIT;
use super::inverse_map::{InverseMap, Route, copies, fills_sectors, keeps_runs};
use super::{BufferSource, whole};
use crate::DType;
use crate::backend::Properties;
use crate::graph::{Item, ItemId, Kind, Structure};
use crate::layout::{Layout, Split};
use crate::primitive::{Declaration, Read, Tile};

/// The additions per element that are free, because they overlap a kernel's memory traffic.
const HIDDEN_COST: f64 = 8.0;
/// Writing an element and reading it back, in additions.
const STORE_COST: f64 = 16.0;
/// One more launch, in additions.
const LAUNCH_COST: f64 = 20_000.0;
/// The most nodes that may be duplicated in the code for one item. It keeps the code for nested
/// stencils from growing exponentially.
const MAX_REPEATED_NODES: u32 = 96;
/// The most nodes in all the copies of a short fold's operand.
const MAX_UNROLLED_NODES: u32 = 512;
/// The most outputs, and the most reducers, of one kernel.
const MAX_OUTPUTS: usize = 16;

/// The most steps of one kernel.
const MAX_STEPS: usize = 2;

/// One prologue or the epilogue of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub(super) group: usize,
    /// Counted from the end: 0 is the epilogue, and 1 the prologue of the last step.
    pub(super) stage: usize,
}

/// The items that are fused into one step of the plan.
#[derive(Default)]
pub(super) struct Group {
    /// An item with the shape of what the epilogue stores.
    pub(super) pattern: ItemId,
    /// Whether the pattern is a call or a transfer, into which nothing fuses.
    pub(super) is_opaque: bool,
    /// The primitives of each step of the kernel, last step first, so that stage `k` reads the
    /// results of step `k`.
    pub(super) steps: Vec<Vec<ItemId>>,
    /// The ways from the last primitive to the pattern, if views or joins lie between them.
    pub(super) routes: Vec<Route>,
    /// The items that its stages store.
    pub(super) outputs: Vec<ItemId>,
    /// Whether it makes the graph's write.
    pub(super) writes: bool,
    /// The primitive that its outputs could be fused with, and which is reserved for it.
    claim: Option<ItemId>,
    /// The groups that must run first.
    needs: Vec<usize>,
}

impl Group {
    /// Whether the epilogue runs over the shape of the last primitive, and not that of the pattern.
    pub(super) fn is_inverted(&self) -> bool {
        !self.routes.is_empty()
    }
}

pub(super) struct Fusion {
    pub(super) groups: Vec<Group>,
    /// Where each stored item is computed.
    pub(super) homes: Vec<Option<Site>>,
    /// That of all the stages. It starts as `I32` if the only long items are never stored or passed
    /// to a primitive, since their indices may well cancel out, as those of broadcasts do.
    pub(super) index_type: DType,
}

/// One way in which an item is read: by a stage, through a chain of index operations.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Use {
    site: Site,
    path: Path,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Path {
    /// At the stage's own flat index.
    InStep,
    /// At the only index there is.
    Uniform,
    /// As a dense buffer, which must be stored first.
    Whole,
    Indexed(usize),
}

impl Path {
    fn number(self) -> Option<usize> {
        if let Self::Indexed(number) = self { Some(number) } else { None }
    }
}

/// How an item transforms the index at which it reads an operand. Equal operations give equal
/// indices.
#[derive(PartialEq, Eq, Hash)]
enum IndexOp<'a> {
    View(&'a Layout),
    /// Reads the index operand of a gather whose result is `[outer, len, inner]`.
    Gather(Split),
    Other {
        item: ItemId,
        position: usize,
    },
}

/// The last operation of an indexed path.
struct PathEnd {
    /// The path that it extends.
    before: Path,
    inverse: Option<InverseMap>,
    /// The join of which it reads a part.
    join: Option<ItemId>,
}

struct Placer<'a> {
    graph: &'a Structure,
    device: &'a Properties,
    /// Items of more elements are recomputed rather than stored, where that is a choice.
    most_stored: usize,
    /// Of each item that is a primitive.
    declarations: FxHashMap<ItemId, Declaration>,
    facts: Vec<Facts>,
    uses: Vec<Vec<Use>>,
    /// Whether a check reads each item, with no primitive in between.
    is_checked: Vec<bool>,
    /// The most copies of each item that a short fold makes, directly or through casts and views.
    unrollings: Vec<u32>,
    paths: FxHashMap<(Path, IndexOp<'a>), usize>,
    path_ends: Vec<PathEnd>,
    groups: Vec<Group>,
    homes: Vec<Option<Site>>,
}

pub(super) fn fuse(graph: &Structure, device: &Properties, most_stored: usize) -> Fusion {
    let declaration = |(id, item): (ItemId, &Item)| match &item.kind {
        Kind::Primitive(primitive) => Some((id, primitive.declare())),
        _ => None,
    };
    let count = graph.items.len();
    let mut placer = Placer {
        graph,
        device,
        most_stored,
        declarations: graph.items.iter().enumerate().filter_map(declaration).collect(),
        facts: analyse(graph),
        uses: vec![Vec::new(); count],
        is_checked: vec![false; count],
        unrollings: vec![1; count],
        paths: FxHashMap::default(),
        path_ends: Vec::new(),
        groups: Vec::new(),
        homes: vec![None; count],
    };
    if let Some(write) = &graph.write {
        placer.groups.push(Group { pattern: write.value, writes: true, ..Group::default() });
        for (stage, item) in [Some(write.value), write.indices].into_iter().enumerate() {
            if let Some(item) = item {
                placer.add_use(item, Use { site: Site { group: 0, stage }, path: Path::InStep });
            }
        }
    }
    let mut is_root = vec![false; count];
    graph.roots.iter().for_each(|&root| is_root[root] = true);
    for (id, item) in graph.items.iter().enumerate().rev() {
        match item.kind {
            Kind::Data => {}
            // Its producer stores it, and so runs before its readers.
            Kind::Output => {
                is_root[item.operands[0]] |= is_root[id];
                for used in std::mem::take(&mut placer.uses[id]) {
                    placer.add_use(item.operands[0], Use { path: Path::Whole, ..used });
                }
            }
            _ => placer.place(id, is_root[id]),
        }
    }
    let is_long = |id: ItemId| graph.items[id].len() > NARROW_INDEX_LIMIT;
    let is_addressed = |(id, item): (ItemId, &Item)| match item.kind {
        Kind::Primitive(_) | Kind::Call(_) => {
            is_long(id) || item.operands.iter().any(|&operand| is_long(operand))
        }
        Kind::Data | Kind::Output => is_long(id),
        _ => is_long(id) && (placer.homes[id].is_some() || graph.write.is_some()),
    };
    let index_type =
        if graph.items.iter().enumerate().any(is_addressed) { DType::I64 } else { DType::I32 };
    Fusion { groups: placer.groups, homes: placer.homes, index_type }
}

impl Fusion {
    /// The groups, each after those that it needs.
    pub(super) fn order(&self) -> Vec<usize> {
        let (mut order, mut done) = (Vec::new(), vec![false; self.groups.len()]);
        let mut is_needed = done.clone();
        self.groups
            .iter()
            .flat_map(|group| &group.needs)
            .for_each(|&group| is_needed[group] = true);
        let mut stack: Vec<usize> = (0..done.len()).filter(|&group| !is_needed[group]).collect();
        while let Some(&group) = stack.last() {
            match self.groups[group].needs.iter().rev().find(|&&needed| !done[needed]) {
                Some(&needed) => stack.push(needed),
                None => {
                    done[group] = true;
                    order.extend(stack.pop());
                }
            }
        }
        order
    }
}

impl Placer<'_> {
    fn place(&mut self, id: ItemId, is_root: bool) {
        let mut uses = std::mem::take(&mut self.uses[id]);
        if is_root || self.should_store(id, &uses) {
            let home = self.find_home(id, is_root, &uses);
            self.homes[id] = Some(home);
            let group = &mut self.groups[home.group];
            group.outputs.push(id);
            group.claim = group.claim.or(self.facts[id].primitive);
            for reader in uses.iter().map(|used| used.site.group).filter(|&g| g != home.group) {
                self.groups[reader].needs.push(home.group);
            }
            uses = vec![Use { site: home, path: Path::InStep }];
        }
        let item = &self.graph.items[id];
        if matches!(item.kind, Kind::Check(_))
            || (self.is_checked[id] && !item.kind.is_indivisible())
        {
            item.operands.iter().for_each(|&operand| self.is_checked[operand] = true);
        }
        let is_relay = matches!(item.kind, Kind::Cast | Kind::View(_));
        let copies = if is_relay { self.unrollings[id] } else { item.kind.unrolling() };
        for &operand in &item.operands {
            self.unrollings[operand] = self.unrollings[operand].max(copies);
        }
        for used in uses {
            self.pass_down(id, used);
        }
    }

    /// Whether fusing `id` with a check would make the check see estimates that are later
    /// overwritten.
    fn is_checked_estimate(&self, id: ItemId) -> bool {
        let gives_estimates = |primitive: ItemId| self.declarations[&primitive].gives_estimates;
        self.is_checked[id] && self.facts[id].primitive.is_some_and(gives_estimates)
    }

    fn should_store(&self, id: ItemId, uses: &[Use]) -> bool {
        let (item, facts) = (&self.graph.items[id], self.facts[id]);
        if uses.iter().any(|used| used.path == Path::Whole) {
            return true;
        }
        if !item.kind.is_computed() || uses.is_empty() {
            return false;
        }
        if is_opaque(item) {
            return true;
        }
        if let Some(primitive) =
            facts.primitive.filter(|&primitive| facts.is_narrowest || primitive == id)
        {
            let fusible = match *uses {
                _ if self.is_checked_estimate(id) => false,
                [Use { site, path: Path::InStep }] => self.can_join(site, primitive),
                // A check must not see elements that are then dropped.
                _ => !self.is_checked[id] && self.can_invert(uses, primitive),
            };
            if !fusible {
                return true;
            }
        }
        if item.len() > self.most_stored && uses.len() as u32 * facts.size <= MAX_UNROLLED_NODES {
            return false;
        }
        // A fold's cast widens, so it is the cast's operand that is stored.
        let copies = if item.kind == Kind::Cast { 1 } else { self.unrollings[id] };
        if copies > 1 && copies.saturating_mul(facts.size) > MAX_UNROLLED_NODES {
            return true;
        }
        let repeated = (uses.len() as u32 - 1).saturating_mul(facts.size);
        let reads: f64 = uses.iter().map(|used| self.reads(*used) as f64).sum();
        let (len, cost) = (item.len() as f64, f64::from(facts.cost));
        let wasted = (reads - len).max(0.0) * (cost - HIDDEN_COST);
        repeated > MAX_REPEATED_NODES || wasted > LAUNCH_COST + STORE_COST * len
    }

    /// How many times a use computes an element.
    fn reads(&self, used: Use) -> usize {
        match (used.path, self.pattern(used.site)) {
            (Path::Uniform, _) | (_, None) => 1,
            (_, Some(pattern)) => self.graph.items[pattern].len(),
        }
    }

    /// An item with the shape of the stage.
    fn pattern(&self, site: Site) -> Option<ItemId> {
        let group = &self.groups[site.group];
        let Some(step) = site.stage.checked_sub(1) else { return Some(group.pattern) };
        match group.steps.get(step) {
            Some(primitives) => Some(self.graph.items[primitives[0]].operands[0]),
            None => self.graph.write.as_ref().filter(|_| group.writes)?.indices,
        }
    }

    /// The tile of the step that `site` is the prologue of.
    fn tile_after(&self, site: Site) -> Option<Tile> {
        let primitives = self.groups[site.group].steps.get(site.stage.checked_sub(1)?)?;
        Some(self.declarations[&primitives[0]].tile)
    }

    /// Finds an existing stage that can store `id` as an extra output, or else starts a new kernel.
    fn find_home(&mut self, id: ItemId, is_root: bool, uses: &[Use]) -> Site {
        let primitive = self.facts[id].primitive;
        let all_sites =
            (0..self.groups.len()).flat_map(|group| [0, 1].map(|stage| Site { group, stage }));
        let gains = |site: &Site| {
            let claim = self.groups[site.group].claim;
            let same_shape = self.pattern(*site).is_some_and(|pattern| {
                self.graph.items[pattern].shape == self.graph.items[id].shape
            });
            same_shape && (is_root || (primitive.is_some() && claim.is_some()))
        };
        let readers = uses.iter().filter(|used| used.path == Path::InStep).map(|used| used.site);
        let is_opaque = is_opaque(&self.graph.items[id]);
        let mut sites = readers.chain(all_sites.filter(gains)).take_while(|_| !is_opaque);
        let shared = sites.find(|&site| self.can_store(site, id, uses));
        shared.unwrap_or_else(|| {
            self.groups.push(Group { pattern: id, is_opaque, ..Group::default() });
            Site { group: self.groups.len() - 1, stage: 0 }
        })
    }

    fn can_store(&self, site: Site, id: ItemId, uses: &[Use]) -> bool {
        let group = &self.groups[site.group];
        let visits_each_index_once = match site.stage {
            0 => !group.is_opaque && !self.scatters(site.group) && !group.is_inverted(),
            _ => matches!(self.tile_after(site), Some(Tile::Fold(_))),
        };
        let suits_primitive = self.facts[id].primitive.is_none_or(|primitive| {
            self.can_join(site, primitive)
                && group.claim.is_none_or(|c| self.can_share(c, primitive))
        });
        let (inside, outside): (Vec<Use>, Vec<Use>) =
            uses.iter().partition(|used| used.site.group == site.group);
        visits_each_index_once
            && suits_primitive
            && group.outputs.len() < MAX_OUTPUTS
            && inside.iter().all(|&used| used == Use { site, path: Path::InStep })
            && (inside.is_empty() || !self.is_checked_estimate(id))
            && !self.needs_any(site.group, &outside)
    }

    fn scatters(&self, group: usize) -> bool {
        self.groups[group].writes && self.graph.write.as_ref().is_some_and(|w| w.indices.is_some())
    }

    /// Whether the kernel of `site` can compute `primitive` just before that stage.
    fn can_join(&self, site: Site, primitive: ItemId) -> bool {
        let (steps, tile) = (&self.groups[site.group].steps, self.declarations[&primitive].tile);
        match steps.get(site.stage) {
            Some(step) => {
                site.stage == 0 && step.len() < MAX_OUTPUTS && self.can_share(step[0], primitive)
            }
            None if site.stage == 0 => !self.scatters(site.group),
            None => {
                steps.len() < MAX_STEPS
                    && matches!(tile, Tile::Lines(..))
                    && self.tile_after(site) == Some(tile)
            }
        }
    }

    /// Whether one stage has all the `uses`, and can loop over the elements of `primitive` and store
    /// each through the inverses of their paths.
    fn can_invert(&self, uses: &[Use], primitive: ItemId) -> bool {
        let (site, group) = (uses[0].site, &self.groups[uses[0].site.group]);
        let is_free = site.stage == 0
            && uses.iter().all(|used| used.site == site)
            && group.steps.is_empty()
            && group.claim.is_none()
            && !self.scatters(site.group);
        let size = (group.outputs.iter().chain(group.writes.then_some(&group.pattern)))
            .fold(0_u32, |size, &output| size.saturating_add(self.facts[output].size));
        let element_size = |item: ItemId| self.graph.items[item].dtype.size();
        let len = self.graph.items[primitive].len();
        let suits = |route: &Route| {
            fills_sectors(route, element_size(primitive), element_size(group.pattern))
                && (len <= self.device.max_scattered_stores
                    || keeps_runs(route, len == self.graph.items[group.pattern].len()))
        };
        let repays = |routes: Vec<Route>| {
            copies(&routes).is_some_and(|n| size.saturating_mul(n as u32 - 1) <= MAX_REPEATED_NODES)
                && routes.iter().all(suits)
        };
        let ends = || uses.iter().map(|used| self.ends(used.path).collect()).collect();
        is_free
            && !matches!(self.declarations[&primitive].tile, Tile::Fold(_))
            && uses
                .iter()
                .map(|used| self.route(used.path))
                .collect::<Option<_>>()
                .is_some_and(repays)
            && self.partitions(ends())
    }

    /// The numbers of the operations of `path`, from its end back towards the stage.
    fn ends(&self, path: Path) -> impl Iterator<Item = usize> {
        successors(path.number(), |&end| self.path_ends[end].before.number())
    }

    /// Their inverses, if they all have one and lead back to the stage's own index.
    fn route(&self, path: Path) -> Option<Route> {
        let start = self.ends(path).last().map_or(path, |first| self.path_ends[first].before);
        (start == Path::InStep).then_some(())?;
        self.ends(path).map(|end| self.path_ends[end].inverse.clone()).collect()
    }

    /// Whether each index of the stage follows just one of the `paths`, which are given by their
    /// [`ends`](Self::ends). They may branch only at joins, and must then take every part.
    fn partitions(&self, paths: Vec<Vec<usize>>) -> bool {
        let (count, mut branches) = (paths.len(), FxHashMap::<usize, Vec<_>>::default());
        for mut path in paths {
            let Some(first) = path.pop() else { return count == 1 };
            branches.entry(first).or_default().push(path);
        }
        let joins: Vec<_> = branches.keys().map(|&first| self.path_ends[first].join).collect();
        let parts = joins[0].map_or(1, |join| self.graph.items[join].operands.len());
        joins == vec![joins[0]; parts] && branches.into_values().all(|rest| self.partitions(rest))
    }

    /// Whether two primitives can run side by side.
    fn can_share(&self, left: ItemId, right: ItemId) -> bool {
        let tiles = [left, right].map(|primitive| self.declarations[&primitive].tile);
        left == right || (matches!(tiles[0], Tile::Fold(_)) && tiles[0] == tiles[1])
    }

    /// Whether `group` depends on one of `uses`. If so, making that use depend on `group` would
    /// form a cycle.
    fn needs_any(&self, group: usize, uses: &[Use]) -> bool {
        let (mut seen, mut stack) = (vec![false; self.groups.len()], vec![group]);
        while let Some(group) = stack.pop() {
            if !std::mem::replace(&mut seen[group], true) {
                stack.extend(&self.groups[group].needs);
            }
        }
        uses.iter().any(|used| seen[used.site.group])
    }

    /// Records that computing `id` for `used` reads its operands.
    fn pass_down(&mut self, id: ItemId, used: Use) {
        let item = &self.graph.items[id];
        if is_opaque(item) {
            return item.operands.iter().for_each(|&operand| self.read_whole(operand, used.site));
        }
        if let Some(declaration) = self.declarations.get(&id) {
            let (operands, Site { group, stage }) = (declaration.operands.clone(), used.site);
            if stage == 0 && used.path != Path::InStep {
                let route = self.route(used.path).expect("a primitive that has none is stored");
                self.groups[group].routes.push(route);
            }
            let steps = &mut self.groups[group].steps;
            steps.resize(steps.len().max(stage + 1), Vec::new());
            if !steps[stage].contains(&id) {
                steps[stage].push(id);
            }
            let site = Site { group, stage: stage + 1 };
            for (declared, &operand) in operands.iter().zip(&item.operands) {
                match declared.read {
                    Read::Fused => self.add_use(operand, Use { site, path: Path::InStep }),
                    Read::Whole(_) => self.read_whole(operand, site),
                    Read::Uniform(_) => {}
                }
            }
            return;
        }
        for (position, &operand) in item.operands.iter().enumerate() {
            let path = if reads_in_step(self.graph, id, operand) {
                used.path
            } else if self.graph.items[operand].len() == 1 {
                Path::Uniform
            } else {
                let index_op = match &item.kind {
                    Kind::View(layout) => IndexOp::View(layout),
                    &Kind::Gather { split } if position == 1 => {
                        IndexOp::Gather(Split { len: self.graph.items[operand].len(), ..split })
                    }
                    _ => IndexOp::Other { item: id, position },
                };
                Path::Indexed(*self.paths.entry((used.path, index_op)).or_insert_with(|| {
                    self.path_ends.push(PathEnd {
                        before: used.path,
                        inverse: InverseMap::of(self.graph, item, position),
                        join: matches!(item.kind, Kind::Concatenate { .. }).then_some(id),
                    });
                    self.path_ends.len() - 1
                }))
            };
            self.add_use(operand, Use { path, ..used });
        }
    }

    fn read_whole(&mut self, item: ItemId, site: Site) {
        if let BufferSource::Dense(item) = whole(self.graph, item) {
            self.add_use(item, Use { site, path: Path::Whole });
        }
    }

    fn add_use(&mut self, item: ItemId, used: Use) {
        let is_leaf = matches!(self.graph.items[item].kind, Kind::Data);
        if !is_leaf && !self.uses[item].contains(&used) {
            self.uses[item].push(used);
        }
    }
}

/// Whether the item is computed from whole buffers by something other than a generated kernel.
fn is_opaque(item: &Item) -> bool {
    matches!(item.kind, Kind::Call(_) | Kind::Transfer)
}
