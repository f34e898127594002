//! Between the indices of the whole array and those of a rank's part. None of this sends a message.

use std::ops::Range;

use vsip::ndarray::IntoDimension;
use vsip::{Axis, Dimension, Element};

use super::{Distributed, or_panic};
use crate::index_set::IndexSet;

impl<T: Element, D: Dimension> Distributed<T, D> {
    /// Where an element lies in this rank's [`local`](Self::local) part, if it does.
    pub fn local_index(&self, global: impl IntoDimension<Dim = D>) -> Option<D::Pattern> {
        self.convert(self.world().rank(), global.into_dimension(), IndexSet::position)
    }

    /// Where an element of this rank's part lies in the whole array, if the part has it.
    pub fn global_index(&self, local: impl IntoDimension<Dim = D>) -> Option<D::Pattern> {
        self.convert(self.world().rank(), local.into_dimension(), IndexSet::index)
    }

    /// The lowest rank that holds an element, if the array has it.
    pub fn owner(&self, global: impl IntoDimension<Dim = D>) -> Option<usize> {
        let global = global.into_dimension();
        let holds =
            |&rank: &usize| self.convert(rank, global.clone(), IndexSet::position).is_some();
        (0..self.world().size()).find(holds)
    }

    /// The runs of global indices that this rank holds along `axis`, ascending. Panics if there is no such axis.
    #[track_caller]
    pub fn patches(&self, axis: Axis) -> impl Iterator<Item = Range<usize>> + use<T, D> {
        self.set(axis).runs()
    }

    /// The global index of each local one along `axis`, as a lazy array. Panics if there is no such axis.
    #[track_caller]
    pub fn global_indices(&self, axis: Axis) -> vsip::Vector<usize> {
        self.set(axis).indices()
    }

    #[track_caller]
    fn set(&self, axis: Axis) -> IndexSet {
        or_panic(self.layout.is_split(axis));
        self.layout.own_share()[axis.0]
    }

    fn convert(
        &self,
        rank: usize,
        mut index: D,
        along_axis: fn(IndexSet, usize) -> Option<usize>,
    ) -> Option<D::Pattern> {
        for (at, set) in index.slice_mut().iter_mut().zip(self.layout.share(rank)) {
            *at = along_axis(set, *at)?;
        }
        (index.ndim() == self.ndim()).then(|| index.into_pattern())
    }
}
