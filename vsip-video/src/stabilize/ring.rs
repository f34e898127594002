//! The recent frames of one kind of plane, on the device.

use vsip::Result;
use vsip::prelude::*;

use crate::Component;

/// Frames one below the other, so that one warp can read from any of them.
pub struct RingBuffer<T: Component> {
    /// The rows of a frame.
    height: usize,
    /// The frames that it keeps, once the clip has been that long.
    capacity: usize,
    /// `[planes, frames * (rows + 2), columns]`. Each frame has its first and last rows twice, so that no tap
    /// reaches the frame above or below.
    samples: Option<Tensor<T>>,
}

impl<T: Component> RingBuffer<T> {
    pub fn new(height: usize, capacity: usize) -> Self {
        Self { height, capacity, samples: None }
    }

    /// Keeps `[planes, rows, columns]` in place of the oldest frame. Frames come in order.
    pub fn record(&mut self, frame: usize, planes: &Tensor<T>) -> Result<()> {
        let padded = planes.pad(Axis(1), (1, 1), Pad::Edge);
        let (top, height) = (self.top_of(frame) - 1, padded.dim().1);
        let Some(samples) = &mut self.samples else { return self.samples.insert(padded).eval() };
        if samples.dim().1 == top {
            let more = (7 * top).min(self.capacity * height - top);
            *samples = samples.pad(Axis(1), (0, more), Pad::Constant(T::default()));
        }
        samples.try_assign_slice(s![.., top..top + height, ..], padded)?;
        samples.eval()
    }

    /// A frame as it came.
    pub fn frame(&self, frame: usize) -> Tensor<T> {
        let top = self.top_of(frame);
        self.samples().slice(s![.., top..top + self.height, ..])
    }

    pub fn samples(&self) -> &Tensor<T> {
        self.samples.as_ref().expect("a frame is recorded before it is read")
    }

    /// The row of the samples at which a frame starts.
    pub fn top_of(&self, frame: usize) -> usize {
        frame % self.capacity * (self.height + 2) + 1
    }
}
