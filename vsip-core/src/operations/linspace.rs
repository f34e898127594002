//! Evenly spaced numbers between two ends.

use super::expressions::{number, select, with_number};
use super::types::Class;
use crate::graph::Node;
use crate::op::Op;
use crate::{Context, DType, Literal, Result, fail};

/// `len` floats from `start` to exactly `end`. They are computed in `f64`, and take no memory.
pub fn linspace(context: &Context, dtype: DType, start: f64, end: f64, len: usize) -> Result<Node> {
    Class::Float.check(dtype, "evenly spaced numbers")?;
    if !(end - start).is_finite() {
        fail!(
            InvalidArgument,
            "the ends must be a finite distance apart, and {start:e} and {end:e} are not"
        );
    }
    let last = len.saturating_sub(1).max(1) as f64;
    let counts = Node::ramp(context, Literal::new(0.0_f64), Literal::new(1.0_f64), len)?;
    let values =
        with_number(Op::Add, &with_number(Op::Mul, &counts, (end - start) / last)?, start)?;
    Ok(select(&with_number(Op::Eq, &counts, last)?, &number(end, &values), &values)?.cast(dtype))
}
