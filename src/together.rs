//! Evaluates arrays of any types together.

use ndarray::Dimension;
use vsip_core::graph::Node;

use crate::{Array, Element, Explanation, Result};

/// An array of any element type and rank, or a `Vec` of arrays.
pub trait AnyArray: sealed::HasNodes {}

mod sealed {
    pub trait HasNodes {
        fn list<'a>(&'a self, nodes: &mut Vec<&'a super::Node>);
    }
}

impl<T: Element, D: Dimension> sealed::HasNodes for Array<T, D> {
    fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>) {
        nodes.push(&self.node);
    }
}

impl<A: AnyArray> sealed::HasNodes for Vec<A> {
    fn list<'a>(&'a self, nodes: &mut Vec<&'a Node>) {
        self.iter().for_each(|array| array.list(nodes));
    }
}

impl<T: Element, D: Dimension> AnyArray for Array<T, D> {}
impl<A: AnyArray> AnyArray for Vec<A> {}

fn nodes_of<'a>(arrays: &[&'a dyn AnyArray]) -> Vec<&'a Node> {
    let mut nodes = Vec::new();
    arrays.iter().for_each(|&array| array.list(&mut nodes));
    nodes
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
