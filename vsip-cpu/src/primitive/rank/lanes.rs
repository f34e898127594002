//! Small windows, with a piece of a line in each SIMD lane. A network sorts the first window of each.
//! The next ones replace some keys in that order, without branches, unless a new sort costs less.

use std::marker::PhantomData;
use std::{array, fmt, slice};

use super::Method;
use super::tile::{Offsets, Selection, Tile};
use crate::level::{Compiled, Level, Routine, keep_passes_apart};
use crate::primitive::sort::keys::Word;
use crate::primitive::sort::network::{Exchange, Lanes, Network};

const LANES: usize = 16;
const MAX_AREA: usize = 1024;
/// The most keys in a piece beyond its first window, which keeps the pieces in cache.
const MAX_PIECE_KEYS: usize = 1024;

type Keys<W> = [W; LANES];

pub struct InLanes<W> {
    selection: Selection,
    network: Network,
    /// The most windows in a piece.
    piece: usize,
    replaces: bool,
    cost: usize,
    order: Compiled<Ordering<W>>,
}

impl<W: Word> InLanes<W> {
    pub fn new(selection: Selection, tile: [usize; 3], level: Level) -> Option<Self> {
        let (area, turnover) = (selection.area(), selection.turnover());
        let network = (area <= MAX_AREA).then(|| Network::new(area))?;
        let [along, across] = selection.counts(tile);
        let longest = along.div_ceil(LANES.div_ceil(tile[0] * across));
        let piece = along.div_ceil(along.div_ceil(longest.min(MAX_PIECE_KEYS / turnover + 1)));

        // In halves of a cycle for each vector.
        let (sorting, replacing) = (4 * network.exchanges.len(), 3 * turnover * area);
        let ordering = (sorting + (piece - 1) * sorting.min(replacing)) / piece;
        let is_vectorised = size_of::<W>() <= level.widest_minimum();
        let per_vector = if is_vectorised { level.vector_bytes() / size_of::<W>() } else { 2 };
        let busy_lanes = (tile[0] * across * along.div_ceil(piece)).min(LANES);
        let cost = (ordering / (2 * per_vector) + turnover + area / piece + 4) * LANES / busy_lanes;
        let (replaces, order) = (replacing < sorting, level.compile::<Order<W>>());
        Some(Self { selection, network, piece, replaces, cost, order })
    }

    /// The keys of a piece, a sorted window and a key to end it, and three keys for each result.
    fn lens(&self) -> [usize; 3] {
        let Selection { along, across, .. } = self.selection;
        [along.span(self.piece) * across.width, self.selection.area() + 1, 3 * self.piece]
    }

    /// Takes `count` windows from each of `starts`.
    ///
    /// # Safety
    /// As for [`Method::select`].
    unsafe fn select_pieces(
        &self,
        tile: &mut Tile<'_, W>,
        starts: &[Offsets; LANES],
        count: usize,
        memory: *mut u8,
    ) {
        let (Selection { along, across, .. }, lens) = (self.selection, self.lens());
        // SAFETY: the memory has these parts, and any bits are words.
        let memory = unsafe { slice::from_raw_parts_mut(memory.cast(), lens.iter().sum()) };
        let (pieces, rest): (&mut [Keys<W>], _) = memory.split_at_mut(lens[0]);
        let (sorted, picked) = rest.split_at_mut(lens[1]);

        let columns = pieces.chunks_exact_mut(across.width).take(along.span(count));
        let furthest = starts.iter().fold(0, |furthest, start| start.key.max(furthest));
        for (position, column) in columns.enumerate() {
            for (side, keys) in column.iter_mut().enumerate() {
                let from =
                    &tile.keys[position * tile.strides[0] + side * tile.strides[1]..][..=furthest];
                // SAFETY: no start is beyond the furthest.
                *keys = array::from_fn(|lane| unsafe { *from.get_unchecked(starts[lane].key) });
            }
        }
        let picked = &mut picked[..3 * count];
        // SAFETY: the parts are disjoint, and as long as `lens` says.
        unsafe { (self.order)(&Ordering { method: self, pieces, sorted, picked }) };
        let stride = tile.result_stride();
        for (window, keys) in picked.chunks_exact(3).enumerate() {
            for (lane, start) in starts.iter().enumerate() {
                tile.results[start.result + window * stride] =
                    self.selection.result([keys[0][lane], keys[1][lane], keys[2][lane]]);
            }
        }
    }
}

impl<W: Word> Method<W> for InLanes<W> {
    fn cost(&self) -> usize {
        self.cost
    }

    fn bytes(&self) -> usize {
        self.lens().iter().sum::<usize>() * size_of::<Keys<W>>()
    }

    unsafe fn select(&self, tile: &mut Tile<'_, W>, memory: *mut u8) {
        let (along, count) = (tile.counts[0], self.piece.min(tile.counts[0]));
        // A last piece overlaps the one before it, and idle lanes repeat earlier pieces.
        let (mut starts, mut filled) = ([tile.window(0, 0, 0); LANES], 0);
        for (image, across) in tile.lines() {
            let mut first = 0;
            while first < along {
                if filled == LANES {
                    // SAFETY: the caller's promise is the function's.
                    unsafe { self.select_pieces(tile, &starts, count, memory) };
                    filled = 0;
                }
                starts[filled] = tile.window(image, first.min(along - count), across);
                (first, filled) = (first + count, filled + 1);
            }
        }
        // SAFETY: likewise.
        unsafe { self.select_pieces(tile, &starts, count, memory) };
    }
}

impl<W> fmt::Display for InLanes<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.replaces { "replacing keys in order" } else { "a network" })
    }
}

/// Puts each window of the pieces in order, and picks its three keys.
#[derive(Clone, Copy)]
struct Ordering<W> {
    method: *const InLanes<W>,
    pieces: *const [Keys<W>],
    sorted: *mut [Keys<W>],
    picked: *mut [Keys<W>],
}

struct Order<W>(PhantomData<W>);

impl<W: Word> Order<W> {
    #[inline(always)]
    fn each(x: Keys<W>, y: Keys<W>, choose: impl Fn(W, W) -> W) -> Keys<W> {
        let mut chosen = x;
        for lane in 0..LANES {
            chosen[lane] = choose(x[lane], y[lane]);
        }
        chosen
    }

    /// Closes the gap that `old` leaves, and opens one for `new`. The last of `sorted` is the greatest
    /// word, and stays.
    #[inline(always)]
    fn replace(sorted: &mut [Keys<W>], old: Keys<W>, new: Keys<W>) {
        let (mut own, mut below) = (sorted[0], Self::each(sorted[0], new, W::min));
        for index in 1..sorted.len() {
            keep_passes_apart();
            let (above, mut kept) = (sorted[index], own);
            for lane in 0..LANES {
                kept[lane] = if own[lane] < old[lane] { own[lane] } else { above[lane] };
            }
            sorted[index - 1] = Self::each(below, Self::each(kept, new, W::min), W::max);
            (own, below) = (above, kept);
        }
    }
}

impl<W: Word> Routine for Order<W> {
    type Arguments = Ordering<W>;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(ordering: Ordering<W>) {
        let Ordering { method, pieces, sorted, picked } = ordering;
        // SAFETY: the caller lends these, and they are disjoint.
        let (method, pieces, sorted, picked) =
            unsafe { (&*method, &*pieces, &mut *sorted, &mut *picked) };
        let (area, turnover) = (method.selection.area(), method.selection.turnover());
        sorted[area] = [W::MAX; LANES];
        for (window, picked) in picked.chunks_exact_mut(3).enumerate() {
            let first = window * turnover;
            if window > 0 && method.replaces {
                for old in first - turnover..first {
                    Self::replace(sorted, pieces[old], pieces[old + area]);
                }
            } else {
                sorted[..area].copy_from_slice(&pieces[first..][..area]);
                for &[low, high] in &method.network.exchanges {
                    keep_passes_apart();
                    let (low, high) = (usize::from(low), usize::from(high));
                    let (mut x, mut y, line) = (sorted[low], sorted[high], Lanes::<W>::COUNT);
                    for (x, y) in x.chunks_exact_mut(line).zip(y.chunks_exact_mut(line)) {
                        // SAFETY: both are a cache line, and this build's level is available.
                        unsafe { Exchange::order::<VECTOR_BYTES>(x, y) };
                    }
                    (sorted[low], sorted[high]) = (x, y);
                }
            }
            for (keys, index) in picked.iter_mut().zip(method.selection.indices) {
                *keys = sorted[index];
            }
        }
    }
}
