//! Decides what is stored and which kernel computes what. All the rest is fused into its readers.
//!
//! Items are placed users first, so each is decided knowing every way in which it is read.

use rustc_hash::FxHashMap;

use super::route::{Move, copies, fills_sectors, keeps_runs};
use super::survey::{Facts, reads_in_step, survey};
use super::{Graph, Item, ItemId};
use crate::graph::Kind;
use crate::kernel::Split;
use crate::layout::Layout;

/// Additions per element that hide behind a kernel's memory traffic.
const HIDDEN_COST: f64 = 8.0;
/// Writing an element and reading it back, in additions.
const STORE_COST: f64 = 16.0;
/// One more launch, in additions.
const LAUNCH_COST: f64 = 20_000.0;
/// The most nodes that may be repeated in the code for one item. It keeps nested stencils linear.
const MOST_REPEATED_NODES: u32 = 96;
/// A CPU stores this many elements one by one in about the time that a second kernel would take.
const FEW_ELEMENTS: usize = 8192;
/// The most outputs, and the most reducers, of one kernel.
const MOST_OUTPUTS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    /// The input of the earlier transform in a chain of two.
    EarlierInput,
    /// The input of the anchors.
    Input,
    Output,
}

/// A stage of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub(super) group: usize,
    pub(super) side: Side,
}

/// What one kernel does.
#[derive(Default)]
pub(super) struct Group {
    /// An item with the shape of what the output stage stores.
    pub(super) pattern: ItemId,
    /// Reductions of one shape, one anchor of another kind, or nothing.
    pub(super) anchors: Vec<ItemId>,
    /// The views between that one anchor and the pattern, starting at the anchor. If there are any, the
    /// output stage runs over the anchor's shape.
    pub(super) route: Vec<Move>,
    /// A transform that the input stage reads, over the same rows as the anchor.
    pub(super) earlier: Option<ItemId>,
    /// The items that it stores.
    pub(super) outputs: Vec<ItemId>,
    /// Whether it makes the graph's write.
    pub(super) writes: bool,
    /// The anchor that its outputs hope to be fused with.
    claim: Option<ItemId>,
    /// The groups that must run first.
    needs: Vec<usize>,
}

pub(super) struct Placement {
    pub(super) groups: Vec<Group>,
    /// Where each stored item is computed.
    pub(super) homes: Vec<Option<Site>>,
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
    /// As a dense buffer, by the anchor itself.
    Whole,
    Indexed(usize),
}

/// What an item does to an index on the way to an operand. Equal turns lead to equal indices.
#[derive(PartialEq, Eq, Hash)]
enum Turn<'a> {
    View(&'a Layout),
    /// To the places of a gather, which gives `[outer, len, inner]`.
    Places(Split),
    Other {
        item: ItemId,
        position: usize,
    },
}

struct Placer<'a> {
    graph: &'a Graph,
    facts: Vec<Facts>,
    uses: Vec<Vec<Use>>,
    /// Whether a check reads each item, with no anchor in between.
    is_checked: Vec<bool>,
    paths: FxHashMap<(Path, Turn<'a>), usize>,
    /// For each indexed path, the path that it extends, and the last turn if that can be followed back.
    turns: Vec<(Path, Option<Move>)>,
    groups: Vec<Group>,
    homes: Vec<Option<Site>>,
}

pub(super) fn place(graph: &Graph) -> Placement {
    let count = graph.items.len();
    let mut placer = Placer {
        graph,
        facts: survey(graph),
        uses: vec![Vec::new(); count],
        is_checked: vec![false; count],
        paths: FxHashMap::default(),
        turns: Vec::new(),
        groups: Vec::new(),
        homes: vec![None; count],
    };
    if let Some(write) = &graph.write {
        placer.groups.push(Group { pattern: write.value, writes: true, ..Group::default() });
        for (item, side) in [(Some(write.value), Side::Output), (write.places, Side::Input)] {
            if let Some(item) = item {
                placer.add_use(item, Use { site: Site { group: 0, side }, path: Path::InStep });
            }
        }
    }
    let mut is_root = vec![false; count];
    graph.roots.iter().for_each(|&root| is_root[root] = true);
    for item in (0..count).rev().filter(|&item| graph.items[item].kind != Kind::Data) {
        placer.place(item, is_root[item]);
    }
    Placement { groups: placer.groups, homes: placer.homes }
}

impl Placement {
    /// The groups, each after those that it needs.
    pub(super) fn order(&self) -> Vec<usize> {
        let (mut order, mut done) = (Vec::new(), vec![false; self.groups.len()]);
        let roots = (0..self.groups.len())
            .filter(|group| self.groups.iter().all(|other| !other.needs.contains(group)));
        let mut stack: Vec<usize> = roots.collect();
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
            group.claim = group.claim.or(self.facts[id].anchor);
            for reader in uses.iter().map(|used| used.site.group).filter(|&g| g != home.group) {
                self.groups[reader].needs.push(home.group);
            }
            uses = vec![Use { site: home, path: Path::InStep }];
        }
        let item = &self.graph.items[id];
        if matches!(item.kind, Kind::Check(_)) || (self.is_checked[id] && !item.kind.is_anchor()) {
            item.operands.iter().for_each(|&operand| self.is_checked[operand] = true);
        }
        for used in uses {
            self.pass_down(id, used);
        }
    }

    /// Whether a check would see estimates of `id` that are then overwritten, if it shared their kernel.
    fn is_checked_estimate(&self, id: ItemId) -> bool {
        let is_speculative = |anchor: ItemId| self.graph.items[anchor].kind.is_speculative();
        self.is_checked[id] && self.facts[id].anchor.is_some_and(is_speculative)
    }

    fn should_store(&self, id: ItemId, uses: &[Use]) -> bool {
        let (item, facts) = (&self.graph.items[id], self.facts[id]);
        if uses.iter().any(|used| used.path == Path::Whole) {
            return true;
        }
        if !item.kind.is_computed() || uses.is_empty() {
            return false;
        }
        if let Some(anchor) = facts.anchor.filter(|&anchor| facts.spill || anchor == id) {
            let fusible = match *uses {
                _ if self.is_checked_estimate(id) => false,
                [Use { site, path: Path::InStep }] => self.can_anchor(site, anchor),
                // A check must not see elements that are then dropped.
                [Use { site, path }] => !self.is_checked[id] && self.can_route(site, path, anchor),
                _ => false,
            };
            if !fusible {
                return true;
            }
        }
        let repeated = (uses.len() as u32 - 1).saturating_mul(facts.size);
        let reads: f64 = uses.iter().map(|used| self.reads(*used) as f64).sum();
        let (len, cost) = (item.len() as f64, f64::from(facts.cost));
        let wasted = (reads - len).max(0.0) * (cost - HIDDEN_COST);
        repeated > MOST_REPEATED_NODES || wasted > LAUNCH_COST + STORE_COST * len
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
        match (site.side, group.anchors.first()) {
            (Side::Output, _) => Some(group.pattern),
            (Side::EarlierInput, _) => Some(self.graph.items[group.earlier?].operands[0]),
            (Side::Input, Some(&anchor)) => Some(self.graph.items[anchor].operands[0]),
            (Side::Input, None) => self.graph.write.as_ref().filter(|_| group.writes)?.places,
        }
    }

    /// A stage that can store `id` on the side, or else a new kernel.
    fn find_home(&mut self, id: ItemId, is_root: bool, uses: &[Use]) -> Site {
        let anchor = self.facts[id].anchor;
        let all_sites = (0..self.groups.len())
            .flat_map(|group| [Side::Output, Side::Input].map(|side| Site { group, side }));
        let gains = |site: &Site| {
            let claim = self.groups[site.group].claim;
            let same_shape = self.pattern(*site).is_some_and(|pattern| {
                self.graph.items[pattern].shape == self.graph.items[id].shape
            });
            same_shape && (is_root || (anchor.is_some() && claim.is_some()))
        };
        let readers = uses.iter().filter(|used| used.path == Path::InStep).map(|used| used.site);
        let shared =
            readers.chain(all_sites.filter(gains)).find(|&site| self.can_store(site, id, uses));
        shared.unwrap_or_else(|| {
            self.groups.push(Group { pattern: id, ..Group::default() });
            Site { group: self.groups.len() - 1, side: Side::Output }
        })
    }

    fn can_store(&self, site: Site, id: ItemId, uses: &[Use]) -> bool {
        let group = &self.groups[site.group];
        let is_reduction =
            |&anchor: &ItemId| matches!(self.graph.items[anchor].kind, Kind::Reduce { .. });
        let visits_each_index_once = match site.side {
            Side::Output => !self.scatters(site.group) && group.route.is_empty(),
            Side::Input => group.anchors.first().is_some_and(is_reduction),
            Side::EarlierInput => false,
        };
        let suits_anchor = self.facts[id].anchor.is_none_or(|anchor| {
            self.can_anchor(site, anchor) && group.claim.is_none_or(|c| self.can_share(c, anchor))
        });
        let (inside, outside): (Vec<Use>, Vec<Use>) =
            uses.iter().partition(|used| used.site.group == site.group);
        visits_each_index_once
            && suits_anchor
            && group.outputs.len() < MOST_OUTPUTS
            && inside.iter().all(|&used| used == Use { site, path: Path::InStep })
            && (inside.is_empty() || !self.is_checked_estimate(id))
            && !self.needs_any(site.group, &outside)
    }

    fn scatters(&self, group: usize) -> bool {
        self.groups[group].writes && self.graph.write.as_ref().is_some_and(|w| w.places.is_some())
    }

    /// Whether the kernel of `site` can compute `anchor` just before that stage.
    fn can_anchor(&self, site: Site, anchor: ItemId) -> bool {
        let Group { anchors, earlier, .. } = &self.groups[site.group];
        let rows = |item: ItemId| match self.graph.items[item] {
            Item { kind: Kind::Fft { split, .. }, dtype, .. } => Some((split, dtype.real())),
            _ => None,
        };
        match site.side {
            Side::Output => {
                !self.scatters(site.group)
                    && anchors.len() < MOST_OUTPUTS
                    && anchors.first().is_none_or(|&first| self.can_share(first, anchor))
            }
            Side::Input => {
                let later = anchors.first().and_then(|&later| rows(later));
                earlier.is_none() && later.is_some() && later == rows(anchor)
            }
            Side::EarlierInput => false,
        }
    }

    /// Whether the stage can run over the elements of `anchor`, and store each where `path` leads.
    fn can_route(&self, site: Site, path: Path, anchor: ItemId) -> bool {
        let group = &self.groups[site.group];
        let is_free = site.side == Side::Output
            && group.anchors.is_empty()
            && group.claim.is_none()
            && !self.scatters(site.group);
        let size = (group.outputs.iter().chain(group.writes.then_some(&group.pattern)))
            .fold(0_u32, |size, &output| size.saturating_add(self.facts[output].size));
        let element_size = |item: ItemId| self.graph.items[item].dtype.size();
        let len = self.graph.items[anchor].len();
        let repays = |route: Vec<Move>| {
            copies(&route).is_some_and(|n| size.saturating_mul(n as u32 - 1) <= MOST_REPEATED_NODES)
                && fills_sectors(&route, element_size(anchor), element_size(group.pattern))
                && (!self.graph.is_for_cpu
                    || len <= FEW_ELEMENTS
                    || keeps_runs(&route, len == self.graph.items[group.pattern].len()))
        };
        is_free
            && !matches!(self.graph.items[anchor].kind, Kind::Reduce { .. })
            && self.route(path).is_some_and(repays)
    }

    /// The turns of `path` from its end back to the stage, if they can all be followed that way.
    fn route(&self, mut path: Path) -> Option<Vec<Move>> {
        let mut route = Vec::new();
        while let Path::Indexed(turn) = path {
            path = self.turns[turn].0;
            route.push(self.turns[turn].1.clone()?);
        }
        (path == Path::InStep).then_some(route)
    }

    fn can_share(&self, left: ItemId, right: ItemId) -> bool {
        match (&self.graph.items[left].kind, &self.graph.items[right].kind) {
            (Kind::Reduce { split: left, .. }, Kind::Reduce { split: right, .. }) => left == right,
            _ => left == right,
        }
    }

    /// Whether `group` must wait for one of `uses`, which therefore cannot wait for it.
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
        if item.kind.is_anchor() {
            let route = self.route(used.path).expect("an anchor that has none is stored");
            let group = &mut self.groups[used.site.group];
            let side = if used.site.side == Side::Output {
                group.route = route;
                group.anchors.push(id);
                Side::Input
            } else {
                group.earlier = Some(id);
                Side::EarlierInput
            };
            let site = Site { side, ..used.site };
            for (position, &operand) in item.operands.iter().enumerate() {
                let path = match (position, &item.kind) {
                    (0, _) => Path::InStep,
                    (2, Kind::Resample { .. }) => Path::Uniform,
                    (1, Kind::Search { .. } | Kind::Bicubic { .. })
                        if self.graph.window(operand).is_some() =>
                    {
                        continue;
                    }
                    _ => Path::Whole,
                };
                self.add_use(operand, Use { site, path });
            }
            return;
        }
        for (position, &operand) in item.operands.iter().enumerate() {
            let path = if reads_in_step(self.graph, id, operand) {
                used.path
            } else if self.graph.items[operand].len() == 1 {
                Path::Uniform
            } else {
                let turn = match &item.kind {
                    Kind::View(layout) => Turn::View(layout),
                    &Kind::Gather { split } if position == 1 => {
                        Turn::Places(Split { len: self.graph.items[operand].len(), ..split })
                    }
                    _ => Turn::Other { item: id, position },
                };
                Path::Indexed(*self.paths.entry((used.path, turn)).or_insert_with(|| {
                    self.turns.push((used.path, Move::of(item)));
                    self.turns.len() - 1
                }))
            };
            self.add_use(operand, Use { path, ..used });
        }
    }

    fn add_use(&mut self, item: ItemId, used: Use) {
        let is_leaf = matches!(self.graph.items[item].kind, Kind::Data);
        if !is_leaf && !self.uses[item].contains(&used) {
            self.uses[item].push(used);
        }
    }
}
