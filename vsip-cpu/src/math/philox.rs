//! Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011).

const LOW: u64 = u32::MAX as u64;

/// The first two words of the block whose counter's upper half is zero.
///
/// Each 32-bit word has a 64-bit lane, whose upper half is ignored, so that the products need no
/// shuffles.
#[inline(always)]
pub fn philox(counter: u64, key: u64) -> u64 {
    let (mut a, mut b, mut c, mut d) = (counter, counter >> 32, 0, 0);
    for round in 0..10 {
        let (first, second) = ((a & LOW) * 0xD251_1F53, (c & LOW) * 0xCD9E_8D57);
        a = second >> 32 ^ b ^ key.wrapping_add(round * 0x9E37_79B9);
        c = first >> 32 ^ d ^ ((key >> 32) + round * 0xBB67_AE85);
        (b, d) = (second, first);
    }
    b << 32 | a & LOW
}
