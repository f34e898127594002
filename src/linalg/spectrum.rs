//! Singular values and Hermitian eigenvalues, with their vectors.

use vsip_core::graph::Node;
use vsip_core::linalg::{Task, safe_exponent, split_matrices};
use vsip_core::op::Op;
use vsip_core::operations::Reduction;

use super::nodes::{self, adjoints, binary, from_lower_triangles, number, resized};
use super::qr::orthonormalised;
use super::reflections::Reflections;
use super::scaling::{by_powers, normalising, powers, sizes};
use super::{Extent, HasMatrices, checks};
use crate::{Array, Result, Sample};

/// A = U S Vᴴ, from [`Array::svd`]. Each column of U and the same column of V share a free sign or phase.
#[derive(Clone, Debug)]
pub struct Svd<T: Sample, D: HasMatrices> {
    /// The left singular vectors, as columns.
    pub u: Array<T, D>,
    /// The diagonal of S, from the greatest down.
    pub values: Array<T::Part, D::Smaller>,
    /// The right singular vectors, as columns. NumPy gives the adjoint of this.
    pub v: Array<T, D>,
}

/// A = V Λ Vᴴ, from [`Array::eigh`]. Each column of V has a free sign or phase.
#[derive(Clone, Debug)]
pub struct Eigh<T: Sample, D: HasMatrices> {
    /// The diagonal of Λ, from the least up.
    pub values: Array<T::Part, D::Smaller>,
    /// The eigenvectors, as columns.
    pub vectors: Array<T, D>,
}

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// The singular values of each matrix, from the greatest down.
    #[doc(alias = "svdvals")]
    pub fn singular_values(&self) -> Result<Array<T::Part, D::Smaller>> {
        singular_values(&self.node).map(Array::wrap)
    }

    /// The singular value decomposition of each matrix.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::linalg::{Extent, Svd};
    ///
    /// let a = Matrix::from([[3.0_f64, 0.0], [4.0, 5.0], [0.0, 1.0]]);
    /// let Svd { u, values, v } = a.svd(Extent::Thin)?;
    /// approx::assert_relative_eq!((u * values).matmul(v.adjoint()), a, epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn svd(&self, extent: Extent) -> Result<Svd<T, D>> {
        let [u, values, v] = svd(&self.node, extent)?;
        Ok(Svd { u: Array::wrap(u), values: Array::wrap(values), v: Array::wrap(v) })
    }

    /// The eigenvalues of each Hermitian matrix, from the least up. Only the lower triangle is read, and only
    /// the real part of the diagonal.
    pub fn eigvalsh(&self) -> Result<Array<T::Part, D::Smaller>> {
        let hermitian = Scaled::hermitian(&self.node)?;
        let [values, status] = Task::Eigen { has_vectors: false }.call(&[&hermitian.matrices])?;
        hermitian.restore(&values, &status, "eigenvalues").map(Array::wrap)
    }

    /// [`eigvalsh`](Self::eigvalsh), with the eigenvectors.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let values = Matrix::from([[2.0_f64, 1.0], [1.0, 2.0]]).eigh()?.values;
    /// approx::assert_relative_eq!(values, Vector::from([1.0, 3.0]), epsilon = 1e-12);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    pub fn eigh(&self) -> Result<Eigh<T, D>> {
        let hermitian = Scaled::hermitian(&self.node)?;
        let [values, status, vectors] =
            Task::Eigen { has_vectors: true }.call(&[&hermitian.matrices])?;
        let values = hermitian.restore(&values, &status, "eigenvalues")?;
        Ok(Eigh { values: Array::wrap(values), vectors: Array::wrap(unitary(&vectors)?) })
    }
}

/// The vectors that a backend gave as rows, as orthonormal columns.
///
/// In a null space cuSOLVER's reflections can underflow. Its vectors then span that space, but are askew. Jacobi's
/// drift a little, on the few matrices that take many sweeps.
fn unitary(rows: &Node) -> Result<Node> {
    let (columns, (_, shape)) = (rows.transposes()?, split_matrices(rows.shape())?);
    let [products] = Task::Product.call(&[&adjoints(&columns)?, &columns])?;
    let identity = nodes::identity(rows.context(), shape, rows.dtype())?;
    let errors = nodes::unary(Op::NormSqr, &binary(Op::Sub, &products, &identity)?)?;
    let errors = nodes::sums(&errors, 1)?;
    let tolerance = 6.0 * (shape[0] as f64).sqrt() * checks::epsilon(rows.dtype());
    let is_sound = binary(Op::Le, &errors, &number(tolerance.powi(2), &errors))?;
    if checks::all(&is_sound, &[])? { Ok(columns) } else { repaired(&columns, &is_sound) }
}

/// Orthonormalises only the matrices in which some row is not sound, since that takes a QR's memory.
fn repaired(matrices: &Node, is_sound: &Node) -> Result<Node> {
    let (batch, [order, _]) = split_matrices(matrices.shape())?;
    let count = batch.iter().product();
    let is_sound = is_sound.reshape(&[count, order])?.reduce(Reduction::All, Some(1))?;
    let is_sound = is_sound.to_vec::<bool>()?;
    let askew: Vec<usize> = (0..count).filter(|&place| !is_sound[place]).collect();
    // The repaired matrices come after the others.
    let mut sources: Vec<usize> = (0..count).collect();
    askew.iter().zip(count..).for_each(|(&place, source)| sources[place] = source);
    let gather = |matrices: &Node, places: Vec<usize>| {
        matrices.gather(0, &Node::from_vec(matrices.context(), &[places.len()], places)?)
    };
    let all = matrices.reshape(&[count, order, order])?;
    let mended = orthonormalised(&gather(&all, askew)?)?;
    gather(&Node::concatenate(0, &[all, mended])?, sources)?.reshape(matrices.shape())
}

/// Matrices of the one size that backends take, at which iterations neither overflow nor stop early.
struct Scaled {
    matrices: Node,
    /// What each was multiplied by.
    powers: [Node; 2],
}

impl Scaled {
    fn new(matrices: &Node) -> Result<Self> {
        let greatest = nodes::greatest(&sizes(&nodes::flattened(matrices)?)?, 2)?;
        let exponents =
            nodes::with_number(Op::Add, &normalising(&greatest)?, safe_exponent(matrices.dtype()))?;
        let powers = powers(&exponents)?;
        checks::finite(matrices, &powers.each_ref())?;
        Ok(Self { matrices: by_powers(Op::Mul, matrices, &powers)?, powers })
    }

    fn hermitian(matrices: &Node) -> Result<Self> {
        checks::square(matrices, "an eigendecomposition")?;
        let Self { matrices, powers } =
            Self::new(&from_lower_triangles(matrices, &number(0.0, matrices))?)?;
        Ok(Self { matrices: nodes::merged(&matrices, Op::Le, 0, &adjoints(&matrices)?)?, powers })
    }

    /// The values of the original matrices, if they converged.
    fn restore(&self, values: &Node, status: &Node, name: &str) -> Result<Node> {
        checks::converged(status, name)?;
        nodes::without_axis(&by_powers(Op::Div, &nodes::as_columns(values)?, &self.powers)?, 1)
    }
}

/// Any matrices, brought to the square ones with the same singular values, which are all that backends take.
struct Squared {
    square: Scaled,
    /// Whether their adjoints were taken, to make them tall.
    is_wide: bool,
    /// What takes the square matrices back to tall ones.
    reflections: Option<Reflections>,
}

impl Squared {
    fn new(matrices: &Node) -> Result<Self> {
        let (_, [rows, columns]) = checks::factorable(matrices)?;
        let (mut square, is_wide) = (Scaled::new(matrices)?, rows < columns);
        if is_wide {
            square.matrices = adjoints(&square.matrices)?;
        }
        let reflections =
            (rows != columns).then(|| Reflections::of(&square.matrices)).transpose()?;
        if let Some(reflections) = &reflections {
            square.matrices = reflections.scaling.undo(&reflections.r()?)?.cast(matrices.dtype());
        }
        Ok(Self { square, is_wide, reflections })
    }
}

fn singular_values(matrices: &Node) -> Result<Node> {
    let Squared { square, .. } = Squared::new(matrices)?;
    let [values, status] = Task::Svd { has_vectors: false }.call(&[&square.matrices])?;
    square.restore(&values, &status, "singular values")
}

/// U, the values, and V.
fn svd(matrices: &Node, extent: Extent) -> Result<[Node; 3]> {
    let (_, [rows, columns]) = split_matrices(matrices.shape())?;
    let long = rows.max(columns);
    if extent == Extent::Full {
        Task::check_size([long; 2])?;
    }
    let Squared { square, is_wide, reflections } = Squared::new(matrices)?;
    let [values, status, u, v] = Task::Svd { has_vectors: true }.call(&[&square.matrices])?;
    let values = square.restore(&values, &status, "singular values")?;
    let (mut u, v) = (unitary(&u)?, unitary(&v)?);
    if let Some(reflections) = reflections {
        u = resized(&u, 2, long, 0.0)?;
        if extent == Extent::Full {
            let identity = nodes::identity(u.context(), [long; 2], u.dtype())?;
            let short = rows.min(columns);
            let rest = identity.view(|layout| layout.slice(1, short, long, 1))?;
            let shape = [split_matrices(u.shape())?.0, rest.shape()].concat();
            let rest = rest.view(|layout| layout.broadcast(&shape))?;
            u = Node::concatenate(shape.len() - 1, &[u, rest])?;
        }
        u = reflections.apply(false, &u)?.cast(matrices.dtype());
    }
    Ok(if is_wide { [v, values, u] } else { [u, values, v] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Tensor;

    #[test]
    fn only_the_askew_matrices_of_a_batch_are_repaired() -> Result<()> {
        let (sound, askew) = ([0.6, 0.8, -0.8, 0.6], [2.0, 0.0, 1.0, 1.0]);
        let rows = Tensor::from_shape_vec((4, 2, 2), [askew, sound, sound, askew].concat())?;
        let columns = unitary(&rows.node)?.to_vec::<f64>()?;
        assert_eq!(columns[4..12], [[0.6, -0.8, 0.8, 0.6]; 2].concat());
        for mended in [&columns[..4], &columns[12..]] {
            approx::assert_abs_diff_eq!(mended, &[1.0, 0.0, 0.0, 1.0][..], epsilon = 1e-15);
        }
        Ok(())
    }
}
