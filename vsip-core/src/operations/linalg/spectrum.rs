//! Singular values and Hermitian eigenvalues, with their vectors.

use super::nodes::{self, from_lower_triangles, resized};
use super::qr::orthonormalised;
use super::reflections::Reflections;
use super::scaling::{by_powers, normalising, powers, sizes};
use super::{Extent, adjoints, checks};
use crate::Result;
use crate::graph::Node;
use crate::linalg::{Task, safe_exponent, split_matrices};
use crate::op::Op;
use crate::operations::Reduction;
use crate::operations::expressions::{binary, number, unary, with_number};

/// The vectors that a backend gave as rows, as orthonormal columns.
///
/// In a null space cuSOLVER's reflections can underflow. Its vectors then span that space, but are not orthogonal.
/// Jacobi's drift a little, on the few matrices that take many sweeps.
pub fn unitary(rows: &Node) -> Result<Node> {
    checks::square(rows, "a unitary factor")?;
    let (columns, (_, shape)) = (rows.transposes()?, split_matrices(rows.shape())?);
    let [products] = Task::Product.call(&[&adjoints(&columns)?, &columns])?;
    let identity = nodes::identity(rows.context(), shape, rows.dtype())?;
    let errors = unary(Op::NormSqr, &binary(Op::Sub, &products, &identity)?)?;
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
    let failed: Vec<usize> = (0..count).filter(|&index| !is_sound[index]).collect();
    // The repaired matrices come after the others.
    let mut sources: Vec<usize> = (0..count).collect();
    failed.iter().zip(count..).for_each(|(&index, source)| sources[index] = source);
    let gather = |matrices: &Node, indices: Vec<usize>| {
        matrices.gather(0, &Node::from_vec(matrices.context(), &[indices.len()], indices)?)
    };
    let all = matrices.reshape(&[count, order, order])?;
    let replacements = orthonormalised(&gather(&all, failed)?)?;
    gather(&Node::concatenate(0, &[all, replacements])?, sources)?.reshape(matrices.shape())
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
            with_number(Op::Add, &normalising(&greatest)?, safe_exponent(matrices.dtype()))?;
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

/// The singular values of each matrix, from the greatest down.
pub fn singular_values(matrices: &Node) -> Result<Node> {
    let Squared { square, .. } = Squared::new(matrices)?;
    let [values, status] = Task::Svd { has_vectors: false }.call(&[&square.matrices])?;
    square.restore(&values, &status, "singular values")
}

/// U, the singular values, and V of each matrix.
pub fn svd(matrices: &Node, extent: Extent) -> Result<[Node; 3]> {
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

/// The eigenvalues of each Hermitian matrix, from the least up. Only the lower triangle is read.
pub fn eigvalsh(matrices: &Node) -> Result<Node> {
    let hermitian = Scaled::hermitian(matrices)?;
    let [values, status] = Task::Eigen { has_vectors: false }.call(&[&hermitian.matrices])?;
    hermitian.restore(&values, &status, "eigenvalues")
}

/// [`eigvalsh`], and the eigenvectors as columns.
pub fn eigh(matrices: &Node) -> Result<[Node; 2]> {
    let hermitian = Scaled::hermitian(matrices)?;
    let [values, status, vectors] =
        Task::Eigen { has_vectors: true }.call(&[&hermitian.matrices])?;
    Ok([hermitian.restore(&values, &status, "eigenvalues")?, unitary(&vectors)?])
}
