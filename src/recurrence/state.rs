//! The structures of arrays that a loop can carry.

use ndarray::Dimension;
use vsip_core::graph::Node;

use crate::{Array, Element};

/// An array, or a tuple, an array or a `Vec` of states. [`impl_state!`](crate::impl_state) adds a struct.
pub trait State: Clone {
    /// Passes `visitor` to each field, always in the same order.
    #[doc(hidden)]
    fn visit(&mut self, visitor: &mut Visitor<'_>);
}

/// Reads or replaces each array of a [`State`].
#[doc(hidden)]
pub struct Visitor<'a>(&'a mut dyn FnMut(&mut Node));

/// Makes a struct of arrays a [`State`](crate::recurrence::State). To leave out a field does not compile.
///
/// ```
/// # use vsip::prelude::*;
/// #[derive(Clone)]
/// struct Oscillator<T> {
///     phase: Scalar<T>,
///     history: Vector<T>,
/// }
/// // Generic parameters, if there are any, go in the brackets.
/// vsip::impl_state!([T: vsip::Element] Oscillator<T> { phase, history });
/// ```
#[macro_export]
macro_rules! impl_state {
    ([$($generics:tt)*] $type:ty { $($field:ident),* $(,)? }) => {
        impl<$($generics)*> $crate::recurrence::State for $type {
            fn visit(&mut self, visitor: &mut $crate::recurrence::Visitor<'_>) {
                let Self { $($field),* } = self;
                $($crate::recurrence::State::visit($field, visitor);)*
            }
        }
    };
    ($type:ident $fields:tt) => { $crate::impl_state!([] $type $fields); };
}

impl<T: Element, D: Dimension> State for Array<T, D> {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        (visitor.0)(&mut self.node);
    }
}

impl State for () {
    fn visit(&mut self, _: &mut Visitor<'_>) {}
}

impl<S: State> State for Vec<S> {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.iter_mut().for_each(|part| part.visit(visitor));
    }
}

impl<S: State, const N: usize> State for [S; N] {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.iter_mut().for_each(|part| part.visit(visitor));
    }
}

macro_rules! tuples {
    ($(($($S:ident $place:tt),+))+) => {$(
        impl<$($S: State),+> State for ($($S,)+) {
            fn visit(&mut self, visitor: &mut Visitor<'_>) {
                $(self.$place.visit(visitor);)+
            }
        }
    )+};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

pub(super) fn nodes_of(state: &impl State) -> Vec<Node> {
    let mut nodes = Vec::new();
    state.clone().visit(&mut Visitor(&mut |node| nodes.push(node.clone())));
    nodes
}

/// A structure like `pattern`, whose arrays are `nodes`, which have their types and ranks.
pub(super) fn with_nodes<S: State>(pattern: &S, nodes: Vec<Node>) -> S {
    let (mut state, mut nodes) = (pattern.clone(), nodes.into_iter());
    state.visit(&mut Visitor(&mut |node| {
        *node = nodes.next().expect("there is one for each array")
    }));
    state
}
