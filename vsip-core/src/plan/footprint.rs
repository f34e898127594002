//! The elements of a buffer that a stage can reach, from which follows whether it keeps to tiles.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::BufferSource;
use super::index::{Definition, Index, Variable};
use crate::Shape;
use crate::kernel::Value;

pub(super) type Fraction = num_rational::Ratio<i128>;

pub(super) fn fraction(whole: usize) -> Fraction {
    Fraction::from(whole as i128)
}

/// At flat index `i` of its tile, a stage reaches no further than `slope * i` plus these offsets.
pub(super) struct Line {
    pub(super) slope: Fraction,
    pub(super) offsets: [Fraction; 2],
}

/// The index of one load or store.
#[derive(Clone)]
pub(super) struct Footprint {
    pub(super) source: BufferSource,
    /// The stage's shape, whose axes the index refers to.
    pub(super) shape: Shape,
    pub(super) index: Index,
    pub(super) definitions: Rc<FxHashMap<Value, Definition>>,
    pub(super) is_in_epilogue: bool,
}

impl Footprint {
    /// With the stage's flat indices and the buffer's `len` elements both cut into `tiles` equal
    /// runs, whether each run of the stage reaches only the same run of the buffer.
    pub(super) fn keeps_to_tiles(&self, tiles: usize, len: usize) -> bool {
        self.within_tile(tiles, len).is_some_and(|(index, _)| index.is_within(len / tiles))
    }

    /// The index from the start of its tile, and the shape of the stage's own tile.
    fn within_tile(&self, tiles: usize, len: usize) -> Option<(Index, Shape)> {
        let (tile_len, mut remaining, mut within) = (len / tiles, tiles, self.index.clone());
        let mut shape = self.shape.clone();
        for (axis, &extent) in self.shape.iter().enumerate() {
            let variable = Variable::Axis(axis);
            if remaining.is_multiple_of(extent) {
                (remaining, shape[axis]) = (remaining / extent, 1);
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
                    _ => return None,
                }
                (remaining, shape[axis]) = (1, inner);
            }
        }
        (len.is_multiple_of(tiles) && remaining == 1).then_some((within, shape))
    }

    /// Bounds on the index within a tile, if it rises with the flat index.
    pub(super) fn line(&self, tiles: usize, len: usize) -> Option<Line> {
        let (index, shape) = self.within_tile(tiles, len)?;
        let mut sum = Sum::default();
        sum.add(&index, fraction(1));
        // A variable is defined by earlier ones, so this leaves only the axes.
        while let Some(last) = sum.steps.last_entry()
            && let Variable::Computed(value) = *last.key()
        {
            let (step, extent) = last.remove();
            match self.definitions.get(&value) {
                Some(Definition { index, slack, divisor }) => {
                    sum.add(index, step / fraction(*divisor));
                    sum.widen(step / fraction(*divisor), *slack);
                }
                None => sum.widen(step, [0, extent as isize - 1]),
            }
        }
        let step =
            |axis: usize| sum.steps.get(&Variable::Axis(axis)).map_or(fraction(0), |own| own.0);
        let spacing = |axis: usize| fraction(shape[axis + 1..].iter().product());
        let first = shape.iter().position(|&extent| extent > 1)?;
        let slope = step(first) / spacing(first);
        // A definition has whole coordinates, of which a tile's own may be only a part.
        let is_cut = shape[first] < self.shape[first] && !self.definitions.is_empty();
        if is_cut || slope <= fraction(0) || (0..first).any(|axis| step(axis) != fraction(0)) {
            return None;
        }
        let drifts: Vec<Fraction> =
            (first..shape.len()).map(|axis| step(axis) - slope * spacing(axis)).collect();
        for (drift, &extent) in drifts.into_iter().zip(&shape[first..]) {
            sum.widen(drift, [0, extent as isize - 1]);
        }
        Some(Line { slope, offsets: sum.offsets })
    }

    /// The numbers of tiles that end where an axis of the stage does.
    pub(super) fn natural_tilings(&self) -> impl Iterator<Item = usize> {
        self.shape.iter().scan(1, |tiles, &extent| {
            *tiles *= extent;
            Some(*tiles)
        })
    }
}

/// An affine function with fractional steps, whose offset is known only within bounds.
#[derive(Default)]
struct Sum {
    /// Each with the extent of its variable.
    steps: BTreeMap<Variable, (Fraction, usize)>,
    offsets: [Fraction; 2],
}

impl Sum {
    fn add(&mut self, index: &Index, factor: Fraction) {
        for summand in &index.summands {
            let own = self.steps.entry(summand.variable).or_insert((fraction(0), summand.extent));
            own.0 += factor * summand.step as i128;
        }
        self.widen(factor, [index.offset; 2]);
    }

    /// Adds `factor` times some number within `bounds`.
    fn widen(&mut self, factor: Fraction, bounds: [isize; 2]) {
        let [a, b] = bounds.map(|bound| factor * bound as i128);
        self.offsets = [self.offsets[0] + a.min(b), self.offsets[1] + a.max(b)];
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
                    definitions: Rc::default(),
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
