//! Triangular systems, which every other solve comes down to.

use std::marker::PhantomData;

use vsip_core::Context;
use vsip_core::graph::Node;
use vsip_core::linalg::Task;
use vsip_core::op::Op;

use super::condition::{self, Equilibrated, Factorisation};
use super::nodes::{adjoints, axis, masked};
use super::scaling::{EQUILIBRATIONS, Scaling, Strategy};
use super::sides::{debug_by_shape, solve_methods, to_device_method, with_sides};
use super::{Form, HasMatrices, checks};
use crate::{Array, Result, Sample};

/// One half of a square matrix, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// The diagonal and below.
    Lower,
    /// The diagonal and above.
    Upper,
}

/// Triangular matrices A that are not singular, from [`Array::triangular`] or a factorisation.
#[derive(Clone)]
pub struct Triangular<T, D> {
    factors: Factors,
    marker: PhantomData<Array<T, D>>,
}

debug_by_shape!(Triangular);

#[derive(Clone)]
struct Factors {
    /// With zeros in the other triangle.
    matrices: Node,
    scaled: Triangles,
}

impl Factors {
    fn transfer(&self, context: &Context) -> Self {
        Self { matrices: self.matrices.transfer(context), scaled: self.scaled.transfer(context) }
    }

    fn solve(&self, form: Form, sides: &Node) -> Result<Node> {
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

impl<T: Sample, D: HasMatrices> Array<T, D> {
    /// One `triangle` of each square matrix, ready to solve with. The other is not read. One that is
    /// singular to working precision is an error.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// use vsip::linalg::{Form, Triangle};
    ///
    /// let lower = Matrix::from([[2.0_f32, 9.0], [1.0, 4.0]]).triangular(Triangle::Lower)?;
    /// assert_eq!(lower.solve(Vector::from([2.0, 9.0])), Vector::from([1.0, 2.0]));
    /// assert_eq!(lower.solve_as(Form::Transposed, Vector::from([4.0, 8.0])), Vector::from([1.0, 2.0]));
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "solve_triangular", alias = "trsm")]
    pub fn triangular(&self, triangle: Triangle) -> Result<Triangular<T, D>> {
        checks::square(&self.node, "a triangular solve")?;
        let factors = match triangle {
            Triangle::Lower => checked::<true>(&self.node),
            Triangle::Upper => checked::<false>(&self.node),
        };
        factors.map(|factors| Triangular { factors, marker: PhantomData })
    }
}

fn checked<const IS_LOWER: bool>(matrices: &Node) -> Result<Factors> {
    let triangle = if IS_LOWER { Triangle::Lower } else { Triangle::Upper };
    let matrices = Triangles::new(matrices.clone(), triangle).cleared()?;
    let Equilibrated { scaling, scaled, failure, .. } =
        condition::equilibrate::<Unfactored<IS_LOWER>>(&matrices, &[&matrices])?;
    if let Some(failure) = failure {
        return failure.singular(&scaled);
    }
    Ok(Factors { matrices, scaled: Triangles { scaling, ..Triangles::new(scaled, triangle) } })
}

impl<T: Sample, D: HasMatrices> Triangular<T, D> {
    pub(super) fn wrap(scaled: Triangles) -> Result<Self> {
        let matrices = scaled.scaling.undo(&scaled.cleared()?)?;
        Ok(Self { factors: Factors { matrices, scaled }, marker: PhantomData })
    }

    /// The matrices, with zeros in the other triangle.
    pub fn matrix(&self) -> Array<T, D> {
        Array::wrap(self.factors.matrices.clone())
    }

    solve_methods!();
    to_device_method!();
}
