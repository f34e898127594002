//! Large windows that share little. Each is copied, and partitioned where its statistic lies.

use std::{fmt, slice};

use super::Method;
use super::tile::{Selection, Tile};
use crate::level::Level;
use crate::primitive::sort::keys::Word;
use crate::primitive::sort::quick::{Quicksort, Span};

/// The windows that are taken at once, whose last parts then fill the lanes of a network.
const BATCH: usize = 32;
/// The most keys in a batch of several windows.
const MAX_BATCH_KEYS: usize = 1 << 16;

pub struct ByPartitions<W> {
    selection: Selection,
    quicksort: Quicksort<W>,
    batch: usize,
}

impl<W: Word> ByPartitions<W> {
    pub fn new(selection: Selection, level: Level) -> Self {
        let batch = (MAX_BATCH_KEYS / selection.area()).clamp(1, BATCH);
        Self { selection, quicksort: Quicksort::new(Some(selection.indices), level), batch }
    }
}

impl<W: Word> Method<W> for ByPartitions<W> {
    fn cost(&self) -> usize {
        self.selection.area() * if self.quicksort.is_vectorised { 4 } else { 10 } + 800
    }

    fn bytes(&self) -> usize {
        self.batch * self.selection.area() * size_of::<W>()
    }

    unsafe fn select(&self, tile: &mut Tile<'_, W>, memory: *mut u8) {
        let Selection { along, indices, .. } = self.selection;
        let (area, count) = (self.selection.area(), tile.counts[0]);
        // SAFETY: the memory has so many words, and any bits are words.
        let copies = unsafe { slice::from_raw_parts_mut(memory.cast::<W>(), self.batch * area) };
        let mut windows = (tile.lines())
            .flat_map(|(image, across)| (0..count).map(move |along| (image, along, across)));
        loop {
            let mut results = [0; BATCH];
            let mut len = 0;
            for (copy, (image, position, across)) in copies.chunks_mut(area).zip(&mut windows) {
                let start = tile.window(image, position, across);
                for (side, run) in copy.chunks_mut(along.width).enumerate() {
                    let keys = &tile.keys[start.key + side * tile.strides[1]..];
                    match tile.strides[0] {
                        1 => run.copy_from_slice(&keys[..along.width]),
                        stride => (0..along.width).for_each(|i| run[i] = keys[i * stride]),
                    }
                }
                (results[len], len) = (start.result, len + 1);
            }
            if len == 0 {
                return;
            }
            self.quicksort.sort(copies.chunks_mut(area).take(len).map(Span::new));
            for (copy, &result) in copies.chunks(area).zip(&results[..len]) {
                tile.results[result] = self.selection.result(indices.map(|index| copy[index]));
            }
        }
    }
}

impl<W> fmt::Display for ByPartitions<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("partitions")
    }
}
