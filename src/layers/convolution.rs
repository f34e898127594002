//! 3 x 3 convolutions of many channels.

use std::fmt;
use std::marker::PhantomData;

use half::f16;
use ndarray::{Dimension, Ix4};
use vsip_core::operations::LayerWeights;
use vsip_core::operations::features::layer_weights;

use crate::{Array, Float, Result, Vector, or_panic};

/// The type of a layer's features and weights. `f16` runs on a GPU's tensor cores, and `f32` is for the CPU
/// and for exact checks. Either works on either device, and sums are always `f32`.
#[diagnostic::on_unimplemented(
    message = "features are `f16` or `f32`, not `{Self}`",
    note = "convert first, as with `cast::<f16>()`"
)]
pub trait Feature: Float {}

impl Feature for f16 {}
impl Feature for f32 {}

/// A 3 x 3 convolution with a bias, as in PyTorch's `Conv2d` with `padding=1`: the taps are not flipped, and
/// beyond the edges lie zeros.
///
/// The expressions before and after it fuse with it. On a GPU it is quickest with stored features of a multiple
/// of 8 channels.
#[doc(alias = "conv2d")]
#[derive(Clone)]
pub struct Conv<T> {
    weights: LayerWeights,
    marker: PhantomData<T>,
}

impl<T: Feature> Conv<T> {
    /// From weights of shape `[outputs, inputs, 3, 3]`, which it reads and rounds to `T`, and a bias for each
    /// output. It runs on the weights' device.
    pub fn new(weights: &Array<f32, Ix4>, bias: &Vector<f32>) -> Result<Self> {
        let weights = layer_weights(&weights.node, &bias.node, T::DTYPE, None)?;
        Ok(Self { weights, marker: PhantomData })
    }

    /// The sums for features of shape `[.., rows, columns, inputs]`, as `[.., rows, columns, outputs]`.
    #[track_caller]
    pub fn apply<D: Dimension>(&self, features: &Array<T, D>) -> Array<f32, D> {
        or_panic(self.try_apply(features))
    }

    /// [`apply`](Self::apply), returning the error.
    pub fn try_apply<D: Dimension>(&self, features: &Array<T, D>) -> Result<Array<f32, D>> {
        self.weights.apply(None, Some(&features.node), false).map(Array::wrap)
    }

    /// The [`max_pool`](super::max_pool) of the sums, which are never stored. An activation that never falls,
    /// such as `relu`, gives the same after pooling as before.
    #[track_caller]
    pub fn apply_pooled<D: Dimension>(&self, features: &Array<T, D>) -> Array<f32, D> {
        or_panic(self.try_apply_pooled(features))
    }

    /// [`apply_pooled`](Self::apply_pooled), returning the error.
    pub fn try_apply_pooled<D: Dimension>(&self, features: &Array<T, D>) -> Result<Array<f32, D>> {
        self.weights.apply(None, Some(&features.node), true).map(Array::wrap)
    }
}

/// A [`Conv`] of [upsampled](super::upsample) channels followed by others, as in a U-Net's decoder.
///
/// Neither the upsampling nor the join is stored. Taps that meet copies of one pixel are added beforehand and
/// then rounded to `T`, so that an upsampled channel takes four products and not nine.
#[derive(Clone)]
pub struct UpConv<T> {
    weights: LayerWeights,
    marker: PhantomData<T>,
}

impl<T: Feature> UpConv<T> {
    /// As [`Conv::new`]. The first `upsampled` of the inputs come at half the size.
    pub fn new(weights: &Array<f32, Ix4>, bias: &Vector<f32>, upsampled: usize) -> Result<Self> {
        let weights = layer_weights(&weights.node, &bias.node, T::DTYPE, Some(upsampled))?;
        Ok(Self { weights, marker: PhantomData })
    }

    /// The sums for `coarse` features, which are stored first, and for the `skip` that has the other inputs,
    /// if there are any, with twice the rows and the columns.
    #[track_caller]
    pub fn apply<D: Dimension>(
        &self,
        coarse: &Array<T, D>,
        skip: Option<&Array<T, D>>,
    ) -> Array<f32, D> {
        or_panic(self.try_apply(coarse, skip))
    }

    /// [`apply`](Self::apply), returning the error.
    pub fn try_apply<D: Dimension>(
        &self,
        coarse: &Array<T, D>,
        skip: Option<&Array<T, D>>,
    ) -> Result<Array<f32, D>> {
        self.weights.apply(Some(&coarse.node), skip.map(|skip| &skip.node), false).map(Array::wrap)
    }
}

impl<T> fmt::Debug for Conv<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Conv").field(&self.weights.channels()).finish()
    }
}

impl<T> fmt::Debug for UpConv<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("UpConv").field(&self.weights.channels()).finish()
    }
}
