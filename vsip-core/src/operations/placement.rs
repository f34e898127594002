//! Decides where a node is computed, and moves nodes between devices.
//!
//! A device may keep its small arrays in a [host context](Context::host_of). An operation runs there if all its
//! operands are there and its result is small, and otherwise on the main device. Nothing comes back unasked, since
//! that would make the host wait in the middle of a chain.

use smallvec::smallvec;

use crate::graph::{Kind, Node, Operands, Recipe};
use crate::op::{Bound, Op};
use crate::{Context, run};

/// A longer expression is computed on the host, and its result is sent.
const MAX_REGENERATED_NODES: usize = 12;
/// The most views and casts in a row that are built again over a copy of their source.
const MAX_VIEWS: usize = 4;

/// Puts the operands of a result of `bytes` in one context. They are of one device.
#[inline]
pub(crate) fn colocate(operands: &mut [Node], bytes: usize) {
    let context = operands[0].context().for_bytes(bytes);
    if operands.iter().any(|operand| operand.context() != context) {
        move_all_to_main(operands);
    }
}

#[cold]
fn move_all_to_main(operands: &mut [Node]) {
    // A step is only traced. What it captures is moved when a block is applied.
    if !operands.iter().any(Node::is_traced) {
        operands.iter_mut().for_each(|operand| *operand = operand.on_main());
    }
}

impl Node {
    /// The same value on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        if self.context().main() == context {
            return self.on_main();
        }
        if self.context().is_same_device(context) {
            return self.clone();
        }
        let source = (*self.kind() == Kind::Transfer).then(|| self.operands().pop()).flatten();
        match (source.filter(|source| source.context().is_same_device(context)), self.kind()) {
            (Some(source), _) => source.transfer(context).with_overlap(self.overlap()),
            (None, Kind::Constant(_)) if self.is_pending() => {
                self.rebuilt(context.for_bytes(self.bytes()), Operands::new())
            }
            (None, _) => self.sent(context.for_bytes(self.bytes())),
        }
    }

    /// The same value on the main device.
    pub(crate) fn on_main(&self) -> Self {
        if self.context() == self.context().main() || self.is_traced() {
            return self.clone();
        }
        self.sent_beneath_views(MAX_VIEWS)
    }

    /// Views and casts are made anew for each use, so it is their source whose copy is worth keeping.
    fn sent_beneath_views(&self, depth: usize) -> Self {
        if depth > 0
            && let Kind::View(_) | Kind::Cast = self.kind()
            && let Some(source) = self.operands().pop()
        {
            let operands = smallvec![source.sent_beneath_views(depth - 1)];
            return self.rebuilt(self.context().main(), operands);
        }
        self.copy_on_main()
    }

    fn copy_on_main(&self) -> Self {
        let mut budget = MAX_REGENERATED_NODES;
        self.device_copy().or_else(|| self.regenerated(&mut budget)).unwrap_or_else(|| {
            let copy = self.sent(self.context().main());
            self.note_device_copy(&copy, false);
            copy
        })
    }

    /// The same expression on the main device, if it reads no data and has the same bits there. Coordinates then
    /// fuse with what reads them.
    fn regenerated(&self, budget: &mut usize) -> Option<Self> {
        *budget = budget.checked_sub(1)?;
        let operands = self.operands();
        let is_exact = |op: &Op, on| op.arm(on).is_some_and(|arm| arm.bound == Bound::Exact);
        let is_portable = match self.kind() {
            // Once stored, it may have been written.
            Kind::Constant(_) => self.is_pending(),
            _ if operands.is_empty() => false,
            Kind::Ramp | Kind::Cast | Kind::View(_) => true,
            Kind::Apply(op) => is_exact(op, op.type_of(operands.iter().map(Self::dtype))),
            Kind::ApplyScalar { op, scalar, .. } => is_exact(op, scalar.dtype()),
            _ => false,
        };
        if !is_portable {
            return None;
        }
        let operands = operands.iter().map(|operand| operand.regenerated(budget));
        Some(self.rebuilt(self.context().main(), operands.collect::<Option<_>>()?))
    }

    /// The same operation in `context`, where `operands` are.
    fn rebuilt(&self, context: &Context, operands: Operands) -> Self {
        self.alike(context, self.kind().clone(), operands)
    }

    fn sent(&self, context: &Context) -> Self {
        let node = self.alike(context, Kind::Transfer, smallvec![self.clone()]);
        run::admit(&node);
        node
    }

    fn alike(&self, context: &Context, kind: Kind, operands: Operands) -> Self {
        let (shape, recipe) = (self.shape().into(), Recipe::Compute(operands));
        let node = Self::raw(context.clone(), kind, self.dtype(), shape, recipe);
        node.set_overlap(self.overlap());
        node
    }
}
