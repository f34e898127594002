//! A program of array operations as plain data, and how to build it on a device.

use std::collections::HashMap;
use std::fmt;

use vsip_core::graph::Node;
use vsip_core::layout::{Edge, Layout};
use vsip_core::op::Op;
use vsip_core::operations::{Argument, Border, Cascade, Filter, Method, Reduction};
use vsip_core::primitive::Transform;
use vsip_core::{DType, Literal, match_class};

use super::strategy::Filling;
use crate::{Device, Result};

/// The place of a statement, and so the name of its array.
pub(super) type Id = usize;

/// A program of array operations, with the places where it forces evaluation.
#[derive(Clone)]
pub struct Graph {
    pub(super) statements: Vec<Statement>,
    /// Whether the results are evaluated together, or one by one, last first.
    pub(super) together: bool,
}

#[derive(Clone)]
pub(super) struct Statement {
    pub(super) operation: Operation,
    pub(super) dtype: DType,
    pub(super) shape: Vec<usize>,
    /// Whether it is evaluated as soon as it is built.
    pub(super) forced: bool,
    /// Whether it is read at the end. The others are dropped after their last use, so that a write
    /// to one can be in place.
    pub(super) observed: bool,
}

/// Every `step`th of `start..end`, from the end if `step` is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Range {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) step: isize,
}

/// The statement's type and shape complete each of these.
#[derive(Clone, Debug)]
pub(super) enum Operation {
    Data(Filling),
    Constant(Literal),
    /// Without its first `skipped` elements. Skipping many gives its readers 64-bit indices.
    Ramp {
        start: Literal,
        step: Literal,
        skipped: usize,
    },
    Apply(Op, Vec<Id>),
    /// As an operator builds it, with a bare number on one side.
    ApplyScalar {
        op: Op,
        of: Id,
        scalar: Literal,
        scalar_first: bool,
    },
    Cast(Id),
    Slice(Id, Vec<Range>),
    Index {
        of: Id,
        axis: usize,
        index: usize,
    },
    Permute(Id, Vec<usize>),
    Broadcast(Id),
    Reshape(Id),
    Diagonal(Id),
    Frames {
        of: Id,
        len: usize,
        hop: usize,
    },
    Pad {
        of: Id,
        axis: usize,
        widths: (usize, usize),
        edge: Edge,
        fill: Literal,
    },
    Roll {
        of: Id,
        axis: usize,
        shift: isize,
    },
    Concatenate {
        parts: Vec<Id>,
        axis: usize,
    },
    /// With no edge, the places are in range.
    Gather {
        of: Id,
        axis: usize,
        places: Id,
        edge: Option<Edge>,
        fill: Literal,
    },
    Reduce {
        of: Id,
        reduction: Reduction,
        axis: Option<usize>,
    },
    /// The output for the last of `blocks`, from the filter as the statement `after` left it.
    Filter {
        design: Design,
        blocks: Vec<Id>,
        after: Option<Id>,
    },
    /// Along as many axes as there are borders.
    Convolve {
        of: Id,
        taps: Id,
        borders: Vec<Border>,
        method: Method,
    },
    Order {
        of: Id,
        axis: usize,
        what: Order,
    },
    /// Padded with zeros to the length of the mask, so that the shape does not depend on the data.
    Positions(Id),
    Fft {
        of: Id,
        transform: Transform,
        axis: usize,
        len: usize,
    },
    Write {
        base: Id,
        region: Vec<Range>,
        value: Id,
    },
    Scatter {
        base: Id,
        axis: usize,
        places: Id,
        value: Id,
        edge: Option<Edge>,
    },
}

#[derive(Clone, Debug)]
pub(super) enum Design {
    /// `method` is `Direct` unless `up` is 1.
    Fir {
        taps: Id,
        up: usize,
        down: usize,
        method: Method,
    },
    Iir(Vec<[f64; 6]>),
}

/// What is made of each lane.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    RunningSums,
    Counts { bins: usize },
    Sorted,
    SortingPlaces,
    Median,
}

/// A filter in the state that some statement left it in.
#[derive(Clone)]
enum Running {
    Fir(Filter),
    Iir(Cascade),
}

impl Operation {
    fn operands(&self) -> Vec<Id> {
        match self {
            Self::Data(_) | Self::Constant(_) | Self::Ramp { .. } => vec![],
            Self::Apply(_, parts) | Self::Concatenate { parts, .. } => parts.clone(),
            Self::Cast(of) | Self::Slice(of, _) | Self::Permute(of, _) => vec![*of],
            Self::Broadcast(of) | Self::Reshape(of) | Self::Diagonal(of) => vec![*of],
            Self::Index { of, .. } | Self::Frames { of, .. } | Self::Pad { of, .. } => vec![*of],
            Self::ApplyScalar { of, .. } | Self::Roll { of, .. } | Self::Reduce { of, .. } => {
                vec![*of]
            }
            Self::Fft { of, .. } | Self::Order { of, .. } | Self::Positions(of) => vec![*of],
            Self::Convolve { of, taps, .. } => vec![*of, *taps],
            Self::Gather { of, places, .. } => vec![*of, *places],
            Self::Filter { design, blocks, .. } => match design {
                Design::Fir { taps, .. } => vec![blocks[blocks.len() - 1], *taps],
                Design::Iir(_) => vec![blocks[blocks.len() - 1]],
            },
            Self::Write { base, value, .. } => vec![*base, *value],
            Self::Scatter { base, places, value, .. } => vec![*base, *places, *value],
        }
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "a graph, read {}:", if self.together { "together" } else { "last first" })?;
        for (id, Statement { operation, dtype, shape, forced, observed }) in
            self.statements.iter().enumerate()
        {
            let (forced, observed) =
                (if *forced { ", forced" } else { "" }, if *observed { ", read" } else { "" });
            writeln!(f, "  {id}: {dtype} {shape:?} = {operation:?}{forced}{observed}")?;
        }
        Ok(())
    }
}

impl Filling {
    pub(super) fn node(self, device: &Device, dtype: DType, shape: &[usize]) -> Result<Node> {
        let elements = self.elements(dtype, shape.iter().product());
        let node = match_class!(any, dtype, T => {
            Node::from_vec(&device.context, shape, elements.iter().map(Literal::get::<T>).collect())
        });
        node.expect("every type is in the class")
    }
}

fn select(layout: Layout, ranges: &[Range]) -> Result<Layout> {
    let slice = |layout: Layout, (axis, range): (usize, &Range)| {
        layout.slice(axis, range.start, range.end, range.step)
    };
    ranges.iter().enumerate().try_fold(layout, slice)
}

impl Graph {
    /// Builds each statement in turn and shows it to `visit`. Gives the arrays that are observed.
    pub(super) fn build(
        &self,
        device: &Device,
        visit: impl FnMut(Id, &Node) -> Result<()>,
    ) -> Result<Vec<(Id, Node)>> {
        self.build_on(device, HashMap::new(), visit)
    }

    /// Like [`build`](Self::build), with the arrays of some statements `given`.
    pub(super) fn build_on(
        &self,
        device: &Device,
        mut given: HashMap<Id, Node>,
        mut visit: impl FnMut(Id, &Node) -> Result<()>,
    ) -> Result<Vec<(Id, Node)>> {
        let mut last_uses: Vec<Id> = (0..self.statements.len()).collect();
        for (id, statement) in self.statements.iter().enumerate() {
            statement.operation.operands().into_iter().for_each(|operand| last_uses[operand] = id);
        }
        let (mut nodes, mut filters) = (HashMap::<Id, Node>::new(), HashMap::new());
        for (id, statement) in self.statements.iter().enumerate() {
            let operands =
                statement.operation.operands().iter().map(|o| nodes[o].clone()).collect();
            nodes.retain(|&held, _| self.statements[held].observed || last_uses[held] > id);
            let node = given
                .remove(&id)
                .map_or_else(|| statement.build(id, device, operands, &mut filters), Ok)?;
            visit(id, &node)?;
            nodes.insert(id, node);
        }
        let observed = (0..self.statements.len()).filter(|&id| self.statements[id].observed);
        Ok(observed.map(|id| (id, nodes[&id].clone())).collect())
    }
}

impl Statement {
    fn build(
        &self,
        id: Id,
        device: &Device,
        mut operands: Vec<Node>,
        filters: &mut HashMap<Id, Running>,
    ) -> Result<Node> {
        let (context, shape) = (&device.context, &self.shape[..]);
        match self.operation {
            Operation::Data(filling) => filling.node(device, self.dtype, shape),
            Operation::Constant(value) => Node::constant(context, value, shape),
            Operation::Ramp { start, step, skipped } => {
                let end = skipped + shape.iter().product::<usize>();
                let ramp = Node::ramp(context, start, step, end)?;
                ramp.view(|layout| layout.slice(0, skipped, end, 1))?.reshape(shape)
            }
            Operation::Apply(op, _) => Node::apply(op, operands),
            Operation::ApplyScalar { op, scalar, scalar_first, .. } => {
                let (array, scalar) =
                    (Argument::Node(operands.remove(0)), Argument::Scalar(scalar));
                if scalar_first {
                    Node::binary(op, scalar, array)
                } else {
                    Node::binary(op, array, scalar)
                }
            }
            Operation::Cast(_) => Ok(operands[0].cast(self.dtype)),
            Operation::Slice(_, ref ranges) => operands[0].view(|layout| select(layout, ranges)),
            Operation::Index { axis, index, .. } => {
                operands[0].view(|layout| layout.index(axis, index))
            }
            Operation::Permute(_, ref order) => operands[0].view(|layout| layout.permute(order)),
            Operation::Broadcast(_) => operands[0].view(|layout| layout.broadcast(shape)),
            Operation::Reshape(_) => operands[0].reshape(shape),
            Operation::Diagonal(_) => operands[0].view(|layout| Ok(layout.diagonal())),
            Operation::Frames { len, hop, .. } => {
                operands[0].view(|layout| layout.frames(shape.len() - 2, len, hop))
            }
            Operation::Pad { axis, widths, edge, fill, .. } => {
                operands[0].pad(axis, widths, edge, fill)
            }
            Operation::Roll { axis, shift, .. } => operands[0].roll(axis, shift),
            Operation::Concatenate { axis, .. } => Node::concatenate(axis, &operands),
            Operation::Gather { axis, edge: None, .. } => operands[0].gather(axis, &operands[1]),
            Operation::Gather { axis, edge: Some(edge), fill, .. } => {
                operands[0].gather_with(axis, &operands[1], edge, fill)
            }
            Operation::Reduce { reduction, axis, .. } => operands[0].reduce(reduction, axis),
            Operation::Filter { ref design, after, .. } => {
                let mut filter = match (after, design) {
                    (Some(after), _) => filters[&after].clone(),
                    (None, &Design::Fir { up: 1, down, method, .. }) => {
                        Running::Fir(Filter::new(&operands[1], down, method)?)
                    }
                    (None, &Design::Fir { up, down, .. }) => {
                        Running::Fir(Filter::resampling(&operands[1], up, down)?)
                    }
                    (None, Design::Iir(sections)) => Running::Iir(Cascade::new(context, sections)?),
                };
                let output = match &mut filter {
                    Running::Fir(filter) => filter.apply(&operands[0]),
                    Running::Iir(cascade) => cascade.apply(&operands[0]),
                };
                filters.insert(id, filter);
                output
            }
            Operation::Convolve { ref borders, method, .. } => match borders[..] {
                [rows, columns] => operands[0].convolve_2d(&operands[1], [rows, columns]),
                _ => operands[0].convolve(&operands[1], borders[0], method),
            },
            Operation::Order { axis, what, .. } => match what {
                Order::RunningSums => operands[0].cumulative_sum(axis),
                Order::Counts { bins } => operands[0].count_values(axis, bins),
                Order::Sorted => operands[0].sorted(axis),
                Order::SortingPlaces => operands[0].sorting_indices(axis),
                Order::Median => operands[0].median(axis),
            },
            Operation::Positions(_) => {
                let found = operands[0].true_indices()?;
                found.pad(0, (0, shape[0] - found.len()), Edge::Constant, Literal::zero(self.dtype))
            }
            Operation::Fft { transform, axis, len, .. } => {
                operands[0].transform(transform, axis, len)
            }
            Operation::Write { ref region, .. } => {
                let (value, mut base) = (operands.remove(1), operands.remove(0));
                base.write(|layout| select(layout, region), value).map(|()| base)
            }
            Operation::Scatter { axis, edge, .. } => {
                let (value, mut base) = (operands.remove(2), operands.remove(0));
                match edge {
                    Some(edge) => base.scatter_with(axis, &operands[0], value, edge)?,
                    None => base.scatter(axis, &operands[0], value)?,
                }
                Ok(base)
            }
        }
    }
}
