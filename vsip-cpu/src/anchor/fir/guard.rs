//! Finds the segments of a transform's outputs that must be summed directly: see [`Guard`].

use std::slice;

use vsip_core::backend::Arguments;
use vsip_core::kernel::{Guard, OverlapSave};

use crate::math::Float;

const SEGMENT: usize = Guard::SEGMENT;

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

/// What one transform has read and given, as the magnitude of each element's larger part.
pub struct Sizes<'a, T> {
    /// From `overlap` before the first output, to the end of the last one's segment.
    pub samples: &'a [T],
    pub outputs: &'a [T],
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

    /// Says of each segment of the outputs whether it must be summed directly. `sums` has room for a number for each
    /// segment of the samples.
    #[inline(always)]
    pub fn find_doubts(&self, sizes: Sizes<'_, T>, sums: &mut [T], doubts: &mut [bool]) {
        let (zero, strongest) = (T::of(0.0), peak(sizes.samples));
        let reach = (self.gain + self.floor) * (strongest + self.floor) + (sizes.peak + self.floor);
        let (threshold, is_silent) = (self.scale * reach, strongest == zero && sizes.peak == zero);
        let is_finite = threshold <= T::MAX;
        if is_silent || !is_finite {
            return doubts.fill(!is_silent);
        }
        let mut has_sums = false;
        for (segment, (outputs, doubt)) in sizes.outputs.chunks(SEGMENT).zip(doubts).enumerate() {
            let start = self.overlap + segment * SEGMENT;
            *doubt = !self.passes_probes(sizes.samples, start, outputs, threshold);
            if *doubt {
                if !std::mem::replace(&mut has_sums, true) {
                    add_segments(sizes.samples, sums);
                }
                // The sums are in reverse, so that they run the same way as the envelope.
                let earlier = &sums[(sizes.samples.len() - start) / SEGMENT..];
                *doubt = !exceeds(self.envelope, earlier, threshold);
            }
        }
    }

    /// Whether each of a segment's `outputs`, or its probes, exceed the threshold. The first is at sample `start`.
    #[inline(always)]
    fn passes_probes(&self, samples: &[T], start: usize, outputs: &[T], threshold: T) -> bool {
        let mut bounds = [T::of(0.0); SEGMENT];
        for (delay, weight) in self.probes {
            for (bound, &sample) in bounds.iter_mut().zip(&samples[start - delay..][..SEGMENT]) {
                *bound = *bound + weight * sample;
            }
        }
        let stands = |(&bound, &output): (&T, &T)| (bound > threshold) | (output > threshold);
        match outputs.first_chunk::<SEGMENT>() {
            Some(whole) => bounds.iter().zip(whole).map(stands).fold(true, |all, each| all & each),
            None => bounds.iter().zip(outputs).all(stands),
        }
    }
}

/// The sum of each segment of `samples`, the last first.
#[inline(always)]
fn add_segments<T: Float>(samples: &[T], sums: &mut [T]) {
    for (segment, sum) in samples.as_chunks::<SEGMENT>().0.iter().rev().zip(sums) {
        *sum = total(*segment);
    }
}

/// Whether the dot product of the two, up to the end of `weights`, exceeds `threshold`.
#[inline(always)]
fn exceeds<T: Float>(weights: &[T], values: &[T], threshold: T) -> bool {
    let mut sum = T::of(0.0);
    for (weights, values) in weights.chunks(SEGMENT).zip(values.chunks(SEGMENT)) {
        let mut products = [T::of(0.0); SEGMENT];
        for (product, (&weight, &value)) in products.iter_mut().zip(weights.iter().zip(values)) {
            *product = weight * value;
        }
        sum = sum + total(products);
        if sum > threshold {
            return true;
        }
    }
    false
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
