//! Large windows that overlap. The keys under many of them, a *patch*, are sorted once. A window is
//! then a set of places in that order, and a cursor follows its statistic as keys enter and leave.

use std::marker::PhantomData;
use std::{fmt, slice};

use super::Method;
use super::tile::{Selection, Tile};
use crate::level::{Compiled, Level, Routine};
use crate::primitive::sort::keys::{Key, Word};
use crate::primitive::sort::quick::{Quicksort, Span};

const BITS: usize = u64::BITS as usize;
/// The words that the cursor can pass in one step.
const GROUP: usize = 64;

pub struct ByBitset<W: Key> {
    selection: Selection,
    quicksort: Quicksort<W::Indexed>,
    /// The most keys in a patch, rounded up to whole words.
    len: usize,
    cost: usize,
    select: Compiled<Selecting<W>>,
}

impl<W: Word + Key> ByBitset<W> {
    pub fn new(selection: Selection, tile: [usize; 3], level: Level) -> Self {
        let [along, across] = selection.counts(tile);
        let lines = Self::lines_in_patch(&selection, across);
        let len = selection.along.span(along) * selection.across.span(lines);
        let quicksort = Quicksort::new(None, level);
        let sorting = len * if quicksort.is_vectorised { 30 } else { 70 } / (along * lines);
        let cost = sorting + 8 * selection.turnover() + 4 * selection.area() / along + 50;
        let (len, select) = (len.next_multiple_of(BITS), level.compile::<Select<W>>());
        Self { selection, quicksort, len, cost, select }
    }

    /// Lines that share no keys are sorted apart.
    fn lines_in_patch(selection: &Selection, lines: usize) -> usize {
        if selection.across.hop < selection.across.width { lines } else { 1 }
    }

    /// Selects from `lines` lines of `image`, from line `first` on.
    ///
    /// # Safety
    /// As for [`Method::select`].
    #[inline(always)]
    unsafe fn select_patch(
        &self,
        tile: &mut Tile<'_, W>,
        [image, first, lines]: [usize; 3],
        memory: *mut u8,
    ) {
        let Selection { along, across, indices: [low, high, _], .. } = self.selection;
        let (sides, words) = (across.span(lines), self.len / BITS);
        let len = along.span(tile.counts[0]) * sides;
        // SAFETY: these parts follow each other as `bytes` counts them, and any bits are numbers.
        let (order, bits, places, groups) = unsafe {
            let bits = memory.cast::<W::Indexed>().add(self.len).cast::<u64>();
            let places = bits.add(words).cast::<u32>();
            (
                slice::from_raw_parts_mut(memory.cast::<W::Indexed>(), len),
                slice::from_raw_parts_mut(bits, words),
                slice::from_raw_parts_mut(places, len),
                slice::from_raw_parts_mut(places.add(self.len), words.div_ceil(GROUP)),
            )
        };

        let keys = &tile.keys[tile.window(image, 0, first).key..];
        for (position, column) in order.chunks_exact_mut(sides).enumerate() {
            for (side, indexed) in column.iter_mut().enumerate() {
                let key = keys[position * tile.strides[0] + side * tile.strides[1]];
                *indexed = key.indexed((position * sides + side) as u32);
            }
        }
        self.quicksort.sort([Span::new(order)]);
        for (place, &indexed) in order.iter().enumerate() {
            places[W::position(indexed) as usize] = place as u32;
        }
        let key_at = |place: usize| W::narrow(order[place].widen() >> (8 * size_of::<W>()));
        let first_greatest = order.partition_point(|&indexed| indexed < W::MAX.indexed(0));

        for line in 0..lines {
            let mut set = Set::empty(bits, groups, first_greatest);
            let column =
                |position: usize| &places[position * sides + line * across.hop..][..across.width];
            let (mut begin, mut end) = (0, 0);
            for window in 0..tile.counts[0] {
                while begin < window * along.hop {
                    column(begin).iter().for_each(|&place| set.flip(place as usize, -1));
                    begin += 1;
                }
                while end < begin + along.width {
                    column(end).iter().for_each(|&place| set.flip(place as usize, 1));
                    end += 1;
                }
                let lower = key_at(set.nth(low));
                let upper = if high == low { lower } else { key_at(set.nth(high)) };
                let last = if set.greatest > 0 { W::MAX } else { upper };
                tile.results[tile.window(image, window, first + line).result] =
                    self.selection.result([lower, upper, last]);
            }
        }
    }
}

impl<W: Word + Key> Method<W> for ByBitset<W> {
    fn cost(&self) -> usize {
        self.cost
    }

    fn bytes(&self) -> usize {
        let words = self.len / BITS;
        self.len * (size_of::<W::Indexed>() + 4) + words * 8 + words.div_ceil(GROUP) * 4
    }

    unsafe fn select(&self, tile: &mut Tile<'_, W>, memory: *mut u8) {
        let tile = std::ptr::from_mut(tile).cast();
        // SAFETY: the caller's promise is the routine's, and both borrows outlast it.
        unsafe { (self.select)(&Selecting { method: self, tile, memory }) };
    }
}

impl<W: Key> fmt::Display for ByBitset<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sort and a bit set")
    }
}

#[derive(Clone, Copy)]
struct Selecting<W: Key> {
    method: *const ByBitset<W>,
    /// A [`Tile`].
    tile: *mut (),
    memory: *mut u8,
}

/// A routine, since counting bits takes an instruction that not every level has.
struct Select<W>(PhantomData<W>);

impl<W: Word + Key> Routine for Select<W> {
    type Arguments = Selecting<W>;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Selecting { method, tile, memory }: Selecting<W>) {
        // SAFETY: the caller lends these, and the memory is as the method needs it.
        unsafe {
            let (method, tile) = (&*method, &mut *tile.cast::<Tile<'_, W>>());
            let lines = ByBitset::<W>::lines_in_patch(&method.selection, tile.counts[1]);
            for (image, first) in tile.lines().step_by(lines) {
                method.select_patch(tile, [image, first, lines], memory);
            }
        }
    }
}

/// Places in the sorted patch.
struct Set<'a> {
    bits: &'a mut [u64],
    /// The members in each group of words.
    groups: &'a mut [u32],
    /// The word where the last search ended, and the members before it.
    cursor: usize,
    before: usize,
    /// Where the keys that are the greatest word begin, and the members from there on.
    first_greatest: usize,
    greatest: usize,
}

impl<'a> Set<'a> {
    fn empty(bits: &'a mut [u64], groups: &'a mut [u32], first_greatest: usize) -> Self {
        bits.fill(0);
        groups.fill(0);
        Self { bits, groups, cursor: 0, before: 0, first_greatest, greatest: 0 }
    }

    /// Adds a place if `change` is 1, and removes one if it is -1.
    #[inline(always)]
    fn flip(&mut self, place: usize, change: isize) {
        let (word, change_if) = (place / BITS, |holds: bool| change * isize::from(holds));
        self.bits[word] ^= 1 << (place % BITS);
        self.groups[word / GROUP] = self.groups[word / GROUP].wrapping_add(change as u32);
        self.before = self.before.wrapping_add_signed(change_if(word < self.cursor));
        self.greatest = self.greatest.wrapping_add_signed(change_if(place >= self.first_greatest));
    }

    /// The member that has `index` others before it.
    #[inline(always)]
    fn nth(&mut self, index: usize) -> usize {
        while self.before > index {
            let group =
                self.cursor.is_multiple_of(GROUP).then(|| self.groups[self.cursor / GROUP - 1]);
            let (words, members) = match group {
                Some(members) if self.before - members as usize > index => (GROUP, members),
                _ => (1, self.bits[self.cursor - 1].count_ones()),
            };
            (self.cursor, self.before) = (self.cursor - words, self.before - members as usize);
        }
        while let own = self.bits[self.cursor].count_ones()
            && self.before + own as usize <= index
        {
            let group = self.cursor.is_multiple_of(GROUP).then(|| self.groups[self.cursor / GROUP]);
            let (words, members) = match group {
                Some(members) if self.before + members as usize <= index => (GROUP, members),
                _ => (1, own),
            };
            (self.cursor, self.before) = (self.cursor + words, self.before + members as usize);
        }
        let (word, index) = (self.bits[self.cursor], (index - self.before) as u32);
        let mut bit = 0;
        for step in [32, 16, 8, 4, 2, 1] {
            bit += step * usize::from((word << (BITS - bit - step)).count_ones() <= index);
        }
        self.cursor * BITS + bit
    }
}
