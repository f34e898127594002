//! Correlation of vectors. The data is conjugated, where the library conjugates the reference.

use std::marker::PhantomData;

use vsip::{Mode, Operand, Promote, Sample};

use super::kernel::check_length;
use crate::prelude::*;

/// A correlation of vectors with fixed lengths.
#[object("{,c}corr1d_{f,d}")]
struct Correlation<T> {
    sizes: Attributes,
    samples: PhantomData<T>,
}

/// What a correlation takes and gives.
#[structure("{,c}corr1d_attr{,_f,_d}")]
struct Attributes {
    ref_len: usize,
    data_len: usize,
    support: Support,
    lag_len: usize,
}

impl Attributes {
    fn new(ref_len: usize, data_len: usize, support: Support) -> Result<Self> {
        check_length(data_len)?;
        require!(
            (1..=data_len).contains(&ref_len),
            "`reference_length` must be from 1 to `length`, which is {data_len}, not {ref_len}"
        );
        let lag_len = match support {
            Support::Full => data_len + ref_len - 1,
            Support::Same => data_len,
            Support::Minimum => data_len - ref_len + 1,
        };
        Ok(Self { ref_len, data_len, support, lag_len })
    }

    /// The library's mode, and the places by which the reference starts before the data at the first lag.
    fn mode(&self) -> (Mode, usize) {
        match self.support {
            Support::Full => (Mode::Full, self.ref_len - 1),
            Support::Same => (Mode::Same, self.ref_len / 2),
            Support::Minimum => (Mode::Valid, 0),
        }
    }

    /// For each lag, how much of the reference lies over the data.
    fn terms(&self) -> Result<Vector<i64>> {
        let start = Vector::try_ramp(-(self.mode().1 as i64), 1, self.lag_len)?;
        Ok((&start + self.ref_len as i64).minimum(self.data_len as i64) - start.maximum(0))
    }
}

impl<T> Correlation<T>
where
    T: Sample + Promote<T, Output = T> + Item<Element = T>,
    Vector<T::Part>: Operand<T, Ix1, Elem = T, Dim = Ix1>,
{
    fn apply(&self, bias: Bias, reference: &View<T, Ix1>, x: &View<T, Ix1>) -> Result<Vector<T>> {
        reference.require_shape(&[self.sizes.ref_len])?;
        x.require_shape(&[self.sizes.data_len])?;
        let (reference, x, mode) = (reference.read()?, x.read()?, self.sizes.mode().0);
        let sums = x.try_correlate(&reference, mode)?.conj();
        match bias {
            Bias::Biased => Ok(sums),
            Bias::Unbiased => sums.try_div(self.sizes.terms()?.cast::<T::Part>()),
        }
    }
}

/// A correlation of `length` samples with a reference that is no longer. It has the direct sum's accuracy,
/// whatever the hint.
#[family("{,c}corr1d_create_{f,d}")]
fn create(
    reference_length: Length,
    length: Length,
    support: Support,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Correlation<T>>> {
    let sizes = Attributes::new(reference_length, length, support)?;
    Ok(Correlation { sizes, samples: PhantomData }.into())
}

/// For each lag, the sum of `reference` times the conjugate of `x`. An unbiased one is divided by its number
/// of terms.
#[family("{,c}correlate1d_{f,d}")]
fn correlate(
    correlation: Const<Correlation<T>>,
    bias: Bias,
    reference: View<T, Ix1>,
    x: View<T, Ix1>,
) -> Result<Vector<T>> {
    correlation.apply(bias, &reference, &x)
}

/// Describes a correlation.
#[family("{,c}corr1d_getattr_{f,d}")]
fn describe(correlation: Const<Correlation<T>>, attributes: Out<Attributes>) {
    attributes.set(correlation.sizes);
}

/// Destroys a correlation, and returns 0.
#[family("{,c}corr1d_destroy_{f,d}")]
fn destroy(correlation: Owned<Correlation<T>>) -> c_int {
    correlation.destroy();
    0
}
