//! Matrix, outer and Kronecker products.

use super::nodes::{as_columns, axis, without_axis};
use super::tiny;
use crate::graph::Node;
use crate::layout::broadcast_shapes;
use crate::linalg::{Task, split_matrices};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::binary;
use crate::operations::types::{Class, promote};
use crate::{DType, Result, Shape, fail};

/// Whether both have `own` last axes or more, and the axes before those broadcast together.
pub(super) fn batches_fit(left: &Node, right: &Node, own: usize) -> bool {
    let [left, right] =
        [left.shape(), right.shape()].map(|shape| shape.get(..shape.len().wrapping_sub(own)));
    left.zip(right).is_some_and(|(left, right)| broadcast_shapes(left, right).is_ok())
}

/// The shape of a [`matmul`] of operands with these shapes.
pub fn matmul_shape(left: &[usize], right: &[usize]) -> Result<Shape> {
    // A vector has no batch, and gives the product no axis.
    let (left_batch, left_own) = left.split_at(left.len().saturating_sub(2));
    let (right_batch, right_own) = right.split_at(right.len().saturating_sub(2));
    match (broadcast_shapes(left_batch, right_batch), left_own, right_own) {
        (Ok(mut shape), [rows @ .., left_inner], [right_inner, columns @ ..])
            if left_inner == right_inner =>
        {
            shape.extend(rows.iter().chain(columns).copied());
            Ok(shape)
        }
        _ => fail!(Shape, "shapes {left:?} and {right:?} have no matrix product"),
    }
}

/// The matrix product, by the rules of NumPy's `@`. A real operand beside a complex one is made complex.
pub fn matmul(left: &Node, right: &Node) -> Result<Node> {
    let dtype = product_type(Class::Field, left, right)?;
    matmul_shape(left.shape(), right.shape())?;
    let (is_row, is_column) = (left.shape().len() == 1, right.shape().len() == 1);
    let (left, right) = (left.cast(dtype), right.cast(dtype));
    let rows = if is_row { as_columns(&left)?.transposes()? } else { left };
    let columns = if is_column { as_columns(&right)? } else { right };
    let mut product = match by_reduction(&rows, &columns)? {
        _ if rows.is_traced() || columns.is_traced() => tiny::product(&rows, &columns)?,
        Some(product) => product,
        None => Task::Product.call(&[&rows, &columns]).map(|[product]| product)?,
    };
    if is_row {
        product = without_axis(&product, 2)?;
    }
    if is_column { without_axis(&product, 1) } else { Ok(product) }
}

/// The product, if it is of a batch of matrices each with a vector, and the device is quicker that way.
fn by_reduction(left: &Node, right: &Node) -> Result<Option<Node>> {
    let shape = matmul_shape(left.shape(), right.shape())?;
    let (batch, [rows, columns]) = split_matrices(&shape)?;
    let (count, inner) = (batch.iter().product::<usize>(), left.shape()[axis(left, 1)]);
    // One matrix with many vectors is a product of matrices, which reads it once.
    let (matrices, from_end) = if rows == 1 { (right, 2) } else { (left, 1) };
    let is_quicker = left.context().properties.reduces_vector_products
        && left.dtype() != DType::F16
        && (rows == 1 || columns == 1)
        && count > 1
        && [rows, columns, inner].into_iter().try_fold(count, usize::checked_mul)
            == Some(matrices.len());
    if !is_quicker {
        return Ok(None);
    }
    let vectors = if rows == 1 { left } else { right }.transposes()?;
    let terms = binary(Op::Mul, matrices, &vectors)?;
    terms.reduce(Reduction::Sum, Some(axis(&terms, from_end)))?.reshape(&shape).map(Some)
}

/// The outer product of the vectors in the last axes.
pub fn outer(left: &Node, right: &Node) -> Result<Node> {
    product_type(Class::Number, left, right)?;
    if !batches_fit(left, right, 1) {
        fail!(Shape, "shapes {:?} and {:?} have no outer product", left.shape(), right.shape());
    }
    binary(Op::Mul, &as_columns(left)?, &as_columns(right)?.transposes()?)
}

/// The Kronecker product of each pair of matrices.
pub fn kron(left: &Node, right: &Node) -> Result<Node> {
    product_type(Class::Number, left, right)?;
    if !batches_fit(left, right, 2) {
        fail!(Shape, "shapes {:?} and {:?} have no Kronecker product", left.shape(), right.shape());
    }
    let spread = |node: &Node, first: usize| {
        node.view(|layout| layout.insert_axis(first)?.insert_axis(first + 2))
    };
    let (scales, blocks) = (spread(left, axis(left, 1))?, spread(right, axis(right, 2))?);
    let product = binary(Op::Mul, &scales, &blocks)?;
    let (rest, columns) = split_matrices(product.shape())?;
    let (batch, rows) = split_matrices(rest)?;
    product.reshape(&[batch, &[rows[0] * rows[1], columns[0] * columns[1]]].concat())
}

fn product_type(class: Class, left: &Node, right: &Node) -> Result<DType> {
    class.check(left.dtype(), "the factors of this product")?;
    promote(left.dtype(), right.dtype())
}
