//! Batcher's odd-even merge sort, applied to several short rows at once, one in each SIMD lane.

use std::marker::PhantomData;

use super::keys::Word;
use crate::LINE;
use crate::level::{Compiled, Level, Routine};
use crate::primitive::transposer::Transposer;

/// A power of two that fits the L1 cache.
const CACHED_LINES: usize = 256;

/// A sorting network for one row length: a list of compare-exchanges, each a pair of positions of
/// which the first gets the lesser word.
pub struct Network {
    len: usize,
    pub exchanges: Vec<[u16; 2]>,
}

impl Network {
    /// The network for the next power of two, without the positions past the row. Those would hold
    /// the greatest words, which no exchange moves.
    pub fn new(len: usize) -> Self {
        let position = |position: usize| u16::try_from(position).expect("the row is short");
        let (mut exchanges, powers) =
            (Vec::new(), |below: usize| (0..below.ilog2()).map(|power| 1 << power));
        for half in powers(len.next_power_of_two()) {
            for gap in powers(2 * half).rev() {
                let is_low =
                    |low: &usize| (low & gap == 0) == (gap == half) && low ^ (low + gap) < 2 * half;
                exchanges.extend(
                    (0..len - gap)
                        .filter(is_low)
                        .map(|low| (half, [position(low), position(low + gap)])),
                );
            }
        }
        // The exchanges of a layer are independent, so they stay together as far as the cache
        // allows.
        exchanges.sort_by_key(|&(half, [low, _])| {
            if half < CACHED_LINES { usize::from(low) / CACHED_LINES } else { len }
        });
        Self { len, exchanges: exchanges.into_iter().map(|(_, positions)| positions).collect() }
    }
}

/// Runs networks on words of one type.
pub struct Lanes<W> {
    transposer: Transposer,
    exchange: Compiled<Exchanges<W>>,
}

impl<W: Word> Lanes<W> {
    /// The rows that are sorted at once.
    pub const COUNT: usize = LINE / size_of::<W>();

    pub fn new(level: Level) -> Self {
        Self {
            transposer: Transposer::new(size_of::<W>(), level),
            exchange: level.compile::<Exchange<W>>(),
        }
    }

    /// Sorts `count` dense rows of the network's length.
    ///
    /// # Safety
    /// `spare` has a cache line for each position in a row.
    pub unsafe fn sort(&self, network: &Network, rows: *mut W, count: usize, spare: *mut W) {
        let (len, lines) = (network.len, (spare.cast::<u8>(), Self::COUNT));
        // SAFETY: the groups are among the rows, and the network's positions are below its length.
        unsafe {
            if count < Self::COUNT {
                // The idle lanes are compared too.
                spare.write_bytes(0, len * Self::COUNT);
            }
            for first in (0..count).step_by(Self::COUNT) {
                let (group, count) =
                    ((rows.add(first * len).cast(), len), Self::COUNT.min(count - first));
                self.transposer.run(lines, group, [count, len]);
                (self.exchange)(&Exchanges {
                    lines: spare,
                    positions: network.exchanges.as_slice(),
                });
                self.transposer.run(group, lines, [len, count]);
            }
        }
    }
}

/// Exchanges to make between cache lines of words.
#[derive(Clone, Copy)]
pub struct Exchanges<W> {
    lines: *mut W,
    positions: *const [[u16; 2]],
}

pub struct Exchange<W>(PhantomData<W>);

impl<W: Word> Exchange<W> {
    /// # Safety
    /// As for the routine, and both are a cache line.
    #[inline(always)]
    pub unsafe fn order<const VECTOR_BYTES: usize>(low: &mut [W], high: &mut [W]) {
        // The compiler would leave these words to scalar instructions.
        #[cfg(target_arch = "x86_64")]
        if VECTOR_BYTES == LINE && size_of::<W>() == size_of::<u64>() {
            use std::arch::x86_64::*;

            let (low, high) = (low.as_mut_ptr().cast(), high.as_mut_ptr().cast());
            // SAFETY: this build is for AVX-512, and both are a cache line.
            return unsafe {
                let (a, b) = (_mm512_loadu_si512(low), _mm512_loadu_si512(high));
                _mm512_storeu_si512(low, _mm512_min_epu64(a, b));
                _mm512_storeu_si512(high, _mm512_max_epu64(a, b));
            };
        }
        for (low, high) in low.iter_mut().zip(high) {
            (*low, *high) = ((*low).min(*high), (*low).max(*high));
        }
    }
}

impl<W: Word> Routine for Exchange<W> {
    type Arguments = Exchanges<W>;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Exchanges { lines, positions }: Exchanges<W>) {
        let count = Lanes::<W>::COUNT;
        // SAFETY: the positions of an exchange differ, and each has a line.
        unsafe {
            let line = |position: u16| {
                std::slice::from_raw_parts_mut(lines.add(usize::from(position) * count), count)
            };
            for &[low, high] in &*positions {
                Self::order::<VECTOR_BYTES>(line(low), line(high));
            }
        }
    }
}
