//! Smaller copies of an image, in which motion is first sought.

use vsip::Result;
use vsip::prelude::*;

/// The means of whole squares of `2^times` samples.
pub fn halved(mut image: Matrix<u8>, times: u32) -> Result<Matrix<u8>> {
    for _ in 0..times {
        let (rows, columns) = (image.dim().0 / 2 * 2, image.dim().1 / 2 * 2);
        let part = |y: usize, x: usize| image.slice(s![y..rows;2, x..columns;2]).cast::<u16>();
        image =
            ((part(0, 0) + part(0, 1) + part(1, 0) + part(1, 1) + 2) >> 2).cast().evaluated()?;
    }
    Ok(image)
}
