//! The shared, immutable node that an array is a handle on.

use std::sync::atomic::{AtomicU32, Ordering, Ordering::Relaxed, fence};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, Weak};

use smallvec::SmallVec;

use super::Kind;
use super::growth::Burden;
use super::retention::{WeakNodes, note_bytes_made};
use crate::layout::element_count;
use crate::memory::{Buffer, HostData, lock};
use crate::{Context, DType, Literal, Result, Shape, fail};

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
    pub(super) burden: Burden,
    /// How often it has been computed without being stored. Only a hint, so races do no harm.
    evaluations: AtomicU32,
    /// Set before the recipe is given up, so one or the other is always there.
    pub(super) buffer: OnceLock<Buffer>,
    /// Held only for a few instructions, and never across an evaluation.
    state: Mutex<State>,
}

pub(super) struct State {
    pub(super) recipe: Recipe,
    /// Whether it must be stored before anything that reads it is planned.
    pub(super) boundary: bool,
    /// Pending nodes that read it and are much smaller, so that a write can get them out of the way.
    pub(super) small_readers: WeakNodes,
    /// For a filter's output, the state that its kernel can store on the side.
    pub(super) companion: Option<Weak<Inner>>,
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
        // Allocating first lets the node be built where it will live, which saves a fifth of the time.
        let place = Arc::<Inner>::new_uninit();
        let len: usize = shape.iter().product();
        let boundary = kind.is_boundary();
        let burden = Burden::of(&kind, len * dtype.size(), &recipe);
        let (small_readers, evaluations, buffer) = Default::default();
        let state = Mutex::new(State { recipe, boundary, small_readers, companion: None });
        let inner = Inner { context, dtype, shape, len, kind, burden, evaluations, buffer, state };
        // SAFETY: nothing else has the allocation, and the write initialises all of it.
        unsafe {
            Arc::as_ptr(&place).cast::<Inner>().cast_mut().write(inner);
            Self(place.assume_init())
        }
    }

    /// A pending node on its operands' device. It may evaluate part of the graph, to bound it.
    pub(crate) fn pending(
        kind: Kind,
        dtype: DType,
        shape: Shape,
        operands: Operands,
    ) -> Result<Self> {
        let (first, len) = (&operands[0], element_count(&shape)?);
        operands[1..].iter().try_for_each(|operand| first.check_device(operand))?;
        if len == 0 {
            // Folding every empty array here spares all later stages the case.
            return Self::constant(first.context(), Literal::zero(dtype), &shape);
        }
        let (context, source_len) = (first.context().clone(), first.len());
        let node = Self::raw(context, kind, dtype, shape, Recipe::Compute(operands));
        node.bound_growth();
        if len <= source_len / 2 {
            node.register_as_small_reader();
        }
        Ok(node)
    }

    /// The quick way to a pending node of this one's shape and device, which `other` shares.
    #[inline(always)]
    pub(super) fn map(self, kind: Kind, dtype: DType, other: Option<Self>) -> Self {
        let (context, shape) = (self.context().clone(), Shape::from_slice(self.shape()));
        if self.is_empty() {
            let nothing = Kind::Constant(Literal::zero(dtype));
            return Self::raw(context, nothing, dtype, shape, Recipe::Compute(Operands::new()));
        }
        let operands = match other {
            Some(other) => Operands::from_buf([self, other]),
            None => {
                let mut operands = Operands::new();
                operands.push(self);
                operands
            }
        };
        let node = Self::raw(context, kind, dtype, shape, Recipe::Compute(operands));
        node.bound_growth();
        node
    }

    /// The same value on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        if self.context() == context {
            return self.clone();
        }
        let (kind, operands) = match self.kind() {
            Kind::Constant(value) if self.is_pending() => (Kind::Constant(*value), Operands::new()),
            _ => (Kind::Transfer, smallvec::smallvec![self.clone()]),
        };
        let recipe = Recipe::Compute(operands);
        let node = Self::raw(context.clone(), kind, self.dtype(), self.shape().into(), recipe);
        node.bound_growth();
        node
    }

    /// The device.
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
        if self.context() != other.context() {
            let (left, right) = (&self.context().properties.name, &other.context().properties.name);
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
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0.state)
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
        if self.0.buffer.set(buffer).is_ok() {
            self.0.burden.become_leaf(self.bytes());
            self.0.evaluations.store(0, Relaxed);
            note_bytes_made(self.bytes());
            let recipe = std::mem::replace(&mut self.state().recipe, Recipe::Done);
            drop(recipe);
        }
    }

    /// Whether it is stored and nothing but this handle can see it, so that it may be written.
    pub(crate) fn is_exclusive(&mut self) -> bool {
        let alone = self.holders() == 1;
        // Orders the reads of holders that have gone before the writes to come.
        fence(Ordering::Acquire);
        alone && self.buffer().is_some_and(|buffer| !buffer.is_shared())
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

    /// Exchanges the operands of a pending boundary, which the caller has claimed.
    pub(crate) fn swap_operands(&self, other: &mut Operands) {
        if let Recipe::Compute(operands) = &mut self.state().recipe {
            std::mem::swap(operands, other);
        }
    }
}

impl Inner {
    #[inline]
    fn operands_mut(&mut self) -> Option<&mut Operands> {
        match &mut self.state.get_mut().unwrap_or_else(|poison| poison.into_inner()).recipe {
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
