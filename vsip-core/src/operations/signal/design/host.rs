//! What designs share to work on plain numbers: moves from and to nodes, and transforms.

use std::f64::consts::PI;

use num_complex::Complex64;

use crate::graph::Node;
use crate::memory::collect;
use crate::operations::signal::coefficients::{read, round_to, to_node};
use crate::operations::transforms;
use crate::operations::types::Class;
use crate::primitive::Transform;
use crate::{Context, DType, Result, fail};

/// The elements of an `f32` or `f64` node. `what` names it in an error.
pub fn read_real(node: &Node, what: &str) -> Result<Vec<f64>> {
    read(node, what)
}

/// The elements of a real or complex node. `what` names it in an error.
pub fn read_complex(node: &Node, what: &str) -> Result<Vec<Complex64>> {
    Class::Sample.check(node.dtype(), what)?;
    match node.dtype().is_complex() {
        true => node.cast(DType::C64).to_vec(),
        // Data that is still on the host is then read with no kernel.
        false => collect(read(node, what)?.into_iter().map(Complex64::from)),
    }
}

/// A node of designed `values`, each rounded once to the float type `dtype`, which must hold them.
pub fn real_node(context: &Context, dtype: DType, shape: &[usize], values: &[f64]) -> Result<Node> {
    if let Some(value) = values.iter().find(|&&value| !round_to(dtype, value).is_finite()) {
        fail!(InvalidArgument, "a coefficient of {value:e} is beyond the range of {dtype}");
    }
    to_node(context, dtype, shape, values)
}

/// The spectrum of `values`, padded with zeros to `len`.
pub(super) fn rfft(cpu: &Context, values: Vec<f64>, len: usize) -> Result<Vec<Complex64>> {
    let values = Node::from_vec(cpu, &[values.len()], values)?;
    transforms::along(&values, Transform::RealForward, 0, Some(len))?.to_vec()
}

/// The `len` values that have this spectrum.
pub fn irfft(cpu: &Context, bins: Vec<Complex64>, len: usize) -> Result<Vec<f64>> {
    let bins = Node::from_vec(cpu, &[bins.len()], bins)?;
    transforms::along(&bins, Transform::RealInverse, 0, Some(len))?.to_vec()
}

/// `sin(π x) / (π x)`.
pub fn sinc(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) }
}
