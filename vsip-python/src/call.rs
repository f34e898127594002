//! Runs an operation: without the GIL if it may be slow, and at once if it reads another library's memory.

use std::cell::Cell;

use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::{Error, ErrorKind, Result};

use crate::array::Array;
use crate::error::guarded;
use crate::fork::Working;

/// Operations on fewer elements keep the GIL, since another thread may take milliseconds to hand it back.
const MIN_DETACHED_LEN: usize = 1 << 12;

thread_local! {
    /// Whether a user's function is being traced, so that results cannot be evaluated.
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
}

/// Calls `work` without the GIL.
#[inline]
pub fn detached<R: Send>(py: Python, work: impl FnOnce() -> Result<R> + Send) -> PyResult<R> {
    let working = Working::start(py);
    py.detach(move || {
        let _working = working;
        guarded(work)
    })
}

/// The result of `operation` on the values that `operands` have now.
#[inline]
pub fn compute<const N: usize>(
    py: Python,
    operands: [&Array; N],
    operation: impl FnOnce([Node; N]) -> Result<Node> + Send,
) -> PyResult<Array> {
    let (mut call, mut nodes) = (Call::new(py), [const { None }; N]);
    for (node, operand) in nodes.iter_mut().zip(operands) {
        *node = Some(call.read(operand)?);
    }
    call.result(|| operation(nodes.map(|node| node.expect("each has been read"))))
}

/// Like [`detached`], for work that gives a node.
pub fn build(py: Python, work: impl FnOnce() -> Result<Node> + Send) -> PyResult<Array> {
    detached(py, work).map(Array::result)
}

/// Like [`build`], for several.
pub fn build_all<Nodes: IntoIterator<Item = Node> + Send>(
    py: Python,
    work: impl FnOnce() -> Result<Nodes> + Send,
) -> PyResult<Vec<Array>> {
    Ok(detached(py, work)?.into_iter().map(Array::result).collect())
}

/// Runs `work`, which traces a user's function. That is called through the [`Tracer`], and its exception is passed on.
pub fn tracing<R>(work: impl FnOnce(&mut Tracer) -> Result<R>) -> PyResult<R> {
    let (mut tracer, was_tracing) = (Tracer(None), IS_TRACING.replace(true));
    let outcome = guarded(|| work(&mut tracer));
    IS_TRACING.set(was_tracing);
    tracer.0.map_or(outcome, Err)
}

/// Carries an exception across the engine.
pub struct Tracer(Option<PyErr>);

impl Tracer {
    pub fn call<R>(&mut self, function: impl FnOnce() -> PyResult<R>) -> Result<R> {
        function().map_err(|exception| {
            self.0 = Some(exception);
            Error::new(ErrorKind::InvalidArgument, "the function raised an exception")
        })
    }
}

/// One operation, from the reading of its operands to its result.
pub struct Call<'py> {
    pub py: Python<'py>,
    /// That of the largest operand.
    len: usize,
    /// Whether an operand is in memory that its owner may write as soon as the call returns.
    has_loan: bool,
}

impl<'py> Call<'py> {
    #[inline]
    pub fn new(py: Python<'py>) -> Self {
        Self { py, len: 0, has_loan: false }
    }

    /// The value of an operand, which only this call may use.
    #[inline]
    pub fn read(&mut self, array: &Array) -> PyResult<Node> {
        self.len = self.len.max(array.base_len());
        if array.is_loan() && IS_TRACING.get() {
            return array.value(self.py);
        }
        self.has_loan |= array.is_loan();
        array.current(self.py)
    }

    /// Runs `work` on what has been read.
    #[inline]
    pub fn result(self, work: impl FnOnce() -> Result<Node> + Send) -> PyResult<Array> {
        self.node(work).map(Array::result)
    }

    #[inline]
    pub fn node(self, work: impl FnOnce() -> Result<Node> + Send) -> PyResult<Node> {
        match self.has_loan {
            true => detached(self.py, || settled(work()?)),
            false => sized(self.py, self.len, work),
        }
    }
}

/// Calls `work`, which involves `len` elements, and keeps the GIL if those are few.
#[inline]
pub fn sized<R: Send>(
    py: Python,
    len: usize,
    work: impl FnOnce() -> Result<R> + Send,
) -> PyResult<R> {
    if len < MIN_DETACHED_LEN { guarded(work) } else { detached(py, work) }
}

/// `node` in memory of its own, once the device has finished with what it was computed from.
pub fn settled(mut node: Node) -> Result<Node> {
    node.lend_mut(|_| Ok(()))?;
    node.context().main().backend.synchronize().map(|()| node)
}
