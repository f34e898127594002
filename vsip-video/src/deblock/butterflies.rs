//! The 8-point cosine transform across eight arrays, by Chen's butterflies with their last factors left out.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use vsip::prelude::*;

/// One array for each sample, or each frequency, along a side of the blocks.
pub type Eight = [Vector<f32>; 8];

/// The coefficients of `x`, each divided by its factor.
pub fn forward(x: &Eight) -> Eight {
    let [(s0, d0), (s1, d1), (s2, d2), (s3, d3)] =
        [0, 1, 2, 3].map(|k| butterfly(&x[k], &x[7 - k]));
    let ((outer, h0), (inner, h1)) = (butterfly(&s0, &s3), butterfly(&s1, &s2));
    let ((c0, c4), (c2, c6)) = (butterfly(&outer, &inner), rotation(&h0, &h1, 2));

    let (sum, difference) = butterfly(&d1, &d2);
    let ((a, b), (c, d)) = (diagonal(&d0, &sum), diagonal(&d3, &difference));
    let ((c1, c7), (c3, c5)) = (rotation(&a, &c, 1), opposite_rotation(&b, &d, 3));
    [c0, c1, c2, c3, c4, c5, c6, c7]
}

/// The samples, given each coefficient times its factor. It is [`forward`]'s flow in reverse.
pub fn transposed([c0, c1, c2, c3, c4, c5, c6, c7]: &Eight) -> Eight {
    let ((outer, inner), (h0, h1)) = (butterfly(c0, c4), rotation(c2, c6, 2));
    let ((s0, s3), (s1, s2)) = (butterfly(&outer, &h0), butterfly(&inner, &h1));

    let ((a, c), (d, b)) = (rotation(c1, c7, 1), opposite_rotation(c5, c3, 3));
    let ((d0, sum), (d3, difference)) = (butterfly(&a, &b), butterfly(&c, &d));
    let (d1, d2) = butterfly(&sum, &difference);
    let ((x0, x7), (x3, x4)) = (butterfly(&s0, &d0), butterfly(&s3, &d3));
    let ((x1, x6), (x2, x5)) = (diagonal(&s1, &d1), diagonal(&s2, &d2));
    [x0, x1, x2, x3, x4, x5, x6, x7]
}

type Pair = (Vector<f32>, Vector<f32>);

fn butterfly(a: &Vector<f32>, b: &Vector<f32>) -> Pair {
    (a + b, a - b)
}

fn diagonal(a: &Vector<f32>, b: &Vector<f32>) -> Pair {
    (a + b * FRAC_1_SQRT_2, a - b * FRAC_1_SQRT_2)
}

fn tangent(sixteenths: u8) -> f32 {
    (PI * f32::from(sixteenths) / 16.0).tan()
}

/// By so many sixteenths of a half turn, over their cosine, with the second result negated.
fn rotation(a: &Vector<f32>, b: &Vector<f32>, sixteenths: u8) -> Pair {
    (a + b * tangent(sixteenths), a * tangent(sixteenths) - b)
}

/// The other way, with neither negated.
fn opposite_rotation(a: &Vector<f32>, b: &Vector<f32>, sixteenths: u8) -> Pair {
    (a - b * tangent(sixteenths), a * tangent(sixteenths) + b)
}
