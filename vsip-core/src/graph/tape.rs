//! The record of how nodes were computed from some variables, from which their gradients are built.
//!
//! A node lets go of its operands once it is stored, so the graph itself cannot serve. A node is recorded as it is
//! built, on whichever thread, and so it does not matter what is evaluated later.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Kind, Node, Operands, Recipe, WeakNode};
use crate::memory::lock;
use crate::op::Op;
use crate::primitive::{Fold, Primitive};
use crate::{Literal, Result, fail};

/// The tapes that are open. A node goes on each that has one of its operands, so gradients can be nested.
static OPEN: Mutex<Vec<Record>> = Mutex::new(Vec::new());

/// A tape that records until it is closed or dropped.
pub(crate) struct Tape(u64);

/// What is on a tape.
pub(crate) struct Record {
    number: u64,
    /// The variables, and then the other nodes, each after its operands.
    pub(crate) entries: Vec<Entry>,
    /// By each node's id. The weak handle keeps any other node from taking that.
    indices: FxHashMap<usize, (usize, WeakNode)>,
}

/// A node as it was built. Where its derivative needs no values, zeros of the same type, shape and device stand for
/// it and its operands, so that the tape keeps no memory for them.
#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) result: Node,
    pub(crate) operands: Operands,
    /// The entry of each operand that has one.
    pub(crate) sources: SmallVec<[Option<usize>; 2]>,
    /// Its further outputs.
    pub(crate) outputs: Vec<Node>,
}

impl Tape {
    /// Opens a tape on `variables`, which are new nodes of data with the values of `sources`.
    pub(crate) fn open(variables: &[Node], sources: &[&Node]) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let number = OPENED.fetch_add(1, Relaxed);
        let mut record = Record { number, entries: Vec::new(), indices: FxHashMap::default() };
        for (variable, &source) in variables.iter().zip(sources) {
            // To an outer tape it is a copy.
            variable.record_as(&Kind::Transfer, std::slice::from_ref(source));
            record.add(variable, Entry::of(variable, &Kind::Data, &[]));
        }
        lock(&OPEN).push(record);
        Self(number)
    }

    pub(crate) fn close(self) -> Record {
        self.remove().expect("it is open")
    }

    fn remove(&self) -> Option<Record> {
        let mut open = lock(&OPEN);
        let position = open.iter().position(|record| record.number == self.0)?;
        Some(open.remove(position))
    }
}

impl Drop for Tape {
    fn drop(&mut self) {
        self.remove();
    }
}

impl Record {
    /// The entry of `node`, if it depends on the variables.
    pub(crate) fn index_of(&self, node: &Node) -> Option<usize> {
        self.indices.get(&node.id()).map(|&(index, _)| index)
    }

    fn add(&mut self, node: &Node, entry: Entry) {
        node.0.was_recorded.store(true, Relaxed);
        self.indices.insert(node.id(), (self.entries.len(), WeakNode::new(node)));
        self.entries.push(entry);
    }
}

impl Entry {
    fn of(node: &Node, kind: &Kind, operands: &[Node]) -> Self {
        let kept = |node: &Node| {
            if !is_linear(kind) || !is_continuous(node) {
                return node.clone();
            }
            let (zero, recipe) = (Literal::zero(node.dtype()), Recipe::Compute(Operands::new()));
            let (context, shape) = (node.context().clone(), node.shape().into());
            Node::raw(context, Kind::Constant(zero), node.dtype(), shape, recipe)
        };
        let (result, operands) = (kept(node), operands.iter().map(kept).collect());
        Self { kind: kind.clone(), result, operands, sources: SmallVec::new(), outputs: Vec::new() }
    }
}

fn is_continuous(node: &Node) -> bool {
    node.dtype().is_float() || node.dtype().is_complex()
}

/// Whether its derivative needs the values of no floats. Views and writes must be among these, since a write takes
/// the buffer of the copy that it makes.
fn is_linear(kind: &Kind) -> bool {
    match kind {
        Kind::Apply(op) | Kind::ApplyScalar { op, .. } | Kind::ShortFold { op, .. } => {
            matches!(
                op,
                Op::Add | Op::Sub | Op::Neg | Op::Select | Op::Re | Op::Im | Op::MakeComplex
            )
        }
        Kind::Primitive(primitive) => match **primitive {
            Primitive::Reduce(reduce) => reduce.reducer.fold == Fold::Sum,
            Primitive::Fft(_) | Primitive::Scan(_) => true,
            _ => false,
        },
        Kind::Call(_) => false,
        _ => true,
    }
}

impl Node {
    #[inline]
    pub(super) fn was_recorded(&self) -> bool {
        self.0.was_recorded.load(Relaxed)
    }

    /// Whether it depends on the variables of a gradient that is being taken.
    #[inline]
    pub(crate) fn is_recorded(&self) -> bool {
        self.was_recorded() && self.is_on_an_open_tape()
    }

    #[cold]
    fn is_on_an_open_tape(&self) -> bool {
        is_continuous(self) && lock(&OPEN).iter().any(|record| record.index_of(self).is_some())
    }

    /// Fails if a gradient would miss what is done with its elements on the host.
    #[inline]
    pub(crate) fn check_unrecorded(&self) -> Result<()> {
        if self.is_recorded() {
            fail!(
                InvalidArgument,
                "an array that depends on a gradient's variables cannot be read on the host, as by `get`, `to_vec` or a \
                 function that reads its coefficients, since what is done with the numbers has no derivative: compute \
                 with the array, or `detach` it to hold it constant"
            );
        }
        Ok(())
    }

    /// Puts a new node on the tapes that have any of its operands.
    #[cold]
    pub(super) fn record(&self) {
        let operands = self.operands();
        let stops = match self.kind() {
            Kind::Apply(op) | Kind::ApplyScalar { op, .. } => op.row().is_stepped,
            // Only `detach` casts to the same type.
            Kind::Cast => self.dtype() == operands[0].dtype(),
            _ => false,
        };
        // What a step captures is an operand of its loop.
        if !stops && !self.is_traced() {
            self.record_as(self.kind(), &operands);
        }
    }

    /// Puts it on the tapes as computed from these `operands`. That replaces any earlier entry.
    pub(crate) fn record_as(&self, kind: &Kind, operands: &[Self]) {
        let entry = Entry::of(self, kind, operands);
        for record in lock(&OPEN).iter_mut() {
            let source = |operand: &Self| {
                record.index_of(operand).filter(|_| is_continuous(operand) || *kind == Kind::Output)
            };
            let sources: SmallVec<[_; 2]> = operands.iter().map(source).collect();
            if let (Kind::Output, [Some(producer)]) = (kind, &sources[..]) {
                record.entries[*producer].outputs.push(self.clone());
            }
            // A loop or a call may have floats among its further outputs alone.
            let may_have_floats = is_continuous(self) || kind.is_indivisible();
            if may_have_floats && sources.iter().any(Option::is_some) {
                record.add(self, Entry { sources, ..entry.clone() });
            }
        }
    }
}
