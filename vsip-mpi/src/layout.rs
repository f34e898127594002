//! A map applied to one shape.

use std::fmt;

use vsip::{Axis, Result};
use vsip_core::layout::element_count;

use crate::index_set::IndexSet;
use crate::map::Cut;
use crate::{Map, World};

/// The indices that a rank holds or needs along each axis.
pub type Share = Vec<IndexSet>;

pub fn shape_of(share: &[IndexSet]) -> Vec<usize> {
    share.iter().map(|set| set.len()).collect()
}

#[derive(Clone, PartialEq)]
pub struct Layout {
    pub shape: Vec<usize>,
    pub map: Map,
}

impl Layout {
    pub fn new(shape: &[usize], map: &Map) -> Result<Self> {
        if shape.len() != map.ndim() {
            fail!(Shape, "shape {shape:?} does not fit a map of {} axes", map.ndim());
        }
        element_count(shape)?;
        Ok(Self { shape: shape.to_vec(), map: map.clone() })
    }

    pub fn world(&self) -> &World {
        self.map.world()
    }

    pub fn cut(&self, axis: usize) -> Cut {
        self.map.cuts()[axis]
    }

    pub fn is_split(&self, Axis(axis): Axis) -> Result<bool> {
        match self.map.cuts().get(axis) {
            Some(cut) => Ok(cut.parts > 1),
            None => fail!(Index, "shape {:?} has no axis {axis}", self.shape),
        }
    }

    pub fn share(&self, rank: usize) -> Share {
        let coordinates = self.map.coordinates(rank);
        let set = |axis: usize| Some(self.cut(axis).share(self.shape[axis], coordinates?[axis]));
        (0..self.shape.len()).map(|axis| set(axis).unwrap_or(IndexSet::EMPTY)).collect()
    }

    pub fn own_share(&self) -> Share {
        self.share(self.world().rank())
    }

    pub fn local_shape(&self) -> Vec<usize> {
        shape_of(&self.own_share())
    }

    pub fn with_map(&self, map: Map) -> Self {
        Self { shape: self.shape.clone(), map }
    }

    pub fn with_len(&self, axis: usize, len: usize) -> Self {
        let mut resized = self.clone();
        resized.shape[axis] = len;
        resized
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} in {}", self.shape, self.map)
    }
}
