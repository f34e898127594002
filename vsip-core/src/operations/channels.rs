//! Checks that the blocks of a stream fit each other.

use crate::graph::Node;
use crate::{DType, Result, Shape, fail};

/// What all the blocks of a stream have in common.
#[derive(Clone, PartialEq)]
pub(super) struct BlockType {
    pub(super) shape: Shape,
    dtype: DType,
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
}
