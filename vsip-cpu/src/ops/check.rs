//! The loop of a [`Source::Check`](vsip_core::kernel::Source::Check).

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Operands;
use crate::level::Routine;

/// Its sources are the values, the bound as a scalar, and the report.
pub struct Check;

impl Routine for Check {
    type Arguments = Operands;

    #[inline(always)]
    unsafe fn run<const VECTOR_BYTES: usize>(Operands { target, sources, len }: Operands) {
        // SAFETY: the strips hold `len` of `u64` and do not overlap, and the report is only used
        // atomically.
        let (values, checked, bound, report) = unsafe {
            (
                slice::from_raw_parts(sources[0].cast::<u64>(), len),
                slice::from_raw_parts_mut(target.cast::<std::mem::MaybeUninit<u64>>(), len),
                *sources[1].cast::<u64>(),
                AtomicU64::from_ptr(sources[2].cast_mut().cast()),
            )
        };
        // A value is out of range if it, or `bound - 1 - value`, has the top bit set. This avoids
        // unsigned comparisons, which vectors lack before AVX-512.
        let mut signs = 0;
        for (checked, &value) in checked.iter_mut().zip(values) {
            signs |= value | (bound - 1).wrapping_sub(value);
            checked.write(value);
        }
        if signs.cast_signed() < 0 {
            for (checked, &value) in
                checked.iter_mut().zip(values).rev().filter(|(_, v)| **v >= bound)
            {
                report.store(value, Relaxed);
                checked.write(0);
            }
        }
    }
}
