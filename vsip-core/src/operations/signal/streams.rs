//! What front ends need of the streaming filters, beyond filtering itself.

use super::coefficients;
use crate::Result;
use crate::graph::Node;
use crate::operations::expressions::last_axis;
use crate::operations::{Cascade, Filter, Method};

/// A decimating FIR filter that can tell how many outputs a block will give, and whose channels it holds.
#[derive(Clone)]
pub struct FirStream {
    filter: Filter,
    /// The samples so far, modulo the decimation.
    position: usize,
    /// The key of the channels so far, if a front end has given one.
    channels: Option<u64>,
}

impl FirStream {
    /// As [`Filter::new`].
    pub fn new(taps: &Node, decimation: usize, method: Method) -> Result<Self> {
        Ok(Self { filter: Filter::new(taps, decimation, method)?, position: 0, channels: None })
    }

    /// The taps.
    pub fn taps(&self) -> &Node {
        self.filter.taps()
    }

    /// Input samples per output.
    pub fn decimation(&self) -> usize {
        self.filter.ratio().1
    }

    /// As [`Filter::apply`].
    pub fn apply(&mut self, block: &Node) -> Result<Node> {
        let output = self.filter.apply(block)?;
        self.position = (self.position + block.shape()[last_axis(block)]) % self.decimation();
        Ok(output)
    }

    /// The outputs of each channel, if the next block has `len` samples.
    pub fn output_len(&self, len: usize) -> usize {
        let outputs = |samples: usize| samples.div_ceil(self.decimation());
        outputs(self.position.saturating_add(len)) - outputs(self.position)
    }

    /// Whether the next block's channels, which `key` stands for, are those of the earlier blocks. A front end that
    /// shares channels among processes needs this, since other channels may have the same shape.
    pub fn continues_channels(&mut self, key: u64) -> bool {
        *self.channels.get_or_insert(key) == key
    }

    /// Forgets the stream so far.
    pub fn reset(&mut self) {
        self.filter.reset();
        (self.position, self.channels) = (0, None);
    }
}

/// A recursive filter at rest, from `f32` or `f64` rows of `b0, b1, b2, a0, a1, a2`, and those rows in `f64`.
pub fn cascade(sections: &Node) -> Result<(Cascade, Node)> {
    Cascade::check_shape(sections.shape())?;
    let values = coefficients::read(sections, "a filter's sections")?;
    let cascade = Cascade::new(sections.context(), values.as_chunks().0)?;
    Ok((cascade, Node::from_vec(sections.context(), sections.shape(), values)?))
}
