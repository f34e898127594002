//! The indices that one rank holds along one axis.

use std::ops::Range;

use vsip::Vector;

/// A block-cyclic index set: runs of `run_len` consecutive indices, one every `period` from `first` on, up to `end`.
/// A *position* counts the indices that belong to it, and so is an index of the local array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexSet {
    first: usize,
    run_len: usize,
    period: usize,
    end: usize,
}

impl IndexSet {
    pub const EMPTY: Self = Self { first: 0, run_len: 1, period: 1, end: 0 };

    pub fn new(first: usize, run_len: usize, period: usize, end: usize) -> Self {
        match first.saturating_add(period) >= end {
            true => Self::range(first..end.min(first.saturating_add(run_len))),
            false if run_len == period => Self::range(first..end),
            false => Self { first, run_len, period, end },
        }
    }

    pub fn range(range: Range<usize>) -> Self {
        match range.is_empty() {
            true => Self::EMPTY,
            false => Self { first: range.start, end: range.end, ..Self::EMPTY },
        }
    }

    /// From its first index to its end.
    pub fn span(self) -> Range<usize> {
        self.first..self.end
    }

    pub fn period(self) -> usize {
        self.period
    }

    pub fn len(self) -> usize {
        self.count_below(self.end)
    }

    /// How many of its indices are less than `index`.
    pub fn count_below(self, index: usize) -> usize {
        let past = index.min(self.end).saturating_sub(self.first);
        past / self.period * self.run_len + (past % self.period).min(self.run_len)
    }

    pub fn index(self, position: usize) -> Option<usize> {
        (position < self.len())
            .then(|| self.first + position / self.run_len * self.period + position % self.run_len)
    }

    pub fn position(self, index: usize) -> Option<usize> {
        Some(self.count_below(index)).filter(|&position| self.index(position) == Some(index))
    }

    /// Its first run of consecutive indices from `index` on.
    pub fn run_from(self, index: usize) -> Option<Range<usize>> {
        let position = self.count_below(index);
        let start = self.index(position)?;
        let run_end = start - position % self.run_len + self.run_len;
        Some(start..if self.is_range() { self.end } else { run_end.min(self.end) })
    }

    pub fn runs(self) -> impl Iterator<Item = Range<usize>> + Clone {
        std::iter::successors(self.run_from(0), move |run| self.run_from(run.end))
    }

    pub fn is_range(self) -> bool {
        self.period == 1
    }

    /// Its indices, as a lazy array.
    pub fn indices(self) -> Vector<usize> {
        if self.is_range() {
            return Vector::ramp(self.first, 1, self.len());
        }
        let positions = Vector::ramp(0, 1, self.len());
        &positions / self.run_len * self.period + &positions % self.run_len + self.first
    }

    /// The positions of `indices`, all of which belong to it.
    pub fn positions(self, indices: Vector<usize>) -> Vector<usize> {
        let past = indices - self.first;
        if self.is_range() {
            past
        } else {
            &past / self.period * self.run_len + &past % self.period
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_list_of_its_indices() {
        for (first, run_len, period, end) in
            [(2, 3, 7, 25), (0, 1, 4, 9), (6, 3, 9, 8), (9, 3, 9, 8), (0, 5, 5, 12)]
        {
            let list: Vec<_> = (first..end).filter(|at| (at - first) % period < run_len).collect();
            let set = IndexSet::new(first, run_len, period, end);
            assert_eq!(set.runs().flatten().collect::<Vec<_>>(), list);
            assert_eq!(set.indices().to_vec().as_ref(), Ok(&list));
            for at in 0..30 {
                assert_eq!(set.index(at), list.get(at).copied());
                assert_eq!(set.position(at), list.iter().position(|&index| index == at));
            }
        }
    }
}
