//! Decimated convolution of matrices.

use std::marker::PhantomData;
use std::sync::OnceLock;

use vsip::ndarray::Slice;
use vsip::{Mode, Pad, Promote, Sample};

use super::convolution::Outputs;
use super::kernel::{Datum, Tap, unfolded};
use crate::memory::Site;
use crate::prelude::*;

/// A convolution of matrices: real, complex, or with real taps and complex samples.
#[object("{,c,rc}conv2d_{f,d}")]
type Chosen<F, const CHOICE: usize> = Convolution2d<Tap<F, CHOICE>, Datum<F, CHOICE>>;

#[derive(Clone)]
pub struct Convolution2d<K, T> {
    pub taps: Matrix<K>,
    /// The same at each site.
    copies: [OnceLock<Matrix<K>>; 2],
    pub outputs: [Outputs; 2],
    attributes: Attributes,
    samples: PhantomData<T>,
}

/// What a convolution of matrices takes and gives. The size of the kernel counts all its quadrants.
#[structure("conv2d_attr_{f,d}")]
struct Attributes {
    kernel_size: MatrixIndex,
    symm: Symmetry,
    in_size: MatrixIndex,
    support: Support,
    out_size: MatrixIndex,
    decimation: Length,
}

impl<K: Sample, T: Sample + Promote<K, Output = T>> Convolution2d<K, T> {
    pub fn new(
        given: Matrix<K>,
        symmetry: Symmetry,
        shape: [usize; 2],
        decimation: usize,
        support: Support,
    ) -> Result<Self> {
        let taps = unfolded(given, symmetry)?;
        let along =
            |axis: usize| Outputs::new(taps.shape()[axis], shape[axis], decimation, support);
        let outputs = [along(0)?, along(1)?];
        let attributes = Attributes {
            kernel_size: MatrixIndex::of(taps.shape()),
            symm: symmetry,
            in_size: MatrixIndex::of(&shape),
            support,
            out_size: MatrixIndex::of(&outputs.map(|along| along.count)),
            decimation,
        };
        Ok(Self { taps, copies: Default::default(), outputs, attributes, samples: PhantomData })
    }

    /// `x` has the convolution's shape.
    pub fn apply(&self, x: &Matrix<T>) -> Result<Matrix<T>> {
        let taps =
            self.copies[Site::of(x) as usize].get_or_init(|| self.taps.to_device(&x.device()));
        let padded = (0..2).try_fold(x.clone(), |x, axis| {
            let Outputs { first, overhang, .. } = self.outputs[axis];
            x.try_pad(
                Axis(axis),
                (taps.shape()[axis] - 1 - first, overhang),
                Pad::Constant(T::default()),
            )
        })?;
        let kept = Slice::from(..).step_by(self.attributes.decimation as isize);
        let all = padded.try_convolve_2d(taps, Mode::Valid, Mode::Valid)?;
        (0..2).try_fold(all, |all, axis| all.try_slice_axis(Axis(axis), kept))
    }
}

/// A convolution of matrices of this size with a kernel that is no larger. A symmetric kernel is given by its first
/// quadrant. The symmetry, the decimation and the support apply to both axes.
#[family("{,c,rc}conv2d_create_{f,d}")]
fn create(
    kernel: Matrix<Tap<F, CHOICE>>,
    symmetry: Symmetry,
    rows: Length,
    columns: Length,
    decimation: Length,
    support: Support,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Chosen<F, CHOICE>>> {
    Convolution2d::new(kernel, symmetry, [rows, columns], decimation, support).map(New::from)
}

/// Convolves `x`, with zeros beyond its edges. Along each axis the outputs are as for a vector.
#[family("{,c,rc}convolve2d_{f,d}")]
fn convolve(
    convolution: Const<Chosen<F, CHOICE>>,
    x: View<Datum<F, CHOICE>, Ix2>,
) -> Result<Matrix<Datum<F, CHOICE>>> {
    let MatrixIndex { row, column } = convolution.attributes.in_size;
    x.require_shape(&[row, column])?;
    convolution.apply(&x.read()?)
}

/// Describes a convolution.
#[family("{,c,rc}conv2d_getattr_{f,d}")]
fn describe(convolution: Const<Chosen<F, CHOICE>>, attributes: Out<Attributes>) {
    attributes.set(convolution.attributes);
}

/// Destroys a convolution, and returns 0.
#[family("{,c,rc}conv2d_destroy_{f,d}")]
fn destroy(convolution: Owned<Chosen<F, CHOICE>>) -> Length {
    convolution.destroy();
    0
}
