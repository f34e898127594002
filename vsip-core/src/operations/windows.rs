//! Finds the signal beneath overlapping frames, so that a reduction of them can slide over it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::graph::{Kind, Node, Operands};
use crate::layout::{Layout, Split};
use crate::primitive::WindowAxis;
use crate::{Result, Shape};

/// The most nodes to look through, which bounds the recursion.
const MAX_DEPTH: usize = 64;

/// Two axes of overlapping frames.
#[derive(Clone, Copy)]
struct Framing {
    /// The axis that counts the frames.
    starts: usize,
    /// The axis within a frame.
    within: usize,
    windows: WindowAxis,
}

/// The elements that one axis of a node reduces, as windows of a signal.
pub(super) struct Windows {
    pub(super) signal: Node,
    /// The axes of the signal that a window extends along.
    pub(super) axes: SmallVec<[(usize, WindowAxis); 2]>,
    /// Frames that are not reduced, which the result has too.
    kept: SmallVec<[Framing; 2]>,
}

impl Windows {
    /// Each line along `axis` as a window of its own.
    pub(super) fn separate(node: &Node, axis: usize) -> Self {
        let axes = [(axis, whole(node.shape()[axis]))].into_iter().collect();
        Self { signal: node.clone(), axes, kept: SmallVec::new() }
    }

    /// The windows along the middle of `split`, if they overlap in a way that `repays` sliding.
    pub(super) fn overlapping(
        node: &Node,
        split: Split,
        repays: impl Fn(WindowAxis) -> bool,
    ) -> Result<Option<Self>> {
        let Some(overlap) = node.overlap() else { return Ok(None) };
        let (layout, shape) = (overlap.layout(), overlap.layout().shape());
        let boundary = |after: usize| {
            (0..=shape.len()).find(|&axis| shape[axis..].iter().product::<usize>() == after)
        };
        let (Some(first), Some(end)) = (boundary(split.len * split.inner), boundary(split.inner))
        else {
            return Ok(None);
        };

        let mut free: Shape = (0..first).chain(end..shape.len()).collect();
        let take_framing = |free: &mut Shape, within: usize, is_reduced: bool| {
            let framings = free.iter().filter_map(|&starts| {
                let hop = layout.hop(starts, within)?;
                let windows = WindowAxis { count: shape[starts], width: shape[within], hop };
                Some(Framing { starts, within, windows })
            });
            let best = (framings.filter(|framing| !is_reduced || repays(framing.windows)))
                .min_by_key(|framing| (framing.windows.hop, !framing.windows.count))?;
            free.retain(|axis| *axis != best.starts && *axis != within);
            Some(best)
        };
        let (mut framings, mut axes) = (Vec::new(), SmallVec::new());
        for within in (first..end).rev() {
            let framing = take_framing(&mut free, within, true);
            axes.push(framing.map_or((within, whole(shape[within])), |f| (f.starts, f.windows)));
            framings.extend(framing);
        }
        if framings.is_empty() {
            return Ok(None);
        }
        let mut kept = SmallVec::new();
        for within in (0..shape.len()).rev() {
            if free.contains(&within) {
                kept.extend(take_framing(&mut free, within, false));
            }
        }
        framings.extend_from_slice(&kept);
        let signal = Unframer { shape, framings, done: FxHashMap::default() }.signal_of(node, 0)?;
        // Whether it shows any further overlap depends on what was stored.
        Ok(Some(Self { signal: signal.with_overlap(None), axes, kept }))
    }

    /// The elements in a window.
    pub(super) fn area(&self) -> usize {
        self.axes.iter().map(|(_, windows)| windows.width).product()
    }

    /// The reduction of the node, in `shape`, from `results` for each window of the signal.
    pub(super) fn arrange(&self, results: &Node, shape: &[usize]) -> Result<Node> {
        let arranged = results.view(|mut layout| {
            for &Framing { starts, within, windows } in &self.kept {
                (layout.shape[starts], layout.shape[within]) = (windows.count, windows.width);
                layout.strides[within] = layout.strides[starts];
                layout.strides[starts] *= windows.hop as isize;
            }
            Ok(layout.unsqueezed(shape).unwrap_or(layout))
        })?;
        if arranged.shape() == shape { Ok(arranged) } else { arranged.reshape(shape) }
    }
}

fn whole(len: usize) -> WindowAxis {
    WindowAxis { count: 1, width: len, hop: len }
}

/// Undoes the `framings` of nodes whose elements have `shape`. An axis within a frame stays, with one
/// element.
struct Unframer<'a> {
    shape: &'a [usize],
    framings: Vec<Framing>,
    /// Each node is held beside its signal, so that no other takes its id.
    done: FxHashMap<usize, (Node, Node)>,
}

impl Unframer<'_> {
    fn signal_of(&mut self, node: &Node, depth: usize) -> Result<Node> {
        if let Some((_, signal)) = self.done.get(&node.id()) {
            return Ok(signal.clone());
        }
        let operands = node.operands();
        let signal = match (node.kind(), &operands[..]) {
            _ if depth == MAX_DEPTH => self.collected(node)?,
            (Kind::View(layout), [base]) if layout.is_contiguous() && base.len() == node.len() => {
                self.signal_of(base, depth + 1)?
            }
            (Kind::View(layout), [base]) => match self.unframed(layout) {
                Some(layout) => base.region(layout)?,
                None => self.collected(node)?,
            },
            (kind @ (Kind::Apply(_) | Kind::ApplyScalar { .. } | Kind::Cast), [_, ..]) => {
                let signal = |operand: &Node| match operand.len() {
                    1 => Ok(operand.clone()),
                    _ => self.signal_of(operand, depth + 1),
                };
                let operands: Operands = operands.iter().map(signal).collect::<Result<_>>()?;
                let shape = self.framings.iter().fold(self.shape.into(), |shape, framing| {
                    framing.joined(shape, framing.windows.span(framing.windows.count))
                });
                Node::pending(kind.clone(), node.dtype(), shape, operands)?
            }
            _ => self.collected(node)?,
        };
        self.done.insert(node.id(), (node.clone(), signal.clone()));
        Ok(signal)
    }

    /// Where the signal lies, if the frames of `layout` overlap in its base.
    fn unframed(&self, layout: &Layout) -> Option<Layout> {
        let mut layout = Some(layout.squeezed()).filter(|layout| layout.shape() == self.shape)?;
        for &framing @ Framing { starts, within, windows } in &self.framings {
            layout.hop(starts, within).filter(|&hop| hop == windows.hop)?;
            layout.shape = framing.joined(layout.shape, windows.span(windows.count));
            layout.strides[starts] = layout.strides[within];
        }
        Some(layout)
    }

    /// The signal of any frames, even stored ones: one hop from each, and then the rest of the last.
    fn collected(&self, node: &Node) -> Result<Node> {
        self.framings.iter().try_fold(node.reshape(self.shape)?, |frames, &framing| {
            let Framing { starts, within, windows: WindowAxis { count, width, hop } } = framing;
            let mut order: Shape = (0..self.shape.len()).collect();
            order.sort_by_key(|&axis| if axis == within { (starts, 1) } else { (axis, 0) });
            let part = |first: usize, begin: usize, end: usize| {
                let part = frames.view(|layout| {
                    let layout = layout.slice(starts, first, count, 1)?;
                    layout.slice(within, begin, end, 1)?.permute(&order)
                })?;
                part.reshape(
                    &framing.joined(frames.shape().into(), (count - first) * (end - begin)),
                )
            };
            Node::concatenate(starts, &[part(0, 0, hop)?, part(count - 1, hop, width)?])
        })
    }
}

impl Framing {
    /// `shape` with `len` elements in place of the frames.
    fn joined(self, mut shape: Shape, len: usize) -> Shape {
        (shape[self.starts], shape[self.within]) = (len, 1);
        shape
    }
}

impl Node {
    /// Its axes as they lie in the memory that it will be computed from, the outermost first. That
    /// depends on what is stored, so no result's bits may depend on it.
    pub(super) fn memory_order(&self) -> Shape {
        let mut node = self.clone();
        loop {
            let is_alike =
                |operand: &Self| operand.len() > 1 && operand.shape().len() == self.shape().len();
            node = match (node.kind(), node.operands().into_iter().find(|o| is_alike(o))) {
                (Kind::View(layout), _)
                    if node.is_pending() && !layout.squeezed().strides.contains(&0) =>
                {
                    return layout.memory_order();
                }
                (
                    Kind::Apply(_) | Kind::ApplyScalar { .. } | Kind::Cast | Kind::Pad { .. },
                    Some(operand),
                ) => operand,
                _ => return (0..self.shape().len()).collect(),
            };
        }
    }

    /// Applies `operation` with the axes in `order`, and puts those of its result back.
    pub(super) fn in_order(
        &self,
        order: &[usize],
        operation: impl FnOnce(Self) -> Result<Self>,
    ) -> Result<Self> {
        if order.is_sorted() {
            return operation(self.clone());
        }
        let mut inverse: Shape = (0..order.len()).collect();
        inverse.sort_by_key(|&axis| order[axis]);
        let result = operation(self.view(|layout| layout.permute(order))?)?;
        result.view(|layout| layout.permute(&inverse))
    }

    /// Applies an elementwise `operation` before any view that only reorders the elements, so that a
    /// later view can still undo that one.
    pub(super) fn beneath_view(self, operation: impl FnOnce(Self) -> Result<Self>) -> Result<Self> {
        if !matches!(self.kind(), Kind::View(_)) || self.overlap().is_some() {
            return operation(self);
        }
        match self.as_view() {
            (base, layout) if base.len() == self.len() => {
                Ok(operation(base)?.region(layout)?.with_overlap(None))
            }
            _ => operation(self),
        }
    }
}
