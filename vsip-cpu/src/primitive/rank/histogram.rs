//! Windows of bytes, by Huang's algorithm: a count of each value, and a cursor that follows the
//! statistic as keys enter and leave.

use std::fmt;

use super::Method;
use super::tile::{Selection, Tile};
use crate::primitive::sort::keys::Word;

const VALUES: usize = 256;

pub struct ByHistogram(pub Selection);

impl<W: Word> Method<W> for ByHistogram {
    fn cost(&self) -> usize {
        let Selection { along, .. } = self.0;
        4 * self.0.turnover() + (2 * self.0.area() + VALUES) / along.count.min(256) + 40
    }

    fn bytes(&self) -> usize {
        0
    }

    unsafe fn select(&self, tile: &mut Tile<'_, W>, _: *mut u8) {
        let Selection { along, across, indices: [low, high, _], .. } = self.0;
        for (image, line) in tile.lines() {
            let keys = &tile.keys[tile.window(image, 0, line).key..];
            let column = |position: usize| {
                let keys = &keys[position * tile.strides[0]..];
                let stride = tile.strides[1];
                (0..across.width).map(move |side| keys[side * stride].widen() as usize % VALUES)
            };
            // `below` counts the keys that are less than the cursor.
            let (mut counts, mut cursor, mut below) = ([0_u32; VALUES], 0, 0);
            let (mut begin, mut end) = (0, 0);
            for window in 0..tile.counts[0] {
                (begin..window * along.hop).flat_map(column).for_each(|key| {
                    counts[key] -= 1;
                    below -= usize::from(key < cursor);
                });
                begin = window * along.hop;
                (end..begin + along.width).flat_map(column).for_each(|key| {
                    counts[key] += 1;
                    below += usize::from(key < cursor);
                });
                end = begin + along.width;
                let [lower, upper] = [low, high].map(|index| {
                    while below > index {
                        cursor -= 1;
                        below -= counts[cursor] as usize;
                    }
                    while below + counts[cursor] as usize <= index {
                        below += counts[cursor] as usize;
                        cursor += 1;
                    }
                    W::narrow(cursor as u128)
                });
                tile.results[tile.window(image, window, line).result] =
                    self.0.result([lower, upper, upper]);
            }
        }
    }
}

impl fmt::Display for ByHistogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a histogram")
    }
}
