//! Makes matrix and tensor indices, and takes them apart.

use crate::prelude::*;

/// A matrix index.
#[family("matindex")]
fn matrix_index(row: usize, column: usize) -> MatrixIndex {
    MatrixIndex { row, column }
}

/// The same, through a pointer.
#[family("MATINDEX")]
fn set_matrix_index(row: usize, column: usize, result: Out<MatrixIndex>) {
    result.set(MatrixIndex { row, column });
}

/// Its row.
#[family("{,m}rowindex")]
fn row(index: MatrixIndex) -> usize {
    index.row
}

/// Its column.
#[family("{,m}colindex")]
fn column(index: MatrixIndex) -> usize {
    index.column
}

/// A tensor index.
#[family("tenindex")]
fn tensor_index(z: usize, y: usize, x: usize) -> TensorIndex {
    TensorIndex { z, y, x }
}

/// The same, through a pointer.
#[family("TENINDEX")]
fn set_tensor_index(z: usize, y: usize, x: usize, result: Out<TensorIndex>) {
    result.set(TensorIndex { z, y, x });
}

/// One of its coordinates.
#[family("t{z,y,x}index")]
fn coordinate(index: TensorIndex) -> usize {
    [index.z, index.y, index.x][CHOICE]
}
