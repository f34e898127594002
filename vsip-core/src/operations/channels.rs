//! Checks that the blocks of a stream fit each other, and a state that was set before them.

use super::expressions::{mul, widened};
use super::types::Class;
use crate::graph::Node;
use crate::{DType, Result, Shape, fail};

/// What all the blocks of a stream have in common.
#[derive(Clone, PartialEq)]
pub(super) struct BlockType {
    pub(super) shape: Shape,
    pub(super) dtype: DType,
}

impl BlockType {
    /// The block type of `block`. Fails if it differs from that of the blocks `before`.
    pub(super) fn of(block: &Node, before: Option<&Self>) -> Result<Self> {
        let (whole, dtype) = (block.shape(), block.dtype());
        match (whole.split_last(), before) {
            (None, _) => fail!(Shape, "a filter needs an axis to run along, and shape [] has none"),
            (Some((_, shape)), Some(before)) if before.shape[..] != *shape => fail!(
                Shape,
                "a block of shape {whole:?} cannot follow blocks with channels {:?}: `reset` the \
                 filter first",
                before.shape
            ),
            (_, Some(before)) if before.dtype != dtype => fail!(
                InvalidArgument,
                "{dtype} samples cannot follow {} ones: `reset` the filter first",
                before.dtype
            ),
            (Some((_, shape)), _) => Ok(Self { shape: shape.into(), dtype }),
        }
    }

    /// `state` for each of these channels, as `dtype`. Its last `own` axes are those of one channel.
    pub(super) fn spread(&self, state: &Node, own: usize, dtype: DType) -> Result<Node> {
        let (given, own) = state.shape().split_at(state.shape().len() - own);
        if state.dtype().is_complex() && !dtype.is_complex() {
            fail!(InvalidArgument, "{} samples cannot follow a complex state", self.dtype);
        }
        let shape = [&self.shape[..], own].concat();
        state.cast(dtype).view(|layout| layout.broadcast(&shape)).or_else(|_| {
            fail!(Shape, "a state for channels {given:?} does not fit channels {:?}", self.shape)
        })
    }
}

/// Fails unless `state` is samples on the device of `filter`, and its shape ends in that of one channel's.
pub(super) fn check_state(state: &Node, own: &[usize], filter: &Node) -> Result<()> {
    Class::Sample.check(state.dtype(), "the state of a filter")?;
    state.check_untraced()?;
    if !state.shape().ends_with(own) {
        fail!(
            Shape,
            "shape {:?} does not end in {own:?}, as this filter's state does",
            state.shape()
        );
    }
    state.check_device(filter)
}

/// The state that `unit` is for an input of 1, for each channel's `level`.
pub(super) fn state_at(level: &Node, unit: &Node) -> Result<Node> {
    check_state(level, &[], unit)?;
    let shape = [level.shape(), &vec![1; unit.shape().len()]].concat();
    mul(&level.cast(widened(level.dtype())).reshape(&shape)?, unit)
}
