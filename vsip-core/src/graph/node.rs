//! The shared, immutable node that an array is a handle on.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Weak};

use smallvec::SmallVec;

use super::Kind;
use super::growth::Burden;
use crate::layout::element_count;
use crate::memory::{Buffer, HostData, lock};
use crate::{Context, DType, Element, Literal, Result, Shape, fail};

/// An array's value: a recipe until it is evaluated, and a dense buffer from then on.
#[derive(Clone)]
pub struct Node(pub(super) Arc<Inner>);

pub(crate) type Operands = SmallVec<[Node; 3]>;

pub(super) struct Inner {
    context: Arc<Context>,
    dtype: DType,
    shape: Shape,
    len: usize,
    kind: Kind,
    pub(super) burden: Burden,
    /// How often it has been computed without being stored. Only a hint, so races do no harm.
    evaluations: AtomicU32,
    /// Held only for a few instructions, and never across an evaluation.
    state: Mutex<State>,
}

pub(super) struct State {
    pub(super) content: Content,
    /// Whether it must be stored before anything that reads it is planned.
    pub(super) boundary: bool,
    /// Pending nodes that read it and are much smaller, so that a write can get them out of the way.
    pub(super) small_readers: Vec<Weak<Inner>>,
    /// For a filter's output, the history that its kernel can store on the side.
    pub(super) companion: Option<Weak<Inner>>,
}

#[derive(Clone)]
pub(crate) enum Content {
    Pending(Operands),
    /// Not yet uploaded.
    Host(Arc<HostData>),
    Stored(Arc<Buffer>),
}

impl Node {
    /// A node with no checks and no bookkeeping. `shape` is within the limit.
    #[inline]
    pub(crate) fn raw(
        context: &Arc<Context>,
        kind: Kind,
        dtype: DType,
        shape: Shape,
        content: Content,
    ) -> Self {
        let len: usize = shape.iter().product();
        let boundary = matches!(kind, Kind::Write(_) | Kind::Transfer);
        let burden = Burden::of(&kind, len * dtype.size(), &content);
        let state =
            Mutex::new(State { content, boundary, small_readers: Vec::new(), companion: None });
        let (context, evaluations) = (context.clone(), AtomicU32::new(0));
        Self(Arc::new(Inner { context, dtype, shape, len, kind, burden, evaluations, state }))
    }

    /// A pending node on its operands' device. It may evaluate part of the graph, to bound it.
    #[inline]
    pub(crate) fn pending(
        kind: Kind,
        dtype: DType,
        shape: Shape,
        operands: Operands,
    ) -> Result<Self> {
        let (context, len) = (&operands[0].0.context, element_count(&shape)?);
        operands[1..].iter().try_for_each(|operand| operands[0].check_device(operand))?;
        if len == 0 {
            // Folding every empty array here spares all later stages the case.
            return Self::constant(context, Literal::zero(dtype), &shape);
        }
        let (context, source_len) = (context.clone(), operands[0].len());
        let node = Self::raw(&context, kind, dtype, shape, Content::Pending(operands));
        node.bound_growth();
        if len <= source_len / 2 {
            node.register_as_small_reader();
        }
        Ok(node)
    }

    /// One value everywhere, in no memory.
    #[inline]
    pub fn constant(context: &Arc<Context>, value: Literal, shape: &[usize]) -> Result<Self> {
        element_count(shape)?;
        let content = Content::Pending(Operands::new());
        Ok(Self::raw(
            context,
            Kind::Constant(value),
            value.dtype(),
            Shape::from_slice(shape),
            content,
        ))
    }

    /// One value with no axes, on this node's device.
    #[inline]
    pub fn scalar(&self, value: Literal) -> Self {
        let content = Content::Pending(Operands::new());
        Self::raw(self.context(), Kind::Constant(value), value.dtype(), Shape::new(), content)
    }

    /// `start + index * step`, in no memory.
    pub fn ramp(context: &Arc<Context>, start: Literal, step: Literal, len: usize) -> Result<Self> {
        assert_eq!(start.dtype(), step.dtype());
        let start = Self::constant(context, start, &[])?;
        let (dtype, step) = (start.dtype(), start.scalar(step));
        Self::pending(Kind::Ramp, dtype, [len][..].into(), smallvec::smallvec![start, step])
    }

    /// Row-major `elements`, which go to the device when first used.
    pub fn from_vec<T: Element>(
        context: &Arc<Context>,
        shape: &[usize],
        elements: Vec<T>,
    ) -> Result<Self> {
        let len = element_count(shape)?;
        if len != elements.len() {
            fail!(Shape, "shape {shape:?} holds {len} elements, not {}", elements.len());
        }
        if len == 0 {
            return Self::constant(context, Literal::zero(T::DTYPE), shape);
        }
        let content = Content::Host(Arc::new(HostData::new(elements)));
        Ok(Self::raw(context, Kind::Data, T::DTYPE, shape.into(), content))
    }

    /// The same value on another device, copied when first used.
    pub fn transfer(&self, context: &Arc<Context>) -> Self {
        if Arc::ptr_eq(self.context(), context) {
            return self.clone();
        }
        let (kind, operands) = match self.kind() {
            Kind::Constant(value) if self.is_pending() => (Kind::Constant(*value), Operands::new()),
            _ => (Kind::Transfer, smallvec::smallvec![self.clone()]),
        };
        let node =
            Self::raw(context, kind, self.dtype(), self.shape().into(), Content::Pending(operands));
        node.bound_growth();
        node
    }

    /// The device.
    #[inline]
    pub fn context(&self) -> &Arc<Context> {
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
    pub fn is_pending(&self) -> bool {
        matches!(self.state().content, Content::Pending(_))
    }

    #[inline]
    pub(crate) fn check_device(&self, other: &Self) -> Result<()> {
        if !Arc::ptr_eq(self.context(), other.context()) {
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

    pub(crate) fn content(&self) -> Content {
        self.state().content.clone()
    }

    /// The operands, or none once it is stored.
    pub(crate) fn operands(&self) -> Operands {
        match &self.state().content {
            Content::Pending(operands) => operands.clone(),
            _ => Operands::new(),
        }
    }

    #[inline]
    pub(crate) fn id(&self) -> usize {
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

    /// Makes `buffer` its content and lets go of its operands. If another thread was first, `buffer`
    /// becomes that thread's instead, since both hold the same bits.
    #[inline]
    pub(crate) fn store(&self, buffer: &mut Arc<Buffer>) {
        let mut state = self.state();
        if let Content::Stored(first) = &state.content {
            return buffer.clone_from(first);
        }
        let recipe = std::mem::replace(&mut state.content, Content::Stored(buffer.clone()));
        self.0.burden.become_leaf(self.bytes());
        self.0.evaluations.store(0, Relaxed);
        drop(state);
        drop(recipe);
    }

    /// The buffer, if nothing but this handle can see it.
    pub(crate) fn exclusive_buffer(&mut self) -> Option<Arc<Buffer>> {
        if self.holders() > 1 {
            return None;
        }
        match &mut self.state().content {
            Content::Stored(buffer) => buffer.is_exclusive().then(|| buffer.clone()),
            _ => None,
        }
    }
}

impl Inner {
    fn take_operands(&mut self) -> Operands {
        match &mut self.state.get_mut().unwrap_or_else(|poison| poison.into_inner()).content {
            Content::Pending(operands) => std::mem::take(operands),
            _ => Operands::new(),
        }
    }
}

/// Frees a chain with a work list, because recursion would overflow the stack on a long one.
impl Drop for Inner {
    fn drop(&mut self) {
        let mut orphans = self.take_operands();
        while let Some(Node(operand)) = orphans.pop() {
            if let Some(mut inner) = Arc::into_inner(operand) {
                orphans.extend(inner.take_operands());
            }
        }
    }
}
