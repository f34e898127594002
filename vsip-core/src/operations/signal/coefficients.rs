//! Moves coefficients, which are designed on the host in `f64`, to and from nodes of any float type.

use crate::graph::Node;
use crate::memory::collect;
use crate::operations::Cascade;
use crate::operations::types::Class;
use crate::{Context, DType, Result, f16};

/// `value` as the float type `dtype` holds it.
pub fn round_to(dtype: DType, value: f64) -> f64 {
    match dtype {
        DType::F16 => f16::from_f64(value).into(),
        DType::F32 => (value as f32).into(),
        _ => value,
    }
}

/// A node of `values`, each rounded once to `dtype`.
pub fn to_node(context: &Context, dtype: DType, shape: &[usize], values: &[f64]) -> Result<Node> {
    Class::Float.check(dtype, "coefficients")?;
    let values = values.iter().copied();
    match dtype {
        DType::F16 => Node::from_vec(context, shape, collect(values.map(f16::from_f64))?),
        DType::F32 => Node::from_vec(context, shape, collect(values.map(|value| value as f32))?),
        _ => Node::from_vec(context, shape, collect(values)?),
    }
}

/// The elements of an `f32` or `f64` node. `what` names it in an error.
pub fn read(node: &Node, what: &str) -> Result<Vec<f64>> {
    Class::ComplexPart.check(node.dtype(), what)?;
    match node.dtype() {
        DType::F32 => collect(node.to_vec::<f32>()?.into_iter().map(f64::from)),
        _ => node.to_vec(),
    }
}

/// A recursive filter at rest, from `f32` or `f64` rows of `b0, b1, b2, a0, a1, a2`, and those rows in `f64`.
pub fn cascade(sections: &Node) -> Result<(Cascade, Node)> {
    Cascade::check_shape(sections.shape())?;
    let values = read(&sections.detach(), "a filter's sections")?;
    let mut cascade = Cascade::new(sections.context(), values.as_chunks().0)?;
    if sections.is_recorded() {
        let rows = sections.cast(DType::F64);
        return cascade.depend_on(&rows).map(|()| (cascade, rows));
    }
    Ok((cascade, Node::from_vec(sections.context(), sections.shape(), values)?))
}
