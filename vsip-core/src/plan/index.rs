//! Flat indices as affine functions, so that most views cost no instructions at all.

use smallvec::SmallVec;

use crate::kernel::Value;
use crate::layout::Split;

/// Something that an index depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Variable {
    /// A coordinate of the stage.
    Axis(usize),
    /// An integer that the program computes.
    Computed(Value),
}

/// One term of an index: `step * variable`, where the variable is in `0..extent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Summand {
    pub(super) variable: Variable,
    pub(super) extent: usize,
    pub(super) step: isize,
}

/// An affine index: an offset plus summands. They are sorted and never trivial, so that equal
/// indices compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Index {
    pub(super) offset: isize,
    pub(super) summands: SmallVec<[Summand; 3]>,
}

/// How a computed variable follows an index: it is `(index + slack) / divisor` exactly, for some slack
/// within these bounds.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub(super) index: Index,
    pub(super) slack: [isize; 2],
    pub(super) divisor: usize,
}

impl Index {
    pub(super) fn variable(variable: Variable, extent: usize) -> Self {
        let summands = (extent > 1).then_some(Summand { variable, extent, step: 1 });
        Self { offset: 0, summands: summands.into_iter().collect() }
    }

    /// The flat index of a stage of this shape.
    pub(super) fn row_major(shape: &[usize]) -> Self {
        shape.iter().enumerate().fold(Self::default(), |outer, (axis, &len)| {
            Self::variable(Variable::Axis(axis), len).plus(&outer, len as isize)
        })
    }

    /// The flat index of three coordinates in `split`.
    pub(super) fn flatten([outer, middle, inner]: [&Self; 3], split: Split) -> Self {
        let row = split.inner as isize;
        inner.clone().plus(middle, row).plus(outer, row * split.len as isize)
    }

    pub(super) fn shifted(mut self, by: isize) -> Self {
        self.offset = self.offset.wrapping_add(by);
        self
    }

    /// `self + other * factor`.
    pub(super) fn plus(mut self, other: &Self, factor: isize) -> Self {
        for summand in &other.summands {
            let step = summand.step * factor;
            match self.summands.binary_search_by_key(&summand.variable, |own| own.variable) {
                Ok(position) => {
                    let own = &mut self.summands[position];
                    (own.step, own.extent) = (own.step + step, own.extent.min(summand.extent));
                }
                Err(position) => self.summands.insert(position, Summand { step, ..*summand }),
            }
        }
        self.summands.retain(|summand| summand.step != 0);
        self.shifted(other.offset * factor)
    }

    /// Conservative bounds on its least and greatest values.
    pub(super) fn bounds(&self) -> (isize, isize) {
        self.summands.iter().fold((self.offset, self.offset), |(low, high), summand| {
            let reach = summand.step.saturating_mul(summand.extent as isize - 1);
            (low.saturating_add(reach.min(0)), high.saturating_add(reach.max(0)))
        })
    }

    pub(super) fn is_within(&self, len: usize) -> bool {
        let (low, high) = self.bounds();
        low >= 0 && high < len as isize
    }

    /// The quotient and remainder by `radix`, if both are affine. That is so if the remainder never
    /// carries into the quotient.
    pub(super) fn divide(&self, radix: usize) -> Option<(Self, Self)> {
        let part = |offset: isize, step: &dyn Fn(isize) -> isize| {
            let summands = self.summands.iter().map(|s| Summand { step: step(s.step), ..*s });
            Self { offset, summands: summands.filter(|summand| summand.step != 0).collect() }
        };
        let by = radix as isize;
        let remainder = part(self.offset.rem_euclid(by), &|step| step % by);
        let quotient = part(self.offset.div_euclid(by), &|step| step / by);
        remainder.is_within(radix).then_some((quotient, remainder))
    }

    /// The part that `radix` divides exactly, over that, and the rest, which is not negative. So a
    /// channel's number stays affine even if a position within it must be divided.
    pub(super) fn without_multiples(&self, radix: usize) -> (Self, Self) {
        let (mut outer, mut rest) = (Self::default(), self.clone());
        rest.summands.retain(|summand| {
            let is_multiple = summand.step % radix as isize == 0;
            let step = summand.step / radix as isize;
            outer.summands.extend(is_multiple.then_some(Summand { step, ..*summand }));
            !is_multiple
        });
        if rest.bounds().0 >= 0 { (outer, rest) } else { (Self::default(), self.clone()) }
    }

    /// An axis of the stage, and an inner length to split off it, that would help `divide`.
    pub(super) fn helpful_split(&self, radix: usize) -> Option<(usize, usize)> {
        self.summands.iter().find_map(|summand| {
            let Variable::Axis(axis) = summand.variable else { return None };
            let step = summand.step.unsigned_abs();
            let inner = radix / step;
            let fits = inner > 1 && inner < summand.extent && summand.extent.is_multiple_of(inner);
            (fits && inner * step == radix).then_some((axis, inner))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(index: &Index, coordinates: [isize; 2]) -> isize {
        let value = |summand: &Summand| match summand.variable {
            Variable::Axis(axis) => summand.step * coordinates[axis],
            Variable::Computed(_) => unreachable!(),
        };
        index.offset + index.summands.iter().map(value).sum::<isize>()
    }

    #[test]
    fn an_affine_division_is_right_at_every_index() {
        let axis = |axis, extent| Index::variable(Variable::Axis(axis), extent);
        let mut divided = 0;
        for (row, column) in (-13..14).flat_map(|row| (-4..5).map(move |column| (row, column))) {
            for (offset, radix) in (40..52).flat_map(|offset| (1..13).map(move |r| (offset, r))) {
                let index = Index::default()
                    .plus(&axis(0, 3), row)
                    .plus(&axis(1, 4), column)
                    .shifted(offset);
                let Some((quotient, remainder)) = index.divide(radix as usize) else { continue };
                divided += 1;
                for point in (0..3).flat_map(|i| (0..4).map(move |j| [i, j])) {
                    assert_eq!(at(&quotient, point), at(&index, point).div_euclid(radix));
                    assert_eq!(at(&remainder, point), at(&index, point).rem_euclid(radix));
                }
            }
        }
        assert!(divided > 1000);
    }
}
