//! Local maxima, with or without a flat top.

use super::{Limits, Signal};
use crate::graph::Node;
use crate::layout::Edge;
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{
    add, binary, flatten, select, slice, sub, with_index, zero_pad,
};
use crate::run::evaluate;
use crate::{DType, Literal, Result};

/// The ascending `u64` flat indices of the samples that are above both neighbours, and of the middles of such
/// runs of equal samples. The ends of a lane are not among them.
pub(super) fn local_maxima(signal: &Signal, height: Limits, plateau_size: Limits) -> Result<Node> {
    let (rows, len) = (signal.rows()?, signal.lane_len);
    if len < 3 || rows.is_empty() {
        return Node::constant(rows.context(), Literal::zero(DType::U64), &[0]);
    }
    let (earlier, later) = (slice(&rows, 1, 0..len - 1)?, slice(&rows, 1, 1..len)?);
    // Where a sample compares so with the one before it, and with the one after.
    let with_neighbours = |op: Op| -> Result<[Node; 2]> {
        let before = zero_pad(&binary(op, &later, &earlier)?, 1, (1, 0))?;
        Ok([before, zero_pad(&binary(op, &earlier, &later)?, 1, (0, 1))?])
    };
    let high_enough = |mask: Node| flatten(&height.narrow(mask, &rows)?);

    let ([rises, falls], [continues, goes_on]) =
        (with_neighbours(Op::Gt)?, with_neighbours(Op::Eq)?);
    let mut is_maximum = match plateau_size.contains(1.0) {
        true => high_enough(binary(Op::And, &rises, &falls)?)?,
        false => Node::constant(rows.context(), Literal::new(false), &[rows.len()])?,
    };
    // The first and the last sample of each run of equal ones, which therefore come in pairs.
    let is_end = high_enough(binary(Op::Xor, &continues, &goes_on)?)?;
    let has_runs = is_end.reduce(Reduction::Any, None)?;
    evaluate(&[&is_maximum, &is_end, &has_runs])?;
    if has_runs.element(&[])? {
        let ends = is_end.true_indices()?;
        let [first, last] =
            [0, 1].map(|side| ends.view(|layout| layout.slice(0, side, ends.len(), 2)));
        let (first, last) = (first?, last?);
        let sample = |ends: &Node, op: Op| signal.at(&with_index(op, ends, 1)?);
        let (top, after) = (signal.at(&first)?, with_index(Op::Add, &last, 1)?);
        let is_inside = |edge: &Node| with_index(Op::Ne, &with_index(Op::Rem, edge, len)?, 0);
        let rises = binary(
            Op::And,
            &is_inside(&first)?,
            &binary(Op::Gt, &top, &sample(&first, Op::Sub)?)?,
        )?;
        let falls =
            binary(Op::And, &is_inside(&after)?, &binary(Op::Gt, &top, &sample(&last, Op::Add)?)?)?;
        let is_peak =
            plateau_size.narrow(binary(Op::And, &rises, &falls)?, &sub(&after, &first)?)?;
        let middles = with_index(Op::Shr, &add(&first, &last)?, 1)?;
        // A write beyond the end is dropped.
        let targets = select(&is_peak, &middles, &rows.scalar(Literal::new(rows.len())))?;
        is_maximum.scatter_with(0, &targets, rows.scalar(Literal::new(true)), Edge::Constant)?;
    }
    is_maximum.true_indices()
}
