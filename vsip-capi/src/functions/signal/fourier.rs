//! Fourier transforms of a vector, of each line of a matrix or along every axis, and the swap of their halves.

use std::ffi::c_void;

use vsip::{Element, HasAxes};

use super::transform::{COMPLEX, FROM_REAL, Kind, TO_REAL, Transform};
use crate::prelude::*;

/// The choices of `{ip,op}` and of `{rc,cr}`.
const PLACEMENTS: [Placement; 2] = [Placement::InPlace, Placement::OutOfPlace];
const REAL_KINDS: [Kind; 2] = [Kind::FromReal, Kind::ToReal];

/// A transform of vectors.
#[object("fft_{f,d}")]
type Single<F> = Transform<F, Ix1, 1>;

/// A transform of each row, or each column, of matrices.
#[object("fftm_{f,d}")]
type Multiple<F> = Transform<F, Ix2, 1>;

/// A transform of matrices along both axes.
#[object("fft2d_{f,d}")]
type OfMatrices<F> = Transform<F, Ix2, 2>;

/// A transform of tensors along all three axes.
#[object("fft3d_{f,d}")]
type OfTensors<F> = Transform<F, Ix3, 3>;

/// A complex transform of any length. The result is multiplied by `scale`, and by nothing else.
#[family("ccfft{ip,op}_create_{f,d}")]
fn create_complex(
    length: Length,
    scale: F,
    direction: Direction,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Single<F>>> {
    let kind = Kind::Complex(direction, PLACEMENTS[CHOICE]);
    Transform::new(kind, &[length], Axis(0), scale).map(New::from)
}

/// A forward transform from an even `length` of real samples to `length / 2 + 1` bins, or an inverse one back.
#[family("{rc,cr}fftop_create_{f,d}")]
fn create_real(
    length: Length,
    scale: F,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Single<F>>> {
    Transform::new(REAL_KINDS[CHOICE], &[length], Axis(0), scale).map(New::from)
}

/// A complex transform of each row or each column.
#[family("ccfftm{ip,op}_create_{f,d}")]
fn create_multiple_complex(
    rows: Length,
    columns: Length,
    scale: F,
    direction: Direction,
    major: Major,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Multiple<F>>> {
    let kind = Kind::Complex(direction, PLACEMENTS[CHOICE]);
    Transform::new(kind, &[rows, columns], major.axis(), scale).map(New::from)
}

/// A real transform of each row or each column. The sizes are those of the real matrix.
#[family("{rc,cr}fftmop_create_{f,d}")]
fn create_multiple_real(
    rows: Length,
    columns: Length,
    scale: F,
    major: Major,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Multiple<F>>> {
    Transform::new(REAL_KINDS[CHOICE], &[rows, columns], major.axis(), scale).map(New::from)
}

/// A complex transform of matrices along both axes.
#[family("ccfft2d{ip,op}_create_{f,d}")]
fn create_complex_2d(
    rows: Length,
    columns: Length,
    scale: F,
    direction: Direction,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<OfMatrices<F>>> {
    Transform::whole(Kind::Complex(direction, PLACEMENTS[CHOICE]), &[rows, columns], scale)
        .map(New::from)
}

/// A real transform of matrices of this size. The size of the complex view says which axis is halved.
#[family("{rc,cr}fft2dop_create_{f,d}")]
fn create_real_2d(
    rows: Length,
    columns: Length,
    scale: F,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<OfMatrices<F>>> {
    Transform::whole(REAL_KINDS[CHOICE], &[rows, columns], scale).map(New::from)
}

/// A complex transform of tensors along all three axes.
#[family("ccfft3d{ip,op}_create_{f,d}")]
fn create_complex_3d(
    z: Length,
    y: Length,
    x: Length,
    scale: F,
    direction: Direction,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<OfTensors<F>>> {
    Transform::whole(Kind::Complex(direction, PLACEMENTS[CHOICE]), &[z, y, x], scale).map(New::from)
}

/// A real transform of tensors of this size. The size of the complex view says which axis is halved.
#[family("{rc,cr}fft3dop_create_{f,d}")]
fn create_real_3d(
    z: Length,
    y: Length,
    x: Length,
    scale: F,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<OfTensors<F>>> {
    Transform::whole(REAL_KINDS[CHOICE], &[z, y, x], scale).map(New::from)
}

/// Declares the functions that differ only in their object. The names have no `v` for a pattern to take a rank from.
macro_rules! for_object {
    ($Object:ident, $D:ident: $out_of_place:literal, $in_place:literal, $from_real:literal, $to_real:literal, $destroy:literal) => {
        /// Transforms `x`.
        #[family($out_of_place)]
        fn complex(
            fft: Const<$Object<F>>,
            x: View<Complex<F>, $D>,
            result: View<Complex<F>, $D>,
        ) -> Result<()> {
            fft.apply(COMPLEX, &x, &result)
        }

        /// Replaces `x` by its transform.
        #[family($in_place)]
        fn in_place(fft: Const<$Object<F>>, x: View<Complex<F>, $D>) -> Result<()> {
            fft.apply(COMPLEX, &x, &x)
        }

        /// Transforms real samples, with any strides.
        #[family($from_real)]
        fn from_real(
            fft: Const<$Object<F>>,
            x: View<F, $D>,
            result: View<Complex<F>, $D>,
        ) -> Result<()> {
            fft.apply(FROM_REAL, &x, &result)
        }

        /// Transforms bins to real samples. The imaginary parts of the first and the last bin are ignored.
        #[family($to_real)]
        fn to_real(
            fft: Const<$Object<F>>,
            x: View<Complex<F>, $D>,
            result: View<F, $D>,
        ) -> Result<()> {
            fft.apply(TO_REAL, &x, &result)
        }

        /// Destroys a transform, and returns 0.
        #[family($destroy)]
        fn destroy(fft: Owned<$Object<F>>) -> c_int {
            fft.destroy();
            0
        }
    };
}

for_object!(Single, Ix1: "ccfftop_{f,d}", "ccfftip_{f,d}", "rcfftop_{f,d}", "crfftop_{f,d}", "fft_destroy_{f,d}");
for_object!(Multiple, Ix2: "ccfftmop_{f,d}", "ccfftmip_{f,d}", "rcfftmop_{f,d}", "crfftmop_{f,d}", "fftm_destroy_{f,d}");
for_object!(OfMatrices, Ix2: "ccfft2dop_{f,d}", "ccfft2dip_{f,d}", "rcfft2dop_{f,d}", "crfft2dop_{f,d}", "fft2d_destroy_{f,d}");
for_object!(OfTensors, Ix3: "ccfft3dop_{f,d}", "ccfft3dip_{f,d}", "rcfft3dop_{f,d}", "crfft3dop_{f,d}", "fft3d_destroy_{f,d}");

/// Makes the transform multiply its input by a copy of `window`, and returns `fft`.
#[family("fft_setwindow_{f,d}")]
fn set_window(window: ViewMut<F, Ix1>, fft: Mut<Single<F>>) -> Result<*mut c_void> {
    Transform::set_window(fft, &window)
}

/// The same for each line that is transformed.
#[family("fftm_setwindow_{f,d}")]
fn set_window_of_lines(window: ViewMut<F, Ix1>, fft: Mut<Multiple<F>>) -> Result<*mut c_void> {
    Transform::set_window(fft, &window)
}

/// What a transform of vectors takes and gives.
#[structure("fft_attr_{f,d}")]
struct SingleAttributes<F> {
    input: usize,
    output: usize,
    place: Placement,
    scale: F,
    dir: Direction,
}

/// What a transform of matrices takes and gives.
#[structure("fftm_attr_{f,d}")]
struct MultipleAttributes<F> {
    input: MatrixIndex,
    output: MatrixIndex,
    place: Placement,
    scale: F,
    dir: Direction,
    major: Major,
}

/// Describes a transform.
#[family("fft_getattr_{f,d}")]
fn describe(fft: Const<Single<F>>, attributes: Out<SingleAttributes<F>>) {
    let [input, output] = fft.shapes(fft.axis).map(|shape| shape[0]);
    attributes.set(SingleAttributes {
        input,
        output,
        place: fft.kind.placement(),
        scale: fft.scale,
        dir: fft.kind.direction(),
    });
}

/// Describes a transform of matrices.
#[family("fftm_getattr_{f,d}")]
fn describe_multiple(fft: Const<Multiple<F>>, attributes: Out<MultipleAttributes<F>>) {
    let [input, output] = fft.shapes(fft.axis).map(|shape| MatrixIndex::of(&shape));
    attributes.set(MultipleAttributes {
        input,
        output,
        place: fft.kind.placement(),
        scale: fft.scale,
        dir: fft.kind.direction(),
        major: if fft.axis == Major::Row.axis() { Major::Row } else { Major::Column },
    });
}

/// What a transform along both axes takes and gives.
#[structure("fft2d_attr_{f,d}")]
struct MatrixAttributes<F> {
    input: MatrixIndex,
    output: MatrixIndex,
    place: Placement,
    scale: F,
    dir: Direction,
}

/// What a transform along three axes takes and gives.
#[structure("fft3d_attr_{f,d}")]
struct TensorAttributes<F> {
    input: TensorIndex,
    output: TensorIndex,
    place: Placement,
    scale: F,
    dir: Direction,
}

/// Describes a transform along both axes. A real one is halved along the last that is even.
#[family("fft2d_getattr_{f,d}")]
fn describe_2d(fft: Const<OfMatrices<F>>, attributes: Out<MatrixAttributes<F>>) {
    let [input, output] = fft.shapes(fft.axis).map(|shape| MatrixIndex::of(&shape));
    let (place, dir) = (fft.kind.placement(), fft.kind.direction());
    attributes.set(MatrixAttributes { input, output, place, scale: fft.scale, dir });
}

/// The same along three axes.
#[family("fft3d_getattr_{f,d}")]
fn describe_3d(fft: Const<OfTensors<F>>, attributes: Out<TensorAttributes<F>>) {
    let [input, output] =
        fft.shapes(fft.axis).map(|shape| TensorIndex { z: shape[0], y: shape[1], x: shape[2] });
    let (place, dir) = (fft.kind.placement(), fft.kind.direction());
    attributes.set(TensorAttributes { input, output, place, scale: fft.scale, dir });
}

fn halves_swapped<T: Element, D: HasAxes>(x: Array<T, D>) -> Result<Array<T, D>> {
    (0..x.ndim()).try_fold(x, |x, axis| x.try_ifftshift(Axis(axis)))
}

/// Rotates each axis in place, so that the element at `length / 2` comes first.
#[family("{,c}{v,m}freqswap_{f,d}")]
fn swap_halves(x: View<T, D>) -> Result<()> {
    x.write(halves_swapped(x.read()?)?)
}
