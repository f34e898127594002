//! Correlation of vectors and of matrices. The data is conjugated, where the library conjugates the reference.

use std::marker::PhantomData;

use vsip::{IxDyn, Mode, Operand, Promote, Sample};

use super::kernel::check_length;
use crate::prelude::*;

/// A correlation of vectors with fixed lengths.
#[object("{,c}corr1d_{f,d}")]
struct Correlation<T> {
    sizes: Attributes,
    samples: PhantomData<T>,
}

/// A correlation of matrices with fixed sizes.
#[object("{,c}corr2d_{f,d}")]
struct Correlation2d<T> {
    axes: [Attributes; 2],
    samples: PhantomData<T>,
}

/// What a correlation takes and gives.
#[structure("{,c}corr1d_attr{,_f,_d}")]
pub struct Attributes {
    ref_len: usize,
    data_len: usize,
    support: Support,
    pub lag_len: usize,
}

/// What a correlation of matrices takes and gives.
#[structure("{,c}corr2d_attr_{f,d}")]
struct Attributes2d {
    ref_size: MatrixIndex,
    data_size: MatrixIndex,
    support: Support,
    out_size: MatrixIndex,
}

impl Attributes {
    pub fn new(ref_len: usize, data_len: usize, support: Support) -> Result<Self> {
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

/// Correlates along one axis or two, which have these sizes.
pub fn correlate<T>(
    axes: &[Attributes],
    bias: Bias,
    [reference, x]: [Array<T, IxDyn>; 2],
) -> Result<Array<T, IxDyn>>
where
    T: Sample + Promote<T, Output = T>,
    Array<T::Part, IxDyn>: Operand<T, IxDyn, Elem = T, Dim = IxDyn>,
{
    let mode = axes[0].mode().0;
    let sums = match axes {
        [_] => x.try_correlate(&reference.into_dimensionality()?, mode)?,
        _ => x.try_correlate_2d(&reference.into_dimensionality()?, mode, mode)?,
    };
    let terms = match (bias, axes) {
        (Bias::Biased, _) => return Ok(sums.conj()),
        (_, [rows, columns]) => (rows.terms()?.insert_axis(Axis(1)) * columns.terms()?).into_dyn(),
        _ => axes[0].terms()?.into_dyn(),
    };
    sums.conj().try_div(terms.cast::<T::Part>())
}

/// The values of a reference and of data, which must have these sizes.
fn operands<T: Item, D: vsip::Dimension>(
    axes: &[Attributes],
    [reference, x]: [View<T, D>; 2],
) -> Result<[Array<T::Element, IxDyn>; 2]> {
    reference.require_shape(&axes.iter().map(|axis| axis.ref_len).collect::<Vec<_>>())?;
    x.require_shape(&axes.iter().map(|axis| axis.data_len).collect::<Vec<_>>())?;
    Ok([reference.read()?.into_dyn(), x.read()?.into_dyn()])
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
fn of_vectors(
    correlation: Const<Correlation<T>>,
    bias: Bias,
    reference: View<T, Ix1>,
    x: View<T, Ix1>,
) -> Result<Vector<T>> {
    let axes = [correlation.sizes];
    correlate(&axes, bias, operands(&axes, [reference, x])?)?.into_dimensionality()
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

/// A correlation of matrices of this size with a reference that is no larger.
#[family("{,c}corr2d_create_{f,d}")]
fn create_2d(
    reference_rows: Length,
    reference_columns: Length,
    rows: Length,
    columns: Length,
    support: Support,
    _times: Length,
    _hint: AlgorithmHint,
) -> Result<New<Correlation2d<T>>> {
    let axes = [
        Attributes::new(reference_rows, rows, support)?,
        Attributes::new(reference_columns, columns, support)?,
    ];
    Ok(Correlation2d { axes, samples: PhantomData }.into())
}

/// Correlates matrices. Along each axis the lags are as for vectors.
#[family("{,c}correlate2d_{f,d}")]
fn of_matrices(
    correlation: Const<Correlation2d<T>>,
    bias: Bias,
    reference: View<T, Ix2>,
    x: View<T, Ix2>,
) -> Result<Matrix<T>> {
    correlate(&correlation.axes, bias, operands(&correlation.axes, [reference, x])?)?
        .into_dimensionality()
}

/// Describes a correlation of matrices.
#[family("{,c}corr2d_getattr_{f,d}")]
fn describe_2d(correlation: Const<Correlation2d<T>>, attributes: Out<Attributes2d>) {
    let size = |length: fn(Attributes) -> usize| MatrixIndex::of(&correlation.axes.map(length));
    attributes.set(Attributes2d {
        ref_size: size(|axis| axis.ref_len),
        data_size: size(|axis| axis.data_len),
        support: correlation.axes[0].support,
        out_size: size(|axis| axis.lag_len),
    });
}

/// Destroys a correlation of matrices, and returns 0.
#[family("{,c}corr2d_destroy_{f,d}")]
fn destroy_2d(correlation: Owned<Correlation2d<T>>) -> c_int {
    correlation.destroy();
    0
}
