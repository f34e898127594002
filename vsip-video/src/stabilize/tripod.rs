//! Tells the still background of a tripod shot from overlays, by how far it extends.
//!
//! Subjects that stand side by side and sway together pass for the camera in every other test. But the wall that
//! shows between them stays in place, and reaches further than a logo or a caption does.

use super::field::Field;
use super::ramp;
use super::similarity::Similarity;

/// A block is fixed as it stays in place in these shares of the frames in which the fit moves it.
const FIXED: [f64; 2] = [0.4, 0.7];
/// Fixed blocks are background as they fill these shares of the top row, or of a column without a gap.
const EXTENT: [f64; 2] = [0.38, 0.45];
/// A block is judged if it is moved this share as often as any other. Bars and a plain sky are not.
const MIN_EVIDENCE: f64 = 0.1;
/// The fit surely moves a block from this many times its noise.
const CLEAR_STEP: f64 = 3.0;

/// What one frame shows.
#[derive(Default)]
pub struct Stillness {
    /// For each block, from 0 to 1: how surely the fit moves it, and how surely it stays in place even so.
    blocks: Vec<[f32; 2]>,
    columns: usize,
}

impl Stillness {
    pub fn of(field: &Field, step: Option<Similarity>) -> Self {
        let Some(step) = step else { return Self::default() };
        let mut blocks = vec![[0.0; 2]; field.blocks];
        for flow in &field.flows {
            let [own, fitted] =
                [flow.to, step.apply(flow.from)].map(|to| flow.visible(to - flow.from).norm_sqr());
            let moves = fitted / (fitted + CLEAR_STEP.powi(2) * flow.noise());
            let stays = flow.noise() / (own + flow.noise());
            blocks[flow.block] = [moves as f32, (moves * stays) as f32];
        }
        Self { blocks, columns: field.columns }
    }
}

/// From 0 to 1, how surely these frames, each with a weight, have a background that stays in place while the fit moves.
pub fn confidence<'a>(frames: impl Iterator<Item = (&'a Stillness, f64)>) -> f64 {
    let (mut sums, mut columns) = (Vec::new(), 1);
    for (frame, weight) in frames {
        sums.resize(sums.len().max(frame.blocks.len()), [0.0; 2]);
        for (sum, block) in sums.iter_mut().zip(&frame.blocks) {
            *sum = [0, 1].map(|k| sum[k] + weight * f64::from(block[k]));
        }
        columns = columns.max(frame.columns);
    }
    let least =
        MIN_EVIDENCE * sums.iter().map(|[moves, _]| *moves).fold(f64::MIN_POSITIVE, f64::max);
    let fixed = |&[moves, stays]: &[f64; 2]| ramp(stays / moves.max(least), FIXED);
    let rows: Vec<&[[f64; 2]]> =
        sums.chunks(columns).filter(|row| row.iter().any(|[moves, _]| *moves > least)).collect();
    let Some(top) = rows.first() else { return 0.0 };
    let height = |column: usize| {
        let grow = |run: &mut f64, row: &&[[f64; 2]]| {
            *run = (*run + 1.0) * fixed(&row[column]);
            Some(*run)
        };
        rows.iter().scan(0.0, grow).fold(0.0, f64::max) / rows.len() as f64
    };
    let width = top.iter().map(fixed).sum::<f64>() / columns as f64;
    ramp((0..columns).map(height).fold(width, f64::max), EXTENT)
}
