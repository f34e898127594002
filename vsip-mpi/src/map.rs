//! Which rank holds which part of an array.

use std::fmt;
use std::rc::Rc;

use vsip::Result;

use crate::World;
use crate::index_set::IndexSet;

/// How one axis of an array lies along one axis of a grid of ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spread {
    /// The axis is not split, and the grid is one rank wide there.
    Whole,
    /// Each rank along the grid's axis has a copy of the whole axis.
    Replicated,
    /// One run for each of `p` ranks, of `ceil(n / p)` indices. The last ranks may get fewer, or none.
    Block,
    /// Runs of this many indices, dealt to the ranks in turn.
    Cyclic(usize),
}

/// How one axis is cut up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub parts: usize,
    /// The indices that are dealt at a time, unless that is a block.
    run: Option<usize>,
}

impl Cut {
    pub const WHOLE: Self = Self { parts: 1, run: None };

    pub fn new(parts: usize, run: Option<usize>) -> Self {
        Self { parts, run: run.filter(|_| parts > 1) }
    }

    pub fn run(self, len: usize) -> usize {
        self.run.unwrap_or(len.div_ceil(self.parts)).clamp(1, len.max(1))
    }

    pub fn share(self, len: usize, part: usize) -> IndexSet {
        let run = self.run(len);
        IndexSet::new(run.saturating_mul(part), run, run.saturating_mul(self.parts), len)
    }

    /// How many parts have an index. They are the first ones.
    pub fn filled(self, len: usize) -> usize {
        len.div_ceil(self.run(len)).min(self.parts)
    }
}

/// Spreads each axis of an array over a grid of ranks. It fits any shape with as many axes.
///
/// Grid positions are given to ranks in row-major order. A rank outside the grid holds nothing, and still takes
/// part in every operation. Making a map sends no message: maps are compared between ranks when they are used.
#[derive(Clone, PartialEq)]
pub struct Map {
    world: World,
    cuts: Rc<[Cut]>,
    /// The part of each axis that each rank holds. Ranks with the same parts hold copies.
    coordinates: Rc<[Option<Vec<usize>>]>,
}

impl Map {
    /// A map over all ranks, on a grid that is as square as their number allows. If every axis is
    /// [`Whole`](Spread::Whole), rank 0 holds it all.
    pub fn new(world: &World, spreads: impl AsRef<[Spread]>) -> Result<Self> {
        let spreads = spreads.as_ref();
        let mut grid = vec![1; spreads.len()];
        for factor in prime_factors(world.size()).into_iter().rev() {
            let open = (0..grid.len()).filter(|&axis| spreads[axis] != Spread::Whole);
            if let Some(narrowest) = open.min_by_key(|&axis| grid[axis]) {
                grid[narrowest] *= factor;
            }
        }
        Self::on_grid(world, spreads, grid)
    }

    /// A map over a grid of the first ranks, with this many along each axis.
    pub fn on_grid(
        world: &World,
        spreads: impl AsRef<[Spread]>,
        grid: impl AsRef<[usize]>,
    ) -> Result<Self> {
        let (grid, size) = (grid.as_ref(), world.size());
        if positions(grid) > size {
            fail!(InvalidArgument, "a grid of {grid:?} needs more than the job's {size} ranks");
        }
        Self::on_ranks(world, spreads, grid, Vec::from_iter(0..positions(grid)))
    }

    /// A map over a grid of the given ranks.
    pub fn on_ranks(
        world: &World,
        spreads: impl AsRef<[Spread]>,
        grid: impl AsRef<[usize]>,
        ranks: impl AsRef<[usize]>,
    ) -> Result<Self> {
        let (spreads, grid, ranks) = (spreads.as_ref(), grid.as_ref(), ranks.as_ref());
        if spreads.is_empty() {
            fail!(InvalidArgument, "a map needs at least one axis");
        }
        if grid.len() != spreads.len() || grid.contains(&0) {
            fail!(
                InvalidArgument,
                "a grid of {grid:?} needs a rank or more for each of {spreads:?}"
            );
        }
        if positions(grid) != ranks.len() {
            fail!(InvalidArgument, "ranks {ranks:?} do not fill a grid of {grid:?}");
        }
        let cut = |(&spread, &width): (&Spread, &usize)| match spread {
            Spread::Whole if width > 1 => {
                fail!(InvalidArgument, "a whole axis lies on 1 rank, not {width}: replicate it")
            }
            Spread::Cyclic(0) => fail!(InvalidArgument, "cyclic runs need at least one index"),
            Spread::Whole | Spread::Replicated => Ok(Cut::WHOLE),
            Spread::Block => Ok(Cut::new(width, None)),
            Spread::Cyclic(run) => Ok(Cut::new(width, Some(run))),
        };
        let cuts: Rc<[Cut]> = spreads.iter().zip(grid).map(cut).collect::<Result<_>>()?;
        let mut coordinates = vec![None; world.size()];
        for (position, &rank) in ranks.iter().enumerate() {
            world.check_rank(rank)?;
            let part = |axis: usize| position / positions(&grid[axis + 1..]) % cuts[axis].parts;
            if coordinates[rank].replace((0..grid.len()).map(part).collect()).is_some() {
                fail!(InvalidArgument, "rank {rank} is in {ranks:?} twice");
            }
        }
        Ok(Self { world: world.clone(), cuts, coordinates: coordinates.into() })
    }

    /// Every rank holds a copy of the whole array, which has `ndim` axes.
    pub fn replicated(world: &World, ndim: usize) -> Result<Self> {
        Self::new(world, vec![Spread::Replicated; ndim])
    }

    /// One rank holds the whole array, which has `ndim` axes.
    pub fn on_rank(world: &World, ndim: usize, rank: usize) -> Result<Self> {
        Self::on_ranks(world, vec![Spread::Whole; ndim], vec![1; ndim], [rank])
    }

    /// The ranks that it is over.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.cuts.len()
    }

    /// Into how many parts each axis is cut. Work along an axis of one part needs no messages.
    pub fn parts(&self) -> Vec<usize> {
        self.cuts.iter().map(|cut| cut.parts).collect()
    }

    pub(crate) fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    pub(crate) fn coordinates(&self, rank: usize) -> Option<&[usize]> {
        self.coordinates[rank].as_deref()
    }

    /// A map made by editing the cuts, and each rank's coordinates to match. A rank for which `update` gives false leaves.
    pub(crate) fn edited(
        &self,
        cuts: impl FnOnce(&mut Vec<Cut>),
        update: impl Fn(&mut Vec<usize>) -> bool,
    ) -> Self {
        let mut edited = self.cuts.to_vec();
        cuts(&mut edited);
        let moved = |mut parts: Vec<usize>| update(&mut parts).then_some(parts);
        let coordinates =
            self.coordinates.iter().map(|parts| parts.clone().and_then(moved)).collect();
        Self { world: self.world.clone(), cuts: edited.into(), coordinates }
    }

    /// The same parts of `axis`, dealt `run` indices at a time or else in blocks.
    pub(crate) fn dealt(&self, axis: usize, run: Option<usize>) -> Self {
        self.edited(|cuts| cuts[axis] = Cut::new(cuts[axis].parts, run), |_| true)
    }

    /// The ranks that shared `axis` each hold all of it.
    pub(crate) fn joined(&self, axis: usize) -> Self {
        let update = |parts: &mut Vec<usize>| {
            parts[axis] = 0;
            true
        };
        self.edited(|cuts| cuts[axis] = Cut::WHOLE, update)
    }

    /// The ranks that shared axis `from` share blocks of axis `to` instead.
    pub(crate) fn turned(&self, from: usize, to: usize) -> Self {
        let width = self.cuts[from].parts;
        let update = |parts: &mut Vec<usize>| {
            parts[to] = parts[to] * width + parts[from];
            true
        };
        self.edited(|cuts| cuts[to] = Cut::new(cuts[to].parts * width, None), update).joined(from)
    }

    pub(crate) fn with_axis(&self, axis: usize) -> Self {
        let update = |parts: &mut Vec<usize>| {
            parts.insert(axis, 0);
            true
        };
        self.edited(|cuts| cuts.insert(axis, Cut::WHOLE), update)
    }

    /// The other axes, on the ranks that hold `part` of this one.
    pub(crate) fn without_axis(&self, axis: usize, part: usize) -> Self {
        self.edited(|cuts| drop(cuts.drain(axis..=axis)), |parts| parts.remove(axis) == part)
    }
}

fn positions(grid: &[usize]) -> usize {
    grid.iter().fold(1, |count, &width| count.saturating_mul(width))
}

fn prime_factors(mut number: usize) -> Vec<usize> {
    let mut factors = Vec::new();
    while let Some(factor) = (2..=number).find(|&factor| number.is_multiple_of(factor)) {
        factors.push(factor);
        number /= factor;
    }
    factors
}

/// As in `(2 blocks, whole) held as [0:[0, 0], 1:[1, 0]]`: each rank, and its part of each axis.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cut = |cut: &Cut| match (cut.parts, cut.run) {
            (1, _) => "whole".to_owned(),
            (parts, None) => format!("{parts} blocks"),
            (parts, Some(run)) => format!("{parts} parts in runs of {run}"),
        };
        let held = |rank| Some(format!("{rank}:{:?}", self.coordinates(rank)?));
        let cuts: Vec<_> = self.cuts.iter().map(cut).collect();
        let holders: Vec<_> = (0..self.coordinates.len()).filter_map(held).collect();
        write!(f, "({}) held as [{}]", cuts.join(", "), holders.join(", "))
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
