//! Decimated convolution of vectors, as a filter that starts each call at rest.

use std::marker::PhantomData;

use vsip::{Pad, Promote, Sample, s};

use super::kernel::{Datum, Kernel, Tap, check_length};
use crate::memory::Site;
use crate::prelude::*;

/// The outputs that are kept along one axis.
#[derive(Clone, Copy)]
pub struct Outputs {
    /// The place of the first in the full, undecimated convolution.
    pub first: usize,
    pub count: usize,
    /// The zeros that the last needs after the samples.
    pub overhang: usize,
}

impl Outputs {
    pub fn new(taps: usize, length: usize, decimation: usize, support: Support) -> Result<Self> {
        check_length(length)?;
        require!(taps <= length, "{taps} taps need a `length` of at least {taps}, not {length}");
        require!(decimation > 0, "`decimation` cannot be 0");
        require!(
            u32::try_from(decimation).is_ok(),
            "`decimation` must be below 2^32, not {decimation}"
        );
        let (order, last) = (taps - 1, length - 1);
        let (first, steps) = match support {
            Support::Full => (0, (last + order) / decimation),
            Support::Same => (taps / 2, last / decimation),
            Support::Minimum => (order, last / decimation - order / decimation),
        };
        Ok(Self {
            first,
            count: steps + 1,
            overhang: (first + steps * decimation).saturating_sub(last),
        })
    }
}

/// A convolution with fixed taps: real, complex, or with real taps and complex samples.
#[object("{,c,rc}conv1d_{f,d}")]
type Chosen<F, const CHOICE: usize> = Convolution<Tap<F, CHOICE>, Datum<F, CHOICE>>;

#[derive(Clone)]
pub struct Convolution<K, T> {
    pub kernel: Kernel<K>,
    length: usize,
    support: Support,
    pub outputs: Outputs,
    samples: PhantomData<T>,
}

impl<K: Sample + Promote<T, Output = T>, T: Sample> Convolution<K, T> {
    pub fn new(kernel: Kernel<K>, length: usize, support: Support) -> Result<Self> {
        let outputs = Outputs::new(kernel.len(), length, kernel.decimation(), support)?;
        Ok(Self { kernel, length, support, outputs, samples: PhantomData })
    }

    /// `x` has the convolution's length.
    pub fn apply(&self, x: &Vector<T>) -> Result<Vector<T>> {
        let Outputs { first, count, overhang } = self.outputs;
        let widths = (self.kernel.zeros_before(first), overhang);
        let padded = x.try_pad(Axis(0), widths, Pad::Constant(T::default()))?;
        let skipped = first.div_ceil(self.kernel.decimation());
        self.kernel.filter(Site::of(x))?.try_apply(&padded)?.try_slice(s![skipped..skipped + count])
    }
}

/// A convolution of `length` samples with a kernel that is no longer, and is given as for a FIR filter.
#[family("{,c,rc}conv1d_create_{f,d}")]
fn create(
    kernel: Vector<Tap<F, CHOICE>>,
    symmetry: Symmetry,
    length: Length,
    decimation: Length,
    support: Support,
    _times: Length,
    hint: AlgorithmHint,
) -> Result<New<Chosen<F, CHOICE>>> {
    let kernel = Kernel::new(kernel, symmetry, decimation, hint)?;
    Convolution::new(kernel, length, support).map(New::from)
}

/// Convolves `x`, with zeros beyond its ends. For `m` taps, the full, same and minimum supports start at
/// outputs 0, `m / 2` and `m - 1`.
#[family("{,c,rc}convolve1d_{f,d}")]
fn convolve(
    convolution: Const<Chosen<F, CHOICE>>,
    x: View<Datum<F, CHOICE>, Ix1>,
) -> Result<Vector<Datum<F, CHOICE>>> {
    x.require_shape(&[convolution.length])?;
    convolution.apply(&x.read()?)
}

/// What a convolution takes and gives. The length of the kernel counts both halves.
#[structure("conv1d_attr{,_f,_d}")]
struct Attributes {
    kernel_len: usize,
    symm: Symmetry,
    data_len: usize,
    support: Support,
    out_len: usize,
    decimation: Length,
}

/// Describes a convolution.
#[family("{,c,rc}conv1d_getattr_{f,d}")]
fn describe(convolution: Const<Chosen<F, CHOICE>>, attributes: Out<Attributes>) {
    attributes.set(Attributes {
        kernel_len: convolution.kernel.len(),
        symm: convolution.kernel.symmetry,
        data_len: convolution.length,
        support: convolution.support,
        out_len: convolution.outputs.count,
        decimation: convolution.kernel.decimation(),
    });
}

/// Destroys a convolution, and returns 0.
#[family("conv1d_destroy_{f,d}")]
fn destroy(convolution: Owned<Chosen<F, CHOICE>>) -> c_int {
    convolution.destroy();
    0
}

/// The same, with the type of result that the standard gives these.
#[family("{c,rc}conv1d_destroy_{f,d}")]
fn destroy_complex(convolution: Owned<Chosen<F, { CHOICE + 1 }>>) -> Length {
    convolution.destroy();
    0
}
