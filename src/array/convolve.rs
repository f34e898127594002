//! Convolution and correlation, with the modes of SciPy's `convolve` and `correlate`.

use vsip_core::operations::convolution::{correlate, correlate_2d};
use vsip_core::operations::{Border, Method, Mode};

use super::{Array, HasAxes, Matrix, Pad, Vector};
use crate::{Element, Promote, Result, Sample, or_panic};

/// What a convolution does at the ends of one axis. Pass a [`Mode`], which takes zeros to lie beyond
/// them, or a `(Mode, Pad)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ends<T> {
    /// The outputs that are kept.
    pub mode: Mode,
    /// What lies beyond the ends.
    pub beyond: Pad<T>,
}

impl<T: Element> From<Mode> for Ends<T> {
    fn from(mode: Mode) -> Self {
        Self { mode, beyond: Pad::Constant(T::default()) }
    }
}

impl<T> From<(Mode, Pad<T>)> for Ends<T> {
    fn from((mode, beyond): (Mode, Pad<T>)) -> Self {
        Self { mode, beyond }
    }
}

fn border<T: Element>(ends: impl Into<Ends<T>>) -> Border {
    let Ends { mode, beyond } = ends.into();
    let (edge, fill) = beyond.into_parts();
    Border { mode, edge, fill }
}

/// A method with its `try_` form.
macro_rules! convolution {
    (
        $(#[doc = $doc:literal])+
        $name:ident / $try_name:ident($taps:ident: $Taps:ident, $($ends:ident),+) $(where $Rest:ty: $Bound:path)?
        = |$node:ident| $body:expr
    ) => {
        $(#[doc = $doc])+
        #[track_caller]
        pub fn $name<U: Sample>(&self, $taps: &$Taps<U>, $($ends: impl Into<Ends<T>>),+) -> Array<<T as Promote<U>>::Output, D>
        where
            T: Promote<U>,
            $($Rest: $Bound,)?
        {
            or_panic(self.$try_name($taps, $($ends),+))
        }

        #[doc = concat!("[`", stringify!($name), "`](Self::", stringify!($name), "), returning the error.")]
        pub fn $try_name<U: Sample>(&self, $taps: &$Taps<U>, $($ends: impl Into<Ends<T>>),+) -> Result<Array<<T as Promote<U>>::Output, D>>
        where
            T: Promote<U>,
            $($Rest: $Bound,)?
        {
            let ($node, $taps, $($ends),+) = (&self.node, &$taps.node, $(border($ends)),+);
            $body.map(Array::wrap)
        }
    };
}

impl<T: Sample, D: HasAxes> Array<T, D> {
    convolution! {
        /// Convolves the last axis with `taps`: output `n` of [`Mode::Full`] is the sum over `k` of
        /// `taps[k] * x[n - k]`. Each output is as accurate as its own terms allow, however strong the samples
        /// just beyond them. Many taps go by transforms, as [`Method::Fastest`] describes.
        ///
        /// ```
        /// # use vsip::prelude::*;
        /// let (x, taps) = (Vector::from([1.0_f32, 2.0, 4.0]), Vector::from([1.0_f32, 0.0, -1.0]));
        /// assert_eq!(x.convolve(&taps, Mode::Full).to_vec()?, [1.0, 2.0, 3.0, -2.0, -4.0]);
        /// assert_eq!(x.convolve(&taps, (Mode::Same, Pad::Edge)).to_vec()?, [1.0, 3.0, 2.0]);
        /// # Ok::<(), vsip::Error>(())
        /// ```
        convolve / try_convolve(taps: Vector, ends) = |x| x.convolve(taps, ends, Method::Fastest)
    }
    convolution! {
        /// Slides `template` along the last axis: output `n` of [`Mode::Valid`] is the sum over `k` of
        /// `conj(template[k]) * x[n + k]`. It is [`convolve`](Self::convolve) with the template reversed
        /// and conjugated.
        correlate / try_correlate(template: Vector, ends) = |x| correlate(x, template, ends, Method::Fastest)
    }
    convolution! {
        /// [`convolve`](Self::convolve) by [overlap-save with no guard](Method::OverlapSave), whose time does not
        /// depend on the samples, but which loses weak outputs beside strong ones.
        fft_convolve / try_fft_convolve(taps: Vector, ends) = |x| x.convolve(taps, ends, Method::OverlapSave)
    }
    convolution! {
        /// [`correlate`](Self::correlate) by [overlap-save with no guard](Method::OverlapSave).
        fft_correlate / try_fft_correlate(template: Vector, ends) = |x| correlate(x, template, ends, Method::OverlapSave)
    }
    convolution! {
        /// [`convolve`](Self::convolve) over the last two axes, each with its own ends.
        ///
        /// ```
        /// # use vsip::prelude::*;
        /// let image = Matrix::from([[1.0_f32, 2.0], [3.0, 4.0]]);
        /// let sums = image.convolve_2d(&Matrix::<f32>::ones((3, 3)), (Mode::Same, Pad::Wrap), Mode::Same);
        /// assert_eq!(sums, Matrix::from([[17.0, 17.0], [13.0, 13.0]]));
        /// # Ok::<(), vsip::Error>(())
        /// ```
        convolve_2d / try_convolve_2d(taps: Matrix, rows, columns) where D::Smaller: HasAxes
        = |x| x.convolve_2d(taps, [rows, columns])
    }
    convolution! {
        /// [`correlate`](Self::correlate) over the last two axes, each with its own ends.
        correlate_2d / try_correlate_2d(template: Matrix, rows, columns) where D::Smaller: HasAxes
        = |x| correlate_2d(x, template, [rows, columns])
    }
}
