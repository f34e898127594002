//! Adds a node to the graph. Every operation ends here.

use super::placement::colocate;
use crate::graph::{Kind, Node, Operands, Overlap, Recipe};
use crate::layout::{Layout, element_count};
use crate::primitive::{Elements, Primitive};
use crate::{DType, Literal, Result, Shape, policy, run};

impl Node {
    /// A pending node on its operands' device.
    pub(super) fn pending(
        kind: Kind,
        dtype: DType,
        shape: Shape,
        operands: Operands,
    ) -> Result<Self> {
        Self::pending_with(kind, dtype, shape, operands, |_| {})
    }

    /// `finish` sees the node before the policy does, and so before any thread could evaluate it.
    fn pending_with(
        kind: Kind,
        dtype: DType,
        shape: Shape,
        mut operands: Operands,
        finish: impl FnOnce(&Self),
    ) -> Result<Self> {
        let (first, len) = (&operands[0], element_count(&shape)?);
        operands[1..].iter().try_for_each(|operand| first.check_device(operand))?;
        if len == 0 {
            // Empty arrays become constants here, so the planner and the backends never see one.
            return Self::constant(first.context(), Literal::zero(dtype), &shape);
        }
        colocate(&mut operands, len * dtype.size());
        let source = operands[0].clone();
        let node =
            Self::raw(source.context().clone(), kind, dtype, shape, Recipe::Compute(operands));
        finish(&node);
        policy::writes::register_reader(&node, &source);
        drop(source);
        run::admit(&node);
        Ok(node)
    }

    /// The result of `primitive`, in `shape`. The operands are in the order that it declares them.
    pub(super) fn primitive(
        primitive: impl Into<Primitive>,
        shape: Shape,
        operands: Operands,
    ) -> Result<Self> {
        Self::filter(primitive, shape, operands, |_| [])
    }

    /// Like [`primitive`](Self::primitive). `states` gives a node for each of its further outputs.
    pub(super) fn filter<S: IntoIterator<Item = Self>>(
        primitive: impl Into<Primitive>,
        shape: Shape,
        operands: Operands,
        states: impl FnOnce(&Self) -> S,
    ) -> Result<Self> {
        let (primitive, len) = (primitive.into(), element_count(&shape)?);
        let declaration = primitive.declare();
        let given = operands.iter().map(|operand| Elements::new(operand.dtype(), operand.len()));
        // Kernels trust the declaration, so a mistake here would have them read out of bounds.
        assert!(
            len == declaration.result.len
                && (len == 0
                    || given
                        .clone()
                        .eq(declaration.operands.iter().map(|operand| operand.elements))),
            "`{primitive}` has operands {:?} and shape {shape:?}, but declares {declaration:?}",
            given.collect::<Vec<_>>(),
        );
        let kind = Kind::Primitive(primitive.into());
        Self::pending_with(kind, declaration.result.dtype, shape, operands, |node| {
            if declaration.states.is_empty() {
                return;
            }
            let states: Operands = states(node).into_iter().collect();
            let given = states.iter().map(|state| Elements::new(state.dtype(), state.len()));
            assert!(given.eq(declaration.states.iter().map(|state| state.elements)));
            node.set_further_outputs(&states);
        })
    }

    /// A node for one of its [further outputs](Self::set_further_outputs).
    pub(super) fn output(&self, dtype: DType, shape: Shape) -> Self {
        let recipe = Recipe::Compute(smallvec::smallvec![self.clone()]);
        Self::raw(self.context().clone(), Kind::Output, dtype, shape, recipe)
    }

    /// A fast path that builds a pending node with this node's shape and context, which `other` must
    /// share.
    #[inline(always)]
    pub(super) fn map(self, kind: Kind, dtype: DType, other: Option<Self>) -> Self {
        let (shape, bytes) = (Shape::from_slice(self.shape()), self.len() * dtype.size());
        if self.is_empty() {
            let (context, nothing) = (self.context().clone(), Kind::Constant(Literal::zero(dtype)));
            return Self::raw(context, nothing, dtype, shape, Recipe::Compute(Operands::new()));
        }
        let mut operands = match other {
            Some(other) => Operands::from_buf([self, other]),
            None => {
                let mut operands = Operands::new();
                operands.push(self);
                operands
            }
        };
        // A cast stays with its source, or the wide terms of a small sum would count as a large array.
        if !matches!(kind, Kind::Cast) {
            colocate(&mut operands, bytes);
        }
        let (context, overlap) = (operands[0].context().clone(), Overlap::shared_by(&operands));
        let node = Self::raw(context, kind, dtype, shape, Recipe::Compute(operands));
        node.set_overlap(overlap);
        run::admit(&node);
        node
    }

    /// The same elements, with just this overlap. Shortcuts through pending nodes give results that
    /// may have another.
    #[inline]
    pub(super) fn with_overlap(self, overlap: Option<Overlap>) -> Self {
        if self.overlap() == overlap || self.is_empty() {
            return self;
        }
        let node = if self.holders() == 1 {
            self
        } else {
            let (whole, dtype) = (Kind::View(Layout::dense(self.shape()).into()), self.dtype());
            self.map(whole, dtype, None)
        };
        node.set_overlap(overlap);
        node
    }
}
