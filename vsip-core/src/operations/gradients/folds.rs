//! The adjoints of reductions, running sums, sorts and order statistics.

use super::{flip, only, sum, views};
use crate::graph::{Entry, Node};
use crate::layout::{Layout, Split};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{
    add, binary, conj, div, mul, number, select, sub, with_index, with_number, zero_pad,
};
use crate::operations::take::take_along_axis;
use crate::primitive::{Fold, Rank, Scan, Sliding, Sort};
use crate::{DType, Result};

/// Equal extremes share their gradient.
pub(super) fn fold(
    fold: Fold,
    split: Split,
    terms: &Node,
    result: &Node,
    g: &Node,
) -> Result<Node> {
    let (shape, kept) = ([split.outer, split.len, split.inner], [split.outer, 1, split.inner]);
    let reduced = |node: &Node, reduction| node.reduce(reduction, Some(1))?.reshape(&kept);
    let g = g.reshape(&kept)?;
    if fold == Fold::Sum {
        return g.view(|layout| layout.broadcast(&shape));
    }
    let terms = terms.reshape(&shape)?;
    match fold {
        Fold::Min | Fold::Max => {
            let is_extreme = binary(Op::Eq, &terms, &result.reshape(&kept)?)?;
            only(&div(&g, &reduced(&is_extreme, Reduction::Count)?.cast(g.dtype()))?, &is_extreme)
        }
        Fold::Deviation => {
            mul(&with_number(Op::Mul, &g, 2.0)?, &sub(&terms, &reduced(&terms, Reduction::Mean)?)?)
        }
        Fold::Product => {
            // The product of the others, which is 0 unless all the zeros are this term.
            let is_zero = with_number(Op::Eq, &terms, 0.0)?;
            let factors = select(&is_zero, &number(1.0, &terms), &terms)?;
            let others = div(&reduced(&factors, Reduction::Product)?, &factors)?;
            let is_alone =
                binary(Op::Eq, &reduced(&is_zero, Reduction::Count)?, &is_zero.cast(DType::U64))?;
            only(&mul(&g, &conj(&others)?)?, &is_alone)
        }
        Fold::Sum | Fold::Xor | Fold::ArgMin | Fold::ArgMax => {
            unreachable!("integers have no gradient")
        }
    }
}

pub(super) fn short(entry: &Entry, split: Split, op: Op, g: &Node) -> Result<Node> {
    let kind = match op {
        Op::Add => Fold::Sum,
        Op::Minimum => Fold::Min,
        Op::Maximum => Fold::Max,
        _ => unreachable!("no other fold of floats is unrolled"),
    };
    fold(kind, split, &entry.operands[0], &entry.result, g)
}

pub(super) fn sliding(entry: &Entry, sliding: Sliding, g: &Node) -> Result<Node> {
    let (Split { outer, len, inner }, width) = (sliding.split, sliding.width);
    if sliding.fold == Fold::Sum {
        let padded =
            zero_pad(&g.reshape(&[outer, sliding.count(), inner])?, 1, (width - 1, width - 1))?;
        return sum(&padded.view(|layout| layout.frames(1, width, 1))?, 2);
    }
    let (signal, windows) =
        (&entry.operands[0], Layout::dense(&[outer, len, inner]).frames(1, width, 1)?);
    let split = Split { outer: outer * sliding.count(), len: width, inner };
    let terms = fold(sliding.fold, split, &signal.region(windows.clone())?, &entry.result, g)?;
    views::view(&terms, &windows, signal.len())
}

pub(super) fn scan(scan: Scan, g: &Node) -> Result<Node> {
    let Split { outer, len, inner } = scan.split;
    flip(&flip(&g.reshape(&[outer, len, inner])?, 1)?.cumulative_sum(1)?, 1)
}

/// Where a sort of each row would put each element.
fn ranks(rows: &Node) -> Result<Node> {
    rows.sorting_indices(1)?.cast(DType::U32).sorting_indices(1)
}

pub(super) fn sort(entry: &Entry, sort: Sort, g: &Node) -> Result<Node> {
    let shape = [sort.rows, sort.len];
    take_along_axis(&g.reshape(&shape)?, 1, &ranks(&entry.operands[0].reshape(&shape)?)?)
}

pub(super) fn rank(entry: &Entry, rank: Rank, g: &Node) -> Result<Node> {
    let ([_, rows, columns], signal) = (rank.axes, &entry.operands[0]);
    let windows = Layout::dense(&rank.lens()).frames(2, columns.width, columns.hop)?;
    let windows = windows.frames(1, rows.width, rows.hop)?.permute(&[0, 1, 3, 2, 4])?;
    let ranks = ranks(&signal.region(windows.clone())?.reshape(&[g.len(), rank.area()])?)?;
    // A median is the mean of two elements, and any other statistic that of one with itself.
    let (half, [lower, upper, _]) =
        (with_number(Op::Mul, &g.reshape(&[g.len(), 1])?, 0.5)?, rank.indices());
    let share = |index: usize| only(&half, &with_index(Op::Eq, &ranks, index)?);
    views::view(&add(&share(lower)?, &share(upper)?)?, &windows, signal.len())
}
