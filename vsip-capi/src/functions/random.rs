//! Random numbers. Both kinds of generator give the standard's portable sequence.

use vsip::signal::PortableRandom;

use crate::prelude::*;

/// A stream of random numbers.
#[object("randstate")]
struct Stream(PortableRandom);

pub fn stream(seed: Index, streams: Index, id: Index) -> Result<PortableRandom> {
    require!(
        (1..=u32::MAX as usize).contains(&streams),
        "the number of streams must be from 1 to 2^32 - 1, not {streams}"
    );
    require!(id <= streams, "`id` is {id}, and there are only {streams} streams");
    PortableRandom::stream(seed as u32, streams as u32, id.max(1) as u32)
}

/// Stream `id` of `streams`, counting from 1. An `id` of 0 is taken as 1, and the seed modulo 2^32.
#[family("randcreate")]
fn create(seed: Index, streams: Index, id: Index, _kind: Generator) -> Result<New<Stream>> {
    Ok(Stream(stream(seed, streams, id)?).into())
}

/// Destroys a stream, and returns 0.
#[family("randdestroy")]
fn destroy(stream: Owned<Stream>) -> c_int {
    stream.destroy();
    0
}

/// The next value, or pair of parts, between 0 and 1.
#[family("{,c}randu_{f,d}")]
fn next_uniform(mut stream: Mut<Stream>) -> T {
    stream.0.next_uniform()
}

/// The next roughly Gaussian value, with mean 0 and variance 1.
#[family("{,c}randn_{f,d}")]
fn next_normal(mut stream: Mut<Stream>) -> T {
    stream.0.next_normal()
}

/// Writes what `draw` gives for a shape, along the axis with the shorter stride first.
fn fill<T: Item, D: vsip::Dimension>(
    result: &View<T, D>,
    draw: impl FnOnce(&[usize]) -> Result<Array<T::Element, vsip::IxDyn>>,
) -> Result<()> {
    let layout = result.layout();
    let values = match layout.strides() {
        [down, along] if down.unsigned_abs() < along.unsigned_abs() => {
            draw(&layout.with_axes([1, 0]).shape())?.t()
        }
        _ => draw(&layout.shape())?,
    };
    result.write(values.into_dimensionality()?)
}

/// The next uniform values. A matrix is filled along its shorter stride first.
#[family("{,c}{v,m}randu_{f,d}")]
fn uniform(mut stream: Mut<Stream>, result: View<T, D>) -> Result<()> {
    fill(&result, |shape| stream.0.try_uniform(shape))
}

/// The next roughly Gaussian values, in the same order.
#[family("{,c}{v,m}randn_{f,d}")]
fn normal(mut stream: Mut<Stream>, result: View<T, D>) -> Result<()> {
    fill(&result, |shape| stream.0.try_normal(shape))
}
