//! The distributed array. Each submodule adds one family of methods.

/// Defines methods that panic at the caller's line, each with a `try_` form that has the given body.
macro_rules! twins {
    ($(
        $(#[doc = $doc:expr])*
        fn $name:ident / $try_name:ident $([$($generics:tt)+])? (&$self:ident $(, $argument:ident: $Argument:ty)*)
            -> $Output:ty $(where [$($bounds:tt)+])? $body:block
    )+) => {$(
        #[doc = concat!("As [`vsip::Array::", stringify!($name), "`].")]
        $(#[doc = $doc])*
        #[track_caller]
        pub fn $name$(<$($generics)+>)?(&$self $(, $argument: $Argument)*) -> $Output $(where $($bounds)+)? {
            $crate::array::or_panic($self.$try_name($($argument),*))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), returning the error.")]
        pub fn $try_name$(<$($generics)+>)?(&$self $(, $argument: $Argument)*) -> vsip::Result<$Output>
        $(where $($bounds)+)? {
            $self.world().during(stringify!($name), || $body)
        }
    )+};
}

mod along;
mod construct;
mod elementwise;
mod filter;
mod fourier;
mod indices;
mod operand;
mod operators;
mod partials;
mod redistribute;
mod reduce;
mod summable;
mod views;
mod window;

use std::fmt;

use vsip::{Array, Axis, Dimension, Element, Explanation, Ix1, Ix2, Ix3, IxDyn, Result, bridge};
use vsip_core::operations::types::check_rank;

pub use operand::{Operand, Value};
pub use summable::Summable;

use crate::layout::Layout;
use crate::{Map, World};

/// An array of `T` with the rank `D`, whose elements lie on the ranks as its [`Map`] says.
///
/// It has the operators and most methods of [`vsip::Array`], with the same meaning for the whole array. Every rank
/// calls each of them, in the same order. What needs no other rank's elements stays lazy and fuses, and the rest
/// exchanges them at once. If the ranks fall out of step, the job ends with a message.
///
/// Numbers and ordinary arrays mix with it, and must be the same on every rank. Of distributed operands with different
/// maps, the one with the most elements, or the first of those, gives the result its map.
#[must_use = "arrays are lazy, and do nothing unless they are read"]
#[derive(Clone)]
pub struct Distributed<T, D> {
    local: Array<T, D>,
    layout: Layout,
}

/// A distributed array with one axis.
pub type Vector<T> = Distributed<T, Ix1>;
/// A distributed array with two axes.
pub type Matrix<T> = Distributed<T, Ix2>;
/// A distributed array with three axes.
pub type Tensor<T> = Distributed<T, Ix3>;

/// A local array of any rank.
type Local<T> = Array<T, IxDyn>;

#[track_caller]
fn or_panic<T>(outcome: Result<T>) -> T {
    match outcome {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

fn dimension<D: Dimension>(lens: &[usize]) -> D {
    let mut dimension = D::zeros(lens.len());
    dimension.slice_mut().copy_from_slice(lens);
    dimension
}

impl<T: Element, D: Dimension> Distributed<T, D> {
    /// The array whose part here `compute` gives, unless this rank has no element of it.
    fn build<E: Dimension>(
        layout: Layout,
        compute: impl FnOnce() -> Result<Array<T, E>>,
    ) -> Result<Self> {
        if layout.shape.is_empty() {
            fail!(Shape, "a distributed array needs at least one axis");
        }
        let shape = layout.local_shape();
        let local =
            if shape.contains(&0) { Array::zeros(&shape[..]) } else { compute()?.into_dyn() };
        if local.shape() != shape {
            fail!(
                Shape,
                "this rank's part of {layout} has shape {shape:?}, not {:?}",
                local.shape()
            );
        }
        Ok(Self { local: local.to_owned().into_dimensionality()?, layout })
    }

    /// Marks it as a view of `base`, on every rank alike.
    fn viewing<E>(self, base: &Distributed<T, E>) -> Self {
        Self { local: bridge::view_of(self.local, &base.local), ..self }
    }

    /// As [`vsip::Array::to_owned`]: the same value, which may be written even if this is a view.
    pub fn to_owned(&self) -> Self {
        self.clone()
    }

    /// The length of each axis of the whole array.
    pub fn shape(&self) -> &[usize] {
        &self.layout.shape
    }

    /// The whole shape as a tuple, as in `let (rows, columns) = m.dim()`.
    pub fn dim(&self) -> D::Pattern {
        self.raw_dim().into_pattern()
    }

    /// The whole shape in the form that constructors take.
    pub fn raw_dim(&self) -> D {
        dimension(self.shape())
    }

    /// The number of axes.
    pub fn ndim(&self) -> usize {
        self.shape().len()
    }

    /// The number of elements of the whole array.
    pub fn len(&self) -> usize {
        self.shape().iter().product()
    }

    /// Whether the whole array has no elements.
    pub fn is_empty(&self) -> bool {
        self.shape().contains(&0)
    }

    /// Where its elements lie.
    pub fn map(&self) -> &Map {
        &self.layout.map
    }

    /// The ranks that it is over.
    pub fn world(&self) -> &World {
        self.layout.world()
    }

    /// This rank's elements, in the order of their global indices. It may be empty.
    pub fn local(&self) -> &Array<T, D> {
        &self.local
    }

    /// Changes this rank's elements in place, with no message. Ranks that hold copies must change them alike.
    ///
    /// # Panics
    /// If `change` leaves another shape.
    #[track_caller]
    pub fn update_local<R>(&mut self, change: impl FnOnce(&mut Array<T, D>) -> R) -> R {
        let result = change(&mut self.local);
        assert_eq!(self.local.shape(), self.layout.local_shape(), "a local part keeps its shape");
        result
    }

    /// Computes this rank's part now, with no message. For several arrays, give their parts to [`vsip::eval`].
    pub fn eval(&self) -> Result<()> {
        self.local.eval()
    }

    /// [`eval`](Self::eval), for use at the end of an expression.
    pub fn evaluated(self) -> Result<Self> {
        self.eval().map(|()| self)
    }

    /// The kernels that [`eval`](Self::eval) would run on this rank.
    pub fn explain(&self) -> Explanation {
        self.local.explain()
    }

    /// The same array, with its rank known only at run time.
    pub fn into_dyn(self) -> Distributed<T, IxDyn> {
        Distributed { local: self.local.into_dyn(), layout: self.layout }
    }

    /// The same array with the rank `E`, which must be its own or `IxDyn`.
    pub fn into_dimensionality<E: Dimension>(self) -> Result<Distributed<T, E>> {
        E::NDIM.map_or(Ok(()), |rank| check_rank(self.shape(), rank))?;
        Ok(Distributed { local: self.local.into_dimensionality()?, layout: self.layout })
    }

    fn part(&self) -> Local<T> {
        self.local.clone().into_dyn()
    }

    fn last_axis(&self) -> Axis {
        Axis(self.ndim() - 1)
    }

    /// For an elementwise result.
    fn with_local<U>(&self, local: Array<U, D>) -> Distributed<U, D> {
        Distributed { local, layout: self.layout.clone() }
    }
}

/// The layout alone, since printing elements would take every rank.
impl<T: Element, D: Dimension> fmt::Debug for Distributed<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", T::DTYPE, self.layout)
    }
}
