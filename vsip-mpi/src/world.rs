//! The ranks of a job, and the check that keeps them in step.

use std::cell::{Cell, Ref, RefCell};
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use mpi::collective::SystemOperation;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Root};
use vsip::{Device, Error, ErrorKind, Result};

use crate::Transport;
use crate::job::abort_together;
use crate::movement::Staging;

/// The ranks of a job, as one of them sees them. [`run`](crate::run) makes it.
///
/// It stays on its thread, and so do maps and distributed arrays. Local parts go anywhere.
#[derive(Clone)]
pub struct World(Rc<Inner>);

struct Inner {
    /// It is freed when the job ends, however long the arrays live.
    ranks: RefCell<Option<SimpleCommunicator>>,
    rank: usize,
    size: usize,
    device: Device,
    transport: Transport,
    is_all_in_host_memory: bool,
    staging: Staging,
    traffic: Cell<Traffic>,
    /// The method that the program has called, which the ranks compare when they meet.
    method: Cell<Option<&'static str>>,
}

/// Those that one rank can tell the others of. Any other arrives as the first.
const ERROR_KINDS: [ErrorKind; 9] = {
    use ErrorKind::*;
    [Device, OutOfMemory, Io, Shape, Index, InvalidArgument, DeviceMismatch, Unavailable, Compile]
};

/// Restores the method, even after a panic.
struct Resume<'a>(&'a Inner, Option<&'static str>);

impl Drop for Resume<'_> {
    fn drop(&mut self) {
        self.0.method.set(self.1);
    }
}

/// What one rank has communicated so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// The times that it met the other ranks, to check that they are in step.
    pub meetings: u64,
    /// The meetings that were followed by an exchange of elements.
    pub exchanges: u64,
    /// Messages of elements that it sent.
    pub messages: u64,
    /// Their bytes.
    pub bytes: u64,
}

impl World {
    pub(crate) fn new(ranks: SimpleCommunicator, device: Device) -> Result<Self> {
        let transport = Transport::for_device(&device)?;
        let [is_any_on_a_gpu] = greatest(&ranks, [u64::from(!device.is_cpu())]);
        Ok(Self(Rc::new(Inner {
            rank: ranks.rank() as usize,
            size: ranks.size() as usize,
            ranks: RefCell::new(Some(ranks)),
            device,
            transport,
            is_all_in_host_memory: is_any_on_a_gpu == 0,
            staging: Staging::default(),
            traffic: Cell::default(),
            method: Cell::default(),
        })))
    }

    /// This process's number, from 0.
    pub fn rank(&self) -> usize {
        self.0.rank
    }

    /// The number of ranks.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Where this rank computes. The ranks of a node take its GPUs in turn, or the CPU if it has none.
    /// `VSIP_DEVICE=cpu` or `cuda:N` chooses for them, and with `cuda` a missing GPU is an error.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// How this rank's messages leave its device.
    pub fn transport(&self) -> Transport {
        self.0.transport
    }

    /// What this rank has communicated so far.
    pub fn traffic(&self) -> Traffic {
        self.0.traffic.get()
    }

    /// Waits until every rank is here and its device has finished.
    pub fn barrier(&self) -> Result<()> {
        self.agree("waiting at a barrier", (), self.device().synchronize())
    }

    pub(crate) fn is_all_in_host_memory(&self) -> bool {
        self.0.is_all_in_host_memory
    }

    pub(crate) fn staging(&self) -> &Staging {
        &self.0.staging
    }

    pub(crate) fn count(&self, change: impl FnOnce(&mut Traffic)) {
        let mut traffic = self.traffic();
        change(&mut traffic);
        self.0.traffic.set(traffic);
    }

    pub(crate) fn check_rank(&self, rank: usize) -> Result<()> {
        if rank >= self.size() {
            fail!(Index, "there is no rank {rank} in a job of {}", self.size());
        }
        Ok(())
    }

    pub(crate) fn ranks(&self) -> Result<Ref<'_, SimpleCommunicator>> {
        Ref::filter_map(self.0.ranks.borrow(), Option::as_ref)
            .map_err(|_| Error::new(ErrorKind::Unavailable, "the MPI job has ended"))
    }

    /// Runs the body of a method, which names its meetings unless another method has called it.
    pub(crate) fn during<R>(&self, method: &'static str, body: impl FnOnce() -> R) -> R {
        let outer = Resume(&self.0, self.0.method.get());
        self.0.method.set(outer.1.or(Some(method)));
        body()
    }

    /// Meets the other ranks. If one is not `doing` the same, with the same `details`, it ends the job. If one's
    /// `outcome` is an error, all get one. Every communication starts here, and so none can wait for ever.
    pub(crate) fn agree<R>(
        &self,
        doing: &str,
        details: impl Hash,
        outcome: Result<R>,
    ) -> Result<R> {
        let (ranks, mut hasher) = (self.ranks()?, DefaultHasher::new());
        let doing = &self
            .0
            .method
            .get()
            .map_or(doing.to_owned(), |method| format!("in `{method}`, {doing}"));
        (doing, details).hash(&mut hasher);
        self.count(|traffic| traffic.meetings += 1);
        let failed = if outcome.is_err() { self.rank() as u64 + 1 } else { 0 };
        let [highest, lowest, failed] =
            greatest(&ranks, [hasher.finish(), !hasher.finish(), failed]);
        if highest != !lowest {
            // Two ranks that differ, so that the message stays short in a large job.
            let holder = |hash| if hasher.finish() == hash { self.rank() as u64 } else { 0 };
            let mut pair = greatest(&ranks, [holder(highest), holder(!lowest)]);
            pair.sort_unstable();
            let [first, second] = pair.map(|rank| text_of(&ranks, rank as usize, doing));
            let ([a, b], second) =
                (pair, if first == second { "too, with other arguments" } else { &second });
            abort_together(
                &ranks,
                &format!("the ranks disagree: rank {a} is {first}, and rank {b} is {second}"),
            );
        }
        let Some(failed) = (failed as usize).checked_sub(1) else { return outcome };
        let message = outcome.as_ref().err().map(Error::to_string).unwrap_or_default();
        let message = text_of(&ranks, failed, &message);
        let index = |error: &Error| ERROR_KINDS.iter().position(|&kind| kind == error.kind());
        let kind =
            items_of(&ranks, failed, &[outcome.as_ref().err().and_then(index).unwrap_or(0)])[0];
        outcome.and(Err(Error::new(ERROR_KINDS[kind], format!("rank {failed} failed: {message}"))))
    }

    /// The `items` of rank `root`. The ranks have agreed to do this.
    pub(crate) fn broadcast(&self, root: usize, items: &[usize]) -> Result<Vec<usize>> {
        Ok(items_of(&*self.ranks()?, root, items))
    }

    pub(crate) fn finish(&self) -> Result<()> {
        self.agree("finished", (), Ok(()))?;
        self.0.ranks.take();
        Ok(())
    }
}

fn greatest<const N: usize>(ranks: &SimpleCommunicator, own: [u64; N]) -> [u64; N] {
    let mut greatest = [0; N];
    ranks.all_reduce_into(&own[..], &mut greatest[..], SystemOperation::max());
    greatest
}

fn items_of<T>(ranks: &SimpleCommunicator, root: usize, own: &[T]) -> Vec<T>
where
    T: mpi::traits::Equivalence + Clone + Default,
{
    let (root, mut len, mut items) = (ranks.process_at_rank(root as i32), own.len(), own.to_vec());
    root.broadcast_into(&mut len);
    items.resize(len, T::default());
    if len > 0 {
        root.broadcast_into(&mut items[..]);
    }
    items
}

fn text_of(ranks: &SimpleCommunicator, root: usize, own: &str) -> String {
    String::from_utf8_lossy(&items_of(ranks, root, own.as_bytes())).into_owned()
}

impl PartialEq for World {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "rank {} of {}, on {}", self.rank(), self.size(), self.device())
    }
}
