//! Francis's double-shift QR iteration, for the eigenvalues of one matrix on the host.
//!
//! A real matrix stays real throughout, so its eigenvalues are exactly real or in exact conjugate pairs.

use std::ops::{AddAssign, Range, SubAssign};

use num_complex::ComplexFloat;

use crate::Complex;

/// The sweeps that one eigenvalue may take, for each row of a matrix that is not small.
const SWEEPS_PER_ROW: usize = 30;
/// After this many sweeps with no result, other shifts break a cycle.
const PATIENCE: usize = 10;

/// `f64` or its complex form.
pub trait Entry:
    ComplexFloat<Real = f64> + From<f64> + Into<Complex<f64>> + AddAssign + SubAssign
{
}

impl Entry for f64 {}
impl Entry for Complex<f64> {}

fn real<T: Entry>(value: f64) -> T {
    <T as From<f64>>::from(value)
}

/// The eigenvalues of a finite row-major matrix, which it spoils, unless they do not converge.
pub fn eigenvalues<T: Entry>(entries: &mut [T], order: usize) -> Option<Vec<Complex<f64>>> {
    let mut matrix = Square { entries, order, sums: Vec::new() };
    // Balancing adds entries up, but must come first, or the least could underflow.
    let headroom =
        matrix.divide(if greatest(matrix.entries) > 1e290 { 2_f64.powi(64) } else { 1.0 });
    matrix.balance();
    let scale = matrix.divide(power_of_two(greatest(matrix.entries)));
    matrix.reduce_to_hessenberg();

    let (mut values, mut end, mut sweeps) = (Vec::with_capacity(order), order, 0);
    while end > 0 {
        let start = matrix.split(end);
        match end - start {
            1 => values.push(matrix.at(start, start).into()),
            2 => values.extend(of_two_by_two(matrix.corner(end))),
            _ if sweeps == SWEEPS_PER_ROW * order.max(10) => return None,
            _ => {
                sweeps += 1;
                matrix.sweep(start..end, sweeps % PATIENCE == 0);
                continue;
            }
        }
        (end, sweeps) = (start, 0);
    }
    values.iter_mut().for_each(|value| *value = *value * scale * headroom);
    Some(values)
}

fn of_two_by_two<T: Entry>(entries: [T; 4]) -> [Complex<f64>; 2] {
    let scale = power_of_two(greatest(&entries));
    let [a, b, c, d] = entries.map(|entry| entry.into() / scale);
    let (half_gap, product) = ((a - d) / 2.0, b * c);
    let root = (half_gap * half_gap + product).sqrt();
    if half_gap.im == 0.0 && root.re == 0.0 {
        return [d + half_gap - root, d + half_gap + root].map(|value| value * scale);
    }
    // The sign that does not cancel gives one, and the product of the two gives the other.
    let far = if (half_gap.conj() * root).re < 0.0 { half_gap - root } else { half_gap + root };
    [d + far, if far == Complex::ZERO { d } else { d - product.fdiv(far) }]
        .map(|value| value * scale)
}

fn greatest<T: Entry>(entries: &[T]) -> f64 {
    entries.iter().map(|entry| entry.re().abs().max(entry.im().abs())).fold(0.0, f64::max)
}

/// A power of 2 near `size`, whose reciprocal is finite.
fn power_of_two(size: f64) -> f64 {
    f64::from_bits(size.clamp(1e-300, 1e300).to_bits() & f64::INFINITY.to_bits())
}

struct Square<'a, T> {
    entries: &'a mut [T],
    order: usize,
    /// Working memory for a reflection.
    sums: Vec<T>,
}

impl<T: Entry> Square<'_, T> {
    fn at(&self, row: usize, column: usize) -> T {
        self.entries[row * self.order + column]
    }

    fn row(&mut self, row: usize) -> &mut [T] {
        &mut self.entries[row * self.order..][..self.order]
    }

    /// The last two rows and columns before `end`.
    fn corner(&self, end: usize) -> [T; 4] {
        [(2, 2), (2, 1), (1, 2), (1, 1)].map(|(row, column)| self.at(end - row, end - column))
    }

    /// Divides by a power of 2, and returns it.
    fn divide(&mut self, scale: f64) -> f64 {
        self.entries.iter_mut().for_each(|entry| *entry = *entry * real(scale.recip()));
        scale
    }

    /// Scales rows and columns by powers of 2 until their norms match, as Parlett and Reinsch do. Errors grow with
    /// the norm of the whole, which that lowers.
    fn balance(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for index in 0..self.order {
                let others = (0..self.order).filter(|&other| other != index);
                let row: f64 = others.clone().map(|other| self.at(index, other).l1_norm()).sum();
                let column: f64 = others.clone().map(|other| self.at(other, index).l1_norm()).sum();
                // With either of them empty, the diagonal entry is an eigenvalue, and the other has no effect.
                let factors = match row == 0.0 || column == 0.0 {
                    true => [0.0; 2],
                    false => {
                        let factor = power_of_two((2.0 * row).sqrt() / column.sqrt());
                        [factor.recip(), factor]
                    }
                };
                if row * factors[0] + column * factors[1] < 0.95 * (row + column) {
                    has_changed = true;
                    for other in others {
                        self.row(index)[other] = self.at(index, other) * real(factors[0]);
                        self.row(other)[index] = self.at(other, index) * real(factors[1]);
                    }
                }
            }
        }
    }

    fn reduce_to_hessenberg(&mut self) {
        let (order, mut vector) = (self.order, Vec::new());
        for column in 0..order.saturating_sub(2) {
            vector.clear();
            vector.extend((column + 1..order).map(|row| self.at(row, column)));
            self.reflect(&mut vector, column + 1, column..order, 0..order);
            (column + 2..order).for_each(|row| self.row(row)[column] = T::zero());
        }
    }

    /// Applies on both sides the Householder reflection that takes `vector` onto its first axis, which is that of
    /// row `first`. Only these `columns` of its rows, and these `rows` of its columns, matter.
    #[inline(always)]
    fn reflect(
        &mut self,
        vector: &mut [T],
        first: usize,
        columns: Range<usize>,
        rows: Range<usize>,
    ) {
        if vector[1..].iter().all(T::is_zero) {
            return;
        }
        let shrink = real(power_of_two(greatest(vector)).recip());
        vector.iter_mut().for_each(|entry| *entry = *entry * shrink);
        let norm = vector.iter().map(|&entry| (entry * entry.conj()).re()).sum::<f64>().sqrt();
        let size = vector[0].abs();
        vector[0] += if size < 1e-150 { real(norm) } else { vector[0] * real(norm / size) };
        let weight: T = real(1.0 / (norm * (norm + size)));

        let mut sums = std::mem::take(&mut self.sums);
        sums.clear();
        sums.resize(columns.len(), T::zero());
        for (row, &part) in (first..).zip(&*vector) {
            let entries = &self.row(row)[columns.clone()];
            sums.iter_mut().zip(entries).for_each(|(sum, &entry)| *sum += part.conj() * entry);
        }
        for (row, &part) in (first..).zip(&*vector) {
            let entries = &mut self.row(row)[columns.clone()];
            entries.iter_mut().zip(&sums).for_each(|(entry, &sum)| *entry -= weight * part * sum);
        }
        self.sums = sums;
        for row in rows {
            let entries = &mut self.row(row)[first..][..vector.len()];
            let sum =
                entries.iter().zip(&*vector).fold(T::zero(), |sum, (&a, &b)| sum + a * b) * weight;
            entries.iter_mut().zip(&*vector).for_each(|(entry, part)| *entry -= sum * part.conj());
        }
    }

    /// The start of the block before `end` that has nothing negligible below its diagonal.
    fn split(&mut self, end: usize) -> usize {
        let is_negligible = |&row: &usize| {
            let mut beside = self.at(row - 1, row - 1).l1_norm() + self.at(row, row).l1_norm();
            if beside == 0.0 {
                let others =
                    [row - 1, row + 1].into_iter().filter(|other| (1..end).contains(other));
                beside = others.map(|other| self.at(other, other - 1).l1_norm()).sum();
            }
            self.at(row, row - 1).l1_norm() <= f64::EPSILON * beside.max(1e-270)
        };
        let Some(start) = (1..end).rev().find(is_negligible) else { return 0 };
        self.row(start)[start - 1] = T::zero();
        start
    }

    /// One step on a `block` of three rows or more, shifted by the eigenvalues of its last two unless it `is_stuck`.
    fn sweep(&mut self, block: Range<usize>, is_stuck: bool) {
        let Range { start, end } = block;
        let mut shifts = self.corner(end);
        if is_stuck {
            let size = shifts[2].l1_norm() + self.at(end - 2, end - 3).l1_norm();
            let centre = shifts[3] + real(0.7 * size);
            shifts = [centre, real(-0.6 * size), real(0.6 * size), centre];
        }
        let ([a, b, c, d], [p, q, r, s]) = (self.corner(start + 2), shifts);
        let below = self.at(start + 2, start + 1);
        let shrink: T = real(power_of_two(greatest(&[a - p, a - s, c, r])).recip());
        // The first column of the product of the two shifted blocks. The rest of the step chases its bulge down.
        let head = (a - p) * shrink * (a - s) - r * shrink * q + c * shrink * b;
        let mut vector = [head, c * shrink * ((a - p) + (d - s)), c * shrink * below];
        for first in start..end - 1 {
            let (columns, rows) =
                (first.saturating_sub(1).max(start)..end, start..end.min(first + 4));
            match first + 2 < end {
                true => self.reflect(&mut vector, first, columns, rows),
                false => self.reflect(&mut vector[..2], first, columns, rows),
            }
            if first > start {
                (first + 1..end.min(first + 3))
                    .for_each(|row| self.row(row)[first - 1] = T::zero());
            }
            vector = [1, 2, 3].map(|down| {
                if first + down < end { self.at(first + down, first) } else { T::zero() }
            });
        }
    }
}
