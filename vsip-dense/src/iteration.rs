//! The implicit QR iteration, for the eigenvalues of a symmetric tridiagonal matrix and the singular values of
//! an upper bidiagonal one. It works in `f64` for every type.
//!
//! faer's own loses up to 30 times more digits than LAPACK's, and the small values of graded matrices.

use std::ops::Range;

use faer::MatMut;
use faer::linalg::jacobi::JacobiRotation;
use faer::perm::swap_cols_idx;
use faer::reborrow::ReborrowMut;

use crate::numbers::hypot;

/// The sweeps that are allowed for each value. Two or three are usual.
const MAX_SWEEPS: usize = 60;

/// The kind of matrix that a diagonal and an off-diagonal stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Band {
    Tridiagonal,
    Bidiagonal,
}

/// A plane rotation.
#[derive(Clone, Copy)]
struct Givens {
    cos: f64,
    sin: f64,
}

impl Givens {
    const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    /// The rotation that takes `(x, y)` to `(length, 0)`, and that length.
    fn clearing(x: f64, y: f64) -> (Self, f64) {
        let length = hypot(x, y);
        // Subnormal numbers have too few digits for a rotation.
        if length < f64::MIN_POSITIVE {
            return (Self::IDENTITY, x);
        }
        (Self { cos: x / length, sin: y / length }, length)
    }

    fn apply(self, x: f64, y: f64) -> (f64, f64) {
        (self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }
}

/// Replaces `diagonal` by the values, to a relative `tolerance`, and tells whether they converged. Eigenvalues
/// go from the least up, and singular values from the greatest down.
///
/// `vectors` is empty, or else holds identities that become the eigenvectors, or U and V.
pub fn diagonalise(
    band: Band,
    [diagonal, off]: [&mut [f64]; 2],
    vectors: &mut [MatMut<'_, f64>],
    tolerance: f64,
) -> bool {
    let (mut block, mut is_reversed) = (diagonal.len()..diagonal.len(), false);
    let mut end = diagonal.len();
    for _ in 0..MAX_SWEEPS * diagonal.len() {
        let Some(next) = last_block(&off[..end - 1]) else {
            sort(band, diagonal, vectors);
            return true;
        };
        // A sweep keeps the digits of a graded block if it starts from the greater end.
        if next.end <= block.start {
            is_reversed = diagonal[next.start].abs() < diagonal[next.end - 1].abs();
        }
        (end, block) = (next.end, next);
        let mut parts = [&mut diagonal[block.clone()], &mut off[block.start..end - 1]];
        if is_reversed {
            parts.iter_mut().for_each(|part| part.reverse());
        }
        let rotate = |side: usize, k: usize, Givens { cos, sin }| {
            // Reversing a bidiagonal block also transposes it.
            let (side, first, second) = match is_reversed {
                true => (vectors.len().wrapping_sub(1 + side), end - 1 - k, end - 2 - k),
                false => (side, block.start + k, block.start + k + 1),
            };
            if let Some(matrix) = vectors.get_mut(side) {
                let columns = matrix.rb_mut().two_cols_mut(first, second);
                JacobiRotation { c: cos, s: sin }.apply_on_the_right_in_place(columns);
            }
        };
        let [d, e] = &mut parts;
        match band {
            Band::Tridiagonal => tridiagonal_step(d, e, tolerance, rotate),
            Band::Bidiagonal => bidiagonal_step(d, e, tolerance, rotate),
        }
        if is_reversed {
            parts.iter_mut().for_each(|part| part.reverse());
        }
    }
    false
}

/// The last run of rows that are joined by elements of the off-diagonal.
fn last_block(off: &[f64]) -> Option<Range<usize>> {
    let last = off.iter().rposition(|&element| element != 0.0)?;
    let start = off[..last].iter().rposition(|&element| element == 0.0).map_or(0, |gap| gap + 1);
    Some(start..last + 2)
}

/// Splits the block where it can, or else sweeps it with Wilkinson's shift.
fn tridiagonal_step(
    d: &mut [f64],
    e: &mut [f64],
    tolerance: f64,
    mut rotate: impl FnMut(usize, usize, Givens),
) {
    let last = e.len();
    // Past a smaller element the bulge would underflow, and the shift would never reach the end.
    let greatest = d.iter().chain(&*e).fold(0.0, |greatest: f64, x| greatest.max(x.abs()));
    let floor = greatest * greatest * 1e-240 + f64::MIN_POSITIVE;
    let is_negligible =
        |&k: &usize| e[k] * e[k] <= tolerance * tolerance * (d[k] * d[k + 1]).abs() + floor;
    if let Some(k) = (0..last).rev().find(is_negligible) {
        e[k] = 0.0;
        return;
    }
    let (gap, corner) = ((d[last - 1] - d[last]) / 2.0, e[last - 1]);
    let mut lead = d[0] - d[last] + corner * (corner / (gap + hypot(gap, corner).copysign(gap)));
    // A rotation moves a part of one diagonal element to the next. Adding that part keeps the trace.
    let (mut rotation, mut moved) = (Givens { cos: 1.0, sin: 1.0 }, 0.0);
    for k in 0..last {
        let (bulge, kept) = (rotation.sin * e[k], rotation.cos * e[k]);
        let length;
        (rotation, length) = Givens::clearing(lead, bulge);
        if k > 0 {
            e[k - 1] = length;
        }
        let own = d[k] - moved;
        let change = (d[k + 1] - own) * rotation.sin + 2.0 * rotation.cos * kept;
        moved = rotation.sin * change;
        (d[k], lead) = (own + moved, rotation.cos * change - kept);
        rotate(0, k, rotation);
    }
    (d[last], e[last - 1]) = (d[last] - moved, lead);
}

/// Splits the block where it can, or else sweeps it. As Demmel and Kahan showed, these tests, and a sweep
/// with no shift where one would swamp the least value, keep the digits of every value.
fn bidiagonal_step(
    d: &mut [f64],
    e: &mut [f64],
    tolerance: f64,
    rotate: impl FnMut(usize, usize, Givens),
) {
    let last = e.len();
    let is_negligible = |x: f64, beside: f64| x.abs() <= tolerance * beside + f64::MIN_POSITIVE;
    if is_negligible(e[last - 1], d[last].abs()) {
        e[last - 1] = 0.0;
        return;
    }
    // The reciprocal of the 1-norm of a column of the inverse.
    let mut bound = d[0].abs();
    let (mut least, mut greatest) = (bound, bound);
    for k in 0..last {
        if is_negligible(e[k], bound) {
            e[k] = 0.0;
            return;
        }
        bound = d[k + 1].abs() * (bound / (bound + e[k].abs()));
        (least, greatest) = (least.min(bound), greatest.max(d[k + 1].abs()).max(e[k].abs()));
    }
    if f64::EPSILON * greatest >= 8.0 * d.len() as f64 * tolerance * least {
        return sweep_unshifted(d, e, rotate);
    }
    // The lesser singular value of the last two rows.
    let (near, far, corner) = (d[last - 1].abs(), d[last].abs(), e[last - 1]);
    let shift = 2.0 * near / (hypot(near + far, corner) + hypot(near - far, corner)) * far;
    sweep_shifted(d, e, shift, rotate);
}

fn sweep_shifted(
    d: &mut [f64],
    e: &mut [f64],
    shift: f64,
    mut rotate: impl FnMut(usize, usize, Givens),
) {
    let mut lead = (d[0].abs() - shift) * (d[0].signum() + shift / d[0]);
    let mut bulge = e[0];
    for k in 0..e.len() {
        let (right, length) = Givens::clearing(lead, bulge);
        if k > 0 {
            e[k - 1] = length;
        }
        let (top, bottom) = (right.apply(d[k], e[k]), right.apply(0.0, d[k + 1]));
        let left;
        (left, d[k]) = Givens::clearing(top.0, bottom.0);
        (lead, d[k + 1]) = left.apply(top.1, bottom.1);
        if let Some(next) = e.get_mut(k + 1) {
            (bulge, *next) = left.apply(0.0, *next);
        }
        rotate(0, k, left);
        rotate(1, k, right);
    }
    e[e.len() - 1] = lead;
}

/// With no shift, what would cancel is known to be zero, so nothing is subtracted.
fn sweep_unshifted(d: &mut [f64], e: &mut [f64], mut rotate: impl FnMut(usize, usize, Givens)) {
    let (last, mut left, mut right) = (e.len(), Givens::IDENTITY, Givens::IDENTITY);
    for k in 0..last {
        let length;
        (right, length) = Givens::clearing(d[k] * right.cos, e[k]);
        if k > 0 {
            e[k - 1] = left.sin * length;
        }
        (left, d[k]) = Givens::clearing(left.cos * length, d[k + 1] * right.sin);
        rotate(0, k, left);
        rotate(1, k, right);
    }
    let rest = d[last] * right.cos;
    (d[last], e[last - 1]) = (rest * left.cos, rest * left.sin);
}

fn sort(band: Band, values: &mut [f64], vectors: &mut [MatMut<'_, f64>]) {
    if band == Band::Bidiagonal {
        for (k, value) in values.iter_mut().enumerate() {
            if let Some(u) = vectors.first_mut().filter(|_| *value < 0.0) {
                u.rb_mut().col_mut(k).iter_mut().for_each(|element| *element = -*element);
            }
            *value = value.abs();
        }
    }
    // A selection sort moves each vector once.
    let key = |value: f64| if band == Band::Bidiagonal { -value } else { value };
    for k in 0..values.len() {
        let earlier = |a: usize, b: usize| if key(values[b]) < key(values[a]) { b } else { a };
        let first = (k..values.len()).fold(k, earlier);
        values.swap(k, first);
        vectors.iter_mut().for_each(|matrix| swap_cols_idx(matrix.rb_mut(), k, first));
    }
}
