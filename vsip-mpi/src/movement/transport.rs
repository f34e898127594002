//! Carries messages between the memories of the ranks' devices.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{c_int, c_void};
use std::ops::Range;

use mpi::datatype::{DynBuffer, DynBufferMut};
use mpi::traits::{Communicator, Destination, Equivalence, Source};
use vsip::stream::Pinned;
use vsip::{Array, Device, Element, IxDyn, Result};

use crate::World;

/// MPI counts in 32 bits, so a longer message goes in pieces.
const MAX_BYTES: usize = 1 << 30;

/// How a rank's messages leave its device. `VSIP_MPI_TRANSPORT=direct` or `pinned` overrides the choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transport {
    /// MPI reads and writes the device's memory. It is chosen for the CPU, and where MPI says that it is CUDA-aware.
    Direct,
    /// Messages pass through pinned host memory.
    Pinned,
}

impl Transport {
    pub(crate) fn for_device(device: &Device) -> Result<Self> {
        let name = std::env::var("VSIP_MPI_TRANSPORT").unwrap_or_default();
        match &name.trim().to_lowercase()[..] {
            "" if device.is_cpu() || is_cuda_aware() => Ok(Self::Direct),
            "direct" => Ok(Self::Direct),
            "" | "pinned" => Ok(Self::Pinned),
            _ => fail!(InvalidArgument, "VSIP_MPI_TRANSPORT is `direct` or `pinned`, not `{name}`"),
        }
    }
}

/// The question is an extension of Open MPI and MPICH, so it is looked up rather than linked.
fn is_cuda_aware() -> bool {
    // SAFETY: the name ends in a zero, and the function that has it takes nothing and returns an `int`.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, c"MPIX_Query_cuda_support".as_ptr());
        std::mem::transmute::<*mut c_void, Option<extern "C" fn() -> c_int>>(address)
            .is_some_and(|query| query() == 1)
    }
}

/// Consecutive elements for or from another rank.
pub struct Message {
    pub peer: usize,
    /// Whether they are in the packing buffer, and not the array.
    pub is_packed: bool,
    pub elements: Range<usize>,
}

/// What goes one way. With [`Transport::Pinned`], all of it is packed.
pub struct Mail<'a, T> {
    pub array: Array<T, IxDyn>,
    pub buffer: Array<T, IxDyn>,
    pub messages: &'a [Message],
}

/// A pair of pinned buffers for each element type, kept because pinning is slow.
#[derive(Default)]
pub struct Staging(RefCell<HashMap<TypeId, Box<dyn Any>>>);

impl Staging {
    fn take<T: Element>(&self, lens: [usize; 2]) -> Result<[Pinned<T>; 2]> {
        let kept = self.0.borrow_mut().remove(&TypeId::of::<T>());
        let [outgoing, incoming] =
            match kept.and_then(|kept| kept.downcast::<[Pinned<T>; 2]>().ok()) {
                Some(kept) => kept.map(Some),
                None => [None, None],
            };
        let holding = |kept: Option<Pinned<T>>, len| {
            kept.filter(|kept| kept.len() >= len).map_or_else(|| Pinned::new(len), Ok)
        };
        Ok([holding(outgoing, lens[0])?, holding(incoming, lens[1])?])
    }

    fn keep<T: Element>(&self, buffers: [Pinned<T>; 2]) {
        self.0.borrow_mut().insert(TypeId::of::<T>(), Box::new(buffers));
    }
}

/// Sends the first mail, and gives back the second filled. `agree` is called once, before any message, with the
/// outcome so far.
pub fn exchange<'a, T: Element>(
    world: &World,
    prepared: Result<(Mail<'a, T>, Mail<'a, T>)>,
    agree: impl Fn(Result<()>) -> Result<()>,
) -> Result<Mail<'a, T>> {
    let mut has_met = false;
    let outcome = prepared.and_then(|(outgoing, mut incoming)| {
        let (sent, received) = (outgoing.messages, incoming.messages);
        let carry = |sources: [*const T; 2], targets: [*mut T; 2]| {
            world.device().synchronize()?;
            has_met = true;
            agree(Ok(()))?;
            // SAFETY: each caller lends the arrays and buffers that the messages were planned for.
            unsafe { post(world, (sent, sources), (received, targets)) }
        };
        match world.transport() {
            Transport::Pinned => through_pinned_memory(world, &outgoing, &mut incoming, carry),
            Transport::Direct => in_device_memory(world, &outgoing, &mut incoming, carry),
        }
        .map(|()| incoming)
    });
    match outcome {
        Err(error) if !has_met => agree(Err(error.clone())).and(Err(error)),
        outcome => outcome,
    }
}

fn through_pinned_memory<T: Element>(
    world: &World,
    outgoing: &Mail<'_, T>,
    incoming: &mut Mail<'_, T>,
    carry: impl FnOnce([*const T; 2], [*mut T; 2]) -> Result<()>,
) -> Result<()> {
    let lens = [outgoing.buffer.len(), incoming.buffer.len()];
    let [mut sent, mut received] = world.staging().take::<T>(lens)?;
    outgoing.buffer.copy_to_slice(&mut sent[..lens[0]])?;
    carry([std::ptr::null(), sent.as_ptr()], [std::ptr::null_mut(), received.as_mut_ptr()])?;
    // Its memory goes back to the pool, from which the upload takes it.
    incoming.buffer = Array::zeros(&[0][..]);
    incoming.buffer = Array::from_shape_slice(&lens[1..], &received[..lens[1]])?;
    world.staging().keep([sent, received]);
    Ok(())
}

fn in_device_memory<T: Element>(
    world: &World,
    outgoing: &Mail<'_, T>,
    Mail { array, buffer, .. }: &mut Mail<'_, T>,
    carry: impl FnOnce([*const T; 2], [*mut T; 2]) -> Result<()>,
) -> Result<()> {
    if world.device().is_cpu() {
        let sources = [outgoing.array.as_slice()?.as_ptr(), outgoing.buffer.as_slice()?.as_ptr()];
        return carry(sources, [array.as_mut_ptr()?, buffer.as_mut_ptr()?]);
    }
    let stream = world.device().raw_stream()?;
    // SAFETY: the stream is the device's own. `carry` waits for it first, and returns when MPI has finished.
    unsafe {
        outgoing.array.with_device_pointer(stream, |source| {
            outgoing.buffer.with_device_pointer(stream, |packed| {
                array.with_device_pointer_mut(stream, |target| {
                    buffer.with_device_pointer_mut(stream, |arrivals| {
                        carry([source as _, packed as _], [target as _, arrivals as _])
                    })?
                })?
            })?
        })?
    }
}

/// Starts every message, and waits for all. Those between two ranks arrive in the order that they were sent.
///
/// # Safety
/// Each pair of addresses is that of the array and the buffer that its messages lie in, which MPI can reach.
/// Nothing else uses the targets meanwhile.
unsafe fn post<T>(
    world: &World,
    (sent, sources): (&[Message], [*const T; 2]),
    (received, targets): (&[Message], [*mut T; 2]),
) -> Result<()> {
    let (ranks, byte) = (world.ranks()?, u8::equivalent_datatype());
    let outgoing: Vec<_> = pieces(sent, sources.map(<*const T>::cast_mut))
        // SAFETY: the caller vouches for the memory.
        .map(|(peer, start, len)| (peer, unsafe { DynBuffer::from_raw(start, len, byte) }))
        .collect();
    let mut incoming: Vec<_> = pieces(received, targets)
        // SAFETY: as above, and no two messages overlap.
        .map(|(peer, start, len)| (peer, unsafe { DynBufferMut::from_raw(start, len, byte) }))
        .collect();
    world.count(|traffic| {
        traffic.exchanges += 1;
        traffic.messages += outgoing.len() as u64;
        traffic.bytes += outgoing.iter().map(|(_, piece)| piece.len() as u64).sum::<u64>();
    });
    mpi::request::scope(|scope| {
        let receive =
            |(peer, piece)| ranks.process_at_rank(peer).immediate_receive_into(scope, piece);
        let send = |(peer, piece)| ranks.process_at_rank(peer).immediate_send(scope, piece);
        let receipts: Vec<_> =
            incoming.iter_mut().map(|(peer, piece)| (*peer, piece)).map(receive).collect();
        let sendings: Vec<_> =
            outgoing.iter().map(|(peer, piece)| (*peer, piece)).map(send).collect();
        receipts.into_iter().for_each(|request| request.wait_without_status());
        sendings.into_iter().for_each(|request| request.wait_without_status());
    });
    Ok(())
}

/// The rank, address and bytes of each piece of each message.
fn pieces<T>(
    messages: &[Message],
    bases: [*mut T; 2],
) -> impl Iterator<Item = (i32, *mut u8, i32)> {
    messages.iter().flat_map(move |Message { peer, is_packed, elements }| {
        let start = bases[usize::from(*is_packed)].wrapping_add(elements.start).cast::<u8>();
        let bytes = elements.len() * size_of::<T>();
        (0..bytes).step_by(MAX_BYTES).map(move |done| {
            (*peer as i32, start.wrapping_add(done), (bytes - done).min(MAX_BYTES) as i32)
        })
    })
}
