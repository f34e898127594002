//! Division of indices, which views need when they split a flat index into coordinates.

use super::elementwise::Elementwise;

/// The table's `i32` division. Processors have none for vectors, but that of `f64` is exact enough.
pub struct Quotient;

impl Elementwise for Quotient {
    type Inputs = (i32, i32);
    type Output = i32;
    const TAKES_SCALARS: bool = true;

    #[inline(always)]
    fn apply((x, y): (i32, i32)) -> i32 {
        // Dividing by 0 gives 0 and by -1 may wrap, and multiplying does the same.
        let (x, y) = if y == 0 || y == -1 { (x.wrapping_mul(y), 1) } else { (x, y) };
        // SAFETY: for any other divisor the quotient is finite, and in the range of `i32`.
        unsafe { (f64::from(x) / f64::from(y)).to_int_unchecked() }
    }
}
