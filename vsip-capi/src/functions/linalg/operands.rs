//! The elements of linear algebra, and the forms in which a matrix is used.

use vsip::Sample;
use vsip::linalg::Form;
use vsip_cpu::value::rows;

use crate::at_once::Small;
use crate::prelude::*;

/// A real or complex float.
pub trait Number: Sample + Item<Element = Self> {
    const ONE: Self;
}

impl Number for f32 {
    const ONE: Self = 1.0;
}

impl Number for f64 {
    const ONE: Self = 1.0;
}

impl Number for Complex<f32> {
    const ONE: Self = Self::new(1.0, 0.0);
}

impl Number for Complex<f64> {
    const ONE: Self = Self::new(1.0, 0.0);
}

/// A scale of 1 is left out, since after a product it would cost a pass over the result.
pub fn scaled<T: Number>(scale: T, matrix: Matrix<T>) -> Matrix<T> {
    if scale == T::ONE { matrix } else { matrix * scale }
}

impl MatrixOperation {
    pub(super) fn of<T: Number>(self, matrix: Matrix<T>) -> Matrix<T> {
        match self {
            Self::Plain => matrix,
            Self::Transposed => matrix.t(),
            Self::Hermitian => matrix.adjoint(),
            Self::Conjugated => matrix.conj(),
        }
    }

    /// The first half of the same, for a small view.
    pub(super) fn arranged<T>(self, matrix: Small<'_, T>) -> Small<'_, T> {
        if matches!(self, Self::Transposed | Self::Hermitian) { matrix.t() } else { matrix }
    }

    /// The second half, for each of its elements.
    #[inline(always)]
    pub(super) fn applied<T: rows::Conj>(self, element: Value<T>) -> Value<T> {
        if matches!(self, Self::Hermitian | Self::Conjugated) { element.conj() } else { element }
    }

    /// The same, for a factorisation.
    pub(super) fn form(self) -> Result<Form> {
        match self {
            Self::Plain => Ok(Form::Plain),
            Self::Transposed => Ok(Form::Transposed),
            Self::Hermitian => Ok(Form::Adjoint),
            Self::Conjugated => {
                Err(crate::misuse(format_args!("VSIP_MAT_CONJ does not apply to a factorisation")))
            }
        }
    }
}

/// Fails unless a right-hand side has this many rows.
pub fn require_rows<T: Number>(sides: &View<T, Ix2>, rows: Length) -> Result<()> {
    sides.require_shape(&[rows, sides.shape()[1]])
}

/// The elements that `view` would have with this shape, which may be smaller or larger than its own.
pub fn resized<T: Number>(view: &View<T, Ix2>, shape: [Length; 2]) -> Result<View<T, Ix2>> {
    let ([rows, columns], own) = (shape, view.shape());
    let layout = view.layout().with_length(0, rows).with_length(1, columns);
    let is_within = rows <= own[0] && columns <= own[1];
    let resized =
        view.with_layout(layout).ok().filter(|_| is_within || layout.in_memory_order().is_some());
    resized.ok_or_else(|| {
        crate::misuse(format_args!(
            "the result has {rows} x {columns} elements, for which the block and the strides of a view of \
             {own} leave no room"
        ))
    })
}
