//! FFTs of consecutive lanes, by rustfft and realfft. A *lane* is one signal along the transformed
//! axis.

use std::sync::Arc;

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{FftNum, FftPlanner};
use vsip_core::memory::{Pool, room_for};
use vsip_core::primitive::Transform;
use vsip_core::{Complex, Result};

/// The longest lane that is quicker to transform straight from memory than to copy first.
const LONGEST_PRESERVED_BYTES: usize = 8 << 10;

/// An allowance for what a transform takes besides its tables.
const PLAN_BYTES: usize = 4096;

/// A planned transform, on numbers of type `T`.
pub enum Lanes<T> {
    Complex(Arc<dyn rustfft::Fft<T>>),
    /// Complex, by the method that leaves its source alone. With a large prime factor that is
    /// slower.
    Preserving(Arc<dyn rustfft::Fft<T>>),
    /// Complex, in place, which keeps fewer copies of a long lane in cache.
    InPlace(Arc<dyn rustfft::Fft<T>>),
    FromReal(Arc<dyn RealToComplex<T>>),
    ToReal(Arc<dyn ComplexToReal<T>>),
}

fn is_smooth(len: usize) -> bool {
    let remove = |mut rest: usize, factor: usize| {
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
        rest
    };
    [2, 3, 5, 7, 11].into_iter().fold(len, remove) == 1
}

impl<T: FftNum> Lanes<T> {
    /// The transform, which the pool keeps for later launches.
    pub fn of(transform: Transform, len: usize, pool: &Pool) -> Result<Arc<Self>> {
        // A large factor makes it a convolution of up to three times the length, whose kernel is
        // kept too.
        let points = len.saturating_mul(if is_smooth(len) { 1 } else { 7 });
        let bytes = points.saturating_mul(size_of::<Complex<T>>()).saturating_add(PLAN_BYTES);
        pool.table([transform as usize, len, 0], bytes, || {
            // rustfft aborts if it cannot allocate its tables, so the memory is first allocated and
            // freed as a test.
            std::hint::black_box(room_for::<Complex<T>>(points.saturating_mul(2))?);
            Ok(Self::new(transform, len))
        })
    }

    fn new(transform: Transform, len: usize) -> Self {
        let complex = match len * size_of::<Complex<T>>() {
            _ if !is_smooth(len) => Self::Complex,
            ..=LONGEST_PRESERVED_BYTES => Self::Preserving,
            _ => Self::InPlace,
        };
        // A planner caches every table that it makes, so each plan gets a temporary planner.
        match transform {
            Transform::Forward => complex(FftPlanner::new().plan_fft_forward(len)),
            Transform::Inverse => complex(FftPlanner::new().plan_fft_inverse(len)),
            Transform::RealForward => Self::FromReal(RealFftPlanner::new().plan_fft_forward(len)),
            Transform::RealInverse => Self::ToReal(RealFftPlanner::new().plan_fft_inverse(len)),
        }
    }

    /// The complex numbers of scratch that it needs.
    pub fn scratch_len(&self) -> usize {
        match self {
            Self::Complex(fft) => fft.get_outofplace_scratch_len(),
            Self::Preserving(fft) => fft.get_immutable_scratch_len(),
            Self::InPlace(fft) => fft.get_inplace_scratch_len(),
            Self::FromReal(fft) => fft.get_scratch_len(),
            Self::ToReal(fft) => fft.get_scratch_len(),
        }
    }

    /// Transforms `count` lanes from the start of `source`, which it may overwrite, to the start of
    /// `target`. It may swap the two slices.
    pub fn run<'a>(
        &self,
        count: usize,
        source: &mut &'a mut [Complex<T>],
        target: &mut &'a mut [Complex<T>],
        scratch: &mut [Complex<T>],
    ) {
        const FITS: &str = "the lanes have the planned lengths";
        match self {
            Self::Complex(fft) => {
                let len = count * fft.len();
                fft.process_outofplace_with_scratch(
                    &mut source[..len],
                    &mut target[..len],
                    scratch,
                );
            }
            Self::Preserving(fft) => {
                let len = count * fft.len();
                fft.process_immutable_with_scratch(&source[..len], &mut target[..len], scratch);
            }
            Self::InPlace(fft) => {
                fft.process_with_scratch(&mut source[..count * fft.len()], scratch);
                std::mem::swap(source, target);
            }
            Self::FromReal(fft) => {
                let samples = as_reals(source).chunks_exact_mut(fft.len());
                for (samples, bins) in
                    samples.zip(target.chunks_exact_mut(fft.complex_len())).take(count)
                {
                    fft.process_with_scratch(samples, bins, scratch).expect(FITS);
                }
            }
            Self::ToReal(fft) => {
                let samples = as_reals(target).chunks_exact_mut(fft.len());
                for (bins, samples) in
                    source.chunks_exact_mut(fft.complex_len()).zip(samples).take(count)
                {
                    bins[0].im = T::zero();
                    if fft.len().is_multiple_of(2) {
                        bins[fft.len() / 2].im = T::zero();
                    }
                    fft.process_with_scratch(bins, samples, scratch).expect(FITS);
                }
            }
        }
    }
}

pub fn as_reals<T>(numbers: &mut [Complex<T>]) -> &mut [T] {
    // SAFETY: a complex number is laid out as an array of its two parts.
    unsafe { std::slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), 2 * numbers.len()) }
}
