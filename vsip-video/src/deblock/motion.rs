//! The motion of every sample between two frames, from block searches.

use vsip::Result;
use vsip::image::BlockSearch;
use vsip::prelude::*;

use crate::downscale::halved;

/// The side of the blocks that each get a vector.
const BLOCK: usize = 16;
/// The wide search is on a copy that is halved this often, in blocks that each guess for 2 × 2 of those.
const HALVINGS: u32 = 2;
const COARSE_REACH: i32 = 16;
const FINE_REACH: i32 = 3;

/// How far down and across each sample of `image` lies in `reference`. Their sides are 4 or more.
pub fn between(image: &Matrix<u8>, reference: &Matrix<u8>) -> Result<[Matrix<f32>; 2]> {
    let search =
        |side: usize, reach: i32| BlockSearch::new((side, side), -reach..=reach, -reach..=reach);
    let fine = search(BLOCK, FINE_REACH)?;
    let (rows, columns) = fine.grid(image.dim());

    let rough = search((2 * BLOCK) >> HALVINGS, COARSE_REACH)?
        .best(&halved(image.clone(), HALVINGS)?, &halved(reference.clone(), HALVINGS)?)?;
    vsip::eval(&[&rough.down, &rough.across])?;
    let [down, across] = [rough.down, rough.across].map(|shifts| {
        // Halving drops odd rows and columns, and with them perhaps a sliver of a block.
        let shifts = shifts.pad(Axis(0), (0, 1), Pad::Edge).pad(Axis(1), (0, 1), Pad::Edge);
        let (height, width) = shifts.dim();
        let repeated = shifts.reshape((height, 1, width, 1)).broadcast((height, 2, width, 2));
        repeated.reshape((2 * height, 2 * width)).slice(s![..rows, ..columns]) << HALVINGS as i32
    });
    vsip::eval(&[&down, &across])?;
    let best = fine.around(&down, &across).best(image, reference)?;
    vsip::eval(&[&best.down, &best.across])?;

    // A sum of absolute differences is V-shaped about its least, so three of them place that between samples.
    let costs = search(BLOCK, 1)?.around(&best.down, &best.across).costs(image, reference)?;
    let costs = costs.cast::<f32>().evaluated()?;
    let cost = |down: usize, across: usize| costs.slice(s![.., .., down, across]);
    let between = |whole: Matrix<i32>, before: Matrix<f32>, after: Matrix<f32>| {
        let slope = (before.maximum(&after) - cost(1, 1)).maximum(1.0);
        // No sum is below 0, so an exact match stays where it is.
        let limit = (cost(1, 1) / &slope).minimum(0.5);
        whole.cast::<f32>() + ((before - after) / (slope * 2.0)).minimum(&limit).maximum(-limit)
    };
    let vectors =
        [between(best.down, cost(0, 1), cost(2, 1)), between(best.across, cost(1, 0), cost(1, 2))];
    let vectors = stack(Axis(0), &vectors).evaluated()?;

    let (height, width) = image.dim();
    let wide = stretched(&vectors.permute((0, 2, 1)), width)?;
    let field = stretched(&wide.permute((0, 2, 1)), height)?;
    Ok([0, 1].map(|axis| field.index_axis(Axis(0), axis)))
}

/// Interpolates axis 1 linearly, from the centres of blocks to `len` samples. A step in the motion would be a new edge.
fn stretched(vectors: &Tensor<f32>, len: usize) -> Result<Tensor<f32>> {
    let (planes, blocks, columns) = vectors.dim();
    let padded = vectors.pad(Axis(1), (1, 1), Pad::Edge).evaluated()?.insert_axis(Axis(2));
    let (before, after) = (padded.slice_axis(Axis(1), ..=blocks), padded.slice_axis(Axis(1), 1..));
    let shares = vectors.device().scope(|| Vector::ramp(0.5, 1.0, BLOCK)) / BLOCK as f32;
    let samples =
        ((after - &before) * shares.evaluated()?.insert_axis(Axis(1)) + before).evaluated()?;
    let samples = samples.reshape((planes, (blocks + 1) * BLOCK, columns));
    Ok(samples.slice_axis(Axis(1), BLOCK / 2..BLOCK / 2 + len))
}
