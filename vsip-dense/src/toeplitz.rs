//! Hermitian Toeplitz systems by Schur's algorithm, which makes T = L D Lᴴ a column at a time.
//!
//! It is as stable as Cholesky's, where Levinson's recursion can lose every digit. Back substitution needs the
//! columns again, from the last to the first. They are made a second time in blocks, each from a checkpoint.

use num_complex::ComplexFloat;

/// The columns in a block, which makes the least of the memory.
fn block_len(order: usize) -> usize {
    (2 * order).isqrt()
}

/// The elements of working memory: a probe, the generators, their checkpoints, and a block of columns.
pub fn memory(order: usize) -> usize {
    order * (3 + 2 * order.div_ceil(block_len(order)) + block_len(order))
}

/// Replaces `side` by the solution for the matrix with this first `column`, and estimates the norm of its
/// inverse. The error is the first pivot that is not positive.
pub fn solve<T: ComplexFloat + From<T::Real>>(
    column: &[T],
    side: &mut [T],
    memory: &mut [T],
) -> Result<T::Real, usize> {
    let (order, len) = (column.len(), block_len(column.len()));
    let (probe, memory) = memory.split_at_mut(order);
    let (generators, memory) = memory.split_at_mut(2 * order);
    let (block, checkpoints) = memory.split_at_mut(len * order);
    generators.chunks_mut(order).for_each(|generator| generator.copy_from_slice(column));
    probe.fill(T::zero());

    // The probe is a second right-hand side g, whose elements are chosen to make its solution z grow.
    // This is gᴴ z.
    let mut energy = T::zero().re();
    for (first, checkpoint) in (0..order).step_by(len).zip(checkpoints.chunks_mut(2 * order)) {
        checkpoint.copy_from_slice(generators);
        for k in first..order.min(first + len) {
            let column = advance(generators, k);
            let pivot = column[0].re();
            if pivot.partial_cmp(&T::zero().re()).is_none_or(|sign| sign.is_le()) {
                return Err(k);
            }
            probe[k] = probe[k] + if probe[k].re() < T::zero().re() { -T::one() } else { T::one() };
            energy = energy + (probe[k] * probe[k].conj()).re() / pivot;
            for vector in [&mut *side, &mut *probe] {
                let weight = vector[k] * inverse(pivot);
                let terms = vector[k + 1..].iter_mut().zip(&column[1..]);
                terms.for_each(|(element, &term)| *element = *element - weight * term);
            }
        }
    }
    for (first, checkpoint) in (0..order).step_by(len).zip(checkpoints.chunks_mut(2 * order)).rev()
    {
        for (k, column) in (first..order).zip(block.chunks_mut(order)) {
            column[k..].copy_from_slice(advance(checkpoint, k));
        }
        for (k, column) in (first..order).zip(block.chunks(order)).rev() {
            for vector in [&mut *side, &mut *probe] {
                let rest = vector[k] - dot(&column[k + 1..], &vector[k + 1..]);
                vector[k] = rest * inverse(column[k].re());
            }
        }
    }
    // The norm of z zᴴ / gᴴ z, which is close to the inverse of a matrix that is close to singular.
    let (mut sum, mut greatest) = (T::zero().re(), T::zero().re());
    for size in probe.iter().map(|z| z.abs()) {
        (sum, greatest) = (sum + size, if size > greatest { size } else { greatest });
    }
    Ok(sum / energy * greatest)
}

/// Turns the generators of column `k - 1` into those of column `k`, and gives that column of L D from its
/// pivot down. The first generator moves down a row at each step, so it is held from the pivot.
fn advance<T: ComplexFloat + From<T::Real>>(generators: &mut [T], k: usize) -> &[T] {
    let (first, second) = generators.split_at_mut(generators.len() / 2);
    let second = &mut second[k..];
    let first = &mut first[..second.len()];
    if k > 0 {
        let reflection = second[0] * inverse(first[0].re());
        for (u, v) in first.iter_mut().zip(second) {
            (*u, *v) = (*u - reflection.conj() * *v, *v - reflection * *u);
        }
    }
    first
}

/// The sum of the conjugates of `left` times `right`, in lanes that the compiler can vectorise.
fn dot<T: ComplexFloat>(left: &[T], right: &[T]) -> T {
    const LANES: usize = 8;
    let ((lefts, left), (rights, right)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [T::zero(); LANES];
    for (left, right) in lefts.iter().zip(rights) {
        (0..LANES).for_each(|lane| sums[lane] = sums[lane] + left[lane].conj() * right[lane]);
    }
    let rest = left.iter().zip(right).map(|(x, &y)| x.conj() * y);
    sums.into_iter().chain(rest).fold(T::zero(), |sum, term| sum + term)
}

/// A complex division would square the pivot, and so halve its range.
fn inverse<T: ComplexFloat + From<T::Real>>(pivot: T::Real) -> T {
    (T::one().re() / pivot).into()
}
