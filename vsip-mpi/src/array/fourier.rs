//! Fourier transforms. Along a whole axis they are lazy. A split axis is first made whole by a corner turn, and the
//! result stays turned, so that an inverse along the same axis sends nothing.

use std::f64::consts::TAU;

use vsip::{Axis, ComplexPart, Element, HasAxes, Pad, Result, Sample, bridge};
use vsip_core::operations::shapes;
use vsip_core::operations::transforms::{self, Shift};
use vsip_core::primitive::Transform;

use super::{Distributed, Matrix, Vector};
use crate::layout::Layout;

impl<T: Sample, D: HasAxes> Distributed<T, D> {
    twins! {
        fn fft / try_fft (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Forward, 1)
        }

        fn ifft / try_ifft (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Inverse, 1)
        }

        fn fft2 / try_fft2 (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Forward, 2)
        }

        fn ifft2 / try_ifft2 (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Inverse, 2)
        }

        fn fft3 / try_fft3 (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Forward, 3)
        }

        fn ifft3 / try_ifft3 (&self) -> Distributed<T::Complex, D> {
            self.transform_last(Transform::Inverse, 3)
        }

        /// A split axis is made whole as by [`apply_along`](Self::apply_along). A split vector is instead transformed
        /// as a matrix, with three corner turns, if its length has two factors that are no less than its parts.
        fn fft_axis / try_fft_axis (&self, axis: Axis, len: impl Into<Option<usize>>) -> Distributed<T::Complex, D> {
            self.transform(Transform::Forward, axis, len.into())
        }

        /// It communicates as [`fft_axis`](Self::fft_axis) does.
        fn ifft_axis / try_ifft_axis (&self, axis: Axis, len: impl Into<Option<usize>>) -> Distributed<T::Complex, D> {
            self.transform(Transform::Inverse, axis, len.into())
        }

        fn irfft / try_irfft (&self, len: usize) -> Distributed<T::Real, D> {
            self.try_irfft_axis(self.last_axis(), len)
        }

        /// A split axis is made whole as by [`apply_along`](Self::apply_along).
        fn irfft_axis / try_irfft_axis (&self, axis: Axis, len: usize) -> Distributed<T::Real, D> {
            self.transform_whole(Transform::RealInverse, axis, Some(len))
        }
    }

    fn transform(
        &self,
        direction: Transform,
        axis: Axis,
        len: Option<usize>,
    ) -> Result<Distributed<T::Complex, D>> {
        if self.layout.is_split(axis)? && self.ndim() == 1 {
            let (own, len) = (self.len(), len.unwrap_or(self.len()));
            let rows = (1..=len.isqrt()).rev().find(|&rows| len.is_multiple_of(rows));
            if let Some(rows) = rows.filter(|&rows| rows >= self.layout.cut(0).parts) {
                let resized = match own < len {
                    true => self.try_pad(axis, (0, len - own), Pad::Constant(T::default()))?,
                    false => self.try_slice_axis(axis, ..len)?,
                };
                let spectrum = as_matrix(&resized.into_dimensionality()?, direction, rows)?;
                return spectrum.try_redistribute(self.map())?.into_dimensionality();
            }
        }
        self.transform_whole(direction, axis, len)
    }

    /// Makes `axis` whole, and transforms each part.
    fn transform_whole<U: Element>(
        &self,
        transform: Transform,
        axis: Axis,
        len: Option<usize>,
    ) -> Result<Distributed<U, D>> {
        self.map_along(
            axis,
            |shape| shapes::transformed(shape, transform, axis.0, len),
            |part| bridge::array(transforms::along(bridge::node(part), transform, axis.0, len)?),
        )
    }

    fn transform_last(
        &self,
        direction: Transform,
        count: usize,
    ) -> Result<Distributed<T::Complex, D>> {
        // The whole axes go first, since a corner turn would split one of them.
        let mut axes: Vec<_> =
            transforms::last_axes(self.shape(), direction, count)?.into_iter().map(Axis).collect();
        axes.sort_by_key(|axis| self.layout.cut(axis.0).parts);
        let begun = self.transform(direction, axes[0], None)?;
        axes[1..].iter().try_fold(begun, |array, &axis| array.transform(direction, axis, None))
    }
}

/// The four-step transform: columns, twiddle factors, rows, and a transpose.
fn as_matrix<T: Sample>(
    x: &Vector<T>,
    direction: Transform,
    rows: usize,
) -> Result<Vector<T::Complex>> {
    let (len, columns, parts) = (x.len(), x.len() / rows, x.layout.cut(0).parts);
    // A vector dealt in these runs is a matrix in blocks of rows.
    let in_rows = |rows: usize| {
        x.layout.with_map(x.map().dealt(0, Some(rows.div_ceil(parts) * (len / rows))))
    };
    let (x, by_rows) = (x.moved_to(&in_rows(rows))?, x.map().dealt(0, None).with_axis(1));
    let layout = Layout { shape: vec![rows, columns], map: by_rows };
    let matrix = Matrix::build(layout, || x.local.try_reshape((x.local.len() / columns, columns)))?;

    let index = |len: usize| vsip::Vector::ramp(0.0, 1.0, len);
    let sign = if direction == Transform::Forward { -1.0 } else { 1.0 };
    let twiddles =
        (index(rows).insert_axis(Axis(1)) * index(columns) * (sign * TAU / len as f64)).expj();
    let twiddles: vsip::Matrix<T::Complex> =
        bridge::array(bridge::node(&twiddles).cast(T::DTYPE.complex()))?;
    let turned = matrix.transform(direction, Axis(0), None)?.try_mul(twiddles)?;
    let spectrum = turned.transform(direction, Axis(1), None)?.t().try_corner_turn(Axis(0))?;
    Vector::build(in_rows(columns), || Ok(spectrum.local.flatten()))
}

impl<F: ComplexPart, D: HasAxes> Distributed<F, D> {
    twins! {
        fn rfft / try_rfft (&self) -> Distributed<F::Complex, D> {
            self.try_rfft_axis(self.last_axis(), None)
        }

        /// It communicates as [`fft_axis`](Self::fft_axis) does.
        fn rfft_axis / try_rfft_axis (&self, axis: Axis, len: impl Into<Option<usize>>) -> Distributed<F::Complex, D> {
            if self.ndim() > 1 || !self.layout.is_split(axis)? {
                return self.transform_whole(Transform::RealForward, axis, len.into());
            }
            let spectrum = self.try_fft_axis(axis, len)?;
            spectrum.try_slice_axis(axis, ..Transform::RealForward.output_len(spectrum.len()))
        }
    }
}

impl<T: Element, D: HasAxes> Distributed<T, D> {
    twins! {
        fn fftshift / try_fftshift (&self, axis: Axis) -> Self {
            self.try_roll(axis, Shift::ToMiddle.distance(self.shape(), axis.0))
        }

        fn ifftshift / try_ifftshift (&self, axis: Axis) -> Self {
            self.try_roll(axis, Shift::ToStart.distance(self.shape(), axis.0))
        }
    }
}
