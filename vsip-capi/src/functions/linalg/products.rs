//! Products of vectors and matrices, and transposes.

use vsip_cpu::value::rows;

use super::operands::{Number, scaled};
use crate::at_once::{Native, Small};
use crate::prelude::*;

/// `alpha * term + beta * c`, into `c`. If `beta` is 0 then `c` is not read, and may hold anything.
fn accumulate<T: Number>(alpha: T, term: Matrix<T>, beta: T, c: &View<T, Ix2>) -> Result<()> {
    c.require_shape(term.shape())?;
    let term = scaled(alpha, term);
    let sum = if beta == T::default() { term } else { term + scaled(beta, c.read()?) };
    c.write(sum)
}

/// [`accumulate`], for one element.
#[inline(always)]
fn accumulated<T: Number + rows::Add + rows::Mul>(
    alpha: T,
    term: Value<T>,
    beta: T,
    c: Value<T>,
) -> Value<T> {
    let scaled = |scale: T, own| if scale == T::ONE { own } else { own * Value::new(scale) };
    if beta == T::default() { scaled(alpha, term) } else { scaled(alpha, term) + scaled(beta, c) }
}

/// Of a result and its two factors.
fn plain_product<T: Native<Type = T> + rows::Add + rows::Mul>(
    views: [Small<'_, T>; 3],
) -> Option<()> {
    at_once::product(views, |a, b| a * b, |sum, _| sum)
}

/// The sum of `a[k] * b[k]`, with neither conjugated.
#[elementwise("{,c}vdot_{f,d}")]
#[at_once(at_once::terms((a, b), |(a, b)| a * b, at_once::sum::<T>))]
fn dot(a: Vector<T>, b: Vector<T>) -> Result<T> {
    a.dot(b).get()
}

/// The sum of `a[k] * conj(b[k])`.
#[elementwise("{c}vjdot_{f,d}")]
#[at_once(at_once::terms((a, b), |(a, b)| a * b.conj(), at_once::sum::<T>))]
fn conjugate_dot(a: Vector<T>, b: Vector<T>) -> Result<T> {
    a.dot(b.conj()).get()
}

/// The transpose. A square matrix may be its own result.
#[family("{,c}mtrans_{f,d}")]
#[at_once(at_once::map(result, (a.t(),), |(a,)| a))]
fn transpose(a: Matrix<T>) -> Matrix<T> {
    a.t()
}

/// The conjugate transpose. A square matrix may be its own result.
#[family("{c}mherm_{f,d}")]
#[at_once(at_once::map(result, (a.t(),), |(a,)| a.conj()))]
fn adjoint(a: Matrix<T>) -> Matrix<T> {
    a.adjoint()
}

/// The product of `a` and `b`, or of `a` and the transpose of `b`.
#[family("{,c}m{prod,prodt}_{f,d}")]
#[at_once(plain_product([result, a, [b, b.t()][CHOICE]]))]
fn product(a: Matrix<T>, b: Matrix<T>) -> Result<Matrix<T>> {
    a.try_matmul([MatrixOperation::Plain, MatrixOperation::Transposed][CHOICE].of(b))
}

/// The product of `a` and the conjugate transpose (h) or the conjugate (j) of `b`.
#[family("{c}mprod{h,j}_{f,d}")]
#[at_once(at_once::product([result, a, [b.t(), b][CHOICE]], |a, b| a * b.conj(), |sum, _| sum))]
fn conjugate_product(a: Matrix<T>, b: Matrix<T>) -> Result<Matrix<T>> {
    a.try_matmul([MatrixOperation::Hermitian, MatrixOperation::Conjugated][CHOICE].of(b))
}

/// The product of `a`, which is 3 x 3 or 4 x 4, and `b`.
#[family("{,c}mprod{3,4}_{f,d}")]
#[at_once((a.shape() == [[3, 4][CHOICE]; 2]).then(|| plain_product([result, a, b]))?)]
fn small_product(a: View<T, Ix2>, b: Matrix<T>) -> Result<Matrix<T>> {
    a.require_shape(&[[3, 4][CHOICE]; 2])?;
    a.read()?.try_matmul(b)
}

/// The product of `a` and the column `x`.
#[family("{,c}mvprod_{f,d}")]
#[at_once(plain_product([result.t(), a, x.t()]))]
fn column_product(a: Matrix<T>, x: Vector<T>) -> Result<Vector<T>> {
    a.try_matmul(x)
}

/// The product of `a`, which is 3 x 3 or 4 x 4, and the column `x`.
#[family("{,c}mvprod{3,4}_{f,d}")]
#[at_once((a.shape() == [[3, 4][CHOICE]; 2]).then(|| plain_product([result.t(), a, x.t()]))?)]
fn small_column_product(a: View<T, Ix2>, x: Vector<T>) -> Result<Vector<T>> {
    a.require_shape(&[[3, 4][CHOICE]; 2])?;
    a.read()?.try_matmul(x)
}

/// The product of the row `x` and `a`.
#[family("{,c}vmprod_{f,d}")]
#[at_once(plain_product([result, x, a]))]
fn row_product(x: Vector<T>, a: Matrix<T>) -> Result<Vector<T>> {
    x.try_matmul(a)
}

/// `c = alpha * op_a(a) op_b(b) + beta * c`. If `beta` is 0, what `c` held does not matter.
#[family("{,c}gemp_{f,d}")]
#[at_once(at_once::product(
    [c, op_a.arranged(a), op_b.arranged(b)],
    |a, b| op_a.applied(a) * op_b.applied(b),
    |sum, c| accumulated(alpha, sum, beta, c),
))]
fn general_product(
    alpha: T,
    a: Matrix<T>,
    op_a: MatrixOperation,
    b: Matrix<T>,
    op_b: MatrixOperation,
    beta: T,
    c: View<T, Ix2>,
) -> Result<()> {
    accumulate(alpha, op_a.of(a).try_matmul(op_b.of(b))?, beta, &c)
}

/// `c = alpha * op(a) + beta * c`. If `beta` is 0, what `c` held does not matter.
#[family("{,c}gems_{f,d}")]
#[at_once(at_once::map(c, (op.arranged(a), c), move |(a, c)| accumulated(alpha, op.applied(a), beta, c)))]
fn general_sum(
    alpha: T,
    a: Matrix<T>,
    op: MatrixOperation,
    beta: T,
    c: View<T, Ix2>,
) -> Result<()> {
    accumulate(alpha, op.of(a), beta, &c)
}

/// `result[i][j] = alpha * x[i] * conj(y[j])`.
#[family("{,c}vouter_{f,d}")]
#[at_once(at_once::map(
    result,
    (x.repeated(y.shape()[1]).t(), y.repeated(x.shape()[1])),
    move |(x, y)| x * value(alpha) * y.conj(),
))]
fn outer(alpha: T, x: Vector<T>, y: Vector<T>) -> Result<Matrix<T>> {
    (x * alpha).try_outer(y.conj())
}

/// `result[i][j] = alpha * x[j] * y[i]`: a column for each element of `x`.
#[family("{,c}vkron_{f,d}")]
fn vector_kronecker(alpha: T, x: Vector<T>, y: Vector<T>) -> Result<Matrix<T>> {
    y.try_outer(x * alpha)
}

/// A block for each element of `a`, which is `alpha` times that element times `b`.
#[family("{,c}mkron_{f,d}")]
fn kronecker(alpha: T, a: Matrix<T>, b: Matrix<T>) -> Result<Matrix<T>> {
    (a * alpha).try_kron(b)
}
