//! Halves and doubles features, by expressions that fuse with whatever reads them.

use ndarray::Dimension;
use vsip_core::operations::features;

use crate::{Array, Element, Real, Result, or_panic};

/// The greatest in each square of four pixels, or NaN if there is one. An odd last row or column is dropped.
#[track_caller]
pub fn max_pool<T: Real, D: Dimension>(features: &Array<T, D>) -> Array<T, D> {
    or_panic(try_max_pool(features))
}

/// [`max_pool`], returning the error.
pub fn try_max_pool<T: Real, D: Dimension>(features: &Array<T, D>) -> Result<Array<T, D>> {
    features::max_pool(&features.node).map(Array::wrap)
}

/// Each pixel as a square of four.
#[track_caller]
pub fn upsample<T: Element, D: Dimension>(features: &Array<T, D>) -> Array<T, D> {
    or_panic(try_upsample(features))
}

/// [`upsample`], returning the error.
pub fn try_upsample<T: Element, D: Dimension>(features: &Array<T, D>) -> Result<Array<T, D>> {
    features::upsample(&features.node).map(Array::wrap)
}
