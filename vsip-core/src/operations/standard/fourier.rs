//! Fourier transforms of any type of number, with each of NumPy's scalings.

use crate::graph::Node;
use crate::layout::check_axis;
use crate::op::Op;
use crate::operations::expressions::with_literal;
use crate::operations::signal::Norm;
use crate::operations::transforms::unscaled;
use crate::primitive::Transform;
use crate::{DType, Literal, Result, fail};

/// A transform of length `len` along `axis`, or else of the length that its elements imply. Integers are taken as `f64`, and `f16` as `f32`.
pub fn transform(
    node: &Node,
    transform: Transform,
    axis: usize,
    len: Option<usize>,
    norm: Norm,
) -> Result<Node> {
    check_axis(node.shape(), axis)?;
    let len = len.unwrap_or(match transform {
        Transform::RealInverse => node.shape()[axis].saturating_sub(1).saturating_mul(2),
        _ => node.shape()[axis],
    });
    if len == 0 {
        fail!(InvalidArgument, "a transform needs at least 1 point, not 0");
    }
    let samples = match node.dtype() {
        DType::C32 | DType::C64 if transform == Transform::RealForward => {
            fail!(Type, "a real transform does not take {}", node.dtype().numpy_name())
        }
        DType::F16 => node.cast(DType::F32),
        dtype if dtype.real().is_float() => node.clone(),
        _ => node.cast(DType::F64),
    };
    let result = unscaled(&samples, transform, axis, Some(len))?;
    let is_forward = matches!(transform, Transform::Forward | Transform::RealForward);
    let divisor = match (norm, is_forward) {
        (Norm::Backward, true) | (Norm::Forward, false) => return Ok(result),
        (Norm::Ortho, _) => (len as f64).sqrt(),
        _ => len as f64,
    };
    with_literal(Op::Mul, &result, Literal::from_f64(1.0 / divisor, result.dtype().real()))
}
