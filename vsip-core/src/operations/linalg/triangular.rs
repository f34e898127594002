//! Triangular systems, which every other solve comes down to.

use super::condition::{self, Equilibrated, Factorisation};
use super::nodes::{axis, masked};
use super::scaling::{EQUILIBRATIONS, Scaling, Strategy};
use super::sides::with_sides;
use super::{Form, adjoints, checks};
use crate::graph::Node;
use crate::linalg::Task;
use crate::op::Op;
use crate::{Context, Result};

/// One half of a square matrix, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// The diagonal and below.
    Lower,
    /// The diagonal and above.
    Upper,
}

/// Triangular matrices A that are not singular.
#[derive(Clone)]
pub struct Triangular {
    /// With zeros in the other triangle.
    matrices: Node,
    scaled: Triangles,
}

impl Triangular {
    /// One `triangle` of each square matrix. One that is singular to working precision is an error.
    pub fn new(matrices: &Node, triangle: Triangle) -> Result<Self> {
        checks::square(matrices, "a triangular solve")?;
        match triangle {
            Triangle::Lower => checked::<true>(matrices),
            Triangle::Upper => checked::<false>(matrices),
        }
    }

    /// From a factor of scaled matrices, which is known not to be singular.
    pub(super) fn from_scaled(scaled: Triangles) -> Result<Self> {
        Ok(Self { matrices: scaled.scaling.undo(&scaled.cleared()?)?, scaled })
    }

    /// The matrices, with zeros in the other triangle.
    pub fn matrices(&self) -> &Node {
        &self.matrices
    }

    /// The shape of what was factored.
    pub fn shape(&self) -> &[usize] {
        self.matrices.shape()
    }

    /// The same factors on another device, copied when first used.
    pub fn transfer(&self, context: &Context) -> Self {
        Self { matrices: self.matrices.transfer(context), scaled: self.scaled.transfer(context) }
    }

    /// The lazy solution of A X = `sides`, with a `form` of A in its place.
    pub fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
        self.scaled
            .solve_by(form, sides, |is_adjoint, sides| self.scaled.substitute(is_adjoint, sides))
    }
}

/// Triangular matrices, which are their own factors.
struct Unfactored<const IS_LOWER: bool>;

impl<const IS_LOWER: bool> Factorisation for Unfactored<IS_LOWER> {
    const STRATEGIES: &[Strategy] = EQUILIBRATIONS;

    fn factor(matrices: &Node, norms: &Node) -> Result<(Self, Node)> {
        let [sums] = Task::Condition { is_lower: IS_LOWER, is_unit: false }.call(&[matrices])?;
        Ok((Self, condition::conditions(&sums, norms)?))
    }
}

/// Square matrices of which only one triangle counts.
#[derive(Clone)]
pub(super) struct Triangles {
    pub matrices: Node,
    pub is_lower: bool,
    /// Whether ones stand for the diagonal.
    pub is_unit: bool,
    /// What was done to the matrices that these solve for.
    pub scaling: Scaling,
}

impl Triangles {
    pub fn new(matrices: Node, triangle: Triangle) -> Self {
        Self {
            matrices,
            is_lower: triangle == Triangle::Lower,
            is_unit: false,
            scaling: Scaling::default(),
        }
    }

    pub fn transfer(&self, context: &Context) -> Self {
        Self {
            matrices: self.matrices.transfer(context),
            scaling: self.scaling.transfer(context),
            ..*self
        }
    }

    /// The solutions for these, or for their adjoints. The shapes fit, and the scaling plays no part.
    pub fn substitute(&self, is_adjoint: bool, sides: &Node) -> Result<Node> {
        let matrices = if is_adjoint { adjoints(&self.matrices)? } else { self.matrices.clone() };
        let task =
            Task::Substitute { is_lower: self.is_lower != is_adjoint, is_unit: self.is_unit };
        task.call(&[&matrices, sides]).map(|[solutions]| solutions)
    }

    /// Checks `sides` against these matrices, and solves in a `form` by `solve(is_adjoint, sides)`, within the scaling.
    pub fn solve_by(
        &self,
        form: Form,
        sides: &Node,
        solve: impl FnOnce(bool, &Node) -> Result<Node>,
    ) -> Result<Node> {
        let order = self.matrices.shape()[axis(&self.matrices, 1)];
        with_sides(&self.matrices, order, sides, |sides| {
            form.apply(sides, |is_adjoint, sides| {
                self.scaling.solve(is_adjoint, sides, |sides| solve(is_adjoint, sides))
            })
        })
    }

    /// With zeros in the other triangle.
    pub fn cleared(&self) -> Result<Node> {
        masked(&self.matrices, if self.is_lower { Op::Le } else { Op::Ge }, 0)
    }
}

fn checked<const IS_LOWER: bool>(matrices: &Node) -> Result<Triangular> {
    let triangle = if IS_LOWER { Triangle::Lower } else { Triangle::Upper };
    let matrices = Triangles::new(matrices.clone(), triangle).cleared()?;
    let Equilibrated { scaling, scaled, failure, .. } =
        condition::equilibrate::<Unfactored<IS_LOWER>>(&matrices, &[&matrices])?;
    if let Some(failure) = failure {
        return failure.singular(&scaled);
    }
    Ok(Triangular { matrices, scaled: Triangles { scaling, ..Triangles::new(scaled, triangle) } })
}
