//! The accuracy guard of overlap-save, which finds the segments of outputs that must be recomputed
//! by the direct sum. [`Guard`] explains the method.

use std::ops::Range;
use std::slice;

use vsip_core::backend::Arguments;
use vsip_core::primitive::{Guard, OverlapSave};

use crate::math::Float;

const SEGMENT: usize = Guard::SEGMENT;
/// The number of segments that are tested against the envelope together.
const RUN: usize = 64;

/// A guard's tables, and one thread's results.
pub struct Judge<'a, T> {
    gain: T,
    /// The delay and the weight of each.
    probes: [(usize, T); Guard::PROBES],
    envelope: &'a [T],
    floor: T,
    scale: T,
    overlap: usize,
}

/// The magnitudes of one FFT's samples and outputs. For a complex element it is that of the larger
/// part.
pub struct Sizes<'a, T> {
    /// From `overlap` before the first output, to the end of the last one's segment.
    pub samples: &'a [T],
    pub outputs: &'a mut [T],
    /// The greatest of all the transform's results, those that are dropped included.
    pub peak: T,
}

/// The greatest magnitude, or NaN if there is one.
#[inline(always)]
pub fn peak<T: Float>(values: &[T]) -> T {
    let bits = values.iter().map(|value| value.abs().to_bits());
    T::from_bits(bits.fold(0.into(), Ord::max))
}

impl<'a, T: Float> Judge<'a, T> {
    /// # Safety
    /// The arguments are those of a launch of `save`, whose guard this is, in the precision `T`.
    pub unsafe fn new(save: &OverlapSave, guard: Guard, arguments: &'a Arguments<'a>) -> Self {
        let (buffer, tap_count) = (|number: usize| arguments.buffers[number], save.fir.tap_count);
        // SAFETY: the buffers are as `Guard` describes them, and outlast the launch.
        let (gain, rows, weights, envelope) = unsafe {
            (
                *(buffer(guard.gain) as *const T),
                *(buffer(guard.rows) as *const [usize; Guard::PROBES]),
                *(buffer(guard.weights) as *const [T; Guard::PROBES]),
                slice::from_raw_parts(buffer(guard.envelope) as *const T, tap_count / SEGMENT - 1),
            )
        };
        Self {
            gain,
            probes: std::array::from_fn(|probe| {
                (rows[probe] * Guard::PROBES + probe, weights[probe])
            }),
            envelope,
            floor: T::MIN_POSITIVE * T::of(save.frame_len as f64),
            scale: T::of(Guard::MARGIN / tap_count.min(Guard::MAX_COUNTED_TAPS) as f64),
            overlap: save.overlap,
        }
    }

    /// Says of each segment of the outputs whether it must be summed directly. `sums` has room for
    /// a number for each segment of the samples.
    #[inline(always)]
    pub fn find_doubts(&self, sizes: Sizes<'_, T>, sums: &mut [T], doubts: &mut [bool]) {
        let (zero, strongest) = (T::of(0.0), peak(sizes.samples));
        let reach = (self.gain + self.floor) * (strongest + self.floor) + (sizes.peak + self.floor);
        let (threshold, is_silent) = (self.scale * reach, strongest == zero && sizes.peak == zero);
        let is_finite = threshold <= T::MAX;
        if is_silent || !is_finite {
            return doubts.fill(!is_silent);
        }
        self.raise_to_probes(sizes.samples, sizes.outputs);
        let doubts = &mut doubts[..sizes.outputs.len().div_ceil(SEGMENT)];
        for (bounds, doubt) in sizes.outputs.chunks(SEGMENT).zip(&mut *doubts) {
            *doubt = bounds.iter().fold(false, |any, &bound| any | (bound <= threshold));
        }
        if doubts.contains(&true) {
            let sums = &mut sums[..sizes.samples.len() / SEGMENT];
            add_segments(sizes.samples, sums);
            // Where taps far outnumber the samples, most of a frame is zeros.
            let signal = sums.iter().position(|&sum| sum > zero).unwrap_or(0)
                ..=sums.iter().rposition(|&sum| sum > zero).unwrap_or(0);
            for (run, doubts) in doubts.chunks_mut(RUN).enumerate() {
                let first = self.overlap / SEGMENT + run * RUN;
                let lags = first.saturating_sub(*signal.end()).max(1)
                    ..(first + RUN).saturating_sub(*signal.start()).min(self.envelope.len() + 1);
                self.clear_by_envelope(|lag| &sums[first - lag..], lags, threshold, doubts);
            }
        }
    }

    /// Clears the `doubts` of those segments whose sums through the envelope exceed the threshold.
    /// `earlier` gives the sums of the samples that lie one of the `lags` before them.
    #[inline(always)]
    fn clear_by_envelope<'s>(
        &self,
        earlier: impl Fn(usize) -> &'s [T],
        lags: Range<usize>,
        threshold: T,
        doubts: &mut [bool],
    ) where
        T: 's,
    {
        let bounds = &mut [T::of(0.0); RUN][..doubts.len()];
        // A long filter seldom needs all its envelope.
        for least in lags.clone().step_by(RUN) {
            if !doubts.contains(&true) {
                return;
            }
            for lag in least..lags.end.min(least + RUN) {
                let weight = self.envelope[lag - 1];
                for (bound, &sum) in bounds.iter_mut().zip(earlier(lag)) {
                    *bound = *bound + weight * sum;
                }
            }
            for (doubt, &bound) in doubts.iter_mut().zip(&*bounds) {
                *doubt &= bound <= threshold;
            }
        }
    }

    /// Raises each of `bounds` to the sum of that output's probed terms. One long loop vectorises,
    /// where a segment's would only be unrolled.
    #[inline(always)]
    fn raise_to_probes(&self, samples: &[T], bounds: &mut [T]) {
        let probes = self
            .probes
            .map(|(delay, weight)| (&samples[self.overlap - delay..][..bounds.len()], weight));
        for (output, bound) in bounds.iter_mut().enumerate() {
            let terms = probes.iter().map(|&(samples, weight)| weight * samples[output]);
            let sum = terms.fold(T::of(0.0), |sum, term| sum + term);
            *bound = if sum > *bound { sum } else { *bound };
        }
    }
}

/// The sum of each segment of `samples`.
#[inline(always)]
fn add_segments<T: Float>(samples: &[T], sums: &mut [T]) {
    for (segment, sum) in samples.as_chunks::<SEGMENT>().0.iter().zip(sums) {
        *sum = total(*segment);
    }
}

/// A sum by halves, which vectorises.
#[inline(always)]
fn total<T: Float>(mut terms: [T; SEGMENT]) -> T {
    for half in [16, 8, 4, 2, 1] {
        for k in 0..half {
            terms[k] = terms[k] + terms[k + half];
        }
    }
    terms[0]
}
