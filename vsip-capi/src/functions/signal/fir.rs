//! Decimating FIR filters, which take a stream in segments of one length.

use vsip::signal::Fir;
use vsip::{Pad, Promote, Sample, s};

use super::kernel::{Datum, Kernel, Tap, check_length};
use crate::memory::Site;
use crate::prelude::*;

/// A FIR filter: real, complex, or with real taps and complex samples.
#[object("{,c,rc}fir_{f,d}")]
type Chosen<F, const CHOICE: usize> = Filter<Tap<F, CHOICE>, Datum<F, CHOICE>>;

#[derive(Clone)]
pub struct Filter<K, T> {
    pub kernel: Kernel<K>,
    length: usize,
    state: State,
    /// Absent at rest.
    stream: Option<Stream<K, T>>,
}

/// A filter part way through its samples, with what it takes to carry on at the other device.
#[derive(Clone)]
struct Stream<K, T> {
    fir: Fir<K>,
    /// The samples that later outputs still need.
    tail: Vector<T>,
    /// The samples to pass before the next output.
    phase: usize,
}

impl<K: Sample + Promote<T, Output = T>, T: Sample> Filter<K, T> {
    pub fn new(kernel: Kernel<K>, length: usize, state: State) -> Result<Self> {
        let (taps, decimation) = (kernel.len(), kernel.decimation());
        check_length(length)?;
        require!(
            length >= taps - 1,
            "{taps} taps need a `length` of at least {}, not {length}",
            taps - 1
        );
        require!(
            decimation <= taps,
            "`decimation` is {decimation}, and there are only {taps} taps"
        );
        let filter = Self { kernel, length, state, stream: None };
        let outputs = filter.outputs();
        require!(c_int::try_from(outputs).is_ok(), "an int cannot count {outputs} outputs");
        Ok(filter)
    }

    /// The most that a segment gives.
    pub fn outputs(&self) -> usize {
        self.length.div_ceil(self.kernel.decimation())
    }

    /// The library's filter at `site`, where the last segment left off, and its phase.
    fn resume(&mut self, site: Site) -> Result<(Fir<K>, usize)> {
        match self.stream.take() {
            None => Ok((self.kernel.filter(site)?, 0)),
            Some(Stream { fir, tail, phase }) if Site::of(&tail) == site => Ok((fir, phase)),
            Some(Stream { tail, phase, .. }) => {
                // The outputs for the tail are never read, so they are never computed.
                let widths = (self.kernel.zeros_before(tail.len() + phase), 0);
                let tail = tail.to_device(&site.device());
                let mut fir = self.kernel.filter(site)?;
                let _ =
                    fir.try_apply(&tail.try_pad(Axis(0), widths, Pad::Constant(T::default()))?)?;
                Ok((fir, phase))
            }
        }
    }

    /// The outputs of a segment that has the filter's length.
    pub fn apply(&mut self, segment: &Vector<T>) -> Result<Vector<T>> {
        let (mut fir, phase) = self.resume(Site::of(segment))?;
        let outputs = fir.try_apply(segment)?;
        if self.state == State::Save {
            let tail = segment.slice(s![self.length + 1 - self.kernel.len()..]);
            let phase = phase + outputs.len() * self.kernel.decimation() - self.length;
            self.stream = Some(Stream { fir, tail, phase });
        }
        Ok(outputs)
    }

    pub fn reset(&mut self) {
        self.stream = None;
    }
}

/// A filter for segments of `length` samples. A symmetric kernel is given by its first half, and the other
/// half is conjugated. With `VSIP_ALG_NOISE`, even a long filter takes the direct sum.
#[family("{,c,rc}fir_create_{f,d}")]
fn create(
    kernel: Vector<Tap<F, CHOICE>>,
    symmetry: Symmetry,
    length: Length,
    decimation: Length,
    state: State,
    _times: Length,
    hint: AlgorithmHint,
) -> Result<New<Chosen<F, CHOICE>>> {
    Filter::new(Kernel::new(kernel, symmetry, decimation, hint)?, length, state).map(New::from)
}

/// Filters a segment, and returns the number of outputs. `y` has `length / decimation` elements, rounded up,
/// and any past that number are left alone.
#[family("{,c,rc}firflt_{f,d}")]
fn apply(
    mut filter: Mut<Chosen<F, CHOICE>>,
    x: View<Datum<F, CHOICE>, Ix1>,
    y: View<Datum<F, CHOICE>, Ix1>,
) -> Result<c_int> {
    x.require_shape(&[filter.length])?;
    y.require_shape(&[filter.outputs()])?;
    let outputs = filter.apply(&x.read()?)?;
    let count = outputs.len();
    if count > 0 {
        y.with_layout(y.layout().with_length(0, count))?.write(outputs)?;
    }
    Ok(count as c_int)
}

/// Forgets the segments so far.
#[family("{,c,rc}fir_reset_{f,d}")]
fn reset(mut filter: Mut<Chosen<F, CHOICE>>) {
    filter.reset();
}

/// What a FIR filter takes and gives. The length of the kernel counts both halves.
#[structure("{,c,rc}fir_attr{,_f,_d}")]
struct Attributes {
    kernel_len: usize,
    symm: Symmetry,
    in_len: usize,
    out_len: usize,
    decimation: Length,
    state: State,
}

/// Describes a filter.
#[family("{,c,rc}fir_getattr_{f,d}")]
fn describe(filter: Const<Chosen<F, CHOICE>>, attributes: Out<Attributes>) {
    attributes.set(Attributes {
        kernel_len: filter.kernel.len(),
        symm: filter.kernel.symmetry,
        in_len: filter.length,
        out_len: filter.outputs(),
        decimation: filter.kernel.decimation(),
        state: filter.state,
    });
}

/// Destroys a filter, and returns 0.
#[family("{,c,rc}fir_destroy_{f,d}")]
fn destroy(filter: Owned<Chosen<F, CHOICE>>) -> c_int {
    filter.destroy();
    0
}
