//! Evaluates arrays of any types together.

use ndarray::Dimension;
use vsip_core::graph::Node;

use crate::private::Private;
use crate::{Array, Element, Explanation, Result};

/// An array of any element type and rank, or a tuple or a `Vec` of them.
pub trait AnyArray: sealed::HasNodes {}

/// An [`AnyArray`] whose type is known, which a [`Recording`](crate::stream::Recording) takes and gives.
pub trait Arrays: AnyArray + Sized {}

mod sealed {
    use super::{Node, Private};

    pub trait HasNodes {
        fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>, _: Private);

        /// Arrays of the same types, of the next `nodes`.
        fn refilled(&self, nodes: &mut dyn Iterator<Item = Node>, _: Private) -> Self
        where
            Self: Sized;
    }
}

impl<T: Element, D: Dimension> sealed::HasNodes for Array<T, D> {
    fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>, _: Private) {
        nodes.push(&self.node);
    }

    fn refilled(&self, nodes: &mut dyn Iterator<Item = Node>, _: Private) -> Self {
        Self::wrap(nodes.next().expect("there is a node for each array"))
    }
}

impl<A: AnyArray> sealed::HasNodes for Vec<A> {
    fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>, _: Private) {
        self.iter().for_each(|array| array.list(nodes, Private));
    }

    fn refilled(&self, nodes: &mut dyn Iterator<Item = Node>, _: Private) -> Self {
        self.iter().map(|array| array.refilled(nodes, Private)).collect()
    }
}

macro_rules! tuples {
    ($(($($A:ident $place:tt),+))+) => {$(
        impl<$($A: AnyArray),+> sealed::HasNodes for ($($A,)+) {
            fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>, _: Private) {
                $(self.$place.list(nodes, Private);)+
            }

            fn refilled(&self, nodes: &mut dyn Iterator<Item = Node>, _: Private) -> Self {
                ($(self.$place.refilled(nodes, Private),)+)
            }
        }
    )+};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

impl<A: sealed::HasNodes> AnyArray for A {}
impl<A: AnyArray> Arrays for A {}

pub(crate) fn nodes_of<'a>(arrays: &[&'a dyn AnyArray]) -> Vec<&'a Node> {
    let mut nodes = Vec::new();
    arrays.iter().for_each(|&array| array.list(&mut nodes, Private));
    nodes
}

/// The inverse of [`nodes_of`], for arrays `like` these.
pub(crate) fn arrays_of<A: Arrays>(like: &A, nodes: Vec<Node>) -> A {
    like.refilled(&mut nodes.into_iter(), Private)
}

/// Evaluates several arrays at once, so that they share kernels and common subexpressions.
///
/// ```
/// # use vsip::prelude::*;
/// let power = Vector::from(vec![1.0_f32, -3.0, 2.0]).square();
/// let (total, peak) = (power.sum(), power.argmax());
/// assert_eq!(vsip::explain(&[&power, &total, &peak]).kernel_count(), 1);
/// vsip::eval(&[&power, &total, &peak])?;
/// assert_eq!((total.get()?, peak.get()?), (14.0, 1));
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn eval(arrays: &[&dyn AnyArray]) -> Result<()> {
    vsip_core::run::evaluate(&nodes_of(arrays))
}

/// The kernels that [`eval`] would run, with their plans and code. Nothing is compiled or run.
pub fn explain(arrays: &[&dyn AnyArray]) -> Explanation {
    vsip_core::run::explain(nodes_of(arrays))
}
