//! Complex filters in terms of real ones. A complex sample is two neighbouring real ones, and each
//! part of complex taps is a filter of its own.

use vsip_core::DType;

use crate::math::Float;

/// How a filter's types are made of real numbers.
#[derive(Clone, Copy)]
pub struct Parts {
    /// Bytes per real number.
    pub real_size: usize,
    /// Real numbers in a sample: 1 or 2.
    pub sample: usize,
    /// Real numbers in a tap: 1 or 2.
    pub tap: usize,
}

impl Parts {
    pub fn new(sample_type: DType, tap_type: DType) -> Self {
        let real_size = sample_type.real().size();
        Self { real_size, sample: sample_type.size() / real_size, tap: tap_type.size() / real_size }
    }

    /// The work of multiplying a sample by a tap.
    pub fn work(self) -> usize {
        self.sample * self.tap * self.real_size / size_of::<f32>()
    }

    /// The address of `len` outputs: the first sums if the taps are real, or else `spare`, which it
    /// fills from the sums of their real parts and of their imaginary parts.
    ///
    /// # Safety
    /// Each part of the taps has `len` sums, and with complex taps `spare` has room for the
    /// outputs.
    #[inline]
    pub unsafe fn outputs(self, sums: [*const u8; 2], len: usize, spare: *mut u8) -> *const u8 {
        // SAFETY: the caller's promise is the function's.
        unsafe {
            match (self.tap, self.real_size) {
                (1, _) => return sums[0],
                (_, 4) => combine::<f32>(spare, sums, self.sample, len),
                _ => combine::<f64>(spare, sums, self.sample, len),
            }
        }
        spare
    }
}

unsafe fn combine<T: Float>(target: *mut u8, sums: [*const u8; 2], parts: usize, len: usize) {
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
