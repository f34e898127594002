//! Levinson's recursion, which solves a Toeplitz system one order at a time.

use num_complex::ComplexFloat;

/// Replaces `side` by the solution for the Hermitian matrix with this first `column`, or gives the first
/// pivot that is not positive. `predictor` is as long, and holds zeros.
pub fn solve<T: ComplexFloat + From<T::Real>>(
    column: &[T],
    side: &mut [T],
    predictor: &mut [T],
) -> Result<(), usize> {
    // The leading block of the matrix takes the predictor to the pivot, followed by zeros.
    let mut pivot = column[0].re();
    predictor[0] = T::one();
    for order in 0..side.len() {
        let last_row_times = |vector: &[T]| {
            let terms = column[1..=order].iter().rev().zip(vector);
            terms.fold(T::zero(), |sum, (&lag, &element)| sum + lag * element)
        };
        if order > 0 {
            let reflection = -last_row_times(predictor) * inverse(pivot);
            for low in 0..=order / 2 {
                let (near, far) = (predictor[low], predictor[order - low]);
                predictor[low] = near + reflection * far.conj();
                predictor[order - low] = far + reflection * near.conj();
            }
            pivot = pivot * (T::one() - reflection * reflection.conj()).re();
        }
        if pivot.partial_cmp(&T::zero().re()).is_none_or(|sign| sign.is_le()) {
            return Err(order);
        }
        let step = (side[order] - last_row_times(side)) * inverse(pivot);
        side[order] = T::zero();
        for (element, weight) in side.iter_mut().zip(predictor[..=order].iter().rev()) {
            *element = *element + step * weight.conj();
        }
    }
    Ok(())
}

/// A complex division would square the pivot, and so halve its range.
fn inverse<T: ComplexFloat + From<T::Real>>(pivot: T::Real) -> T {
    (T::one().re() / pivot).into()
}
