//! The shared, immutable node that an array is a handle on.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering, Ordering::Relaxed, fence};

use smallvec::SmallVec;

use super::summary::Summary;
use super::{Kind, Overlap, WeakNode, WeakNodes, note_bytes_made};
use crate::layout::Layout;
use crate::memory::{Buffer, HostData};
use crate::primitive::Elements;
use crate::sync::{SpinGuard, SpinLock, WriteOnce};
use crate::{Context, DType, Result, Shape, fail};

/// An array's value: a recipe until it is evaluated, and a dense buffer from then on.
#[derive(Clone)]
pub struct Node(pub(super) Arc<Inner>);

pub(crate) type Operands = SmallVec<[Node; 2]>;

pub(super) struct Inner {
    context: Context,
    dtype: DType,
    shape: Shape,
    len: usize,
    kind: Kind,
    summary: Summary,
    /// How often it has been computed without being stored. Only a hint, so races do no harm.
    evaluations: AtomicU32,
    /// Whether the overlap in its links holds, which spares most nodes the lock.
    overlaps: AtomicBool,
    /// Likewise, whether its links have a device copy.
    is_copied: AtomicBool,
    /// Whether a [tape](super::Tape) has recorded it, which may since have been closed.
    pub(super) was_recorded: AtomicBool,
    /// Set before the recipe is given up, so one or the other is always there.
    buffer: WriteOnce<Buffer>,
    /// Held only for a few instructions, and never across an evaluation.
    state: SpinLock<State>,
}

pub(super) struct State {
    pub(super) recipe: Recipe,
    /// Whether it must be stored before anything that reads it is planned.
    pub(super) must_materialise: bool,
    /// Few nodes have any.
    links: Option<Box<Links>>,
}

/// The nodes that it knows of, other than its operands. They may hold it, so it does not hold them.
#[derive(Default)]
struct Links {
    readers: Readers,
    further_outputs: FurtherOutputs,
    overlap: Option<Overlap>,
    device_copy: Option<DeviceCopy>,
}

/// The copy that the main device has of a node on the host.
enum DeviceCopy {
    Pending(WeakNode),
    /// It has let go of its source, which can therefore hold it.
    Stored(Node),
}

type FurtherOutputs = SmallVec<[(Elements, WeakNode); 1]>;

/// What a write must know of the pending nodes that read an array.
#[derive(Default)]
pub(crate) struct Readers {
    /// Its views, and other nodes that are much smaller than it.
    pub(crate) nodes: WeakNodes,
    /// The bytes that have been moved in storing large ones, to spare it a copy.
    pub(crate) spent: usize,
}

/// How to fill a node's buffer.
pub(crate) enum Recipe {
    Compute(Operands),
    Upload(Arc<HostData>),
    Done,
}

impl Node {
    /// A node with no checks and no bookkeeping. `shape` is within the limit.
    #[inline(always)]
    pub(crate) fn raw(
        context: Context,
        kind: Kind,
        dtype: DType,
        shape: Shape,
        recipe: Recipe,
    ) -> Self {
        // Allocating first lets the node be built where it will live, which saves a fifth of the
        // time.
        let place = Arc::<Inner>::new_uninit();
        let len: usize = shape.iter().product();
        let must_materialise = kind.is_materialisation_point();
        let summary = match &recipe {
            Recipe::Compute(operands) => Summary::of(&kind, dtype, len, operands),
            _ => Summary::leaf(len * dtype.size()),
        };
        let may_record =
            matches!(&recipe, Recipe::Compute(operands) if operands.iter().any(Self::was_recorded));
        let (evaluations, overlaps, is_copied, was_recorded, buffer) = Default::default();
        let state = SpinLock::new(State { recipe, must_materialise, links: None });
        let inner = Inner {
            context,
            dtype,
            shape,
            len,
            kind,
            summary,
            evaluations,
            overlaps,
            is_copied,
            was_recorded,
            buffer,
            state,
        };
        // SAFETY: nothing else has the allocation, and the write initialises all of it.
        let node = unsafe {
            Arc::as_ptr(&place).cast::<Inner>().cast_mut().write(inner);
            Self(place.assume_init())
        };
        if may_record {
            node.record();
        }
        node
    }

    /// A stored node. `buffer` holds the elements, or will before any later work reads them.
    pub(crate) fn from_buffer(
        context: &Context,
        dtype: DType,
        shape: &[usize],
        buffer: Buffer,
    ) -> Self {
        let node = Self::raw(context.clone(), Kind::Data, dtype, shape.into(), Recipe::Done);
        note_bytes_made(node.bytes());
        // SAFETY: the node is new, and nothing else holds it.
        unsafe { node.0.buffer.set(buffer) };
        node
    }

    /// A node on the same device whose elements nothing reads.
    pub(crate) fn scratch(&self, Elements { dtype, len }: Elements) -> Self {
        Self::raw(self.context().clone(), Kind::Data, dtype, [len][..].into(), Recipe::Done)
    }

    /// Stands for an argument of a step that is being traced, with this node's type and device. It never
    /// has elements.
    pub(crate) fn placeholder(&self, shape: &[usize]) -> Self {
        let mut node =
            Self::raw(self.context().clone(), Kind::Data, self.dtype(), shape.into(), Recipe::Done);
        Arc::get_mut(&mut node.0).expect("it is new").summary = Summary::traced();
        node
    }

    /// Whether it is a [placeholder](Self::placeholder), or is computed from one.
    #[inline]
    pub(crate) fn is_traced(&self) -> bool {
        self.0.summary.is_traced
    }

    #[inline]
    pub(crate) fn check_untraced(&self) -> Result<()> {
        if self.is_traced() {
            fail!(
                InvalidArgument,
                "an array of a recurrence's step cannot be read on the host or evaluated, as `get`, `==`, \
                 `positions` and the factorisations would, since the step is traced before there are any values: choose with `select`, and return what you want to see"
            );
        }
        Ok(())
    }

    /// Gives a new primitive or call the nodes of its outputs after the first, which the step that
    /// computes it then fills. Each is an [`Output`](Kind::Output) of it, or else has a cheaper
    /// recipe of its own for the same elements. One that is in another context is left to that recipe.
    pub(crate) fn set_further_outputs<'a>(&self, outputs: impl IntoIterator<Item = &'a Self>) {
        let entry = |output: &Self| {
            let node = (output.context() == self.context()).then(|| WeakNode::new(output));
            (Elements::new(output.dtype(), output.len()), node.unwrap_or_default())
        };
        let outputs: FurtherOutputs = outputs.into_iter().map(entry).collect();
        if !outputs.is_empty() {
            self.state().links.get_or_insert_default().further_outputs = outputs;
        }
    }

    pub(super) fn further_outputs(&self) -> FurtherOutputs {
        self.state().links.as_ref().map(|links| links.further_outputs.clone()).unwrap_or_default()
    }

    /// Which of its elements are known to be equal.
    #[inline]
    pub(crate) fn overlap(&self) -> Option<Overlap> {
        self.0.overlaps.load(Relaxed).then(|| self.state().links.as_ref()?.overlap.clone())?
    }

    /// For a node that nothing else holds yet.
    #[inline]
    pub(crate) fn set_overlap(&self, overlap: Option<Overlap>) {
        self.0.overlaps.store(overlap.is_some(), Relaxed);
        if overlap.is_some() {
            self.state().links.get_or_insert_default().overlap = overlap;
        }
    }

    /// Its copy on the main device, if it is on the host and has one.
    pub(crate) fn device_copy(&self) -> Option<Self> {
        match self.state().links.as_ref()?.device_copy.as_ref()? {
            DeviceCopy::Pending(copy) => copy.upgrade(),
            DeviceCopy::Stored(copy) => Some(copy.clone()),
        }
    }

    /// Remembers `copy` until this node is written.
    pub(crate) fn note_device_copy(&self, copy: &Self, is_stored: bool) {
        let copy = match is_stored {
            true => DeviceCopy::Stored(copy.clone()),
            false => DeviceCopy::Pending(WeakNode::new(copy)),
        };
        self.0.is_copied.store(true, Relaxed);
        let mut state = self.state();
        let known = &mut state.links.get_or_insert_default().device_copy;
        if !matches!(known, Some(DeviceCopy::Stored(_))) {
            *known = Some(copy);
        }
    }

    #[cold]
    fn forget_device_copy(&self) {
        self.0.is_copied.store(false, Relaxed);
        let copy = self.state().links.as_mut().and_then(|links| links.device_copy.take());
        drop(copy);
    }

    /// Where it is held and computed.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The element type.
    #[inline]
    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    /// The length of each axis.
    #[inline]
    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    /// The number of elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// The size of the elements, were they stored.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.0.len * self.0.dtype.size()
    }

    /// Whether it is still a recipe.
    pub(crate) fn is_pending(&self) -> bool {
        self.buffer().is_none() && matches!(self.state().recipe, Recipe::Compute(_))
    }

    #[inline]
    pub(crate) fn check_device(&self, other: &Self) -> Result<()> {
        if !self.context().is_same_device(other.context()) {
            let [left, right] = [self, other].map(|node| &node.context().main().properties.name);
            let apart = if left == right { ", opened separately" } else { "" };
            fail!(
                DeviceMismatch,
                "the operands are on different devices ({left} and {right}{apart}): move one with \
                 `to_device`"
            );
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    #[inline]
    pub(super) fn state(&self) -> SpinGuard<'_, State> {
        self.0.state.lock()
    }

    #[inline]
    pub(crate) fn summary(&self) -> &Summary {
        &self.0.summary
    }

    /// Calls `user` under the node's lock, so it must not use the node.
    #[inline]
    pub(crate) fn with_readers<R>(&self, user: impl FnOnce(&mut Readers) -> R) -> R {
        user(&mut self.state().links.get_or_insert_default().readers)
    }

    /// Marks a pending node that could not be stored, so that the next read tries again and reports
    /// why.
    pub(crate) fn make_materialisation_point(&self) {
        self.state().must_materialise = true;
        self.0.summary.become_leaf(self.bytes(), self.0.summary.backlog().saturating_add(1));
    }

    #[inline]
    pub(crate) fn buffer(&self) -> Option<&Buffer> {
        self.0.buffer.get()
    }

    /// The elements, while they wait to be uploaded.
    pub(crate) fn host_data(&self) -> Option<Arc<HostData>> {
        match &self.state().recipe {
            Recipe::Upload(data) => Some(data.clone()),
            _ => None,
        }
    }

    /// The operands, or none once it is stored.
    pub(crate) fn operands(&self) -> Operands {
        match &self.state().recipe {
            Recipe::Compute(operands) => operands.clone(),
            _ => Operands::new(),
        }
    }

    /// A base that is not itself a view, where possible, and this node's place in it.
    pub(crate) fn as_view(&self) -> (Self, Layout) {
        if let Kind::View(layout) = self.kind()
            && let Some(base) = self.operands().pop()
        {
            return (base, Layout::clone(layout));
        }
        (self.clone(), Layout::dense(self.shape()))
    }

    /// What tells it from all other nodes that are alive.
    #[inline]
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// The number of handles and nodes that hold it.
    pub(crate) fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    #[inline]
    pub(crate) fn evaluations(&self) -> u32 {
        self.0.evaluations.load(Relaxed)
    }

    /// Notes that a kernel has computed it without storing it.
    #[inline]
    pub(crate) fn count_evaluation(&self) {
        self.0.evaluations.store(self.evaluations().saturating_add(1), Relaxed);
    }

    /// Makes `buffer` its elements and lets go of its operands. If another thread was first, that
    /// buffer stays, since both hold the same bits.
    #[inline]
    pub(crate) fn store(&self, buffer: Buffer) {
        let mut state = self.state();
        if self.buffer().is_some() {
            return;
        }
        // SAFETY: it is empty, and every thread that stores it holds its lock.
        unsafe { self.0.buffer.set(buffer) };
        self.0.summary.become_leaf(self.bytes(), 0);
        self.0.evaluations.store(0, Relaxed);
        let recipe = std::mem::replace(&mut state.recipe, Recipe::Done);
        drop(state);
        note_bytes_made(self.bytes());
        drop(recipe);
    }

    /// Whether it is stored and nothing but this handle can see it, so that it may be written.
    /// If so, its elements are no longer taken to overlap, or to equal its device copy.
    pub(crate) fn is_exclusive(&mut self) -> bool {
        let alone = self.holders() == 1;
        // Orders the reads of holders that have gone before the writes to come.
        fence(Ordering::Acquire);
        let is_exclusive = alone && self.buffer().is_some_and(|buffer| !buffer.is_shared());
        if is_exclusive {
            self.set_overlap(None);
            if self.0.is_copied.load(Relaxed) {
                self.forget_device_copy();
            }
        }
        is_exclusive
    }

    /// The buffer of a node that [is exclusive](Self::is_exclusive).
    pub(crate) fn into_buffer(self) -> Option<Buffer> {
        let mut node = self.0;
        loop {
            match Arc::try_unwrap(node) {
                Ok(mut inner) => return inner.buffer.take(),
                // Another thread has upgraded a weak handle, only to find that the node is stored.
                Err(shared) => node = shared,
            }
            std::thread::yield_now();
        }
    }

    /// Makes a pending view of `old` one of `new`, which has the same elements.
    pub(crate) fn replace_base(&self, old: &Self, new: &Self) {
        if let Recipe::Compute(operands) = &mut self.state().recipe
            && operands[0].id() == old.id()
        {
            operands[0] = new.clone();
        }
    }

    /// Exchanges the operands of a deferred write, which the caller has claimed.
    pub(crate) fn swap_operands(&self, other: &mut Operands) {
        if let Recipe::Compute(operands) = &mut self.state().recipe {
            std::mem::swap(operands, other);
        }
    }
}

impl Inner {
    #[inline]
    fn operands_mut(&mut self) -> Option<&mut Operands> {
        match &mut self.state.get_mut().recipe {
            Recipe::Compute(operands) => Some(operands),
            _ => None,
        }
    }
}

/// Frees a chain with a work list, because recursion would overflow the stack on a long one.
impl Drop for Inner {
    fn drop(&mut self) {
        let Some(orphans) = self.operands_mut() else { return };
        while let Some(Node(operand)) = orphans.pop() {
            if let Some(mut inner) = Arc::into_inner(operand) {
                while let Some(operand) = inner.operands_mut().and_then(Operands::pop) {
                    orphans.push(operand);
                }
            }
        }
    }
}
