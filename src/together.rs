//! Evaluates arrays of any types together.

use ndarray::Dimension;
use vsip_core::graph::Node;

use crate::{Array, Element, Explanation, Result};

/// An array of any element type and rank.
pub trait AnyArray: sealed::HasNode {}

mod sealed {
    pub trait HasNode {
        fn node(&self) -> &super::Node;
    }
}

impl<T: Element, D: Dimension> sealed::HasNode for Array<T, D> {
    fn node(&self) -> &Node {
        &self.node
    }
}

impl<T: Element, D: Dimension> AnyArray for Array<T, D> {}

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
    vsip_core::run::evaluate(&arrays.iter().map(|array| array.node()).collect::<Vec<_>>())
}

/// The kernels that [`eval`] would run, with their plans and code. Nothing is compiled or run.
pub fn explain(arrays: &[&dyn AnyArray]) -> Explanation {
    vsip_core::run::explain(arrays.iter().map(|array| array.node()))
}
