//! Fourier transforms, with NumPy's signs and scaling.

use ndarray::Axis;
use vsip_core::operations::transforms::{self, Shift};
use vsip_core::primitive::Transform;

use super::{Array, HasAxes};
use crate::{ComplexPart, Result, Sample, or_panic};

/// A transform over the last axes, with its `try_` form.
macro_rules! over_last_axes {
    ($($(#[doc = $doc:literal])+ $name:ident / $try_name:ident: $kind:ident, $count:literal;)+) => {$(
        $(#[doc = $doc])+
        #[track_caller]
        pub fn $name(&self) -> Array<T::Complex, D> {
            or_panic(self.$try_name())
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), returning the error.")]
        pub fn $try_name(&self) -> Result<Array<T::Complex, D>> {
            transforms::over_last_axes(&self.node, Transform::$kind, $count).map(Array::wrap)
        }
    )+};
}

impl<T: Sample, D: HasAxes> Array<T, D> {
    over_last_axes! {
        /// The Fourier transform along the last axis, of any length from 1 to 2^30:
        /// `X[k]` is the sum of `x[t] exp(-2πj k t / n)`.
        ///
        /// The expressions before and after it are fused into its kernel, and so is a second transform
        /// of the same length along the same axis:
        ///
        /// ```
        /// # use vsip::prelude::*;
        /// let x = Matrix::from([[1.0_f32, 2.0, 3.0, 4.0]]);
        /// let delay = Vector::from([0.0_f32, 1.0, 0.0, 0.0]).fft().evaluated()?;
        /// let y = (x.fft() * &delay).ifft().re();
        /// assert_eq!(y.explain().kernel_count(), 1);
        /// assert_eq!(y.round().to_vec()?, [4.0, 1.0, 2.0, 3.0]);
        /// # Ok::<(), vsip::Error>(())
        /// ```
        fft / try_fft: Forward, 1;
        /// The inverse of [`fft`](Self::fft), which divides by the length.
        ifft / try_ifft: Inverse, 1;
        /// [`fft`](Self::fft) along each of the last two axes.
        fft2 / try_fft2: Forward, 2;
        /// [`ifft`](Self::ifft) along each of the last two axes.
        ifft2 / try_ifft2: Inverse, 2;
        /// [`fft`](Self::fft) along each of the last three axes.
        fft3 / try_fft3: Forward, 3;
        /// [`ifft`](Self::ifft) along each of the last three axes.
        ifft3 / try_ifft3: Inverse, 3;
    }

    /// [`fft`](Self::fft) along `axis`, which is first cut or padded with zeros to `len`, unless that is `None`.
    #[track_caller]
    pub fn fft_axis(&self, axis: Axis, len: impl Into<Option<usize>>) -> Array<T::Complex, D> {
        or_panic(self.try_fft_axis(axis, len))
    }

    /// [`fft_axis`](Self::fft_axis), returning the error.
    pub fn try_fft_axis(
        &self,
        axis: Axis,
        len: impl Into<Option<usize>>,
    ) -> Result<Array<T::Complex, D>> {
        transforms::along(&self.node, Transform::Forward, axis.0, len.into()).map(Array::wrap)
    }

    /// [`ifft`](Self::ifft) along `axis`, which is first cut or padded with zeros to `len`, unless that is `None`.
    #[track_caller]
    pub fn ifft_axis(&self, axis: Axis, len: impl Into<Option<usize>>) -> Array<T::Complex, D> {
        or_panic(self.try_ifft_axis(axis, len))
    }

    /// [`ifft_axis`](Self::ifft_axis), returning the error.
    pub fn try_ifft_axis(
        &self,
        axis: Axis,
        len: impl Into<Option<usize>>,
    ) -> Result<Array<T::Complex, D>> {
        transforms::along(&self.node, Transform::Inverse, axis.0, len.into()).map(Array::wrap)
    }

    /// The inverse of [`rfft`](Array::rfft): `len` real samples from the first `len / 2 + 1` bins of the
    /// last axis, with zeros for any that are missing. As in NumPy, the imaginary parts of bin 0, and of
    /// the last bin of an even length, are ignored.
    #[track_caller]
    pub fn irfft(&self, len: usize) -> Array<T::Real, D> {
        or_panic(self.try_irfft(len))
    }

    /// [`irfft`](Self::irfft), returning the error.
    pub fn try_irfft(&self, len: usize) -> Result<Array<T::Real, D>> {
        self.try_irfft_axis(self.last_axis(), len)
    }

    /// [`irfft`](Self::irfft) along `axis`.
    #[track_caller]
    pub fn irfft_axis(&self, axis: Axis, len: usize) -> Array<T::Real, D> {
        or_panic(self.try_irfft_axis(axis, len))
    }

    /// [`irfft_axis`](Self::irfft_axis), returning the error.
    pub fn try_irfft_axis(&self, axis: Axis, len: usize) -> Result<Array<T::Real, D>> {
        transforms::along(&self.node, Transform::RealInverse, axis.0, Some(len)).map(Array::wrap)
    }

    /// The inverse of [`rfft2`](Array::rfft2), with `len` samples along the last axis.
    #[track_caller]
    pub fn irfft2(&self, len: usize) -> Array<T::Real, D> {
        or_panic(self.try_irfft2(len))
    }

    /// [`irfft2`](Self::irfft2), returning the error.
    pub fn try_irfft2(&self, len: usize) -> Result<Array<T::Real, D>> {
        transforms::real_inverse(&self.node, 2, len).map(Array::wrap)
    }

    /// The inverse of [`rfft3`](Array::rfft3), with `len` samples along the last axis.
    #[track_caller]
    pub fn irfft3(&self, len: usize) -> Array<T::Real, D> {
        or_panic(self.try_irfft3(len))
    }

    /// [`irfft3`](Self::irfft3), returning the error.
    pub fn try_irfft3(&self, len: usize) -> Result<Array<T::Real, D>> {
        transforms::real_inverse(&self.node, 3, len).map(Array::wrap)
    }

    /// The inverse transform along `axis` without its division by the length, for a scale of your own.
    #[track_caller]
    pub fn ifft_unscaled(&self, axis: Axis) -> Array<T::Complex, D> {
        or_panic(self.try_ifft_unscaled(axis))
    }

    /// [`ifft_unscaled`](Self::ifft_unscaled), returning the error.
    pub fn try_ifft_unscaled(&self, axis: Axis) -> Result<Array<T::Complex, D>> {
        transforms::unscaled(&self.node, Transform::Inverse, axis.0, None).map(Array::wrap)
    }

    /// [`irfft_axis`](Self::irfft_axis) without its division by `len`.
    #[track_caller]
    pub fn irfft_unscaled(&self, axis: Axis, len: usize) -> Array<T::Real, D> {
        or_panic(self.try_irfft_unscaled(axis, len))
    }

    /// [`irfft_unscaled`](Self::irfft_unscaled), returning the error.
    pub fn try_irfft_unscaled(&self, axis: Axis, len: usize) -> Result<Array<T::Real, D>> {
        transforms::unscaled(&self.node, Transform::RealInverse, axis.0, Some(len)).map(Array::wrap)
    }
}

impl<T: ComplexPart, D: HasAxes> Array<T, D> {
    over_last_axes! {
        /// [`rfft`](Self::rfft) along the last axis, and then [`fft`](Self::fft) along the one before.
        rfft2 / try_rfft2: RealForward, 2;
        /// [`rfft`](Self::rfft) along the last axis, and then [`fft`](Self::fft) along the two before.
        rfft3 / try_rfft3: RealForward, 3;
    }

    /// The first `n / 2 + 1` bins of [`fft`](Self::fft). For real samples, the rest mirror them.
    ///
    /// ```
    /// # use vsip::prelude::*;
    /// let x = Vector::from([1.0_f64, 0.0, -1.0, 0.0]);
    /// approx::assert_abs_diff_eq!(x.rfft().norm(), Vector::from([0.0, 2.0, 0.0]), epsilon = 1e-12);
    /// approx::assert_abs_diff_eq!(x.rfft().irfft(4), x, epsilon = 1e-12);
    /// ```
    #[track_caller]
    pub fn rfft(&self) -> Array<T::Complex, D> {
        or_panic(self.try_rfft())
    }

    /// [`rfft`](Self::rfft), returning the error.
    pub fn try_rfft(&self) -> Result<Array<T::Complex, D>> {
        self.try_rfft_axis(self.last_axis(), None)
    }

    /// [`rfft`](Self::rfft) along `axis`, which is first cut or padded with zeros to `len`, unless that is `None`.
    #[track_caller]
    pub fn rfft_axis(&self, axis: Axis, len: impl Into<Option<usize>>) -> Array<T::Complex, D> {
        or_panic(self.try_rfft_axis(axis, len))
    }

    /// [`rfft_axis`](Self::rfft_axis), returning the error.
    pub fn try_rfft_axis(
        &self,
        axis: Axis,
        len: impl Into<Option<usize>>,
    ) -> Result<Array<T::Complex, D>> {
        transforms::along(&self.node, Transform::RealForward, axis.0, len.into()).map(Array::wrap)
    }
}

impl<T: crate::Element, D: HasAxes> Array<T, D> {
    /// Rolls `axis` so that zero frequency is in its middle, at `len / 2`.
    #[track_caller]
    pub fn fftshift(&self, axis: Axis) -> Self {
        or_panic(self.try_fftshift(axis))
    }

    /// [`fftshift`](Self::fftshift), returning the error.
    pub fn try_fftshift(&self, axis: Axis) -> Result<Self> {
        Shift::ToMiddle.apply(&self.node, axis.0).map(Self::wrap)
    }

    /// The inverse of [`fftshift`](Self::fftshift), which differs from it for odd lengths.
    #[track_caller]
    pub fn ifftshift(&self, axis: Axis) -> Self {
        or_panic(self.try_ifftshift(axis))
    }

    /// [`ifftshift`](Self::ifftshift), returning the error.
    pub fn try_ifftshift(&self, axis: Axis) -> Result<Self> {
        Shift::ToStart.apply(&self.node, axis.0).map(Self::wrap)
    }
}
