//! The types of what one step takes and gives, and of the blocks of those.

use std::marker::PhantomData;

use ndarray::{Dimension, Ix0, Ix1, Ix2, Ix3, IxDyn};
use vsip_core::graph::Node;

use crate::private::Private;
use crate::{Array, Element};

/// What one step takes or gives: an array, a tuple or a Rust array of items, or `()`.
pub trait Item {
    /// The same with the axes `L` in front of each array's own.
    type Stacked<L: Dimension>;

    #[doc(hidden)]
    fn stacked<L: Dimension>(
        nodes: &mut impl Iterator<Item = Node>,
        _: Private,
    ) -> Self::Stacked<L>;
}

/// A block of the items `I`: arrays, or references to them, in the same structure.
pub trait Block<I> {
    /// The axes of the lanes and of time.
    type Leading: Dimension;

    #[doc(hidden)]
    fn list(&self, nodes: &mut Vec<Node>, _: Private);
}

/// The rank of an array in an [`Item`]: up to 3, or `IxDyn`.
pub trait ItemRank: Dimension {
    /// The rank `E` without this many axes.
    type Leading<E: Dimension>: Dimension;
    /// The rank `L` with this many more.
    type Stacked<L: Dimension>: Dimension;
}

impl ItemRank for Ix0 {
    type Leading<E: Dimension> = E;
    type Stacked<L: Dimension> = L;
}

impl ItemRank for IxDyn {
    type Leading<E: Dimension> = Self;
    type Stacked<L: Dimension> = Self;
}

macro_rules! ranks {
    ($($rank:ident after $smaller:ident),+) => {$(
        impl ItemRank for $rank {
            type Leading<E: Dimension> = <$smaller as ItemRank>::Leading<E::Smaller>;
            type Stacked<L: Dimension> = <$smaller as ItemRank>::Stacked<L::Larger>;
        }
    )+};
}

ranks!(Ix1 after Ix0, Ix2 after Ix1, Ix3 after Ix2);

/// The outputs `O` of a [`Step`](super::Step). A block of them is a pair: the outputs, with zeros after those
/// that were emitted, and the number that each lane emitted.
pub struct Counted<O>(PhantomData<O>);

impl<O: Item> Item for Counted<O> {
    type Stacked<L: Dimension> = (O::Stacked<L>, Array<u64, L::Smaller>);

    fn stacked<L: Dimension>(
        nodes: &mut impl Iterator<Item = Node>,
        _: Private,
    ) -> Self::Stacked<L> {
        (O::stacked(nodes, Private), Array::wrap(nodes.next().expect("the counts come last")))
    }
}

impl Item for () {
    type Stacked<L: Dimension> = ();

    fn stacked<L: Dimension>(_: &mut impl Iterator<Item = Node>, _: Private) {}
}

impl<T: Element, D: ItemRank> Item for Array<T, D> {
    type Stacked<L: Dimension> = Array<T, D::Stacked<L>>;

    fn stacked<L: Dimension>(
        nodes: &mut impl Iterator<Item = Node>,
        _: Private,
    ) -> Self::Stacked<L> {
        Array::wrap(nodes.next().expect("there is one for each array"))
    }
}

impl<T: Element, D: ItemRank, E: Dimension> Block<Array<T, D>> for Array<T, E> {
    type Leading = D::Leading<E>;

    fn list(&self, nodes: &mut Vec<Node>, _: Private) {
        nodes.push(self.node.clone());
    }
}

impl<I, B: Block<I>> Block<I> for &B {
    type Leading = B::Leading;

    fn list(&self, nodes: &mut Vec<Node>, _: Private) {
        B::list(self, nodes, Private);
    }
}

impl<I: Item, const N: usize> Item for [I; N] {
    type Stacked<L: Dimension> = [I::Stacked<L>; N];

    fn stacked<L: Dimension>(
        nodes: &mut impl Iterator<Item = Node>,
        _: Private,
    ) -> Self::Stacked<L> {
        std::array::from_fn(|_| I::stacked::<L>(nodes, Private))
    }
}

impl<I, B: Block<I>, const N: usize> Block<[I; N]> for [B; N] {
    type Leading = B::Leading;

    fn list(&self, nodes: &mut Vec<Node>, _: Private) {
        self.iter().for_each(|block| block.list(nodes, Private));
    }
}

macro_rules! tuples {
    ($(($($I:ident $B:ident $place:tt),+))+) => {$(
        impl<$($I: Item),+> Item for ($($I,)+) {
            type Stacked<L: Dimension> = ($($I::Stacked<L>,)+);

            fn stacked<L: Dimension>(nodes: &mut impl Iterator<Item = Node>, _: Private) -> Self::Stacked<L> {
                ($($I::stacked::<L>(nodes, Private),)+)
            }
        }

        impl<$($I, $B: Block<$I>),+> Block<($($I,)+)> for ($($B,)+) {
            type Leading = B0::Leading;

            fn list(&self, nodes: &mut Vec<Node>, _: Private) {
                $(self.$place.list(nodes, Private);)+
            }
        }
    )+};
}

tuples! {
    (I0 B0 0, I1 B1 1) (I0 B0 0, I1 B1 1, I2 B2 2) (I0 B0 0, I1 B1 1, I2 B2 2, I3 B3 3)
    (I0 B0 0, I1 B1 1, I2 B2 2, I3 B3 3, I4 B4 4) (I0 B0 0, I1 B1 1, I2 B2 2, I3 B3 3, I4 B4 4, I5 B5 5)
}
