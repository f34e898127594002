//! Makes distributed arrays. Each constructor checks that the ranks agree on the shape and the map.

use vsip::ndarray::IntoDimension;
use vsip::{Array, Element, HasAxes, Result};

use super::{Distributed, dimension};
use crate::Map;
use crate::layout::Layout;

impl<T: Element, D: HasAxes> Distributed<T, D> {
    pub(crate) fn agreed(layout: Layout, local: Result<Array<T, D>>) -> Result<Self> {
        let (world, doing) = (layout.world().clone(), format!("making {} {layout}", T::DTYPE));
        let checked = local.and_then(|local| {
            let (shape, given) = (layout.local_shape(), local.shape());
            if given != shape {
                fail!(Shape, "this rank's part of {layout} has shape {shape:?}, not {given:?}");
            }
            let is_elsewhere = local.device() != *world.device();
            Ok(Self {
                local: if is_elsewhere {
                    local.to_device(world.device())
                } else {
                    local.to_owned()
                },
                layout,
            })
        });
        world.agree(&doing, (), checked)
    }

    /// `value` everywhere. It takes no memory.
    pub fn full(shape: impl IntoDimension<Dim = D>, map: &Map, value: T) -> Result<Self> {
        Self::from_array(&Array::try_full(shape, value)?, map)
    }

    /// Zeros, which take no memory.
    pub fn zeros(shape: impl IntoDimension<Dim = D>, map: &Map) -> Result<Self> {
        Self::full(shape, map, T::default())
    }

    /// Ones, which take no memory.
    pub fn ones(shape: impl IntoDimension<Dim = D>, map: &Map) -> Result<Self> {
        let shape = shape.into_dimension();
        Layout::new(shape.slice(), map)?;
        Self::from_array(&Array::ones(shape), map)
    }

    /// Each rank keeps its part of an array that all of them have. Of a lazy one, such as a ramp or
    /// [noise](vsip::signal::Random), only that part is ever computed.
    pub fn from_array(whole: &Array<T, D>, map: &Map) -> Result<Self> {
        let layout = Layout::new(whole.shape(), map)?;
        let part = Self::copied(whole.clone(), map.world())?.moved_to(&layout);
        Self::agreed(layout, part.map(|part| part.local))
    }

    /// Calls `element` on the host for the global index of each of this rank's elements.
    pub fn from_shape_fn(
        shape: impl IntoDimension<Dim = D>,
        map: &Map,
        mut element: impl FnMut(D::Pattern) -> T,
    ) -> Result<Self> {
        let layout = Layout::new(shape.into_dimension().slice(), map)?;
        let share = layout.own_share();
        let local = Array::from_shape_fn(dimension::<D>(&layout.local_shape()), |index| {
            let mut index = index.into_dimension();
            for (at, set) in index.slice_mut().iter_mut().zip(&share) {
                *at = set.index(*at).expect("it is within the part");
            }
            element(index.into_pattern())
        });
        Self::agreed(layout, local)
    }

    /// From the parts that the ranks have made, each of the shape that [`local`](Self::local) would have.
    pub fn from_local(
        shape: impl IntoDimension<Dim = D>,
        map: &Map,
        local: Array<T, D>,
    ) -> Result<Self> {
        Self::agreed(Layout::new(shape.into_dimension().slice(), map)?, Ok(local))
    }

    /// Sends out an array that rank `root` has. The others pass `None`, and need not know its shape.
    pub fn scatter(root: usize, whole: Option<&Array<T, D>>, map: &Map) -> Result<Self> {
        let world = map.world();
        let at_root = Map::on_rank(world, map.ndim(), root)?;
        let whole = whole.filter(|_| world.rank() == root);
        let own_shape = || match whole {
            None if world.rank() == root => {
                fail!(InvalidArgument, "the root has no array to scatter")
            }
            _ => Ok(whole.map_or(&[][..], Array::shape)),
        };
        let own_shape = world.agree(&format!("scattering from rank {root}"), (), own_shape())?;
        let layout = Layout::new(&world.broadcast(root, own_shape)?, &at_root)?;
        let nothing = || Array::<T, _>::zeros(layout.local_shape()).into_dimensionality();
        let local = whole.cloned().map_or_else(nothing, Ok);
        Self::agreed(layout, local)?.try_redistribute(map)
    }
}
