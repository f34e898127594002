//! Nodes that read no others: constants, ramps and data.

use std::sync::Arc;

use crate::graph::{Kind, Node, Operands, Recipe, note_bytes_made};
use crate::layout::{check_count, element_count};
use crate::memory::HostData;
use crate::{Context, DType, Element, Literal, Result, Shape, fail};

impl Node {
    /// One value everywhere, in no memory.
    #[inline]
    pub fn constant(context: &Context, value: Literal, shape: &[usize]) -> Result<Self> {
        let context = context.for_bytes(element_count(shape)? * value.dtype().size());
        let (kind, recipe) = (Kind::Constant(value), Recipe::Compute(Operands::new()));
        Ok(Self::raw(context.clone(), kind, value.dtype(), shape.into(), recipe))
    }

    /// One value with no axes, on this node's device.
    pub fn scalar(&self, value: Literal) -> Self {
        let (kind, recipe) = (Kind::Constant(value), Recipe::Compute(Operands::new()));
        Self::raw(self.context().clone(), kind, value.dtype(), Shape::new(), recipe)
    }

    /// `start + index * step`, in no memory.
    pub fn ramp(context: &Context, start: Literal, step: Literal, len: usize) -> Result<Self> {
        if start.dtype() != step.dtype() || start.dtype() == DType::Bool {
            fail!(
                InvalidArgument,
                "a ramp takes two numbers of one type, not {start:?} and {step:?}"
            );
        }
        let operands = [start, step].into_iter().map(|value| Self::constant(context, value, &[]));
        Self::pending(Kind::Ramp, start.dtype(), [len][..].into(), operands.collect::<Result<_>>()?)
    }

    /// Row-major `elements`, which go to the device when first used.
    pub fn from_vec<T: Element>(
        context: &Context,
        shape: &[usize],
        elements: Vec<T>,
    ) -> Result<Self> {
        let len = elements.len();
        check_count(shape, len)?;
        if len == 0 {
            return Self::constant(context, Literal::zero(T::DTYPE), shape);
        }
        let bytes = len * size_of::<T>();
        note_bytes_made(bytes);
        let recipe = Recipe::Upload(Arc::new(HostData::new(elements)));
        Ok(Self::raw(context.for_bytes(bytes).clone(), Kind::Data, T::DTYPE, shape.into(), recipe))
    }
}
