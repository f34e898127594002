//! Recursive filters of second-order sections, which take a stream in segments of one length.

use std::marker::PhantomData;

use vsip::signal::Iir;
use vsip::{ErrorKind, Sample, try_concatenate};

use super::kernel::check_length;
use super::recurrence::Recurrence;
use crate::memory::Site;
use crate::prelude::*;

/// A cascade of second-order sections.
#[object("iir_{f,d}")]
#[derive(Clone)]
pub struct Cascade<T> {
    pub attributes: Attributes,
    form: Form,
    is_at_rest: bool,
    samples: PhantomData<T>,
}

#[derive(Clone)]
enum Form {
    /// It stays at the site of a stream's first segment, since its state is there.
    Parallel(Iir),
    /// The standard allows unstable filters, and rounding to `float` may move a pole off the unit circle.
    Serial(Recurrence),
}

/// What a recursive filter takes and gives.
#[structure("iir_attr_{f,d}")]
pub struct Attributes {
    pub n2nd: Length,
    pub seg_len: usize,
    state: State,
}

impl<T: Sample> Cascade<T> {
    /// From rows of `b0, b1, b2` and of `a1, a2`, which are on one device.
    pub fn new([b, a]: [Matrix<f64>; 2], length: usize, state: State) -> Result<Self> {
        let (count, (rows, columns)) = (b.dim().0, a.dim());
        require!(b.dim().1 == 3, "`b` has {} columns, and needs 3", b.dim().1);
        require!(
            (rows, columns) == (count, 2),
            "`a` has {rows} x {columns} elements, and needs {count} x 2"
        );
        check_length(length)?;
        let ones = b.device().scope(|| Matrix::ones((count, 1)));
        let sections = try_concatenate(Axis(1), &[&b, &ones, &a])?;
        let form = match Iir::new(&sections) {
            Err(error) if error.kind() == ErrorKind::InvalidArgument => {
                Form::Serial(Recurrence::new(&sections)?)
            }
            made => Form::Parallel(made?),
        };
        let attributes = Attributes { n2nd: count, seg_len: length, state };
        Ok(Self { attributes, form, is_at_rest: true, samples: PhantomData })
    }

    /// The outputs of a segment that has the filter's length.
    pub fn apply(&mut self, segment: &Vector<T>) -> Result<Vector<T>> {
        let outputs = match &mut self.form {
            Form::Parallel(iir) => {
                if self.is_at_rest && Site::of(&iir.sections()) != Site::of(segment) {
                    *iir = Iir::new(&iir.sections().to_device(&segment.device()))?;
                }
                iir.try_apply(&segment.to_device(&iir.sections().device()))?
            }
            Form::Serial(recurrence) => recurrence.apply(segment)?,
        };
        self.is_at_rest = false;
        if self.attributes.state == State::NoSave {
            self.reset();
        }
        Ok(outputs)
    }

    pub fn reset(&mut self) {
        match &mut self.form {
            Form::Parallel(iir) => iir.reset(),
            Form::Serial(recurrence) => recurrence.reset(),
        }
        self.is_at_rest = true;
    }
}

/// A filter for segments of `length` samples. Each row of `b` has `b0, b1, b2`, and that of `a` has `a1, a2`. It
/// computes in double precision, and on the host if a pole is outside the unit circle.
#[family("iir_create_{f,d}")]
fn create(
    b: Matrix<T>,
    a: Matrix<T>,
    length: Length,
    state: State,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Cascade<T>>> {
    Cascade::new([b.cast(), a.cast()], length, state).map(New::from)
}

/// Filters a segment.
#[family("iirflt_{f,d}")]
fn apply(mut filter: Mut<Cascade<T>>, x: View<T, Ix1>, y: View<T, Ix1>) -> Result<()> {
    [&x, &y].into_iter().try_for_each(|view| view.require_shape(&[filter.attributes.seg_len]))?;
    y.write(filter.apply(&x.read()?)?)
}

/// Forgets the segments so far.
#[family("iir_reset_{f,d}")]
fn reset(mut filter: Mut<Cascade<T>>) {
    filter.reset();
}

/// Describes a filter.
#[family("iir_getattr_{f,d}")]
fn describe(filter: Const<Cascade<T>>, attributes: Out<Attributes>) {
    attributes.set(filter.attributes);
}

/// Destroys a filter, and returns 0.
#[family("iir_destroy_{f,d}")]
fn destroy(filter: Owned<Cascade<T>>) -> c_int {
    filter.destroy();
    0
}
