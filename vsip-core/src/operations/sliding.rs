//! Folds overlapping windows at a cost that does not grow with their size.
//!
//! Backends slide along one axis, at a hop of 1. A window of two axes is folded along each in turn.
//! For a longer hop the signal is first cut into *panes* of that length, which are folded once.

use smallvec::smallvec;

use super::expressions::{add, binary, mul, slice, sub, with_number};
use super::windows::Windows;
use crate::graph::Node;
use crate::layout::Split;
use crate::op::Op;
use crate::primitive::{Fold, Sliding, WindowAxis};
use crate::{DType, Result, Shape};

/// Fewer windows than this along an axis share too little.
const MIN_COUNT: usize = 8;

impl Node {
    /// Folds the middle of `split` to give `shape`, if that holds overlapping windows and the fold
    /// can slide.
    pub(super) fn fold_sliding(
        &self,
        fold: Fold,
        split: Split,
        shape: &[usize],
    ) -> Result<Option<Self>> {
        if !matches!(fold, Fold::Sum | Fold::Min | Fold::Max | Fold::Deviation) {
            return Ok(None);
        }
        let repays = |WindowAxis { count, width, hop }| {
            width < Sliding::NARROWEST || (count >= MIN_COUNT && width > 2 * hop)
        };
        let Some(windows) = Windows::overlapping(self, split, repays)? else { return Ok(None) };
        // A `bool` is a byte that is ordered in the same way.
        let dtype = if self.dtype() == DType::Bool { DType::U8 } else { self.dtype() };
        let mut folded =
            Partial { fold, terms: 1, values: windows.signal.cast(dtype), deviations: None };
        for &(axis, along) in &windows.axes {
            folded = folded.at_any_hop(axis, along)?;
        }
        let results = folded.deviations.unwrap_or(folded.values);
        let results = results.beneath_view(|all| Ok(all.cast(self.dtype())))?;
        windows.arrange(&results, shape).map(Some)
    }

    /// Folds each window along `axis` in one step.
    fn fold_each(&self, fold: Fold, axis: usize, windows: WindowAxis) -> Result<Self> {
        let WindowAxis { count, width, hop } = windows;
        let signal = slice(self, axis, 0..windows.span(count))?;
        let mut shape = Shape::from_slice(self.shape());
        shape[axis] = count;
        if width < Sliding::NARROWEST && fold != Fold::Deviation {
            let shifted = |first: usize| {
                let end = first + (count - 1) * hop + 1;
                signal.view(|layout| layout.slice(axis, first, end, hop as isize))
            };
            let join = |so_far: Self, next: usize| binary(joining(fold), &so_far, &shifted(next)?);
            return (1..width).try_fold(shifted(0)?, join);
        }
        if width < Sliding::NARROWEST || hop > 1 {
            let frames = signal.view(|layout| layout.frames(axis, width, hop))?;
            return frames.fold_directly(fold, Split::around(frames.shape(), axis + 1), shape);
        }
        let order = signal.memory_order();
        let position = order.iter().position(|&own| own == axis).expect("it has every axis");
        signal.in_order(&order, |signal| {
            let split = Split::around(signal.shape(), position);
            let sliding = Sliding { split, width, fold, dtype: signal.dtype() };
            let shape = order.iter().map(|&axis| shape[axis]).collect();
            Self::primitive(sliding, shape, smallvec![signal])
        })
    }
}

/// What joins two [`values`](Partial::values) of `fold`.
fn joining(fold: Fold) -> Op {
    match fold {
        Fold::Min => Op::Minimum,
        Fold::Max => Op::Maximum,
        _ => Op::Add,
    }
}

/// An array whose elements each stand for some terms of a fold.
struct Partial {
    fold: Fold,
    terms: usize,
    /// The fold of those terms, or their sum if it is a deviation.
    values: Node,
    /// Their deviation, once there is one.
    deviations: Option<Node>,
}

impl Partial {
    fn at_any_hop(&self, axis: usize, windows: WindowAxis) -> Result<Self> {
        let WindowAxis { count, width, hop } = windows;
        if hop == 1 || width <= 2 * hop {
            return self.fold_each(axis, 0, windows);
        }
        let (whole, rest) = (width / hop, width % hop);
        let panes = WindowAxis { count: count + whole - 1, width: hop, hop };
        let folded = (self.fold_each(axis, 0, panes)?).fold_each(
            axis,
            0,
            WindowAxis { count, width: whole, hop: 1 },
        )?;
        if rest == 0 {
            return Ok(folded);
        }
        folded.join(&self.fold_each(axis, whole * hop, WindowAxis { width: rest, ..windows })?)
    }

    /// Folds the windows that begin at element `first` of `axis`.
    fn fold_each(&self, axis: usize, first: usize, windows: WindowAxis) -> Result<Self> {
        let each = |node: &Node, fold: Fold| {
            slice(node, axis, first..node.shape()[axis])?.fold_each(fold, axis, windows)
        };
        let (fold, terms) = (self.fold, self.terms * windows.width);
        if fold != Fold::Deviation {
            return Ok(Self { fold, terms, values: each(&self.values, fold)?, deviations: None });
        }
        // The law of total variance: that between the parts, and that within them.
        let mut deviations = each(&self.values, fold)?;
        if let Some(within) = &self.deviations {
            let between = with_number(Op::Div, &deviations, self.terms as f64)?;
            deviations = add(&between, &each(within, Fold::Sum)?)?;
        }
        let values = each(&self.values, Fold::Sum)?;
        Ok(Self { fold, terms, values, deviations: Some(deviations) })
    }

    /// The fold of the terms of both, element by element.
    fn join(&self, other: &Self) -> Result<Self> {
        let (fold, terms) = (self.fold, self.terms + other.terms);
        let values = binary(joining(fold), &self.values, &other.values)?;
        let (Some(ours), Some(theirs)) = (&self.deviations, &other.deviations) else {
            return Ok(Self { fold, terms, values, deviations: None });
        };
        let mean = |part: &Self| with_number(Op::Div, &part.values, part.terms as f64);
        let gap = sub(&mean(self)?, &mean(other)?)?;
        let weight = self.terms as f64 * other.terms as f64 / terms as f64;
        let between = with_number(Op::Mul, &mul(&gap, &gap)?, weight)?;
        Ok(Self { fold, terms, values, deviations: Some(add(&add(ours, theirs)?, &between)?) })
    }
}
