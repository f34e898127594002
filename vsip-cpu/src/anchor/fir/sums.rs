//! The multiply-add loops of a filter with real taps. A complex sample is two neighbouring real ones.
//!
//! They read whole vectors, up to `PADDING` bytes past the samples that they need. What they find there
//! reaches no output that is kept.

use std::marker::PhantomData;

use crate::level::{Routine, has_fma};
use crate::math::Float;

/// The bytes that must be readable past the samples and the reversed taps, and writable past the sums.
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

#[inline(always)]
fn multiply_add<T: Float, const VECTOR_BYTES: usize>(x: T, y: T, sum: T) -> T {
    if has_fma(VECTOR_BYTES) { x.mul_add(y, sum) } else { x * y + sum }
}

/// For small decimations: many outputs at once, each in a lane of its own. The samples have been dealt
/// into `decimation` phases, so that neighbouring outputs read neighbouring samples.
pub struct Sliding<T>(PhantomData<T>);

impl<T: Float> Sliding<T> {
    /// Makes `N` real sums at a time while at least `least` remain, and gives the number made.
    #[inline(always)]
    unsafe fn sweep<const N: usize, const VECTOR_BYTES: usize>(
        block: Block,
        mut done: usize,
        least: usize,
    ) -> usize {
        while done + least <= block.outputs * block.parts {
            let mut sums = [T::of(0.0); N];
            // SAFETY: each phase has a sample for each of its taps and each output, and padding.
            unsafe {
                for phase in 0..block.decimation.min(block.tap_count) {
                    let mut samples = block.samples.cast::<T>().add(phase * block.pitch + done);
                    let mut tap = phase;
                    while tap < block.tap_count {
                        let weight = *block.taps.cast::<T>().add(tap);
                        for (lane, sum) in sums.iter_mut().enumerate() {
                            *sum =
                                multiply_add::<T, VECTOR_BYTES>(weight, *samples.add(lane), *sum);
                        }
                        samples = samples.add(block.parts);
                        tap += block.decimation;
                    }
                }
                block.sums.cast::<T>().add(done).cast::<[T; N]>().write(sums);
            }
            done += N;
        }
        done
    }
}

impl<T: Float> Routine for Sliding<T> {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(block: Block) {
        // Eight vectors of sums hide the latency of a multiply-add, and two finish the block.
        macro_rules! sweeps {
            ($wide:literal, $narrow:literal) => {{
                let done = Self::sweep::<$wide, VECTOR_BYTES>(block, 0, $wide);
                Self::sweep::<$narrow, VECTOR_BYTES>(block, done, 1);
            }};
        }
        // SAFETY: only the narrow sweep passes the end, by less than two vectors.
        unsafe {
            match VECTOR_BYTES / size_of::<T>() {
                16 => sweeps!(128, 32),
                8 => sweeps!(64, 16),
                4 => sweeps!(32, 8),
                _ => sweeps!(16, 4),
            }
        }
    }
}

/// For large decimations: each output is a dot product of consecutive samples.
pub struct Dots<T>(PhantomData<T>);

impl<T: Float> Dots<T> {
    /// The partial sums of `N` outputs, which share each load of the taps.
    #[inline(always)]
    unsafe fn partial_sums<const N: usize, const VECTOR_BYTES: usize>(
        block: Block,
        first: usize,
    ) -> [[T; DOT_LANES]; N] {
        let (len, step) = (block.tap_count * block.parts, block.decimation * block.parts);
        let (whole, zero) = (len / DOT_LANES * DOT_LANES, T::of(0.0));
        let mut sums = [[zero; DOT_LANES]; N];
        // SAFETY: the taps and each output's samples are `len` real numbers, followed by padding.
        let chunk = |start: *const u8, index: usize| unsafe {
            start.cast::<T>().add(index).cast::<[T; DOT_LANES]>().read()
        };
        let mut done = 0;
        while done < whole {
            let taps = chunk(block.taps, done);
            for (output, sums) in sums.iter_mut().enumerate() {
                let samples = chunk(block.samples, (first + output) * step + done);
                for lane in 0..DOT_LANES {
                    sums[lane] =
                        multiply_add::<T, VECTOR_BYTES>(taps[lane], samples[lane], sums[lane]);
                }
            }
            done += DOT_LANES;
        }
        // The taps are padded with zeros, but a later sample may be infinite, so it is masked too.
        let taps = chunk(block.taps, whole);
        let masks: [T::Bits; DOT_LANES] =
            std::array::from_fn(|lane| (-i32::from((lane as u32) < (len - whole) as u32)).into());
        for (output, sums) in sums.iter_mut().enumerate() {
            let samples = chunk(block.samples, (first + output) * step + whole);
            for lane in 0..DOT_LANES {
                let sample = T::from_bits(samples[lane].to_bits() & masks[lane]);
                sums[lane] = multiply_add::<T, VECTOR_BYTES>(taps[lane], sample, sums[lane]);
            }
        }
        sums
    }

    /// Adds up partial sums in pairs, keeping the parts of a complex number apart. Out of line, so that
    /// its narrow additions do not make the compiler choose narrow vectors for the products.
    #[inline(never)]
    unsafe fn write_totals(block: &Block, first: usize, partial_sums: &[[T; DOT_LANES]]) {
        for (output, sums) in partial_sums.iter().enumerate() {
            let four: [T; 4] =
                std::array::from_fn(|k| (sums[k] + sums[k + 8]) + (sums[k + 4] + sums[k + 12]));
            let pair = [four[0] + four[2], four[1] + four[3]];
            // SAFETY: there is room for the parts of each output.
            unsafe {
                if block.parts == 1 {
                    block.sums.cast::<T>().add(first + output).write(pair[0] + pair[1]);
                } else {
                    block.sums.cast::<[T; 2]>().add(first + output).write(pair);
                }
            }
        }
    }
}

impl<T: Float> Routine for Dots<T> {
    type Arguments = Block;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(block: Block) {
        let grouped = block.outputs / 4 * 4;
        // SAFETY: these are outputs of the block.
        unsafe {
            for first in (0..grouped).step_by(4) {
                Self::write_totals(
                    &block,
                    first,
                    &Self::partial_sums::<4, VECTOR_BYTES>(block, first),
                );
            }
            for first in grouped..block.outputs {
                Self::write_totals(
                    &block,
                    first,
                    &Self::partial_sums::<1, VECTOR_BYTES>(block, first),
                );
            }
        }
    }
}

/// Makes `len` complex outputs from the sums of the taps' real parts and of their imaginary parts.
///
/// # Safety
/// Each of the two has `len` sums of `parts` real numbers, and the target has room elsewhere.
pub unsafe fn combine<T: Float>(target: *mut u8, sums: [*const u8; 2], parts: usize, len: usize) {
    let (target, [of_re, of_im]) = (target.cast::<[T; 2]>(), sums.map(<*const u8>::cast::<T>));
    // SAFETY: the caller promises these elements.
    unsafe {
        if parts == 1 {
            (0..len).for_each(|k| target.add(k).write([*of_re.add(k), *of_im.add(k)]));
        } else {
            for k in 0..len {
                let re = *of_re.add(2 * k) - *of_im.add(2 * k + 1);
                target.add(k).write([re, *of_re.add(2 * k + 1) + *of_im.add(2 * k)]);
            }
        }
    }
}
