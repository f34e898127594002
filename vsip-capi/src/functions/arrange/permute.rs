//! Reorders the rows or the columns of a matrix.

use std::sync::{Mutex, PoisonError};

use crate::memory::{Kept, Site};
use crate::prelude::*;

/// An order of rows or columns, for matrices of one size and of any type.
#[object("permute")]
struct Permutation {
    shape: [Length; 2],
    major: Major,
    order: Option<Mutex<Kept<usize, Ix1>>>,
}

impl Permutation {
    fn order(&self, site: Site) -> Result<Vector<usize>> {
        let Some(order) = &self.order else {
            return Err(crate::misuse(format_args!(
                "`permutation` has not been through vsip_permute_init"
            )));
        };
        Ok(order.lock().unwrap_or_else(PoisonError::into_inner).at(site).clone())
    }
}

/// The axis that counts the rows, or the columns.
fn axis(major: Major) -> Axis {
    Axis(usize::from(major == Major::Column))
}

/// The indices, which must name each of `count` lines once.
fn checked(order: &View<usize, Ix1>, count: Length) -> Result<Vector<usize>> {
    order.require_shape(&[count])?;
    let order = order.read()?;
    // With as many indices as lines, one that is repeated or out of range leaves a line out.
    let uses = order.try_bincount(count)?;
    require!(uses.min().get()? > 0, "`order` is no permutation: it lacks {}", uses.argmin().get()?);
    Ok(order)
}

/// An object that reorders the rows or the columns of `m` x `n` matrices, of any type.
#[family("{,c}mpermute_create_{f,d}")]
fn create(m: Length, n: Length, major: Major) -> Result<New<Permutation>> {
    require!(m > 0 && n > 0, "a matrix cannot have {m} x {n} elements");
    Ok(Permutation { shape: [m, n], major, order: None }.into())
}

/// Gives the object a copy of `order`, which has each index once, and returns the object. That may be NULL.
#[family("permute_init")]
fn initialise(
    mut permutation: Option<Mut<Permutation>>,
    order: View<usize, Ix1>,
) -> Result<Option<Mut<Permutation>>> {
    if let Some(permutation) = &mut permutation {
        let order = checked(&order, permutation.shape[axis(permutation.major).0])?;
        permutation.order = Some(Kept::new(order).into());
    }
    Ok(permutation)
}

/// Row or column `k` of the result is row or column `order[k]` of `a`.
#[family("{,c}mpermute_{f,d}")]
fn permute(a: View<T, Ix2>, permutation: Const<Permutation>) -> Result<Matrix<T>> {
    a.require_shape(&permutation.shape)?;
    a.read()?.try_gather(axis(permutation.major), &permutation.order(a.site())?)
}

/// Row or column `k` of the result is row or column `order[k]` of `a`. `order` is not changed.
#[family("{,c}mpermute_once_{f,d}")]
fn permute_once(a: Matrix<T>, major: Major, order: View<usize, Ix1>) -> Result<Matrix<T>> {
    order.require_shape(&[a.shape()[axis(major).0]])?;
    a.checked_gather(axis(major), &order.read()?)
}

/// Frees the object, unless it is NULL.
#[family("permute_destroy")]
fn destroy(permutation: Owned<Permutation>) {
    permutation.destroy();
}
