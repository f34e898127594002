//! The Cholesky factorisation.

use std::marker::PhantomData;

use vsip_core::graph::Node;
use vsip_core::linalg::Task;

use super::condition::{self, Equilibrated, Factorisation};
use super::nodes::{adjoints, from_lower_triangles, number};
use super::scaling::{Scaling, Strategy, zeros_like};
use super::sides::{method_of_sides, to_device_method};
use super::triangular::Triangles;
use super::{Form, HasMatrices, Triangle, Triangular, checks};
use crate::{Array, Result, Sample, or_panic};

/// A = L Lᴴ, where L is lower triangular with a real, positive diagonal. From [`Array::cholesky`].
///
/// ```
/// # use vsip::prelude::*;
/// let factors = Matrix::from([[4.0_f64, 2.0], [2.0, 5.0]]).cholesky()?;
/// approx::assert_relative_eq!(factors.l(), Matrix::from([[2.0, 0.0], [1.0, 2.0]]), epsilon = 1e-12);
/// # Ok::<(), vsip::Error>(())
/// ```
#[derive(Clone)]
pub struct Cholesky<T, D> {
    factors: Triangles,
    marker: PhantomData<Array<T, D>>,
}

super::sides::debug_by_shape!(Cholesky);

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// Factors each Hermitian, positive definite matrix. Only the lower triangle is read, and only the real
    /// part of the diagonal. One that is not definite to working precision is an error.
    #[doc(alias = "potrf", alias = "chold")]
    pub fn cholesky(&self) -> Result<Cholesky<T, D>> {
        factor(&self.node).map(|factors| Cholesky { factors, marker: PhantomData })
    }
}

impl<T: Sample, D: HasMatrices> Cholesky<T, D> {
    /// L.
    pub fn l(&self) -> Array<T, D> {
        self.triangular().matrix()
    }

    /// L, to solve with it or with its adjoint alone, as in whitening.
    pub fn triangular(&self) -> Triangular<T, D> {
        // The scales of A's columns are those of the adjoint's.
        let scaling = self.factors.scaling.map(|rows, _| Ok([rows.clone(), zeros_like(rows)?]));
        or_panic(
            scaling.and_then(|scaling| {
                Triangular::wrap(Triangles { scaling, ..self.factors.clone() })
            }),
        )
    }

    method_of_sides! {
        /// The lazy solution of A X = `sides`, which are a vector, a matrix, or a batch of matrices.
        solve / try_solve() = |this, sides| solve(&this.factors, Form::Plain, sides)
    }

    method_of_sides! {
        /// [`solve`](Self::solve), with a `form` of A in its place.
        solve_as / try_solve_as(form) = |this, sides| solve(&this.factors, form, sides)
    }

    to_device_method!();
}

/// What `Task::Cholesky` makes of lower triangles with zeros above them. Their norms stand for those of the whole.
struct Attempt {
    lower: Node,
    status: Node,
}

impl Factorisation for Attempt {
    const STRATEGIES: &[Strategy] = &[Scaling::of_diagonals];

    fn factor(triangles: &Node, norms: &Node) -> Result<(Self, Node)> {
        let [factor, status] = Task::Cholesky.call(&[triangles])?;
        let lower = factor.transposes()?;
        let [sums] = Task::Condition { is_lower: true, is_unit: false }
            .call(&[&lower, &adjoints(&lower)?])?;
        let conditions = condition::unless_broken(&condition::conditions(&sums, norms)?, &status)?;
        Ok((Self { lower, status }, conditions))
    }
}

fn factor(matrices: &Node) -> Result<Triangles> {
    checks::square(matrices, "a Cholesky factorisation")?;
    let lower = from_lower_triangles(matrices, &number(0.0, matrices))?;
    let Equilibrated { factors: Attempt { lower, status }, scaling, failure, .. } =
        condition::equilibrate(&lower, &[&lower])?;
    match failure {
        Some(failure) => failure.indefinite(&status),
        None => Ok(Triangles { scaling, ..Triangles::new(lower, Triangle::Lower) }),
    }
}

fn solve(lower: &Triangles, form: Form, sides: &Node) -> Result<Node> {
    lower.solve_by(form, sides, |_, sides| lower.substitute(true, &lower.substitute(false, sides)?))
}
