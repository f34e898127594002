//! A chain whose launches are reused from block to block.

use std::fmt;

use vsip_core::graph::Node;
use vsip_core::run::{evaluate, plans_made};

use crate::together::nodes_of;
use crate::{Arrays, Result};

/// A chain that is called for each block, and whose launches are reused: on a GPU, as one CUDA graph.
///
/// Its results are always those of calling the chain, which may do anything: change a gain, branch, read an
/// array, or use other threads. A block that launches the same kernels as an earlier one costs the host less.
///
/// ```
/// # use vsip::prelude::*;
/// let mut tuner = vsip::signal::Oscillator::new(0.1, 1.0)?;
/// let mut fir = Fir::decimating(&Vector::from([0.5_f32, 0.5]), 2)?;
/// let mut receiver = vsip::stream::Recording::new(move |x: &Vector<f32>| {
///     Ok(fir.apply(&(x * tuner.next_block::<f32>(x.len()))).norm_sqr().mean())
/// });
/// for _ in 0..10 {
///     let power = receiver.run(&Vector::ones(64))?;
///     assert!(power.get()? > 0.85);
/// }
/// assert!(receiver.is_replaying());
/// # Ok::<(), vsip::Error>(())
/// ```
pub struct Recording<I, O> {
    chain: Box<Chain<I, O>>,
    is_replaying: bool,
    /// The last block and its outputs, if the chain has taken it but they could not be evaluated.
    unfinished: Option<(Vec<Node>, O)>,
}

type Chain<I, O> = dyn FnMut(&I) -> Result<O> + Send;

impl<I: Arrays, O: Arrays> Recording<I, O> {
    /// Takes over `chain`, with the filters that it owns. Its input and its output are each an array, or a
    /// tuple or a `Vec` of them.
    pub fn new(chain: impl FnMut(&I) -> Result<O> + Send + 'static) -> Self {
        Self { chain: Box::new(chain), is_replaying: false, unfinished: None }
    }

    /// Calls the chain on the next block, and evaluates its outputs. If they cannot be evaluated, as for lack of
    /// memory, give the same arrays again: that tries once more, without calling the chain twice.
    pub fn run(&mut self, block: &I) -> Result<O> {
        let inputs = nodes_of(&[block]);
        evaluate(&inputs)?;
        let is_retry = |(earlier, _): &(Vec<Node>, O)| {
            earlier.iter().map(Node::id).eq(inputs.iter().map(|input| input.id()))
        };
        let mut outputs = self.unfinished.take().filter(is_retry).map(|(_, outputs)| outputs);
        let plans = plans_made();
        let mut work = || {
            let made = outputs.take().map_or_else(|| (self.chain)(block), Ok)?;
            evaluate(&nodes_of(&[outputs.insert(made)]))
        };
        let outcome = match inputs.first().filter(|_| self.is_replaying) {
            Some(input) => input.context().main().backend.batch(&mut work),
            None => work(),
        };
        self.is_replaying = outcome.is_ok() && plans_made() == plans;
        if let Err(error) = outcome {
            let inputs = inputs.into_iter().cloned().collect();
            self.unfinished = outputs.map(|outputs| (inputs, outputs));
            return Err(error);
        }
        Ok(outputs.expect("the chain has succeeded"))
    }

    /// Whether the last block launched only kernels that had been planned before.
    pub fn is_replaying(&self) -> bool {
        self.is_replaying
    }
}

impl<I, O> fmt::Debug for Recording<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("is_replaying", &self.is_replaying)
            .finish_non_exhaustive()
    }
}
