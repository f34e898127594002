//! Moves an array from one map to another, and to the ranks that read it.

use vsip::ndarray::IntoDimension;
use vsip::{Array, Axis, Dimension, Element, Result};
use vsip_core::operations::shapes;

use super::{Distributed, Local, Operand, or_panic};
use crate::index_set::IndexSet;
use crate::layout::{Layout, Share};
use crate::movement::{Delivery, order};
use crate::{Map, World};

impl<T: Element, D: Dimension> Distributed<T, D> {
    /// The same array on another map, after one all-to-all exchange. It is lazy, and sends nothing, if every rank
    /// already holds its new part.
    #[track_caller]
    pub fn redistribute(&self, map: &Map) -> Self {
        or_panic(self.try_redistribute(map))
    }

    /// [`redistribute`](Self::redistribute), returning the error.
    pub fn try_redistribute(&self, map: &Map) -> Result<Self> {
        self.moved_to(&Layout::new(self.shape(), map)?)
    }

    /// The same array, with the same ranks sharing blocks of `axis`, and every other axis whole. The order of the
    /// axes stays: [`permute`](Self::permute) changes that.
    #[track_caller]
    pub fn corner_turn(&self, axis: Axis) -> Self {
        or_panic(self.try_corner_turn(axis))
    }

    /// [`corner_turn`](Self::corner_turn), returning the error.
    pub fn try_corner_turn(&self, axis: Axis) -> Result<Self> {
        self.layout.is_split(axis)?;
        let others = (0..self.ndim()).filter(|&other| other != axis.0);
        let blocks = self.map().dealt(axis.0, None);
        self.try_redistribute(&others.fold(blocks, |map, other| map.turned(other, axis.0)))
    }

    /// Replaces every element by `value`, broadcast to this shape and moved to this map.
    #[track_caller]
    pub fn assign(&mut self, value: impl Operand<T, D, Elem = T, Dim = D>) {
        or_panic(self.try_assign(value))
    }

    /// [`assign`](Self::assign), returning the error.
    pub fn try_assign<R: Operand<T, D, Elem = T, Dim = D>>(&mut self, value: R) -> Result<()> {
        let value = value.into_given().fitted_to(&self.layout)?;
        self.local.try_assign(R::Local::from(value))
    }

    /// The whole array on rank `root`, and `None` on the others.
    pub fn gather(&self, root: usize) -> Result<Option<Array<T, D>>> {
        let gathered = self.try_redistribute(&Map::on_rank(self.world(), self.ndim(), root)?)?;
        Ok((self.world().rank() == root).then_some(gathered.local))
    }

    /// The whole array, on every rank.
    pub fn to_array(&self) -> Result<Array<T, D>> {
        Ok(self.try_redistribute(&Map::replicated(self.world(), self.ndim())?)?.local)
    }

    /// All the elements in row-major order, on every rank.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.to_array()?.to_vec()
    }

    /// One element, by its global index. Every rank asks for the same one, and gets it.
    pub fn get(&self, index: impl IntoDimension<Dim = D>) -> Result<T> {
        let index = index.into_dimension();
        let index = index.slice();
        shapes::viewed(self.shape(), |whole| whole.element(index))?;
        let need = |_| index.iter().map(|&at| IndexSet::range(at..at + 1)).collect();
        self.fetch(need, || format!("reading element {index:?}"))?.flatten().get(0)
    }

    /// An array of which every rank has a copy.
    pub(super) fn copied(whole: Array<T, D>, world: &World) -> Result<Self> {
        let layout = Layout::new(whole.shape(), &Map::replicated(world, whole.ndim())?)?;
        Ok(Self { local: whole.to_owned(), layout })
    }

    pub(super) fn moved_to(&self, layout: &Layout) -> Result<Self> {
        if *layout == self.layout {
            return Ok(self.clone());
        }
        self.check_world(layout)?;
        let local = self.fetch(|rank| layout.share(rank), || format!("making {layout} out"))?;
        Ok(Self { local: local.to_owned().into_dimensionality()?, layout: layout.clone() })
    }

    pub(super) fn check_world(&self, layout: &Layout) -> Result<()> {
        if layout.world() != self.world() {
            fail!(InvalidArgument, "the maps are over the ranks of different jobs");
        }
        Ok(())
    }

    pub(super) fn fetch(
        &self,
        need: impl Fn(usize) -> Share,
        purpose: impl FnOnce() -> String,
    ) -> Result<Local<T>> {
        self.order(need, purpose)()
    }

    pub(super) fn order(
        &self,
        need: impl Fn(usize) -> Share,
        purpose: impl FnOnce() -> String,
    ) -> Delivery<'_, T> {
        order(&self.part(), &self.layout, (0..self.world().size()).map(need).collect(), purpose)
    }
}
