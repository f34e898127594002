//! What can stand beside a distributed array, and how operands come to one map.

use vsip::{Array, Dimension, Element, Result};
use vsip_core::Shape;
use vsip_core::layout::{broadcast_shapes, element_count};
use vsip_core::operations::shapes;

use super::Distributed;
use crate::Map;
use crate::index_set::IndexSet;
use crate::layout::Layout;

/// A distributed array, an ordinary one, a reference to either, or a single element.
#[diagnostic::on_unimplemented(message = "`{Self}` is neither an array nor an element of one")]
pub trait Value {
    /// Its element type.
    type Item: Element;
    /// Its rank.
    type Rank: Dimension;

    #[doc(hidden)]
    fn into_given(self) -> Given<Self::Item, Self::Rank>;
}

/// A [`Value`] that combines with a `Distributed<T, D>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be combined with a distributed array of `{T}`",
    note = "both sides need one element type, or a float and its complex form: convert with `cast`"
)]
pub trait Operand<T, D>: Value {
    /// The element type of the result: complex if either side is.
    type Elem: Element;
    /// The rank of the result: the greater of the two.
    type Dim: Dimension;
    /// Always the array of its own type and rank, named here so that it is known to be an operand.
    #[doc(hidden)]
    type Local: vsip::Operand<T, D, Elem = Self::Elem, Dim = Self::Dim>
        + From<Array<Self::Item, Self::Rank>>;
}

/// No other crate can name this, which seals the traits.
pub enum Given<T, D> {
    Everywhere(Array<T, D>),
    Spread(Distributed<T, D>),
}

impl<R: vsip::Value> Value for R {
    type Item = R::Item;
    type Rank = R::Rank;

    fn into_given(self) -> Given<R::Item, R::Rank> {
        Given::Everywhere(self.into_array())
    }
}

// The bound on `R` itself is what gives a bare literal the array's precision.
impl<T, D, R> Operand<T, D> for R
where
    R: vsip::Value + vsip::Operand<T, D>,
    LocalOf<R>: vsip::Operand<T, D>,
{
    type Elem = <LocalOf<R> as vsip::Operand<T, D>>::Elem;
    type Dim = <LocalOf<R> as vsip::Operand<T, D>>::Dim;
    type Local = LocalOf<R>;
}

type LocalOf<R> = Array<<R as vsip::Value>::Item, <R as vsip::Value>::Rank>;

macro_rules! distributed_operand {
    ($($Type:ty),+) => {$(
        impl<U: Element, E: Dimension> Value for $Type {
            type Item = U;
            type Rank = E;

            fn into_given(self) -> Given<U, E> {
                Given::Spread(Distributed::clone(&self))
            }
        }

        impl<T, D, U: Element, E: Dimension> Operand<T, D> for $Type
        where
            Array<U, E>: vsip::Operand<T, D>,
        {
            type Elem = <Array<U, E> as vsip::Operand<T, D>>::Elem;
            type Dim = <Array<U, E> as vsip::Operand<T, D>>::Dim;
            type Local = Array<U, E>;
        }
    )+};
}

distributed_operand!(Distributed<U, E>, &Distributed<U, E>);

/// An operand's shape, and its map if it has one.
pub type Outline<'a> = (&'a [usize], Option<&'a Map>);

/// The shape that the operands broadcast to, on the map of the largest. At least one is distributed.
pub fn common_layout(operands: &[Outline<'_>]) -> Result<Layout> {
    let mut shape = Shape::from_slice(operands[0].0);
    for &(other, _) in operands {
        if !shape.ends_with(other) {
            shape = broadcast_shapes(&shape, other)?;
            element_count(&shape)?;
        }
    }
    let sized = |&(shape, map): &Outline<'_>| Some((shape.iter().product::<usize>(), map?.clone()));
    let largest = operands.iter().rev().filter_map(sized).max_by_key(|(len, _)| *len);
    let (_, map) = largest.expect("one operand is distributed");
    Ok(Layout {
        map: (map.ndim()..shape.len()).fold(map, |map, _| map.with_axis(0)),
        shape: shape.to_vec(),
    })
}

impl<T: Element, D: Dimension> Given<T, D> {
    pub fn outline(&self) -> Outline<'_> {
        match self {
            Self::Everywhere(array) => (array.shape(), None),
            Self::Spread(array) => (array.shape(), Some(array.map())),
        }
    }

    /// The elements that this rank's part of `layout` reads, in a shape that broadcasts to that part's.
    pub fn localized(self, layout: &Layout) -> Result<Array<T, D>> {
        let array = match self {
            Self::Everywhere(array) if array.ndim() == 0 => return Ok(array),
            Self::Spread(array) if array.layout == *layout => return Ok(array.local),
            Self::Everywhere(array) => Distributed::copied(array, layout.world())?,
            Self::Spread(array) => array,
        };
        array.check_world(layout)?;
        let first = layout.shape.len() - array.ndim();
        let need = |rank: usize| {
            let share = layout.share(rank);
            let set = |(axis, &len): (usize, &usize)| match len == layout.shape[axis] {
                true => share[axis],
                false => IndexSet::range(0..1),
            };
            (first..).zip(array.shape()).map(set).collect()
        };
        array.fetch(need, || format!("making {layout} out"))?.into_dimensionality()
    }

    /// [`localized`](Self::localized), for a value that must broadcast to the layout's own shape.
    pub fn fitted_to(self, layout: &Layout) -> Result<Array<T, D>> {
        shapes::viewed(self.outline().0, |own| own.broadcast(&layout.shape))?;
        self.localized(layout)
    }
}
