//! Streams blocks to and from a device through pinned staging buffers, so that the copies overlap
//! its work on other blocks.

mod plain;

use std::collections::VecDeque;

use crate::backend::StagingBuffer;
use crate::graph::Node;
use crate::memory::Buffer;
use crate::{Context, DType, Element, Result, fail};

/// The blocks that may be in flight in one direction. With fewer, the bus would wait for the host.
const IN_FLIGHT: usize = 2;

/// Sends blocks of up to a fixed length to a device.
pub struct Inlet {
    context: Context,
    dtype: DType,
    capacity: usize,
    /// The next to be used is first.
    slots: VecDeque<Slot>,
}

struct Slot {
    staging: Box<dyn StagingBuffer>,
    /// The device buffer for its next block. An upload must wait for the buffer's previous user, so
    /// reserving the buffer one round early avoids waiting for the most recent blocks' work.
    target: Option<Buffer>,
}

impl Inlet {
    /// An inlet for blocks of up to `capacity` elements, to the main device whatever their size.
    pub fn new(context: &Context, dtype: DType, capacity: usize) -> Result<Self> {
        if !(1..=MAX_BYTES / dtype.size()).contains(&capacity) {
            fail!(
                InvalidArgument,
                "a block is from one element to 16 GiB, not {capacity} of {dtype}"
            );
        }
        let context = context.main();
        let slot = |_| {
            Ok(Slot { staging: context.allocate_staging(capacity * dtype.size())?, target: None })
        };
        let slots = (0..=IN_FLIGHT).map(slot).collect::<Result<_>>()?;
        Ok(Self { context: context.clone(), dtype, capacity, slots })
    }

    /// The memory of the next block, once it is free. It holds zeros or an earlier block.
    pub fn memory<T: Element>(&mut self) -> Result<&mut [T]> {
        assert_eq!(T::DTYPE, self.dtype);
        let staging = &mut self.slots[0].staging;
        staging.wait()?;
        // SAFETY: the staging buffer has room for this many, is idle, and holds zeros or elements
        // of this type.
        Ok(unsafe { std::slice::from_raw_parts_mut(staging.host().cast(), self.capacity) })
    }

    /// Starts to upload the first `len` elements of [`memory`](Self::memory), and gives them as a vector.
    pub fn send(&mut self, len: usize) -> Result<Node> {
        if !(1..=self.capacity).contains(&len) {
            fail!(
                InvalidArgument,
                "a block of this stream has 1 to {} elements, not {len}",
                self.capacity
            );
        }
        let (slot, size) = (&mut self.slots[0], self.dtype.size());
        let reserve = |staging: &mut dyn StagingBuffer| {
            let buffer = self.context.pool.allocate(self.capacity * size)?;
            staging.follow_earlier_work().map(|()| buffer)
        };
        let target = slot.target.take().map_or_else(|| reserve(slot.staging.as_mut()), Ok)?;
        // SAFETY: both hold `len` elements, and the staging buffer follows all the work that used
        // the buffer. Later work on it waits for the upload, and so does the next use of the
        // staging buffer's memory.
        unsafe { slot.staging.upload(target.address(), len * size) }?;
        // If there is no memory to reserve the buffer early, the next round allocates it when
        // needed.
        slot.target = reserve(slot.staging.as_mut()).ok();
        self.slots.rotate_left(1);
        Ok(Node::from_buffer(&self.context, self.dtype, &[len], target))
    }
}

/// The largest block, since pinned memory cannot be paged out.
const MAX_BYTES: usize = 16 << 30;

/// Brings blocks of any size back from their devices, in order.
#[derive(Default)]
pub struct Outlet {
    /// The oldest is first.
    in_flight: VecDeque<Parcel>,
    /// The blocks that have arrived. The caller may still be borrowing the last.
    arrived: Vec<Parcel>,
}

struct Parcel {
    /// Declared first so that it is dropped first, which waits for the download before the source
    /// is released.
    staging: Box<dyn StagingBuffer>,
    context: Context,
    capacity: usize,
    source: Option<Node>,
    shape: crate::Shape,
}

impl Outlet {
    /// Whether enough blocks are on their way that the oldest should be taken.
    pub fn is_full(&self) -> bool {
        self.in_flight.len() > IN_FLIGHT
    }

    /// Evaluates `block`, and starts to download it.
    pub fn send(&mut self, block: &Node) -> Result<()> {
        let (context, bytes) = (block.context(), block.bytes());
        if bytes > MAX_BYTES {
            fail!(
                InvalidArgument,
                "a block is at most 16 GiB, not shape {:?} of {}",
                block.shape(),
                block.dtype()
            );
        }
        let source = block.alias()?;
        let spare =
            self.arrived.pop().filter(|spare| spare.context == *context && spare.capacity >= bytes);
        let (mut staging, capacity) = match spare {
            Some(Parcel { staging, capacity, .. }) => (staging, capacity),
            None => {
                // Some room to spare, as a filter's blocks differ a little in length.
                let capacity = bytes + bytes / 8 + 64;
                (context.allocate_staging(capacity)?, capacity)
            }
        };
        if let Some(buffer) = source.buffer() {
            staging.follow_earlier_work()?;
            // SAFETY: both hold that many bytes, and the parcel keeps the source unchanged until it has arrived.
            unsafe { staging.download(buffer.address(), bytes) }?;
        }
        let (context, shape) = (context.clone(), block.shape().into());
        self.in_flight.push_back(Parcel {
            staging,
            context,
            capacity,
            source: Some(source),
            shape,
        });
        Ok(())
    }

    /// Waits for the oldest block, and gives its shape and its elements.
    pub fn receive<T: Element>(&mut self) -> Result<Option<(&[usize], &[T])>> {
        let Some(oldest) = self.in_flight.front_mut() else { return Ok(None) };
        oldest.staging.wait()?;
        let source = oldest.source.take().expect("it is held until it has arrived");
        assert_eq!(T::DTYPE, source.dtype());
        self.arrived.extend(self.in_flight.pop_front());
        source.buffer().map_or(Ok(()), |buffer| source.context().verify_downloaded(buffer))?;
        let parcel = self.arrived.last_mut().expect("it has just been put there");
        // SAFETY: the download has put that many elements there, and the staging buffer stays idle
        // while borrowed.
        Ok(Some((&parcel.shape, unsafe {
            std::slice::from_raw_parts(parcel.staging.host().cast(), source.len())
        })))
    }
}
