//! Finds which end of 32 bits holds samples of 24, where a header leaves that in doubt.

use std::io::Read;

use vsip::Result;

use crate::source::Source;

/// The samples, other than zeros, that are looked at.
const ENOUGH: usize = 1 << 14;
/// While they fit either end, a file is read to its last sample and a pipe for this many.
const MAX_UNDECIDED_IN_PIPE: usize = 1 << 22;

/// Whether the top byte is spare, and so is 0 or the sign.
pub(crate) fn fits_low(word: u32) -> bool {
    word >> 24 == 0 || word >> 23 == 0x1FF
}

/// Whether the next `len` bytes, or all that are left, have them at the low end. Silence of any length is passed
/// over. If the samples fit either way, the answer is `is_expected`.
pub(crate) fn is_low(
    source: &mut Source<'_>,
    len: Option<u64>,
    is_big_endian: bool,
    is_expected: bool,
) -> Result<bool> {
    let decode = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
    let limit = if source.can_seek() { usize::MAX } else { MAX_UNDECIDED_IN_PIPE };
    Ok(source.look_ahead(|input| {
        let (mut input, mut piece) = (input.take(len.unwrap_or(u64::MAX)), Vec::new());
        let (mut seen, mut fills_low) = (0, false);
        while seen < if fills_low { ENOUGH } else { limit } {
            piece.clear();
            if input.by_ref().take(4 * ENOUGH as u64).read_to_end(&mut piece)? == 0 {
                break;
            }
            for word in
                piece.as_chunks().0.iter().map(|&word| decode(word)).filter(|&word| word != 0)
            {
                if !fits_low(word) {
                    return Ok(false);
                }
                (seen, fills_low) = (seen + 1, fills_low || word & 0xFF != 0);
            }
        }
        Ok(fills_low || is_expected)
    })?)
}
