//! Transposed direct form II as a loop, for the filters that the IIR primitive cannot take.

use crate::graph::Node;
use crate::operations::expressions::{add, last_axis, mul, slice, sub, zero_pad};
use crate::operations::recurrence::{Recurrence, Step};
use crate::{DType, Literal, Result};

/// The coefficients of one filter, with `a[0]` equal to 1. Both are `[lanes.., order + 1]`, of one type.
#[derive(Clone)]
pub(super) struct Stage {
    pub(super) b: Node,
    pub(super) a: Node,
}

/// A loop at rest that takes samples of `dtype` through the `stages` in turn. Part 0 of its state is the first one's delays.
pub(super) fn direct_form(stages: &[Stage], dtype: DType) -> Result<Recurrence> {
    let context = stages[0].b.context();
    let zeros =
        |dtype: DType, shape: &[usize]| Node::constant(context, Literal::zero(dtype), shape);
    let mut state = Vec::new();
    for Stage { b, a } in stages {
        let len = b.shape()[last_axis(b)];
        state.extend([
            zeros(dtype, &[len - 1])?,
            zeros(b.dtype(), &[len])?,
            zeros(a.dtype(), &[len])?,
        ]);
    }
    let mut recurrence =
        Recurrence::trace(state, &[zeros(dtype, &[])?], None, |mut state, inputs| {
            let mut x = inputs[0].clone();
            for [delays, b, a] in state.as_chunks_mut().0 {
                let first = |node: &Node| node.view(|layout| layout.index(0, 0));
                let rest = |node: &Node| slice(node, 0, 1..node.len());
                let y = add(&mul(&first(b)?, &x)?, &first(delays)?)?;
                let forward = add(&zero_pad(&rest(delays)?, 0, (0, 1))?, &mul(&rest(b)?, &x)?)?;
                *delays = sub(&forward, &mul(&rest(a)?, &y)?)?;
                x = y;
            }
            Ok(Step { state, outputs: vec![x], pace: None })
        })?;
    let numbered = (0..).step_by(3).zip(stages.iter().cloned());
    recurrence
        .set_state(numbered.flat_map(|(first, Stage { b, a })| [(first + 1, b), (first + 2, a)]))?;
    Ok(recurrence)
}

/// Filters the next block, whose type is the loop's.
pub(super) fn run(recurrence: &mut Recurrence, block: Node) -> Result<Node> {
    Ok(recurrence.apply(&[block], false)?.outputs.swap_remove(0))
}
