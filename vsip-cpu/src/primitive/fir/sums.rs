//! The multiply-add loops of a filter with real taps. A complex sample is two neighbouring real
//! ones.
//!
//! They read whole vectors, up to `PADDING` bytes past the samples that they need. What they find
//! there reaches no output that is kept.

use crate::LINE;
use crate::math::Float;
use crate::vector::{Vector, VectorRoutine};

/// The bytes that must be readable past the samples and the reversed taps, and writable past the
/// sums.
pub const PADDING: usize = 128;

/// The partial sums of one dot product, a number that is the same for every instruction set.
const DOT_LANES: usize = 16;

/// One block of outputs.
#[derive(Clone, Copy)]
pub struct Block {
    pub sums: *mut u8,
    pub outputs: usize,
    /// Real numbers per sample: 1 or 2.
    pub parts: usize,
    /// The samples, from the oldest that the first output needs.
    pub samples: *const u8,
    /// For [`Sliding`], the real numbers from one phase of the samples to the next.
    pub pitch: usize,
    /// From the tap of the oldest sample on. For [`Dots`], each is repeated for each part.
    pub taps: *const u8,
    pub tap_count: usize,
    pub decimation: usize,
}

/// The loop for small decimations, which computes many outputs at once, one in each SIMD lane. The
/// samples have been deinterleaved into `decimation` phases, so that adjacent outputs read adjacent
/// samples.
pub struct Sliding;

impl Sliding {
    /// Adds the taps of one phase from `tap` on, `G` at a time while there are enough, and gives
    /// the next tap and its samples. The `G` taps are `GAP` bytes of samples apart, so they share
    /// loads, which are mostly unaligned and would otherwise limit the speed.
    #[inline(always)]
    unsafe fn add_taps<T: Float, V: Vector<T>, const N: usize, const G: usize, const GAP: usize>(
        block: Block,
        sums: &mut [V; N],
        (mut tap, mut samples): (usize, *const T),
    ) -> (usize, *const T) {
        let gap = GAP / size_of::<T>();
        let run = if G == 1 { 1 } else { gap >> (block.parts - 1) };
        let spacing = run * block.decimation;
        while tap + G * spacing - block.decimation < block.tap_count {
            // SAFETY: all these taps exist, so their phase has the samples that they meet.
            unsafe {
                for _ in 0..run {
                    let mut weights = [V::splat(T::of(0.0)); G];
                    for (member, weight) in weights.iter_mut().enumerate() {
                        *weight = V::splat(*block.taps.cast::<T>().add(tap + member * spacing));
                    }
                    // The compiler loads each vector of samples once.
                    for (vector, sum) in sums.iter_mut().enumerate() {
                        for (member, &weight) in weights.iter().enumerate() {
                            let first = samples.add(vector * V::LANES + member * gap);
                            let met = if GAP < size_of::<V>() && member == 1 && vector + 1 < N {
                                V::middle([V::load(first.sub(gap)), V::load(first.add(gap))])
                            } else {
                                V::load(first)
                            };
                            *sum = met.accumulate(weight, *sum);
                        }
                    }
                    (tap, samples) = (tap + block.decimation, samples.add(block.parts));
                }
                (tap, samples) = (tap + (G - 1) * spacing, samples.add((G - 1) * gap));
            }
        }
        (tap, samples)
    }

    /// Makes `N` vectors of real sums at a time while at least `least` sums remain, and gives the
    /// number made.
    #[inline(always)]
    unsafe fn compute_sums<T: Float, V: Vector<T>, const N: usize>(
        block: Block,
        mut done: usize,
        least: usize,
    ) -> usize {
        while done + least <= block.outputs * block.parts {
            // SAFETY: each phase has a sample for each of its taps and each output, and padding.
            unsafe {
                let mut sums = [V::splat(T::of(0.0)); N];
                for phase in 0..block.decimation.min(block.tap_count) {
                    let next = (phase, block.samples.cast::<T>().add(phase * block.pitch + done));
                    let next = Self::add_taps::<T, V, N, 4, LINE>(block, &mut sums, next);
                    let next = Self::add_taps::<T, V, N, 2, LINE>(block, &mut sums, next);
                    let next = Self::add_taps::<T, V, N, 2, { LINE / 2 }>(block, &mut sums, next);
                    Self::add_taps::<T, V, N, 1, LINE>(block, &mut sums, next);
                }
                for (vector, sum) in sums.into_iter().enumerate() {
                    sum.store(block.sums.cast::<T>().add(done + vector * V::LANES));
                }
            }
            done += N * V::LANES;
        }
        done
    }
}

impl<T: Float> VectorRoutine<T> for Sliding {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(block: Block) {
        // SAFETY: only the last call passes the end, by less than two vectors.
        unsafe {
            // Eight vectors of sums hide the latency of a multiply-add.
            let done = Self::compute_sums::<T, V, 8>(block, 0, 8 * V::LANES);
            Self::compute_sums::<T, V, 2>(block, done, 1);
        }
    }
}

/// For large decimations: each output is a dot product of consecutive samples.
pub struct Dots;

impl Dots {
    /// Adds the second half of each to its first, and gives the sums of the two in turn.
    #[inline(always)]
    unsafe fn merge<T: Float, V: Vector<T>>(
        x: [T; DOT_LANES],
        y: [T; DOT_LANES],
    ) -> [T; DOT_LANES] {
        let (mut mixed, mut sums) = ([T::of(0.0); 2 * DOT_LANES], x);
        // SAFETY: the lanes of a vector divide those of the arrays.
        unsafe {
            for lane in (0..DOT_LANES).step_by(V::LANES) {
                let pair = [V::load(x.as_ptr().add(lane)), V::load(y.as_ptr().add(lane))];
                mixed
                    .as_mut_ptr()
                    .add(2 * lane)
                    .cast::<[V; 2]>()
                    .write_unaligned(V::interleave(pair));
            }
            for lane in (0..DOT_LANES).step_by(V::LANES) {
                let low = mixed.as_ptr().add(lane);
                V::load(low).plus(V::load(low.add(DOT_LANES))).store(sums.as_mut_ptr().add(lane));
            }
        }
        sums
    }

    /// Makes `N` outputs, 1 or 8, which share each load of the taps.
    #[inline(always)]
    unsafe fn group<T: Float, V: Vector<T>, const N: usize>(block: Block, first: usize) {
        // A decimation that overflows leaves one output, which takes no step.
        let (len, step) =
            (block.tap_count * block.parts, block.decimation.saturating_mul(block.parts));
        let (whole, zero) = (len / DOT_LANES * DOT_LANES, T::of(0.0));
        let mut partial_sums = [[zero; DOT_LANES]; N];
        // SAFETY: the taps and each output's samples are `len` real numbers followed by padding,
        // and there is room for the parts of each output.
        unsafe {
            let (taps, samples) =
                (block.taps.cast::<T>(), block.samples.cast::<T>().add(first * step));
            for lane in (0..DOT_LANES).step_by(V::LANES) {
                let mut sums = [V::splat(zero); N];
                let mut done = lane;
                while done < whole {
                    let weights = V::load(taps.add(done));
                    for (output, sum) in sums.iter_mut().enumerate() {
                        *sum = V::load(samples.add(output * step + done)).accumulate(weights, *sum);
                    }
                    done += DOT_LANES;
                }
                // The taps are padded with zeros, but a later sample may be infinite.
                let (weights, mask) =
                    (V::load(taps.add(done)), V::first_lanes(len.saturating_sub(done)));
                for (output, sum) in sums.into_iter().enumerate() {
                    let last = V::load(samples.add(output * step + done)).masked(mask);
                    last.accumulate(weights, sum)
                        .store(partial_sums[output].as_mut_ptr().add(lane));
                }
            }
            // Each merge halves the lanes of an output, and the outputs end in order. A lone one fills all eight places.
            let [a, b, c, d, e, f, g, h] = std::array::from_fn(|output| partial_sums[output % N]);
            let even = Self::merge::<T, V>(Self::merge::<T, V>(a, e), Self::merge::<T, V>(c, g));
            let odd = Self::merge::<T, V>(Self::merge::<T, V>(b, f), Self::merge::<T, V>(d, h));
            // The sums of the even and of the odd lanes are the two parts of a complex number.
            let halves = Self::merge::<T, V>(even, odd);
            let (re, im) = halves.split_at(DOT_LANES / 2);
            if block.parts == 1 {
                let sums: [T; N] = std::array::from_fn(|output| re[output] + im[output]);
                block.sums.cast::<T>().add(first).cast::<[T; N]>().write(sums);
            } else {
                let sums: [[T; 2]; N] = std::array::from_fn(|output| [re[output], im[output]]);
                block.sums.cast::<[T; 2]>().add(first).cast::<[[T; 2]; N]>().write(sums);
            }
        }
    }
}

impl<T: Float> VectorRoutine<T> for Dots {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<V: Vector<T>>(block: Block) {
        let grouped = block.outputs / 8 * 8;
        // SAFETY: these are outputs of the block.
        unsafe {
            for first in (0..grouped).step_by(8) {
                Self::group::<T, V, 8>(block, first);
            }
            for first in grouped..block.outputs {
                Self::group::<T, V, 1>(block, first);
            }
        }
    }
}
