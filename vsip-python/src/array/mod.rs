//! Python's arrays, which share memory and can be written, on the engine's, which are values.
//!
//! An array and its views share one [`Base`]. An operation takes the node that the base has at that time, and a write
//! gives the base another. So every name sees a write, and no result that was built earlier does.

mod lending;
mod methods;
mod subscript;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use vsip_core::graph::Node;
use vsip_core::layout::Layout;
use vsip_core::memory::lock;
use vsip_core::op::Op;
use vsip_core::operations::standard::View;
use vsip_core::{Context, DType, Result, Shape};

pub use lending::Lent;

use crate::call::{detached, settled, sized};
use crate::dlpack::Lender;
use crate::error::guarded;

pyo3::import_exception!(numpy.exceptions, AxisError);

/// A lazy array on one device. It is computed when it is read, in as few kernels as its expression allows.
#[pyclass(frozen, weakref, module = "vsip")]
pub struct Array {
    base: Arc<Base>,
    /// `None` for the whole of the base.
    layout: Option<Box<Layout>>,
    /// As in a [`View`].
    part: Option<Op>,
    access: Access,
}

struct Base {
    node: Mutex<Node>,
    dtype: DType,
    shape: Shape,
    len: usize,
    /// The owner of the memory, if that may still write it.
    lender: Option<Lender>,
    /// How many other libraries' arrays have been [lent](Array::lend) the memory.
    borrowers: AtomicUsize,
}

impl Base {
    #[inline]
    fn is_lent(&self) -> bool {
        self.borrowers.load(Ordering::Acquire) > 0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Writable,
    /// A result with no axes. As with NumPy's scalars, `+=` makes a new one.
    Scalar,
    /// A view in which an element may come twice.
    Repeating,
    /// Memory of another library.
    Foreign,
}

impl Array {
    #[inline]
    pub fn new(node: Node) -> Self {
        Self::with_access(node, Access::Writable, None)
    }

    /// The result of an operation.
    #[inline]
    pub fn result(node: Node) -> Self {
        let access = if node.shape().is_empty() { Access::Scalar } else { Access::Writable };
        Self::with_access(node, access, None)
    }

    pub fn foreign(node: Node, lender: Option<Lender>) -> Self {
        Self::with_access(node, Access::Foreign, lender)
    }

    #[inline]
    fn with_access(node: Node, access: Access, lender: Option<Lender>) -> Self {
        let (dtype, shape, len) = (node.dtype(), Shape::from_slice(node.shape()), node.len());
        let base = Base { node: node.into(), dtype, shape, len, lender, borrowers: 0.into() };
        Self { base: base.into(), layout: None, part: None, access }
    }

    pub fn dtype(&self) -> DType {
        if self.part.is_some() { self.base.dtype.real() } else { self.base.dtype }
    }

    pub fn shape(&self) -> &[usize] {
        self.layout.as_ref().map_or(&self.base.shape, |layout| layout.shape())
    }

    pub fn context(&self) -> Context {
        lock(&self.base.node).context().clone()
    }

    pub fn is_scalar(&self) -> bool {
        self.access == Access::Scalar
    }

    /// Whether another library may write its memory, which it has lent us or been lent.
    #[inline]
    pub fn is_loan(&self) -> bool {
        self.base.lender.is_some() || self.base.is_lent()
    }

    #[inline]
    pub fn base_len(&self) -> usize {
        self.base.len
    }

    /// What it is a view of, or else its own value.
    #[inline]
    pub fn base_node(&self) -> Node {
        lock(&self.base.node).clone()
    }

    pub fn shares_base(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.base, &other.base)
    }

    /// Its elements as they are now. If it is a loan, they must be used before control returns to Python.
    #[inline]
    pub fn current(&self, py: Python) -> PyResult<Node> {
        let base = self.base_node();
        if let Some(lender) = &self.base.lender {
            lender.wait_for_writes(py, base.context())?;
        } else if self.base.is_lent() {
            detached(py, || lending::wait_for_borrowers(&base))?;
        }
        match (&self.layout, self.part) {
            (None, None) => Ok(base),
            (None, Some(part)) => guarded(|| Node::apply(part, [base])),
            (Some(_), _) => guarded(|| self.place().read(&base)),
        }
    }

    /// Its elements as they are now, for good.
    pub fn value(&self, py: Python) -> PyResult<Node> {
        let node = self.current(py)?;
        if self.is_loan() { detached(py, || settled(node)) } else { Ok(node) }
    }

    /// Where it lies in its base.
    pub fn place(&self) -> View {
        let whole = || Layout::dense(&self.base.shape);
        View { layout: self.layout.as_deref().cloned().unwrap_or_else(whole), part: self.part }
    }

    /// Another name for some of its base.
    pub fn at(&self, view: View) -> Self {
        let (layout, part) = (Some(view.layout.into()), view.part);
        match self.access {
            Access::Scalar => Self { layout, part, ..Self::new(self.base_node()) },
            access => Self { base: self.base.clone(), layout, part, access },
        }
    }

    /// The real or the imaginary parts. Those of a number are numbers.
    fn parts(&self, py: Python, part: Op) -> PyResult<Self> {
        let (base, layout) = (self.base.clone(), self.layout.clone());
        let view = Self { base, layout, part: Some(part), access: self.access };
        if self.is_scalar() { view.value(py).map(Self::result) } else { Ok(view) }
    }

    /// `axis` counted from the start.
    #[inline]
    pub fn axis(&self, axis: isize) -> PyResult<usize> {
        let ndim = self.shape().len();
        let counted = if axis < 0 { axis + ndim as isize } else { axis } as usize;
        if counted < ndim { Ok(counted) } else { Err(AxisError::new_err((axis, ndim))) }
    }

    pub fn viewed(&self, select: impl FnOnce(Layout) -> Result<Layout>) -> PyResult<Self> {
        let View { layout, part } = self.place();
        Ok(self.at(View { layout: guarded(|| select(layout))?, part }))
    }

    /// The same view, which refuses writes because its elements may repeat.
    pub fn repeating(self) -> Self {
        let access = if self.access == Access::Writable { Access::Repeating } else { self.access };
        Self { access, ..self }
    }

    /// Lets `writer` change the base.
    pub fn write(
        &self,
        py: Python,
        writer: impl FnOnce(&mut Node) -> Result<()> + Send,
    ) -> PyResult<()> {
        let what = match self.access {
            Access::Writable | Access::Scalar if self.base.is_lent() => {
                return detached(py, || lending::write(&lock(&self.base.node), writer));
            }
            Access::Writable | Access::Scalar => {
                return sized(py, self.base.len, || writer(&mut lock(&self.base.node)));
            }
            Access::Repeating => {
                "its elements may repeat, as those of a broadcast or of windows do"
            }
            Access::Foreign => "its memory belongs to another library",
        };
        Err(PyValueError::new_err(format!(
            "this array is read-only, since {what}: write to its `copy()`"
        )))
    }

    /// Replaces all of its elements by `value`, which has their type.
    pub fn assign(&self, py: Python, value: Node) -> PyResult<()> {
        self.write(py, |base| self.place().write(base, value))
    }
}
