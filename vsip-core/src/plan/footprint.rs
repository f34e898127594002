//! The elements of a buffer that a stage can reach, from which follows whether it keeps to tiles.

use super::BufferSource;
use super::index::{Index, Variable};
use crate::Shape;

/// The index of one load or store.
#[derive(Clone)]
pub(super) struct Footprint {
    pub(super) source: BufferSource,
    /// The stage's shape, whose axes the index refers to.
    pub(super) shape: Shape,
    pub(super) index: Index,
    pub(super) is_in_epilogue: bool,
}

impl Footprint {
    /// With the stage's flat indices and the buffer's `len` elements both cut into `tiles` equal
    /// runs, whether each run of the stage reaches only the same run of the buffer.
    pub(super) fn keeps_to_tiles(&self, tiles: usize, len: usize) -> bool {
        let (tile_len, mut remaining, mut within) = (len / tiles, tiles, self.index.clone());
        for (axis, &extent) in self.shape.iter().enumerate() {
            let variable = Variable::Axis(axis);
            if remaining.is_multiple_of(extent) {
                remaining /= extent;
                let step = (remaining * tile_len) as isize;
                within = within.plus(&Index::variable(variable, extent), -step);
            } else if remaining > 1 {
                // The last tile axis is the outer part of this one.
                let inner = extent / remaining;
                let own = within.summands.iter_mut().find(|summand| summand.variable == variable);
                match own.filter(|_| extent.is_multiple_of(remaining)) {
                    Some(own) if own.step * inner as isize == tile_len as isize => {
                        own.extent = inner
                    }
                    _ => return false,
                }
                remaining = 1;
            }
        }
        len.is_multiple_of(tiles) && remaining == 1 && within.is_within(tile_len)
    }

    /// The numbers of tiles that end where an axis of the stage does.
    pub(super) fn natural_tilings(&self) -> impl Iterator<Item = usize> {
        self.shape.iter().scan(1, |tiles, &extent| {
            *tiles *= extent;
            Some(*tiles)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_footprint_that_keeps_to_tiles_does_so_at_every_index() {
        let (shape, mut kept) = ([4, 6], 0);
        let axis = |axis: usize| Index::variable(Variable::Axis(axis), shape[axis]);
        for (row, column) in (-12..13).flat_map(|row| (-2..5).map(move |column| (row, column))) {
            for (offset, tiles, len) in [0, 1, 5]
                .into_iter()
                .flat_map(|offset| [2, 3, 4, 8, 12].map(|tiles| (offset, tiles)))
                .flat_map(|(offset, tiles)| [4, 24, 48].map(|len| (offset, tiles, len)))
            {
                let index = Index::default().plus(&axis(0), row).plus(&axis(1), column);
                let footprint = Footprint {
                    source: BufferSource::Dense(0),
                    shape: shape[..].into(),
                    index: index.shifted(offset),
                    is_in_epilogue: false,
                };
                if !footprint.keeps_to_tiles(tiles, len) {
                    continue;
                }
                kept += 1;
                for flat in 0..24 {
                    let element = offset + flat / 6 * row + flat % 6 * column;
                    let tile = element.div_euclid((len / tiles) as isize);
                    assert_eq!(tile, flat / (24 / tiles) as isize);
                }
            }
        }
        assert!(kept > 30, "{kept}");
    }
}
