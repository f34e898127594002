//! The Cholesky factorisation.

use super::condition::{self, Equilibrated, Factorisation};
use super::nodes::from_lower_triangles;
use super::scaling::{Scaling, Strategy, zeros_like};
use super::triangular::Triangles;
use super::{Form, Triangle, Triangular, adjoints, checks};
use crate::graph::Node;
use crate::linalg::Task;
use crate::operations::expressions::number;
use crate::{Context, Result};

/// A = L Lᴴ, where L is lower triangular with a real, positive diagonal.
#[derive(Clone)]
pub struct Cholesky {
    lower: Triangles,
}

impl Cholesky {
    /// Factors Hermitian, positive definite matrices, from their lower triangles.
    pub fn new(matrices: &Node) -> Result<Self> {
        checks::square(matrices, "a Cholesky factorisation")?;
        let lower = from_lower_triangles(matrices, &number(0.0, matrices))?;
        let Equilibrated { factors: Attempt { lower, status }, scaling, failure, .. } =
            condition::equilibrate(&lower, &[&lower])?;
        match failure {
            Some(failure) => failure.indefinite(&status),
            None => {
                Ok(Self { lower: Triangles { scaling, ..Triangles::new(lower, Triangle::Lower) } })
            }
        }
    }

    /// The shape of what was factored.
    pub fn shape(&self) -> &[usize] {
        self.lower.matrices.shape()
    }

    /// L.
    pub fn triangular(&self) -> Result<Triangular> {
        // The scales of A's columns are those of the adjoint's.
        let scaling = self.lower.scaling.map(|rows, _| Ok([rows.clone(), zeros_like(rows)?]))?;
        Triangular::from_scaled(Triangles { scaling, ..self.lower.clone() })
    }

    /// The lazy solution of A X = `sides`, with a `form` of A in its place.
    pub fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        let lower = &self.lower;
        lower.solve_by(form, sides, |_, sides| {
            lower.substitute(true, &lower.substitute(false, sides)?)
        })
    }

    /// The same factors on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        Self { lower: self.lower.transfer(context) }
    }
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
