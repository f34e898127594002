//! Products and factorisations.

use vsip::{Error, ErrorKind, Result};
use vsip_core::graph::Node;
use vsip_core::op::Op;
use vsip_core::operations::linalg::{self, Cholesky, Extent, Form, Lu, Qr};

use super::{Made, Value, exports, made};
use crate::memory::Site;

/// The factors of a matrix, which stay where they were made.
pub struct Factors(Kind, Site);

enum Kind {
    Lu(Lu),
    Cholesky(Cholesky),
    Qr(Qr),
}

#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "the templates pass them")]
enum Method {
    Lu,
    Cholesky,
    Qr,
}

/// What is done with factors. Only those of a QR have any but the first.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(dead_code, reason = "the templates pass them")]
enum Task {
    Solve,
    SolveCovariance,
    SolveWithR,
    MultiplyByQ,
}

/// Shapes have been checked, so a bad argument here is a matrix that is not finite.
fn computed<X>(outcome: Result<X>) -> Result<X> {
    outcome.map_err(|error| match error.kind() {
        ErrorKind::InvalidArgument => Error::new(ErrorKind::Singular, error.to_string()),
        _ => error,
    })
}

exports! {
    fn product(a: &Value, b: &Value) -> Made {
        made(linalg::matmul(a.node(), b.node())?)
    }

    fn kronecker(a: &Value, b: &Value) -> Made {
        made(linalg::kron(a.node(), b.node())?)
    }

    /// Cholesky's method reads the lower triangle.
    fn factor(a: &Value, method: Method) -> Made<Factors> {
        let kind = computed(match method {
            Method::Lu => Lu::new(a.node()).map(Kind::Lu),
            Method::Cholesky => Cholesky::new(a.node()).map(Kind::Cholesky),
            // It is R that fails if the columns are not independent.
            Method::Qr => Qr::new(a.node()).and_then(|qr| qr.triangular().map(|_| Kind::Qr(qr))),
        })?;
        Ok(Some(Box::new(Factors(kind, a.site()))))
    }

    fn free_factors(factors: Made<Factors>) -> () {
        drop(factors);
        Ok(())
    }

    /// Does the task with the factor or its adjoint on the left of `sides`. If either is on the far device, it draws the other there.
    fn solve(factors: &Factors, task: Task, is_adjoint: bool, sides: &Value) -> Made {
        let (form, site) = (if is_adjoint { Form::Adjoint } else { Form::Plain }, factors.1.max(sides.site()));
        let sides = &site.fetch(sides.node());
        let context = sides.context();
        made(match &factors.0 {
            Kind::Lu(lu) => lu.transfer(context).solve(form, sides),
            Kind::Cholesky(cholesky) => cholesky.transfer(context).solve(form, sides),
            Kind::Qr(qr) => {
                let qr = qr.transfer(context);
                match task {
                    Task::Solve => qr.solve(form, sides),
                    Task::SolveCovariance => qr.solve_covariance(sides),
                    Task::SolveWithR => qr.triangular()?.solve(form, sides),
                    Task::MultiplyByQ => qr.apply_q(form, sides),
                }
            }
        }?)
    }

    /// `row` is the first of a Hermitian Toeplitz matrix.
    fn solve_toeplitz(row: &Value, side: &Value) -> Made {
        made(computed(linalg::solve_toeplitz(&Node::apply(Op::Conj, [row.node().clone()])?, side.node()))?)
    }

    /// The singular values, and into `vectors`, unless that is null, U and V.
    fn svd(a: &Value, is_full: bool, vectors: Option<&mut [Made; 2]>) -> Made {
        let Some(vectors) = vectors else { return made(computed(linalg::singular_values(a.node()))?) };
        let [u, values, v] = computed(linalg::svd(a.node(), if is_full { Extent::Full } else { Extent::Thin }))?;
        *vectors = [made(u)?, made(v)?];
        made(values)
    }
}
