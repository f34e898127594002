//! Bicubic interpolation.

use ndarray::{DimAdd, DimMax, Dimension};

use crate::array::Sampled;
use crate::{Array, ComplexPart, HasAxes, Real, Result, or_panic};

/// `u8`, `u16` and `f32`, which images are interpolated from.
#[diagnostic::on_unimplemented(
    message = "images are `u8`, `u16` or `f32`, not `{Self}`",
    note = "convert first, as with `cast::<f32>()`"
)]
pub trait Pixel: Real {}

impl Pixel for u8 {}
impl Pixel for u16 {}
impl Pixel for f32 {}

impl<T: Pixel, D: HasAxes> Array<T, D> {
    /// Catmull-Rom interpolation in the last two axes, at `rows` and `columns` broadcast together, whose axes
    /// take their place. Beyond an edge the edge's value holds, and a NaN position gives NaN. The result may
    /// overshoot the samples, and has the same bits on every device.
    ///
    /// The positions and the expression after it fuse with it. The image is stored first. Along more than 65,537
    /// rows or columns the positions must be `f64`, as for [`interpolate`](Self::interpolate).
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let image = Matrix::from([[0_u8, 10, 40, 90], [0, 10, 40, 90]]);
    /// let between = image.bicubic(&Scalar::new(0.5), &Vector::from([1.0, 1.5, 9.0]));
    /// assert_eq!(between.to_vec()?, [10.0, 22.5, 90.0]);
    /// # Ok::<(), vsip::Error>(())
    /// ```
    #[doc(alias = "warp", alias = "remap")]
    #[track_caller]
    pub fn bicubic<P: ComplexPart, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Array<f32, Sampled<D, E, F>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        or_panic(self.try_bicubic(rows, columns))
    }

    /// [`bicubic`](Self::bicubic), returning the error.
    pub fn try_bicubic<P: ComplexPart, E: DimMax<F> + Dimension, F: Dimension>(
        &self,
        rows: &Array<P, E>,
        columns: &Array<P, F>,
    ) -> Result<Array<f32, Sampled<D, E, F>>>
    where
        D::Smaller: HasAxes<Smaller: DimAdd<<E as DimMax<F>>::Output>>,
    {
        self.node.bicubic(&rows.node, &columns.node).map(Array::wrap)
    }
}
