//! Finds which end of 32 bits holds samples of 24, where a header leaves that in doubt.

use std::io::Read;

use vsip::Result;

use crate::source::Source;

/// The samples, other than zeros, that are looked at.
const ENOUGH: usize = 1 << 14;

/// Whether the next `len` bytes, or all that are left, have them at the low end. Silence of any length is passed
/// over. If the samples fit either way, the answer is `is_expected`.
pub(crate) fn is_low(
    source: &mut Source<'_>,
    len: Option<u64>,
    is_big_endian: bool,
    is_expected: bool,
) -> Result<bool> {
    let decode = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    Ok(source.look_ahead(|input| {
        let (mut input, mut piece) = (input.take(len.unwrap_or(u64::MAX)), Vec::new());
        let (mut seen, mut fills_low) = (0, false);
        while seen < ENOUGH {
            piece.clear();
            if input.by_ref().take(4 * ENOUGH as u64).read_to_end(&mut piece)? == 0 {
                break;
            }
            for word in
                piece.as_chunks().0.iter().map(|&word| decode(word)).filter(|&word| word != 0)
            {
                // The spare byte is 0, or the sign.
                if word >> 24 != 0 && word >> 23 != 0x1FF {
                    return Ok(false);
                }
                (seen, fills_low) = (seen + 1, fills_low || word & 0xFF != 0);
            }
        }
        Ok(fills_low || is_expected)
    })?)
}
