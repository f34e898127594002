//! Discrete cosine and sine transforms.

use vsip_core::operations::signal::TrigTransform;

use super::{DctType, Norm};
use crate::{Array, Axis, ComplexPart, HasAxes, Result};

/// The discrete cosine transform along each of `axes`, as SciPy's `dct` and `dctn`.
///
/// ```
/// # use vsip::prelude::*;
/// use vsip::signal::{DctType, Norm, dct, idct};
/// let (block, both) = (Matrix::full((8, 8), 1.0_f32), [Axis(0), Axis(1)]);
/// let terms = dct(&block, &both, DctType::II, Norm::Ortho)?;
/// assert!((terms.get((0, 0))? - 8.0).abs() < 1e-5);
/// approx::assert_abs_diff_eq!(idct(&terms, &both, DctType::II, Norm::Ortho)?, block, epsilon = 1e-5);
/// # Ok::<(), vsip::Error>(())
/// ```
pub fn dct<F: ComplexPart, D: HasAxes>(
    signal: &Array<F, D>,
    axes: &[Axis],
    kind: DctType,
    norm: Norm,
) -> Result<Array<F, D>> {
    along(signal, axes, TrigTransform { is_sine: false, kind, norm })
}

/// The inverse of [`dct`] with the same arguments.
pub fn idct<F: ComplexPart, D: HasAxes>(
    signal: &Array<F, D>,
    axes: &[Axis],
    kind: DctType,
    norm: Norm,
) -> Result<Array<F, D>> {
    along(signal, axes, TrigTransform { is_sine: false, kind, norm }.inverse())
}

/// The discrete sine transform along each of `axes`, as SciPy's `dst` and `dstn`.
pub fn dst<F: ComplexPart, D: HasAxes>(
    signal: &Array<F, D>,
    axes: &[Axis],
    kind: DctType,
    norm: Norm,
) -> Result<Array<F, D>> {
    along(signal, axes, TrigTransform { is_sine: true, kind, norm })
}

/// The inverse of [`dst`] with the same arguments.
pub fn idst<F: ComplexPart, D: HasAxes>(
    signal: &Array<F, D>,
    axes: &[Axis],
    kind: DctType,
    norm: Norm,
) -> Result<Array<F, D>> {
    along(signal, axes, TrigTransform { is_sine: true, kind, norm }.inverse())
}

fn along<F: ComplexPart, D: HasAxes>(
    signal: &Array<F, D>,
    axes: &[Axis],
    transform: TrigTransform,
) -> Result<Array<F, D>> {
    let axes: Vec<usize> = axes.iter().map(|axis| axis.0).collect();
    transform.apply(&signal.node, &axes).map(Array::wrap)
}
