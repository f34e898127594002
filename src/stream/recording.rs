//! A chain that is recorded once and replayed.

use std::fmt;

use vsip_core::graph::Node;
use vsip_core::{Literal, record};

use crate::together::{nodes_of, rebuilt};
use crate::{Arrays, Result};

/// A fixed chain that is recorded on its first blocks, and then replayed without building its graph: on a
/// GPU, as one CUDA graph.
///
/// Its results are those of calling the chain on every block. Filters, oscillators, random streams and any
/// arrays that the chain keeps from block to block, for up to 64 blocks, all carry on. The chain is called
/// for the first three blocks or more, until it repeats itself, and never again. So it must treat all blocks
/// alike: a count that it keeps on the host stops there, and so does all else that it does.
///
/// These are refused, with an error that says which it was:
/// - reading an array on the host within the chain, or using another device;
/// - a block of another shape;
/// - shapes, numbers or host data within the chain that keep changing in the first blocks, as when a
///   block is not a multiple of a decimation. Pass what changes as an input.
///
/// It keeps a buffer for each kernel's result, and a write within the chain copies its whole array.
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
    recording: record::Recording,
    /// The form of the chain's outputs, with none of their memory.
    pattern: Option<O>,
}

type Chain<I, O> = dyn FnMut(&I) -> Result<O> + Send;

impl<I: Arrays, O: Arrays> Recording<I, O> {
    /// Takes over `chain`, with the filters that it owns. Its input and its output are each an array, or a
    /// tuple or a `Vec` of them.
    pub fn new(chain: impl FnMut(&I) -> Result<O> + Send + 'static) -> Self {
        Self { chain: Box::new(chain), recording: record::Recording::default(), pattern: None }
    }

    /// The outputs for the next block, evaluated. They are values like any other, which later blocks leave
    /// alone.
    pub fn run(&mut self, block: &I) -> Result<O> {
        let Self { chain, recording, pattern } = self;
        let outputs = recording.run(&nodes_of(&[block]), |inputs| {
            let outputs = chain(&rebuilt(block, inputs))?;
            let nodes: Vec<Node> = nodes_of(&[&outputs]).into_iter().cloned().collect();
            let blank = |node: &Node| {
                Node::constant(node.context(), Literal::zero(node.dtype()), node.shape())
            };
            *pattern = Some(rebuilt(&outputs, nodes.iter().map(blank).collect::<Result<_>>()?));
            Ok(nodes)
        })?;
        Ok(rebuilt(pattern.as_ref().expect("the chain has run"), outputs))
    }

    /// Whether the recording is complete, so that the chain will not be called again.
    pub fn is_replaying(&self) -> bool {
        self.recording.is_replaying()
    }
}

impl<I, O> fmt::Debug for Recording<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recording")
            .field("is_replaying", &self.recording.is_replaying())
            .finish_non_exhaustive()
    }
}
