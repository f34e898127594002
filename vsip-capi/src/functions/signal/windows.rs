//! Windows, each in a new vector with a block of its own.

use vsip::signal::Window;
use vsip::{ComplexPart, s};

use crate::abi::Object;
use crate::block::Block;
use crate::prelude::*;

/// The library's deepest side lobes, in decibels.
const DEEPEST: f64 = 300.0;

/// A vector of `length` weights, which are rounded and stored once for all their uses.
fn holding<F>(
    length: usize,
    weights: impl FnOnce() -> Result<Vector<f64>>,
) -> Result<New<Descriptor<F, Ix1>>>
where
    F: ComplexPart + Item<Element = F>,
    Descriptor<F, Ix1>: Object,
    Block<F>: Object,
{
    require!(length > 0, "a window cannot have 0 elements");
    Descriptor::holding(&[length], || weights()?.cast::<F>().evaluated())
}

pub fn hanning_weights(length: usize) -> Result<Vector<f64>> {
    Ok(Window::Hann.symmetric(length.saturating_add(2))?.slice(s![1..=length]))
}

/// A raised cosine that would reach 0 one place beyond each end.
#[family("vcreate_hanning_{f,d}")]
fn hanning(length: Length, _hint: MemoryHint) -> Result<New<Descriptor<F, Ix1>>> {
    holding(length, || hanning_weights(length))
}

pub fn blackman_weights(length: usize) -> Result<Vector<f64>> {
    require!(length > 1, "a Blackman window needs at least 2 elements, not {length}");
    Window::Blackman.symmetric(length)
}

/// The symmetric window with cosine terms of 0.42, 0.5 and 0.08.
#[family("vcreate_blackman_{f,d}")]
fn blackman(length: Length, _hint: MemoryHint) -> Result<New<Descriptor<F, Ix1>>> {
    holding(length, || blackman_weights(length))
}

pub fn kaiser_weights(length: usize, beta: impl Into<f64>) -> Result<Vector<f64>> {
    // The Bessel function is even.
    Window::Kaiser(beta.into().abs()).symmetric(length)
}

/// Kaiser's window, for a `beta` of at most 700.
#[family("vcreate_kaiser_{f,d}")]
fn kaiser(length: Length, beta: F, _hint: MemoryHint) -> Result<New<Descriptor<F, Ix1>>> {
    holding(length, || kaiser_weights(length, beta))
}

pub fn chebyshev_weights(length: usize, ripple: impl Into<f64>) -> Result<Vector<f64>> {
    let ripple = ripple.into();
    require!((0.0..=DEEPEST).contains(&ripple), "`ripple` must be from 0 to 300 dB, not {ripple}");
    let decibels = 20.0 * (1.0 + 10_f64.powf(ripple / 20.0)).log10();
    let weights = Window::Chebyshev(decibels.min(DEEPEST)).symmetric::<f64>(length)?;
    Ok(&weights / weights.slice(s![length / 2]))
}

/// A Dolph-Chebyshev window of at most 65,536 elements, with 1 in the middle. Its main lobe is
/// `1 + 10^(ripple / 20)` times as high as the others.
#[family("vcreate_cheby_{f,d}")]
fn chebyshev(length: Length, ripple: F, _hint: MemoryHint) -> Result<New<Descriptor<F, Ix1>>> {
    holding(length, || chebyshev_weights(length, ripple))
}
