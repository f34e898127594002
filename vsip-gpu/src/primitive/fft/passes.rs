//! Splits a transform into the passes of `stockham.cuh`, which explains the terms.

use std::cmp::Reverse;

use smallvec::SmallVec;
use vsip_core::primitive::{Fft, FftLimits, root_of_unity};
use vsip_core::{Complex, DType};

use crate::primitive::Limits;

/// The largest register fragment, which is a quarter of the registers that a thread can have.
const FRAGMENT_BYTES: usize = 256;
/// The most points that a thread should hold in a real transform, whose bins take registers too.
const REAL_POINTS: usize = 16;
/// The longest line, which takes half of a multiprocessor's registers.
const LINE_BYTES: usize = 128 << 10;
pub const MAX_THREADS: usize = 1024;

type Radices = SmallVec<[usize; 4]>;

/// What has passes, and fits shared memory with its gaps.
pub fn fft_limits(limits: Limits) -> FftLimits {
    let line_bytes = LINE_BYTES.min(limits.shared_bytes / 5 * 4);
    FftLimits { line_bytes, butterfly_bytes: FRAGMENT_BYTES }
}

/// All that the bits of a generated transform depend on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passes {
    /// `c32` or `c64`.
    pub dtype: DType,
    pub radices: Radices,
    /// Whether each point is two real samples.
    pub is_real: bool,
}

impl Passes {
    /// The passes of `fft`, and the size of the team that suits them.
    pub fn of(fft: Fft) -> (Self, usize) {
        let (len, dtype) = (fft.points(), fft.dtype);
        if !fft.transform.is_real() {
            return Self::plan(len, dtype);
        }
        let small = Self::with_at_most(REAL_POINTS.min(FRAGMENT_BYTES / dtype.size()), len, dtype);
        let (passes, team) = small.unwrap_or_else(|| Self::plan(len, dtype));
        (Self { is_real: true, ..passes }, team)
    }

    /// Likewise for a complex line of `len`, which is within the [limits](fft_limits).
    pub fn plan(len: usize, dtype: DType) -> (Self, usize) {
        Self::with_at_most(FRAGMENT_BYTES / dtype.size(), len, dtype).expect("the limits admit it")
    }

    /// The fewest passes in which no thread holds more than `max_points`.
    fn with_at_most(max_points: usize, len: usize, dtype: DType) -> Option<(Self, usize)> {
        let choices = (1..=len.ilog2()).map(|count| factorings(len, count, max_points));
        let with_teams = choices.flat_map(|factorings| {
            let fragments = factorings.into_iter().flat_map(|radices| {
                (radices[0]..=max_points).map(move |points| (radices.clone(), points))
            });
            let teams = fragments.map(|(radices, points)| {
                let team_for = |radix: &usize| (len / radix).div_ceil(points / radix);
                (radices.iter().map(team_for).fold(1, usize::max), points, radices)
            });
            // The fewest idle registers, then the most threads, then the most even radices.
            teams.filter(|&(team, ..)| team <= MAX_THREADS).min_by_key(|(team, points, radices)| {
                (team * points, *points, Reverse(radices.last().copied()))
            })
        });
        let (team, _, mut radices) = { with_teams }.next()?;
        // A large first radix needs few gaps in the tile, and a large last one few twiddles.
        radices.rotate_left(1);
        Some((Self { dtype, radices, is_real: false }, team))
    }

    pub fn line_len(&self) -> usize {
        self.radices.iter().product()
    }

    /// The room that a line takes in the tile, with its gaps.
    pub fn padded_len(&self) -> usize {
        let (len, first) = (self.line_len(), self.radices[0]);
        if first.is_multiple_of(2) { len + len / first } else { len }
    }

    /// The most points that a thread holds in any pass.
    pub fn points_per_thread(&self, team: usize) -> usize {
        let points = |radix: &usize| (self.line_len() / radix).div_ceil(team) * radix;
        self.radices.iter().map(points).fold(1, usize::max)
    }

    /// Whether the threads of a team of this size can hold their points.
    pub fn suits(&self, team: usize) -> bool {
        self.points_per_thread(team) * self.dtype.size() <= FRAGMENT_BYTES
    }

    /// The table of `stockham.cuh`, and then for a real transform that of `transform.cuh`.
    pub fn twiddles(&self) -> Vec<Complex<f64>> {
        let (mut table, mut finished) = (Vec::new(), self.radices[0]);
        for &radix in &self.radices[1..] {
            for power in (0..=(radix - 1).ilog2()).map(|exponent| 1 << exponent) {
                table.extend((0..finished).map(|k| root_of_unity(k * power, finished * radix)));
            }
            finished *= radix;
        }
        if self.is_real {
            // Here `finished` is half the samples, so adding it to `2 k` is a quarter turn.
            table.extend((0..=finished / 2).map(|k| root_of_unity(2 * k + finished, 4 * finished)));
        }
        table
    }
}

/// Each way to write `len` as a product of `count` factors from `largest` down to 2, in that order.
fn factorings(len: usize, count: u32, largest: usize) -> Vec<Radices> {
    if count == 0 {
        return if len == 1 { vec![Radices::new()] } else { Vec::new() };
    }
    let firsts = (2..=largest).filter(|&first| len.is_multiple_of(first));
    let starting_with = |first: usize| {
        let rests = factorings(len / first, count - 1, first).into_iter();
        rests.map(move |rest| [first].into_iter().chain(rest).collect())
    };
    firsts.flat_map(starting_with).collect()
}

#[cfg(test)]
mod tests {
    use vsip_core::layout::Split;
    use vsip_core::primitive::Transform;

    use super::*;
    use crate::primitive::fft::Line;

    #[test]
    fn every_line_within_the_limits_has_passes_that_fit_a_block() {
        for (dtype, architecture) in
            [75, 86, 90].into_iter().flat_map(|a| [(DType::C32, a), (DType::C64, a)])
        {
            let limits = Limits::of_architecture(architecture);
            let admitted = fft_limits(limits);
            for len in
                (2..=admitted.longest(dtype)).filter(|&len| admitted.has_radices_for(len, dtype))
            {
                let split = Split { outer: 1, len: 2 * len, inner: 1 };
                let real = Passes::of(Fft { split, dtype, transform: Transform::RealForward });
                for (passes, team) in [Passes::plan(len, dtype), real] {
                    assert!(passes.line_len() == len && passes.suits(team), "{len}");
                    assert!(
                        Line::new(&passes, team, false).bytes() <= limits.shared_bytes,
                        "{len}"
                    );
                }
            }
        }
    }

    #[test]
    fn common_lengths_leave_no_thread_idle() {
        let cases: [(usize, &[usize], usize); 4] = [
            (1000, &[10, 10, 10], 100),
            (4096, &[16, 16, 16], 256),
            (8192, &[16, 16, 32], 256),
            (9000, &[30, 10, 30], 300),
        ];
        for (len, radices, team) in cases {
            let passes = Passes { dtype: DType::C32, radices: radices.into(), is_real: false };
            assert_eq!(Passes::plan(len, DType::C32), (passes, team));
        }
    }
}
