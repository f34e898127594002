//! Thins out peaks that are too close together.
//!
//! Whether one is kept can depend on a chain of all the others, as on a ramp of peaks. So the host decides, from the
//! list of peaks alone, in linear time.

use super::Peaks;
use crate::graph::Node;
use crate::memory::room_for;
use crate::op::Op;
use crate::operations::expressions::{add, with_index};
use crate::run::evaluate;
use crate::{DType, Result};

const NO_CHILD: usize = usize::MAX;

/// A mask of the peaks that remain if each in turn, from the highest down, removes those that are nearer than
/// `distance` in its lane. Of two equal ones, the later goes first.
pub(super) fn are_kept(peaks: &Peaks, distance: usize) -> Result<Node> {
    let distance = distance.min(peaks.signal.lane_len);
    // Gaps between the lanes keep each out of the others' reach.
    let positions =
        add(&peaks.at.cast(DType::U64), &with_index(Op::Mul, &peaks.lanes()?, distance)?)?;
    let heights = peaks.heights()?.cast(DType::F64);
    evaluate(&[&positions, &heights])?;
    let (positions, heights) = (positions.to_vec::<usize>()?, heights.detach().to_vec::<f64>()?);

    // If any higher peak removes one, then one of its ancestors in the Cartesian tree does.
    let (root, children) = cartesian_tree(&heights)?;
    let mut is_kept = vec![false; heights.len()];
    let mut subtrees = vec![(root, 0..usize::MAX)];
    while let Some((peak, free)) = subtrees.pop() {
        let position = positions[peak];
        is_kept[peak] = free.contains(&position);
        let sides = match is_kept[peak] {
            true => {
                [free.start..(position + 1).saturating_sub(distance), position + distance..free.end]
            }
            false => [free.clone(), free],
        };
        let open = children[peak].into_iter().zip(sides);
        subtrees.extend(open.filter(|(child, free)| *child != NO_CHILD && !free.is_empty()));
    }
    Node::from_vec(peaks.at.context(), &[is_kept.len()], is_kept)
}

/// The root and each node's two children, in the tree that keeps the order of `heights` and has the last of the
/// greatest on top.
fn cartesian_tree(heights: &[f64]) -> Result<(usize, Vec<[usize; 2]>)> {
    let (mut children, mut right_edge) = (room_for(heights.len())?, Vec::<usize>::new());
    for (peak, &height) in heights.iter().enumerate() {
        let mut left = NO_CHILD;
        while let Some(lower) = right_edge.pop_if(|last| heights[*last] <= height) {
            left = lower;
        }
        children.push([left, NO_CHILD]);
        if let Some(&parent) = right_edge.last() {
            children[parent][1] = peak;
        }
        right_edge.push(peak);
    }
    Ok((right_edge[0], children))
}
