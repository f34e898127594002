//! The deblocker's filter in plain loops, as a reference.

use std::f64::consts::PI;

use vsip::ndarray::arr1;
use vsip::ndarray::s;

use super::Plane;

/// The orthonormal cosine transform of 8 points, with a row for each frequency.
pub fn cosines() -> Plane {
    Plane::from_shape_fn((8, 8), |(k, n)| {
        (PI * k as f64 * (n as f64 + 0.5) / 8.0).cos() / if k == 0 { 8.0_f64.sqrt() } else { 2.0 }
    })
}

/// `plane` at a row and a column that may lie beyond it, where it is mirrored.
fn mirrored(plane: &Plane, y: isize, x: isize) -> f64 {
    let fold = |k: isize, len: usize| {
        let k = k.rem_euclid(2 * len as isize) as usize;
        k.min(2 * len - 1 - k)
    };
    plane[(fold(y, plane.nrows()), fold(x, plane.ncols()))]
}

/// The first row and column of each block of a grid that reaches a plane of this shape.
fn corners(shape: (usize, usize), grid: (usize, usize)) -> Vec<(isize, isize)> {
    let starts = |first: usize, len: usize| ((first % 8) as isize - 8..len as isize).step_by(8);
    starts(grid.0, shape.0).flat_map(|y| starts(grid.1, shape.1).map(move |x| (y, x))).collect()
}

fn spectrum(plane: &Plane, (top, left): (isize, isize)) -> Plane {
    let block =
        Plane::from_shape_fn((8, 8), |(y, x)| mirrored(plane, top + y as isize, left + x as isize));
    cosines().dot(&block).dot(&cosines().t())
}

/// Adds a block to the part of `plane` that it covers.
fn add_block(plane: &mut Plane, (top, left): (isize, isize), block: &Plane) {
    for ((y, x), level) in block.indexed_iter() {
        if let Some(sum) = plane.get_mut((y.wrapping_add_signed(top), x.wrapping_add_signed(left)))
        {
            *sum += level;
        }
    }
}

/// The fitted arrays, in the file's order, for these measures of damage.
pub fn fitted(measures: [f64; 3]) -> [Plane; 11] {
    let (numbers, _) = include_bytes!("../../../src/deblock/weights.f32").as_chunks();
    let sets = Plane::from_shape_fn((4, numbers.len() / 4), |(set, k)| {
        f32::from_le_bytes(numbers[set * numbers.len() / 4 + k]).into()
    });
    let mut mixed = arr1(&[1.0, measures[0], measures[1], measures[2]]).dot(&sets).into_iter();
    let layers = [(16, 64), (16, 1), (16, 16), (16, 1), (64, 16), (64, 1)];
    std::array::from_fn(|k| {
        Plane::from_shape_simple_fn(*layers.get(k).unwrap_or(&(8, 8)), || mixed.next().unwrap())
    })
}

fn sizes(coefficients: &Plane) -> Plane {
    let mut sizes = coefficients.mapv(|c| c.abs() / (c.abs() + 0.25));
    sizes[(0, 0)] = 0.0;
    sizes
}

/// The shrinkage of docs/deblocking.md, block by block, on samples in thresholds. The frame's `number` mirrors the shifts.
pub fn shrunk(plane: &Plane, grid: (usize, usize), number: usize, fitted: &[Plane; 11]) -> Plane {
    let window = [0.35, 0.62, 0.87, 1.0, 1.0, 0.87, 0.62, 0.35];
    let window = Plane::from_shape_fn((8, 8), |(y, x)| window[y] * window[x]);
    let layer = |k: usize, inputs: Plane| fitted[2 * k].dot(&inputs) + &fitted[2 * k + 1];
    let leaky = |sums: Plane| sums.mapv(|sum| if sum < 0.0 { sum / 8.0 } else { sum });
    let (mut sums, mut weights) = (Plane::zeros(plane.dim()), Plane::zeros(plane.dim()));
    for (down, across) in [(1, 3), (3, 6), (6, 1)] {
        let (down, across) =
            [(down, across), (8 - down, 8 - across), (down, 8 - across)][number % 3];
        for corner in corners(plane.dim(), (grid.0 + down, grid.1 + across)) {
            let coefficients = spectrum(plane, corner);
            let sizes = sizes(&coefficients);
            let inputs = Plane::from_shape_fn((64, 1), |(k, _)| sizes[(k / 8, k % 8)]);
            let outputs = layer(2, leaky(layer(1, leaky(layer(0, inputs)))));
            let mut kept = Plane::from_shape_fn((8, 8), |(v, u)| {
                let threshold = outputs[(8 * v + u, 0)] + fitted[6][(v, u)] * sizes[(v, u)];
                let c = coefficients[(v, u)];
                c.signum() * (c.abs() - threshold * sizes[(v, u)]).max(0.0)
            });
            kept[(0, 0)] = coefficients[(0, 0)];
            let weight = &window * outputs[(0, 0)].clamp(-8.0, 8.0).exp();
            add_block(&mut sums, corner, &(cosines().t().dot(&kept).dot(&cosines()) * &weight));
            add_block(&mut weights, corner, &weight);
        }
    }
    sums / weights
}

/// Its correction on the grid, for a step of 20.
fn corrected(coded: &Plane, shrunk: &Plane, grid: (usize, usize), fitted: &[Plane; 11]) -> Plane {
    let (mut result, change) = (coded.clone(), shrunk - coded);
    for corner in corners(coded.dim(), grid) {
        let (coded, change) = (spectrum(coded, corner), spectrum(&change, corner));
        let sizes = sizes(&coded);
        let [kept, restored] = [7, 9].map(|k| &fitted[k] + &fitted[k + 1] * &sizes);
        let step = 20.0_f64.powf(0.38) / 2.1;
        let change = (change * kept + coded.signum() * sizes * restored).clamp(-step, step);
        add_block(&mut result, corner, &cosines().t().dot(&change).dot(&cosines()));
    }
    result
}

/// Both steps. The margin stands for the mirrored samples, which share blocks with the plane's own.
pub fn within(plane: Plane, grid: (usize, usize), number: usize, fitted: &[Plane; 11]) -> Plane {
    let (height, width) = plane.dim();
    let wide = |(y, x)| mirrored(&plane, y as isize - 16, x as isize - 16);
    let wide = Plane::from_shape_fn((height + 32, width + 32), wide);
    let wide = corrected(&wide, &shrunk(&wide, grid, number, fitted), grid, fitted);
    wide.slice(s![16..16 + height, 16..16 + width]).to_owned()
}

/// Its mean across frames, for the frame with this `number` in a clip that does not move.
pub fn blended(clip: &[Plane], number: usize) -> Plane {
    let plane = &clip[number];
    let at = |plane: &Plane, (y, x): (usize, usize), (down, across): (isize, isize)| {
        plane[(
            y.saturating_add_signed(down).min(plane.nrows() - 1),
            x.saturating_add_signed(across).min(plane.ncols() - 1),
        )]
    };
    let mean = |plane: &Plane, steps: &[(isize, isize)]| {
        let sum = |index| steps.iter().map(|&step| at(plane, index, step)).sum::<f64>();
        Plane::from_shape_fn(plane.dim(), sum) / steps.len() as f64
    };
    let square: Vec<_> = (-3..=3).flat_map(|y| (-3..=3).map(move |x| (y, x))).collect();
    let detail = mean(&(plane - mean(plane, &[(-2, 0), (2, 0), (0, -2), (0, 2)])).pow2(), &square);
    let smoothing = 3.0 / (&detail * 400.0 + 1.0).pow2();
    let (mut sum, mut weights) = (plane + mean(plane, &square) * &smoothing, smoothing + 1.0);
    let earlier = clip[..number].iter().cloned().reduce(|mean, next| 0.9 * mean + 0.1 * next);
    let near = [0.7, 0.38, 0.026];
    for (other, [full, in_window, floor]) in [
        (clip[..number].last(), near),
        (clip.get(number + 1), near),
        (earlier.as_ref(), [1.9, 4.9, 0.014]),
    ] {
        let Some(other) = other else { continue };
        let squares = (other - plane).pow2();
        let weight = full
            / (mean(&squares, &square) * in_window / (&detail + floor) + squares * 0.34 + 1.0)
                .pow2();
        (sum, weights) = (sum + other * &weight, weights + weight);
    }
    sum / weights
}
