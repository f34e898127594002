//! Order statistics: `rank.cuh` and `rank_wavelet.cuh`. `rank_tile.cuh` explains the terms.

use std::array;

use smallvec::smallvec;
use vsip_core::kernel::Stage;
use vsip_core::primitive::{Rank, Statistic};

use super::sort::key_type;
use super::{Limits, Schedule, Scratch, Share, THREADS, WARP, affordable_lanes, index_type, radix};
use crate::kernel_key::TemplateArgument::{self, Count, Flag, Type};
use crate::kernel_key::{Skeleton, Tuning};
use crate::parameters::Parameters;

/// The most bytes of keys that one thread sorts.
const NETWORK_BYTES: usize = 512;
/// The keys in a tile for networks or bisection, and so the largest window for those.
const TILE_KEYS: usize = 4096;
/// The most keys of a window that a member of a team holds.
const MAX_SHARE: usize = 32;
/// The most runs whose bounds stay in registers.
const MAX_RUNS: usize = 40;
/// Of a block, and of the smallest multiprocessor.
const MAX_THREADS: usize = 1024;
/// Reading a part of a row wastes about this many elements of its sectors.
const ROW_COST: usize = 8;
/// Left for static shared memory, and for rounding the dynamic part up to a multiple of it.
const SHARED_GRAIN: usize = 2048;

/// One way to take the statistic.
struct Method {
    entry: &'static [&'static str],
    header: &'static str,
    /// Those that follow the common ones.
    arguments: Vec<TemplateArgument>,
    tile: Tile,
    threads: usize,
    /// Whether it can use another number of threads about as well.
    takes_any_block: bool,
    /// Whether a thread needs so few registers that blocks can fill a multiprocessor.
    is_light: bool,
    /// The memory of a block, and whether that is shared or scratch.
    bytes: usize,
    is_shared: bool,
    /// Roughly the instructions for each result.
    cost: usize,
}

pub fn schedule(
    whole: &Rank,
    share: Option<Share>,
    prologue: &Stage,
    epilogue: &Stage,
    limits: Limits,
) -> Schedule {
    let mut rank = *whole;
    if let Some(share) = share {
        rank.axes[whole.batch_axis()].count = share.problems;
    }
    let rank = &rank;
    if let Some(shape) = rank.long_rows() {
        return radix::select(rank, shape, share.is_some(), prologue, epilogue, limits);
    }
    // Smaller tiles keep a small signal from leaving multiprocessors idle.
    let filling = whole.lens().iter().product::<usize>() / (2 * limits.multiprocessors);
    let room = filling.max(4 * rank.area()).max(1024);
    let methods = [
        by_network(rank, room, epilogue),
        by_bisection(rank, room),
        Some(by_wavelet(rank, room, limits)),
    ];
    let method = methods.into_iter().flatten().min_by_key(|method| method.cost);
    let Method {
        entry,
        header,
        arguments,
        tile,
        threads,
        takes_any_block,
        is_light,
        bytes,
        is_shared,
        ..
    } = method.expect("a wavelet matrix takes any window");
    let threads = share.filter(|_| takes_any_block).map_or(threads, |share| share.threads);

    let [along, across] = rank.along_and_across();
    let tiles: [usize; 3] = array::from_fn(|i| rank.axes[i].count.div_ceil(tile.windows[i]));
    let (tile_count, [low, high, _]) = (tiles.iter().product::<usize>(), rank.indices());
    let blocks = if is_shared { tile_count } else { tile_count.min(limits.multiprocessors) };

    // A last tile may reach as far again beyond the signal, along each axis.
    let reach = rank.lens().iter().product::<usize>().saturating_mul(4);
    let mut geometry = Parameters::named("RankGeometry", index_type(prologue, reach));
    geometry
        .scratch()
        .indices([tile_count, tile.element_count(), tile.item_count(), low, high])
        .indices([rank.axes[across].width, tile.strides[across]])
        .indices(rank.lens())
        .indices(rank.axes.map(|axis| axis.count))
        .indices(rank.axes.map(|axis| axis.hop))
        .indices([tile.windows, tile.item_windows, tile.strides].into_iter().flatten())
        .divisors([rank.axes[along].width])
        .divisors([tiles, tile.spans, tile.items()].into_iter().flat_map(|[_, a, b]| [a, b]));
    let common = [
        Type(rank.dtype),
        Type(key_type(rank.dtype)),
        Flag(spreads_nan(rank)),
        Count(affordable_lanes(prologue).min(8)),
    ];
    let shared_bytes = if is_shared { bytes.next_multiple_of(SHARED_GRAIN) } else { 0 };
    let resident_blocks = if is_light { MAX_THREADS / threads } else { 1 };
    Schedule {
        skeleton: Skeleton {
            header,
            entries: entry,
            threads,
            tuning: Some(Tuning { shared_bytes, resident_blocks, inlines_routines: false }),
            arguments: common.into_iter().chain(arguments).collect(),
        },
        geometry,
        blocks: smallvec![blocks],
        scratch: Scratch::Bytes(if is_shared { 0 } else { blocks * bytes }),
    }
}

pub fn spreads_nan(rank: &Rank) -> bool {
    rank.statistic == Statistic::Median && rank.dtype.is_float()
}

fn by_network(rank: &Rank, room: usize, epilogue: &Stage) -> Option<Method> {
    let key_bytes = key_type(rank.dtype).size();
    if rank.area() * key_bytes > NETWORK_BYTES {
        return None;
    }
    let [axis, across] = rank.along_and_across();
    let (along, across) = (rank.axes[axis], rank.axes[across].width);
    let windows = rank.tile(room.min(TILE_KEYS * 4 / key_bytes), ROW_COST);

    let sorting = |keys: usize| keys * (keys.max(1).ilog2() as usize + 1).pow(2) / 3;
    let cost = |&group: &usize| {
        let own = (group - 1) * across;
        (sorting(rank.area() - own) + rank.area()) / group + sorting(own) + 2 * own
    };
    let largest = along.width.min(windows[axis] / 4).min(affordable_lanes(epilogue));
    let groups = [1, 2, 4, 8].into_iter();
    let group = groups.filter(|&n| n == 1 || (along.hop == 1 && n <= largest)).min_by_key(cost)?;
    let vector = group.min(16 / key_bytes);

    let tile = Tile::new(rank, windows, group, Some(vector));
    let [low, high, _] = rank.indices();
    let counts = [along.width, across, low, high, group, vector].map(Count);
    Some(Method {
        entry: &["rank_by_network"],
        header: "rank.cuh",
        arguments: counts.into_iter().chain([Flag(axis == 2)]).collect(),
        threads: tile.item_count().next_power_of_two().clamp(2 * WARP, THREADS),
        takes_any_block: true,
        is_light: rank.area() * key_bytes <= NETWORK_BYTES / 8,
        bytes: tile.len * key_bytes,
        is_shared: true,
        cost: cost(&group) * key_bytes / 4,
        tile,
    })
}

fn by_bisection(rank: &Rank, room: usize) -> Option<Method> {
    if rank.area() > TILE_KEYS {
        return None;
    }
    let tile = Tile::new(rank, rank.tile(room.min(TILE_KEYS), ROW_COST), 1, Some(1));
    let team = rank.area().div_ceil(MAX_SHARE).next_power_of_two();
    let (share, key_bytes) = (rank.area().div_ceil(team), key_type(rank.dtype).size());
    Some(Method {
        entry: &["rank_by_bisection"],
        header: "rank.cuh",
        arguments: vec![Count(team.ilog2() as usize), Count(share)],
        threads: TILE_KEYS / MAX_SHARE,
        takes_any_block: false,
        is_light: key_bytes == 4,
        bytes: tile.len * key_bytes,
        is_shared: true,
        cost: team * (share * key_bytes / 2 + 20) * (8 * rank.dtype.size() + 4),
        tile,
    })
}

fn by_wavelet(rank: &Rank, room: usize, limits: Limits) -> Method {
    let runs = rank.axes[rank.along_and_across()[1]].width;
    let sorts = rank.dtype.size() > 2;
    let levels = |keys: usize| match sorts {
        true => keys.next_power_of_two().ilog2() as usize + 1,
        false => 8 * rank.dtype.size(),
    };
    let copies = 2 + usize::from(sorts);
    let word_bytes = |keys: usize| copies * WARP * key_type(rank.dtype).size() + 8 * levels(keys);
    let shared_bytes = limits.shared_bytes - 2 * SHARED_GRAIN;
    let most_shared = (shared_bytes / word_bytes(shared_bytes / 8) - 1) * WARP;
    let is_shared = runs <= MAX_RUNS && 3 * rank.area() <= 2 * most_shared;

    // In two dimensions the margin is on two sides.
    let wanted = (rank.area() * if runs > 1 { 8 } else { 4 }).clamp(TILE_KEYS / 2, 1 << 30);
    let most = if is_shared { wanted.min(most_shared) } else { wanted };
    let tile = Tile::new(rank, rank.tile(room.min(most), ROW_COST), 1, None);
    let is_light = runs <= 4;
    let most_threads = if is_light { MAX_THREADS } else { MAX_THREADS / 2 };
    let threads = (tile.len / 12).next_power_of_two().clamp(THREADS, most_threads);
    let bounds_bytes = if runs > MAX_RUNS { runs * threads * 8 } else { 0 };

    let [low, high, _] = rank.indices();
    let building = if sorts { 80 } else { 40 };
    let selecting = (high - low + 1) * (20 * runs + 12);
    Method {
        entry: &["rank_by_wavelet"],
        header: "rank_wavelet.cuh",
        arguments: vec![
            Count(if runs > MAX_RUNS { 0 } else { runs }),
            Flag(sorts),
            Flag(is_shared),
        ],
        threads,
        takes_any_block: true,
        is_light,
        bytes: (tile.len / WARP + 1) * word_bytes(tile.len) + bounds_bytes,
        is_shared,
        cost: levels(tile.len) * (building * tile.len / tile.item_count() + selecting),
        tile,
    }
}

/// What a block holds, along each axis.
struct Tile {
    windows: [usize; 3],
    item_windows: [usize; 3],
    spans: [usize; 3],
    strides: [usize; 3],
    /// The keys, with their padding.
    len: usize,
}

impl Tile {
    /// At least these `windows`, in items of `group`. A pitch that is an odd number of `vector`s keeps
    /// threads in different runs from sharing banks.
    fn new(rank: &Rank, windows: [usize; 3], group: usize, vector: Option<usize>) -> Self {
        let [along, across] = rank.along_and_across();
        let item_windows = array::from_fn(|axis| if axis == along { group } else { 1 });
        let windows = array::from_fn(|axis| windows[axis].next_multiple_of(item_windows[axis]));
        let spans: [usize; 3] = array::from_fn(|axis| rank.axes[axis].span(windows[axis]));
        let pitch = vector.map_or(spans[along], |keys| (spans[along].div_ceil(keys) | 1) * keys);
        let mut strides = [spans[across] * pitch, 1, 1];
        strides[across] = pitch;
        Self { windows, item_windows, spans, strides, len: spans[0] * strides[0] }
    }

    fn items(&self) -> [usize; 3] {
        array::from_fn(|axis| self.windows[axis] / self.item_windows[axis])
    }

    fn item_count(&self) -> usize {
        self.items().iter().product()
    }

    fn element_count(&self) -> usize {
        self.spans.iter().product()
    }
}
