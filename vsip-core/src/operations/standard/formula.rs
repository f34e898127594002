//! Builds elementwise nodes from a formula that is written with [`Term`]s.

use std::cell::RefCell;

use crate::graph::Node;
use crate::kernel::{Instruction, Source, Value};
use crate::layout::{broadcast_shapes, element_count};
use crate::op::{Emit, Term};
use crate::{Literal, Result, Shape};

/// A node for each instruction. The first is an operand, whose device the constants take.
struct Nodes(Vec<(Instruction, Node)>);

impl Nodes {
    fn given(&mut self, node: Node) -> Value {
        let source = Source::Scalar(self.0.len());
        self.0.push((Instruction { dtype: node.dtype(), source }, node));
        self.0.len() - 1
    }
}

impl Emit for Nodes {
    fn emit(&mut self, instruction: Instruction) -> Value {
        if let Some(twin) = self.0.iter().position(|(known, _)| *known == instruction) {
            return twin;
        }
        let node = match &instruction.source {
            Source::Apply { op, operands, .. } => {
                let operands = operands.iter().map(|&value| self.0[value].1.clone());
                Node::apply(*op, operands).expect("the devices and the shapes have been checked")
            }
            Source::Cast(value) => self.0[*value].1.cast(instruction.dtype),
            _ => unreachable!("a term only applies rows and casts"),
        };
        self.0.push((instruction, node));
        self.0.len() - 1
    }

    fn instruction(&self, value: Value) -> &Instruction {
        &self.0[value].0
    }

    fn literal(&mut self, literal: Literal) -> Value {
        self.given(self.0[0].1.scalar(literal))
    }
}

/// What `body` makes of the `operands`, which broadcast together. It must use all of them.
pub(super) fn formula<const N: usize>(
    operands: [&Node; N],
    body: impl for<'a> FnOnce([Term<'a>; N]) -> Term<'a>,
) -> Result<Node> {
    let mut shape = Shape::new();
    for operand in operands {
        operands[0].check_device(operand)?;
        shape = broadcast_shapes(&shape, operand.shape())?;
    }
    element_count(&shape)?;
    let nodes = RefCell::new(Nodes(Vec::new()));
    let values = operands.map(|node| (nodes.borrow_mut().given(node.clone()), node.dtype()));
    let result = body(values.map(|(value, dtype)| Term::existing(&nodes, value, dtype))).value;
    Ok(nodes.into_inner().0.swap_remove(result).1)
}

impl Term<'_> {
    pub(super) fn is(self, value: f64) -> Self {
        self.eq(self.constant(value))
    }

    pub(super) fn is_infinite(self) -> Self {
        self.abs().is(f64::INFINITY)
    }

    /// True of -0 too, and false of every NaN.
    pub(super) fn is_sign_negative(self) -> Self {
        let zero = self.constant(0.0);
        self.lt(zero).or(self.recip().lt(zero))
    }

    pub(super) fn copysign(self, sign: Self) -> Self {
        sign.is_sign_negative().select(-self.abs(), self.abs())
    }
}
