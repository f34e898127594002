//! Transforms of consecutive rows.

use std::sync::Arc;
use std::{ptr, slice};

use rustfft::{FftDirection, FftNum, FftPlanner};
use vsip_core::Complex;
use vsip_core::primitive::Transform;

use super::cooley_tukey::CooleyTukey;
use super::passes::Multiplier;
use super::real::Recombination;
use crate::LINE;
use crate::level::Level;
use crate::vector::Lane;

/// The longest row that rustfft transforms more quickly from where it is than from a copy.
const LONGEST_PRESERVED_BYTES: usize = 8 << 10;

pub fn is_smooth(len: usize) -> bool {
    let remove = |mut rest: usize, factor: usize| {
        while rest.is_multiple_of(factor) {
            rest /= factor;
        }
        rest
    };
    [2, 3, 5, 7, 11].into_iter().fold(len, remove) == 1
}

enum Method<T> {
    Own(CooleyTukey<T>),
    /// rustfft, by the method that leaves its source alone. With a large prime factor that is slower.
    Preserving(Arc<dyn rustfft::Fft<T>>),
    /// rustfft, in the target, which keeps fewer copies of a long row in cache.
    InPlace(Arc<dyn rustfft::Fft<T>>),
}

/// A planned transform, on numbers of type `T`.
pub struct Rows<T> {
    transform: Transform,
    /// The length of the complex transform that does the work.
    points: usize,
    method: Method<T>,
    /// A real transform has this if its length is even. Otherwise it is widened to a complex one.
    recombination: Option<Recombination<T>>,
}

impl<T: FftNum + Lane> Rows<T> {
    pub fn new(transform: Transform, len: usize, level: Level) -> Self {
        let is_inverse = matches!(transform, Transform::Inverse | Transform::RealInverse);
        let is_paired = transform.is_real() && len.is_multiple_of(2);
        let points = if is_paired { len / 2 } else { len };
        let method = CooleyTukey::for_row(points, is_inverse, level).map(Method::Own);
        let method = method.unwrap_or_else(|| {
            let direction = if is_inverse { FftDirection::Inverse } else { FftDirection::Forward };
            // A planner caches every table that it makes, so each plan gets a temporary planner.
            let fft = FftPlanner::new().plan_fft(points, direction);
            let is_short = points * size_of::<[T; 2]>() <= LONGEST_PRESERVED_BYTES;
            let is_widened = transform.is_real() && !is_paired;
            if is_short && is_smooth(points) && !is_widened {
                Method::Preserving(fft)
            } else {
                Method::InPlace(fft)
            }
        });
        let recombination = is_paired.then(|| Recombination::new(len, is_inverse, level));
        Self { transform, points, method, recombination }
    }

    /// Our own transform, if that does the work.
    pub fn own(&self) -> Option<&CooleyTukey<T>> {
        if let Method::Own(fft) = &self.method { Some(fft) } else { None }
    }

    /// Whether it makes slices of its target and its scratch, which must then be initialised.
    pub fn needs_zeros(&self) -> bool {
        !matches!(self.method, Method::Own(_))
    }

    /// The scratch for up to `count` rows.
    pub fn scratch_bytes(&self, count: usize) -> usize {
        let own = match &self.method {
            Method::Own(fft) => fft.work_bytes(),
            Method::Preserving(fft) => fft.get_immutable_scratch_len() * size_of::<[T; 2]>(),
            Method::InPlace(fft) => fft.get_inplace_scratch_len() * size_of::<[T; 2]>(),
        };
        self.complex_bytes(count) + own.next_multiple_of(LINE)
    }

    /// A real transform keeps its complex rows at the start of the scratch.
    fn complex_bytes(&self, count: usize) -> usize {
        let rows = if self.transform.is_real() { count } else { 0 };
        (rows * self.points * size_of::<[T; 2]>()).next_multiple_of(LINE)
    }

    /// # Safety
    /// The source has `count` rows, the target has room for them elsewhere, and the scratch is aligned to a
    /// cache line and has [its size](Self::scratch_bytes). No other thread has the last two.
    pub unsafe fn run(
        &self,
        count: usize,
        source: *const u8,
        target: *mut u8,
        scratch: *mut u8,
        is_uncached: bool,
    ) {
        let (source, target) = (source.cast::<[T; 2]>(), target.cast::<[T; 2]>());
        let (rows, len) = (scratch.cast::<[T; 2]>(), self.points);
        let (scratch, bins) = (scratch.wrapping_add(self.complex_bytes(count)), len / 2 + 1);
        // SAFETY: each side has `count` rows of the length and the type that the transform gives it, and so
        // has the start of the scratch.
        unsafe {
            match (self.transform, &self.recombination) {
                (Transform::Forward | Transform::Inverse, _) => {
                    self.run_complex(count, source, target, scratch, is_uncached);
                }
                (Transform::RealForward, Some(recombination)) => {
                    self.run_complex(count, source, rows, scratch, is_uncached);
                    recombination.run(rows, target, count);
                }
                (Transform::RealInverse, Some(recombination)) => {
                    recombination.run(source, rows, count);
                    self.run_complex(count, rows, target, scratch, is_uncached);
                }
                (Transform::RealForward, None) => {
                    for k in 0..count * len {
                        *rows.add(k) = [*source.cast::<T>().add(k), T::zero()];
                    }
                    self.run_complex(count, rows, rows, scratch, is_uncached);
                    for row in 0..count {
                        ptr::copy_nonoverlapping(rows.add(row * len), target.add(row * bins), bins);
                        (*target.add(row * bins))[1] = T::zero();
                    }
                }
                (Transform::RealInverse, None) => {
                    for row in 0..count {
                        let (given, whole) = (source.add(row * bins), rows.add(row * len));
                        *whole = [(*given)[0], T::zero()];
                        for k in 1..bins {
                            let [re, im] = *given.add(k);
                            (*whole.add(k), *whole.add(len - k)) = ([re, im], [re, -im]);
                        }
                    }
                    self.run_complex(count, rows, rows, scratch, is_uncached);
                    (0..count * len).for_each(|k| *target.cast::<T>().add(k) = (*rows.add(k))[0]);
                }
            }
        }
    }

    /// The source and the target are apart, unless the rows have been widened.
    unsafe fn run_complex(
        &self,
        count: usize,
        source: *const [T; 2],
        target: *mut [T; 2],
        scratch: *mut u8,
        is_uncached: bool,
    ) {
        let len = count * self.points;
        // SAFETY: both have the rows, the scratch has what the method needs, and a complex number is laid out
        // as an array of its parts.
        unsafe {
            let numbers =
                |start: *mut u8, len| slice::from_raw_parts_mut(start.cast::<Complex<T>>(), len);
            match &self.method {
                Method::Own(fft) => (0..len).step_by(self.points).for_each(|first| {
                    fft.run_row(
                        source.add(first),
                        target.add(first),
                        scratch,
                        Multiplier::one(),
                        is_uncached,
                    );
                }),
                Method::Preserving(fft) => fft.process_immutable_with_scratch(
                    slice::from_raw_parts(source.cast(), len),
                    numbers(target.cast(), len),
                    numbers(scratch, fft.get_immutable_scratch_len()),
                ),
                Method::InPlace(fft) => {
                    if source != target {
                        ptr::copy_nonoverlapping(source, target, len);
                    }
                    let scratch = numbers(scratch, fft.get_inplace_scratch_len());
                    fft.process_with_scratch(numbers(target.cast(), len), scratch);
                }
            }
        }
    }
}
