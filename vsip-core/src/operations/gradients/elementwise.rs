//! The adjoints of elementwise operations, from the table's column of derivatives.

use std::cell::RefCell;
use std::f64::consts::{FRAC_2_SQRT_PI, LN_2, LN_10, PI};
use std::ops;

use crate::graph::Node;
use crate::op::Op;
use crate::operations::expressions::{binary, number, with_literal};
use crate::{DType, Literal, Result, op_table};

/// The gradient of operand `which` of a row.
pub(super) fn adjoint(
    op: Op,
    which: usize,
    operands: &[Node],
    result: &Node,
    g: &Node,
) -> Result<Node> {
    let nodes = RefCell::default();
    let term = |node: &Node| {
        let shape = if node.len() == result.len() { result.shape() } else { &[] };
        // As in the row itself, `f16` is rounded only at the end.
        let dtype = if node.dtype() == DType::F16 { DType::F32 } else { node.dtype() };
        Expression::new(&nodes, node.cast(dtype).reshape(shape))
    };
    let operands: Vec<Expression> = operands.iter().map(term).collect();
    derivative(op, which, &operands, term(result), term(g)).node()
}

/// A node, or the error in building it, that can be copied so that formulas read as they do on paper.
#[derive(Clone, Copy)]
struct Expression<'a> {
    nodes: &'a RefCell<Vec<Result<Node>>>,
    index: usize,
}

impl<'a> Expression<'a> {
    fn new(nodes: &'a RefCell<Vec<Result<Node>>>, node: Result<Node>) -> Self {
        let index = nodes.borrow().len();
        nodes.borrow_mut().push(node);
        Self { nodes, index }
    }

    fn node(self) -> Result<Node> {
        self.nodes.borrow()[self.index].clone()
    }

    fn map(self, build: impl FnOnce(Node) -> Result<Node>) -> Self {
        Self::new(self.nodes, self.node().and_then(build))
    }

    fn is_complex(self) -> bool {
        self.node().is_ok_and(|node| node.dtype().is_complex())
    }

    fn apply(op: Op, operands: &[Self]) -> Self {
        match *operands {
            [x] if matches!(op, Op::Conj | Op::Re) && !x.is_complex() => x,
            [x, y] => x.map(|x| binary(op, &x, &y.node()?)),
            _ => {
                let nodes: Result<Vec<Node>> = operands.iter().map(|own| own.node()).collect();
                Self::new(operands[0].nodes, nodes.and_then(|nodes| Node::apply(op, nodes)))
            }
        }
    }

    fn constant(self, value: f64) -> Self {
        self.map(|node| Ok(number(value, &node)))
    }

    fn only(self, mask: Self) -> Self {
        mask.select(self, self.constant(0.0))
    }

    fn unless_zero(self, other: Self) -> Self {
        self.only(other.ne(other.constant(0.0)))
    }

    /// The quotient, or 0 where the divisor is.
    fn over(self, divisor: Self) -> Self {
        (self / divisor).unless_zero(divisor)
    }

    /// Of magnitude 1, or else 0.
    fn direction(self) -> Self {
        if self.is_complex() { self.over(self.abs()) } else { self.sign() }
    }

    fn times_j(self) -> Self {
        (-self.im()).complex(self.re())
    }

    /// The chain rule. An element that the loss does not use gets 0, even at a pole.
    fn times_slope(self, slope: Self) -> Self {
        self * slope.conj().only(slope.is_finite().or(self.ne(self.constant(0.0))))
    }

    /// Near 0 the closed form cancels, and four terms of the series are exact.
    fn slope_of_sinc(self, sinc: Self) -> Self {
        let square = (self * PI).square();
        let series =
            ((square * (1.0 / 45360.0) - 1.0 / 840.0) * square + 1.0 / 30.0) * square - 1.0 / 3.0;
        let is_near = self.abs().lt(self.constant(0.02));
        is_near.select(series * self * (PI * PI), ((self * PI).cos() - sinc) / self)
    }
}

macro_rules! operators {
    ($($op:ident $name:ident),+) => {$(
        impl ops::$op for Expression<'_> {
            type Output = Self;
            fn $name(self, other: Self) -> Self {
                Self::apply(Op::$op, &[self, other])
            }
        }

        impl ops::$op<f64> for Expression<'_> {
            type Output = Self;
            fn $name(self, other: f64) -> Self {
                self.map(|node| with_literal(Op::$op, &node, Literal::from_f64(other, node.dtype().real())))
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl ops::Neg for Expression<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        Self::apply(Op::Neg, &[self])
    }
}

/// Builds only the expression that is wanted.
macro_rules! column {
    ($which:ident $result:ident $g:ident []) => {
        unreachable!("a tape records no steps")
    };
    ($which:ident $result:ident $g:ident [adjoints($own:ident, $r:ident): $($each:expr),+]) => {{
        let ($own, $r) = ($g, $result);
        [$(&(|| $each) as &dyn Fn() -> Expression<'a>),+][$which]()
    }};
    ($which:ident $result:ident $g:ident [slopes($r:ident): $($each:expr),+]) => {
        $g.times_slope(column!($which $result $g [adjoints(_g, $r): $($each),+]))
    };
}

macro_rules! derivatives {
    ($(
        #[doc = $doc:literal]
        $op:ident $name:ident ($first:ident: $role:ident $(, $rest:ident: $roles:ident)*)
            -> $result:ident, cost $cost:literal, $api:tt, $derivative:tt $arms:tt
    )+) => {
        // Each row has a method, whether or not a derivative uses it.
        #[allow(dead_code, clippy::wrong_self_convention)]
        impl Expression<'_> {$(
            fn $name(self $(, $rest: Self)*) -> Self {
                Self::apply(Op::$op, &[self $(, $rest)*])
            }
        )+}

        // Not every derivative uses every operand.
        #[allow(unused_variables)]
        fn derivative<'a>(
            op: Op,
            which: usize,
            operands: &[Expression<'a>],
            result: Expression<'a>,
            g: Expression<'a>,
        ) -> Expression<'a> {
            match op {$(
                Op::$op => {
                    let &[$first $(, $rest)*] = operands else { unreachable!("the graph checks arity") };
                    column!(which result g $derivative)
                }
            )+}
        }
    };
}

op_table!(derivatives);
