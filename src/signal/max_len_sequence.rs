//! Maximum-length sequences.

use vsip_core::operations::signal;

use crate::{Device, Result, Vector, or_panic};

/// The bits of a linear feedback shift register, block by block: `s[n + bits] = s[n] ^ s[n + tap] ^ ..`.
///
/// A block is an expression in which no bit waits for another, and it fuses into the kernel that uses it.
///
/// ```
/// # use vsip::prelude::*;
/// let mut sequence = vsip::signal::MaxLenSequence::new(3)?;
/// let chips = sequence.next_block(7).cast::<i8>();
/// assert_eq!(chips.to_vec()?, [1, 1, 1, 0, 1, 0, 0]);
/// # Ok::<(), vsip::Error>(())
/// ```
#[doc(alias = "max_len_seq", alias = "lfsr", alias = "prbs", alias = "mls")]
#[derive(Clone, PartialEq, Eq)]
pub struct MaxLenSequence(signal::MaxLenSequence);

debug_as_inner!(MaxLenSequence);

impl MaxLenSequence {
    /// With SciPy's taps for a register of 2 to 32 `bits`, which starts as all ones.
    pub fn new(bits: u32) -> Result<Self> {
        signal::MaxLenSequence::new(bits).map(Self)
    }

    /// With these `taps`, each from 1 to `bits - 1`, for a register of 2 to 64 `bits`. The sequence has the maximum
    /// length only if `x^bits + x^tap + .. + 1` is primitive, which is not checked.
    pub fn with_taps(bits: u32, taps: &[u32]) -> Result<Self> {
        signal::MaxLenSequence::with_taps(bits, taps).map(Self)
    }

    /// The register: the next bits of the sequence, from the lowest up.
    pub fn state(&self) -> u64 {
        self.0.state()
    }

    /// Replaces the register. The state must fit it, and not be 0.
    pub fn set_state(&mut self, state: u64) -> Result<()> {
        self.0.set_state(state)
    }

    /// The maximum length, `2^bits - 1`.
    pub fn period(&self) -> u64 {
        self.0.period()
    }

    /// Passes over `count` bits without making them.
    pub fn skip(&mut self, count: u64) {
        self.0.skip(count);
    }

    /// The next `len` bits, on the default device. Panics past 2^40 of them.
    #[track_caller]
    pub fn next_block(&mut self, len: usize) -> Vector<bool> {
        or_panic(self.try_next_block(len))
    }

    /// [`next_block`](Self::next_block), returning the error.
    pub fn try_next_block(&mut self, len: usize) -> Result<Vector<bool>> {
        self.0.next_block(&Device::default().context, len).map(Vector::wrap)
    }
}
